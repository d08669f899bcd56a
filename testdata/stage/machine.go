package stage

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"sweep/resolve/host"

	_ "modernc.org/sqlite" // the driver
)

// Self is the pid of sweep on a staged machine.
const Self = 9000

// boot is long enough ago for any process to start after it.
var boot = Now.Add(-1000 * time.Hour)

// A Root is a folder that holds a home/ and a proc/.
type Root string

// Home is the home folder.
func (r Root) Home() string { return r.path("home") }

// Machine is the local machine with the root's home, processes and time. No deadline is missed on it, however loaded the real one is.
func (r Root) Machine(env []string) host.Machine {
	m := host.Local()
	m.Host, m.Home, m.Now, m.PID, m.ProcDir = "devbox", r.Home(), Now, Self, r.path("proc")
	m.Env = append([]string{"SWEEP_PATIENCE=100"}, env...)
	return m
}

// Write makes a file, as of Now.
func (r Root) Write(name, content string) error {
	path := r.path(name)
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644), os.Chtimes(path, Now, Now))
}

// path resolves a name against the root. It has forward slashes, which every system takes and JSON need not escape.
func (r Root) path(name string) string {
	if !filepath.IsAbs(name) && !strings.HasPrefix(name, "/") {
		name = filepath.Join(string(r), name)
	}
	return filepath.ToSlash(name)
}

// Options are the key=value words of a script's command.
type Options map[string]string

// ID is the session id that goes with a pid.
func ID(pid int) string {
	return fmt.Sprintf("c0de%04d-0000-4000-8000-000000000000", pid)
}

// Claude makes a Claude Code session: its process, registry entry and transcript.
// Its options are those of Process, and name, id, status, for, kind and extra (JSON
// fields). With "dead" it has no process, and with "ended" no registry entry either.
func (r Root) Claude(pid int, o Options, steps string) error {
	o["cwd"] = r.path(cmp.Or(o["cwd"], "home/src/app"))
	id := cmp.Or(o["id"], ID(pid))
	err := os.MkdirAll(o["cwd"], 0o755)
	if steps != "" {
		folder := strings.NewReplacer("/", "-", ".", "-", "_", "-").Replace(strings.TrimPrefix(o["cwd"], r.path(".")))
		err = errors.Join(err, r.Write("home/.claude/projects/"+folder+"/"+id+".jsonl", Talk(steps, o["cwd"])))
	}
	if _, ended := o["ended"]; ended {
		return err
	}
	if _, dead := o["dead"]; !dead {
		err = errors.Join(err, r.Process(pid, o, "claude"))
	}
	entry := fmt.Sprintf(`{"pid":%d,"sessionId":%s,"cwd":%s,"procStart":%q,"kind":%q,"name":%s,"status":%q,"waitingFor":%q,"messagingSocketPath":"/socks/%d"%s}`,
		pid, quote(id), quote(o["cwd"]), r.system().stamp(o.started()), cmp.Or(o["kind"], "interactive"), quote(o["name"]),
		cmp.Or(o["status"], "idle"), o["for"], pid, o["extra"])
	return errors.Join(err, r.Write(fmt.Sprintf("home/.claude/sessions/%d.json", pid), entry))
}

// Database opens a database in WAL mode, as its owner would, and runs statements in it.
func (r Root) Database(name, statements string) (*sql.DB, error) {
	if err := os.MkdirAll(filepath.Dir(r.path(name)), 0o755); err != nil {
		return nil, err
	}
	db, err := sql.Open("sqlite", "file:"+r.path(name)+"?_pragma=journal_mode(wal)&_pragma=synchronous(off)&_pragma=busy_timeout(2000)")
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	_, err = db.Exec(statements)
	return db, err
}

// The parts of the agents' schemas that sweep reads, and tables that it must not.
const (
	OpenCode1 = `
		CREATE TABLE session (id TEXT PRIMARY KEY, parent_id TEXT, directory TEXT, title TEXT, time_updated INT,
			project_id TEXT DEFAULT 'p', revert TEXT, permission TEXT, time_archived INT);
		CREATE INDEX session_parent ON session (parent_id);
		CREATE TABLE message (id TEXT PRIMARY KEY, session_id TEXT, time_created INT, data TEXT, time_updated INT DEFAULT 0);
		CREATE INDEX message_session ON message (session_id, time_created, id);
		CREATE TABLE part (id TEXT PRIMARY KEY, message_id TEXT, data TEXT, time_updated INT DEFAULT 0);
		CREATE INDEX part_message ON part (message_id, id);
		CREATE TABLE todo (session_id TEXT, content TEXT, status TEXT, position INT, time_updated INT);
		CREATE INDEX todo_session ON todo (session_id);
		CREATE VIEW credential AS SELECT * FROM never_read;
		CREATE VIEW event AS SELECT * FROM never_read;`
	OpenCode2 = `
		CREATE TABLE session_v2 (id TEXT PRIMARY KEY, parent_id TEXT, directory TEXT, title TEXT, time_updated INT,
			time_suspended INT, project_id TEXT DEFAULT 'p', revert TEXT, time_archived INT);
		CREATE INDEX session_v2_parent ON session_v2 (parent_id);
		CREATE TABLE session_message (session_id TEXT, seq INT, type TEXT, data TEXT, id TEXT DEFAULT '', time_updated INT DEFAULT 0, UNIQUE (session_id, seq));`
	MissionControl = `
		CREATE TABLE sessions (session_id TEXT PRIMARY KEY, status TEXT, awaiting_reason TEXT, workspace_path TEXT, title TEXT,
			last_activity_at TEXT, created_at TEXT, metadata_json TEXT, parent_session_id TEXT);
		CREATE TABLE session_events (session_id TEXT, seq INT, payload_json TEXT, PRIMARY KEY (session_id, seq));
		CREATE TABLE session_control_leases (session_id TEXT, pid INT, process_start_id TEXT, heartbeat_wall_ms INT, expires_wall_ms INT);
		CREATE TABLE session_relations (parent_session_id TEXT, child_session_id TEXT, kind TEXT);`
)
