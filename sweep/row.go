package sweep

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"sweep/digest"
)

// row judges one session. Done and Edited show only what is newer than since, but all of it is judged.
func (j judge) row(it *item, since time.Time) Session {
	d := it.digest
	state, wait := j.state(it)
	row := Session{
		Agent: it.Agent, ID: it.ID, Name: cmp.Or(it.Name, d.Title), Ref: it.Ref, Kind: it.kind(),
		Live: it.Live, State: state, Identity: Identity{it.By, it.Uncertain},
		Ask: it.ask(), LatestAsk: d.Latest.Line, Project: it.checkout.Name(), Where: it.where(),
		DoneSince: it.doneSince(), OpenTasks: slices.Clone(d.OpenTasks), Subagents: j.subagents(it), LastActivity: it.lastActivity(),
		Stuck: j.stuck(it, state), Transcript: it.Source.Path,
	}
	if it.Traits.DerivedName {
		row.NameDerived, row.Title = true, d.Title
	}
	if wait.Kind != "" {
		row.Waiting = &Waiting{Kind: WaitKind(wait.Kind), Since: cmp.Or(wait.Since, row.LastActivity), Uncertain: wait.Uncertain, Context: wait.Context}
		for _, p := range wait.Prompts {
			row.Waiting.Prompts = append(row.Waiting.Prompts, Prompt{p.Text, slices.Clone(p.Options), p.Command})
		}
	}
	row.Now = j.stateNow(it, row, wait)
	row.Next, row.NextWhy = j.next(it, row)

	for _, w := range it.done {
		row.Done = append(row.Done, Done{Kind: DoneKind(w.Kind), Text: w.Text, URL: w.URL, At: w.At, Title: w.Title})
	}
	row.Done = doneSince(row.Done, since)
	if row.DoneSince.Before(since) {
		row.DoneSince = time.Time{}
	}
	row.Edited = it.editedSince(since)
	return row
}

// ask is the first request. One that only points at something gets the session's title or first commit beside it.
func (it *item) ask() string {
	first := it.digest.First
	about := it.digest.Title
	if !it.Traits.DerivedName {
		about = cmp.Or(about, it.Name)
	}
	if i := slices.IndexFunc(it.done, func(w digest.Work) bool { return w.Kind == digest.Commit }); i >= 0 && !strings.Contains(about, " ") {
		about = cmp.Or(it.done[i].Text, about)
	}
	if !first.Pointer || !strings.Contains(about, " ") || strings.HasPrefix(first.Text, about) {
		return first.Line
	}
	return first.Line + " (" + about + ")"
}

// editedSince names each edited file once. A pattern is named only if no file is.
func (it *item) editedSince(since time.Time) []string {
	var files, patterns []string
	seen := map[string]bool{}
	for _, e := range it.edits {
		if seen[e.name] || !e.At.IsZero() && e.At.Before(since) {
			continue
		}
		seen[e.name] = true
		if e.Pattern {
			patterns = append(patterns, e.name)
		} else {
			files = append(files, e.name)
		}
	}
	if len(files) == 0 {
		return patterns
	}
	return files
}

func (it *item) where() Where {
	w := Where{Repo: it.checkout.Name(), Worktree: it.checkout.Worktree, Branch: cmp.Or(it.checkout.Branch, it.git.Branch), Pane: it.pane, PaneServer: it.server}
	if it.gitAnswered {
		w.Uncommitted, w.Unpushed = new(it.git.Uncommitted), new(it.git.Unpushed)
	}
	return w
}

// doneSince says since when the work of a session and its children is complete, or zero if all of it is.
func (it *item) doneSince() (since time.Time) {
	for _, member := range it.family() {
		if member.digest.DoneSince.After(since) {
			since = member.digest.DoneSince
		}
	}
	return since
}

func doneSince(list []Done, since time.Time) []Done {
	return slices.DeleteFunc(list, func(d Done) bool { return !d.At.IsZero() && d.At.Before(since) })
}
