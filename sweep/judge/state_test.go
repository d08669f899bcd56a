package judge

import (
	"testing"

	"sweep/digest/event"
	"sweep/resolve/agent"
	"sweep/sweep/schema"
)

func TestStateAndItsSentence(t *testing.T) {
	onChild := func(it *Case) { it.Digest.End.Pending = []event.Call{{Kind: event.SubagentCall, Tool: "Agent"}} }
	silent := func(it *Case) { it.Digest.End.Gist = "" }
	subagent, workflow := event.Job{Kind: "a subagent"}, event.Job{Kind: event.WorkflowJob}
	table{
		{"idle: Rounded.", nil},
		{"idle: Recap.", when(func(it *Case) { it.Digest.End.Recap = "Recap." })},
		{"idle: the turn ended with no message", when(silent)},
		{"idle: nothing has been typed", when(blank)},
		{"idle: the turn ended with no message", when(blank, func(it *Case) { it.Digest.Edits = make([]event.Edit, 1) })},
		{"idle: interrupted; last said: Rounded.", when(turn(event.Interrupted))},
		{"idle: interrupted; last said: Rounded.", when(turn(event.Open), status(agent.Idle))},
		{"idle: interrupted; last said: Rounded.", when(turn(event.Open), justStarted, firmStart)},
		{"idle: still runs a background shell; last said: Rounded.", when(status(agent.IdleWithShell))},
		{"idle: Rounded.", when(closing(event.Offered, "More?"))},
		{"idle: interrupted; last said: Rounded.", when(turn(event.Open), status(agent.Idle), prompt(event.Question, "Which?"))},

		{"unknown: unknown; see Gaps", when(turn(event.Open), justStarted)},
		{"unknown: unknown; see Gaps", when(unread)},
		{"unknown: unknown; see Gaps", when(obscured)},
		{"idle: Rounded.", when(justStarted)},
		{"idle: interrupted; last said: Rounded.", when(turn(event.Open), justStarted, status(agent.Idle))},
		{"offline: its host is not connected", when(status(agent.Offline))},
		{"ended: Rounded.", when(dead)},
		{"ended: Rounded.", when(dead, status(agent.IdleWithShell))},
		{"ended: unknown; see Gaps", when(dead, unread)},
		{"ended: failed: no cause was recorded", when(dead, turn(event.Failed))},
		{"failed: failed: no cause was recorded", when(turn(event.Failed))},
		{"failed: failed: no cause was recorded", when(status(agent.Failed))},

		{"busy: working: Rounded.", when(turn(event.Open))},
		{"busy: working; it has not replied yet", when(turn(event.Open), silent)},
		{"busy: working", when(status(agent.Busy))},
		{"busy: working", when(status(agent.Busy), obscured)},
		{"busy: running for 5 min: `make`", when(running("make"))},
		{"busy: running for 5 min: `` echo `date` ``", when(running("echo `date`"))},
		{"busy: running for 5 min: `make`", when(running("make"), child(running("ls")))},
		{"busy: working", when(blank, status(agent.Busy), child(running("ls")))},

		{"awaiting-subagent: waiting for 1 subagent: Rounded.", when(turn(event.Open), onChild)},
		{"awaiting-subagent: waiting for 1 subagent: Rounded.", when(status(agent.WaitingOnSubagent))},
		{"awaiting-subagent: waiting for 2 subagents: `ls`", when(silent, status(agent.Busy), child(turn(event.Open)), child(running("ls")))},
		{"awaiting-subagent: waiting for 1 subagent: Rounded.", when(job(subagent, 9))},
		{"awaiting-subagent: waiting for 1 subagent: Rounded.", when(job(workflow, 9), status(agent.Idle))},
		{"idle: may still run a subagent; last said: Rounded.", when(job(subagent, 9), status(agent.Idle))},
		{"idle: still runs a background shell; last said: Rounded.", when(job(subagent, 9), status(agent.IdleWithShell))},
		{"idle: Rounded.", when(job(subagent, 9000))},

		{"waiting: asked 5 min ago: Which? Context: Rounded.", when(closing(event.Asked, "Which?"))},
		{"waiting: asked 5 min ago: Rounded.", when(closing(event.Asked, "Rounded."))},
		{"waiting: asked 5 min ago Context: Rounded.", when(func(it *Case) { it.Digest.End.Closing.Kind = event.Asked })},
		{"waiting: waiting 5 min for an answer: Which?", when(turn(event.Open), prompt(event.Question, "Which?"))},
		{"waiting: waiting 5 min for a plan to be approved: Tax", when(prompt(event.Plan, "Tax"))},
		{"waiting: waiting 5 min for an answer: Which?", when(child(turn(event.Open), prompt(event.Question, "Which?")))},
		{"waiting: waiting 5 min for permission to run `rm a`", when(blockedOn(event.Permission), obscured, likelyPermission("rm a"))},
		{"waiting: waiting 5 min for permission to run `rm a`", when(blockedOn(event.Permission), child(turn(event.Open), likelyPermission("rm a")))},
		{"waiting: waiting 5 min at a dialog; see its terminal for the words",
			when(blockedOn(event.Dialog), likelyPermission("rm a"))},
		{"waiting: waiting 5 min for permission to run `seen`",
			when(status(agent.Blocked), likelyPermission("rm a"), func(it *Case) { it.Hint.Wait = wait(event.Permission, "seen") })},
	}.check(t, func(s schema.Session) string { return string(s.State) + ": " + s.Now })
}

