// Sweep reports on the coding agents that run on a machine: what to answer, what
// to resume, what to close, and what it could not see. It only reads.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"sweep/report"
	"sweep/resolve/host"
	"sweep/sweep"
)

func main() {
	// A sweep makes much garbage and keeps little, so collect seldom, but more often near this soft limit.
	debug.SetGCPercent(250)
	debug.SetMemoryLimit(48 << 20)
	os.Exit(run(os.Args[1:], host.Local()))
}

// errWaiting is no fault: it gives --exit-code its status.
var errWaiting = errors.New("a session waits on the user")

// A usageError is a wrong call.
type usageError struct{ error }

func wrongCall(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func run(args []string, m host.Machine) int {
	return exitStatus(sweepAndPrint(args, m), os.Stderr)
}

// exitStatus explains an error on stderr, and returns the status that goes with it.
func exitStatus(err error, stderr io.Writer) int {
	switch {
	case err == nil || errors.Is(err, syscall.EPIPE):
		return 0
	case errors.Is(err, errWaiting):
		return 3
	case errors.Is(err, context.Canceled): // by a signal; a shell gives this status to one that Ctrl-C ends
		return 130
	case errors.As(err, new(usageError)):
		_, _ = fmt.Fprintf(stderr, "sweep: %v\nsweep: see sweep -h\n", err)
		return 2
	}
	_, _ = fmt.Fprintf(stderr, "sweep: %v\n", err)
	return 1
}

func sweepAndPrint(args []string, m host.Machine) error {
	f, err := parse(args)
	if err != nil {
		return err
	}
	text, err := f.fixedText()
	if err != nil {
		return err
	}
	if text != "" {
		_, err := os.Stdout.WriteString(text)
		return err
	}
	style := f.style()
	if m, err = f.machine(m); err != nil {
		return err
	}
	options, err := f.options(m.Now.In(style.Zone), style.Format)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM) // so that no git outlives sweep
	defer stop()
	if f.digest != "" {
		excerpt, err := sweep.Digest(ctx, m, options, f.digest, f.tail)
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return err
		}
		stop()
		return report.WriteExcerpt(os.Stdout, excerpt, style)
	}
	r := runShowingProgress(ctx, m, options)
	if err := ctx.Err(); err != nil {
		return err
	}
	stop()
	f.warn(r, style.Format)
	err = report.Write(os.Stdout, r, style)
	wasPrinted := err == nil || errors.Is(err, syscall.EPIPE)
	if wasPrinted && f.exitCode && r.Totals.Answer > 0 {
		return errWaiting
	}
	return err
}
