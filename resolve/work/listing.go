package work

import (
	"slices"
	"time"

	"sweep/resolve/concurrent"
	"sweep/resolve/git"
)

// A Query says which branches are asked for.
type Query struct {
	Since   time.Time              // branches with a commit since then are examined, beside the recent ones; zero for none
	IsNamed func(name string) bool // and so are these
	Settled time.Time              // a worktree whose HEAD has moved since then is kept
}

// A Listing is the branches of one repository.
type Listing struct {
	Branches      []Branch
	OlderBranches int  // those that were not examined
	NoDefault     bool // it has remote branches, and none of them is known to be the default one
}

// Branches lists a repository's linked worktrees, its main checkout if that has work to report, and those of its other branches
// that are not merged and are recent, asked for, or a session's.
func (r *Repositories) Branches(c git.Checkout, q Query) (l Listing, err error) {
	repo := r.repositoryOf(c)
	var others []Branch
	err = repo.use(func() {
		l.NoDefault = repo.hasRemoteRefs && len(repo.defaults) == 0
		others, l.OlderBranches = repo.branchesWithNoWorktree(q)
		others = append(others, repo.detachedAndGone()...)
		var tips []string
		for _, b := range others {
			tips = append(tips, b.tip)
		}
		for _, tree := range repo.worktrees {
			tips = append(tips, repo.refs[localPrefix+tree.Branch].Hash)
		}
		repo.readFirstComparisons(slices.DeleteFunc(tips, func(tip string) bool { return tip == "" }))
	})
	trees, listErr := r.git.Worktrees(repo.checkout)
	if listErr != nil {
		return l, listErr
	}
	for i := range others {
		repo.describe(&others[i])
	}
	list, fault := concurrent.Map(concurrent.Waiting, trees, func(tree git.Checkout) Branch {
		b := r.ReadWorktree(tree)
		r.judgeRemoval(&b, trees, q.Settled)
		return b
	})
	if fault != nil {
		return l, fault
	}
	// Under reftable, only its status names a worktree's branch.
	others = slices.DeleteFunc(others, func(other Branch) bool {
		return other.Name != "" && slices.ContainsFunc(list, func(b Branch) bool { return b.Name == other.Name })
	})
	l.Branches = slices.DeleteFunc(slices.Concat(list, others, r.unregistered(repo)), func(b Branch) bool { return !r.isListed(b, q) })
	return l, err
}

// branchesWithNoWorktree returns those that are to be examined, and counts the others.
func (r *repository) branchesWithNoWorktree(q Query) (list []Branch, older int) {
	isCheckedOut, hasWork := map[string]bool{}, map[string]bool{}
	for _, tree := range r.worktrees {
		isCheckedOut[tree.Branch] = true
	}
	for _, s := range r.sessions {
		for _, name := range s.Branches {
			hasWork[name] = true
		}
	}
	for _, stash := range r.reflog(r.refs[stashRef].Name) {
		hasWork[branchOfStash(stash)] = hasWork[branchOfStash(stash)] || r.all.isRecent(stash.At)
	}
	var examined []git.Ref
	for _, ref := range r.branches {
		switch name := branchOf(ref); {
		case isCheckedOut[name]:
		case hasWork[name], r.isDefault(name), r.all.isAskedFor(name, ref.At, q):
			examined = append(examined, ref)
		default:
			older++
		}
	}
	r.loadBranches(examined)
	for _, ref := range examined {
		// A tool keeps its own data on a branch that shares no history with the default one.
		if name := branchOf(ref); hasWork[name] || len(r.defaults) == 0 || len(r.ownCommits(ref.Hash).bases) > 0 {
			list = append(list, Branch{Repository: r.checkout, Name: name, tip: ref.Hash})
		}
	}
	return list, older
}

func (r *Repositories) isAskedFor(branch string, lastCommit time.Time, q Query) bool {
	return r.isRecent(lastCommit) || !q.Since.IsZero() && !lastCommit.Before(q.Since) || q.IsNamed != nil && q.IsNamed(branch)
}

// detachedAndGone lists the worktrees whose folder is gone and whose HEAD no branch has. Their commits last until the worktree is pruned.
func (r *repository) detachedAndGone() (list []Branch) {
	for _, tree := range r.all.git.BrokenWorktrees(r.checkout) {
		if !tree.Gone || !tree.IsDetached {
			continue
		}
		for _, head := range ask(r, func() ([]git.Commit, error) { return r.history.Find([]string{tree.HeadRef}) }) {
			if r.locate(head.Hash).where == Unpushed && len(r.branchesWith(head.Hash)) == 0 {
				list = append(list, Branch{Repository: r.checkout, Worktree: tree.Checkout, tip: head.Hash})
			}
		}
	}
	return list
}

// unregistered lists the folders that were worktrees of a repository, that may have work in them, and that git can no longer read.
func (r *Repositories) unregistered(repo *repository) (list []Branch) {
	add := func(c git.Checkout, why string) {
		if !slices.ContainsFunc(list, func(b Branch) bool { return b.Worktree.Worktree == c.Worktree }) {
			list = append(list, Branch{Repository: repo.checkout, Worktree: c, Status: Unknown, WhyUnknown: why})
		}
	}
	for _, tree := range r.git.BrokenWorktrees(repo.checkout) {
		if tree.Unregistered {
			add(tree.Checkout, "its repository has moved; run git worktree repair there")
		}
	}
	for _, s := range r.sessions() {
		for _, e := range s.FileEdits {
			if e.In.Unregistered && e.In.Repo == repo.checkout.Repo && !e.Undone && r.host.Exists(e.Path) {
				add(*e.In, "a session edited files there, and git no longer knows it as a worktree")
			}
		}
	}
	return list
}

func (r *Repositories) isListed(b Branch, q Query) bool {
	switch {
	case git.IsLinked(b.Worktree), b.HasRecentStash, b.Status == Unknown, b.Status == Uncommitted:
		return true
	case b.Status == Unpushed:
		return b.InLocalDefault == ""
	case b.Status == Pushed:
		return b.Commits > 0 && r.isAskedFor(b.Name, b.LastCommit, q)
	}
	return false
}

// MayHaveWorkedOnABranch reports whether a session of a checkout may have commits on a recent branch that the default branch lacks:
// the branch that its transcript records is one, or it was active when such a branch got its last commit.
func (r *Repositories) MayHaveWorkedOnABranch(c git.Checkout, recordedBranch string, wasActiveAt func(time.Time) bool) (mayHave bool) {
	repo := r.repositoryOf(c)
	if repo == nil {
		return false
	}
	_ = repo.use(func() { // the list of branches reports a failure
		mayHave = slices.ContainsFunc(repo.branchesSince(r.host.Now.Add(-recentBranch)), func(ref git.Ref) bool {
			isItsBranch := branchOf(ref) == recordedBranch && !repo.isDefault(recordedBranch)
			return (isItsBranch || wasActiveAt(ref.At)) && len(repo.ownCommits(ref.Hash).commits) > 0
		})
	})
	return mayHave
}
