package qwen

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"sweep/digest/event"
	"sweep/resolve/agent"
	"sweep/resolve/host"
)

const (
	longestRetryPause = 3 * time.Minute  // after so long, an API error was the last attempt
	longestWriteDelay = 15 * time.Second // from the screen to the transcript, on a busy disk
)

// probe tells what the files do not: a permission prompt, a turn that was stopped before its reply, and a failure from a retry.
func (f *finder) probe(s *agent.Session, d event.Digest) {
	shown := f.shownStatus(s, d)
	quiet := f.Now.Sub(d.LastActivity)
	switch {
	case d.End.Prompt.Kind != "":
	case shown == agent.Busy:
		s.Hint.Status = agent.Busy
	case shown == agent.Blocked || len(d.End.Pending) > 0:
		f.probeCalls(s, d.End.Pending, shown == agent.Blocked)
	case d.End.Turn != event.Open || s.Source.Child:
	case d.End.Attempts > 0 && shown == agent.Idle, d.End.Attempts > 0 && quiet > longestRetryPause:
		s.Hint.Status = agent.Failed
	case shown == agent.Idle && quiet > longestWriteDelay:
		s.Hint.Status = agent.Idle
	}
}

// shownStatus reads the title of a session's pane. A guess has none: a run with -p sets no title.
func (f *finder) shownStatus(s *agent.Session, d event.Digest) agent.Status {
	if s.SharedOwner || s.WhyUncertain != "" || s.PID == 0 {
		return agent.NoStatus
	}
	switch title := strings.TrimSpace(f.PaneTitle(s.PID)); {
	case strings.HasPrefix(title, "✳\ufe0e"):
		return agent.Blocked
	case strings.HasPrefix(title, "◐\ufe0e"):
		return agent.Busy
	case title == cmp.Or(d.Title, "Qwen - "+path.Base(s.Dir)):
		return agent.Idle
	}
	return agent.NoStatus
}

// probeCalls finds the call that waits for approval. The calls of one reply start only when all are approved.
func (f *finder) probeCalls(s *agent.Session, pending []event.Call, isCertain bool) {
	hasStarted := func(call event.Call) bool {
		if call.Kind != event.SubagentCall {
			return f.RunsCall(s.PID, call)
		}
		return slices.ContainsFunc(s.Children, func(child *agent.Session) bool { return !child.Hint.Since.Before(call.At.Add(-host.ClockSlack)) })
	}
	isLate := func(call event.Call) bool { return f.Now.Sub(call.At) > agent.InstantCall }
	asking := slices.IndexFunc(pending, func(call event.Call) bool { return call.Kind != event.OtherCall })
	switch {
	case len(pending) == 0 || slices.ContainsFunc(pending, hasStarted):
		if isCertain && !s.Source.Child { // a subagent's prompt, or one whose call is not yet on disk
			s.Hint = agent.Hint{Status: agent.Blocked, Wait: event.Wait{Kind: event.Permission}, WaitKindUnknown: true}
		}
	case isCertain:
		s.BlockOnPermission(pending[max(0, asking)], "")
	case asking < 0 || s.Kind == "headless":
	case pending[asking].Kind == event.ShellCall && s.PID != 0, isLate(pending[asking]):
		s.BlockOnPermission(pending[asking], "Qwen Code records no permission prompts; this call has not started")
	}
}
