// Package host is the machine, on each system: its files, paths, processes, locks,
// tmux panes and databases. It only reads. What it knows of the agents, it is told by their table.
package host

import (
	"sync"

	"sweep/resolve/concurrent"
	"sweep/resolve/host/proc"
	"sweep/resolve/host/sqlite"
)

// Agents is what a host is told of the coding agents.
type Agents struct {
	Signatures  []Signature
	Bookkeeping []string // patterns of the files that they keep for themselves in a checkout, from its top
	Locks       []string // regular expressions for their reasons to lock a worktree, with groups for the pid and its start
}

// A Host is one look at a machine. It remembers what it has seen, and is safe for concurrent use.
type Host struct {
	Machine
	Agents   Agents
	Panes    func() []Pane
	Programs func() []Program
	// WhyHidden says why a process that is not seen may still exist, or nothing.
	WhyHidden func() string

	table       proc.Table
	all         func() map[int]proc.Process
	children    func() map[int][]proc.Process
	workingDirs func() map[int]string
	realPaths   sync.Map // of each path that was resolved
	stores      concurrent.Cache[*sqlite.DB]
	logs        concurrent.Cache[string]
	tmuxFaults  sync.Map // of each socket, why
}

// New starts a look at a machine.
func New(m Machine, agents Agents) *Host {
	m.Home = Clean(m.Home)
	h := &Host{Machine: m, Agents: agents, table: proc.Native(m.Files, m.UID)}
	if m.ProcDir != "" {
		h.table = proc.FromFolder(m.Files, Clean(m.ProcDir), m.UID)
	}
	h.all = sync.OnceValue(h.listProcesses)
	h.children = sync.OnceValue(h.listChildren)
	h.workingDirs = sync.OnceValue(h.listWorkingDirs)
	h.WhyHidden = sync.OnceValue(h.findSandbox)
	h.Programs = sync.OnceValue(func() []Program { return h.listPrograms(agents.Signatures) })
	h.Panes = sync.OnceValue(h.listPanes)
	return h
}

// System returns the machine's operating system.
func (h *Host) System() proc.System { return h.table.System() }

// Log returns the end of a log file, which is read once. A log is optional, so one that is unreadable is empty.
func (h *Host) Log(path string) string {
	const searched = 2 << 20
	return h.logs.Get(path, func() string {
		text, _ := h.Tail(path, searched)
		return text
	})
}
