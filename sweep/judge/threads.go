package judge

import (
	"cmp"
	"slices"
	"time"

	"sweep/digest/event"
	"sweep/resolve/git"
	"sweep/resolve/work"
)

// A thread is the work that one outcome tells of: that of a pull request, of a branch, or of one session on the default branch.
type thread struct {
	threadKey
	onDefault bool
	pieces    []work.Piece
	posts     []event.Work // issues, comments and deploys
	cases     []*Case
	current   []*Case // those whose last work this is, and whose state therefore bears on it
}

type threadKey struct {
	repo, branch string
	pull         *pull
	session      *Case
}

// A loom sorts the work of sessions into threads. It takes each piece once, whichever sessions show it.
type loom struct {
	pulls   pulls
	threads []*thread
	byKey   map[threadKey]*thread
	byPiece map[string]*thread
	posted  map[event.Work]bool
}

func (l *loom) thread(key threadKey) *thread {
	if l.byKey[key] == nil {
		l.byKey[key] = &thread{threadKey: key}
		l.threads = append(l.threads, l.byKey[key])
	}
	return l.byKey[key]
}

func (l *loom) threadOfPull(p *pull) *thread {
	return l.thread(threadKey{repo: p.repo, pull: p})
}

// add sorts in a session's work, and returns the thread that it last worked on and when, or nil.
func (l *loom) add(it *Case) (last *thread, lastAt time.Time) {
	join := func(t *thread, at time.Time) {
		if !slices.Contains(t.cases, it) {
			t.cases = append(t.cases, it)
		}
		if !at.Before(lastAt) {
			last, lastAt = t, at
		}
	}
	for _, piece := range it.Pieces {
		if l.byPiece[piece.Key] == nil {
			t := l.threadOfPiece(it, piece)
			l.byPiece[piece.Key], t.pieces = t, append(t.pieces, piece)
		}
		join(l.byPiece[piece.Key], piece.At)
	}
	for _, w := range it.Done {
		if w.Kind == event.PROpened || w.Kind == event.PRMerged {
			join(l.threadOfPull(l.pulls.get(it, w)), w.At)
		}
	}
	return last, lastAt
}

func (l *loom) threadOfPiece(it *Case, piece work.Piece) *thread {
	if p := l.pulls.of(piece); p != nil {
		return l.threadOfPull(p)
	}
	key := threadKey{repo: piece.Repo, branch: piece.Branch}
	if piece.OnDefault || piece.Branch == "" {
		key.session = it
	}
	t := l.thread(key)
	t.onDefault = piece.OnDefault
	return t
}

// newPosts returns the issues, comments and deploys of a session since a time, less those that it inherited.
func (l *loom) newPosts(it *Case, since time.Time) (posts []event.Work) {
	for _, w := range it.Done {
		isPost := w.Kind == event.Issue || w.Kind == event.Comment || w.Kind == event.Deploy
		if isPost && !w.At.Before(since) && !l.posted[w] {
			l.posted[w], posts = true, append(posts, w)
		}
	}
	return posts
}

// own starts a thread for a session alone.
func (l *loom) own(it *Case) *thread {
	t := &thread{threadKey: threadKey{repo: it.repo(), session: it}, cases: []*Case{it}}
	l.threads = append(l.threads, t)
	return t
}

// landed returns when the default branch came to hold all of a thread's work, or zero.
func (t *thread) landed() (at time.Time) {
	if t.pull != nil && !t.pull.merged.IsZero() {
		return t.pull.merged
	}
	for _, piece := range t.pieces {
		if !piece.HasLanded() {
			return time.Time{}
		}
		at = later(at, piece.Landing.At)
	}
	return at
}

// lastMoved is when anything last happened to a thread's work.
func (t *thread) lastMoved() time.Time {
	at := cmp.Or(t.pull, &pull{}).opened
	for _, piece := range t.pieces {
		at = later(at, later(piece.At, piece.Landing.At))
	}
	for _, w := range t.posts {
		at = later(at, w.At)
	}
	if landed := t.landed(); !landed.IsZero() && t.pull != nil {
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
