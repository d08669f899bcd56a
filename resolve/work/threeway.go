package work

import (
	"slices"

	"sweep/resolve/git"
)

// This file works out what git's three-way merge would do to one file, from the hunks that each side made against their
// common base. It is sweep's one test for "merged" and for "conflicts", and it asks git nothing.

// A mergeResult is what merging our change into their version of a file would do.
type mergeResult int

const (
	conflicts     mergeResult = iota // the zero value is no good news
	mergesCleanly                    // and changes their version
	changesNothing
)

// mergeFile merges our change into theirs. Both start from the same version. Theirs is zero if they left the file alone.
func mergeFile(ours, theirs git.Change, driver git.MergeDriver) mergeResult {
	switch {
	case ours.New.Equal(ours.Old):
		return changesNothing
	case theirs.New.Equal(theirs.Old):
		return mergesCleanly
	case ours.New.Equal(theirs.New):
		return changesNothing
	case ours.New.Missing() || theirs.New.Missing():
		return conflicts
	}
	mode := mergeValue(ours.Old.Mode, ours.New.Mode, theirs.New.Mode)
	content := mergeValue(ours.Old.Blob, ours.New.Blob, theirs.New.Blob)
	isText := len(ours.Hunks) > 0 && len(theirs.Hunks) > 0 && driver != git.MergeBinary
	if content == conflicts && isText {
		if _, content = rebaseHunks(ours.Hunks, theirs.Hunks); driver == git.MergeUnion {
			content = max(content, mergesCleanly)
		}
	}
	return min(mode, content)
}

// mergeRenamed is mergeFile for changes that may have given the file a new name.
func mergeRenamed(name string, ours, theirs git.Change, driver git.MergeDriver) mergeResult {
	weRenamed, theyRenamed := ours.File != "" && ours.File != name, theirs.File != "" && theirs.File != name
	isDeleted := func(c git.Change) bool { return c.File != "" && c.New.Missing() }
	if weRenamed && theyRenamed && ours.File != theirs.File || weRenamed && isDeleted(theirs) || theyRenamed && isDeleted(ours) {
		return conflicts
	}
	return mergeFile(ours, theirs, driver)
}

func mergeValue(base, ours, theirs string) mergeResult {
	switch {
	case ours == base || ours == theirs:
		return changesNothing
	case theirs == base:
		return mergesCleanly
	}
	return conflicts
}

// rebaseHunks returns what is left of our hunks on top of their version. Where the two conflict, ours replace theirs.
func rebaseHunks(ours, theirs []git.Hunk) (left []git.Hunk, result mergeResult) {
	result = changesNothing
	shift := 0 // the lines that they have added above, less those that they have removed
	for _, r := range regionsOf(ours, theirs) {
		ourLines, theirLines := r.after(r.ours), r.after(r.theirs)
		if len(r.ours) > 0 && !slices.Equal(ourLines, theirLines) {
			left, result = append(left, git.Hunk{Start: r.start + shift, Removed: theirLines, Added: ourLines}), min(result, mergesCleanly)
			if len(r.theirs) > 0 {
				result = conflicts
			}
		}
		shift += len(theirLines) - len(r.base)
	}
	return left, result
}

// A region is a run of lines of the base, and the hunks that change it. Hunks that overlap or touch share one.
type region struct {
	start        int
	base         []string
	ours, theirs []git.Hunk
}

func regionsOf(ours, theirs []git.Hunk) (regions []*region) {
	var r *region
	for len(ours)+len(theirs) > 0 {
		isOursNext := len(theirs) == 0 || len(ours) > 0 && ours[0].Start <= theirs[0].Start
		var h git.Hunk
		if isOursNext {
			h, ours = ours[0], ours[1:]
		} else {
			h, theirs = theirs[0], theirs[1:]
		}
		if r == nil || h.Start > r.start+len(r.base) {
			r = &region{start: h.Start}
			regions = append(regions, r)
		}
		if known := r.start + len(r.base) - h.Start; known < len(h.Removed) {
			r.base = append(r.base, h.Removed[known:]...)
		}
		if isOursNext {
			r.ours = append(r.ours, h)
		} else {
			r.theirs = append(r.theirs, h)
		}
	}
	return regions
}

// after returns the lines of a region once the hunks of one side are applied.
func (r *region) after(hunks []git.Hunk) (lines []string) {
	next := 0
	for _, h := range hunks {
		lines = append(append(lines, r.base[next:h.Start-r.start]...), h.Added...)
		next = h.Start - r.start + len(h.Removed)
	}
	return append(lines, r.base[next:]...)
}

// rebaseFile returns our change as a change to their version. That lets it be compared with a third, which began elsewhere.
func rebaseFile(ours, theirs git.Change) git.Change {
	if theirs.New.Equal(theirs.Old) {
		return ours
	}
	rebased := git.Change{File: ours.File, Old: theirs.New, New: ours.New}
	switch {
	case mergeFile(ours, theirs, git.MergeText) == changesNothing:
		rebased.New = theirs.New
	case len(ours.Hunks) > 0 && len(theirs.Hunks) > 0:
		rebased.Hunks, _ = rebaseHunks(ours.Hunks, theirs.Hunks)
	}
	return rebased
}
