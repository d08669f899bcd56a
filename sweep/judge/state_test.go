package judge

import (
	"testing"

	"sweep/digest"
	"sweep/resolve"
)

func TestStateAndItsSentence(t *testing.T) {
	onChild := func(it *Case) { it.Digest.End.Pending = []digest.Call{{Kind: digest.SubagentCall, Tool: "Agent"}} }
	silent := func(it *Case) { it.Digest.End.Gist = "" }
	subagent, workflow := digest.Job{Kind: "a subagent"}, digest.Job{Kind: digest.WorkflowJob}
	table{
		{"idle: Rounded.", nil},
		{"idle: Recap.", when(func(it *Case) { it.Digest.End.Recap = "Recap." })},
		{"idle: the turn ended with no message", when(silent)},
		{"idle: nothing has been typed", when(blank)},
		{"idle: the turn ended with no message", when(blank, func(it *Case) { it.Digest.Edits = make([]digest.Edit, 1) })},
		{"idle: interrupted; last said: Rounded.", when(turn(digest.Interrupted))},
		{"idle: interrupted; last said: Rounded.", when(turn(digest.Open), status(resolve.Idle))},
		{"idle: interrupted; last said: Rounded.", when(turn(digest.Open), justStarted, firmStart)},
		{"idle: a background shell still runs; last said: Rounded.", when(status(resolve.Shell))},
		{"idle: Rounded.", when(closing(digest.Offered, "More?"))},
		{"idle: interrupted; last said: Rounded.", when(turn(digest.Open), status(resolve.Idle), prompt(digest.Question, "Which?"))},

		{"unknown: unknown; see Gaps", when(turn(digest.Open), justStarted)},
		{"unknown: unknown; see Gaps", when(unread)},
		{"unknown: unknown; see Gaps", when(obscured)},
		{"idle: Rounded.", when(justStarted)},
		{"idle: interrupted; last said: Rounded.", when(turn(digest.Open), justStarted, status(resolve.Idle))},
		{"offline: its host is not connected", when(status(resolve.Offline))},
		{"ended: Rounded.", when(dead)},
		{"ended: Rounded.", when(dead, status(resolve.Shell))},
		{"ended: unknown; see Gaps", when(dead, unread)},
		{"ended: failed: no cause was recorded", when(dead, turn(digest.Failed))},
		{"failed: failed: no cause was recorded", when(turn(digest.Failed))},
		{"failed: failed: no cause was recorded", when(status(resolve.Failed))},

		{"busy: working: Rounded.", when(turn(digest.Open))},
		{"busy: working; no reply is on disk yet", when(turn(digest.Open), silent)},
		{"busy: working", when(status(resolve.Busy))},
		{"busy: working", when(status(resolve.Busy), obscured)},
		{"busy: running for 5 min: `make`", when(running("make"))},
		{"busy: running for 5 min: `` echo `date` ``", when(running("echo `date`"))},
		{"busy: running for 5 min: `make`", when(running("make"), child(running("ls")))},
		{"busy: working", when(blank, status(resolve.Busy), child(running("ls")))},

		{"awaiting-subagent: waiting for 1 subagent: Rounded.", when(turn(digest.Open), onChild)},
		{"awaiting-subagent: waiting for 1 subagent: Rounded.", when(status(resolve.Delegate))},
		{"awaiting-subagent: waiting for 2 subagents: `ls`", when(silent, status(resolve.Busy), child(turn(digest.Open)), child(running("ls")))},
		{"awaiting-subagent: waiting for 1 subagent: Rounded.", when(job(subagent, 9))},
		{"awaiting-subagent: waiting for 1 subagent: Rounded.", when(job(workflow, 9), status(resolve.Idle))},
		{"idle: a subagent was not seen to end; last said: Rounded.", when(job(subagent, 9), status(resolve.Idle))},
		{"idle: a background shell still runs; last said: Rounded.", when(job(subagent, 9), status(resolve.Shell))},
		{"idle: Rounded.", when(job(subagent, 9000))},

		{"waiting: asked 5 min ago: Which? Context: Rounded.", when(closing(digest.Asked, "Which?"))},
		{"waiting: asked 5 min ago: Rounded.", when(closing(digest.Asked, "Rounded."))},
		{"waiting: asked 5 min ago Context: Rounded.", when(func(it *Case) { it.Digest.End.Closing.Kind = digest.Asked })},
		{"waiting: waiting 5 min for an answer: Which?", when(turn(digest.Open), prompt(digest.Question, "Which?"))},
		{"waiting: waiting 5 min for a plan to be approved: Tax", when(prompt(digest.Plan, "Tax"))},
		{"waiting: waiting 5 min for an answer: Which?", when(child(turn(digest.Open), prompt(digest.Question, "Which?")))},
		{"waiting: waiting 5 min for permission to run `rm a`", when(blockedOn(digest.Permission), obscured, likelyPermission("rm a"))},
		{"waiting: waiting 5 min for permission to run `rm a`", when(blockedOn(digest.Permission), child(turn(digest.Open), likelyPermission("rm a")))},
		{"waiting: waiting 5 min at a dialog; its wording is unavailable (on no file and no pane)",
			when(blockedOn(digest.Dialog), likelyPermission("rm a"))},
		{"waiting: waiting 5 min for permission to run `seen`",
			when(status(resolve.Blocked), likelyPermission("rm a"), func(it *Case) { it.Hint.Wait = wait(digest.Permission, "seen") })},
	}.check(t, func(s Session) string { return string(s.State) + ": " + s.Now })
}

