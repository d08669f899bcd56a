package codex

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"sweep/resolve/agent"
	"sweep/resolve/host"
)

// tieTerminals accounts for the terminals that show a daemon's threads. Only a pane's title says which
// shows which. The rest are counted off by folder, and a thread that no terminal is left for is detached.
func (c *finder) tieTerminals() {
	terminals := c.Unaccounted()
	var threads []*agent.Session
	for _, s := range c.Sessions {
		inOwnTerminal := slices.ContainsFunc(c.SessionProcesses(), func(p host.Program) bool { return p.PID == s.PID })
		if s.Live != agent.No && !inOwnTerminal {
			s.SharedOwner = true
			threads = append(threads, s)
		}
	}
	inFolder := func(p host.Program) []*agent.Session {
		return slices.DeleteFunc(slices.Clone(threads), func(s *agent.Session) bool {
			mayShowIt := c.SamePath(s.Dir, p.Dir) || s.ID == p.Flag("resume")
			return s.Viewer != 0 || !mayShowIt
		})
	}
	for _, p := range terminals {
		name := shownName(c.PaneTitle(p.PID))
		if s := cmp.Or(agent.SessionNamedInTitle(name, inFolder(p)), agent.SessionNamedInTitle(name, threads)); s != nil {
			s.Viewer = p.PID
		}
	}
	counted := map[*agent.Session]bool{}
	for _, p := range c.Unaccounted() {
		i := slices.IndexFunc(threads, func(s *agent.Session) bool { return !counted[s] && slices.Contains(inFolder(p), s) })
		if i < 0 { // a blank thread has no folder yet, and a sandbox hides a process's
			i = slices.IndexFunc(threads, func(s *agent.Session) bool {
				lacksFolder := s.Dir == "" || p.Dir == ""
				return lacksFolder && !counted[s] && s.Viewer == 0
			})
		}
		if i >= 0 {
			counted[threads[i]] = true
			c.AccountFor(p.PID)
		}
	}
	for _, s := range threads {
		// If one thread of a folder has no terminal, it can be any that no title names.
		s.Detached = s.Live == agent.Yes && s.Viewer == 0 && s.Dir != "" && slices.ContainsFunc(threads, func(other *agent.Session) bool {
			return other.Viewer == 0 && !counted[other] && c.SamePath(other.Dir, s.Dir)
		})
	}
}

// shownName takes a thread's name from a title such as "[ ! ] Action Required | NAME | DIR".
func shownName(title string) string {
	if _, rest, found := strings.Cut(title, actionRequired+" | "); found {
		title = rest
	}
	title = strings.TrimLeftFunc(title, func(r rune) bool { return r == ' ' || unicode.Is(unicode.Braille, r) })
	return title[:max(0, strings.LastIndex(title, " | "))]
}

// actionRequired is in a terminal's title while it shows a prompt.
const actionRequired = "Action Required"
