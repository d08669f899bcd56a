package judge

import (
	"cmp"
	"fmt"

	"sweep/digest/event"
	"sweep/resolve/agent"
	"sweep/sweep/schema"
)

const (
	retryingAfter = 3 // attempts
	loopAfter     = 4 // failures
)

// stuck returns the first reason why a session will not get on by itself, or nil.
// Outside text comes last in each reason, so that shortening takes nothing else.
func (j Judge) stuck(it *Case, state schema.State) *schema.Stuck {
	end := it.Digest.End
	attempts := max(end.Attempts, it.Hint.Attempts)
	quiet := j.Now.Sub(it.LastActivity())
	if end.Turn != event.Open && state.Working() && it.Hint.Since.After(it.LastActivity()) {
		quiet = j.Now.Sub(it.Hint.Since) // a new turn that has written nothing yet
	}
	if it.LastActivity().IsZero() {
		quiet = 0
	}
	atRest := state == schema.StateIdle || state == schema.StateWaiting
	because := func(kind schema.StuckKind, format string, args ...any) *schema.Stuck {
		return &schema.Stuck{Kind: kind, Why: fmt.Sprintf(format, args...)}
	}
	switch {
	case state == schema.StateOffline:
		return because(schema.StuckOffline, "its host is not connected")
	case it.EndedUnfinished():
		return because(schema.StuckDied, "%s", describeUnfinished(it, quiet))
	case state == schema.StateEnded:
		return nil
	case state == schema.StateFailed:
		return because(schema.StuckError, "%s", j.failure(it))
	case state == schema.StateBusy && attempts >= retryingAfter:
		return because(schema.StuckRetrying, "%d API attempts with no reply%s", attempts, withLead(": ", cmp.Or(it.Hint.Error, end.Error)))
	case end.Repeats >= loopAfter:
		return because(schema.StuckLoop, "the same call failed %d times running: %s", end.Repeats, describe(end.Repeated))
	case state.Working() && quiet > j.Stall && !it.WritesOnlyAtEnd && it.WhyUnread == "":
		return because(schema.StuckStalled, "nothing written for %s%s", schema.Age(quiet), cmp.Or(withLead(", during ", j.runningCall(it)), ", with no call running"))
	case it.Live == agent.Alive && it.Checkout.Gone && !it.RemovedOwnWorktree && it.TiedBy != agent.Unresolved:
		return because(schema.StuckWorktreeGone, "its folder no longer exists: %s", it.Folder())
	case atRest && end.WrapUp && quiet > j.Stall:
		return because(schema.StuckWrap, "told to wrap up, and still open after %s", schema.Age(quiet))
	case atRest && quiet > j.Stale:
		return because(schema.StuckStale, "%s for %s", state, schema.Age(quiet))
	}
	return nil
}

func (j Judge) failure(it *Case) string {
	end := it.Digest.End
	when := ""
	switch {
	case end.Resets.After(j.Now):
		when = fmt.Sprintf(" at a usage limit that resets %s (in %s)", stamp(end.Resets), schema.Age(end.Resets.Sub(j.Now)))
	case !end.Resets.IsZero():
		when = fmt.Sprintf(" at a usage limit that reset %s (%s ago)", stamp(end.Resets), schema.Age(j.Now.Sub(end.Resets)))
	}
	return "failed" + when + ": " + cmp.Or(it.Hint.Error, end.Error, "no cause was recorded")
}
