package codex

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sweep/digest/event"
	"sweep/digest/evidence"
	"sweep/digest/field"
	"sweep/digest/jsonl"
)

// execution reads the record that Codex writes when a command ends.
func (r *reader) execution(item gjson.Result, at time.Time, n *event.Node) {
	r.nextItem = r.Line.Offset
	n.EndJob(item.Get("process_id").String())
	c := event.NewToolCall(event.ShellTool, "exec_command", field.First(item, "call_id", "id").Str, item, at)
	c.Output, c.Dir, c.ByUser = item.Get("aggregated_output").Str, item.Get("cwd").Str, item.Get("source").Str == "user_shell"
	if item.Get("command").IsArray() && !c.PowerShell {
		c.Tool = "bash" // on Windows too
	}
	switch status := item.Get("status").Str; {
	case status == "declined":
		c.Outcome = event.Refused
	case status == "failed" || item.Get("exit_code").Int() != 0:
		c.Outcome = event.Errored
	default:
		c.Outcome = event.Succeeded
	}
	n.Add(event.Event{Kind: event.Called, At: at, ToolCall: c, Late: true})
}

// addTerminals notes the background terminals that a call's output shows as still running.
func addTerminals(output string, at time.Time, n *event.Node) {
	head, body, _ := strings.Cut(output, "Output:\n")
	ids := []string{field.Digits(field.Between(head, "running with session ID ", "\n"))}
	for line := range strings.Lines(body) { // a script prints each result as JSON
		if strings.HasPrefix(line, `{"chunk_id"`) && !gjson.Get(line, "exit_code").Exists() {
			ids = append(ids, gjson.Get(line, "session_id").String())
		}
	}
	for _, id := range ids {
		if id != "" {
			n.StartJob(id, event.UnrecordedShell(at))
		}
	}
}

// addToolCall reads a finished call of an MCP tool.
func addToolCall(call, result gjson.Result, completed bool, at time.Time, n *event.Node) {
	c := event.NewToolCall(event.OtherTool, call.Get("server").Str+"."+call.Get("tool").Str, "", call.Get("arguments"), at)
	c.Outcome, c.Output = event.Errored, field.Text(result.Get("content"))
	if completed && !result.Get("isError").Bool() {
		c.Outcome = event.Succeeded
	}
	n.Add(event.Event{Kind: event.Called, At: at, ToolCall: c, Late: true})
}

func (r *reader) change(item gjson.Result, applied bool, at time.Time, n *event.Node) {
	r.nextItem = r.Line.Offset
	changes := item.Get("changes")
	c := &event.ToolCall{
		Call: event.Call{Kind: event.EditCall, Tool: "apply_patch", At: at},
		ID:   field.First(item, "call_id", "id").Str, Input: changes.Raw, Outcome: event.Errored,
	}
	if applied {
		c.Outcome = event.Succeeded
	}
	changes.ForEach(func(name, change gjson.Result) bool {
		c.Files = append(c.Files, event.FileChange{Path: name.Str, Whole: change.Get("type").Str == "add"})
		c.Subject = name.Str
		return true
	})
	n.Add(event.Event{Kind: event.Called, At: at, ToolCall: c})
}

// call reads a call from its request, or returns nil if items report it better.
func (r *reader) call(get getter, at time.Time, n *event.Node) *event.ToolCall {
	name, id := get("name").Str, get("call_id").Str
	args := gjson.Parse(get("arguments").Str)
	if get("type").Str == "local_shell_call" {
		name, args = "shell", get("action")
	} else if !args.Exists() {
		args = get("input")
	}
	c := event.NewToolCall(roleOf(name), name, id, args, at)
	c.Dir, c.Reason = args.Get("workdir").Str, args.Get("justification").Str
	c.Escalated = args.Get("sandbox_permissions").Str == "require_escalated" || args.Get("with_escalated_permissions").Bool()
	if name == "exec" {
		readScript(c, args.Str)
	} else if c.Kind == event.ShellCall && field.HasAnyPrefix(strings.TrimLeft(c.Subject, "'"), "apply_patch") {
		c.SetPatch(c.Subject)
	}
	mayEndJob := name == "write_stdin" && !r.InHead
	if !r.WantsResult(c) && !mayEndJob {
		return c
	}
	offset, found := r.FindResult(id, func(rec jsonl.Record) bool { return r.result(c, rec) })
	switch {
	case !found:
		c.Outcome = event.Pending
	case name == "write_stdin":
		if session := args.Get("session_id").String(); c.Outcome != event.Unsettled {
			ended := *c
			r.stdinEnds[session] = &ended
			n.EndJob(session)
		}
		c.Outcome = event.Unsettled
	case evidence.IsToolOfInterest(name):
		return nil
	case c.Kind != event.OtherCall && c.Kind != event.SubagentCall && r.nextItem > 0 && r.nextItem < offset:
		return nil
	}
	return c
}

