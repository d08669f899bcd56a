package judge

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"sweep/digest/event"
	"sweep/resolve/work"
	"sweep/sweep/schema"
)

// A pullRequest is all that the sessions and git show of one pull request. A time is zero unless that was seen.
type pullRequest struct {
	schema.PR
	repo, branch   string
	base           string // the branch that it is to be merged into, if that is known
	opened, closed time.Time
	accepted       time.Time // when it was merged into its base
	merged         time.Time // when the default branch came to have it
	lastPush       time.Time // of its branch
	titled         time.Time
	revertedBy     string // a commit
	// isFromForksDefault is set if its branch is a default one. That this has its commits then says nothing of the upstream.
	isFromForksDefault bool
}

// name is what a row calls a pull request.
func (p *pullRequest) name() string {
	if p.Number == 0 {
		return "a PR"
	}
	return "PR #" + strconv.Itoa(p.Number)
}

// note takes what a call shows of a pull request.
func (p *pullRequest) note(w event.Work) {
	p.URL, p.base = cmp.Or(p.URL, w.URL), cmp.Or(w.Base, p.base)
	if w.Title != "" && !w.At.Before(p.titled) {
		p.Title, p.titled = w.Title, w.At
	}
}

type pullKey struct {
	repo   string // its folder; or only its name, if it is not known on this machine
	number int
}

// pullRequests are the one table from which the rows, the branches and the standup all know of pull requests.
type pullRequests struct {
	byKey map[pullKey]*pullRequest
	list  []*pullRequest           // by when they were opened
	hosts map[string]work.CodeHost // by the repository's folder
}

// GatherPullRequests makes the table of the sessions' pull requests, and gives it to each. git must have been asked about their work.
func GatherPullRequests(cases []*Case, hosts map[string]work.CodeHost) {
	all := &pullRequests{byKey: map[pullKey]*pullRequest{}, hosts: hosts}
	var changes []work.Change
	for _, it := range cases {
		it.pulls = all
		all.addCalls(it)
		changes = append(changes, it.changes()...)
	}
	all.addViews(cases)
	all.addPushes(cases)
	for _, c := range changes {
		if c.Merge.PR != 0 {
			p := all.add(pullKey{c.Repo, c.Merge.PR})
			p.Title, p.branch, p.merged = cmp.Or(p.Title, c.Merge.Title), cmp.Or(p.branch, c.Merge.Branch), c.Merge.At // git knows the time best
		}
	}
	slices.SortStableFunc(all.list, func(a, b *pullRequest) int { return a.opened.Compare(b.opened) })
	for _, p := range all.list {
		all.addCodeHost(p)
	}
	changesOf := map[*pullRequest][]work.Change{}
	for _, c := range changes {
		changesOf[all.of(c)] = append(changesOf[all.of(c)], c)
	}
	for _, p := range all.list { // a base was opened before what is stacked on it
		if !p.isFromForksDefault {
			p.merged = cmp.Or(p.merged, allMergedAt(changesOf[p]), all.mergedWithBase(p, changes))
		}
		if len(changesOf[p]) == 0 && !p.opened.IsZero() {
			p.closed = cmp.Or(p.closed, p.replacedAt(changes))
		}
	}
}

// RepositoriesWithPRs lists the repositories in which a session has to do with a pull request. Some may be there twice.
func (it *Case) RepositoriesWithPRs() (repos []string) {
	for _, w := range it.pullRequestCalls() {
		repos = append(repos, cmp.Or(it.RepoOf[w.Dir], it.repo()))
	}
	for _, c := range it.changes() {
		if c.Merge.PR != 0 {
			repos = append(repos, c.Repo)
		}
	}
	return repos
}

// pullRequestCalls lists the calls in which a session opened or merged a pull request, and the one that it is tied to.
func (it *Case) pullRequestCalls() []event.Work {
	calls := slices.DeleteFunc(slices.Clone(it.Done), func(w event.Work) bool { return w.Kind != event.PROpened && w.Kind != event.PRMerged })
	if it.Digest.LinkedPR != "" {
		calls = append(calls, event.Work{Text: it.Digest.LinkedPR})
	}
	return calls
}

