package host

import (
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"sweep/digest"
	"sweep/resolve/internal/host/proc"
)

// ClockSlack allows for a process's start being known only to about a second.
const ClockSlack = 2 * time.Second

// processes is what a survey knows of the machine's processes.
type processes struct {
	signatures []Signature
	Table      proc.Table
	All        func() map[int]proc.Process
	Programs   func() []Program
	WhyHidden  func() string // why a process that is not seen may still exist
}

// A Program is a process that may be an agent.
type Program struct {
	proc.Process
	Name    string   // of the executable, or of the script that an interpreter runs
	Args    []string // after the name
	Foreign bool
}

func (p *processes) watch(m Machine, table proc.Table) {
	p.Table = table
	p.All = sync.OnceValue(func() map[int]proc.Process {
		list, _ := table.List() // blind tells of a failure
		all := make(map[int]proc.Process, len(list))
		for _, process := range list {
			all[process.PID] = process
		}
		return all
	})
	p.Programs = sync.OnceValue(p.listPrograms)
	p.WhyHidden = sync.OnceValue(func() string {
		first := append(table.Args(1), p.All()[1].Comm)[0]
		switch {
		case len(p.All()) == 0:
			return "no process can be seen from here"
		case m.Getenv("CODEX_SANDBOX") != "" || m.Getenv("CODEX_SANDBOX_NETWORK_DISABLED") != "" ||
			m.Getenv("CODEX_PERMISSION_PROFILE") != "" && len(p.All()) < 16 ||
			strings.Contains(first, "codex-linux-san") || path.Base(first) == "bwrap":
			return "sweep runs in a sandbox that hides other processes"
		}
		return ""
	})
}

func (p *processes) listPrograms() (programs []Program) {
	interpreters := []string{"node", "bun", "MainThread", "node-MainThread"}
	for _, process := range p.All() {
		comm := programName(process.Comm)
		isAgent := slices.ContainsFunc(p.signatures, func(s Signature) bool { return strings.HasPrefix(comm, s.Commands[0]) })
		isVersion := comm != "" && strings.Trim(comm, "0123456789.") == "" // Claude Code's own installer names the file so
		if !isAgent && !isVersion && !slices.Contains(interpreters, comm) {
			continue
		}
		args := p.Table.Args(process.PID)
		if len(args) == 1 && !strings.ContainsAny(args[0], `/\`) { // a rewritten title is one string
			args = strings.Fields(args[0])
		}
		if len(args) > 1 && slices.Contains(interpreters, programName(args[0])) {
			args = args[1+max(0, slices.IndexFunc(args[1:], func(arg string) bool { return !strings.HasPrefix(arg, "-") })):]
		}
		if len(args) == 0 {
			args = []string{comm}
		}
		name := programName(args[0])
		for _, s := range p.signatures {
			if slices.ContainsFunc(s.Scripts, func(part string) bool { return strings.Contains(args[0], part) }) {
				name = s.Commands[0]
			}
		}
		programs = append(programs, Program{process, name, args[1:], p.Table.Foreign(process.PID)})
	}
	slices.SortFunc(programs, func(a, b Program) int { return a.PID - b.PID })
	return programs
}

func programName(file string) string {
	name := strings.TrimPrefix(path.Base(strings.ReplaceAll(file, `\`, "/")), ".")
	return strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".js")
}

// IsSubcommand reports whether the program was started to do one of these jobs.
func (p Program) IsSubcommand(names string) bool {
	return len(p.Args) > 0 && slices.Contains(strings.Fields(names), p.Args[0])
}

// Flag returns the value that follows one of these flags.
func (p Program) Flag(names ...string) string {
	for i, arg := range p.Args {
		name, value, joined := strings.Cut(arg, "=")
		if slices.Contains(names, name) && (joined || i+1 < len(p.Args)) {
			if joined {
				return value
			}
			return p.Args[i+1]
		}
	}
	return ""
}

// IsAncestor reports whether pid is of, or one of its ancestors.
func (p *processes) IsAncestor(pid, of int) bool {
	for range 64 { // a table that was read over time can hold a loop
		if of <= 0 || of == pid {
			break
		}
		of = p.All()[of].Parent
	}
	return of == pid
}

// StartedAny reports whether owner has a descendant that began at or after a time.
func (p *processes) StartedAny(owner int, at time.Time) bool {
	for pid, process := range p.All() {
		if pid != owner && !process.Start.Before(at.Add(-ClockSlack)) && p.IsAncestor(owner, pid) {
			return true
		}
	}
	return false
}

// Runs reports whether a descendant of owner is running a call's command.
func (p *processes) Runs(owner int, c digest.Call) bool {
	for pid, process := range p.All() {
		if pid == owner || process.Start.Before(c.At.Add(-time.Minute)) || !p.IsAncestor(owner, pid) {
			continue
		}
		// A shell is given the whole command, or replaces itself with its last part.
		line := strings.Join(p.Table.Args(pid), " ")
		if line != "" && c.Subject != "" && (strings.Contains(line, c.Subject) || strings.Contains(c.Subject, line)) {
			return true
		}
	}
	return false
}
