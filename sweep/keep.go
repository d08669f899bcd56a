package sweep

import (
	"slices"
	"strings"

	"sweep/resolve/agent"
	"sweep/resolve/work"
	"sweep/sweep/schema"
)

// This file keeps the rows, branches and overlaps that were asked for, and counts the others.

// addRowIfMatching adds a row and its gaps to the report if the filters allow it.
func (r *run) addRowIfMatching(row schema.Session, h searchText, gaps []schema.Gap) bool {
	matched, ok := r.filter.match(h)
	lacksAsk := h.ask == "" && len(r.filter.drop) == 0
	mayHaveMatched := h.empty() || lacksAsk // in what could not be read
	if ok || mayHaveMatched {
		r.report.Gaps = append(r.report.Gaps, gaps...)
	}
	switch {
	case ok:
		row.Matched, row.MatchedFiles = matched, r.filter.matchedFiles(h, matched)
		r.report.Sessions = append(r.report.Sessions, row)
	case !h.empty() || len(gaps) == 0 || row.State == schema.StateWaiting:
		r.hide(row)
	}
	return ok
}

// addBranchIfMatching adds a branch to the report if the filters allow it.
func (r *run) addBranchIfMatching(b schema.Branch, h searchText) bool {
	matched, ok := r.filter.match(h)
	changesThemNoMore := matched == schema.MatchBranchFiles && b.Status == work.Merged
	if ok = ok && !changesThemNoMore || h.isOfShownSession; ok {
		b.MatchedFiles = r.filter.matchedFiles(h, matched)
		r.report.Branches = append(r.report.Branches, b)
	} else {
		r.report.Hidden.Branches++
	}
	return ok
}

// keepNext hides the sessions and branches whose next step was not asked for, and the processes, which have none. Their gaps stay.
func (r *run) keepNext() {
	r.report.Sessions = slices.DeleteFunc(r.report.Sessions, func(row schema.Session) bool {
		unwanted := len(r.Next) > 0 && !slices.Contains(r.Next, row.Next)
		if unwanted {
			r.hide(row)
		}
		return unwanted
	})
	r.report.Leftovers = slices.DeleteFunc(r.report.Leftovers, func(l schema.Leftover) bool { return len(r.Next) > 0 && l.Kind == agent.LeftoverProcess })
	before := len(r.report.Branches)
	r.report.Branches = slices.DeleteFunc(r.report.Branches, func(b schema.Branch) bool { return len(r.Next) > 0 && !slices.Contains(r.Next, b.Next) })
	r.report.Hidden.Branches += before - len(r.report.Branches)
}

func (r *run) hide(row schema.Session) {
	r.report.Hidden.Sessions++
	if row.State == schema.StateWaiting {
		r.report.Hidden.Waiting++
	}
}

// keepMatchedOverlaps leaves out the overlaps in other files, in a repository in which the filter matched files. The caller's stay.
func (r *run) keepMatchedOverlaps() {
	isNarrowed := map[string]bool{}
	for _, b := range r.report.Branches {
		isNarrowed[b.Repo] = isNarrowed[b.Repo] || len(b.MatchedFiles) > 0
	}
	for _, s := range r.report.Sessions {
		isNarrowed[s.Project] = isNarrowed[s.Project] || len(s.MatchedFiles) > 0
	}
	r.report.Overlaps = slices.DeleteFunc(r.report.Overlaps, func(o schema.Overlap) bool {
		isCallers := r.report.Self != nil && slices.Contains(o.Sessions, r.report.Self.ID)
		_, matches := r.filter.match(searchText{repo: o.Repo, branch: strings.Join(o.Branches, "\n"), changed: filesIn(o.Repo, o.Files)})
		return isNarrowed[o.Repo] && !isCallers && !matches
	})
}
