package resolve

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"sweep/digest"
	"sweep/resolve/internal/pane"
)

// claudeFinder finds Claude Code's sessions: from its registry, its background
// jobs, its recent transcripts and, if there is one, the agent list.
type claudeFinder struct {
	*finder
	root       string
	index      map[string][]transcript // by session id
	incomplete bool                    // a project folder could not be read
	registered map[int]bool            // pids
}

// A registryEntry is sessions/<pid>.json.
type registryEntry struct {
	PID         int             `json:"pid"`
	SessionID   string          `json:"sessionId"`
	Dir         string          `json:"cwd"`
	StartedAt   int64           `json:"startedAt"`
	ProcStart   json.RawMessage `json:"procStart"`
	ProcStartFt json.RawMessage `json:"procStartFt"`
	PIDDomain   string          `json:"pidDomain"`
	Kind        string          `json:"kind"`
	Entrypoint  string          `json:"entrypoint"`
	Tmux        string          `json:"tmux"`
	Socket      string          `json:"messagingSocketPath"`
	Name        string          `json:"name"`
	Status      string          `json:"status"`
	WaitingFor  string          `json:"waitingFor"`
	StatusAt    int64           `json:"statusUpdatedAt"`
	UpdatedAt   int64           `json:"updatedAt"`
	PromptedAt  int64           `json:"promptedAt"`
}

func findClaude(f *finder) {
	c := &claudeFinder{finder: f, root: f.m.folder("CLAUDE_CONFIG_DIR", ".claude"), registered: map[int]bool{}}
	if f.installed(c.root) {
		c.indexTranscripts()
		c.readRegistry()
		c.readJobs()
		c.addUnregistered()
	}
	if id := f.m.getenv("CLAUDE_CODE_SESSION_ID"); id != "" && f.byID[id] != nil && f.byID[id].Live != No {
		f.byID[id].Self = true
	}
	if f.list != nil {
		c.applyList(f.list.list)
	}
	for _, s := range f.Sessions {
		s.resume, s.resumeEnv = []string{"--resume", s.ID}, f.m.moved("CLAUDE_CONFIG_DIR")
		addClaudeChildren(f.m, s)
	}
}

func (c *claudeFinder) indexTranscripts() {
	gaps := len(c.Gaps)
	c.index = map[string][]transcript{}
	for _, t := range c.transcripts(filepath.Join(c.root, "projects"), 1) {
		if id := t.stem(); !strings.HasPrefix(id, "agent-") { // 2.0 kept subagents beside their parents
			c.index[id] = append(c.index[id], t)
		}
	}
	c.incomplete = len(c.Gaps) > gaps
}

// transcriptOf finds a session's file in any project folder, for it moves with the session's worktree.
func (c *claudeFinder) transcriptOf(id string) (transcript, bool) {
	files := c.index[id]
	if len(files) > 1 {
		slices.SortFunc(files, newestFirst)
		for _, t := range files {
			if d, err := digest.Peek(c.source(t.path)); err == nil && d.End.Turn != digest.NoTurn {
				return t, true
			}
		}
	}
	if len(files) == 0 {
		return transcript{}, false
	}
	return files[0], true
}

func (c *claudeFinder) source(path string) digest.Source {
	return digest.Source{Format: digest.Claude, Files: c.m.Files, Path: path}
}

// attach gives a session its transcript, and reports whether there is one.
func (c *claudeFinder) attach(s *Session) bool {
	t, ok := c.transcriptOf(s.ID)
	if !ok {
		return false
	}
	s.Source, s.Missing = c.source(t.path), ""
	s.Source.Dir, s.Source.TaskDir = s.Dir, filepath.Join(c.root, "tasks", s.ID)
	id := s.ID
	s.relocate = func() string {
		folders, _ := c.m.entries(filepath.Join(c.root, "projects"))
		for _, folder := range folders {
			if path := filepath.Join(folder, id+".jsonl"); c.m.exists(path) {
				return path
			}
		}
		return ""
	}
	return true
}

