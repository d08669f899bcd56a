package main

import (
	"bytes"
	"errors"
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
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

// Each sample in the docs follows a comment with the flags that print it.
func TestSamplesInDocsAreRealOutput(t *testing.T) {
	sample := regexp.MustCompile("(?s)<!-- sweep (--demo[^>]*) -->\n```\\w+\n(.*?)```")
	for _, page := range []string{"README.md", "docs/report.md", "docs/standup.md"} {
		data, err := os.ReadFile(page)
		text := string(data)
		samples := sample.FindAllStringSubmatch(text, -1)
		if len(samples) == 0 {
			t.Fatalf("%s has no sample (error: %v)", page, err)
		}
		for _, found := range samples {
			cmd := exec.Command("sweep-main", strings.Fields(found[1])...)
			cmd.Env = []string{"COLUMNS=80", "TZ=UTC", "GOCOVERDIR=" + os.Getenv("GOCOVERDIR")}
			got, err := cmd.Output()
			if *update {
				text = strings.Replace(text, found[0], strings.TrimSuffix(found[0], found[2]+"```")+string(got)+"```", 1)
				err = errors.Join(err, os.WriteFile(page, []byte(text), 0o644))
			}
			if err != nil || string(got) != found[2] && !*update {
				t.Errorf("%s: sweep %s prints something else (error: %v):\n%s", page, found[1], err, got)
			}
		}
	}
}

func TestEveryFlagIsDocumented(t *testing.T) {
	page, err := os.ReadFile("docs/flags.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, d := range new(flags).definitions() {
		for _, word := range append([]string{"--" + d.name}, d.choices...) {
			if !strings.Contains(string(page), "`"+word) {
				t.Errorf("%s is missing from docs/flags.md", word)
			}
		}
		if strings.ContainsAny(d.help, "'[]") {
			t.Errorf("the help of --%s would break a completion script", d.name)
		}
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
