// Package fold computes a digest from events that arrive newest first: the window
// of text records on the live branch, and how the transcript ends. It knows no agent.
package fold

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"time"

	"sweep/digest/event"
	"sweep/digest/evidence"
	"sweep/digest/prose"
	"sweep/digest/shell"
)

// A Fold builds a Digest from nodes that arrive newest first. It implements event.Sink.
type Fold struct {
	event.Digest
	Src event.Source
	To  Depth

	CutShort bool // the budget ended before the transcript did
	Damaged  int  // records

	tail     int
	branch   branch
	ending   endingFold
	request  requestFold
	jobs     jobFold
	evidence evidence.Collector

	oldestHuman  event.Message // on the live branch, so far
	oldest       time.Time     // of any event so far
	unrecognised int           // records
	plans        []*event.Wait // newest first; a reader can find the wording of one in an older record
}

// New starts a fold that keeps tail text records. Edits under ownFiles are an agent's own notes, and are left out.
func New(src event.Source, to Depth, tail int, ownFiles []string) *Fold {
	f := &Fold{Src: src, To: to, tail: tail}
	f.Format = src.Format
	f.branch = branch{emit: f.take, window: max(tail, 8), parents: map[string]string{}}
	f.evidence = evidence.Collector{Root: shell.Join("", src.Dir), Home: shell.Join("", src.Home), OwnFiles: ownFiles}
	return f
}

// Add takes the next older node.
func (f *Fold) Add(n event.Node) {
	for i := len(n.Events) - 1; i >= 0; i-- {
		e, next := &n.Events[i], f.oldest
		switch e.Kind {
		case event.HumanText, event.AgentText, event.Called, event.Working, event.Prompted, event.TurnFailed, event.TurnInterrupted:
			f.Touch(e.At)
			f.oldest = cmp.Or(e.At, f.oldest)
		}
		if f.WantsEvidence() {
			f.StartIn(f.Dir)
			f.evidence.Add(e, n.Aside, !f.request.done)
		}
		if f.To == ToShellCalls && e.ToolCall != nil && e.ToolCall.Kind == event.ShellCall && evidence.MayLeaveProcess(e.ToolCall) {
			f.ShellCalls = append(f.ShellCalls, periodOf(e, next))
		}
		f.jobs.addDetached(e, next)
		if !n.Aside {
			f.jobs.add(e)
			f.notePlan(e)
		}
	}
	if !n.Aside && !f.Full() {
		f.branch.add(n)
	}
}

