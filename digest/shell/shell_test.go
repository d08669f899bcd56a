package shell

import (
	"strings"
	"testing"
)

// describe gives each command as "DIR: ARGS", with "!" if the script's success proves its own.
func describe(commands []Command) string {
	var lines []string
	for _, c := range commands {
		line := c.Dir + ": " + strings.Join(append(c.Args, c.Writes...), ",")
		if c.Decisive {
			line += "!"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, " ")
}

func TestBash(t *testing.T) {
	for script, want := range map[string]string{
		"cd sub && git push":                  "/src/sub: git,push!",
		"(cd ~/a; ls); git push | cat":        "/home/a: ls /src: git,push /src: cat!",
		"for f in a b; do touch $f.go; done":  "/src: touch,a.go /src: touch,b.go",
		`m="a b"; uv run env X=1 git "$m" >o`: "/src: git,a b,o!",
	} {
		if got := describe(Commands(script, "/src", "/home")); got != want {
			t.Errorf("%s\n got %s\nwant %s", script, got, want)
		}
	}
}

func TestPowerShell(t *testing.T) {
	for script, want := range map[string]string{
		`Set-Location ..\web; git commit -m 'it''s'`:       "C:/web: git,commit,-m,it's!",
		"& 'C:\\Git\\git.exe' commit `\n -m \"a `\"b`\"\"": `C:/src: git,commit,-m,a "b"!`,
		"git commit -m @'\nSubject\n'@":                    "C:/src: git,commit,-m,Subject!",
	} {
		if got := describe(PowerShellCommands(script, "C:/src", "C:/home")); got != want {
			t.Errorf("%s\n got %s\nwant %s", script, got, want)
		}
	}
}

func FuzzCommands(f *testing.F) {
	f.Add("for f in a b; do (cd $f && bash -c \"git commit -m \\\"$(cat <<'E'\na\nE\n)\\\"\") >x; done")
	f.Add("$a = @\"\nb\n\"@; if ($?) { & git `\n push 2>&1 | Out-File 'a''b' } # c")
	f.Add("set -eo pipefail\nmake | tee log.txt; git push || echo \"failed: $?\" >&2 && ls")
	f.Fuzz(func(t *testing.T, script string) {
		for _, c := range append(Commands(script, "/src", "/home"), PowerShellCommands(script, "C:/src", "")...) {
			if len(c.Args) == 0 {
				t.Fatal("a command has no program")
			}
		}
	})
}
