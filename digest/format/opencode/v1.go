// Package opencode turns the rows of OpenCode 1.x and 2.x, and of Kilo, into events.
package opencode

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sweep/digest/event"
	"sweep/digest/field"
	"sweep/digest/walk"
)

// The two lines of OpenCode.
const (
	V1 event.Format = "opencode-1"
	V2 event.Format = "opencode-2"
)

// ReaderV1 reads the tables of 1.x.
func ReaderV1() walk.Reader {
	return walk.Reader{Formats: []event.Format{V1}, Rows: readV1, OwnFiles: []string{"/.opencode/plans/", "/.kilo/plans/"}}
}

// The messages of a session with their parts, by two indexes and with no sort of
// the whole. Ids wrap, so time comes first.
const rowsV1 = `SELECT m.id, m.time_updated, m.data, coalesce(p.time_updated, 0), coalesce(p.data, '')
	FROM message m LEFT JOIN part p ON p.message_id = m.id WHERE m.session_id = ? ORDER BY `

// readerV1 reads a session of OpenCode 1.x: a row per message and per part.
type readerV1 struct {
	*walk.Rows
	undoneFrom string // /undo deletes nothing: it names the first withdrawn message
	headless   bool

	message  gjson.Result
	sawReply bool
	sawPlan  bool
	isLast   bool // message is the newest reply
	queued   []event.Node
}

func readV1(w *walk.Rows) error {
	r := &readerV1{Rows: w}
	var revert, permission string
	err := r.Each(`SELECT coalesce(revert, ''), coalesce(permission, '') FROM session WHERE id = ?`, []any{&revert, &permission}, func() bool {
		return false
	})
	if err != nil {
		return err
	}
	r.undoneFrom = gjson.Get(revert, "messageID").Str
	r.headless = gjson.Get(permission, `#(permission=="plan_enter").action`).Str == "deny"
	if r.headless {
		r.Facts.Kind = "headless"
	}
	if err := r.readTodos(); err != nil {
		return err
	}

	var id, current, message, part string
	var messageTime, partTime int64
	dest := []any{&id, &messageTime, &message, &partTime, &part}
	undone := r.undoneFrom != ""
	err = r.Each(rowsV1+`m.time_created DESC, m.id DESC, p.id DESC`, dest, func() bool {
		if id != current {
			undone = undone && current != r.undoneFrom
			current, r.message = id, r.Parse(message)
			r.Touch(time.UnixMilli(messageTime).UTC())
			if !undone {
				r.startMessage()
			}
		}
		if part != "" && !undone { // /undo restores the files too, so its work is gone
			r.Touch(time.UnixMilli(partTime).UTC())
			r.deliver(r.part(r.Parse(part)))
		}
		return r.More()
	})
	if r.releaseQueued(false); err != nil {
		return err
	}
	return r.First(rowsV1+`m.time_created, m.id, p.id`, dest, func() event.Node {
		r.message = r.Parse(message)
		return r.part(r.Parse(cmp.Or(part, "{}")))
	})
}

func (r *readerV1) readTodos() error {
	var t event.Todo
	var tasks []event.Todo
	var updated int64
	err := r.Each(`SELECT content, status, time_updated FROM todo WHERE session_id = ? ORDER BY position`,
		[]any{&t.Text, &t.Status, &updated}, func() bool {
			tasks = append(tasks, t)
			return true
		})
	if len(tasks) > 0 {
		r.Add(event.Node{Events: []event.Event{{Kind: event.TasksListed, At: time.UnixMilli(updated).UTC(), Tasks: tasks}}})
	}
	if err != nil && strings.Contains(err.Error(), "no such table") {
		return nil
	}
	return err
}

// startMessage emits how a reply ended, which is newer than any of its parts.
func (r *readerV1) startMessage() {
	m := r.message
	r.isLast = false
	if role := m.Get("role").Str; role != "assistant" {
		if role != "user" && m.Exists() {
			r.Unrecognised()
		}
		return
	}
	noteModel(&r.Facts.Model, m)
	completed := field.Time(m.Get("time.completed"))
	r.isLast, r.sawReply = !r.sawReply, true
	r.releaseQueued(completed.IsZero())
	e := event.Event{Kind: event.Working, At: cmp.Or(completed, field.Time(m.Get("time.created")))}
	switch finish, fault := m.Get("finish").Str, m.Get("error"); {
	case fault.Get("name").Str == "MessageAbortedError":
		e.Kind, e.Maybe = event.TurnInterrupted, true
	case fault.IsObject() || finish == "error":
		e.Kind, e.Text = event.TurnFailed, cmp.Or(fault.Get("data.message").Str, fault.Get("name").Str)
	case !completed.IsZero() && finish == "tool-calls":
		return // its calls say whether the turn goes on
	case !completed.IsZero():
		e.Kind, e.CutOff = event.TurnEnded, finish == "length"
	}
	r.Add(event.Node{Events: []event.Event{e}})
}

// deliver holds back prompts that are newer than any reply: one typed during a
// turn is stored at once, and only the reply before it shows that it is queued.
func (r *readerV1) deliver(n event.Node) {
	if r.sawReply {
		r.Add(n)
	} else {
		r.queued = append(r.queued, n)
	}
}

func (r *readerV1) releaseQueued(turnOpen bool) {
	for _, n := range r.queued {
		for i := range n.Events {
			n.Events[i].Queued = turnOpen
		}
		r.Add(n)
	}
	r.queued = nil
}

func (r *readerV1) part(p gjson.Result) (n event.Node) {
	at := field.Time(r.message.Get("time.created"))
	switch kind := p.Get("type").Str; {
	case kind == "tool" && p.Get("tool").Str == "suggest":
		if r.isLast && p.Get("state.status").Str != "completed" {
			n.Add(suggestion(p.Get("state"), at))
		}
	case kind == "tool":
		c := toolCallOf(p.Get("tool").Str, p.Get("callID").Str, p.Get("state"), cmp.Or(field.Time(p.Get("state.time.start")), at), r.isLast)
		c.Started = p.Get("state.metadata").Exists() || p.Get("state.status").Str == "pending"
		n.AddCall(c)
		n.Events = append(n.Events, r.readKiloTool(c, p.Get("state"))...)
		if c.Outcome == event.Refused && r.isLast { // nothing follows a refusal
			n.Add(event.Event{Kind: event.TurnInterrupted, At: c.At})
		}
	case kind != "text" && kind != "reasoning" && p.Get("text").Exists(), kind == "text" && !p.Get("text").Exists():
		r.Unrecognised()
	case kind != "text" || p.Get("synthetic").Bool() || p.Get("ignored").Bool() || r.message.Get("summary").Type == gjson.True:
	case r.message.Get("role").Str == "user":
		text := strings.TrimSpace(p.Get("text").Str)
		if r.headless && len(text) > 1 && text[0] == '"' && text[len(text)-1] == '"' { // `opencode run` quotes its argument
			text = strings.ReplaceAll(text[1:len(text)-1], `\"`, `"`)
		}
		n.Say(event.Event{Kind: event.HumanText, At: at, Text: requestOf(text)})
	default:
		n.Say(event.Event{Kind: event.AgentText, At: cmp.Or(field.Time(p.Get("time.end")), at), Text: p.Get("text").Str})
	}
	return n
}
