package sweep

import (
	"cmp"
	"slices"

	"sweep/digest/event"
	"sweep/resolve/git"
	"sweep/resolve/work"
	"sweep/sweep/judge"
)

// surroundingsOf finds a session's checkout, and the checkouts in which it and its subagents worked. It runs no program.
func (r *run) surroundingsOf(it *judge.Case) (p judge.Surroundings) {
	p.Checkout = r.survey.Git.Locate(it.Folder(), it.Digest.Branch)
	p.Linked = git.IsLinked(p.Checkout)
	p.Subfolder, _ = r.survey.Rel(p.Checkout.Worktree, r.survey.RealPath(it.Folder()))
	activity := work.Activity{Since: it.Began(), Until: it.LastActivity()}
	seen := map[workKey]bool{}
	for _, member := range it.Family() {
		done, inTempDirs := r.workOf(member)
		activity.Done, activity.TempDirCommits = append(activity.Done, done...), append(activity.TempDirCommits, inTempDirs...)
		activity.Edits = append(activity.Edits, r.editsOf(member)...)
		activity.RanIn = append(activity.RanIn, r.foldersOf(member)...)
		activity.Branches = append(activity.Branches, member.Digest.Branches...)
		activity.RejectedPushes = append(activity.RejectedPushes, member.Digest.RejectedPushes...)
		activity.Discards = append(activity.Discards, member.Digest.Discards...)
		for _, w := range done {
			key := workKey{w.Kind, w.Text, w.URL}
			isScaffolding := w.Kind == event.Task // in a child's own list
			if member != it && (seen[key] || isScaffolding) || r.isInScratchRepository(w, p.Checkout) {
				continue
			}
			seen[key], w.At = true, cmp.Or(w.At, member.Digest.LastActivity)
			p.Done = append(p.Done, w)
		}
	}
	oldestFirst := func(a, b event.Work) int { return a.At.Compare(b.At) }
	slices.SortStableFunc(p.Done, oldestFirst)
	slices.SortStableFunc(activity.Done, oldestFirst)
	slices.SortStableFunc(activity.Edits, func(a, b event.Edit) int { return b.At.Compare(a.At) })
	p.Work = work.NewSessionWork(r.survey.Git, p.Checkout, activity)
	p.Edits, p.Branches, p.RemovedOwnWorktree = p.Work.FileEdits, activity.Branches, p.Work.RemovedOwnWorktree()
	for _, w := range activity.Done {
		if w.Kind == event.Push && w.Moved {
			p.Branches = append(slices.Clip(p.Branches), w.Branch)
		}
	}
	nameDocs(p.Done, p.Edits)
	p.RepoOf = map[string]string{}
	for _, w := range p.Done {
		if w.Kind == event.PROpened || w.Kind == event.PRMerged {
			p.RepoOf[w.Dir] = r.survey.Git.Locate(w.Dir, "").Repo
		}
	}
	for _, view := range it.Digest.PRViews {
		p.RepoOf[view.Dir] = r.survey.Git.Locate(view.Dir, "").Repo
	}
	p.Plan = it.Digest.Plan.Path
	if name, isWithin := r.survey.Rel(p.Checkout.Worktree, r.survey.RealEntry(p.Plan)); isWithin {
		p.Plan = name
	}
	return p
}

// A workKey is what makes a child's work a repeat of its parent's.
type workKey struct {
	kind      event.WorkKind
	text, url string
}

// nameDocs names the documents that were written as their edits are named.
func nameDocs(done []event.Work, edits []work.Edit) {
	names := map[string]string{}
	for _, e := range edits {
		names[e.Path] = e.Name
	}
	for i, w := range done {
		if w.Kind == event.Doc {
			done[i].Text = cmp.Or(names[w.Text], w.Text)
		}
	}
}

// editsOf lists the edits of a session or a subagent. One in a temporary folder counts only if that is a checkout with a remote.
func (r *run) editsOf(member *judge.Case) []event.Edit {
	edits := slices.Clip(member.Digest.Edits)
	for _, e := range member.Digest.Temporary.Edits {
		if r.survey.Git.HasRemote(r.survey.Git.CheckoutOfFile(e.Path)) {
			edits = append(edits, e)
		}
	}
	return edits
}

// workOf returns the finished work of a session or a subagent. What it did in a temporary folder is returned
// apart, unless that folder is a checkout with a remote.
func (r *run) workOf(member *judge.Case) (done, inTempDirs []event.Work) {
	done = slices.Clip(member.Digest.Done)
	for _, w := range member.Digest.Temporary.Done {
		if r.survey.Git.HasRemote(r.survey.Git.Locate(w.Dir, "")) {
			done = append(done, w)
		} else {
			inTempDirs = append(inTempDirs, w)
		}
	}
	return done, inTempDirs
}

// isInScratchRepository reports whether a commit was made in a repository that has no remote and is not the session's own.
func (r *run) isInScratchRepository(w event.Work, own git.Checkout) bool {
	if w.Kind != event.Commit {
		return false
	}
	c := r.survey.Git.Locate(w.Dir, "")
	return c.OnDisk() && c.Repo != own.Repo && !r.survey.Git.HasRemote(c)
}

// foldersOf lists the folders in which a session or a subagent ran a command that may have changed something.
// A temporary folder counts only if it is a checkout with a remote.
func (r *run) foldersOf(member *judge.Case) []string {
	folders := slices.Clip(member.Digest.RanIn)
	for _, dir := range member.Digest.Temporary.RanIn {
		if r.survey.Git.HasRemote(r.survey.Git.Locate(dir, "")) {
			folders = append(folders, dir)
		}
	}
	return folders
}
