// Package pi finds the sessions of Pi, omp and Gajae Code, whose folders are laid out alike.
package pi

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"sweep/digest"
	"sweep/digest/event"
	"sweep/resolve/agent"
	"sweep/resolve/host"
)

// A finder finds the sessions of one of the three.
type finder struct {
	*agent.Finder
	format event.Format
	files  []host.Transcript            // of top-level sessions, newest first
	beside map[string][]host.Transcript // subagents that lie beside their parent, by the parent's path
	shared bool                         // a variable names a folder that another dialect may use too
	peeks  map[string]event.Digest
}

// newFinder lists the transcripts of an agent's folders and of a flat folder
// of sessions. It returns nil if none of them exists.
func newFinder(f *agent.Finder, agentDirs []string, flatDir string) *finder {
	c := &finder{Finder: f, format: f.Spec.Formats[0], beside: map[string][]host.Transcript{}, peeks: map[string]event.Digest{}}
	isAbsent := func(dir string) bool { return dir == "" || !f.Installed(dir) }
	roots := below(slices.DeleteFunc(slices.Clone(agentDirs), isAbsent), "sessions")
	if !slices.Contains(roots, flatDir) && !isAbsent(flatDir) {
		roots = append(roots, flatDir)
	}
	if len(roots) == 0 {
		return nil
	}
	for _, root := range roots {
		// In a flat folder, a session's children lie one level down.
		holdsSessions := func(dir string) bool { return path.Base(dir) != "subagent-artifacts" && !f.Exists(dir+".jsonl") }
		c.files = append(c.files, f.Transcripts(root, 1, holdsSessions)...)
	}
	c.shared = c.format != digest.Gajae && f.AgentVariable("PI_CODING_AGENT_DIR")+f.AgentVariable("PI_CODING_AGENT_SESSION_DIR") != ""
	c.files = slices.DeleteFunc(c.files, c.setAsideChild)
	slices.SortStableFunc(c.files, host.NewestFirst)
	return c
}

// setAsideChild reports whether a file is the subagent of an extension that writes them beside their
// parents. It has a parent as a fork has, and a name that ends in "#" and the start of its id.
func (f *finder) setAsideChild(t host.Transcript) bool {
	if f.format != digest.Pi || !f.InPeriod(t) || f.peek(t.Path).Base.ID == "" {
		return false
	}
	facts, _ := digest.Names(f.source(t.Path)) // one that is unreadable stays a session
	_, id, _ := strings.Cut(facts.Title, "#")
	if len(id) != 8 || strings.Trim(id, "0123456789abcdef") != "" {
		return false
	}
	parent := path.Base(host.Clean(facts.Base.ID))
	f.beside[parent] = append(f.beside[parent], t)
	return true
}

// sessionDir returns the flat folder of sessions that Pi and omp share a variable for, or nothing.
func sessionDir(m host.Machine) string {
	if m.AgentVariable("PI_CODING_AGENT_SESSION_DIR") == "" {
		return ""
	}
	return m.Folder("PI_CODING_AGENT_SESSION_DIR")
}

func (f *finder) source(file string) event.Source {
	return event.Source{Format: f.format, Files: f.Files, Home: f.Home, Path: file}
}

func (f *finder) peek(file string) event.Digest {
	d, ok := f.peeks[file]
	if !ok {
		src := f.source(file)
		src.Format = digest.Pi  // the header tells the dialect
		d, _ = digest.Peek(src) // reading it again will name any fault
		f.peeks[file] = d
	}
	return d
}

func (f *finder) isOurs(t host.Transcript) bool {
	return !f.shared || f.peek(t.Path).Format == f.format
}

// session starts the session of a file, which need not exist yet.
func (f *finder) session(file string, by agent.TieMethod) *agent.Session {
	d := f.peek(file)
	stem := host.Transcript{Path: file}.Stem()
	_, id, _ := strings.Cut(stem, "_")
	return &agent.Session{Agent: f.Spec.Name, ID: cmp.Or(d.ID, id, stem), Dir: d.Dir, TiedBy: by, Source: f.source(file)}
}

// add lists a session whose liveness is settled, with its children.
func (f *finder) add(s *agent.Session) {
	addChildren(f.Host, s)
	for _, t := range f.beside[path.Base(s.Source.Path)] {
		s.AddChild(f.peek(t.Path).ID, "", t.Path)
	}
	f.Add(s)
}

func (f *finder) addOwned(s *agent.Session, p host.Program) {
	s.SetOwner(p.Process)
	f.add(s)
}

// candidates lists the unclaimed sessions of a folder that were written since one of its processes
// started, newest first. withOlder adds as many older ones as it takes to have one for each process.
func (f *finder) candidates(group []host.Program, withOlder bool) (list []agent.Candidate) {
	dir := group[0].Dir
	for _, t := range f.files {
		isNew := slices.ContainsFunc(group, func(p host.Program) bool { return agent.WrittenSince(t.Modified, p) })
		needsOlder := withOlder && len(list) < len(group)
		if !isNew && !needsOlder {
			break
		}
		// Only an old file needs its folder's name to fit, which spares opening all the others.
		folder := path.Base(host.Parent(t.Path))
		folderMayMatch := isNew || !strings.HasPrefix(folder, "-") || strings.HasSuffix(strings.TrimSuffix(folder, "--"), path.Base(dir))
		if !folderMayMatch || !f.SamePath(f.peek(t.Path).Dir, dir) || !f.isOurs(t) {
			continue
		}
		if s := f.session(t.Path, agent.ByProcess); f.ByID[s.ID] == nil {
			list = append(list, agent.Candidate{Session: s, Created: f.peek(t.Path).Created, Written: t.Modified})
		}
	}
	return list
}

func (f *finder) guess(group []host.Program, withOlder bool) {
	if len(group) == 0 {
		return
	}
	for _, s := range f.Guess(group, f.candidates(group, withOlder)) {
		f.add(s)
	}
}

// addEnded adds the recent files that no process owns. Of two copies of a session, the newer counts.
func (f *finder) addEnded() {
	for _, t := range f.files {
		if !f.InPeriod(t) || !f.isOurs(t) {
			continue
		}
		if s := f.session(t.Path, agent.ByFile); f.ByID[s.ID] == nil {
			f.MarkNoOwner(s)
			f.add(s)
		}
	}
}

// addChildren finds the subagents in the folder that is named after a session's file.
func addChildren(m *host.Host, s *agent.Session) {
	if s.Source.Path == "" {
		return
	}
	files, problems := m.FindTranscripts(strings.TrimSuffix(s.Source.Path, ".jsonl"), 2, nil)
	for _, t := range files {
		stem := t.Stem()
		switch _, id, _ := strings.Cut(stem, "_"); {
		case path.Base(host.Parent(t.Path)) == "tasks":
			s.AddChild(cmp.Or(id, stem), "", t.Path)
		case stem == "session": // one in each run's folder
			child := s.AddChild("", "", t.Path)
			d, _ := digest.Peek(child.Source) // reading it again will name any fault
			child.ID = d.ID
		case !strings.HasPrefix(stem, "__advisor"):
			s.AddChild(s.ID+"."+stem, stem, t.Path)
		}
	}
	for _, err := range problems {
		s.AddChild("", "", "").WhyNoTranscript = err.Error()
	}
}

func completeNamed(f *agent.Finder, s *agent.Session) {
	s.Source.Child = f.Exists(strings.TrimSuffix(host.Parent(s.Source.Path), "/tasks") + ".jsonl")
	addChildren(f.Host, s)
}
