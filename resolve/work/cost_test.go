package work

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"sweep/resolve/host"
)

func TestHistoryIsReadOnceForAllSessions(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	for range 3 {
		w.session("api").ship()
	}
	runs := 0
	repositories, sessions := w.read(failing(0, &runs))
	repositories.Inspect(sessions[2])
	first := runs
	if slices.ContainsFunc(sessions, func(f *SessionWork) bool { return repositories.Inspect(f).Changes[0].Where != Merged }) || runs > first {
		t.Errorf("git ran %d times for one session, and %d for all", first, runs)
	}
}

// Starting git is most of what a sweep costs, so each answer is kept.
func TestGitIsAskedNothingTwice(t *testing.T) {
	slowTest(t)
	w := newWorld(t)
	w.session("wt").run("sed -i.bak 1s/1/one/ long; rm long.bak").ship().edit("b").run("commit; git commit --amend -m Better; git push").
		then("peer 'echo 31 >>long; commit'; squash; git checkout -q --detach main; git branch -qD topic")
	w.session("api").run("git checkout -qb side").edit("c").ship().edit("c").then("commit")
	var asked sync.Map
	repositories, sessions := w.read(func(m *host.Machine) {
		run := m.Run
		m.Run = func(ctx context.Context, c host.Command) (string, error) {
			if _, isRepeat := asked.LoadOrStore(fmt.Sprint(c.Args, c.Input), true); isRepeat {
				t.Errorf("git was asked twice: %v", c.Args)
			}
			return run(ctx, c)
		}
	})
	for range 2 {
		for _, f := range sessions {
			repositories.InspectHidden(f, repositories.Inspect(f))
		}
	}
	_, _ = repositories.Branches(sessions[0].Own, Query{Settled: now})
}

// runsOfGit counts them by their command, as in "log:2 status:1".
func (w *world) runsOfGit(ask func(*Repositories, []*SessionWork)) string {
	var mu sync.Mutex
	runs := map[string]int{}
	ask(w.read(func(m *host.Machine) {
		run := m.Run
		m.Run = func(ctx context.Context, c host.Command) (string, error) {
			mu.Lock()
			runs[c.Args[slices.Index(c.Args, "-C")+2]]++
			mu.Unlock()
			return run(ctx, c)
		}
	}))
	var counts []string
	for _, command := range slices.Sorted(maps.Keys(runs)) {
		counts = append(counts, fmt.Sprint(command, ":", runs[command]))
	}
	return strings.Join(counts, " ")
}

func TestWhatAnInspectionCosts(t *testing.T) {
	play(t, []story{
		{"an uncommitted edit", "config:1 for-each-ref:1 log:1 status:1", func(w *world) { w.session("wt").edit("a") }},
		{"no work, beside an old stash", "config:1 for-each-ref:1 status:1",
			func(w *world) { w.sh("wt", "echo x >b; git stash"); w.session("wt") }},
		{"a file that it made and removed", "config:1 for-each-ref:1 log:1 status:1",
			func(w *world) { w.session("api").edit("f").run("rm f").work.Edits[0].Undone = true }},
		{"two commits on the default branch", "config:1 for-each-ref:1 log:5 status:1", func(w *world) { w.session("api").ship().ship() }},
		{"two commits on a pushed branch", "config:1 for-each-ref:1 log:3 status:1", func(w *world) { w.session("wt").ship().ship() }},
		{"three commits, squashed", "config:2 diff-tree:2 for-each-ref:1 log:8 status:1", func(w *world) {
			w.session("wt").edit("b").ship().ship().ship().then("squash; git checkout -q --detach main; git branch -qD topic")
		}},
		{"a push of which git keeps no record", "config:2 for-each-ref:1 log:4 status:1",
			func(w *world) { w.session("wt").edit("a").run("commit; git push origin HEAD:refs/for/main") }},
		{"commits in two repositories", "config:1 for-each-ref:2 log:6 status:2",
			func(w *world) { w.session("wt").ship().in("peer").edit("b").run("commit; git push") }},
	}, func(w *world) string {
		return w.runsOfGit(func(r *Repositories, sessions []*SessionWork) { r.Inspect(sessions[0]) })
	})
}

func TestWhatTheBranchesCost(t *testing.T) {
	play(t, []story{
		{"a new worktree, and an old branch", "config:1 for-each-ref:1 log:2 ls-files:1 status:3", func(w *world) {
			w.clock = now.Add(-20 * day)
			w.sh("api", "git checkout -qb old; echo x >a; commit; git checkout -q main")
		}},
		{"two branches on different files", "config:1 for-each-ref:1 log:4 status:3",
			both("echo x >a; commit", "main", "echo y >b; commit")},
		{"two branches on one file", "check-attr:1 config:1 diff-tree:1 for-each-ref:1 log:4 status:3",
			both("echo x >a; commit", "main", "echo y >a; commit")},
		{"a file renamed within its folder", "config:1 for-each-ref:1 log:4 status:3",
			both("peer 'mkdir d; seq 9 >d/f; commit; git push -q'; git merge -q origin/main; mv d/f d/g; commit", "origin/main", "echo y >b; commit")},
		{"a stack", "config:1 for-each-ref:1 log:4 status:3", both("echo x >a; commit", "topic", "echo y >b; commit")},
	}, func(w *world) string {
		w.session("api")
		return w.runsOfGit(func(r *Repositories, _ []*SessionWork) { r.SharedFiles(branchesOf(r)) })
	})
}

func TestAnInspectionReadsNoCommitOfTheReflogThatIsOlderThanItsSession(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	old := strings.TrimSpace(w.sh("api", "git rev-parse HEAD"))
	w.session("api").edit("a")
	repositories, sessions := w.read()
	if err := repositories.Inspect(sessions[0]).Failure; err != "" || repositories.repositoryOf(sessions[0].Own).withChanges[old] != nil {
		t.Errorf("it read the changes of %s, or failed: %v", old, err)
	}
}
