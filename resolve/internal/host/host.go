// Package host is the machine, on each system: its files, paths, processes, locks,
// checkouts, tmux panes and databases. It only reads, and it knows no agent.
package host

import (
	"sync"

	"sweep/resolve/internal/host/proc"
	"sweep/resolve/internal/host/sqlite"
)

// A Host is one look at a machine. It remembers what it has seen, and is safe for concurrent use.
type Host struct {
	Machine
	processes
	Panes      func() []Pane
	places     memo[Checkout]
	statuses   memo[gitStatus]
	gitAnswers memo[gitAnswer]
	gitSlots   chan struct{}
	stores     memo[*sqlite.DB]
	Logs       memo[string]
}

// A Signature says how the processes of a program are known.
type Signature struct{ Commands, Scripts []string }

// New starts a look at a machine, on which the programs with these signatures are of interest.
func New(m Machine, signatures []Signature) *Host {
	const parallelGits = 4
	s := &Host{Machine: m, gitSlots: make(chan struct{}, parallelGits)}
	s.signatures = signatures
	if m.ProcDir != "" {
		s.watch(m, proc.Procfs(m.Files, m.ProcDir, m.UID))
	} else {
		s.watch(m, proc.Native(m.Files, m.UID))
	}
	s.Panes = sync.OnceValue(s.listPanes)
	return s
}

// A memo computes a value once for each key.
type memo[V any] struct{ values sync.Map }

func (m *memo[V]) Get(key string, compute func() V) V {
	once, ok := m.values.Load(key)
	if !ok {
		once, _ = m.values.LoadOrStore(key, sync.OnceValue(compute))
	}
	return once.(func() V)()
}
