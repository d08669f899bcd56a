package work

import (
	"fmt"
	"strings"
	"testing"

	"sweep/digest/event"
)

func TestASessionThatRemovedItsWorktree(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	for discard, want := range map[event.Discard]bool{
		{Kind: event.RemovedWorktree, What: w.path("wt")}: true, {Kind: event.RemovedWorktree, What: w.path("other")}: false,
		{Kind: event.DeletedBranch, What: w.path("wt")}: false,
	} {
		w.sessions = nil
		w.session("wt").discarded(discard)
		if _, sessions := w.read(); sessions[0].RemovedOwnWorktree() != want {
			t.Errorf("%v: want %v", discard, want)
		}
	}
}

func TestAnEditInARemovedNestedWorktreeIsNotItsRepositorys(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.session("api").edit(".tool/worktrees/w/a").then("rm -r .tool")
	if _, sessions := w.read(); !sessions[0].FileEdits[0].In.Gone || sessions[0].FileEdits[0].Name != "a" {
		t.Errorf("got %+v", sessions[0].FileEdits[0])
	}
}

func TestARepositoryIsKnownByItsMainCheckout(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.session("wt")
	if repositories, _ := w.read(); repositories.Known()[0].Worktree != w.path("api") {
		t.Errorf("got %v", repositories.Known())
	}
}

func TestEachCheckoutOfASessionIsListedOnce(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.session("api").ship().ship().edit("../notes")
	if _, sessions := w.read(); len(sessions[0].checkouts) != 1 || len(sessions[0].committedIn()) != 1 {
		t.Errorf("got %v", sessions[0].checkouts)
	}
}

func TestTheWorktreeOfABareRepositoryStandsForIt(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.sh("", "git -C remote worktree add -q ../alone; git clone -q --bare remote api/inner; git -C api/inner worktree add -q ../../nested")
	w.session("alone")
	w.session("nested")
	repositories, _ := w.read()
	if got := repositories.Known(); len(got) != 2 || got[0].Worktree != w.path("alone") || got[1].Worktree != w.path("nested") {
		t.Errorf("got %v", got)
	}
}

func TestThePathsWhoseHistoryIsRead(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	var many string
	for i := range 101 {
		many += fmt.Sprint(" api/f", i)
	}
	for edited, want := range map[string]string{"api/a wt/d/*.go peer/b": "[a d/]", "api/a api/*.go": "[]", many: "[]"} {
		w.sessions = nil
		s := w.session("api")
		for name := range strings.FieldsSeq(edited) {
			s.work.Edits = append(s.work.Edits, event.Edit{Path: w.path(name), Pattern: strings.Contains(name, "*")})
		}
		repositories, sessions := w.read()
		r := repositories.repositoryOf(sessions[0].Own)
		_ = r.use(func() {})
		if got := fmt.Sprint(r.editedPaths()); got != want {
			t.Errorf("%.40s: got %s", edited, got)
		}
	}
}
