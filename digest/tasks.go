package digest

import (
	"cmp"
	"slices"
	"time"

	"github.com/tidwall/gjson"
)

type taskStatus string

const (
	taskCompleted taskStatus = "completed"
	taskDeleted   taskStatus = "deleted"
	taskCancelled taskStatus = "cancelled"
)

// A task is an entry of a whole list or, if it has an id, a change to one task.
type task struct {
	id, text string
	status   taskStatus
	at       time.Time
}

func tasksOf(list gjson.Result) (tasks []task) {
	for _, item := range list.Array() {
		tasks = append(tasks, task{text: firstOf(item, "content", "step").Str, status: taskStatus(item.Get("status").Str)})
	}
	return tasks
}

// A taskList works out each task's last state from changes that arrive newest first.
type taskList struct {
	tasks   []*task
	byKey   map[string]*task
	sawList bool
}

func (l *taskList) add(changes []task, at time.Time) {
	whole := changes[0].id == ""
	for _, change := range slices.Backward(changes) {
		key := change.id + "\x00"
		if whole {
			key += change.text
		}
		t := l.byKey[key]
		switch {
		case t == nil && whole && l.sawList && change.status != taskCompleted:
			// Dropped from a later list, so no longer open.
		case t == nil:
			t = &task{id: change.id, text: change.text, status: change.status, at: at}
			if l.byKey == nil {
				l.byKey = map[string]*task{}
			}
			l.byKey[key], l.tasks = t, append(l.tasks, t)
		default:
			keep(&t.text, change.text)
			if t.status = cmp.Or(t.status, change.status); change.status == taskCompleted {
				t.at = at // the oldest word of its completion
			}
		}
	}
	l.sawList = l.sawList || whole
}

func (l *taskList) finish() (completed []Work, open []string) {
	for _, t := range slices.Backward(l.tasks) {
		switch {
		case t.text == "" || t.status == taskDeleted || t.status == taskCancelled:
		case t.status == taskCompleted:
			completed = append(completed, Work{Kind: Task, Text: t.text, At: t.at})
		default:
			open = append(open, t.text)
		}
	}
	return completed, open
}