// Unrecognised implements event.Sink.
func (f *Fold) Unrecognised() {
	f.unrecognised++
	// The mark of a turn's end says nothing of how it ended.
	if !f.ending.replied && !f.ending.done {
		f.ending.EndsInUnknownRecord = true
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
	f.request.add(e)
	if e.Kind != event.HumanText && e.Kind != event.AgentText {
		return
	}
	m := event.Message{At: e.At, Human: e.Kind == event.HumanText, Text: e.Text}
	if len(f.Records) < f.tail {
		f.Records = append(f.Records, m)
	}
	if m.Human {
		f.oldestHuman = m
		if f.Latest.Text == "" && !prose.IsChore(m.Text) {
			f.Latest = m
		}
	}
}

// Full reports whether older text and turns can no longer matter.
func (f *Fold) Full() bool {
	switch {
	case f.To == ToShellCalls:
		return false
	case f.branch.rooted || f.To == ToNames:
		return true
	case f.To == ToRequest:
		return f.ending.done
	case f.To == ToLastChanges:
		return f.request.done
	case f.To == ToEnding:
		return f.ending.callsDone && !f.LastActivity.IsZero()
	}
	return f.ending.done && f.request.done && len(f.Records) >= f.tail && f.Latest.Text != ""
}

// More reports whether anything older is wanted at all.
func (f *Fold) More() bool {
	if f.To == ToNames {
		return len(f.Names) == 0
	}
	return f.To == ToStart || !f.Full()
}

// WantsResult implements event.Sink.
func (f *Fold) WantsResult(c *event.ToolCall) bool {
	switch {
	case f.mayBePendingOrLoop():
		return true
	case !f.WantsEvidence():
		return false
	}
	return f.evidence.Needs(c) || f.isInLastRequest(c)
}

// WantsCommand implements event.Sink.
func (f *Fold) WantsCommand(dir, command string) bool { return f.evidence.WantsCommand(dir, command) }

// WantsEveryResult implements event.Sink.
func (f *Fold) WantsEveryResult() bool {
	return f.mayBePendingOrLoop() || f.wantsAttempts()
}

func (f *Fold) wantsAttempts() bool { return f.To == ToStart && !f.request.done && !f.Full() }

// isInLastRequest reports whether a call's failure could keep the last request from being delivered.
func (f *Fold) isInLastRequest(c *event.ToolCall) bool {
	return f.wantsAttempts() && evidence.MayFail(c)
}

// notePlan keeps the plans that were put up for approval.
func (f *Fold) notePlan(e *event.Event) {
	switch {
	case e.ToolCall != nil && e.ToolCall.Wait.Kind == event.Plan:
		f.plans = append(f.plans, &e.ToolCall.Wait)
	case e.Wait.Kind == event.Plan:
		f.plans = append(f.plans, new(e.Wait))
	}
}

// pickPlan takes the newest plan whose wording is known, else the one that the first request handed over.
func (f *Fold) pickPlan() {
	for _, plan := range f.plans {
		if len(plan.Prompts) > 0 && f.Plan.Title == "" {
			f.Plan.Title, f.Plan.Text = plan.Prompts[0].Text, plan.PlanText
		}
	}
	f.Plan.Title = cmp.Or(f.Plan.Title, prose.HandedPlan(f.First.Text))
}

func (f *Fold) mayBePendingOrLoop() bool {
	isSettled := f.ending.callsDone && f.ending.loopDone
	return !f.Full() && !isSettled
}

// StartIn says where the session began. Paths are resolved against that, unless the source named a folder.
func (f *Fold) StartIn(dir string) { f.evidence.StartIn(dir) }

// Problem implements Sink.
func (f *Fold) Problem(format string, args ...any) {
	f.Problems = append(f.Problems, fmt.Sprintf(format, args...))
}

// Finish returns the digest.
func (f *Fold) Finish() event.Digest {
	f.branch.flush()
	f.End = f.ending.finish(f.To == ToStart || f.To == ToRequest)
	f.End.Jobs = f.jobs.jobs
	if f.To == ToLastChanges {
		f.evidence.Finish(&f.Digest)
	}
	if f.To != ToStart {
		f.noteProblems()
		return f.Digest
	}
	f.End.Delivery = f.request.Delivery
	if f.End.Turn == event.Over && f.End.Remaining == "" {
		left := f.request.leftBeforeCourtesies()
		f.End.Remaining, f.End.Failure = left.Sentence, left.Failure
	}
	// Where the walk reached the first prompt, that is the ask: a rewind can leave a withdrawn one at the head of the file.
	isAtStart := f.branch.rooted || !f.Full()
	reachedFirst := f.oldestHuman.Text != "" && isAtStart
	useOldestAsFirst := reachedFirst || f.First.Text == ""
	if useOldestAsFirst && !f.CutShort {
		f.First = f.oldestHuman
	}
	if f.Latest.Text == f.First.Text {
		f.Latest = event.Message{}
	}
	f.First.Line, f.Latest.Line = prose.Request(f.First.Text), prose.Request(f.Latest.Text)
	f.pickPlan()
	f.First.Pointer, f.First.Chore, f.Latest.Pointer = prose.IsPointer(f.First.Line), prose.IsChore(f.First.Line), prose.IsPointer(f.Latest.Line)
	f.Created = cmp.Or(f.Created, f.First.At)
	slices.Reverse(f.Records)
	f.evidence.Finish(&f.Digest)
	f.noteProblems()
	return f.Digest
}

func (f *Fold) noteProblems() {
	if f.CutShort {
		f.DoneSince = cmp.Or(f.oldest, f.LastActivity)
		if len(f.Records) < f.tail {
			f.Problem("the last %d MiB of its transcript have only %d of the %d messages wanted", Budget>>20, len(f.Records), f.tail)
		}
	}
	switch {
	case f.Damaged == 1:
		f.Problem("1 damaged or overlong record of its transcript was skipped")
	case f.Damaged > 1:
		f.Problem("%d damaged or overlong records of its transcript were skipped", f.Damaged)
	}
	if f.unrecognised > 0 {
		f.Problem("sweep does not know the form of %d of its records (agent version %s); a newer sweep may",
			f.unrecognised, cmp.Or(f.Version, "not recorded"))
	}
}

// WantsText implements Sink.
func (f *Fold) WantsText() bool { return !f.Full() }

// WantsEvidence implements Sink.
func (f *Fold) WantsEvidence() bool { return f.To == ToStart || f.To == ToLastChanges }

// WantsLine reports whether a line may matter to the window. While a parent is sought, only the parent's line does.
func (f *Fold) WantsLine(line []byte) bool {
	if f.Full() {
		return false
	}
	return !f.branch.seeking() || bytes.Contains(line, []byte(f.branch.want))
}

// MergeHeader completes the facts with those of the file's head. modified is the file's own time.
func (f *Fold) MergeHeader(h *event.Facts, modified time.Time) {
	f.ID, f.Format, f.Created, f.Base = h.ID, h.Format, h.Created, h.Base
	f.Parent, f.Kind, f.App = cmp.Or(h.Parent, f.Parent), cmp.Or(h.Kind, f.Kind), cmp.Or(f.App, h.App)
	f.Title, f.Branch, f.Version = cmp.Or(f.Title, h.Title), cmp.Or(f.Branch, h.Branch), cmp.Or(f.Version, h.Version)
	f.Dir = shell.Join("", cmp.Or(f.Dir, h.Dir))
	wasUsed := f.ending.Turn != event.NoTurn || f.unrecognised > 0
	if wasUsed && f.LastActivity.IsZero() {
		f.LastActivity = modified.UTC() // the oldest formats have no times
	}
}

// Budget is how much of a transcript is read from each end.
const Budget = 32 << 20

// A Depth is how much of a transcript a read is after.
type Depth int

// The depths.
const (
	ToEnding      Depth = iota // the last turn
	ToRequest                  // the last request, and all that followed it
	ToLastChanges              // likewise, with what its calls did
	ToShellCalls               // the times of all shell calls
	ToNames                    // the current names
	ToStart                    // everything
)
