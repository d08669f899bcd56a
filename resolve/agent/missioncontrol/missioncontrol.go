// Package missioncontrol finds the sessions of Mission Control.
package missioncontrol

import (
	"cmp"
	"database/sql"
	"errors"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sweep/digest"
	"sweep/digest/event"
	"sweep/resolve/agent"
	"sweep/resolve/host"
	"sweep/resolve/host/proc"
	"sweep/resolve/host/sqlite"
)

// find goes by leases and lock files alone.
func find(f *agent.Finder) {
	dir := host.Join(f.Folder("XDG_DATA_HOME", ".local", "share"), "mission-control")
	switch {
	case f.AgentVariable("MCTRL_DATA_DIR") != "":
		dir = f.Folder("MCTRL_DATA_DIR")
	case f.System() == proc.Darwin && !f.Exists(dir):
		dir = host.Join(f.Home, "Library", "Application Support", "mission-control")
	case f.System() == proc.Windows && !f.Exists(dir):
		dir = host.Join(f.Folder("APPDATA", "AppData", "Roaming"), "mission-control")
	}
	if !f.Installed(dir) {
		return
	}
	store := &store{Finder: f}
	for _, name := range []string{"mission-control.db", "memory.db"} {
		store.path = host.Join(dir, name)
		if f.Exists(store.path) {
			if err := f.Store(store.path).View(store.read); err != nil {
				f.AddGap("", "%s", host.StoreFault(store.path, err))
				store.sessions = nil
			}
			break
		}
	}
	for _, s := range store.sessions {
		f.Add(s)
	}
	for _, t := range f.Transcripts(host.Join(dir, "sessions"), 0, nil) {
		if !store.known[t.Stem()] { // the database imports these logs and leaves them in place
			addLog(f, t)
		}
	}
	for _, s := range f.Sessions {
		s.ConfigDir = f.MovedConfigDir()
	}
}

func addLog(f *agent.Finder, t host.Transcript) {
	s := &agent.Session{ID: t.Stem(), Live: agent.Dead, TiedBy: agent.ByFile, WritesOnlyAtEnd: true,
		Source: event.Source{Format: digest.MissionControl, Path: t.Path}}
	var lock struct {
		PID       int    `json:"pid"`
		CreatedAt string `json:"createdAt"`
	}
	switch err := f.ReadJSON(strings.TrimSuffix(t.Path, ".jsonl")+".lock", &lock); {
	case err == nil:
		s.TiedBy = agent.ByLock
		f.CheckOwner(s, lock.PID, "", host.FromRFC3339(lock.CreatedAt))
	case !host.IsMissing(err):
		s.Live, s.WhyLiveUnknown = agent.LivenessUnknown, err.Error()
	}
	if s.Live != agent.Dead || f.InPeriod(t) {
		f.Add(s)
	}
}

// A store reads Mission Control's database. Its tables were added over time, so a missing one is empty.
type store struct {
	*agent.Finder
	path     string
	tx       *sql.Tx
	tables   map[string]bool
	known    map[string]bool
	sessions []*agent.Session
}

func (c *store) each(table, query string, args, dest []any, visit func()) error {
	if !c.tables[table] {
		return nil
	}
	return sqlite.Each(c.tx, query, args, dest, visit)
}

func (c *store) read(tx *sql.Tx) (err error) {
	c.tx, c.known, c.sessions = tx, map[string]bool{}, nil
	if c.tables, err = sqlite.Tables(tx); err != nil {
		return err
	}
	if len(c.tables) > 0 && !c.tables["sessions"] && path.Base(c.path) != "memory.db" {
		return errors.New("no such table: sessions")
	}
	owners, err := c.readLeases()
	if err != nil {
		return err
	}
	parents, running, err := c.readFamilies()
	if err != nil {
		return err
	}
	var id, status, reason, dir, title, active, metadata string
	all := map[string]*agent.Session{}
	var ids []string
	err = c.each("sessions", `SELECT session_id, coalesce(status, ''), coalesce(awaiting_reason, ''), coalesce(workspace_path, ''),
		coalesce(title, ''), coalesce(last_activity_at, created_at, ''), coalesce(metadata_json, '') FROM sessions`,
		nil, []any{&id, &status, &reason, &dir, &title, &active, &metadata}, func() {
			c.known[id] = true
			s := owners[id]
			if s == nil {
				s = &agent.Session{TiedBy: agent.ByFile}
				c.MarkNoOwner(s)
			}
			if s.Live != agent.Alive && parents[id] == "" && !host.FromRFC3339(active).After(c.Since) {
				return
			}
			s.ID, s.WritesOnlyAtEnd, s.Older = id, true, !host.FromRFC3339(active).After(c.RecentSince)
			s.Name, s.Dir = cmp.Or(title, gjson.Get(metadata, "name").Str), cmp.Or(dir, gjson.Get(metadata, "cwd").Str)
			s.Source = event.Source{Format: digest.MissionControl, Dir: s.Dir, Path: c.path, Store: c.Store(c.path).View, ID: id}
			s.Hint = hintOf(status, reason, parents[id] != "", running[id])
			s.Hint.Since = host.FromRFC3339(active)
			s.StartWasRecorded = true         // a lease has its process's start in ticks, and is renewed with the clock
			if s.StartedAfter(s.Hint.Since) { // left by an earlier process
				s.Hint.Status = agent.NoStatus
			}
			all[id], ids = s, append(ids, id)
		})
	for _, id := range ids {
		s, top := all[id], id
		for range 16 { // bounded, in case of a loop
			top = cmp.Or(parents[top], top)
		}
		if parents[id] == "" {
			c.sessions = append(c.sessions, s)
		} else if parent := all[top]; parent != nil && parents[top] == "" {
			child := parent.AddChild(id, s.Name, c.path)
			child.Agent, child.Source.Store, child.Source.ID = c.Spec.Name, s.Source.Store, id
			if !child.StartedAfter(s.Hint.Since) {
				child.Hint = s.Hint
			}
		}
	}
	return errors.Join(err, c.readWaits())
}

