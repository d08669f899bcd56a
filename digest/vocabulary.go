package digest

import "sweep/digest/event"

// Where a transcript is. The fields of these types are described in package internal/event.
type (
	// A Source says where a transcript is.
	Source = event.Source
	// A Format is the way an agent writes its transcripts.
	Format = event.Format
	// A Part is the start of an earlier file that a transcript continues.
	Part = event.Part
)

// What a transcript says.
type (
	// A Digest is what one transcript says.
	Digest = event.Digest
	// Facts are what a transcript says about itself.
	Facts = event.Facts
	// A Model is the one that wrote the newest reply.
	Model = event.Model
	// A Base names the history that a transcript continues. It is plumbing for package resolve.
	Base = event.Base
	// A Message is one text record.
	Message = event.Message
	// Work is one thing that a call is known to have done.
	Work = event.Work
	// A WorkKind is a kind of finished work.
	WorkKind = event.WorkKind
	// An Edit is one change to a file.
	Edit = event.Edit
	// A Discard is one call that threw something away. It is plumbing for package resolve.
	Discard = event.Discard
	// An Ending is how a transcript ends.
	Ending = event.Ending
	// A Job is something that goes on, or is due, after its turn. It is plumbing for package sweep.
	Job = event.Job
	// A Trial is when something was attempted. It is plumbing for package sweep.
	Trial = event.Trial
	// A Turn is the state of a transcript's last turn.
	Turn = event.Turn
	// A Wait is something put to the user.
	Wait = event.Wait
	// A WaitKind is the way in which a session turns to the user.
	WaitKind = event.WaitKind
	// A Prompt is one question, verbatim.
	Prompt = event.Prompt
	// A Call is a tool call, reduced to its subject.
	Call = event.Call
	// A CallKind is what a tool does, whatever its agent calls it.
	CallKind = event.CallKind
)

// The kinds of work that a transcript can prove.
const (
	Commit   = event.Commit
	Push     = event.Push
	PROpened = event.PROpened
	PRMerged = event.PRMerged
	Issue    = event.Issue
	Comment  = event.Comment
	Deploy   = event.Deploy
	Doc      = event.Doc
	Task     = event.Task
)

// The kinds of discard.
const (
	Reset           = event.Reset
	DeletedBranch   = event.DeletedBranch
	RemovedWorktree = event.RemovedWorktree
)

// The states of a turn. NoTurn means that nothing was said.
const (
	NoTurn      = event.NoTurn
	Open        = event.Open
	Over        = event.Over
	Interrupted = event.Interrupted
	Failed      = event.Failed
)

// The kinds of wait. Asked and Offered are in prose; the others block the agent.
const (
	Question   = event.Question
	Permission = event.Permission
	Plan       = event.Plan
	Dialog     = event.Dialog
	Asked      = event.Asked
	Offered    = event.Offered
)

// The kinds of job that package sweep tells apart.
const (
	CronJob     = event.CronJob
	WorkflowJob = event.WorkflowJob
)

// The kinds of call that the report tells apart.
const (
	OtherCall    = event.OtherCall
	ShellCall    = event.ShellCall
	EditCall     = event.EditCall
	SubagentCall = event.SubagentCall
)

type (
	// A Sighting is a call that showed how a pull request stood. It is plumbing for package sweep.
	Sighting = event.Sighting
	// A PRStatus is what it showed.
	PRStatus = event.PRStatus
)

// What a call can show of a pull request. These are plumbing for package sweep.
const (
	PRIsOpen   = event.IsOpen
	PRIsMerged = event.IsMerged
	PRIsClosed = event.IsClosed
)
