package schema

import (
	"time"

	"sweep/digest/event"
	"sweep/resolve/agent"
)

// A Session is one row of the report.
type Session struct {
	Agent        agent.Name     `json:"agent"`
	ID           string         `json:"id,omitempty"`
	Name         string         `json:"name,omitempty"`
	Ref          string         `json:"ref,omitempty"`
	Kind         string         `json:"kind,omitempty"`
	Host         string         `json:"host,omitempty"`
	Live         agent.Liveness `json:"live"`
	State        State          `json:"state"`
	Identity     Identity       `json:"identity"`
	Ask          string         `json:"ask,omitempty"`
	LatestAsk    string         `json:"latest_ask,omitempty"`
	Project      string         `json:"project,omitempty"`
	Matched      Match          `json:"matched,omitempty"`
	Where        Where          `json:"where,omitzero"`
	Done         []Done         `json:"done,omitempty"`
	DoneSince    time.Time      `json:"done_since,omitzero"`
	Edited       []string       `json:"edited,omitempty"`
	OpenTasks    []string       `json:"open_tasks,omitempty"`
	Now          string         `json:"now,omitempty"`
	Remaining    string         `json:"remaining,omitempty"` // the sentence of its last message which says that something is left
	Waiting      *Waiting       `json:"waiting,omitempty"`
	Stuck        *Stuck         `json:"stuck,omitempty"`
	Subagents    []Subagent     `json:"subagents,omitempty"`
	LastActivity time.Time      `json:"last_activity,omitzero"`
	Next         Next           `json:"next"`
	NextWhy      string         `json:"next_why,omitempty"`
	Resume       string         `json:"resume,omitempty"`
	Transcript   string         `json:"transcript,omitempty"`
	NameDerived  bool           `json:"name_derived,omitempty"` // Name says nothing of the work, as "api-3f" does
	Title        string         `json:"title,omitempty"`        // the session's own, beside such a name
	Label        string         `json:"label,omitempty"`        // what every view calls it
	MergedPRs    []string       `json:"merged_prs,omitempty"`   // those that it was seen to merge
	UnmergedPRs  []string       `json:"unmerged_prs,omitempty"` // those that it opened or is tied to, and was not seen to merge
	Plan         string         `json:"plan,omitempty"`         // its path
	Model        event.Model    `json:"model,omitzero"`
	Attach       string         `json:"attach,omitempty"` // the command that opens it, if it runs in the background
}

// A State is what a session is doing.
type State string

// The states.
const (
	StateWaiting          State = "waiting"
	StateBusy             State = "busy"
	StateAwaitingSubagent State = "awaiting-subagent"
	StateIdle             State = "idle"
	StateFailed           State = "failed"
	StateEnded            State = "ended"
	StateOffline          State = "offline"
	StateUnknown          State = "unknown"
)

// Working reports whether the session or a subagent of it is mid-turn.
func (s State) Working() bool { return s == StateBusy || s == StateAwaitingSubagent }

// Identity says how a session was tied to its transcript.
type Identity struct {
	By        agent.Step `json:"by"`
	Uncertain string     `json:"uncertain,omitempty"`
}

// Where is a session's place. A count that is nil is unknown.
type Where struct {
	Repo        string `json:"repo,omitempty"`
	Worktree    string `json:"worktree,omitempty"`
	Branch      string `json:"branch,omitempty"`
	Uncommitted *int   `json:"uncommitted,omitempty"`
	Unpushed    *int   `json:"unpushed,omitempty"`
	Pane        string `json:"pane,omitempty"`
	PaneServer  string `json:"pane_server,omitempty"`
	PID         int    `json:"pid,omitempty"`
	TTY         string `json:"tty,omitempty"`
	App         string `json:"app,omitempty"`
}

// A DoneKind is a kind of finished work.
type DoneKind string

// The kinds of finished work.
const (
	DoneCommit   = DoneKind(event.Commit)
	DonePush     = DoneKind(event.Push)
	DonePROpened = DoneKind(event.PROpened)
	DonePRMerged = DoneKind(event.PRMerged)
	DoneIssue    = DoneKind(event.Issue)
	DoneComment  = DoneKind(event.Comment)
	DoneDeploy   = DoneKind(event.Deploy)
	DoneDoc      = DoneKind(event.Doc)
	DoneTask     = DoneKind(event.Task)
)

// Done is one piece of evidence.
type Done struct {
	Kind  DoneKind  `json:"kind"`
	Text  string    `json:"text,omitempty"`
	URL   string    `json:"url,omitempty"`
	At    time.Time `json:"at,omitzero"`
	Title string    `json:"title,omitempty"` // of a pull request or an issue
}

// A WaitKind is the way in which a session turns to the user.
type WaitKind string

// The kinds of wait. WaitOffered alone leaves a session idle.
const (
	WaitQuestion   = WaitKind(event.Question)
	WaitPermission = WaitKind(event.Permission)
	WaitPlan       = WaitKind(event.Plan)
	WaitDialog     = WaitKind(event.Dialog)
	WaitAsked      = WaitKind(event.Asked)
	WaitOffered    = WaitKind(event.Offered)
)

// Waiting is what a session has put to the user.
type Waiting struct {
	Kind      WaitKind  `json:"kind"`
	Since     time.Time `json:"since,omitzero"`
	Uncertain string    `json:"uncertain,omitempty"`
	Prompts   []Prompt  `json:"prompts"` // empty when the wording is unavailable or withheld
	Context   string    `json:"context,omitempty"`
	Withheld  bool      `json:"withheld,omitempty"`
}

// A Prompt is one question, verbatim.
type Prompt struct {
	Text    string   `json:"text"`
	Options []string `json:"options,omitempty"`
	Command bool     `json:"command,omitempty"`
}

// Stuck says why a session will not get on by itself.
type Stuck struct {
	Kind StuckKind `json:"kind"`
	Why  string    `json:"why"`
}

// Stale reports whether the session has only been left alone for long.
func (s *Stuck) Stale() bool { return s != nil && s.Kind == StuckStale }

// A Subagent is a child of a session.
type Subagent struct {
	ID    string `json:"id,omitempty"`
	Name  string `json:"name,omitempty"`
	State State  `json:"state"`
}

// Next is what the user should do about a session or a branch.
type Next string

// The next steps.
const (
	NextAnswer Next = "answer"
	NextResume Next = "resume"
	NextCheck  Next = "check"
	NextLeave  Next = "leave"
	NextClose  Next = "close"
	NextReview Next = "review"

	// These are for branches, which can be left alone too.
	NextSave   Next = "save"
	NextRemove Next = "remove"
)

// A Match says which part of a session a filter matched.
type Match string

// A StuckKind is a reason why a session will not get on by itself.
type StuckKind string

// The kinds of being stuck.
const (
	StuckOffline      StuckKind = "offline"
	StuckDied         StuckKind = "died"
	StuckError        StuckKind = "error"
	StuckRetrying     StuckKind = "retrying"
	StuckLoop         StuckKind = "loop"
	StuckStalled      StuckKind = "stalled"
	StuckWorktreeGone StuckKind = "worktree-gone"
	StuckWrap         StuckKind = "wrap"
	StuckStale        StuckKind = "stale"
)

// MatchName is the weakest match: the session is only possibly related.
const MatchName Match = "name"

// MatchQuestion, like MatchName, is too weak to exclude a session by.
const MatchQuestion Match = "question"
