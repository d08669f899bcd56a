package judge

import (
	"cmp"
	"regexp"
	"strings"
	"sync"
)

// Unquoted returns a row with nothing that came from a conversation. It names
// what is kept, so that a new field is left out until someone decides.
func Unquoted(s Session) Session {
	handle := cmp.Or(ShortID(s.ID), s.Ref)
	kept := Session{
		Agent: s.Agent, ID: s.ID, Ref: s.Ref, Kind: s.Kind, Host: s.Host,
		Name: handle, Label: handle, NameDerived: true,
		Live: s.Live, State: s.State, Now: string(s.State), LastActivity: s.LastActivity,
		Identity: Identity{By: s.Identity.By, Uncertain: s.Identity.Uncertain},
		Project:  s.Project, Matched: s.Matched, Where: s.Where.unquoted(), Transcript: s.Transcript,
		DoneSince: s.DoneSince, Edited: s.Edited, MergedPRs: s.MergedPRs, UnmergedPRs: s.UnmergedPRs,
		OpenTasks: make([]string, len(s.OpenTasks)), // their number stays
		Next:      s.Next, NextWhy: s.NextWhy, Resume: s.Resume, Attach: s.Attach, Model: s.Model,
	}
	for _, d := range s.Done {
		kept.Done = append(kept.Done, d.unquoted())
	}
	for _, sub := range s.Subagents {
		kept.Subagents = append(kept.Subagents, sub.unquoted())
	}
	if w := s.Waiting; w != nil {
		kept.Waiting = &Waiting{Kind: w.Kind, Since: w.Since, Uncertain: w.Uncertain, Withheld: w.Withheld || len(w.Prompts) > 0}
		if s.State == StateWaiting {
			kept.Now = "waiting " + w.Kind.plain()
		}
	}
	if s.Stuck != nil {
		kept.Stuck = &Stuck{Kind: s.Stuck.Kind, Why: s.Stuck.Kind.plain()}
	}
	return kept
}

func (w Where) unquoted() Where {
	return Where{
		Repo: w.Repo, Worktree: w.Worktree, Branch: w.Branch, Uncommitted: w.Uncommitted, Unpushed: w.Unpushed,
		Pane: w.Pane, PaneServer: w.PaneServer, PID: w.PID, TTY: w.TTY, App: w.App,
	}
}

func (d Done) unquoted() Done {
	kept := Done{Kind: d.Kind, URL: bareLink(d.URL), At: d.At}
	switch d.Kind {
	case DonePush, DonePROpened, DonePRMerged, DoneIssue, DoneComment, DoneDoc: // a branch, a number or a file
		kept.Text = d.Text
	}
	return kept
}

var numberedLink = sync.OnceValue(func() *regexp.Regexp {
	const kinds = `pulls?|pull-?requests?|merge_requests|issues?|browse|story|tickets?|work_items|edit`
	return regexp.MustCompile(`^([^?#]*?/(?:` + kinds + `)/(?:[A-Za-z][A-Za-z0-9]*-)?\d+)(?:(#[a-z_-]+\d+)$|[/?#]|$)`)
})

// bareLink returns a link as far as the number of its PR or issue, or nothing: a tracker can spell out a title in it.
func bareLink(link string) string {
	if m := numberedLink().FindStringSubmatch(link); m != nil {
		return m[1] + m[2]
	}
	return ""
}

// unquoted keeps only an id that a machine made up. Another can hold the name that the parent gave its child.
func (s Subagent) unquoted() Subagent {
	id := ShortID(s.ID)
	if strings.Contains(s.ID, ".") || strings.Trim(id, "0123456789abcdef") != "" {
		id = ""
	}
	return Subagent{ID: id, Name: id, State: s.State}
}

// UnquotedBranch is Unquoted for a branch.
func UnquotedBranch(b Branch) Branch {
	return Branch{
		Repo: b.Repo, Branch: b.Branch, Worktree: b.Worktree, Host: b.Host, Status: b.Status,
		Uncommitted: b.Uncommitted, Unpushed: b.Unpushed, Commits: b.Commits, Files: b.Files,
		LastCommit: LastCommit{At: b.LastCommit.At}, PR: b.PR.unquoted(), Sessions: b.Sessions, LastActivity: b.LastActivity,
		Next: b.Next, NextWhy: b.NextWhy, Resume: b.Resume, Remove: b.Remove, Deletes: b.Deletes,
	}
}

func (pr PR) unquoted() PR { return PR{Number: pr.Number, URL: bareLink(pr.URL)} }

// UnquotedOutcome is Unquoted for an outcome, which then goes by its branch.
func UnquotedOutcome(o Outcome) Outcome {
	return Outcome{
		Project: o.Project, Title: o.Branch, Standing: o.Standing, Branch: o.Branch, OnDefault: o.OnDefault, PR: o.PR.unquoted(),
		Commits:  make([]string, len(o.Commits)), // their number stays
		Sessions: o.Sessions, Uncertain: o.Uncertain, At: o.At, Host: o.Host,
	}
}
