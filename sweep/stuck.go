package sweep

import (
	"cmp"
	"fmt"
	"time"

	"sweep/digest"
	"sweep/resolve"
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
func (j judge) stuck(it *item, state State) *Stuck {
	end := it.digest.End
	attempts := max(end.Attempts, it.Hint.Attempts)
	quiet := j.now.Sub(it.lastActivity())
	if end.Turn != digest.Open && state.Working() && it.Hint.Since.After(it.lastActivity()) {
		quiet = j.now.Sub(it.Hint.Since) // a new turn that has written nothing yet
	}
	if it.lastActivity().IsZero() {
		quiet = 0
	}
	atRest := state == StateIdle || state == StateWaiting
	because := func(kind stuckKind, format string, args ...any) *Stuck {
		return &Stuck{kind, fmt.Sprintf(format, args...)}
	}
	switch {
	case state == StateOffline:
		return because(stuckOffline, "its host is not connected")
	case it.died():
		return because(stuckDied, "%s", death(it, quiet))
	case state == StateEnded:
		return nil
	case state == StateFailed:
		return because(stuckError, "%s", j.failure(it))
	case state == StateBusy && attempts >= retryingAfter:
		return because(stuckRetrying, "%d API attempts with no reply%s", attempts, suffix(": ", cmp.Or(it.Hint.Error, end.Error)))
	case end.Repeats >= loopAfter:
		return because(stuckLoop, "the same call failed %d times running: %s", end.Repeats, describe(end.Repeated))
	case state.Working() && quiet > j.stall && !it.Batches && it.unread == "":
		return because(stuckStalled, "nothing written for %s%s", span(quiet), cmp.Or(suffix(", during ", j.runningCall(it)), ", with no call running"))
	case it.Live == resolve.Yes && it.checkout.Gone && it.By != resolve.Unresolved:
		return because(stuckWorktreeGone, "its folder no longer exists: %s", it.dir())
	case atRest && end.WrapUp && quiet > j.stall:
		return because(stuckWrap, "told to wrap up, and still open after %s", span(quiet))
	case atRest && quiet > j.stale:
		return because(stuckStale, "%s for %s", state, span(quiet))
	}
	return nil
}

func (j judge) failure(it *item) string {
	end := it.digest.End
	when := ""
	switch {
	case end.Resets.After(j.now):
		when = fmt.Sprintf(" at a usage limit that resets %s (in %s)", stamp(end.Resets), span(end.Resets.Sub(j.now)))
	case !end.Resets.IsZero():
		when = fmt.Sprintf(" at a usage limit that reset %s (%s ago)", stamp(end.Resets), span(j.now.Sub(end.Resets)))
	}
	return "failed" + when + ": " + cmp.Or(it.Hint.Error, end.Error, "no cause was recorded")
}

func stamp(t time.Time) string { return t.UTC().Format("2006-01-02 15:04 UTC") }

// suffix returns lead and text, or nothing if there is no text.
func suffix(lead, text string) string {
	if text == "" {
		return ""
	}
	return lead + text
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// death says what a session left unfinished. A hang-up looks like a clean exit, so only a proven crash is called one.
func death(it *item, quiet time.Duration) string {
	end := it.digest.End
	how := "ended"
	if it.Traits.Crashed {
		how = "died"
	}
	how += " (last active " + span(quiet) + " ago) "
	switch {
	case end.Prompt.Kind != "":
		return how + "with a prompt open" + suffix(": ", promptText(end.Prompt))
	case end.Turn == digest.Open && it.Hint.Wait.Kind != "":
		return how + "with a prompt open" + suffix(": ", promptText(end.Likely))
	case len(end.Pending) > 0 && end.Pending[0].Started:
		return how + "during " + pendingCall(it)
	case len(end.Pending) > 0:
		return how + "at a call that may not have started: " + pendingCall(it)
	case end.Turn == digest.Open:
		return how + "mid-turn"
	case end.Closing.Kind == digest.Asked:
		return how + "with a question unanswered: " + promptText(end.Closing)
	}
	return how + "and left " + it.audit.Loose
}
