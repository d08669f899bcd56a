package digest

import (
	"cmp"
	"path"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sweep/digest/internal/jsonl"
)

// codexFormat is that of Codex's rollouts.
const codexFormat Format = "codex"

// codexReader is this format's row in the table.
func codexReader() reader {
	detect := func(rec jsonl.Record) bool { return rec.Size("payload") > 0 || rec.Size("record_type") > 0 }
	return reader{formats: []Format{codexFormat}, detect: detect, lines: newCodex, ownFiles: []string{"/.codex/memories/"}}
}

// codex reads Codex rollouts: items, the legacy events before them, and the
// bare response items before those.
type codex struct {
	*scan
	isChild    bool
	firstOwn   int64 // the ordinal of a child's first record that is not inherited
	sawContext bool
	withdrawn  int              // turns that a rollback has yet to drop
	nextItem   int64            // the offset of the nearest later command or change item
	stdinEnds  map[string]*call // the calls that saw a long command end, by its session
}

func newCodex(s *scan) lineReader {
	r := &codex{scan: s, stdinEnds: map[string]*call{}}
	if head, ok := s.head.(*codex); ok {
		r.isChild, r.firstOwn = head.isChild, head.firstOwn
	}
	return r
}

func (r *codex) candidate(line []byte) bool {
	return hasAny(line, `_call"`, `CommandExecution"`, `FileChange"`, `_end"`) ||
		!r.sawContext && hasAny(line, `turn_context"`) ||
		r.facts.Title == "" && hasAny(line, `thread_name_updated"`)
}

func (r *codex) decode(rec jsonl.Record, n *node) {
	kind, payload, at := rec.Str("type"), rec.Get("payload"), timeOf(rec.Get("timestamp"))
	if ordinal := rec.Get("ordinal"); ordinal.Exists() && ordinal.Int() < r.firstOwn {
		return // a child starts with a copy of its parent's history
	}
	n.aside = r.withdrawn > 0
	switch {
	case kind == "session_meta":
		r.meta(payload.Get)
	case kind == "" && rec.Get("id").Exists():
		r.meta(rec.Get)
	case kind == "turn_context" && !r.sawContext:
		r.sawContext = true
		keep(&r.facts.Dir, payload.Get("cwd").Str)
		reviewer := cmp.Or(payload.Get("approvals_reviewer").Str, "user")
		r.facts.NeverAsks = payload.Get("approval_policy").Str == "never" || reviewer != "user"
	case kind == "event_msg":
		r.event(payload, at, n)
	case kind == "response_item":
		r.responseItem(payload.Get, at, n)
	case kind == "message":
		r.bareMessage(rec, n)
	case !payload.Exists():
		r.responseItem(rec.Get, at, n)
	}
	if n.aside {
		r.withdrawn -= n.count(humanText)
	}
}

// A getter reads the fields of a record, whether or not it has a wrapper.
type getter func(string) gjson.Result

func (r *codex) meta(get getter) {
	f := r.facts
	if !r.inHead || f.ID != "" { // a child holds its parent's too
		return
	}
	keep(&f.ID, get("id").Str)
	keep(&f.Dir, get("cwd").Str)
	keep(&f.Branch, get("git").Get("branch").Str)
	r.isChild = get("source").Get("subagent").Exists() || get("thread_source").Str == "subagent"
	f.Created, r.firstOwn = timeOf(get("timestamp")), get("subagent_history_start_ordinal").Int()
	f.Base = Base{get("history_base").Get("thread_id").Str, get("history_base").Get("end_byte_offset").Int()}
	if f.Kind = "interactive"; get("originator").Str == "codex_exec" {
		f.Kind = "headless"
	}
	if source := get("source").Get("subagent"); r.isChild {
		keep(&f.Parent, cmp.Or(get("parent_thread_id").Str, source.Get("thread_spawn.parent_thread_id").Str, get("session_id").Str, f.ID))
		keep(&f.Title, strings.Trim(path.Base(cmp.Or(get("agent_path").Str, get("agent_nickname").Str)), "./"))
	}
}

