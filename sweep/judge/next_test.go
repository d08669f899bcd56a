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
)

// nextOf gives a row's next step and the codes of its reasons. reasons_test.go has their sentences.
func nextOf(s schema.Session) string {
	return string(s.Next) + ": " + strings.Trim(fmt.Sprint(s.Reasons), "[]")
}

const noFileChanged = "close: delivered"

func TestNext(t *testing.T) {
	table{
		{"answer: waiting", when(closing(event.Asked, "Which?"))},
		{"resume: ended-unfinished", when(dead, turn(event.Open))},
		{"check: error", when(turn(event.Failed))},
		{"check: state-unknown", when(unread)},
		{"leave: at-work", when(turn(event.Open))},
		{"leave: ended", when(dead)},
		{noFileChanged, when(quietFor(3000))},
		{noFileChanged, when(quietFor(16), func(it *Case) { it.Digest.End.WrapUp = true })},
		{noFileChanged, when(closing(event.Offered, "More?"))},
		{noFileChanged + " pr-not-merged",
			when(did(event.PROpened, "PR #1", 9), did(event.PRMerged, "PR #1", 8), did(event.PROpened, "PR #2", 7),
				func(it *Case) { it.Digest.LinkedPR = "PR #3" })},
		{noFileChanged + " pr-not-merged", when(did(event.PROpened, "PR #2", 7), func(it *Case) { it.Digest.LinkedPR = "PR #2" })},
	}.check(t, nextOf)
}

func TestItWasUnderstood(t *testing.T) {
	const partly = "review: partly-read"
	table{
		{"review: unconfirmed", when(func(it *Case) { it.WhyUncertain = "a guess" })},
		{"review: process-unseen", when(func(it *Case) { it.Live = agent.LivenessUnknown })},
		{partly, when(func(it *Case) { it.Digest.Problems = []string{"damaged"} })},
		{partly, when(func(it *Case) { it.WhyUninspected = "late" })},
		{partly, when(func(it *Case) { it.Digest.DoneSince = ago(60) })},
		{partly, when(child(unread))},
	}.check(t, nextOf)
}

func TestNothingOfItRuns(t *testing.T) {
	shell, stray := event.Job{Kind: "a background shell"}, event.Job{Kind: "a backgrounded command"}
	stray.Origin.From = ago(9)
	table{
		{"leave: still-running", when(job(shell, 9))},
		{noFileChanged, when(job(shell, 9000))},
		{"leave: scheduled", when(job(event.Job{Kind: event.CronJob}, 9000))},
		{"leave: scheduled", when(job(event.Job{Kind: event.CronJob, Until: ago(-9)}, 9))},
		{noFileChanged, when(job(event.Job{Kind: event.CronJob, Until: ago(1)}, 9))},
		{"leave: still-running", when(job(stray, 9000))},
		{noFileChanged, when(job(stray, 9), func(it *Case) { it.Hint.NoJobProcesses = true })},
		{noFileChanged, when(job(event.Job{Kind: shell.Kind, Until: ago(1)}, 9))},
		{"leave: still-running", when(status(agent.IdleWithShell))},
		{"leave: still-running", when(job(shell, 9), func(it *Case) { it.Hint.Job = "a command" })},
	}.check(t, nextOf)
}

func unpublished(it *Case) {
	it.Digest.End.Delivery.Published, it.Digest.End.Delivery.Since = false, ago(10)
}

var tests, command = event.AttemptAt{Aim: "test"}, event.AttemptAt{Aim: "command"}

func failed(what event.AttemptAt, minutes time.Duration) change {
	what.At = ago(minutes)
	return func(it *Case) { it.Digest.End.Delivery.Failures = append(it.Digest.End.Delivery.Failures, what) }
}

func passed(what event.AttemptAt, minutes time.Duration) change {
	what.At = ago(minutes)
	return func(it *Case) { it.Digest.End.Delivery.Passes = append(it.Digest.End.Delivery.Passes, what) }
}

func TestASubagentsTestsCountForItsParent(t *testing.T) {
	const red = "review: failed-step"
	inChild := func(changes ...change) change {
		return func(it *Case) {
			it.Digest.End.Delivery.Since, it.Children = ago(10), append(it.Children, caseOf(changes...))
		}
	}
	table{
		{red, when(inChild(failed(tests, 8)))},
		{red, when(passed(tests, 9), inChild(failed(tests, 8)))},
		{red, when(failed(tests, 8), passed(tests, 7))}, // its own pass would have cleared it, had it been as wide
		{red, when(failed(tests, 8), inChild(passed(event.AttemptAt{Aim: "build"}, 7)))},
		{noFileChanged, when(inChild(failed(tests, 20)))},
		{noFileChanged, when(inChild(failed(command, 8)))},
		{noFileChanged, when(inChild(failed(tests, 8)), passed(tests, 7))},
		{noFileChanged, when(failed(tests, 8), inChild(passed(tests, 7)))},
	}.check(t, nextOf)
}

