// Package claude finds the sessions of Claude Code.
package claude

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
	"sweep/resolve/internal/agent"
	"sweep/resolve/internal/agent/claude/screen"
	"sweep/resolve/internal/host"
)

// finder finds Claude Code's sessions: from its registry, its background
// jobs, its recent transcripts and, if there is one, the agent list.
type finder struct {
	*agent.Finder
	root       string
	index      map[string][]host.Transcript // by session id
	incomplete bool                         // a project folder could not be read
	registered map[int]bool                 // pids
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

func find(f *agent.Finder) {
	c := &finder{Finder: f, root: f.Folder("CLAUDE_CONFIG_DIR", ".claude"), registered: map[int]bool{}}
	if f.Installed(c.root) {
		c.indexTranscripts()
		c.readRegistry()
		c.readJobs()
		c.addUnregistered()
	}
	if id := f.Getenv("CLAUDE_CODE_SESSION_ID"); id != "" && f.ByID[id] != nil && f.ByID[id].Live != agent.No {
		f.ByID[id].Self = true
	}
	if f.List != nil {
		c.applyList(*f.List)
	}
	for _, s := range f.Sessions {
		s.ResumeArgs, s.ResumeEnv = []string{"--resume", s.ID}, f.Moved("CLAUDE_CONFIG_DIR")
		addChildren(f.Machine, s)
	}
}

func (c *finder) indexTranscripts() {
	gaps := len(c.Gaps)
	c.index = map[string][]host.Transcript{}
	for _, t := range c.Transcripts(filepath.Join(c.root, "projects"), 1) {
		if id := t.Stem(); !strings.HasPrefix(id, "agent-") { // 2.0 kept subagents beside their parents
			c.index[id] = append(c.index[id], t)
		}
	}
	c.incomplete = len(c.Gaps) > gaps
}

// transcriptOf finds a session's file in any project folder, for it moves with the session's worktree.
func (c *finder) transcriptOf(id string) (host.Transcript, bool) {
	files := c.index[id]
	if len(files) > 1 {
		slices.SortFunc(files, host.NewestFirst)
		for _, t := range files {
			if d, err := digest.Peek(c.source(t.Path)); err == nil && d.End.Turn != digest.NoTurn {
				return t, true
			}
		}
	}
	if len(files) == 0 {
		return host.Transcript{}, false
	}
	return files[0], true
}

func (c *finder) source(path string) digest.Source {
	return digest.Source{Format: digest.Claude, Files: c.Files, Path: path}
}

// attach gives a session its transcript, and reports whether there is one.
func (c *finder) attach(s *agent.Session) bool {
	t, ok := c.transcriptOf(s.ID)
	if !ok {
		return false
	}
	s.Source, s.Missing = c.source(t.Path), ""
	s.Source.Dir, s.Source.TaskDir = s.Dir, filepath.Join(c.root, "tasks", s.ID)
	id := s.ID
	s.Relocator = func() string {
		folders, _ := c.ReadDir(filepath.Join(c.root, "projects"))
		for _, folder := range folders {
			if path := filepath.Join(folder, id+".jsonl"); c.Exists(path) {
				return path
			}
		}
		return ""
	}
	return true
}

func (c *finder) readRegistry() {
	for _, path := range c.Entries(filepath.Join(c.root, "sessions")) {
		// Nothing else in this folder is opened: the files beside these hold keys.
		stem, isJSON := strings.CutSuffix(filepath.Base(path), ".json")
		pid, err := strconv.ParseUint(stem, 10, 31)
		if !isJSON || err != nil {
			continue
		}
		var e registryEntry
		if err = c.ReadJSON(path, &e); err != nil && !host.IsMissing(err) { // it is rewritten in place
			time.Sleep(2 * time.Millisecond)
			err = c.ReadJSON(path, &e)
		}
		e.PID = int(pid)
		switch {
		case host.IsMissing(err):
		case e.Kind == "daemon" || e.Kind == "daemon-worker":
			c.registered[e.PID] = true
		case err != nil:
			c.addBroken(e, "its registry entry is broken: "+err.Error())
		case !agent.IsID(e.SessionID):
			c.addBroken(e, "its registry entry "+path+" has no usable session id")
		default:
			c.addRegistered(e)
		}
	}
}

func (c *finder) fromEntry(e registryEntry) *agent.Session {
	s := &agent.Session{Name: e.Name, Dir: e.Dir, Kind: kindOf(e.Kind), By: agent.ByRegistry}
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
	if e.PIDDomain != "" && !strings.EqualFold(e.PIDDomain, c.Table.Domain()) {
		s.Live, s.Doubt = agent.Unknown, "its pid belongs to another machine or pid namespace, such as a container's"
	} else {
		c.CheckOwner(s, e.PID, strings.Trim(string(stamp), `"`), host.FromMillis(e.StartedAt))
	}
	if s.Live != agent.No {
		c.registered[e.PID] = true
		s.Hint = hintOf(e.Status, e.WaitingFor)
		s.Hint.Since = host.FromMillis(max(e.StatusAt, e.StartedAt))
		if e.StatusAt == 0 {
			s.Hint.Since = host.FromMillis(max(e.UpdatedAt, e.StartedAt))
		}
		s.Self = s.Live == agent.Yes && strconv.Itoa(e.PID) == c.Getenv("CLAUDE_PID")
	}
	if i := strings.LastIndex(e.Tmux, ".%"); i >= 0 {
		s.PaneID = e.Tmux[i+1:]
	}
	// A background or headless session inherits a pane that shows something else.
	s.SharedOwner = s.Kind == "background"
	if s.Kind == "interactive" {
		s.Prober = c.readPane
	}
	return s
}

func (c *finder) addBroken(e registryEntry, why string) {
	s := c.fromEntry(e)
	if s.Name == "" {
		s.Name = "pid " + strconv.Itoa(e.PID)
	}
	if s.Live == agent.No {
		c.AddGap(s.Name, "%s; its process is gone", why)
		return
	}
	s.By, s.Missing = agent.Unresolved, why
	if s.Dir == "" {
		s.Dir = c.Table.Dir(e.PID)
	}
	c.Add(s)
}

func (c *finder) addRegistered(e registryEntry) {
	s := c.fromEntry(e)
	s.ID = e.SessionID
	found := c.attach(s)
	// The file appears with the first message.
	s.Typed = e.PromptedAt != 0 || s.Hint.Status == agent.Busy || s.Hint.Status == agent.Blocked && s.Hint.Wait.Kind != digest.Dialog
	switch {
	case found:
	case s.Live == agent.No:
		if s.Typed && host.FromMillis(max(e.PromptedAt, e.UpdatedAt)).After(c.Since) {
			c.AddGap(s.Name, "its process is gone, and its transcript was not found")
		}
		return
	case c.incomplete:
		s.By, s.Missing = agent.Unresolved, "its transcript was not found, but not every project folder could be read"
	case s.Typed:
		s.By, s.Missing = agent.Unresolved, "no transcript with its session id is under "+filepath.Join(c.root, "projects")
	}
	c.Add(s)
}

func kindOf(kind string) string {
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

func hintOf(status, waitingFor string) agent.Hint {
	h := agent.Hint{Status: map[string]agent.Status{"busy": agent.Busy, "running": agent.Busy, "idle": agent.Idle, "shell": agent.Shell, "waiting": agent.Blocked, "offline": agent.Offline}[status]}
	switch {
	case h.Status != agent.Blocked:
	case waitingFor == "input needed":
		h.Wait.Kind = digest.Question
	case waitingFor == "dialog open":
		h.Wait.Kind = digest.Dialog
	default: // "permission prompt" also stands for a plan and, in older versions, a question
		h.Wait.Kind, h.AnyKind = digest.Permission, true
	}
	return h
}

// addUnregistered adds the recent transcripts that no registry entry names, and the processes that have none.
func (c *finder) addUnregistered() {
	unmappedDirs := map[string]bool{}
	for _, p := range c.Running("claude") {
		if !c.registered[p.PID] && !isHelper(p) {
			unmappedDirs[c.Table.Dir(p.PID)] = true
			if c.List == nil {
				c.Unmapped(p, "it may be at a start-up dialog, too old to register, or using another CLAUDE_CONFIG_DIR")
			}
		}
	}
	var ids []string
	for id, files := range c.index {
		if c.ByID[id] == nil && slices.ContainsFunc(files, c.Recent) {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	for _, id := range ids {
		s := &agent.Session{ID: id, Live: agent.No, By: agent.ByFile} // a clean exit or a hang-up removes the registry entry
		c.attach(s)
		if len(unmappedDirs) > 0 {
			if d, _ := digest.Peek(s.Source); d.Dir != "" && unmappedDirs[d.Dir] && d.End.Turn == digest.Open {
				s.Live, s.Doubt = agent.Unknown, "a process with no registry entry runs in the same folder"
			}
		}
		c.Add(s)
	}
}

func isHelper(p host.Program) bool {
	return p.IsSubcommand("daemon agents attach logs mcp remote-control rc bridge update install doctor plugin auth setup-token") ||
		slices.ContainsFunc(p.Args, func(arg string) bool {
			return !strings.Contains(arg, " ") && (strings.Contains(arg, "pty-host") || strings.Contains(arg, "spare") ||
				strings.HasPrefix(arg, "--daemon") || strings.HasSuffix(arg, "native-host") || strings.HasSuffix(arg, "-mcp") ||
				strings.HasPrefix(arg, "--type="))
		})
}

// readPane quotes a prompt from the screen when the transcript lacks it, as it often does until the user answers.
func (c *finder) readPane(s *agent.Session, d digest.Digest) {
	onDisk := len(d.End.Likely.Prompts) > 0 && s.Hint.Fits(d.End.Likely)
	if s.Hint.Status != agent.Blocked || onDisk {
		return
	}
	if p, ok := c.PaneOf(s); ok {
		if wait := screen.Read(c.Tmux(p.Socket, "capture-pane", "-p", "-J", "-t", p.ID)); wait.Kind != "" {
			if s.Hint.Wait.Kind == digest.Dialog {
				wait.Kind = digest.Dialog
			}
			s.Hint.Wait, s.Hint.AnyKind = wait, false
		}
	}
}

func addChildren(m host.Machine, s *agent.Session) {
	if s.Source.Path == "" {
		return
	}
	files, problems := m.FindTranscripts(filepath.Join(strings.TrimSuffix(s.Source.Path, ".jsonl"), "subagents"), 2)
	for _, t := range files {
		id, ok := strings.CutPrefix(t.Stem(), "agent-")
		if !ok || strings.HasPrefix(id, "acompact-") || strings.HasPrefix(id, "aprompt_suggestion-") {
			continue
		}
		var meta struct {
			Description string `json:"description"`
			Finished    bool   `json:"finished"`
		}
		_ = m.ReadJSON(strings.TrimSuffix(t.Path, ".jsonl")+".meta.json", &meta) // older versions write none
		if child := s.AddChild(id, meta.Description, t.Path); meta.Finished {
			child.Hint.Status = agent.Stopped
		}
	}
	for _, err := range problems {
		s.AddChild("", "", "").Missing = err.Error()
	}
}

// Row is Claude Code's row in the table of agents.
func Row() agent.Row {
	return agent.Row{Name: "claude", Commands: []string{"claude"}, Scripts: []string{"/claude-code/cli", "/claude/versions/"},
		Formats: []digest.Format{digest.Claude}, Find: find, Named: completeNamed}
}

func completeNamed(f *agent.Finder, s *agent.Session, _ digest.Facts) {
	s.ID, s.Source.Child = strings.CutPrefix(host.Transcript{Path: s.Source.Path}.Stem(), "agent-")
	addChildren(f.Machine, s)
}
