package resolve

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
	"sweep/resolve/internal/sqlite"
)

// openCodeFinder finds the sessions of OpenCode 1.x and 2.x, which share a file
// name and can share a file.
type openCodeFinder struct {
	*finder
	data, state string
	terminals   []program
	servers     []program
	tabs        map[string]program // 2.x: the terminal that has a session open
	matched     map[int]bool       // the pids of terminals that a session accounts for
	rows        map[string]openCodeRow
}

type openCodeRow struct {
	id, dir, title, project string
	updated                 int64
	archived, suspended     bool
	source                  digest.Source
}

func findOpenCode(f *finder) {
	c := &openCodeFinder{finder: f, tabs: map[string]program{}, matched: map[int]bool{}, rows: map[string]openCodeRow{},
		data:  filepath.Join(f.m.folder("XDG_DATA_HOME", ".local", "share"), "opencode"),
		state: filepath.Join(f.m.folder("XDG_STATE_HOME", ".local", "state"), "opencode")}
	if !f.installed(c.data) && f.m.setting("OPENCODE_DB") == "" {
		return
	}
	for _, p := range f.running("opencode", "opencode2") {
		if p.isSubcommand("serve web acp") {
			c.servers = append(c.servers, p)
		} else if !p.isSubcommand("attach auth upgrade models mcp stats export import debug service session db x") {
			c.terminals = append(c.terminals, p)
		}
	}
	c.readTabs()
	databases, allRead := c.databases(), true
	for _, path := range databases {
		if err := f.store(path).View(func(tx *sql.Tx) error { return c.readRows(tx, path) }); err != nil {
			f.gap("", "%s", storeFault(path, err))
			allRead = false
		}
	}
	if len(databases) == 0 && f.m.exists(filepath.Join(c.data, "storage", "session")) {
		f.gap("", "its sessions are in the JSON store of versions before 1.2, which sweep cannot read")
	}
	c.addSessions()
	for _, p := range c.terminals {
		if !c.matched[p.PID] && allRead {
			f.unmapped(p, "nothing may have been typed yet, or it shows an older session")
		}
	}
}

