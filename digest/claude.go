package digest

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sweep/digest/internal/jsonl"
)

// claudeFormat is that of Claude Code's transcripts.
const claudeFormat Format = "claude"

// claudeReader is this format's row in the table.
func claudeReader() reader {
	detect := func(rec jsonl.Record) bool {
		return (rec.Is("type", "user") || rec.Is("type", "assistant")) && rec.Size("message") > 0
	}
	return reader{formats: []Format{claudeFormat}, detect: detect, lines: newClaude, beside: readTaskFiles,
		ownFiles: []string{"/.claude/plans/", "/.claude/projects/", "/.claude/agent-memory/"}}
}

// claude reads Claude Code transcripts, from 1.x on.
type claude struct {
	*scan
	lastReply   string // the id of the newest reply: only its calls can be pending
	reply       string // the id of the one being read
	sawReply    bool
	sawTurnEnd  bool
	sawWorktree bool
	namesSeen   [2]bool
	unanswered  map[string]*call
	started     map[string]bool
}

func newClaude(s *scan) lineReader {
	return &claude{scan: s, unanswered: map[string]*call{}, started: map[string]bool{}}
}

func (r *claude) candidate(line []byte) bool {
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
	return r.WantsEvidence() && mayHoldClaudeWork(line)
}

func (r *claude) mayHoldFact(line []byte) bool {
	return !r.namesSeen[0] && hasAny(line, `custom-title"`) ||
		!r.namesSeen[1] && hasAny(line, `agent-name"`) ||
		r.facts.Title == "" && hasAny(line, `ai-title"`) ||
		r.facts.LinkedPR == "" && hasAny(line, `pr-link"`) ||
		!r.sawWorktree && hasAny(line, `worktree-state"`)
}

func (r *claude) decode(rec jsonl.Record, n *node) {
	kind := rec.Str("type")
	if rec.Size("uuid") == 0 && kind != "user" && kind != "assistant" && kind != "system" && kind != "attachment" {
		r.bookkeeping(kind, rec, n)
		return
	}
	if r.WantsText() {
		if n.id, n.parent = rec.Str("uuid"), rec.Str("parentUuid"); n.parent == "" {
			n.parent = rec.Str("logicalParentUuid")
		}
	}
	n.aside = rec.True("isSidechain") && !r.child
	if !n.aside && r.facts.Dir == "" {
		keep(&r.facts.Dir, rec.Str("cwd"))
		if !rec.Is("gitBranch", "HEAD") {
			keep(&r.facts.Branch, rec.Str("gitBranch"))
		}
	}
	at := timeOf(rec.Get("timestamp"))
	switch kind {
	case "user":
		r.user(rec, at, n)
	case "assistant":
		r.assistant(rec, at, n)
	case "system":
		r.system(rec, at, n)
	case "attachment":
		a := rec.In("attachment")
		if a.Is("type", "queued_command") && isClaudeHuman(a) && cmp.Or(a.Str("commandMode"), "prompt") == "prompt" && !a.True("isMeta") {
			if e := claudeRequest(textOf(a.Get("prompt")), true); e.kind == humanText {
				e.at = at
				n.add(e)
			}
		}
	}
}

func (r *claude) bookkeeping(kind string, rec jsonl.Record, n *node) {
	switch kind {
	case "custom-title":
		r.name(0, rec.Str("customTitle"))
	case "agent-name":
		r.name(1, rec.Str("agentName"))
	case "ai-title":
		keep(&r.facts.Title, rec.Str("aiTitle"))
	case "worktree-state":
		// A record's own gitBranch is cached, and lags behind entering a worktree.
		if branch := rec.Get("worktreeSession").Get("worktreeBranch").Str; branch != "" && !r.sawWorktree && !r.inHead {
			r.facts.Branch = branch
		}
		r.sawWorktree = true
	case "pr-link": // also written for a PR that was only checked out, so it is no evidence
		if number := rec.Get("prNumber"); number.Int() > 0 {
			keep(&r.facts.LinkedPR, "PR #"+number.String())
		}
	case "call-started":
		id := rec.Str("toolUseId")
		r.started[id] = true
		if c := r.unanswered[id]; c != nil { // bookkeeping can be written ahead of its call
			c.Started = true
		}
	case "api-request":
		// Titles and recaps are requests too, but no attempts at a reply.
		if source := rec.Str("querySource"); source == "" || hasAnyPrefix(source, "repl_main_thread", "sdk", "agent") {
			n.add(event{kind: retried})
		}
	}
}

