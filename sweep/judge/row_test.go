package judge

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"sweep/digest/event"
	"sweep/resolve/agent"
	"sweep/resolve/work"
	"sweep/sweep/schema"

	"github.com/google/go-cmp/cmp"
)

func asked(text string) change {
	return func(it *Case) { it.Digest.First = event.Message{Text: text, Line: text} }
}

func titled(title string) change { return func(it *Case) { it.Digest.Title = title } }

func named(name string) change { return func(it *Case) { it.Name = name } }

func derived(it *Case) { it.Name, it.DerivedName = "api-3f", true }

func pointing(it *Case) { it.Digest.First.Pointer = true }

func TestLabel(t *testing.T) {
	latest := func(it *Case) { it.Digest.Latest.Line = "Void them" }
	chore, plan := func(it *Case) { it.Digest.First.Chore = true }, func(it *Case) { it.Digest.Plan.Title = "Move to S3" }
	made := func(branch string) change { return func(it *Case) { it.Digest.MadeBranch = branch } }
	pr := func(it *Case) { it.Done = append(it.Done, event.Work{Kind: event.PROpened, Title: "Rounding"}) }
	long, commit, edit := strings.Repeat("Round it. ", 6)+"Now", did(event.Commit, "Round totals", 9), edited("/api", "a.go", 9)
	table{
		{"Move to S3", when(plan, asked("Round it"))},
		{"Round it", when(asked("Round it"), pr)},
		{"Rounding", when(asked(long), commit, pr)},
		{"Round totals", when(asked("commit and push"), chore, commit)},
		{"Round totals", when(asked("Fix these"), pointing, commit)},
		{"Round totals", when(asked("/implement notes/plans/tax.md"), commit)},
		{"/implement tax.md", when(asked("/implement notes/plans/tax.md"))},
		{"round-totals", when(asked("Fix these"), pointing, made("round-totals"))},
		{long, when(asked(long), edit, made("round-totals"))},
		{long, when(asked(long), commit, func(it *Case) { it.Done[0].IsMerge = true })},
		{long, when(asked("Could you please " + long))},
		{"Void them", when(asked("/init"), latest)},
		{"/init", when(asked("/init"))},
		{"/implement tax.md", when(asked("/implement notes/plans/tax.md"), latest)},
		{"hi", when(asked("hi"), chore)},
		{"/fix the tax rate", when(asked("/fix the tax rate"), commit)},
		{"Fix", when(asked("Fix"), pointing, latest)},
		{"See docs/a.md, a/b/c and https://a/b.md", when(asked("See docs/a.md, a/b/c and https://a/b.md"), pointing)},
		{"Mine", when(named("Mine"), titled("Totals"), asked("Round it"))},
		{"Totals", when(derived, titled("Totals"), asked("Round it"))},
		{"Round", when(derived, asked("Round"))},
		{"Fix it", when(asked("Fix it"), latest)},
		{"Refactor", when(asked("Refactor"), latest)},
		{"Void them", when(asked("hi"), chore, latest)},
		{"api-3f", when(derived)},
	}.check(t, func(s schema.Session) string { return s.Label })
}

func TestAnAskThatOnlyPointsGetsItsSubject(t *testing.T) {
	these, commit := asked("Fix these"), did(event.Commit, "Round totals", 9)
	table{
		{"Fix these (Tax rates)", when(these, pointing, titled("Tax rates"), commit)},
		{"Fix these (Tax rates)", when(these, pointing, named("Tax rates"))},
		{"Fix these (Round totals)", when(these, pointing, titled("tax"), commit)},
		{"Fix these", when(these, pointing, titled("tax"))},
		{"Fix these", when(these, pointing, titled("Fix these"))},
		{"Fix these", when(these, pointing, derived, named("api 3f"))},
		{"Fix these", when(these, commit)},
	}.check(t, func(s schema.Session) string { return s.Ask })
}

func TestASpanLimitsWhatIsShown(t *testing.T) {
	undated := func(it *Case) { it.Done[0].At, it.Edits[0].At, it.Digest.DoneSince = time.Time{}, time.Time{}, ago(90) }
	lastHour := usual
	lastHour.Since = ago(60)
	row := lastHour.Row(caseOf(did(event.Commit, "Undated", 0), did(event.Commit, "Old", 90), did(event.Commit, "New", 9),
		edited("/api", "undated", 0), edited("/api", "old", 90), edited("/api", "new", 9), edited("/api", "new", 8), edited("/api", "*", 9), undated))
	if len(row.Done) != 2 || row.Done[1].Text != "New" || fmt.Sprint(row.Edited) != "[undated new]" || !row.DoneSince.IsZero() {
		t.Errorf("got %v and %v, complete since %v", row.Done, row.Edited, row.DoneSince)
	}
	if got := rowOf(edited("/api", "*", 9)).Edited; len(got) != 1 {
		t.Errorf("a pattern alone gives %v", got)
	}
}

func TestCountsAreUnknownUnlessGitAnswered(t *testing.T) {
	if rowOf().Where.Unpushed != nil || rowOf(func(it *Case) { it.OwnBranch = &work.Branch{} }).Where.Unpushed == nil {
		t.Error("a count does not follow git's answer")
	}
}

func TestAProblemOfASubagentNamesIt(t *testing.T) {
	got := caseOf(turn(event.Open), justStarted, unread, child(unread)).Problems()
	if len(got) != 3 || got[0] != "unreadable" || got[1] != "subagent s: unreadable" || !strings.Contains(got[2], "clock") {
		t.Errorf("got %q", got)
	}
	if got := caseOf(turn(event.Open), justStarted, dead).Problems(); len(got) > 0 {
		t.Errorf("an ended session has the problems %q", got)
	}
}

