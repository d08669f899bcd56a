package shell

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

const message = "\"$(cat <<'EOF'\nFix `it`, \"again\"\n\n$5 \\\" EOF\nEOF\n)\""

var plainScripts = []string{
	"cd ~/a && git add -A && git commit -m " + message + " 2>&1 | tail -3",
	"set -eo pipefail\nmake | tee log.txt; git push || echo \"failed: $?\" >&2 && ls",
	"sed -i 's/a/b/' *.go >>out 2>/dev/null\n\n./run --name=\"a b\"'c';",
	"bash -c 'cd sub; git push' | cat &&\n\tgit status",
}

// checkShortcut reports whether a script is plain, and fails if the parser then reads it otherwise.
func checkShortcut(t *testing.T, script string) bool {
	t.Helper()
	got, isPlain := plainCommands(script, "/src", "/home")
	if !isPlain {
		return false
	}
	if diff := cmp.Diff(parsedCommands(script, "/src", "/home"), got, cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("%q (-parser +shortcut):\n%s", script, diff)
	}
	return true
}

func TestUsualScriptsTakeTheShortcut(t *testing.T) {
	for _, script := range plainScripts {
		if !checkShortcut(t, script) {
			t.Errorf("%q is left to the parser", script)
		}
	}
}

func TestTheShortcutAgreesWithTheParser(t *testing.T) {
	usual := []string{"git a", "cd b", "cd -", "set -e", "set -o pipefail", "sh -c 'x; cd c; y'", "x " + message, "env A=b x ~/f", "x >f", `x "a $? b"`}
	joints := []string{" && ", " || ", " | ", "; ", "\n", "&&\n", "|"}
	odd := strings.Split(`" ' \ \" $ $? $$ $A $( ) ( { } [ ] # & > >> 2> 2>&1 >&2 < << ; ;; |& ! = A=b ~ * EOF if time 2 é `+"` \n \t \\\n \r \nEOF\n", " ")
	odd = append(odd, " ", " ", " ")
	random, plain := rand.New(rand.NewPCG(1, 2)), 0
	pick := func(list []string) string { return list[random.IntN(len(list))] }
	for range 20_000 {
		script := pick(usual)
		for range random.IntN(4) {
			script += pick(joints) + pick(usual)
		}
		for range random.IntN(4) {
			at := random.IntN(len(script) + 1)
			script = script[:at] + pick(odd) + script[at:]
		}
		if checkShortcut(t, script) {
			plain++
		}
	}
	if plain < 5000 {
		t.Errorf("only %d scripts were compared", plain)
	}
}

// The time must follow the length, however a script is made up.
func BenchmarkLongScripts(b *testing.B) {
	for name, piece := range map[string]string{"or": "a||", "pipe": "a|", "list": "a;", "word": "a'b'"} {
		script := "a " + strings.Repeat(piece, MaxScript/len(piece)-2) + "a"
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Commands(script, "/src", "/home")
			}
		})
	}
}
