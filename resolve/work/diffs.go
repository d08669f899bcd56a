package work

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"sweep/resolve/git"
)

// This file asks git what commits changed. It asks for as much at once as it can, and for nothing twice.
// A failure here, as in a partial clone that lacks a blob, costs only the answer that needed it.

// maxCommits is how many commits of one branch are compared.
const maxCommits = 500

// readChanges reads those of these commits whose changes are not known yet. A hash may be abbreviated, or unknown to git.
func (r *repository) readChanges(hashes []string) error {
	commits, err := r.history.WithChanges(slices.DeleteFunc(slices.Clone(hashes), func(hash string) bool { return r.withChanges[hash] != nil }))
	r.withChanges.add(commits)
	r.keepIfTimeout(err)
	return err
}

// readBranchChanges reads at once the changes of all the commits that are not on the default branch, if they are few.
// If that fails, each branch's are asked for alone.
func (r *repository) readBranchChanges() {
	const few = 4000
	if r.changesReadFor != len(r.notOnDefault) && len(r.notOnDefault) <= few {
		r.changesReadFor = len(r.notOnDefault)
		_ = r.readChanges(slices.Sorted(maps.Keys(r.notOnDefault)))
	}
}

// commit returns a commit with its changes, or an empty one if it cannot be read.
func (r *repository) commit(hash string) *git.Commit {
	_ = r.readChanges([]string{hash})
	return cmp.Or(r.withChanges[hash], &git.Commit{})
}

// commitsOf returns the commits of a range with their changes, oldest first.
func (r *repository) commitsOf(commits commitRange) (list []*git.Commit, err error) {
	if len(commits.commits) > maxCommits {
		return nil, errTooLarge
	}
	if slices.ContainsFunc(commits.commits, func(c *git.Commit) bool { return r.withChanges[c.Hash] == nil }) {
		r.readBranchChanges()
	}
	if err := r.readChanges(commits.hashes()); err != nil {
		return nil, err
	}
	for _, c := range commits.commits {
		list = append(list, cmp.Or(r.withChanges[c.Hash], c))
	}
	return list, nil
}

// A netChange is all that a branch has changed since it parted from another, as a squash would make it.
type netChange struct {
	base  string       // where they parted; empty if they have no history in common
	files []git.Change // by name
}

// changeTo returns what happened to a file, or zero.
func (net netChange) changeTo(file string) git.Change {
	i, found := slices.BinarySearchFunc(net.files, file, func(c git.Change, file string) int { return strings.Compare(c.File, file) })
	if !found {
		return git.Change{}
	}
	return net.files[i]
}

// netChangeOf returns that of the commits which lead up to a tip.
func (r *repository) netChangeOf(tip string, ours commitRange) (net netChange, err error) {
	if len(ours.bases) == 0 {
		return net, nil
	}
	key := git.Range{From: strings.Join(ours.bases, " "), To: tip}
	if net, isKnown := r.netChanges[key]; isKnown {
		return net, nil
	}
	hasMerge := slices.ContainsFunc(ours.commits, func(c *git.Commit) bool { return len(c.Parents) > 1 })
	if net.base = ours.bases[0]; len(ours.bases) > 1 {
		net.base, err = r.history.MergeBase(tip, ours.bases)
	}
	switch {
	case net.base == "":
	case hasMerge || len(ours.commits) > maxCommits:
		net.files, err = r.history.Diffs([]git.Range{{From: net.base, To: tip}})
		slices.SortFunc(net.files, func(a, b git.Change) int { return strings.Compare(a.File, b.File) })
	default:
		var commits []*git.Commit
		commits, err = r.commitsOf(ours)
		net.files = addUp(commits, git.Range{From: net.base, To: tip})
	}
	if r.keepIfTimeout(err); err == nil {
		r.netChanges[key] = net
	}
	return net, err
}

// addUp joins the changes of commits that follow one another.
func addUp(commits []*git.Commit, whole git.Range) (net []git.Change) {
	byFile := map[string]git.Change{}
	for _, c := range commits {
		for _, change := range c.Changes {
			if earlier, isKnown := byFile[change.File]; isKnown {
				change.Old = earlier.Old
			}
			change.Range = whole
			byFile[change.File] = change
		}
	}
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		if change := byFile[file]; !change.New.Equal(change.Old) {
			net = append(net, change)
		}
	}
	return net
}

// A patchKey names the change to one file between two commits.
type patchKey struct {
	git.Range
	file string
}

// readPatches reads the hunks of those changes that are not known yet.
func (r *repository) readPatches(keys []patchKey) error {
	const maxRanges = 100 // git compares every file in every range of a run
	filesOf := map[git.Range][]string{}
	var ranges []git.Range
	for _, key := range keys {
		if _, isKnown := r.patches[key]; isKnown || key.From == key.To {
			continue
		}
		if filesOf[key.Range] == nil {
			ranges = append(ranges, key.Range)
		}
		filesOf[key.Range] = append(filesOf[key.Range], key.file)
	}
	for batch := range slices.Chunk(ranges, maxRanges) {
		var files []string
		for _, one := range batch {
			files = append(files, filesOf[one]...)
		}
		changes, err := r.history.Patches(batch, slices.Compact(slices.Sorted(slices.Values(files))))
		if r.keepIfTimeout(err); err != nil {
			return err
		}
		for _, one := range batch {
			for _, file := range filesOf[one] {
				r.patches[patchKey{one, file}] = git.Change{}
			}
		}
		for _, change := range changes {
			r.patches[patchKey{change.Range, change.File}] = change
		}
	}
	return nil
}

// patch returns a change with its hunks. It is zero if the file is the same in both commits.
func (r *repository) patch(key patchKey) (git.Change, error) {
	if err := r.readPatches([]patchKey{key}); err != nil {
		return git.Change{}, err
	}
	return r.withHunks(r.patches[key])
}

// withHunks compares the blobs of a change that has no hunks. git shows none for a text file that is marked "-diff", and still merges it.
func (r *repository) withHunks(change git.Change) (_ git.Change, err error) {
	if len(change.Hunks) == 0 && !change.Old.Missing() && !change.New.Missing() && change.Old.Blob != change.New.Blob {
		change.Hunks, err = r.history.BlobHunks(change.Old, change.New)
		r.keepIfTimeout(err)
	}
	return change, err
}

// readToMerge reads at once what merging some changes will need. If that fails, each part is asked for alone.
func (r *repository) readToMerge(keys []patchKey, files []string) {
	_ = r.readPatches(keys)
	_ = r.readMergeDrivers(files)
}

// readMergeDrivers reads those of some files that are not known yet. The default branch's attributes count, for the merges happen there.
func (r *repository) readMergeDrivers(files []string) error {
	commit := "HEAD"
	if len(r.defaults) > 0 {
		commit = r.defaults[0].Hash
	}
	drivers, err := r.history.MergeDrivers(commit, slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		_, isKnown := r.mergeDrivers[file]
		return isKnown
	}))
	maps.Copy(r.mergeDrivers, drivers)
	r.keepIfTimeout(err)
	return err
}

// merge merges two changes to a file with the driver that git would use.
func (r *repository) merge(file string, ours, theirs git.Change) (mergeResult, error) {
	err := r.readMergeDrivers([]string{file})
	return mergeRenamed(file, ours, theirs, r.mergeDrivers[file]), err
}
