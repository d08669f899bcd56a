package sweep

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"sweep/resolve/agent"
	"sweep/resolve/git"
	"sweep/resolve/work"
	"sweep/sweep/judge"
	"sweep/sweep/schema"
)

// inspect looks at what lies outside the transcripts. git has one deadline, in which live sessions come first.
func (r *run) inspect(cases []*judge.Case) {
	r.inspectSessions(cases)
	r.inspectBranches(cases)
	r.traceWork(cases)
}

// inspectSessions looks at the sessions' panes, processes and checkouts.
func (r *run) inspectSessions(cases []*judge.Case) {
	whileWaiting(cases, r.locate)
	cases = slices.DeleteFunc(slices.Clone(cases), r.scope.skims)
	for _, it := range cases { // in order, so that the repositories of live sessions are known first
		r.register(it)
	}
	isEnded := func(it *judge.Case) bool { return it.Live == agent.No }
	r.askGit(slices.DeleteFunc(slices.Clone(cases), isEnded))
	r.askGit(slices.DeleteFunc(slices.Clone(cases), func(it *judge.Case) bool { return !isEnded(it) }))
}

// whileWaiting is inParallel for work that mostly waits for another program.
func whileWaiting[T any](list []T, work func(T)) {
	var group errgroup.Group
	group.SetLimit(64)
	for _, element := range list {
		group.Go(func() error {
			work(element)
			return nil
		})
	}
	_ = group.Wait() // work returns no error
}

// locate finds a session's checkout, prompts and pane. Each is a step of its own, so that one that fails or is late costs only its own fields.
func (r *run) locate(it *judge.Case) {
	r.place(it)
	r.probe(it)
	if !r.scope.skims(it) {
		it.Seat, _ = step(r, it, "its pane was not found", func(it judge.Case) agent.Seat { return r.survey.Seat(it.Session) })
	}
}

// probe completes the hints of a session and its children.
func (r *run) probe(it *judge.Case) {
	hints, _ := step(r, it, "its prompts and processes were not looked at", func(it judge.Case) (hints []agent.Hint) {
		for _, member := range it.Family() {
			probed := *member.Session
			probed.Probe(member.Digest)
			hints = append(hints, probed.Hint)
		}
		return hints
	})
	for i, member := range it.Family()[:len(hints)] {
		member.Hint = hints[i]
	}
}

func (r *run) place(it *judge.Case) {
	if p, ok := step(r, it, "its checkout was not found", r.placeOf); ok {
		it.Place = p.Place
		r.footprints.Store(it, p.footprint)
	}
}

// footprintOf returns nil for a session that could not be placed.
func (r *run) footprintOf(it *judge.Case) *work.Footprint {
	stored, _ := r.footprints.Load(it)
	footprint, _ := stored.(*work.Footprint)
	return footprint
}

// register makes a session's work known to the reading of the repositories.
func (r *run) register(it *judge.Case) {
	if footprint := r.footprintOf(it); footprint != nil {
		r.survey.Reading.Add(footprint)
	}
}

// askGit counts what is unsaved in the sessions' checkouts, and audits the work of those whose next step depends on it.
func (r *run) askGit(cases []*judge.Case) {
	whileWaiting(cases, func(it *judge.Case) {
		if _, isAudited := r.judge.AuditScope(it); !isAudited && !r.belongs(it) {
			return
		}
		found, ok := step(r, it, "its checkout was not inspected", func(it judge.Case) git.Inspection { return r.survey.Git.Inspect(it.Checkout) })
		if ok && found.Failure == "" {
			it.Git = &found
		} else if it.Checkout.Real() {
			it.Audit.Failure = found.Failure
		}
	})
	audited := slices.DeleteFunc(slices.Clone(cases), func(it *judge.Case) bool {
		_, isAudited := r.judge.AuditScope(it)
		return !isAudited || it.Audit.Failure != "" || r.footprintOf(it) == nil
	})
	r.readWhoMayHaveEdited(func(c git.Checkout) bool {
		return slices.ContainsFunc(audited, func(it *judge.Case) bool { return it.Checkout.Repo == c.Repo })
	})
	whileWaiting(audited, func(it *judge.Case) {
		scope, _ := r.judge.AuditScope(it)
		footprint := r.footprintOf(it)
		it.Audit, _ = step(r, it, "its work was not checked against git", func(judge.Case) work.Audit {
			return r.survey.Reading.Audit(footprint, scope)
		})
	})
}

// step runs one part of an inspection on a copy of the case. If that fails, it notes what was lost.
func step[T any](r *run, it *judge.Case, lost string, look func(judge.Case) T) (T, bool) {
	copied := *it
	found, err := guarded(r.survey.Limit(inspectDeadline), func() (T, error) { return look(copied), nil })
	if err != nil {
		it.Uninspected = cmp.Or(it.Uninspected, lost+": "+err.Error())
	}
	return found, err == nil
}

// gitFailures are the checkouts for which git did not answer, by cause.
type gitFailures map[string]map[string]bool

func (f gitFailures) note(cause, folder string) {
	if cause == "" {
		return
	}
	if f[cause] == nil {
		f[cause] = map[string]bool{}
	}
	f[cause][folder] = true
}

// gaps makes one of each cause.
func (f gitFailures) gaps() (gaps []schema.Gap) {
	for _, cause := range slices.Sorted(maps.Keys(f)) {
		which := fmt.Sprintf("%d checkouts", len(f[cause]))
		if folders := slices.Collect(maps.Keys(f[cause])); len(folders) == 1 {
			which = folders[0]
		}
		gaps = append(gaps, schema.Gap{Why: fmt.Sprintf("uncommitted and unpushed work is unknown in %s: %s", which, cause)})
	}
	return gaps
}
