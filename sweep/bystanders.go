package sweep

import (
	"slices"
	"time"

	"sweep/resolve"
	"sweep/resolve/agent"
	"sweep/resolve/git"
	"sweep/sweep/judge"
)

// lastWeek is how far back sessions are looked for, to know their repositories.
const lastWeek = 7 * 24 * time.Hour

// A bystander is a session that gets no row, and whose work still bears on the branches and on other sessions:
// the caller, one of an agent that was not asked for, or one that has ended. At first only its start and end are read.
type bystander struct {
	*judge.Case
	isRead bool
}

// findEarlier finds the sessions of the last week, of every agent. What it cannot list, the first search has made a gap.
func (r *run) findEarlier() (cases []*judge.Case) {
	since := r.machine.Now.Add(-lastWeek)
	if r.from.Before(since) {
		since = r.from
	}
	for _, found := range r.findAll(r.survey.Since(since), resolve.Agents()) {
		for _, s := range found.Sessions {
			cases = append(cases, judge.NewCase(s))
		}
	}
	return cases
}

// addBystanders adds those of some sessions that are not known yet, and finds their checkouts.
func (r *run) addBystanders(cases, known []*judge.Case) {
	isKnown := map[sessionKey]bool{}
	for _, it := range known {
		isKnown[sessionKey{agent: it.Agent, id: it.ID}] = true
	}
	cases = slices.DeleteFunc(cases, func(it *judge.Case) bool { return isKnown[sessionKey{agent: it.Agent, id: it.ID}] })
	inParallel(cases, func(it *judge.Case) {
		if it.Digest.LastActivity.IsZero() {
			r.peek(it)
		}
		if it.Live == agent.Unknown && r.machine.Now.Sub(it.LastActivity()) > judge.Recent { // only a sandbox keeps it in doubt
			it.Live = agent.No
		}
		it.Checkout, _ = step(r, it, "its checkout was not found", func(it judge.Case) git.Checkout {
			return r.survey.Git.Locate(it.Folder(), it.Digest.Branch)
		})
		it.Linked = git.IsLinked(it.Checkout)
	})
	for _, it := range cases {
		r.bystanders = append(r.bystanders, &bystander{Case: it})
	}
}

// readBystanders reads whole those that are wanted, and reports whether there were any.
func (r *run) readBystanders(isWanted func(*judge.Case) bool) bool {
	var wanted []*judge.Case
	for _, b := range r.bystanders {
		if !b.isRead && r.scope.hasRepository(b.Checkout) && isWanted(b.Case) {
			b.isRead, wanted = true, append(wanted, b.Case)
			r.scope.add(b.Case)
		}
	}
	inParallel(wanted, func(it *judge.Case) {
		for _, member := range it.Family() {
			r.load(member, 0)
		}
		r.place(it)
	})
	for _, it := range wanted {
		r.register(it)
	}
	return len(wanted) > 0
}

// readWhoMayHaveEdited reads the bystanders that may have made an uncommitted change in one of these main checkouts.
func (r *run) readWhoMayHaveEdited(isOfInterest func(git.Checkout) bool) {
	r.readBystanders(func(it *judge.Case) bool {
		if it.Linked || !it.Checkout.Real() || !isOfInterest(it.Checkout) {
			return false
		}
		mayHave, _ := step(r, it, "its checkout was not inspected", func(it judge.Case) bool {
			return r.survey.Reading.MayHaveEdited(it.Checkout, it.Began(), it.LastActivity())
		})
		return mayHave
	})
}

// everyone lists these sessions and the bystanders.
func (r *run) everyone(cases []*judge.Case) []*judge.Case {
	cases = slices.Clone(cases)
	for _, b := range r.bystanders {
		cases = append(cases, b.Case)
	}
	return cases
}
