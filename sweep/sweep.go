// Package sweep tells a person who runs many coding agents what to answer, what
// to resume, what to close, and what it could not see.
//
// It runs the phases and does all the judging, and it knows no agent's format.
// Text enters a Report through one door, which masks it. The Report's JSON is a
// promise: fields are added, and never renamed, removed or given a new meaning.
package sweep

import (
	"cmp"
	"io"
	"slices"
	"time"

	"sweep/resolve"
)

const (
	// recent is how long an ended session is of interest.
	recent = 24 * time.Hour
	// window is how many text records are digested.
	window = 40
)

// Options are the choices of one sweep. The zero value is a plain one.
type Options struct {
	Agents          []resolve.Agent // all, if empty
	List            *resolve.List
	Filter, Exclude []string
	All             bool      // also the sessions that ended in the last 24 hours
	Since           time.Time // as All from this time, and Done shows only what is newer
	Stall, Stale    time.Duration
	IncludeSelf     bool
	NoQuotes        bool
	Merge           []Saved
}

// Saved is another host's JSON report.
type Saved struct {
	Name string
	Open func() (io.ReadCloser, error)
}

// A run is one sweep under way.
type run struct {
	Options
	machine resolve.Machine
	survey  *resolve.Survey
	judge   judge
	from    time.Time // ended sessions count from here
	report  Report    // its text is raw until the last phase
}

// Run sweeps a machine. It cannot fail: what goes wrong is a gap in the report.
func Run(m resolve.Machine, o Options) *Report {
	r := newRun(m, o)
	defer r.survey.Close()

	items := r.find()
	items = r.read(r.withoutSelf(items))
	r.inspect(items)
	r.decide(items)
	r.merge()
	return r.mask()
}

func newRun(m resolve.Machine, o Options) *run {
	r := &run{Options: o, machine: m, from: cmp.Or(o.Since, m.Now.Add(-recent))}
	r.judge = judge{now: m.Now, stall: cmp.Or(o.Stall, 15*time.Minute), stale: cmp.Or(o.Stale, 24*time.Hour)}
	r.survey = resolve.NewSurvey(m, slices.MinFunc([]time.Time{r.from, m.Now.Add(-recent)}, time.Time.Compare), o.List)
	r.report = Report{Schema: schema, GeneratedAt: m.Now, Host: m.Host, Since: o.Since}
	r.report.Hidden.Filter, r.report.Hidden.Exclude = slices.Clone(o.Filter), slices.Clone(o.Exclude)
	return r
}

// decide judges every session, and keeps those that the list and the filters allow.
func (r *run) decide(items []*item) {
	f := r.filter()
	var shown []*item
	ids := map[string]bool{}
	for _, it := range items {
		row := r.judge.row(it, r.Since)
		row.Host = r.machine.Host
		if row.Next == NextResume {
			row.Resume = r.survey.Resume(it.Session, it.dir())
		}
		switch {
		case it.Unlisted:
			r.report.Hidden.Unlisted++
			r.hide(row)
		case r.admit(f, row, it.haystack(), it.gaps(row)):
			shown, ids[it.ID] = append(shown, it), true
		}
	}
	r.report.Overlaps = involving(overlaps(items), ids)
	r.noteGitFailures(shown)
}

func (r *run) mask() *Report {
	slices.SortStableFunc(r.report.Sessions, func(a, b Session) int {
		return cmp.Or(b.LastActivity.Compare(a.LastActivity), cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID))
	})
	if len(r.report.Sessions)+r.report.Hidden.Sessions > 0 {
		r.report.Looked = nil
	}
	if r.NoQuotes {
		dropQuotes(&r.report)
	}
	door{r.machine.Home}.report(&r.report)
	return &r.report
}
