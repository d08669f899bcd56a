package judge

import (
	"cmp"
	"strings"

	"sweep/digest/event"
	"sweep/resolve/agent"
)

// next says what the user should do, and why. The reason quotes no conversation.
func (j Judge) next(it *Case, row Session) (Next, string) {
	kind := stuckKind("")
	if row.Stuck != nil {
		kind = row.Stuck.Kind
	}
	switch {
	case row.State == StateWaiting:
		return NextAnswer, "it waits on you"
	case kind == stuckDied:
		return NextResume, "it ended with work unfinished"
	case kind != "" && kind != stuckWrap && kind != stuckStale:
		return NextCheck, kind.plain()
	case row.State == StateUnknown:
		return NextCheck, "nothing readable says what it is doing"
	case row.State.Working():
		return NextLeave, "it is at work"
	case row.State == StateEnded:
		return NextLeave, "it has ended"
	}
	if rest := j.isAtRest(it); !rest.holds() {
		return NextLeave, rest.missing[0]
	}
	var missing []string
	allHold := true
	for _, p := range j.proofs(it) {
		missing, allHold = append(missing, p.missing...), allHold && p.holds()
	}
	if !allHold {
		return NextReview, cmp.Or(strings.Join(missing, "; "), "its work was not checked against git")
	}
	return NextClose, it.proven() + suffix("; not seen merged: ", strings.Join(row.UnmergedPRs, ", "))
}

// MayNeed reports whether a session that was read only to its last request may turn out to have one of the
// next steps that its state decides: answer, check or resume. Of older records, only a subagent's start bears on those.
func (j Judge) MayNeed(it *Case, next Next) bool {
	if it.Live == agent.No {
		return next == NextResume && it.MayHaveDied()
	}
	row := j.Row(it)
	switch next {
	case NextAnswer:
		return row.Next == next || it.Digest.End.Closing.Kind == event.Asked
	case NextCheck:
		mayAwaitSubagent := row.State == StateIdle && it.Hint.Status == agent.NoStatus
		return row.Next == next || mayAwaitSubagent
	}
	return false
}
