package work

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"sweep/resolve/git"
)

// This file finds the commits of a default branch that a later one has reverted.

var revertBody = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`This reverts commit (\w+)|Reverts \S*#(\d+)`) })

// findNamedReverts reads the sentences that git and GitHub put in the message of a revert.
// A squash can drop them, so those of the sessions' own commits count for the commit that merged each.
func (r *repository) findNamedReverts(a *arrivals) {
	for hash, c := range a.commits {
		if a.isAncestor(hash) {
			for _, reverted := range namedAsReverted(c) {
				a.reverts[reverted] = c
			}
		}
	}
	for _, hash := range slices.Sorted(maps.Values(r.byPrefix)) {
		for _, reverted := range namedAsReverted(r.commit(hash)) {
			if by := r.locate(hash).mergedBy; a.commits[by] != nil && a.isAncestor(by) {
				a.reverts[reverted] = a.commits[by]
			}
		}
	}
}

// namedAsReverted lists the hashes, and the numbers of pull requests, that a commit says it reverts.
func namedAsReverted(c *git.Commit) (names []string) {
	for _, m := range revertBody().FindAllStringSubmatch(c.Body, -1) {
		names = append(names, m[1]+m[2])
	}
	return names
}

// findUnnamedReverts finds the sessions' commits that exactly undo an earlier one of theirs, whatever their messages say.
func (r *repository) findUnnamedReverts(a *arrivals) {
	byEffect := map[string]*git.Commit{}
	isShown := map[string]bool{}
	for _, hash := range r.byPrefix {
		isShown[hash] = true
	}
	for _, c := range a.line {
		if !isShown[c.Hash] {
			continue
		}
		var effect, opposite strings.Builder
		for _, change := range r.commit(c.Hash).Changes {
			fmt.Fprintln(&effect, change.File, change.Old, change.New)
			fmt.Fprintln(&opposite, change.File, change.New, change.Old)
		}
		if undone := byEffect[opposite.String()]; undone != nil && effect.Len() > 0 {
			a.reverts[undone.Hash] = c
		}
		byEffect[effect.String()] = c
	}
}

// revertOf returns the commit that reverts this one or its pull request, unless that was reverted in turn.
func (a *arrivals) revertOf(c *git.Commit) string {
	revert := cmp.Or(a.reverts[c.Hash], a.reverts[strconv.Itoa(describeMerge(c).PR)])
	if revert == nil || a.arrival[revert.Hash] <= a.arrival[c.Hash] || a.revertOf(revert) != "" {
		return ""
	}
	return revert.Hash
}
