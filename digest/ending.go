package digest

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"sweep/digest/internal/prose"
)

// A Turn is the state of a transcript's last turn.
type Turn int

// The states of a turn.
const (
	NoTurn Turn = iota // nothing was ever said
	Open
	Over
	Interrupted
	Failed
)

// A WaitKind is the way in which a session turns to the user.
type WaitKind string

// The kinds of wait. Asked and Offered are in prose; the others block the agent.
const (
	Question   WaitKind = "question"
	Permission WaitKind = "permission"
	Plan       WaitKind = "plan"
	Dialog     WaitKind = "dialog"
	Asked      WaitKind = "asked"
	Offered    WaitKind = "offered"
)

// A Wait is something put to the user. The zero value is none.
type Wait struct {
	Kind      WaitKind
	Prompts   []Prompt // none if the wording is unavailable
	Context   string   // what a prompt that points backwards is about
	Since     time.Time
	Uncertain string // why this is an inference
}

// A Prompt is one question, verbatim.
type Prompt struct {
	Text    string
	Options []string
	Command bool // Text is a shell command
}

// An Ending is how a transcript ends. It cannot know whether a process still holds it.
type Ending struct {
	Turn     Turn
	Unmarked bool   // Over only because text comes last, with no mark of an end
	Pending  []Call // calls of the open turn that have no result, oldest first

	Prompt  Wait // an unanswered prompt
	Likely  Wait // the prompt, if something else shows that the session is blocked
	Closing Wait // what the last message asks or offers

	Gist    string // of the agent's last message since the last request
	Recap   string // the agent's own, if newer than the last message
	Request string // the last one, in a line
	WrapUp  bool   // the last request ends the work

	Error    string // of a failed turn, or of the latest attempt
	Resets   time.Time
	Attempts int // API attempts with no reply
	Repeated Call
	Repeats  int // failures of Repeated in a row, with no success since

	ShellSince, SubagentSince time.Time // the start of a background job that was not seen to end
}

// An endingFold computes an Ending from events that arrive newest first.
type endingFold struct {
	Ending
	done      bool // the last request was reached
	callsDone bool // the start of the last turn was reached
	replied   bool // a reply was reached, so older attempts succeeded
	loopDone  bool
	textDone  bool
	userLeft  bool

	pending []*call
	texts   []string // the last message, newest block first
	textAt  time.Time
	run     *call // the failure being counted
	runs    int
	ended   map[string]bool // background jobs
}

func (f *endingFold) add(e *event) {
	f.addJob(e)
	if f.done {
		return
	}
	f.addAttempt(e)
	f.addText(e)
	switch e.kind {
	case humanText:
		f.decide(Open)
		if !e.queued {
			f.Request, f.WrapUp = prose.Request(e.text), prose.WrapsUp(e.text)
			f.done, f.callsDone, f.loopDone = true, true, true
		}
	case agentText:
		if e.final && f.Turn == NoTurn {
			f.Unmarked = true
			f.endTurn(Over)
		}
		f.decide(Open)
	case called:
		if !e.late {
			f.decide(Open)
		}
		f.addCall(e.call)
	case working:
		f.decide(Open)
	case prompted:
		f.addPrompt(e)
	case failed:
		if f.Turn == NoTurn {
			f.Error, f.Resets = e.text, e.resets
		}
		f.endTurn(Failed)
	case interrupted:
		f.endTurn(Interrupted)
	case turnEnded:
		f.endTurn(Over)
	case left:
		f.userLeft = f.userLeft || f.Turn == NoTurn
	case recapped:
		if f.Turn == NoTurn {
			f.Recap = cmp.Or(f.Recap, e.text)
		}
	}
}

func (f *endingFold) decide(turn Turn) {
	if f.Turn == NoTurn {
		f.Turn = turn
	}
}

