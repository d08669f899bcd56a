package work

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"sweep/resolve/git"
)

// mostTrunkCommits is how far back the default branch is read.
const mostTrunkCommits = 5000

// A holding says whether a ref holds a tip.
type holding struct {
	held  bool
	by    *git.Commit // the commit that completed its content; nil if the ref reaches the tip
	doubt error       // why the content could not be compared
}

// A trunk is the default branch since the oldest of the other branches left it.
type trunk struct {
	commits graph
	changes changesByFile
	covers  map[string]bool // the bases that it was read for
}

// merged says whether the default branch holds a tip.
func (r *repository) merged(tip string) holding {
	ours := r.lineOf(tip)
	switch {
	case r.err != nil || len(r.defaults) == 0:
		return holding{}
	case len(ours.commits) == 0:
		return holding{held: true}
	}
	return r.remember(tip, "", func() holding {
		if err := r.readTrunk(ours.bases); err != nil {
			return holding{doubt: err}
		}
		before := r.trunk.commits.reach(ours.bases...)
		return r.compare(tip, ours, r.trunk.commits, func(file string) []git.Change {
			return slices.DeleteFunc(slices.Clone(r.trunk.changes[file]), func(c git.Change) bool { return before.has[c.To] })
		})
	})
}

// heldBy says whether another branch has the content of a tip that it does not reach.
func (r *repository) heldBy(other, tip string) holding {
	return r.remember(tip, other, func() holding {
		all, theirs := r.lineOf(tip), r.lineOf(other)
		commits, err := r.withChanges(r.side.walk(all, other))
		if err != nil {
			return holding{doubt: err}
		}
		changes := byFile(commits)
		return r.compare(tip, r.side.walk(theirs, tip), r.side, func(file string) []git.Change { return changes[file] })
	})
}

func (r *repository) remember(tip, other string, decide func() holding) holding {
	key := [2]string{tip, other}
	if _, ok := r.holdings[key]; !ok {
		r.holdings[key] = decide()
		r.keepIfLate(r.holdings[key].doubt)
	}
	return r.holdings[key]
}

func (r *repository) compare(tip string, ours line, theirCommits graph, theirs func(string) []git.Change) holding {
	whole, err := r.wholeChange(tip, ours)
	if len(whole) == 0 {
		return holding{doubt: err}
	}
	steps := func() (changesByFile, error) {
		commits, err := r.withChanges(ours)
		return byFile(commits), err
	}
	matches, err := comparison{whole: whole, steps: steps, theirs: theirs, hunks: r.hunksOf}.holds()
	found := holding{held: len(matches) > 0, doubt: err}
	for _, match := range matches {
		if c := theirCommits[match.To]; found.by == nil || c.At.After(found.by.At) {
			found.by = c
		}
	}
	return found
}

// wholeChange returns all that a line changed since it parted from what it stands on.
func (r *repository) wholeChange(tip string, l line) (changes []git.Change, err error) {
	if len(l.bases) == 0 || len(l.commits) == 0 {
		return nil, nil
	}
	key := [2]string{l.bases[0], tip}
	if changes, ok := r.diffs[key]; ok {
		return changes, nil
	}
	base := l.bases[0]
	if len(l.bases) > 1 { // it has merged the other since
		if base, err = r.history.MergeBase(tip, l.bases); base == "" {
			return nil, err
		}
	}
	if changes, err = r.history.Diff(base, tip); err == nil {
		r.diffs[key] = changes
	}
	return changes, err
}

// withChanges returns the commits of a line, with their changes.
func (r *repository) withChanges(l line) ([]*git.Commit, error) {
	if len(l.commits) > mostCommits {
		return nil, errTooLarge
	}
	err := r.readChanges(l.hashes())
	for _, c := range l.commits {
		c.Changes = cmp.Or(r.withDiff[c.Hash], c).Changes
	}
	return l.commits, err
}

// hunksOf reads the lines of changes to one file, each once.
func (r *repository) hunksOf(changes []git.Change) (map[git.Blobs][]git.Hunk, error) {
	var lacking []git.Change
	seen := map[git.Blobs]bool{}
	for _, c := range changes {
		if _, known := r.hunks[c.Blobs()]; !known && !seen[c.Blobs()] {
			seen[c.Blobs()], lacking = true, append(lacking, c)
		}
	}
	hunks, err := r.history.Hunks(lacking)
	if err != nil {
		return nil, err
	}
	for blobs := range seen {
		r.hunks[blobs] = hunks[blobs]
	}
	return r.hunks, nil
}

// readTrunk reads the default branch back to these bases and, while it is at it, to those of every other known tip.
func (r *repository) readTrunk(bases []string) error {
	isNew := func(base string) bool { return !r.trunk.covers[base] && r.trunk.commits[base] == nil }
	if !slices.ContainsFunc(bases, isNew) {
		return nil
	}
	covers := map[string]bool{}
	for _, c := range r.side {
		for _, parent := range c.Parents {
			if r.side[parent] == nil {
				covers[parent] = true
			}
		}
	}
	oldest, err := r.history.CommonBase(slices.Sorted(maps.Keys(covers)))
	if err != nil {
		return err
	}
	commits, err := r.history.Newest(mostTrunkCommits, r.defaultTips(), strings.Fields(oldest))
	if err != nil {
		return err
	}
	r.trunk = trunk{commits: graph{}, covers: covers}
	r.trunk.commits.add(commits)
	r.trunk.changes = byFile(r.trunk.commits.reach(r.defaultTips()...).commits)
	return nil
}

// changesOf returns one commit's changes, or none if they cannot be read.
func (r *repository) changesOf(hash string) []git.Change {
	r.keepIfLate(r.readChanges([]string{hash}))
	return cmp.Or(r.withDiff[hash], &git.Commit{}).Changes
}

// readChanges asks git for the changes of those commits whose changes are not known yet.
func (r *repository) readChanges(hashes []string) error {
	commits, err := r.history.WithChanges(slices.DeleteFunc(slices.Clone(hashes), func(hash string) bool { return r.withDiff[hash] != nil }))
	r.withDiff.add(commits)
	return err
}
