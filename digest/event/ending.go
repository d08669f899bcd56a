package event

import (
	"time"

	"sweep/digest/prose"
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
	PlanText  string // of a plan
}

// A Prompt is one question, verbatim.
type Prompt struct {
	Text    string
	Options []string
	Command bool // Text is a shell command
}

// An Ending is how a transcript ends. It cannot know whether a process still owns it.
type Ending struct {
	Turn        Turn
	Unmarked    bool   // Over only because text comes last, with no mark of an end
	CutOff      bool   // Over only because the reply reached the output limit
	MayBeHangUp bool   // Interrupted, by the user or by the closing of its terminal
	Pending     []Call // calls of the open turn that have no result, oldest first

	Prompt  Wait // an unanswered prompt
	Likely  Wait // the prompt, if something else shows that the session is blocked
	Aborted Wait // the prompt that was open, with MayBeHangUp
	Closing Wait // what the last message asks or offers

	Gist      string        // of the agent's last message since the last request
	Remaining string        // the sentence of that message which says that something is left, fails or is blocked
	Failure   prose.Failure // what that sentence says has failed
	Recap     string        // the agent's own, if newer than the last message
	Request   string        // the last one, in a line
	WrapUp    bool          // the last request ends the work

	Error    string // of a failed turn, or of the latest attempt
	Resets   time.Time
	Attempts int // API attempts with no reply
	Repeated Call
	Repeats  int // failures of Repeated in a row, with no success since

	Jobs                []Job    // all that was started or scheduled and not seen to end, newest first
	Delivery            Delivery // what became of the last request
	UserExited          bool     // the user closed or cleared the conversation
	EndsInUnknownRecord bool     // a record that sweep does not know is newer than all this
}

// A JobKind is a kind of thing that goes on, or is due, after its turn. Its value names it to the user.
type JobKind string

// The kinds of job.
const (
	ShellJob    JobKind = "a background shell"
	MonitorJob  JobKind = "a monitor"
	SubagentJob JobKind = "a subagent"
	WorkflowJob JobKind = "a workflow"
	DetachedJob JobKind = "a command that it left in the background"
	CronJob     JobKind = "a scheduled job"
	WakeUpJob   JobKind = "a wake-up"
	QueuedJob   JobKind = "a queued prompt"
)

// A Job is something that goes on, or is due, after its turn.
type Job struct {
	Kind  JobKind
	Since time.Time
	Until time.Time // when it ends by itself, if it does
	// Origin is set for a command whose end may never be recorded, so that only the process table can tell.
	Origin Origin
}

// An Origin says where and when the process of a job began. The zero value is none.
type Origin struct {
	Dir string // empty for the session's own
	Period
}

// A Period is when a call ran.
type Period struct{ From, To time.Time }

// UnrecordedShell is the job of a command that was seen still running at a time, soon after it began.
func UnrecordedShell(at time.Time) Job {
	return Job{Kind: ShellJob, Since: at, Origin: Origin{Period: Period{at.Add(-time.Minute), at}}}
}

// Due reports whether the job waits for its time, and is not running.
func (j Job) Due() bool { return j.Kind == CronJob || j.Kind == WakeUpJob || j.Kind == QueuedJob }

// Delegates reports whether the job is work that the session has handed to other agents.
func (j Job) Delegates() bool { return j.Kind == SubagentJob || j.Kind == WorkflowJob }

// An AttemptAt is when something was attempted, and to what end.
type AttemptAt struct {
	Aim Aim
	At  time.Time
}

// A Delivery is what became of the last request. Its zero value proves nothing delivered.
type Delivery struct {
	Since     time.Time   // when it was made
	Published bool        // something was committed, pushed, merged, posted or deployed for it
	Edited    []string    // the files that were changed for it
	Failures  []AttemptAt // the calls that failed, with nothing since to clear them; newest first
	Passes    []AttemptAt // the tests, builds and their like that succeeded
	Refused   bool        // a call was refused, with nothing since to clear it
	Thanked   bool        // the user has thanked for the result
}