// pullRequests returns the table. A session that is judged alone has one of its own.
func (it *Case) pullRequests() *pullRequests {
	if it.pulls == nil {
		GatherPullRequests([]*Case{it}, nil)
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

// keyOf returns the key of the pull request that a session's call names. One with no known number goes by the time of the call.
func (all *pullRequests) keyOf(it *Case, w event.Work) pullKey {
	number, _ := strconv.Atoi(strings.TrimPrefix(w.Text, "PR #"))
	key, name := pullKey{cmp.Or(it.RepoOf[w.Dir], it.repo()), cmp.Or(number, -int(w.At.Unix()))}, w.Repo
	if key.repo == "" {
		name = cmp.Or(name, event.RepoOfLink(w.URL))
	}
	hasName := func(repo string) bool {
		return slices.ContainsFunc(append([]string{projectOf(repo)}, all.hosts[repo].Names...), func(own string) bool { return strings.EqualFold(own, name) })
	}
	if name != "" && !hasName(key.repo) {
		repos := append(slices.Sorted(maps.Keys(all.hosts)), name)
		key.repo = repos[slices.IndexFunc(repos, func(repo string) bool { return repo == name || hasName(repo) })]
	}
	return key
}

// addCalls adds the pull requests that a session opened, merged or is tied to.
func (all *pullRequests) addCalls(it *Case) {
	for _, w := range it.pullRequestCalls() {
		p := all.add(all.keyOf(it, w))
		switch p.note(w); w.Kind {
		case event.PRMerged:
			p.accepted = w.At
		case event.PROpened:
			p.opened, p.branch = w.At, cmp.Or(w.Branch, it.branchBefore(w.At))
		default:
			p.branch = cmp.Or(p.branch, it.Digest.Branch, it.Checkout.Branch)
		}
	}
}

// addViews lets the newest look at each known pull request say whether it was closed or merged.
func (all *pullRequests) addViews(cases []*Case) {
	newest := map[*pullRequest]time.Time{}
	for _, it := range cases {
		for _, view := range it.Digest.PRViews {
			p := all.byKey[all.keyOf(it, view.Work)]
			if p == nil {
				continue
			}
			if p.note(view.Work); view.Status == 0 || view.At.Before(newest[p]) {
				continue
			}
			newest[p], p.closed = view.At, time.Time{}
			switch view.Status {
			case event.IsClosed:
				p.closed = view.At
			case event.IsMerged:
				p.accepted = cmp.Or(p.accepted, view.At)
			}
		}
	}
}

func (all *pullRequests) addPushes(cases []*Case) {
	for _, it := range cases {
		for _, w := range it.Done {
			for _, p := range all.list {
				if w.Kind == event.Push && p.repo == it.repo() && p.branch == w.Text {
					p.lastPush = later(p.lastPush, w.At)
				}
			}
		}
	}
}

// addCodeHost gives a pull request its link, and counts it as merged if the code host has merged it into the default branch.
func (all *pullRequests) addCodeHost(p *pullRequest) {
	host := all.hosts[p.repo]
	p.URL = cmp.Or(p.URL, host.Link(p.Number))
	p.isFromForksDefault = host.IsFork && host.IsDefault(p.branch)
	if merge := host.MergedIntoDefault[p.Number]; merge.At.After(p.opened) {
		p.Title, p.merged, p.revertedBy = cmp.Or(p.Title, merge.Title), cmp.Or(p.merged, merge.At), merge.RevertedBy
	}
	if at := host.MergedElsewhere[p.Number].At; at.After(p.opened) {
		p.accepted = at
	} else if p.base == "" || host.IsDefault(p.base) {
		p.merged = cmp.Or(p.merged, p.accepted)
	}
}

// mergedWithBase returns when the default branch came to have a pull request that was merged into another branch, or zero.
func (all *pullRequests) mergedWithBase(p *pullRequest, changes []work.Change) time.Time {
	if p.accepted.IsZero() {
		return time.Time{}
	}
	for _, base := range all.list {
		if base.repo == p.repo && base.branch == p.base && p.base != "" && base.merged.After(p.accepted) {
			return base.merged
		}
	}
	return allMergedAt(p.onItsBranch(changes))
}

func (p *pullRequest) onItsBranch(changes []work.Change) []work.Change {
	return slices.DeleteFunc(slices.Clone(changes), func(c work.Change) bool { return c.Repo != p.repo || c.Branch != p.branch })
}

// replacedAt returns when the work with which a pull request was opened came to be merged through another, or zero.
func (p *pullRequest) replacedAt(changes []work.Change) time.Time {
	at := allMergedAt(p.onItsBranch(changes))
	if !at.After(p.opened) {
		return time.Time{}
	}
	return at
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
		switch {
		case p.repo != c.Repo || p.branch != c.Branch || c.OnDefault && !p.isFromForksDefault || p.endedWithout(c):
		case p.closed.IsZero():
			return p
		default:
			closed = cmp.Or(closed, p)
		}
	}
	return closed
}

// endedWithout reports whether a pull request was merged or closed without a change of its branch. Only what was pushed in time went into a merge.
func (p *pullRequest) endedWithout(c work.Change) bool {
	merged := cmp.Or(p.accepted, p.merged)
	switch {
	case merged.IsZero():
		return !p.closed.IsZero() && c.At.After(p.closed)
	case c.At.After(merged), c.Where == work.Uncommitted, c.Where == work.Stashed:
		return true
	case c.Where == work.Merged, !c.At.After(p.opened):
		return false
	}
	wasPushed := c.Where == work.Pushed || !c.At.After(p.lastPush)
	return !wasPushed || p.lastPush.After(merged)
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
	all := it.pullRequests()
	for _, w := range it.pullRequestCalls() {
		p, list := all.byKey[all.keyOf(it, w)], &unmerged
		if !cmp.Or(p.merged, p.accepted).IsZero() {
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
