package sweep

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"sweep/digest"
	"sweep/resolve"
)

// schema is the version of the JSON. Fields are only ever added, so it stays 1.
const schema = 1

// A Report is the result of a sweep. All its text is masked, and every format renders this one value.
type Report struct {
	Schema      int        `json:"schema"`
	GeneratedAt time.Time  `json:"generated_at"`
	Host        string     `json:"host"`
	Since       time.Time  `json:"since,omitzero"`
	Totals      Totals     `json:"totals"`
	Self        *Self      `json:"self,omitempty"`
	Sessions    []Session  `json:"sessions"`
	Overlaps    []Overlap  `json:"overlaps"`
	Leftovers   []Leftover `json:"leftovers"`
	Gaps        []Gap      `json:"gaps"`
	Hidden      Hidden     `json:"hidden,omitzero"`
	Merged      []Origin   `json:"merged,omitempty"`
	Looked      []string   `json:"looked,omitempty"` // only when nothing was found
}

// Totals counts the sessions that are shown, each once, by its next step; and the gaps.
type Totals struct {
	Sessions int `json:"sessions"`
	Answer   int `json:"answer"`
	Resume   int `json:"resume"`
	Check    int `json:"check"`
	Close    int `json:"close"`
	Review   int `json:"review"`
	Leave    int `json:"leave"`
	Gaps     int `json:"gaps"`
}

// Count works out the report's totals. A next step that this version does not know counts as "check".
func (r *Report) Count() Totals {
	t := Totals{Sessions: len(r.Sessions), Gaps: len(r.Gaps)}
	counts := map[Next]*int{NextAnswer: &t.Answer, NextResume: &t.Resume, NextClose: &t.Close, NextReview: &t.Review, NextLeave: &t.Leave}
	for _, s := range r.Sessions {
		*cmp.Or(counts[s.Next], &t.Check)++
	}
	return t
}

// Self is the session that ran sweep.
type Self struct {
	Agent    resolve.Agent `json:"agent"`
	ID       string        `json:"id,omitempty"`
	Name     string        `json:"name,omitempty"`
	Included bool          `json:"included,omitempty"`
}

// Hidden counts the sessions that are not shown, and says what hid them.
type Hidden struct {
	Sessions int      `json:"sessions"`
	Waiting  int      `json:"waiting"`
	Filter   []string `json:"filter,omitempty"`
	Exclude  []string `json:"exclude,omitempty"`
	Unlisted int      `json:"unlisted,omitempty"` // those that the agent list leaves out
	Next     []Next   `json:"next,omitempty"`     // the next steps that were asked for
}

// An Origin is a report that was merged in.
type Origin struct {
	Host        string    `json:"host"`
	GeneratedAt time.Time `json:"generated_at"`
}

// A Session is one row of the report.
type Session struct {
	Agent        resolve.Agent    `json:"agent"`
	ID           string           `json:"id,omitempty"`
	Name         string           `json:"name,omitempty"`
	Ref          string           `json:"ref,omitempty"`
	Kind         string           `json:"kind,omitempty"`
	Host         string           `json:"host,omitempty"`
	Live         resolve.Liveness `json:"live"`
	State        State            `json:"state"`
	Identity     Identity         `json:"identity"`
	Ask          string           `json:"ask,omitempty"`
	LatestAsk    string           `json:"latest_ask,omitempty"`
	Project      string           `json:"project,omitempty"`
	Matched      Match            `json:"matched,omitempty"`
	Where        Where            `json:"where,omitzero"`
	Done         []Done           `json:"done,omitempty"`
	DoneSince    time.Time        `json:"done_since,omitzero"`
	Edited       []string         `json:"edited,omitempty"`
	OpenTasks    []string         `json:"open_tasks,omitempty"`
	Now          string           `json:"now,omitempty"`
	Waiting      *Waiting         `json:"waiting,omitempty"`
	Stuck        *Stuck           `json:"stuck,omitempty"`
	Subagents    []Subagent       `json:"subagents,omitempty"`
	LastActivity time.Time        `json:"last_activity,omitzero"`
	Next         Next             `json:"next"`
	NextWhy      string           `json:"next_why,omitempty"`
	Resume       string           `json:"resume,omitempty"`
	Transcript   string           `json:"transcript,omitempty"`
	NameDerived  bool             `json:"name_derived,omitempty"` // Name says nothing of the work, as "api-3f" does
	Title        string           `json:"title,omitempty"`        // the session's own, beside such a name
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
	By        resolve.Step `json:"by"`
	Uncertain string       `json:"uncertain,omitempty"`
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
}