// result sets the outcome of c, if rec contains its output.
func (r *reader) result(c *event.ToolCall, rec jsonl.Record) bool {
	if payload := rec.In("payload"); !payload.Empty() {
		rec = payload
	}
	if !strings.HasSuffix(rec.Str("type"), "_output") || !rec.Is("call_id", c.ID) {
		return false
	}
	c.Output = field.Text(rec.Get("output"))
	head, body, _ := strings.Cut(c.Output, "Output:\n")
	code := cmp.Or(field.Between(head, "Process exited with code ", "\n"), field.Between(head, "Exit code: ", "\n"))
	// Scripts print their result as JSON, as did all tools of the oldest versions.
	for _, text := range []string{c.Output, strings.TrimSpace(body)} {
		if v := gjson.Parse(text); code == "" && v.IsObject() && v.Get("output").Exists() {
			code, body = field.First(v, "exit_code", "metadata.exit_code").String(), v.Get("output").Str
		}
	}
	switch {
	case code == "0":
		c.Outcome, c.Output = event.Succeeded, body
	case code != "":
		c.Outcome, c.Output = event.Errored, body
	case field.ContainsAny(head, "rejected by user", "aborted by user"):
		c.Outcome = event.Refused
	case c.Kind == event.ShellCall || c.Tool == "write_stdin":
		c.Output = cmp.Or(body, head)
		if end := r.stdinEnds[field.Between(head, "running with session ID ", "\n")]; end != nil {
			c.Outcome, c.Output = end.Outcome, body+end.Output
		}
	case field.ContainsAny(head, "Script failed", "verification failed"):
		c.Outcome = event.Errored
	default:
		c.Outcome = event.Succeeded
	}
	return true
}

// readScript reads a code-mode call: JavaScript that calls the real tools.
// Only literal arguments can be read.
func readScript(c *event.ToolCall, script string) {
	switch {
	case strings.Contains(script, "exec_command("):
		c.Escalated = strings.Contains(script, "require_escalated")
		commands := scriptValues(script, "cmd")
		c.Kind, c.Subject = event.ShellCall, strings.Join(commands, "; ")
		c.Reason = strings.Join(scriptValues(script, "justification"), " ")
		if dirs := scriptValues(script, "workdir"); len(dirs) > 0 {
			c.Dir = dirs[0]
		}
	case strings.Contains(script, "apply_patch("):
		c.Tool = "apply_patch"
		c.SetPatch(strings.ReplaceAll(script, `\n`, "\n"))
	case strings.Contains(script, "tools.mcp__"):
		c.Tool = "mcp__" + field.Between(script, "tools.mcp__", "(")
		c.Subject = strings.TrimRight(field.Between(script, c.Tool+"(", "\n"), "); ")
	}
	if strings.Contains(script, "update_plan(") {
		steps, statuses := scriptValues(script, "step"), scriptValues(script, "status")
		for i := range min(len(steps), len(statuses)) {
			c.Tasks = append(c.Tasks, event.Todo{Text: steps[i], Status: event.TodoStatus(statuses[i])})
		}
	}
}

// scriptValues returns the string literals that a script gives to a key, in any quoting.
func scriptValues(script, key string) (values []string) {
	for {
		_, rest, found := strings.Cut(script, key)
		if !found {
			return values
		}
		script = rest
		rest, isKey := strings.CutPrefix(strings.TrimLeft(rest, `"' `), ":")
		rest = strings.TrimSpace(rest)
		if !isKey || strings.IndexAny(rest, "\"'`") != 0 {
			continue
		}
		var value strings.Builder
		quote := rest[0]
		for rest = rest[1:]; rest != "" && rest[0] != quote; {
			char, _, tail, err := strconv.UnquoteChar(rest, 0)
			if err != nil { // an escaped quote, or an escape that Go lacks
				char, tail = rune(rest[min(1, len(rest)-1)]), rest[min(2, len(rest)):]
			}
			value.WriteRune(char)
			rest = tail
		}
		values, script = append(values, value.String()), rest
	}
}

func roleOf(tool string) event.Role {
	switch tool {
	case "shell", "exec_command", "shell_command":
		return event.ShellTool
	case "apply_patch":
		return event.PatchTool
	case "wait_agent":
		return event.SubagentTool
	case "request_user_input":
		return event.QuestionTool
	case "update_plan":
		return event.TodoTool
	}
	return event.OtherTool
}
