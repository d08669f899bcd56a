package sweep

import (
	"slices"

	"sweep/resolve/agent"
	"sweep/resolve/git"
	"sweep/sweep/judge"
	"sweep/sweep/schema"
)

// A scope says how much of the machine a question needs. Outside it, a live session is read only to its
// last request, which tells its state, and git is not asked about it.
type scope struct {
	isWhole      bool
	repositories map[string]bool
	sessions     map[*judge.Case]bool
}

// scopeOf returns the scope with which a sweep starts. Keywords and spans can match any part of any transcript.
func scopeOf(o Options) scope {
	needsWork := func(next schema.Next) bool {
		return next != schema.NextAnswer && next != schema.NextCheck && next != schema.NextResume
	}
	isNarrow := o.StatesOnly
	if len(o.Next) > 0 {
		isNarrow = !slices.ContainsFunc(o.Next, needsWork) && o.Since.IsZero()
	}
	return scope{isWhole: !isNarrow || len(o.Filter)+len(o.Exclude) > 0, repositories: map[string]bool{}, sessions: map[*judge.Case]bool{}}
}

func (s scope) isEmpty() bool { return !s.isWhole && len(s.sessions) == 0 }

func (s scope) add(it *judge.Case) {
	for _, member := range it.Family() {
		s.sessions[member] = true
	}
}

func (s scope) hasRepository(c git.Checkout) bool { return s.isWhole || s.repositories[c.Repo] }

// skims reports whether a session's work is left unread. That of an ended one decides whether it is listed at all.
func (s scope) skims(it *judge.Case) bool {
	return !s.isWhole && !s.sessions[it] && it.Live != agent.No
}

// widen takes into the scope the sessions that --next may show, and reads them whole. With them come
// the caller and the other sessions of their repositories, which may have a part in their overlaps.
func (r *run) widen(cases []*judge.Case) {
	if r.scope.isWhole || len(r.Next) == 0 {
		return
	}
	whileWaiting(cases, r.place)
	trials := make([]*judge.Case, len(cases))
	for i, it := range cases {
		trials[i] = it.Clone() // the probe that counts comes after the whole read
	}
	whileWaiting(trials, r.probe)
	for i, it := range cases {
		if slices.ContainsFunc(r.Next, func(next schema.Next) bool { return r.judge.MayNeed(trials[i], next) }) {
			r.scope.sessions[it], r.scope.repositories[it.Checkout.Repo] = true, true
		}
	}
	if it := r.caller; it != nil {
		if !r.IncludeSelf {
			r.peek(it)
			r.place(it)
		}
		r.scope.sessions[it], r.scope.repositories[it.Checkout.Repo] = true, true
	}
	delete(r.scope.repositories, "")
	var unread []*judge.Case
	for _, it := range cases {
		isInScope := r.scope.sessions[it] || r.scope.hasRepository(it.Checkout)
		if isInScope && it.Live != agent.No {
			r.scope.add(it)
			unread = append(unread, it)
		}
	}
	inParallel(r.largestFirst(unread), func(it *judge.Case) {
		r.load(it, window)
		for _, child := range it.Children {
			r.load(child, 0)
		}
	})
}
