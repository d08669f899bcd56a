package judge

import (
	"testing"

	"sweep/sweep/schema"
)

func TestALinkWithoutQuotesSpellsOutNoTitle(t *testing.T) {
	const host = "https://example.com"
	for link, want := range map[string]string{
		"/shop/api/pull/412":                    host + "/shop/api/pull/412",
		"/shop/api/pull/412#issuecomment-7":     host + "/shop/api/pull/412#issuecomment-7",
		"/shop/api/-/merge_requests/9#note_7":   host + "/shop/api/-/merge_requests/9#note_7",
		"/shop/issue/ENG-42/buy-a-rival":        host + "/shop/issue/ENG-42",
		"/shop/issue/ENG-42/buy-a-rival#note_7": host + "/shop/issue/ENG-42",
		"/browse/ENG-42?title=buy-a-rival":      host + "/browse/ENG-42",
		"/issues/42-buy-a-rival":                "",
		"/t/buy-a-rival/42":                     "",
	} {
		row := Unquoted(schema.Session{Done: []schema.Done{{Kind: schema.DoneIssue, URL: host + link}}})
		if branch := UnquotedBranch(schema.Branch{PR: schema.PR{URL: host + link}}); row.Done[0].URL != want || branch.PR.URL != want {
			t.Errorf("%s became %q and %q", link, row.Done[0].URL, branch.PR.URL)
		}
	}
}
