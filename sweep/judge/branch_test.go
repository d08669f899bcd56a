package judge

import (
	"testing"

	"sweep/digest/event"
	"sweep/resolve/git"
	"sweep/resolve/work"
)

var (
	mainCheckout = git.Checkout{Repo: "/api", Worktree: "/api"}
	worktree     = git.Checkout{Repo: "/api", Worktree: "/wt"}
)

func in(c git.Checkout) change { return func(it *Case) { it.Checkout = c } }

func committedOn(branch string) change {
	return func(it *Case) { it.Branches = append(it.Branches, branch) }
}

func recordedOn(branch string) change { return func(it *Case) { it.Digest.Branch = branch } }

func TestWhoOwnsABranch(t *testing.T) {
	linked := work.Branch{Repository: mainCheckout, Worktree: worktree, Name: "topic"}
	bare := work.Branch{Repository: mainCheckout, Name: "topic"}
	main := work.Branch{Repository: mainCheckout, Worktree: mainCheckout, Name: "main",
		IsDefault: true, Dirty: []string{"a.go"}, Unpushed: 1, LastCommit: ago(9)}
	pushedMain := main
	pushedMain.Unpushed = 0
	for name, c := range map[string]struct {
		branch  work.Branch
		changes []change
		want    bool
	}{
		"it ran in the worktree":         {linked, when(in(worktree), dead), true},
		"it edited there":                {linked, when(in(mainCheckout), edited("/wt", "b.go", 9)), true},
		"it edited elsewhere":            {linked, when(in(mainCheckout), edited("/api", "b.go", 9)), false},
		"it committed on it":             {bare, when(in(mainCheckout), committedOn("topic")), true},
		"it committed on a namesake":     {bare, when(committedOn("topic")), false},
		"it ended on it":                 {bare, when(in(mainCheckout), recordedOn("topic"), dead), true},
		"it has since moved on":          {bare, when(in(mainCheckout), recordedOn("topic")), false},
		"it has no folder":               {bare, nil, false},
		"it runs in the main checkout":   {main, when(in(mainCheckout)), true},
		"it passed through":              {main, when(in(mainCheckout), recordedOn("main"), edited("/api", "b.go", 9), dead), false},
		"it left an edit there":          {main, when(in(mainCheckout), edited("/api", "a.go", 9), dead), true},
		"it made the unpushed commit":    {main, when(in(mainCheckout), committedOn("main"), dead), true},
		"it committed there long before": {main, when(in(mainCheckout), committedOn("main"), dead, quietFor(60)), false},
		"it began after that commit": {main,
			when(in(mainCheckout), committedOn("main"), dead, func(it *Case) { it.Digest.Created = ago(6) }), false},
		"all that it committed was pushed": {pushedMain, when(in(mainCheckout), committedOn("main"), dead), false},
	} {
		if got := len(WithSessions(c.branch, []*Case{caseOf(c.changes...)}).Sessions) > 0; got != c.want {
			t.Errorf("%s: want %v", name, c.want)
		}
	}
}

func TestTheNextStepOfABranch(t *testing.T) {
	live, ended := []*Case{caseOf()}, []*Case{caseOf(dead)}
	for want, h := range map[string]BranchSessions{
		"save: 1 uncommitted file, 2 unpushed commits": {work.Branch{Status: work.Uncommitted,
			Dirty: []string{"a"}, Unpushed: 2}, ended},
		"save: 2 stashes": {work.Branch{Status: work.Merged, Stashes: 2, HasRecentStash: true}, nil},
		"leave: merged into your local main, which is not pushed":                   {work.Branch{Status: work.Unpushed, Unpushed: 1, InLocalDefault: "main"}, nil},
		"save: 1 unpushed commit, on no branch, in a worktree whose folder is gone": {work.Branch{Status: work.Unpushed, Unpushed: 1, Worktree: git.Checkout{Gone: true}}, nil},
		"leave: git cannot read this worktree":                                      {work.Branch{Status: work.Unknown, Worktree: git.Checkout{Unregistered: true}}, nil},
		"save: 3 unpushed commits": {work.Branch{Status: work.Unpushed, Unpushed: 3, Repository: mainCheckout, Worktree: mainCheckout},
			[]*Case{caseOf(unsaved(work.Unsaved{In: mainCheckout}), unsaved(work.Unsaved{In: worktree, Files: 1})), caseOf(dead, unsaved(work.Unsaved{In: mainCheckout, Commits: 3}))}},
		"leave: 3 unpushed commits, and a session is live in it": {work.Branch{Status: work.Unpushed, Unpushed: 3, Repository: mainCheckout, Worktree: mainCheckout},
			[]*Case{caseOf(unsaved(work.Unsaved{In: mainCheckout, Commits: 3}))}},
		"leave: 1 uncommitted file, and a session is live in it": {work.Branch{Status: work.Uncommitted,
			Dirty: []string{"a"}, Worktree: worktree}, live},
		"leave: pushed":                                   {work.Branch{Status: work.Pushed}, live},
		"leave: git did not answer":                       {work.Branch{Status: work.Unknown, Removal: &work.Removal{}}, nil},
		"remove: merged, and nothing in it would be lost": {work.Branch{Status: work.Merged, Removal: &work.Removal{}}, ended},
		"leave: merged, but a session is live in it":      {work.Branch{Status: work.Merged, Removal: &work.Removal{}}, live},
		"leave: merged, but a session is to be resumed in it": {work.Branch{Status: work.Merged, Worktree: worktree, Removal: &work.Removal{}},
			[]*Case{caseOf(dead, in(worktree), func(it *Case) { it.Digest.End.Turn = event.Open })}},
		"leave: merged, but it is locked":                     {work.Branch{Status: work.Merged, WhyKept: "it is locked"}, nil},
		"leave: merged, but it was not proven safe to remove": {work.Branch{Status: work.Merged}, nil},
	} {
		row := h.Row()
		if got := string(row.Next) + ": " + row.NextWhy; got != want || (row.Commits == nil) != (h.Status == work.Unknown) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestThePROfABranch(t *testing.T) {
	opened := func(text, branch string) change {
		return func(it *Case) {
			it.Done = append(it.Done, event.Work{Kind: event.PROpened, Text: text, Branch: branch})
		}
	}
	linked := func(it *Case) { it.Digest.LinkedPR = "PR #3" }
	for i, c := range []struct {
		changes []change
		want    int
	}{
		{when(opened("PR #1", "topic"), opened("PR #2", "other"), did(event.Issue, "#4", 1)), 1}, {when(opened("PR #1", "")), 0}, {when(linked), 0},
		{when(opened("PR #1", ""), opened("PR #2", "other"), recordedOn("topic"), did(event.Issue, "#4", 1)), 1},
		{when(linked, recordedOn("topic")), 3},
	} {
		if got := (BranchSessions{work.Branch{Name: "topic"}, []*Case{caseOf(c.changes...)}}).Row().PR.Number; got != c.want {
			t.Errorf("case %d: got %d", i, got)
		}
	}
}
