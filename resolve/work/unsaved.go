package work

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"sweep/resolve/git"
)

// Unsaved is what exists only in one checkout and is, or may be, a session's. Somebody else may have made it.
type Unsaved struct {
	In        git.Checkout
	Operation string // one that is unfinished, in a sentence
	Files     int    // uncommitted
	Stashes   int    // made since the session began
	// Commits are the unpushed ones of HEAD and of the branches that the session moved. With no remote, they are those on no branch.
	Commits  int
	NoRemote bool
	Rejected []string // the branches of which the session's push was refused, and that the remote still lacks

	// Only InspectHidden sets these.
	HasOverlookedFiles bool   // git is told to overlook changes to files that may have changed
	LostWithWorktree   string // a file that git does not keep, as in "git ignores .env"

	// disposable is set for a linked worktree and its submodules, which tend to be removed with their session. All that is in them counts.
	disposable bool
}

// unsaved counts what is unsaved in each of the session's checkouts. A commit is counted once: with the HEAD that has it, if one does.
func (in *inspection) unsaved(changes []Change) (list []Unsaved) {
	isCounted := map[string]bool{}
	for _, c := range in.session.checkouts {
		list = append(list, in.unsavedIn(c, in.isDisposable(c), changes, isCounted))
	}
	for _, change := range changes { // of a worktree that is gone
		if change.Where == Unpushed && !slices.ContainsFunc(list, func(u Unsaved) bool { return u.In.Repo == change.Repo }) {
			known := in.Known()
			c := known[slices.IndexFunc(known, func(c git.Checkout) bool { return c.Repo == change.Repo })]
			list = append(list, Unsaved{In: c, NoRemote: change.NoRemote})
		}
	}
	for i := range list {
		u, r := &list[i], in.repositoryOf(list[i].In)
		in.fail(r.use(func() {
			for _, branch := range slices.Concat(in.session.Branches, in.branchesMovedIn(r, u.In)) {
				u.Commits += r.countOnce(r.unpushed(r.refs[localPrefix+branch].Hash), isCounted)
			}
			for _, change := range changes {
				if change.Where == Unpushed && change.Repo == u.In.Repo {
					u.Commits += r.countOnce([]string{change.Hash}, isCounted)
				}
			}
			u.Rejected = slices.DeleteFunc(slices.Clone(in.session.RejectedPushes), func(branch string) bool { return !r.isAheadOfUpstream(branch) })
		}))
	}
	return list
}

func (in *inspection) unsavedIn(c git.Checkout, disposable bool, changes []Change, isCounted map[string]bool) Unsaved {
	status, isOwn := in.heads[c], uncommittedIn(changes, c)
	u := Unsaved{In: c, Operation: status.Unfinished, disposable: disposable}
	for _, f := range status.Dirty {
		// A main checkout often has changes of its owner's, or of another session's.
		isAnothers := func() bool { return in.isOlder(c, f.Name) || in.isAnothers(in.session, c, f) }
		if isOwn[f.Name] || disposable || f.Staged || f.Deleted || !isAnothers() {
			u.Files++
		}
	}
	r := in.repositoryOf(c)
	in.fail(r.use(func() {
		u.NoRemote, u.Stashes, u.Commits = !r.hasRemote, len(in.ownStashes(r, c)), r.countOnce(r.unpushed(status.Head), isCounted)
	}))
	return u
}

// countOnce counts those of some unpushed commits that were not counted before. With no remote, a commit on a branch is saved.
func (r *repository) countOnce(unpushed []string, isCounted map[string]bool) (n int) {
	for _, hash := range unpushed {
		if !isCounted[hash] && (r.hasRemote || len(r.branchesWith(hash)) == 0) {
			isCounted[hash] = true
			n++
		}
	}
	return n
}

func (in *inspection) isDisposable(c git.Checkout) bool {
	if above, ok := in.git.Superproject(c); ok {
		return in.isDisposable(above)
	}
	return git.IsLinked(c)
}

