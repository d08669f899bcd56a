package resolve

import (
	"cmp"
	"database/sql"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"sweep/digest"
	"sweep/resolve/internal/sqlite"
)

// instantCall is how long a call that takes no time, such as a patch, must be pending to suggest a prompt.
const instantCall = 3 * time.Second

// probe infers an approval prompt, which Codex does not record, and counts retries.
func (c *codexFinder) probe(s *Session, d digest.Digest) {
	if d.End.Turn != digest.Open {
		return
	}
	for _, call := range d.End.Pending {
		switch {
		case d.NeverAsks:
		case call.Escalated && (s.pid == 0 || !c.runs(s.pid, call)):
			s.block(call, "Codex records no approval prompts; this call needs one and is not seen running")
			return
		case call.Kind == digest.ShellCall && s.pid != 0 && c.m.Now.Sub(call.At) > instantCall && !c.runs(s.pid, call) && !c.startedAny(s.pid, call.At):
			s.block(call, "Codex records no approval prompts; this command has not started")
			return
		case call.Kind == digest.EditCall && c.m.Now.Sub(call.At) > instantCall:
			s.block(call, "Codex records no approval prompts; this patch has not been applied")
			return
		}
	}
	if len(d.End.Pending) == 0 {
		s.Hint.Attempts = c.attempts(s.ID, d.LastActivity)
	}
}

// attempts reads the debug log, the only trace of retries. It is optional, so its faults are no gap.
func (c *codexFinder) attempts(thread string, since time.Time) (attempts int) {
	paths, _ := c.m.entries(cmp.Or(c.m.setting("CODEX_SQLITE_HOME"), c.root))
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
	_ = c.store(newest).View(func(tx *sql.Tx) error {
		const query = `SELECT coalesce(feedback_log_body, '') FROM logs
			WHERE thread_id = ? AND ts >= ? AND target = 'codex_core::responses_retry' ORDER BY ts DESC LIMIT 20`
		var body string
		return sqlite.Each(tx, query, []any{thread, since.Unix()}, []any{&body}, func() {
			retries, _ := strconv.Atoi(logField(body, "retries"))
			attempts = max(attempts, retries+1)
		})
	})
	return attempts
}

// logField returns the value of key=value in a log line.
func logField(line, key string) string {
	_, rest, _ := strings.Cut(" "+line, " "+key+"=")
	if quoted, err := strconv.QuotedPrefix(rest); err == nil {
		value, _ := strconv.Unquote(quoted)
		return value
	}
	value, _, _ := strings.Cut(strings.TrimSpace(rest), " ")
	return value
}
