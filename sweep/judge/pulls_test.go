package judge

import (
	"testing"
	"time"

	"sweep/digest/event"
	"sweep/resolve/work"
)

// lastCall changes the call that was added last.
func lastCall(edit func(*event.Work)) change {
	return func(it *Case) { edit(&it.Done[len(it.Done)-1]) }
}

func TestWhatWentIntoTheCodeHostsSquash(t *testing.T) {
	squashed := work.CodeHost{MergedIntoDefault: map[int]work.Merge{7: {At: ago(50)}}}
	pr, done, missed := opened("7", "topic", 80), "done Title 7 [a] #7", "done Title 7 [a] #7 | in-progress B [a]"
	b := func(where work.Location, minutes time.Duration) change {
		return func(it *Case) {
			commit("B", "topic", minutes)(it)
			it.Findings.Changes[len(it.Findings.Changes)-1].Where = where
		}
	}
	for name, c := range map[string]struct {
		want    string
		changes []change
	}{
		"made before it was opened":  {done, when(b(work.Unpushed, 90))},
		"a remote has it":            {done, when(b(work.Pushed, 70))},
		"pushed, and since pruned":   {done, when(b(work.Unpushed, 70), did(event.Push, "topic", 70))},
		"never pushed":               {missed, when(b(work.Unpushed, 70), did(event.Push, "topic", 75), did(event.Push, "other", 60))},
		"pushed after the merge":     {missed, when(b(work.Pushed, 70), did(event.Push, "topic", 40))},
		"made after the merge":       {missed, when(b(work.Pushed, 40))},
		"stashed before it was open": {missed, when(b(work.Stashed, 85))},
	} {
		if got := toldWith(squashed, session("a", append(when(commit("A", "topic", 95), pr), c.changes...)...)); got != c.want {
			t.Errorf("%s: got %s", name, got)
		}
	}
	if got := toldWith(squashed, session("a", opened("7", "topic", 40))); got != "in-review Title 7 [a] #7" {
		t.Errorf("a squash that is older than the PR: got %s", got)
	}
}

func TestAPullRequestThatWasMergedIntoAnotherBranch(t *testing.T) {
	onto := func(base string) change { return lastCall(func(w *event.Work) { w.Base = base }) }
	upper, accept, lower := opened("8", "upper", 80), did(event.PRMerged, "PR #8", 60), opened("7", "lower", 90)
	table{
		{"in-review Title 8 [a] #8 into lower", when(upper, onto("lower"), accept)},
		{"done Title 8 [a] #8", when(upper, onto("main"), accept)},
		{"done Title 7 [a] #7 | done Title 8 [a] #8", when(lower, upper, onto("lower"), accept, did(event.PRMerged, "PR #7", 50))},
		{"done Title 7 [a] #7 | in-review Title 8 [a] #8 into lower", when(lower, upper, onto("lower"), accept, did(event.PRMerged, "PR #7", 70))},
		{"done Title 7 [a] #7 | in-review Title 8 [a] #8 into other", when(lower, upper, onto("other"), accept, did(event.PRMerged, "PR #7", 50))},
		{"done A [a] | in-review Title 8 [a] #8 into lower", when(commit("A", "other", 85), merged(50, 0), upper, onto("lower"), accept)},
		{"done A [a] | in-review Title 8 [a] #8 into lower", when(commit("A", "upper", 85), merged(50, 0), upper, onto("lower"), accept,
			func(it *Case) { it.Findings.Changes[0].Repo = "/shop" })},
		{"done Squashed [a] #9 | done Title 8 [a] #8", when(commit("A", "upper", 85), upper, onto("lower"), accept, merged(50, 9))},
	}.checkOutcomes(t)
	elsewhere := work.CodeHost{MergedElsewhere: map[int]work.Merge{8: {At: ago(60)}}}
	if got := toldWith(elsewhere, session("a", upper, accept)); got != "in-review Title 8 [a] #8 into another branch" {
		t.Errorf("with no base in the transcript: got %s", got)
	}
}

func TestAPullRequestBelongsToTheRepositoryThatItsCallNames(t *testing.T) {
	for name, want := range map[string]string{"API": "api", "renamed": "api", "storefront": "api shop", "web": "api web"} {
		it := session("a", opened("7", "topic", 80), did(event.PRMerged, "PR #7", 60), lastCall(func(w *event.Work) { w.Repo = name }))
		toldWith(work.CodeHost{Names: []string{"renamed"}}, it)
		outcomes, _ := today.Outcomes([]*Case{it})
		got := outcomes[0].Project
		for _, o := range outcomes[1:] {
			got += " " + o.Project
		}
		if got != want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestAPullRequestHasItsLatestTitle(t *testing.T) {
	retitled := func(title string, minutes time.Duration) change {
		return func(it *Case) {
			it.Digest.PRViews = append(it.Digest.PRViews, event.PRView{Work: event.Work{Text: "PR #7", Title: title, At: ago(minutes)}})
		}
	}
	table{
		{"in-review Newest [a] #7", when(opened("7", "topic", 80), retitled("Newest", 60), retitled("Older", 70))},
		{"", when(opened("7", "topic", 80), saw("7", event.IsClosed, 70), retitled("Newest", 60))},
	}.checkOutcomes(t)
}

func TestAForksOwnDefaultBranchIsNotTheUpstream(t *testing.T) {
	it := session("a", commit("A", "main", 90), merged(85, 0), opened("7", "main", 80))
	if got := toldWith(work.CodeHost{IsFork: true}, it); got != "in-review Title 7 [a] #7" {
		t.Errorf("got %s", got)
	}
}

func TestWhatWasRevertedIsNotDone(t *testing.T) {
	reverted := func(it *Case) { it.Findings.Changes[0].Merge.RevertedBy = "abc" }
	ownRevert := func(it *Case) { it.Findings.Changes[1].Hash = "abc" }
	table{
		{"in-progress A [a]", when(commit("A", "main", 90), merged(80, 0), reverted)},
		{"done Revert A [a]", when(commit("A", "main", 90), commit("Revert A", "main", 85), merged(80, 0), reverted, ownRevert)},
		{"done A [a] | in-progress Task a [a]", when(commit("A", "main", 90), merged(80, 0), commit("", "main", 70),
			func(it *Case) { it.Findings.Changes[1].Where = work.Stashed })},
	}.checkOutcomes(t)
	host := work.CodeHost{MergedIntoDefault: map[int]work.Merge{7: {At: ago(50), RevertedBy: "abc"}}}
	if got := toldWith(host, session("a", opened("7", "topic", 80))); got != "in-progress Title 7 [a] #7" {
		t.Errorf("got %s", got)
	}
}
