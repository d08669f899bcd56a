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
	"sweep/sweep/judge"
	"sweep/sweep/schema"
)

var update = flag.Bool("update", false, "rewrite the expected boards")

// fleet has every kind of row that the board draws.
func fleet() *schema.Report {
	now := time.Date(2026, 12, 25, 9, 0, 0, 0, time.UTC)
	r := &schema.Report{GeneratedAt: now, Host: "devbox"}
	add := func(name string, state schema.State, next schema.Next, why string) *schema.Session {
		n := len(r.Sessions) + 1
		r.Sessions = append(r.Sessions, schema.Session{
			Agent: "claude", ID: fmt.Sprintf("id%02d", n), Label: name, Project: "billing-service", State: state, Next: next, NextWhy: why,
			Now: "its state now", LastActivity: now.Add(-time.Duration(n) * time.Minute), Where: schema.Where{Pane: fmt.Sprintf("w:%d.0", n)},
		})
		return &r.Sessions[n-1]
	}
	commit := []schema.Done{{Kind: schema.DoneCommit, Text: "Fix"}}
	add("Ledger refunds", schema.StateWaiting, schema.NextAnswer, "").Waiting = &schema.Waiting{
		Kind: schema.WaitAsked, Since: now.Add(-3 * time.Hour), Context: "The old refunds are untouched.",
		Prompts: []schema.Prompt{{Text: "Which of the twelve thousand refunds in the old tables should I migrate to the ledger?",
			Options: []string{"All", "None"}}},
	}
	add("Void duplicates", schema.StateWaiting, schema.NextAnswer, "").Waiting = &schema.Waiting{Kind: schema.WaitPermission,
		Prompts: []schema.Prompt{{Text: "make void", Command: true}}}
	add("Wording unknown", schema.StateWaiting, schema.NextAnswer, "").Live = agent.LivenessUnknown
	add("Tax tables", schema.StateEnded, schema.NextResume, "").Resume = "cd ~/src/billing && claude --resume id04"
	add("No command", schema.StateEnded, schema.NextResume, "")
	guess := add("Guessed crash", schema.StateEnded, schema.NextResume, "")
	guess.Resume, guess.Identity.Uncertain = "pi --session id06", "a guess"
	add("Import", schema.StateBusy, schema.NextCheck, "").Stuck = &schema.Stuck{Why: "nothing written for 2 h"}
	r.Sessions[len(r.Sessions)-1].Reasons = []schema.Reason{schema.Reason(schema.StuckStalled), schema.ReasonUnpushed}
	add("Unreadable", schema.StateUnknown, schema.NextCheck, "nothing readable says what it is doing")
	add("Checkout retries", schema.StateIdle, schema.NextClose, "pushed").Ask = "Retry it"
	open := add("Rounding", schema.StateIdle, schema.NextClose, "pushed; PR 7 not merged yet")
	open.Done, open.UnmergedPRs = commit, []string{"PR #7"}
	add("Empty", schema.StateIdle, schema.NextClose, "nothing was ever typed")
	for i := range 3 {
		add(fmt.Sprint("Push module ", i), schema.StateIdle, schema.NextReview, "1 unpushed commit").Reasons = []schema.Reason{schema.ReasonUnpushed}
		answer := add(fmt.Sprint("Explain module ", i), schema.StateIdle, schema.NextReview, "has an answer for you to read")
		answer.Reasons, answer.Ask = []schema.Reason{schema.ReasonUnread}, "Explain it"
	}
	add("Preview", schema.StateIdle, schema.NextLeave, "still runs `vite` on port 5174")
	partial := add("Migration", schema.StateIdle, schema.NextReview, judge.WorkRemains+"; 1 unpushed commit")
	partial.Reasons, partial.Remaining = []schema.Reason{schema.ReasonWorkRemains, schema.ReasonUnpushed}, "I migrated 2 of the 5 endpoints."
	partial.Waiting = &schema.Waiting{Kind: schema.WaitOffered, Prompts: []schema.Prompt{{Text: "Want me to also add a test?"}}}
	add("A name that is too long for a narrow window", schema.StateBusy, schema.NextLeave, "").Identity.Uncertain = "a guess"
	add("Far away", schema.StateBusy, schema.NextLeave, "").Host = "box"
	add("Yesterday", schema.StateEnded, schema.NextLeave, "").Done = commit
	r.Leftovers = []schema.Leftover{
		{Agent: "gajae", Kind: "worker", Name: "team/worker-2", Why: "its process is gone"},
		{Agent: "claude", Kind: agent.LeftoverProcess, Name: "vite", Why: "still runs in ~/src/shop, and its session has ended",
			PID: 77, Ports: []int{5173}, Session: "id98", Label: "Cart page", Started: now.Add(-5 * time.Hour)},
	}
	r.Overlaps = []schema.Overlap{{Kind: schema.OverlapFile, Repo: "billing", Files: []string{"invoice.go"}, Branches: []string{"currency", "void"}}}
	r.Branches = []schema.Branch{
		{Repo: "billing", Branch: "currency", Worktree: "~/wt/currency", Next: schema.NextSave, NextWhy: "1 unpushed commit",
			LastActivity: now.Add(-72 * time.Hour), Resume: "claude --resume id99"},
		{Repo: "billing", Branch: "typo", Worktree: "~/wt/typo", Next: schema.NextRemove, Remove: "git -C ~/billing worktree remove ~/wt/typo"},
	}
	r.Gaps = []schema.Gap{{Name: "pid 7", Why: "its session was not found"}, {Name: "pid 8", Why: "its session was not found"}}
	return r
}

// The expected boards are in testdata. "go test ./report -update" rewrites them.
func TestTheBoardInEachWindow(t *testing.T) {
	for _, o := range []Options{{Width: 80, Height: 12}, {Width: 80, Height: 24}, {Width: 80, Height: 40},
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
	if got := board(&schema.Report{Host: "devbox"}, Options{}); got != "0 sessions on devbox.\n" {
		t.Errorf("got %q", got)
	}
}

func TestTheLineAndThePageAgreeOnWhatIsStuck(t *testing.T) {
	if line, page := statusLine(fleet()), page(fleet(), compose(fleet(), false), nil); !strings.Contains(line, " 6 stuck") ||
		!strings.Contains(page, ">6 stuck, 1 abandoned<") {
		t.Errorf("got %s and\n%s", line, page)
	}
}

func TestWithNextTheBoardHasOnlyWhatWasAskedFor(t *testing.T) {
	r := fleet()
	r.Sessions, r.Branches, r.Hidden = r.Sessions[3:4], nil, schema.Hidden{Sessions: 20, Waiting: 3, Next: []schema.Next{schema.NextResume}}
	got := board(r, Options{})
	for _, title := range []string{"STILL RUNNING", "CHECK", "CONFLICTS"} {
		if strings.Contains(got, title) {
			t.Errorf("it has %s:\n%s", title, got)
		}
	}
	if text := markdown(compose(r, true)); !strings.Contains(text, "Not shown: 3 waiting sessions") || strings.Contains(text, "None.") {
		t.Errorf("it says nothing waits:\n%s", text)
	}
}
