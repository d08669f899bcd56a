package sweep

import (
	"slices"
	"time"

	"sweep/resolve/agent"
	"sweep/sweep/judge"
	"sweep/sweep/schema"
)

// reportsOutcomes reports whether the sweep has a period, and reads the work that was done in it.
func (r *run) reportsOutcomes() bool { return !r.Since.IsZero() && r.scope.isEverything }

// decideOutcomes reports the work of the sessions that are shown, and of the earlier ones that the filters allow.
func (r *run) decideOutcomes() {
	if !r.reportsOutcomes() {
		return
	}
	told := slices.DeleteFunc(slices.Clone(r.sessions), func(it *judge.Case) bool {
		if isShown, hasRow := r.passedFilter[it]; hasRow {
			return !isShown
		}
		isLeftOut := it.Self || it.Live != agent.Dead // a live one has a row, unless a flag hides it
		if !hasKnownWork(it) || isLeftOut || !r.wantsAgent(it.Agent) {
			return true
		}
		_, isAllowed := r.filter.match(searchTextOf(it, r.judge.Row(it)))
		return !isAllowed
	})
	outcomes, inquiries := r.judge.Outcomes(told)
	for i := range outcomes {
		outcomes[i].Host = r.machine.Host
	}
	r.report.Outcomes, r.report.LookedInto = append([]schema.Outcome{}, outcomes...), inquiries
}

// mergeOutcomes adds another host's outcomes. A report that does not cover the period is a gap.
func (r *run) mergeOutcomes(other *schema.Report, host string) {
	const slack = time.Hour // the two sweeps do not run at the same moment
	if r.report.Outcomes == nil {
		return
	}
	switch {
	case other.Since.IsZero() || other.Since.After(r.Since.Add(slack)):
		r.report.Gaps = append(r.report.Gaps, schema.Gap{Host: host, Why: "its report starts later than this one; give the same --since on that host"})
	case other.Outcomes == nil:
		r.report.Gaps = append(r.report.Gaps, schema.Gap{Host: host, Why: "its report has no outcomes; upgrade sweep on that host"})
	case other.GeneratedAt.Before(r.machine.Now.Add(-slack)):
		r.report.Gaps = append(r.report.Gaps, schema.Gap{Host: host, Why: "its report is older than the period that was asked for; make a new one"})
	}
	theirs := slices.DeleteFunc(other.Outcomes, func(o schema.Outcome) bool {
		h := branchSearchText(schema.Branch{Repo: o.Project, Branch: o.Branch, PR: o.PR})
		h.ask = o.Title
		_, isAllowed := r.filter.match(h)
		return !isAllowed
	})
	r.report.Outcomes = r.judge.MergeOutcomes(r.report.Outcomes, theirs)
	for _, inquiry := range other.LookedInto {
		if _, isAllowed := r.filter.match(searchText{repo: inquiry.Project}); isAllowed && host != r.machine.Host {
			r.report.LookedInto = append(r.report.LookedInto, inquiry)
		}
	}
}
