// Package stage builds made-up machines for the tests: transcripts, registries,
// processes and databases, all in a temporary folder.
package stage

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// Now is the time on every staged machine.
var Now = time.Date(2026, 12, 25, 9, 0, 0, 0, time.UTC)

func quote(s string) string {
	data, _ := json.Marshal(s)
	return strings.NewReplacer(`\u003c`, "<", `\u003e`, ">", `\u0026`, "&").Replace(string(data))
}

// Talk writes a Claude Code transcript from a conversation with one step on each line:
//
//	user: TEXT            agent: TEXT           error: TEXT         title: TEXT
//	bash: CMD => OUTPUT   bash!: CMD => OUTPUT  (it failed)
//	bash?: CMD            (it has no result)    bash~: CMD          (it has started)
//	edit: FILE            write: FILE           call: TOOL {INPUT}  call?: TOOL {INPUT}
//	ago: 3h               (the time of the steps that follow; at first 5m)
//	rewind: N             (the next step follows the Nth record)
//	retry:                {…} (a record as it is)
//
// In a step, \n is a line break.
func Talk(steps, dir string) string {
	t := &talk{dir: dir, at: Now.Add(-5 * time.Minute), parent: "null"}
	for step := range strings.Lines(steps) {
		step = strings.TrimSpace(step)
		if strings.HasPrefix(step, "{") {
			t.out.WriteString(step + "\n")
		} else if step != "" {
			verb, text, _ := strings.Cut(step, ":")
			t.step(verb, strings.ReplaceAll(strings.TrimSpace(text), `\n`, "\n"))
		}
	}
	return t.out.String()
}

type talk struct {
	out         strings.Builder
	dir, parent string
	at          time.Time
	records     int
}

func (t *talk) step(verb, text string) {
	subject, output, _ := strings.Cut(text, " => ")
	kind := strings.TrimRight(verb, "!?~")
	switch mark := verb[len(kind):]; kind {
	case "user":
		t.record("user", `"message":{"role":"user","content":`+quote(text)+`}`)
	case "agent":
		t.reply(`{"type":"text","text":`+quote(text)+`}`, "end_turn")
	case "error":
		t.record("assistant", `"isApiErrorMessage":true,"message":{"model":"<synthetic>","content":[{"type":"text","text":`+quote(text)+`}]}`)
	case "bash":
		t.call("Bash", `{"command":`+quote(subject)+`,"description":"A step"}`, output, mark)
	case "edit", "write":
		if !filepath.IsAbs(subject) && !strings.HasPrefix(subject, "/") {
			subject = t.dir + "/" + subject
		}
		t.call(strings.ToUpper(kind[:1])+kind[1:], `{"file_path":`+quote(subject)+`}`, output, mark)
	case "call":
		tool, input, _ := strings.Cut(subject, " ")
		t.call(tool, strings.ReplaceAll(input, "\n", `\n`), output, mark)
	case "title":
		t.out.WriteString(`{"type":"custom-title","customTitle":` + quote(text) + "}\n")
	case "retry":
		t.out.WriteString(`{"type":"api-request","querySource":"repl_main_thread"}` + "\n")
	case "ago":
		t.at = Now.Add(-duration(text))
	case "rewind":
		t.parent = quote("u" + text)
	default:
		panic("unknown step " + verb)
	}
}

func duration(text string) time.Duration {
	d, err := time.ParseDuration(text)
	if err != nil {
		panic(err)
	}
	return d
}

func (t *talk) record(kind, fields string) {
	t.records++
	id := quote("u" + strconv.Itoa(t.records))
	fmt.Fprintf(&t.out, `{"parentUuid":%s,"isSidechain":false,%s,"type":%q,"uuid":%s,"timestamp":%q,"cwd":%s}`+"\n",
		t.parent, fields, kind, id, t.at.Format(time.RFC3339), quote(t.dir))
	t.parent = id
}

func (t *talk) reply(block, stop string) {
	t.record("assistant", fmt.Sprintf(`"message":{"id":"m%d","role":"assistant","content":[%s],"stop_reason":%q}`, t.records, block, stop))
}

func (t *talk) call(tool, input, output, mark string) {
	id := "call" + strconv.Itoa(t.records)
	t.reply(fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":%s}`, id, tool, input), "tool_use")
	switch mark {
	case "?":
	case "~":
		fmt.Fprintf(&t.out, `{"type":"call-started","toolUseId":%q}`+"\n", id)
	default:
		t.record("user", fmt.Sprintf(`"message":{"role":"user","content":[{"tool_use_id":%q,"type":"tool_result","content":%s,"is_error":%t}]}`,
			id, quote(output), mark == "!"))
	}
}
