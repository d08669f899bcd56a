package host

import (
	"errors"
	"path"
	"slices"
	"strings"
	"time"

	"sweep/digest/event"
	"sweep/resolve/host/proc"
)

// ClockSlack allows for a process's start being known only to about a second.
const ClockSlack = 2 * time.Second

func (h *Host) listProcesses() map[int]proc.Process {
	list, _ := h.table.List() // WhyHidden reports a failure
	all := make(map[int]proc.Process, len(list))
	for _, p := range list {
		all[p.PID] = p
	}
	return all
}

func (h *Host) listChildren() map[int][]proc.Process {
	children := map[int][]proc.Process{}
	for _, p := range h.all() {
		if p.Parent != p.PID {
			children[p.Parent] = append(children[p.Parent], p)
		}
	}
	return children
}

// findSandbox says why processes are hidden. Only on Linux can a sandbox show some and hide the rest.
func (h *Host) findSandbox() string {
	if len(h.all()) == 0 {
		return "no process can be listed from here, as in a sandbox"
	}
	if h.System() != proc.Linux {
		return ""
	}
	const fewProcesses = 16
	first := h.all()[1].Comm // the name of process 1
	if args := h.table.Args(1); len(args) > 0 {
		first = path.Base(args[0])
	}
	announced := h.Getenv("CODEX_SANDBOX")+h.Getenv("CODEX_SANDBOX_NETWORK_DISABLED") != ""
	seemsSandboxed := h.Getenv("CODEX_PERMISSION_PROFILE") != "" && len(h.all()) < fewProcesses
	if announced || seemsSandboxed || first == "bwrap" || strings.Contains(first, "linux-san") {
		return "sweep runs in a sandbox that hides other processes"
	}
	return ""
}

// unlessSandboxed turns a proof of absence into a doubt, where a sandbox has its own pids and locks.
func (h *Host) unlessSandboxed(err error) error {
	if errors.Is(err, proc.ErrGone) && h.System() == proc.Linux && h.WhyProcessesHidden() != "" {
		return errors.New(h.WhyProcessesHidden())
	}
	return err
}

// Process returns a living process. The error is proc.ErrGone only if there provably is none.
func (h *Host) Process(pid int) (proc.Process, error) {
	p, err := h.table.Get(pid)
	return p, h.unlessSandboxed(err)
}

// LockHolder returns which of the candidates holds a file's lock, without taking it. The error
// is proc.ErrGone only if the lock is provably free. The process is zero if the holder is unknown.
func (h *Host) LockHolder(file string, candidates []Program) (proc.Process, error) {
	pids, err := h.table.LockHolders(file)
	if IsMissing(err) {
		err = proc.ErrGone
	}
	if err != nil {
		return proc.Process{}, h.unlessSandboxed(err)
	}
	for _, p := range candidates {
		hasItOpen := func(name string) bool { return path.Base(name) == path.Base(file) }
		switch {
		case slices.Contains(pids, p.PID), len(pids) == 0 && slices.ContainsFunc(h.OpenFiles(p.PID), hasItOpen):
			return p.Process, nil
		}
	}
	switch {
	case len(pids) == 0:
		return proc.Process{}, nil
	case h.System() == proc.Windows: // scanners open files too
		return proc.Process{}, errors.New("only another program has it open")
	}
	return h.all()[pids[0]], nil
}

// PIDDomain names the space in which this machine's pids are valid.
func (h *Host) PIDDomain() string { return h.table.Domain() }

// Dir returns a process's working folder, or nothing if the system does not tell.
func (h *Host) Dir(pid int) string { return Clean(h.table.Dir(pid)) }

// Terminal returns the device of a process's terminal, or nothing.
func (h *Host) Terminal(pid int) string { return h.table.Terminal(pid) }

// OpenFiles lists the files that a process has open, where the system tells.
func (h *Host) OpenFiles(pid int) []string { return h.table.OpenFiles(pid) }

// IsAncestor reports whether pid is of, or one of its ancestors.
func (h *Host) IsAncestor(pid, of int) bool {
	for range 64 { // a table that was read over time can hold a loop
		if of <= 0 || of == pid {
			break
		}
		of = h.all()[of].Parent
	}
	return of == pid
}

func (h *Host) descendants(owner int) (list []proc.Process) {
	if owner <= 0 {
		return nil
	}
	list = slices.Clone(h.children()[owner])
	for i := 0; i < len(list) && len(list) <= len(h.all()); i++ {
		list = append(list, h.children()[list[i].PID]...)
	}
	return list
}

// StartedAny reports whether owner has a descendant that began at or after a time.
func (h *Host) StartedAny(owner int, at time.Time) bool {
	return slices.ContainsFunc(h.descendants(owner), func(p proc.Process) bool { return !p.Start.Before(at.Add(-ClockSlack)) })
}

// RunsCall reports whether a descendant of owner is running a call's command.
func (h *Host) RunsCall(owner int, c event.Call) bool {
	return c.Subject != "" && slices.ContainsFunc(h.descendants(owner), func(p proc.Process) bool {
		if p.Start.Before(c.At.Add(-time.Minute)) {
			return false
		}
		// A shell is given the whole command, or replaces itself with its last part.
		line := strings.Join(h.table.Args(p.PID), " ")
		return line != "" && (strings.Contains(line, c.Subject) || strings.Contains(c.Subject, line))
	})
}

// ShellsStartedBy lists the shells that owner started and that are at work. It leaves out an idle
// shell that is kept for the next command, one that only launched an MCP server, and sweep's own.
func (h *Host) ShellsStartedBy(owner int) (shells []proc.Process) {
	for _, p := range h.descendants(owner) {
		if !isShell(p) || h.IsAncestor(p.PID, h.PID) {
			continue
		}
		parent := h.all()[p.Parent]
		isStartedByOwner := p.Parent == owner || strings.Contains(parent.Comm, "sandbox") || strings.Contains(parent.Comm, "linux-san") || parent.Comm == "bwrap"
		line := strings.ToLower(strings.Join(h.table.Args(p.PID), " "))
		isAtWork := len(h.children()[p.PID]) > 0 || strings.Contains(line, "c ") || strings.Contains(line, ".sh")
		if isStartedByOwner && isAtWork && !strings.Contains(line, "mcp") {
			shells = append(shells, p)
		}
	}
	return shells
}

// ProcessesIn lists the processes that are seen to work in a folder or below it.
func (h *Host) ProcessesIn(dir string) (list []proc.Process) {
	dir = h.RealPath(dir)
	for pid, folder := range h.workingDirs() {
		if _, within := h.Rel(dir, folder+"/x"); within {
			list = append(list, h.all()[pid])
		}
	}
	slices.SortFunc(list, func(a, b proc.Process) int { return a.PID - b.PID })
	return list
}

func (h *Host) listWorkingDirs() map[int]string {
	dirs := map[int]string{}
	for pid := range h.all() {
		if dir := h.Dir(pid); dir != "" {
			dirs[pid] = dir
		}
	}
	return dirs
}
