package judge

import (
	"testing"

	"sweep/digest"
	"sweep/resolve"
)

var (
	mainCheckout = resolve.Checkout{Repo: "/api", Worktree: "/api"}
	worktree     = resolve.Checkout{Repo: "/api", Worktree: "/wt"}
)

func in(c resolve.Checkout) change { return func(it *Case) { it.Checkout = c } }

func committedOn(branch string) change {
	return func(it *Case) { it.Branches = append(it.Branches, branch) }
}

func recordedOn(branch string) change { return func(it *Case) { it.Digest.Branch = branch } }

func TestWhoOwnsABranch(t *testing.T) {
	linked := resolve.Branch{Repository: mainCheckout, Worktree: worktree, Name: "topic"}
	bare := resolve.Branch{Repository: mainCheckout, Name: "topic"}
	main := resolve.Branch{Repository: mainCheckout, Worktree: mainCheckout, Name: "main",
		IsDefault: true, Dirty: []string{"a.go"}, Unpushed: 1, LastCommit: ago(9)}
	pushedMain := main
	pushedMain.Unpushed = 0
	for name, c := range map[string]struct {
		branch  resolve.Branch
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
		if got := len(Hold(c.branch, []*Case{caseOf(c.changes...)}).Owners) > 0; got != c.want {
			t.Errorf("%s: want %v", name, c.want)
		}
	}
}

func TestTheNextStepOfABranch(t *testing.T) {
	live, ended := []*Case{caseOf()}, []*Case{caseOf(dead)}
	for want, h := range map[string]Holding{
		"save: 1 uncommitted file, 2 unpushed commits": {resolve.Branch{Status: resolve.BranchUncommitted,
			Dirty: []string{"a"}, Unpushed: 2}, ended},
		"save: 1 unpushed commit; whether it was merged is unknown: large": {resolve.Branch{Status: resolve.BranchUnpushed,
			Unpushed: 1, Doubt: "large"}, nil},
		"leave: 1 uncommitted file, and a session is live in it": {resolve.Branch{Status: resolve.BranchUncommitted,
			Dirty: []string{"a"}}, live},
		"leave: pushed":                                   {resolve.Branch{Status: resolve.BranchPushed}, live},
		"leave: git did not answer":                       {resolve.Branch{Status: resolve.BranchUnknown, Removal: &resolve.Removal{}}, nil},
		"remove: merged, and nothing in it would be lost": {resolve.Branch{Status: resolve.BranchMerged, Removal: &resolve.Removal{}}, ended},
		"leave: merged, but a session is live in it":      {resolve.Branch{Status: resolve.BranchMerged, Removal: &resolve.Removal{}}, live},
		"leave: merged, but a session is to be resumed in it": {resolve.Branch{Status: resolve.BranchMerged, Worktree: worktree, Removal: &resolve.Removal{}},
			[]*Case{caseOf(dead, in(worktree), func(it *Case) { it.Digest.End.Turn = digest.Open })}},
		"leave: merged, but it is locked":                     {resolve.Branch{Status: resolve.BranchMerged, Kept: "it is locked"}, nil},
		"leave: merged, but it was not proven safe to remove": {resolve.Branch{Status: resolve.BranchMerged}, nil},
	} {
		row := h.Row()
		if got := string(row.Next) + ": " + row.NextWhy; got != want || (row.Commits == nil) != (h.Status == resolve.BranchUnknown) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestThePROfABranch(t *testing.T) {
	opened := func(text, branch string) change {
		return func(it *Case) {
			it.Done = append(it.Done, digest.Work{Kind: digest.PROpened, Text: text, Branch: branch})
		}
	}
	linked := func(it *Case) { it.Digest.LinkedPR = "PR #3" }
	for i, c := range []struct {
		changes []change
		want    int
	}{
		{when(opened("PR #1", "topic"), opened("PR #2", "other"), did(digest.Issue, "#4", 1)), 1}, {when(opened("PR #1", "")), 0}, {when(linked), 0},
		{when(opened("PR #1", ""), opened("PR #2", "other"), recordedOn("topic"), did(digest.Issue, "#4", 1)), 1},
		{when(linked, recordedOn("topic")), 3},
	} {
		if got := (Holding{resolve.Branch{Name: "topic"}, []*Case{caseOf(c.changes...)}}).Row().PR.Number; got != c.want {
			t.Errorf("case %d: got %d", i, got)
		}
	}
}
