package resolve

import (
	"time"

	"sweep/digest"
	"sweep/resolve/internal/agent"
)

// What a survey finds. The fields of these types are described in package internal/agent.
type (
	// Liveness says whether a process holds a session.
	Liveness = agent.Liveness
	// A Step is the way in which a session was tied to its transcript.
	Step = agent.Step
	// A Status is what something other than the transcript says a session is doing.
	Status = agent.Status
	// A Hint is what a registry, a job file, a status table, a log or a pane says.
	Hint = agent.Hint
	// A Gap is something that could not be read or explained.
	Gap = agent.Gap
	// A Leftover is a team worker or a tmux session that nobody seems to tend.
	Leftover = agent.Leftover
	// A LeftoverKind is a kind of thing that outlived its purpose.
	LeftoverKind = agent.LeftoverKind
)

// The values of Liveness. A session is No only when its process is proven gone.
const (
	Yes     = agent.Yes
	No      = agent.No
	Unknown = agent.Unknown
)

// Unresolved is the step of a session whose transcript was not found.
const Unresolved = agent.Unresolved

// The statuses. With NoStatus, the transcript alone decides.
const (
	NoStatus = agent.NoStatus
	Busy     = agent.Busy
	Idle     = agent.Idle
	Shell    = agent.Shell    // idle, with a background shell running
	Blocked  = agent.Blocked  // on the user
	Delegate = agent.Delegate // blocked on a subagent
	Failed   = agent.Failed
	Stopped  = agent.Stopped // on purpose
	Offline  = agent.Offline
)

// A Session is one conversation with an agent. It is plumbing for package sweep.
type Session struct {
	Agent               Agent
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

	Traits agent.Traits

	found  agent.Session // with what only its finder needs
	finder *agent.Finder
}

func publish(s *agent.Session, f *agent.Finder) *Session {
	return &Session{
		Agent: s.Agent, ID: s.ID, Name: s.Name, Ref: s.Ref, Kind: s.Kind, Dir: s.Dir,
		Live: s.Live, Started: s.Started, By: s.By, Uncertain: s.Uncertain,
		Source: s.Source, Missing: s.Missing, Hint: s.Hint, Children: publishAll(s.Children, f),
		Typed: s.Typed, Self: s.Self, Listed: s.Listed, Unlisted: s.Unlisted, Batches: s.Batches,
		Traits: s.Traits, found: *s, finder: f,
	}
}

func publishAll(found []*agent.Session, f *agent.Finder) (sessions []*Session) {
	for _, s := range found {
		sessions = append(sessions, publish(s, f))
	}
	return sessions
}

// current returns the finder's view of the session, with the fields that a caller may have changed.
func (s *Session) current() *agent.Session {
	c := s.found
	c.ID, c.Ref, c.Live, c.Started, c.Source, c.Hint = s.ID, s.Ref, s.Live, s.Started, s.Source, s.Hint
	return &c
}

// HasRef reports whether one of the session's processes has this ref.
func (s *Session) HasRef(ref string) bool { return s.current().HasRef(ref) }

// Predates reports whether something happened before the session's process started.
func (s *Session) Predates(t time.Time) bool { return s.current().Predates(t) }

// Relocate looks again for a transcript that moved, and reports whether it found it.
func (s *Session) Relocate() bool {
	c := s.current()
	moved := c.Relocate()
	s.Source = c.Source
	return moved
}

// Probe completes the hint of a live session from what lies outside its
// transcript: a pane, a log, a running process.
func (s *Session) Probe(d digest.Digest) {
	if s.finder == nil {
		return
	}
	c := s.current()
	s.finder.Probe(c, d)
	s.Hint = c.Hint
}
