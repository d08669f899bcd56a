package agent

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"sweep/digest/event"
	"sweep/resolve/host"
)

// Liveness says whether a process owns a session.
type Liveness string

// The values of Liveness. A session is Dead only when its process is proven gone.
const (
	Alive           Liveness = "yes"
	Dead            Liveness = "no"
	LivenessUnknown Liveness = "unknown"
)

// A TieMethod is the way in which a session was tied to its transcript.
type TieMethod string

// The tie methods.
const (
	ByRegistry       TieMethod = "registry"
	BySessionID      TieMethod = "session-id"
	ByTitle          TieMethod = "title"
	ByWorktreeFolder TieMethod = "worktree-folder"
	ByLock           TieMethod = "lock"
	ByTerminal       TieMethod = "terminal"
	ByProcess        TieMethod = "process"
	ByFile           TieMethod = "file"
	// Unresolved is the method of a session whose transcript was not found.
	Unresolved TieMethod = "none"
)

// A Status is what something other than the transcript says a session is doing.
type Status int

// The statuses. With NoStatus, the transcript alone decides.
const (
	NoStatus Status = iota
	Busy
	Idle
	IdleWithShell     // idle, with a background shell running
	Blocked           // on the user
	WaitingOnSubagent // blocked on a subagent
	Failed
	Stopped // on purpose
	Offline // a remote session whose host is not connected
)

// A Hint is what a registry, a job file, a status table, a log or a pane says.
type Hint struct {
	Status          Status
	Since           time.Time
	Wait            event.Wait // with Blocked, as far as it is known; of a dead session, the prompt that was open
	Error           string
	Attempts        int    // API attempts with no reply
	Job             string // something of the session that still runs, as in "a teammate"
	NoJobProcesses  bool   // no background command whose end goes unrecorded still has a process
	WaitKindUnknown bool   // Wait.Kind may stand for any kind of prompt
}

// MatchesKind reports whether a prompt found in a transcript is of the kind that the hint reports.
func (h Hint) MatchesKind(w event.Wait) bool {
	isOfItsKind := h.WaitKindUnknown || h.Wait.Kind == w.Kind
	return w.Kind != "" && isOfItsKind
}

// A Session is one conversation with an agent.
type Session struct {
	Agent    Name
	ID, Name string
	Ref      string // the short handle of its process in Claude Code's list of agents, as in "3fa9c1"; no git ref
	Kind     string // as in "interactive", "background" or "subagent"
	Dir      string
	// EnteredDir is a worktree that it has gone into, where its agent still records Dir and resumes it from there.
	EnteredDir string

	Live         Liveness
	Started      time.Time // of the process that owns it
	TiedBy       TieMethod
	WhyUncertain string // why the identity is a guess

	Source          event.Source // without a Path, there is no transcript
	WhyNoTranscript string       // why there is none; empty if nothing has been typed
	FileModified    time.Time    // of the transcript of one that no process owns; zero if it has no file of its own
	Hint            Hint
	Children        []*Session

	PromptSent      bool // something other than its transcript shows that a prompt was sent
	Older           bool // it ended, or is not known to be live, and was last written to before Period.RecentSince
	Self            bool // sweep was started from it
	Listed          bool // the list that --list gave names it
	Unlisted        bool // that list leaves it out; without --list, neither is set
	WritesOnlyAtEnd bool // it writes only when a run ends, so its silence says nothing

	StartWasRecorded bool // Started was recorded, not worked out from a clock that may have been set
	Crashed          bool // its process left behind what a clean exit removes
	MayBeDetached    bool // only a daemon is known to own it, and no terminal may show it
	DerivedName      bool // Name says only where it runs, as "api-3f" does

	PID            int    // of the process that owns it
	SharedOwner    bool   // that process owns other sessions too, and shows in no pane of this one
	ViewerPID      int    // the process that is known to show it, if that is another one
	PaneID         string // the pane that the agent recorded
	AttachID       string // what its agent attaches to it by
	WhyLiveUnknown string // why Live is Unknown
	OtherRefs      []string
	Program        string // the one that resumes it, if not the agent's usual one
	Unresumable    bool   // its agent cannot load its transcript
	ConfigDir      string // set if resuming needs a variable such as CLAUDE_CONFIG_DIR to name this folder

	CompleteHint        func(*Session, event.Digest) // completes the hint once the transcript is read
	FindMovedTranscript func() string                // looks again for a transcript that moved
	finder              *Finder
}

// HasRef reports whether one of the session's processes has this ref.
func (s *Session) HasRef(ref string) bool {
	return ref != "" && (s.Ref == ref || slices.Contains(s.OtherRefs, ref))
}

// Outranks says which of two processes on one session speaks for it: the more surely alive,
// then one that is blocked over one that is busy over any other, then the one whose status is newer.
func (s *Session) Outranks(other *Session) bool {
	byLiveness, byStatus := []Liveness{Dead, LivenessUnknown, Alive}, []Status{Busy, Blocked}
	return cmp.Or(
		cmp.Compare(slices.Index(byLiveness, s.Live), slices.Index(byLiveness, other.Live)),
		cmp.Compare(slices.Index(byStatus, s.Hint.Status), slices.Index(byStatus, other.Hint.Status)),
		s.Hint.Since.Compare(other.Hint.Since),
	) > 0
}

// Relocate looks again for a transcript that moved, and reports whether it found it.
func (s *Session) Relocate() bool {
	if s.FindMovedTranscript == nil {
		return false
	}
	path := s.FindMovedTranscript()
	if path != "" {
		s.Source.Path = path
	}
	return path != ""
}

// StartedAfter reports whether the session's process started after a time, if both are known.
func (s *Session) StartedAfter(t time.Time) bool {
	return !t.IsZero() && t.Before(s.Started.Add(-host.ClockSlack))
}

// BlockOnPermission notes a prompt that the transcript does not record.
func (s *Session) BlockOnPermission(c event.Call, uncertain string) {
	s.Hint.Status = Blocked
	s.Hint.Wait = event.Wait{Kind: event.Permission, Prompts: []event.Prompt{c.Prompt()}, Context: c.Reason, Since: c.At, Uncertain: uncertain}
}

// AddChild records a subagent's session, which lives and dies with its parent's process.
func (s *Session) AddChild(id, name, path string) *Session {
	c := &Session{Agent: s.Agent, ID: id, Name: name, Kind: "subagent", Live: s.Live, Started: s.Started, TiedBy: ByFile,
		WritesOnlyAtEnd: s.WritesOnlyAtEnd, StartWasRecorded: s.StartWasRecorded, PID: s.PID, SharedOwner: s.SharedOwner}
	c.Source = event.Source{Format: s.Source.Format, Child: true, Dir: s.Dir, Home: s.Source.Home, Files: s.Source.Files, Path: path}
	s.Children = append(s.Children, c)
	return c
}

// IsSafeID reports whether an id from outside is safe as a file name and as an argument.
func IsSafeID(id string) bool {
	return id != "" && len(id) <= 128 && id[0] != '-' && id[0] != '.' && !strings.ContainsFunc(id, func(r rune) bool {
		return !host.IsAlphanumeric(r) && r != '-' && r != '_' && r != '.'
	})
}

// setFinder ties a session and its children to their finder.
func (s *Session) setFinder(f *Finder) {
	s.finder = f
	for _, child := range s.Children {
		child.setFinder(f)
	}
}
