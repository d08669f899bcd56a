package sweep

import (
	"slices"
	"time"

	"sweep/digest"
	"sweep/digest/event"
	"sweep/resolve/agent"
	"sweep/resolve/host"
	"sweep/resolve/host/proc"
	"sweep/sweep/judge"
	"sweep/sweep/schema"
)

// A survivor is a process that a session's command started, and that has outlived the session.
type survivor struct {
	proc.Process
	dir string
	of  *judge.Case
}

// findSurvivors finds the detached processes that began during a shell call of an ended session, and run in its checkout.
// Few processes are detached in a checkout, so few transcripts are looked through.
func (r *run) findSurvivors() {
	ended := r.sessionsThat(func(it *judge.Case) bool {
		return it.Live == agent.Dead && r.wantsAgent(it.Agent) && it.Checkout.Worktree != ""
	})
	detached, _ := within(r, inspectDeadline, func() ([]proc.Process, error) { return r.survey.Detached(), nil }) // finding has told of a late process table
	for _, p := range detached {
		dir := r.survey.Dir(p.PID)
		i := slices.IndexFunc(ended, func(it *judge.Case) bool {
			return it.WasActiveAt(p.Start.Add(host.ClockSlack)) && r.isInCheckoutOf(it, dir) && r.ranCommandAt(it, p.Start)
		})
		isBelowAnother := slices.ContainsFunc(r.survivors, func(s survivor) bool { return r.survey.IsAncestor(s.PID, p.PID) })
		if i >= 0 && !isBelowAnother {
			r.survivors = append(r.survivors, survivor{p, dir, ended[i]})
		}
	}
	var starters []*judge.Case
	for _, s := range r.survivors {
		starters = append(starters, s.of)
	}
	r.read(slices.Compact(starters), whole) // for their names
}

// isInCheckoutOf reports whether a folder lies in a session's checkout, or in another worktree of its repository.
func (r *run) isInCheckoutOf(it *judge.Case, dir string) bool {
	_, isWithin := r.survey.Rel(it.Checkout.Worktree, dir+"/x")
	return dir != "" && (isWithin || it.Checkout.Repo != "" && r.survey.Git.Locate(dir, "").Repo == it.Checkout.Repo)
}

// ranCommandAt reports whether a shell call of a session or a subagent was running at a time.
func (r *run) ranCommandAt(it *judge.Case, t time.Time) bool {
	return slices.ContainsFunc(it.Family(), func(member *judge.Case) bool {
		calls, _ := within(r, readDeadline, func() ([]event.Period, error) { return digest.ShellCalls(member.Source) }) // unread, it shows none
		return slices.ContainsFunc(calls, func(call event.Period) bool {
			return !t.Before(call.From.Add(-host.ClockSlack)) && !t.After(call.To.Add(host.ClockSlack))
		})
	})
}

// decideSurvivors adds those that the filters allow to the leftovers.
func (r *run) decideSurvivors() {
	for _, s := range r.survivors {
		row, running := r.judge.Row(s.of), r.survey.DescribeTree(s.Process)
		if _, isAllowed := r.filter.match(searchTextOf(s.of, row)); isAllowed {
			r.report.Leftovers = append(r.report.Leftovers, schema.Leftover{
				Agent: s.of.Agent, Kind: agent.LeftoverProcess, Name: running.Name, Why: "still runs in " + s.dir + ", and its session has ended",
				PID: running.PID, Ports: running.Ports, Command: running.Command, Session: s.of.ID, Label: row.Label, Started: s.Start,
			})
		}
	}
}
