package judge

import (
	"cmp"
	"slices"
	"time"

	"sweep/digest/event"
	"sweep/resolve/git"
	"sweep/resolve/work"
)

// A workGroup is the work that one outcome reports: that of a pull request, of a branch, or of one session on the default branch.
type workGroup struct {
	groupKey
	onDefault bool
	changes   []work.Change
	posts     []event.Work // issues, comments and deploys
	cases     []*Case
	current   []*Case // those whose last work this is, and whose state therefore bears on it
}

type groupKey struct {
	repo, branch string
	pull         *pullRequest
	session      *Case
	isStashed    bool // it was put aside for other work on the default branch
}

// A grouper sorts the work of sessions into groups. It takes each change once, whichever sessions show it.
type grouper struct {
	groups   []*workGroup
	byKey    map[groupKey]*workGroup
	byChange map[changeKey]*workGroup
	posted   map[event.Work]bool
}

func (g *grouper) group(key groupKey) *workGroup {
	if g.byKey[key] == nil {
		g.byKey[key] = &workGroup{groupKey: key}
		g.groups = append(g.groups, g.byKey[key])
	}
	return g.byKey[key]
}

func (g *grouper) groupOfPR(p *pullRequest) *workGroup {
	return g.group(groupKey{repo: p.repo, pull: p})
}

// add sorts in a session's work, and returns the group that it last worked on and when, or nil.
func (g *grouper) add(it *Case) (last *workGroup, lastAt time.Time) {
	join := func(t *workGroup, at time.Time) {
		if !slices.Contains(t.cases, it) {
			t.cases = append(t.cases, it)
		}
		if !at.Before(lastAt) {
			last, lastAt = t, at
		}
	}
	for _, c := range it.changes() {
		if g.byChange[keyOfChange(c)] == nil {
			t := g.groupOfChange(it, c)
			g.byChange[keyOfChange(c)], t.changes = t, append(t.changes, c)
		}
		join(g.byChange[keyOfChange(c)], c.At)
	}
	for _, w := range it.Done {
		if w.Kind == event.PROpened || w.Kind == event.PRMerged {
			all := it.pullRequests()
			join(g.groupOfPR(all.byKey[all.keyOf(it, w)]), w.At)
		}
	}
	return last, lastAt
}

func (g *grouper) groupOfChange(it *Case, c work.Change) *workGroup {
	if p := it.pullRequests().of(c); p != nil {
		return g.groupOfPR(p)
	}
	key := groupKey{repo: c.Repo, branch: c.Branch}
	if c.OnDefault || c.Branch == "" {
		key.session, key.isStashed = it, c.Where == work.Stashed
	}
	t := g.group(key)
	t.onDefault = c.OnDefault
	return t
}

// newPosts returns the issues, comments and deploys of a session since a time, less those that it inherited.
func (g *grouper) newPosts(it *Case, since time.Time) (posts []event.Work) {
	for _, w := range it.Done {
		isPost := w.Kind == event.Issue || w.Kind == event.Comment || w.Kind == event.Deploy
		if isPost && !w.At.Before(since) && !g.posted[w] {
			g.posted[w], posts = true, append(posts, w)
		}
	}
	return posts
}

// newGroupFor starts a group for a session alone.
func (g *grouper) newGroupFor(it *Case) *workGroup {
	t := &workGroup{groupKey: groupKey{repo: it.repo(), session: it}, cases: []*Case{it}}
	g.groups = append(g.groups, t)
	return t
}

// mergedAt returns when the default branch came to contain all of a group's work, or zero.
func (t *workGroup) mergedAt() time.Time {
	if t.pull != nil {
		return t.pull.merged
	}
	return allMergedAt(t.changes)
}

