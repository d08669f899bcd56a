package work

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"sweep/resolve/git"
)

// maxBranchesCompared is how many branches that change one file are compared with each other.
const maxBranchesCompared = 100

// A SharedFile is a file that several unmerged branches change.
type SharedFile struct {
	File      string
	Branches  []*Branch
	Conflicts [][2]*Branch // the pairs that would conflict in it
	Compared  bool         // git answered for every pair
	IsRoutine bool         // it is a changelog or a lock file, which every branch changes
}

// SharedFiles finds the files that several of one repository's branches change. Where git did not answer, it goes by their Files.
func (r *Repositories) SharedFiles(branches []*Branch) []SharedFile {
	branches = slices.DeleteFunc(slices.Clone(branches), func(b *Branch) bool { return b.Status == Merged })
	if len(branches) == 0 {
		return nil
	}
	repo := r.repositoryOf(branches[0].Repository)
	_ = repo.use(func() { // without git, each file keeps its name
		for _, b := range branches {
			repo.findRenamedFiles(b)
		}
	})
	shared := groupByFile(branches)
	_ = repo.use(func() { // without git, all the branches stay, and none is compared
		var keys []patchKey
		var files []string
		for i := range shared {
			f := &shared[i]
			if f.Branches = repo.withOwnChange(f.File, f.Branches); len(f.Branches) > 1 && len(f.Branches) <= maxBranchesCompared {
				keys, files = append(keys, repo.keysToCompare(f.File, f.Branches)...), append(files, f.File)
			}
		}
		repo.readToMerge(keys, files)
		for i := range shared {
			repo.compareBranches(&shared[i])
		}
		shared = repo.withMovedFolders(shared, branches)
	})
	return slices.DeleteFunc(shared, func(f SharedFile) bool { return len(f.Branches) < 2 })
}

// groupByFile lists the files that more than one branch changes, by name.
// A branch that has a file under its old name joins those that change it under the new one.
func groupByFile(branches []*Branch) (shared []SharedFile) {
	byFile := map[string][]*Branch{}
	for _, b := range branches {
		for _, file := range slices.Concat(b.Files, slices.Collect(maps.Keys(b.OldNames))) {
			if !b.isCarriedByDefault(b.nameOf(file)) {
				byFile[file] = append(byFile[file], b)
			}
		}
	}
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		isNameInUse := slices.ContainsFunc(byFile[file], func(b *Branch) bool { return b.nameOf(file) == file })
		if len(byFile[file]) > 1 && isNameInUse {
			shared = append(shared, SharedFile{File: file, Branches: byFile[file], IsRoutine: isRoutine(file)})
		}
	}
	return shared
}

func isRoutine(file string) bool {
	name := strings.ToLower(path.Base(file))
	return strings.HasPrefix(name, "changelog") || strings.HasSuffix(name, ".lock") || strings.Contains(name, "-lock.") || name == "go.sum"
}

func (b *Branch) isDirty(file string) bool {
	_, found := slices.BinarySearch(b.Dirty, file)
	return found
}

// isCarriedByDefault reports whether the local default branch has a branch's change to a file, and so shares it in its place.
func (b *Branch) isCarriedByDefault(file string) bool {
	return b.InLocalDefault != "" && !b.isDirty(file)
}

// withOwnChange leaves out the branches whose change to a file is merged already, as when a part of a stack was squashed,
// and those that only inherited it from another. Of those that are alike, the shortest stays. A stack shares nothing with itself.
func (r *repository) withOwnChange(file string, branches []*Branch) []*Branch {
	lastCommit := map[*Branch]string{} // the newest that changes the file
	branches = slices.DeleteFunc(slices.Clone(branches), func(b *Branch) bool {
		file := b.nameOf(file)
		if b.isDirty(file) || b.Status == Unknown {
			return false
		}
		commits, _ := r.commitsOf(b.ownCommits) // if they cannot be read, nothing counts as inherited
		for _, c := range commits {
			if len(c.Parents) < 2 && changeTo(c, file).File != "" {
				lastCommit[b] = c.Hash
			}
		}
		history, _ := r.targetOf(b)
		ours := b.net.changeTo(file).New
		return history != nil && !ours.Missing() && slices.ContainsFunc(history.versionsAfter(b.net.base, file), func(v version) bool { return v.New == ours })
	})
	hasChangeOf := func(b, other *Branch) bool { return b != other && b.ownCommits.has[lastCommit[other]] }
	for _, b := range slices.SortedStableFunc(slices.Values(branches), func(a, b *Branch) int { return cmp.Compare(b.Commits, a.Commits) }) {
		if slices.ContainsFunc(branches, func(other *Branch) bool {
			return other != b && other.ownCommits.has[lastCommit[b]] && other.Commits <= b.Commits
		}) {
			branches = slices.DeleteFunc(branches, func(other *Branch) bool { return other == b })
		}
	}
	for _, a := range branches {
		if slices.ContainsFunc(branches, func(b *Branch) bool { return a != b && !hasChangeOf(a, b) && !hasChangeOf(b, a) }) {
			return branches
		}
	}
	return nil // each builds on the one before
}

