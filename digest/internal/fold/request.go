package fold

import (
	"cmp"
	"slices"

	"sweep/digest/internal/event"
	"sweep/digest/internal/prose"
)

// A requestFold finds what became of the last request, from events that arrive newest first.
type requestFold struct {
	event.Delivery
	done     bool
	checked  map[string]bool // the keys of the checks whose last result is known
	answered int             // bytes of text since the last human message
	tried    bool            // a call failed since then
}

// longestCourtesy is how much an agent may say after thanks or assent without that being a result of its own.
const longestCourtesy = 500

func (f *requestFold) add(e *event.Event) {
	switch {
	case f.done:
	case e.Kind == event.AgentText:
		f.answered += len(e.Text)
	case e.Kind == event.Called:
		f.addCall(e.Use)
	case e.Kind == event.HumanText:
		// Assent continues the request before it, unless what followed was only a long answer or a failure.
		isCourtesy := prose.IsAssent(e.Text) || prose.WrapsUp(e.Text)
		hasOwnResult := !f.changed() && (f.tried || f.answered > longestCourtesy)
		isNew := !isCourtesy || hasOwnResult
		f.Since, f.done, f.answered, f.tried = e.At, isNew && !e.Queued, 0, false
	}
}

func (f *requestFold) changed() bool { return f.Published || len(f.Edited) > 0 }

func (f *requestFold) addCall(c *event.Use) {
	f.Refused = f.Refused || c.Outcome == event.Refused && c.Wait.Kind == "" && !f.changed()
	f.Detached = f.Detached || c.Effect.Detached
	f.Published = f.Published || c.Effect.Published
	f.Edited = append(f.Edited, c.Effect.Edited...)
	f.tried = f.tried || c.Outcome == event.Errored || c.Outcome == event.Refused
	for _, check := range slices.Backward(c.Effect.Checks) {
		if f.checked == nil {
			f.checked = map[string]bool{}
		}
		if check.Failed && !f.checked[check.Key] {
			f.Failed = cmp.Or(f.Failed, check.Kind)
		}
		f.checked[check.Key] = true
	}
}