// dropSuperseded takes out of a group with no pull request the commits that no longer describe it, if others are left:
// those that a session has reverted, and those that were picked onto the default branch, where they have a line of their own.
func (g *grouper) dropSuperseded(t *workGroup) {
	isPicked := func(c work.Change) bool {
		return c.Where != work.Merged && c.Subject != "" && slices.ContainsFunc(t.cases[0].Findings.Changes, func(other work.Change) bool {
			return other.Subject == c.Subject && other.Repo == c.Repo && other.Where == work.Merged && other.At.After(c.At)
		})
	}
	left := slices.DeleteFunc(slices.Clone(t.changes), func(c work.Change) bool {
		return isPicked(c) || c.Merge.RevertedBy != "" && g.byChange[changeKey{hash: c.Merge.RevertedBy}] != nil
	})
	keepsItsStanding := allMergedAt(left).IsZero() == allMergedAt(t.changes).IsZero() // a subject is too little proof for Done
	if t.pull == nil && len(left) > 0 && keepsItsStanding {
		t.changes = left
	}
}

// wasReverted reports whether the default branch has since lost some of a group's work. A revert within a pull request is part of it.
func (g *grouper) wasReverted(t *workGroup) bool {
	isFromOutside := func(revert string) bool { return revert != "" && g.byChange[changeKey{hash: revert}] != t }
	return t.pull != nil && isFromOutside(t.pull.revertedBy) || slices.ContainsFunc(t.changes, func(c work.Change) bool { return isFromOutside(c.Merge.RevertedBy) })
}

// wasMergedAgain reports whether each commit of a reverted group has a later one with its subject on the default branch, which still stands.
func (g *grouper) wasMergedAgain(t *workGroup) bool {
	standing := map[string]time.Time{} // when each subject was last committed
	for _, other := range g.groups {
		for _, c := range other.changes {
			if c.Repo == t.repo && c.Where == work.Merged && c.Merge.RevertedBy == "" {
				standing[c.Subject] = later(standing[c.Subject], c.At)
			}
		}
	}
	return len(t.changes) > 0 && !slices.ContainsFunc(t.changes, func(c work.Change) bool { return !standing[c.Subject].After(t.mergedAt()) })
}

// lastMoved is when anything last happened to a group's work.
func (t *workGroup) lastMoved() time.Time {
	at := cmp.Or(t.pull, &pullRequest{}).opened
	for _, c := range t.changes {
		at = later(at, later(c.At, c.Merge.At))
	}
	for _, w := range t.posts {
		at = later(at, w.At)
	}
	if landed := t.mergedAt(); !landed.IsZero() && t.pull != nil {
		return landed
	}
	return at
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// repo is a session's repository. If its folder is gone and lay in none, only its commits tell.
func (it *Case) repo() string {
	if isUnknown := it.Checkout.Repo == "" || it.Checkout.Gone && it.Checkout.Repo == it.Checkout.Worktree; !isUnknown {
		return it.Checkout.Repo
	}
	if changes := it.changes(); len(changes) > 0 {
		return changes[0].Repo
	}
	return ""
}

// changes lists the session's work in repositories that still exists, or may. A command that may have changed nothing makes no commit its own.
// To bring a branch up to date by a merge is no work.
func (it *Case) changes() []work.Change {
	return slices.DeleteFunc(slices.Clone(it.Findings.Changes), func(c work.Change) bool {
		isInDoubt := c.Edit != nil && (c.Edit.MayBeNoChange && c.Where != work.Uncommitted || c.Repo == "")
		return c.Where == work.Discarded || c.Where == work.Outside || isInDoubt || c.IsMerge && !c.OnDefault
	})
}

// A changeKey is the same wherever the same change is found, as in a fork.
type changeKey struct {
	hash, worktree, file, subject string
	at                            time.Time
}

func keyOfChange(c work.Change) changeKey {
	if c.Hash != "" {
		return changeKey{hash: c.Hash}
	}
	return changeKey{worktree: c.Worktree, file: c.File, subject: c.Subject, at: c.At}
}

func projectOf(repo string) string { return git.Checkout{Repo: repo}.Name() }
