package opencode

import (
	"path"
	"slices"
	"strings"
	"time"
	"unicode"

	"sweep/digest"
	"sweep/digest/event"
	"sweep/resolve/agent"
	"sweep/resolve/host"
)

// isV1 reports whether a terminal is known to be of 1.x, which keeps the database open itself.
func (f *finder) isV1(p host.Program) bool {
	hasDatabase := slices.ContainsFunc(f.OpenFiles(p.PID), func(name string) bool { return strings.HasSuffix(name, ".db") })
	return hasDatabase && p.Command != secondProgram
}

func continues(p host.Program) bool {
	return slices.Contains(p.Args, "-c") || slices.Contains(p.Args, "--continue")
}

// shownName takes a session's name from its terminal's title.
func (f *finder) shownName(p host.Program) string {
	if icon, name, ok := strings.Cut(f.PaneTitle(p.PID), f.titlePrefix); ok && !strings.ContainsFunc(icon, unicode.IsLetter) {
		return name
	}
	return ""
}

// readTabs reads which sessions the 2.x terminals have open. The file outlives them, and those of one folder share a list.
func (f *finder) readTabs() {
	type tabs struct {
		Tabs []struct {
			SessionID string `json:"sessionID"`
		} `json:"tabs"`
	}
	for _, channel := range f.Entries(f.state) {
		var file struct {
			Dirs   map[string]tabs `json:"cwd"`
			Global tabs            `json:"global"`
		}
		if len(f.terminals) > 0 {
			f.AddGapIfUnreadable(f.ReadJSON(host.Join(channel, "tui", "tabs.json"), &file))
		}
		for _, p := range slices.DeleteFunc(slices.Clone(f.terminals), f.isV1) {
			open := file.Global.Tabs
			for dir, list := range file.Dirs {
				if f.SamePath(dir, p.Dir) {
					open = slices.Concat(open, list.Tabs)
				}
			}
			for _, tab := range open {
				f.tabs[p.PID] = append(f.tabs[p.PID], tab.SessionID)
			}
		}
	}
}

// unowned lists the sessions that nothing owns yet, and that pass a test.
func (f *finder) unowned(test func(*sessionRow) bool) []*sessionRow {
	return slices.DeleteFunc(slices.Clone(f.rows), func(row *sessionRow) bool { return row.Live == agent.Alive || !test(row) })
}

// tieAll finds the process that owns each session. Exact ties go first, so that a guess cannot take their terminal.
func (f *finder) tieAll() {
	untied, named := slices.DeleteFunc(slices.Clone(f.terminals), f.tieByTitle), map[*sessionRow]host.Program{}
	untied = slices.DeleteFunc(untied, func(p host.Program) bool {
		rows := f.unowned(func(row *sessionRow) bool {
			return row.ID == p.Flag("-s", "--session") && !slices.Contains(p.Args, "--fork")
		})
		if len(rows) > 0 {
			f.tie(rows[0].Session, p)
			named[rows[0]] = p
		}
		return len(rows) > 0
	})
	for _, group := range f.ByFolder(f.terminals) {
		untied = f.tieTabs(group, untied)
	}
	for _, group := range f.ByFolder(untied) {
		f.guess(group)
	}
	for row, p := range named {
		f.DoubtArguments(p, row.Candidate, f.candidates(func(row *sessionRow) bool { return !row.archived }))
	}
	for _, group := range f.ByFolder(f.serversOfV1()) { // an editor runs one in its folder
		f.Guess(group, f.candidates(func(row *sessionRow) bool {
			isFree := row.Live != agent.Alive && !row.archived && !row.isV2()
			return isFree && f.SamePath(row.Dir, group[0].Dir) && agent.WrittenSince(row.Written, group[0])
		}))
	}
	for _, row := range f.rows {
		if row.isV2() {
			f.tieToService(row)
		} else {
			f.checkOpenTurn(row)
		}
	}
}

// candidates lists the sessions that pass a test, newest first.
func (f *finder) candidates(test func(*sessionRow) bool) (list []agent.Candidate) {
	for _, row := range f.rows {
		if test(row) {
			// A session begins only at its first prompt, so all of one process follow one another.
			list = append(list, agent.Candidate{Session: row.Session, Created: row.Written, Written: row.Written})
		}
	}
	return list
}

func (f *finder) serversOfV1() []host.Program {
	return slices.DeleteFunc(slices.Clone(f.servers), func(p host.Program) bool { return slices.Contains(p.Args, "--service") })
}

// tieByTitle goes by a terminal's title, which follows a switch of session.
func (f *finder) tieByTitle(p host.Program) bool {
	var inFolder []*agent.Session
	for _, row := range f.unowned(func(row *sessionRow) bool { return f.SamePath(row.Dir, p.Dir) }) {
		inFolder = append(inFolder, row.Session)
	}
	s := agent.SessionNamedInTitle(f.shownName(p), inFolder)
	if s != nil {
		f.tie(s, p)
	}
	return s != nil
}

func (f *finder) tie(s *agent.Session, p host.Program) {
	s.SetOwner(p.Process)
	s.TiedBy, s.ViewerPID = agent.ByProcess, p.PID
	f.AccountFor(p.PID)
}

