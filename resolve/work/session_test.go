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
		if _, footprints := w.read(); footprints[0].RemovedOwnWorktree() != want {
			t.Errorf("%v: want %v", discard, want)
		}
	}
}

func TestAnEditInARemovedNestedWorktreeIsNotItsRepositorys(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.session("api").edit(".tool/worktrees/w/a").then("rm -r .tool")
	if _, footprints := w.read(); !footprints[0].FileEdits[0].In.Gone || footprints[0].FileEdits[0].Name != "a" {
		t.Errorf("got %+v", footprints[0].FileEdits[0])
	}
}

func TestARepositoryIsKnownByItsMainCheckout(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.session("wt")
	if reading, _ := w.read(); reading.Known()[0].Worktree != w.path("api") {
		t.Errorf("got %v", reading.Known())
	}
}

func TestEachCheckoutOfASessionIsListedOnce(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.session("api").ship().ship().edit("../notes")
	if _, footprints := w.read(); len(footprints[0].checkouts) != 1 || len(footprints[0].committedIn()) != 1 {
		t.Errorf("got %v", footprints[0].checkouts)
	}
}

func TestTheWorktreeOfABareRepositoryStandsForIt(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.sh("", "git -C remote worktree add -q ../alone; git clone -q --bare remote api/inner; git -C api/inner worktree add -q ../../nested")
	w.session("alone")
	w.session("nested")
	reading, _ := w.read()
	if got := reading.Known(); len(got) != 2 || got[0].Worktree != w.path("alone") || got[1].Worktree != w.path("nested") {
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
		reading, footprints := w.read()
		if got := fmt.Sprint(reading.repositoryOf(footprints[0].Own).editedPaths(footprints)); got != want {
			t.Errorf("%.40s: got %s", edited, got)
		}
	}
}
