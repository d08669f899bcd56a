package prose

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var filler = strings.Repeat("The importer reads each row once and keeps a running total. ", 7)

var closings = []struct{ want, message, quote string }{
	{"asked", "The lock is the cause. Want me to go ahead with the fix?", "Want me to go ahead with the fix?"},
	{"asked", "Should I keep the old column? " + filler, "Should I keep the old column?"},
	{"asked", "I changed the header. Check the page and tell me before I commit.", "Check the page and tell me before I commit."},
	{"asked", "It needs a login.\n\nPlease run `gcloud auth login` first.", "Please run `gcloud auth login` first."},
	{"asked", "I need your decision on the retention period.", "I need your decision on the retention period."},
	{"asked", "**Which store** do you prefer?\n\n1. Redis. " + filler + "\n2. Postgres. " + filler + filler, "Which store do you prefer?"},
	{"asked", "Open questions:\n\n- Is the rate per line?\n- Nothing else.", "Is the rate per line?"},
	{"asked", "Would you like me to:\n\n1. retry\n2. stop", "Would you like me to:"},
	{"asked", "Test more (export, import, etc.) or move on?", "Test more (export, import, etc.) or move on?"},
	{"asked", "Is `a ? b : c` what you meant for <T>?", "Is `a ? b : c` what you meant for <T>?"},
	{"asked", "If you want, I can implement this next.", "If you want, I can implement this next."},
	{"asked", "```\n```go\nx\n```\n```\n\nDo you want that?", "Do you want that?"},
	{"asked", "```\n" + strings.Repeat("a line?\n", 2000) + "```\nShall I apply it?", "Shall I apply it?"},
	{"asked", "The deploy failed. Want me to also try the other region?", "Want me to also try the other region?"},
	{"asked", "Proceed? (yes/no)", "Proceed?"},
	{"asked", "移行は終わりました。古い表を削除しますか？", "古い表を削除しますか？"},
	{"asked", "Listo. ¿Borro la tabla antigua", "¿Borro la tabla antigua"},
	{"asked", "Soll ich die alte Tabelle löschen? 🙂", "Soll ich die alte Tabelle löschen?"},
	{"asked", "هل أحذف الجدول؟", "هل أحذف الجدول؟"},
	{"asked", "Να διαγράψω τον πίνακα;", "Να διαγράψω τον πίνακα;"},

	{"offered", "Added the index. Want me to also vacuum the table?", "Want me to also vacuum the table?"},
	{"offered", "The tests are green. Want me to commit this?", "Want me to commit this?"},
	{"offered", "Done. Let me know if you want the same for refunds.", "Let me know if you want the same for refunds."},
	{"offered", "Notes:\n\n- Is the old flag still used?\n- The cache is warm.", "Is the old flag still used?"},
	{"offered", "Fixed. Say the word and I'll backport it.", "Say the word and I'll backport it."},

	{"none", "All set. Let me know if you have any questions!", ""},
	{"none", "Merged. Is there anything else you need?", ""},
	{"none", "Two subagents are running. I'll report when CI finishes.", ""},
	{"none", "Why did it fail? The clock was wrong.", ""},
	{"none", "Is it safe?\n\nYes, the write is atomic.", ""},
	{"none", "## What changed?\n\nThe clock.", ""},
	{"none", "The prompt now reads \"Are you sure?\"", ""},
	{"none", "You wrote:\n\n> Should I care?", ""},
	{"none", "Use this:\n\n```sh\nread -p 'Shall I go on?'\n```", ""},
	{"none", "See [why not?](https://example.com/a) and https://example.com/?q=1", ""},
	{"none", "| Case | Done? |\n|---|---|\n| a | do you? |", ""},
	{"none", "Should I care? " + filler + filler + filler, ""},
}

func TestClosing(t *testing.T) {
	for _, c := range closings {
		closing := Parse(c.message).Closing()
		got, quote := "none", ""
		if len(closing.Questions) > 0 {
			got, quote = "asked", closing.Questions[0].Text
			if closing.Optional {
				got = "offered"
			}
		}
		if got != c.want || quote != c.quote {
			t.Errorf("%.60q: got %s %q, want %s %q", c.message, got, quote, c.want, c.quote)
		}
	}
}

