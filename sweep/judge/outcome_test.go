package judge

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"sweep/digest/event"
	"sweep/digest/prose"
	"sweep/resolve/agent"
	"sweep/resolve/work"
	"sweep/sweep/schema"
)

// today is a judge whose span is the last 600 minutes.
var today = Judge{Now: noon, Stall: usual.Stall, Stale: usual.Stale, Since: ago(600)}

// session is one in the repository "api" that is named for its id.
func session(id string, changes ...change) *Case {
	inAPI := func(it *Case) {
		it.ID, it.Name, it.Checkout.Repo, it.Digest.Created = id, "Task "+id, "/api", ago(5000)
	}
	return caseOf(append([]change{inAPI, asked("Round it")}, changes...)...)
}

// commit adds a change, which is an uncommitted edit if it has no subject.
func commit(subject, branch string, minutes time.Duration) change {
	p := work.Change{Where: work.Pushed, Repo: "/api", Branch: branch, OnDefault: branch == "main", At: ago(minutes), Subject: subject}
	if subject == "" {
		p.Where, p.File = work.Uncommitted, "a.go"
	}
	return func(it *Case) { it.Findings.Changes = append(it.Findings.Changes, p) }
}

func mergeCommit(into string, minutes time.Duration) change {
	return func(it *Case) {
		commit("Merge branch 'theirs'", into, minutes)(it)
		it.Findings.Changes[len(it.Findings.Changes)-1].IsMerge = true
	}
}

// merged says that the changes so far are merged, by a pull request unless its number is zero.
func merged(minutes time.Duration, pr int) change {
	return func(it *Case) {
		for i := range it.Findings.Changes {
			if l := &it.Findings.Changes[i].Merge; l.At.IsZero() {
				l.At, l.PR, it.Findings.Changes[i].Where = ago(minutes), pr, work.Merged
				if pr != 0 {
					l.Title = "Squashed"
				}
			}
		}
	}
}

func opened(number, branch string, minutes time.Duration) change {
	w := event.Work{Kind: event.PROpened, Text: "PR #" + number, Title: "Title " + number, Branch: branch, At: ago(minutes)}
	return func(it *Case) { it.Done = append(it.Done, w) }
}

func saw(number string, status event.PRStatus, minutes time.Duration) change {
	return func(it *Case) {
		it.Digest.PRViews = append(it.Digest.PRViews, event.PRView{Work: event.Work{Text: "PR #" + number, At: ago(minutes)}, Status: status})
	}
}

func lastAsked(minutes time.Duration) change {
	return func(it *Case) { it.Digest.End.Delivery.Since = ago(minutes) }
}

func told(cases ...*Case) string { return toldWith(work.CodeHost{}, cases...) }

func toldWith(host work.CodeHost, cases ...*Case) string {
	GatherPullRequests(cases, map[string]work.CodeHost{"/api": host, "/shop": {Names: []string{"storefront"}}})
	outcomes, inquiries := today.Outcomes(cases)
	var lines []string
	for _, o := range outcomes {
		line := fmt.Sprintf("%s %s %v", o.Standing, o.Title, o.Sessions)
		if o.PR.Number != 0 {
			line += fmt.Sprint(" #", o.PR.Number)
		}
		if o.MoreCommits > 0 {
			line += fmt.Sprint(" +", o.MoreCommits)
		}
		if o.CheckFails {
			line += " check fails"
		}
		if line += withLead(" into ", o.MergedInto); o.Uncertain {
			line += " ?"
		}
		lines = append(lines, line+withLead(" ", o.Detail))
	}
	for _, inquiry := range inquiries {
		lines = append(lines, fmt.Sprint(inquiry))
	}
	return strings.Join(lines, " | ")
}

func (cases table) checkOutcomes(t *testing.T) {
	t.Helper()
	for i, c := range cases {
		if got := told(session("a", c.changes...)); got != c.want {
			t.Errorf("case %d:\n got %s\nwant %s", i, got, c.want)
		}
	}
}

