package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"golang.org/x/term"

	"sweep/resolve/host"
	"sweep/sweep"
	"sweep/sweep/schema"
)

// showProgress keeps one line on a terminal up to date, from the first tick on, with what a sweep is doing.
// The function that it returns wipes that line.
func showProgress(terminal io.Writer, progress *sweep.Progress, ticks <-chan time.Time) (stop func()) {
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for width := 0; ; {
			select {
			case <-ticks:
				line := "sweep: " + progress.String()
				width = max(width, len(line))
				_, _ = fmt.Fprintf(terminal, "\r%-*s", width, line)
			case <-stopping:
				if width > 0 {
					_, _ = fmt.Fprintf(terminal, "\r%*s\r", width, "")
				}
				return
			}
		}
	}()
	return func() {
		close(stopping)
		<-stopped
	}
}

// runShowingProgress sweeps. If that takes more than a second, a terminal on standard error is told why.
// A status bar is not, for it may be a shell's prompt.
func runShowingProgress(ctx context.Context, m host.Machine, o sweep.Options) *schema.Report {
	if term.IsTerminal(int(os.Stderr.Fd())) && o.Shown != sweep.StatesOnly && len(o.Merge) == 0 { // ssh may be asking for a password there
		ticker := time.NewTicker(time.Second)
		defer ticker.Stop()
		o.Progress = &sweep.Progress{}
		defer showProgress(os.Stderr, o.Progress, ticker.C)()
	}
	return sweep.Run(ctx, m, o)
}
