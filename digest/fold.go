package digest

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"time"

	"sweep/digest/internal/prose"
)

// A fold builds a Digest from nodes that arrive newest first.
type fold struct {
	Digest
	src  Source
	to   depth
	tail int

	branch   branch
	ending   endingFold
	evidence evidence

	oldestHuman Message   // on the live branch, so far
	oldest      time.Time // of any event so far
	startDir    string    // where the session began
	cutShort    bool      // the budget ended before the transcript did
	damaged     int
}

func newFold(src Source, to depth, tail int) *fold {
	f := &fold{src: src, to: to, tail: tail}
	f.Format = src.Format
	f.branch = branch{emit: f.take, patience: max(tail, 8), parents: map[string]string{}}
	return f
}

// Add takes the next older node.
func (f *fold) Add(n node) {
	for i := len(n.events) - 1; i >= 0; i-- {
		e := &n.events[i]
		if !e.at.IsZero() {
			f.oldest = e.at
		}
		switch e.kind {
		case humanText, agentText, called, working, prompted, failed, interrupted:
			f.Touch(e.at)
		}
		if f.to == toStart {
			f.evidence.add(e, n.aside)
		}
	}
	if !n.aside && !f.full() {
		f.branch.add(n)
	}
}

// Touch implements Sink.
func (f *fold) Touch(at time.Time) {
	if at.After(f.LastActivity) {
		f.LastActivity = at
	}
}

// take receives the events of the live branch.
func (f *fold) take(e *event) {
	f.ending.add(e)
	if e.kind != humanText && e.kind != agentText {
		return
	}
	m := Message{At: e.at, Human: e.kind == humanText, Text: e.text}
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

// full reports whether older text and turns can no longer matter.
func (f *fold) full() bool {
	switch {
	case f.branch.rooted || f.to == toNames:
		return true
	case f.to == toEnding:
		return f.ending.callsDone && !f.LastActivity.IsZero()
	}
	return f.ending.done && len(f.Records) >= f.tail && f.Latest.Text != ""
}

// more reports whether anything older is wanted at all.
func (f *fold) more() bool {
	if f.to == toNames {
		return len(f.Names) == 0
	}
	return f.to == toStart || !f.full()
}

// WantsResult reports whether the result of a call is worth looking up.
func (f *fold) WantsResult(c *call) bool {
	return f.WantsEveryResult() || f.to == toStart && f.evidence.needs(c)
}

// WantsEveryResult reports whether a call could still be pending, or part of a loop.
func (f *fold) WantsEveryResult() bool {
	return !f.full() && (!f.ending.callsDone || !f.ending.loopDone)
}

// Problem implements Sink.
func (f *fold) Problem(format string, args ...any) {
	f.Problems = append(f.Problems, fmt.Sprintf(format, args...))
}

// finish returns the digest. Edits under ownFiles are an agent's own notes, and are left out.
func (f *fold) finish(ownFiles []string) Digest {
	f.branch.flush()
	f.End = f.ending.finish(f.to == toStart)
	if f.to != toStart {
		return f.Digest
	}
	// A rewind to the very first prompt leaves the withdrawn one at the head of the file.
	if f.oldestHuman.Text != "" && !f.cutShort && (f.branch.rooted || !f.full()) || f.First.Text == "" && !f.cutShort {
		f.First = f.oldestHuman
	}
	if f.Latest.Text == f.First.Text {
		f.Latest = Message{}
	}
	for _, m := range []*Message{&f.First, &f.Latest} {
		m.Line = prose.Request(m.Text)
	}
	slices.Reverse(f.Records)

	f.evidence.finish(&f.Digest, cmp.Or(f.src.Dir, f.startDir, f.Dir), f.src.Home, ownFiles)
	if f.cutShort {
		f.DoneSince = cmp.Or(f.oldest, f.LastActivity)
		if len(f.Records) < f.tail {
			f.Problem("the last %d MiB of its transcript hold only %d of the %d text records wanted", budget>>20, len(f.Records), f.tail)
		}
	}
	switch {
	case f.damaged == 1:
		f.Problem("1 damaged or overlong record of its transcript was skipped")
	case f.damaged > 1:
		f.Problem("%d damaged or overlong records of its transcript were skipped", f.damaged)
	}
	return f.Digest
}

// WantsText implements Sink.
func (f *fold) WantsText() bool { return !f.full() }

// WantsEvidence implements Sink.
func (f *fold) WantsEvidence() bool { return f.to == toStart }

// wantsLine reports whether a line may matter to the window. While a parent is sought, only the parent's line does.
func (f *fold) wantsLine(line []byte) bool {
	return !f.full() && (!f.branch.seeking() || bytes.Contains(line, []byte(f.branch.want)))
}

// mergeHeader completes the facts with those of the file's head. modified is the file's own time.
func (f *fold) mergeHeader(h *Facts, modified time.Time) {
	f.ID, f.Parent, f.Format, f.Kind, f.Created, f.Base = h.ID, h.Parent, h.Format, h.Kind, h.Created, h.Base
	f.Title, f.Dir, f.Branch = cmp.Or(f.Title, h.Title), cmp.Or(f.Dir, h.Dir), cmp.Or(f.Branch, h.Branch)
	f.startDir = h.Dir
	if f.LastActivity.IsZero() && f.ending.Turn != NoTurn {
		f.LastActivity = modified.UTC() // the oldest formats have no times
	}
}
