package digest

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"sweep/digest/internal/jsonl"
)

// missionFormat is that of both its database and its logs.
const missionFormat Format = "mission-control"

// missionReader is this format's row in the table.
func missionReader() reader {
	detect := func(rec jsonl.Record) bool { return strings.HasPrefix(rec.Str("kind"), "mission-control.") }
	return reader{formats: []Format{missionFormat}, detect: detect, lines: newMissionLog, rows: readMissionEvents}
}

// mission reads Mission Control's events, which are alike in its database and its older logs.
type mission struct {
	facts    *Facts
	decided  map[string]bool  // approvals
	results  map[string]*call // by call id, until the call itself comes by
	lastText string
}

func newMission(facts *Facts) *mission {
	return &mission{facts: facts, decided: map[string]bool{}, results: map[string]*call{}}
}

func newMissionLog(s *scan) lineReader { return newMission(s.facts) }

func readMissionEvents(w *rowWalk) error {
	const rows = `SELECT payload_json FROM session_events WHERE session_id = ? ORDER BY seq` // times run backwards within a run
	r := newMission(w.facts)
	var data string
	decode := func() (n node) {
		r.event(w.parse(data).Get("event"), &n)
		return n
	}
	err := w.each(rows+" DESC", []any{&data}, func() bool {
		w.Add(decode())
		return w.more()
	})
	if err != nil {
		return err
	}
	return w.first(rows, []any{&data}, decode)
}

func (r *mission) candidate(line []byte) bool {
	return hasAny(line, `CallId"`, `diffFiles"`, `sessionTree"`)
}

func (r *mission) decode(rec jsonl.Record, n *node) {
	keep(&r.facts.ID, rec.Str("sessionId"))
	r.event(rec.Get("event").Get("event"), n)
}

func (r *mission) event(e gjson.Result, n *node) {
	at, emit := timeOf(e.Get("timestamp")), e.Get("abg.emit")
	kind, payload := e.Get("type").Str, emit.Get("payload")
	if kind == "log" {
		kind = emit.Get("type").Str
	}
	switch kind {
	case "session.metadata.updated":
		keep(&r.facts.Title, e.Get("sessionTree.name").Str)
		keep(&r.facts.Dir, e.Get("sessionTree.cwd").Str)
	case "prompt.promoted":
		r.lastText = ""
		n.say(event{kind: humanText, at: at, text: e.Get("message").Str})
	case "run.started":
		n.add(event{kind: working, at: at})
	case "run.completed", "run.idle":
		n.add(event{kind: turnEnded, at: at})
	case "run.interrupted":
		n.add(event{kind: interrupted, at: at})
	case "run.failed":
		n.add(event{kind: failed, at: at, text: cmp.Or(e.Get("run.reason").Str, e.Get("run.errorCode").Str, e.Get("message").Str)})
	case "session.stopped":
		if !strings.Contains(strings.ToLower(e.Get("message").Str), "crash") {
			n.add(event{kind: left, at: at})
		}
	case "approval.requested", "approval.updated":
		approval := e.Get("approvalRecord")
		id := approval.Get("approvalId").Str
		if approval.Get("state").Str == "pending" && !r.decided[id] {
			prompt := Prompt{Text: cmp.Or(approval.Get("reason").Str, approval.Get("subject.id").Str)}
			n.add(event{kind: prompted, at: at, wait: Wait{Kind: Permission, Prompts: []Prompt{prompt}, Since: at}})
		}
		r.decided[id] = true
	case "tool.completed", "tool.failed":
		r.result(e, payload, kind == "tool.completed")
	case "llm.tool_call.proposed":
		tool := payload.Get("toolName").Str
		c := newCall(missionRole(tool), tool, payload.Get("toolCallId").Str, payload.Get("input"), at)
		c.outcome = pending
		if result := r.results[c.id]; result != nil {
			c.outcome, c.output = result.outcome, result.output
			delete(r.results, c.id)
		}
		n.add(event{kind: called, at: at, call: c})
	case "file.diff.applied":
		c := &call{Call: Call{Kind: EditCall, Tool: kind, At: at}, outcome: succeeded}
		for _, name := range stringsOf(e.Get("diffFiles.#.filePath")) {
			c.files = append(c.files, fileChange{path: name})
		}
		n.add(event{kind: called, at: at, call: c})
	default:
		text := ""
		if kind == "llm.turn.completed" {
			text = payload.Get("text").Str
		} else if chunk := e.Get("providerStreamChunk"); chunk.Get("kind").Str == "response_completed" {
			text = textOf(chunk.Get("message.content"))
		}
		if text != "" && text != r.lastText { // a reply can be recorded in both ways
			r.lastText = text
			n.say(event{kind: agentText, at: at, text: text})
		}
	}
}

func (r *mission) result(e, payload gjson.Result, completed bool) {
	output := payload.Get("output")
	result := &call{outcome: errored, output: cmp.Or(output.Str, output.Get("stdout").Str+output.Get("stderr").Str)}
	if completed && output.Get("exitCode").Int() == 0 {
		result.outcome = succeeded
	}
	if id := cmp.Or(payload.Get("toolCallId").Str, e.Get("toolResult.toolCallId").Str); r.results[id] == nil || payload.Exists() {
		r.results[id] = result
	}
}

func missionRole(tool string) toolRole {
	switch tool {
	case "bash.run", "command.run":
		return shellTool
	case "file.edit":
		return editTool
	case "file.write":
		return writeTool
	case "file.patch":
		return patchTool
	case "task":
		return subagentTool
	case "ask_user":
		return questionTool
	case "todowrite":
		return todoTool
	}
	return otherTool
}
