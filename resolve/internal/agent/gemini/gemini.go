// Package gemini finds the sessions of Gemini CLI, which has no lock and no exit
// record. Unless its arguments name one, a process's session is a guess.
package gemini

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"path"
	"slices"
	"strings"
	"time"

	"sweep/digest"
	"sweep/resolve/internal/agent"
	"sweep/resolve/internal/host"
	"sweep/resolve/internal/host/proc"
)

// Row is Gemini CLI's row in the table of agents.
func Row() agent.Row {
	isHelper := func(p host.Program) bool {
		return p.IsSubcommand("mcp extensions skills hooks gemma models") || p.HasArgument("--list-", "--delete-session", "--version")
	}
	return agent.Row{
		Name: "gemini", Aliases: []string{"gemini-cli"},
		Commands: []string{"gemini"}, Paths: []string{"/@google/gemini-cli/bundle/", "/@google/gemini-cli/dist/"}, IsHelper: isHelper,
		WhyUnexplained: "nothing may have been typed yet, or it uses another GEMINI_CLI_HOME",
		Find:           find,
		Resume:         agent.Resumer{Programs: []string{"gemini"}, Flag: "--resume ", Variable: "GEMINI_CLI_HOME"},
		Formats:        []digest.Format{digest.Gemini}, Named: completeNamed,
	}
}

// A project is the folder in which Gemini CLI keeps what was done in one working folder.
type project struct {
	*agent.Finder
	folder, dir string
	chats       []*chat // oldest first
	typed       []typed
}

// A chat is one session's file.
type chat struct {
	*agent.Session
	started time.Time
	updated time.Time // unlike its last activity, a resume moves this
}

// typed is an entry of logs.json, the only record of slash commands.
type typed struct {
	SessionID string    `json:"sessionId"`
	Message   string    `json:"message"`
	At        time.Time `json:"timestamp"`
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
			p := &project{Finder: f, folder: folder, dir: host.Clean(f.Text(host.Join(folder, ".project_root")))}
			p.find()
		}
	}
}

func (p *project) find() {
	programs := slices.DeleteFunc(p.Running(), func(program host.Program) bool {
		sum := sha256.Sum256([]byte(program.Dir)) // older versions name the folder so
		if hex.EncodeToString(sum[:]) == path.Base(p.folder) {
			p.dir = program.Dir
		}
		return !p.Same(program.Dir, p.dir)
	})
	p.readChats(programs)
	if len(p.chats) == 0 {
		return
	}
	_ = p.ReadJSON(host.Join(p.folder, "logs.json"), &p.typed) // a run with -p writes none
	p.tieAll(programs)
	for _, c := range p.chats {
		if c.Live != agent.Yes && !c.updated.After(p.Since) {
			continue
		}
		p.describe(c)
		addChildren(p.Machine, p.Add(c.Session))
	}
}

// readChats reads the headers of the chats that are recent, or that one of these processes may hold.
func (p *project) readChats(programs []host.Program) {
	files := p.Entries(host.Join(p.folder, "chats"))
	for _, file := range files {
		// A resume copies an old version's file to the new form, and leaves it.
		isChat := strings.HasSuffix(file, ".jsonl") || strings.HasSuffix(file, ".json") && !slices.Contains(files, file+"l")
		if !isChat || !strings.HasPrefix(path.Base(file), "session-") {
			continue
		}
		t := p.Examine(file)
		mayHold := func(program host.Program) bool {
			id := namedSession(program)
			return agent.WrittenSince(t.Modified, program) || id != "" && strings.Contains(path.Base(file), id[:8])
		}
		if !p.Recent(t) && !slices.ContainsFunc(programs, mayHold) {
			continue
		}
		s := &agent.Session{Dir: p.dir, By: agent.ByFile, Plumbing: agent.Plumbing{Store: p.MovedStore(), Prober: p.probe}}
		s.Source = digest.Source{Format: digest.Gemini, Files: p.Files, Path: file, Dir: p.dir}
		d, _ := digest.Peek(s.Source) // reading it again will name any fault
		s.ID = cmp.Or(d.ID, t.Stem())
		p.Unheld(s)
		p.chats = append(p.chats, &chat{s, d.Created, cmp.Or(p.lastUpdated(file), d.LastActivity, t.Modified)})
	}
	slices.SortFunc(p.chats, func(a, b *chat) int { return a.started.Compare(b.started) })
}

// lastUpdated returns a chat's last such stamp. Its file's time also moves when a later session sums it up.
func (p *project) lastUpdated(file string) time.Time {
	const key = `"lastUpdated":"`
	tail, _ := p.Tail(file, 16<<10) // without it, the last activity serves
	if i := strings.LastIndex(tail, key); i >= 0 {
		stamp, _, _ := strings.Cut(tail[i+len(key):], `"`)
		return host.FromRFC3339(stamp)
	}
	return time.Time{}
}

// describe says what logs.json tells of a chat: whether it had a terminal, and whether the user quit it.
func (p *project) describe(c *chat) {
	id := c.ID // after /clear, the log goes on under the process's first id
	if i := slices.IndexFunc(p.typed, func(t typed) bool { return t.isClear() && c.begunBy(t) }); i >= 0 {
		id = p.typed[i].SessionID
	}
	var last typed
	for _, t := range p.typed {
		if t.SessionID == id || t.SessionID == c.ID {
			last = t
		}
	}
	quit := last.Message == "/quit" || last.Message == "/exit"
	if c.Live == agent.No && quit && !last.At.Before(c.updated.Add(-time.Minute)) {
		c.Hint.Status = agent.Stopped
	}
	if last.SessionID == "" && c.Live == agent.No {
		c.Kind = "headless"
	}
}

// probe infers a permission prompt, which Gemini CLI does not record. Its terminal's title settles it.
func (p *project) probe(s *agent.Session, d digest.Digest) {
	title := ""
	if !s.SharedOwner {
		title = p.Title(s.PID)
	}
	asks := strings.Contains(title, "Action Required")
	if len(d.End.Pending) == 0 && !s.Source.Child { // older versions record a call only when it ends
		if asks {
			s.Hint = agent.Hint{Status: agent.Blocked, Wait: digest.Wait{Kind: digest.Permission}, AnyKind: true}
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
		case call.Kind == digest.SubagentCall:
		case p.Runs(s.PID, call):
			return
		case asks:
			s.Block(call, "")
			return
		case call.Kind == digest.ShellCall && s.PID != 0, call.Kind == digest.EditCall && isLate:
			s.Block(call, "Gemini CLI records no permission prompts; this call has not started")
			return
		}
	}
}

// addChildren finds the subagents, whose files lie in a folder named after their parent's id.
func addChildren(m host.Machine, s *agent.Session) {
	if !agent.IsID(s.ID) {
		return
	}
	files, problems := m.FindTranscripts(host.Join(host.Parent(s.Source.Path), s.ID), 0, nil)
	for _, t := range files {
		s.AddChild(t.Stem(), "", t.Path).Prober = s.Prober
	}
	for _, err := range problems {
		s.AddChild("", "", "").Missing = err.Error()
	}
}

func completeNamed(f *agent.Finder, s *agent.Session) {
	s.Source.Child = !strings.HasPrefix(path.Base(s.Source.Path), "session-") && path.Base(host.Parent(host.Parent(s.Source.Path))) == "chats"
	addChildren(f.Machine, s)
}
