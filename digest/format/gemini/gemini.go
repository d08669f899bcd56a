// Package gemini turns the records of Gemini CLI into events.
package gemini

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sweep/digest/event"
	"sweep/digest/field"
	"sweep/digest/jsonl"
	"sweep/digest/walk"
)

// Format is that of Gemini CLI's chats: a log of changes to a list of messages or, in old versions, one object.
const Format event.Format = "gemini"

// Reader is this format's row in the table.
func Reader() walk.Reader {
	return walk.Reader{
		Formats: []event.Format{Format},
		Detect: func(rec jsonl.Record) bool {
			isHeader := rec.Size("projectHash") > 0 && rec.Size("sessionId") > 0
			isReply := rec.Is("type", "gemini") && rec.Size("id") > 0 // a file can lack its header
			return isHeader || isReply
		},
		Lines: func(s *walk.Lines) walk.LineReader {
			return &reader{Lines: s, seen: map[string]bool{}, answered: map[string]bool{}}
		},
		OwnFiles: []string{"/.gemini/tmp/"},
	}
}

// A reader goes backwards. The log's "$rewindTo" and "$patch" also tidy away what
// the user still sees, so it honours only a real rewind, and skips a compaction's copies.
type reader struct {
	*walk.Lines
	seen     map[string]bool // messages, each of which is written again whenever it changes
	answered map[string]bool // messages whose calls a later record gives a result
	newer    string          // the type of the message after this record
	sawReply bool

	rewindTo  string // the first message that a rewind withdrew
	rewinding bool   // the rewind is known to be the user's
	inCopies  bool   // a patch removed messages, which may have been copied just before it
	plan      *event.ToolCall
	planFile  string
}

// Candidate implements walk.LineReader.
func (r *reader) Candidate(line []byte) bool {
	mayHoldTitle := r.Facts.Title == "" && bytes.HasPrefix(line, []byte(`{"$set":{"summary"`))
	return mayHoldTitle || field.LineHas(line, `"toolCalls"`, ranCommand)
}

// Decode implements walk.LineReader.
func (r *reader) Decode(rec jsonl.Record, n *event.Node) {
	switch {
	case rec.Size("$set") > 0:
		set := rec.In("$set")
		field.Keep(&r.Facts.Title, set.Str("summary"))
		r.inCopies = r.inCopies && set.Size("sessionId") == 0
		r.list(set.In("messages"), n)
	case rec.Size("$patch") > 0:
		r.inCopies = !r.InHead && !rec.In("$patch").In("removeIds").Empty()
	case rec.Size("$rewindTo") > 0:
		r.inCopies = false
		if r.newer != "error" && !r.rewinding && !r.InHead {
			r.rewindTo = rec.Str("$rewindTo")
		}
	case rec.Size("sessionId") > 0:
		r.Facts.ID, r.Facts.Created = rec.Str("sessionId"), field.Time(rec.Get("startTime"))
		field.Keep(&r.Facts.Title, rec.Str("summary"))
		r.list(rec.In("messages"), n)
	case rec.Size("id") > 0:
		r.message(rec, n)
	case field.LooksLikeConversation(rec.Str("type"), rec):
		r.Unrecognised()
	}
}

// list reads a whole list of messages, as older versions write, and no more of it than is wanted.
func (r *reader) list(messages jsonl.Record, n *event.Node) {
	if r.InHead {
		for m := range messages.Items() {
			if r.message(m, n); n.Count(event.HumanText) > 0 {
				break
			}
		}
		return
	}
	for _, m := range slices.Backward(slices.Collect(messages.Items())) {
		if !r.WantsText() && !r.WantsEvidence() {
			break
		}
		var one event.Node
		r.message(m, &one)
		r.Add(one)
	}
}

