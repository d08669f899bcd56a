// Package claude finds the sessions of Claude Code: from its registry, its
// background jobs, its recent transcripts and, if there is one, the agent list.
package claude

import (
	"maps"
	"path"
	"slices"
	"strings"

	"sweep/digest"
	"sweep/digest/event"
	"sweep/resolve/agent"
	"sweep/resolve/agent/claude/screen"
	"sweep/resolve/host"
)

// Spec says how the sessions of Claude Code are found and resumed.
func Spec() agent.Spec {
	return agent.Spec{
		Name: "claude", Aliases: []string{"claude-code", "claudecode", "cc"},
		Commands: []string{"claude"}, Paths: []string{"/claude-code/cli", "/claude/versions/"}, IsHelper: isHelper,
		WhyNoSession: "it may be at a start-up dialog, too old to register, or using another CLAUDE_CONFIG_DIR",
		Bookkeeping:  []string{".claude/settings.local.json", ".claude/scheduled_tasks.lock"},
		Locks:        []string{`^claude (?:session|agent) .*\(pid (\d+)(?: start (.+))?\)$`},
		Find:         find,
		Resume:       agent.Resumer{Programs: []string{"claude"}, Flag: "--resume ", Attach: "attach ", Variable: "CLAUDE_CONFIG_DIR"},
		Formats:      []event.Format{digest.Claude}, CompleteFromFile: completeNamed,
	}
}

func isHelper(p host.Program) bool {
	return p.IsSubcommand("daemon agents attach logs mcp remote-control rc bridge update install doctor plugin auth setup-token") ||
		p.HasArgument("--daemon") || slices.ContainsFunc(p.Args, func(arg string) bool {
		isHost := strings.Contains(arg, "pty-host") || strings.Contains(arg, "spare") ||
			strings.HasSuffix(arg, "native-host") || strings.HasSuffix(arg, "-mcp")
		return isHost && strings.HasPrefix(arg, "--") && !strings.Contains(arg, " ")
	})
}

// A finder reads one config folder.
type finder struct {
	*agent.Finder
	root       string
	store      string // root, unless that is the usual folder
	all        []host.Transcript
	listed     bool                         // all is filled in
	recent     map[string][]host.Transcript // by session id; nil until it is needed
	history    map[string][]prompt          // likewise
	incomplete bool                         // a project folder could not be read
}

func find(f *agent.Finder) {
	var folders []*finder
	for _, root := range configFolders(f) {
		c := &finder{Finder: f, root: root}
		if root != host.Join(f.Home, ".claude") {
			c.store = root
		}
		folders = append(folders, c)
		if f.Installed(root) {
			entries := c.readRegistry()
			c.readJobs(entries)
			c.addUnregistered(entries)
		}
	}
	if s := f.ByID[f.Getenv("CLAUDE_CODE_SESSION_ID")]; s != nil && s.ID != "" && s.Live != agent.Dead {
		s.Self = true
	}
	if f.List != nil {
		folders[0].applyList(*f.List)
	}
	for _, s := range f.Sessions {
		addChildren(f.Host, s)
	}
}

// configFolders lists the config folder in use, and those beside the usual one in which a session is registered.
func configFolders(f *agent.Finder) []string {
	roots := []string{f.Folder("CLAUDE_CONFIG_DIR", ".claude")}
	names, _ := f.ReadDir(f.Home) // without them, a process of another folder is still a gap
	for _, dir := range names {
		if !strings.HasPrefix(path.Base(dir), ".claude") || f.SamePath(dir, roots[0]) {
			continue
		}
		entries, _ := f.ReadDir(host.Join(dir, "sessions"))
		if slices.ContainsFunc(entries, func(name string) bool { return strings.HasSuffix(name, ".json") }) {
			roots = append(roots, dir)
		}
	}
	return roots
}

func completeNamed(f *agent.Finder, s *agent.Session) {
	s.ID, s.Source.Child = strings.CutPrefix(host.Transcript{Path: s.Source.Path}.Stem(), "agent-")
	addChildren(f.Host, s)
}

// addUnregistered adds the recent transcripts that no registry entry names: teammates, the
// conversation after a /clear that the registry missed, and sessions that have ended.
func (f *finder) addUnregistered(entries []registryEntry) {
	var ended []*agent.Session
	for _, id := range slices.Sorted(maps.Keys(f.recentFiles())) {
		if f.ByID[id] == nil {
			s := &agent.Session{ID: id, Live: agent.Dead, TiedBy: agent.ByFile} // a clean exit or a hang-up removes the entry
			f.attach(s)
			if files := f.recentFiles()[id]; len(files) == 1 {
				s.FileModified = files[0].Modified
			} else {
				s.FileModified = f.Modified(s.Source.Path)
			}
			if f.wasExited(s) {
				s.Hint.Status = agent.Stopped
			}
			ended = append(ended, s)
		}
	}
	for _, s := range f.foldTeammates(ended) {
		f.Add(s)
	}
	for _, e := range entries {
		f.followClear(e, ended)
	}
}

// followClear moves a process on to the conversation that began with its /clear, if its entry still names the one before.
func (f *finder) followClear(e registryEntry, unregistered []*agent.Session) {
	const opening = 32 << 10 // bytes, in which such a conversation shows the command
	old := f.ByID[e.SessionID]
	if old == nil || old.Live != agent.Alive || old.PID != e.PID || old.Source.Path == "" {
		return
	}
	var next *agent.Session
	since := f.Modified(old.Source.Path).Add(-host.ClockSlack)
	for _, s := range unregistered {
		isSibling := s.Live == agent.Dead && s.FileModified.After(since) && host.Parent(s.Source.Path) == host.Parent(old.Source.Path)
		if !isSibling || !strings.Contains(f.ReadStart(s.Source.Path, opening), "<command-name>/clear<") {
			continue
		}
		d, _ := digest.Read(s.Source, 0) // one that is unreadable has no start
		wasActiveSince := host.FromMillis(e.UpdatedAt).After(d.Created)
		mayFollow := e.missesClears() || wasActiveSince
		if mayFollow && d.Created.After(since) && !old.StartedAfter(d.Created) {
			next, since = s, d.Created
		}
	}
	if next == nil {
		return
	}
	id, source, relocator := next.ID, next.Source, next.FindMovedTranscript
	*next = *old
	next.ID, next.Source, next.FindMovedTranscript = id, source, relocator
	next.WhyUncertain = "a guess: its registry entry still names the conversation before a /clear"
	*old = agent.Session{
		Agent: old.Agent, ID: old.ID, Dir: old.Dir, Live: agent.Dead, TiedBy: agent.ByRegistry,
		Source: old.Source, ConfigDir: old.ConfigDir,
	}
}

// readPane quotes a prompt from the screen when the transcript lacks it, as it often does until the user answers.
func (f *finder) readPane(s *agent.Session, d event.Digest) {
	// The transcript has only the name of an MCP tool, and nothing of what its server asks.
	isMCP := len(d.End.Pending) > 0 && strings.HasPrefix(d.End.Pending[0].Tool, "mcp__")
	onDisk := len(d.End.Likely.Prompts) > 0 && s.Hint.MatchesKind(d.End.Likely) && !isMCP
	if s.Hint.Status != agent.Blocked || onDisk {
		return
	}
	pane, ok := f.PaneOf(s)
	if !ok {
		return
	}
	if wait := screen.Read(f.Capture(pane)); wait.Kind != "" {
		if s.Hint.Wait.Kind == event.Dialog {
			wait.Kind = event.Dialog
		}
		s.Hint.Wait, s.Hint.WaitKindUnknown = wait, false
	}
}
