package agent

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"sweep/digest/event"
	"sweep/resolve/agentlist"
	"sweep/resolve/git"
	"sweep/resolve/host"
	"sweep/resolve/host/proc"
)

// A Finder gathers what one agent has.
type Finder struct {
	*host.Host
	Git  *git.Client
	Spec Spec
	Period
	List *agentlist.List // the live agent list, if the user gave one

	Sessions        []*Session
	ByID            map[string]*Session
	Leftovers       []Leftover
	Gaps            []Gap
	SearchedFolders []string // folders, whether or not they exist

	accountedFor map[int]bool // pids that need no session of their own
}

// A Period says which of the sessions that have ended are looked for.
type Period struct {
	Since time.Time // all that were written to after this
	// RecentSince is no earlier. A session that was last written to before it is Older: it gets no row, and is of interest only for its work.
	RecentSince time.Time
}

// A Gap is something that could not be read or explained.
type Gap struct {
	Name, Why string
	Unquoted  Wording // the same, with no word from a conversation
}

// A Wording is a name and a reason.
type Wording struct{ Name, Why string }

// A LeftoverKind is a kind of thing that outlived its purpose.
type LeftoverKind string

// The kinds of leftover.
const (
	LeftoverWorker  LeftoverKind = "worker"
	LeftoverProcess LeftoverKind = "process"
	LeftoverTmux    LeftoverKind = "tmux"
)

// A Leftover is a team worker or a tmux session that nobody seems to tend.
type Leftover struct {
	Kind           LeftoverKind
	Name, Why, Dir string
	Unquoted       Wording // the same, with no word from a conversation
}

// NewFinder prepares to find an agent's live sessions, and those of a period that have ended.
func NewFinder(g *git.Client, spec Spec, period Period, list *agentlist.List) *Finder {
	return &Finder{Host: g.Host, Git: g, Spec: spec, Period: period, List: list, ByID: map[string]*Session{}, accountedFor: map[int]bool{}}
}

// FindAll lists the agent's sessions, and makes a gap of each process that none accounts for.
// If the agent's finder panics, what it had found stands.
func (f *Finder) FindAll() {
	defer func() {
		if fault := recover(); fault != nil {
			f.AddGap("", "not all of its sessions could be listed: a fault in sweep stopped it: %v", fault)
		}
		f.markOlder()
		f.reportUnaccounted()
		f.reportUnknownLiveness()
		f.markOwners()
		for _, s := range f.Sessions {
			s.setFinder(f)
		}
	}()
	f.Spec.Find(f)
}

// SessionInFile returns the session of a transcript that the user names.
func (f *Finder) SessionInFile(src event.Source, facts event.Facts) *Session {
	s := &Session{Agent: f.Spec.Name, ID: facts.ID, Live: LivenessUnknown, TiedBy: ByFile, Source: src}
	s.Source.Format, s.Source.Child = facts.Format, facts.Parent != ""
	if f.Spec.CompleteFromFile != nil {
		f.Spec.CompleteFromFile(f, s)
	}
	s.setFinder(f)
	return s
}

// Installed notes a folder as looked at, and reports whether it exists.
func (f *Finder) Installed(dir string) bool {
	f.SearchedFolders = append(f.SearchedFolders, dir)
	_, err := f.Stat(dir)
	f.AddGapIfUnreadable(err)
	return err == nil
}

// AddGap notes something that could not be read. The reason must quote no conversation; the name may.
func (f *Finder) AddGap(name, format string, args ...any) {
	why := fmt.Sprintf(format, args...)
	f.AddWordedGap(Gap{Name: name, Why: why, Unquoted: Wording{Why: why}})
}

// AddWordedGap notes a gap that has its own form without quotes.
func (f *Finder) AddWordedGap(gap Gap) {
	if !slices.Contains(f.Gaps, gap) {
		f.Gaps = append(f.Gaps, gap)
	}
}

