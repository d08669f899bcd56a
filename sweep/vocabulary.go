package sweep

import "sweep/sweep/judge"

// The parts of a Report. Their fields are described in docs/json.md.
type (
	// Session is one row of the report.
	Session = judge.Session
	// State is what a session is doing.
	State = judge.State
	// Identity says how a session was tied to its transcript.
	Identity = judge.Identity
	// Where is a session's place.
	Where = judge.Where
	// Done is one piece of evidence.
	Done = judge.Done
	// DoneKind is a kind of finished work.
	DoneKind = judge.DoneKind
	// Waiting is what a session has put to the user.
	Waiting = judge.Waiting
	// WaitKind is the way in which a session turns to the user.
	WaitKind = judge.WaitKind
	// Prompt is one question, verbatim.
	Prompt = judge.Prompt
	// Stuck says why a session will not get on by itself.
	Stuck = judge.Stuck
	// Subagent is a child of a session.
	Subagent = judge.Subagent
	// Next is what the user should do.
	Next = judge.Next
	// Match says which part of a session a filter matched.
	Match = judge.Match
	// Overlap is a file or a worktree that several branches or sessions change.
	Overlap = judge.Overlap
	// OverlapKind is what sessions have in common.
	OverlapKind = judge.OverlapKind
	// Branch is a worktree or a local branch, and what became of its work.
	Branch = judge.Branch
	// PR is a pull request.
	PR = judge.PR
	// Outcome is what became of one piece of work.
	Outcome = judge.Outcome
	// Standing is how far along an outcome is.
	Standing = judge.Standing
	// Inquiry counts the sessions of a project that changed nothing.
	Inquiry = judge.Inquiry
	// Totals counts what a report shows.
	Totals = judge.Totals
)

// The states.
const (
	StateWaiting          = judge.StateWaiting
	StateBusy             = judge.StateBusy
	StateAwaitingSubagent = judge.StateAwaitingSubagent
	StateIdle             = judge.StateIdle
	StateFailed           = judge.StateFailed
	StateEnded            = judge.StateEnded
	StateOffline          = judge.StateOffline
	StateUnknown          = judge.StateUnknown
)

// The kinds of finished work.
const (
	DoneCommit   = judge.DoneCommit
	DonePush     = judge.DonePush
	DonePROpened = judge.DonePROpened
	DonePRMerged = judge.DonePRMerged
	DoneIssue    = judge.DoneIssue
	DoneComment  = judge.DoneComment
	DoneDeploy   = judge.DoneDeploy
	DoneDoc      = judge.DoneDoc
	DoneTask     = judge.DoneTask
)

// The kinds of wait. WaitOffered alone leaves a session idle.
const (
	WaitQuestion   = judge.WaitQuestion
	WaitPermission = judge.WaitPermission
	WaitPlan       = judge.WaitPlan
	WaitDialog     = judge.WaitDialog
	WaitAsked      = judge.WaitAsked
	WaitOffered    = judge.WaitOffered
)

// The next steps.
const (
	NextAnswer = judge.NextAnswer
	NextResume = judge.NextResume
	NextCheck  = judge.NextCheck
	NextLeave  = judge.NextLeave
	NextClose  = judge.NextClose
	NextReview = judge.NextReview
	NextSave   = judge.NextSave
	NextRemove = judge.NextRemove
)

// The standings.
const (
	StandingDone          = judge.StandingDone
	StandingInReview      = judge.StandingInReview
	StandingInProgress    = judge.StandingInProgress
	StandingBlocked       = judge.StandingBlocked
	StandingNeedsDecision = judge.StandingNeedsDecision
)

// The kinds of overlap.
const (
	OverlapWorktree = judge.OverlapWorktree
	OverlapFile     = judge.OverlapFile
)

// ShortID abbreviates a session id to a form that Digest accepts.
func ShortID(id string) string { return judge.ShortID(id) }
