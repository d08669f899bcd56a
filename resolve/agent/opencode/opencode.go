// Package opencode finds the sessions of OpenCode 1.x and 2.x, which share a file name and can share a file, and of Kilo.
package opencode

import (
	"cmp"
	"database/sql"
	"errors"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"sweep/digest"
	"sweep/digest/event"
	"sweep/resolve/agent"
	"sweep/resolve/host"
	"sweep/resolve/host/sqlite"
)

type finder struct {
	*agent.Finder
	member
	data, state string
	terminals   []host.Program
	servers     []host.Program
	tabs        map[int][]string // 2.x: the sessions that each terminal's folder has open
	rows        []*sessionRow    // newest first
}

// A sessionRow is a top-level session of either line.
type sessionRow struct {
	agent.Candidate
	project             string
	archived, suspended bool
}

func (r *sessionRow) isV2() bool { return r.Source.Format == digest.OpenCode2 }

func (m member) find(f *agent.Finder) {
	c := &finder{Finder: f, member: m, tabs: map[int][]string{},
		data:  host.Join(f.Folder("XDG_DATA_HOME", ".local", "share"), m.name),
		state: host.Join(f.Folder("XDG_STATE_HOME", ".local", "state"), m.name)}
	c.terminals, c.servers = m.processes(f)
	if !f.Installed(c.data) && f.AgentVariable(c.variable("DB")) == "" {
		return
	}
	c.readTabs()
	databases := c.databases()
	for _, file := range databases {
		before := len(c.rows)
		err := f.Store(file).View(func(tx *sql.Tx) error {
			c.rows = c.rows[:before]
			return c.readRows(tx, file)
		})
		if err != nil {
			f.AddGap("", "%s", host.StoreFault(file, err))
		}
	}
	if len(databases) == 0 && f.Exists(host.Join(c.data, "storage", "session")) {
		f.AddGap("", "its sessions are in the JSON store of versions before 1.2, which sweep cannot read")
	}
	c.dropCopies()
	c.tieAll()
	for _, row := range c.rows {
		isRecent := !row.archived && row.Written.After(c.Since)
		if row.Live == agent.Alive || isRecent {
			row.Older = !row.Written.After(c.RecentSince)
			row.Self = c.IsCaller(row.ID, c.variable("SESSION_ID")) || c.runsSweep(row.Session)
			c.addChildren(c.Add(row.Session))
		}
	}
}

