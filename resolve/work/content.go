package work

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"sweep/resolve/git"
)

// The bounds of one comparison. Past them, nothing is held.
const (
	maxCommits        = 500  // of a branch
	maxFilesByLines   = 60   // that are compared line by line
	maxChangesToAFile = 1200 // changes to one such file
)

var errTooLarge = errors.New("it is too large to compare")

// changesByFile are the changes that some commits made, oldest first.
type changesByFile map[string][]git.Change

func byFile(commits []*git.Commit) changesByFile {
	changes := changesByFile{}
	for _, c := range commits {
		for _, change := range c.Changes {
			changes[change.File] = append(changes[change.File], change)
		}
	}
	return changes
}

// A comparison asks whether a ref has a branch's content. It looks only at what each did since the two parted.
type comparison struct {
	whole  []git.Change                   // all of the branch's change, as a squash would make it
	steps  func() (changesByFile, error)  // the same, commit by commit, as a rebase would
	theirs func(file string) []git.Change // the ref's, oldest first
	// hunks reads the lines of changes to one file.
	hunks func([]git.Change) (map[git.Blobs][]git.Hunk, error)
}

// findMatches returns the ref's changes that match the branch's, or nil if it lacks one. What the ref reverted later was still held.
// A branch that changes nothing has no content to prove.
func (c comparison) findMatches() (matches []git.Change, err error) {
	var byLines []git.Change
	for _, ours := range c.whole {
		theirs := c.theirs(ours.File)
		if len(theirs) == 0 {
			return nil, nil
		}
		if i := slices.IndexFunc(theirs, func(t git.Change) bool { return t.New == ours.New }); i >= 0 {
			matches = append(matches, theirs[i])
		} else {
			byLines = append(byLines, ours)
		}
	}
	steps, err := c.steps()
	if err != nil {
		return nil, err
	}
	if misses, err := c.missesAnUndoing(steps); misses {
		return nil, err
	}
	// Most branches are not held, and the file with the fewest changes shows that soonest.
	slices.SortStableFunc(byLines, func(a, b git.Change) int { return cmp.Compare(len(c.theirs(a.File)), len(c.theirs(b.File))) })
	for i, ours := range byLines {
		if i == maxFilesByLines || len(c.theirs(ours.File)) > maxChangesToAFile {
			return nil, errTooLarge
		}
		match, ok, err := c.findByLines(ours, steps[ours.File])
		if !ok {
			return nil, err
		}
		matches = append(matches, match)
	}
	return matches, nil
}

// missesAnUndoing reports whether the branch changed a file and changed it back, and the ref took only the first part, or may have.
func (c comparison) missesAnUndoing(steps changesByFile) (bool, error) {
	undone := maps.Clone(steps)
	for _, ours := range c.whole {
		delete(undone, ours.File)
	}
	for file, ours := range undone {
		theirs := c.theirs(file)
		hunks, err := c.hunksOf(ours, theirs)
		took := func(step git.Change) bool { return slices.ContainsFunc(theirs, hunks.sameAs(step)) }
		_, tookAll := hunks.findInOrder(ours, theirs)
		tookPart := !tookAll && slices.ContainsFunc(ours[:len(ours)-1], took)
		if tookPart || err != nil {
			return true, err
		}
	}
	return false, nil
}

// findByLines looks for the whole change to a file, and then for each of its steps.
func (c comparison) findByLines(whole git.Change, steps []git.Change) (match git.Change, ok bool, err error) {
	theirs := c.theirs(whole.File)
	if !addUpTo(steps, whole) {
		steps = nil
	}
	hunks, err := c.hunksOf(append([]git.Change{whole}, steps...), theirs)
	if err != nil {
		return match, false, err
	}
	if match, ok = hunks.findInOrder([]git.Change{whole}, theirs); ok {
		return match, true, nil
	}
	match, ok = hunks.findInOrder(steps, theirs)
	return match, ok, nil
}

// addUpTo reports whether the steps lead from the start of a change to its end. They do not if a merge changed the file too.
func addUpTo(steps []git.Change, whole git.Change) bool {
	version := whole.Old
	for _, step := range steps {
		if step.Old != version {
			return false
		}
		version = step.New
	}
	return version == whole.New
}

type hunksByBlobs map[git.Blobs][]git.Hunk

func (c comparison) hunksOf(ours, theirs []git.Change) (hunksByBlobs, error) {
	if len(theirs) == 0 {
		return nil, nil
	}
	return c.hunks(slices.Concat(ours, theirs))
}

// findInOrder returns the match of the last of our changes, if each has a later match than the one before it.
func (h hunksByBlobs) findInOrder(ours, theirs []git.Change) (match git.Change, ok bool) {
	for _, change := range ours {
		i := slices.IndexFunc(theirs, h.sameAs(change))
		if i < 0 {
			return match, false
		}
		match, theirs = theirs[i], theirs[i+1:]
	}
	return match, len(ours) > 0
}

// sameAs returns a test for the changes that leave a file as ours does, or that make the same hunks.
// A binary file has no hunks, and a change of mode is in none.
func (h hunksByBlobs) sameAs(ours git.Change) func(git.Change) bool {
	hunks := h[ours.Blobs()]
	isText := len(hunks) > 0 && ours.Old.Mode == ours.New.Mode
	return func(theirs git.Change) bool {
		if theirs.New == ours.New {
			return true
		}
		return isText && slices.EqualFunc(hunks, h[theirs.Blobs()], isSameHunk)
	}
}

// isSameHunk needs the very same lines, white space included, beside the same line on at least one side.
func isSameHunk(a, b git.Hunk) bool {
	isInSamePlace := a.Above == b.Above || a.Below == b.Below
	return a.Removed == b.Removed && a.Added == b.Added && isInSamePlace
}