func TestTheStandingComesFromGit(t *testing.T) {
	a, pr := commit("A", "topic", 90), opened("7", "topic", 80)
	squashedByHand := func(it *Case) {
		for i := range it.Findings.Changes {
			it.Findings.Changes[i].Merge.Title = "By hand"
		}
	}
	table{
		{"in-progress A [a]", when(a)},
		{"in-progress Task a [a]", when(commit("", "main", 90))},
		{"done A [a]", when(a, merged(70, 0))},
		{"in-progress A [a]", when(commit("A", "main", 90), merged(70, 0), commit("", "main", 60))},
		{"in-review Title 7 [a] #7", when(a, pr)},
		{"in-review Title 7 [a] #7", when(a, commit("B", "other", 9000), opened("7", "", 80), func(it *Case) { slices.Reverse(it.Findings.Changes) })},
		{"in-review Title 7 [a] #7", when(opened("7", "topic", 80))},
		{"done Title 7 [a] #7", when(a, pr, merged(70, 0))},
		{"done Title 7 [a] #7", when(a, pr, did(event.PRMerged, "PR #7", 70))},
		{"done Title 7 [a] #7", when(a, pr, saw("7", event.IsMerged, 70), saw("8", event.IsClosed, 60))},
		{"done Squashed [a] #7", when(a, merged(70, 7))},
		{"done By hand [a]", when(a, commit("B", "topic", 80), merged(70, 0), squashedByHand)},
		{"done By hand [a]", when(commit("A", "topic", 900), commit("B", "topic", 800), merged(70, 0), squashedByHand)},
		{"done Title 8 [a] #8", when(a, pr, opened("8", "renamed", 75), merged(70, 8))},
		{"done Title 7 [a] #7 | in-review Title 8 [a] #8", when(a, pr, merged(70, 7), opened("8", "topic", 60))},
		{"done Title 8 [a] #8 | in-review Title 7 [a] #7", when(a, opened("7", "other", 80), opened("8", "topic", 75), merged(70, 8))},
		{"done Title 7 [a] #7 | in-progress B [a]", when(a, pr, merged(70, 7), commit("B", "topic", 60))},
		{"done A [a] | in-review Title 7 [a] #7", when(commit("A", "main", 90), merged(85, 0), opened("7", "main", 80))},
		{"", when(a, pr, saw("7", event.IsClosed, 70))},
		{"done Title 7 [a] #7", when(a, pr, saw("7", event.IsClosed, 70), merged(60, 0))},
		{"in-review Title 7 [a] #7", when(a, pr, saw("7", event.IsOpen, 60), saw("7", event.IsClosed, 70))},
		{"in-review Title 8 [a] #8", when(a, pr, saw("7", event.IsClosed, 70), opened("8", "topic", 60))},
		{"in-review Title x [a] | in-review Title y [a]", when(opened("x", "one", 80), opened("y", "two", 70))},
		{"done Task a [a]", when(did(event.Deploy, "make deploy", 9))},
		{"in-progress A [a]", when(a, did(event.Comment, "#7", 9))},
		{"done Task a [a]", when(commit("A", "topic", 900), did(event.Comment, "#7", 9))},
		{"done Filed an issue: Rounding [a]", when(func(it *Case) { it.Done = []event.Work{{Kind: event.Issue, Title: "Rounding", At: ago(9)}} })},
	}.checkOutcomes(t)
}

