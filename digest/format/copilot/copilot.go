// Package copilot turns the events of GitHub Copilot CLI into sweep's own.
package copilot

import (
	"bytes"
	"cmp"
	"database/sql"
	"strings"
	"time"

	"sweep/digest/event"
	"sweep/digest/field"
	"sweep/digest/jsonl"
	"sweep/digest/walk"
)

// Format is that of Copilot CLI's events.jsonl. A subagent's records lie among its
// parent's: its Source is the same file, with the subagent's id.
const Format event.Format = "copilot"

// Reader is this format's row in the table.
func Reader() walk.Reader {
	return walk.Reader{
		Formats: []event.Format{Format},
		Detect:  func(rec jsonl.Record) bool { return rec.Is("type", "session.start") },
		Lines: func(s *walk.Lines) walk.LineReader {
			return &reader{Lines: s, decided: map[string]bool{}, asking: map[string]bool{}, shellEnds: map[string]*event.ToolCall{}}
		},
		Beside:   readTodos,
		OwnFiles: []string{"/session-state/"},
	}
}

type reader struct {
	*walk.Lines
	decided   map[string]bool            // permission requests
	asking    map[string]bool            // calls whose request is open
	shellEnds map[string]*event.ToolCall // the later call that saw a long command end, by its shell
	queued    *event.Event               // a message that may be a hook's, which only the records before it tell
	isCutOff  bool                       // the next older reply reached the output limit
}

// Candidate implements walk.LineReader.
func (r *reader) Candidate(line []byte) bool {
	head := line[:min(len(line), len(`{"type":"session.context_changed"`))]
	if !bytes.HasPrefix(head, []byte(`{"type":"`)) { // another tool rewrote the file
		head = line
	}
	mayNameFolder := r.Facts.Dir == "" && field.LineHas(head, "session.")
	return mayNameFolder || field.LineHas(head, "execution_start", "user_requested", "notification", "schedule_")
}

// Decode implements walk.LineReader.
func (r *reader) Decode(rec jsonl.Record, n *event.Node) {
	kind, data, at := rec.Str("type"), rec.In("data"), field.Time(rec.Get("timestamp"))
	if kind == "session.start" || kind == "session.resume" || kind == "session.context_changed" {
		r.context(kind, data, at)
	}
	if rec.Str("agentId") != r.ID {
		return
	}
	queued := r.takeQueued(kind, data)
	r.record(kind, rec, at, n)
	if queued != nil {
		n.Say(*queued)
	}
}

// takeQueued returns the queued message that follows a record, once it is known whose it is. A hook that blocks has its reason queued.
func (r *reader) takeQueued(kind string, data jsonl.Record) *event.Event {
	e := r.queued
	switch {
	case e == nil:
	case kind == "hook.end" && strings.TrimSpace(data.Get("output").Get("reason").Str) == strings.TrimSpace(e.Text):
		e.Text = ""
	case field.HasAnyPrefix(kind, "hook.", "session.usage", "assistant.turn_end"):
		return nil
	}
	r.queued = nil
	return e
}

func (r *reader) record(kind string, rec jsonl.Record, at time.Time, n *event.Node) {
	data := rec.In("data")
	switch kind {
	case "user.message":
		r.user(data, at, n)
	case "assistant.turn_start": // one for each call of the model; the matching turn_end closes nothing
		n.Add(event.Event{Kind: event.Working, At: at})
	case "assistant.message":
		r.ReplyHere()
		n.Say(event.Event{Kind: event.AgentText, At: at, Text: data.Str("content")})
		if data.Size("content") == 0 && data.Size("toolRequests") == 0 {
			r.Unrecognised()
		} else if data.In("toolRequests").Empty() {
			n.Add(event.Event{Kind: event.TurnEnded, At: at, CutOff: r.isCutOff || data.Is("finishReason", "length")})
		}
		r.isCutOff = false
	case "session.usage_record":
		usage, model := data.Get("usage"), &r.Facts.Model
		r.isCutOff = usage.Get("finishReason").Str == "length"
		model.Note(usage.Get("model").Str, usage.Get("inputTokens"))
		model.Window = cmp.Or(model.Window, usage.Get("maxPromptTokens").Int())
	case "session.schedule_created":
		job := event.Job{Kind: event.CronJob, Since: at}
		if data.Get("recurring").Raw == "false" {
			job.Until = at.Add(time.Duration(data.Get("intervalMs").Int()) * time.Millisecond)
		}
		n.StartJob("schedule "+data.Get("id").String(), job)
	case "session.schedule_cancelled":
		n.EndJob("schedule " + data.Get("id").String())
	case "tool.execution_start", "tool.user_requested":
		r.addCall(data, kind == "tool.user_requested", at, n)
	case "tool.execution_complete":
		r.Touch(at)
	case "permission.requested":
		r.permission(data, at, n)
	case "permission.completed":
		r.decided[data.Str("requestId")] = true
	case "system.notification":
		n.EndJob(data.In("kind").Str("shellId"))
	case "session.task_complete":
		n.Say(event.Event{Kind: event.AgentText, At: at, Text: data.Str("summary")})
		n.Add(event.Event{Kind: event.TurnEnded, At: at})
	case "session.error", "subagent.failed":
		n.Add(event.Event{Kind: event.TurnFailed, At: at, Text: field.First(data, "message", "error", "errorType").Str})
	case "abort":
		n.Add(event.Event{Kind: event.TurnInterrupted, At: at})
	default:
		isKnown := field.HasAnyPrefix(kind, "session.", "system.", "model.", "hook.", "subagent.", "skill.", "assistant.reasoning", "assistant.intent")
		if !isKnown && field.LooksLikeConversation(kind, rec) {
			r.Unrecognised()
		}
	}
}

