package codex

import (
	"cmp"
	"database/sql"
	"path"
	"strconv"
	"strings"
	"time"

	"sweep/digest/event"
	"sweep/resolve/agent"
	"sweep/resolve/host/sqlite"
)

// probe infers an approval prompt, which Codex does not record, and counts retries.
func (f *finder) probe(s *agent.Session, d event.Digest) {
	if d.End.Turn != event.Open || d.End.Prompt.Kind != "" {
		return
	}
	if len(d.End.Pending) == 0 {
		s.Hint.Attempts = f.attempts(s.ID, d.LastActivity)
		return
	}
	pane, _ := f.PaneOf(s)
	for _, call := range d.End.Pending {
		if call.Kind != event.SubagentCall && strings.Contains(pane.Title, actionRequired) {
			s.BlockOnPermission(call, "")
			return
		}
		if sign := f.signOfApproval(s, call); sign != "" && !d.NeverAsks {
			s.BlockOnPermission(call, "Codex records no approval prompts; "+sign)
			return
		}
	}
}

// signOfApproval says why a pending call seems to be held at a prompt, or nothing.
func (f *finder) signOfApproval(s *agent.Session, call event.Call) string {
	const yieldsWithin = 40 * time.Second // a script that runs reports after about 31 s
	age := f.Now.Sub(call.At)
	switch {
	case f.RunsCall(s.PID, call):
	case call.Escalated:
		return "this call needs one and is not seen running"
	case call.Kind == event.ShellCall && s.PID != 0 && age > agent.InstantCall && !f.StartedAny(s.PID, call.At):
		return "this command has not started"
	case call.Kind == event.EditCall && age > agent.InstantCall:
		return "this patch has not been applied"
	case strings.HasPrefix(call.Tool, "mcp__") && age > yieldsWithin:
		return "this tool has neither answered nor reported that it runs"
	}
	return ""
}

// attempts reads the debug log, the only trace of retries. It is optional, so its faults are no gap.
func (f *finder) attempts(thread string, since time.Time) (attempts int) {
	paths, _ := f.ReadDir(cmp.Or(f.AgentVariable("CODEX_SQLITE_HOME"), f.root))
	newest, generation := "", -1
	for _, file := range paths {
		number, isLog := strings.CutPrefix(strings.TrimSuffix(path.Base(file), ".sqlite"), "logs_")
		if n, err := strconv.Atoi(number); isLog && err == nil && n > generation {
			newest, generation = file, n
		}
	}
	if newest == "" {
		return 0
	}
	_ = f.Store(newest).View(func(tx *sql.Tx) error {
		const query = `SELECT coalesce(feedback_log_body, '') FROM logs
			WHERE thread_id = ? AND ts >= ? AND target = 'codex_core::responses_retry' ORDER BY ts DESC LIMIT 20`
		var body string
		rows := 0
		return sqlite.Each(tx, query, []any{thread, since.Unix()}, []any{&body}, func() {
			retries, _ := strconv.Atoi(agent.LogField(body, "retries"))
			rows++ // with no network, a row does not number its attempt
			attempts = max(attempts, retries+1, rows)
		})
	})
	return attempts
}
