// Package sweep tells a person who runs many coding agents what to answer, what
// to resume, what to close, and what it could not see.
//
// It runs the phases, and it knows no agent's format.
// Text enters a Report through one door, which masks it. The Report's JSON is a
// promise: fields are added, and never renamed, removed or given a new meaning.
package sweep

import (
	"cmp"
	"io"
	"slices"
	"sync"
	"time"

	"sweep/resolve"
	"sweep/resolve/agent"
	"sweep/resolve/agentlist"
	"sweep/resolve/host"
	"sweep/resolve/work"
	"sweep/sweep/judge"
	"sweep/sweep/schema"
)

// window is how many text records are digested.
const window = 40

// Options are the choices of one sweep. The zero value is a plain one.
type Options struct {
	Agents          []agent.Name // all, if empty
	List            *agentlist.List
	Filter, Exclude []string
	Next            []schema.Next // only the sessions with one of these next steps; all, if empty
	All             bool          // also the sessions that ended in the last 24 hours
	Since           time.Time     // as All from this time, and Done shows only what is newer
	Stall, Stale    time.Duration
	IncludeSelf     bool
	NoQuotes        bool
	Merge           []Saved
	// StatesOnly spares looking at the work of live sessions, unless a filter or Next needs it.
	// Their rows then have no ask and no Done, and none is safe to close.
	StatesOnly bool
}

// Saved is another host's JSON report.
type Saved struct {
	Name string
	Open func() (io.ReadCloser, error)
}

// A run is one sweep under way.
type run struct {
	Options
	machine host.Machine
	survey  *resolve.Survey
	judge   judge.Judge
	filter  filter
	scope   scope
	from    time.Time     // ended sessions count from here
	report  schema.Report // its text is raw until the last phase

	caller     *judge.Case
	bystanders []*bystander
	footprints sync.Map // of each *judge.Case that was placed
	holdings   []judge.Holding
	contests   []work.Contest
	shown      map[*judge.Case]bool // those that the filters kept
}

// Run sweeps a machine. It cannot fail: what goes wrong is a gap in the report.
func Run(m host.Machine, o Options) *schema.Report {
	r := newRun(m, o)
	defer r.survey.Close()

	cases := r.withoutSelf(r.find())
	cases = r.read(cases)
	r.inspect(cases)
	r.decide(cases)
	return r.mask()
}

func newRun(m host.Machine, o Options) *run {
	r := &run{Options: o, machine: m, from: cmp.Or(o.Since, m.Now.Add(-judge.Recent)), shown: map[*judge.Case]bool{}}
	r.scope = scopeOf(o)
	r.judge = judge.Judge{Now: m.Now, Stall: cmp.Or(o.Stall, 15*time.Minute), Stale: cmp.Or(o.Stale, 24*time.Hour), Since: o.Since}
	r.survey = resolve.NewSurvey(m, slices.MinFunc([]time.Time{r.from, m.Now.Add(-judge.Recent)}, time.Time.Compare), o.List)
	r.filter = newFilter(o.Filter, o.Exclude, r.survey)
	r.report = schema.Report{Schema: schema.Version, GeneratedAt: m.Now, Host: m.Host, Since: o.Since}
	r.report.Hidden = schema.Hidden{Filter: slices.Clone(o.Filter), Exclude: slices.Clone(o.Exclude), Next: slices.Clone(o.Next)}
	return r
}

// decide judges every session and branch, adds the merged reports, and keeps what the list and the filters allow.
func (r *run) decide(cases []*judge.Case) {
	failures := gitFailures{}
	for _, it := range cases {
		// One that gets no row may still have left work behind.
		if !r.belongs(it) || r.admitCase(it) {
			failures.note(it.Audit.Failure, it.Checkout.Worktree)
		}
	}
	r.decideBranches(failures)
	r.report.Gaps = append(r.report.Gaps, failures.gaps()...)
	for _, why := range r.survey.TmuxFaults() {
		r.report.Gaps = append(r.report.Gaps, schema.Gap{Why: why})
	}
	r.report.Overlaps = judge.Overlaps(r.holdings, r.contests, r.everyone(cases))
	r.decideOutcomes(cases)
	r.merge()
	r.keepNext()
	r.report.Overlaps = judge.Involving(r.report.Overlaps, r.report.Sessions, r.report.Branches, cmp.Or(r.report.Self, &schema.Self{}).ID)
}

func (r *run) mask() *schema.Report {
	slices.SortStableFunc(r.report.Sessions, func(a, b schema.Session) int {
		return cmp.Or(b.LastActivity.Compare(a.LastActivity), cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID))
	})
	slices.SortStableFunc(r.report.Branches, func(a, b schema.Branch) int {
		return cmp.Or(cmp.Compare(a.Repo, b.Repo), b.LastCommit.At.Compare(a.LastCommit.At), cmp.Compare(a.Branch, b.Branch))
	})
	slices.SortStableFunc(r.report.Outcomes, func(a, b schema.Outcome) int { return cmp.Or(cmp.Compare(a.Project, b.Project), a.At.Compare(b.At)) })
	r.report.Totals = r.report.Count()
	if len(r.report.Sessions)+r.report.Hidden.Sessions > 0 {
		r.report.Looked = nil
	}
	if r.NoQuotes {
		r.report = withoutQuotes(r.report)
	}
	sanitizer{r.survey.Homes()}.report(&r.report)
	return &r.report
}
