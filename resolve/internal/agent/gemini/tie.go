package gemini

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"sweep/resolve/internal/agent"
	"sweep/resolve/internal/host"
)

// startUp is how long a process may take to begin its chat, on a loaded machine.
const startUp = 90 * time.Second

// namedSession returns the id that a process's arguments give, or nothing: --resume also takes an index, or no value.
func namedSession(p host.Program) string {
	const uuidLength = 36
	if id := p.Flag("--resume", "-r", "--session-id"); len(id) == uuidLength {
		return id
	}
	return ""
}

func (t typed) isClear() bool { return t.Message == "/clear" || t.Message == "/new" }

// begunBy reports whether a chat began just after something was typed.
func (c *chat) begunBy(t typed) bool {
	delay := c.started.Sub(t.At)
	return delay >= 0 && delay <= 2*time.Second
}

// free returns the oldest chat that no process holds yet and that passes a test, or nil.
func (p *project) free(test func(*chat) bool) *chat {
	if i := slices.IndexFunc(p.chats, func(c *chat) bool { return c.Live != agent.Yes && test(c) }); i >= 0 {
		return p.chats[i]
	}
	return nil
}

// tieAll gives each process of the folder one chat. Those whose arguments name one go first.
func (p *project) tieAll(programs []host.Program) {
	slices.SortFunc(programs, func(a, b host.Program) int {
		return cmp.Or(len(namedSession(b))-len(namedSession(a)), a.Start.Compare(b.Start))
	})
	for _, program := range programs {
		c, guess := p.firstChat(program)
		if c == nil {
			continue
		}
		if later := p.laterChat(c, program); later != nil {
			c, guess = later, "the session that followed a /clear or /resume in a running gemini"
		}
		c.HeldBy(program.Process)
		c.By, c.StartIsFirm = agent.ByProcess, agent.WrittenSince(c.updated, program)
		if program.HasArgument("-p", "--prompt=") || slices.Contains(program.Args, "--prompt") {
			c.Kind = "headless"
		}
		// Of processes that started together, nothing says which has which.
		c.SharedOwner = guess != "" && slices.ContainsFunc(programs, func(other host.Program) bool {
			return other.PID != program.PID && namedSession(other) == "" && other.Start.Sub(program.Start).Abs() < startUp
		})
		if guess != "" {
			c.Uncertain = "a guess: " + guess
		}
		if !c.SharedOwner {
			c.Viewer = program.PID
		}
	}
}

// firstChat finds the chat that a process started with, and says what makes that a guess.
func (p *project) firstChat(program host.Program) (c *chat, guess string) {
	if c = p.free(func(c *chat) bool { return c.ID == namedSession(program) }); c != nil {
		return c, ""
	}
	begun := p.free(func(c *chat) bool {
		return agent.WrittenSince(c.started, program) && c.started.Sub(program.Start) < startUp
	})
	if begun != nil && !program.HasArgument("--resume", "-r") {
		return begun, "the session that began as a running gemini started"
	}
	if c = p.resumed(program); c != nil {
		return c, "a session that was written since a gemini in its folder started"
	}
	return nil, ""
}

// resumed returns the free chat that was last updated since a process started, preferring one older than the process.
func (p *project) resumed(program host.Program) (best *chat) {
	isOlder := func(c *chat) bool { return !agent.WrittenSince(c.started, program) }
	for _, c := range p.chats {
		if c.Live == agent.Yes || !agent.WrittenSince(c.updated, program) {
			continue
		}
		if best == nil || isOlder(c) == isOlder(best) && c.updated.After(best.updated) {
			best = c
		}
	}
	return best
}

// laterChat follows the last /clear or /resume that a process was given, or returns nil.
func (p *project) laterChat(first *chat, program host.Program) *chat {
	for _, t := range slices.Backward(p.typed) {
		switch {
		case t.SessionID != first.ID || !agent.WrittenSince(t.At, program):
		case t.isClear():
			return p.free(func(c *chat) bool { return c.begunBy(t) })
		case strings.HasPrefix(t.Message, "/resume") && !first.updated.After(t.At):
			return p.free(func(c *chat) bool { return c.started.Before(t.At) && c.updated.After(t.At) })
		}
	}
	return nil
}
