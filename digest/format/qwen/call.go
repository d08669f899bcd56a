package qwen

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sweep/digest/event"
	"sweep/digest/field"
	"sweep/digest/jsonl"
)

func roleOf(tool string) event.Role {
	switch tool {
	case "run_shell_command":
		return event.ShellTool
	case "edit", "replace", "notebook_edit":
		return event.EditTool
	case "write_file":
		return event.WriteTool
	case "agent", "task":
		return event.SubagentTool
	case "ask_user_question":
		return event.QuestionTool
	case "todo_write":
		return event.TodoTool
	}
	return event.OtherTool
}

// addCall reads a call, and looks up its result if that matters.
func (r *reader) addCall(rec jsonl.Record, call gjson.Result, at time.Time, n *event.Node) {
	tool, args := call.Get("name").Str, call.Get("args")
	if tool == "tool_call" { // it wraps the tools that are loaded late
		tool, args = args.Get("name").Str, args.Get("arguments")
	}
	c := event.NewToolCall(roleOf(tool), tool, call.Get("id").Str, args, at)
	c.Dir, c.Branch = cmp.Or(args.Get("directory").Str, rec.Str("cwd")), rec.Str("gitBranch")
	if tool == "exit_plan_mode" {
		c.Wait = event.PlanWait(args.Get("plan").Str, at)
	}
	n.AddCall(c)
	mayStartJob := c.Kind == event.ShellCall || isJobTool(tool)
	if r.InHead {
		return
	}
	if !r.WantsResult(c) && !mayStartJob {
		return
	}
	if _, found := r.FindResult(c.ID, func(result jsonl.Record) bool { return takeResult(c, result) }); !found {
		c.Outcome = event.Pending
	}
	if c.Outcome == event.Succeeded && mayStartJob {
		r.addJob(c, args, n)
	}
}

// responseOf returns the part of a record that answers a call.
func responseOf(rec jsonl.Record) gjson.Result {
	return rec.In("message").Get("parts").Get("#.functionResponse|0")
}

// wasCancelled reports whether the user refused or stopped a call. A subagent's results have no status.
func wasCancelled(rec jsonl.Record) bool {
	if result := rec.In("toolCallResult"); result.Size("status") > 0 {
		return result.Is("status", "cancelled")
	}
	return strings.HasPrefix(responseOf(rec).Get("response.error").Str, "[Operation Cancelled]")
}

// afterResult says whether the turn goes on after a result.
func afterResult(rec jsonl.Record, at time.Time) event.Event {
	if wasCancelled(rec) {
		return event.Event{Kind: event.TurnInterrupted, At: at}
	}
	return event.Event{Kind: event.Working, At: at}
}

// takeResult sets the outcome of c, if rec contains its result.
func takeResult(c *event.ToolCall, rec jsonl.Record) bool {
	if !rec.Is("type", "tool_result") {
		return false
	}
	answer := responseOf(rec)
	if cmp.Or(answer.Get("id").Str, rec.In("toolCallResult").Str("callId")) != c.ID {
		return false
	}
	response := answer.Get("response")
	c.Outcome, c.Ended, c.Output = event.Succeeded, field.Time(rec.Get("timestamp")), field.First(response, "error", "output").Str
	switch {
	case wasCancelled(rec):
		c.Outcome = event.Refused
	case response.Get("error").Exists() || rec.In("toolCallResult").Is("status", "error"):
		c.Outcome = event.Errored
	}
	if c.Kind == event.ShellCall {
		readShellReport(c)
	}
	return true
}

// readShellReport takes a command's own output out of the lines that frame it. One that did not end with status 0 has failed.
func readShellReport(c *event.ToolCall) {
	if strings.HasPrefix(c.Output, "Command timed out") || strings.HasPrefix(c.Output, "Command was cancelled") {
		c.Outcome = event.Errored
	}
	_, report, isFramed := strings.Cut(strings.TrimPrefix(c.Output, "Command: "+c.Subject), "\nOutput: ")
	end := strings.LastIndex(report, "\nExit Code: ")
	if !isFramed || end < 0 {
		return
	}
	c.Output = strings.TrimSuffix(report[:end], "\nError: (none)")
	if c.Outcome == event.Succeeded && field.Between(report[end:], ": ", "\n") != "0" {
		c.Outcome = event.Errored
	}
}
