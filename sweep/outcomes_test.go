package sweep_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"sweep/resolve/agent"
	"sweep/resolve/agentlist"
	"sweep/resolve/host"
	"sweep/sweep"
	"sweep/sweep/schema"
	"sweep/testdata/stage"
)

var yesterday = stage.Now.Add(-24 * time.Hour)

// bootWithRepository has a repository in the sessions' folder. Its one commit, of a.go, was made an hour ago.
func bootWithRepository(t *testing.T) (stage.Root, host.Machine) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("it needs git")
	}
	root, m := boot(t)
	date := stage.Now.Add(-time.Hour).Format(time.RFC3339)
	m.Env = append(m.Env, "PATH="+os.Getenv("PATH"), "HOME="+root.Home(), "GIT_CONFIG_NOSYSTEM=1", "GIT_COMMITTER_DATE="+date)
	must(t, root.Write("home/src/app/a.go", "a"))
	for _, command := range []string{"init -q -b main", "add a.go", "-c user.name=Dev -c user.email=dev@example.com commit -qm Round"} {
		_, err := m.Run(t.Context(), host.Command{Program: "git", Args: append([]string{"-C", root.Home() + "/src/app"}, strings.Fields(command)...), Env: m.Env})
		must(t, err)
	}
	return root, m
}

func titles(r *schema.Report) (list []string) {
	for _, o := range r.Outcomes {
		list = append(list, o.Title)
	}
	return list
}

func TestOutcomesNeedASpanAndTheWork(t *testing.T) {
	_, m := boot(t)
	for i, o := range []sweep.Options{{Since: yesterday}, {}, {Since: yesterday, Shown: sweep.StatesOnly}} {
		if got := sweep.Run(t.Context(), m, o).Outcomes; (got != nil) != (i == 0) {
			t.Errorf("with %+v the outcomes are %#v", o, got)
		}
	}
}

func TestAnOlderSessionsWorkIsToldWhenItLands(t *testing.T) {
	root, m := bootWithRepository(t)
	must(t, root.Claude(1001, stage.Options{"ended": ""}, "ago: 72h\nuser: Round it\nedit: a.go\nagent: It is rounded."))
	empty, err := agentlist.Parse([]byte("[]"))
	must(t, err)
	for _, c := range []struct {
		sweep.Options
		want string
	}{
		{sweep.Options{}, "[Round]"},
		{sweep.Options{List: &empty}, "[Round]"},
		{sweep.Options{Agents: []agent.Name{"codex"}}, "[]"},
		{sweep.Options{Exclude: []string{"app"}}, "[]"},
	} {
		c.Since = yesterday
		if got := fmt.Sprint(titles(sweep.Run(t.Context(), m, c.Options))); got != c.want {
			t.Errorf("with %+v: got %s", c.Options, got)
		}
	}
}

func TestTheCallerHasAnOutcomeOnlyIfItIsIncluded(t *testing.T) {
	root, m := bootWithRepository(t)
	must(t, root.Claude(1001, stage.Options{"status": "busy"}, "user: Tax it"))
	m.Env = append(m.Env, "CLAUDE_PID=1001")
	for _, isIncluded := range []bool{false, true} {
		if got := titles(sweep.Run(t.Context(), m, sweep.Options{Since: yesterday, IncludeSelf: isIncluded})); slices.Contains(got, "Tax it") != isIncluded {
			t.Errorf("included is %v, and the outcomes are %q", isIncluded, got)
		}
	}
}

func TestWorkThatGitCannotTraceIsAGapAndNotDone(t *testing.T) {
	root, m := bootWithRepository(t)
	must(t, root.Claude(1001, stage.Options{"status": "busy"}, "ago: 2h\nuser: Round it\nedit: a.go\nago: 1m\nbash?: make"))
	run := m.Run
	m.Run = func(ctx context.Context, c host.Command) (string, error) {
		if slices.Contains(c.Args, "--walk-reflogs") {
			return "", errors.New("no reflog")
		}
		return run(ctx, c)
	}
	r := sweep.Run(t.Context(), m, sweep.Options{Since: yesterday})
	if len(r.Outcomes) != 1 || r.Outcomes[0].Standing != schema.StandingInProgress || !strings.Contains(fmt.Sprint(r.Gaps), "no reflog") {
		t.Errorf("got the outcomes %+v and the gaps %+v", r.Outcomes, r.Gaps)
	}
}

func TestAPanicInAGitCallIsAGap(t *testing.T) {
	root, m := bootWithRepository(t)
	must(t, root.Claude(1001, stage.Options{}, "user: Round it\nedit: a.go\nagent: It is rounded."))
	run := m.Run
	for _, command := range []string{"config", "status", "for-each-ref", "log"} {
		m.Run = func(ctx context.Context, c host.Command) (string, error) {
			if slices.Contains(c.Args, command) {
				panic("boom")
			}
			return run(ctx, c)
		}
		r := sweep.Run(t.Context(), m, sweep.Options{Since: yesterday})
		if len(r.Sessions) != 1 || r.Sessions[0].Next == schema.NextClose || !strings.Contains(fmt.Sprint(r.Gaps), "boom") {
			t.Errorf("%s: got %+v with the gaps %v", command, r.Sessions, r.Gaps)
		}
	}
}

func TestNoGitOutlivesASweepThatIsCancelled(t *testing.T) {
	root, m := bootWithRepository(t)
	must(t, root.Claude(1001, stage.Options{}, "user: Round it"))
	ctx, cancel := context.WithCancel(t.Context())
	var running atomic.Int32
	m.Run = func(ctx context.Context, _ host.Command) (string, error) {
		running.Add(1)
		defer running.Add(-1)
		cancel()
		<-ctx.Done()
		time.Sleep(20 * time.Millisecond) // as a process takes a moment to end
		return "", ctx.Err()
	}
	if sweep.Run(ctx, m, sweep.Options{}); running.Load() != 0 || ctx.Err() == nil {
		t.Errorf("%d still run", running.Load())
	}
}