// A DoneKind is a kind of finished work.
type DoneKind string

// The kinds of finished work.
const (
	DoneCommit   = DoneKind(digest.Commit)
	DonePush     = DoneKind(digest.Push)
	DonePROpened = DoneKind(digest.PROpened)
	DonePRMerged = DoneKind(digest.PRMerged)
	DoneIssue    = DoneKind(digest.Issue)
	DoneComment  = DoneKind(digest.Comment)
	DoneDeploy   = DoneKind(digest.Deploy)
	DoneDoc      = DoneKind(digest.Doc)
	DoneTask     = DoneKind(digest.Task)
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
	WaitQuestion   = WaitKind(digest.Question)
	WaitPermission = WaitKind(digest.Permission)
	WaitPlan       = WaitKind(digest.Plan)
	WaitDialog     = WaitKind(digest.Dialog)
	WaitAsked      = WaitKind(digest.Asked)
	WaitOffered    = WaitKind(digest.Offered)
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
	Kind stuckKind `json:"kind"`
	Why  string    `json:"why"`
}

// Stale reports whether the session has only been left alone for long.
func (s *Stuck) Stale() bool { return s != nil && s.Kind == stuckStale }

// A Subagent is a child of a session.
type Subagent struct {
	ID    string `json:"id,omitempty"`
	Name  string `json:"name,omitempty"`
	State State  `json:"state"`
}

// Next is what the user should do about a session.
type Next string

// The next steps.
const (
	NextAnswer Next = "answer"
	NextResume Next = "resume"
	NextCheck  Next = "check"
	NextLeave  Next = "leave"
	NextClose  Next = "close"
	NextReview Next = "review"
)

// An OverlapKind is what sessions have in common.
type OverlapKind string

// The kinds of overlap.
const (
	OverlapWorktree OverlapKind = "worktree"
	OverlapFile     OverlapKind = "file"
)

// An Overlap is a worktree or a file that several live sessions have edited.
type Overlap struct {
	Kind     OverlapKind `json:"kind"`
	What     string      `json:"what"`
	Sessions []string    `json:"sessions"`
}

// A Leftover is a team worker or a tmux session that nobody seems to tend.
type Leftover struct {
	Agent resolve.Agent        `json:"agent"`
	Kind  resolve.LeftoverKind `json:"kind"`
	Name  string               `json:"name"`
	Why   string               `json:"why"`
	Host  string               `json:"host,omitempty"` // if merged in
}

// A Gap is something that could not be read.
type Gap struct {
	Agent resolve.Agent `json:"agent,omitempty"`
	Name  string        `json:"name,omitempty"`
	ID    string        `json:"id,omitempty"`
	Ref   string        `json:"ref,omitempty"`
	Why   string        `json:"why"`
	Host  string        `json:"host,omitempty"` // if merged in
}

// ShortID abbreviates a session id to a form that Digest accepts.
func ShortID(id string) string {
	const short, uuid, version = 8, 36, 14
	switch {
	case len(id) <= short+4 || strings.ContainsFunc(id, func(r rune) bool { return r > '~' }):
		return id
	case len(id) == uuid && id[version] != '7' && !strings.HasPrefix(id, "00000000"):
		return id[:short]
	}
	return id[len(id)-short:] // the others start with a time, a counter's zeros or a fixed prefix
}

// Age says roughly how long before the report something happened, as in "12 min".
func (r *Report) Age(t time.Time) string { return span(r.GeneratedAt.Sub(t)) }

func span(d time.Duration) string {
	switch {
	case d < time.Minute:
		return "<1 min"
	case d < 90*time.Minute:
		return fmt.Sprintf("%d min", int(d.Minutes()))
	case d < 48*time.Hour:
		return fmt.Sprintf("%d h", int(d.Round(time.Hour).Hours()))
	}
	return fmt.Sprintf("%d d", int(d.Hours()/24))
}
