// Package pi finds the sessions of Pi, omp and Gajae Code.
package pi

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"sweep/digest"
	"sweep/resolve/internal/agent"
	"sweep/resolve/internal/host"
)

// finder finds the sessions of Pi, omp or Gajae Code, whose folders are laid out alike.
type finder struct {
	*agent.Finder
	format digest.Format
	flag   string            // the one that resumes
	files  []host.Transcript // newest first
	shared bool              // a variable names a folder that another dialect may use too
	peeks  map[string]digest.Digest
}

// newFinder lists the transcripts of an agent's folders and of a flat folder
// of sessions. It returns nil if none of them exists.
func newFinder(f *agent.Finder, format digest.Format, flag string, agentDirs []string, flatDir string) *finder {
	c := &finder{Finder: f, format: format, flag: flag, peeks: map[string]digest.Digest{}}
	isAbsent := func(dir string) bool { return dir == "" || !f.Installed(dir) }
	roots := below(slices.DeleteFunc(slices.Clone(agentDirs), isAbsent), "sessions")
	if !slices.Contains(roots, flatDir) && !isAbsent(flatDir) {
		roots = append(roots, flatDir)
	}
	if len(roots) == 0 {
		return nil
	}
	for _, root := range roots {
		files := f.Transcripts(root, 1)
		isTop := map[string]bool{}
		for _, t := range files {
			isTop[strings.TrimSuffix(t.Path, ".jsonl")] = true
		}
		// In a flat folder, a session's children lie one level down.
		c.files = append(c.files, slices.DeleteFunc(files, func(t host.Transcript) bool { return isTop[filepath.Dir(t.Path)] })...)
	}
	c.shared = format != digest.Gajae && (f.Setting("PI_CODING_AGENT_DIR") != "" || f.Setting("PI_CODING_AGENT_SESSION_DIR") != "")
	slices.SortStableFunc(c.files, host.NewestFirst)
	return c
}

func sessionDir(m host.Machine) string {
	if m.Setting("PI_CODING_AGENT_SESSION_DIR") == "" {
		return ""
	}
	return m.Folder("PI_CODING_AGENT_SESSION_DIR")
}

func findPi(f *agent.Finder) {
	dir := f.Folder("PI_CODING_AGENT_DIR", ".pi", "agent")
	var settings struct {
		SessionDir string `json:"sessionDir"`
	}
	if f.Exists(dir) && f.ReadJSON(filepath.Join(dir, "settings.json"), &settings) == nil && settings.SessionDir != "" {
		settings.SessionDir = f.Expand(settings.SessionDir)
	}
	c := newFinder(f, digest.Pi, "--session", []string{dir}, cmp.Or(sessionDir(f.Machine), settings.SessionDir))
	if c == nil {
		return
	}
	programs := f.Running("pi", "pi-rpc")
	var unsure []host.Program
	for _, p := range programs {
		if !c.tieByStart(p, programs) {
			unsure = append(unsure, p)
		}
	}
	for _, p := range unsure {
		c.tieByFolder(p, time.Time{})
	}
	c.addEnded()
	for _, s := range f.Sessions {
		s.Self = s.ID == f.Getenv("PI_SESSION_ID") || s.Source.Path == f.Getenv("PI_SESSION_FILE")
		if s.Self && s.Live != agent.Yes { // it runs sweep, so it is alive whatever was guessed
			s.Live = agent.Yes
		}
	}
}

func (c *finder) peek(path string) digest.Digest {
	d, ok := c.peeks[path]
	if !ok {
		d, _ = digest.Peek(digest.Source{Format: digest.Pi, Files: c.Files, Path: path}) // reading it again will name any fault
		c.peeks[path] = d
	}
	return d
}

func (c *finder) isOurs(t host.Transcript) bool {
	return !c.shared || c.peek(t.Path).Format == c.format
}

// session starts the session of a file, which need not exist yet.
func (c *finder) session(path string, by agent.Step) *agent.Session {
	d := c.peek(path)
	_, id, _ := strings.Cut(host.Transcript{Path: path}.Stem(), "_")
	s := &agent.Session{Agent: c.Row.Name, ID: cmp.Or(d.ID, id), Dir: d.Dir, By: by, ResumeArgs: []string{c.flag, path}}
	s.Source = digest.Source{Format: c.format, Files: c.Files, Path: path}
	return s
}

