package codex

import (
	"cmp"
	"database/sql"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"sweep/digest"
	"sweep/resolve/internal/agent"
	"sweep/resolve/internal/host/sqlite"
)

// probe infers an approval prompt, which Codex does not record, and counts retries.
func (c *finder) probe(s *agent.Session, d digest.Digest) {
	if d.End.Turn != digest.Open {
		return
	}
	for _, call := range d.End.Pending {
		switch {
		case d.NeverAsks:
		case call.Escalated && (s.PID == 0 || !c.Runs(s.PID, call)):
			s.Block(call, "Codex records no approval prompts; this call needs one and is not seen running")
			return
		case call.Kind == digest.ShellCall && s.PID != 0 && c.Now.Sub(call.At) > agent.InstantCall && !c.Runs(s.PID, call) && !c.StartedAny(s.PID, call.At):
			s.Block(call, "Codex records no approval prompts; this command has not started")
			return
		case call.Kind == digest.EditCall && c.Now.Sub(call.At) > agent.InstantCall:
			s.Block(call, "Codex records no approval prompts; this patch has not been applied")
			return
		}
	}
	if len(d.End.Pending) == 0 {
		s.Hint.Attempts = c.attempts(s.ID, d.LastActivity)
	}
}

// attempts reads the debug log, the only trace of retries. It is optional, so its faults are no gap.
func (c *finder) attempts(thread string, since time.Time) (attempts int) {
	paths, _ := c.ReadDir(cmp.Or(c.Setting("CODEX_SQLITE_HOME"), c.root))
	newest, generation := "", -1
	for _, path := range paths {
		number, isLog := strings.CutPrefix(strings.TrimSuffix(filepath.Base(path), ".sqlite"), "logs_")
		if n, err := strconv.Atoi(number); isLog && err == nil && n > generation {
			newest, generation = path, n
		}
	}
	if newest == "" {
		return 0
	}
	_ = c.Store(newest).View(func(tx *sql.Tx) error {
		const query = `SELECT coalesce(feedback_log_body, '') FROM logs
			WHERE thread_id = ? AND ts >= ? AND target = 'codex_core::responses_retry' ORDER BY ts DESC LIMIT 20`
		var body string
		return sqlite.Each(tx, query, []any{thread, since.Unix()}, []any{&body}, func() {
			retries, _ := strconv.Atoi(agent.LogField(body, "retries"))
			attempts = max(attempts, retries+1)
		})
	})
	return attempts
}
