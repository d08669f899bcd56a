package agent

import (
	"fmt"
	"slices"
	"time"

	"sweep/digest"
	"sweep/resolve/internal/agentlist"
	"sweep/resolve/internal/host"
)

// Named returns the session of a transcript that the user names.
func (f *Finder) Named(src digest.Source, facts digest.Facts) *Session {
	s := &Session{Agent: f.Row.Name, ID: facts.ID, Live: Unknown, By: ByFile, Source: src}
	s.Source.Format, s.Source.Child = facts.Format, facts.Parent != ""
	if f.Row.Named != nil {
		f.Row.Named(f, s, facts)
	}
	return s
}

// Found is what one agent has on the machine.
type Found struct {
	Sessions  []*Session
	Leftovers []Leftover
	Gaps      []Gap
	Looked    []string // folders, whether or not they exist
}

// A Gap is something that could not be read or explained.
type Gap struct{ Name, Why string }

// A LeftoverKind is a kind of thing that outlived its purpose.
type LeftoverKind string

const (
	LeftoverWorker LeftoverKind = "worker"
	LeftoverTmux   LeftoverKind = "tmux"
)

// A Leftover is a team worker or a tmux session that nobody seems to tend.
type Leftover struct {
	Kind           LeftoverKind
	Name, Why, Dir string
}

// A Finder gathers what one agent has.
type Finder struct {
	*host.Host
	Found
	Row   Row
	Since time.Time       // ended sessions are of interest from here on
	List  *agentlist.List // the live agent list, if the user gave one
	ByID  map[string]*Session
}

// NewFinder prepares to find an agent's live sessions, and those that were active after since.
func NewFinder(h *host.Host, row Row, since time.Time, list *agentlist.List) *Finder {
	return &Finder{Host: h, Row: row, Since: since, List: list, ByID: map[string]*Session{}}
}

// FindAll lists the agent's sessions.
func (f *Finder) FindAll() Found {
	f.Row.Find(f)
	f.finish()
	return f.Found
}

// Installed notes a folder as looked at, and reports whether it exists.
func (f *Finder) Installed(dir string) bool {
	f.Looked = append(f.Looked, dir)
	_, err := f.Stat(dir)
	f.Unreadable(err)
	return err == nil
}

func (f *Finder) AddGap(name, format string, args ...any) {
	if gap := (Gap{name, fmt.Sprintf(format, args...)}); !slices.Contains(f.Gaps, gap) {
		f.Gaps = append(f.Gaps, gap)
	}
}

// Unreadable makes a gap of any error but a missing file.
func (f *Finder) Unreadable(err error) {
	if err != nil && !host.IsMissing(err) {
		f.AddGap("", "%v; sessions there are not shown", err)
	}
}

// Add lists a session, or merges it with the row that it already has.
func (f *Finder) Add(s *Session) *Session {
	s.Agent, s.Source.Files, s.Source.Home = f.Row.Name, f.Files, f.Home
	old := f.ByID[s.ID]
	if old == nil || s.ID == "" {
		f.ByID[s.ID], f.Sessions = s, append(f.Sessions, s)
		return s
	}
	if s.Outranks(old) {
		*old, *s = *s, *old
	}
	old.otherRefs, old.Self = append(old.otherRefs, s.Ref), old.Self || s.Self && s.Live != No
	return old
}

// finish explains, once for each cause, why liveness is unknown.
func (f *Finder) finish() {
	var causes []string
	counts := map[string]int{}
	for _, s := range f.Sessions {
		if s.Live == Unknown && s.Doubt != "" {
			counts[s.Doubt]++
			if counts[s.Doubt] == 1 {
				causes = append(causes, s.Doubt)
			}
		}
		s.Self = s.Self || s.PID != 0 && !s.SharedOwner && s.Live == Yes && f.IsAncestor(s.PID, f.PID)
	}
	for _, cause := range causes {
		if counts[cause] == 1 {
			f.AddGap("", "whether 1 session is still running is unknown: %s", cause)
		} else {
			f.AddGap("", "whether %d sessions are still running is unknown: %s", counts[cause], cause)
		}
	}
}

// Entries is Machine.ReadDir, with a gap for a folder that cannot be read.
func (f *Finder) Entries(dir string) []string {
	paths, err := f.ReadDir(dir)
	f.Unreadable(err)
	return paths
}

// Transcripts is Machine.FindTranscripts, with a gap for each folder that cannot be read.
func (f *Finder) Transcripts(dir string, depth int) []host.Transcript {
	found, problems := f.FindTranscripts(dir, depth)
	for _, err := range problems {
		f.Unreadable(err)
	}
	return found
}

func (f *Finder) Recent(t host.Transcript) bool { return t.Modified.After(f.Since) }