// isOlder reports whether a file was last written before the session began.
func (in *inspection) isOlder(c git.Checkout, name string) bool {
	written := in.written(c, name)
	return !written.IsZero() && written.Before(in.session.Since)
}

// branchesMovedIn names the branches with local commits that were rebased, merged into or reset in a checkout while the session was at work.
// The transcript shows the ones that it committed on.
func (in *inspection) branchesMovedIn(r *repository, c git.Checkout) (names []string) {
	for _, ref := range r.branchesWithLocalCommits() {
		isElsewhere := slices.ContainsFunc(r.worktrees, func(tree git.Checkout) bool { return tree != c && tree.Branch == branchOf(ref) })
		wasMovedHere := func(m git.ReflogEntry) bool {
			return !commitsFiles(m) && m.Action() != "branch" && in.session.wasActiveAt(m.At) &&
				slices.ContainsFunc(r.reflog(c.HeadRef()), func(head git.ReflogEntry) bool { return head.At.Sub(m.At).Abs() <= time.Second })
		}
		if !isElsewhere && slices.ContainsFunc(r.reflog(ref.Name), wasMovedHere) {
			names = append(names, branchOf(ref))
		}
	}
	return names
}

// isAheadOfUpstream reports whether a local branch has commits that its upstream lacks, and that are not merged.
func (r *repository) isAheadOfUpstream(branch string) bool {
	local := r.refs[localPrefix+branch]
	upstream, exists := r.refs[local.Upstream]
	return exists && branchOf(upstream) == branch && !r.ownCommits(upstream.Hash).has[local.Hash] && r.locate(local.Hash).where != Merged
}

// ownStashes lists those that were made since the session began, less those that name a branch that its checkout has not been on.
func (in *inspection) ownStashes(r *repository, c git.Checkout) []git.ReflogEntry {
	since := in.session.Since.Truncate(time.Second)
	if newest, exists := r.refs[stashRef]; !exists || newest.At.Before(since) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(r.reflog(stashRef)), func(stash git.ReflogEntry) bool {
		branch := branchOfStash(stash)
		wasLeftSince := func(m git.ReflogEntry) bool {
			return !m.At.Before(stash.At) && strings.HasPrefix(m.Message, "checkout: moving from "+branch+" ")
		}
		isOwn := branch == "" || branch == cmp.Or(in.heads[c].Branch, c.Branch) || slices.Contains(in.session.Branches, branch) ||
			slices.ContainsFunc(r.reflog(c.HeadRef()), wasLeftSince)
		return stash.At.Before(since) || !isOwn
	})
}

// InspectHidden adds what a status does not show: submodules, files that git is told to overlook, and the ignored files of a linked worktree.
// That is dear in a large repository, and matters only for closing a session.
func (r *Repositories) InspectHidden(s *SessionWork, f Findings) Findings {
	if f.Extent != WorkLocated {
		return f
	}
	in := r.newInspection(s, nil)
	f.Extent, f.Unsaved = HiddenFilesSeen, slices.Clone(f.Unsaved)
	for i := 0; i < len(f.Unsaved); i++ {
		u := f.Unsaved[i]
		index, err := r.git.Index(u.In)
		in.fail(err)
		f.Unsaved[i].HasOverlookedFiles = slices.ContainsFunc(index.HiddenFromStatus, func(name string) bool {
			isEdit := func(e Edit) bool { return r.host.SamePath(e.Name, name) }
			return u.disposable || slices.ContainsFunc(s.editsByCheckout[u.In], isEdit) || !in.isOlder(u.In, name)
		})
		if u.disposable {
			deleted, err := r.deletionOf(u.In)
			in.fail(err)
			f.Unsaved[i].LostWithWorktree = deleted.lost
		}
		for _, submodule := range index.Submodules {
			if !slices.ContainsFunc(f.Unsaved, func(known Unsaved) bool { return known.In.Worktree == submodule.Worktree }) {
				in.readStatus(submodule)
				f.Unsaved = append(f.Unsaved, in.unsavedIn(submodule, u.disposable, nil, map[string]bool{}))
			}
		}
	}
	return in.finish(f)
}