func TestASessionsStateBearsOnItsLastWork(t *testing.T) {
	a, busy := commit("A", "topic", 90), turn(event.Open)
	question := func(it *Case) { busy(it); prompt(event.Question, "Which?")(it) }
	checkFails := func(it *Case) { it.Digest.End.Delivery.Failures = []event.AttemptAt{{Aim: event.CheckingCI}} }
	fails := func(it *Case) { it.Digest.End.Failure, it.Digest.End.Remaining = prose.OtherFailure, "It fails." }
	pushFailed := func(it *Case) { it.Digest.End.Failure, it.Digest.End.Remaining = prose.GitFailure, "The push failed." }
	guess, outside := func(it *Case) { it.WhyUncertain = "a guess" }, func(it *Case) { it.Checkout.Repo = "" }
	table{
		{"needs-decision A [a] Which?", when(a, question, lastAsked(50))},
		{"needs-decision Task a [a] ? Which?", when(question, guess)},
		{"in-progress A [a] | needs-decision B [a] Which?", when(a, commit("B", "other", 80), question)},
		{"needs-decision A [a] Which?", when(a, merged(70, 0), lastAsked(95), question)},
		{"done A [a] | needs-decision Task a [a] Which?", when(a, merged(70, 0), lastAsked(50), question)},
		{"in-progress Task a [a]", when(busy, prompt(event.Permission, "make"))},
		{"in-progress Task a [a]", when(blockedOn(event.Dialog))},
		{"in-progress A [a]", when(commit("A", "topic", 900), busy)},
		{"done A [a]", when(a, merged(70, 0), lastAsked(50), busy, fails)},
		{"in-progress Task a [a]", when(commit("A", "topic", 900), merged(800, 0), lastAsked(50), busy)},
		{"in-progress  [a]", when(busy, derived, asked(""))},
		{"blocked A [a] It fails.", when(a, merged(70, 0), fails, guess)},
		{"done A [a]", when(a, merged(70, 0), pushFailed)},
		{"in-progress A [a]", when(a, pushFailed)},
		{"blocked A [a] The push failed.", when(a, commit("", "topic", 80), pushFailed)},
		{"blocked A [a] The push failed.", when(a, pushFailed, checkFails)},
		{"blocked Title 7 [a] #7 The push failed.", when(opened("7", "topic", 80), pushFailed)},
		{"in-progress A [a]", when(a, status(agent.Failed))},
		{"in-progress A [a] Which?", when(a, closing(event.Asked, "Which?"))},
		{"needs-decision Title 7 [a] #7 Which?", when(opened("7", "topic", 80), question)},
		{"done A [a]", when(a, merged(70, 0), busy, prompt(event.Permission, "make"))},
		{"needs-decision A [a] Go?", when(a, busy, prompt(event.Plan, "Go?"))},
		{"needs-decision Round it [a] Which?", when(question, derived)},
		{"needs-decision  [a] Which?", when(question, derived, asked("where did I put it?"))},
		{"in-review Title 7 [a] #7 check fails", when(a, opened("7", "topic", 80), checkFails)},
		{"done Title 7 [a] #7", when(a, opened("7", "topic", 80), merged(70, 7), checkFails)},
		{"done A [a]", when(a, fails, quietFor(80), merged(70, 0))},
		{"", when(question, outside)},
		{"", when(busy, func(it *Case) { it.Kind = "headless" })},
		{"needs-decision A [a] Which?", when(a, question, outside)},
	}.checkOutcomes(t)
}

func TestAnOutcomeTellsOfItsSpan(t *testing.T) {
	old := commit("Old", "main", 900)
	table{
		{"", when(old, quietFor(900))},
		{"", when(opened("7", "topic", 900), quietFor(900))},
		{"done New [a]", when(old, merged(800, 0), commit("New", "main", 90), merged(80, 0))},
		{"done Old; New [a]", when(old, commit("New", "main", 90), merged(80, 0))},
		{"done New [a]", when(commit("Old", "topic", 900), commit("New", "topic", 90), merged(80, 0))},
		{"done Old [a]", when(commit("Old", "topic", 900), merged(80, 0), quietFor(900))},
		{"", when(commit("A", "topic", 950), opened("7", "topic", 900), merged(800, 7), quietFor(900))},
		{"in-progress Task a [a]", when(old, commit("", "main", 90))},
		{"in-progress A [a] +2", when(derived, commit("A", "x", 9), commit("B", "x", 8), commit("B", "x", 7), mergeCommit("x", 6), commit("C", "x", 5))},
		{"in-progress Task a [a] +3", when(commit("A", "x", 9), commit("B", "x", 8), commit("C", "x", 5))},
		{"in-progress A [a] +1", when(derived, commit("A", "x", 9), commit(strings.Repeat("B", 70), "x", 8))},
		{"in-review Title 7 [a] #7", when(commit("A", "x", 9), commit("B", "x", 8), commit("C", "x", 5), commit("D", "x", 4), opened("7", "x", 3))},
		{"{api 1}", when()},
		{"done A [a]", when(commit("A", "topic", 90), merged(80, 0), lastAsked(50), turn(event.Failed))},
		{"{api 1}", when(old, merged(800, 0), edited("/api", "a.go", 900), lastAsked(50), did(event.Deploy, "make deploy", 900))},
		{"", when(edited("/api", "scrapped.go", 9))},
		{"", when(quietFor(900))},
		{"", when(dead, turn(event.Open))},
		{"", when(func(it *Case) { it.Digest.First.Chore = true })},
		{"{api 1}", when(func(it *Case) { it.Digest.First.Chore, it.Digest.Latest.Text = true, "Why is it slow?" })},
	}.checkOutcomes(t)
}

