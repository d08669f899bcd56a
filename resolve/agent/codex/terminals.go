package codex

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"sweep/resolve/agent"
	"sweep/resolve/host"
)

// tieTerminals matches terminals with the threads that Codex's daemon owns; a thread is Codex's word for a session.
// A pane's title gives an exact match. The other terminals are paired with threads one to one, by folder.
func (f *finder) tieTerminals() {
	terminals := f.Unaccounted()
	var threads []*agent.Session
	for _, s := range f.Sessions {
		inOwnTerminal := slices.ContainsFunc(f.SessionProcesses(), func(p host.Program) bool { return p.PID == s.PID })
		if s.Live != agent.Dead && !inOwnTerminal {
			s.SharedOwner = true
			threads = append(threads, s)
		}
	}
	candidatesFor := func(p host.Program) []*agent.Session {
		return slices.DeleteFunc(slices.Clone(threads), func(s *agent.Session) bool {
			return s.ViewerPID != 0 || !f.mayShow(p, s)
		})
	}
	for _, p := range terminals {
		name := shownName(f.PaneTitle(p.PID))
		if s := cmp.Or(agent.SessionNamedInTitle(name, candidatesFor(p)), agent.SessionNamedInTitle(name, threads)); s != nil {
			s.ViewerPID = p.PID
		}
	}
	paired := map[*agent.Session]bool{}
	for _, p := range f.Unaccounted() {
		i := slices.IndexFunc(threads, func(s *agent.Session) bool { return !paired[s] && slices.Contains(candidatesFor(p), s) })
		if i < 0 { // an unused thread has no folder yet, and a sandbox hides the folder of a process
			i = slices.IndexFunc(threads, func(s *agent.Session) bool {
				lacksFolder := s.Dir == "" || p.Dir == ""
				return lacksFolder && !paired[s] && s.ViewerPID == 0
			})
		}
		if i >= 0 {
			paired[threads[i]] = true
			f.AccountFor(p.PID)
		}
	}
	for _, s := range threads {
		// Nothing says which of a folder's threads was left without a terminal, so each that no title names may be it.
		s.MayBeDetached = s.Live == agent.Alive && s.ViewerPID == 0 && s.Dir != "" && slices.ContainsFunc(threads, func(other *agent.Session) bool {
			return other.ViewerPID == 0 && !paired[other] && f.SamePath(other.Dir, s.Dir)
		})
	}
}

// mayShow reports whether a terminal's folder or arguments fit a thread. With --worktree or -C, the terminal stays where it was started.
func (f *finder) mayShow(p host.Program, s *agent.Session) bool {
	dir := f.RealPath(s.Dir)
	if s.ID == p.Flag("resume") {
		return true
	}
	if p.HasArgument("--worktree") {
		_, isManaged := f.Rel(f.RealPath(host.Join(f.root, "worktrees")), dir)
		return isManaged
	}
	return p.Dir != "" && f.SamePath(dir, f.RealPath(host.Resolve(p.Dir, p.Flag("-C", "--cd"))))
}

// shownName takes a thread's name from a title such as "[ ! ] Action Required | NAME | DIR".
func shownName(title string) string {
	if _, rest, found := strings.Cut(title, actionRequired+" | "); found {
		title = rest
	}
	title = strings.TrimLeftFunc(title, func(r rune) bool { return r == ' ' || unicode.Is(unicode.Braille, r) }) // the spinner
	return title[:max(0, strings.LastIndex(title, " | "))]
}

// actionRequired is in a terminal's title while it shows a prompt.
const actionRequired = "Action Required"
