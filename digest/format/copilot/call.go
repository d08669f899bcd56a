package copilot

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sweep/digest/event"
	"sweep/digest/field"
	"sweep/digest/jsonl"
)

func roleOf(tool string) event.Role {
	switch tool {
	case "bash", "powershell", "local_shell":
		return event.ShellTool
	case "edit", "str_replace":
		return event.EditTool
	case "create":
		return event.WriteTool
	case "apply_patch":
		return event.PatchTool
	case "task", "read_agent":
		return event.SubagentTool
	}
	return event.OtherTool
}

// addCall reads the start of a call, and looks up its result if that matters.
func (r *reader) addCall(data jsonl.Record, byUser bool, at time.Time, n *event.Node) {
	tool, args := data.Str("toolName"), data.Get("arguments")
	c := event.NewToolCall(roleOf(tool), tool, data.Str("toolCallId"), args, at)
	c.ByUser, c.Started = byUser, !r.asking[c.ID]
	switch tool {
	case "ask_user":
		c.Wait = event.Wait{Kind: event.Question, Prompts: questionOf(args), Since: at}
	case "exit_plan_mode":
		c.Wait = event.PlanWait(args.Get("summary").Str, at)
	}
	n.AddCall(c)
	// Any command can outlast its wait, and a later call of another tool then sees it end.
	verb, _, _ := strings.Cut(tool, "_")
	followsShell := args.Get("shellId").Exists() && slices.Contains([]string{"read", "write", "stop"}, verb)
	if r.InHead {
		return
	}
	if c.Kind != event.ShellCall && !followsShell && !r.WantsResult(c) {
		return
	}
	if _, found := r.FindResult(c.ID, func(rec jsonl.Record) bool { return takeResult(c, rec) }); !found {
		if !byUser {
			c.Outcome = event.Pending
		}
		return
	}
	shell := cmp.Or(args.Get("shellId").Str, runningShell(c.Output))
	isOver := verb == "stop" || c.Outcome != event.Unsettled
	switch {
	case followsShell && isOver:
		n.EndJob(shell)
		if ended := *c; verb != "stop" {
			r.shellEnds[shell] = &ended
		}
	case c.Kind == event.ShellCall && c.Outcome == event.Unsettled:
		n.StartJob(shell, event.Job{Kind: event.ShellJob, Since: at})
		if end := r.shellEnds[shell]; end != nil {
			c.Outcome, c.Output = end.Outcome, c.Output+"\n"+end.Output
			delete(r.shellEnds, shell)
		}
	}
}

// runningShell returns the id of the shell that a result says is still running, or nothing.
func runningShell(output string) string {
	notice := output[max(0, strings.LastIndex(output, "<command ")):]
	if !strings.HasPrefix(notice, "<command ") || !field.ContainsAny(notice, "is still running", "background") {
		return ""
	}
	id, _, _ := strings.Cut(field.Between(notice, "shellId: ", ">"), " ")
	return id
}

// takeResult sets the outcome of c, if rec contains its result. A failed command has "success" too.
func takeResult(c *event.ToolCall, rec jsonl.Record) bool {
	data := rec.In("data")
	if !rec.Is("type", "tool.execution_complete") || !data.Is("toolCallId", c.ID) {
		return false
	}
	c.Output = data.In("result").Str("content")
	code := data.In("shellExecution").Get("exitCode").Raw
	// Older versions have only this trailer.
	if i := strings.LastIndex(c.Output, "with exit code "); i >= 0 && strings.HasSuffix(strings.TrimSpace(c.Output), ">") {
		code = cmp.Or(code, field.Between(c.Output[i:], "code ", ">"))
	}
	switch {
	case !data.True("success") && field.ContainsAny(data.In("error").Str("code"), "denied", "rejected"):
		c.Outcome = event.Refused
	case !data.True("success"), code != "" && code != "0":
		c.Outcome = event.Errored
	case runningShell(c.Output) == "":
		c.Outcome = event.Succeeded
	}
	if edits := data.In("fileEdits"); !edits.Empty() && c.Kind != event.ShellCall {
		c.Files = nil
		for edit := range edits.Items() {
			c.Files = append(c.Files, event.FileChange{Path: edit.Str("path"), Whole: edit.Is("kind", "create")})
		}
	}
	return true
}

// questionOf reads a question with the choices of its form.
func questionOf(args gjson.Result) []event.Prompt {
	p := event.Prompt{Text: field.First(args, "message", "question").Str, Options: field.Strings(args.Get("choices"))}
	args.Get("requestedSchema.properties").ForEach(func(_, property gjson.Result) bool {
		p.Options = append(p.Options, field.Strings(field.First(property, "enum", "items.enum", "oneOf.#.title"))...)
		return true
	})
	if p.Text == "" {
		return nil
	}
	return []event.Prompt{p}
}
