// Package host is the machine, on each system: its files, paths, processes, locks,
// tmux panes and databases. It only reads. What it knows of the agents, it is told by their table.
package host

import (
	"context"
	"sync"

	"sweep/resolve/concurrent"
	"sweep/resolve/host/proc"
	"sweep/resolve/host/sqlite"
)

// Agents is what a host is reported the coding agents.
type Agents struct {
	Signatures  []Signature
	Bookkeeping []string // patterns of the files that they keep for themselves in a checkout, from its top
	Locks       []string // regular expressions for their reasons to lock a worktree, with groups for the pid and its start
}

// A Host reads a machine, as it is during one sweep. It remembers what it has seen, and is safe for concurrent use.
type Host struct {
	Machine
	Context  context.Context // it ends when the host is closed
	Agents   Agents
	Panes    func() []Pane
	Programs func() []Program
	// WhyProcessesHidden says why a process that is not seen may still exist, or nothing.
	WhyProcessesHidden func() string

	cancel      context.CancelFunc
	running     sync.RWMutex // each program that runs has a read lock
	table       proc.Table
	all         func() map[int]proc.Process
	children    func() map[int][]proc.Process
	workingDirs func() map[int]string
	realPaths   sync.Map // of each path that was resolved
	stores      concurrent.Cache[*sqlite.DB]
	logs        concurrent.Cache[string]
	tmuxFaults  sync.Map // of each socket, why
}

// New starts a look at a machine. The programs that it starts are ended with the context, or by Close.
func New(ctx context.Context, m Machine, agents Agents) *Host {
	m.Home = Clean(m.Home)
	h := &Host{Machine: m, Agents: agents, table: proc.Native(m.Files, m.UID)}
	h.Context, h.cancel = context.WithCancel(ctx)
	if m.ProcDir != "" {
		h.table = proc.FromFolder(m.Files, Clean(m.ProcDir), m.UID)
	}
	h.all = sync.OnceValue(h.listProcesses)
	h.children = sync.OnceValue(h.listChildren)
	h.workingDirs = sync.OnceValue(h.listWorkingDirs)
	h.WhyProcessesHidden = sync.OnceValue(h.findSandbox)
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
		text, _ := h.ReadLastLines(path, searched)
		return text
	})
}

// RunProgram is Machine.Run, for a program that Close waits for. The context must derive from the host's.
func (h *Host) RunProgram(ctx context.Context, c Command) (string, error) {
	h.running.RLock()
	defer h.running.RUnlock()
	if err := ctx.Err(); err != nil {
		return "", err
	}
	return h.Run(ctx, c)
}

// Close ends the programs that still run, waits for them, and releases the databases.
func (h *Host) Close() {
	h.cancel()
	h.running.Lock()
	defer h.running.Unlock()
	for db := range h.stores.Values {
		db.Close()
	}
}
