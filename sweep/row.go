package sweep

import (
	"cmp"
	"slices"
	"time"

	"sweep/digest"
)

// row judges one session. Done and Edited show only what is newer than since, but all of it is judged.
func (j judge) row(it *item, since time.Time) Session {
	d := it.digest
	state, wait := j.state(it)
	row := Session{
		Agent: it.Agent, ID: it.ID, Name: cmp.Or(it.Name, d.Title), Ref: it.Ref, Kind: cmp.Or(it.Kind, d.Kind),
		Live: it.Live, State: state, Identity: Identity{it.By, it.Uncertain},
		Ask: d.First.Line, LatestAsk: d.Latest.Line, Project: it.checkout.Name(), Where: it.where(),
		OpenTasks: slices.Clone(d.OpenTasks), Subagents: j.subagents(it), LastActivity: it.lastActivity(),
		Stuck: j.stuck(it, state), Transcript: it.Source.Path,
	}
	if wait.Kind != "" {
		row.Waiting = &Waiting{Kind: WaitKind(wait.Kind), Since: cmp.Or(wait.Since, row.LastActivity), Uncertain: wait.Uncertain, Context: wait.Context}
		for _, p := range wait.Prompts {
			row.Waiting.Prompts = append(row.Waiting.Prompts, Prompt{p.Text, slices.Clone(p.Options), p.Command})
		}
	}
	row.Done, row.DoneSince = it.done()
	row.Now = j.stateNow(it, row, wait)
	row.Next, row.NextWhy = next(it, row)

	row.Done = doneSince(row.Done, since)
	if row.DoneSince.Before(since) {
		row.DoneSince = time.Time{}
	}
	seen := map[string]bool{}
	for _, e := range it.edits {
		if !seen[e.name] && !cmp.Or(e.At, row.LastActivity).Before(since) {
			seen[e.name], row.Edited = true, append(row.Edited, e.name)
		}
	}
	return row
}

func (it *item) where() Where {
	w := Where{Repo: it.checkout.Name(), Worktree: it.checkout.Worktree, Branch: cmp.Or(it.checkout.Branch, it.git.Branch), Pane: it.pane, PaneServer: it.server}
	if it.git.Failure == "" {
		w.Uncommitted, w.Unpushed = new(it.git.Uncommitted), new(it.git.Unpushed)
	}
	return w
}

// done gathers the work of a session and its children, oldest first, and says since when it is complete.
func (it *item) done() (list []Done, since time.Time) {
	for _, member := range it.family() {
		if member.digest.DoneSince.After(since) {
			since = member.digest.DoneSince
		}
		for _, w := range member.digest.Done {
			if w.Kind == digest.Doc {
				if i := slices.IndexFunc(it.edits, func(e edit) bool { return e.Path == w.Text }); i >= 0 {
					w.Text = it.edits[i].name
				}
			}
			isRepeat := member != it && slices.ContainsFunc(list, func(d Done) bool { return d.Kind == DoneKind(w.Kind) && d.Text == w.Text && d.URL == w.URL })
			if !isRepeat && (member == it || w.Kind != digest.Task) { // a child's task list is its own scaffolding
				list = append(list, Done{DoneKind(w.Kind), w.Text, w.URL, cmp.Or(w.At, member.digest.LastActivity)})
			}
		}
	}
	slices.SortStableFunc(list, func(a, b Done) int { return a.At.Compare(b.At) })
	return list, since
}

func doneSince(list []Done, since time.Time) []Done {
	return slices.DeleteFunc(list, func(d Done) bool { return !d.At.IsZero() && d.At.Before(since) })
}
