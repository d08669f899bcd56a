package work

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"sweep/digest/event"
	"sweep/resolve/git"
	"sweep/resolve/host"
)

// An edit is in the first commit of the user's own that changes its file afterwards. A colleague's proves nothing.

// editsOfCheckout locates a session's edits in one checkout. It is used under the lock of that repository.
type editsOfCheckout struct {
	*inspection
	repo             *repository
	checkout         git.Checkout
	ignored          []string
	dirty            map[string][]git.DirtyFile // these are by the key of each file, and of each folder above it
	commits, stashes map[string][]*git.Commit   // oldest first
	followed         map[string]Change
	mayBeIgnored     bool // an edited file is on disk, and git shows nothing of it
}

// editChanges locates the session's edits in a checkout. Of those of one file that went the same way, the newest stands for all.
func (in *inspection) editChanges(c git.Checkout) (changes []Change) {
	edits := in.session.editsByCheckout[c]
	if len(edits) == 0 {
		return nil
	}
	status, hasStatus := in.heads[c]
	t := &editsOfCheckout{inspection: in, repo: in.repositoryOf(c), checkout: c, followed: map[string]Change{}}
	locateAll := func(locate func(Change) (Change, bool)) {
		type way struct {
			file, hash string
			where      Location
		}
		changes = nil
		isSeen := map[way]bool{}
		for _, e := range edits {
			change := Change{Where: Unknown, Edit: &e, At: e.At, Repo: c.Repo, Worktree: c.Worktree, File: e.Name, Branch: cmp.Or(status.Branch, c.Branch)}
			if change, exists := locate(change); exists && !isSeen[way{e.Name, change.Hash, change.Where}] {
				isSeen[way{e.Name, change.Hash, change.Where}], changes = true, append(changes, change)
			}
		}
	}
	err := t.repo.use(func() { t.read(status); locateAll(t.locate) })
	if t.mayBeIgnored && err == nil && hasStatus { // git is asked for the ignored files only then, and not under the lock
		if t.ignored, err = in.git.Ignored(c); err == nil {
			err = t.repo.use(func() { locateAll(t.locate) })
		}
	}
	if in.fail(err); err != nil || !hasStatus {
		locateAll(func(change Change) (Change, bool) { return change, !change.Edit.Undone })
	}
	return changes
}

func (t *editsOfCheckout) read(status git.Status) {
	r := t.repo
	t.dirty = map[string][]git.DirtyFile{}
	for _, f := range status.Dirty {
		for _, key := range t.keysOf(f.Name) {
			t.dirty[key] = append(t.dirty[key], f)
		}
	}
	hashes := r.committedIn(t.checkout, t.session.Since)
	for _, w := range t.session.commits {
		hashes = append(hashes, r.hashOf(w))
	}
	var commits, stashes []*git.Commit
	for _, hash := range hashes {
		commits = append(commits, cmp.Or(r.withChanges[hash], &git.Commit{}))
	}
	for _, m := range t.ownStashes(r, t.checkout) {
		stash := r.commit(m.Hash)
		stashes = append(stashes, stash)
		if len(stash.Parents) > 2 { // that has the untracked files
			stashes = append(stashes, r.commit(stash.Parents[2]))
		}
	}
	t.commits, t.stashes = t.byFile(commits), t.byFile(stashes)
}

// keysOf returns the keys of a file and of the folders above it. A folder's ends in a slash, and the top's is empty.
func (r *Repositories) keysOf(file string) []string {
	key := r.host.PathKey(file)
	keys := []string{key, ""}
	for i, c := range key {
		if c == '/' {
			keys = append(keys, key[:i+1])
		}
	}
	return keys
}

func (r *Repositories) byFile(commits []*git.Commit) map[string][]*git.Commit {
	index := map[string][]*git.Commit{}
	slices.SortStableFunc(commits, func(a, b *git.Commit) int { return a.At.Compare(b.At) })
	for _, c := range commits {
		for _, change := range c.Changes {
			for _, key := range r.keysOf(change.File) {
				if list := index[key]; len(list) == 0 || list[len(list)-1] != c {
					index[key] = append(list, c)
				}
			}
		}
	}
	return index
}

// touchedBy returns the entries of an index for what an edit may have changed. A command can name a folder, as "rm -r" does.
func touchedBy[T any](h *host.Host, index map[string][]T, e *Edit) []T {
	name := e.fileOrFolder()
	if name == "" {
		return index[""]
	}
	key := h.PathKey(strings.TrimSuffix(name, "/"))
	return slices.Concat(index[key], index[key+"/"])
}

// after returns those of some commits that were made at a time or later.
func after(commits []*git.Commit, t time.Time) []*git.Commit {
	return slices.DeleteFunc(slices.Clone(commits), func(c *git.Commit) bool { return c.At.Before(t.Truncate(time.Second)) })
}

