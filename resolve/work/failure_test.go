package work

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"

	"sweep/resolve/git"
	"sweep/resolve/host"
)

// failing makes the nth run of git fail, and counts the runs.
func failing(n int, runs *int) func(*host.Machine) {
	return func(m *host.Machine) {
		run := m.Run
		var mu sync.Mutex
		m.Run = func(ctx context.Context, c host.Command) (string, error) {
			if slices.Contains(c.Args, "config") { // it is tried again
				return run(ctx, c)
			}
			mu.Lock()
			defer mu.Unlock()
			*runs++
			if *runs == n {
				return "", errors.New("broken")
			}
			return run(ctx, c)
		}
	}
}

// instead lets a function answer for one of git's commands.
func instead(command string, answer func() (string, error)) func(*host.Machine) {
	return func(m *host.Machine) {
		run := m.Run
		m.Run = func(ctx context.Context, c host.Command) (string, error) {
			if slices.Contains(c.Args, command) {
				return answer()
			}
			return run(ctx, c)
		}
	}
}

func broken() (string, error) { return "", errors.New("broken") }

func TestAWorktreeWhoseHistoryIsUnknownIsSoDespiteItsFiles(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.sh("wt", "echo x >a")
	r, _ := w.read(instead("for-each-ref", broken))
	if got := r.ReadWorktree(r.git.Locate(w.path("wt"), "")); got.Status != Unknown || got.WhyUnknown == "" {
		t.Errorf("got %+v", got)
	}
}

func TestAPanicInOneWorktreeIsAFailureOfTheList(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	r, _ := w.read(instead("status", func() (string, error) { panic("broken") }))
	if list, err := r.Branches(r.git.Locate(w.path("wt"), ""), Query{}); err == nil || list.Branches != nil {
		t.Errorf("got %v, %v", list, err)
	}
}

func TestAFailureThatIsKeptProvesNothing(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.sh("wt", "git config remote.origin.fetch +refs/heads/main:refs/remotes/origin/main; echo x >b; commit")
	w.session("wt").ship()
	repositories, sessions := w.read()
	r, hashes := repositories.repositoryOf(sessions[0].Own), strings.Fields(w.sh("wt", "git rev-parse main HEAD~"))
	var got []Location
	_ = r.use(func() {
		for _, err := range []error{nil, errors.New("a blob is missing"), git.ErrTimeout} {
			r.keepIfTimeout(err)
			got = append(got, r.locate(hashes[0]).where, r.locate(hashes[1]).where)
		}
	})
	if !slices.Equal(got, []Location{Merged, Pushed, Merged, Pushed, Unpushed, Unpushed}) {
		t.Errorf("got %s", got)
	}
}

// withEachFailure reads a world once for each run of git, which then fails, and once more with no failure.
func (w *world) withEachFailure(check func(r *Repositories, f *SessionWork, hasFailed func() bool)) {
	for n, runs := 1, 1; n <= runs+1; n++ {
		runs = 0
		repositories, sessions := w.read(failing(n, &runs))
		check(repositories, sessions[0], func() bool { return n <= runs })
	}
}

// squashedAfterAMerge is a story for which git is asked nearly all that it can be.
func squashedAfterAMerge(t *testing.T) *world {
	w := newWorld(t)
	w.session("wt").run("sed -i.bak 1s/1/one/ long; rm long.bak").ship().
		then("peer 'echo x >b; commit; git push -q'; git merge -q origin/main; git push -q; peer 'echo 31 >>long; commit'; squash")
	return w
}

func TestNoFailureOfGitIsSilentOrLosesAChange(t *testing.T) {
	slowTest(t)
	squashedAfterAMerge(t).withEachFailure(func(r *Repositories, s *SessionWork, hasFailed func() bool) {
		f := r.InspectHidden(s, r.Inspect(s))
		isMerged := len(f.Changes) == 2 && f.Changes[0].Where == Merged && f.Changes[1].Where == Merged
		switch {
		case len(f.Changes) != 2, !hasFailed() && !isMerged:
			t.Errorf("got %+v", f)
		case f.Failure != "" && (f.Extent != NotInspected || f.Unsaved != nil):
			t.Errorf("it tells of what it could not check: %+v", f)
		case f.Failure == "" && !isMerged && r.ReadWorktree(s.Own).WhyNotCompared == "":
			t.Errorf("no failure is told of, and yet it is not merged: %+v", f)
		}
	})
}

