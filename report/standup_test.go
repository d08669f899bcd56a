package report

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"sweep/sweep/schema"
)

var morning = time.Date(2026, 12, 25, 9, 0, 0, 0, time.UTC)

func day(outcomes ...schema.Outcome) *schema.Report {
	return &schema.Report{GeneratedAt: morning, Since: morning.Add(-24 * time.Hour), Outcomes: append([]schema.Outcome{}, outcomes...)}
}

func TestTheLinesOfAStandup(t *testing.T) {
	onMain := schema.Outcome{Project: "api", Standing: schema.StandingDone, Branch: "main", OnDefault: true, Commits: []string{""}}
	titled, many, question := onMain, onMain, schema.Outcome{Project: "api", Standing: schema.StandingNeedsDecision}
	titled.Title, titled.Detail = "Fix lint", "Shall I go on?"
	many.Title, many.Commits, many.MoreCommits = "A", strings.Fields("A 1. -C D E F G H"), 7
	worded := question
	worded.Detail = "Which store?"
	stacked := schema.Outcome{Project: "api", Title: "Backfill", Standing: schema.StandingInReview, MergedInto: "tables", CheckFails: true,
		PR: schema.PR{Number: 8, URL: "https://example.com/pull/8"}}
	numbered := onMain
	numbered.PR.Number = 9
	want := `Standup, since Thu 24 Dec 09:00 UTC

api
- Done: Fix lint
- Done: 2 commits on main
- Done: A
  - 1\.
  - \-C
  - D
  - E
  - F
  - and 2 more commits
- Done: PR 9
- In review: Backfill (PR 8, so far merged only into tables, a check fails) https://example.com/pull/8
- Needs a decision: 2 questions
- Needs a decision: "Which store?"
`
	if diff := cmp.Diff(want, standup(day(question, titled, onMain, stacked, titled, onMain, many, numbered, question, worded), nil)); diff != "" {
		t.Error(diff)
	}
}

func TestTheStandupPageHasOnlyOutcomes(t *testing.T) {
	r := day(schema.Outcome{Project: "<api>", Title: `Round "<b>"`, Standing: schema.StandingInReview, PR: schema.PR{Number: 7, URL: "https://example.com/pull/7"},
		Began: morning.Add(-18 * time.Hour), At: morning.Add(-6 * time.Hour)})
	r.Sessions, r.Gaps = fleet().Sessions, fleet().Gaps
	page := standupPage(r, time.UTC)
	for _, want := range []string{`<a href="https://example.com/pull/7">PR 7</a>`, "margin-left:25.0%;width:50.0%", ">Fri 25<", ">18:00<", "2 gaps"} {
		if !strings.Contains(page, want) {
			t.Errorf("%s is missing", want)
		}
	}
	for _, unwanted := range []string{"<api>", `"<b>`, "Ledger refunds", "pid 7"} {
		if strings.Contains(page, unwanted) {
			t.Errorf("%s is there", unwanted)
		}
	}
	if empty := standupPage(day(), time.UTC); strings.Contains(empty, "<figure") || !strings.Contains(empty, "Nothing to report.") {
		t.Errorf("an empty day: %s", empty)
	}
}

func TestATimelineHasAFewRoundTicks(t *testing.T) {
	for hours, want := range map[time.Duration]string{2: "[25.7 25.8 25.9]", 24: "[24.12 24.18 25.0 25.6]", 72: "[23.0 24.0 25.0]", 240: "[18.0 21.0 24.0]"} {
		var got []string
		for _, tick := range ticks(morning.Add(-hours*time.Hour), morning) {
			got = append(got, fmt.Sprint(tick.Day(), ".", tick.Hour()))
		}
		if fmt.Sprint(got) != want {
			t.Errorf("%d hours: got %v", hours, got)
		}
	}
}
