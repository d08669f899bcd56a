package judge

import (
	"cmp"
	"slices"

	"sweep/digest/event"
	"sweep/resolve/agent"
	"sweep/sweep/schema"
)

// next says what the user should do, and why.
func (j Judge) next(it *Case, row schema.Session) (schema.Next, []reason) {
	if next, why, isDecided := j.nextByState(it, row); isDecided {
		unsaved := slices.DeleteFunc(it.unsaved(), func(r reason) bool { return !r.code.NeedsCommitOrPush() })
		return next, append([]reason{why}, unsaved...)
	}
	var missing []reason
	areAllTrue := true
	for _, p := range j.proofs(it) {
		missing, areAllTrue = append(missing, p.missing...), areAllTrue && p.isTrue()
	}
	switch {
	case areAllTrue:
		return schema.NextClose, it.whySafeToClose(row.UnmergedPRs)
	case len(missing) == 0:
		missing = []reason{{code: schema.ReasonGitDidNotCheck}}
	}
	return schema.NextReview, missing
}

// nextByState returns the next step of a session that is not simply idle, and false for one that is.
func (j Judge) nextByState(it *Case, row schema.Session) (schema.Next, reason, bool) {
	kind := cmp.Or(row.Stuck, &schema.Stuck{}).Kind
	switch {
	case row.State == schema.StateWaiting:
		return schema.NextAnswer, reason{code: schema.ReasonWaiting}, true
	case kind == schema.StuckDied:
		return schema.NextResume, reason{code: schema.ReasonUnfinished}, true
	case kind != "" && kind != schema.StuckWrap && kind != schema.StuckStale:
		return schema.NextCheck, reason{code: schema.Reason(kind)}, true
	case row.State == schema.StateUnknown:
		return schema.NextCheck, reason{code: schema.ReasonStateUnknown}, true
	case row.State.Working():
		return schema.NextLeave, reason{code: schema.ReasonAtWork}, true
	case row.State == schema.StateEnded:
		return schema.NextLeave, reason{code: schema.ReasonEnded}, true
	}
	if running := j.checkNothingRuns(it); !running.isTrue() {
		return schema.NextLeave, running.missing[0], true
	}
	return "", reason{}, false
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
