package digest_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"sweep/digest/event"
)

// earlier reads steps that lie far behind the window, and before the last request.
func earlier(t *testing.T, steps ...string) event.Digest {
	return read(t, talk("user: Go", strings.Join(steps, "\n"), "bash: make", "user: Now go on with the rest", strings.Repeat("agent: Step\n", 41)))
}

func TestWhereACommandDidMoreThanLook(t *testing.T) {
	for command, want := range map[string]bool{
		"cd ../lib && sh gen.sh": true, "make -C ../lib": true, "git -C ../lib stash": true, "git -C ../lib branch topic": true,
		"cd ../lib; gh pr checkout 7": true, "cd ../lib; find . -delete": true,
		"cd ../lib; sed -i.bak s/a/b/ a": true, "git -C ../lib config a.b c": true,
		"cd ../lib && git log | head": false, "git -C ../lib stash list": false, "git -C ../lib branch -a": false, "cd ../lib; gh pr view": false,
		"cd ../lib; sed -n 1p a > /tmp/a": false, "cd ../lib; go --version": false, "git -C ../lib config user.name": false,
	} {
		if got := earlier(t, "bash: "+command).RanIn; slices.Contains(got, "/src/lib") != want {
			t.Errorf("%s: ran in %v", command, got)
		}
	}
	if d := earlier(t, "bash: cd /tmp/try && make"); len(d.RanIn) != 1 || fmt.Sprint(d.Temporary.RanIn) != "[/tmp/try]" {
		t.Errorf("ran in %v, and in the temporary %v", d.RanIn, d.Temporary.RanIn)
	}
	moved := `{"cwd":"/src/lib","type":"assistant","message":{"content":[{"type":"tool_use","id":"a","name":"Bash","input":{"command":"make"}}]}}`
	if got := earlier(t, moved).RanIn; !slices.Contains(got, "/src/lib") {
		t.Errorf("after its shell moved, it ran in %v", got)
	}
}

func TestWhatWasThrownAway(t *testing.T) {
	for command, want := range map[string]event.Discard{
		"git reset --hard HEAD~1": {Kind: event.Reset}, "git reset origin/main": {Kind: event.Reset},
		"git branch -D try":         {Kind: event.DeletedBranch, What: "try"},
		"git worktree remove ../wt": {Kind: event.RemovedWorktree, What: "/src/wt"},
		"git reset --hard":          {}, "git reset HEAD": {}, "git branch -d try": {}, "git branch -f try main": {},
	} {
		got := append(earlier(t, "bash: "+command).Discards, event.Discard{})[0]
		if got.Kind != want.Kind || got.What != want.What {
			t.Errorf("%s: got %v", command, got)
		}
	}
}

func TestARebaseNamesItsBranch(t *testing.T) {
	d := earlier(t, "bash: git rebase main => Successfully rebased and updated refs/heads/v1.2.", "bash: git rebase -q main topic")
	if got := fmt.Sprint(d.Branches); got != "[topic v1.2]" {
		t.Errorf("got %s", got)
	}
}

func TestAPushSaysWhatItMoved(t *testing.T) {
	got := earlier(t, `bash: git push fork mine:theirs => To fork\n + 1234567...89abcde mine -> theirs (forced update)`).Done[0]
	if !got.Moved || got.Remote != "fork" || got.Branch != "mine" || got.Text != "theirs" || got.Hash != "89abcde" {
		t.Errorf("got %+v", got)
	}
	if quiet := earlier(t, "bash: git push -q origin main").Done[0]; quiet.Moved {
		t.Errorf("got %+v", quiet)
	}
}

func TestAnMCPToolCanEditAFile(t *testing.T) {
	for call, want := range map[string]string{
		`mcp__fs__write_file {"path":"/src/lib/a.go"}`: "a.go", `mcp__code__replace_body {"relative_path":"b.go"}`: "b.go",
		`mcp__fs__read_file {"path":"/src/lib/a.go"}`: "", `mcp__host__create_or_update_file {"path":"a.go"}`: "",
		`mcp__fs__create_directory {"path":"/src/lib"}`: "",
	} {
		if got := edited(earlier(t, "call: "+call+" => ok")); !strings.HasSuffix(got, want) || (got == "") != (want == "") {
			t.Errorf("%s: edited %q", call, got)
		}
	}
}

func TestWhatACallShowsOfAPullRequest(t *testing.T) {
	for step, want := range map[string]event.PRStatus{
		"bash: gh pr close 7": event.IsClosed, "bash: gh pr reopen 7": event.IsOpen, "bash!: gh pr close 7 => HTTP 401": 0,
		`bash: gh pr view 7 --json state => {"state":"MERGED"}`: event.IsMerged,
		`bash: gh pr view 7 --json state => {"state":"CLOSED"}`: event.IsClosed,
	} {
		d := earlier(t, step)
		if got := append(d.PRViews, event.PRView{})[0]; got.Status != want || want != 0 && got.Text != "PR #7" || len(d.Done) > 0 {
			t.Errorf("%s: got %+v and %v", step, got, d.Done)
		}
	}
}

func TestWhichPullRequestACallMeans(t *testing.T) {
	const open = "bash: gh pr create --base tables --title Round => https://example.com/shop/api/pull/7"
	for step, want := range map[string]string{
		"bash: gh pr merge 7": "Round in  into tables; Round in  into ",
		"bash: gh pr merge https://example.com/shop/api/pull/7":                                 "Round in  into tables; Round in  into ",
		"bash: cd /web && gh pr create --fill => https://example.com/shop/web/pull/7":           "Round in  into tables;  in  into ",
		"bash: gh pr merge 7 --repo shop/web":                                                   "Round in  into tables;  in web into ",
		"bash: gh pr merge https://example.com/shop/web/pull/7":                                 "Round in  into tables;  in web into ",
		"bash: gh pr edit --base main --title Better":                                           "Round in  into tables; Better in  into main",
		"bash!: gh pr edit --title Better":                                                      "Round in  into tables",
		`call: mcp__github__update_pull_request {"repo":"web","pullNumber":7,"title":"Better"}`: "Round in  into tables; Better in web into ",
	} {
		d := read(t, talk("user: Go", open, step))
		for _, view := range d.PRViews {
			d.Done = append(d.Done, view.Work)
		}
		var got []string
		for _, w := range d.Done {
			got = append(got, w.Title+" in "+w.Repo+" into "+w.Base)
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%s: got %q", step, got)
		}
	}
}
