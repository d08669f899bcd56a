package sweep

import (
	"cmp"
	"time"

	"sweep/resolve/concurrent"
	"sweep/resolve/git"
	"sweep/sweep/judge"
	"sweep/sweep/schema"
)

// How long a step may take before it becomes a gap. The slow parts of
// finding and inspecting have shorter deadlines of their own.
const (
	findDeadline    = 30 * time.Second
	readDeadline    = 10 * time.Second
	inspectDeadline = 15 * time.Second
	gitDeadline     = git.MaxWait + inspectDeadline // the client gives up sooner by itself
	mergeDeadline   = time.Minute                   // ssh may ask for a password
)

// within runs work under one of those deadlines, as concurrent.WithDeadline does.
func within[T any](r *run, deadline time.Duration, work func() (T, error)) (T, error) {
	return concurrent.WithDeadline(r.survey.Context, r.survey.Deadline(deadline), work)
}

// sideBySide calls work for each element. A panic in one call is a gap, and stops no other.
func sideBySide[T any](r *run, limit concurrent.Limit, list []T, work func(T)) {
	if err := concurrent.Each(limit, list, work); err != nil {
		r.report.Gaps = append(r.report.Gaps, schema.Gap{Why: "a part of the report is missing: " + err.Error()})
	}
}

// tryStep runs one step of a session's inspection, and reports whether it ended in time. If not, the session gets a gap that starts with lost.
// The step is given a copy of the session, for one that is given up on may go on.
func tryStep[T any](r *run, it *judge.Case, lost string, step func(*judge.Case) T) (T, bool) {
	return tryStepWithin(r, inspectDeadline, it, lost, step)
}

// tryGitStep is tryStep for a step that asks git.
func tryGitStep[T any](r *run, it *judge.Case, lost string, step func(*judge.Case) T) (T, bool) {
	return tryStepWithin(r, gitDeadline, it, lost, step)
}

func tryStepWithin[T any](r *run, deadline time.Duration, it *judge.Case, lost string, step func(*judge.Case) T) (T, bool) {
	copied := it.Clone()
	found, err := within(r, deadline, func() (T, error) { return step(copied), nil })
	if err != nil {
		it.WhyUninspected = cmp.Or(it.WhyUninspected, lost+": "+err.Error())
	}
	return found, err == nil
}