func (r *reader) message(m field.Object, n *event.Node) {
	id, kind, content, at := m.Get("id").Str, m.Get("type").Str, m.Get("content"), field.Time(m.Get("timestamp"))
	if r.seen[id] && id != "" {
		return
	}
	r.seen[id], r.newer = true, kind
	isCancellation := kind == "info" && strings.HasPrefix(content.Str, "Request cancelled")
	if r.rewindTo != "" && !r.rewinding {
		if isCancellation || m.Get("toolCalls").Get(`#(status=="cancelled")`).Exists() {
			r.rewindTo = "" // it only tidied up after a refusal
		}
	}
	n.Aside = r.rewindTo != ""
	if id == r.rewindTo {
		r.rewindTo = ""
	}
	r.rewinding = r.rewindTo != ""
	r.inCopies = r.inCopies && content.IsArray()

	switch kind {
	case "user":
		r.user(id, textOf(cmp.Or(m.Get("displayContent").Raw, content.Raw), r.Child), at, n)
	case "gemini":
		if !content.IsArray() { // a filler or a copy has a list of parts
			r.reply(m, at, n)
		}
	case "error":
		n.Add(event.Event{Kind: event.TurnFailed, At: at, Text: causeOf(content.Str)})
	case "info", "warning":
		if isCancellation {
			n.Add(event.Event{Kind: event.TurnInterrupted, At: at})
		} else if isHalt(content.Str) {
			n.Add(event.Event{Kind: event.TurnFailed, At: at, Text: strings.TrimLeft(content.Str, "⚠️ ")})
		}
	default:
		if content.Exists() || field.LooksLikeConversation(kind, m) {
			r.Unrecognised()
		}
	}
}

// isHalt reports whether a notice says that Gemini CLI itself ended the turn: for a loop, a limit, a hook or a filter.
func isHalt(notice string) bool {
	return field.HasAnyPrefix(strings.TrimLeft(notice, "⚠️ "), "A potential loop was detected", "The session has reached the maximum number of turns",
		"Agent execution stopped", "Sending this message (", "Response stopped", "Response truncated")
}

// textOf joins the text parts of content, given as JSON. A subagent's task is only the last.
func textOf(raw string, onlyLast bool) string {
	content := gjson.Parse(raw)
	parts := field.Strings(content.Get("#.text"))
	if onlyLast && len(parts) > 0 {
		parts = parts[len(parts)-1:]
	}
	return strings.TrimSpace(content.Str + strings.Join(parts, "\n"))
}

const ranCommand = "I ran the following shell command:"

func (r *reader) user(id, text string, at time.Time, n *event.Node) {
	switch {
	case text == "": // a tool's result, repeated from its call; or one made up on resuming
		r.answered[strings.TrimSuffix(id, "_response")] = true
	case r.inCopies, field.HasAnyPrefix(text, "<session_context>", "<state_snapshot>", "<loaded_context>"):
	case strings.HasPrefix(text, ranCommand):
		_, output, _ := strings.Cut(text, "following result:\n```\n")
		n.AddCall(event.UserCommand(field.Between(text, "```sh\n", "\n```"), output, strings.Contains(output, "exited with code"), at))
	case field.IsInjected(text), field.HasAnyPrefix(text, "[System:", "System: ", "Please continue."):
		n.Add(event.Event{Kind: event.Working, At: at})
	default:
		n.Say(event.Event{Kind: event.HumanText, At: at, Text: field.DropElements(text, "hook_context")})
	}
}

func (r *reader) reply(m field.Object, at time.Time, n *event.Node) {
	calls, isLast := m.Get("toolCalls").Array(), !r.sawReply && !n.Aside
	r.sawReply = r.sawReply || !n.Aside
	if !m.Get("content").Exists() && len(calls) == 0 {
		r.Unrecognised()
		return
	}
	r.Facts.Model.Note(m.Get("model").Str, m.Get("tokens").Get("input"))
	n.Say(event.Event{Kind: event.AgentText, At: at, Text: m.Get("content").Str, Final: len(calls) == 0})
	for _, call := range calls {
		c := r.use(call, at)
		isCutOff := c.Outcome == event.Pending && r.answered[m.Get("id").Str]
		isOvertaken := c.Outcome == event.Pending && !isLast
		if isOvertaken || isCutOff {
			c.Outcome = event.Unsettled
		}
		n.AddCall(c)
		if pid := field.Between(c.Output, inBackground, ")"); pid != "" {
			n.StartJob(pid, event.UnrecordedShell(c.At))
		}
		switch {
		case c.Outcome == event.Refused || isCutOff:
			n.Add(event.Event{Kind: event.TurnInterrupted, At: c.At})
		case c.Tool == "complete_task" && c.Outcome == event.Succeeded:
			n.Add(event.Event{Kind: event.TurnEnded, At: c.At})
		}
	}
}

// causeOf takes the server's message out of "[API Error: …]".
func causeOf(text string) string {
	text = strings.TrimSuffix(strings.TrimPrefix(text, "["), "]")
	for range 2 { // the server's JSON can be wrapped in the client's
		before, rest, _ := strings.Cut(text, "{")
		if message := gjson.Get("{"+rest, "error.message").Str; message != "" {
			text = before + message
		}
	}
	return text
}
