// Package agent is what the finders of all agents share: the session that they
// fill in, and the ways to tie it to a process, a pane and a resume command.
package agent

import (
	"sweep/digest"
)

// An Name is a coding agent, by the name that flags and reports use.
type Name string

// An Row says how one agent is found and resumed. It is a row of the table of agents.
type Row struct {
	Name     Name
	Commands []string // the names under which it runs; the first resumes a session
	Scripts  []string // parts of a path that mark a script or an executable as this agent
	Formats  []digest.Format
	Find     func(*Finder)
	// Named completes the session of a transcript that the user names. It may be nil.
	Named func(f *Finder, s *Session, facts digest.Facts)
}
