// Package agent is what the finders of all agents share: the session that they
// fill in, and the ways to tie it to a process, a pane and a resume command.
package agent

import (
	"sweep/digest/event"
	"sweep/resolve/host"
)

// A Name is a coding agent, by the name that flags and reports use.
type Name string

// A Spec says how the sessions of one agent are found and resumed.
type Spec struct {
	Name    Name
	Aliases []string // other names that --agent takes

	// Commands and Paths say how its processes are known; see host.Signature.
	Commands, Paths []string
	// IsHelper reports whether such a process is no session: a daemon, a subcommand, a namesake. It may be nil.
	IsHelper func(host.Program) bool
	// WhyNoSession says why a process may have no session. Each such process is a gap.
	WhyNoSession string

	// Bookkeeping and Locks say what it leaves in a checkout; see host.Agents.
	Bookkeeping, Locks []string

	// Find adds the agent's sessions to the finder.
	Find   func(*Finder)
	Resume Resumer

	// Formats are those of its transcript files.
	Formats []event.Format
	// CompleteFromFile completes the session of a transcript that the user names. It may be nil.
	CompleteFromFile func(*Finder, *Session)
}