func (c *claudeFinder) readRegistry() {
	for _, path := range c.entries(filepath.Join(c.root, "sessions")) {
		// Nothing else in this folder is opened: the files beside these hold keys.
		stem, isJSON := strings.CutSuffix(filepath.Base(path), ".json")
		pid, err := strconv.ParseUint(stem, 10, 31)
		if !isJSON || err != nil {
			continue
		}
		var e registryEntry
		if err = c.m.readJSON(path, &e); err != nil && !isMissing(err) { // it is rewritten in place
			time.Sleep(2 * time.Millisecond)
			err = c.m.readJSON(path, &e)
		}
		switch e.PID = int(pid); {
		case isMissing(err):
		case e.Kind == "daemon" || e.Kind == "daemon-worker":
			c.registered[e.PID] = true
		case err != nil:
			c.addBroken(e, "its registry entry is broken: "+err.Error())
		case !isID(e.SessionID):
			c.addBroken(e, "its registry entry "+path+" has no usable session id")
		default:
			c.addRegistered(e)
		}
	}
}

func (c *claudeFinder) fromEntry(e registryEntry) *Session {
	s := &Session{Name: e.Name, Dir: e.Dir, Kind: claudeKind(e.Kind), By: byRegistry}
	if s.Kind == "interactive" && e.Entrypoint == "sdk-cli" {
		s.Kind = "headless"
	}
	if e.Socket != "" {
		sum := sha256.Sum256([]byte("session:" + e.Socket))
		s.Ref = hex.EncodeToString(sum[:3])
	}
	stamp := e.ProcStartFt
	if stamp == nil {
		stamp = e.ProcStart
	}
	if e.PIDDomain != "" && !strings.EqualFold(e.PIDDomain, c.table.Domain()) {
		s.Live, s.doubt = Unknown, "its pid belongs to another machine or pid namespace, such as a container's"
	} else {
		c.own(s, e.PID, strings.Trim(string(stamp), `"`), fromMillis(e.StartedAt))
	}
	if s.Live != No {
		c.registered[e.PID] = true
		s.Hint = claudeHint(e.Status, e.WaitingFor)
		s.Hint.Since = fromMillis(max(e.StatusAt, e.StartedAt))
		if e.StatusAt == 0 {
			s.Hint.Since = fromMillis(max(e.UpdatedAt, e.StartedAt))
		}
		s.Self = s.Live == Yes && strconv.Itoa(e.PID) == c.m.getenv("CLAUDE_PID")
	}
	if i := strings.LastIndex(e.Tmux, ".%"); i >= 0 {
		s.paneID = e.Tmux[i+1:]
	}
	// A background or headless session inherits a pane that shows something else.
	s.sharedOwner = s.Kind == "background"
	if s.Kind == "interactive" {
		s.probe = c.readPane
	}
	return s
}

func (c *claudeFinder) addBroken(e registryEntry, why string) {
	s := c.fromEntry(e)
	if s.Name == "" {
		s.Name = "pid " + strconv.Itoa(e.PID)
	}
	if s.Live == No {
		c.gap(s.Name, "%s; its process is gone", why)
		return
	}
	if s.By, s.Missing = Unresolved, why; s.Dir == "" {
		s.Dir = c.table.Dir(e.PID)
	}
	c.add(s)
}

func (c *claudeFinder) addRegistered(e registryEntry) {
	s := c.fromEntry(e)
	s.ID = e.SessionID
	found := c.attach(s)
	// The file appears with the first message.
	s.Typed = e.PromptedAt != 0 || s.Hint.Status == Busy || s.Hint.Status == Blocked && s.Hint.Wait.Kind != digest.Dialog
	switch {
	case found:
	case s.Live == No:
		if s.Typed && fromMillis(max(e.PromptedAt, e.UpdatedAt)).After(c.since) {
			c.gap(s.Name, "its process is gone, and its transcript was not found")
		}
		return
	case c.incomplete:
		s.By, s.Missing = Unresolved, "its transcript was not found, but not every project folder could be read"
	case s.Typed:
		s.By, s.Missing = Unresolved, "no transcript with its session id is under "+filepath.Join(c.root, "projects")
	}
	c.add(s)
}

