package digest

import (
	"bytes"
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sweep/digest/internal/jsonl"
	"sweep/digest/internal/prose"
)

// mayHoldClaudeWork reports whether a line may hold a call that is evidence.
// This is where a long transcript spends its time. It hops between underscores,
// which are rare, and stops at the first sign that the line is a result.
func mayHoldClaudeWork(line []byte) bool {
	for {
		i := bytes.IndexByte(line, '_')
		if i < 0 || len(line) < i+len(`_use"`) {
			return false
		}
		if line = line[i+1:]; string(line[:3]) != "use" {
			continue
		}
		if bytes.HasPrefix(line, []byte(`use_id"`)) {
			return false
		}
		if line[3] == '"' && !isIdleClaudeCall(line[4:]) {
			return true
		}
	}
}

// isIdleClaudeCall recognises, in the key order that Claude Code writes, a call
// that cannot be evidence. What it does not recognise gets decoded.
func isIdleClaudeCall(afterType []byte) bool {
	if bytes.HasPrefix(afterType, []byte(`,"stop_`)) || bytes.HasPrefix(afterType, []byte(`:{"web_`)) {
		return true // a stop_reason or a usage counter
	}
	rest, ok := bytes.CutPrefix(afterType, []byte(`,"id":"`))
	if !ok {
		return false
	}
	if rest, ok = bytes.CutPrefix(rest[bytes.IndexByte(rest, '"')+1:], []byte(`,"name":"`)); !ok {
		return false
	}
	name, rest, _ := bytes.Cut(rest, []byte(`"`))
	switch string(name) {
	case "Read", "Grep", "Glob", "Agent", "Task", "Skill", "ToolSearch", "WebFetch", "WebSearch", "AskUserQuestion", "ExitPlanMode":
		return true
	case "Bash":
		if rest, ok = bytes.CutPrefix(rest, []byte(`,"input":{"command":`)); ok {
			command, _, _ := bytes.Cut(rest, []byte(`","`)) // cannot occur within a JSON string
			return !mayBeWork(string(command))
		}
	}
	return false
}

func (r *claude) call(rec jsonl.Record, block gjson.Result, at time.Time, inLastReply bool) *call {
	input := block.Get("input")
	c := newCall(block.Get("name").Str, block.Get("id").Str, input, at)
	c.dir, c.branch = rec.Str("cwd"), rec.Str("gitBranch")
	switch c.Tool {
	case "ExitPlanMode", "exit_plan_mode":
		c.wait = Wait{Kind: Plan, Since: at}
		if title := prose.Title(input.Get("plan").Str); title != "" {
			c.wait.Prompts = []Prompt{{Text: title}}
		}
	case "TaskCreate", "TaskUpdate":
		c.tasks = []task{{id: cmp.Or(input.Get("taskId").String(), "?"), text: input.Get("subject").Str, status: taskStatus(input.Get("status").Str)}}
	}
	if !r.needs(c) {
		return c
	}
	_, found := r.findResult(c.id, func(result jsonl.Record) bool { return claudeResult(c, result) })
	if !found && inLastReply {
		c.outcome, c.Started = pending, r.started[c.id]
		r.unanswered[c.id] = c
	}
	return c
}

// claudeResult sets the outcome of c, if rec holds its result.
func claudeResult(c *call, rec jsonl.Record) (found bool) {
	if rec.Str("type") != "user" {
		return false
	}
	rec.Get("message").Get("content").ForEach(func(_, block gjson.Result) bool {
		if found = block.Get("tool_use_id").Str == c.id; !found {
			return true
		}
		c.outcome = succeeded
		isError := block.Get("is_error").Bool()
		if isError || c.Kind != EditCall {
			c.output = textOf(block.Get("content"))
		}
		switch {
		case isError && (rec.Str("toolDenialKind") != "" || strings.HasPrefix(c.output, "The user doesn't want")):
			c.outcome = refused
		case isError:
			c.outcome = errored
		case c.Kind == ShellCall:
			claudeShellResult(c, rec.Get("toolUseResult"))
		case c.Tool == "TaskCreate":
			c.tasks[0].id = between(c.output, "Task #", " ")
		}
		return false
	})
	return found
}

func claudeShellResult(c *call, details gjson.Result) {
	if details.Get("backgroundTaskId").Exists() || details.Get("interrupted").Bool() || strings.HasPrefix(c.output, "Command running in background") {
		c.outcome = unknown
	}
	// Long output is replaced by a preview in the result, but not in its details.
	if stdout := details.Get("stdout").Str; len(stdout) > len(c.output) {
		c.output = stdout + "\n" + details.Get("stderr").Str
	}
	if url := details.Get("gitOperation.pr.url").Str; !strings.Contains(c.output, url) {
		c.output += "\n" + url
	}
}
