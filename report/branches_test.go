package report

import (
	"fmt"
	"strings"
	"testing"

	"sweep/resolve/agent"
	"sweep/sweep/schema"
)

func TestAHundredWorktreesFitOneScreen(t *testing.T) {
	r := &schema.Report{Host: "devbox", Overlaps: []schema.Overlap{{Kind: schema.OverlapFile, Repo: "api", Files: []string{"a.go"}}}}
	for i := range 100 {
		name := fmt.Sprint("topic-", i)
		next := []schema.Next{schema.NextSave, schema.NextRemove}[i%2]
		r.Branches = append(r.Branches, schema.Branch{Repo: "api", Branch: name, Worktree: "~/wt/" + name, Next: next, NextWhy: "1 unpushed commit"})
		r.Overlaps[0].Branches = append(r.Overlaps[0].Branches, name)
	}
	screen, text := board(r, Options{Width: 80, Height: 24}), markdown(compose(r, false))
	if strings.Count(screen, "\n") > 23 || !strings.Contains(screen, "REMOVE  50: ") || strings.Count(text, "\n- ") > 11 {
		t.Errorf("got\n%s\n%s", screen, text)
	}
	r.Hidden.Next = []schema.Next{schema.NextSave, schema.NextRemove}
	if all := markdown(compose(r, false)); !strings.Contains(all, "api / topic-98") || !strings.Contains(all, "~/wt/topic-99") {
		t.Errorf("those that were asked for are not all there:\n%s", all)
	}
}

func TestADoubtOfEveryRowIsSaidOnce(t *testing.T) {
	r := fleet()
	for i := range r.Sessions {
		r.Sessions[i].Live = agent.LivenessUnknown
	}
	if text := markdown(compose(r, true)); strings.Count(text, "may have ended") != 1 {
		t.Errorf("got\n%s", text)
	}
}

func TestPathsThatShareANameAreCounted(t *testing.T) {
	b := schema.Branch{Deletes: []string{".env", "a/__pycache__/", "a/dist/", "b/__pycache__/", "b/dist/", "c/__pycache__/"}}
	if got, want := plainOf(deleted(b)), ".env, __pycache__ in 3 folders, a/dist/, b/dist/"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
