package gemini

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"sweep/digest"
	"sweep/digest/event"
	"sweep/resolve/agent"
	"sweep/resolve/host"
)

// A chat is one session's file.
type chat struct {
	*agent.Session
	started   time.Time
	startedBy time.Time // later than started, where only the minute is known
	updated   time.Time // unlike its last activity, a resume moves this
	lastTyped typed
	isEmpty   bool
	isLeft    bool // its process went on to another chat
}

// typed is an entry of logs.json, the only record of slash commands. Neither -p nor an editor writes any.
type typed struct {
	SessionID string    `json:"sessionId"`
	Message   string    `json:"message"`
	At        time.Time `json:"timestamp"`
}

func (t typed) isClear() bool { return t.Message == "/clear" || t.Message == "/new" }

// begunWithin reports whether a chat may have begun in the span that follows a time.
func (c *chat) begunWithin(from time.Time, span time.Duration) bool {
	return !c.startedBy.Before(from) && !c.started.After(from.Add(span))
}

// begunBy reports whether a chat began just after something was typed.
func (c *chat) begunBy(t typed) bool { return c.begunWithin(t.At, 2*time.Second) }

func (c *chat) hadTerminal() bool { return c.lastTyped.SessionID != "" }

// wasQuit reports whether the user quit a chat and has not resumed it. One that is quit mid-turn writes on for a moment.
func (c *chat) wasQuit() bool {
	isQuit := c.lastTyped.Message == "/quit" || c.lastTyped.Message == "/exit"
	return isQuit && !c.lastTyped.At.Before(c.updated.Add(-5*time.Second))
}

// readChats reads the chats that are recent, or that one of these processes may own.
func (p *project) readChats(programs []host.Program) {
	files := p.Entries(host.Join(p.folder, "chats"))
	for _, file := range files {
		// A resume copies an old version's file to the new form, and leaves it.
		isDocument := strings.HasSuffix(file, ".json") && !slices.Contains(files, file+"l")
		isChat := isDocument || strings.HasSuffix(file, ".jsonl")
		if !isChat || !strings.HasPrefix(path.Base(file), "session-") {
			continue
		}
		t := p.StatTranscript(file)
		mayOwn := func(program host.Program) bool {
			id := namedSession(program)
			isNamed := id != "" && strings.Contains(path.Base(file), id[:8])
			return isNamed || agent.WrittenSince(t.Modified, program)
		}
		if !p.InPeriod(t) && !slices.ContainsFunc(programs, mayOwn) {
			continue
		}
		if len(p.chats) == 0 {
			_ = p.ReadJSON(host.Join(p.folder, "logs.json"), &p.typed) // there may be none
		}
		p.chats = append(p.chats, p.readChat(t))
	}
	slices.SortFunc(p.chats, func(a, b *chat) int { return a.started.Compare(b.started) })
}

func (p *project) readChat(t host.Transcript) *chat {
	s := &agent.Session{Dir: p.dir, TiedBy: agent.ByFile, ConfigDir: p.MovedConfigDir(), CompleteHint: p.probe}
	s.Source = event.Source{Format: digest.Gemini, Files: p.Files, Path: t.Path, Dir: p.dir}
	d, err := digest.Peek(s.Source) // reading it again will name any fault
	p.MarkNoOwner(s)
	c := &chat{Session: s, started: d.Created, startedBy: d.Created, updated: cmp.Or(p.lastUpdated(t.Path), d.LastActivity, t.Modified)}
	c.isEmpty = err == nil && d.End.Turn == event.NoTurn && len(d.Problems) == 0
	if s.ID = d.ID; s.ID == "" {
		p.readName(c, t.Stem())
	}
	c.lastTyped = p.lastTyped(c)
	return c
}

// readName stands in for a missing header. A Gemini that starts deletes the files in which nothing was
// typed, and their processes write on without one. Gemini cannot load such a file again.
func (p *project) readName(c *chat, name string) {
	const layout = "session-2006-01-02T15-04-" // then the start of the id
	c.ID, c.Unresumable = name, true
	if len(name) <= len(layout) {
		return
	}
	if minute, err := time.Parse(layout, name[:len(layout)]); err == nil {
		c.started, c.startedBy = minute, minute.Add(time.Minute)
	}
	if i := slices.IndexFunc(p.typed, func(t typed) bool { return strings.HasPrefix(t.SessionID, name[len(layout):]) }); i >= 0 {
		c.ID = p.typed[i].SessionID
	}
}

// lastUpdated returns a chat's last such stamp. Its file's time also moves when a later session sums it up.
func (p *project) lastUpdated(file string) time.Time {
	const key = `"lastUpdated":"`
	tail, _ := p.ReadLastLines(file, 16<<10) // without it, the last activity serves
	if i := strings.LastIndex(tail, key); i >= 0 {
		stamp, _, _ := strings.Cut(tail[i+len(key):], `"`)
		return host.FromRFC3339(stamp)
	}
	return time.Time{}
}

// lastTyped returns a chat's last entry in the log. After /clear, the log goes on under the process's first id.
func (p *project) lastTyped(c *chat) typed {
	firstID := c.ID
	if i := slices.IndexFunc(p.typed, func(t typed) bool { return t.isClear() && c.begunBy(t) }); i >= 0 {
		firstID = p.typed[i].SessionID
	}
	for _, t := range slices.Backward(p.typed) {
		if t.SessionID == firstID || t.SessionID == c.ID {
			return t
		}
	}
	return typed{}
}
