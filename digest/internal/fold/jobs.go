package fold

import (
	"cmp"

	"sweep/digest/internal/event"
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

func (f *jobFold) finish(end *event.Ending) {
	end.Jobs = f.jobs
	for _, job := range f.jobs {
		switch job.Kind {
		case event.ShellJob:
			end.ShellSince = cmp.Or(end.ShellSince, job.Since) //nolint:staticcheck // it is released, so it is still set
		case event.SubagentJob:
			end.SubagentSince = cmp.Or(end.SubagentSince, job.Since) //nolint:staticcheck // it is released, so it is still set
		}
	}
}