func (f *endingFold) endTurn(turn Turn) {
	// Some agents mark the end of a turn after its error or interrupt as well.
	if f.Turn == Over && !f.replied && turn != Over {
		f.Turn = turn
	}
	f.decide(turn)
	f.callsDone = true
}

func (f *endingFold) addAttempt(e *event) {
	switch {
	case f.replied:
	case e.kind == retried || e.kind == failed:
		f.Attempts = max(f.Attempts+1, e.attempt)
		f.Error, f.Resets = cmp.Or(f.Error, e.text), cmp.Or(f.Resets, e.resets)
		f.replied = e.attempt > 0 && e.kind == retried
	case e.kind == humanText || e.kind == agentText || e.kind == called || e.kind == working:
		f.replied = true
	}
}

func (f *endingFold) addText(e *event) {
	switch {
	case f.textDone:
	case e.kind == agentText:
		f.texts = append(f.texts, e.text)
		f.textAt = cmp.Or(f.textAt, e.at)
	case len(f.texts) > 0 || e.kind == humanText:
		f.textDone = true
	}
}

func (f *endingFold) addPrompt(e *event) {
	switch {
	case e.maybe:
		if f.Turn == NoTurn {
			f.Likely = e.wait
		}
	case e.lasting:
		e.wait.Prompts = append(e.wait.Prompts, f.Prompt.Prompts...)
		f.Prompt = e.wait
	case !f.callsDone:
		f.decide(Open)
		f.Prompt = e.wait
	}
}

func (f *endingFold) addCall(c *call) {
	if c.outcome == pending && !f.callsDone {
		f.pending = append(f.pending, c)
	}
	switch {
	case f.loopDone:
	case c.outcome == succeeded || c.outcome == refused:
		f.loopDone = true
	case c.outcome == errored:
		if f.run == nil || f.run.Tool != c.Tool || f.run.input != c.input {
			f.run, f.runs = c, 0
		}
		if f.runs++; f.runs > f.Repeats {
			f.Repeated, f.Repeats = f.run.Call, f.runs
		}
	}
}

func (f *endingFold) addJob(e *event) {
	switch {
	case e.kind == jobEnded:
		if f.ended == nil {
			f.ended = map[string]bool{}
		}
		f.ended[e.text] = true
	case e.kind != jobStarted || f.ended[e.text]:
	case e.subagent:
		f.SubagentSince = cmp.Or(f.SubagentSince, e.at)
	default:
		f.ShellSince = cmp.Or(f.ShellSince, e.at)
	}
}

func (f *endingFold) finish(withProse bool) Ending {
	if f.Turn == Open && f.userLeft {
		f.Turn, f.pending = Interrupted, nil
	}
	slices.Reverse(f.pending)
	for _, c := range f.pending {
		f.Pending = append(f.Pending, c.Call)
		wait := c.wait
		if wait.Kind != "" && f.Prompt.Kind == "" {
			f.Prompt = wait
		}
		if wait.Kind == "" {
			wait = Wait{Kind: Permission, Prompts: []Prompt{c.Prompt()}, Context: c.Reason, Since: c.At}
		}
		if f.Likely.Kind == "" && !c.Started && c.Kind != SubagentCall {
			f.Likely = wait
		}
	}
	if withProse && len(f.texts) > 0 {
		slices.Reverse(f.texts)
		f.readLastMessage(strings.Join(f.texts, "\n\n"))
	}
	return f.Ending
}

func (f *endingFold) readLastMessage(text string) {
	message := prose.Parse(text)
	f.Gist = message.Gist()
	if f.Turn != Over {
		return
	}
	closing := message.Closing()
	if len(closing.Questions) == 0 {
		return
	}
	f.Closing = Wait{Kind: Asked, Context: closing.Context, Since: f.textAt}
	if closing.Optional {
		f.Closing.Kind = Offered
	}
	for _, q := range closing.Questions {
		f.Closing.Prompts = append(f.Closing.Prompts, Prompt{Text: q.Text, Options: q.Options})
	}
}
