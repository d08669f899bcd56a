package work

import (
	"cmp"
	"errors"
	"slices"

	"sweep/resolve/git"
)

// Merges says what merging a branch into the default branch would do. It is empty if that is unknown, or done already.
type Merges string

// The answers.
const (
	Clean    Merges = "clean"
	Conflict Merges = "conflict"
)

// maxFilesToMerge is how many files that both a branch and the default branch changed are compared.
const maxFilesToMerge = 300

// CheckMerges works out, for one repository's unmerged branches, whether each would merge, how far it is behind and what it is stacked on.
func (r *Repositories) CheckMerges(branches []*Branch) {
	branches = slices.DeleteFunc(slices.Clone(branches), func(b *Branch) bool {
		return b.Status == Merged || b.Status == Unknown || b.net.base == ""
	})
	if len(branches) == 0 {
		return
	}
	repo := r.repositoryOf(branches[0].Repository)
	err := repo.use(func() {
		var keys []patchKey
		var files []string
		for _, b := range branches {
			for _, file := range repo.changedByBoth(b) {
				keys, files = append(keys, repo.keysToCompare(file, []*Branch{b})...), append(files, file)
			}
		}
		repo.readToMerge(keys, files)
		for _, b := range branches {
			b.Base = repo.baseOf(b)
			if err := repo.checkMerge(b); err != nil && len(repo.defaults) > 0 && b.status.Unfinished == "" {
				b.WhyNotCompared = cmp.Or(b.WhyNotCompared, err.Error())
			}
		}
	})
	for _, b := range branches {
		if err != nil {
			b.Merges, b.Conflicts, b.WhyNotCompared = "", nil, err.Error()
		}
	}
}

// changedByBoth lists the files of a branch that the default branch may have changed since the two parted.
func (r *repository) changedByBoth(b *Branch) []string {
	history, err := r.targetOf(b)
	if err != nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(b.Files), func(file string) bool { return !history.mayHaveChanged(b.net.base, file) })
}

func (r *repository) checkMerge(b *Branch) error {
	history, err := r.targetOf(b)
	if err != nil {
		return err
	}
	b.Into, b.Behind = history.name, new(history.countAfter(b.net.base))
	files := r.changedByBoth(b)
	switch {
	case b.status.Unfinished != "":
		return errors.New(b.status.Unfinished)
	case len(files) > maxFilesToMerge:
		return errTooLarge
	}
	m := &trialMerge{repository: r, branch: b, ours: git.Range{From: b.net.base, To: b.tip}, theirs: git.Range{From: b.net.base, To: history.tip}}
	for _, file := range files {
		m.mergeFile(file)
	}
	m.checkFolders(history)
	if m.err != nil {
		return m.err
	}
	b.Conflicts = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(m.conflicts))), func(file string) bool { return slices.Contains(m.renamedAlike, file) })
	if b.Merges = Clean; len(b.Conflicts) > 0 {
		b.Merges = Conflict
	}
	return nil
}

// A trialMerge finds the conflicts between a branch and the default branch.
type trialMerge struct {
	*repository
	branch       *Branch
	ours, theirs git.Range
	conflicts    []string
	renamedAlike []string // the new names of files that both renamed, and that merge
	err          error
}

func (m *trialMerge) fail(err error) {
	m.keepIfTimeout(err)
	m.err = cmp.Or(m.err, err)
}

func (m *trialMerge) mergeFile(file string) {
	theirs, err := m.changeOfDefault(m.branch, file)
	if m.fail(err); theirs.File == "" {
		return
	}
	ours, err := m.changeSince(m.ours.From, m.branch, file)
	if m.fail(err); ours.New.Equal(ours.Old) {
		return
	}
	if ours.New.Missing() && m.branch.isDirty(file) && len(m.branch.newOnDisk()) > 0 {
		m.fail(errors.New(file + " may have been renamed, which is not committed yet"))
	}
	ours, ourErr := m.followRename(ours)
	theirs, theirErr := m.followRename(theirs)
	m.fail(cmp.Or(ourErr, theirErr))
	result, err := m.merge(file, ours, theirs)
	switch m.fail(err); {
	case result == conflicts:
		m.conflicts = append(m.conflicts, ours.File)
	case ours.File != file && theirs.File != file:
		m.renamedAlike = append(m.renamedAlike, ours.File)
	}
}

// baseOf names the nearest unmerged branch whose commits a branch builds on, or nothing. The reflogs know on which
// branch a commit was made, also when that has moved on since. Lacking them, a branch that stands on the commit counts.
func (r *repository) baseOf(b *Branch) string {
	r.reflog(r.refs[localPrefix+b.Name].Name)
	for _, c := range slices.Backward(b.ownCommits.commits) {
		refs := r.refsAt[c.Hash]
		if made, isKnown := r.madeOn[c.Hash]; isKnown {
			if made == localPrefix+b.Name {
				continue
			}
			refs = append([]git.Ref{r.refs[made]}, refs...)
		} else if c.Hash == b.tip {
			continue
		}
		for _, ref := range refs {
			name := branchOf(ref)
			isOther := name != b.Name && name != "HEAD" && ref.Name != stashRef && !r.isDefault(name)
			isAbove := ref.Hash != b.tip && r.ownCommits(ref.Hash).has[b.tip] // as is the branch that a backup was made of
			if isOther && !isAbove && r.locate(c.Hash).where != Merged && r.locate(ref.Hash).where != Merged {
				return name
			}
		}
	}
	return ""
}
