package gemini

import (
	"slices"
	"time"

	"sweep/digest/field"
	"sweep/resolve/agent"
	"sweep/resolve/host"
)

// How long a process takes to begin its chat: the longest that was seen on a loaded machine, and the longest that is allowed for.
const (
	slowStart    = 40 * time.Second
	slowestStart = 90 * time.Second
)

// namedSession returns the id that a process's arguments give, or nothing: --resume also takes an index, or no value.
func namedSession(p host.Program) string {
	const uuidLength = 36
	if id := p.Flag("--resume", "-r", "--session-id"); len(id) == uuidLength {
		return id
	}
	return ""
}

func isHeadless(p host.Program) bool {
	return p.HasArgument("-p", "--prompt=") || slices.Contains(p.Args, "--prompt")
}

func isResuming(p host.Program) bool { return p.HasArgument("--resume", "-r") }

func servesEditor(p host.Program) bool { return p.HasArgument("--acp", "--experimental-acp") }

// mayOwn reports whether nothing rules out that a process owns a chat.
func (c *chat) mayOwn(p host.Program) bool {
	wasTypedInSince := c.hadTerminal() && agent.WrittenSince(c.lastTyped.At, p)
	hasNoKeyboard := isHeadless(p) || servesEditor(p)
	switch {
	case wasTypedInSince && hasNoKeyboard, wasTypedInSince && c.wasQuit():
		return false
	}
	return agent.WrittenSince(c.updated, p)
}

// unowned returns the chats that no process owns or has left and that pass a test, oldest first.
func (p *project) unowned(test func(*chat) bool) []*chat {
	return slices.DeleteFunc(slices.Clone(p.chats), func(c *chat) bool { return c.Live == agent.Alive || c.isLeft || !test(c) })
}

// tieAll ties the folder's processes to its chats. Every process has its turn at one kind of evidence before any goes on to a weaker one.
func (p *project) tieAll(programs []host.Program) {
	slices.SortFunc(programs, func(a, b host.Program) int { return a.Start.Compare(b.Start) })
	unnamed := slices.DeleteFunc(slices.Clone(programs), p.tieNamed)
	rest := slices.DeleteFunc(slices.Clone(unnamed), func(program host.Program) bool { return p.tieBegun(program, unnamed) })
	p.guess(slices.DeleteFunc(rest, p.tieThreads))
	for _, c := range p.chats {
		p.markRivalsUnknown(c, unnamed)
	}
	for _, program := range programs {
		p.doubtNamed(program)
	}
}

// doubtNamed doubts that a terminal still shows the chat that its arguments name. It logs all that is typed under that
// chat's id, so a chat with prompts under its own id was typed in elsewhere.
func (p *project) doubtNamed(program host.Program) {
	i := slices.IndexFunc(p.chats, func(c *chat) bool { return c.PID == program.PID && c.ID == namedSession(program) })
	if i < 0 || isHeadless(program) {
		return
	}
	others := slices.DeleteFunc(slices.Clone(p.chats), func(c *chat) bool { return c.isEmpty || c.hadTerminal() && agent.WrittenSince(c.lastTyped.At, program) })
	p.DoubtArguments(program, p.chats[i].candidate(), candidatesOf(others))
}

func (c *chat) candidate() agent.Candidate {
	return agent.Candidate{Session: c.Session, Created: c.started, Written: c.updated}
}

func candidatesOf(chats []*chat) (list []agent.Candidate) {
	for _, c := range chats {
		list = append(list, c.candidate())
	}
	return list
}

// tieNamed ties a process to the chat that its arguments name.
func (p *project) tieNamed(program host.Program) bool {
	named := p.unowned(func(c *chat) bool { return c.ID == namedSession(program) })
	if len(named) > 0 {
		p.tie(named[0], program, "").ViewerPID = program.PID
	}
	return len(named) > 0
}

// begunWith returns the free chats that began within a span of a process's start.
func (p *project) begunWith(program host.Program, span time.Duration) []*chat {
	if isResuming(program) || servesEditor(program) {
		return nil
	}
	return p.unowned(func(c *chat) bool {
		return c.mayOwn(program) && c.begunWithin(program.Start.Add(-host.ClockSlack), span)
	})
}

