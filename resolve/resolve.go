// Package resolve knows the machine: which sessions exist, whether each is
// alive, and where its transcript, its checkout and its tmux pane are.
//
// It creates, changes and locks nothing that an agent uses, reads no key and no
// other process's environment, and starts no program but git and tmux. What it
// cannot find out, it returns as a gap. Its text is raw and must be masked.
package resolve

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"sweep/digest"
	"sweep/digest/event"
	"sweep/resolve/agent"
	"sweep/resolve/agent/unsupported"
	"sweep/resolve/agentlist"
	"sweep/resolve/git"
	"sweep/resolve/host"
	"sweep/resolve/work"
)

// A Survey reads a machine, as it is during one sweep. It remembers what it has seen, and is safe
// for concurrent use.
type Survey struct {
	*host.Host
	Git          *git.Client
	Repositories *work.Repositories
	period       agent.Period
	list         *agentlist.List
}

// NewSurvey prepares to find the live sessions, and those of a period that have ended. list may be nil.
// The programs that it starts are ended with the context, or by Close.
func NewSurvey(ctx context.Context, m host.Machine, period agent.Period, list *agentlist.List) *Survey {
	h := host.New(ctx, m, agentsForHost())
	g := git.New(h)
	return &Survey{Host: h, Git: g, Repositories: work.NewRepositories(g), period: period, list: list}
}

// Found is what one agent has on the machine.
type Found struct {
	Sessions        []*agent.Session
	Leftovers       []agent.Leftover
	Gaps            []agent.Gap
	SearchedFolders []string // folders, whether or not they exist
}

// Find lists one agent's sessions.
func (s *Survey) Find(name agent.Name) Found {
	f := s.finder(name)
	if f == nil {
		return Found{}
	}
	f.FindAll()
	return Found{Sessions: f.Sessions, Leftovers: f.Leftovers, Gaps: f.Gaps, SearchedFolders: f.SearchedFolders}
}

// resumePatterns has a pattern for each agent, compiled when a command first names that agent.
var resumePatterns = sync.OnceValue(func() map[string]func() *regexp.Regexp {
	patterns := map[string]func() *regexp.Regexp{}
	for _, spec := range agents() {
		for _, program := range spec.Resume.Programs {
			patterns[program+" "] = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(spec.Resume.Pattern()) })
		}
	}
	return patterns
})

// finder returns a new finder for an agent, or nil if there is no such agent.
func (s *Survey) finder(name agent.Name) *agent.Finder {
	for _, spec := range agents() {
		if spec.Name == name {
			return agent.NewFinder(s.Git, spec, s.period, s.list)
		}
	}
	return nil
}

// SessionInFile returns the session of a transcript that the user names.
func (s *Survey) SessionInFile(path string) (*agent.Session, error) {
	src := event.Source{Files: s.Files, Home: s.Home, Path: s.Expand(path)}
	d, err := digest.Peek(src)
	if err != nil {
		return nil, err
	}
	for _, spec := range agents() {
		if slices.Contains(spec.Formats, d.Format) {
			return s.finder(spec.Name).SessionInFile(src, d.Facts), nil
		}
	}
	return nil, fmt.Errorf("no agent writes the format %s to a file", d.Format)
}

// Whereabouts says how to get to a live session.
func (s *Survey) Whereabouts(session *agent.Session) agent.Whereabouts {
	if f := s.finder(session.Agent); f != nil {
		return f.WhereaboutsOf(session)
	}
	return agent.Whereabouts{}
}

// Resume returns a shell command that resumes a session in dir, or nothing if none can be built safely.
func (s *Survey) Resume(session *agent.Session, dir string) string {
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

// FindUnsupported makes a gap of each running agent whose sessions sweep cannot read.
func (s *Survey) FindUnsupported() map[agent.Name]Found {
	found := map[agent.Name]Found{}
	for _, spec := range unsupported.Specs() {
		f := agent.NewFinder(s.Git, spec, s.period, nil)
		if f.FindAll(); len(f.Gaps) > 0 {
			found[spec.Name] = Found{Gaps: f.Gaps}
		}
	}
	return found
}

// A NamedPath is a file or a folder that the user names.
type NamedPath struct {
	Checkout git.Checkout // the one that it lies in; else, for a folder that exists, that folder as its Worktree
	Within   string       // its path from the top of that checkout; empty for the top itself
	Exists   bool
}

// Named finds the checkout of a path as the user has typed it. The path need not exist, as when only a branch has the file.
func (s *Survey) Named(typed string) (p NamedPath) {
	name := s.Expand(typed)
	info, err := s.Stat(name)
	if p.Exists = err == nil; p.Exists && info.IsDir() {
		name, p.Checkout = s.RealPath(name), s.Git.Locate(name, "")
	} else if c := s.Git.CheckoutOfFile(name); c.OnDisk() {
		name, p.Checkout = s.RealEntry(name), c
	}
	p.Within, _ = s.Rel(p.Checkout.Worktree, name)
	return p
}
