package judge

import (
	"testing"
	"time"

	"sweep/digest/event"
	"sweep/resolve/agent"
	"sweep/resolve/work"
	"sweep/sweep/schema"
)

func TestStuck(t *testing.T) {
	open := turn(event.Open)
	attempts := func(n int) change { return func(it *Case) { it.Digest.End.Attempts = n } }
	failures := func(n int) change {
		return func(it *Case) { it.Digest.End.Repeats, it.Digest.End.Repeated = n, event.Call{Tool: "Read"} }
	}
	resets := func(minutes time.Duration) change { return func(it *Case) { it.Digest.End.Resets = ago(minutes) } }
	since := func(minutes time.Duration) change { return func(it *Case) { it.Hint.Since = ago(minutes) } }
	gone := func(it *Case) { it.Dir, it.Checkout.Gone = "/wt", true }
	wrapUp := func(it *Case) { it.Digest.End.WrapUp = true }
	loose := func(it *Case) {
		located(work.Unpushed, work.ByHash)(it)
		unsaved(work.Unsaved{Commits: 1})(it)
	}
	table{
		{"", nil},
		{"offline: its host is not connected", when(status(agent.Offline))},

		{"died: ended (last active 5 min ago) mid-turn", when(dead, open)},
		{"died: died (last active 5 min ago) during `make`", when(crashed, running("make"))},
		{"died: died (last active 5 min ago) at a call that may not have started: `make`",
			when(crashed, running("make"), func(it *Case) { it.Digest.End.Pending[0].Started = false })},
		{"died: died (last active 5 min ago) with a prompt open: Which?", when(crashed, prompt(event.Question, "Which?"))},
		{"died: died (last active 5 min ago) with a prompt open: `rm a`", when(crashed, open, blockedOn(event.Permission), likelyPermission("rm a"))},
		{"died: died (last active 5 min ago) with a question unanswered: Which?",
			when(crashed, blockedOn(event.Permission), closing(event.Asked, "Which?"))},
		{"died: died (last active 5 min ago) and left 1 unpushed commit", when(crashed, loose)},
		{"", when(crashed)},
		{"", when(dead, loose)},
		{"", when(dead, open, status(agent.Stopped))},
		{"", when(dead, failures(4))},

		{"error: failed: Overloaded", when(turn(event.Failed), func(it *Case) { it.Digest.End.Error = "Overloaded" })},
		{"error: failed at a usage limit that resets 2026-12-25 14:00 UTC (in 2 h): no cause was recorded", when(turn(event.Failed), resets(-120))},
		{"error: failed at a usage limit that reset 2026-12-25 11:59 UTC (1 min ago): no cause was recorded", when(turn(event.Failed), resets(1))},
		{"retrying: 3 API attempts with no reply", when(open, attempts(3))},
		{"", when(open, attempts(2))},
		{"", when(attempts(3))},
		{"loop: the same call failed 4 times running: Read", when(open, failures(4))},
		{"", when(open, failures(3))},

		{"stalled: nothing written for 16 min, during `make`", when(running("make"), quietFor(16))},
		{"stalled: nothing written for 16 min, with no call running", when(open, quietFor(16), since(1))},
		{"stalled: nothing written for 16 min, with no call running", when(status(agent.Busy), quietFor(16))},
		{"", when(status(agent.Busy), quietFor(16), since(1))},
		{"", when(open, quietFor(16), child(quietFor(1)))},
		{"", when(open, quietFor(16), func(it *Case) { it.WritesOnlyAtEnd = true })},
		{"", when(open, quietFor(16), unread)},
		{"", when(status(agent.Busy), func(it *Case) { it.Digest.LastActivity, it.Started = time.Time{}, time.Time{} })},

		{"worktree-gone: its folder no longer exists: /wt", when(gone)},
		{"", when(gone, func(it *Case) { it.Live = agent.LivenessUnknown })},
		{"", when(gone, func(it *Case) { it.RemovedOwnWorktree = true })},
		{"", when(gone, func(it *Case) { it.TiedBy = agent.Unresolved })},
		{"wrap: told to wrap up, and still open after 16 min", when(wrapUp, quietFor(16))},
		{"", when(wrapUp)},
		{"", when(wrapUp, quietFor(3000), unread)},
		{"", when(quietFor(16))},
		{"stale: idle for 2 d", when(quietFor(3000), since(1))},
		{"stale: waiting for 25 h", when(quietFor(1500), closing(event.Asked, "Which?"))},
	}.check(t, func(s schema.Session) string {
		if s.Stuck == nil {
			return ""
		}
		if s.Stuck.Stale() != (s.Stuck.Kind == "stale") {
			return "misread by Stale"
		}
		return string(s.Stuck.Kind) + ": " + s.Stuck.Why
	})
}

