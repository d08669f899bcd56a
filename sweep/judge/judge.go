// Package judge decides what sessions are doing, what they are called and what to do about them.
// Plain values go in and verdicts come out: it reads no file, runs no program and has no clock.
//
// Good news needs proof, so no zero value here means that all is well.
package judge

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"sweep/digest/event"
	"sweep/resolve/agent"
	"sweep/sweep/schema"
)

// A Judge contains the time and the limits by which sessions are judged.
type Judge struct {
	Now          time.Time
	Stall, Stale time.Duration
	Since        time.Time // the start of the period that is asked for, if one is
}

// Row judges one session. Done and Edited show only what lies within the period, but all of it is judged.
func (j Judge) Row(it *Case) schema.Session {
	d, since := it.Digest, j.Since
	state, wait := j.state(it)
	row := schema.Session{
		Agent: it.Agent, ID: it.ID, Name: cmp.Or(it.Name, d.Title), Ref: it.Ref, Kind: it.kind(),
		Live: it.Live, State: state, Identity: schema.Identity{By: it.TiedBy, Uncertain: it.WhyUncertain},
		Ask: it.ask(), LatestAsk: d.Latest.Line, Project: it.Checkout.Name(), Where: it.where(),
		DoneSince: it.incompleteBefore(), OpenTasks: slices.Clone(d.OpenTasks), Subagents: j.subagents(it), LastActivity: it.LastActivity(),
		Stuck: j.stuck(it, state), Transcript: it.Source.Path, Plan: it.Plan, Model: schema.Model(d.Model), Attach: it.Whereabouts.Attach,
	}
	if it.DerivedName {
		row.NameDerived, row.Title = true, d.Title
	}
	if wait.Kind != "" {
		row.Waiting = &schema.Waiting{Kind: schema.WaitKind(wait.Kind), Since: cmp.Or(wait.Since, row.LastActivity), Uncertain: wait.Uncertain, Context: wait.Context}
		for _, p := range wait.Prompts {
			row.Waiting.Prompts = append(row.Waiting.Prompts, schema.Prompt{Text: p.Text, Options: slices.Clone(p.Options), Command: p.Command})
		}
	}
	for _, w := range it.Done {
		row.Done = append(row.Done, schema.Done{Kind: schema.DoneKind(w.Kind), Text: w.Text, URL: w.URL, At: w.At, Title: w.Title})
	}
	row.MergedPRs, row.UnmergedPRs = it.pullRequestNames()
	row.Label = it.label()
	if !state.Working() {
		row.Remaining = d.End.Remaining
	}
	row.Now = j.stateNow(it, row, wait)
	next, reasons := j.next(it, row)
	row.Next, row.NextWhy, row.Reasons = next, sentencesOf(reasons), codesOf(reasons)

	row.Done = doneSince(row.Done, since)
	if row.DoneSince.Before(since) {
		row.DoneSince = time.Time{}
	}
	row.Edited = it.editedSince(since)
	return row
}

// ask is the first request. One that only points at something gets the session's title or first commit beside it.
func (it *Case) ask() string {
	first := it.Digest.First
	about := it.Digest.Title
	if !it.DerivedName {
		about = cmp.Or(about, it.Name)
	}
	if i := slices.IndexFunc(it.Done, func(w event.Work) bool { return w.Kind == event.Commit }); i >= 0 && !strings.Contains(about, " ") {
		about = cmp.Or(it.Done[i].Text, about)
	}
	if !first.Pointer || !strings.Contains(about, " ") || strings.HasPrefix(first.Text, about) {
		return first.Line
	}
	return first.Line + " (" + about + ")"
}

// editedSince names each edited file once. A pattern is named only if no file is.
func (it *Case) editedSince(since time.Time) []string {
	var files, patterns []string
	seen := map[string]bool{}
	for _, e := range it.Edits {
		if seen[e.Name] || !e.At.IsZero() && e.At.Before(since) {
			continue
		}
		seen[e.Name] = true
		if e.Pattern {
			patterns = append(patterns, e.Name)
		} else {
			files = append(files, e.Name)
		}
	}
	if len(files) == 0 {
		return patterns
	}
	return files
}

func (it *Case) where() schema.Where {
	w := schema.Where{Repo: it.Checkout.Name(), Worktree: it.Checkout.Worktree, Branch: it.Checkout.Branch, Pane: it.Whereabouts.Pane, PaneServer: it.Whereabouts.Server}
	w.PID, w.TTY, w.App = it.Whereabouts.PID, it.Whereabouts.TTY, it.Whereabouts.App
	if w.App+w.TTY == "" && it.Live != agent.Dead {
		w.App = it.Digest.App
	}
	if b := it.OwnBranch; b != nil {
		w.Branch, w.Uncommitted, w.Unpushed = cmp.Or(w.Branch, b.Name), new(len(b.Dirty)), new(b.Unpushed)
	}
	return w
}

// incompleteBefore says since when the work of a session and its children is complete, or zero if all of it is.
func (it *Case) incompleteBefore() (since time.Time) {
	for _, member := range it.Family() {
		if member.Digest.DoneSince.After(since) {
			since = member.Digest.DoneSince
		}
	}
	return since
}

func doneSince(list []schema.Done, since time.Time) []schema.Done {
	return slices.DeleteFunc(list, func(d schema.Done) bool { return !d.At.IsZero() && d.At.Before(since) })
}

// RejudgeSaved judges again a row of another host's report, which was made at this time. Done keeps what lies within the period.
func (j Judge) RejudgeSaved(row schema.Session, made time.Time) schema.Session {
	row.Label = cmp.Or(row.Label, savedLabel(row))      // an older sweep gives none
	if row.MergedPRs == nil && row.UnmergedPRs == nil { // nor these
		saved := NewCase(&agent.Session{})
		for _, d := range row.Done {
			saved.Done = append(saved.Done, event.Work{Kind: event.WorkKind(d.Kind), Text: d.Text, At: cmp.Or(d.At, made, j.Now)})
		}
		row.MergedPRs, row.UnmergedPRs = saved.pullRequestNames()
	}
	row.Done = doneSince(row.Done, j.Since)
	if j.IsOld(made) && row.Next == schema.NextClose {
		reasons := []reason{{code: schema.ReasonOldReport}}
		row.Next, row.NextWhy, row.Reasons = schema.NextReview, sentencesOf(reasons), codesOf(reasons)
	}
	return row
}

// IsOld reports whether another host's report is too old to prove anything.
func (j Judge) IsOld(made time.Time) bool { return j.Now.Sub(made) > j.Stale }
