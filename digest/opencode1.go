package digest

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// The two lines of OpenCode.
const (
	openCode1Format Format = "opencode-1"
	openCode2Format Format = "opencode-2"
)

// openCode1Reader reads the tables of 1.x.
func openCode1Reader() reader {
	return reader{formats: []Format{openCode1Format}, rows: readOpenCode1, ownFiles: []string{"/.opencode/plans/"}}
}

// The messages of a session with their parts, by two indexes and with no sort of
// the whole. Ids wrap, so time comes first.
const openCode1Rows = `SELECT m.id, m.time_updated, m.data, coalesce(p.time_updated, 0), coalesce(p.data, '')
	FROM message m LEFT JOIN part p ON p.message_id = m.id WHERE m.session_id = ? ORDER BY `

// openCode1 reads a session of OpenCode 1.x: a row per message and per part.
type openCode1 struct {
	*rowWalk
	undoneFrom string // /undo deletes nothing: it names the first withdrawn message
	headless   bool

	message  gjson.Result
	sawReply bool
	isLast   bool // message is the newest reply
	queued   []node
}

func readOpenCode1(w *rowWalk) error {
	r := &openCode1{rowWalk: w}
	var revert, permission string
	err := r.each(`SELECT coalesce(revert, ''), coalesce(permission, '') FROM session WHERE id = ?`, []any{&revert, &permission}, func() bool { return false })
	if err != nil {
		return err
	}
	r.undoneFrom = gjson.Get(revert, "messageID").Str
	if r.headless = gjson.Get(permission, `#(permission=="plan_enter").action`).Str == "deny"; r.headless {
		r.facts.Kind = "headless"
	}
	if err := r.readTodos(); err != nil {
		return err
	}

	var id, current, message, part string
	var messageTime, partTime int64
	dest := []any{&id, &messageTime, &message, &partTime, &part}
	undone := r.undoneFrom != ""
	err = r.each(openCode1Rows+`m.time_created DESC, m.id DESC, p.id DESC`, dest, func() bool {
		if id != current {
			undone = undone && current != r.undoneFrom
			current, r.message = id, r.parse(message)
			r.Touch(time.UnixMilli(messageTime).UTC())
			if !undone {
				r.startMessage()
			}
		}
		if part != "" && !undone { // /undo restores the files too, so its work is gone
			r.Touch(time.UnixMilli(partTime).UTC())
			r.deliver(r.part(r.parse(part)))
		}
		return r.more()
	})
	if r.releaseQueued(false); err != nil {
		return err
	}
	return r.first(openCode1Rows+`m.time_created, m.id, p.id`, dest, func() node {
		r.message = r.parse(message)
		return r.part(r.parse(cmp.Or(part, "{}")))
	})
}

func (r *openCode1) readTodos() error {
	var t task
	var tasks []task
	var updated int64
	err := r.each(`SELECT content, status, time_updated FROM todo WHERE session_id = ? ORDER BY position`, []any{&t.text, &t.status, &updated}, func() bool {
		tasks = append(tasks, t)
		return true
	})
	if len(tasks) > 0 {
		r.Add(node{events: []event{{kind: tasksListed, at: time.UnixMilli(updated).UTC(), tasks: tasks}}})
	}
	if err != nil && strings.Contains(err.Error(), "no such table") {
		return nil
	}
	return err
}

// startMessage emits how a reply ended, which is newer than any of its parts.
func (r *openCode1) startMessage() {
	m := r.message
	if r.isLast = false; m.Get("role").Str != "assistant" {
		return
	}
	completed := timeOf(m.Get("time.completed"))
	r.isLast, r.sawReply = !r.sawReply, true
	r.releaseQueued(completed.IsZero())
	e := event{kind: working, at: cmp.Or(completed, timeOf(m.Get("time.created")))}
	switch finish, fault := m.Get("finish").Str, m.Get("error"); {
	case fault.Get("name").Str == "MessageAbortedError":
		e.kind = interrupted
	case fault.IsObject() || finish == "error":
		e.kind, e.text = failed, cmp.Or(fault.Get("data.message").Str, fault.Get("name").Str)
	case !completed.IsZero() && finish == "tool-calls":
		return // its calls say whether the turn goes on
	case !completed.IsZero():
		e.kind = turnEnded
	}
	r.Add(node{events: []event{e}})
}

// deliver holds back prompts that are newer than any reply: one typed during a
// turn is stored at once, and only the reply before it shows that it is queued.
func (r *openCode1) deliver(n node) {
	if r.sawReply {
		r.Add(n)
	} else {
		r.queued = append(r.queued, n)
	}
}

func (r *openCode1) releaseQueued(turnOpen bool) {
	for _, n := range r.queued {
		for i := range n.events {
			n.events[i].queued = turnOpen
		}
		r.Add(n)
	}
	r.queued = nil
}

func (r *openCode1) part(p gjson.Result) (n node) {
	at := timeOf(r.message.Get("time.created"))
	switch kind := p.Get("type").Str; {
	case kind == "tool":
		c := openCodeCall(p.Get("tool").Str, p.Get("callID").Str, p.Get("state"), cmp.Or(timeOf(p.Get("state.time.start")), at), r.isLast)
		c.Started = p.Get("state.metadata").Exists() || p.Get("state.status").Str == "pending"
		n.add(event{kind: called, at: c.At, call: c})
		if c.outcome == refused && r.isLast { // nothing follows a refusal
			n.add(event{kind: interrupted, at: c.At})
		}
	case kind != "text" || p.Get("synthetic").Bool() || p.Get("ignored").Bool() || r.message.Get("summary").Type == gjson.True:
	case r.message.Get("role").Str == "user":
		text := strings.TrimSpace(p.Get("text").Str)
		if r.headless && len(text) > 1 && text[0] == '"' && text[len(text)-1] == '"' { // `opencode run` quotes its argument
			text = strings.ReplaceAll(text[1:len(text)-1], `\"`, `"`)
		}
		n.say(event{kind: humanText, at: at, text: text})
	default:
		n.say(event{kind: agentText, at: cmp.Or(timeOf(p.Get("time.end")), at), text: p.Get("text").Str})
	}
	return n
}

// openCodeCall reads a tool's state, which both lines of OpenCode keep alike.
func openCodeCall(tool, id string, state gjson.Result, at time.Time, inLastReply bool) *call {
	c := newCall(openCodeRole(tool), tool, id, state.Get("input"), at)
	c.dir = state.Get("input.workdir").Str
	c.output = cmp.Or(state.Get("output").Str, textOf(state.Get("content")))
	switch exit, fault := state.Get("metadata.exit"), state.Get("error"); state.Get("status").Str {
	case "completed":
		if exit.Int() != 0 {
			c.outcome = errored
		} else if exit.Raw != "null" { // null when it was aborted
			c.outcome = succeeded
		}
	case "error":
		c.outcome = errored
		if containsAny(cmp.Or(fault.Str, fault.Get("message").Str), "user rejected", "user declined", "user dismissed") {
			c.outcome = refused
		}
	default:
		if inLastReply {
			c.outcome = pending
		}
	}
	return c
}

func openCodeRole(tool string) toolRole {
	switch tool {
	case "bash", "shell":
		return shellTool
	case "edit", "multiedit":
		return editTool
	case "write":
		return writeTool
	case "apply_patch", "patch":
		return patchTool
	case "task", "subagent":
		return subagentTool
	case "question":
		return questionTool
	case "todowrite":
		return todoTool
	}
	return otherTool
}