func (f *finder) databases() (files []string) {
	switch name := f.AgentVariable(f.variable("DB")); {
	case name == ":memory:":
		f.AddGap("", "%s keeps its sessions in memory, where they cannot be read", f.variable("DB"))
	case host.IsAbs(name) && f.Exists(name):
		files = append(files, host.Clean(name))
	case name != "" && f.Exists(host.Join(f.data, name)):
		files = append(files, host.Join(f.data, name))
	}
	for _, file := range f.Entries(f.data) {
		if strings.HasPrefix(path.Base(file), f.name) && strings.HasSuffix(file, ".db") && !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	return files
}

// readRows reads the top-level sessions that are recent or that a process may own.
func (f *finder) readRows(tx *sql.Tx, file string) error {
	tables, err := sqlite.Tables(tx)
	if err != nil {
		return err
	}
	if len(tables) > 0 && !tables["session"] && !tables["session_v2"] {
		return errors.New("no such table: session")
	}
	conditions, args := f.wanted()
	for _, line := range []struct {
		table, suspended, program string
		format                    event.Format
	}{{"session", "0", "", digest.OpenCode1}, {"session_v2", "time_suspended IS NOT NULL", secondProgram, digest.OpenCode2}} {
		if !tables[line.table] {
			continue
		}
		var row sessionRow
		var id, dir, title string
		var updated int64
		query := `SELECT id, directory, coalesce(title, ''), project_id, time_updated, time_archived IS NOT NULL, ` + line.suspended +
			` FROM ` + line.table + ` WHERE parent_id IS NULL AND (` + conditions + `)`
		err := sqlite.Each(tx, query, args, []any{&id, &dir, &title, &row.project, &updated, &row.archived, &row.suspended}, func() {
			s := &agent.Session{ID: id, Dir: host.Clean(dir), TiedBy: agent.ByFile, Program: line.program}
			s.Source = event.Source{Format: line.format, Path: file, Store: f.Store(file).View, ID: id, Dir: s.Dir}
			if !strings.HasPrefix(title, "New session - ") {
				s.Name = title
			}
			found := row
			found.Candidate = agent.Candidate{Session: s, Written: host.FromMillis(updated)}
			s.CompleteHint = func(s *agent.Session, d event.Digest) { f.probe(s, d, found.project) }
			f.MarkNoOwner(s)
			f.rows = append(f.rows, &found)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// wanted returns the SQL condition for the sessions of interest.
func (f *finder) wanted() (conditions string, args []any) {
	since := f.Since
	for _, p := range f.terminals {
		if p.Start.Before(since) {
			since = p.Start
		}
		for _, id := range append([]string{p.Flag("-s", "--session")}, f.tabs[p.PID]...) {
			conditions, args = conditions+"id = ? OR ", append(args, id)
		}
		if continues(p) {
			conditions, args = conditions+`replace(directory, '\', '/') = ? COLLATE NOCASE OR `, append(args, p.Dir)
		}
		if name := strings.TrimRight(f.shownName(p), "…."); name != "" {
			conditions, args = conditions+"instr(title, ?) = 1 OR ", append(args, name)
		}
	}
	return conditions + "time_updated >= ?", append(args, since.UnixMilli())
}

// dropCopies keeps one row of each session, and sorts them. 2.x imports the sessions of 1.x under the same
// ids, open ones too. Its copy counts if that is as new, unless only a 1.x terminal can be showing the session.
func (f *finder) dropCopies() {
	rank := func(row *sessionRow) int64 {
		inTabs := slices.ContainsFunc(f.terminals, func(p host.Program) bool { return slices.Contains(f.tabs[p.PID], row.ID) })
		hasV1Terminal := slices.ContainsFunc(f.terminals, func(p host.Program) bool { return f.isV1(p) && f.SamePath(p.Dir, row.Dir) })
		switch {
		case !row.isV2():
			return 2 * row.Written.UnixMilli()
		case hasV1Terminal && !inTabs:
			return 0
		}
		return 2*row.Written.UnixMilli() + 1
	}
	best := map[string]*sessionRow{}
	for _, row := range f.rows {
		if best[row.ID] == nil || rank(row) > rank(best[row.ID]) {
			best[row.ID] = row
		}
	}
	f.rows = slices.SortedFunc(maps.Values(best), func(a, b *sessionRow) int { return cmp.Or(b.Written.Compare(a.Written), cmp.Compare(a.ID, b.ID)) })
}

// runsSweep knows a 1.x session as the caller by its process and its running command.
func (f *finder) runsSweep(s *agent.Session) bool {
	if s.PID == 0 || !f.IsCaller(strconv.Itoa(s.PID), f.variable("PID")) {
		return false
	}
	d, _ := digest.Peek(s.Source) // one that is unreadable runs nothing
	return !s.SharedOwner || slices.ContainsFunc(d.End.Pending, func(call event.Call) bool { return strings.Contains(call.Subject, "sweep") })
}

func (f *finder) addChildren(s *agent.Session) {
	table := "session"
	if s.Source.Format == digest.OpenCode2 {
		table = "session_v2"
	}
	query := `WITH RECURSIVE family(id, title) AS (SELECT id, title FROM ` + table + ` WHERE parent_id = ?
		UNION SELECT s.id, s.title FROM ` + table + ` s JOIN family ON s.parent_id = family.id) SELECT id, coalesce(title, '') FROM family`
	err := s.Source.Store(func(tx *sql.Tx) error {
		var id, title string
		s.Children = nil
		return sqlite.Each(tx, query, []any{s.ID}, []any{&id, &title}, func() {
			title, _, _ = strings.Cut(title, " (@")
			child := s.AddChild(id, title, s.Source.Path)
			child.Source.Store, child.Source.ID, child.CompleteHint = s.Source.Store, id, s.CompleteHint
			s.Self = s.Self || f.IsCaller(id, f.variable("SESSION_ID"))
		})
	})
	if err != nil {
		s.AddChild("", "", "").WhyNoTranscript = host.StoreFault(s.Source.Path, err)
	}
}
