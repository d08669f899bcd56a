package sweep

import (
	"cmp"
	"fmt"
	"slices"

	"sweep/resolve/agent"
	"sweep/resolve/concurrent"
	"sweep/sweep/schema"
)

// merge adds other hosts' reports. They are outside text, and are sanitized with all the rest.
func (r *run) merge() {
	type loading struct {
		Saved
		report *schema.Report
		err    error
	}
	var loadings []*loading
	for _, saved := range r.Merge {
		loadings = append(loadings, &loading{Saved: saved})
	}
	sideBySide(r, concurrent.Waiting, loadings, func(l *loading) {
		l.report, l.err = within(r, mergeDeadline, func() (*schema.Report, error) { return load(l.Saved) })
	})
	for _, l := range loadings {
		if l.err != nil {
			r.report.Gaps = append(r.report.Gaps, schema.Gap{Why: fmt.Sprintf("%s was not merged: %v", l.Name, l.err)})
		} else {
			r.mergeReport(l.report)
		}
	}
}

// A sessionKey is one way to name a session: by its id, its ref or its name.
type sessionKey struct {
	agent         agent.Name
	id, ref, name string
}

func keyOf(s schema.Session) sessionKey { return sessionKey{s.Agent, s.ID, s.Ref, s.Name} }
func gapKey(g schema.Gap) sessionKey    { return sessionKey{g.Agent, g.ID, g.Ref, g.Name} }

// singleKeys returns the keys that each contain just one of a session's names.
func (k sessionKey) singleKeys() []sessionKey {
	ways := []sessionKey{{agent: k.agent, id: k.id}, {agent: k.agent, ref: k.ref}, {agent: k.agent, name: k.name}}
	return slices.DeleteFunc(ways, func(way sessionKey) bool { return way == sessionKey{agent: k.agent} })
}

// knownBy returns the keys by which another report can explain a row or a gap: its id or, lacking one, its other names.
func (k sessionKey) knownBy() []sessionKey {
	if k.id != "" {
		return k.singleKeys()[:1]
	}
	return k.singleKeys()
}

func (r *run) wantsAgent(agent agent.Name) bool {
	return len(r.Agents) == 0 || agent == "" || slices.Contains(r.Agents, agent)
}

func (r *run) mergeReport(other *schema.Report) {
	host := cmp.Or(other.Host, "unknown host")
	r.report.Merged = slices.Concat(r.report.Merged, []schema.Origin{{Host: host, GeneratedAt: other.GeneratedAt}}, other.Merged)
	r.report.Hidden.Sessions += max(0, other.Hidden.Sessions)
	r.report.Hidden.Waiting += max(0, other.Hidden.Waiting)
	if r.NoQuotes {
		unquoteSaved(other)
	}
	gaps := map[sessionKey][]schema.Gap{}
	for i := range other.Gaps {
		g := &other.Gaps[i]
		g.Host = cmp.Or(g.Host, host)
		gaps[gapKey(*g)] = append(gaps[gapKey(*g)], *g)
	}
	isOld := r.judge.IsOld(other.GeneratedAt)
	rows := slices.DeleteFunc(slices.Clone(other.Sessions), func(row schema.Session) bool { return !r.wantsAgent(row.Agent) })
	for i, row := range rows {
		row.Host = cmp.Or(row.Host, host)
		rows[i] = r.judge.RejudgeSaved(row, other.GeneratedAt)
	}
	for _, row := range r.dropSuperseded(rows, isOld) {
		r.addRowIfMatching(row, rowSearchText(row), gaps[keyOf(row)])
	}
	for _, row := range other.Sessions {
		delete(gaps, keyOf(row))
	}
	for _, g := range other.Gaps {
		if gaps[gapKey(g)] != nil && r.wantsAgent(g.Agent) {
			r.report.Gaps = append(r.report.Gaps, g)
		}
	}
	r.mergeBranches(other, host)
	r.mergeOutcomes(other, host)
	for _, o := range other.Overlaps {
		o.What, o.Host = o.What+" (on "+host+")", cmp.Or(o.Host, host)
		r.report.Overlaps = append(r.report.Overlaps, o)
	}
	for _, l := range other.Leftovers {
		if _, ok := r.filter.match(searchText{worktree: l.Why, name: l.Name}); ok && r.wantsAgent(l.Agent) {
			l.Host = cmp.Or(l.Host, host)
			r.report.Leftovers = append(r.report.Leftovers, l)
		}
	}
}

// mergeBranches adds another host's branches. Of two reports of one host, the first speaks.
func (r *run) mergeBranches(other *schema.Report, host string) {
	type branchKey struct{ host, repo, branch string }
	known := map[branchKey]bool{}
	for _, b := range r.report.Branches {
		known[branchKey{b.Host, b.Repo, b.Branch}] = true
	}
	r.report.Hidden.Branches += max(0, other.Hidden.Branches)
	r.report.Hidden.OlderBranches += max(0, other.Hidden.OlderBranches)
	for _, b := range other.Branches {
		b.Host = cmp.Or(b.Host, host)
		if !known[branchKey{b.Host, b.Repo, b.Branch}] {
			r.addBranchIfMatching(r.judge.RejudgeSavedBranch(b, other.GeneratedAt), branchSearchText(b))
		}
	}
}

// dropSuperseded removes the rows and gaps that merged rows explain, and returns the merged
// rows that tell more than the report knows already. An old report explains nothing.
func (r *run) dropSuperseded(rows []schema.Session, isOld bool) (news []schema.Session) {
	known, named := map[sessionKey]schema.Session{}, map[sessionKey]bool{}
	for _, s := range r.report.Sessions {
		for _, key := range keyOf(s).knownBy() {
			known[key] = s
		}
		for _, key := range keyOf(s).singleKeys() {
			named[key] = true
		}
	}
	replaced, explained := map[sessionKey]bool{}, map[sessionKey]bool{}
	for _, row := range rows {
		ways := keyOf(row).singleKeys()
		isUnresolved := row.Identity.By == agent.Unresolved
		if isUnresolved && slices.ContainsFunc(keyOf(row).knownBy(), func(key sessionKey) bool { return named[key] }) {
			continue
		}
		if i := slices.IndexFunc(ways, func(key sessionKey) bool { return known[key].Agent != "" }); i >= 0 {
			old := known[ways[i]]
			if !supersedes(row, old) {
				continue
			}
			replaced[keyOf(old)] = !isOld || old.Identity.By != agent.Unresolved
		}
		for _, key := range ways { // a filter may have left only the gap
			explained[key] = !isUnresolved && !isOld
		}
		news = append(news, row)
	}
	r.report.Sessions = slices.DeleteFunc(r.report.Sessions, func(s schema.Session) bool { return replaced[keyOf(s)] })
	r.report.Gaps = slices.DeleteFunc(r.report.Gaps, func(g schema.Gap) bool {
		return replaced[gapKey(g)] || slices.ContainsFunc(gapKey(g).knownBy(), func(key sessionKey) bool { return explained[key] })
	})
	return news
}

// supersedes reports whether a merged row should take the place of another of the same session.
func supersedes(row, old schema.Session) bool {
	livesThere := row.Live == agent.Alive && old.Live != agent.Alive && old.Host != row.Host
	return old.Identity.By == agent.Unresolved || livesThere || row.LastActivity.After(old.LastActivity)
}