// AddGapIfUnreadable makes a gap of any error but a missing file.
func (f *Finder) AddGapIfUnreadable(err error) {
	if err != nil && !host.IsMissing(err) {
		f.AddGap("", "%v; sessions there are not shown", err)
	}
}

// Entries lists the paths in a folder, with a gap if it cannot be read.
func (f *Finder) Entries(dir string) []string {
	paths, err := f.ReadDir(dir)
	f.AddGapIfUnreadable(err)
	return paths
}

// Transcripts is Host.FindTranscripts, with a gap for each folder that cannot be read.
func (f *Finder) Transcripts(dir string, depth int, enter func(folder string) bool) []host.Transcript {
	found, problems := f.FindTranscripts(dir, depth, enter)
	for _, err := range problems {
		f.AddGapIfUnreadable(err)
	}
	return found
}

// InPeriod reports whether a transcript was written to since the period began.
func (f *Finder) InPeriod(t host.Transcript) bool { return t.Modified.After(f.Since) }

// Add lists a session, or merges it into the listed one with the same id. It returns the one that is listed.
func (f *Finder) Add(s *Session) *Session {
	s.Agent, s.Dir = f.Spec.Name, host.Clean(s.Dir)
	s.Source.Files, s.Source.Home = f.Files, f.Home
	f.AccountFor(s.PID)
	old := f.ByID[s.ID]
	if old == nil || s.ID == "" {
		f.ByID[s.ID], f.Sessions = s, append(f.Sessions, s)
		return s
	}
	if s.Outranks(old) {
		*old, *s = *s, *old
	}
	old.OtherRefs = append(old.OtherRefs, s.Ref)
	if s.Self && s.Live != Dead {
		old.Self = true
	}
	return old
}

// IsCaller reports whether one of these variables of sweep's own environment has this value.
func (f *Finder) IsCaller(value string, variables ...string) bool {
	return value != "" && slices.ContainsFunc(variables, func(name string) bool { return f.Getenv(name) == value })
}

// markOlder marks the sessions that nothing ties to a process, and whose file has not been written to lately.
// A finder whose sessions have no file of their own marks those itself.
func (f *Finder) markOlder() {
	for _, s := range f.Sessions {
		isUntied := s.Live == Dead || s.Live == LivenessUnknown && s.TiedBy == ByFile
		if isUntied && s.Source.Path != "" && s.Source.Store == nil {
			if s.FileModified.IsZero() {
				s.FileModified = f.Modified(s.Source.Path)
			}
			s.Older = s.Older || !s.FileModified.IsZero() && !s.FileModified.After(f.RecentSince)
		}
		if s.Listed || s.Live == Alive {
			s.Older = false
		}
	}
}

// reportUnknownLiveness explains, once for each cause, why liveness is unknown.
func (f *Finder) reportUnknownLiveness() {
	counts := map[string]int{}
	for _, s := range f.Sessions {
		if s.Live == LivenessUnknown && s.WhyLiveUnknown != "" && !s.Older {
			counts[s.WhyLiveUnknown]++
		}
	}
	for _, cause := range slices.Sorted(maps.Keys(counts)) {
		if counts[cause] == 1 {
			f.AddGap("", "whether 1 session is still running is unknown: %s", cause)
		} else {
			f.AddGap("", "whether %d sessions are still running is unknown: %s", counts[cause], cause)
		}
	}
}

// markOwners finds the processes that own several sessions, and the session that runs sweep.
func (f *Finder) markOwners() {
	owned := map[int]int{}
	for _, s := range f.Sessions {
		owned[s.PID]++
	}
	for _, s := range f.Sessions {
		s.SharedOwner = s.SharedOwner || owned[s.PID] > 1
		isSoleOwner := s.Live == Alive && s.PID != 0 && !s.SharedOwner
		if isSoleOwner && f.IsAncestor(s.PID, f.PID) {
			s.Self = true
		}
		for _, member := range append([]*Session{s}, s.Children...) {
			member.StartWasRecorded = member.StartWasRecorded || f.System() != proc.Linux
		}
	}
}
