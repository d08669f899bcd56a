package judge

import (
	"testing"

	"sweep/sweep/schema"
)

func TestTheSentenceOfAReason(t *testing.T) {
	for want, r := range map[string]reason{
		"still runs a monitor":                        seenRunning("a monitor"),
		"may still run a monitor":                     {code: schema.ReasonStillRunning, what: "a monitor"},
		"a wake-up is due":                            {code: schema.ReasonScheduled, what: "a wake-up"},
		"2 open tasks":                                {code: schema.ReasonOpenTasks, n: 2},
		"a test failed":                               {code: schema.ReasonFailedStep, what: "test"},
		"an attempt failed":                           {code: schema.ReasonFailedStep, what: "attempt"},
		"1 uncommitted file in /wt":                   {code: schema.ReasonUncommitted, n: 1, in: "/wt"},
		"2 stashes":                                   {code: schema.ReasonStashed, n: 2},
		"its push of main was rejected":               {code: schema.ReasonPushRejected, what: "main"},
		"PR 7 not merged yet":                         {code: schema.ReasonPRNotMerged, what: "PR 7"},
		"its last turn ended in an error":             {code: schema.Reason(schema.StuckError)},
		"has an answer for you to read":               {code: schema.ReasonUnread},
		"git does not keep 1 file that it edited":     {code: schema.ReasonNotInGit, n: 1},
		"it last wrote a.md, which git does not keep": {code: schema.ReasonOutsideGit, what: "a.md"},
	} {
		if got := r.sentence(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestEachReasonIsGivenOnce(t *testing.T) {
	here, there := reason{code: schema.ReasonUnpushed, n: 1}, reason{code: schema.ReasonUnpushed, n: 2, in: "/wt"}
	reasons := []reason{here, there, here}
	if codes, words := codesOf(reasons), sentencesOf(reasons); len(codes) != 1 || words != "1 unpushed commit; 2 unpushed commits in /wt" {
		t.Errorf("got %v and %q", codes, words)
	}
}