// isOfKind reports whether a chat looks like one of such a process: a terminal logs what is typed, and -p does not.
func (c *chat) isOfKind(p host.Program) bool {
	if c.isEmpty {
		return !isHeadless(p)
	}
	return c.hadTerminal() != isHeadless(p)
}

// tieBegun ties a process to the chat that began as it started. Of processes that started together, nothing says which has which.
func (p *project) tieBegun(program host.Program, all []host.Program) bool {
	begun := p.begunWith(program, slowestStart)
	if len(begun) == 0 {
		return false
	}
	best := max(0, slices.IndexFunc(begun, func(c *chat) bool { return c.isOfKind(program) }))
	c := p.tie(begun[best], program, "the session that began as a running gemini started")
	c.SharedOwner = slices.ContainsFunc(all, func(other host.Program) bool {
		return other.PID != program.PID && other.Start.Sub(program.Start).Abs() < slowestStart
	})
	if !c.SharedOwner {
		c.ViewerPID = program.PID
	}
	return true
}

// tie gives a process the chat that it started with, or the one that it went on to, and returns that.
func (p *project) tie(c *chat, program host.Program, guess string) *chat {
	if later := p.laterChat(c, program); later != nil {
		c.isLeft = true
		c, guess = later, "the session that followed a /clear or /resume in a running gemini"
	}
	c.SetOwner(program.Process)
	c.TiedBy, c.StartWasRecorded = agent.ByProcess, agent.WrittenSince(c.updated, program)
	if isHeadless(program) {
		c.Kind = "headless"
	}
	if guess != "" {
		c.WhyUncertain = "a guess: " + guess
	}
	return c
}

// laterChat follows the last /clear, /resume or /chat that a process was given, or returns nil.
func (p *project) laterChat(first *chat, program host.Program) *chat {
	for _, t := range slices.Backward(p.typed) {
		var later []*chat
		switch {
		case t.SessionID != first.ID || !agent.WrittenSince(t.At, program):
			continue
		case t.isClear():
			later = p.unowned(func(c *chat) bool { return c != first && c.begunBy(t) })
		case field.HasAnyPrefix(t.Message, "/resume", "/chat") && !first.updated.After(t.At):
			later = p.unowned(func(c *chat) bool { return c.started.Before(t.At) && c.updated.After(t.At) })
		default:
			continue
		}
		if len(later) == 0 {
			break
		}
		return later[0]
	}
	return nil
}

// tieThreads gives an editor's process every chat that it may own. It also has an empty one, which is no thread.
func (p *project) tieThreads(program host.Program) bool {
	if !servesEditor(program) {
		return false
	}
	p.AccountFor(program.PID)
	for _, c := range p.unowned(func(c *chat) bool { return !c.isEmpty && c.mayOwn(program) }) {
		c = p.tie(c, program, "a thread that was written since an editor started gemini in its folder")
		c.SharedOwner, c.Kind = true, "interactive"
	}
	return true
}

// guess serves the processes that began no chat: they resumed one, or lost their file.
func (p *project) guess(programs []host.Program) {
	chats := p.unowned(func(c *chat) bool { return slices.ContainsFunc(programs, c.mayOwn) })
	slices.SortStableFunc(chats, func(a, b *chat) int { return b.updated.Compare(a.updated) })
	p.Guess(programs, candidatesOf(chats))
	for _, c := range chats {
		c.StartWasRecorded = c.Live == agent.Alive
		if c.Live == agent.Alive && !c.SharedOwner && !agent.WrittenSince(c.startedBy, programs[0]) { // the only one that was resumed
			c.ViewerPID = c.PID
		}
	}
}

// markRivalsUnknown keeps from being called dead the chats that fit a process as well as the one that it was given.
func (p *project) markRivalsUnknown(given *chat, programs []host.Program) {
	for _, program := range programs {
		if program.PID != given.PID {
			continue
		}
		for _, rival := range p.begunWith(program, slowStart) {
			if given.isOfKind(program) && !rival.isOfKind(program) {
				continue
			}
			rival.Live, rival.WhyLiveUnknown = agent.LivenessUnknown, "several sessions began as one gemini started"
			rival.WhyUncertain = "a guess: it too began as a running gemini started"
			given.SharedOwner, given.ViewerPID = true, 0
		}
	}
}