func TestAQuestionComesWithWhatMakesItAnswerable(t *testing.T) {
	for message, want := range map[string]Closing{
		"Which do you want?\n\n- Redis\n- Postgres": {Questions: []Question{{"Which do you want?",
			[]string{"Redis", "Postgres"}}}},
		"Two ways:\n\n1. Retry\n2. Queue\n\nWhich is better?": {Questions: []Question{{"Which is better?", []string{"Retry", "Queue"}}}},
		"Option A: retry.\n\nOption B: queue.\n\nWhich do you prefer?": {Questions: []Question{{"Which do you prefer?",
			[]string{"Option A: retry.", "Option B: queue."}}}},
		"1. Retry\n2. Queue\n\nI would take the first.\n\nWhich one?": {Questions: []Question{{"Which one?", []string{"Retry", "Queue"}}}},
		"Good catch! The total is rounded twice.\n\nWant me to fix that?": {Questions: []Question{{Text: "Want me to fix that?"}},
			Context: "The total is rounded twice."},
	} {
		if diff := cmp.Diff(want, Parse(message).Closing()); diff != "" {
			t.Errorf("%q:\n%s", message, diff)
		}
	}
}

func TestGist(t *testing.T) {
	const long = "The importer reads each row once, and keeps a running total as it goes."
	for message, want := range map[string]string{
		"Done!\n\n## Summary\n\nThe total is rounded once.\n\n```go\nx\n```": "The total is rounded once.",
		"Two changes:\n\n- the **clock**\n- the `lock`":                      "the clock. the `lock`.",
		"## Notes\n\n- the clock":                                            "the clock.",
		"It is rounded once":                                                 "It is rounded once",
		"See:":                                                               "See.",
		"Done.":                                                              "Done.",
		long + " It sorts them. It then writes the rows to the ledger, in the order in which they came.": long +
			" … It then writes the rows to the ledger, in the order in which they came.",
		long + "\n\n- a first point of the list\n\nAll 12 tests pass.": long + " All 12 tests pass.",
		long + " The docs are not done yet. It then writes the rows to the ledger, in the order in which they came.": long +
			" … The docs are not done yet.",
		"✅ The total is rounded once.\n\nWant me to add a test?":                      "The total is rounded once.",
		"★ Insight ─────────\nFloats drift.\n─────────\n\nThe total is rounded once.": "The total is rounded once.",
		"To see it, run:\n\n```\nmake demo\n```":                                      "To see it, run: `make demo`.",
	} {
		if got := Parse(message).Gist(); got != want {
			t.Errorf("%q: got %q, want %q", message, got, want)
		}
	}
}

func TestTheLastLineLeadsOnlyAfterAPaste(t *testing.T) {
	const last = "Why does this fail?"
	log := strings.Repeat("2026-12-25T09:00:00Z ERROR db.go:41 code=57\n", 9)
	for before, leads := range map[string]bool{
		log: true, log[:90]: false, "Look at the importer.\n" + log: false, "# Import plan\n" + log: false,
		strings.ReplaceAll(filler, ". ", ".\n"): false,
	} {
		if got := Request(before + last); strings.HasPrefix(got, last) != leads {
			t.Errorf("%.30q: got %q", before, got)
		}
	}
}

func TestRequest(t *testing.T) {
	for text, want := range map[string]string{
		"[Image #1] The menu\n overlaps":                            "The menu overlaps",
		"Review (https://github.com/acme/shop/pull/12/files).":      "Review (shop#12).",
		"See https://github.com/acme/shop/issues/new":               "See https://github.com/acme/shop/issues/new",
		"Implement the following plan:\n\n# Plan: Move to S3\n\nA.": "Move to S3",
	} {
		if got := Request(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestWrapsUp(t *testing.T) {
	for text, want := range map[string]bool{
		"/wrap-up": true, "/team:wrap now": true, "OK, wrap it up": true, "That's all for today, thanks": true, "We're done here.": true,
		"wrap the error": false, "Wrap up the call in a retry": false, "/wrap-text a.md": false, "Are we done?": false, "word wrap": false,
		"Shall we call it a day?": false, strings.Repeat("Round it. ", 10) + "That's all for today": false,
	} {
		if WrapsUp(text) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}

func FuzzMessage(f *testing.F) {
	for _, c := range closings {
		f.Add(c.message[:min(len(c.message), 200)])
	}
	f.Add(strings.Repeat("[a](", 25_000))
	f.Fuzz(func(t *testing.T, text string) {
		m := Parse(text)
		m.Gist()
		m.Remaining()
		IsChore(text)
		Request(text)
		WrapsUp(text)
		for _, q := range m.Closing().Questions {
			if q.Text == "" || len(q.Options) > maxOptions {
				t.Fatalf("got the question %+v", q)
			}
		}
	})
}