// hintOf reads the status column, which says "running" also at an approval and before any run.
func hintOf(status, reason string, isChild, jobRuns bool) agent.Hint {
	switch {
	case status == "awaiting" && reason == "subagent":
		return agent.Hint{Status: agent.WaitingOnSubagent}
	case status == "awaiting" && reason == "user_input":
		return agent.Hint{Status: agent.Blocked, Wait: event.Wait{Kind: event.Question}}
	case status == "awaiting":
		return agent.Hint{Status: agent.Blocked, Wait: event.Wait{Kind: event.Permission}}
	case jobRuns, isChild && status == "running": // a child's row can exist with no events
		return agent.Hint{Status: agent.Busy}
	case status == "failed":
		return agent.Hint{Status: agent.Failed}
	}
	return agent.Hint{}
}

// readLeases goes by the process, for the lease of an idle session has expired.
func (c *store) readLeases() (map[string]*agent.Session, error) {
	var id, stamp string
	var pid int
	var beat, expires int64
	owners, shown := map[string]*agent.Session{}, map[int]*agent.Session{}
	return owners, c.each("session_control_leases", `SELECT session_id, coalesce(pid, 0), coalesce(process_start_id, ''),
		coalesce(heartbeat_wall_ms, 0), coalesce(expires_wall_ms, 0) FROM session_control_leases ORDER BY heartbeat_wall_ms DESC`,
		nil, []any{&id, &pid, &stamp, &beat, &expires}, func() {
			s := &agent.Session{TiedBy: agent.ByLock}
			c.CheckOwner(s, pid, stamp, host.FromMillis(beat))
			s.Crashed = false // a lease stays after a clean exit too
			renewed := host.FromMillis(expires).After(c.Now)
			switch newer := shown[pid]; {
			case s.Live != agent.Alive:
			case newer == nil:
				shown[pid] = s
			case renewed:
				s.SharedOwner = true
			default: // the process has since switched to another session
				s.Live, s.PID, s.Started = agent.Dead, 0, time.Time{}
			}
			if owners[id] == nil || s.Outranks(owners[id]) {
				owners[id] = s
			}
		})
}

// readFamilies finds the subagents. A fork has a parent too, but is the user's own session.
func (c *store) readFamilies() (parents map[string]string, running map[string]bool, err error) {
	var parent, child, status string
	parents, running = map[string]string{}, map[string]bool{}
	return parents, running, errors.Join(
		c.each("session_relations", `SELECT parent_session_id, child_session_id FROM session_relations WHERE kind = 'subagent'`,
			nil, []any{&parent, &child}, func() { parents[child] = parent }),
		c.each("async_jobs", `SELECT parent_session_id, child_session_id, status FROM async_jobs
			WHERE parent_session_id IS NOT NULL AND child_session_id IS NOT NULL`, nil, []any{&parent, &child, &status}, func() {
			parents[child], running[child] = parent, status == "queued" || status == "running"
		}))
}

// readWaits finds the open questions of live sessions, which the status column can miss.
func (c *store) readWaits() error {
	for _, s := range slices.DeleteFunc(slices.Clone(c.sessions), func(s *agent.Session) bool { return s.Live == agent.Dead }) {
		var created string
		err := c.each("session_awaits", `SELECT coalesce(created_at, '') FROM session_awaits
			WHERE session_id = ? AND status = 'pending' AND reason = 'user_input'`, []any{s.ID}, []any{&created}, func() {
			if since := host.FromRFC3339(created); !s.StartedAfter(since) {
				s.Hint = agent.Hint{Status: agent.Blocked, Since: since, Wait: event.Wait{Kind: event.Question}}
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Spec says how the sessions of Mission Control are found and resumed. It has no commands to know
// its processes by, for "mc" is the name of other programs too.
func Spec() agent.Spec {
	return agent.Spec{
		Name: "mission-control", Aliases: []string{"mc", "mctrl"},
		Find:    find,
		Resume:  agent.Resumer{Programs: []string{"mc"}, Flag: "--session ", Variable: "MCTRL_DATA_DIR"},
		Formats: []event.Format{digest.MissionControl},
	}
}
