package schema

import (
	"time"

	"sweep/digest/event"
	"sweep/resolve/agent"
)

// A Session is one row of the report.
type Session struct {
	Agent        agent.Name     `json:"agent" mask:"word" keep:"yes"`
	ID           string         `json:"id,omitempty" mask:"name" keep:"yes"`
	Name         string         `json:"name,omitempty" mask:"name"`
	Ref          string         `json:"ref,omitempty" mask:"name" keep:"yes"`
	Kind         string         `json:"kind,omitempty" mask:"name" keep:"yes"`
	Host         string         `json:"host,omitempty" mask:"name" keep:"yes"`
	Live         agent.Liveness `json:"live" mask:"word" keep:"yes"`
	State        State          `json:"state" mask:"word" keep:"yes"`
	Identity     Identity       `json:"identity" keep:"yes"`
	Ask          string         `json:"ask,omitempty"`
	LatestAsk    string         `json:"latest_ask,omitempty"`
	Project      string         `json:"project,omitempty" mask:"name" keep:"yes"`
	Matched      Match          `json:"matched,omitempty" mask:"word" keep:"yes"`
	MatchedFiles []string       `json:"matched_files,omitempty" mask:"path" keep:"yes"` // if the filter matched it by its files
	Where        Where          `json:"where,omitzero" keep:"yes"`
	Done         []Done         `json:"done,omitempty" keep:"yes"`
	DoneSince    time.Time      `json:"done_since,omitzero" keep:"yes"`
	Edited       []string       `json:"edited,omitempty" mask:"path" keep:"yes"`
	OpenTasks    []string       `json:"open_tasks,omitempty" keep:"count"`
	Now          string         `json:"now,omitempty" mask:"summary"`
	Remaining    string         `json:"remaining,omitempty" mask:"summary"` // the sentence of its last message which says that something is left
	Waiting      *Waiting       `json:"waiting,omitempty" keep:"yes"`
	Stuck        *Stuck         `json:"stuck,omitempty" keep:"yes"`
	Subagents    []Subagent     `json:"subagents,omitempty" keep:"yes"`
	LastActivity time.Time      `json:"last_activity,omitzero" keep:"yes"`
	Next         Next           `json:"next" mask:"word" keep:"yes"`
	NextWhy      string         `json:"next_why,omitempty" mask:"path" keep:"yes"`
	Reasons      []Reason       `json:"reasons,omitempty" mask:"word" keep:"yes"`
	Resume       string         `json:"resume,omitempty" mask:"resume" keep:"yes"`
	Transcript   string         `json:"transcript,omitempty" mask:"path" keep:"yes"`
	NameDerived  bool           `json:"name_derived,omitempty"`                        // Name says nothing of the work, as "api-3f" does
	Title        string         `json:"title,omitempty" mask:"name"`                   // the session's own, beside such a name
	Label        string         `json:"label,omitempty" mask:"name"`                   // what every view calls it
	MergedPRs    []string       `json:"merged_prs,omitempty" mask:"name" keep:"yes"`   // of those that it opened, merged or is tied to, the ones known to be merged
	UnmergedPRs  []string       `json:"unmerged_prs,omitempty" mask:"name" keep:"yes"` // and the others
	Plan         string         `json:"plan,omitempty" mask:"path"`                    // its path
	Model        Model          `json:"model,omitzero" keep:"yes"`
	Attach       string         `json:"attach,omitempty" mask:"resume" keep:"yes"` // the command that opens it, if it runs in the background
}

// A Model is the one that wrote a session's newest reply. A count that is not recorded is zero.
type Model struct {
	Name          string `json:"name,omitempty" mask:"name" keep:"yes"`
	ContextTokens int64  `json:"context_tokens,omitempty" keep:"yes"`
	Window        int64  `json:"window,omitempty" keep:"yes"`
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

// LabelLength is how many characters of a label are shown, unless it is the name that the session was given.
const LabelLength = 60

// Identity says how a session was tied to its transcript.
type Identity struct {
	By        agent.TieMethod `json:"by" mask:"word" keep:"yes"`
	Uncertain string          `json:"uncertain,omitempty" keep:"yes"`
}

// Where is a session's place. A count that is nil is unknown.
type Where struct {
	Repo        string `json:"repo,omitempty" mask:"name" keep:"yes"`
	Worktree    string `json:"worktree,omitempty" mask:"path" keep:"yes"`
	Branch      string `json:"branch,omitempty" keep:"yes"`
	Uncommitted *int   `json:"uncommitted,omitempty" keep:"yes"`
	Unpushed    *int   `json:"unpushed,omitempty" keep:"yes"`
	Pane        string `json:"pane,omitempty" mask:"name" keep:"yes"`
	PaneServer  string `json:"pane_server,omitempty" mask:"name" keep:"yes"`
	PID         int    `json:"pid,omitempty" keep:"yes"`
	TTY         string `json:"tty,omitempty" mask:"name" keep:"yes"`
	App         string `json:"app,omitempty" mask:"name" keep:"yes"`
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
	Kind  DoneKind  `json:"kind" mask:"word" keep:"yes"`
	Text  string    `json:"text,omitempty"`
	URL   string    `json:"url,omitempty" mask:"link" keep:"number"`
	At    time.Time `json:"at,omitzero" keep:"yes"`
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
	Kind      WaitKind  `json:"kind" mask:"word" keep:"yes"`
	Since     time.Time `json:"since,omitzero" keep:"yes"`
	Uncertain string    `json:"uncertain,omitempty" keep:"yes"`
	Prompts   []Prompt  `json:"prompts"` // empty when the wording is unavailable or withheld
	Context   string    `json:"context,omitempty"`
	Withheld  bool      `json:"withheld,omitempty" keep:"yes"`
}

// A Prompt is one question, verbatim.
type Prompt struct {
	Text    string   `json:"text" mask:"question"`
	Options []string `json:"options,omitempty"`
	Command bool     `json:"command,omitempty"`
}

// Stuck says why a session will not get on by itself.
type Stuck struct {
	Kind StuckKind `json:"kind" mask:"word" keep:"yes"`
	Why  string    `json:"why" mask:"summary"`
}

// Stale reports whether the session has only been left alone for long.
func (s *Stuck) Stale() bool { return s != nil && s.Kind == StuckStale }

// A Subagent is a child of a session.
type Subagent struct {
	ID    string `json:"id,omitempty" mask:"name"`
	Name  string `json:"name,omitempty" mask:"name"`
	State State  `json:"state" mask:"word" keep:"yes"`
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

// These are matches of a file that a session edited, or that a branch changes.
const (
	MatchEditedPath  Match = "edited path"
	MatchBranchFiles Match = "branch's files"
)

// These matches show only that a session may be related, and so are too weak to exclude it by.
const (
	MatchName     Match = "name"
	MatchQuestion Match = "question"
)
