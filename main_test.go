package main

import (
	"bytes"
	"errors"
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"sweep/sweep"
	"sweep/testdata/stage"
)

var update = flag.Bool("update", false, "rewrite the expected output of scripts, and the samples in the docs")

// The scripts run sweep as it is, but on a machine whose processes and clock they stage.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"sweep-main": func() {
		machine := stage.Root(os.Getenv("WORK")).Machine(os.Environ())
		machine.Home = os.Getenv("HOME")
		if os.Getenv("FOREIGN") != "" {
			machine.UID++ // every staged process is then another user's
		}
		os.Exit(run(os.Args[1:], machine))
	}})
}

func TestScripts(t *testing.T) {
	systems := stage.Systems()
	if testing.Short() {
		systems = systems[:1]
	}
	for _, system := range systems {
		t.Run(string(system), func(t *testing.T) {
			params := stage.Params(filepath.Join("testdata", "script"), system)
			params.UpdateScripts = *update
			testscript.Run(t, params)
		})
	}
}

// A reader that stops early, as head does, is no failure.
func TestAClosedPipeIsNoError(t *testing.T) {
	var stderr bytes.Buffer
	if status := exitStatus(&fs.PathError{Op: "write", Err: syscall.EPIPE}, &stderr); status != 0 || stderr.Len() > 0 {
		t.Errorf("got the status %d and %q", status, &stderr)
	}
}

func TestNoHTTPClientIsLinked(t *testing.T) {
	packages, err := exec.Command("go", "list", "-deps", ".").Output()
	if errors.Is(err, exec.ErrNotFound) {
		t.Skip("needs the go command")
	}
	if err != nil || !strings.Contains(string(packages), "\nnet/url\n") || strings.Contains(string(packages), "\nnet/http\n") {
		t.Errorf("sweep is made of these packages (error: %v):\n%s", err, packages)
	}
}

func TestProgressShowsOnlyAfterATickAndIsWiped(t *testing.T) {
	const line = "sweep: reading the sessions"
	for count, want := range []string{"", "\r" + line + "\r" + strings.Repeat(" ", len(line)) + "\r"} {
		var terminal strings.Builder
		ticks := make(chan time.Time)
		stop := showProgress(&terminal, &sweep.Progress{}, ticks)
		for range count {
			ticks <- time.Time{}
		}
		if stop(); terminal.String() != want {
			t.Errorf("after %d ticks: %q", count, terminal.String())
		}
	}
}