// targetOf returns the history of the default branch that a branch would be merged into.
func (r *repository) targetOf(b *Branch) (*defaultHistory, error) {
	doubt := errors.New("it shares no history with a default branch")
	for _, ref := range r.defaults {
		if b.net.base == "" {
			break
		}
		history, err := r.defaultHistory(ref, b.net.base)
		if err == nil && history.isAncestor(b.net.base) {
			return history, nil
		}
		doubt = cmp.Or(err, history.checkReaches(b.net.base), doubt)
	}
	return nil, doubt
}

// keysToCompare lists the patches that comparing some branches in a file is likely to need.
func (r *repository) keysToCompare(file string, branches []*Branch) (keys []patchKey) {
	for _, b := range branches {
		file := b.nameOf(file)
		if b.net.changeTo(file).File != "" {
			keys = append(keys, patchKey{git.Range{From: b.net.base, To: b.tip}, file})
		}
		if history, _ := r.targetOf(b); history != nil && history.mayHaveChanged(b.net.base, file) {
			keys = append(keys, history.changeKey(b.net.base, file))
		}
	}
	return keys
}

// compareBranches finds the pairs of branches that would conflict in a shared file.
func (r *repository) compareBranches(f *SharedFile) {
	if f.Compared = len(f.Branches) <= maxBranchesCompared; !f.Compared {
		return
	}
	for i, a := range f.Branches {
		for _, b := range f.Branches[i+1:] {
			switch result, err := r.mergeBranches(a, b, f.File); {
			case err != nil:
				f.Compared = false
			case result == conflicts:
				f.Conflicts = append(f.Conflicts, [2]*Branch{a, b})
			}
		}
	}
}

// mergeBranches merges the changes of two branches to a file. If they began from different versions of it,
// both are first rebased onto the default branch, so that what that has changed counts for neither.
func (r *repository) mergeBranches(a, b *Branch, file string) (mergeResult, error) {
	shared := newestShared(a.ownCommits, b.ownCommits)
	ourName, theirName := a.nameOf(file), b.nameOf(file)
	if shared != "" { // there the file has one name, which is the old one if either still uses it
		ourName = cmp.Or(a.OldNames[file], theirName)
		theirName = ourName
	}
	ours, ourErr := r.followedChange(cmp.Or(shared, a.net.base), a, ourName)
	theirs, theirErr := r.followedChange(cmp.Or(shared, b.net.base), b, theirName)
	if err := cmp.Or(ourErr, theirErr); err != nil {
		return conflicts, err
	}
	if shared == "" && !ours.Old.Equal(theirs.Old) {
		ours, ourErr = r.rebaseOntoDefault(ours, a, ourName)
		theirs, theirErr = r.rebaseOntoDefault(theirs, b, theirName)
		if err := cmp.Or(ourErr, theirErr); err != nil {
			return conflicts, err
		}
		if !ours.Old.Equal(theirs.Old) {
			return conflicts, errors.New("they belong to different default branches")
		}
	}
	if ours.File == ourName { // it is not this branch that renamed it
		ours.File = file
	}
	if theirs.File == theirName {
		theirs.File = file
	}
	return r.merge(file, ours, theirs)
}

// followedChange is changeSince, through a rename that the branch made.
func (r *repository) followedChange(commit string, b *Branch, file string) (git.Change, error) {
	change, err := r.changeSince(commit, b, file)
	if err != nil {
		return change, err
	}
	return r.followRename(change)
}

// rebaseOntoDefault returns a branch's change to a file as a change to the default branch's version.
func (r *repository) rebaseOntoDefault(change git.Change, b *Branch, file string) (git.Change, error) {
	under, err := r.changeOfDefault(b, file)
	if err == nil {
		under, err = r.followRename(under)
	}
	return rebaseFile(change, under), err
}

// newestShared returns the last commit that two ranges have in common, or nothing.
func newestShared(a, b commitRange) string {
	for _, c := range slices.Backward(a.commits) {
		if b.has[c.Hash] {
			return c.Hash
		}
	}
	return ""
}

// changeSince returns what a branch has done to a file since one of its ancestors, with its uncommitted changes.
func (r *repository) changeSince(commit string, b *Branch, file string) (change git.Change, err error) {
	if b.Status == Unknown || commit == "" || b.status.Unfinished != "" {
		return change, errors.New("its files are not known, or are being merged")
	}
	if commit != b.net.base || b.net.changeTo(file).File != "" {
		change, err = r.patch(patchKey{git.Range{From: commit, To: b.tip}, file})
	}
	if err != nil || !b.isDirty(file) {
		return change, err
	}
	i := slices.IndexFunc(b.status.Dirty, func(f git.DirtyFile) bool { return f.Name == file })
	if i < 0 {
		return change, errors.New("it lies in a submodule")
	}
	if change.File == "" {
		change.Old = b.status.Dirty[i].InHead
	}
	change, err = r.all.git.History(b.Worktree).UncommittedPatch(commit, file, change.Old)
	r.keepIfTimeout(err)
	return change, err
}

// changeOfDefault returns what the default branch has done to a file since a branch left it, or zero.
func (r *repository) changeOfDefault(b *Branch, file string) (git.Change, error) {
	history, err := r.targetOf(b)
	if err != nil || !history.mayHaveChanged(b.net.base, file) {
		return git.Change{}, err
	}
	return r.patch(history.changeKey(b.net.base, file))
}
