// Package opencode finds the sessions of OpenCode 1.x and 2.x.
package opencode

import (
	"cmp"
	"database/sql"
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"sweep/digest"
	"sweep/resolve/internal/agent"
	"sweep/resolve/internal/host"
	"sweep/resolve/internal/host/sqlite"
)

// finder finds the sessions of OpenCode 1.x and 2.x, which share a file
// name and can share a file.
type finder struct {
	*agent.Finder
	data, state string
	terminals   []host.Program
	servers     []host.Program
	tabs        map[string]host.Program // 2.x: the terminal that has a session open
	matched     map[int]bool            // the pids of terminals that a session accounts for
	rows        map[string]sessionRow
}

type sessionRow struct {
	id, dir, title, project string
	updated                 int64
	archived, suspended     bool
	source                  digest.Source
}

func find(f *agent.Finder) {
	c := &finder{Finder: f, tabs: map[string]host.Program{}, matched: map[int]bool{}, rows: map[string]sessionRow{},
		data:  filepath.Join(f.Folder("XDG_DATA_HOME", ".local", "share"), "opencode"),
		state: filepath.Join(f.Folder("XDG_STATE_HOME", ".local", "state"), "opencode")}
	if !f.Installed(c.data) && f.Setting("OPENCODE_DB") == "" {
		return
	}
	for _, p := range f.Running("opencode", "opencode2") {
		if p.IsSubcommand("serve web acp") {
			c.servers = append(c.servers, p)
		} else if !p.IsSubcommand("attach auth upgrade models mcp stats export import debug service session db x") {
			c.terminals = append(c.terminals, p)
		}
	}
	c.readTabs()
	databases, allRead := c.databases(), true
	for _, path := range databases {
		if err := f.Store(path).View(func(tx *sql.Tx) error { return c.readRows(tx, path) }); err != nil {
			f.AddGap("", "%s", host.StoreFault(path, err))
			allRead = false
		}
	}
	if len(databases) == 0 && f.Exists(filepath.Join(c.data, "storage", "session")) {
		f.AddGap("", "its sessions are in the JSON store of versions before 1.2, which sweep cannot read")
	}
	c.addSessions()
	for _, p := range c.terminals {
		if !c.matched[p.PID] && allRead {
			f.Unmapped(p, "nothing may have been typed yet, or it shows an older session")
		}
	}
}