func TestWorkIsToldOnce(t *testing.T) {
	a, b, deploy := commit("A", "topic", 90), commit("B", "topic", 80), did(event.Deploy, "make deploy", 90)
	elsewhere := func(it *Case) { it.Checkout.Repo = "/shop" }
	for want, cases := range map[string][]*Case{
		"in-progress A; B [b a]":                {session("b", b), session("a", a, quietFor(85), closing(event.Asked, "Which?"))},
		"in-progress A [a] | in-progress B [b]": {session("a", commit("A", "main", 90)), session("b", commit("B", "main", 80))},
		"in-progress A [fork a]":                {session("fork", commit("A", "main", 90)), session("a", commit("A", "main", 90), quietFor(85))},
		"done Task a [a] | {api 1}":             {session("fork", deploy), session("a", deploy, quietFor(85))},
		"done Title 7 [b a] #7": {session("a", a, opened("7", "topic", 80), quietFor(80)),
			session("b", did(event.PRMerged, "PR #7", 9))},
		"in-progress A [a] | in-review Title 7 [b] #7": {session("a", a), session("b", elsewhere, opened("7", "topic", 80))},
	} {
		if got := told(cases...); got != want {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	}
}

func TestOutcomesOfAnotherHost(t *testing.T) {
	ours := schema.Outcome{Project: "api", Title: "ours", Branch: "topic", PR: schema.PR{Number: 7}, Sessions: []string{"a"}, At: ago(50)}
	for want, theirs := range map[string][]schema.Outcome{
		"ours#7":          {{Project: "api", Branch: "topic", At: ago(60)}, {Project: "shop", At: ago(900)}},
		"theirs#7":        {{Project: "api", Branch: "topic", At: ago(9)}, {Project: "api", PR: schema.PR{Number: 7}, At: ago(9)}},
		"ours#7 theirs#8": {{Project: "api", Branch: "topic", PR: schema.PR{Number: 8}, At: ago(9)}},
		"ours#7 theirs#0": {{Project: "shop", Branch: "topic", At: ago(9)}, {Project: "api", Branch: "topic", OnDefault: true, At: ago(9)},
			{Project: "api", Sessions: []string{"a"}, At: ago(9)}},
	} {
		for i, o := range theirs {
			o.Title = "theirs"
			var got []string
			for _, merged := range today.MergeOutcomes([]schema.Outcome{ours}, []schema.Outcome{o}) {
				got = append(got, fmt.Sprint(merged.Title, "#", merged.PR.Number))
			}
			if strings.Join(got, " ") != want {
				t.Errorf("case %d of %s: got %v", i, want, got)
			}
		}
	}
}

func TestWorkOnNoBranchIsTheSameOnlyByItsSessions(t *testing.T) {
	ours := schema.Outcome{Project: "api", Sessions: []string{"a"}, At: ago(50)}
	for session, want := range map[string]int{"a": 1, "b": 2} {
		if got := today.MergeOutcomes([]schema.Outcome{ours}, []schema.Outcome{{Project: "api", Sessions: []string{session}, At: ago(9)}}); len(got) != want {
			t.Errorf("with session %s: got %v", session, got)
		}
	}
}

func TestAPullRequestNamesItsProjectWhereNoCheckoutDoes(t *testing.T) {
	for address, want := range map[string]string{"https://example.com/shop/web/pull/7": "web",
		"https://example.com/shop/web/-/merge_requests/7": "web", "": ""} {
		it := session("a", opened("7", "topic", 80))
		it.Checkout.Repo, it.Done[0].URL = "", address
		if got, _ := today.Outcomes([]*Case{it}); len(got) != 1 || got[0].Project != want {
			t.Errorf("%s: got %+v", address, got)
		}
	}
}

func TestWhatAnOutcomeIsMadeOf(t *testing.T) {
	a, busy := commit("A", "topic", 90), turn(event.Open)
	post := func(kind event.WorkKind, title string) change {
		return func(it *Case) { it.Done = append(it.Done, event.Work{Kind: kind, Title: title, At: ago(9)}) }
	}
	table{
		{"{api 1}", when(did(event.Task, "Plan", 9))},
		{"{api 1}", when(edited("/notes", "a.md", 9), func(it *Case) { it.Edits[0].In.Repo = "" })},
		{"", when(asked(""))},
		{"done Filed an issue: Rounding [a]", when(post(event.Comment, "Tax"), post(event.Issue, ""), post(event.Issue, "Rounding"))},
		{"in-progress Old [a]", when(commit("Old", "topic", 900), commit("", "topic", 800), busy)},
		{"in-progress Merge two rows [a]", when(commit("Merge two rows", "topic", 90), mergeCommit("other", 80))},
		{"in-progress Task a [a]", when(mergeCommit("main", 80))},
		{"", when(func(it *Case) { it.Checkout.Gone, it.Checkout.Worktree = true, it.Checkout.Repo })},
		{"in-progress Totals [a]", when(busy, derived, titled("Totals"))},
		{"in-progress  [a]", when(busy, named(""), asked(""))},
		{"in-progress A [a] | in-review Title 7 [a] #7", when(a, opened("7", "other", 80))},
		{"in-review Title 8 [a] #8", when(a, opened("7", "topic", 85), opened("8", "topic", 80), saw("7", event.IsClosed, 70))},
		{"", when(commit("A", "topic", 950), merged(800, 7), func(it *Case) { it.Findings.Changes[0].At = ago(90) })},
		{"done A [a]", when(commit("A", "topic", 90), merged(800, 0))},
		{"", when(commit("A", "topic", 900), merged(800, 0), lastAsked(950), busy)},
	}.checkOutcomes(t)
}

func TestWhereAnOutcomeLies(t *testing.T) {
	gone := func(it *Case) { it.Checkout.Repo = "" }
	for want, it := range map[string]*Case{
		"api main":  session("a", commit("A", "main", 90), merged(80, 7), func(it *Case) { it.Checkout.Repo = "/shop" }),
		"api topic": session("a", gone, commit("A", "topic", 90), opened("7", "topic", 80)),
		"shop one":  session("a", commit("A", "topic", 900), opened("7", "one", 80), func(it *Case) { it.Checkout.Repo = "/shop" }),
	} {
		if got, _ := today.Outcomes([]*Case{it}); len(got) != 1 || got[0].Project+" "+got[0].Branch != want {
			t.Errorf("want %s, got %+v", want, got)
		}
	}
}

func TestWorkOnADetachedHeadIsEachSessionsOwn(t *testing.T) {
	if got := told(session("a", commit("A", "", 90)), session("b", commit("B", "", 80))); got != "in-progress A [a] | in-progress B [b]" {
		t.Errorf("got %s", got)
	}
}

func TestWhatTwoHostsTellOfIsTheSameWork(t *testing.T) {
	onMain := func(session string) schema.Outcome {
		return schema.Outcome{Branch: "main", OnDefault: true, Sessions: []string{session}}
	}
	if !isSameWork(schema.Outcome{Branch: "topic", PR: schema.PR{Number: 7}}, schema.Outcome{Branch: "topic"}) || isSameWork(onMain("a"), onMain("b")) {
		t.Error("a branch is one piece of work, and the default branch is one for each session")
	}
}

func TestWorkThatWasTakenBackOrPicked(t *testing.T) {
	// landed is a commit on a branch that the default branch has. Its subject is its hash too.
	landed := func(subject, branch string, minutes time.Duration, revertedBy string) change {
		return func(it *Case) {
			commit(subject, branch, minutes)(it)
			c := &it.Findings.Changes[len(it.Findings.Changes)-1]
			c.Hash, c.Where, c.Merge = subject, work.Merged, work.Merge{At: ago(minutes), RevertedBy: revertedBy}
		}
	}
	a, undo := landed("A", "main", 90, "Undo"), landed("Undo", "main", 70, "")
	again := func(subject, revertedBy string) change {
		return func(it *Case) {
			landed(subject, "again", 50, revertedBy)(it)
			it.Findings.Changes[len(it.Findings.Changes)-1].Hash = "again"
		}
	}
	feature, fix := commit("Feature", "topic", 90), commit("Fix", "topic", 80)
	table{
		{"done Undo [a]", when(a, undo)},
		{"done B; Undo [a]", when(a, landed("B", "main", 80, ""), undo)},
		{"in-progress A; B [a]", when(a, landed("B", "main", 80, ""))},
		{"in-progress A [a] | done Undo [a]", when(landed("A", "topic", 90, "Undo"), undo)},
		{"in-progress Title 7 [a] #7 | done Undo [a]", when(landed("A", "topic", 90, "Undo"), landed("B", "topic", 88, ""), opened("7", "topic", 85), undo)},
		{"done Title 7 [a] #7", when(landed("A", "topic", 90, "Undo"), landed("Undo", "topic", 88, ""), opened("7", "topic", 85))},
		{"done A [a]", when(landed("A", "topic", 90, "abc"), again("A", ""))},
		{"in-progress A [a] | in-progress A [a]", when(landed("A", "topic", 90, "abc"), again("A", "def"))},
		{"in-progress A [a] | done A [a]", when(landed("A", "topic", 90, "abc"), again("A", ""), func(it *Case) { it.Findings.Changes[1].Repo = "/shop" })},
		{"in-progress A; B [a] | done A [a]", when(landed("A", "topic", 90, "abc"), landed("B", "topic", 85, "abc"), again("A", ""))},
		{"done Title 7 [a] #7 | in-progress Follow-up to: Title 7 [a]",
			when(commit("Title 7", "topic", 90), opened("7", "topic", 80), merged(70, 7), commit("Title 7", "topic", 60))},
		{"in-progress Feature [a] | done Fix [a]", when(feature, fix, landed("Fix", "main", 70, ""))},
		{"in-progress Feature; Fix [a] | done Fix [a]",
			when(feature, fix, landed("Fix", "main", 70, ""), func(it *Case) { it.Findings.Changes[2].Repo = "/shop" })},
		{"in-progress Fix [a]", when(fix, landed("Fix", "topic", 70, ""))},
		{"in-progress Fix [a] | done Fix [a]", when(fix, landed("Fix", "main", 70, ""))},
		{"done Fix [a] | in-progress Feature; Fix [a]", when(landed("Fix", "main", 95, ""), feature, fix)},
		{"in-progress Feature; Fix [a] | in-progress Fix [a]", when(feature, fix, commit("Fix", "main", 70))},
		{"in-progress Feature; Fix [a]", when(feature, fix, landed("Fix", "topic", 70, ""))},
	}.checkOutcomes(t)
}

func TestAPullRequestThatWasOnlyMergedIsNotNamedForItsSession(t *testing.T) {
	it := func() *Case {
		return session("a", commit("A", "topic", 90), opened("8", "topic", 80), did(event.PRMerged, "PR #7", 70))
	}
	if got := told(it()); got != "in-review Title 8 [a] #8 | done  [a] #7" {
		t.Errorf("got %s", got)
	}
	host := work.CodeHost{MergedIntoDefault: map[int]work.Merge{7: {At: ago(70), Title: "Bump"}}}
	if got := toldWith(host, it()); got != "in-review Title 8 [a] #8 | done Bump [a] #7" {
		t.Errorf("with the code host's commit: got %s", got)
	}
}

func TestAnEditThatIsInDoubtIsNoWork(t *testing.T) {
	ofEdit := func(e work.Edit, repo string) change {
		return func(it *Case) { it.Findings.Changes[0].Edit, it.Findings.Changes[0].Repo = &e, repo }
	}
	sure, unsure := work.Edit{Edit: &event.Edit{}}, work.Edit{Edit: &event.Edit{MayBeNoChange: true}}
	table{
		{"in-progress A [a]", when(commit("A", "topic", 90), ofEdit(sure, "/api"))},
		{"{api 1}", when(commit("A", "topic", 90), ofEdit(unsure, "/api"))},
		{"in-progress Task a [a]", when(commit("", "topic", 90), ofEdit(unsure, "/api"))},
		{"{api 1}", when(commit("", "topic", 90), ofEdit(sure, ""))},
		{"{api 1}", when(func(it *Case) { it.Checkout.Gone, it.Checkout.Worktree = true, "/api/.claude/worktrees/gone" })},
	}.checkOutcomes(t)
}
