package work

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"sweep/resolve/concurrent"
	"sweep/resolve/git"
)

// A Status is how far a branch has come.
type Status string

// The statuses. A branch has the first that applies.
const (
	Unknown     Status = "unknown" // git did not answer
	Uncommitted Status = "uncommitted"
	Merged      Status = "merged"
	Pushed      Status = "pushed"
	Unpushed    Status = "unpushed"
)

// A Branch is a worktree, or a local branch that has none.
type Branch struct {
	Repository git.Checkout // the main one, if there is one
	Worktree   git.Checkout // zero if it has none
	Name       string       // empty when detached
	IsDefault  bool

	Status         Status
	WhyUnknown     string   // why the status is unknown
	WhyNotCompared string   // why its content could not be compared with the default branch's
	Dirty          []string // its uncommitted files, sorted
	Unpushed       int
	Commits        int      // since it left the default branch
	Files          []string // that it changes, sorted; the uncommitted ones too
	LastSubject    string
	LastCommit     time.Time

	// Removal is set for a linked worktree that is proven safe to remove. Kept says why a merged one is not.
	Removal *Removal
	WhyKept string

	tip        string
	ownCommits commitRange
	changes    []git.Change // of all its commits together
	untracked  map[string]bool
}

// Branches lists a repository's linked worktrees, its other recent branches that are not merged, and its main checkout
// if that contains unpushed commits or a session's uncommitted edits. A worktree whose HEAD has moved since settled is kept.
func (r *Repositories) Branches(c git.Checkout, settled time.Time) (list []Branch, err error) {
	repo := r.repositoryOf(c)
	trees, err := r.git.Worktrees(repo.checkout)
	if err != nil {
		return nil, err
	}
	list, err = concurrent.Map(concurrent.Waiting, trees, func(tree git.Checkout) Branch { return r.worktreeBranch(repo, tree) })
	if err != nil {
		return nil, err
	}
	err = repo.use(func() {
		for _, ref := range repo.branchesSince(r.host.Now.Add(-recentBranch)) {
			hasRow := slices.ContainsFunc(list, func(b Branch) bool { return b.Name == branchOf(ref) })
			if !hasRow && len(repo.ownCommits(ref.Hash).bases) > 0 { // else it shares no history with the default branch
				list = append(list, Branch{Repository: repo.checkout, Name: branchOf(ref), tip: ref.Hash})
			}
		}
	})
	for i := range list {
		if b := &list[i]; b.WhyUnknown == "" {
			if err := repo.use(func() { repo.describe(b) }); err != nil {
				b.Status, b.WhyUnknown = Unknown, err.Error()
			}
		}
	}
	list = slices.DeleteFunc(list, func(b Branch) bool { return !r.isListed(b) })
	list, fault := concurrent.Map(concurrent.Waiting, list, func(b Branch) Branch {
		r.judgeRemoval(&b, trees, settled)
		return b
	})
	if fault != nil {
		return nil, fault
	}
	return list, err
}

// worktreeBranch starts the row of a worktree from its status, and those of its submodules.
func (r *Repositories) worktreeBranch(repo *repository, tree git.Checkout) Branch {
	b := Branch{Repository: repo.checkout, Worktree: tree, Name: tree.Branch}
	status, err := r.git.Status(tree)
	if err == nil {
		b.Name, b.tip = status.Branch, status.Head
		b.Dirty, err = r.dirtyFiles(tree)
		slices.Sort(b.Dirty)
	}
	b.untracked = map[string]bool{}
	for _, f := range status.Dirty {
		b.untracked[f.Name] = f.Untracked
	}
	if err != nil {
		b.Status, b.WhyUnknown = Unknown, err.Error()
	}
	return b
}

func (r *Repositories) dirtyFiles(c git.Checkout) (names []string, err error) {
	status, err := r.git.Status(c)
	for _, f := range status.Dirty {
		names = append(names, f.Name)
	}
	if err != nil || !r.git.HasSubmodules(c) {
		return names, err
	}
	index, err := r.git.Index(c)
	for _, submodule := range index.Submodules {
		folder, _ := r.host.Rel(c.Worktree, submodule.Worktree)
		within, err := r.dirtyFiles(submodule)
		if err != nil {
			return nil, err
		}
		for _, name := range within {
			names = append(names, folder+"/"+name)
		}
	}
	return names, err
}

// describe fills in a branch's commits, files and status.
func (r *repository) describe(b *Branch) {
	b.IsDefault, b.Status = r.isDefault(b.Name), Merged
	files := map[string]bool{}
	for _, name := range b.Dirty {
		files[name] = true
	}
	if b.tip != "" { // else it has no commit yet
		r.describeCommits(b)
	}
	for _, change := range b.changes {
		files[change.File] = true
	}
	b.Files = slices.Sorted(maps.Keys(files))
	if len(b.Dirty) > 0 && r.all.countsUncommitted(*b) {
		b.Status = Uncommitted
	}
}

// describeCommits gives a branch the status of its commits, and their whole change.
func (r *repository) describeCommits(b *Branch) {
	ours, merged := r.ownCommits(b.tip), r.merged(b.tip)
	b.ownCommits, b.Commits = ours, len(ours.commits)
	if ref := r.refs[localPrefix+b.Name]; ref.Hash == b.tip {
		b.LastSubject, b.LastCommit = ref.Subject, ref.At
	} else if last := r.find(b.tip); last != nil {
		b.LastSubject, b.LastCommit = last.Subject, last.At
	}
	switch {
	case merged.isContained:
	case r.isPushed(tip{b.tip, b.Name}, r.all.sessions()):
		b.Status = Pushed
	default:
		b.Status, b.Unpushed = Unpushed, len(r.unpushed(b.tip))
	}
	changes, err := r.wholeChange(b.tip, ours)
	r.keepIfTimeout(err)
	if err = cmp.Or(merged.doubt, err); err != nil {
		b.WhyNotCompared = err.Error()
	}
	b.changes = changes
}

// countsUncommitted reports whether a worktree's uncommitted files are work to report. A main checkout
// often has some of its owner's, so there they count beside unpushed commits, or if a session edited one.
func (r *Repositories) countsUncommitted(b Branch) bool {
	if git.IsLinked(b.Worktree) || b.Status == Unpushed {
		return true
	}
	edits := r.editsBy(r.sessions(), b.Worktree)
	return slices.ContainsFunc(b.Dirty, func(name string) bool {
		ofFile := edits[r.host.PathKey(name)]
		isSinceLastCommit := func(e Edit) bool { return e.At.After(b.LastCommit) }
		return slices.ContainsFunc(ofFile, isSinceLastCommit) || explains(ofFile, r.written(b.Worktree, name))
	})
}

func (r *Repositories) isListed(b Branch) bool {
	switch {
	case git.IsLinked(b.Worktree), b.Status == Unknown, b.Status == Uncommitted, b.Status == Unpushed:
		return true
	case b.Status == Pushed:
		return b.Commits > 0 && !b.LastCommit.Before(r.host.Now.Add(-recentBranch))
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
