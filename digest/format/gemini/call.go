package gemini

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sweep/digest/event"
	"sweep/digest/field"
)

// inBackground starts the result of a command that goes on. Its end is never recorded.
const inBackground = "moved to background (PID: "

func roleOf(tool string) event.Role {
	switch tool {
	case "run_shell_command":
		return event.ShellTool
	case "replace":
		return event.EditTool
	case "write_file":
		return event.WriteTool
	case "invoke_agent", "delegate_to_agent":
		return event.SubagentTool
	case "ask_user":
		return event.QuestionTool
	case "write_todos":
		return event.TodoTool
	}
	return event.OtherTool
}

// use reads a call, which contains its own result.
func (r *reader) use(call gjson.Result, at time.Time) *event.ToolCall {
	tool, args := call.Get("name").Str, call.Get("args")
	c := event.NewToolCall(roleOf(tool), tool, call.Get("id").Str, args, cmp.Or(field.Time(call.Get("timestamp")), at))
	switch tool {
	case "run_shell_command":
		c.Dir = field.First(args, "dir_path", "directory").Str
	case "replace", "write_file":
		c.Files[0].Path = cmp.Or(call.Get("resultDisplay.filePath").Str, c.Files[0].Path)
		if r.plan != nil && r.planFile != "" && strings.HasSuffix(c.Subject, r.planFile) && args.Get("content").Exists() {
			r.plan.Wait, r.plan = event.PlanWait(args.Get("content").Str, r.plan.At), nil
		}
	case "invoke_agent":
		c.Subject = args.Get("agent_name").Str
	case "exit_plan_mode": // its wording is in the older call that wrote the plan
		c.Wait = event.Wait{Kind: event.Plan, Since: c.At}
		if r.plan == nil {
			r.plan, r.planFile = c, field.First(args, "plan_filename", "plan_path").Str
		}
	case "update_topic":
		field.Keep(&r.Facts.Title, args.Get("title").Str)
	}
	setOutcome(c, call)
	return c
}

// setOutcome reads a call's status. A failed command is a "success" too, with its exit code in its output.
func setOutcome(c *event.ToolCall, call gjson.Result) {
	output := call.Get("result.0.functionResponse.response.output").Str
	if _, rest, isWrapped := strings.Cut(output, "Output: "); isWrapped && c.Kind == event.ShellCall {
		output = rest
	}
	c.Output = output
	code := "0"
	if i := strings.LastIndex(output, "\nExit Code: "); i >= 0 && c.Kind == event.ShellCall {
		code = field.Between(output[i:], ": ", "\n")
	}
	gotSignal := strings.Contains(output, "\nSignal: ") && !strings.Contains(output, "\nSignal: (none)")
	wasKilled := gotSignal || strings.Contains(output, "Command was automatically cancelled")
	switch status := call.Get("status").Str; {
	case status == "cancelled":
		c.Outcome = event.Refused
	case status == "error", status == "success" && code != "0", status == "success" && c.Kind == event.ShellCall && wasKilled:
		c.Outcome = event.Errored
	case status != "success":
		c.Outcome = event.Pending
	case !strings.Contains(output, inBackground):
		c.Outcome = event.Succeeded
	}
}
