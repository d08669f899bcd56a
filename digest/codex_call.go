package digest

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sweep/digest/internal/jsonl"
)

// execution reads the record that Codex writes when a command ends.
func (r *codex) execution(item gjson.Result, at time.Time, n *node) {
	r.nextItem = r.line.Offset
	if item.Get("source").Str == "user_shell" {
		return
	}
	c := newCall(shellTool, "exec_command", firstOf(item, "call_id", "id").Str, item, at)
	c.output, c.dir = item.Get("aggregated_output").Str, item.Get("cwd").Str
	if u, err := url.Parse(c.dir); err == nil && u.Scheme == "file" {
		c.dir = u.Path
	}
	switch status := item.Get("status").Str; {
	case status == "declined":
		c.outcome = refused
	case status == "failed" || item.Get("exit_code").Int() != 0:
		c.outcome = errored
	default:
		c.outcome = succeeded
	}
	n.add(event{kind: called, at: at, call: c, late: true})
}

func (r *codex) change(item gjson.Result, applied bool, at time.Time, n *node) {
	r.nextItem = r.line.Offset
	changes := item.Get("changes")
	c := &call{Call: Call{Kind: EditCall, Tool: "apply_patch", At: at}, id: firstOf(item, "call_id", "id").Str, input: changes.Raw, outcome: errored}
	if applied {
		c.outcome = succeeded
	}
	changes.ForEach(func(name, change gjson.Result) bool {
		c.files = append(c.files, fileChange{name.Str, change.Get("type").Str == "add"})
		c.Subject = name.Str
		return true
	})
	n.add(event{kind: called, at: at, call: c})
}

// call reads a call from its request, or returns nil if items tell of it better.
func (r *codex) call(get getter, at time.Time) *call {
	name, id := get("name").Str, get("call_id").Str
	args := gjson.Parse(get("arguments").Str)
	if get("type").Str == "local_shell_call" {
		name, args = "shell", get("action")
	} else if !args.Exists() {
		args = get("input")
	}
	c := newCall(codexRole(name), name, id, args, at)
	c.dir, c.Reason = args.Get("workdir").Str, args.Get("justification").Str
	c.Escalated = args.Get("sandbox_permissions").Str == "require_escalated" || args.Get("with_escalated_permissions").Bool()
	if name == "exec" {
		readCodexScript(c, args.Str)
	} else if c.Kind == ShellCall && hasAnyPrefix(strings.TrimLeft(c.Subject, "'"), "apply_patch") {
		c.setPatch(c.Subject)
	}
	if !r.WantsResult(c) && (name != "write_stdin" || r.inHead) {
		return c
	}
	offset, found := r.findResult(id, func(rec jsonl.Record) bool { return r.result(c, rec) })
	switch {
	case !found:
		c.outcome = pending
	case name == "write_stdin":
		if session := args.Get("session_id").String(); c.outcome != unknown {
			ended := *c
			r.stdinEnds[session] = &ended
		}
		c.outcome = unknown
	case c.Kind != OtherCall && c.Kind != SubagentCall && r.nextItem > 0 && r.nextItem < offset:
		return nil
	}
	return c
}

// result sets the outcome of c, if rec holds its output.
func (r *codex) result(c *call, rec jsonl.Record) bool {
	if payload := rec.In("payload"); !payload.Empty() {
		rec = payload
	}
	if !strings.HasSuffix(rec.Str("type"), "_output") || !rec.Is("call_id", c.id) {
		return false
	}
	c.output = textOf(rec.Get("output"))
	head, body, _ := strings.Cut(c.output, "Output:\n")
	code := cmp.Or(between(head, "Process exited with code ", "\n"), between(head, "Exit code: ", "\n"))
	// Scripts print their result as JSON, as did all tools of the oldest versions.
	for _, text := range []string{c.output, strings.TrimSpace(body)} {
		if v := gjson.Parse(text); code == "" && v.IsObject() && v.Get("output").Exists() {
			code, body = firstOf(v, "exit_code", "metadata.exit_code").String(), v.Get("output").Str
		}
	}
	switch {
	case code == "0":
		c.outcome, c.output = succeeded, body
	case code != "":
		c.outcome, c.output = errored, body
	case containsAny(head, "rejected by user", "aborted by user"):
		c.outcome = refused
	case c.Kind == ShellCall || c.Tool == "write_stdin":
		if end := r.stdinEnds[between(head, "running with session ID ", "\n")]; end != nil {
			c.outcome, c.output = end.outcome, body+end.output
		}
	case containsAny(head, "Script failed", "verification failed"):
		c.outcome = errored
	default:
		c.outcome = succeeded
	}
	return true
}

// readCodexScript reads a code-mode call: JavaScript that calls the real tools.
// Only literal arguments can be read.
func readCodexScript(c *call, script string) {
	switch {
	case strings.Contains(script, "exec_command("):
		c.Escalated = strings.Contains(script, "require_escalated")
		commands := scriptValues(script, "cmd")
		c.Kind, c.Subject = ShellCall, strings.Join(commands, "; ")
		c.Reason = strings.Join(scriptValues(script, "justification"), " ")
		if dirs := scriptValues(script, "workdir"); len(dirs) > 0 {
			c.dir = dirs[0]
		}
	case strings.Contains(script, "apply_patch("):
		c.Tool = "apply_patch"
		c.setPatch(strings.ReplaceAll(script, `\n`, "\n"))
	}
	if strings.Contains(script, "update_plan(") {
		steps, statuses := scriptValues(script, "step"), scriptValues(script, "status")
		for i := range min(len(steps), len(statuses)) {
			c.tasks = append(c.tasks, task{text: steps[i], status: taskStatus(statuses[i])})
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
		if rest = strings.TrimSpace(rest); !isKey || strings.IndexAny(rest, "\"'`") != 0 {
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

func codexRole(tool string) toolRole {
	switch tool {
	case "shell", "exec_command", "shell_command":
		return shellTool
	case "apply_patch":
		return patchTool
	case "wait_agent":
		return subagentTool
	case "request_user_input":
		return questionTool
	case "update_plan":
		return todoTool
	}
	return otherTool
}
