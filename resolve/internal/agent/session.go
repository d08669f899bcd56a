package agent

import (
	"slices"
	"strings"
	"time"

	"sweep/digest"
	"sweep/resolve/internal/host"
)

// Liveness says whether a process holds a session.
type Liveness string

// Only proof makes it No.
const (
	Yes     Liveness = "yes"
	No      Liveness = "no"
	Unknown Liveness = "unknown"
)

// A Step is the way in which a session was tied to its transcript.
type Step string

const (
	ByRegistry       Step = "registry"
	BySessionID      Step = "session-id"
	ByTitle          Step = "title"
	ByWorktreeFolder Step = "worktree-folder"
	ByLock           Step = "lock"
	ByTerminal       Step = "terminal"
	ByProcess        Step = "process"
	ByFile           Step = "file"
	// Unresolved is the step of a session whose transcript was not found.
	Unresolved Step = "none"
)

// A Status is what something other than the transcript says a session is doing.
type Status int

// The statuses. With NoStatus, the transcript alone decides.
const (
	NoStatus Status = iota
	Busy
	Idle
	Shell    // idle, with a background shell running
	Blocked  // on the user
	Delegate // blocked on a subagent
	Failed
	Stopped // on purpose
	Offline
)

// A Hint is what a registry, a job file, a status table, a log or a pane says.
type Hint struct {
	Status   Status
	Since    time.Time
	Wait     digest.Wait // with Blocked, as far as it is known
	Error    string
	Attempts int // API attempts with no reply

	AnyKind bool // Wait.Kind may stand for any kind of prompt
}

// Fits reports whether a prompt found in a transcript can be the one that the hint tells of.
func (h Hint) Fits(w digest.Wait) bool { return w.Kind != "" && (h.AnyKind || h.Wait.Kind == w.Kind) }

// A Session is one conversation with an agent.
type Session struct {
	Agent               Name
	ID, Name, Ref, Kind string
	Dir                 string

	Live      Liveness
	Started   time.Time // of the process that holds it
	By        Step
	Uncertain string // why the identity is a guess

	Source   digest.Source // without a Path, there is no transcript
	Missing  string        // why there is none; empty if nothing has been typed
	Hint     Hint
	Children []*Session

	Typed    bool // something other than its transcript shows that a prompt was sent
	Self     bool // it runs sweep
	Listed   bool // the agent list names it
	Unlisted bool // the agent list leaves it out
	Batches  bool // it writes only when a run ends, so its silence says nothing

	PID         int
	SharedOwner bool   // the process holds other sessions too, and shows in no pane of this one
	Doubt       string // why Live is Unknown
	otherRefs   []string
	PaneID      string
	ResumeArgs  []string // arguments of the agent's program
	ResumeEnv   string   // NAME=folder, for a store outside its usual place
	Prober      func(*Session, digest.Digest)
	Relocator   func() string
}

// HasRef reports whether one of the session's processes has this ref.
func (s *Session) HasRef(ref string) bool {
	return ref != "" && (s.Ref == ref || slices.Contains(s.otherRefs, ref))
}

// Outranks says which of two processes on one session speaks for it.
func (s *Session) Outranks(other *Session) bool {
	rank := func(s *Session) int {
		return 4*slices.Index([]Liveness{No, Unknown, Yes}, s.Live) + slices.Index([]Status{Busy, Blocked}, s.Hint.Status)
	}
	return rank(s) > rank(other) || rank(s) == rank(other) && s.Hint.Since.After(other.Hint.Since)
}

// Relocate looks again for a transcript that moved, and reports whether it found it.
func (s *Session) Relocate() bool {
	if s.Relocator == nil {
		return false
	}
	path := s.Relocator()
	if path != "" {
		s.Source.Path = path
	}
	return path != ""
}

// Probe completes the hint of a live session from what lies outside its
// transcript: a pane, a log, a running process. It looks only if the way the
// transcript ends leaves a doubt.
func (s *Session) Probe(d digest.Digest) {
	if s.Prober != nil && s.Live != No && (s.Hint.Status == Blocked || !s.Predates(d.LastActivity)) {
		s.Prober(s, d)
	}
}

// Predates reports whether something happened before the session's process started, and so has ended.
func (s *Session) Predates(t time.Time) bool {
	return !t.IsZero() && t.Before(s.Started.Add(-host.ClockSlack))
}

// Block notes a prompt that the transcript does not record.
func (s *Session) Block(c digest.Call, uncertain string) {
	s.Hint.Status = Blocked
	s.Hint.Wait = digest.Wait{Kind: digest.Permission, Prompts: []digest.Prompt{c.Prompt()}, Context: c.Reason, Since: c.At, Uncertain: uncertain}
}

// AddChild starts a subagent's session, which lives and dies with its parent's process.
func (s *Session) AddChild(id, name, path string) *Session {
	c := &Session{Agent: s.Agent, ID: id, Name: name, Kind: "subagent", Live: s.Live, Started: s.Started, By: ByFile,
		Batches: s.Batches, PID: s.PID, SharedOwner: s.SharedOwner}
	c.Source = digest.Source{Format: s.Source.Format, Child: true, Dir: s.Dir, Home: s.Source.Home, Files: s.Source.Files, Path: path}
	s.Children = append(s.Children, c)
	return c
}

// IsID reports whether an id from outside is safe as a file name and as an argument.
func IsID(id string) bool {
	return id != "" && len(id) <= 128 && id[0] != '-' && id[0] != '.' && !strings.ContainsFunc(id, func(r rune) bool {
		return !host.IsAlphanumeric(r) && r != '-' && r != '_' && r != '.'
	})
}