func TestItsLastRequestWasDelivered(t *testing.T) {
	const onlyWords = "review: unread"
	outside := func(it *Case) { it.Edits[0].In.Repo = "" }
	notInGit, pushed := located(work.Outside, work.ByContent), located(work.Pushed, work.ByHash)
	table{
		{"review: open-tasks", when(func(it *Case) { it.Digest.OpenTasks = []string{"Test it"} })},
		{"review: interrupted", when(turn(event.Interrupted))},
		{"review: reply-cut-off", when(func(it *Case) { it.Digest.End.CutOff = true })},
		{"review: work-remains", when(func(it *Case) { it.Digest.End.Remaining = "Two remain." })},
		{"close: thanked",
			when(unpublished, func(it *Case) { it.Digest.End.Delivery.Thanked = true })},
		{"review: failed-step", when(failed(tests, 8))},
		{"review: failed-step", when(failed(command, 8))},
		{"review: failed-step", when(failed(event.AttemptAt{Aim: "attempt"}, 8))},
		{"review: outside-git", when(unpublished, edited("/notes", "a.md", 9), outside, notInGit)},
		{"review: outside-git", when(unpublished, edited("/api", "out", 9), notInGit)},
		{"review: outside-git", when(func(it *Case) { it.Digest.End.Delivery.Since = ago(10) }, edited("/notes", "a.md", 9), outside, notInGit)},
		{"close: pushed not-in-git", when(unpublished, edited("/api", "out", 9), notInGit, edited("/api", "a.go", 9), pushed)},
		{"review: discarded", when(unpublished, edited("/api", "a.go", 20), pushed, edited("/api", "b.go", 9))},
		{"review: uncommitted", when(unpublished, edited("/api", "a.go", 9), unsaved(work.Unsaved{Files: 1}))},
		{"close: pushed", when(unpublished, edited("/api", "a.go", 9), outside, pushed)},
		{"close: pushed", when(unpublished, edited("/api", "a.go", 20), pushed,
			func(it *Case) { it.Digest.End.Delivery.Edited = []string{"/api/a.go"} })},
		{noFileChanged, when(did(event.Issue, "#1", 9), func(it *Case) { it.Digest.End.Delivery.Thanked = true })},
		{"review: refused-step", when(func(it *Case) { it.Digest.End.Delivery.Refused = true })},
		{onlyWords, when(unpublished)},
		{onlyWords, when(unpublished, did(event.Issue, "#1", 20), edited("/api", "a.go", 20))},
		{onlyWords, when(unpublished, did(event.Task, "Plan", 9), did(event.Doc, "a.md", 9))},
		{onlyWords, when(func(it *Case) { it.Digest.End.Delivery.Published = false }, did(event.Issue, "#1", 9))},
		{noFileChanged, when(unpublished, did(event.Issue, "#1", 9))},
		{"review: discarded", when(unpublished, edited("/api", "a.go", 9))},
	}.check(t, nextOf)
}

func TestHiddenFilesAreLookedAtOnlyIfAllElseIsProven(t *testing.T) {
	linked := func(it *Case) { it.Linked, it.Findings.Extent = true, work.WorkLocated }
	for want, cases := range map[bool][]*Case{
		true: {caseOf(), caseOf(blank, linked)},
		false: {caseOf(blank), caseOf(crashed), caseOf(child(unread)), caseOf(closing(event.Asked, "Which?")),
			caseOf(status(agent.IdleWithShell)), caseOf(unpublished), caseOf(unsaved(work.Unsaved{Files: 1}))},
	} {
		for i, it := range cases {
			if usual.MayBeSafeToClose(it) != want {
				t.Errorf("case %d: want %v", i, want)
			}
		}
	}
}

