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

// ReaderV2 reads the tables of 2.x.
func ReaderV2() walk.Reader { return walk.Reader{Formats: []event.Format{V2}, Rows: readV2} }

const rowsV2 = `SELECT id, type, time_updated, data FROM session_message WHERE session_id = ? ORDER BY seq`

// readV2 reads a session of OpenCode 2.x: a row per message, with its calls inside.
func readV2(w *walk.Rows) error {
	var revert string
	if err := w.Each(`SELECT coalesce(revert, '') FROM session_v2 WHERE id = ?`, []any{&revert}, func() bool { return false }); err != nil {
		return err
	}
	undoneFrom := gjson.Get(revert, "messageID").Str

	if err := readJobs(w); err != nil {
		return err
	}
	var id, kind, data string
	var updated int64
	dest := []any{&id, &kind, &updated, &data}
	sawReply := false
	err := w.Each(rowsV2+" DESC", dest, func() bool {
		if undoneFrom != "" {
			if id == undoneFrom {
				undoneFrom = ""
			}
			return true
		}
		w.Add(messageV2(w, kind, w.Parse(data), !sawReply))
		if kind == "assistant" {
			sawReply = true
			w.Touch(time.UnixMilli(updated).UTC())
		}
		return w.More()
	})
	if err != nil {
		return err
	}
	var parts int
	// Older stores lack this table, and in all that were examined it is empty.
	_ = w.Each(`SELECT 1 FROM session_part WHERE session_id = ? LIMIT 1`, []any{&parts}, func() bool {
		w.Problem("some of its messages are in the table session_part, which sweep cannot read")
		return false
	})
	return w.First(rowsV2, dest, func() event.Node { return messageV2(w, kind, w.Parse(data), false) })
}

func messageV2(w *walk.Rows, kind string, m gjson.Result, isLastReply bool) (n event.Node) {
	at := field.Time(m.Get("time.created"))
	fault := m.Get("error")
	switch kind {
	case "user":
		n.Say(event.Event{Kind: event.HumanText, At: at,
			Text: requestOf(strings.TrimPrefix(m.Get("text").Str, "You are a subagent spawned by another session."))})
	case "shell":
		output := cmp.Or(m.Get("output").Str, m.Get("output.output").Str)
		n.AddCall(event.UserCommand(m.Get("command").Str, output, field.First(m, "exit", "exitCode").Raw != "0", at))
	case "synthetic", "system", "compaction":
	case "idle":
		switch m.Get("outcome").Str {
		case "failed":
			n.Add(event.Event{Kind: event.TurnFailed, At: at, Text: fault.Get("message").Str})
		case "interrupted":
			n.Add(event.Event{Kind: event.TurnInterrupted, At: at})
		default:
			n.Add(event.Event{Kind: event.TurnEnded, At: at})
		}
	case "assistant":
		noteModel(&w.Facts.Model, m)
		n.Add(event.Event{Kind: event.Working, At: at})
		completed := field.Time(m.Get("time.completed"))
		for _, block := range m.Get("content").Array() {
			switch block.Get("type").Str {
			case "text":
				n.Say(event.Event{Kind: event.AgentText, At: cmp.Or(completed, at), Text: block.Get("text").Str})
			case "tool":
				ran := field.Time(block.Get("time.ran"))
				c := toolCallOf(block.Get("name").Str, block.Get("id").Str, block.Get("state"), cmp.Or(ran, at), isLastReply)
				c.Started = ran.IsZero() // its arguments still stream, so nothing can be asked yet
				n.Add(event.Event{Kind: event.Called, At: c.At, ToolCall: c})
			}
		}
		switch retry := m.Get("retry"); {
		case fault.Get("type").Str == "aborted": // a refusal, which no idle row follows
			n.Add(event.Event{Kind: event.TurnInterrupted, At: completed})
		case fault.IsObject():
			n.Add(event.Event{Kind: event.TurnFailed, At: completed, Text: fault.Get("message").Str})
		case m.Get("finish").Str == "length":
			n.Add(event.Event{Kind: event.TurnEnded, At: completed, CutOff: true})
		case m.Get("finish").Str == "stop": // sessions imported from 1.x have no idle rows
			n.Add(event.Event{Kind: event.TurnEnded, At: completed})
		case retry.IsObject() && completed.IsZero() && len(n.Events) == 1:
			n.Add(event.Event{Kind: event.Retried, At: at, Text: retry.Get("error.message").Str, Attempt: int(retry.Get("attempt").Int())})
		}
	default:
		if field.LooksLikeConversation(kind, m) || m.Get("content").IsArray() {
			w.Unrecognised()
		}
	}
	return n
}

// readJobs reads the background shells. A job's row is deleted when it ends.
func readJobs(w *walk.Rows) error {
	var n event.Node
	var id string
	err := w.Each(`SELECT id FROM job WHERE session_id = ? AND status = 'running' AND kind <> 'subagent'`, []any{&id}, func() bool {
		n.StartJob(id, event.Job{Kind: event.ShellJob})
		return true
	})
	w.Add(n)
	if err != nil && strings.Contains(err.Error(), "no such table") {
		return nil
	}
	return err
}
