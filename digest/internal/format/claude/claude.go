// Package claude turns the records of Claude Code into events.
package claude

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sweep/digest/internal/event"
	"sweep/digest/internal/field"
	"sweep/digest/internal/jsonl"
	"sweep/digest/internal/walk"
)

// Format is that of Claude Code's transcripts.
const Format event.Format = "claude"

// Reader is this format's row in the table.
func Reader() walk.Reader {
	detect := func(rec jsonl.Record) bool {
		return (rec.Is("type", "user") || rec.Is("type", "assistant")) && rec.Size("message") > 0
	}
	return walk.Reader{Formats: []event.Format{Format}, Detect: detect, Lines: newReader, Beside: readTaskFiles,
		OwnFiles: []string{"/.claude/plans/", "/.claude/projects/", "/.claude/agent-memory/"}}
}

// reader reads Claude Code transcripts, from 1.x on.
type reader struct {
	*walk.Lines
	lastReply   string // the id of the newest reply: only its calls can be pending
	reply       string // the id of the one being read
	sawReply    bool
	sawTurnEnd  bool
	sawWorktree bool
	namesSeen   [2]bool
	unanswered  map[string]*event.Use
	started     map[string]bool
}

func newReader(s *walk.Lines) walk.LineReader {
	return &reader{Lines: s, unanswered: map[string]*event.Use{}, started: map[string]bool{}}
}

func (r *reader) Candidate(line []byte) bool {
	const longestBookkeeping = 2048
	if len(line) < longestBookkeeping && !bytes.HasPrefix(line, []byte(`{"parentUuid"`)) {
		start := line
		if bytes.HasPrefix(line, []byte(`{"type":"`)) {
			start = line[:min(len(line), len(`{"type":"worktree-state"`))]
		}
		if r.mayHoldFact(start) {
			return true
		}
	}
	return r.WantsEvidence() && mayHoldWork(line)
}

func (r *reader) mayHoldFact(line []byte) bool {
	return !r.namesSeen[0] && field.LineHas(line, `custom-title"`) ||
		!r.namesSeen[1] && field.LineHas(line, `agent-name"`) ||
		r.Facts.Title == "" && field.LineHas(line, `ai-title"`) ||
		r.Facts.LinkedPR == "" && field.LineHas(line, `pr-link"`) ||
		!r.sawWorktree && field.LineHas(line, `worktree-state"`)
}

func (r *reader) Decode(rec jsonl.Record, n *event.Node) {
	kind := rec.Str("type")
	if rec.Size("uuid") == 0 && kind != "user" && kind != "assistant" && kind != "system" && kind != "attachment" {
		r.bookkeeping(kind, rec, n)
		return
	}
	if r.WantsText() {
		n.ID, n.Parent = rec.Str("uuid"), rec.Str("parentUuid")
		if n.Parent == "" {
			n.Parent = rec.Str("logicalParentUuid")
		}
	}
	n.Aside = rec.True("isSidechain") && !r.Child
	if !n.Aside && r.Facts.Dir == "" {
		field.Keep(&r.Facts.Dir, rec.Str("cwd"))
		if !rec.Is("gitBranch", "HEAD") {
			field.Keep(&r.Facts.Branch, rec.Str("gitBranch"))
		}
	}
	at := field.Time(rec.Get("timestamp"))
	switch kind {
	case "user":
		r.user(rec, at, n)
	case "assistant":
		r.assistant(rec, at, n)
	case "system":
		r.system(rec, at, n)
	case "attachment":
		a := rec.In("attachment")
		if a.Is("type", "queued_command") && isHuman(a) && cmp.Or(a.Str("commandMode"), "prompt") == "prompt" && !a.True("isMeta") {
			if e := requestOf(field.Text(a.Get("prompt")), true); e.Kind == event.HumanText {
				e.At = at
				n.Add(e)
			}
		}
	}
}

func (r *reader) bookkeeping(kind string, rec jsonl.Record, n *event.Node) {
	switch kind {
	case "custom-title":
		r.name(0, rec.Str("customTitle"))
	case "agent-name":
		r.name(1, rec.Str("agentName"))
	case "ai-title":
		field.Keep(&r.Facts.Title, rec.Str("aiTitle"))
	case "worktree-state":
		// A record's own gitBranch is cached, and lags behind entering a worktree.
		if branch := rec.Get("worktreeSession").Get("worktreeBranch").Str; branch != "" && !r.sawWorktree && !r.InHead {
			r.Facts.Branch = branch
		}
		r.sawWorktree = true
	case "pr-link": // also written for a PR that was only checked out, so it is no evidence
		if number := rec.Get("prNumber"); number.Int() > 0 {
			field.Keep(&r.Facts.LinkedPR, "PR #"+number.String())
		}
	case "call-started":
		id := rec.Str("toolUseId")
		r.started[id] = true
		if c := r.unanswered[id]; c != nil { // bookkeeping can be written ahead of its call
			c.Started = true
		}
	case "api-request":
		// Titles and recaps are requests too, but no attempts at a reply.
		if source := rec.Str("querySource"); source == "" || field.HasAnyPrefix(source, "repl_main_thread", "sdk", "agent") {
			n.Add(event.Event{Kind: event.Retried})
		}
	}
}

