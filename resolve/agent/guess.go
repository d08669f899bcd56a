package agent

import (
	"fmt"
	"slices"
	"time"

	"sweep/digest"
	"sweep/digest/event"
	"sweep/resolve/host"
)

// A Candidate is a session that a process in its folder may own.
type Candidate struct {
	*Session
	Created, Written time.Time
}

// ByFolder groups processes by their working folder. It leaves out those whose folder is unknown.
func (f *Finder) ByFolder(programs []host.Program) (groups [][]host.Program) {
	for _, p := range programs {
		i := slices.IndexFunc(groups, func(group []host.Program) bool { return f.SamePath(group[0].Dir, p.Dir) })
		switch {
		case i >= 0:
			groups[i] = append(groups[i], p)
		case p.Dir != "":
			groups = append(groups, []host.Program{p})
		}
	}
	return groups
}

// Guess marks as live, and as guesses, the candidates that the processes of one folder
// may own, where nothing tells them apart. Candidates come newest first. Beyond one for
// each process, it passes over a session that came to rest before a newer one began.
func (f *Finder) Guess(programs []host.Program, candidates []Candidate) (owned []*Session) {
	if len(programs) == 0 {
		return nil
	}
	programs = slices.SortedFunc(slices.Values(programs), func(a, b host.Program) int { return a.Start.Compare(b.Start) })
	for i, c := range candidates {
		isOutlived := slices.ContainsFunc(candidates[:i], func(newer Candidate) bool { return newer.Created.After(c.Written) })
		if i < len(programs) || !isOutlived || IsOpenOrAsking(c.Session) {
			owned = append(owned, c.Session)
		}
	}
	isOneToOne := len(owned) == 1 && len(programs) == 1
	for _, s := range owned {
		s.SetOwner(programs[0].Process) // the oldest, so that no turn is taken for older than its process
		s.TiedBy, s.SharedOwner = ByProcess, !isOneToOne
		s.WhyUncertain = "a guess: the newest session in the folder of a running " + f.Spec.Commands[0]
		if !isOneToOne {
			s.WhyUncertain = fmt.Sprintf("a guess: nothing tells which of its folder's sessions (%d) is open in which %s (%d)",
				len(owned), f.Spec.Commands[0], len(programs))
		}
	}
	for _, p := range programs[:min(len(programs), len(owned))] {
		f.AccountFor(p.PID)
	}
	return owned
}

// DoubtArguments makes a guess of the tie between a process and the session that its arguments name, if the process may have gone on to another.
// That is a later one of its folder which no other process explains. Such a one is then live too, as a guess. All other ties must have been made.
func (f *Finder) DoubtArguments(p host.Program, named Candidate, others []Candidate) {
	for _, other := range others {
		isLater := other.Written.After(named.Written) && WrittenSince(other.Written, p) && (other.PID == p.PID || f.SamePath(other.Dir, named.Dir))
		isExplained := other.Live == Alive && other.PID != p.PID && !other.SharedOwner
		if !isLater || isExplained {
			continue
		}
		if d, _ := digest.Peek(other.Source); d.Kind == "headless" || d.End.UserExited { // one that is unreadable may be it
			continue
		}
		named.SharedOwner, named.ViewerPID = true, 0
		named.WhyUncertain = "a guess: " + f.Spec.Commands[0] + " was started with this session, and may have gone on to a later one"
		if other.Live != Alive {
			other.SetOwner(p.Process)
			other.TiedBy, other.SharedOwner = ByProcess, true
			other.WhyUncertain = "a guess: " + f.Spec.Commands[0] + " was started with another session, and may have gone on to this one"
		}
	}
}

// IsOpenOrAsking reports whether a session is mid-turn or ends on a question.
func IsOpenOrAsking(s *Session) bool {
	d, err := digest.Read(s.Source, 0)
	return err != nil || d.End.Turn == event.Open || d.End.Closing.Kind == event.Asked
}
