package digest

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sweep/digest/internal/jsonl"
)

// The dialects.
const (
	piFormat    Format = "pi"
	ompFormat   Format = "omp"
	gajaeFormat Format = "gajae"
)

// piReader is this family's row in the table.
func piReader() reader {
	detect := func(rec jsonl.Record) bool {
		return rec.Is("type", "session") || rec.Is("type", "message") && rec.Size("message") > 0
	}
	return reader{formats: []Format{piFormat, ompFormat, gajaeFormat}, detect: detect, lines: newPi,
		ownFiles: []string{"/agent/memories/", "/agent/sessions/"}}
}

// pi reads the session files of Pi, omp and Gajae Code.
type pi struct {
	*scan
	sawReply    bool
	retrying    bool // the next older error was withdrawn for another attempt
	planOver    bool
	planStopped bool // the turn was stopped silently, as for a plan's review
}

func newPi(s *scan) lineReader { return &pi{scan: s} }

func (r *pi) candidate(line []byte) bool {
	return hasAny(line, `Call"`) || r.facts.Title == "" && hasAny(line, `session_info"`, `header_patch"`)
}

func (r *pi) decode(rec jsonl.Record, n *node) {
	kind, at := rec.Str("type"), timeOf(rec.Get("timestamp"))
	if kind != "session" {
		n.id, n.parent = rec.Str("id"), rec.Str("parentId")
	}
	switch kind {
	case "title": // omp's slot, rewritten in place
		if r.inHead {
			r.facts.Format = ompFormat
			keep(&r.facts.Title, rec.Str("title"))
		}
	case "session":
		r.session(rec, at)
	case "session_info":
		keep(&r.facts.Title, rec.Str("name"))
	case "header_patch":
		keep(&r.facts.Title, rec.Get("patch").Get("title").Str)
		keep(&r.facts.Dir, rec.Get("patch").Get("cwd").Str)
	case "context_edit":
		r.retrying = !r.sawReply
	case "mode_change":
		r.planOver = r.planOver || !r.sawReply && rec.Str("mode") == "none"
	case "reset_boundary":
		n.add(event{kind: interrupted, at: at})
	case "custom", "custom_message":
		r.custom(rec, at, n)
	case "message":
		r.message(rec.Get("message"), at, n)
	}
}

func (r *pi) session(rec jsonl.Record, at time.Time) {
	f := r.facts
	if !r.inHead {
		return
	}
	keep(&f.ID, rec.Str("id"))
	keep(&f.Dir, rec.Str("cwd"))
	keep(&f.Title, rec.Str("title"))
	if f.Created = at; rec.Get("version").Int() >= 4 {
		f.Format = gajaeFormat
	}
}

func (r *pi) custom(rec jsonl.Record, at time.Time, n *node) {
	data, details := rec.Get("data"), rec.Get("details")
	switch rec.Str("customType") {
	case "skill-prompt":
		if rec.Str("attribution") == "user" {
			n.say(event{kind: humanText, at: at, text: cmp.Or(details.Get("prompt").Str, "/skill:"+details.Get("name").Str+" "+details.Get("args").Str)})
		}
	case "async-result":
		n.add(event{kind: working, at: at})
		for _, id := range stringsOf(details.Get("jobs.#.jobId")) {
			n.add(event{kind: jobEnded, text: id})
		}
	case "subagents:record":
		n.add(event{kind: jobEnded, text: data.Get("id").Str})
	case "session_exit":
		if data.Get("kind").Str == "normal" && len(data.Get("pendingToolCalls").Array()) == 0 {
			n.add(event{kind: left, at: at})
		}
	default:
		if rec.Str("type") == "custom_message" {
			r.Touch(at)
		}
	}
}

