package sweep

import (
	"slices"
	"strings"
)

// A Match says which part of a session a filter matched.
type Match string

// MatchName is the weakest match: the session is only possibly related.
const MatchName Match = "name"

// A haystack is the whole, unmasked text that filters look at.
type haystack struct {
	repo, worktree, branch string
	edited                 []string
	ask, latest, name      string
}

func (it *item) haystack() haystack {
	h := haystack{repo: it.checkout.Name(), worktree: it.checkout.Worktree, branch: it.where().Branch,
		ask: it.digest.First.Text, latest: it.digest.Latest.Text, name: it.Name + "\n" + it.digest.Title}
	for _, e := range it.edits {
		h.edited = append(h.edited, e.Path)
	}
	return h
}

func (s Session) haystack() haystack {
	return haystack{s.Where.Repo, s.Where.Worktree, s.Where.Branch, s.Edited, s.Ask, s.LatestAsk, s.Name}
}

func (h haystack) empty() bool {
	return h.repo+h.worktree+h.branch+h.ask+h.latest == "" && len(h.edited) == 0
}

type filter struct {
	keep, drop []string
	home       string
}

func (r *run) filter() filter { return filter{r.Filter, r.Exclude, r.machine.Home} }

// match reports whether a session is to be shown, and what a keyword to keep matched.
func (f filter) match(h haystack) (Match, bool) {
	if len(f.keep)+len(f.drop) == 0 {
		return "", true
	}
	if m := f.find(h, f.drop); m != "" && m != MatchName {
		return "", false
	}
	m := f.find(h, f.keep)
	return m, m != "" || len(f.keep) == 0
}

func (f filter) find(h haystack, keywords []string) Match {
	for _, field := range []struct {
		match Match
		text  string
	}{
		{"repo", h.repo}, {"worktree", h.worktree}, {"branch", h.branch}, {"edited path", strings.Join(h.edited, "\n")},
		{"ask", h.ask}, {"latest ask", h.latest}, {MatchName, h.name},
	} {
		text := strings.ToLower(shortenHome(field.text, f.home)) // or a user's name would match everything
		if slices.ContainsFunc(keywords, func(keyword string) bool {
			return strings.Contains(text, strings.ToLower(shortenHome(keyword, f.home)))
		}) {
			return field.match
		}
	}
	return ""
}

// admit adds a row and its gaps to the report if the filters allow it.
func (r *run) admit(f filter, row Session, h haystack, gaps []Gap) bool {
	matched, ok := f.match(h)
	if ok || h.empty() || h.ask == "" && len(f.drop) == 0 { // what could not be read may well have matched
		r.report.Gaps = append(r.report.Gaps, gaps...)
	}
	switch {
	case ok:
		row.Matched = matched
		r.report.Sessions = append(r.report.Sessions, row)
	case !h.empty() || len(gaps) == 0 || row.State == StateWaiting:
		r.hide(row)
	}
	return ok
}

func (r *run) hide(row Session) {
	r.report.Hidden.Sessions++
	if row.State == StateWaiting {
		r.report.Hidden.Waiting++
	}
}