func (c *openCodeFinder) databases() (paths []string) {
	if name := c.m.setting("OPENCODE_DB"); name == ":memory:" {
		c.gap("", "OPENCODE_DB keeps its sessions in memory, where they cannot be read")
	} else if filepath.IsAbs(name) && c.m.exists(name) {
		paths = append(paths, name)
	} else if path := filepath.Join(c.data, name); name != "" && c.m.exists(path) {
		paths = append(paths, path)
	}
	for _, path := range c.entries(c.data) {
		if strings.HasPrefix(filepath.Base(path), "opencode") && strings.HasSuffix(path, ".db") && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// readTabs reads which sessions the 2.x terminals have open. The file outlives them.
func (c *openCodeFinder) readTabs() {
	type tabs struct {
		Tabs []struct {
			SessionID string `json:"sessionID"`
		} `json:"tabs"`
	}
	for _, channel := range c.entries(c.state) {
		var file struct {
			Dirs   map[string]tabs `json:"cwd"`
			Global tabs            `json:"global"`
		}
		if path := filepath.Join(channel, "tui", "tabs.json"); len(c.terminals) > 0 && c.m.exists(path) {
			c.unreadable(c.m.readJSON(path, &file))
		}
		for _, p := range c.terminals {
			// A 1.x terminal keeps the database open itself.
			if !slices.ContainsFunc(c.table.OpenFiles(p.PID), func(name string) bool { return strings.HasSuffix(name, ".db") }) || len(c.servers) == 0 && p.name == "opencode2" {
				for _, tab := range slices.Concat(file.Dirs[c.table.Dir(p.PID)].Tabs, file.Global.Tabs) {
					c.tabs[tab.SessionID] = p
				}
			}
		}
	}
}

// readRows reads the top-level sessions that are recent or that a process may hold.
func (c *openCodeFinder) readRows(tx *sql.Tx, path string) error {
	tables, err := sqlite.Tables(tx)
	if err != nil {
		return err
	}
	if len(tables) > 0 && !tables["session"] && !tables["session_v2"] {
		return errors.New("no such table: session")
	}
	since := c.since
	conditions, args := "", []any{0}
	for id := range c.tabs {
		conditions, args = conditions+" OR id = ?", append(args, id)
	}
	for _, p := range c.terminals {
		if p.Start.Before(since) {
			since = p.Start
		}
		conditions, args = conditions+" OR id = ?", append(args, p.flag("-s", "--session"))
		if p.continues() {
			conditions, args = conditions+" OR directory = ?", append(args, c.table.Dir(p.PID))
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
		row := openCodeRow{source: digest.Source{Format: line.format, Path: path, Store: c.store(path).View}}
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

func (p program) continues() bool {
	return slices.Contains(p.args, "-c") || slices.Contains(p.args, "--continue")
}

func (c *openCodeFinder) addSessions() {
	var rows []openCodeRow
	for _, row := range c.rows {
		rows = append(rows, row)
	}
	slices.SortFunc(rows, func(a, b openCodeRow) int { return cmp.Or(cmp.Compare(b.updated, a.updated), cmp.Compare(a.id, b.id)) })
	for _, row := range rows { // exact ties first, so that a guess cannot take their terminal
		if p, ok := c.tabs[row.id]; ok {
			c.matched[p.PID] = true
		}
	}
	for _, row := range rows {
		s := &Session{ID: row.id, Dir: row.dir, By: byFile, Source: row.source, resume: []string{"-s", row.id}}
		if !strings.HasPrefix(row.title, "New session - ") {
			s.Name = row.title
		}
		s.probe = func(s *Session, d digest.Digest) { c.probe(s, d, row.project) }
		if c.tie(s, row); s.Live != Yes && (row.archived || !fromMillis(row.updated).After(c.since)) {
			continue
		}
		s.Self = s.ID == c.m.getenv("OPENCODE_SESSION_ID") || c.isCaller(s)
		c.addChildren(c.add(s))
	}
}

// tie finds the process that holds a session. Rows come newest first.
func (c *openCodeFinder) tie(s *Session, row openCodeRow) {
	c.disown(s)
	if p, ok := c.tabs[row.id]; ok {
		s.heldBy(p.Process)
		s.By, s.Started = byProcess, time.Time{} // the service, not the terminal, runs its turns
		s.sharedOwner = len(c.tabs) > len(c.terminals)
	}
	if i := slices.IndexFunc(c.terminals, func(p program) bool { return p.flag("-s", "--session") == row.id }); i >= 0 && s.Live != Yes {
		s.heldBy(c.terminals[i].Process)
		s.By, c.matched[s.pid] = byProcess, true
	}
	if s.Source.Format == digest.OpenCode2 && len(c.servers) > 0 && (s.Live == Yes || row.suspended) {
		s.Live, s.By, s.Started = Yes, byProcess, time.Time{} // it takes up an open turn again when it starts
		return
	}
	if s.Live == Yes || row.archived {
		return
	}
	var busy *program // a terminal in its folder that already shows a newer session
	for _, p := range c.terminals {
		since := !fromMillis(row.updated).Before(p.Start.Add(-clockSlack))
		switch {
		case c.table.Dir(p.PID) != row.dir || !since && (!p.continues() || c.matched[p.PID]):
		case s.Source.Format == digest.OpenCode2 && c.matched[p.PID]:
		case c.matched[p.PID]:
			busy = &p
		default:
			s.heldBy(p.Process)
			s.By, s.Uncertain, c.matched[p.PID] = byProcess, "a guess: the newest session in the folder of a running opencode", true
			return
		}
	}
	if s.Source.Format != digest.OpenCode1 || busy == nil && len(c.servers) == 0 {
		return
	}
	if d, _ := digest.Peek(s.Source); d.End.Turn == digest.Open && busy != nil {
		s.heldBy(busy.Process)
		s.By, s.Uncertain, s.sharedOwner = byProcess, "a guess: mid-turn in the folder of a running opencode", true
	} else if d.End.Turn == digest.Open && slices.ContainsFunc(c.servers, func(p program) bool { return !slices.Contains(p.args, "--service") }) {
		s.Live, s.doubt = Unknown, "an opencode server runs, and can hold a session of any folder"
	}
}

// isCaller knows a 1.x session as the one that runs sweep by its process and its running command.
func (c *openCodeFinder) isCaller(s *Session) bool {
	if s.pid == 0 || strconv.Itoa(s.pid) != c.m.getenv("OPENCODE_PID") {
		return false
	}
	d, _ := digest.Peek(s.Source)
	return !s.sharedOwner || slices.ContainsFunc(d.End.Pending, func(call digest.Call) bool { return strings.Contains(call.Subject, "sweep") })
}

func (c *openCodeFinder) addChildren(s *Session) {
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
			child := s.child(id, title, s.Source.Path)
			child.Source.Store, child.Source.ID, child.probe = s.Source.Store, id, s.probe
			s.Self = s.Self || id == c.m.getenv("OPENCODE_SESSION_ID")
		})
	})
	if err != nil {
		s.child("", "", "").Missing = storeFault(s.Source.Path, err)
	}
}