func (r *reader) context(kind string, data jsonl.Record, at time.Time) {
	f, place := r.Facts, data.In("context")
	if kind == "session.context_changed" {
		place = data
	}
	if kind == "session.start" {
		f.ID, f.Version, f.Created = data.Str("sessionId"), data.Str("copilotVersion"), at
	}
	if f.Dir == "" {
		f.Dir, f.Branch = place.Str("cwd"), place.Str("branch")
	}
}

func (r *reader) user(data jsonl.Record, at time.Time, n *event.Node) {
	source, text := data.Str("source"), data.Str("content")
	isTask := r.Child && strings.HasPrefix(source, "agent-")
	switch {
	case data.Size("content") == 0:
		r.Unrecognised()
	case source != "" && source != "user" && !isTask, data.True("isAutopilotContinuation"), field.IsInjected(text):
		n.Add(event.Event{Kind: event.Working, At: at})
	case data.Is("delivery", "queued") && !r.InHead:
		r.queued = &event.Event{Kind: event.HumanText, At: at, Text: text}
	default:
		n.Say(event.Event{Kind: event.HumanText, At: at, Text: text, Queued: data.Is("delivery", "steering")})
	}
}

func (r *reader) permission(data jsonl.Record, at time.Time, n *event.Node) {
	request := data.In("permissionRequest")
	if r.decided[data.Str("requestId")] || data.True("resolvedByHook") || request.True("resolvedByHook") {
		return
	}
	r.asking[request.Str("toolCallId")] = true
	prompt := event.Prompt{Text: request.Str("fullCommandText"), Command: true}
	if prompt.Text == "" {
		subject := field.First(request, "fileName", "path", "url", "toolName", "intention").Str
		prompt = event.Prompt{Text: strings.Join(strings.Fields(request.Str("kind")+" "+request.Str("serverName")+" "+subject), " ")}
	}
	n.Add(event.Event{Kind: event.Prompted, At: at, Wait: event.Wait{Kind: event.Permission, Prompts: []event.Prompt{prompt}, Since: at}})
}

// readTodos adds the tasks from the session's own database, which need not have the table.
func readTodos(src event.Source, sink event.Sink) {
	if src.Store == nil {
		return
	}
	var tasks []event.Todo
	var last string
	err := src.Store(func(tx *sql.Tx) error {
		var t event.Todo
		var updated string
		tasks = nil
		const query = `SELECT coalesce(title, ''), coalesce(status, ''), coalesce(updated_at, '') FROM todos ORDER BY rowid`
		return walk.EachRow(tx, query, nil, []any{&t.Text, &t.Status, &updated}, func() bool {
			if t.Status == "done" {
				t.Status, last = event.TodoCompleted, max(last, updated)
			}
			tasks = append(tasks, t)
			return true
		})
	})
	if err != nil && !strings.Contains(err.Error(), "no such table") {
		sink.Problem("its task list could not be read: %v", err)
	}
	at, _ := time.Parse(time.DateTime, last) // SQLite's own form, in UTC; zero means unknown
	sink.Add(event.Node{Events: []event.Event{{Kind: event.TasksListed, At: at, Tasks: tasks}}})
}
