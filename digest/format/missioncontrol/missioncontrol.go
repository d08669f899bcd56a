// Package missioncontrol turns the records of Mission Control into events.
package missioncontrol

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"sweep/digest/event"
	"sweep/digest/field"
	"sweep/digest/jsonl"
	"sweep/digest/walk"
)

// Format is that of both its database and its logs.
const Format event.Format = "mission-control"

// Reader is this format's row in the table.
func Reader() walk.Reader {
	detect := func(rec jsonl.Record) bool { return strings.HasPrefix(rec.Str("kind"), "mission-control.") }
	return walk.Reader{Formats: []event.Format{Format}, Detect: detect, Lines: newLogReader, Rows: readRows}
}

// reader reads Mission Control's events, which are alike in its database and its older logs.
type reader struct {
	sink     event.Sink
	facts    *event.Facts
	decided  map[string]bool            // approvals
	results  map[string]*event.ToolCall // by call id, until the call itself comes by
	lastText string
}

func newReader(sink event.Sink, facts *event.Facts) *reader {
	return &reader{sink: sink, facts: facts, decided: map[string]bool{}, results: map[string]*event.ToolCall{}}
}

func newLogReader(s *walk.Lines) walk.LineReader { return newReader(s, s.Facts) }

func readRows(w *walk.Rows) error {
	const rows = `SELECT payload_json FROM session_events WHERE session_id = ? ORDER BY seq` // times run backwards within a run
	r := newReader(w, w.Facts)
	var data string
	decode := func() (n event.Node) {
		r.event(w.Parse(data).Get("event"), &n)
		return n
	}
	err := w.Each(rows+" DESC", []any{&data}, func() bool {
		w.Add(decode())
		return w.More()
	})
	if err != nil {
		return err
	}
	return w.First(rows, []any{&data}, decode)
}

func (r *reader) Candidate(line []byte) bool {
	return field.LineHas(line, `CallId"`, `diffFiles"`, `sessionTree"`)
}

func (r *reader) Decode(rec jsonl.Record, n *event.Node) {
	field.Keep(&r.facts.ID, rec.Str("sessionId"))
	r.event(rec.Get("event").Get("event"), n)
}

func (r *reader) event(e gjson.Result, n *event.Node) {
	at, emit := field.Time(e.Get("timestamp")), e.Get("abg.emit")
	kind, payload := e.Get("type").Str, emit.Get("payload")
	if kind == "log" {
		kind = emit.Get("type").Str
	}
	r.facts.Model.Note(e.Get("modelProviderSelection.modelID").Str)
	switch kind {
	case "session.metadata.updated":
		field.Keep(&r.facts.Title, e.Get("sessionTree.name").Str)
		field.Keep(&r.facts.Dir, e.Get("sessionTree.cwd").Str)
	case "prompt.promoted":
		r.lastText = ""
		n.Say(event.Event{Kind: event.HumanText, At: at, Text: e.Get("message").Str})
	case "run.started":
		n.Add(event.Event{Kind: event.Working, At: at})
	case "run.completed", "run.idle":
		n.Add(event.Event{Kind: event.TurnEnded, At: at})
	case "run.interrupted":
		n.Add(event.Event{Kind: event.TurnInterrupted, At: at})
	case "run.failed":
		n.Add(event.Event{Kind: event.TurnFailed, At: at, Text: cmp.Or(e.Get("run.reason").Str, e.Get("run.errorCode").Str, e.Get("message").Str)})
	case "session.stopped":
		if !strings.Contains(strings.ToLower(e.Get("message").Str), "crash") {
			n.Add(event.Event{Kind: event.UserExited, At: at})
		}
	case "approval.requested", "approval.updated":
		approval := e.Get("approvalRecord")
		id := approval.Get("approvalId").Str
		if approval.Get("state").Str == "pending" && !r.decided[id] {
			prompt := event.Prompt{Text: cmp.Or(approval.Get("reason").Str, approval.Get("subject.id").Str)}
			n.Add(event.Event{Kind: event.Prompted, At: at, Wait: event.Wait{Kind: event.Permission, Prompts: []event.Prompt{prompt}, Since: at}})
		}
		r.decided[id] = true
	case "tool.completed", "tool.failed":
		r.result(e, payload, kind == "tool.completed")
	case "llm.tool_call.proposed":
		tool := payload.Get("toolName").Str
		c := event.NewToolCall(roleOf(tool), tool, payload.Get("toolCallId").Str, payload.Get("input"), at)
		c.Outcome = event.Pending
		if result := r.results[c.ID]; result != nil {
			c.Outcome, c.Output = result.Outcome, result.Output
			delete(r.results, c.ID)
		}
		n.Add(event.Event{Kind: event.Called, At: at, ToolCall: c})
	case "file.diff.applied":
		c := &event.ToolCall{Call: event.Call{Kind: event.EditCall, Tool: kind, At: at}, Outcome: event.Succeeded}
		for _, name := range field.Strings(e.Get("diffFiles.#.filePath")) {
			c.Files = append(c.Files, event.FileChange{Path: name})
		}
		n.Add(event.Event{Kind: event.Called, At: at, ToolCall: c})
	default:
		text := ""
		if kind == "llm.turn.completed" {
			text = payload.Get("text").Str
		} else if chunk := e.Get("providerStreamChunk"); chunk.Get("kind").Str == "response_completed" {
			text = field.Text(chunk.Get("message.content"))
		}
		if text != "" && text != r.lastText { // a reply can be recorded in both ways
			r.lastText = text
			n.Say(event.Event{Kind: event.AgentText, At: at, Text: text})
		}
		// Most events have a message, so only a role or a prompt's own name tells.
		isNewPrompt := strings.HasPrefix(kind, "prompt.") && kind != "prompt.admitted" && !field.ContainsAny(kind, "cancel", "reject")
		if isNewPrompt || field.LooksLikeConversation("", e) {
			r.sink.Unrecognised()
		}
	}
}

func (r *reader) result(e, payload gjson.Result, completed bool) {
	output := payload.Get("output")
	result := &event.ToolCall{Outcome: event.Errored, Output: cmp.Or(output.Str, output.Get("stdout").Str+output.Get("stderr").Str)}
	if completed && output.Get("exitCode").Int() == 0 {
		result.Outcome = event.Succeeded
	}
	if id := cmp.Or(payload.Get("toolCallId").Str, e.Get("toolResult.toolCallId").Str); r.results[id] == nil || payload.Exists() {
		r.results[id] = result
	}
}

func roleOf(tool string) event.Role {
	switch tool {
	case "bash.run", "command.run":
		return event.ShellTool
	case "file.edit":
		return event.EditTool
	case "file.write":
		return event.WriteTool
	case "file.patch":
		return event.PatchTool
	case "task":
		return event.SubagentTool
	case "ask_user":
		return event.QuestionTool
	case "todowrite":
		return event.TodoTool
	}
	return event.OtherTool
}