func TestSubagents(t *testing.T) {
	open := turn(event.Open)
	table{
		{"ended", when(child())},
		{"busy", when(child(open))},
		{"busy", when(child(status(agent.Busy), quietFor(60)), status(agent.Idle))},
		{"busy", when(child(open, quietFor(60)))},
		{"busy", when(child(open), status(agent.Idle))},
		{"ended", when(child(open, quietFor(60)), status(agent.Idle))},
		{"ended", when(child(open, quietFor(60)), status(agent.IdleWithShell))},
		{"ended", when(child(open, dead))},
		{"ended", when(child(open), dead)},
		{"busy", when(child(unmarked, quietFor(1)))},
		{"ended", when(child(unmarked, quietFor(9)))},
		{"ended", when(child(unmarked, quietFor(30)), quietFor(60))},
		{"ended", when(child(unmarked, quietFor(2), justStarted))},
		{"unknown", when(child(unread))},
		{"failed", when(child(turn(event.Failed)))},
		{"failed", when(child(status(agent.Failed)))},
		{"waiting", when(child(open, prompt(event.Question, "Which?")))},
		{"ended", when(child(prompt(event.Question, "Which?")))},
		{"waiting", when(child(open, likelyPermission("rm a")), blockedOn(event.Permission))},
		{"busy", when(child(open), blockedOn(event.Permission))},
		{"busy", when(child(open, likelyPermission("rm a")), blockedOn(event.Permission), likelyPermission("rm b"))},
		{"busy", when(child(open, likelyPermission("rm a")), blockedOn(event.Permission), status(agent.Busy))},
	}.check(t, func(s schema.Session) string { return string(s.Subagents[0].State) })
}

func TestAStartAfterTheLastWriteOfABusySessionIsForgotten(t *testing.T) {
	for _, c := range []struct {
		it        *Case
		forgotten bool
	}{
		{caseOf(status(agent.Busy), justStarted), true}, {caseOf(status(agent.Blocked), justStarted), true},
		{caseOf(status(agent.Idle), justStarted), false}, {caseOf(status(agent.Busy)), false},
	} {
		c.it.DropImpossibleStart()
		if c.it.Started.IsZero() != c.forgotten {
			t.Errorf("with the status %d, it started %v", c.it.Hint.Status, c.it.Started)
		}
	}
}