// locate completes the change of an edit. It returns false if the edit turns out to have changed nothing.
func (t *editsOfCheckout) locate(change Change) (Change, bool) {
	e := change.Edit
	change.OnDefault, change.NoRemote = t.repo.isDefault(change.Branch), !t.repo.hasRemote
	at := func(where Location, evidence Evidence) (Change, bool) {
		change.Where, change.Evidence = where, evidence
		return change, true
	}
	commits, evidence := t.commitsAfter(e)
	switch {
	case e.Undone:
		return at(Discarded, ByTranscript)
	case t.isUncommitted(e, commits):
		return at(Uncommitted, ByContent)
	case t.isStashed(e, commits):
		change.Branch = cmp.Or(t.branchOfStashWith(e), change.Branch)
		change.OnDefault = t.repo.isDefault(change.Branch)
		return at(Stashed, ByTime)
	}
	// A commit that deletes a file which is still there has only stopped tracking it.
	if isInNoCommit := len(commits) == 0 || changeTo(commits[0], e.Name).New.Missing(); isInNoCommit && t.host.Exists(e.Path) {
		if t.mayBeIgnored = true; t.isAmong(t.ignored, e.Name) {
			return at(Outside, ByContent)
		}
	}
	for i, c := range commits {
		if _, isKnown := t.followed[c.Hash]; !isKnown {
			t.followed[c.Hash] = t.follow(t.repo, c.Hash, t.checkout, Change{Evidence: evidence, At: c.At, Subject: c.Subject})
		}
		if found := t.followed[c.Hash]; found.Where != Discarded || i == len(commits)-1 {
			found.Edit, found.Worktree, found.File = e, change.Worktree, change.File
			return found, true
		}
	}
	isLaterCommitHere := func(w event.Work) bool { return !w.At.Before(e.At) && t.git.Locate(w.Dir, "") == t.checkout }
	switch {
	case e.Pattern, e.MayBeNoChange:
		return change, false
	case slices.ContainsFunc(t.session.commits, isLaterCommitHere): // it committed what it meant to keep
		return at(Discarded, ByTranscript)
	}
	return at(Discarded, ByAbsence)
}

// commitsAfter lists the user's own commits that changed an edit's file afterwards. Those are the session's and the ones that
// the reflog shows to be made here. Lacking those, one by the same author counts, if it came soon or the reflog does not go back so far.
func (t *editsOfCheckout) commitsAfter(e *Edit) ([]*git.Commit, Evidence) {
	const soon = time.Hour
	commits, moves := after(touchedBy(t.host, t.commits, e), e.At), t.repo.reflog(t.checkout.HeadRef())
	isLogged := len(moves) > 0 && !moves[0].At.After(e.At)
	isSettled := e.Undone || e.Pattern || e.MayBeNoChange || len(touchedBy(t.host, t.dirty, e)) > 0
	if len(commits) > 0 || isLogged && isSettled {
		return commits, ByReflog
	}
	if t.repo.recent.byUser[t.checkout] == nil {
		t.repo.recent.byUser[t.checkout] = t.byFile(t.repo.commitsByUser(moves))
	}
	return slices.DeleteFunc(after(touchedBy(t.host, t.repo.recent.byUser[t.checkout], e), e.At), func(c *git.Commit) bool {
		return isLogged && c.At.After(e.At.Add(soon))
	}), ByTime
}

// commitsByUser lists the recent local commits whose author is the user: who is configured, or who has moved a HEAD here.
func (r *repository) commitsByUser(moves []git.ReflogEntry) (commits []*git.Commit) {
	isUser := map[string]bool{}
	for _, m := range moves {
		isUser[strings.ToLower(m.ByEmail)] = true
	}
	local := r.localCommits()
	for i, c := range local {
		if email := strings.ToLower(c.AuthorEmail); isUser[email] || strings.EqualFold(email, ask(r, r.history.Settings).Last("user.email")) {
			commits = append(commits, &local[i])
		}
	}
	return commits
}

// isUncommitted reports whether an edit is still, or partly, only on disk. A file that was written after its commit has a later change.
func (t *editsOfCheckout) isUncommitted(e *Edit, commits []*git.Commit) bool {
	return slices.ContainsFunc(touchedBy(t.host, t.dirty, e), func(f git.DirtyFile) bool {
		written := t.written(t.checkout, f.Name)
		switch {
		case e.Pattern && !f.Deleted && written.Before(e.At.Add(-clockSlack)):
			return false
		case len(commits) == 0:
			return true
		case e.Pattern:
			return !slices.ContainsFunc(commits, func(c *git.Commit) bool { return changeTo(c, f.Name).File != "" })
		}
		return !f.Deleted && written.Before(commits[len(commits)-1].At)
	})
}

// isStashed reports whether a stash took an edit before any commit did, unless it was applied and committed as it is.
func (t *editsOfCheckout) isStashed(e *Edit, commits []*git.Commit) bool {
	stashes := after(touchedBy(t.host, t.stashes, e), e.At)
	if len(stashes) == 0 || len(commits) == 0 {
		return len(stashes) > 0
	}
	return !stashes[0].At.After(commits[0].At) && changeTo(stashes[0], e.Name).New != changeTo(commits[0], e.Name).New
}

// branchOfStashWith names the branch on which an edit was stashed, which the checkout may have left since.
func (t *editsOfCheckout) branchOfStashWith(e *Edit) string {
	took := after(touchedBy(t.host, t.stashes, e), e.At)[0]
	for _, m := range t.ownStashes(t.repo, t.checkout) {
		if m.Hash == took.Hash || slices.Contains(t.repo.commit(m.Hash).Parents, took.Hash) {
			return branchOfStash(m)
		}
	}
	return ""
}

// changeTo returns what a commit did to a file, or zero.
func changeTo(c *git.Commit, file string) git.Change {
	if i := slices.IndexFunc(c.Changes, func(change git.Change) bool { return change.File == file }); i >= 0 {
		return c.Changes[i]
	}
	return git.Change{}
}