func TestSubagents(t *testing.T) {
	open := turn(digest.Open)
	table{
		{"ended", when(child())},
		{"busy", when(child(open))},
		{"busy", when(child(status(resolve.Busy), quietFor(60)), status(resolve.Idle))},
		{"busy", when(child(open, quietFor(60)))},
		{"busy", when(child(open), status(resolve.Idle))},
		{"ended", when(child(open, quietFor(60)), status(resolve.Idle))},
		{"ended", when(child(open, quietFor(60)), status(resolve.Shell))},
		{"ended", when(child(open, dead))},
		{"ended", when(child(open), dead)},
		{"busy", when(child(unmarked, quietFor(1)))},
		{"ended", when(child(unmarked, quietFor(9)))},
		{"ended", when(child(unmarked, quietFor(30)), quietFor(60))},
		{"ended", when(child(unmarked, quietFor(2), justStarted))},
		{"unknown", when(child(unread))},
		{"failed", when(child(turn(digest.Failed)))},
		{"failed", when(child(status(resolve.Failed)))},
		{"waiting", when(child(open, prompt(digest.Question, "Which?")))},
		{"ended", when(child(prompt(digest.Question, "Which?")))},
		{"waiting", when(child(open, likelyPermission("rm a")), blockedOn(digest.Permission))},
		{"busy", when(child(open), blockedOn(digest.Permission))},
		{"busy", when(child(open, likelyPermission("rm a")), blockedOn(digest.Permission), likelyPermission("rm b"))},
		{"busy", when(child(open, likelyPermission("rm a")), blockedOn(digest.Permission), status(resolve.Busy))},
	}.check(t, func(s Session) string { return string(s.Subagents[0].State) })
}

func TestAStartAfterTheLastWriteOfABusySessionIsForgotten(t *testing.T) {
	for _, c := range []struct {
		it        *Case
		forgotten bool
	}{
		{caseOf(status(resolve.Busy), justStarted), true}, {caseOf(status(resolve.Blocked), justStarted), true},
		{caseOf(status(resolve.Idle), justStarted), false}, {caseOf(status(resolve.Busy)), false},
	} {
		c.it.CheckClocks()
		if c.it.Started.IsZero() != c.forgotten {
			t.Errorf("with the status %d, it started %v", c.it.Hint.Status, c.it.Started)
		}
	}
}
