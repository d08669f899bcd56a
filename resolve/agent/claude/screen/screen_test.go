package screen

import (
	"fmt"
	"strings"
	"testing"
)

// In these screens, "=" is a rule and "-" a dashed one.
var screens = map[string]string{
	"=\n Bash command\n Clean up\n-\n make clean\n-\n Do you want to proceed?\n ❯ 1. Yes\n   2. No\n esc to cancel":            "permission [{make clean [Yes No] true}]",
	"╭────────────╮\n│ Bash command │\n│   make clean │\n│   Clean up │\n│ Do you want to proceed? │\n│ ❯ 1. Yes │\n│ 2. No │": "permission [{make clean [Yes No] true}]",
	"=\n Edit file\n a.go\n-\n 1. x\n-\n Do you want to make this edit to a.go?\n   1. Yes\n ❯ 2. No":                          "permission [{Do you want to make this edit to a.go? [Yes No] false}]",
	"=\n Fetch\n example.com\n Do you want to proceed?\n ❯ 1. Yes":                                                             "permission [{Fetch example.com Do you want to proceed? [Yes] false}]",
	"=\n Ask · Scope\n Migrate the old\n refunds too?\n ❯ 1. Yes\n   All\n   2. No\n   3. Type something else":                 "question [{Migrate the old refunds too? [Yes No] false}]",
	"=\n←  ☐ Store  ✔ Submit  →\nWhich store?\n❯ 1. Redis\n  2. Type something.\n=\n  3. Chat about this":                      "question [{Which store? [Redis] false}]",
	"=\n Ready to code?\n-\n Move to S3\n 1. Make a bucket.\n-\n=\n Would you like to proceed?\n ❯ 1. Yes":                     "plan [{Move to S3 [Yes] false}]",
	"=\n Select model\n ❯ 1. Default   The usual one\n   2. Small":                                                             "dialog [{Select model [Default Small] false}]",

	"=\n Bash command\n-\n use aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa\n bbbbbb and\n more\n-\n Do you want to proceed?\n ❯ 1. Yes": "permission [{use aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaabbbbbb and more [Yes] true}]",

	"● Which one?\n  1. Redis\n  2. Postgres\n=\n❯ \n=":               " []",
	"● Which one?\n=\n❯ 1. is my answer\n=":                           " []",
	"=\n Bash command\n Do you want to proceed?\n ❯ 1. Yes\n● Ran it": " []",
	"": " []",
}

func draw(screen string) string {
	lines := strings.Split(screen, "\n")
	for i, line := range lines {
		if stroke := map[string]string{"=": "─", "-": "╌"}[line]; stroke != "" {
			lines[i] = strings.Repeat(stroke, 40)
		}
	}
	return strings.Join(lines, "\n") + "\n\n"
}

func TestRead(t *testing.T) {
	for screen, want := range screens {
		if w := Read(draw(screen)); fmt.Sprint(w.Kind, " ", w.Prompts) != want {
			t.Errorf("%s\ngot %s %v, want %s", draw(screen), w.Kind, w.Prompts, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for screen := range screens {
		f.Add(screen)
	}
	f.Fuzz(func(t *testing.T, screen string) {
		if w := Read(draw(screen)); (w.Kind == "") != (len(w.Prompts) == 0) {
			t.Fatalf("got %+v", w)
		}
	})
}
