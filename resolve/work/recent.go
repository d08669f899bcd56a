package work

import (
	"maps"
	"slices"
	"strings"
	"time"

	"sweep/resolve/git"
)

// recent is what was committed since the oldest of the known sessions began. It is read once for all of them.
type recent struct {
	local    map[string][]recentChange // by the key of each file
	localFor []*SessionWork
	all      []git.Commit
	allFor   []*SessionWork
}

// A recentChange is a change by a commit on a local branch or on a worktree's HEAD.
type recentChange struct {
	git.Change
	at time.Time
}

// sessionsHere lists a session and the known others that worked in the repository, and says when the first began.
func (r *repository) sessionsHere(f *SessionWork) (list []*SessionWork, since time.Time) {
	list, since = []*SessionWork{f}, f.Since
	isHere := func(c git.Checkout) bool { return r.all.repositoryOf(c) == r }
	for _, other := range r.all.sessions() {
		if slices.ContainsFunc(other.checkouts, isHere) {
			list, since = append(list, other), slices.MinFunc([]time.Time{since, other.Since}, time.Time.Compare)
		}
	}
	return list, since.Add(-clockSlack)
}

// localChanges lists the changes to each file that a session edited, since it began, on a local branch or a detached HEAD.
func (r *repository) localChanges(f *SessionWork) (map[string][]recentChange, error) {
	const most = 20_000
	if slices.Contains(r.recent.localFor, f) {
		return r.recent.local, nil
	}
	sessions, since := r.sessionsHere(f)
	tips := r.detachedHeads()
	commits, err := r.history.LocalSince(most, since, tips, r.editedPaths(sessions))
	if err != nil {
		return nil, err
	}
	for _, ref := range r.branchesSince(since) {
		tips = append(tips, ref.Hash)
	}
	r.load(tips...)
	r.recent.local, r.recent.localFor = map[string][]recentChange{}, sessions
	for _, c := range commits {
		r.loaded[c.Hash] = true // as a part of those tips
		for _, change := range c.Changes {
			key := r.all.host.PathKey(change.File)
			r.recent.local[key] = append(r.recent.local[key], recentChange{change, c.At})
		}
	}
	return r.recent.local, nil
}

func (r *repository) detachedHeads() (heads []string) {
	for _, tree := range r.worktrees {
		if tree.Branch == "" {
			status, _ := r.all.git.Status(tree) // whoever asks about that worktree is reported a failure
			heads = append(heads, strings.Fields(status.Head)...)
		}
	}
	return heads
}

// editedPaths lists the files and folders that some sessions edited here. It gives none, which means all, if they are many.
func (r *repository) editedPaths(sessions []*SessionWork) []string {
	const most = 100
	paths := map[string]bool{}
	for _, f := range sessions {
		for _, e := range f.FileEdits {
			switch {
			case e.In.Repo != r.checkout.Repo:
			case e.Pattern:
				paths[folderOfPattern(e.Name)] = true
			default:
				paths[e.Name] = true
			}
		}
	}
	if len(paths) > most || paths[""] {
		return nil
	}
	return slices.Sorted(maps.Keys(paths))
}

// commitsSince lists the commits of all branches, local and remote, at least since a session began.
func (r *repository) commitsSince(f *SessionWork) []git.Commit {
	if !slices.Contains(r.recent.allFor, f) {
		var since time.Time
		r.recent.allFor, since = r.sessionsHere(f)
		r.recent.all = ask(r, func() ([]git.Commit, error) { return r.history.AllSince(since) })
	}
	return r.recent.all
}
