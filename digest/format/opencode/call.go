package opencode

import (
	"cmp"
	"time"

	"github.com/tidwall/gjson"

	"sweep/digest/event"
	"sweep/digest/field"
)

// toolCallOf reads a tool's state, which both lines of OpenCode keep alike.
func toolCallOf(tool, id string, state gjson.Result, at time.Time, inLastReply bool) *event.ToolCall {
	c := event.NewToolCall(roleOf(tool), tool, id, state.Get("input"), at)
	c.Dir = state.Get("input.workdir").Str
	c.Output = cmp.Or(state.Get("output").Str, field.Text(state.Get("content")))
	switch exit, fault := state.Get("metadata.exit"), state.Get("error"); state.Get("status").Str {
	case "completed":
		switch {
		case state.Get("metadata.status").Str == "running":
			c.Outcome = event.Unsettled // in the background
		case exit.Int() != 0:
			c.Outcome = event.Errored
		case exit.Raw != "null": // null when it was aborted
			c.Outcome = event.Succeeded
		}
	case "error":
		c.Outcome = event.Errored
		if field.ContainsAny(cmp.Or(fault.Str, fault.Get("message").Str), "user rejected", "user declined", "user dismissed") {
			c.Outcome = event.Refused
		}
	default:
		if inLastReply {
			c.Outcome = event.Pending
		}
	}
	return c
}

func roleOf(tool string) event.Role {
	switch tool {
	case "bash", "shell":
		return event.ShellTool
	case "edit", "multiedit":
		return event.EditTool
	case "write":
		return event.WriteTool
	case "apply_patch", "patch":
		return event.PatchTool
	case "task", "subagent":
		return event.SubagentTool
	case "question":
		return event.QuestionTool
	case "todowrite":
		return event.TodoTool
	}
	return event.OtherTool
}

// requestOf returns what the user typed of a user message, which plugins write too.
func requestOf(text string) string {
	if field.IsInjected(text) {
		return ""
	}
	return field.DropElements(text, "system-reminder")
}

// noteModel reads the model of a reply, and its context.
func noteModel(model *event.Model, reply gjson.Result) {
	tokens := reply.Get("tokens")
	model.Note(field.First(reply, "modelID", "model.id").Str, tokens.Get("input"), tokens.Get("cache.read"), tokens.Get("cache.write"))
}
