package git

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"
)

// How long git may keep a sweep waiting.
const (
	maxSilence = 5 * time.Second // with no answer to any question
	MaxWait    = 30 * time.Second
)

// ErrTimeout is in the error of a git that was given up on.
var ErrTimeout = errors.New("SWEEP_PATIENCE=3 waits three times as long")

// A watchdog gives up on the questions that git has not answered when it has been silent for too long, or has taken too long in all.
// Later questions get a new chance while time is left. Its clocks run only while a question is open.
type watchdog struct {
	parent              context.Context
	maxSilence, maxWait time.Duration

	mu          sync.Mutex
	open, asked int             // questions
	ctx         context.Context // of the open questions
	giveUp      context.CancelCauseFunc
	openSince   time.Time
	waited      time.Duration // before that
	timer       *time.Timer
}

// begin opens a question. Its context ends when it is given up on, and end must be called when it is over.
func (w *watchdog) begin() (ctx context.Context, end func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.asked++
	if w.open++; w.open == 1 {
		w.openSince = time.Now()
	}
	if w.open == 1 || w.ctx.Err() != nil {
		w.ctx, w.giveUp = context.WithCancelCause(w.parent)
		w.restartTimer()
	}
	ctx = w.ctx
	return ctx, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		switch w.open--; {
		case w.open == 0:
			w.timer.Stop()
			w.giveUp(nil)
			w.waited += time.Since(w.openSince)
		case ctx.Err() == nil: // git has answered
			w.restartTimer()
		}
	}
}

func (w *watchdog) restartTimer() {
	if w.timer != nil {
		w.timer.Stop()
	}
	giveUp, wait, cause := w.giveUp, w.maxSilence, fmt.Errorf("git gave no answer for %v; %w", w.maxSilence, ErrTimeout)
	if left := w.maxWait - w.waited - time.Since(w.openSince); left < wait {
		wait, cause = left, fmt.Errorf("git took more than %v in all; %w", w.maxWait, ErrTimeout)
	}
	if wait <= 0 {
		giveUp(cause)
	}
	w.timer = time.AfterFunc(wait, func() { giveUp(cause) })
}

// Questions counts those that git has answered, and all that it has been asked.
func (g *Client) Questions() (answered, asked int) {
	g.watchdog.mu.Lock()
	defer g.watchdog.mu.Unlock()
	return g.watchdog.asked - g.watchdog.open, g.watchdog.asked
}
