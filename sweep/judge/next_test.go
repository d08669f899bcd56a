package judge

import (
	"testing"
	"time"

	"sweep/digest/event"
	"sweep/resolve/agent"
	"sweep/resolve/git"
	"sweep/resolve/work"
	"sweep/sweep/schema"
)

func nextOf(s schema.Session) string { return string(s.Next) + ": " + s.NextWhy }

const noFileChanged = "close: its work is delivered, and it left no change to a file"

func TestNext(t *testing.T) {
	table{
		{"answer: it waits on you", when(closing(event.Asked, "Which?"))},
		{"resume: it ended with work unfinished", when(dead, turn(event.Open))},
		{"check: its last turn ended in an error", when(turn(event.Failed))},
		{"check: nothing readable says what it is doing", when(unread)},
		{"leave: it is at work", when(turn(event.Open))},
		{"leave: it has ended", when(dead)},
		{noFileChanged, when(quietFor(3000))},
		{noFileChanged, when(quietFor(16), func(it *Case) { it.Digest.End.WrapUp = true })},
		{noFileChanged, when(closing(event.Offered, "More?"))},
		{noFileChanged + "; not seen merged: PR #2, PR #3",
			when(did(event.PROpened, "PR #1", 9), did(event.PRMerged, "PR #1", 8), did(event.PROpened, "PR #2", 7),
				func(it *Case) { it.Digest.LinkedPR = "PR #3" })},
		{noFileChanged + "; not seen merged: PR #2", when(did(event.PROpened, "PR #2", 7), func(it *Case) { it.Digest.LinkedPR = "PR #2" })},
	}.check(t, nextOf)
}

