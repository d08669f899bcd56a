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
	pieces    []work.Piece
	posts     []event.Work // issues, comments and deploys
	cases     []*Case
	current   []*Case // those whose last work this is, and whose state therefore bears on it
}

type groupKey struct {
	repo, branch string
	pull         *pullRequest
	session      *Case
}

// A grouper sorts the work of sessions into groups. It takes each piece once, whichever sessions show it.
type grouper struct {
	pulls   pullRequests
	groups  []*workGroup
	byKey   map[groupKey]*workGroup
	byPiece map[string]*workGroup
	posted  map[event.Work]bool
}

func (l *grouper) group(key groupKey) *workGroup {
	if l.byKey[key] == nil {
		l.byKey[key] = &workGroup{groupKey: key}
		l.groups = append(l.groups, l.byKey[key])
	}
	return l.byKey[key]
}

func (l *grouper) groupOfPR(p *pullRequest) *workGroup {
	return l.group(groupKey{repo: p.repo, pull: p})
}

// add sorts in a session's work, and returns the group that it last worked on and when, or nil.
func (l *grouper) add(it *Case) (last *workGroup, lastAt time.Time) {
	join := func(t *workGroup, at time.Time) {
		if !slices.Contains(t.cases, it) {
			t.cases = append(t.cases, it)
		}
		if !at.Before(lastAt) {
			last, lastAt = t, at
		}
	}
	for _, piece := range it.Pieces {
		if l.byPiece[piece.Key] == nil {
			t := l.groupOfPiece(it, piece)
			l.byPiece[piece.Key], t.pieces = t, append(t.pieces, piece)
		}
		join(l.byPiece[piece.Key], piece.At)
	}
	for _, w := range it.Done {
		if w.Kind == event.PROpened || w.Kind == event.PRMerged {
			join(l.groupOfPR(l.pulls.get(it, w)), w.At)
		}
	}
	return last, lastAt
}

func (l *grouper) groupOfPiece(it *Case, piece work.Piece) *workGroup {
	if p := l.pulls.of(piece); p != nil {
		return l.groupOfPR(p)
	}
	key := groupKey{repo: piece.Repo, branch: piece.Branch}
	if piece.OnDefault || piece.Branch == "" {
		key.session = it
	}
	t := l.group(key)
	t.onDefault = piece.OnDefault
	return t
}

// newPosts returns the issues, comments and deploys of a session since a time, less those that it inherited.
func (l *grouper) newPosts(it *Case, since time.Time) (posts []event.Work) {
	for _, w := range it.Done {
		isPost := w.Kind == event.Issue || w.Kind == event.Comment || w.Kind == event.Deploy
		if isPost && !w.At.Before(since) && !l.posted[w] {
			l.posted[w], posts = true, append(posts, w)
		}
	}
	return posts
}

// newGroupFor starts a group for a session alone.
func (l *grouper) newGroupFor(it *Case) *workGroup {
	t := &workGroup{groupKey: groupKey{repo: it.repo(), session: it}, cases: []*Case{it}}
	l.groups = append(l.groups, t)
	return t
}

// mergedAt returns when the default branch came to contain all of a group's work, or zero.
func (t *workGroup) mergedAt() (at time.Time) {
	if t.pull != nil && !t.pull.merged.IsZero() {
		return t.pull.merged
	}
	for _, piece := range t.pieces {
		if !piece.IsMerged() {
			return time.Time{}
		}
		at = later(at, piece.Merge.At)
	}
	return at
}

// lastMoved is when anything last happened to a group's work.
func (t *workGroup) lastMoved() time.Time {
	at := cmp.Or(t.pull, &pullRequest{}).opened
	for _, piece := range t.pieces {
		at = later(at, later(piece.At, piece.Merge.At))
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

// repo is a session's repository. If its folder is gone, its commits tell.
func (it *Case) repo() string {
	if it.Checkout.Repo == "" && len(it.Pieces) > 0 {
		return it.Pieces[0].Repo
	}
	return it.Checkout.Repo
}

func projectOf(repo string) string { return git.Checkout{Repo: repo}.Name() }