func (c *finder) addHeld(s *agent.Session, p host.Program) {
	s.HeldBy(p.Process)
	addChildren(c.Machine, s)
	c.Add(s)
}

// inFolder lists the files of a process's folder that no process holds yet, newest first.
func (c *finder) inFolder(p host.Program) (files []host.Transcript) {
	dir := c.Table.Dir(p.PID)
	// Only an old file needs its folder's name to fit, which spares opening all the others.
	name := filepath.Base(dir)
	for _, t := range c.files {
		fits := t.Modified.After(p.Start.Add(-host.ClockSlack)) || strings.HasSuffix(strings.TrimSuffix(filepath.Dir(t.Path), "--"), name) ||
			!strings.HasPrefix(filepath.Base(filepath.Dir(t.Path)), "-") && len(files) == 0
		if fits && dir != "" && c.peek(t.Path).Dir == dir && c.isOurs(t) && c.ByID[c.peek(t.Path).ID] == nil {
			files = append(files, t)
			if t.Modified.Before(p.Start) {
				break
			}
		}
	}
	return files
}

// tieByStart ties a Pi process to the file that was begun as it started, unless a newer one may have taken over.
func (c *finder) tieByStart(p host.Program, all []host.Program) bool {
	const startUp = 15 * time.Second
	begunWith := func(t host.Transcript, p host.Program) bool {
		delay := c.peek(t.Path).Created.Sub(p.Start)
		return delay > -host.ClockSlack && delay < startUp
	}
	files := c.inFolder(p)
	for _, t := range files {
		isAnothers := slices.ContainsFunc(all, func(other host.Program) bool {
			return other.PID != p.PID && c.Table.Dir(other.PID) == c.Table.Dir(p.PID) && begunWith(t, other)
		})
		if begunWith(t, p) && !isAnothers {
			c.addHeld(c.session(t.Path, agent.ByProcess), p)
			return true
		}
		if !isAnothers {
			break
		}
	}
	return false
}

// tieByFolder guesses that a process holds the newest session of its folder, if that was written after since.
func (c *finder) tieByFolder(p host.Program, since time.Time) {
	files := c.inFolder(p)
	if len(files) == 0 || files[0].Modified.Before(since) {
		c.Unmapped(p, "nothing may have been typed yet, or its sessions are kept elsewhere")
		return
	}
	s := c.session(files[0].Path, agent.ByProcess)
	s.Uncertain = fmt.Sprintf("a guess: the newest session in the folder of a running %s", c.Row.Commands[0])
	c.addHeld(s, p)
}

// addEnded adds the recent files that no process holds. Of two copies of a session, the newer counts.
func (c *finder) addEnded() {
	for _, t := range c.files {
		if !c.Recent(t) || !c.isOurs(t) {
			continue
		}
		if s := c.session(t.Path, agent.ByFile); c.ByID[s.ID] == nil || s.ID == "" {
			c.Unheld(s)
			addChildren(c.Machine, s)
			c.Add(s)
		}
	}
}

// addChildren finds omp's and Gajae Code's children, and those of pi-subagents one folder further down.
func addChildren(m host.Machine, s *agent.Session) {
	if s.Source.Path == "" {
		return
	}
	files, problems := m.FindTranscripts(strings.TrimSuffix(s.Source.Path, ".jsonl"), 2)
	for _, t := range files {
		stem := t.Stem()
		if _, id, _ := strings.Cut(stem, "_"); filepath.Base(filepath.Dir(t.Path)) == "tasks" {
			s.AddChild(cmp.Or(id, stem), "", t.Path)
		} else if !strings.HasPrefix(stem, "__advisor") {
			s.AddChild(s.ID+"."+stem, stem, t.Path)
		}
	}
	for _, err := range problems {
		s.AddChild("", "", "").Missing = err.Error()
	}
}

// PiRow is Pi's row in the table of agents.
func PiRow() agent.Row {
	return agent.Row{Name: "pi", Commands: []string{"pi", "pi-rpc"}, Formats: []digest.Format{digest.Pi}, Find: findPi, Named: completeNamed}
}

func completeNamed(f *agent.Finder, s *agent.Session, _ digest.Facts) {
	s.Source.Child = f.Exists(strings.TrimSuffix(filepath.Dir(s.Source.Path), string(filepath.Separator)+"tasks") + ".jsonl")
	addChildren(f.Machine, s)
}
