// Package resolve knows the machine: which sessions exist, whether each is
// alive, and where its transcript, its checkout and its tmux pane are.
//
// It creates, changes and locks nothing that an agent uses, reads no key and no
// other process's environment, and starts no program but git and tmux. What it
// cannot find out, it returns as a gap. Its text is raw and must be masked.
package resolve

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"sweep/resolve/internal/agentlist"
	"sweep/resolve/internal/proc"
	"sweep/resolve/internal/sqlite"
)

// An Agent is a coding agent, by the name that flags and reports use.
type Agent string

type agentRow struct {
	name    Agent
	program string // the command that resumes a session
	find    func(*finder)
}

func agentTable() []agentRow {
	return []agentRow{
		{"claude", "claude", findClaude},
		{"codex", "codex", findCodex},
		{"opencode", "opencode", findOpenCode},
		{"pi", "pi", findPi},
		{"omp", "omp", findOmp},
		{"gajae", "gjc", findGajae},
		{"mission-control", "mc", findMissionControl},
	}
}

// Agents lists the agents that can be swept.
func Agents() (names []Agent) {
	for _, row := range agentTable() {
		names = append(names, row.name)
	}
	return names
}

// A List is the live agent list, as Claude Code gave it.
type List struct{ list agentlist.List }

// ParseList reads ListAgents text or the output of "claude agents --json".
func ParseList(data []byte) (*List, error) {
	list, err := agentlist.Parse(data)
	if err != nil {
		return nil, err
	}
	return &List{list}, nil
}

// A Survey is one look at a machine. It remembers what it has seen, and is safe for concurrent use.
type Survey struct {
	m     Machine
	since time.Time
	list  *List

	processes
	panes      func() []tmuxPane
	places     memo[Checkout]
	statuses   memo[gitStatus]
	gitAnswers memo[gitAnswer]
	gitSlots   chan struct{}
	stores     memo[*sqlite.DB]
	logs       memo[string]
}

// NewSurvey prepares to find the live sessions, and those that were active
// after since. list may be nil.
func NewSurvey(m Machine, since time.Time, list *List) *Survey {
	const parallelGits = 4
	s := &Survey{m: m, since: since, list: list, gitSlots: make(chan struct{}, parallelGits)}
	if m.ProcDir != "" {
		s.watch(m, proc.Procfs(m.Files, m.ProcDir, m.UID))
	} else {
		s.watch(m, proc.Native(m.Files, m.UID))
	}
	s.panes = sync.OnceValue(s.listPanes)
	return s
}

// Found is what one agent has on the machine.
type Found struct {
	Sessions  []*Session
	Leftovers []Leftover
	Gaps      []Gap
	Looked    []string // folders, whether or not they exist
}

// A Gap is something that could not be read or explained.
type Gap struct{ Name, Why string }

// A LeftoverKind is a kind of thing that outlived its purpose.
type LeftoverKind string

const (
	leftoverWorker LeftoverKind = "worker"
	leftoverTmux   LeftoverKind = "tmux"
)

// A Leftover is a team worker or a tmux session that nobody seems to tend.
type Leftover struct {
	Kind           LeftoverKind
	Name, Why, Dir string
}

// Find lists one agent's sessions.
func (s *Survey) Find(agent Agent) Found {
	for _, row := range agentTable() {
		if row.name == agent {
			f := &finder{Survey: s, agent: row, byID: map[string]*Session{}}
			row.find(f)
			f.finish()
			return f.Found
		}
	}
	return Found{}
}

// A finder gathers what one agent has.
type finder struct {
	*Survey
	Found
	agent agentRow
	byID  map[string]*Session
}

// installed notes a folder as looked at, and reports whether it exists.
func (f *finder) installed(dir string) bool {
	f.Looked = append(f.Looked, dir)
	_, err := f.m.stat(dir)
	f.unreadable(err)
	return err == nil
}

func (f *finder) gap(name, format string, args ...any) {
	if gap := (Gap{name, fmt.Sprintf(format, args...)}); !slices.Contains(f.Gaps, gap) {
		f.Gaps = append(f.Gaps, gap)
	}
}

// unreadable makes a gap of any error but a missing file.
func (f *finder) unreadable(err error) {
	if err != nil && !isMissing(err) {
		f.gap("", "%v; sessions there are not shown", err)
	}
}

// add lists a session, or merges it with the row that it already has.
func (f *finder) add(s *Session) *Session {
	s.Agent, s.Source.Files, s.Source.Home = f.agent.name, f.m.Files, f.m.Home
	old := f.byID[s.ID]
	if old == nil || s.ID == "" {
		f.byID[s.ID], f.Sessions = s, append(f.Sessions, s)
		return s
	}
	if s.outranks(old) {
		*old, *s = *s, *old
	}
	old.otherRefs, old.Self = append(old.otherRefs, s.Ref), old.Self || s.Self && s.Live != No
	return old
}

// finish explains, once for each cause, why liveness is unknown.
func (f *finder) finish() {
	var causes []string
	counts := map[string]int{}
	for _, s := range f.Sessions {
		if s.Live == Unknown && s.doubt != "" {
			if counts[s.doubt]++; counts[s.doubt] == 1 {
				causes = append(causes, s.doubt)
			}
		}
		s.Self = s.Self || s.pid != 0 && !s.sharedOwner && s.Live == Yes && f.isAncestor(s.pid, f.m.PID)
	}
	for _, cause := range causes {
		if counts[cause] == 1 {
			f.gap("", "whether 1 session is still running is unknown: %s", cause)
		} else {
			f.gap("", "whether %d sessions are still running is unknown: %s", counts[cause], cause)
		}
	}
}

// A memo computes a value once for each key.
type memo[V any] struct{ values sync.Map }

func (m *memo[V]) get(key string, compute func() V) V {
	once, ok := m.values.Load(key)
	if !ok {
		once, _ = m.values.LoadOrStore(key, sync.OnceValue(compute))
	}
	return once.(func() V)()
}