func TestARowOfAnotherHost(t *testing.T) {
	saved := func(next schema.Next) schema.Session {
		return schema.Session{Ask: "Round it", Next: next,
			Done: []schema.Done{{Kind: schema.DonePROpened, Text: "PR #1"}, {Kind: schema.DonePRMerged, Text: "PR #1"}, {Kind: schema.DonePROpened, Text: "PR #2"}}}
	}
	fresh := usual.RejudgeSaved(saved(schema.NextClose), ago(9))
	if fresh.Label != "Round it" || fmt.Sprint(fresh.MergedPRs, fresh.UnmergedPRs) != "[PR #1] [PR #2]" || fresh.Next != schema.NextClose {
		t.Errorf("got %+v", fresh)
	}
	for next, want := range map[schema.Next]schema.Next{schema.NextClose: schema.NextReview, schema.NextAnswer: schema.NextAnswer} {
		if got := usual.RejudgeSaved(saved(next), ago(3000)).Next; got != want {
			t.Errorf("in an old report, %s became %s", next, got)
		}
	}
}

func TestCount(t *testing.T) {
	rows := []schema.Session{{Next: schema.NextAnswer}, {Next: schema.NextResume}, {Next: schema.NextCheck}, {Next: "later"}, {Next: schema.NextClose},
		{Next: schema.NextReview}, {Next: schema.NextLeave}, {Next: schema.NextLeave, State: schema.StateEnded}}
	want := schema.Totals{Sessions: 8, Answer: 1, Resume: 1, Check: 2, Close: 1, Review: 1, Leave: 2, Ended: 1, Stuck: 7, Gaps: 5}
	leftovers := []schema.Leftover{{}, {}, {}, {}, {Kind: agent.LeftoverProcess}}
	if diff := cmp.Diff(want, (&schema.Report{Sessions: rows, Leftovers: leftovers, Gaps: make([]schema.Gap, 5)}).Count()); diff != "" {
		t.Error(diff)
	}
}

func TestShortID(t *testing.T) {
	for id, want := range map[string]string{
		"short-enough": "short-enough", "überlange-sitzung": "überlange-sitzung", "ses_00000000abcdefgh": "abcdefgh",
		"5b1e0c52-8d0a-4c43-9a57-0f6c1d2e7a10": "5b1e0c52", "01a2ab40-7c1e-7b52-9d03-6e48f2a1c5d7": "f2a1c5d7",
		"00000000-0000-4000-8000-000000000123": "00000123",
	} {
		if got := schema.ShortID(id); got != want {
			t.Errorf("%s: got %s", id, got)
		}
	}
}

func TestAge(t *testing.T) {
	for d, want := range map[time.Duration]string{time.Second: "<1 min", 89 * time.Minute: "89 min", 47 * time.Hour: "47 h", 71 * time.Hour: "2 d"} {
		if got := schema.Age(d); got != want {
			t.Errorf("%v: got %s", d, got)
		}
	}
}

func TestTheLabelOfAnOlderSweepsRow(t *testing.T) {
	for want, isDerived := range map[string]bool{"Totals": true, "api-3f": false} {
		if got := savedLabel(schema.Session{Name: "api-3f", NameDerived: isDerived, Title: "Totals"}); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func hosted(it *Case) { it.Digest.ViaSDK, it.Digest.Kind = true, "interactive" }

func TestALiveSessionOfAnSDKNeedsASignOfAPerson(t *testing.T) {
	table{
		{"headless", when(hosted)},
		{"interactive", when(hosted, dead)},
		{"interactive", when(hosted, func(it *Case) { it.Digest.Latest.Text = "And the tax" })},
		{"interactive", when(hosted, closing(event.Asked, "Which?"))},
		{"interactive", when(hosted, prompt(event.Question, "Which?"))},
	}.check(t, func(s schema.Session) string { return s.Kind })
}

func TestOnlyAPersonsLaterSessionShowsThatTheyMovedOn(t *testing.T) {
	begun := func(minutes time.Duration) change { return func(it *Case) { it.Digest.Created = ago(minutes) } }
	asksAgain := func(it *Case) { it.Digest.Latest.Text = "And the tax" }
	for i, c := range (table{
		{"forgotten", when(hosted, dead, begun(5))},
		{"moved on", when(hosted, dead, begun(9))},
		{"moved on", when(hosted, asksAgain, begun(5))},
		{"moved on", when(dead, begun(5))},
	}) {
		old := caseOf(dead, quietFor(60))
		usual.MarkAbandoned([]*Case{old, caseOf(c.changes...)}, func(*Case) string { return "/api" })
		if old.MayBeAbandoned != (c.want == "forgotten") {
			t.Errorf("case %d: want %s", i, c.want)
		}
	}
}

func TestASpanReachesOlderForgottenSessions(t *testing.T) {
	week := Judge{Now: noon, Since: ago(12000)}
	within, before := caseOf(dead, quietFor(11000)), caseOf(dead, quietFor(12500))
	if week.MarkAbandoned([]*Case{within, before}, func(*Case) string { return "/api" }); !within.MayBeAbandoned || before.MayBeAbandoned {
		t.Errorf("got %v and %v", within.MayBeAbandoned, before.MayBeAbandoned)
	}
}
