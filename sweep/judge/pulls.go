package judge

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"sweep/digest/event"
	"sweep/resolve/work"
	"sweep/sweep/schema"
)

// A pullRequest is all that the sessions and git show of one pull request.
type pullRequest struct {
	schema.PR
	repo, branch           string
	opened, merged, closed time.Time // zero unless that was seen
}

// project is the repository that a pull request's address names, or nothing.
func (p *pullRequest) project() string {
	for _, route := range []string{"/pull/", "/-/merge_requests/"} {
		if repository, _, found := strings.Cut(p.URL, route); found {
			return path.Base(repository)
		}
	}
	return ""
}

type pullKey struct {
	repo   string
	number int
}

type pullRequests map[pullKey]*pullRequest

// get returns the pull request that a call names, with what the call adds to it.
func (all pullRequests) get(it *Case, w event.Work) *pullRequest {
	pr := prOf(w)
	key := pullKey{cmp.Or(it.RepoOf[w.Dir], it.repo()), pr.Number}
	if pr.Number == 0 { // it cannot be told from another by that, and is known by its time
		key.number = -int(w.At.Unix())
	}
	if all[key] == nil {
		all[key] = &pullRequest{repo: key.repo}
	}
	p := all[key]
	p.PR = schema.PR{Number: pr.Number, URL: cmp.Or(p.URL, pr.URL), Title: cmp.Or(pr.Title, p.Title)}
	return p
}

// pullRequestsOf gathers the pull requests of some sessions.
func pullRequestsOf(cases []*Case) pullRequests {
	all := pullRequests{}
	for _, it := range cases {
		for _, w := range it.Done {
			switch w.Kind {
			case event.PROpened:
				p := all.get(it, w)
				p.opened, p.branch = w.At, cmp.Or(w.Branch, it.branchBefore(w.At))
			case event.PRMerged:
				all.get(it, w).merged = w.At
			}
		}
		for _, piece := range it.Pieces {
			if l := piece.Merge; l.PR != 0 {
				key := pullKey{piece.Repo, l.PR}
				p := cmp.Or(all[key], &pullRequest{PR: schema.PR{Number: l.PR}, repo: piece.Repo})
				p.Title, p.branch, all[key] = cmp.Or(p.Title, l.Title), cmp.Or(p.branch, l.Branch), p
			}
		}
	}
	all.addSightings(cases)
	for _, it := range cases {
		for _, piece := range it.Pieces {
			if p := all[pullKey{piece.Repo, piece.Merge.PR}]; p != nil {
				p.merged = piece.Merge.At // git knows the time best
			}
		}
	}
	return all
}

// addSightings lets the newest look at each known pull request say whether it was closed or merged.
func (all pullRequests) addSightings(cases []*Case) {
	newest := map[*pullRequest]time.Time{}
	for _, it := range cases {
		for _, s := range it.Digest.PRViews {
			p := all[pullKey{cmp.Or(it.RepoOf[s.Dir], it.repo()), prOf(s.Work).Number}]
			if p == nil || s.At.Before(newest[p]) {
				continue
			}
			newest[p], p.closed, p.Title = s.At, time.Time{}, cmp.Or(s.Title, p.Title)
			switch s.Status {
			case event.IsClosed:
				p.closed = s.At
			case event.IsMerged:
				p.merged = cmp.Or(p.merged, s.At)
			}
		}
	}
}

// branchBefore returns the branch of a session's last piece of work up to a time.
func (it *Case) branchBefore(t time.Time) string {
	branch := it.Digest.Branch
	for _, piece := range it.Pieces {
		if !piece.At.After(t) {
			branch = piece.Branch
		}
	}
	return branch
}

// of returns the pull request that a piece belongs to, or nil. A branch can have one after another.
func (all pullRequests) of(piece work.Piece) *pullRequest {
	if p := all[pullKey{piece.Repo, piece.Merge.PR}]; p != nil {
		return p
	}
	var fitting []*pullRequest
	for _, p := range all {
		ended := cmp.Or(p.merged, p.closed)
		cameLater := !ended.IsZero() && piece.At.After(ended)
		if p.repo == piece.Repo && p.branch == piece.Branch && !piece.OnDefault && !cameLater {
			fitting = append(fitting, p)
		}
	}
	slices.SortFunc(fitting, func(a, b *pullRequest) int { return a.opened.Compare(b.opened) })
	if i := slices.IndexFunc(fitting, func(p *pullRequest) bool { return p.closed.IsZero() }); i >= 0 {
		return fitting[i]
	}
	if len(fitting) == 0 {
		return nil
	}
	return fitting[0]
}
