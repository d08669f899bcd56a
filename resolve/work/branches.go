package work

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"time"

	"sweep/resolve/git"
)

// A Branch is a worktree, or a local branch that has none.
type Branch struct {
	Repository git.Checkout // the main one, if there is one
	Worktree   git.Checkout // zero if it has none
	Name       string       // empty when detached
	IsDefault  bool

	Status         Location // Uncommitted if it has such work, or else that of its last commit
	WhyUnknown     string   // why the status is unknown
	WhyNotCompared string   // why its content could not be compared with the default branch's
	InLocalDefault string   // the local default branch, if that contains its unpushed commits
	Dirty          []string // its uncommitted files, sorted
	Unpushed       int      // with those of its submodules
	Stashes        int
	HasRecentStash bool
	Commits        int      // since it left the default branch
	Files          []string // that it changes, sorted; the uncommitted ones too
	LastSubject    string
	LastCommit     time.Time

	// CheckMerges sets these.
	Merges    Merges
	Into      string   // the default branch
	Conflicts []string // the files, sorted
	Behind    *int     // commits of the default branch that it lacks; nil if that is unknown
	Base      string   // the branch that it is stacked on

	// SharedFiles sets OldNames: those of its files that the default branch has renamed, by their new names.
	OldNames map[string]string

	// Removal is set for a linked worktree that is proven safe to remove. WhyKept says why a merged one is not.
	Removal *Removal
	WhyKept string

	tip        string
	ownCommits commitRange
	net        netChange
	status     git.Status
}

// ReadWorktree describes the branch of one checkout. A session's row has its counts.
func (r *Repositories) ReadWorktree(c git.Checkout) Branch {
	return r.worktrees.Get(c.Worktree, func() Branch {
		repo := r.repositoryOf(c)
		b := Branch{Repository: repo.checkout, Worktree: c, Name: c.Branch}
		var err error
		if b.status, err = r.git.Status(c); err == nil {
			err = r.readFiles(&b)
		}
		if err != nil {
			b.Status, b.WhyUnknown = Unknown, err.Error()
			return b
		}
		b.Name, b.tip = cmp.Or(b.status.Branch, c.Branch), b.status.Head
		isWork := len(b.Dirty) > 0 && (git.IsLinked(c) || r.hasSessionChanges(c, b.status))
		repo.describe(&b)
		if isWork && b.Status != Unknown || len(b.Dirty) > 0 && b.Status == Unpushed {
			b.Status = Uncommitted
		}
		return b
	})
}

// readFiles names a worktree's uncommitted files and those of its submodules, and counts the submodules' unpushed commits.
func (r *Repositories) readFiles(b *Branch) error {
	for _, f := range b.status.Dirty {
		b.Dirty = append(b.Dirty, f.Name)
	}
	defer func() { slices.Sort(b.Dirty) }()
	if !r.git.HasSubmodules(b.Worktree) {
		return nil
	}
	index, err := r.git.Index(b.Worktree)
	for _, submodule := range index.Submodules {
		folder, _ := r.host.Rel(b.Worktree.Worktree, submodule.Worktree)
		within := r.ReadWorktree(submodule)
		if within.Status == Unknown {
			return errors.New(within.WhyUnknown)
		}
		for _, name := range within.Dirty {
			b.Dirty = append(b.Dirty, folder+"/"+name)
		}
		b.Unpushed += within.Unpushed
	}
	return err
}

// hasSessionChanges reports whether a session made one of a checkout's uncommitted changes, or was at work there when one was made.
// A main checkout often has some of its owner's, which are no work to report.
func (r *Repositories) hasSessionChanges(c git.Checkout, status git.Status) bool {
	var changed []time.Time
	for _, f := range status.Dirty {
		changed = append(changed, r.changedAt(c, f))
	}
	return slices.ContainsFunc(r.sessions(), func(s *SessionWork) bool {
		if !slices.Contains(s.checkouts, c) {
			return false
		}
		return slices.ContainsFunc(changed, s.wasActiveAt) || len(uncommittedIn(r.newInspection(s, []git.Checkout{c}).editChanges(c), c)) > 0
	})
}

// describe fills in a branch's commits, stashes, files and status.
func (r *repository) describe(b *Branch) {
	err := r.use(func() {
		b.IsDefault, b.Status = r.isDefault(b.Name), Merged
		if ref, exists := r.refs[localPrefix+b.Name]; exists && b.status.Branch == "" { // in a rebase, HEAD is detached and the branch has not moved yet
			b.tip = ref.Hash
		}
		if b.tip != "" { // else it has no commit yet
			r.describeCommits(b)
		}
		for _, stash := range r.stashesOn(b) {
			b.Stashes, b.HasRecentStash = b.Stashes+1, b.HasRecentStash || r.all.isRecent(stash.At)
		}
	})
	if err != nil {
		b.Status, b.WhyUnknown = Unknown, err.Error()
	}
	files := map[string]bool{}
	for _, name := range b.Dirty {
		files[name] = true
	}
	for _, change := range b.net.files {
		files[change.File] = true
	}
	b.Files = slices.Sorted(maps.Keys(files))
}

// describeCommits gives a branch the location of its last commit, and the net change of all.
func (r *repository) describeCommits(b *Branch) {
	r.readBranchChanges()
	found := r.locate(b.tip)
	b.ownCommits = r.ownCommits(b.tip)
	b.Commits = len(b.ownCommits.commits)
	if refs := r.refsAt[b.tip]; len(refs) > 0 {
		b.LastSubject, b.LastCommit = refs[0].Subject, refs[0].At
	} else {
		last := r.notOnDefault[b.tip]
		if last == nil {
			last = r.commit(b.tip)
		}
		b.LastSubject, b.LastCommit = last.Subject, last.At
	}
	if b.Status, b.Unpushed = found.where, b.Unpushed+len(r.unpushed(b.tip)); b.Unpushed > 0 {
		b.Status = Unpushed
	}
	ours := b.ownCommits
	for _, name := range r.defaultNames {
		local := r.refs[localPrefix+name].Hash
		if b.IsDefault || !r.localOnly[local] || found.where != Unpushed {
			continue
		}
		if r.ownCommits(local).has[b.tip] || r.hasContentOf(local, b.tip) {
			b.InLocalDefault = name
		}
		if len(ours.bases) == 0 { // nothing was ever pushed, so only the local branch shows where this one began
			ours = r.notOnDefault.walk(r.ownCommits(local), b.tip)
		}
	}
	net, err := r.netChangeOf(b.tip, ours)
	if b.net = net; cmp.Or(found.doubt, err) != nil {
		b.WhyNotCompared = cmp.Or(found.doubt, err).Error()
	}
}

// stashesOn lists the stashes that were made on a branch. Those that name none, or one that is gone, go with the main checkout.
func (r *repository) stashesOn(b *Branch) []git.ReflogEntry {
	return slices.DeleteFunc(slices.Clone(r.reflog(r.refs[stashRef].Name)), func(stash git.ReflogEntry) bool {
		if _, exists := r.refs[localPrefix+branchOfStash(stash)]; exists {
			return branchOfStash(stash) != b.Name
		}
		return len(r.worktrees) == 0 || b.Worktree != r.worktrees[0]
	})
}

func (r *Repositories) isRecent(t time.Time) bool { return !t.Before(r.host.Now.Add(-recentBranch)) }
