package judge

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"sweep/sweep/schema"
)

// Unquoted returns a row with nothing that came from a conversation. It names
// what is kept, so that a new field is left out until someone decides.
func Unquoted(s schema.Session) schema.Session {
	handle := cmp.Or(schema.ShortID(s.ID), s.Ref)
	kept := schema.Session{
		Agent: s.Agent, ID: s.ID, Ref: s.Ref, Kind: s.Kind, Host: s.Host,
		Name: handle, Label: handle, NameDerived: true,
		Live: s.Live, State: s.State, Now: string(s.State), LastActivity: s.LastActivity,
		Identity: schema.Identity{By: s.Identity.By, Uncertain: s.Identity.Uncertain},
		Project:  s.Project, Matched: s.Matched, Where: unquotedWhere(s.Where), Transcript: s.Transcript,
		DoneSince: s.DoneSince, Edited: s.Edited, MergedPRs: s.MergedPRs, UnmergedPRs: s.UnmergedPRs,
		OpenTasks: make([]string, len(s.OpenTasks)), // their number stays
		Next:      s.Next, NextWhy: s.NextWhy, Resume: s.Resume, Attach: s.Attach, Model: s.Model,
	}
	for _, d := range s.Done {
		kept.Done = append(kept.Done, unquotedDone(d))
	}
	for _, sub := range s.Subagents {
		kept.Subagents = append(kept.Subagents, unquotedSubagent(sub))
	}
	if w := s.Waiting; w != nil {
		kept.Waiting = &schema.Waiting{Kind: w.Kind, Since: w.Since, Uncertain: w.Uncertain, Withheld: w.Withheld || len(w.Prompts) > 0}
		if s.State == schema.StateWaiting {
			kept.Now = "waiting " + DescribeWait(w.Kind)
		}
	}
	if s.Stuck != nil {
		kept.Stuck = &schema.Stuck{Kind: s.Stuck.Kind, Why: DescribeStuck(s.Stuck.Kind)}
	}
	return kept
}

func unquotedWhere(w schema.Where) schema.Where {
	return schema.Where{
		Repo: w.Repo, Worktree: w.Worktree, Branch: w.Branch, Uncommitted: w.Uncommitted, Unpushed: w.Unpushed,
		Pane: w.Pane, PaneServer: w.PaneServer, PID: w.PID, TTY: w.TTY, App: w.App,
	}
}

func unquotedDone(d schema.Done) schema.Done {
	kept := schema.Done{Kind: d.Kind, URL: bareLink(d.URL), At: d.At}
	switch d.Kind {
	case schema.DonePush, schema.DonePROpened, schema.DonePRMerged, schema.DoneIssue, schema.DoneComment, schema.DoneDoc: // a branch, a number or a file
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
func unquotedSubagent(s schema.Subagent) schema.Subagent {
	id := schema.ShortID(s.ID)
	if strings.Contains(s.ID, ".") || strings.Trim(id, "0123456789abcdef") != "" {
		id = ""
	}
	return schema.Subagent{ID: id, Name: id, State: s.State}
}

// UnquotedBranch is Unquoted for a branch.
func UnquotedBranch(b schema.Branch) schema.Branch {
	return schema.Branch{
		Repo: b.Repo, Branch: b.Branch, Worktree: b.Worktree, Host: b.Host, Status: b.Status,
		Uncommitted: b.Uncommitted, Unpushed: b.Unpushed, Commits: b.Commits, Files: b.Files,
		LastCommit: schema.LastCommit{At: b.LastCommit.At}, PR: unquotedPR(b.PR), Sessions: b.Sessions, LastActivity: b.LastActivity,
		Next: b.Next, NextWhy: b.NextWhy, Resume: b.Resume, Remove: b.Remove, Deletes: b.Deletes,
	}
}

func unquotedPR(pr schema.PR) schema.PR { return schema.PR{Number: pr.Number, URL: bareLink(pr.URL)} }

// UnquotedOutcome is Unquoted for an outcome, which then goes by its branch.
func UnquotedOutcome(o schema.Outcome) schema.Outcome {
	return schema.Outcome{
		Project: o.Project, Title: o.Branch, Standing: o.Standing, Branch: o.Branch, OnDefault: o.OnDefault, PR: unquotedPR(o.PR),
		Commits:  make([]string, len(o.Commits)), // their number stays
		Sessions: o.Sessions, Uncertain: o.Uncertain, At: o.At, Host: o.Host,
	}
}
