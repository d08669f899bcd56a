package fold

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"sweep/digest/event"
	"sweep/digest/prose"
)

// An endingFold computes an Ending from events that arrive newest first.
type endingFold struct {
	event.Ending
	done      bool // the last request was reached
	callsDone bool // the start of the last turn was reached
	replied   bool // a reply was reached, so older attempts succeeded
	loopDone  bool
	textDone  bool

	hasCalls   bool
	wasCleared bool
	offer      event.Wait // one that was made by a tool
	pending    []*event.ToolCall
	texts      []string // the last message, newest block first
	textAt     time.Time
	run        *event.ToolCall // the failure being counted
	runs       int
	earlier    earlierTurns
}

func (f *endingFold) add(e *event.Event) {
	if f.done {
		return
	}
	if e.CutOff && !f.replied {
		f.CutOff = true
	}
	f.addAttempt(e)
	f.addText(e)
	f.earlier.add(e, f.textDone)
	switch e.Kind {
	case event.HumanText:
		f.decide(event.Open)
		if !e.Queued {
			f.Request, f.WrapUp = prose.Request(e.Text), prose.WrapsUp(e.Text)
			f.done, f.callsDone, f.loopDone = true, true, true
		}
	case event.AgentText:
		if e.Final && f.Turn == event.NoTurn {
			f.Unmarked = true
			f.endTurn(event.Over)
		}
		f.decide(event.Open)
	case event.Called:
		if !e.Late {
			f.decide(event.Open)
		}
		f.addCall(e.ToolCall)
	case event.Working:
		f.decide(event.Open)
	case event.Prompted:
		f.addPrompt(e)
	case event.TurnFailed:
		if f.Turn == event.NoTurn {
			f.Error, f.Resets = e.Text, e.Resets
		}
		f.endTurn(event.Failed)
	case event.TurnInterrupted:
		f.MayBeHangUp = f.MayBeHangUp || e.Maybe && f.Turn == event.NoTurn
		f.endTurn(event.Interrupted)
	case event.TurnEnded:
		f.endTurn(event.Over)
	case event.UserExited:
		f.UserExited, f.wasCleared = f.UserExited || f.Turn == event.NoTurn, true
	case event.Recapped:
		if f.Turn == event.NoTurn {
			f.Recap = cmp.Or(f.Recap, e.Text)
		}
	}
}

func (f *endingFold) decide(turn event.Turn) {
	if f.Turn == event.NoTurn {
		f.Turn = turn
	}
}

func (f *endingFold) endTurn(turn event.Turn) {
	// Some agents mark the end of a turn after its error or interrupt as well.
	if f.Turn == event.Over && !f.replied && turn != event.Over {
		f.Turn = turn
	}
	f.decide(turn)
	f.callsDone = true
}

func (f *endingFold) addAttempt(e *event.Event) {
	switch {
	case f.replied:
	case e.Kind == event.Retried || e.Kind == event.TurnFailed:
		f.Attempts = max(f.Attempts+1, e.Attempt)
		f.Error, f.Resets = cmp.Or(f.Error, e.Text), cmp.Or(f.Resets, e.Resets)
		f.replied = e.Attempt > 0 && e.Kind == event.Retried
	case e.Kind == event.HumanText || e.Kind == event.AgentText || e.Kind == event.Called || e.Kind == event.Working:
		f.replied = true
	}
}

func (f *endingFold) addText(e *event.Event) {
	switch {
	case f.textDone:
	case e.Kind == event.AgentText:
		f.texts = append(f.texts, e.Text)
		f.textAt = cmp.Or(f.textAt, e.At)
	case len(f.texts) > 0 || e.Kind == event.HumanText:
		f.textDone = true
	}
}

func (f *endingFold) addPrompt(e *event.Event) {
	switch {
	case e.Wait.Kind == event.Offered: // it ends a turn that its agent leaves open
		if isNewest := !f.hasCalls && !f.textDone && len(f.texts) == 0; isNewest {
			f.Turn, f.MayBeHangUp, f.callsDone, f.offer = event.Over, false, true, e.Wait
		}
	case e.Maybe:
		if f.Turn == event.NoTurn {
			f.Likely = e.Wait
		}
	case e.Lasting:
		e.Wait.Prompts = append(e.Wait.Prompts, f.Prompt.Prompts...)
		f.Prompt = e.Wait
	case !f.callsDone:
		f.decide(event.Open)
		f.Prompt = e.Wait
	}
}

func (f *endingFold) addCall(c *event.ToolCall) {
	if f.MayBeHangUp && !f.hasCalls && c.Outcome != event.Succeeded {
		f.Aborted = c.Wait
	}
	f.hasCalls = true
	if c.Outcome == event.Pending && !f.callsDone {
		f.pending = append(f.pending, c)
	}
	switch {
	case f.loopDone || c.ByUser:
	case c.Outcome == event.Succeeded || c.Outcome == event.Refused:
		f.loopDone = true
	case c.Outcome == event.Errored:
		if f.run == nil || f.run.Tool != c.Tool || f.run.Input != c.Input {
			f.run, f.runs = c, 0
		}
		f.runs++
		if f.runs > f.Repeats {
			f.Repeated, f.Repeats = f.run.Call, f.runs
		}
	}
}

func (f *endingFold) finish(withProse bool) event.Ending {
	if f.Turn == event.Open && f.UserExited {
		f.Turn, f.pending = event.Interrupted, nil
	}
	slices.Reverse(f.pending)
	for _, c := range f.pending {
		f.Pending = append(f.Pending, c.Call)
		wait := c.Wait
		if wait.Kind != "" && f.Prompt.Kind == "" {
			f.Prompt = wait
		}
		if wait.Kind == "" {
			wait = event.Wait{Kind: event.Permission, Prompts: []event.Prompt{c.Prompt()}, Context: c.Reason, Since: c.At}
		}
		if f.Likely.Kind == "" && !c.Started && c.Kind != event.SubagentCall {
			f.Likely = wait
		}
	}
	if withProse && len(f.texts) > 0 {
		slices.Reverse(f.texts)
		f.readLastMessage(strings.Join(f.texts, "\n\n"))
	}
	if f.offer.Kind != "" && f.Closing.Kind != event.Asked {
		f.Closing = f.offer
	}
	if withProse && f.Turn == event.Over && f.Closing.Kind != event.Asked {
		if question, ok := f.earlier.openQuestion(); ok {
			f.Closing = question
		}
	}
	return f.Ending
}

func (f *endingFold) readLastMessage(text string) {
	message := prose.Parse(text)
	f.Gist = message.Gist()
	if f.Turn != event.Over {
		return
	}
	left := message.Remaining()
	f.Remaining, f.Failure = left.Sentence, left.Failure
	const longestGreeting = 200
	if isGreeting := !f.done && !f.hasCalls && len(text) <= longestGreeting && f.wasCleared; !isGreeting { // nobody has asked it anything
		f.Closing = waitOf(message.Closing(), f.textAt)
	}
}

func waitOf(closing prose.Closing, at time.Time) (w event.Wait) {
	if len(closing.Questions) == 0 {
		return w
	}
	w = event.Wait{Kind: event.Asked, Context: closing.Context, Since: at}
	if closing.Optional {
		w.Kind = event.Offered
	}
	for _, q := range closing.Questions {
		w.Prompts = append(w.Prompts, event.Prompt{Text: q.Text, Options: q.Options})
	}
	return w
}
