package judge

import (
	"cmp"
	"time"

	"sweep/digest/event"
	"sweep/resolve/agent"
	"sweep/sweep/schema"
)

// How long an ended session is of interest.
const (
	Recent    = 24 * time.Hour
	Resumable = 7 * Recent // one that was cut off
)

// EndedUnfinished reports whether a session ended mid-turn, with a prompt open, or with a loose end that the user has not moved on from.
func (it *Case) EndedUnfinished() bool {
	if it.Live != agent.Dead || it.Hint.Status == agent.Stopped {
		return false
	}
	end := it.Digest.End
	wasCutOff := end.Closing.Kind == event.Asked || end.Prompt.Kind != "" || end.MayBeHangUp
	if it.IsPastFirstDay { // its branch tells of any work that it left unsaved
		return it.MayBeAbandoned && (end.Turn == event.Open || wasCutOff)
	}
	_, leftWorkUnsaved := it.looseEnd()
	return end.Turn == event.Open || it.MayBeAbandoned && (wasCutOff || leftWorkUnsaved)
}

// MayBeUnfinished reports whether a peek leaves it possible that an ended session has work unfinished.
func (it *Case) MayBeUnfinished() bool {
	if isTeammate := it.Digest.Parent != ""; isTeammate {
		return false
	}
	return it.MayBeAbandoned || !it.IsPastFirstDay && (it.Digest.End.Turn == event.Open || it.Digest.End.Turn == event.NoTurn)
}

// MarkAbandoned marks the interactive sessions that ended in the last week with no sign that the user moved on: by leaving it,
// or by beginning a later one in its worktree. On its first day, one that crashed is marked in any case.
func (j Judge) MarkAbandoned(cases []*Case, worktreeOf func(*Case) string) {
	isInteractive := func(it *Case) bool {
		return cmp.Or(it.kind(), "interactive") == "interactive" && it.Digest.Parent == ""
	}
	var ended []*Case
	for _, it := range cases {
		isInPeriod := !j.Since.IsZero() && !it.LastActivity().Before(j.Since)
		age := j.Now.Sub(it.LastActivity())
		it.IsPastFirstDay = it.Live == agent.Dead && !isInPeriod && age > Recent && !it.LastActivity().IsZero()
		if it.Live == agent.Dead && isInteractive(it) && (isInPeriod || age <= Resumable) {
			ended = append(ended, it)
		}
	}
	if len(ended) == 0 {
		return
	}
	lastBegun, lastBegunWithRequest := map[string]time.Time{}, map[string]time.Time{}
	for _, it := range cases {
		begun := it.Digest.Created
		if it.isBlank() {
			begun = cmp.Or(begun, it.Started)
		}
		mayBeScript := it.Digest.ViaSDK && it.Live == agent.Dead && it.LastActivity().Sub(begun) < time.Minute
		if worktree := worktreeOf(it); !it.Self && isInteractive(it) && !mayBeScript && worktree != "" {
			if lastBegun[worktree] = later(lastBegun[worktree], begun); it.Digest.End.Turn != event.NoTurn && !it.Digest.ViaSDK {
				lastBegunWithRequest[worktree] = later(lastBegunWithRequest[worktree], begun)
			}
		}
	}
	for _, it := range ended {
		next := lastBegun[worktreeOf(it)]
		if it.IsPastFirstDay { // a script's run, or a look at the usage, takes up nothing that was cut off
			next = lastBegunWithRequest[worktreeOf(it)]
		}
		movedOn := it.Digest.End.UserExited || next.After(it.LastActivity())
		it.MayBeAbandoned = !movedOn || it.Crashed && !it.IsPastFirstDay
	}
}

// describeUnfinished says what a session left unfinished. A hang-up looks like a clean exit, so only a proven crash is called one.
func describeUnfinished(it *Case, quiet time.Duration) string {
	end := it.Digest.End
	how := "ended"
	if it.Crashed {
		how = "died"
	}
	how += " (last active " + schema.Age(quiet) + " ago) "
	switch {
	case end.Prompt.Kind != "":
		return how + "with a prompt open" + withLead(": ", promptText(end.Prompt))
	case end.Turn == event.Open && it.Hint.Wait.Kind != "":
		return how + "with a prompt open" + withLead(": ", promptText(end.Likely))
	case len(end.Pending) > 0 && end.Pending[0].Started:
		return how + "during " + pendingCall(it)
	case len(end.Pending) > 0:
		return how + "at a call that may not have started: " + pendingCall(it)
	case end.Turn == event.Open:
		return how + "mid-turn"
	case end.Aborted.Kind != "":
		return how + "with a prompt open" + withLead(": ", promptText(end.Aborted))
	case end.MayBeHangUp:
		return how + "mid-turn: it was interrupted, or its terminal was closed"
	case end.Closing.Kind == event.Asked:
		return how + "with a question unanswered: " + promptText(end.Closing)
	}
	left, _ := it.looseEnd()
	if left.code == schema.ReasonDiscarded {
		return how + "with work unsaved: " + left.sentence()
	}
	return how + "and left " + left.sentence()
}
