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
		if i < len(programs) || !isOutlived || isOpenOrAsking(c.Session) {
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

// isOpenOrAsking reports whether a session is mid-turn or ends on a question.
func isOpenOrAsking(s *Session) bool {
	d, err := digest.Read(s.Source, 0)
	return err != nil || d.End.Turn == event.Open || d.End.Closing.Kind == event.Asked
}