// name takes the newest record of one of the two kinds that name a session.
func (r *claude) name(kind int, name string) {
	if !r.namesSeen[kind] && name != "" && !slices.Contains(r.facts.Names, name) {
		r.facts.Names = append(r.facts.Names, name)
		if !r.namesSeen[0] {
			r.facts.Title = name
		}
	}
	r.namesSeen[kind] = true
}

func isClaudeHuman(rec jsonl.Record) bool {
	origin := rec.In("origin")
	return origin.Empty() || origin.Is("kind", "human")
}

func (r *claude) user(rec jsonl.Record, at time.Time, n *node) {
	hasOrigin := !rec.In("origin").Empty()
	if rec.True("isMeta") || rec.True("isCompactSummary") {
		if hasOrigin || rec.Is("turnOrigin", "scheduled") {
			n.add(event{kind: working, at: at}) // a peer or a schedule starts a turn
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
		n.add(event{kind: working, at: at})
	}
	if feedback := rec.Str("userFeedback"); feedback != "" {
		n.say(event{kind: humanText, at: at, text: feedback})
	}
	e := claudeRequest(strings.Join(texts, "\n"), hasOrigin)
	if e.kind == humanText && !isClaudeHuman(rec) && !r.child {
		e = event{kind: working}
	}
	if e.at = at; e.kind != 0 {
		n.add(e)
	}
}

func (r *claude) assistant(rec jsonl.Record, at time.Time, n *node) {
	message := rec.In("message")
	if rec.True("isApiErrorMessage") || message.Str("model") == "<synthetic>" {
		claudeNotice(rec, textOf(message.Get("content")), at, n)
		return
	}
	if !n.aside && (!r.sawReply || !message.Is("id", r.reply)) { // a reply has a record for each block
		if r.reply = message.Str("id"); !r.sawReply {
			r.sawReply, r.lastReply = true, r.reply
		}
		r.replyHere()
	}
	text := event{kind: agentText, at: at, final: !message.Is("stop_reason", "tool_use")}
	content := message.In("content")
	if content.Empty() {
		text.text = message.Str("content")
		n.say(text)
	}
	for block := range content.Items() {
		switch {
		case block.Is("type", "text"):
			text.text = block.Str("text")
			n.say(text)
		case block.Is("type", "tool_use"):
			n.add(event{kind: called, at: at, call: r.call(rec, block, at, r.reply == r.lastReply && !n.aside)})
		default:
			n.add(event{kind: working, at: at})
		}
	}
	if message.Is("stop_reason", "end_turn") && n.count(called) == 0 {
		n.add(event{kind: turnEnded, at: at})
	}
}

// claudeNotice reads a reply that no model wrote: an error, or filler such as "No response requested."
func claudeNotice(rec jsonl.Record, text string, at time.Time, n *node) {
	if !rec.True("isApiErrorMessage") && !strings.HasPrefix(text, "API Error") {
		return
	}
	resets := timeOf(rec.In("quotaLimits").Get("resetsAt"))
	if before, stamp, _ := strings.Cut(text, "|"); stamp != "" && digits(stamp) == stamp { // 1.x: "…limit reached|<epoch seconds>"
		text, resets = before, timeOf(gjson.Parse(stamp))
	}
	n.add(event{kind: failed, at: at, text: cmp.Or(text, rec.Str("error")), resets: resets})
}

func (r *claude) system(rec jsonl.Record, at time.Time, n *node) {
	switch content := rec.Str("content"); rec.Str("subtype") {
	case "turn_duration":
		n.add(event{kind: turnEnded, at: at})
		if !r.sawTurnEnd && rec.Get("pendingBackgroundAgentCount").Int() > 0 {
			n.add(event{kind: jobStarted, at: at, subagent: true})
		}
		r.sawTurnEnd = true
	case "away_summary":
		if i := strings.LastIndex(content, " ("); i >= 0 && strings.HasSuffix(content, "/config)") {
			content = content[:i]
		}
		n.add(event{kind: recapped, at: at, text: content})
	case "api_error":
		e := rec.Get("error")
		cause := strings.TrimSpace(e.Get("status").String() + " " + firstOf(e, "error.error.message", "error.message", "message").Str)
		n.add(event{kind: retried, at: at, text: cause, attempt: int(rec.Get("retryAttempt").Int())})
	case "local_command":
		if claudeRequest(content, false).kind == left {
			n.add(event{kind: left, at: at})
		}
	case "informational":
		if strings.HasPrefix(content, "Held peer message") {
			prompt := Prompt{Text: "Deliver a message from another session: " + between(content, "preview: «", "»")}
			n.add(event{kind: prompted, at: at, maybe: true, wait: Wait{Kind: Permission, Prompts: []Prompt{prompt}, Since: at}})
		}
	}
}
