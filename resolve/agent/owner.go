package agent

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"sweep/digest"
	"sweep/digest/event"
	"sweep/resolve/host"
	"sweep/resolve/host/proc"
)

// OwnProcesses lists this user's processes of the agent, helpers included.
func (f *Finder) OwnProcesses() (own []host.Program) {
	for _, p := range f.Programs() {
		if p.Name == string(f.Spec.Name) && !p.OfOtherUser {
			own = append(own, p)
		}
	}
	return own
}

// SessionProcesses lists this user's processes of the agent that should each show a session.
func (f *Finder) SessionProcesses() []host.Program {
	return slices.DeleteFunc(f.OwnProcesses(), f.isHelper)
}

func (f *Finder) isHelper(p host.Program) bool { return f.Spec.IsHelper != nil && f.Spec.IsHelper(p) }

// AccountFor says that a process is accounted for, although no session names it as its owner.
func (f *Finder) AccountFor(pid int) { f.accountedFor[pid] = true }

// Unaccounted lists the agent's running processes that belong to none of the sessions found so far.
func (f *Finder) Unaccounted() []host.Program {
	return slices.DeleteFunc(f.SessionProcesses(), func(p host.Program) bool {
		return f.accountedFor[p.PID] || slices.ContainsFunc(f.Sessions, func(s *Session) bool { return s.PID == p.PID || s.ViewerPID == p.PID })
	})
}

// reportUnaccounted makes a gap of each such process, and doubts the death of any session that it may own.
func (f *Finder) reportUnaccounted() {
	for _, p := range f.Programs() {
		if p.Name == string(f.Spec.Name) && p.OfOtherUser && !f.isHelper(p) {
			f.AddGap("", "other users run it on this host too; their sessions are out of scope")
		}
	}
	unexplained := f.Unaccounted()
	for _, p := range unexplained {
		where := ""
		if p.Dir != "" {
			where = " in " + p.Dir
		}
		name, why := fmt.Sprintf("pid %d", p.PID), fmt.Sprintf("it runs%s, and its session was not found: %s", where, f.Spec.WhyNoSession)
		f.AddWordedGap(Gap{Name: name, Why: why, Unquoted: Wording{name, why}})
	}
	// A process that is listed with no known session may own one just as well.
	unexplained = append(unexplained, slices.DeleteFunc(f.SessionProcesses(), func(p host.Program) bool {
		return !slices.ContainsFunc(f.Sessions, func(s *Session) bool { return s.PID == p.PID && s.ID == "" && s.TiedBy == Unresolved })
	})...)
	for _, s := range f.Sessions {
		if len(unexplained) > 0 && s.Live == Dead && s.TiedBy == ByFile && !s.Older && f.mayOwn(unexplained, s) {
			s.Live, s.WhyLiveUnknown = LivenessUnknown, "a process whose session was not found may have it open"
			for _, child := range s.Children {
				child.Live = LivenessUnknown
			}
		}
	}
}

// mayOwn reports whether one of these processes may have a session open, so that it must not be called dead: the transcript was
// written after the process started, and it is mid-turn, or the process may run in its folder and the user has not exited it.
func (f *Finder) mayOwn(programs []host.Program, s *Session) bool {
	d, _ := digest.Peek(s.Source) // reading it again will name any fault
	return slices.ContainsFunc(programs, func(p host.Program) bool {
		mayBeThere := p.Dir == "" || f.SamePath(p.Dir, cmp.Or(s.Dir, d.Dir))
		mayBeOpenThere := mayBeThere && !d.End.UserExited
		return (d.End.Turn == event.Open || mayBeOpenThere) && WrittenSince(d.LastActivity, p)
	})
}

// WrittenSince reports whether something was written after a process started.
func WrittenSince(written time.Time, p host.Program) bool {
	return !written.Before(p.Start.Add(-host.ClockSlack))
}

// CheckOwner sets a session's liveness from the pid that its agent recorded. The system may have given that pid to another
// process since, so it also compares the process's start with the recorded one or, lacking that, with when the session was
// last seen alive. A process of this agent that seems too young gives "unknown", for the clock may have been set.
func (f *Finder) CheckOwner(s *Session, pid int, recordedStart string, lastSeenAlive time.Time) {
	process, err := f.Process(pid)
	same, known := process.StartedAs(recordedStart)
	beganLater := !known && !lastSeenAlive.IsZero() && process.Start.After(lastSeenAlive.Add(time.Minute))
	switch {
	case pid <= 0:
		s.Live, s.WhyLiveUnknown = LivenessUnknown, "no pid is recorded"
	case err != nil && !errors.Is(err, proc.ErrGone):
		s.Live, s.WhyLiveUnknown = LivenessUnknown, "its process could not be looked at: "+rootCause(err)
	case err != nil:
		s.Live, s.Crashed = Dead, true
	case beganLater && f.System() == proc.Linux && slices.ContainsFunc(f.OwnProcesses(), func(p host.Program) bool { return p.PID == pid }):
		s.Live, s.WhyLiveUnknown = LivenessUnknown, "its pid is this agent's, but seems to have started later; the clock may have been set"
	case known && !same, beganLater:
		f.MarkNoOwner(s)
		s.Crashed = s.Live == Dead
	default:
		s.SetOwner(process)
	}
}

// CheckLock sets a session's liveness from a lock file, which outlives a killed holder.
func (f *Finder) CheckLock(s *Session, file string) {
	s.TiedBy = ByLock
	switch holder, err := f.LockHolder(file, f.OwnProcesses()); {
	case errors.Is(err, proc.ErrGone):
		s.Live, s.Crashed = Dead, true
	case err != nil:
		s.Live, s.WhyLiveUnknown = LivenessUnknown, "its lock could not be looked at: "+rootCause(err)
	default:
		s.SetOwner(holder)
	}
	if s.Live != Dead {
		s.SetRecordedStart(f.Modified(file))
	}
}

// MarkNoOwner says that no process was seen to own a session.
func (f *Finder) MarkNoOwner(s *Session) {
	s.Live, s.WhyLiveUnknown = Dead, f.WhyProcessesHidden()
	if s.WhyLiveUnknown != "" {
		s.Live = LivenessUnknown
	}
}

// SetOwner marks a session as live, in this process. A process owns a session while it has it open.
func (s *Session) SetOwner(p proc.Process) {
	s.Live, s.WhyLiveUnknown, s.Crashed, s.PID, s.Started = Alive, "", false, p.PID, p.Start
}

// SetRecordedStart says when the agent itself noted that its process took up the session.
// Unlike a start that is worked out, that time does not move when the clock is set.
func (s *Session) SetRecordedStart(at time.Time) {
	if !at.IsZero() {
		s.Started, s.StartWasRecorded = at, true
	}
}

func rootCause(err error) string {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err.Error()
}

// NotePIDOfOtherMachine marks a session whose pid says nothing here.
func (s *Session) NotePIDOfOtherMachine() {
	s.Live, s.WhyLiveUnknown = LivenessUnknown, "its pid belongs to another machine or pid namespace, such as a container's"
}