func (r *pi) message(m gjson.Result, at time.Time, n *node) {
	switch m.Get("role").Str {
	case "user":
		text := piRequest(textOf(m.Get("content")))
		injected := m.Get("attribution").Str == "agent" || m.Get("synthetic").Bool() ||
			strings.HasPrefix(text, "You are worker-") && strings.Contains(text, " in gjc team ")
		if injected && !r.child {
			text = ""
		}
		n.say(event{kind: humanText, at: at, text: text})
	case "assistant":
		r.assistant(m, at, n)
	case "toolResult":
		n.add(event{kind: working, at: at})
		switch details := m.Get("details"); {
		case m.Get("toolName").Str == "yield" && !m.Get("isError").Bool(): // how an omp child ends
			n.say(event{kind: agentText, at: at, text: firstOf(details, "data.report", "data.summary", "data").Str})
			n.add(event{kind: turnEnded, at: at})
		case details.Get("async.type").Str == "bash" && details.Get("async.state").Str == "running":
			n.add(event{kind: jobStarted, at: at, text: details.Get("async.jobId").Str})
		case details.Get("status").Str == "background":
			n.add(event{kind: jobStarted, at: at, text: details.Get("agentId").Str, subagent: true})
		}
	}
}

// piRequest removes what Pi wraps around a prompt: attached files, and a skill's body.
func piRequest(text string) string {
	if strings.HasPrefix(text, "<skill ") {
		return "/skill:" + between(text, `name="`, `"`) + " " + dropElements(text, "skill")
	}
	if strings.HasPrefix(text, "<file ") {
		return cmp.Or(dropElements(text, "file"), "@"+between(text, `name="`, `"`))
	}
	return text
}

func (r *pi) assistant(m gjson.Result, at time.Time, n *node) {
	isLast, retrying := !r.sawReply, r.retrying
	r.sawReply, r.retrying = true, false
	r.replyHere()
	content := m.Get("content")
	stop, cause := m.Get("stopReason").Str, m.Get("errorMessage").Str
	if text := textOf(content); text != "" || stop != "error" {
		n.say(event{kind: agentText, at: at, text: text})
	}
	silent := strings.HasSuffix(cause, ".silent_abort__")
	r.planStopped = r.planStopped || isLast && silent && !r.planOver
	for _, block := range content.Array() {
		if block.Get("type").Str == "toolCall" {
			c := r.call(block, at, isLast)
			n.add(event{kind: called, at: at, call: c})
			if r.planStopped && isPiPlanProposal(c) {
				n.add(event{kind: prompted, at: at, lasting: true, wait: Wait{Kind: Plan, Since: at,
					Uncertain: "inferred from a plan proposal that stopped the turn"}})
			}
		}
	}
	switch {
	case silent || stop == "stop" || stop == "length":
		n.add(event{kind: turnEnded, at: at})
	case stop == "aborted":
		n.add(event{kind: interrupted, at: at})
	case stop == "error" && (retrying || !isLast):
		n.add(event{kind: retried, at: at, text: cause})
	case stop == "error":
		n.add(event{kind: failed, at: at, text: cause})
	}
}

func isPiPlanProposal(c *call) bool {
	return containsAny(c.Tool, "plan", "propose") || c.Tool == "resolve" || strings.Contains(c.Subject, "://propose")
}

func (r *pi) call(block gjson.Result, at time.Time, inLastReply bool) *call {
	tool := block.Get("name").Str
	c := newCall(piRole(tool), tool, block.Get("id").Str, block.Get("arguments"), at)
	if !r.WantsResult(c) {
		return c
	}
	_, found := r.findResult(c.id, func(rec jsonl.Record) bool {
		m := rec.In("message")
		if !m.Is("toolCallId", c.id) {
			return false
		}
		c.outcome, c.output = succeeded, textOf(m.Get("content"))
		if m.True("isError") {
			c.outcome = errored
		} else if m.In("details").Size("async") > 0 {
			c.outcome = unknown
		}
		if c.Kind == EditCall && c.Subject == "" { // omp's patch language names the file only in the result
			c.files = []fileChange{{path: m.In("details").Str("path")}}
		}
		return true
	})
	if !found && inLastReply {
		c.outcome = pending
	}
	return c
}

// piRole also knows the tools of common extensions.
func piRole(tool string) toolRole {
	switch strings.ToLower(tool) {
	case "bash", "shell", "powershell":
		return shellTool
	case "edit", "multiedit":
		return editTool
	case "write":
		return writeTool
	case "apply_patch", "patch":
		return patchTool
	case "agent", "task", "subagent":
		return subagentTool
	case "ask", "ask_user", "question", "askuserquestion":
		return questionTool
	case "todowrite", "update_plan":
		return todoTool
	}
	return otherTool
}
