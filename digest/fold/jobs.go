package fold

import (
	"time"

	"sweep/digest/event"
)

// A jobFold lists the jobs that were not seen to end, from events that arrive newest first.
type jobFold struct {
	jobs     []event.Job
	settled  map[string]bool // the ids of jobs that ended, or are listed already
	allEnded map[event.JobKind]bool
}

func (f *jobFold) add(e *event.Event) {
	if e.Kind != event.JobStarted && e.Kind != event.JobEnded {
		return
	}
	if f.settled == nil {
		f.settled, f.allEnded = map[string]bool{}, map[event.JobKind]bool{}
	}
	switch {
	case e.Kind == event.JobStarted && !f.settled[e.Text] && !f.allEnded[e.Job.Kind]:
		f.jobs = append(f.jobs, e.Job)
	case e.Kind == event.JobEnded && e.Text == "":
		f.allEnded[e.Job.Kind] = true
	}
	f.settled[e.Text] = e.Text != ""
}

// addDetached adds the commands that a call left in the background. next is the time of the following event.
func (f *jobFold) addDetached(e *event.Event, next time.Time) {
	if e.ToolCall == nil {
		return
	}
	for _, dir := range e.ToolCall.Effect.DetachedIn {
		f.jobs = append(f.jobs, event.Job{Kind: event.DetachedJob, Since: e.At, Origin: event.Origin{Dir: dir, Period: periodOf(e, next)}})
	}
}

// periodOf returns when a call ran, as far as that is known. next is the time of the following event.
func periodOf(call *event.Event, next time.Time) event.Period {
	const longestCall = 10 * time.Minute
	switch ended := call.ToolCall.Ended; {
	case call.Late:
		return event.Period{From: call.At.Add(-longestCall), To: call.At}
	case !ended.IsZero():
		return event.Period{From: call.At, To: ended}
	case !next.IsZero() && next.Sub(call.At) < longestCall:
		return event.Period{From: call.At, To: next}
	}
	return event.Period{From: call.At, To: call.At.Add(longestCall)}
}
