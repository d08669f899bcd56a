package sweep

import (
	"maps"
	"slices"

	"sweep/resolve"
	"sweep/resolve/agent"
	"sweep/resolve/concurrent"
	"sweep/sweep/judge"
	"sweep/sweep/schema"
)

// find lists the sessions of each agent that was asked for, with its gaps and leftovers. If the work of
// related sessions may matter, it lists those of the other agents too. An agent that fails hides no other.
func (r *run) find() {
	type search struct {
		agent agent.Name
		resolve.Found
	}
	var searches []*search
	for _, name := range resolve.Agents() {
		if r.wantsAgent(name) || r.mayNeedRelated() {
			searches = append(searches, &search{agent: name})
		}
	}
	sideBySide(r, concurrent.Waiting, searches, func(s *search) { s.Found = r.findAgent(s.agent) })
	for _, s := range searches {
		for _, session := range s.Sessions {
			it := judge.NewCase(session)
			it.MayGetRow = r.wantsAgent(s.agent) && !session.Older
			r.sessions = append(r.sessions, it)
		}
		if r.wantsAgent(s.agent) {
			r.addGapsAndLeftovers(s.agent, s.Found)
		}
	}
	if len(r.Agents) == 0 {
		r.findUnsupported()
	}
	r.findCaller()
}

func (r *run) findAgent(name agent.Name) resolve.Found {
	found, err := within(r, findDeadline, func() (resolve.Found, error) { return r.survey.Find(name), nil })
	if err != nil {
		why := "its sessions could not be listed: " + err.Error()
		found.Gaps = []agent.Gap{{Why: why, Unquoted: agent.Wording{Why: why}}}
	}
	return found
}

// addGapsAndLeftovers adds what was found beside the sessions, in the form that the options ask for.
func (r *run) addGapsAndLeftovers(agent agent.Name, found resolve.Found) {
	for _, g := range found.Gaps {
		if r.NoQuotes {
			g.Name, g.Why = g.Unquoted.Name, g.Unquoted.Why
		}
		r.report.Gaps = append(r.report.Gaps, schema.Gap{Agent: agent, Name: g.Name, Why: g.Why})
	}
	for _, l := range found.Leftovers {
		if _, ok := r.filter.match(searchText{folders: []string{l.Dir}, worktree: l.Dir, name: l.Name}); !ok {
			continue
		}
		if r.NoQuotes {
			l.Name, l.Why = l.Unquoted.Name, l.Unquoted.Why
		}
		r.report.Leftovers = append(r.report.Leftovers, schema.Leftover{Agent: agent, Kind: l.Kind, Name: l.Name, Why: l.Why})
	}
	r.report.SearchedFolders = append(r.report.SearchedFolders, found.SearchedFolders...)
}

// findCaller names the session that runs sweep, which gets no row unless that was asked for.
// Of nested sessions only the innermost is the caller, and it started last.
func (r *run) findCaller() {
	for _, it := range r.sessionsThat(func(it *judge.Case) bool { return it.Self && it.MayGetRow }) {
		if r.caller == nil || it.Started.After(r.caller.Started) {
			r.caller = it
		}
	}
	if it := r.caller; it != nil {
		it.MayGetRow = r.IncludeSelf
		r.report.Self = &schema.Self{Agent: it.Agent, ID: it.ID, Name: it.Name, Included: r.IncludeSelf}
	}
}

// findUnsupported names the running agents whose sessions sweep cannot read.
func (r *run) findUnsupported() {
	unsupported, err := within(r, findDeadline, func() (map[agent.Name]resolve.Found, error) { return r.survey.FindUnsupported(), nil })
	if err != nil {
		r.report.Gaps = append(r.report.Gaps, schema.Gap{Why: "the processes of other agents could not be listed: " + err.Error()})
	}
	for _, agent := range slices.Sorted(maps.Keys(unsupported)) {
		r.addGapsAndLeftovers(agent, unsupported[agent])
	}
}
