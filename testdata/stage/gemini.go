package stage

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"strings"
	"time"
)

// Gemini makes a chat of Gemini CLI, and no process. Its options are cwd, began (how long ago), file (its name), "header=no",
// and "typed=no" for a chat that no terminal had. Of the steps of Talk it has user, agent, bash?, call? and ago. It adds:
//
//	typed: TEXT  (it is only in the log)
func (r Root) Gemini(number int, o Options, steps string) error {
	id, dir := ID(number), r.path(cmp.Or(o["cwd"], "home/src/app"))
	project, began := "home/.gemini/tmp/"+path.Base(dir), Now.Add(-duration(cmp.Or(o["began"], "30m")))
	var log []json.RawMessage
	if old, err := os.ReadFile(r.path(project + "/logs.json")); err == nil {
		_ = json.Unmarshal(old, &log) // it was written here
	}
	var chat strings.Builder
	at, written := began, began
	for i, step := range strings.Split(steps, "\n") {
		kind, text, _ := strings.Cut(step, ": ")
		message := func(fields string) {
			written = at
			fmt.Fprintf(&chat, `{"id":"m%d","timestamp":%q,%s}`+"\n", i, at.Format(time.RFC3339), fields)
		}
		switch tool, args, _ := strings.Cut(text, " "); kind {
		case "ago":
			at = Now.Add(-duration(text))
		case "user":
			message(`"type":"user","content":[{"text":` + quote(text) + `}]`)
		case "agent":
			message(`"type":"gemini","content":` + quote(text))
		case "bash?":
			tool, args = "run_shell_command", `{"command":`+quote(text)+`}`
			fallthrough
		case "call?":
			message(fmt.Sprintf(`"type":"gemini","content":"","toolCalls":[{"id":"c","name":%q,"args":%s,"status":"executing"}]`, tool, args))
		}
		isTyped := kind == "user" && o["typed"] != "no"
		if isTyped || kind == "typed" {
			log = append(log, fmt.Appendf(nil, `{"sessionId":%q,"message":%s,"timestamp":%q}`, id, quote(text), at.Format(time.RFC3339)))
		}
	}
	header := fmt.Sprintf(`{"sessionId":%q,"projectHash":"h","startTime":%q,"lastUpdated":%q}`+"\n",
		id, began.Format(time.RFC3339), written.Format(time.RFC3339))
	if o["header"] == "no" {
		header = ""
	}
	file := r.path(project + "/chats/" + cmp.Or(o["file"], began.Format("session-2006-01-02T15-04-")+id[:8]+".jsonl"))
	logged, err := json.Marshal(log)
	return errors.Join(err, os.MkdirAll(dir, 0o755), r.Write(project+"/.project_root", dir), r.Write(project+"/logs.json", string(logged)),
		r.Write(file, header+chat.String()), os.Chtimes(file, written, written))
}