func (c *finder) databases() (paths []string) {
	if name := c.Setting("OPENCODE_DB"); name == ":memory:" {
		c.AddGap("", "OPENCODE_DB keeps its sessions in memory, where they cannot be read")
	} else if filepath.IsAbs(name) && c.Exists(name) {
		paths = append(paths, name)
	} else if path := filepath.Join(c.data, name); name != "" && c.Exists(path) {
		paths = append(paths, path)
	}
	for _, path := range c.Entries(c.data) {
		if strings.HasPrefix(filepath.Base(path), "opencode") && strings.HasSuffix(path, ".db") && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// readTabs reads which sessions the 2.x terminals have open. The file outlives them.
func (c *finder) readTabs() {
	type tabs struct {
		Tabs []struct {
			SessionID string `json:"sessionID"`
		} `json:"tabs"`
	}
	for _, channel := range c.Entries(c.state) {
		var file struct {
			Dirs   map[string]tabs `json:"cwd"`
			Global tabs            `json:"global"`
		}
		if path := filepath.Join(channel, "tui", "tabs.json"); len(c.terminals) > 0 && c.Exists(path) {
			c.Unreadable(c.ReadJSON(path, &file))
		}
		for _, p := range c.terminals {
			// A 1.x terminal keeps the database open itself.
			if !slices.ContainsFunc(c.Table.OpenFiles(p.PID), func(name string) bool { return strings.HasSuffix(name, ".db") }) || len(c.servers) == 0 && p.Name == "opencode2" {
				for _, tab := range slices.Concat(file.Dirs[c.Table.Dir(p.PID)].Tabs, file.Global.Tabs) {
					c.tabs[tab.SessionID] = p
				}
			}
		}
	}
}

// readRows reads the top-level sessions that are recent or that a process may hold.
func (c *finder) readRows(tx *sql.Tx, path string) error {
	tables, err := sqlite.Tables(tx)
	if err != nil {
		return err
	}
	if len(tables) > 0 && !tables["session"] && !tables["session_v2"] {
		return errors.New("no such table: session")
	}
	since := c.Since
	conditions, args := "", []any{0}
	for id := range c.tabs {
		conditions, args = conditions+" OR id = ?", append(args, id)
	}
	for _, p := range c.terminals {
		if p.Start.Before(since) {
			since = p.Start
		}
		conditions, args = conditions+" OR id = ?", append(args, p.Flag("-s", "--session"))
		if continues(p) {
			conditions, args = conditions+" OR directory = ?", append(args, c.Table.Dir(p.PID))
		}
	}
	args[0] = since.UnixMilli()
	for _, line := range []struct {
		table, suspended string
		format           digest.Format
	}{{"session", "0", digest.OpenCode1}, {"session_v2", "time_suspended IS NOT NULL", digest.OpenCode2}} {
		if !tables[line.table] {
			continue
		}
		row := sessionRow{source: digest.Source{Format: line.format, Path: path, Store: c.Store(path).View}}
		query := `SELECT id, directory, coalesce(title, ''), project_id, time_updated, time_archived IS NOT NULL, ` + line.suspended +
			` FROM ` + line.table + ` WHERE parent_id IS NULL AND (time_updated >= ?` + conditions + `)`
		err := sqlite.Each(tx, query, args, []any{&row.id, &row.dir, &row.title, &row.project, &row.updated, &row.archived, &row.suspended}, func() {
			if row.updated >= c.rows[row.id].updated { // 2.x imports 1.x sessions under the same ids
				row.source.ID, row.source.Dir = row.id, row.dir
				c.rows[row.id] = row
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func continues(p host.Program) bool {
	return slices.Contains(p.Args, "-c") || slices.Contains(p.Args, "--continue")
}

func (c *finder) addSessions() {
	var rows []sessionRow
	for _, row := range c.rows {
		rows = append(rows, row)
	}
	slices.SortFunc(rows, func(a, b sessionRow) int { return cmp.Or(cmp.Compare(b.updated, a.updated), cmp.Compare(a.id, b.id)) })
	for _, row := range rows { // exact ties first, so that a guess cannot take their terminal
		if p, ok := c.tabs[row.id]; ok {
			c.matched[p.PID] = true
		}
	}
	for _, row := range rows {
		s := &agent.Session{ID: row.id, Dir: row.dir, By: agent.ByFile, Source: row.source, ResumeArgs: []string{"-s", row.id}}
		if !strings.HasPrefix(row.title, "New session - ") {
			s.Name = row.title
		}
		s.Prober = func(s *agent.Session, d digest.Digest) { c.probe(s, d, row.project) }
		if c.tie(s, row); s.Live != agent.Yes && (row.archived || !host.FromMillis(row.updated).After(c.Since)) {
			continue
		}
		s.Self = s.ID == c.Getenv("OPENCODE_SESSION_ID") || c.isCaller(s)
		c.addChildren(c.Add(s))
	}
}

// tie finds the process that holds a session. Rows come newest first.
func (c *finder) tie(s *agent.Session, row sessionRow) {
	c.Unheld(s)
	if p, ok := c.tabs[row.id]; ok {
		s.HeldBy(p.Process)
		s.By, s.Started = agent.ByProcess, time.Time{} // the service, not the terminal, runs its turns
		s.SharedOwner = len(c.tabs) > len(c.terminals)
	}
	if i := slices.IndexFunc(c.terminals, func(p host.Program) bool { return p.Flag("-s", "--session") == row.id }); i >= 0 && s.Live != agent.Yes {
		s.HeldBy(c.terminals[i].Process)
		s.By, c.matched[s.PID] = agent.ByProcess, true
	}
	if s.Source.Format == digest.OpenCode2 && len(c.servers) > 0 && (s.Live == agent.Yes || row.suspended) {
		s.Live, s.By, s.Started = agent.Yes, agent.ByProcess, time.Time{} // it takes up an open turn again when it starts
		return
	}
	if s.Live == agent.Yes || row.archived {
		return
	}
	var busy *host.Program // a terminal in its folder that already shows a newer session
	for _, p := range c.terminals {
		since := !host.FromMillis(row.updated).Before(p.Start.Add(-host.ClockSlack))
		switch {
		case c.Table.Dir(p.PID) != row.dir || !since && (!continues(p) || c.matched[p.PID]):
		case s.Source.Format == digest.OpenCode2 && c.matched[p.PID]:
		case c.matched[p.PID]:
			busy = &p
		default:
			s.HeldBy(p.Process)
			s.By, s.Uncertain, c.matched[p.PID] = agent.ByProcess, "a guess: the newest session in the folder of a running opencode", true
			return
		}
	}
	if s.Source.Format != digest.OpenCode1 || busy == nil && len(c.servers) == 0 {
		return
	}
	if d, _ := digest.Peek(s.Source); d.End.Turn == digest.Open && busy != nil {
		s.HeldBy(busy.Process)
		s.By, s.Uncertain, s.SharedOwner = agent.ByProcess, "a guess: mid-turn in the folder of a running opencode", true
	} else if d.End.Turn == digest.Open && slices.ContainsFunc(c.servers, func(p host.Program) bool { return !slices.Contains(p.Args, "--service") }) {
		s.Live, s.Doubt = agent.Unknown, "an opencode server runs, and can hold a session of any folder"
	}
}

// isCaller knows a 1.x session as the one that runs sweep by its process and its running command.
func (c *finder) isCaller(s *agent.Session) bool {
	if s.PID == 0 || strconv.Itoa(s.PID) != c.Getenv("OPENCODE_PID") {
		return false
	}
	d, _ := digest.Peek(s.Source)
	return !s.SharedOwner || slices.ContainsFunc(d.End.Pending, func(call digest.Call) bool { return strings.Contains(call.Subject, "sweep") })
}

func (c *finder) addChildren(s *agent.Session) {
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
			child.Source.Store, child.Source.ID, child.Prober = s.Source.Store, id, s.Prober
			s.Self = s.Self || id == c.Getenv("OPENCODE_SESSION_ID")
		})
	})
	if err != nil {
		s.AddChild("", "", "").Missing = host.StoreFault(s.Source.Path, err)
	}
}

// Row is OpenCode's row in the table of agents.
func Row() agent.Row {
	return agent.Row{Name: "opencode", Commands: []string{"opencode", "opencode2"}, Find: find}
}
