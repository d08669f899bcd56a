package evidence

import (
	"cmp"
	"slices"
	"time"

	"sweep/digest/event"
	"sweep/digest/field"
)

// A taskList works out each task's last state from changes that arrive newest first.
type taskList struct {
	tasks   []*event.Todo
	byKey   map[taskKey]*event.Todo
	sawList bool
}

// A taskKey tells a task by its id or, in a whole list, by its text.
type taskKey struct{ id, text string }

func (l *taskList) add(changes []event.Todo, at time.Time) {
	isWholeList := len(changes) == 0 || changes[0].ID == ""
	for _, change := range slices.Backward(changes) {
		key := taskKey{id: change.ID}
		if isWholeList {
			key.text = change.Text
		}
		t := l.byKey[key]
		switch {
		case t == nil && isWholeList && l.sawList && change.Status != event.TodoCompleted:
			// Dropped from a later list, so no longer open.
		case t == nil:
			t = &event.Todo{ID: change.ID, Text: change.Text, Status: change.Status, At: at}
			if l.byKey == nil {
				l.byKey = map[taskKey]*event.Todo{}
			}
			l.byKey[key], l.tasks = t, append(l.tasks, t)
		default:
			field.Keep(&t.Text, change.Text)
			t.Status = cmp.Or(t.Status, change.Status)
			if change.Status == event.TodoCompleted {
				t.At = at // the oldest word of its completion
			}
		}
	}
	l.sawList = l.sawList || isWholeList
}

func (l *taskList) finish() (completed []event.Work, open []string) {
	for _, t := range slices.Backward(l.tasks) {
		switch {
		case t.Text == "" || t.Status == event.TodoDeleted || t.Status == event.TodoCancelled:
		case t.Status == event.TodoCompleted:
			completed = append(completed, event.Work{Kind: event.Task, Text: t.Text, At: t.At})
		default:
			open = append(open, t.Text)
		}
	}
	return completed, open
}
