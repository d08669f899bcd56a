// Package codex turns the records of Codex into events.
package codex

import (
	"cmp"
	"path"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sweep/digest/event"
	"sweep/digest/field"
	"sweep/digest/jsonl"
	"sweep/digest/walk"
)

// Format is that of Codex's rollouts.
const Format event.Format = "codex"

// importedTurn starts the id of a turn that was imported. Those open a rollout, and all their records have the time of the import.
const importedTurn = "external-import-turn-"

// Reader is this format's row in the table.
func Reader() walk.Reader {
	detect := func(rec jsonl.Record) bool { return rec.Size("payload") > 0 || rec.Size("record_type") > 0 }
	return walk.Reader{Formats: []event.Format{Format}, Detect: detect, Lines: newReader, OwnFiles: []string{"/.codex/memories/"}}
}

// reader reads Codex rollouts: items, the legacy events before them, and the
// bare response items before those.
type reader struct {
	*walk.Lines
	isChild    bool
	firstOwn   int64 // the ordinal of a child's first record that is not inherited
	copiedTo   int64 // where no ordinal says so: the offset at which the turns that it inherited end
	inCopy     bool  // in the head: the turn being read is inherited
	sawContext bool
	withdrawn  int                        // turns that a rollback has yet to drop
	importedAt time.Time                  // the true time of the turn being read, if it was imported from another agent
	nextItem   int64                      // the offset of the nearest later command or change item
	stdinEnds  map[string]*event.ToolCall // the calls that saw a long command end, by its session
}

func newReader(s *walk.Lines) walk.LineReader {
	r := &reader{Lines: s, stdinEnds: map[string]*event.ToolCall{}}
	if head, ok := s.Head.(*reader); ok {
		r.isChild, r.firstOwn, r.copiedTo = head.isChild, head.firstOwn, head.copiedTo
	}
	return r
}

// Candidate implements walk.LineReader.
func (r *reader) Candidate(line []byte) bool {
	// A record's kinds stand at its start.
	head := line[:min(len(line), 400)]
	switch {
	case field.LineHas(head, `_call_output"`):
		return field.LineHas(line, `session_id\":`, "with session ID")
	case field.LineHas(head, `"reasoning"`, `"token_count"`):
		return false
	}
	switch {
	case !r.sawContext && field.LineHas(line, `turn_context"`), r.Facts.Title == "" && field.LineHas(line, `thread_name_updated"`):
		return true
	}
	return field.LineHas(line, `_call"`, `CommandExecution"`, `FileChange"`, `McpToolCall"`, `_end"`, importedTurn)
}

// unknown counts a record of an unknown kind, if it may be conversation.
func (r *reader) unknown(kind string, rec field.Object) {
	if field.LooksLikeConversation(kind, rec) {
		r.Unrecognised()
	}
}

func (r *reader) Decode(rec jsonl.Record, n *event.Node) {
	kind, payload, at := rec.Str("type"), rec.Get("payload"), field.Time(rec.Get("timestamp"))
	if r.isInherited(rec) {
		return
	}
	if kind == "event_msg" && strings.HasPrefix(payload.Get("turn_id").Str, importedTurn) {
		r.importedAt = cmp.Or(field.Time(field.First(payload, "completed_at", "started_at")), r.importedAt)
	}
	if !r.InHead {
		at = cmp.Or(r.importedAt, at)
	}
	n.Aside = r.withdrawn > 0
	switch {
	case kind == "session_meta":
		r.meta(payload.Get)
	case kind == "" && rec.Get("id").Exists():
		r.meta(rec.Get)
	case kind == "turn_context" && !r.sawContext:
		r.sawContext = true
		field.Keep(&r.Facts.Dir, payload.Get("cwd").Str)
		r.Facts.Model.Note(payload.Get("model").Str)
		reviewer := cmp.Or(payload.Get("approvals_reviewer").Str, "user")
		r.Facts.NeverAsks = payload.Get("approval_policy").Str == "never" || reviewer != "user"
	case kind == "event_msg":
		r.event(payload, at, n)
	case kind == "response_item":
		r.responseItem(payload.Get, at, n)
	case kind == "message":
		r.bareMessage(rec, n)
	case !payload.Exists():
		r.responseItem(rec.Get, at, n)
	case kind != "compacted" && kind != "retained_context" && kind != "turn_context":
		r.unknown(kind+" "+payload.Get("type").Str, payload)
	}
	if n.Aside {
		r.withdrawn -= n.Count(event.HumanText)
	}
}

