package resolve

import (
	"cmp"
	"database/sql"
	"errors"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sweep/digest"
	"sweep/resolve/internal/sqlite"
)

// findMissionControl goes by leases and lock files alone: "mc" is the name of other programs too.
func findMissionControl(f *finder) {
	dir := filepath.Join(f.m.folder("XDG_DATA_HOME", ".local", "share"), "mission-control")
	switch {
	case f.m.setting("MCTRL_DATA_DIR") != "":
		dir = f.m.folder("MCTRL_DATA_DIR")
	case runtime.GOOS == "darwin" && !f.m.exists(dir):
		dir = filepath.Join(f.m.Home, "Library", "Application Support", "mission-control")
	case runtime.GOOS == "windows" && !f.m.exists(dir):
		dir = filepath.Join(f.m.folder("APPDATA", "AppData", "Roaming"), "mission-control")
	}
	if !f.installed(dir) {
		return
	}
	store := &missionStore{finder: f}
	for _, name := range []string{"mission-control.db", "memory.db"} {
		if store.path = filepath.Join(dir, name); f.m.exists(store.path) {
			if err := f.store(store.path).View(store.read); err != nil {
				f.gap("", "%s", storeFault(store.path, err))
				store.sessions = nil
			}
			break
		}
	}
	for _, s := range store.sessions {
		f.add(s)
	}
	for _, t := range f.transcripts(filepath.Join(dir, "sessions"), 0) {
		if !store.known[t.stem()] { // the database imports these logs and leaves them in place
			f.addMissionLog(t)
		}
	}
	for _, s := range f.Sessions {
		s.resume, s.resumeEnv = []string{"--session", s.ID}, f.m.moved("MCTRL_DATA_DIR")
	}
}

func (f *finder) addMissionLog(t transcript) {
	s := &Session{ID: t.stem(), Live: No, By: byFile, Batches: true, Source: digest.Source{Format: digest.MissionControl, Path: t.path}}
	var lock struct {
		PID       int    `json:"pid"`
		CreatedAt string `json:"createdAt"`
	}
	switch err := f.m.readJSON(strings.TrimSuffix(t.path, ".jsonl")+".lock", &lock); {
	case err == nil:
		s.By = byLock
		f.own(s, lock.PID, "", fromRFC3339(lock.CreatedAt))
	case !isMissing(err):
		s.Live, s.doubt = Unknown, err.Error()
	}
	if s.Live != No || f.recent(t) {
		f.add(s)
	}
}

// A missionStore reads Mission Control's database. Its tables were added over time, so a missing one is empty.
type missionStore struct {
	*finder
	path     string
	tx       *sql.Tx
	tables   map[string]bool
	known    map[string]bool
	sessions []*Session
}

func (c *missionStore) each(table, query string, args, dest []any, visit func()) error {
	if !c.tables[table] {
		return nil
	}
	return sqlite.Each(c.tx, query, args, dest, visit)
}

func (c *missionStore) read(tx *sql.Tx) (err error) {
	c.tx, c.known, c.sessions = tx, map[string]bool{}, nil
	if c.tables, err = sqlite.Tables(tx); err != nil {
		return err
	}
	if len(c.tables) > 0 && !c.tables["sessions"] && filepath.Base(c.path) != "memory.db" {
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
	all := map[string]*Session{}
	var ids []string
	err = c.each("sessions", `SELECT session_id, coalesce(status, ''), coalesce(awaiting_reason, ''), coalesce(workspace_path, ''),
		coalesce(title, ''), coalesce(last_activity_at, created_at, ''), coalesce(metadata_json, '') FROM sessions`,
		nil, []any{&id, &status, &reason, &dir, &title, &active, &metadata}, func() {
			c.known[id] = true
			s := owners[id]
			if s == nil {
				s = &Session{By: byFile}
				c.disown(s)
			}
			if s.Live != Yes && parents[id] == "" && !fromRFC3339(active).After(c.since) {
				return
			}
			s.ID, s.Batches = id, true
			s.Name, s.Dir = cmp.Or(title, gjson.Get(metadata, "name").Str), cmp.Or(dir, gjson.Get(metadata, "cwd").Str)
			s.Source = digest.Source{Format: digest.MissionControl, Dir: s.Dir, Path: c.path, Store: c.store(c.path).View, ID: id}
			s.Hint = missionHint(status, reason, parents[id] != "", running[id])
			if s.Hint.Since = fromRFC3339(active); s.Predates(s.Hint.Since) { // left by an earlier process
				s.Hint.Status = NoStatus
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
			child := parent.child(id, s.Name, c.path)
			child.Agent, child.Source.Store, child.Source.ID = c.agent.name, s.Source.Store, id
			if !child.Predates(s.Hint.Since) {
				child.Hint = s.Hint
			}
		}
	}
	return errors.Join(err, c.readWaits())
}

// missionHint reads the status column, which says "running" also at an approval and before any run.
func missionHint(status, reason string, isChild, jobRuns bool) Hint {
	switch {
	case status == "awaiting" && reason == "subagent":
		return Hint{Status: Delegate}
	case status == "awaiting" && reason == "user_input":
		return Hint{Status: Blocked, Wait: digest.Wait{Kind: digest.Question}}
	case status == "awaiting":
		return Hint{Status: Blocked, Wait: digest.Wait{Kind: digest.Permission}}
	case jobRuns || isChild && status == "running": // a child's row can exist with no events
		return Hint{Status: Busy}
	case status == "failed":
		return Hint{Status: Failed}
	}
	return Hint{}
}

// readLeases goes by the process, for the lease of an idle session has expired.
func (c *missionStore) readLeases() (map[string]*Session, error) {
	var id, stamp string
	var pid int
	var beat, expires int64
	owners, shown := map[string]*Session{}, map[int]*Session{}
	return owners, c.each("session_control_leases", `SELECT session_id, coalesce(pid, 0), coalesce(process_start_id, ''),
		coalesce(heartbeat_wall_ms, 0), coalesce(expires_wall_ms, 0) FROM session_control_leases ORDER BY heartbeat_wall_ms DESC`,
		nil, []any{&id, &pid, &stamp, &beat, &expires}, func() {
			s := &Session{By: byLock}
			c.own(s, pid, stamp, fromMillis(beat))
			renewed := fromMillis(expires).After(c.m.Now)
			switch newer := shown[pid]; {
			case s.Live != Yes:
			case newer == nil:
				shown[pid] = s
			case renewed:
				s.sharedOwner = true
			default: // the process has since switched to another session
				s.Live, s.pid, s.Started = No, 0, time.Time{}
			}
			if owners[id] == nil || s.outranks(owners[id]) {
				owners[id] = s
			}
		})
}

// readFamilies finds the subagents. A fork has a parent too, but is the user's own session.
func (c *missionStore) readFamilies() (parents map[string]string, running map[string]bool, err error) {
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
func (c *missionStore) readWaits() error {
	for _, s := range slices.DeleteFunc(slices.Clone(c.sessions), func(s *Session) bool { return s.Live == No }) {
		var created string
		err := c.each("session_awaits", `SELECT coalesce(created_at, '') FROM session_awaits
			WHERE session_id = ? AND status = 'pending' AND reason = 'user_input'`, []any{s.ID}, []any{&created}, func() {
			if since := fromRFC3339(created); !s.Predates(since) {
				s.Hint = Hint{Status: Blocked, Since: since, Wait: digest.Wait{Kind: digest.Question}}
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}
