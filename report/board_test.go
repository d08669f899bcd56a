package report

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"sweep/resolve/agent"
	"sweep/sweep"
	"sweep/sweep/judge"
)

var update = flag.Bool("update", false, "rewrite the expected boards")

// fleet has every kind of row that the board draws.
func fleet() *sweep.Report {
	now := time.Date(2026, 12, 25, 9, 0, 0, 0, time.UTC)
	r := &sweep.Report{GeneratedAt: now, Host: "devbox"}
	add := func(name string, state judge.State, next judge.Next, why string) *judge.Session {
		n := len(r.Sessions) + 1
		r.Sessions = append(r.Sessions, judge.Session{
			Agent: "claude", ID: fmt.Sprintf("id%02d", n), Label: name, Project: "billing-service", State: state, Next: next, NextWhy: why,
			Now: "its state now", LastActivity: now.Add(-time.Duration(n) * time.Minute), Where: judge.Where{Pane: fmt.Sprintf("w:%d.0", n)},
		})
		return &r.Sessions[n-1]
	}
	commit := []judge.Done{{Kind: judge.DoneCommit, Text: "Fix"}}
	add("Ledger refunds", judge.StateWaiting, judge.NextAnswer, "").Waiting = &judge.Waiting{
		Kind: judge.WaitAsked, Since: now.Add(-3 * time.Hour), Context: "The old refunds are untouched.",
		Prompts: []judge.Prompt{{Text: "Which of the twelve thousand refunds in the old tables should I migrate to the ledger?",
			Options: []string{"All", "None"}}},
	}
	add("Void duplicates", judge.StateWaiting, judge.NextAnswer, "").Waiting = &judge.Waiting{Kind: judge.WaitPermission,
		Prompts: []judge.Prompt{{Text: "make void", Command: true}}}
	add("Wording unknown", judge.StateWaiting, judge.NextAnswer, "").Live = agent.Unknown
	add("Tax tables", judge.StateEnded, judge.NextResume, "").Resume = "cd ~/src/billing && claude --resume id04"
	add("No command", judge.StateEnded, judge.NextResume, "")
	guess := add("Guessed crash", judge.StateEnded, judge.NextResume, "")
	guess.Resume, guess.Identity.Uncertain = "pi --session id06", "a guess"
	add("Import", judge.StateBusy, judge.NextCheck, "").Stuck = &judge.Stuck{Why: "nothing written for 2 h"}
	add("Unreadable", judge.StateUnknown, judge.NextCheck, "nothing readable says what it is doing")
	add("Checkout retries", judge.StateIdle, judge.NextClose, "its work is pushed").Done = commit
	open := add("Rounding", judge.StateIdle, judge.NextClose, "not seen merged: PR #7")
	open.Done, open.UnmergedPRs = commit, []string{"PR #7"}
	add("Empty", judge.StateIdle, judge.NextClose, "nothing was ever typed")
	for i := range 6 {
		add(fmt.Sprint("Review module ", i), judge.StateIdle, judge.NextReview, "1 unpushed commit").Done = commit
	}
	add("Migration", judge.StateIdle, judge.NextReview, "it says that something is left").Remaining = "I migrated 2 of the 5 endpoints."
	r.Sessions[len(r.Sessions)-1].Waiting = &judge.Waiting{Kind: judge.WaitOffered, Prompts: []judge.Prompt{{Text: "Want me to also add a test?"}}}
	add("A name that is too long for a narrow window", judge.StateBusy, judge.NextLeave, "").Identity.Uncertain = "a guess"
	add("Far away", judge.StateBusy, judge.NextLeave, "").Host = "box"
	add("Yesterday", judge.StateEnded, judge.NextLeave, "").Done = commit
	r.Leftovers = []sweep.Leftover{{Agent: "gajae", Kind: "worker", Name: "team/worker-2", Why: "its process is gone"}}
	r.Overlaps = []judge.Overlap{{Kind: judge.OverlapFile, Repo: "billing", Files: []string{"invoice.go"}, Branches: []string{"currency", "void"}}}
	r.Branches = []judge.Branch{
		{Repo: "billing", Branch: "currency", Worktree: "~/wt/currency", Next: judge.NextSave, NextWhy: "1 unpushed commit",
			LastActivity: now.Add(-72 * time.Hour), Resume: "claude --resume id99"},
		{Repo: "billing", Branch: "typo", Worktree: "~/wt/typo", Next: judge.NextRemove, Remove: "git -C ~/billing worktree remove ~/wt/typo"},
	}
	r.Gaps = []sweep.Gap{{Name: "pid 7", Why: "it maps to no session"}, {Name: "pid 8", Why: "it maps to no session"}}
	return r
}

// The expected boards are in testdata. "go test ./report -update" rewrites them.
func TestTheBoardInEachWindow(t *testing.T) {
	for _, o := range []Options{{Width: 80, Height: 12}, {Width: 80, Height: 32}, {Width: 80, Height: 40},
		{Width: 120, Height: 70}, {Width: 40, Height: 44}, {Width: 80, Color: true}} {
		file := fmt.Sprintf("testdata/board-%dx%d.txt", o.Width, o.Height)
		got := strings.ReplaceAll(board(fleet(), o), "\x1b", "␛")
		if *update {
			if err := os.WriteFile(file, []byte(got), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		want, err := os.ReadFile(file)
		if diff := cmp.Diff(string(want), got); err != nil || diff != "" {
			t.Errorf("%s (error: %v):\n%s", file, err, diff)
		}
	}
}

// Only questions and resume commands may make a board taller than its window, and they are always whole.
func TestTheBoardFitsEveryHeightThatItCan(t *testing.T) {
	least := strings.Count(board(fleet(), Options{Width: 80, Height: 1}), "\n")
	for height := 1; height < 70; height++ {
		got := board(fleet(), Options{Width: 80, Height: height})
		if lines := strings.Count(got, "\n"); lines > max(least, height-1) {
			t.Errorf("%d lines in a window of %d", lines, height)
		}
		for _, whole := range []string{"to the ledger?", "make void", "claude --resume id04"} {
			if !strings.Contains(strings.Join(strings.Fields(got), " "), whole) {
				t.Errorf("%q is missing at a height of %d", whole, height)
			}
		}
	}
}

func TestAnEmptyBoardIsOneLine(t *testing.T) {
	if got := board(&sweep.Report{Host: "devbox"}, Options{}); got != "0 sessions on devbox.\n" {
		t.Errorf("got %q", got)
	}
}

func TestTheLineAndThePageAgreeOnWhatIsStuck(t *testing.T) {
	if line, page := statusLine(fleet()), page(fleet(), compose(fleet(), false), nil); !strings.Contains(line, " 6 stuck") ||
		!strings.Contains(page, ">6 stuck<") {
		t.Errorf("got %s and\n%s", line, page)
	}
}