// isInherited reports whether a record is in the copy of its parent's history with which a child starts.
// Older versions do not mark its end, but its turns began before the child did.
func (r *reader) isInherited(rec jsonl.Record) bool {
	if ordinal := rec.Get("ordinal"); ordinal.Exists() && r.firstOwn > 0 {
		return ordinal.Int() < r.firstOwn
	}
	if r.InHead && r.isChild {
		if turn := rec.Get("payload"); turn.Get("type").Str == "task_started" {
			r.inCopy = isOlder(turn.Get("turn_id").Str, r.Facts.ID)
		}
		if r.inCopy {
			r.copiedTo = r.Line.End()
		}
	}
	return r.Line.Offset < r.copiedTo
}

// isOlder compares two UUIDs by the millisecond with which those of version 7 begin.
func isOlder(a, b string) bool {
	hasTime := func(id string) bool { return len(id) == 36 && id[14] == '7' }
	return hasTime(a) && hasTime(b) && a[:13] < b[:13]
}

// A getter reads the fields of a record, whether or not it has a wrapper.
type getter func(string) gjson.Result

func (r *reader) meta(get getter) {
	f := r.Facts
	if !r.InHead || f.ID != "" { // a child contains its parent's too
		return
	}
	field.Keep(&f.ID, get("id").Str)
	field.Keep(&f.Dir, get("cwd").Str)
	f.Version = get("cli_version").Str
	field.Keep(&f.Branch, get("git").Get("branch").Str)
	r.isChild = get("source").Get("subagent").Exists() || get("thread_source").Str == "subagent"
	f.Created, r.firstOwn = field.Time(get("timestamp")), get("subagent_history_start_ordinal").Int()
	f.Base = event.Base{ID: get("history_base").Get("thread_id").Str, Length: get("history_base").Get("end_byte_offset").Int()}
	f.Kind, f.App = "interactive", map[string]string{"codex_vscode": "VS Code", "Codex Desktop": "Codex Desktop"}[get("originator").Str]
	if get("originator").Str == "codex_exec" {
		f.Kind = "headless"
	}
	if source := get("source").Get("subagent"); r.isChild {
		field.Keep(&f.Parent, cmp.Or(get("parent_thread_id").Str, source.Get("thread_spawn.parent_thread_id").Str, get("session_id").Str, f.ID))
		field.Keep(&f.Title, strings.Trim(path.Base(cmp.Or(get("agent_path").Str, get("agent_nickname").Str)), "./"))
	}
}

func (r *reader) event(p gjson.Result, at time.Time, n *event.Node) {
	switch p.Get("type").Str {
	case "item_completed":
		r.item(p.Get("item"), at, n)
	case "user_message":
		n.Say(event.Event{Kind: event.HumanText, At: at, Text: requestOf(p.Get("message").Str)})
	case "agent_message":
		n.Say(event.Event{Kind: event.AgentText, At: at, Text: strings.TrimPrefix(p.Get("message").Str, "<EXTERNAL SESSION IMPORTED>")})
	case "exec_command_end":
		r.execution(p, at, n)
	case "patch_apply_end":
		r.change(p, p.Get("success").Bool(), at, n)
	case "task_started", "turn_started":
		r.ReplyHere()
		n.Add(event.Event{Kind: event.Working, At: at})
	case "task_complete", "turn_complete":
		if e := p.Get("error"); e.IsObject() {
			n.Add(event.Event{Kind: event.TurnFailed, At: at, Text: cmp.Or(e.Get("message").Str, e.Get("codex_error_info").String())})
		} else {
			n.Add(event.Event{Kind: event.TurnEnded, At: at})
		}
	case "error":
		n.Add(event.Event{Kind: event.TurnFailed, At: at, Text: p.Get("message").Str})
	case "turn_aborted":
		n.Add(event.Event{Kind: event.TurnInterrupted, At: at})
	case "thread_rolled_back":
		if !r.InHead {
			r.withdrawn += int(p.Get("num_turns").Int())
			n.Add(event.Event{Kind: event.TurnEnded, At: at})
		}
	case "token_count":
		r.Facts.Model.Note("", p.Get("info.last_token_usage.input_tokens"))
		r.Facts.Model.Window = cmp.Or(r.Facts.Model.Window, p.Get("info.model_context_window").Int())
	case "thread_name_updated":
		field.Keep(&r.Facts.Title, p.Get("thread_name").Str)
	case "thread_goal_updated":
		goal(p.Get("goal"), at, n)
	case "mcp_tool_call_end":
		addToolCall(p.Get("invocation"), p.Get("result.Ok"), p.Get("result.Ok").Exists(), at, n)
	case "agent_reasoning", "dynamic_tool_call_request", "dynamic_tool_call_response":
		r.Touch(at)
	default:
		if kind := p.Get("type").Str; !strings.HasPrefix(kind, "collab_") { // a subagent's traffic
			r.unknown(kind, p)
		}
	}
}

