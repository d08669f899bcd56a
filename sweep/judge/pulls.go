package judge

import (
	"cmp"
	"path"
	"slices"
	"strconv"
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

// name is what a row calls a pull request.
func (p *pullRequest) name() string {
	if p.Number == 0 {
		return "a PR"
	}
	return "PR #" + strconv.Itoa(p.Number)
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

// pullRequests are the one table from which the rows, the branches and the standup all know of pull requests.
type pullRequests struct {
	byKey map[pullKey]*pullRequest
	list  []*pullRequest // by when they were opened
}

// GatherPullRequests makes the table of the sessions' pull requests, and gives it to each. git must have been asked about their work.
func GatherPullRequests(cases []*Case) {
	all := &pullRequests{byKey: map[pullKey]*pullRequest{}}
	for _, it := range cases {
		it.pulls = all
		all.addCalls(it)
	}
	all.addViews(cases)
	var changes []work.Change
	for _, it := range cases {
		changes = append(changes, it.changes()...)
	}
	for _, c := range changes {
		if c.Merge.PR != 0 {
			p := all.add(pullKey{c.Repo, c.Merge.PR})
			p.Title, p.branch, p.merged = cmp.Or(p.Title, c.Merge.Title), cmp.Or(p.branch, c.Merge.Branch), c.Merge.At // git knows the time best
		}
	}
	slices.SortStableFunc(all.list, func(a, b *pullRequest) int { return a.opened.Compare(b.opened) })
	changesOf := map[*pullRequest][]work.Change{}
	for _, c := range changes {
		changesOf[all.of(c)] = append(changesOf[all.of(c)], c)
	}
	for _, p := range all.list {
		p.merged = cmp.Or(p.merged, allMergedAt(changesOf[p]))
	}
}

// pullRequests returns the table. A session that is judged alone has one of its own.
func (it *Case) pullRequests() *pullRequests {
	if it.pulls == nil {
		GatherPullRequests([]*Case{it})
	}
	return it.pulls
}

func (all *pullRequests) add(key pullKey) *pullRequest {
	if all.byKey[key] == nil {
		all.byKey[key] = &pullRequest{PR: schema.PR{Number: max(0, key.number)}, repo: key.repo}
		all.list = append(all.list, all.byKey[key])
	}
	return all.byKey[key]
}

// keyOf returns the key of the pull request that a call names. One with no known number goes by the time of the call.
func (it *Case) keyOf(w event.Work) pullKey {
	number, _ := strconv.Atoi(strings.TrimPrefix(w.Text, "PR #"))
	return pullKey{cmp.Or(it.RepoOf[w.Dir], it.repo()), cmp.Or(number, -int(w.At.Unix()))}
}

// addCalls adds the pull requests that a session opened, merged or is tied to.
func (all *pullRequests) addCalls(it *Case) {
	for _, w := range it.Done {
		if w.Kind != event.PROpened && w.Kind != event.PRMerged {
			continue
		}
		p := all.add(it.keyOf(w))
		if p.URL, p.Title = cmp.Or(p.URL, w.URL), cmp.Or(w.Title, p.Title); w.Kind == event.PRMerged {
			p.merged = w.At
		} else {
			p.opened, p.branch = w.At, cmp.Or(w.Branch, it.branchBefore(w.At))
		}
	}
	if it.Digest.LinkedPR != "" {
		p := all.add(it.keyOf(event.Work{Text: it.Digest.LinkedPR}))
		p.branch = cmp.Or(p.branch, it.Digest.Branch, it.Checkout.Branch)
	}
}

// addViews lets the newest look at each known pull request say whether it was closed or merged.
func (all *pullRequests) addViews(cases []*Case) {
	newest := map[*pullRequest]time.Time{}
	for _, it := range cases {
		for _, view := range it.Digest.PRViews {
			p := all.byKey[it.keyOf(view.Work)]
			if p == nil || view.At.Before(newest[p]) {
				continue
			}
			newest[p], p.closed, p.Title = view.At, time.Time{}, cmp.Or(view.Title, p.Title)
			switch view.Status {
			case event.IsClosed:
				p.closed = view.At
			case event.IsMerged:
				p.merged = cmp.Or(p.merged, view.At)
			}
		}
	}
}

// branchBefore returns the branch of a session's last change up to a time.
func (it *Case) branchBefore(t time.Time) string {
	branch := cmp.Or(it.Digest.Branch, it.Checkout.Branch)
	for _, c := range it.changes() {
		if !c.At.After(t) {
			branch = c.Branch
		}
	}
	return branch
}

// of returns the pull request that a change belongs to, or nil. A branch can have one after another.
func (all *pullRequests) of(c work.Change) *pullRequest {
	if c.Merge.PR != 0 {
		return all.byKey[pullKey{c.Repo, c.Merge.PR}]
	}
	var closed *pullRequest
	for _, p := range all.list {
		ended := cmp.Or(p.merged, p.closed)
		switch cameLater := !ended.IsZero() && c.At.After(ended); {
		case p.repo != c.Repo || p.branch != c.Branch || c.OnDefault || cameLater:
		case p.closed.IsZero():
			return p
		default:
			closed = cmp.Or(closed, p)
		}
	}
	return closed
}

// newestOn returns the last pull request that was opened from a branch, or zero.
func (all *pullRequests) newestOn(repo, branch string) schema.PR {
	for _, p := range slices.Backward(all.list) {
		if p.repo == repo && p.branch == branch {
			return p.PR
		}
	}
	return schema.PR{}
}

// pullRequestNames names those that a session opened, merged or is tied to.
func (it *Case) pullRequestNames() (merged, unmerged []string) {
	calls := slices.DeleteFunc(slices.Clone(it.Done), func(w event.Work) bool { return w.Kind != event.PROpened && w.Kind != event.PRMerged })
	if it.Digest.LinkedPR != "" {
		calls = append(calls, event.Work{Text: it.Digest.LinkedPR})
	}
	for _, w := range calls {
		p, list := it.pullRequests().byKey[it.keyOf(w)], &unmerged
		if !p.merged.IsZero() {
			list = &merged
		}
		if !slices.Contains(*list, p.name()) {
			*list = append(*list, p.name())
		}
	}
	return merged, unmerged
}

// allMergedAt returns when the default branch came to contain all of some changes, or zero.
func allMergedAt(changes []work.Change) (at time.Time) {
	for _, c := range changes {
		if c.Where != work.Merged {
			return time.Time{}
		}
		at = later(at, c.Merge.At)
	}
	return at
}
