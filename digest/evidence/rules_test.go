package evidence

import (
	"encoding/json"
	"iter"
	"strings"
	"testing"

	"sweep/digest/event"
)

const (
	committed = "[main 1234567] Fix"
	link      = "https://git.example.com/a/b/"
)

// samples has a command, and after "=>" its output, for each rule.
var samples = []string{
	"git commit -m Fix => " + committed, "git revert HEAD => " + committed, "git merge topic => Merge made by the 'ort' strategy.",
	"git reset --soft HEAD~1", "git push -q origin main", "git switch -c topic", "git rebase main", "git branch -D topic",
	"git worktree remove ../topic", "git init try", "git worktree add ../topic", "git clone a b",
	"jj commit -m Fix", "jj git push -b topic", "gt create -m Fix", "gt submit => topic: " + link + "pull/7 (created)",

	"gh pr create => " + link + "pull/7", "glab mr create => " + link + "-/merge_requests/7", "gh pr merge 7", "glab mr merge 7",
	`gh pr view 7 --json state => {"state":"MERGED"}`, "gh pr edit 7 --title Fix", "gh pr close 7", "gh pr reopen 7",
	"gh issue create => " + link + "issues/8", "gh pr comment 7", "glab mr note 7",
	"gh api repos/a/b/issues/7/comments -f body=x",

	"gh release create v1", "kubectl apply", "helm upgrade shop .", "tofu apply", "docker push shop", "goreleaser release", "cargo publish",
	"npm run deploy", "make deploy", "fly deploy", "gcloud run deploy",

	"sed -i s/a/b/ a.go", "git mv a.go b.go", "git apply a.patch", "patch -p1", "git restore a.go", "git checkout -- a.go", "rm a.go", "cp a.go b.go",
	"tee a.go", "Set-Content a.go x", `python3 -c 'open("a.go", "w")'`, "gofmt -w a.go",
	"ruff check --fix", "clang-format -i a.c", "black .", "cargo fmt",
	"go get x", "go mod tidy", "pnpm add x", "cargo add x", "uv add x",
}

func runsOfScript(script, output string) iter.Seq[*run] {
	return runsOf(&event.ToolCall{Call: event.Call{Kind: event.ShellCall, Subject: script}, Output: output, Outcome: event.Succeeded}, "/src", "/home")
}

func found(script, output string) (count int) {
	for r := range runsOfScript(script, output) {
		count += len(r.findings())
	}
	return count
}

func TestEveryRuleBothWays(t *testing.T) {
	if len(samples) != len(rules()) {
		t.Fatalf("%d rules need as many samples", len(rules()))
	}
	for i, rule := range rules() {
		command, output, _ := strings.Cut(samples[i], " => ")
		for r := range runsOfScript(command, output) {
			if !isOneOf(r.Args[0], rule.programs) || !rule.matches(r) {
				t.Errorf("%q is no sample of the rule %s %s", command, rule.programs, rule.verbs)
			}
		}
		for _, script := range []string{command, "cd sub &&\n\tA=b " + command + " 2>&1"} {
			escaped, _ := json.Marshal(script)
			if !MayBeWork(script) || !MayBeWork(string(escaped)) || found(script, output) == 0 {
				t.Errorf("%q finds nothing", script)
			}
		}
		for _, script := range []string{command + " --help", "echo " + command, "# " + command, "cat <<'EOF'\n" + command + "\nEOF"} {
			if found(script, output) > 0 {
				t.Errorf("%q finds something", script)
			}
		}
	}
}

func TestTheGateSparesOnlyWhatFindsNothing(t *testing.T) {
	for script, want := range map[string]bool{
		"git status; echo done": false, "git add . && git diff -- a.go": false, `ls\ngit\tcommit`: true,
		`C:\tools\tee.exe a`: true, "go test ./... 2>&1 >/dev/null": false,
		`echo "a -> b"`: false, `python3 -c 'print(open("f").read())'`: false,
		"sed 's/a/b/;s/c/d/' -i a.go": true, "git \\\n commit": true, "GIT=git; $GIT commit": true, "git 2>&1 push": true,
		`bash -c "ls; git push"`: true, "echo a >b.txt": true, "git -C $(a | b) commit": true,
	} {
		if MayBeWork(script) != want {
			t.Errorf("%q: want %v", script, want)
		}
	}
}