func TestAWorktreeListThatCannotBeReadIsAFailure(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.sh("api", "rm -r .git/worktrees; ln -s worktrees .git/worktrees")
	w.session("api")
	repositories, sessions := w.read()
	if list, err := repositories.Branches(sessions[0].Own, Query{}); err == nil || list.Branches != nil {
		t.Errorf("got %v, %v", list, err)
	}
}

func TestNoFailureOfGitMakesAConflictClean(t *testing.T) {
	slowTest(t)
	w := newWorld(t)
	both(line(9, "x")+"commit; peer '"+line(20, "z")+line(9, "z")+"commit; git push -q'", "main", line(9, "y")+"true")(w)
	w.session("api")
	w.withEachFailure(func(r *Repositories, _ *SessionWork, hasFailed func() bool) {
		branches := branchesOf(r)
		r.CheckMerges(branches)
		for _, b := range branches {
			isExplained := b.Merges == "" && hasFailed() && b.WhyNotCompared+b.WhyUnknown != ""
			if b.Name != "main" && (b.Status == Merged || b.Merges != Conflict && !isExplained) {
				t.Errorf("%s is %s, and merges: %q", b.Name, b.Status, b.Merges)
			}
		}
		for _, f := range r.SharedFiles(branches) {
			if f.Compared && len(f.Conflicts) == 0 {
				t.Errorf("%s has no conflict", f.File)
			}
		}
	})
}

func TestNoFailureOfGitHidesAMovedFolder(t *testing.T) {
	slowTest(t)
	w := newWorld(t)
	both("peer 'mkdir d; seq 9 >d/f; commit; git push -q'; git merge -q origin/main; mv d e; commit", "origin/main", "echo x >d/g")(w)
	w.session("api")
	w.withEachFailure(func(r *Repositories, _ *SessionWork, hasFailed func() bool) {
		branches := branchesOf(r)
		if len(branches) < 2 || slices.ContainsFunc(branches, func(b *Branch) bool { return b.WhyNotCompared+b.WhyUnknown != "" }) {
			return
		}
		if got := r.SharedFiles(branches); len(got) != 1 || got[0].Compared == hasFailed() && len(got[0].Conflicts) == 0 || !got[0].Compared && got[0].Conflicts != nil {
			t.Errorf("got %+v", got)
		}
	})
}

// A partial clone can lack the blobs, however often git is asked.
func TestWithNoPatchNothingIsMergedOrClean(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.sh("wt", line(9, "x")+"commit; peer '"+line(20, "z")+"commit; git push -q'")
	w.session("api")
	r, _ := w.read(instead("diff-tree", broken))
	branches := branchesOf(r)
	if r.CheckMerges(branches); branches[0].Status != Unpushed || branches[0].Merges != "" || branches[0].WhyNotCompared == "" {
		t.Errorf("got %+v", branches[0])
	}
}

func TestWithNoMergeBaseNothingIsCompared(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.sh("wt", "echo x >a; commit; peer 'echo x >b; commit; git push -q'; git merge -q origin/main")
	w.session("api")
	r, _ := w.read(instead("merge-base", broken))
	if got := branchesOf(r)[0]; got.Files != nil || !strings.Contains(got.WhyNotCompared+got.WhyUnknown, "broken") {
		t.Errorf("got %+v", got)
	}
}

func TestARenameThatCannotBeFollowedIsToldOf(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.sh("wt", line(9, "x")+"commit; peer 'mv long wide; commit; git push -q'")
	w.session("api")
	r, _ := w.read(instead("--find-renames", broken))
	branches := branchesOf(r)
	branches[0].WhyNotCompared = ""
	if r.SharedFiles(branches); branches[0].WhyNotCompared == "" {
		t.Errorf("got %+v", branches[0])
	}
}