func TestItWasUnderstood(t *testing.T) {
	const partly = "review: not all of it could be read"
	table{
		{"review: its identity is a guess", when(func(it *Case) { it.WhyUncertain = "a guess" })},
		{"review: its process could not be seen", when(func(it *Case) { it.Live = agent.LivenessUnknown })},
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
		{"leave: a background shell was not seen to end", when(job(shell, 9))},
		{noFileChanged, when(job(shell, 9000))},
		{"leave: a scheduled job is due", when(job(event.Job{Kind: event.CronJob}, 9000))},
		{"leave: a scheduled job is due", when(job(event.Job{Kind: event.CronJob, Until: ago(-9)}, 9))},
		{noFileChanged, when(job(event.Job{Kind: event.CronJob, Until: ago(1)}, 9))},
		{"leave: a backgrounded command was not seen to end", when(job(stray, 9000))},
		{noFileChanged, when(job(stray, 9), func(it *Case) { it.Hint.NoJobProcesses = true })},
		{noFileChanged, when(job(event.Job{Kind: shell.Kind, Until: ago(1)}, 9))},
		{"leave: a background shell still runs", when(status(agent.IdleWithShell))},
		{"leave: a command still runs", when(job(shell, 9), func(it *Case) { it.Hint.Job = "a command" })},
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
	const red = "review: a test failed"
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
	const onlyWords = "review: its last result is only in the conversation"
	outside := func(it *Case) { it.Edits[0].In.Repo = "" }
	kept := func(f work.Fate) change {
		return func(it *Case) { it.Audit.Files = map[string]work.Fate{it.Edits[0].Path: f} }
	}
	table{
		{"review: 1 open task", when(func(it *Case) { it.Digest.OpenTasks = []string{"Test it"} })},
		{"review: its last turn was interrupted", when(turn(event.Interrupted))},
		{"review: its last reply was cut off at the output limit", when(func(it *Case) { it.Digest.End.CutOff = true })},
		{"review: it says that something is left", when(func(it *Case) { it.Digest.End.Remaining = "Two remain." })},
		{"close: you have thanked it for its answer, and it left no change to a file",
			when(unpublished, func(it *Case) { it.Digest.End.Delivery.Thanked = true })},
		{"review: a test failed", when(failed(tests, 8))},
		{"review: a command failed", when(failed(command, 8))},
		{"review: an attempt failed", when(failed(event.AttemptAt{Aim: "attempt"}, 8))},
		{"review: it last wrote a file outside every repository", when(unpublished, edited("/notes", "a.md", 9), outside, kept(work.Unkept))},
		{"review: no change from its last request is in a commit", when(unpublished, edited("/api", "out", 9), kept(work.Unkept))},
		{"close: its work is committed and pushed", when(unpublished, edited("/api", "a.go", 9), outside, kept(work.OnRemote))},
		{"close: its work is committed and pushed", when(unpublished, edited("/api", "a.go", 20), kept(work.OnRemote),
			func(it *Case) { it.Digest.End.Delivery.Edited = []string{"/api/a.go"} })},
		{noFileChanged, when(did(event.Issue, "#1", 9), func(it *Case) { it.Digest.End.Delivery.Thanked = true })},
		{"review: a step of its last request was refused", when(func(it *Case) { it.Digest.End.Delivery.Refused = true })},
		{onlyWords, when(unpublished)},
		{onlyWords, when(unpublished, did(event.Issue, "#1", 20), edited("/api", "a.go", 20))},
		{onlyWords, when(unpublished, did(event.Task, "Plan", 9), did(event.Doc, "a.md", 9))},
		{onlyWords, when(func(it *Case) { it.Digest.End.Delivery.Published = false }, did(event.Issue, "#1", 9))},
		{noFileChanged, when(unpublished, did(event.Issue, "#1", 9))},
		{"review: no change from its last request is in a commit", when(unpublished, edited("/api", "a.go", 9))},
	}.check(t, nextOf)
}

func TestHowMuchGitIsAsked(t *testing.T) {
	linked, edit := func(it *Case) { it.Linked = true }, edited("/api", "a.go", 9)
	for scope, cases := range map[work.Scope][]*Case{
		work.ToClose: {caseOf()}, work.Untyped: {caseOf(blank, linked)}, work.LooseEnds: {caseOf(crashed, edit)},
		-1: {caseOf(blank), caseOf(crashed), caseOf(dead, edit), caseOf(child(unread)), caseOf(closing(event.Asked, "Which?")),
			caseOf(status(agent.IdleWithShell)), caseOf(unpublished), caseOf(blank, linked, status(agent.IdleWithShell))},
	} {
		for i, it := range cases {
			if got, isAsked := usual.AuditScope(it); isAsked != (scope >= 0) || isAsked && got != scope {
				t.Errorf("case %d of scope %d: got %d, %v", i, scope, got, isAsked)
			}
		}
	}
}

func TestGitHoldsItsWork(t *testing.T) {
	counts := func(uncommitted, unpushed int) change {
		return func(it *Case) {
			it.Audit, it.Unsaved = work.Audit{}, &git.UnsavedCounts{Uncommitted: uncommitted, Unpushed: unpushed}
		}
	}
	fate := func(f work.Fate) change {
		return func(it *Case) { it.Audit.Files = map[string]work.Fate{"/api/a.go": f} }
	}
	table{
		{"review: its work was not checked against git", when(func(it *Case) { it.Audit.Complete = false })},
		{"review: 1 unpushed commit", when(func(it *Case) { it.Audit.Missing = []string{"1 unpushed commit"} })},
		{"review: git could not inspect its work", when(func(it *Case) { it.Audit = work.Audit{Failure: "late"} })},
		{"review: 1 unpushed commit", when(func(it *Case) { it.Audit = work.Audit{Missing: []string{"1 unpushed commit"}} })},
		{"review: its work was not checked against git", when(edited("/api", "a.go", 9), func(it *Case) { it.Audit.Complete = false })},
		{noFileChanged, when(func(it *Case) { it.Audit.NoRemote = true })},
		{"close: nothing was ever typed", when(blank)},
		{"review: its work was not checked against git", when(blank, func(it *Case) { it.Linked = true })},
		{"review: its work was not checked against git", when(counts(0, 0), edited("/api", "a.go", 9))},
		{"review: 1 uncommitted file; 2 unpushed commits", when(counts(1, 2), edited("/api", "a.go", 9))},
		{"review: its work was not checked against git", when(counts(1, 2))},
		{"close: its work is committed and pushed", when(fate(work.OnRemote))},
		{"close: its work is committed, in a repository with no remote", when(fate(work.OnRemote), func(it *Case) { it.Audit.NoRemote = true })},
		{"close: its last request was delivered; git does not keep 1 file that it edited", when(fate(work.Unkept))},
		{"close: its work is committed and pushed", when(did(event.Commit, "Fix", 9))},
		{"close: its work is committed and pushed", when(did(event.Push, "main", 9))},
	}.check(t, nextOf)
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
