package sweep

import (
	"slices"

	"sweep/resolve/concurrent"
	"sweep/resolve/git"
	"sweep/sweep/judge"
	"sweep/sweep/schema"
)

// A scope says whose work a question needs. Outside it, a live session is read only to its
// last request, which gives its state, and git is not asked about it.
type scope struct {
	isEverything bool
	isByWorktree bool            // else it is some worktrees, and none of the branches; or else some repositories
	folders      map[string]bool // of those; "" is there for a session outside all of them
}

// scopeOf returns the scope with which a sweep starts. A keyword or a period can match any part of any transcript.
func scopeOf(o Options) scope {
	dependsOnWork := func(next schema.Next) bool {
		return next != schema.NextAnswer && next != schema.NextCheck && next != schema.NextResume
	}
	isNarrow := o.Shown == StatesOnly
	if len(o.Next) > 0 {
		isNarrow = !slices.ContainsFunc(o.Next, dependsOnWork) && o.Since.IsZero()
	}
	isNarrow = isNarrow && len(o.Filter)+len(o.Exclude) == 0
	return scope{isEverything: !isNarrow, isByWorktree: isNarrow && o.Shown >= RowsOnly, folders: map[string]bool{}}
}

func (s scope) isEmpty() bool { return !s.isEverything && len(s.folders) == 0 }

func (s scope) has(c git.Checkout) bool {
	return s.isEverything || c.Repo != "" && s.folders[s.folderOf(c)]
}

func (s scope) folderOf(c git.Checkout) string {
	if s.isByWorktree {
		return c.Worktree
	}
	return c.Repo
}

// mayNeedRelated reports whether the scope may come to have something in it. That is known before any session is found.
func (r *run) mayNeedRelated() bool { return r.scope.isEverything || len(r.Next) > 0 }

// widenScope takes into a narrow scope the sessions that --next may show, and the caller, with their checkouts.
// It reads them whole, and the other sessions there too, which may have a part in their files.
func (r *run) widenScope() {
	if r.scope.isEverything || len(r.Next) == 0 {
		return
	}
	sessions := r.sessionsThat(func(it *judge.Case) bool { return it.MayGetRow || it == r.caller })
	r.read(sessions, func(*judge.Case) judge.Depth { return judge.StartAndEnd })
	r.locate(sessions)
	var trials []*judge.Case
	for _, it := range sessions {
		trials = append(trials, it.Clone()) // the probe that counts comes after the whole read
	}
	sideBySide(r, concurrent.Waiting, trials, r.probe)
	isWanted := map[*judge.Case]bool{}
	for i, it := range sessions {
		if it == r.caller || slices.ContainsFunc(r.Next, func(next schema.Next) bool { return r.judge.MayNeed(trials[i], next) }) {
			isWanted[it], r.scope.folders[r.scope.folderOf(it.Checkout)] = true, true
		}
	}
	r.read(r.sessionsThat(func(it *judge.Case) bool {
		return it.MayGetRow && (isWanted[it] || r.scope.has(it.Checkout))
	}), whole)
}