func claudeKind(kind string) string {
	switch kind {
	case "bg":
		return "background"
	case "remote control":
		return "remote"
	case "":
		return "interactive"
	}
	return kind
}

func claudeHint(status, waitingFor string) Hint {
	h := Hint{Status: map[string]Status{"busy": Busy, "running": Busy, "idle": Idle, "shell": Shell, "waiting": Blocked, "offline": Offline}[status]}
	switch {
	case h.Status != Blocked:
	case waitingFor == "input needed":
		h.Wait.Kind = digest.Question
	case waitingFor == "dialog open":
		h.Wait.Kind = digest.Dialog
	default: // "permission prompt" also stands for a plan and, in older versions, a question
		h.Wait.Kind, h.vague = digest.Permission, true
	}
	return h
}

// addUnregistered adds the recent transcripts that no registry entry names, and the processes that have none.
func (c *claudeFinder) addUnregistered() {
	unmappedDirs := map[string]bool{}
	for _, p := range c.running("claude") {
		if !c.registered[p.PID] && !isClaudeHelper(p) {
			unmappedDirs[c.table.Dir(p.PID)] = true
			if c.list == nil {
				c.unmapped(p, "it may be at a start-up dialog, too old to register, or using another CLAUDE_CONFIG_DIR")
			}
		}
	}
	var ids []string
	for id, files := range c.index {
		if c.byID[id] == nil && slices.ContainsFunc(files, c.recent) {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	for _, id := range ids {
		s := &Session{ID: id, Live: No, By: byFile} // a clean exit or a hang-up removes the registry entry
		c.attach(s)
		if len(unmappedDirs) > 0 {
			if d, _ := digest.Peek(s.Source); d.Dir != "" && unmappedDirs[d.Dir] && d.End.Turn == digest.Open {
				s.Live, s.doubt = Unknown, "a process with no registry entry runs in the same folder"
			}
		}
		c.add(s)
	}
}

func isClaudeHelper(p program) bool {
	return p.isSubcommand("daemon agents attach logs mcp remote-control rc bridge update install doctor plugin auth setup-token") ||
		slices.ContainsFunc(p.args, func(arg string) bool {
			return !strings.Contains(arg, " ") && (strings.Contains(arg, "pty-host") || strings.Contains(arg, "spare") ||
				strings.HasPrefix(arg, "--daemon") || strings.HasSuffix(arg, "native-host") || strings.HasSuffix(arg, "-mcp") ||
				strings.HasPrefix(arg, "--type="))
		})
}

// readPane quotes a prompt from the screen when the transcript lacks it, as it often does until the user answers.
func (c *claudeFinder) readPane(s *Session, d digest.Digest) {
	onDisk := len(d.End.Likely.Prompts) > 0 && s.Hint.Fits(d.End.Likely)
	if s.Hint.Status != Blocked || onDisk {
		return
	}
	if p, ok := c.paneOf(s); ok {
		if wait := pane.Read(c.m.tmux(p.socket, "capture-pane", "-p", "-J", "-t", p.id)); wait.Kind != "" {
			if s.Hint.Wait.Kind == digest.Dialog {
				wait.Kind = digest.Dialog
			}
			s.Hint.Wait, s.Hint.vague = wait, false
		}
	}
}

func addClaudeChildren(m Machine, s *Session) {
	if s.Source.Path == "" {
		return
	}
	files, problems := m.transcripts(filepath.Join(strings.TrimSuffix(s.Source.Path, ".jsonl"), "subagents"), 2)
	for _, t := range files {
		id, ok := strings.CutPrefix(t.stem(), "agent-")
		if !ok || strings.HasPrefix(id, "acompact-") || strings.HasPrefix(id, "aprompt_suggestion-") {
			continue
		}
		var meta struct {
			Description string `json:"description"`
			Finished    bool   `json:"finished"`
		}
		_ = m.readJSON(strings.TrimSuffix(t.path, ".jsonl")+".meta.json", &meta) // older versions write none
		if child := s.child(id, meta.Description, t.path); meta.Finished {
			child.Hint.Status = Stopped
		}
	}
	for _, err := range problems {
		s.child("", "", "").Missing = err.Error()
	}
}
