package agentlist

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const listing = `This session is me [aaaaaa] — the name other sessions use to message it.

Peer sessions (2):
  a · b [c0de] [0b0dd8]  ·  interactive  ·  waiting  ·  tmux w:@1.%1  ·  started 9s ago
  no-ref  ·  Remote Control  ·  offline
`

func TestParseAsPasted(t *testing.T) {
	want := List{Self: Row{Name: "me", Ref: "aaaaaa"}, Rows: []Row{
		{Name: "a · b [c0de]", Ref: "0b0dd8", Kind: "interactive", Status: "waiting"},
		{Name: "no-ref", Kind: "remote control", Status: "offline"},
	}}
	for name, text := range map[string]string{
		"plain": listing, "CRLF and a mark": "\ufeff" + strings.ReplaceAll(listing, "\n", "\r\n"), "fenced": "```text\n" + listing + "```\n",
		"coloured":  strings.ReplaceAll(listing, "waiting", "\x1b[1;33mwaiting\x1b[0m"),
		"collapsed": strings.ReplaceAll(listing, "  ", " "), "no-break spaces": strings.ReplaceAll(listing, "  ", "\u00a0 "),
		"the tool's result": `{"listing":"` + strings.ReplaceAll(listing, "\n", `\n`) + `"}`,
	} {
		got, err := Parse([]byte(text))
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestAnEmptyListIsOneAndOtherFilesAreNot(t *testing.T) {
	for _, text := range []string{"[]", "Peer sessions (0):", "No reachable agents."} {
		if list, err := Parse([]byte(text)); err != nil || len(list.Rows) > 0 {
			t.Errorf("%q: got %v, %v", text, list, err)
		}
	}
	for _, text := range []string{"", "root:x:0:0", `{"token":"x"}`, `[{"token":"x"}]`, `[1]`, "Home · About · Contact"} {
		if _, err := Parse([]byte(text)); !errors.Is(err, ErrNotAList) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(listing))
	f.Add([]byte(`[{"sessionId":"a","pid":1}]`))
	f.Fuzz(func(t *testing.T, data []byte) {
		if list, err := Parse(data); err != nil && !errors.Is(err, ErrNotAList) || list.Missing < 0 {
			t.Fatalf("got %+v, %v", list, err)
		}
	})
}
