// Package fold computes a digest from events that arrive newest first: the window
// of text records on the live branch, and how the transcript ends. It knows no agent.
package fold

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"time"

	"sweep/digest/internal/event"
	"sweep/digest/internal/evidence"
	"sweep/digest/internal/prose"
)

// A Fold builds a Digest from nodes that arrive newest first.
type Fold struct {
	event.Digest
	Src  event.Source
	To   Depth
	tail int

	branch   branch
	ending   endingFold
	evidence evidence.Collector

	oldestHuman event.Message // on the live branch, so far
	oldest      time.Time     // of any event so far
	startDir    string        // where the session began
	CutShort    bool          // the budget ended before the transcript did
	Damaged     int
}

func New(src event.Source, to Depth, tail int) *Fold {
	f := &Fold{Src: src, To: to, tail: tail}
	f.Format = src.Format
	f.branch = branch{emit: f.take, window: max(tail, 8), parents: map[string]string{}}
	return f
}

// Add takes the next older node.
func (f *Fold) Add(n event.Node) {
	for i := len(n.Events) - 1; i >= 0; i-- {
		e := &n.Events[i]
		if !e.At.IsZero() {
			f.oldest = e.At
		}
		switch e.Kind {
		case event.HumanText, event.AgentText, event.Called, event.Working, event.Prompted, event.TurnFailed, event.TurnInterrupted:
			f.Touch(e.At)
		}
		if f.To == ToStart {
			f.evidence.Add(e, n.Aside)
		}
	}
	if !n.Aside && !f.Full() {
		f.branch.add(n)
	}
}

// Touch implements Sink.
func (f *Fold) Touch(at time.Time) {
	if at.After(f.LastActivity) {
		f.LastActivity = at
	}
}

// take receives the events of the live branch.
func (f *Fold) take(e *event.Event) {
	f.ending.add(e)
	if e.Kind != event.HumanText && e.Kind != event.AgentText {
		return
	}
	m := event.Message{At: e.At, Human: e.Kind == event.HumanText, Text: e.Text}
	if len(f.Records) < f.tail {
		f.Records = append(f.Records, m)
	}
	if m.Human {
		f.oldestHuman = m
		if f.Latest.Text == "" && prose.Substantial(m.Text) {
			f.Latest = m
		}
	}
}

// Full reports whether older text and turns can no longer matter.
func (f *Fold) Full() bool {
	switch {
	case f.branch.rooted || f.To == ToNames:
		return true
	case f.To == ToEnding:
		return f.ending.callsDone && !f.LastActivity.IsZero()
	}
	return f.ending.done && len(f.Records) >= f.tail && f.Latest.Text != ""
}

// More reports whether anything older is wanted at all.
func (f *Fold) More() bool {
	if f.To == ToNames {
		return len(f.Names) == 0
	}
	return f.To == ToStart || !f.Full()
}

// WantsResult reports whether the result of a call is worth looking up.
func (f *Fold) WantsResult(c *event.Use) bool {
	return f.WantsEveryResult() || f.To == ToStart && f.evidence.Needs(c)
}

// WantsEveryResult reports whether a call could still be pending, or part of a loop.
func (f *Fold) WantsEveryResult() bool {
	return !f.Full() && (!f.ending.callsDone || !f.ending.loopDone)
}

// Problem implements Sink.
func (f *Fold) Problem(format string, args ...any) {
	f.Problems = append(f.Problems, fmt.Sprintf(format, args...))
}

// Finish returns the digest. Edits under ownFiles are an agent's own notes, and are left out.
func (f *Fold) Finish(ownFiles []string) event.Digest {
	f.branch.flush()
	f.End = f.ending.finish(f.To == ToStart)
	if f.To != ToStart {
		return f.Digest
	}
	// A rewind to the very first prompt leaves the withdrawn one at the head of the file.
	if f.oldestHuman.Text != "" && !f.CutShort && (f.branch.rooted || !f.Full()) || f.First.Text == "" && !f.CutShort {
		f.First = f.oldestHuman
	}
	if f.Latest.Text == f.First.Text {
		f.Latest = event.Message{}
	}
	for _, m := range []*event.Message{&f.First, &f.Latest} {
		m.Line = prose.Request(m.Text)
	}
	slices.Reverse(f.Records)

	f.evidence.Finish(&f.Digest, cmp.Or(f.Src.Dir, f.startDir, f.Dir), f.Src.Home, ownFiles)
	if f.CutShort {
		f.DoneSince = cmp.Or(f.oldest, f.LastActivity)
		if len(f.Records) < f.tail {
			f.Problem("the last %d MiB of its transcript hold only %d of the %d text records wanted", Budget>>20, len(f.Records), f.tail)
		}
	}
	switch {
	case f.Damaged == 1:
		f.Problem("1 damaged or overlong record of its transcript was skipped")
	case f.Damaged > 1:
		f.Problem("%d damaged or overlong records of its transcript were skipped", f.Damaged)
	}
	return f.Digest
}

// WantsText implements Sink.
func (f *Fold) WantsText() bool { return !f.Full() }

// WantsEvidence implements Sink.
func (f *Fold) WantsEvidence() bool { return f.To == ToStart }

// WantsLine reports whether a line may matter to the window. While a parent is sought, only the parent's line does.
func (f *Fold) WantsLine(line []byte) bool {
	return !f.Full() && (!f.branch.seeking() || bytes.Contains(line, []byte(f.branch.want)))
}

// MergeHeader completes the facts with those of the file's head. modified is the file's own time.
func (f *Fold) MergeHeader(h *event.Facts, modified time.Time) {
	f.ID, f.Parent, f.Format, f.Kind, f.Created, f.Base = h.ID, h.Parent, h.Format, h.Kind, h.Created, h.Base
	f.Title, f.Dir, f.Branch = cmp.Or(f.Title, h.Title), cmp.Or(f.Dir, h.Dir), cmp.Or(f.Branch, h.Branch)
	f.startDir = h.Dir
	if f.LastActivity.IsZero() && f.ending.Turn != event.NoTurn {
		f.LastActivity = modified.UTC() // the oldest formats have no times
	}
}

// Budget is how much of a transcript is read from each end.
const Budget = 32 << 20

// Depth is how much of a transcript a read is after.
type Depth int

const (
	ToEnding Depth = iota
	ToNames
	ToStart
)
