package digest

import (
	"bytes"
	"cmp"
	"strings"
	"time"

	"sweep/digest/internal/jsonl"
	"sweep/digest/internal/prose"
)

// mayHoldClaudeWork reports whether a line may hold a call that is evidence.
// This is where a long transcript spends its time. It hops between underscores,
// which are rare, and stops at the first sign of a result or of the content's end.
func mayHoldClaudeWork(line []byte) bool {
	for at := 0; ; {
		i := bytes.IndexByte(line[at:], '_')
		if at += i + 1; i < 0 || len(line) < at+len(`use"`) {
			return false
		}
		switch string(line[at : at+4]) {
		case `use"`:
			if !isIdleClaudeCall(line[at+4:]) {
				return true
			}
		case "use_":
			if bytes.HasPrefix(line[at:], []byte(`use_id"`)) {
				return false
			}
		case "reas":
			if bytes.HasSuffix(line[:at], []byte(`}],"stop_`)) {
				return false
			}
		}
	}
}

// isIdleClaudeCall recognises, in the key order that Claude Code writes, a call
// that cannot be evidence. What it does not recognise gets decoded.
func isIdleClaudeCall(afterType []byte) bool {
	if bytes.HasPrefix(afterType, []byte(`,"stop_`)) || bytes.HasPrefix(afterType, []byte(`:{"web_`)) {
		return true // a stop_reason or a usage counter
	}
	rest, ok := bytes.CutPrefix(afterType, []byte(`,"id":`))
	if !ok {
		return false
	}
	if rest, ok = bytes.CutPrefix(rest[jsonl.StringLength(rest):], []byte(`,"name":"`)); !ok {
		return false
	}
	name, rest, _ := bytes.Cut(rest, []byte(`"`))
	switch tool := string(name); claudeRole(tool) {
	case shellTool:
		rest, ok = bytes.CutPrefix(rest, []byte(`,"input":{"command":`))
		return ok && !mayBeWork(string(rest[:jsonl.StringLength(rest)]))
	case otherTool, subagentTool, questionTool:
		return tool != "TaskCreate" && tool != "TaskUpdate" && toolWork(tool) == ""
	}
	return false
}

func (r *claude) call(rec, block jsonl.Record, at time.Time, inLastReply bool) *call {
	if r.WantsText() && !r.WantsEveryResult() && !mayHoldClaudeWork(r.line.Bytes) {
		return &call{} // all that matters is that there was a call
	}
	input := block.In("input")
	c := &call{Call: Call{Tool: block.Str("name"), At: at}, id: block.Str("id"), dir: rec.Str("cwd"), branch: rec.Str("gitBranch")}
	c.readInput(claudeRole(c.Tool), input)
	switch c.Tool {
	case "ExitPlanMode", "exit_plan_mode":
		c.wait = Wait{Kind: Plan, Since: at}
		if title := prose.Title(input.Get("plan").Str); title != "" {
			c.wait.Prompts = []Prompt{{Text: title}}
		}
	case "TaskCreate", "TaskUpdate":
		c.tasks = []task{{id: cmp.Or(input.Get("taskId").String(), "?"), text: input.Get("subject").Str, status: taskStatus(input.Get("status").Str)}}
	}
	if !r.WantsResult(c) {
		return c
	}
	if c.Kind != ShellCall {
		c.input = block.Get("input").Raw // only now, for an edit's is long
	}
	_, found := r.findResult(c.id, func(result jsonl.Record) bool { return claudeResult(c, result) })
	if !found && inLastReply {
		c.outcome, c.Started = pending, r.started[c.id]
		r.unanswered[c.id] = c
	}
	return c
}

// claudeResult sets the outcome of c, if rec holds its result.
func claudeResult(c *call, rec jsonl.Record) bool {
	for block := range rec.In("message").In("content").Items() {
		if !block.Is("tool_use_id", c.id) || !rec.Is("type", "user") {
			continue
		}
		c.outcome = succeeded
		isError := block.True("is_error")
		if isError || c.Kind != EditCall {
			c.output = textOf(block.Get("content"))
		}
		switch {
		case isError && (rec.Size("toolDenialKind") > 0 || strings.HasPrefix(c.output, "The user doesn't want")):
			c.outcome = refused
		case isError:
			c.outcome = errored
		case c.Kind == ShellCall:
			claudeShellResult(c, rec.In("toolUseResult"), block.Size("content"))
		case c.Tool == "TaskCreate":
			c.tasks[0].id = cmp.Or(between(c.output, "Task #", " "), c.id)
		}
		return true
	}
	return false
}

func claudeShellResult(c *call, details jsonl.Record, shown int) {
	if details.Size("backgroundTaskId") > 0 || details.True("interrupted") || strings.HasPrefix(c.output, "Command running in background") {
		c.outcome = unknown
	}
	// Long output is replaced by a preview in the result, but not in its details.
	if details.Size("stdout") > shown {
		c.output = details.Str("stdout") + "\n" + details.Str("stderr")
	}
	if url := details.In("gitOperation").In("pr").Str("url"); !strings.Contains(c.output, url) {
		c.output += "\n" + url
	}
}

func claudeRole(tool string) toolRole {
	switch tool {
	case "Bash", "PowerShell":
		return shellTool
	case "Edit", "MultiEdit", "NotebookEdit":
		return editTool
	case "Write":
		return writeTool
	case "Agent", "Task":
		return subagentTool
	case "AskUserQuestion":
		return questionTool
	case "TodoWrite":
		return todoTool
	}
	return otherTool
}
