package work

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"sweep/resolve/git"
)

// maxDefaultCommits is how far back the default branch is read.
const maxDefaultCommits = 5000

// A mergeResult says whether a ref contains a tip.
type mergeResult struct {
	isContained bool
	by          *git.Commit // the commit that completed its content; nil if the ref reaches the tip
	doubt       error       // why the content could not be compared
}

// A defaultHistory is the default branch since the oldest of the other branches left it.
type defaultHistory struct {
	commits graph
	changes changesByFile
	covers  map[string]bool // the bases that it was read for
}

// merged says whether the default branch contains a tip.
func (r *repository) merged(tip string) mergeResult {
	ours := r.ownCommits(tip)
	switch {
	case r.err != nil || len(r.defaults) == 0:
		return mergeResult{}
	case len(ours.commits) == 0:
		return mergeResult{isContained: true}
	}
	return r.remember(tip, "", func() mergeResult {
		if err := r.readDefaultHistory(ours.bases); err != nil {
			return mergeResult{doubt: err}
		}
		before := r.defaultHistory.commits.ancestors(ours.bases...)
		return r.compare(tip, ours, r.defaultHistory.commits, func(file string) []git.Change {
			return slices.DeleteFunc(slices.Clone(r.defaultHistory.changes[file]), func(c git.Change) bool { return before.has[c.To] })
		})
	})
}

// containedIn says whether another branch has the content of a tip that it does not reach.
func (r *repository) containedIn(other, tip string) mergeResult {
	return r.remember(tip, other, func() mergeResult {
		all, theirs := r.ownCommits(tip), r.ownCommits(other)
		commits, err := r.withChanges(r.notOnDefault.walk(all, other))
		if err != nil {
			return mergeResult{doubt: err}
		}
		changes := byFile(commits)
		return r.compare(tip, r.notOnDefault.walk(theirs, tip), r.notOnDefault, func(file string) []git.Change { return changes[file] })
	})
}

func (r *repository) remember(tip, other string, decide func() mergeResult) mergeResult {
	key := [2]string{tip, other}
	if _, ok := r.mergeResults[key]; !ok {
		r.mergeResults[key] = decide()
		r.keepIfTimeout(r.mergeResults[key].doubt)
	}
	return r.mergeResults[key]
}

func (r *repository) compare(tip string, ours commitRange, theirCommits graph, theirs func(string) []git.Change) mergeResult {
	whole, err := r.wholeChange(tip, ours)
	if len(whole) == 0 {
		return mergeResult{doubt: err}
	}
	steps := func() (changesByFile, error) {
		commits, err := r.withChanges(ours)
		return byFile(commits), err
	}
	matches, err := comparison{whole: whole, steps: steps, theirs: theirs, hunks: r.hunksOf}.findMatches()
	found := mergeResult{isContained: len(matches) > 0, doubt: err}
	for _, match := range matches {
		if c := theirCommits[match.To]; found.by == nil || c.At.After(found.by.At) {
			found.by = c
		}
	}
	return found
}

// wholeChange returns all that a line changed since it parted from what it stands on.
func (r *repository) wholeChange(tip string, l commitRange) (changes []git.Change, err error) {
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
func (r *repository) withChanges(l commitRange) ([]*git.Commit, error) {
	if len(l.commits) > maxCommits {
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

// readDefaultHistory reads the default branch back to these bases and, while it is at it, to those of every other known tip.
func (r *repository) readDefaultHistory(bases []string) error {
	isNew := func(base string) bool { return !r.defaultHistory.covers[base] && r.defaultHistory.commits[base] == nil }
	if !slices.ContainsFunc(bases, isNew) {
		return nil
	}
	covers := map[string]bool{}
	for _, c := range r.notOnDefault {
		for _, parent := range c.Parents {
			if r.notOnDefault[parent] == nil {
				covers[parent] = true
			}
		}
	}
	oldest, err := r.history.CommonBase(slices.Sorted(maps.Keys(covers)))
	if err != nil {
		return err
	}
	commits, err := r.history.Newest(maxDefaultCommits, r.defaultTips(), strings.Fields(oldest))
	if err != nil {
		return err
	}
	r.defaultHistory = defaultHistory{commits: graph{}, covers: covers}
	r.defaultHistory.commits.add(commits)
	r.defaultHistory.changes = byFile(r.defaultHistory.commits.ancestors(r.defaultTips()...).commits)
	return nil
}

// changesOf returns one commit's changes, or none if they cannot be read.
func (r *repository) changesOf(hash string) []git.Change {
	r.keepIfTimeout(r.readChanges([]string{hash}))
	return cmp.Or(r.withDiff[hash], &git.Commit{}).Changes
}

// readChanges asks git for the changes of those commits whose changes are not known yet.
func (r *repository) readChanges(hashes []string) error {
	commits, err := r.history.WithChanges(slices.DeleteFunc(slices.Clone(hashes), func(hash string) bool { return r.withDiff[hash] != nil }))
	r.withDiff.add(commits)
	return err
}
