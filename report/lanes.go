package report

import (
	"cmp"
	"fmt"
	"html"
	"math"
	"slices"
	"strings"
	"time"

	"sweep/sweep/schema"
)

// A scale places times on a track, with more room for the recent past.
type scale struct {
	now    time.Time
	oldest time.Duration
}

func (s scale) percent(t time.Time) float64 {
	age := min(max(s.now.Sub(t), 0), s.oldest)
	return 100 - 100*math.Log1p(age.Minutes())/math.Log1p(s.oldest.Minutes())
}

// firstSeen is the time of a session's oldest work, or else of its last activity.
func firstSeen(s schema.Session) time.Time {
	if len(s.Done) > 0 && !s.Done[0].At.IsZero() && s.Done[0].At.Before(s.LastActivity) {
		return s.Done[0].At
	}
	return s.LastActivity
}

// lanes draws a labelled lane for each session, by next step: its commits, its pull requests and how long it has waited.
func lanes(r *schema.Report) string {
	c := newComposer(r, true)
	axis := scale{r.GeneratedAt, time.Hour}
	for _, s := range c.those(func(s schema.Session) bool { return !s.LastActivity.IsZero() }) {
		axis.oldest = max(axis.oldest, axis.now.Sub(firstSeen(s)))
	}
	var b strings.Builder
	for _, st := range steps {
		for _, s := range c.inStep(st) {
			name := plainOf(slices.Concat(plain(label(s)), around(" (", c.doubts(s), ")")))
			fmt.Fprintf(&b, "<div class=\"lane %s\"><b>%s</b><div>%s</div><small>%s</small></div>\n",
				toneOf(s), html.EscapeString(name), marks(s, axis), html.EscapeString(plainOf(c.laneNote(s))))
		}
	}
	if b.Len() == 0 {
		return ""
	}
	const day, apart = 24 * time.Hour, 12 // percent of the track, between two labels
	ticks, last := "", math.Inf(1)
	for _, age := range []time.Duration{0, 10 * time.Minute, time.Hour, 4 * time.Hour, day, 7 * day, 30 * day, 365 * day} {
		if at := axis.percent(axis.now.Add(-age)); age <= axis.oldest && last-at >= apart {
			ticks, last = ticks+fmt.Sprintf(`<span style="left:%.1f%%">%s</span>`, at, r.Age(axis.now.Add(-age))), at
		}
	}
	return "<figure>\n<figcaption>● commit &nbsp; ◆ pull request &nbsp; ▮ last activity &nbsp; ▬ waiting on you</figcaption>\n" + b.String() +
		`<div class="lane axis"><b></b><div>` + strings.ReplaceAll(ticks, "<1 min", "now") + "</div><small></small></div>\n</figure>\n"
}

func marks(s schema.Session, axis scale) string {
	if s.LastActivity.IsZero() {
		return ""
	}
	var b strings.Builder
	bar := func(class string, from, to time.Time) {
		fmt.Fprintf(&b, `<i class="%s" style="left:%.1f%%;right:%.1f%%"></i>`, class, axis.percent(from), 100-axis.percent(to))
	}
	point := func(class string, at time.Time, title string) {
		fmt.Fprintf(&b, `<i class="%s" style="left:%.1f%%" title="%s"></i>`, class, axis.percent(at), html.EscapeString(title))
	}
	bar("span", firstSeen(s), s.LastActivity)
	if isWaiting(s) && s.Waiting != nil {
		bar("wait", cmp.Or(s.Waiting.Since, s.LastActivity), axis.now)
	}
	point("last", s.LastActivity, stamp(s.LastActivity))
	classes := map[schema.DoneKind]string{schema.DoneCommit: "commit", schema.DonePROpened: "pr", schema.DonePRMerged: "pr"}
	for _, d := range s.Done {
		if classes[d.Kind] != "" && !d.At.IsZero() {
			point(classes[d.Kind], d.At, strings.TrimSpace(d.Text+" "+d.Title))
		}
	}
	return b.String()
}

// laneNote says in words what a lane shows.
func (c *composer) laneNote(s schema.Session) text {
	state := plain(stepOf(s).words)
	if isWaiting(s) && s.Waiting != nil {
		state = join(" ", plain("waiting"), c.age(s.Waiting.Since))
	}
	prs := max(countDone(s, schema.DonePROpened), countDone(s, schema.DonePRMerged))
	return join(", ", state, counted(countDone(s, schema.DoneCommit), "commit", nil), counted(prs, "PR", nil))
}

func countDone(s schema.Session, kind schema.DoneKind) (n int) {
	for _, d := range s.Done {
		if d.Kind == kind {
			n++
		}
	}
	return n
}
