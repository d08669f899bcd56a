package fold

import (
	"strings"

	"sweep/digest/event"
	"sweep/digest/prose"
)

// A requestFold finds what became of the last request, from events that arrive newest first.
// Thanks, assent and a question about the state of git are no requests: the one before them goes on.
type requestFold struct {
	event.Delivery
	done     bool
	failures failureFold
	exchange exchange
	passed   int // human messages that were no request

	lastWords []string // of each exchange that only courtesies have followed, newest first
	movedOn   bool     // a call was made or the user told news, which outdates older words
}

// An exchange is all that followed one human message.
type exchange struct {
	said     int    // bytes
	reply    string // the last message
	calls    int
	notGit   bool // a call did more than run git or a code host's program
	troubled bool // a call failed or was refused
}

// longestCourtesy is how much an agent may say after thanks or assent without that being a result of its own.
const longestCourtesy = 500

func (f *requestFold) add(e *event.Event) {
	switch {
	case f.done:
	case e.Kind == event.AgentText:
		f.exchange.said += len(e.Text)
		if f.exchange.calls == 0 {
			f.exchange.reply = strings.TrimSpace(e.Text + "\n\n" + f.exchange.reply)
		}
	case e.Kind == event.Called:
		f.addCall(e.ToolCall)
	case e.Kind == event.HumanText:
		isRequest := f.isRequest(e.Text)
		if !isRequest && f.passed == 0 && f.exchange.calls == 0 && prose.IsThanks(e.Text) {
			f.Thanked = true
		}
		if f.passed > 0 && !f.movedOn {
			f.lastWords = append(f.lastWords, f.exchange.reply)
		}
		f.movedOn = f.movedOn || f.exchange.calls > 0 || prose.IsNews(e.Text)
		f.Since, f.done, f.exchange = e.At, isRequest && !e.Queued, exchange{}
		f.passed++
	}
}

func (f *requestFold) isRequest(text string) bool {
	x := f.exchange
	if prose.IsAssent(text) || prose.IsThanks(text) || prose.WrapsUp(text) {
		hasOwnResult := x.troubled || x.said > longestCourtesy
		return hasOwnResult && !f.changed()
	}
	if f.changed() || x.notGit {
		return true
	}
	if x.calls == 0 {
		return !prose.IsNews(text) || x.said > longestCourtesy
	}
	return !prose.ConfirmsState(x.reply)
}

// leftBeforeCourtesies returns what the agent said was left before the user thanked it: "You're welcome" finishes nothing.
func (f *requestFold) leftBeforeCourtesies() prose.Remainder {
	for _, words := range f.lastWords {
		if left := prose.Parse(words).Remaining(); left.Sentence != "" {
			return left
		}
	}
	return prose.Remainder{}
}

func (f *requestFold) changed() bool { return f.Published || len(f.Edited) > 0 }

func (f *requestFold) addCall(c *event.ToolCall) {
	f.Published = f.Published || c.Effect.Published
	f.Edited = append(f.Edited, c.Effect.Edited...)
	f.exchange.calls++
	f.exchange.notGit = f.exchange.notGit || !c.Effect.OnlyGit
	f.exchange.troubled = f.exchange.troubled || c.Outcome == event.Errored || c.Outcome == event.Refused
	switch failed := f.failures.add(c); {
	case failed == "":
	case c.Outcome == event.Refused:
		f.Refused = true
	default:
		f.Failures = append(f.Failures, event.AttemptAt{Aim: failed, At: c.At})
	}
	for _, attempt := range c.Effect.Attempts {
		if !attempt.Failed && attempt.Aim.MustPass() {
			f.Passes = append(f.Passes, event.AttemptAt{Aim: attempt.Aim, At: c.At})
		}
	}
}