// name takes the newest record of one of the two kinds that name a session.
func (r *reader) name(kind int, name string) {
	if !r.namesSeen[kind] && name != "" && !slices.Contains(r.Facts.Names, name) {
		r.Facts.Names = append(r.Facts.Names, name)
		if !r.namesSeen[0] {
			r.Facts.Title = name
		}
	}
	r.namesSeen[kind] = true
}

func isHuman(rec jsonl.Record) bool {
	origin := rec.In("origin")
	return origin.Empty() || origin.Is("kind", "human")
}

func (r *reader) user(rec jsonl.Record, at time.Time, n *event.Node) {
	hasOrigin := !rec.In("origin").Empty()
	if rec.True("isMeta") || rec.True("isCompactSummary") {
		if hasOrigin || rec.Is("turnOrigin", "scheduled") {
			n.Add(event.Event{Kind: event.Working, At: at}) // a peer or a schedule starts a turn
		}
		return
	}
	var texts []string
	content := rec.In("message").In("content")
	for block := range content.Items() {
		if block.Is("type", "text") {
			texts = append(texts, block.Str("text"))
		}
	}
	if content.Empty() {
		texts = append(texts, rec.In("message").Str("content"))
	} else if len(texts) == 0 { // a result, or an image alone
		n.Add(event.Event{Kind: event.Working, At: at})
	}
	if feedback := rec.Str("userFeedback"); feedback != "" {
		n.Say(event.Event{Kind: event.HumanText, At: at, Text: feedback})
	}
	e := requestOf(strings.Join(texts, "\n"), hasOrigin)
	if e.Kind == event.HumanText && !isHuman(rec) && !r.Child {
		e = event.Event{Kind: event.Working}
	}
	e.At = at
	if e.Kind != 0 {
		n.Add(e)
	}
}

func (r *reader) assistant(rec jsonl.Record, at time.Time, n *event.Node) {
	message := rec.In("message")
	if rec.True("isApiErrorMessage") || message.Str("model") == "<synthetic>" {
		addNotice(rec, field.Text(message.Get("content")), at, n)
		return
	}
	if !n.Aside && (!r.sawReply || !message.Is("id", r.reply)) { // a reply has a record for each block
		r.reply = message.Str("id")
		if !r.sawReply {
			r.sawReply, r.lastReply = true, r.reply
		}
		r.ReplyHere()
	}
	text := event.Event{Kind: event.AgentText, At: at, Final: !message.Is("stop_reason", "tool_use")}
	content := message.In("content")
	if content.Empty() {
		text.Text = message.Str("content")
		n.Say(text)
	}
	for block := range content.Items() {
		switch {
		case block.Is("type", "text"):
			text.Text = block.Str("text")
			n.Say(text)
		case block.Is("type", "tool_use"):
			n.Add(event.Event{Kind: event.Called, At: at, Use: r.call(rec, block, at, r.reply == r.lastReply && !n.Aside)})
		default:
			n.Add(event.Event{Kind: event.Working, At: at})
		}
	}
	if message.Is("stop_reason", "end_turn") && n.Count(event.Called) == 0 {
		n.Add(event.Event{Kind: event.TurnEnded, At: at})
	}
}

// addNotice reads a reply that no model wrote: an error, or filler such as "No response requested."
func addNotice(rec jsonl.Record, text string, at time.Time, n *event.Node) {
	if !rec.True("isApiErrorMessage") && !strings.HasPrefix(text, "API Error") {
		return
	}
	resets := field.Time(rec.In("quotaLimits").Get("resetsAt"))
	if before, stamp, _ := strings.Cut(text, "|"); stamp != "" && field.Digits(stamp) == stamp { // 1.x: "…limit reached|<epoch seconds>"
		text, resets = before, field.Time(gjson.Parse(stamp))
	}
	n.Add(event.Event{Kind: event.TurnFailed, At: at, Text: cmp.Or(text, rec.Str("error")), Resets: resets})
}

func (r *reader) system(rec jsonl.Record, at time.Time, n *event.Node) {
	switch content := rec.Str("content"); rec.Str("subtype") {
	case "turn_duration":
		n.Add(event.Event{Kind: event.TurnEnded, At: at})
		if !r.sawTurnEnd && rec.Get("pendingBackgroundAgentCount").Int() > 0 {
			n.Add(event.Event{Kind: event.JobStarted, At: at, Subagent: true})
		}
		r.sawTurnEnd = true
	case "away_summary":
		if i := strings.LastIndex(content, " ("); i >= 0 && strings.HasSuffix(content, "/config)") {
			content = content[:i]
		}
		n.Add(event.Event{Kind: event.Recapped, At: at, Text: content})
	case "api_error":
		e := rec.Get("error")
		cause := strings.TrimSpace(e.Get("status").String() + " " + field.First(e, "error.error.message", "error.message", "message").Str)
		n.Add(event.Event{Kind: event.Retried, At: at, Text: cause, Attempt: int(rec.Get("retryAttempt").Int())})
	case "local_command":
		if requestOf(content, false).Kind == event.Left {
			n.Add(event.Event{Kind: event.Left, At: at})
		}
	case "informational":
		if strings.HasPrefix(content, "Held peer message") {
			prompt := event.Prompt{Text: "Deliver a message from another session: " + field.Between(content, "preview: «", "»")}
			n.Add(event.Event{Kind: event.Prompted, At: at, Maybe: true, Wait: event.Wait{Kind: event.Permission, Prompts: []event.Prompt{prompt}, Since: at}})
		}
	}
}
