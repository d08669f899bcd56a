package digest_test

import (
	"fmt"
	"strings"
	"testing"

	"sweep/digest"
	"sweep/digest/event"
)

const (
	pr     = "https://git.example.com/a/b/pull/7"
	moved  = `To origin\n   1234567..89abcde  topic -> topic`
	create = "bash: gh pr create --fill => " + pr + "\n"
)

var evidence = map[string]string{ // steps: what they did
	"bash: git commit -am Fix => [main (root-commit) 1234567] Fix the clock":          "commit Fix the clock",
	`bash: git commit -q -m "$(cat <<'EOF'\nSubject\n\nBody\nEOF\n)"`:                 "commit Subject",
	"bash: git -C sub -c a=b commit --message=Fix":                                    "commit Fix",
	`bash: bash -lc 'git commit -qm Fix'`:                                             "commit Fix",
	"bash: git cherry-pick abc => [main 1234567] Picked":                              "commit Picked",
	"bash!: git commit -m Fix && git push => [main 1234567] Fix\\n ! [rejected] main": "commit Fix",
	"bash: git commit -qm wip\nbash: git commit -qm wip":                              "commit wip, commit wip",
	"bash: git commit -qm One\nbash: git commit -q --amend -m Two":                    "commit Two",
	"bash: git commit -qm One\nbash: git commit -q --amend --no-edit":                 "commit One",
	"bash!: git commit -m Fix => nothing to commit":                                   "",
	"bash: git commit -m Fix || true => nothing to commit":                            "",
	"bash: git commit --dry-run -m Fix":                                               "",
	"bash: cd /tmp/try && git commit -qm Fix":                                         "",
	`bash: d=$(mktemp -d); cd "$d" && git commit -qm Fix`:                             "",
	"bash: cd ../try && git init && git commit -qm Fix":                               "",
	`bash: echo "then git commit -m Fix and git push " => [main 1234567] Fix`:         "",
	`bash: cat >x.sh <<EOF\ngit push origin main\nEOF`:                                "",
	"bash!: git commit -m Fix => The user doesn't want to proceed":                    "",
	"bash: git commit -qm Fix &x\xff\x00 (":                                           "",
	"bash: git push; " + strings.Repeat("$(", 50_000):                                 "",
	"bash?: git commit -m Fix":                                                        "",

	"bash: git push 2>&1 | tail -3 => " + moved:                      "push topic",
	"bash: timeout 60 git push -q origin HEAD:main":                  "push main",
	"bash: set -o pipefail; git push -q origin main | cat":           "push main",
	"bash: git push | tail -1 => error: failed to push some refs":    "",
	"bash: git push -q | cat":                                        "",
	"bash: git push -q; echo done":                                   "",
	"bash: git push => Everything up-to-date":                        "",
	"bash: git push --dry-run => " + moved:                           "",
	"bash: git push origin --delete topic":                           "",
	"bash: git stash push":                                           "",
	"bash: git push => Command running in background with ID: shell": "",

	create: "pr-opened PR #7",
	"bash: glab mr create => https://git.example.com/a/b/-/merge_requests/7": "pr-opened PR #7",
	"call: mcp__github__create_pull_request {} => " + pr:                     "pr-opened PR #7",
	"bash: gh pr create | cat => a pull request already exists: " + pr:       "",
	create + "bash: gh pr merge --squash":                                    "pr-opened PR #7, pr-merged PR #7",
	"bash: gh -R a/b pr merge " + pr:                                         "pr-merged PR #7",
	"bash: glab mr merge 7":                                                  "pr-merged PR #7",
	"bash: gh pr merge 7 | cat => Merged pull request a/b#7 (Fix)":           "pr-merged PR #7",
	"bash: gh pr merge 7 | cat":                                              "",
	"bash: gh pr merge 7 --auto":                                             "",
	"bash!: gh pr merge 7 => not mergeable":                                  "",
	`{"type":"pr-link","prNumber":7}`:                                        "",

	"bash: gh issue create -t Bug => https://git.example.com/a/b/issues/8": "issue #8",
	"bash: glab issue create => https://git.example.com/a/b/-/issues/8":    "issue #8",
	"bash: gh pr comment 7 -b Thanks => " + pr + "#issuecomment-1":         "comment #7",
	"bash: glab mr note 7": "comment #7",
	"bash: gh api repos/a/b/pulls/7/comments/1/replies -f body=x": "comment #7",
	"bash: gh api repos/a/b/pulls/7/comments":                     "",

	"bash: T=word; kubectl -n shop apply --as $T": "deploy kubectl apply",

	"write: docs/tax.md":                       "doc /src/app/docs/tax.md",
	"edit: docs/tax.md":                        "",
	"write!: docs/tax.md => Denied":            "",
	"write: /home/dev/.claude/plans/a.md":      "",
	"write: /home/dev/.claude/projects/a/m.md": "",
	"write: /tmp/notes-on-tax.md":              "",
	"write: PLAN.md":                           "",

	`call: TodoWrite {"todos":[{"content":"A","status":"completed"},{"content":"B","status":"pending"}]}`:                 "task A",
	`call: TaskCreate {"subject":"A"} => Task #1 created` + "\n" + `call: TaskUpdate {"taskId":"1","status":"completed"}`: "task A",
}

var deploys = []string{"gh release create v1", "kubectl apply", "helm upgrade shop .", "terraform apply", "docker push shop:1",
	"goreleaser release", "npm publish", "npm run deploy", "make deploy", "fly deploy", "gcloud run deploy shop"}

