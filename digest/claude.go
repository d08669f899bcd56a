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

// claude reads Claude Code transcripts, from 1.x on.
type claude struct {
	*scan
	lastReply   string // the id of the newest reply: only its calls can be pending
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
	if len(line) < longestBookkeeping && !bytes.HasPrefix(line, []byte(`{"parentUuid"`)) && r.mayHoldFact(line) {
		return true
	}
	return r.fold.to == toStart && mayHoldClaudeWork(line)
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
	if n.id = rec.Str("uuid"); n.id == "" && kind != "user" && kind != "assistant" && kind != "system" && kind != "attachment" {
		r.bookkeeping(kind, rec, n)
		return
	}
	n.parent = cmp.Or(rec.Str("parentUuid"), rec.Str("logicalParentUuid"))
	n.aside = rec.Get("isSidechain").Bool() && !r.fold.src.Child
	if !n.aside && (r.facts.Dir == "" || r.facts.ID == "") {
		keep(&r.facts.ID, rec.Str("sessionId"))
		keep(&r.facts.Dir, rec.Str("cwd"))
		if branch := rec.Str("gitBranch"); branch != "HEAD" {
			keep(&r.facts.Branch, branch)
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
		if a := rec.Get("attachment"); a.Get("type").Str == "queued_command" && isClaudeHuman(a.Get("origin")) &&
			cmp.Or(a.Get("commandMode").Str, "prompt") == "prompt" && !a.Get("isMeta").Bool() {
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

func isClaudeHuman(origin gjson.Result) bool {
	return !origin.IsObject() || origin.Get("kind").Str == "human"
}

func (r *claude) user(rec jsonl.Record, at time.Time, n *node) {
	if rec.Get("isCompactSummary").Bool() {
		return
	}
	origin := rec.Get("origin")
	if rec.Get("isMeta").Bool() {
		if origin.IsObject() || rec.Str("turnOrigin") == "scheduled" {
			n.add(event{kind: working, at: at}) // a peer or a schedule starts a turn
		}
		return
	}
	content := rec.Get("message").Get("content")
	text := content.Str
	if content.IsArray() {
		var texts []string
		content.ForEach(func(_, block gjson.Result) bool {
			if block.Get("tool_use_id").Exists() {
				n.add(event{kind: working, at: at})
			} else if block.Get("type").Str == "text" {
				texts = append(texts, block.Get("text").Str)
			}
			return true
		})
		if text = strings.Join(texts, "\n"); text == "" && len(n.events) == 0 {
			n.add(event{kind: working, at: at}) // an image alone
		}
	}
	if feedback := rec.Str("userFeedback"); feedback != "" {
		n.say(event{kind: humanText, at: at, text: feedback})
	}
	e := claudeRequest(text, origin.IsObject())
	if e.kind == humanText && !isClaudeHuman(origin) && !r.fold.src.Child {
		e = event{kind: working}
	}
	if e.at = at; e.kind != 0 {
		n.add(e)
	}
}

func (r *claude) assistant(rec jsonl.Record, at time.Time, n *node) {
	var id, model, stop string
	var content gjson.Result
	rec.Get("message").ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "id":
			id = value.Str
		case "model":
			model = value.Str
		case "stop_reason":
			stop = value.Str
		case "content":
			content = value
		}
		return true
	})
	if rec.Get("isApiErrorMessage").Bool() || model == "<synthetic>" && strings.HasPrefix(textOf(content), "API Error") {
		text, stamp, _ := strings.Cut(textOf(content), "|") // 1.x: "…limit reached|<epoch seconds>"
		resets := cmp.Or(timeOf(rec.Get("quotaLimits").Get("resetsAt")), timeOf(gjson.Parse(stamp)))
		if resets.IsZero() {
			text = textOf(content)
		}
		n.add(event{kind: failed, at: at, text: cmp.Or(text, rec.Str("error")), resets: resets})
		return
	}
	if model == "<synthetic>" { // "No response requested."
		return
	}
	if !n.aside && !r.sawReply {
		r.sawReply, r.lastReply = true, id
	}
	if !content.IsArray() {
		n.say(event{kind: agentText, at: at, text: content.Str, final: stop != "tool_use"})
	}
	for _, block := range content.Array() {
		switch block.Get("type").Str {
		case "text":
			n.say(event{kind: agentText, at: at, text: block.Get("text").Str, final: stop != "tool_use"})
		case "tool_use":
			n.add(event{kind: called, at: at, call: r.call(rec, block, at, id == r.lastReply && !n.aside)})
		case "thinking", "redacted_thinking":
			n.add(event{kind: working, at: at})
		}
	}
	if stop == "end_turn" && n.count(called) == 0 {
		n.add(event{kind: turnEnded, at: at})
	}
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
