package claude

import (
	"bytes"
	"cmp"
	"strings"
	"time"

	"sweep/digest/internal/event"
	"sweep/digest/internal/evidence"
	"sweep/digest/internal/field"
	"sweep/digest/internal/jsonl"
	"sweep/digest/internal/prose"
)

// mayHoldWork reports whether a line may hold a call that is evidence.
// This is where a long transcript spends its time. It hops between underscores,
// which are rare, and stops at the first sign of a result or of the content's end.
func mayHoldWork(line []byte) bool {
	for at := 0; ; {
		i := bytes.IndexByte(line[at:], '_')
		at += i + 1
		if i < 0 || len(line) < at+len(`use"`) {
			return false
		}
		switch string(line[at : at+4]) {
		case `use"`:
			if !isIdleCall(line[at+4:]) {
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

// isIdleCall recognises, in the key order that Claude Code writes, a call
// that cannot be evidence. What it does not recognise gets decoded.
func isIdleCall(afterType []byte) bool {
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
	switch tool := string(name); roleOf(tool) {
	case event.ShellTool:
		rest, ok = bytes.CutPrefix(rest, []byte(`,"input":{"command":`))
		return ok && !evidence.MayBeWork(string(rest[:jsonl.StringLength(rest)]))
	case event.OtherTool, event.SubagentTool, event.QuestionTool:
		return tool != "TaskCreate" && tool != "TaskUpdate" && evidence.ToolWork(tool) == ""
	}
	return false
}

func (r *reader) call(rec, block jsonl.Record, at time.Time, inLastReply bool) *event.Use {
	if r.WantsText() && !r.WantsEveryResult() && !mayHoldWork(r.Line.Bytes) {
		return &event.Use{} // all that matters is that there was a call
	}
	input := block.In("input")
	c := &event.Use{Call: event.Call{Tool: block.Str("name"), At: at}, ID: block.Str("id"), Dir: rec.Str("cwd"), Branch: rec.Str("gitBranch")}
	c.ReadInput(roleOf(c.Tool), input)
	switch c.Tool {
	case "ExitPlanMode", "exit_plan_mode":
		c.Wait = event.Wait{Kind: event.Plan, Since: at}
		if title := prose.Title(input.Get("plan").Str); title != "" {
			c.Wait.Prompts = []event.Prompt{{Text: title}}
		}
	case "TaskCreate", "TaskUpdate":
		c.Tasks = []event.Todo{{ID: cmp.Or(input.Get("taskId").String(), "?"), Text: input.Get("subject").Str, Status: event.TodoStatus(input.Get("status").Str)}}
	}
	if !r.WantsResult(c) {
		return c
	}
	if c.Kind != event.ShellCall {
		c.Input = block.Get("input").Raw // only now, for an edit's is long
	}
	_, found := r.FindResult(c.ID, func(result jsonl.Record) bool { return takeResult(c, result) })
	if !found && inLastReply {
		c.Outcome, c.Started = event.Pending, r.started[c.ID]
		r.unanswered[c.ID] = c
	}
	return c
}

// takeResult sets the outcome of c, if rec holds its result.
func takeResult(c *event.Use, rec jsonl.Record) bool {
	for block := range rec.In("message").In("content").Items() {
		if !block.Is("tool_use_id", c.ID) || !rec.Is("type", "user") {
			continue
		}
		c.Outcome = event.Succeeded
		isError := block.True("is_error")
		if isError || c.Kind != event.EditCall {
			c.Output = field.Text(block.Get("content"))
		}
		switch {
		case isError && (rec.Size("toolDenialKind") > 0 || strings.HasPrefix(c.Output, "The user doesn't want")):
			c.Outcome = event.Refused
		case isError:
			c.Outcome = event.Errored
		case c.Kind == event.ShellCall:
			takeShellResult(c, rec.In("toolUseResult"), block.Size("content"))
		case c.Tool == "TaskCreate":
			c.Tasks[0].ID = cmp.Or(field.Between(c.Output, "Task #", " "), c.ID)
		}
		return true
	}
	return false
}

func takeShellResult(c *event.Use, details jsonl.Record, shown int) {
	if details.Size("backgroundTaskId") > 0 || details.True("interrupted") || strings.HasPrefix(c.Output, "Command running in background") {
		c.Outcome = event.Unsettled
	}
	// Long output is replaced by a preview in the result, but not in its details.
	if details.Size("stdout") > shown {
		c.Output = details.Str("stdout") + "\n" + details.Str("stderr")
	}
	if url := details.In("gitOperation").In("pr").Str("url"); !strings.Contains(c.Output, url) {
		c.Output += "\n" + url
	}
}

func roleOf(tool string) event.Role {
	switch tool {
	case "Bash", "PowerShell":
		return event.ShellTool
	case "Edit", "MultiEdit", "NotebookEdit":
		return event.EditTool
	case "Write":
		return event.WriteTool
	case "Agent", "Task":
		return event.SubagentTool
	case "AskUserQuestion":
		return event.QuestionTool
	case "TodoWrite":
		return event.TodoTool
	}
	return event.OtherTool
}
