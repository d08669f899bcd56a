package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rivo/uniseg"

	"sweep/resolve/agent"
	"sweep/resolve/work"
	"sweep/sweep/schema"
)

func planning() *schema.Report {
	branch := func(name string, status work.Location, merges work.Merges, base string) schema.Branch {
		return schema.Branch{Repo: "api", Branch: name, Status: status, Merges: merges, Base: base, Into: "trunk", MatchedFiles: []string{"a.go"}}
	}
	r := &schema.Report{Hidden: schema.Hidden{Filter: []string{"a.go"}}, Branches: []schema.Branch{
		branch("done", work.Merged, "", ""), branch("clashes", work.Pushed, work.Conflict, ""), branch("doubt", work.Pushed, "", ""),
		branch("top", work.Pushed, work.Clean, "upper"), branch("dirty", work.Uncommitted, work.Clean, ""), branch("upper", work.Pushed, work.Clean, "lower"),
		branch("lower", work.Pushed, work.Clean, "hidden"), branch("yin", work.Pushed, work.Clean, "yang"), branch("yang", work.Pushed, work.Clean, "yin"),
	}}
	r.Branches[0].MatchedFiles, r.Branches[0].NextWhy = nil, "merged, but vite (pid 7) runs in it"
	r.Branches[1].Conflicts, r.Branches[1].Behind = []string{"0.go", "a.go"}, new(23)
	r.Branches[4].Uncommitted, r.Branches[4].Sessions, r.Branches[4].Worktree = new(2), []string{"idle", "busy"}, "~/wt/a|b"
	r.Sessions = []schema.Session{
		{ID: "idle", Label: "Idle one", Live: agent.Alive, State: schema.StateIdle},
		{ID: "busy", Label: "Busy one", Live: agent.Alive, State: schema.StateBusy, Next: schema.NextLeave},
	}
	return r
}

func TestBranchesComeInAnOrderInWhichTheyCanLand(t *testing.T) {
	var got []string
	for depth, b := range inLandingOrder(planning().Branches) {
		got = append(got, fmt.Sprint(b.Branch, depth))
	}
	if want := "lower0 upper1 top2 dirty0 doubt0 clashes0 done0 yin0 yang1"; strings.Join(got, " ") != want {
		t.Errorf("got %v", got)
	}
}

func TestTheTableInEachFormat(t *testing.T) {
	r := planning()
	for format, wanted := range map[Format][]string{
		Markdown: {"### api: 8 branches change a.go\n", "| Into trunk |", `| 2 uncommitted files | clean | Busy one (at work) and 1 more | \~/wt/a\|b |`,
			"| CONFLICT in 2 files; 23 behind | no session | conflicts in a.go, 0.go |", "| └─ **top** | pushed | after upper |", "| pushed | unknown |", "stays: vite (pid 7)"},
		HTML:     {`<td class="stuck">CONFLICT in 2 files; 23 behind</td>`},
		Board:    {"api: 8 branches change a.go\n  BRANCH   STATE                INTO trunk\n", "\n      Busy one (at work) and 1 more, ~/wt/a|b\n"},
		Branches: {"INTO trunk                      SESSION\n"},
	} {
		var out strings.Builder
		if err := Write(&out, r, Options{Format: format}); err != nil {
			t.Fatal(err)
		}
		for _, want := range wanted {
			if !strings.Contains(out.String(), want) {
				t.Errorf("%s lacks %q:\n%s", format, want, out.String())
			}
		}
	}
}

func TestTheTableFitsEveryWidthAndLosesNoWord(t *testing.T) {
	for width := 36; width < 130; width += 7 {
		out := terminal(branchesOnly(planning()), width, false)
		for line := range strings.Lines(out) {
			if uniseg.StringWidth(strings.TrimSuffix(line, "\n")) > width || strings.Contains(line, "…") {
				t.Fatalf("at %d columns:\n%s", width, out)
			}
		}
	}
}

func TestWhoConflictsWithWhom(t *testing.T) {
	for pairs, want := range map[string]string{
		"": "a, b and c conflict with each other", "ab ac bc": "a, b and c conflict with each other",
		"ab bc": "b conflicts with a and c", "ab cd": "a conflicts with b; c conflicts with d",
	} {
		o := schema.Overlap{OnSameLines: []string{"a", "b", "c"}}
		for pair := range strings.FieldsSeq(pairs) {
			o.Conflicts = append(o.Conflicts, strings.Split(pair, ""))
		}
		if got := plainOf(whoConflicts(o)); got != want {
			t.Errorf("%s: got %q", pairs, got)
		}
	}
}

func TestTheCallersFilesNameEveryOwner(t *testing.T) {
	r := planning()
	r.Self = &schema.Self{ID: "me", Branches: []string{"mine"}}
	overlap := func(file string, branches ...string) schema.Overlap {
		return schema.Overlap{Kind: schema.OverlapFile, Repo: "api", Files: []string{file}, Sessions: []string{"me"}, Branches: append(branches, "mine")}
	}
	r.Overlaps = []schema.Overlap{overlap("a.go", "top", "clashes", "dirty", "hidden"), overlap("b.go", "top")}
	r.Overlaps[0].Conflicts, r.Overlaps[1].NotCompared = [][]string{{"clashes", "mine"}, {"dirty", "top"}}, true
	var got []string
	for _, line := range newComposer(r, true).callersFiles() {
		got = append(got, plainOf(line))
	}
	want := `dirty changes a.go with no conflict; Busy one (at work) and 1 more, ~/wt/a|b.
clashes CONFLICTS with you in a.go; no session.
top may conflict in b.go; changes a.go with no conflict; no session.
hidden changes a.go with no conflict.`
	if strings.Join(got, "\n") != want {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}
