package judge

import (
	"cmp"
	"strings"

	"sweep/digest/event"
	"sweep/sweep/schema"
)

// stateNow says in a line what a session is at: its pending call or question, else its own
// recap, else the gist of its last message.
func (j Judge) stateNow(it *Case, row schema.Session, wait event.Wait) string {
	end := it.Digest.End
	said := cmp.Or(end.Recap, end.Gist)
	switch {
	case row.State == schema.StateWaiting && wait.Kind == event.Asked:
		return "asked " + schema.Age(j.Now.Sub(row.Waiting.Since)) + " ago" + withLead(": ", promptText(wait)) + withLead(" Context: ", contextOf(wait, said))
	case row.State == schema.StateWaiting:
		return "waiting " + schema.Age(j.Now.Sub(row.Waiting.Since)) + " " + waitingFor(wait)
	case row.State == schema.StateFailed:
		return j.failure(it)
	case row.State == schema.StateOffline || it.EndedUnfinished():
		return row.Stuck.Why
	case row.State == schema.StateAwaitingSubagent:
		return "waiting for " + count(max(1, len(j.runningChildren(it))), "subagent") + withLead(": ", cmp.Or(end.Gist, j.runningCall(it)))
	case row.State == schema.StateBusy && len(end.Pending) > 0:
		return "running for " + schema.Age(j.Now.Sub(cmp.Or(end.Pending[0].At, j.Now))) + ": " + pendingCall(it)
	case row.State == schema.StateBusy && end.Turn == event.Open:
		return "working" + cmp.Or(withLead(": ", end.Gist), "; it has not replied yet")
	case row.State == schema.StateBusy:
		return "working"
	case it.WhyUnread != "" || row.State == schema.StateUnknown:
		return "unknown; see Gaps"
	case it.isBlank():
		return "nothing has been typed"
	case end.Turn == event.Interrupted || end.Turn == event.Open:
		return "interrupted" + cmp.Or(withLead("; last said: ", said), withLead(" before it replied to: ", end.Request))
	case end.CutOff:
		return "cut off at the output limit" + withLead("; last said: ", said)
	case end.Turn == event.Failed:
		return j.failure(it)
	case row.State == schema.StateIdle && !j.checkNothingRuns(it).isTrue():
		return j.checkNothingRuns(it).missing[0].sentence() + withLead("; last said: ", said)
	}
	return cmp.Or(said, NoMessage)
}

func waitingFor(wait event.Wait) string {
	what := DescribeWait(schema.WaitKind(wait.Kind))
	switch text := promptText(wait); {
	case text == "":
		return what + "; see its terminal for the words"
	case wait.Prompts[0].Command:
		return what + " to run " + text
	default:
		return what + ": " + text
	}
}

func promptText(wait event.Wait) string {
	var texts []string
	for _, p := range wait.Prompts {
		if p.Command {
			p.Text = code(p.Text)
		}
		texts = append(texts, p.Text)
	}
	return strings.Join(texts, " ")
}

func pendingCall(it *Case) string {
	if pending := it.Digest.End.Pending; len(pending) > 0 {
		return describe(pending[0])
	}
	return ""
}

// runningCall names the call that a session, or the child that it waits for, is in.
func (j Judge) runningCall(it *Case) string {
	for _, child := range j.runningChildren(it) {
		if call := pendingCall(child); call != "" {
			return call
		}
	}
	return pendingCall(it)
}

func describe(c event.Call) string {
	return promptText(event.Wait{Prompts: []event.Prompt{c.Prompt()}})
}

// code sets a command off as agents themselves do, in backticks.
func code(command string) string {
	if strings.Contains(command, "`") {
		return "`` " + command + " ``"
	}
	return "`" + command + "`"
}

// contextOf returns what else the agent said, unless that only repeats its question.
func contextOf(wait event.Wait, said string) string {
	if len(wait.Prompts) > 0 && strings.Contains(said, wait.Prompts[0].Text) {
		return wait.Context
	}
	return said
}

// NoMessage stands in the place of last words where there are none.
const NoMessage = "the turn ended with no message"
