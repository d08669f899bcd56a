package resolve

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"sweep/digest"
)

// piFinder finds the sessions of Pi, omp or Gajae Code, whose folders are laid out alike.
type piFinder struct {
	*finder
	format digest.Format
	flag   string       // the one that resumes
	files  []transcript // newest first
	shared bool         // a variable names a folder that another dialect may use too
	peeks  map[string]digest.Digest
}

// newPiFinder lists the transcripts of an agent's folders and of a flat folder
// of sessions. It returns nil if none of them exists.
func newPiFinder(f *finder, format digest.Format, flag string, agentDirs []string, flatDir string) *piFinder {
	c := &piFinder{finder: f, format: format, flag: flag, peeks: map[string]digest.Digest{}}
	isAbsent := func(dir string) bool { return dir == "" || !f.installed(dir) }
	roots := below(slices.DeleteFunc(slices.Clone(agentDirs), isAbsent), "sessions")
	if !slices.Contains(roots, flatDir) && !isAbsent(flatDir) {
		roots = append(roots, flatDir)
	}
	if len(roots) == 0 {
		return nil
	}
	for _, root := range roots {
		files := f.transcripts(root, 1)
		isTop := map[string]bool{}
		for _, t := range files {
			isTop[strings.TrimSuffix(t.path, ".jsonl")] = true
		}
		// In a flat folder, a session's children lie one level down.
		c.files = append(c.files, slices.DeleteFunc(files, func(t transcript) bool { return isTop[filepath.Dir(t.path)] })...)
	}
	c.shared = format != digest.Gajae && (f.m.setting("PI_CODING_AGENT_DIR") != "" || f.m.setting("PI_CODING_AGENT_SESSION_DIR") != "")
	slices.SortStableFunc(c.files, newestFirst)
	return c
}

func (m Machine) piSessionDir() string {
	if m.setting("PI_CODING_AGENT_SESSION_DIR") == "" {
		return ""
	}
	return m.folder("PI_CODING_AGENT_SESSION_DIR")
}

func findPi(f *finder) {
	dir := f.m.folder("PI_CODING_AGENT_DIR", ".pi", "agent")
	var settings struct {
		SessionDir string `json:"sessionDir"`
	}
	if f.m.exists(dir) && f.m.readJSON(filepath.Join(dir, "settings.json"), &settings) == nil && settings.SessionDir != "" {
		settings.SessionDir = f.m.expand(settings.SessionDir)
	}
	c := newPiFinder(f, digest.Pi, "--session", []string{dir}, cmp.Or(f.m.piSessionDir(), settings.SessionDir))
	if c == nil {
		return
	}
	programs := f.running("pi", "pi-rpc")
	var unsure []program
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
		s.Self = s.ID == f.m.getenv("PI_SESSION_ID") || s.Source.Path == f.m.getenv("PI_SESSION_FILE")
		if s.Self && s.Live != Yes { // it runs sweep, so it is alive whatever was guessed
			s.Live = Yes
		}
	}
}

func (c *piFinder) peek(path string) digest.Digest {
	d, ok := c.peeks[path]
	if !ok {
		d, _ = digest.Peek(digest.Source{Format: digest.Pi, Files: c.m.Files, Path: path}) // reading it again will name any fault
		c.peeks[path] = d
	}
	return d
}

func (c *piFinder) isOurs(t transcript) bool { return !c.shared || c.peek(t.path).Format == c.format }

// session starts the session of a file, which need not exist yet.
func (c *piFinder) session(path string, by Step) *Session {
	d := c.peek(path)
	_, id, _ := strings.Cut(transcript{path: path}.stem(), "_")
	s := &Session{Agent: c.agent.name, ID: cmp.Or(d.ID, id), Dir: d.Dir, By: by, resume: []string{c.flag, path}}
	s.Source = digest.Source{Format: c.format, Files: c.m.Files, Path: path}
	return s
}

func (c *piFinder) addHeld(s *Session, p program) {
	s.heldBy(p.Process)
	addPiChildren(c.m, s)
	c.add(s)
}

// inFolder lists the files of a process's folder that no process holds yet, newest first.
func (c *piFinder) inFolder(p program) (files []transcript) {
	dir := c.table.Dir(p.PID)
	// Only an old file needs its folder's name to fit, which spares opening all the others.
	name := filepath.Base(dir)
	for _, t := range c.files {
		fits := t.modified.After(p.Start.Add(-clockSlack)) || strings.HasSuffix(strings.TrimSuffix(filepath.Dir(t.path), "--"), name) ||
			!strings.HasPrefix(filepath.Base(filepath.Dir(t.path)), "-") && len(files) == 0
		if fits && dir != "" && c.peek(t.path).Dir == dir && c.isOurs(t) && c.byID[c.peek(t.path).ID] == nil {
			if files = append(files, t); t.modified.Before(p.Start) {
				break
			}
		}
	}
	return files
}

// tieByStart ties a Pi process to the file that was begun as it started, unless a newer one may have taken over.
func (c *piFinder) tieByStart(p program, all []program) bool {
	const startUp = 15 * time.Second
	begunWith := func(t transcript, p program) bool {
		delay := c.peek(t.path).Created.Sub(p.Start)
		return delay > -clockSlack && delay < startUp
	}
	files := c.inFolder(p)
	for _, t := range files {
		isAnothers := slices.ContainsFunc(all, func(other program) bool {
			return other.PID != p.PID && c.table.Dir(other.PID) == c.table.Dir(p.PID) && begunWith(t, other)
		})
		if begunWith(t, p) && !isAnothers {
			c.addHeld(c.session(t.path, byProcess), p)
			return true
		}
		if !isAnothers {
			break
		}
	}
	return false
}

// tieByFolder guesses that a process holds the newest session of its folder, if that was written after since.
func (c *piFinder) tieByFolder(p program, since time.Time) {
	files := c.inFolder(p)
	if len(files) == 0 || files[0].modified.Before(since) {
		c.unmapped(p, "nothing may have been typed yet, or its sessions are kept elsewhere")
		return
	}
	s := c.session(files[0].path, byProcess)
	s.Uncertain = fmt.Sprintf("a guess: the newest session in the folder of a running %s", c.agent.program)
	c.addHeld(s, p)
}

// addEnded adds the recent files that no process holds. Of two copies of a session, the newer counts.
func (c *piFinder) addEnded() {
	for _, t := range c.files {
		if !c.recent(t) || !c.isOurs(t) {
			continue
		}
		if s := c.session(t.path, byFile); c.byID[s.ID] == nil || s.ID == "" {
			c.disown(s)
			addPiChildren(c.m, s)
			c.add(s)
		}
	}
}

// addPiChildren finds omp's and Gajae Code's children, and those of pi-subagents one folder further down.
func addPiChildren(m Machine, s *Session) {
	if s.Source.Path == "" {
		return
	}
	files, problems := m.transcripts(strings.TrimSuffix(s.Source.Path, ".jsonl"), 2)
	for _, t := range files {
		stem := t.stem()
		if _, id, _ := strings.Cut(stem, "_"); filepath.Base(filepath.Dir(t.path)) == "tasks" {
			s.child(cmp.Or(id, stem), "", t.path)
		} else if !strings.HasPrefix(stem, "__advisor") {
			s.child(s.ID+"."+stem, stem, t.path)
		}
	}
	for _, err := range problems {
		s.child("", "", "").Missing = err.Error()
	}
}
