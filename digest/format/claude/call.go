package claude

import (
	"cmp"
	"html"
	"strings"
	"time"

	"sweep/digest/event"
	"sweep/digest/field"
	"sweep/digest/jsonl"
)

// takeResult sets the outcome of c, if rec contains its result.
func takeResult(c *event.ToolCall, rec jsonl.Record) bool {
	for block := range rec.In("message").In("content").Items() {
		if !block.Is("tool_use_id", c.ID) || !rec.Is("type", "user") {
			continue
		}
		c.Outcome, c.Ended = event.Succeeded, field.Time(rec.Get("timestamp"))
		isError := block.True("is_error")
		if isError || c.Kind != event.EditCall {
			c.Output = textIn(block, "content")
		}
		isDenial := rec.Size("toolDenialKind") > 0 || strings.HasPrefix(c.Output, "The user doesn't want")
		switch {
		case isError && isDenial:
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

func takeShellResult(c *event.ToolCall, details jsonl.Record, shown int) {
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

// addCall reads a tool_use block, and looks up its result if that matters.
func (r *reader) addCall(rec, block jsonl.Record, at time.Time, n *event.Node) {
	input := block.In("input")
	c := &event.ToolCall{Call: event.Call{Tool: block.Str("name"), At: at}, ID: block.Str("id"), Dir: rec.Str("cwd"), Branch: rec.Str("gitBranch")}
	c.ReadInput(roleOf(c.Tool), input)
	n.AddCall(c)
	switch c.Tool {
	case "ExitPlanMode", "exit_plan_mode":
		c.Wait, c.PlanFile = event.PlanWait(input.Str("plan"), at), input.Str("planFilePath")
	case "TaskCreate", "TaskUpdate":
		c.Tasks = []event.Todo{{ID: cmp.Or(input.Get("taskId").String(), "?"),
			Text: input.Str("subject"), Status: event.TodoStatus(input.Str("status"))}}
	}
	if r.InHead {
		return
	}
	if !r.WantsResult(c) && !isJobTool(c.Tool) {
		return
	}
	isOldEdit := c.Kind == event.EditCall && !r.WantsEveryResult() // its input is long, and only tells a loop
	if c.Kind != event.ShellCall && !isOldEdit {
		c.Input = block.Get("input").Raw
	}
	_, found := r.FindResult(c.ID, func(result jsonl.Record) bool {
		taken := takeResult(c, result)
		if taken && c.Outcome == event.Unsettled {
			c.Outcome = r.jobOutcomes[result.In("toolUseResult").Str("backgroundTaskId")]
		}
		if taken && c.Outcome == event.Succeeded && isJobTool(c.Tool) {
			addJobCall(c, input, result.In("toolUseResult"), n)
		}
		return taken
	})
	if !found && r.reply == r.lastReply && !n.Aside {
		c.Outcome, c.Started = event.Pending, r.started[c.ID]
		r.unanswered[c.ID] = c
	}
}

// textIn returns a field that is a string or a list of blocks.
func textIn(rec jsonl.Record, key string) string {
	if rec.In(key).Empty() {
		return rec.Str(key)
	}
	return field.Text(rec.Get(key))
}

// userCommand reads the user's "!command", whose output is a record of its own and has no exit status.
func (r *reader) userCommand(rec jsonl.Record, text string, at time.Time, n *event.Node) {
	if !strings.HasPrefix(text, "<bash-input>") {
		r.userOutput = text
		return
	}
	stdout, stderr := field.Element(r.userOutput, "bash-stdout"), field.Element(r.userOutput, "bash-stderr")
	failed := r.userOutput == "" || field.ContainsAny(strings.ToLower(stderr), "error", "fatal", "failed", "not found", "denied")
	c := event.UserCommand(html.UnescapeString(field.Element(text, "bash-input")), html.UnescapeString(stdout+"\n"+stderr), failed, at)
	c.Dir, c.Branch, r.userOutput = rec.Str("cwd"), rec.Str("gitBranch"), ""
	n.AddCall(c)
}