func (r *reader) item(item gjson.Result, at time.Time, n *event.Node) {
	switch kind := item.Get("type").Str; kind {
	case "UserMessage", "AgentMessage":
		r.message(item, at, n)
	case "CommandExecution":
		r.execution(item, at, n)
	case "FileChange":
		r.change(item, item.Get("status").Str == "completed", at, n)
	case "McpToolCall":
		addToolCall(item, item.Get("result"), item.Get("status").Str == "completed", at, n)
	case "Plan":
		wait := event.PlanWait(item.Get("text").Str, at)
		wait.Uncertain = "Codex records no answer to a plan unless it is approved"
		n.Add(event.Event{Kind: event.Prompted, At: at, Lasting: true, Wait: wait})
	case "Reasoning":
		r.Touch(at)
	case "HookPrompt":
	default:
		r.unknown(kind, item)
	}
}

func (r *reader) message(item gjson.Result, at time.Time, n *event.Node) {
	text := field.Text(item.Get("content"))
	switch {
	case text == "" && !field.First(item, "content", "questions").Exists(), text == "" && item.Get("content.0.text").Str != "":
		r.Unrecognised()
	case item.Get("type").Str == "UserMessage":
		n.Say(event.Event{Kind: event.HumanText, At: at, Text: requestOf(text)})
	default:
		n.Say(event.Event{Kind: event.AgentText, At: at, Text: text})
	}
	if prompts := event.QuestionsOf(item); item.Get("delivery").Str == "async" && len(prompts) > 0 {
		n.Add(event.Event{Kind: event.Prompted, At: at, Lasting: true, Wait: event.Wait{Kind: event.Question, Prompts: prompts, Since: at}})
	}
}

// goal takes a goal's objective as the request. Later updates of the same goal carry its usage, and are none.
func goal(g gjson.Result, at time.Time, n *event.Node) {
	if g.Get("status").Str == "active" && field.First(g, "tokensUsed", "tokens_used").Int() == 0 {
		n.Say(event.Event{Kind: event.HumanText, At: at, Text: g.Get("objective").Str})
	}
}

// requestOf unwraps a message that came through an editor or the question form.
func requestOf(text string) string {
	if field.HasAnyPrefix(text, "<hook_prompt", "<codex_internal_context", "<subagent_notification", "<turn_aborted") {
		return ""
	}
	if reply := field.Element(text, "send_user_message_question_reply"); reply != "" {
		return cmp.Or(strings.Join(field.Strings(gjson.Get(reply, "#.answer")), "; "), reply)
	}
	for _, heading := range []string{"## My request for Codex:", "## My request:"} {
		if _, request, ok := strings.Cut(text, heading); ok {
			return request
		}
	}
	return text
}

func (r *reader) responseItem(get getter, at time.Time, n *event.Node) {
	switch get("type").Str {
	case "function_call", "custom_tool_call", "local_shell_call":
		n.Add(event.Event{Kind: event.Working, At: at})
		if c := r.call(get, at, n); c != nil {
			n.Add(event.Event{Kind: event.Called, At: at, ToolCall: c})
		}
	case "function_call_output", "custom_tool_call_output":
		addTerminals(field.Text(get("output")), at, n)
		r.Touch(at) // an output can follow the end of its turn, so it opens none
	case "reasoning", "web_search_call":
		r.Touch(at)
	case "agent_message":
		if !r.isChild {
			return
		}
		// A child's task. Outside tests its text is encrypted, and only the heading can be read.
		heading, task, _ := strings.Cut(field.Text(get("content")), "Payload:")
		if sealed := get("content").Get(`#(type=="encrypted_content").encrypted_content`).Str; strings.Contains(sealed, " ") {
			task = sealed
		}
		n.Say(event.Event{Kind: event.HumanText, At: at, Text: cmp.Or(strings.TrimSpace(task), heading)})
	}
}

// bareMessage reads the oldest layout, where nothing but its text marks an injected message.
func (r *reader) bareMessage(rec jsonl.Record, n *event.Node) {
	switch text := strings.TrimSpace(field.Text(rec.Get("content"))); {
	case rec.Str("role") == "assistant":
		n.Say(event.Event{Kind: event.AgentText, Text: text, Final: true})
	case strings.HasPrefix(text, "<environment_context>"):
		field.Keep(&r.Facts.Dir, field.Element(text, "cwd"))
	case rec.Str("role") == "user" && !field.HasAnyPrefix(text, "<user_", "# AGENTS.md"):
		n.Say(event.Event{Kind: event.HumanText, Text: requestOf(text)})
	}
}