// Each case is read within the window, and again far behind it, where only candidate lines are decoded.
func TestEvidence(t *testing.T) {
	check := func(steps, want string) {
		for _, after := range []string{"", "user: Now go on with the rest\n" + strings.Repeat("agent: Step\n", 41)} {
			var got []string
			for _, w := range read(t, talk("user: Go", steps, after)).Done {
				got = append(got, string(w.Kind)+" "+w.Text)
			}
			if strings.Join(got, ", ") != want {
				t.Errorf("%s\ngot %q, want %q", steps, got, want)
			}
		}
	}
	for steps, want := range evidence {
		check(steps, want)
	}
	for _, command := range deploys {
		check("bash: "+command, "deploy "+command)
		check("bash: "+command+" --dry-run", "")
		check("bash!: "+command, "")
		check("bash: echo '"+command+" '", "")
	}
}

func TestOnlyTheNewestTaskListIsOpen(t *testing.T) {
	d := read(t, talk("user: Go", `call: TodoWrite {"todos":[{"content":"Dropped","status":"pending"},{"content":"A","status":"pending"}]}`,
		`call: TodoWrite {"todos":[{"content":"A","status":"completed"},{"content":"B","status":"in_progress"}]}`))
	if len(d.Done) != 1 || strings.Join(d.OpenTasks, ",") != "B" {
		t.Errorf("done: %v, open: %q", d.Done, d.OpenTasks)
	}
}

// The byte search gives up on a line early, but not before the last block of its content.
func TestACallBehindOthersInOneRecordIsFound(t *testing.T) {
	record := `{"type":"assistant","message":{"content":[{"type":"text","text":"a_use\" }],\"stop_reason\" tool_use_id\""},` +
		`{"type":"tool_use","id":"a","name":"mcp__docs__search","input":{"in":[{}]}},` +
		`{"type":"tool_use","id":"b","name":"Bash","input":{"command":"ls"}},` +
		`{"type":"tool_use","id":"toolu_c","name":"Bash","input":{"command":"git commit -qm Fix"}}],"stop_reason":"tool_use"}}`
	result := `{"type":"user","message":{"content":[{"tool_use_id":"toolu_c","type":"tool_result","content":""}]}}`
	d := read(t, talk("user: Go", record, result, "user: Now go on with the rest", strings.Repeat("agent: Step\n", 41)))
	if len(d.Done) != 1 || d.Done[0].Text != "Fix" {
		t.Errorf("got %v, want the commit", d.Done)
	}
}

func TestEditedPathsAreCleaned(t *testing.T) {
	for _, path := range []string{"/src/app/tax.go", "/src//app/tax.go", "/src/app/./tax.go", "/src/app/sub/../tax.go", `\src\app\tax.go`, "tax.go"} {
		d := read(t, talk("user: Go", fmt.Sprintf(`call: Edit {"file_path":%q} => ok`, path)))
		if len(d.Edits) != 1 || d.Edits[0].Path != "/src/app/tax.go" {
			t.Errorf("%s: got %v", path, d.Edits)
		}
	}
}

func TestOnlyAnExactCopyOfAnEditPassesForInherited(t *testing.T) {
	edit := func(path string) event.Edit {
		return read(t, talk("user: Go", fmt.Sprintf(`call: Edit {"file_path":%q} => ok`, path))).Edits[0]
	}
	first, copied, other := edit(`C:\src\a.go`), edit(`C:\src\a.go`), edit(`c:\src\a.go`)
	if first != copied || first == other || first.Path != other.Path {
		t.Errorf("got %v, %v and %v", first, copied, other)
	}
}

func TestEveryCallOfAnOldRecordCounts(t *testing.T) {
	edit := func(id, file string) string {
		return `{"type":"tool_use","id":"` + id + `","name":"Edit","input":{"file_path":"` + file + `"}}`
	}
	calls := `{"type":"assistant","message":{"content":[` + edit("toolu_a", "a.go") + "," + edit("toolu_b", "b.go") + `]}}`
	results := `{"type":"user","message":{"content":[{"tool_use_id":"toolu_a","content":""},{"tool_use_id":"toolu_b","content":""}]}}`
	d := read(t, talk("user: Go", calls, results, "edit: c.go", "user: Now go on with the rest", strings.Repeat("agent: Step\n", 41)))
	if got := edited(d); got != "c.go,b.go,a.go" {
		t.Errorf("got %s", got)
	}
}

func TestOnlyEditsBeforeARemovalAreUndone(t *testing.T) {
	d := read(t, talk("user: Go", "edit: sub/a.go", "bash: rm -rf sub", "edit: sub/a.go"))
	if len(d.Edits) != 2 || d.Edits[0].Undone || !d.Edits[1].Undone {
		t.Errorf("got %+v", d.Edits)
	}
}

// A session's folder can become known only with its newest record, when the first files have been looked at.
func TestAFolderThatIsKnownLateStillPlacesTheEdits(t *testing.T) {
	transcript := `{"type":"user","message":{"content":"Go"}}
{"type":"assistant","cwd":"/tmp/app","message":{"content":[{"type":"tool_use","id":"toolu_a","name":"Edit","input":{"file_path":"a.go"}}]}}
{"type":"user","message":{"content":[{"tool_use_id":"toolu_a","content":""}]}}
{"type":"user","message":{"content":"Now go on with the rest"}}
` + strings.Repeat(`{"type":"assistant","message":{"content":"Step"}}`+"\n", 41)
	src := source(digest.Claude, transcript)
	src.Dir = ""
	if d, err := digest.Read(src, 40); err != nil || edited(d) != "/tmp/app/a.go" {
		t.Errorf("got %v, and as temporary %v (error: %v)", d.Edits, d.Temporary.Edits, err)
	}
}