// tieTabs ties the open tabs of a folder to its 2.x terminals, and returns the terminals that are still untied.
func (f *finder) tieTabs(group, untied []host.Program) []host.Program {
	group = slices.DeleteFunc(group, func(p host.Program) bool { return len(f.tabs[p.PID]) == 0 })
	if len(group) == 0 {
		return untied
	}
	open := f.unowned(func(row *sessionRow) bool { return row.isV2() && slices.Contains(f.tabs[group[0].PID], row.ID) })
	left := len(open)
	untied = slices.DeleteFunc(untied, func(p host.Program) bool {
		isTied := left > 0 && slices.ContainsFunc(group, func(other host.Program) bool { return other.PID == p.PID })
		if isTied {
			left--
			f.AccountFor(p.PID)
		}
		return isTied
	})
	for _, row := range open {
		row.SetOwner(group[0].Process)
		row.TiedBy, row.SharedOwner = agent.ByProcess, len(group) > 1 || left > 0
		// The list keeps the tab of a terminal that was closed.
		if row.MayBeDetached = left > 0; row.MayBeDetached {
			row.WhyUncertain = "a guess: it is among its folder's tabs, and no terminal is known to show it"
		}
	}
	return untied
}

// guess offers the terminals of one folder the sessions written there since they started.
func (f *finder) guess(group []host.Program) {
	group = slices.DeleteFunc(group, func(p host.Program) bool { return f.blankTitle != "" && f.PaneTitle(p.PID) == f.blankTitle })
	var candidates []agent.Candidate
	for _, row := range f.unowned(func(row *sessionRow) bool {
		return !row.archived && len(group) > 0 && f.SamePath(row.Dir, group[0].Dir)
	}) {
		mayShow := func(p host.Program) bool {
			continuesIt := continues(p) && len(candidates) == 0
			return continuesIt || agent.WrittenSince(row.Written, p)
		}
		if slices.ContainsFunc(group, mayShow) {
			row.Created = row.Written // a terminal begins a session only at its first prompt, so all follow one another
			candidates = append(candidates, row.Candidate)
		}
	}
	owned := f.Guess(group, candidates)
	begun := map[*agent.Session]host.Program{}
	for _, p := range group {
		if s := f.lastBegun(p, candidates); s != nil {
			begun[s] = p
		}
	}
	// A terminal can go on to a session that it did not begin, so this is a guess too.
	hasRival := slices.ContainsFunc(owned, func(s *agent.Session) bool { return begun[s].PID == 0 })
	for s, p := range begun {
		s.SetOwner(p.Process)
		s.TiedBy, s.WhyUncertain = agent.ByProcess, "a guess: the last session that a running "+f.name+" began"
		if !hasRival {
			s.ViewerPID = p.PID
		}
	}
}

// lastBegun returns the candidate that a process began last, by a log that Kilo keeps for each process.
func (f *finder) lastBegun(p host.Program, candidates []agent.Candidate) (last *agent.Session) {
	for _, file := range f.OpenFiles(p.PID) {
		if !f.SamePath(host.Parent(file), host.Join(f.data, "log")) || path.Base(file) == sharedLog {
			continue
		}
		for line := range strings.Lines(f.Log(file)) {
			id := agent.LogField(line, "sessionId")
			if i := slices.IndexFunc(candidates, func(c agent.Candidate) bool { return c.ID == id }); i >= 0 {
				last = candidates[i].Session
			}
		}
	}
	return last
}

// tieToService notes that 2.x's service runs a session's turns, also with no terminal. It takes up an open turn again when it starts.
func (f *finder) tieToService(row *sessionRow) {
	if row.Live != agent.Alive && row.suspended && len(f.servers) > 0 {
		row.Live, row.WhyLiveUnknown, row.TiedBy, row.MayBeDetached = agent.Alive, "", agent.ByProcess, true
	}
	row.Started = time.Time{}
}

// checkOpenTurn confirms the start of a 1.x session's process from the log. If it has none, it doubts
// the death of an open turn or a question that a server, or a terminal of its folder, may have out of sight.
func (f *finder) checkOpenTurn(row *sessionRow) {
	if row.Live == agent.Alive {
		for _, line := range f.logged(`"creating instance"`, row.Started.Add(-host.ClockSlack), row.Started.Add(time.Minute)) {
			row.StartWasRecorded = row.StartWasRecorded || f.SamePath(agent.LogField(line, "directory"), row.Dir)
		}
		return
	}
	hasServer := len(f.serversOfV1()) > 0
	hasTerminal := slices.ContainsFunc(f.terminals, func(p host.Program) bool { return f.SamePath(p.Dir, row.Dir) && agent.WrittenSince(row.Written, p) })
	if !hasServer && !hasTerminal {
		return
	}
	isServed := slices.ContainsFunc(f.serversOfV1(), func(p host.Program) bool { return agent.WrittenSince(row.Written, p) })
	if d, _ := digest.Peek(row.Source); d.End.Turn == event.Open || isServed && agent.IsOpenOrAsking(row.Session) {
		row.Live, row.WhyLiveUnknown = agent.LivenessUnknown, "a server or a terminal of "+f.name+" runs, and may have this session open"
	}
}
