package resolve

import (
	"sweep/resolve/agent"
)

// What a survey finds. The fields of these types are described in package internal/agent.
type (
	// A Session is one conversation with an agent. It is plumbing for package sweep.
	Session = agent.Session
	// Liveness says whether a process holds a session.
	Liveness = agent.Liveness
	// A Step is the way in which a session was tied to its transcript.
	Step = agent.Step
	// A Status is what something other than the transcript says a session is doing.
	Status = agent.Status
	// A Hint is what a registry, a job file, a status table, a log or a pane says.
	Hint = agent.Hint
	// A Seat says how to get to a live session. It is plumbing for package sweep.
	Seat = agent.Seat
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