func (r *codex) event(p gjson.Result, at time.Time, n *node) {
	switch p.Get("type").Str {
	case "item_completed":
		r.item(p.Get("item"), at, n)
	case "user_message":
		n.say(event{kind: humanText, at: at, text: codexRequest(p.Get("message").Str)})
	case "agent_message":
		n.say(event{kind: agentText, at: at, text: p.Get("message").Str})
	case "exec_command_end":
		r.execution(p, at, n)
	case "patch_apply_end":
		r.change(p, p.Get("success").Bool(), at, n)
	case "task_started", "turn_started":
		r.replyHere()
		n.add(event{kind: working, at: at})
	case "task_complete", "turn_complete":
		if e := p.Get("error"); e.IsObject() {
			n.add(event{kind: failed, at: at, text: cmp.Or(e.Get("message").Str, e.Get("codex_error_info").String())})
		} else {
			n.add(event{kind: turnEnded, at: at})
		}
	case "error":
		n.add(event{kind: failed, at: at, text: p.Get("message").Str})
	case "turn_aborted":
		n.add(event{kind: interrupted, at: at})
	case "thread_rolled_back":
		if !r.inHead {
			r.withdrawn += int(p.Get("num_turns").Int())
			n.add(event{kind: turnEnded, at: at})
		}
	case "thread_name_updated":
		keep(&r.facts.Title, p.Get("thread_name").Str)
	}
}

func (r *codex) item(item gjson.Result, at time.Time, n *node) {
	switch item.Get("type").Str {
	case "UserMessage":
		n.say(event{kind: humanText, at: at, text: codexRequest(textOf(item.Get("content")))})
	case "AgentMessage":
		n.say(event{kind: agentText, at: at, text: textOf(item.Get("content"))})
		if prompts := questionsOf(item); item.Get("delivery").Str == "async" && len(prompts) > 0 {
			n.add(event{kind: prompted, at: at, lasting: true, wait: Wait{Kind: Question, Prompts: prompts, Since: at}})
		}
	case "CommandExecution":
		r.execution(item, at, n)
	case "FileChange":
		r.change(item, item.Get("status").Str == "completed", at, n)
	}
}

// codexRequest unwraps a message that came through an editor or the question form.
func codexRequest(text string) string {
	if reply := element(text, "send_user_message_question_reply"); reply != "" {
		return cmp.Or(strings.Join(stringsOf(gjson.Get(reply, "#.answer")), "; "), reply)
	}
	if _, request, ok := strings.Cut(text, "## My request for Codex:"); ok {
		return request
	}
	return text
}

func (r *codex) responseItem(get getter, at time.Time, n *node) {
	switch get("type").Str {
	case "function_call", "custom_tool_call", "local_shell_call":
		n.add(event{kind: working, at: at})
		if c := r.call(get, at); c != nil {
			n.add(event{kind: called, at: at, call: c})
		}
	case "function_call_output", "custom_tool_call_output":
		r.Touch(at) // an output can follow the end of its turn, so it opens none
	case "agent_message":
		if !r.isChild {
			return
		}
		// A child's task. Outside tests its text is encrypted, and only the heading can be read.
		heading, task, _ := strings.Cut(textOf(get("content")), "Payload:")
		if sealed := get("content").Get(`#(type=="encrypted_content").encrypted_content`).Str; strings.Contains(sealed, " ") {
			task = sealed
		}
		n.say(event{kind: humanText, at: at, text: cmp.Or(strings.TrimSpace(task), heading)})
	}
}

// bareMessage reads the oldest layout, where nothing but its text marks an injected message.
func (r *codex) bareMessage(rec jsonl.Record, n *node) {
	switch text := strings.TrimSpace(textOf(rec.Get("content"))); {
	case rec.Str("role") == "assistant":
		n.say(event{kind: agentText, text: text, final: true})
	case strings.HasPrefix(text, "<environment_context>"):
		keep(&r.facts.Dir, element(text, "cwd"))
	case rec.Str("role") == "user" && !hasAnyPrefix(text, "<user_", "# AGENTS.md"):
		n.say(event{kind: humanText, text: codexRequest(text)})
	}
}
