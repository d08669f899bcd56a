package judge

import (
	"testing"
	"time"

	"sweep/digest/event"
	"sweep/resolve/agent"
	"sweep/resolve/git"
	"sweep/resolve/work"
	"sweep/sweep/schema"
)

var (
	noon  = time.Date(2026, 12, 25, 12, 0, 0, 0, time.UTC)
	usual = Judge{Now: noon, Stall: 15 * time.Minute, Stale: 24 * time.Hour}
)

func ago(minutes time.Duration) time.Time { return noon.Add(-minutes * time.Minute) }

// A change turns the closable case into another.
type change func(*Case)

// caseOf returns a session for which every proof is true, after these changes.
func caseOf(changes ...change) *Case {
	it := NewCase(&agent.Session{ID: "s", Live: agent.Alive, Started: ago(6000)})
	it.Digest.LastActivity = ago(5)
	it.Digest.End.Turn, it.Digest.End.Gist, it.Digest.End.Delivery.Published = event.Over, "Rounded.", true
	it.Findings.Extent = work.HiddenFilesSeen
	for _, change := range changes {
		change(it)
	}
	return it
}

func rowOf(changes ...change) schema.Session { return usual.Row(caseOf(changes...)) }

// A table says what one aspect of the row is after each list of changes.
type table []struct {
	want    string
	changes []change
}

func when(changes ...change) []change { return changes }

func (cases table) check(t *testing.T, aspect func(schema.Session) string) {
	t.Helper()
	for i, c := range cases {
		if got := aspect(rowOf(c.changes...)); got != c.want {
			t.Errorf("case %d:\n got %s\nwant %s", i, got, c.want)
		}
	}
}

func turn(t event.Turn) change { return func(it *Case) { it.Digest.End.Turn = t } }

func status(s agent.Status) change { return func(it *Case) { it.Hint.Status = s } }

func quietFor(minutes time.Duration) change {
	return func(it *Case) { it.Digest.LastActivity = ago(minutes) }
}

func justStarted(it *Case) { it.Started = ago(1) }

func job(j event.Job, minutes time.Duration) change {
	j.Since = ago(minutes)
	return func(it *Case) { it.Digest.End.Jobs = append(it.Digest.End.Jobs, j) }
}

func wait(kind event.WaitKind, text string) event.Wait {
	return event.Wait{Kind: kind, Prompts: []event.Prompt{{Text: text, Command: kind == event.Permission}}}
}

func prompt(kind event.WaitKind, text string) change {
	return func(it *Case) { it.Digest.End.Prompt = wait(kind, text) }
}

func likelyPermission(text string) change {
	return func(it *Case) { it.Digest.End.Likely = wait(event.Permission, text) }
}

func closing(kind event.WaitKind, text string) change {
	return func(it *Case) { it.Digest.End.Closing = wait(kind, text) }
}

func blockedOn(kind event.WaitKind) change {
	return func(it *Case) { it.Hint.Status, it.Hint.Wait.Kind = agent.Blocked, kind }
}

func running(command string) change {
	return func(it *Case) {
		it.Digest.End.Turn = event.Open
		it.Digest.End.Pending = []event.Call{{Kind: event.ShellCall, Subject: command, At: ago(5), Started: true}}
	}
}

func child(changes ...change) change {
	return func(it *Case) { it.Children = append(it.Children, caseOf(changes...)) }
}

func did(kind event.WorkKind, text string, minutes time.Duration) change {
	return func(it *Case) { it.Done = append(it.Done, event.Work{Kind: kind, Text: text, At: ago(minutes)}) }
}

func edited(worktree, name string, minutes time.Duration) change {
	return func(it *Case) {
		e := &event.Edit{Path: worktree + "/" + name, At: ago(minutes), Pattern: name == "*"}
		it.Edits = append(it.Edits, work.Edit{Edit: e, In: &git.Checkout{Repo: "/api", Worktree: worktree}, Name: name})
	}
}

func dead(it *Case)      { it.Live = agent.Dead }
func crashed(it *Case)   { it.Live, it.Crashed, it.MayBeAbandoned = agent.Dead, true, true }
func blank(it *Case)     { it.Digest.End, it.Findings = event.Ending{}, work.Findings{} }
func unread(it *Case)    { it.WhyUnread = "unreadable" }
func obscured(it *Case)  { it.Digest.End.EndsInUnknownRecord = true }
func unmarked(it *Case)  { it.Digest.End.Unmarked = true }
func firmStart(it *Case) { it.StartWasRecorded = true }

// located says where the session's newest edit is, or adds a commit if it has made none.
func located(where work.Location, evidence work.Evidence) change {
	return func(it *Case) {
		c := work.Change{Where: where, Evidence: evidence, Repo: "/api", Hash: "1234567890"}
		if n := len(it.Edits); n > 0 {
			c.Edit, c.File, c.Repo, c.Hash = &it.Edits[n-1], it.Edits[n-1].Name, it.Edits[n-1].In.Repo, ""
		}
		it.Findings.Changes = append(it.Findings.Changes, c)
	}
}

func unsaved(u work.Unsaved) change {
	return func(it *Case) { it.Findings.Unsaved = append(it.Findings.Unsaved, u) }
}
