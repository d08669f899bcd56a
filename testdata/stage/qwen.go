package stage

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"time"
)

// Qwen makes a Qwen Code session, with the options of Claude. With "child=STATUS" the steps are
// those of a subagent of the session, with "opened=no" no terminal has had it, and "written" ages its file.
func (r Root) Qwen(pid int, o Options, steps string) error {
	o["cwd"] = r.path(cmp.Or(o["cwd"], "home/src/app"))
	id, project := cmp.Or(o["id"], ID(pid)), "home/.qwen/projects/"+regexp.MustCompile(`[^a-zA-Z0-9]`).ReplaceAllString(o["cwd"], "-")
	if status := o["child"]; status != "" {
		meta := fmt.Sprintf(`{"description":"Helper","status":%q,"lastUpdatedAt":%q%s}`,
			status, Now.Add(-5*time.Minute).Format(time.RFC3339), o["extra"])
		file := project + "/subagents/" + id + "/agent-helper"
		return errors.Join(r.Write(file+".meta.json", meta), r.Write(file+".jsonl", QwenTalk(steps, o["cwd"])))
	}
	errs := []error{os.MkdirAll(o["cwd"], 0o755)}
	if steps != "" {
		file, written := r.path(project+"/chats/"+id+".jsonl"), Now.Add(-duration(cmp.Or(o["written"], "0s")))
		errs = append(errs, r.Write(file, QwenTalk(steps, o["cwd"])), os.Chtimes(file, written, written))
	}
	if o["opened"] != "no" {
		opened := Now.Add(-duration(cmp.Or(o["opened"], "900h")))
		errs = append(errs, r.Write(project+"/chats/"+id+".runtime.json", fmt.Sprintf(`{"pid":%d,"started_at":%d}`, pid, opened.Unix())))
	}
	if _, ended := o["ended"]; ended {
		return errors.Join(errs...)
	}
	if _, dead := o["dead"]; !dead {
		errs = append(errs, r.Process(pid, o, "node", "/opt/node_modules/@qwen-code/qwen-code/cli.js"))
	}
	entry := fmt.Sprintf(`{"pid":%d,"sessionId":%q,"cwd":%s,"name":%q,"startedAt":%d,"ipcToken":"zebra"%s}`,
		pid, id, quote(o["cwd"]), o["name"], o.started().UnixMilli(), o["extra"])
	return errors.Join(append(errs, r.Write(fmt.Sprintf("home/.qwen/sessions/%d.json", pid), entry))...)
}

// QwenTalk writes a Qwen Code transcript. Of the steps of Talk it has user, agent, bash, bash!, bash?, call, call?, title and ago. It adds:
//
//	bash-: CMD  (it was refused)    error: STATUS    notice: TEXT    rewind: (to the start)
//	other: FIELDS (of any other record)
func QwenTalk(steps, dir string) string {
	var out strings.Builder
	at, count, parent := Now.Add(-5*time.Minute), 0, "null"
	record := func(format string, args ...any) {
		count++
		fmt.Fprintf(&out, `{"uuid":"r%d","parentUuid":%s,"sessionId":"s","timestamp":%q,"cwd":%s,"gitBranch":"main",%s}`+"\n",
			count, parent, at.Format(time.RFC3339), quote(dir), fmt.Sprintf(format, args...))
		parent = fmt.Sprintf(`"r%d"`, count)
	}
	reply := func(part string) {
		record(`"type":"assistant","model":"qwen-max","message":{"parts":[{"text":"Hm?","thought":true},%s]},"usageMetadata":{"promptTokenCount":900}`, part)
	}
	for step := range strings.SplitSeq(steps, "\n") {
		kind, text, _ := strings.Cut(step, ":")
		text, output, _ := strings.Cut(strings.ReplaceAll(strings.TrimSpace(text), `\n`, "\n"), " => ")
		switch kind {
		case "":
		case "ago":
			at = Now.Add(-duration(text))
		case "user":
			record(`"type":"user","provenance":"real_user","message":{"parts":[{"text":%s}]}`, quote(text))
		case "notice":
			record(`"type":"user","provenance":"system","subtype":"notification","message":{"parts":[{"text":%s}]}`, quote(text))
		case "agent":
			reply(`{"text":` + quote(text) + `}`)
		case "title":
			record(`"type":"system","subtype":"custom_title","systemPayload":{"customTitle":%s}`, quote(text))
		case "error":
			record(`"type":"system","subtype":"ui_telemetry","systemPayload":{"uiEvent":`+
				`{"event.name":"qwen-code.api_error","prompt_id":"s########0","error_message":"It said no","status_code":%s}}`, text)
		case "rewind":
			parent = "null"
			record(`"type":"system","subtype":"rewind"`)
		case "other":
			record("%s", text)
		default:
			tool, args, _ := strings.Cut(text, " ")
			if strings.HasPrefix(kind, "bash") {
				tool, args = "run_shell_command", `{"command":`+quote(text)+`}`
				output = "Command: " + text + "\nDirectory: (root)\nOutput: " + output + "\nError: (none)\nExit Code: 0\nSignal: (none)"
			}
			id := fmt.Sprintf("call_%d", count)
			reply(fmt.Sprintf(`{"functionCall":{"id":%q,"name":%q,"args":%s}}`, id, tool, args))
			if !strings.HasSuffix(kind, "?") {
				status := cmp.Or(map[string]string{"bash!": "error", "bash-": "cancelled"}[kind], "success")
				record(`"type":"tool_result","message":{"parts":[{"functionResponse":{"id":%q,"response":{"output":%s}}}]},"toolCallResult":{"status":%q}`,
					id, quote(output), status)
			}
		}
	}
	return out.String()
}
