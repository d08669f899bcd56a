// Package sweep tells a person who runs many coding agents what to answer, what
// to resume, what to close, and what it could not see.
//
// A row is a session's or a branch's entry in the report, and a gap is an entry for something that could not be read.
//
// Run is the whole program, as a list of phases. The package knows no agent's format, and leaves the verdicts to package judge.
package sweep

import (
	"cmp"
	"context"
	"io"
	"slices"
	"time"

	"sweep/resolve"
	"sweep/resolve/agent"
	"sweep/resolve/agentlist"
	"sweep/resolve/host"
	"sweep/resolve/work"
	"sweep/sweep/judge"
	"sweep/sweep/schema"
)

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
	Shown           Shown
	Progress        *Progress // kept up to date, unless it is nil
}

// Shown is how much of a report will be printed. What will not be is not worked out.
type Shown int

// The parts that may be shown. Each has less than the one before it.
const (
	Everything Shown = iota
	// NoTable leaves out whether each branch would merge into the default one, unless a filter opens the report with their table.
	NoTable
	// RowsOnly leaves out the branches and the overlaps too, where Next asks only for what a session's state decides.
	RowsOnly
	// StatesOnly is what live sessions are doing and whether they wait on the user, unless a filter or Next needs more.
	// Their rows then lack the first request and the finished work, and none is safe to close.
	StatesOnly
)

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
	period  agent.Period
	report  schema.Report // its text is raw until the last phase

	sessions     []*judge.Case // all that were found, whether or not they get a row
	caller       *judge.Case   // the one that runs sweep, or nil
	branches     []judge.BranchSessions
	survivors    []survivor
	sharedFiles  []work.SharedFile
	passedFilter map[*judge.Case]bool // for each session that has a row, whether the filters kept it
}

// Run sweeps a machine. It cannot fail: what goes wrong is a gap in the report.
// When it returns, no program that it started still runs. It returns early if the context ends.
func Run(ctx context.Context, m host.Machine, o Options) *schema.Report {
	r := newRun(ctx, m, o)
	defer r.survey.Close()

	r.find()        // the sessions of every agent
	r.readForRows() // the transcripts that the question is about
	r.readRelated() // those of other sessions whose work is in the same checkouts
	r.inspect()     // panes, processes and git
	r.decide()
	return r.finish()
}

func newRun(ctx context.Context, m host.Machine, o Options) *run {
	r := &run{Options: o, machine: m, scope: scopeOf(o), passedFilter: map[*judge.Case]bool{}}
	r.judge = judge.Judge{Now: m.Now, Stall: cmp.Or(o.Stall, 15*time.Minute), Stale: cmp.Or(o.Stale, 24*time.Hour), Since: o.Since}
	r.period.RecentSince = earlier(m.Now.Add(-judge.Recent), cmp.Or(o.Since, m.Now))
	r.period.Since = earlier(r.period.RecentSince, m.Now.Add(-judge.Resumable))
	if r.mayNeedRelated() {
		r.period.Since = earlier(r.period.Since, m.Now.Add(-relatedPeriod))
	}
	r.survey = resolve.NewSurvey(ctx, m, r.period, o.List)
	cmp.Or(o.Progress, &Progress{}).git.Store(r.survey.Git)
	r.filter = newFilter(o.Filter, o.Exclude, r.survey)
	r.report = schema.Report{Schema: schema.Version, GeneratedAt: m.Now, Host: m.Host, Since: o.Since}
	r.report.Hidden = schema.Hidden{Filter: slices.Clone(o.Filter), Exclude: slices.Clone(o.Exclude), Next: slices.Clone(o.Next)}
	return r
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}

// sessionsThat lists the sessions that pass a test, in the order in which they were found.
func (r *run) sessionsThat(pass func(*judge.Case) bool) []*judge.Case {
	return slices.DeleteFunc(slices.Clone(r.sessions), func(it *judge.Case) bool { return !pass(it) })
}

func mayGetRow(it *judge.Case) bool { return it.MayGetRow }

// decide fills in the report: a row for each session and branch, the overlaps, the outcomes, and other hosts' reports.
// It leaves out what --list, the filters and --next hide.
func (r *run) decide() {
	failures := gitFailures{}
	for _, it := range r.sessionsThat(mayGetRow) {
		isFilteredOut := false
		if r.getsRow(it) {
			isFilteredOut = !r.addSessionIfShown(it)
		}
		if !isFilteredOut { // a session with no row may still have left work behind
			failures.note(it.Findings.Failure, it.Checkout.Worktree)
		}
	}
	r.decideBranches(failures)
	r.decideSurvivors()
	r.report.Gaps = append(r.report.Gaps, failures.gaps()...)
	for _, why := range r.survey.TmuxFaults() {
		r.report.Gaps = append(r.report.Gaps, schema.Gap{Why: why})
	}
	r.report.Overlaps = judge.Overlaps(r.branches, r.sharedFiles, r.sessions)
	r.decideOutcomes()
	r.merge()
	r.keepNext()
	r.report.Overlaps = judge.OverlapsInvolving(r.report.Overlaps, r.report.Sessions, r.report.Branches, cmp.Or(r.report.Self, &schema.Self{}).ID)
	r.keepMatchedOverlaps()
	r.report.Gaps = append(r.report.Gaps, r.filter.gaps()...)
}

// finish sorts and counts the rows, and makes the report fit to print.
func (r *run) finish() *schema.Report {
	slices.SortStableFunc(r.report.Sessions, func(a, b schema.Session) int {
		return cmp.Or(b.LastActivity.Compare(a.LastActivity), cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID))
	})
	slices.SortStableFunc(r.report.Branches, func(a, b schema.Branch) int {
		return cmp.Or(cmp.Compare(a.Repo, b.Repo), b.LastCommit.At.Compare(a.LastCommit.At), cmp.Compare(a.Branch, b.Branch))
	})
	slices.SortStableFunc(r.report.Outcomes, func(a, b schema.Outcome) int { return cmp.Or(cmp.Compare(a.Project, b.Project), a.At.Compare(b.At)) })
	r.report.Totals = r.report.Count()
	if len(r.report.Sessions)+r.report.Hidden.Sessions > 0 {
		r.report.SearchedFolders = nil
	}
	if r.NoQuotes {
		r.report = withoutQuotes(r.report)
	}
	sanitizer{r.survey.Homes()}.report(&r.report)
	return &r.report
}
