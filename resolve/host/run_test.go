//go:build unix

package host

import (
	"context"
	"testing"
	"time"
)

func inShell(script string) Command {
	return Command{Program: "/bin/sh", Args: []string{"-c", script}, Env: []string{"PATH=/usr/bin:/bin"}}
}

func TestOutputThatEndsAfterItsProgramCounts(t *testing.T) {
	out, err := run(t.Context(), inShell("echo one; (sleep 0.3; echo two) &"))
	if out != "one\ntwo\n" || err != nil {
		t.Errorf("got %q, %v", out, err)
	}
}

func TestOutputThatOutlastsTheDeadlineIsAnError(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	// The loop ends when its pipe is closed.
	if _, err := run(ctx, inShell("while echo more; do sleep 0.1; done &")); err == nil {
		t.Error("part of an answer passed for the whole")
	}
}

func TestAFailureIsWordedByItsFirstComplaint(t *testing.T) {
	_, err := run(t.Context(), inShell("echo one >&2; echo two >&2; exit 1"))
	if err == nil || err.Error() != "one" {
		t.Errorf("got %v", err)
	}
}

func TestAnAnswerWithAPartMissingIsAnError(t *testing.T) {
	for script, wantError := range map[string]bool{
		"echo 'warning: could not open directory data/' >&2": true, "echo 'warning: refname is ambiguous' >&2": false, "exec yes": true,
	} {
		if _, err := run(t.Context(), inShell(script)); (err != nil) != wantError {
			t.Errorf("%s: got %v", script, err)
		}
	}
}
