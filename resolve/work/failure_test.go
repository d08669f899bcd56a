package work

import (
	"context"
	"errors"
	"fmt"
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

func TestAFailureThatIsKeptProvesNothing(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.sh("wt", "git config remote.origin.fetch +refs/heads/main:refs/remotes/origin/main; echo x >b; commit")
	w.session("wt").ship()
	reading, footprints := w.read()
	r, main, older := reading.repositoryOf(footprints[0].Own), strings.TrimSpace(w.sh("wt", "git rev-parse main")),
		strings.TrimSpace(w.sh("wt", "git rev-parse HEAD~"))
	proofs := func() string {
		return fmt.Sprint(r.reachableFromRemote(main), r.merged(main).isContained, r.wasPushedUntracked(older, footprints))
	}
	_ = r.use(func() {
		before := proofs()
		r.keepIfTimeout(errors.New("a blob is missing"))
		afterOther := proofs()
		r.keepIfTimeout(git.ErrTimeout)
		if got := before + ", " + afterOther + ", " + proofs(); got != "true true true, true true true, false false false" {
			t.Errorf("got %s", got)
		}
	})
}

// withEachFailure reads a world once for each run of git, which then fails, and once more with no failure.
func (w *world) withEachFailure(check func(r *Repositories, f *SessionWork, hasFailed func() bool)) {
	for n, runs := 1, 1; n <= runs+1; n++ {
		runs = 0
		reading, footprints := w.read(failing(n, &runs))
		check(reading, footprints[0], func() bool { return n <= runs })
	}
}

// squashedAfterAMerge is a story for which git is asked nearly all that it can be.
func squashedAfterAMerge(t *testing.T) *world {
	w := newWorld(t)
	w.session("wt").run("sed -i.bak 1s/1/one/ long; rm long.bak").ship().
		then("peer 'echo x >b; commit; git push -q'; git merge -q origin/main; git push -q; peer 'echo 31 >>long; commit'; squash")
	return w
}

func TestNoFailureOfGitPassesForProof(t *testing.T) {
	slowTest(t)
	squashedAfterAMerge(t).withEachFailure(func(r *Repositories, f *SessionWork, hasFailed func() bool) {
		a := r.Audit(f, LooseEnds)
		if a.Proven() == hasFailed() {
			t.Errorf("git failed: %v, and yet %+v", hasFailed(), a)
		}
		if a.Failure != "" && strings.Join(a.Missing, "")+a.Loose != "" {
			t.Errorf("it tells of what it could not check: %+v", a)
		}
	})
}

func TestNoFailureOfGitLosesAPiece(t *testing.T) {
	slowTest(t)
	w := squashedAfterAMerge(t)
	w.sessions[0].work.Edits = nil
	w.withEachFailure(func(r *Repositories, f *SessionWork, _ func() bool) {
		pieces, err := r.Trace(f)
		if len(pieces) != 1 {
			t.Fatalf("got %+v, %v", pieces, err)
		}
		if err == nil && !pieces[0].IsMerged() {
			t.Errorf("no failure is told of, and yet it has not landed: %+v", pieces)
		}
	})
}

func TestAWorktreeListThatCannotBeReadIsAFailure(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.sh("api", "rm -r .git/worktrees; ln -s worktrees .git/worktrees")
	w.session("api")
	reading, footprints := w.read()
	if list, err := reading.Branches(footprints[0].Own, now); err == nil || list != nil {
		t.Errorf("got %v, %v", list, err)
	}
}
