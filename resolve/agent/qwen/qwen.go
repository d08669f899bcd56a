// Package qwen finds the sessions of Qwen Code. One is live while an entry of its registry names it and that entry's process runs.
package qwen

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

// Spec says how the sessions of Qwen Code are found and resumed.
func Spec() agent.Spec {
	isHelper := func(p host.Program) bool {
		return p.IsSubcommand("sessions mcp extensions hooks board update auth sandbox") || p.HasArgument("--version", "--help") ||
			p.Command == "execution-worker" || p.Command == "codemodehost"
	}
	return agent.Spec{
		Name: "qwen", Aliases: []string{"qwen-code"},
		Commands: []string{"qwen"}, Paths: []string{"/@qwen-code/qwen-code/", "/qwen-code/lib/cli"}, IsHelper: isHelper,
		WhyNoSession: "it may still be starting, or it uses another QWEN_HOME",
		Bookkeeping:  []string{".qwen-session", ".qwen-session.*.tmp", ".qwen/.gitignore"},
		Find:         find,
		Resume:       agent.Resumer{Programs: []string{"qwen"}, Flag: "--resume ", Variable: "QWEN_HOME"},
		Formats:      []event.Format{digest.Qwen}, CompleteFromFile: addChildren,
	}
}

type finder struct {
	*agent.Finder
	root, projects string
	chats          []host.Transcript
}

func find(f *agent.Finder) {
	c := &finder{Finder: f, root: f.Folder("QWEN_HOME", ".qwen")}
	c.projects = host.Join(c.root, "projects")
	if f.AgentVariable("QWEN_RUNTIME_DIR") != "" {
		c.projects = host.Join(f.Folder("QWEN_RUNTIME_DIR"), "projects")
	}
	if !f.Installed(c.root) && !f.Exists(c.projects) {
		return
	}
	c.chats = f.Transcripts(c.projects, 2, func(dir string) bool { return host.Parent(dir) == c.projects || path.Base(dir) == "chats" })
	c.chats = slices.DeleteFunc(c.chats, func(t host.Transcript) bool { return path.Base(host.Parent(t.Path)) != "chats" })
	c.readRegistry()
	c.addUnregistered()
	for _, s := range f.Sessions {
		s.Self = s.Self || f.IsCaller(s.ID, "QWEN_CODE_SESSION_ID")
		addChildren(f, s)
	}
}

func (f *finder) newSession(id, transcript string) *agent.Session {
	s := &agent.Session{ID: id, TiedBy: agent.ByFile, ConfigDir: f.MovedConfigDir(), CompleteHint: f.probe}
	s.Source = event.Source{Format: digest.Qwen, Files: f.Files, Path: transcript}
	var entered struct {
		Path string `json:"worktreePath"`
	}
	_ = f.ReadJSON(strings.TrimSuffix(transcript, ".jsonl")+".worktree.json", &entered) // only one that works in a worktree has it
	if host.IsAbs(entered.Path) && f.Exists(entered.Path) {
		s.EnteredDir = host.Clean(entered.Path)
	}
	return s
}

// addUnregistered adds the chats that no entry names. They have ended, unless a process
// without an entry owns them: a run with -p, an editor's, or an old version.
func (f *finder) addUnregistered() {
	programs := f.Unaccounted()
	var candidates []agent.Candidate
	slices.SortStableFunc(f.chats, host.NewestFirst)
	for _, t := range f.chats {
		mayBeOwned := slices.ContainsFunc(programs, func(p host.Program) bool { return agent.WrittenSince(t.Modified, p) })
		if f.ByID[t.Stem()] != nil || !(f.InPeriod(t) || mayBeOwned) {
			continue
		}
		s := f.newSession(t.Stem(), t.Path)
		f.MarkNoOwner(s)
		d, _ := digest.Peek(s.Source) // reading it again will name any fault
		s.Dir = d.Dir
		if !f.wasLastInTerminal(t.Path, d) {
			s.Kind = f.kindOf(t)
			candidates = append(candidates, agent.Candidate{Session: s, Created: d.Created, Written: cmp.Or(d.LastActivity, t.Modified)})
		}
		f.Add(s)
	}
	for _, group := range f.ByFolder(programs) {
		f.Guess(group, slices.DeleteFunc(slices.Clone(candidates), func(chat agent.Candidate) bool {
			return !slices.ContainsFunc(group, func(p host.Program) bool { return f.SamePath(p.Dir, chat.Dir) && agent.WrittenSince(chat.Written, p) })
		}))
	}
}

// wasLastInTerminal reports whether a chat was last open in a terminal. Only a terminal writes the runtime file,
// but a process that is not in the registry may have resumed the chat since.
func (f *finder) wasLastInTerminal(transcript string, d event.Digest) bool {
	resumes := func(p host.Program) bool {
		return p.HasArgument("--resume", "-r", "--continue", "-c") && f.SamePath(p.Dir, d.Dir) && agent.WrittenSince(d.LastActivity, p)
	}
	return f.Exists(runtimeFile(transcript)) && !slices.ContainsFunc(f.Unaccounted(), resumes)
}

// kindOf returns "headless" for a run with -p, and else nothing. After its first prompt such a run writes only
// an attribution snapshot, where an interactive one writes a snapshot of the file history too.
func (f *finder) kindOf(t host.Transcript) string {
	head := f.ReadStart(t.Path, 64<<10)
	if strings.Contains(head, `"attribution_snapshot"`) && !strings.Contains(head, `"file_history_snapshot"`) {
		return "headless"
	}
	return ""
}
