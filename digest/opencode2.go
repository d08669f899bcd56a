package digest

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// openCode2Reader reads the tables of 2.x.
func openCode2Reader() reader { return reader{formats: []Format{openCode2Format}, rows: readOpenCode2} }

const openCode2Rows = `SELECT id, type, time_updated, data FROM session_message WHERE session_id = ? ORDER BY seq`

// readOpenCode2 reads a session of OpenCode 2.x: a row per message, with its calls inside.
func readOpenCode2(w *rowWalk) error {
	var revert string
	if err := w.each(`SELECT coalesce(revert, '') FROM session_v2 WHERE id = ?`, []any{&revert}, func() bool { return false }); err != nil {
		return err
	}
	undoneFrom := gjson.Get(revert, "messageID").Str

	var id, kind, data string
	var updated int64
	dest := []any{&id, &kind, &updated, &data}
	sawReply := false
	err := w.each(openCode2Rows+" DESC", dest, func() bool {
		if undoneFrom != "" {
			if id == undoneFrom {
				undoneFrom = ""
			}
			return true
		}
		w.Add(openCode2Message(kind, w.parse(data), !sawReply))
		if kind == "assistant" {
			sawReply = true
			w.Touch(time.UnixMilli(updated).UTC())
		}
		return w.more()
	})
	if err != nil {
		return err
	}
	var parts int
	// Older stores lack this table, and in all that were examined it is empty.
	_ = w.each(`SELECT 1 FROM session_part WHERE session_id = ? LIMIT 1`, []any{&parts}, func() bool {
		w.Problem("some of its messages are in the table session_part, which sweep cannot read")
		return false
	})
	return w.first(openCode2Rows, dest, func() node { return openCode2Message(kind, w.parse(data), false) })
}

func openCode2Message(kind string, m gjson.Result, isLastReply bool) (n node) {
	at := timeOf(m.Get("time.created"))
	fault := m.Get("error")
	switch kind {
	case "user":
		n.say(event{kind: humanText, at: at, text: strings.TrimPrefix(m.Get("text").Str, "You are a subagent spawned by another session.")})
	case "idle":
		switch m.Get("outcome").Str {
		case "failed":
			n.add(event{kind: failed, at: at, text: fault.Get("message").Str})
		case "interrupted":
			n.add(event{kind: interrupted, at: at})
		default:
			n.add(event{kind: turnEnded, at: at})
		}
	case "assistant":
		n.add(event{kind: working, at: at})
		completed := timeOf(m.Get("time.completed"))
		for _, block := range m.Get("content").Array() {
			switch block.Get("type").Str {
			case "text":
				n.say(event{kind: agentText, at: cmp.Or(completed, at), text: block.Get("text").Str})
			case "tool":
				ran := timeOf(block.Get("time.ran"))
				c := openCodeCall(block.Get("name").Str, block.Get("id").Str, block.Get("state"), cmp.Or(ran, at), isLastReply)
				c.Started = ran.IsZero() // its arguments still stream, so nothing can be asked yet
				n.add(event{kind: called, at: c.At, call: c})
			}
		}
		switch retry := m.Get("retry"); {
		case fault.Get("type").Str == "aborted": // a refusal, which no idle row follows
			n.add(event{kind: interrupted, at: completed})
		case fault.IsObject():
			n.add(event{kind: failed, at: completed, text: fault.Get("message").Str})
		case m.Get("finish").Str == "stop": // sessions imported from 1.x have no idle rows
			n.add(event{kind: turnEnded, at: completed})
		case retry.IsObject() && completed.IsZero() && len(n.events) == 1:
			n.add(event{kind: retried, at: at, text: retry.Get("error.message").Str, attempt: int(retry.Get("attempt").Int())})
		}
	}
	return n
}
