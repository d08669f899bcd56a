package work_test

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"sweep/digest/event"
	"sweep/resolve/agent"
	"sweep/resolve/git"
	"sweep/resolve/work"
	"sweep/sweep/judge"
	"sweep/sweep/schema"
)

// The judge imports this package, so the stories reach it from here.
func init() { work.Judge = judgeSessions }

// judgeSessions judges each session as one that has delivered its last request, and then its branches and outcomes.
func judgeSessions(r *work.Repositories, sessions []*work.SessionWork, now time.Time) (v work.Verdicts) {
	j := judge.Judge{Now: now, Stall: time.Hour, Stale: 1000 * time.Hour, Since: now.AddDate(0, 0, -30)}
	var cases []*judge.Case
	for i, s := range sessions {
		it := judge.NewCase(&agent.Session{ID: fmt.Sprint("session ", i), Live: agent.Alive, Started: s.Since})
		it.Digest.Created, it.Digest.LastActivity, it.Digest.End.Turn = s.Since, s.Until, event.Over
		it.Digest.End.Delivery.Published, it.Digest.First.Text = true, "Round it"
		it.Surroundings = judge.Surroundings{Checkout: s.Own, Linked: git.IsLinked(s.Own), RemovedOwnWorktree: true, Edits: s.FileEdits, Done: s.Done, Branches: s.Branches}
		if it.Findings = r.Inspect(s); j.MayBeSafeToClose(it) {
			it.Findings = r.InspectHidden(s, it.Findings)
		}
		if s.Own.OnDisk() && r.ReadWorktree(s.Own).Status != work.Unknown {
			it.OwnBranch = new(r.ReadWorktree(s.Own))
		}
		cases = append(cases, it)
	}
	hosts := map[string]work.CodeHost{}
	for _, c := range r.Known() {
		hosts[c.Repo] = r.CodeHost(c)
	}
	judge.GatherPullRequests(cases, hosts)
	var branches []schema.Branch
	for _, c := range r.Known() {
		listing, _ := r.Branches(c, work.Query{}) // a failure shows in the rows
		for _, b := range listing.Branches {
			branches = append(branches, judge.WithSessions(b, cases).Row())
		}
	}
	outcomes, _ := j.Outcomes(cases)
	for i, it := range cases {
		row := j.Row(it)
		v.Disagreements = append(v.Disagreements, disagreements(it, row, branches, outcomes)...)
		if i == 0 {
			v.IsSafeToClose, v.Why = row.Next == schema.NextClose, row.NextWhy
			it.Live, it.MayBeAbandoned = agent.Dead, true
			if ended := j.Row(it); ended.Stuck != nil {
				_, v.LooseEnd, _ = strings.Cut(ended.Stuck.Why, "and left ")
			}
		}
	}
	return v
}

// disagreements compares a session's row with the branches and the outcomes of the same report.
func disagreements(it *judge.Case, row schema.Session, branches []schema.Branch, outcomes []schema.Outcome) (list []string) {
	require := func(so bool, format string, args ...any) {
		if !so && it.Findings.Failure == "" {
			list = append(list, row.ID+": "+fmt.Sprintf(format, args...))
		}
	}
	isUnsaved := func(b schema.Branch) bool {
		return b.Status == work.Uncommitted || b.Status == work.Unpushed || b.Stashes > 0
	}
	outcomes = slices.DeleteFunc(slices.Clone(outcomes), func(o schema.Outcome) bool { return !slices.Contains(o.Sessions, row.ID) })
	isOpen := func(o schema.Outcome) bool { return o.Standing != schema.StandingDone && !o.Reverted }
	for _, b := range branches {
		if b.Worktree == row.Where.Worktree && b.Status != work.Unknown && row.Where.Unpushed != nil {
			require(*b.Unpushed == *row.Where.Unpushed && *b.Uncommitted == *row.Where.Uncommitted, "its counts are not those of its branch")
			require(!it.Linked || row.Next != schema.NextClose || b.Status == work.Merged || b.Status == work.Pushed || row.Reasons[0] != schema.ReasonPushed,
				"it is safe to close, and its worktree is %s", b.Status)
		}
	}
	for _, c := range it.Findings.Changes {
		mayBeAnothers := c.Edit != nil && c.Edit.MayBeNoChange
		switch c.Where {
		case work.Uncommitted, work.Stashed, work.Unpushed:
			require(row.Next != schema.NextClose || c.NoRemote, "it is safe to close, and %s%s is %s", c.File, c.Subject, c.Where)
			require(slices.ContainsFunc(branches, isUnsaved), "%s%s is %s, and no branch is to be saved", c.File, c.Subject, c.Where)
			require(slices.ContainsFunc(outcomes, isOpen) || mayBeAnothers, "%s%s is %s, and all its work is done", c.File, c.Subject, c.Where)
		case work.Pushed:
			require(slices.ContainsFunc(outcomes, isOpen) || mayBeAnothers, "%s is only pushed, and all its work is done", c.Subject)
		}
	}
	if len(row.Reasons) > 0 && row.Reasons[0] == schema.ReasonMerged {
		require(!slices.ContainsFunc(outcomes, isOpen) || len(row.UnmergedPRs) > 0, "it is merged, and not done")
	}
	return list
}
