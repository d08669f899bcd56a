package event

import (
	"time"

	"github.com/tidwall/gjson"

	"sweep/digest/internal/field"
)

// A WorkKind is a kind of finished work.
type WorkKind string

// The kinds of work that a transcript can prove.
const (
	Commit   WorkKind = "commit"
	Push     WorkKind = "push"
	PROpened WorkKind = "pr-opened"
	PRMerged WorkKind = "pr-merged"
	Issue    WorkKind = "issue"
	Comment  WorkKind = "comment"
	Deploy   WorkKind = "deploy"
	Doc      WorkKind = "doc"
	Task     WorkKind = "task"
)

// Work is one thing that a call is known to have done.
type Work struct {
	Kind      WorkKind
	Text, URL string
	At        time.Time
	Dir       string // where the command ran, if that is known

	Hash, Branch string
	Amends       bool
}

// An Edit is one change to a file.
type Edit struct {
	Path string // with forward slashes; absolute if the session's folder is known
	At   time.Time
	Call string // with Path and At, the same in a fork that inherited it
}

type TodoStatus string

const (
	TodoCompleted TodoStatus = "completed"
	TodoDeleted   TodoStatus = "deleted"
	TodoCancelled TodoStatus = "cancelled"
)

// A Todo is an entry of a whole list or, if it has an id, a change to one task.
type Todo struct {
	ID, Text string
	Status   TodoStatus
	At       time.Time
}

func TodosOf(list gjson.Result) (tasks []Todo) {
	for _, item := range list.Array() {
		tasks = append(tasks, Todo{Text: field.First(item, "content", "step").Str, Status: TodoStatus(item.Get("status").Str)})
	}
	return tasks
}
