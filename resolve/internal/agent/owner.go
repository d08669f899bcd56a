package agent

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"sweep/resolve/internal/host"
	"sweep/resolve/internal/host/proc"
)

// Running lists this user's processes of an agent, without the launchers that only wait for one.
func (f *Finder) Running(names ...string) (own []host.Program) {
	foreign := 0
	for _, p := range f.Programs() {
		isLauncher := slices.ContainsFunc(f.Programs(), func(child host.Program) bool {
			return child.Parent == p.PID && child.Name == p.Name && child.Comm != p.Comm && slices.Equal(child.Args, p.Args)
		})
		switch {
		case !slices.Contains(names, p.Name) || isLauncher:
		case p.Foreign:
			foreign++
		default:
			own = append(own, p)
		}
	}
	if foreign > 0 {
		f.AddGap("", "other users run it on this host too; their sessions are out of scope")
	}
	return own
}

// Unmapped makes a gap of a live agent process that no session accounts for.
func (f *Finder) Unmapped(p host.Program, why string) {
	where := ""
	if dir := f.Table.Dir(p.PID); dir != "" {
		where = " in " + dir
	}
	f.AddGap(fmt.Sprintf("pid %d", p.PID), "a running process%s maps to no session: %s", where, why)
}

// CheckOwner sets a session's liveness from the pid and the start stamp that its agent
// recorded. Without a stamp, a process that began after seen is another one.
func (p *Finder) CheckOwner(s *Session, pid int, stamp string, seen time.Time) {
	process, err := p.Table.Get(pid)
	same, known := process.StartedAs(stamp)
	switch {
	case pid <= 0:
		s.Live, s.Doubt = Unknown, "no pid is recorded"
	case err != nil && !errors.Is(err, proc.ErrGone):
		s.Live, s.Doubt = Unknown, "the process could not be probed: "+RootCause(err)
	case err != nil, known && !same, !known && !seen.IsZero() && process.Start.After(seen.Add(time.Minute)):
		p.Unheld(s)
	default:
		s.HeldBy(process)
	}
}

// Unheld says that no process was seen to hold a session.
func (p *Finder) Unheld(s *Session) {
	s.Live, s.Doubt = No, p.WhyHidden()
	if s.Doubt != "" {
		s.Live = Unknown
	}
}

func (s *Session) HeldBy(p proc.Process) { s.Live, s.PID, s.Started = Yes, p.PID, p.Start }

func RootCause(err error) string {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err.Error()
}