func TestWhichEndedSessionsAreForgotten(t *testing.T) {
	later := func(changes ...change) *Case {
		return caseOf(append(when(func(it *Case) { it.Digest.Created = ago(1) }), changes...)...)
	}
	headless := func(it *Case) { it.Kind = "headless" }
	left := func(it *Case) { it.Digest.End.UserExited = true }
	nowhere := func(it *Case) { it.Name = "nowhere" }
	for name, c := range map[string]struct {
		cases []*Case
		want  bool
	}{
		"it just ended":                            {[]*Case{caseOf(dead)}, true},
		"it lives":                                 {[]*Case{caseOf()}, false},
		"it ended long ago":                        {[]*Case{caseOf(dead, quietFor(11000))}, false},
		"only an empty one began since Friday":     {[]*Case{caseOf(dead, quietFor(3700)), later(blank)}, true},
		"only a script ran since Friday":           {[]*Case{caseOf(dead, quietFor(3700)), later(status(agent.Busy), func(it *Case) { it.Digest.ViaSDK, it.Kind = true, "interactive" })}, true},
		"it ended on Friday":                       {[]*Case{caseOf(dead, quietFor(3700))}, true},
		"it crashed on Friday, before a later one": {[]*Case{caseOf(dead, quietFor(3700), func(it *Case) { it.Crashed = true }), later()}, false},
		"it was headless":                          {[]*Case{caseOf(dead, headless)}, false},
		"it was a teammate":                        {[]*Case{caseOf(dead, func(it *Case) { it.Digest.Parent = "team" })}, false},
		"the user left it":                         {[]*Case{caseOf(dead, left)}, false},
		"a later one began":                        {[]*Case{caseOf(dead), later(), caseOf()}, false},
		"a later, empty one began":                 {[]*Case{caseOf(dead), caseOf(blank, justStarted)}, false},
		"an older one was resumed":                 {[]*Case{caseOf(dead), caseOf(justStarted)}, true},
		"it crashed before a later one":            {[]*Case{caseOf(dead, func(it *Case) { it.Crashed = true }), later()}, true},
		"the later one is the caller":              {[]*Case{caseOf(dead), later(func(it *Case) { it.Self = true })}, true},
		"the later one is headless":                {[]*Case{caseOf(dead), later(headless)}, true},
		"neither has a folder":                     {[]*Case{caseOf(dead, nowhere), later(nowhere)}, true},
	} {
		usual.MarkAbandoned(c.cases, func(it *Case) string { return map[string]string{"": "/api"}[it.Name] })
		if c.cases[0].MayBeAbandoned != c.want {
			t.Errorf("%s: want %v", name, c.want)
		}
	}
}

func TestWhichPeeksLeaveADeathPossible(t *testing.T) {
	for i, c := range []struct {
		it   *Case
		want bool
	}{
		{caseOf(dead), false}, {caseOf(crashed), true}, {caseOf(dead, turn(event.Open)), true}, {caseOf(dead, blank), true},
		{caseOf(crashed, func(it *Case) { it.Digest.Parent = "team" }), false},
	} {
		if c.it.MayBeUnfinished() != c.want {
			t.Errorf("case %d: want %v", i, c.want)
		}
	}
}
