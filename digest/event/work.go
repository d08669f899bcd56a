package event

import (
	"path"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sweep/digest/field"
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
	Title     string // of a pull request or an issue, where the transcript gives it
	At        time.Time
	Dir       string // where the command ran; it starts with "$" if only the shell knew

	Hash, Branch string // of a commit, of what a push sent or of a pull request, as far as they are known
	Remote       string // of a push, if its command names one
	Moved        bool   // the output of a push shows its ref moving
	IsMerge      bool   // the commit merges one branch into another

	Repo string // of a pull request, without its owner, if the call names one
	Base string // the branch that a pull request is to be merged into, if the call names one
}

// IsMergeSubject reports whether a commit has the subject that git gives to a merge.
func IsMergeSubject(subject string) bool {
	return field.HasAnyPrefix(subject, "Merge branch '", "Merge remote-tracking branch '")
}

// RepoOfLink returns the name of the repository in a pull request's address, or nothing.
func RepoOfLink(address string) string {
	for _, route := range []string{"/pull/", "/-/merge_requests/"} {
		if repository, _, found := strings.Cut(address, route); found {
			return path.Base(repository)
		}
	}
	return ""
}

// A PRStatus is how a pull request stands.
type PRStatus int

// The statuses of a pull request.
const (
	IsOpen PRStatus = iota + 1
	IsMerged
	IsClosed // and not merged
)

// A PRView is a call that showed or changed a pull request's status, title or base.
type PRView struct {
	Work
	Status PRStatus // zero if it did not show
}

// A DiscardKind is a way to throw work away on purpose.
type DiscardKind int

// The kinds of discard.
const (
	Reset DiscardKind = iota + 1
	DeletedBranch
	RemovedWorktree
)

// A Discard is one call that threw something away.
type Discard struct {
	Kind DiscardKind
	What string // the branch, or the worktree's folder
	At   time.Time
}

// An Edit is one change to a file.
type Edit struct {
	Path string // with forward slashes; absolute if the session's folder is known
	At   time.Time
	Call string // with Path and At, the same in a fork that inherited it

	Pattern       bool // Path ends in a pattern, for the command did not name its files
	MayBeNoChange bool // the command may have left the file as it was, as a formatter can
	Undone        bool // the session later removed or restored the file
	ByShell       bool // a command made it, and no edit tool
}

// Temporary is the work done in temporary folders. Whether it counts depends
// on whether a real checkout lies there, which a transcript cannot tell.
type Temporary struct {
	Done  []Work
	Edits []Edit
	RanIn []string
}

// A TodoStatus is the state of a task.
type TodoStatus string

// The statuses of a task that is not open.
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

// TodosOf reads a whole list of tasks. The result is nil only if there is no list.
func TodosOf(list gjson.Result) []Todo {
	if !list.IsArray() {
		return nil
	}
	tasks := []Todo{}
	for _, item := range list.Array() {
		tasks = append(tasks, Todo{Text: field.First(item, "content", "step", "description").Str, Status: TodoStatus(item.Get("status").Str)})
	}
	return tasks
}
