package work

import (
	"maps"
	"slices"
	"strings"
	"time"

	"sweep/digest/event"
	"sweep/resolve/git"
)

// This file reads what was committed while the known sessions ran. It is read once for all of them.

type recent struct {
	since    time.Time                                 // when the first of the sessions began
	local    []git.Commit                              // on local branches, with their changes to the files that were edited
	all      []git.Commit                              // on all branches
	arrivals []*arrivals                               // of each default branch
	byUser   map[git.Checkout]map[string][]*git.Commit // the local ones of each checkout's user, by file

	hasLocal, hasAll bool
}

// readWorkOf reads the commits that these sessions' transcripts show, and those that were made in their checkouts since they began.
func (r *repository) readWorkOf(sessions []*SessionWork) {
	r.knownWork = knownWork{sessionCount: len(sessions), byPrefix: map[string]string{}, locations: map[string]commitLocation{}}
	r.recent = recent{since: r.all.host.Now, byUser: map[git.Checkout]map[string][]*git.Commit{}}
	shown, editedSince := map[string]bool{}, map[git.Checkout]time.Time{}
	for _, s := range sessions {
		isHere := slices.ContainsFunc(s.checkouts, r.has)
		for _, w := range slices.Concat(s.commits, s.pushes) {
			if r.mayHave(w) {
				isHere, shown[w.Hash] = true, true
			}
		}
		if !isHere && !r.has(s.Own) {
			continue
		}
		r.sessions, r.recent.since = append(r.sessions, s), earlier(r.recent.since, s.Since.Add(-clockSlack))
		r.pushes = append(r.pushes, slices.DeleteFunc(slices.Clone(s.pushes), func(w event.Work) bool { return !r.mayHave(w) })...)
		for c := range s.editsByCheckout {
			if since, isKnown := editedSince[c]; r.has(c) && (!isKnown || s.Since.Before(since)) {
				editedSince[c] = s.Since
			}
		}
	}
	delete(shown, "")
	wanted := slices.Collect(maps.Keys(shown))
	for c, since := range editedSince {
		wanted = append(wanted, r.committedIn(c, since)...)
	}
	if err := r.readChanges(slices.Compact(slices.Sorted(slices.Values(wanted)))); err != nil {
		r.err = err
	}
	hashes := slices.Sorted(maps.Keys(r.withChanges))
	for prefix := range shown {
		if i, _ := slices.BinarySearch(hashes, prefix); i < len(hashes) && strings.HasPrefix(hashes[i], prefix) {
			r.byPrefix[prefix] = hashes[i]
		}
	}
	r.load(hashes...)
}

// committedIn lists the commits that a checkout's reflog shows to be made of its files since a time.
func (r *repository) committedIn(c git.Checkout, since time.Time) (hashes []string) {
	for _, m := range r.reflog(c.HeadRef()) {
		if commitsFiles(m) && m.At.After(since.Add(-clockSlack)) {
			hashes = append(hashes, m.Hash)
		}
	}
	return hashes
}

// has reports whether a checkout is one of this repository's.
func (r *repository) has(c git.Checkout) bool { return r.all.repositoryOf(c) == r }

// mayHave reports whether work was done in this repository, or in a folder that no longer tells.
func (r *repository) mayHave(w event.Work) bool {
	made := r.all.repositoryOf(r.all.git.Locate(w.Dir, ""))
	return made == nil || made == r
}

// hashOf returns the whole hash of a commit that a transcript shows, or nothing if this repository does not have it.
func (r *repository) hashOf(w event.Work) string {
	if !r.mayHave(w) {
		return ""
	}
	return r.byPrefix[w.Hash]
}

// localCommits lists the commits on a local branch or a worktree's HEAD, with their changes to the files that a session edited.
func (r *repository) localCommits() []git.Commit {
	const most = 20_000
	if !r.recent.hasLocal {
		var heads []string
		for _, tree := range r.worktrees {
			heads = append(heads, tree.HeadRef())
		}
		r.recent.hasLocal = true
		r.recent.local = ask(r, func() ([]git.Commit, error) {
			return r.history.LocalSince(most, r.recent.since, heads, r.editedPaths())
		})
	}
	return r.recent.local
}

// editedPaths lists the files and folders that the sessions edited here. It gives none, which means all, if they are many.
func (r *repository) editedPaths() []string {
	const most = 100
	paths := map[string]bool{}
	for _, s := range r.sessions {
		for _, e := range s.FileEdits {
			if e.In.Repo == r.checkout.Repo {
				paths[e.fileOrFolder()] = true
			}
		}
	}
	if len(paths) > most || paths[""] {
		return nil
	}
	return slices.Sorted(maps.Keys(paths))
}

// allCommits lists the commits of all branches, local and remote, without their changes.
func (r *repository) allCommits() []git.Commit {
	if !r.recent.hasAll {
		r.recent.hasAll = true
		r.recent.all = ask(r, func() ([]git.Commit, error) { return r.history.AllSince(r.recent.since) })
	}
	return r.recent.all
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}
