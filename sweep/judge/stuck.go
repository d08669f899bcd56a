package judge

import (
	"cmp"
	"fmt"

	"sweep/digest/event"
	"sweep/resolve/agent"
)

type stuckKind string

const (
	stuckOffline      stuckKind = "offline"
	stuckDied         stuckKind = "died"
	stuckError        stuckKind = "error"
	stuckRetrying     stuckKind = "retrying"
	stuckLoop         stuckKind = "loop"
	stuckStalled      stuckKind = "stalled"
	stuckWorktreeGone stuckKind = "worktree-gone"
	stuckWrap         stuckKind = "wrap"
	stuckStale        stuckKind = "stale"
)

const (
	retryingAfter = 3 // attempts
	loopAfter     = 4 // failures
)

// stuck returns the first reason why a session will not get on by itself, or nil.
// Outside text comes last in each reason, so that shortening takes nothing else.
func (j Judge) stuck(it *Case, state State) *Stuck {
	end := it.Digest.End
	attempts := max(end.Attempts, it.Hint.Attempts)
	quiet := j.Now.Sub(it.LastActivity())
	if end.Turn != event.Open && state.Working() && it.Hint.Since.After(it.LastActivity()) {
		quiet = j.Now.Sub(it.Hint.Since) // a new turn that has written nothing yet
	}
	if it.LastActivity().IsZero() {
		quiet = 0
	}
	atRest := state == StateIdle || state == StateWaiting
	because := func(kind stuckKind, format string, args ...any) *Stuck {
		return &Stuck{kind, fmt.Sprintf(format, args...)}
	}
	switch {
	case state == StateOffline:
		return because(stuckOffline, "its host is not connected")
	case it.Died():
		return because(stuckDied, "%s", death(it, quiet))
	case state == StateEnded:
		return nil
	case state == StateFailed:
		return because(stuckError, "%s", j.failure(it))
	case state == StateBusy && attempts >= retryingAfter:
		return because(stuckRetrying, "%d API attempts with no reply%s", attempts, suffix(": ", cmp.Or(it.Hint.Error, end.Error)))
	case end.Repeats >= loopAfter:
		return because(stuckLoop, "the same call failed %d times running: %s", end.Repeats, describe(end.Repeated))
	case state.Working() && quiet > j.Stall && !it.Batches && it.Unread == "":
		return because(stuckStalled, "nothing written for %s%s", Age(quiet), cmp.Or(suffix(", during ", j.runningCall(it)), ", with no call running"))
	case it.Live == agent.Yes && it.Checkout.Gone && !it.RemovedIt && it.By != agent.Unresolved:
		return because(stuckWorktreeGone, "its folder no longer exists: %s", it.Folder())
	case atRest && end.WrapUp && quiet > j.Stall:
		return because(stuckWrap, "told to wrap up, and still open after %s", Age(quiet))
	case atRest && quiet > j.Stale:
		return because(stuckStale, "%s for %s", state, Age(quiet))
	}
	return nil
}

func (j Judge) failure(it *Case) string {
	end := it.Digest.End
	when := ""
	switch {
	case end.Resets.After(j.Now):
		when = fmt.Sprintf(" at a usage limit that resets %s (in %s)", stamp(end.Resets), Age(end.Resets.Sub(j.Now)))
	case !end.Resets.IsZero():
		when = fmt.Sprintf(" at a usage limit that reset %s (%s ago)", stamp(end.Resets), Age(j.Now.Sub(end.Resets)))
	}
	return "failed" + when + ": " + cmp.Or(it.Hint.Error, end.Error, "no cause was recorded")
}