func TestGitHasItsWork(t *testing.T) {
	extent := func(e work.Extent) change { return func(it *Case) { it.Findings.Extent = e } }
	linked, noRemote := func(it *Case) { it.Linked = true }, func(it *Case) { it.Findings.Changes[0].NoRemote = true }
	edit, seen := edited("/api", "a.go", 9), extent(work.HiddenFilesSeen)
	table{
		{"review: git-unknown", when(extent(work.NotInspected))},
		{"review: git-unknown", when(extent(work.WorkLocated))},
		{"review: uncommitted stashed unpushed", when(unsaved(work.Unsaved{Files: 1, Stashes: 1, Commits: 2, Rejected: []string{"main"}}))},
		{"review: git-operation overlooked-files ignored-files", when(unsaved(work.Unsaved{Operation: "a", HasOverlookedFiles: true, LostWithWorktree: "b"}))},
		{"review: push-rejected", when(unsaved(work.Unsaved{Rejected: []string{"main"}}))},
		{"review: discarded", when(unsaved(work.Unsaved{Commits: 1, NoRemote: true}))},
		{"review: discarded", when(located(work.Discarded, work.ByAbsence))},
		{"review: discarded", when(edit, located(work.Discarded, work.ByAbsence))},
		{"review: unpushed", when(edit, located(work.Discarded, work.ByAbsence), unsaved(work.Unsaved{Commits: 1}))},
		{"review: not-found", when(located(work.Unknown, work.ByAbsence))},
		{"review: not-found", when(edit, located(work.Unknown, work.ByAbsence))},
		{noFileChanged, when(located(work.Discarded, work.ByTranscript))},
		{"close: nothing-typed", when(blank)},
		{"review: git-unknown", when(blank, linked)},
		{"close: nothing-typed", when(blank, linked, seen, unsaved(work.Unsaved{Commits: 1, Stashes: 1}))},
		{"review: uncommitted", when(blank, linked, seen, unsaved(work.Unsaved{Files: 1}))},
		{"close: merged", when(located(work.Merged, work.ByHash))},
		{"close: pushed", when(located(work.Merged, work.ByHash), located(work.Pushed, work.ByHash))},
		{"close: pushed", when(did(event.Push, "main", 9))},
		{"close: committed", when(located(work.Unpushed, work.ByHash), noRemote)},
		{"close: delivered not-in-git", when(edit, located(work.Outside, work.ByContent), func(it *Case) { it.Digest.End.Delivery.Thanked = true })},
		{"check: error unpushed", when(turn(event.Failed), unsaved(work.Unsaved{Commits: 1, Operation: "a"}))},
	}.check(t, nextOf)
}

func TestWhatAnEndedSessionLeft(t *testing.T) {
	edit, files, commits := edited("/api", "a.go", 9), unsaved(work.Unsaved{Files: 1}), unsaved(work.Unsaved{Commits: 1})
	script := func(it *Case) { it.Findings.Changes = []work.Change{{Where: work.Uncommitted, File: "log"}} }
	for i, c := range (table{
		{"uncommitted", when(edit, located(work.Uncommitted, work.ByContent), files)},
		{"unpushed", when(located(work.Unpushed, work.ByHash), files, commits)},
		{"discarded", when(located(work.Discarded, work.ByAbsence))},
		{"discarded", when(located(work.Unpushed, work.ByHash), unsaved(work.Unsaved{Commits: 1, NoRemote: true}))},
		{"", when(located(work.Discarded, work.ByTranscript), unsaved(work.Unsaved{Commits: 1, NoRemote: true}))},
		{"", when(edit, located(work.Discarded, work.ByAbsence))},
		{"", when(located(work.Pushed, work.ByHash), files, commits)},
		{"", when(script, files)},
	}) {
		if got, _ := caseOf(c.changes...).looseEnd(); string(got.code) != c.want {
			t.Errorf("case %d: got %q", i, got.code)
		}
	}
}

func TestARowsPullRequests(t *testing.T) {
	a, pr := commit("A", "topic", 90), opened("7", "topic", 80)
	for i, c := range (table{
		{"[] [PR #7]", when(a, pr)},
		{"[PR #7] []", when(a, pr, merged(70, 7))},
		{"[PR #7] []", when(a, pr, merged(70, 0))},
		{"[PR #7] []", when(a, pr, saw("7", event.IsMerged, 70))},
		{"[PR #7] [PR #8]", when(pr, did(event.PRMerged, "PR #7", 70), func(it *Case) { it.Digest.LinkedPR = "PR #8" })},
		{"[] [a PR]", when(did(event.PROpened, "a PR", 70))},
	}) {
		if row := usual.Row(session("a", c.changes...)); fmt.Sprint(row.MergedPRs, row.UnmergedPRs) != c.want {
			t.Errorf("case %d: got %v %v", i, row.MergedPRs, row.UnmergedPRs)
		}
	}
}

func TestWhatASkimmedSessionMayNeed(t *testing.T) {
	asks := func(it *Case) { it.Digest.End.Closing.Kind = event.Asked }
	ended := func(it *Case) { it.Live = agent.Dead }
	for i, c := range (table{
		{"", when(status(agent.Idle))},
		{"", when(ended)},
		{"check", when()}, // an older record may show a subagent that has stalled
		{"check", when(status(agent.Idle), turn(event.Failed))},
		{"answer", when(status(agent.Busy), asks)},
		{"", when(turn(event.Open))},
		{"resume", when(ended, turn(event.Open))},
	}) {
		for _, next := range []schema.Next{schema.NextAnswer, schema.NextCheck, schema.NextResume} {
			if got := usual.MayNeed(caseOf(c.changes...), next); got != (string(next) == c.want) {
				t.Errorf("case %d: %s is %v", i, next, got)
			}
		}
	}
}
