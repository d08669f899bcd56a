package judge

import (
	"cmp"
	"strings"

	"sweep/digest/event"
	"sweep/resolve/agent"
	"sweep/sweep/schema"
)

// next says what the user should do, and why. The reason quotes no conversation.
func (j Judge) next(it *Case, row schema.Session) (schema.Next, string) {
	kind := schema.StuckKind("")
	if row.Stuck != nil {
		kind = row.Stuck.Kind
	}
	switch {
	case row.State == schema.StateWaiting:
		return schema.NextAnswer, "it waits on you"
	case kind == schema.StuckDied:
		return schema.NextResume, "it ended with work unfinished"
	case kind != "" && kind != schema.StuckWrap && kind != schema.StuckStale:
		return schema.NextCheck, DescribeStuck(kind)
	case row.State == schema.StateUnknown:
		return schema.NextCheck, "nothing readable says what it is doing"
	case row.State.Working():
		return schema.NextLeave, "it is at work"
	case row.State == schema.StateEnded:
		return schema.NextLeave, "it has ended"
	}
	if rest := j.checkNothingRuns(it); !rest.isTrue() {
		return schema.NextLeave, rest.missing[0]
	}
	var missing []string
	allHold := true
	for _, p := range j.proofs(it) {
		missing, allHold = append(missing, p.missing...), allHold && p.isTrue()
	}
	if !allHold {
		return schema.NextReview, cmp.Or(strings.Join(missing, "; "), "its work was not checked against git")
	}
	return schema.NextClose, it.describeClose() + withLead("; not seen merged: ", strings.Join(row.UnmergedPRs, ", "))
}

// MayNeed reports whether a session that was read only to its last request may turn out to have one of the
// next steps that its state decides: answer, check or resume. Of older records, only a subagent's start bears on those.
func (j Judge) MayNeed(it *Case, next schema.Next) bool {
	if it.Live == agent.Dead {
		return next == schema.NextResume && it.MayBeUnfinished()
	}
	row := j.Row(it)
	switch next {
	case schema.NextAnswer:
		return row.Next == next || it.Digest.End.Closing.Kind == event.Asked
	case schema.NextCheck:
		mayAwaitSubagent := row.State == schema.StateIdle && it.Hint.Status == agent.NoStatus
		return row.Next == next || mayAwaitSubagent
	}
	return false
}
