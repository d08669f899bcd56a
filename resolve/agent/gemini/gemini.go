// Package gemini finds the sessions of Gemini CLI, which has no lock and no exit
// record. Unless its arguments name one, a process's session is a guess.
package gemini

import (
	"crypto/sha256"
	"encoding/hex"
	"path"
	"slices"
	"strings"

	"sweep/digest"
	"sweep/digest/event"
	"sweep/resolve/agent"
	"sweep/resolve/host"
	"sweep/resolve/host/proc"
)

// Spec says how the sessions of Gemini CLI are found and resumed.
func Spec() agent.Spec {
	isHelper := func(p host.Program) bool {
		return p.IsSubcommand("mcp extensions skills hooks gemma models") || p.HasArgument("--list-", "--delete-session", "--version")
	}
	return agent.Spec{
		Name: "gemini", Aliases: []string{"gemini-cli"},
		Commands: []string{"gemini"}, Paths: []string{"/@google/gemini-cli/bundle/", "/@google/gemini-cli/dist/"}, IsHelper: isHelper,
		WhyNoSession: "nothing may have been typed yet, or it uses another GEMINI_CLI_HOME",
		Find:         find,
		Resume:       agent.Resumer{Programs: []string{"gemini"}, Flag: "--resume ", Variable: "GEMINI_CLI_HOME"},
		Formats:      []event.Format{digest.Gemini}, CompleteFromFile: completeNamed,
	}
}

// A project is the folder in which Gemini CLI keeps what was done in one working folder.
type project struct {
	*agent.Finder
	folder, dir string
	chats       []*chat // oldest first
	typed       []typed
}

func find(f *agent.Finder) {
	roots := []string{host.Join(f.Folder("GEMINI_CLI_HOME"), ".gemini", "tmp")}
	if f.System() == proc.Darwin { // under its sandbox
		roots = append(roots, host.Join(f.Home, ".cache", ".gemini", "tmp"))
	}
	for _, root := range roots {
		if !f.Installed(root) {
			continue
		}
		for _, folder := range f.Entries(root) {
			p := &project{Finder: f, folder: folder, dir: host.Clean(f.ReadText(host.Join(folder, ".project_root")))}
			p.find()
		}
	}
}

func (p *project) find() {
	programs := slices.DeleteFunc(p.SessionProcesses(), func(program host.Program) bool {
		sum := sha256.Sum256([]byte(program.Dir)) // older versions name the folder so
		if hex.EncodeToString(sum[:]) == path.Base(p.folder) {
			p.dir = program.Dir
		}
		return !p.SamePath(program.Dir, p.dir)
	})
	p.readChats(programs)
	p.tieAll(programs)
	// An editor's process leaves an empty chat behind, which one in a terminal deletes.
	hadEditor := slices.ContainsFunc(p.chats, func(c *chat) bool { return c.isEmpty && c.Live == agent.Dead })
	for _, c := range p.chats {
		if c.Live == agent.Dead && c.wasQuit() {
			c.Hint.Status = agent.Stopped
		}
		if c.Live == agent.Dead && !c.hadTerminal() && !hadEditor {
			c.Kind = "headless"
		}
		if c.Live == agent.Alive || c.updated.After(p.Since) {
			c.Older = !c.updated.After(p.RecentSince)
			addChildren(p.Host, p.Add(c.Session))
		}
	}
}

// probe infers a permission prompt, which Gemini CLI does not record. Its terminal's title settles it.
func (p *project) probe(s *agent.Session, d event.Digest) {
	title := ""
	if !s.SharedOwner {
		title = p.PaneTitle(s.PID)
	}
	asks := strings.Contains(title, "Action Required")
	if len(d.End.Pending) == 0 && !s.Source.Child { // older versions record a call only when it ends
		if asks {
			s.Hint = agent.Hint{Status: agent.Blocked, Wait: event.Wait{Kind: event.Permission}, WaitKindUnknown: true}
		} else if strings.Contains(title, "Working") {
			s.Hint.Status = agent.Busy
		}
	}
	if d.End.Prompt.Kind != "" || strings.Contains(title, "Working") {
		return
	}
	for _, call := range d.End.Pending {
		isLate := p.Now.Sub(call.At) > agent.InstantCall
		switch {
		case call.Kind == event.SubagentCall:
		case p.RunsCall(s.PID, call):
			return
		case asks:
			s.BlockOnPermission(call, "")
			return
		case call.Kind == event.ShellCall && s.PID != 0, call.Kind == event.EditCall && isLate:
			s.BlockOnPermission(call, "Gemini CLI records no permission prompts; this call has not started")
			return
		}
	}
}

// addChildren finds the subagents, whose files lie in a folder named after their parent's id.
func addChildren(m *host.Host, s *agent.Session) {
	if !agent.IsSafeID(s.ID) {
		return
	}
	files, problems := m.FindTranscripts(host.Join(host.Parent(s.Source.Path), s.ID), 0, nil)
	for _, t := range files {
		s.AddChild(t.Stem(), "", t.Path).CompleteHint = s.CompleteHint
	}
	for _, err := range problems {
		s.AddChild("", "", "").WhyNoTranscript = err.Error()
	}
}

func completeNamed(f *agent.Finder, s *agent.Session) {
	s.Source.Child = !strings.HasPrefix(path.Base(s.Source.Path), "session-") && path.Base(host.Parent(host.Parent(s.Source.Path))) == "chats"
	addChildren(f.Host, s)
}
