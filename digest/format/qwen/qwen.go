// Package qwen turns the records of Qwen Code into events.
package qwen

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sweep/digest/event"
	"sweep/digest/field"
	"sweep/digest/jsonl"
	"sweep/digest/walk"
)

// Format is that of Qwen Code's chats: a chain of records, whose messages are lists of parts.
const Format event.Format = "qwen"

// Reader is this format's row in the table.
func Reader() walk.Reader {
	return walk.Reader{
		Formats:  []event.Format{Format},
		Detect:   func(rec jsonl.Record) bool { return rec.Size("uuid") > 0 && rec.In("message").Size("parts") > 0 },
		Lines:    func(s *walk.Lines) walk.LineReader { return &reader{Lines: s, jobOutcomes: event.JobOutcomes{}} },
		OwnFiles: []string{"/.qwen/plans/", "/.qwen/projects/", "/.qwen/memories/", "/.qwen/tmp/"},
	}
}

type reader struct {
	*walk.Lines
	jobOutcomes event.JobOutcomes
	isWithdrawn bool // a newer record rewound the conversation to its start
}

// Candidate implements walk.LineReader.
func (r *reader) Candidate(line []byte) bool {
	const fieldsBeforeMessage = 1000 // bytes
	head := line[:min(len(line), fieldsBeforeMessage)]
	if field.LineHas(head, `"tool_result"`, `"ui_telemetry"`) {
		return false
	}
	return field.LineHas(head, `"custom_title"`, `"notification"`, `"rewind"`) || field.LineHas(line, `"functionCall"`)
}

// Decode implements walk.LineReader.
func (r *reader) Decode(rec jsonl.Record, n *event.Node) {
	n.ID, n.Parent, n.Aside = rec.Str("uuid"), rec.Str("parentUuid"), r.isWithdrawn
	at := field.Time(rec.Get("timestamp"))
	if r.Facts.Dir == "" {
		r.readFacts(rec, at)
	}
	parts := rec.In("message").In("parts")
	switch kind := rec.Str("type"); {
	case kind == "system":
		r.system(rec, at, n)
	case kind == "tool_result":
		n.Add(afterResult(rec, at))
	case kind == "user" && !parts.Empty():
		r.user(rec, at, n)
	case kind == "assistant" && rec.In("message").Size("parts") > 0:
		r.assistant(rec, at, n)
	case kind == "user" || kind == "assistant" || rec.Size("message") > 0 || field.LooksLikeConversation(kind, rec):
		r.Unrecognised()
	}
}

func (r *reader) readFacts(rec jsonl.Record, at time.Time) {
	f := r.Facts
	f.ID, f.Dir, f.Version, f.Branch, f.Created = rec.Str("sessionId"), rec.Str("cwd"), rec.Str("version"), rec.Str("gitBranch"), at
	if rec.True("isSidechain") {
		f.ID, f.Parent = rec.Str("agentId"), f.ID
	}
}

func (r *reader) system(rec jsonl.Record, at time.Time, n *event.Node) {
	payload := rec.In("systemPayload")
	switch rec.Str("subtype") {
	case "custom_title":
		field.Keep(&r.Facts.Title, payload.Str("customTitle"))
	case "rewind":
		if n.Parent == "" && !r.InHead {
			r.isWithdrawn = true
		}
	case "ui_telemetry":
		if e := payload.In("uiEvent"); e.Is("event.name", "qwen-code.api_error") && isOfTheConversation(e) {
			r.Touch(at)
			n.Add(apiError(e, at))
		}
	}
}

// isOfTheConversation tells a request for a reply from those of subagents, titles and suggestions.
func isOfTheConversation(e jsonl.Record) bool {
	return e.Size("subagent_name") == 0 && strings.Contains(e.Str("prompt_id"), "########")
}

// apiError reads the one record that both a retry and a failure write. A request that the server rejects is not tried again.
func apiError(e jsonl.Record, at time.Time) event.Event {
	status := e.Get("status_code").Int()
	const requestTimeout, tooManyRequests = 408, 429 // net/http has these, and would bring its client along
	isRejected := status >= 400 && status < 500 && status != requestTimeout && status != tooManyRequests
	if isRejected {
		return event.Event{Kind: event.TurnFailed, At: at, Text: e.Str("error_message")}
	}
	return event.Event{Kind: event.Retried, At: at, Text: e.Str("error_message")}
}

// textOf joins the parts of a message that are neither calls nor thoughts.
func textOf(rec jsonl.Record) string {
	var texts []string
	for part := range rec.In("message").In("parts").Items() {
		if part.Size("text") > 0 && !part.True("thought") {
			texts = append(texts, part.Str("text"))
		}
	}
	return strings.Join(texts, "\n")
}

func (r *reader) user(rec jsonl.Record, at time.Time, n *event.Node) {
	text, subtype := textOf(rec), rec.Str("subtype")
	isQueued := subtype == "mid_turn_user_message"
	isMessage := subtype == "" || isQueued
	if isMessage && cmp.Or(rec.Str("provenance"), "real_user") == "real_user" {
		n.Say(event.Event{Kind: event.HumanText, At: at, Text: cmp.Or(rec.In("systemPayload").Str("displayText"), text), Queued: isQueued})
		return
	}
	r.jobOutcomes.ReadNotices(text, n)
	n.Add(event.Event{Kind: event.Working, At: at}) // a notice or a schedule starts a turn
}

// assistant reads a reply. Nothing marks the end of a turn but a reply with no call.
func (r *reader) assistant(rec jsonl.Record, at time.Time, n *event.Node) {
	if usage := rec.In("usageMetadata"); !usage.Empty() { // a subagent's reply has several records, and one of them has this
		r.ReplyHere()
		r.Facts.Model.Note(rec.Str("model"), usage.Get("promptTokenCount"))
		r.Facts.Model.Window = cmp.Or(r.Facts.Model.Window, rec.Get("contextWindowSize").Int())
	}
	var calls []gjson.Result
	for part := range rec.In("message").In("parts").Items() {
		if part.Size("functionCall") > 0 {
			calls = append(calls, part.Get("functionCall"))
		}
	}
	n.Say(event.Event{Kind: event.AgentText, At: at, Text: textOf(rec), Final: len(calls) == 0})
	for _, call := range calls {
		r.addCall(rec, call, at, n)
	}
}
