package resolve

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"sweep/digest"
	"sweep/resolve/internal/proc"
)

// clockSlack allows for a process's start being known only to about a second.
const clockSlack = 2 * time.Second

// processes is what a survey knows of the machine's processes.
type processes struct {
	table    proc.Table
	all      func() map[int]proc.Process
	programs func() []program
	blind    func() string // why a process that is not seen may still exist
}

// A program is a process that may be an agent.
type program struct {
	proc.Process
	name    string   // of the executable, or of the script that an interpreter runs
	args    []string // after the name
	foreign bool
}

func (p *processes) watch(m Machine, table proc.Table) {
	p.table = table
	p.all = sync.OnceValue(func() map[int]proc.Process {
		list, _ := table.List() // blind tells of a failure
		all := make(map[int]proc.Process, len(list))
		for _, process := range list {
			all[process.PID] = process
		}
		return all
	})
	p.programs = sync.OnceValue(p.listPrograms)
	p.blind = sync.OnceValue(func() string {
		first := append(table.Args(1), p.all()[1].Comm)[0]
		switch {
		case len(p.all()) == 0:
			return "no process can be seen from here"
		case m.getenv("CODEX_SANDBOX") != "" || m.getenv("CODEX_SANDBOX_NETWORK_DISABLED") != "" ||
			m.getenv("CODEX_PERMISSION_PROFILE") != "" && len(p.all()) < 16 ||
			strings.Contains(first, "codex-linux-san") || path.Base(first) == "bwrap":
			return "sweep runs in a sandbox that hides other processes"
		}
		return ""
	})
}

func (p *processes) listPrograms() (programs []program) {
	interpreters := []string{"node", "bun", "MainThread", "node-MainThread"}
	for _, process := range p.all() {
		comm := programName(process.Comm)
		isAgent := slices.ContainsFunc(agentTable(), func(row agentRow) bool { return strings.HasPrefix(comm, row.program) })
		isVersion := comm != "" && strings.Trim(comm, "0123456789.") == "" // Claude Code's own installer names the file so
		if !isAgent && !isVersion && !slices.Contains(interpreters, comm) {
			continue
		}
		args := p.table.Args(process.PID)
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
		if strings.Contains(args[0], "/claude-code/cli") || strings.Contains(args[0], "/claude/versions/") {
			name = "claude"
		}
		programs = append(programs, program{process, name, args[1:], p.table.Foreign(process.PID)})
	}
	slices.SortFunc(programs, func(a, b program) int { return a.PID - b.PID })
	return programs
}

func programName(file string) string {
	name := strings.TrimPrefix(path.Base(strings.ReplaceAll(file, `\`, "/")), ".")
	return strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".js")
}

// running lists this user's processes of an agent, without the launchers that only wait for one.
func (f *finder) running(names ...string) (own []program) {
	foreign := 0
	for _, p := range f.programs() {
		isLauncher := slices.ContainsFunc(f.programs(), func(child program) bool {
			return child.Parent == p.PID && child.name == p.name && child.Comm != p.Comm && slices.Equal(child.args, p.args)
		})
		switch {
		case !slices.Contains(names, p.name) || isLauncher:
		case p.foreign:
			foreign++
		default:
			own = append(own, p)
		}
	}
	if foreign > 0 {
		f.gap("", "other users run it on this host too; their sessions are out of scope")
	}
	return own
}

// isSubcommand reports whether the program was started to do one of these jobs.
func (p program) isSubcommand(names string) bool {
	return len(p.args) > 0 && slices.Contains(strings.Fields(names), p.args[0])
}

// flag returns the value that follows one of these flags.
func (p program) flag(names ...string) string {
	for i, arg := range p.args {
		name, value, joined := strings.Cut(arg, "=")
		if slices.Contains(names, name) && (joined || i+1 < len(p.args)) {
			if joined {
				return value
			}
			return p.args[i+1]
		}
	}
	return ""
}

// unmapped makes a gap of a live agent process that no session accounts for.
func (f *finder) unmapped(p program, why string) {
	where := ""
	if dir := f.table.Dir(p.PID); dir != "" {
		where = " in " + dir
	}
	f.gap(fmt.Sprintf("pid %d", p.PID), "a running process%s maps to no session: %s", where, why)
}

// own sets a session's liveness from the pid and the start stamp that its agent
// recorded. Without a stamp, a process that began after seen is another one.
func (p *processes) own(s *Session, pid int, stamp string, seen time.Time) {
	process, err := p.table.Get(pid)
	same, known := process.StartedAs(stamp)
	switch {
	case pid <= 0:
		s.Live, s.doubt = Unknown, "no pid is recorded"
	case err != nil && !errors.Is(err, proc.ErrGone):
		s.Live, s.doubt = Unknown, "the process could not be probed: "+rootCause(err)
	case err != nil, known && !same, !known && !seen.IsZero() && process.Start.After(seen.Add(time.Minute)):
		p.disown(s)
	default:
		s.heldBy(process)
	}
}

// disown says that no process was seen to hold a session.
func (p *processes) disown(s *Session) {
	if s.Live, s.doubt = No, p.blind(); s.doubt != "" {
		s.Live = Unknown
	}
}

func (s *Session) heldBy(p proc.Process) { s.Live, s.pid, s.Started = Yes, p.PID, p.Start }

func rootCause(err error) string {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err.Error()
}

// isAncestor reports whether pid is of, or one of its ancestors.
func (p *processes) isAncestor(pid, of int) bool {
	for range 64 { // a table that was read over time can hold a loop
		if of <= 0 || of == pid {
			break
		}
		of = p.all()[of].Parent
	}
	return of == pid
}

// startedAny reports whether owner has a descendant that began at or after a time.
func (p *processes) startedAny(owner int, at time.Time) bool {
	for pid, process := range p.all() {
		if pid != owner && !process.Start.Before(at.Add(-clockSlack)) && p.isAncestor(owner, pid) {
			return true
		}
	}
	return false
}

// runs reports whether a descendant of owner is running a call's command.
func (p *processes) runs(owner int, c digest.Call) bool {
	for pid, process := range p.all() {
		if pid == owner || process.Start.Before(c.At.Add(-time.Minute)) || !p.isAncestor(owner, pid) {
			continue
		}
		// A shell is given the whole command, or replaces itself with its last part.
		line := strings.Join(p.table.Args(pid), " ")
		if line != "" && c.Subject != "" && (strings.Contains(line, c.Subject) || strings.Contains(c.Subject, line)) {
			return true
		}
	}
	return false
}
