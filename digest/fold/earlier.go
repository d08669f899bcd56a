package fold

import (
	"sweep/digest/event"
	"sweep/digest/prose"
)

// earlierTurns keeps the last words of the turns that ended since the user last spoke. The turns that
// followed them were started by a hook or a notification, and so answered nothing. Events arrive newest first.
type earlierTurns struct {
	endings   []event.Message
	atTurnEnd bool
	answered  bool
}

// add takes an event. It is given those of the last message too, with isEarlier unset.
func (t *earlierTurns) add(e *event.Event, isEarlier bool) {
	const most = 20
	switch e.Kind {
	case event.Called:
		t.answered = t.answered || e.ToolCall.Wait.Kind != "" || e.ToolCall.ByUser
	case event.HumanText:
		t.answered = true
	}
	endsTurn := t.atTurnEnd || e.Final
	if e.Kind == event.AgentText && endsTurn && isEarlier && !t.answered && len(t.endings) < most {
		t.endings = append(t.endings, event.Message{At: e.At, Text: e.Text})
	}
	t.atTurnEnd = e.Kind == event.TurnEnded
}

// openQuestion returns the newest question that one of those turns ended on.
func (t *earlierTurns) openQuestion() (event.Wait, bool) {
	for _, m := range t.endings {
		if closing := prose.Parse(m.Text).Closing(); closing.AsksOutright() {
			return waitOf(closing, m.At), true
		}
	}
	return event.Wait{}, false
}
