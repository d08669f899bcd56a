package sweep

import (
	"maps"
	"slices"
	"sync"

	"sweep/resolve"
	"sweep/resolve/agent"
	"sweep/sweep/judge"
	"sweep/sweep/schema"
)

// find asks each agent for its sessions.
func (r *run) find() (cases []*judge.Case) {
	agents := slices.DeleteFunc(resolve.Agents(), func(a agent.Name) bool { return !r.wantsAgent(a) })
	for i, found := range r.findAll(r.survey, agents) {
		for _, s := range found.Sessions {
			cases = append(cases, judge.NewCase(s))
		}
		r.note(agents[i], found)
	}
	if len(r.Agents) == 0 {
		r.findUnread()
	}
	return cases
}

// findAll returns what each of these agents has. One that fails hides no other.
func (r *run) findAll(survey *resolve.Survey, agents []agent.Name) []resolve.Found {
	results := make([]resolve.Found, len(agents))
	var wg sync.WaitGroup
	for i, agent := range agents {
		wg.Go(func() { results[i] = r.guardedFind(func() resolve.Found { return survey.Find(agent) }) })
	}
	wg.Wait()
	return results
}

func (r *run) guardedFind(find func() resolve.Found) resolve.Found {
	found, err := guarded(r.survey.Limit(findDeadline), func() (resolve.Found, error) { return find(), nil })
	if err != nil {
		gap := agent.Gap{Why: "its sessions could not be listed: " + err.Error()}
		gap.Unquoted.Why = gap.Why
		found.Gaps = []agent.Gap{gap}
	}
	return found
}

// note adds what was found beside the sessions, in the form that the options ask for.
func (r *run) note(agent agent.Name, found resolve.Found) {
	for _, g := range found.Gaps {
		if r.NoQuotes {
			g.Name, g.Why = g.Unquoted.Name, g.Unquoted.Why
		}
		r.report.Gaps = append(r.report.Gaps, schema.Gap{Agent: agent, Name: g.Name, Why: g.Why})
	}
	for _, l := range found.Leftovers {
		if _, ok := r.filter.match(haystack{folders: []string{l.Dir}, worktree: l.Dir, name: l.Name}); !ok {
			continue
		}
		if r.NoQuotes {
			l.Name, l.Why = l.Unquoted.Name, l.Unquoted.Why
		}
		r.report.Leftovers = append(r.report.Leftovers, schema.Leftover{Agent: agent, Kind: l.Kind, Name: l.Name, Why: l.Why})
	}
	r.report.Looked = append(r.report.Looked, found.Looked...)
}

// withoutSelf names the session that runs sweep, and leaves it out. Of nested
// sessions only the innermost is the caller, and it started last.
func (r *run) withoutSelf(cases []*judge.Case) []*judge.Case {
	var self *judge.Case
	for _, it := range cases {
		isNewest := self == nil || it.Started.After(self.Started)
		if it.Self && isNewest {
			self = it
		}
	}
	if self == nil {
		return cases
	}
	r.caller = self
	r.report.Self = &schema.Self{Agent: self.Agent, ID: self.ID, Name: self.Name, Included: r.IncludeSelf}
	return slices.DeleteFunc(cases, func(it *judge.Case) bool { return it == self && !r.IncludeSelf })
}

// findUnread names the running agents whose sessions sweep cannot read.
func (r *run) findUnread() {
	unread, err := guarded(r.survey.Limit(findDeadline), func() (map[agent.Name]resolve.Found, error) { return r.survey.FindUnread(), nil })
	if err != nil {
		r.report.Gaps = append(r.report.Gaps, schema.Gap{Why: "the processes of other agents could not be listed: " + err.Error()})
	}
	for _, agent := range slices.Sorted(maps.Keys(unread)) {
		r.note(agent, unread[agent])
	}
}
