// Package resolve knows the machine: which sessions exist, whether each is
// alive, and where its transcript, its checkout and its tmux pane are.
//
// It creates, changes and locks nothing that an agent uses, reads no key and no
// other process's environment, and starts no program but git and tmux. What it
// cannot find out, it returns as a gap. Its text is raw and must be masked.
//
// To run a sweep, a program needs only Machine, Local, Agents and ParseList.
// The Survey, and all that it returns, is plumbing for package sweep.
package resolve

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"sweep/digest"
	"sweep/resolve/agent"
	"sweep/resolve/agent/unread"
	"sweep/resolve/agentlist"
	"sweep/resolve/host"
	"sweep/resolve/work"
)

// A List is the live agent list, as Claude Code gave it.
type List struct{ list *agentlist.List }

// ParseList reads ListAgents text or the output of "claude agents --json".
func ParseList(data []byte) (*List, error) {
	list, err := agentlist.Parse(data)
	if err != nil {
		return nil, err
	}
	return &List{&list}, nil
}

// A Survey is one look at a machine. It remembers what it has seen, and is safe
// for concurrent use. It is plumbing for package sweep.
type Survey struct {
	host    *host.Host
	since   time.Time
	list    *agentlist.List
	reading *Reading
}

// NewSurvey prepares to find the live sessions, and those that were active
// after since. list may be nil.
func NewSurvey(m Machine, since time.Time, list *List) *Survey {
	s := &Survey{host: host.New(host.Machine(m), agentsForHost()), since: since}
	s.reading = work.NewReading(s.host)
	if list != nil {
		s.list = list.list
	}
	return s
}

// Since returns a survey of the same look at the machine, which finds the sessions that were active after another time.
func (s *Survey) Since(since time.Time) *Survey {
	return &Survey{host: s.host, since: since, reading: s.reading}
}

// Close releases the databases that the survey opened.
func (s *Survey) Close() { s.host.Close() }

// Found is what one agent has on the machine.
type Found struct {
	Sessions  []*Session
	Leftovers []Leftover
	Gaps      []Gap
	Looked    []string // folders, whether or not they exist
}

// Find lists one agent's sessions.
func (s *Survey) Find(name Agent) Found {
	f := s.finder(name)
	if f == nil {
		return Found{}
	}
	f.FindAll()
	return Found{Sessions: f.Sessions, Leftovers: f.Leftovers, Gaps: f.Gaps, Looked: f.Looked}
}

// Faults says which of the programs that were asked for every agent have not answered.
func (s *Survey) Faults() []string { return s.host.TmuxFaults() }

// Limit returns a deadline, multiplied by the machine's SWEEP_PATIENCE if that is set.
func (s *Survey) Limit(usual time.Duration) time.Duration { return s.host.Limit(usual) }

// resumePatterns has a pattern for each agent, compiled when a command first names that agent.
var resumePatterns = sync.OnceValue(func() map[string]func() *regexp.Regexp {
	patterns := map[string]func() *regexp.Regexp{}
	for _, row := range agents() {
		for _, program := range row.Resume.Programs {
			patterns[program+" "] = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(row.Resume.Pattern()) })
		}
	}
	return patterns
})

// finder returns a new finder for an agent, or nil if there is no such agent.
func (s *Survey) finder(name Agent) *agent.Finder {
	for _, row := range agents() {
		if row.Name == name {
			return agent.NewFinder(s.host, row, s.since, s.list)
		}
	}
	return nil
}

// File returns the session of a transcript that the user names.
func (s *Survey) File(path string) (*Session, error) {
	src := digest.Source{Files: s.host.Files, Home: s.host.Home, Path: s.host.Expand(path)}
	d, err := digest.Peek(src)
	if err != nil {
		return nil, err
	}
	for _, row := range agents() {
		if slices.Contains(row.Formats, d.Format) {
			return s.finder(row.Name).Named(src, d.Facts), nil
		}
	}
	return nil, fmt.Errorf("no agent writes the format %s to a file", d.Format)
}

// Pane names the tmux pane that shows a session, and its server unless that is the default one.
//
// Deprecated: Seat tells more.
func (s *Survey) Pane(session *Session) (target, server string) {
	if f := s.finder(session.Agent); f != nil {
		return f.PaneName(session)
	}
	return "", ""
}

// Seat says how to get to a live session.
func (s *Survey) Seat(session *Session) Seat {
	if f := s.finder(session.Agent); f != nil {
		return f.SeatOf(session)
	}
	return Seat{}
}

// Resume returns a shell command that resumes a session in dir, or nothing if none can be built safely.
func (s *Survey) Resume(session *Session, dir string) string {
	f := s.finder(session.Agent)
	if f == nil {
		return ""
	}
	if command := f.Resume(session, dir); IsResume(command) {
		return command
	}
	return ""
}

// IsResume reports whether a command does no more than change folder and resume or attach to a
// session, in its agent's own form. It vets those of a merged report, which a person may paste.
func IsResume(command string) bool {
	for program, pattern := range resumePatterns() {
		if strings.Contains(command, program) && pattern().MatchString(command) {
			return !strings.ContainsFunc(command, unicode.IsControl)
		}
	}
	return false
}

// FindUnread makes a gap of each running agent whose sessions sweep cannot read.
func (s *Survey) FindUnread() map[Agent]Found {
	found := map[Agent]Found{}
	for _, row := range unread.Rows() {
		f := agent.NewFinder(s.host, row, s.since, nil)
		if f.FindAll(); len(f.Gaps) > 0 {
			found[row.Name] = Found{Gaps: f.Gaps}
		}
	}
	return found
}
