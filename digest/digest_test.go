package digest_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"sweep/digest"
	"sweep/digest/event"
	"sweep/testdata/stage"
)

const dir = "/src/app"

func source(format event.Format, transcript string) event.Source {
	return event.Source{Format: format, Path: "t", Dir: dir, Files: fstest.MapFS{"t": {Data: []byte(transcript)}}}
}

func read(t *testing.T, transcript string) event.Digest {
	t.Helper()
	d, err := digest.Read(source(digest.Claude, transcript), 40)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func talk(steps ...string) string { return stage.Talk(strings.Join(steps, "\n"), dir) }

func texts(d event.Digest) string {
	var list []string
	for _, r := range d.Records {
		list = append(list, r.Text)
	}
	return strings.Join(list, "|")
}

func TestWhoWroteAMessage(t *testing.T) {
	const hello = "user: Hello"
	for name, c := range map[string]struct{ transcript, want string }{
		"a snapshot, progress and a caveat": {talk(`{"type":"file-history-snapshot"}`, `{"type":"progress","uuid":"p"}`,
			"user: Caveat: The messages below were generated", hello), "Hello"},
		"a copy of the request":            {talk(`{"type":"api-request-blob","message":{"role":"user","content":"Copy"}}`, hello), "Hello"},
		"a sidechain":                      {talk(`{"type":"user","isSidechain":true,"message":{"content":"Side"}}`, hello), "Hello"},
		"a summary":                        {talk(`{"type":"user","isCompactSummary":true,"message":{"content":"So far"}}`, hello), "Hello"},
		"a peer":                           {talk(`{"type":"user","origin":{"kind":"peer"},"message":{"content":"Hi"}}`, hello), "Hello"},
		"an event that claims to be human": {talk(`{"type":"user","origin":{"kind":"human"},"message":{"content":"<ci-monitor-event>x"}}`, hello), "Hello"},
		"a built-in and a shell command": {talk("user: <command-name>/model</command-name><command-args>opus</command-args>",
			"user: <bash-input>ls</bash-input>", hello), "Hello"},
		"a skill":                       {talk("user: <command-message>t</command-message><command-name>/triage</command-name>"), "/triage"},
		"a skill, name first":           {talk("user: <command-name>/triage</command-name><command-args>SHOP-1</command-args>"), "/triage SHOP-1"},
		"after a reminder":              {talk("user: <system-reminder>x</system-reminder><ide_selection>y</ide_selection>Hello"), "Hello"},
		"beside a result":               {talk(`{"type":"user","message":{"content":[{"type":"tool_result","content":"x"},{"type":"text","text":"Loaded."}]}}`, hello), "Hello"},
		"after a launcher's preamble":   {talk(`user: <house_rules for="all">\nBe brief.\n</house_rules>\n\nHello`), "Hello"},
		"elements alone":                {talk("user: <build-event>red</build-event>", hello), "Hello"},
		"only an attachment":            {talk(`user: <launcher_note>Files are attached:\n- /tmp/in/limits.md\n- first</launcher_note>`), "Attached: limits.md"},
		"a request in an element":       {talk("user: <context>x</context><task>Hello</task>"), "Hello"},
		"an element that is not closed": {talk("user: <div> has no margin"), "<div> has no margin"},
		"typed while busy":              {talk(`{"type":"attachment","attachment":{"type":"queued_command","prompt":"Hello"}}`), "Hello"},
		"half a surrogate pair":         {talk(`{"type":"user","message":{"content":"Hi \ud83d"}}`), "Hi \ufffd"},
	} {
		if d := read(t, c.transcript); d.First.Text != c.want || texts(d) != c.want {
			t.Errorf("%s: the ask is %q and the records are %q, want %q", name, d.First.Text, texts(d), c.want)
		}
	}
}

func linked(id, parent, role, text string) string {
	return fmt.Sprintf(`{"uuid":%q,"parentUuid":%q,"type":%q,"message":{"content":%q}}`, id, parent, role, text)
}

func TestBranches(t *testing.T) {
	long := strings.Repeat("user: x\nagent: y\n", 100)
	for name, c := range map[string]struct{ transcript, want string }{
		"a rewind":            {talk("user: a", "agent: b", "user: x", "agent: y", "rewind: 2", "user: c"), "a|b|c"},
		"a long rewind":       {talk("user: a", "agent: b", long, "rewind: 2", "user: c"), "a|b|c"},
		"to the first prompt": {talk("user: x", "agent: y", linked("n", "", "user", "a"), linked("o", "n", "assistant", "b")), "a|b"},
		"a broken link":       {talk("user: a", "agent: b", "rewind: 99", "user: c"), "a|b|c"},
		"a loop":              {talk(linked("1", "2", "user", "a"), linked("2", "1", "assistant", "b")), "a|b"},
		"its own parent":      {talk("user: a", linked("s", "s", "assistant", "b")), "a|b"},
		"a parent written late": {talk("user: a", linked("3", "2", "assistant", "b"),
			linked("2", "u1", "user", "c"), linked("4", "3", "assistant", "d")), "a|b|c|d"},
		"a compaction": {talk("user: a", `{"type":"system","uuid":"k","parentUuid":null,"logicalParentUuid":"u1"}`,
			linked("n", "k", "user", "b")), "a|b"},
	} {
		if d := read(t, c.transcript); texts(d) != c.want || d.First.Text != "a" {
			t.Errorf("%s: got %.40q with the ask %q, want %q", name, texts(d), d.First.Text, c.want)
		}
	}
	d := read(t, talk("user: a", "agent: b", "user: x", "bash: git commit -qm Kept", "rewind: 2", "user: c"))
	if len(d.Done) != 1 {
		t.Errorf("work on an abandoned branch still happened, but Done is %v", d.Done)
	}
}

func TestDamage(t *testing.T) {
	a, b := linked("", "", "user", "a"), linked("", "", "assistant", "b")
	for name, c := range map[string]struct {
		transcript string
		problems   int
	}{
		"NULs":                 {a + strings.Repeat("\x00", 9000) + "\n" + b + "\n\x00\x00", 0},
		"stray bytes":          {a + "}]junk\n" + b + "\n", 0},
		"a half-written end":   {a + "\n" + b + "\n" + a[:30], 0},
		"no final newline":     {a + "\n" + b, 0},
		"bad UTF-8":            {a + "\n{\"type\":\"x\xff\"}\n" + b, 0},
		"a line of 15 MB":      {a + "\n{\"x\":\"" + strings.Repeat("x", 15<<20) + "\"}\n" + b, 0},
		"a cut record":         {a + "\n" + b[:len(b)-2] + "\n" + b, 1},
		"a line of 40 MB":      {a + "\n{\"x\":\"" + strings.Repeat("x", 40<<20) + "\"}\n" + b, 1},
		"a nest of a million ": {a + "\n{\"x\":" + strings.Repeat("[", 1<<20) + strings.Repeat("]", 1<<20) + "}\n" + b, 1},
	} {
		if d := read(t, c.transcript); texts(d) != "a|b" || len(d.Problems) != c.problems {
			t.Errorf("%s: got %q with the problems %q", name, texts(d), d.Problems)
		}
	}
}

func output(megabytes int) string {
	return strings.Repeat("bash: cat log => "+strings.Repeat("x", 256<<10)+"\n", 4*megabytes)
}

func TestWhatLiesFarFromTheEndIsFound(t *testing.T) {
	d := read(t, talk("user: First", strings.Repeat("agent: Step\n", 5000), "title: Renamed", "bash: git commit -qm Early",
		"user: The latest request of all", output(5), strings.Repeat("agent: Step\n", 50), "user: yes"))
	if d.Title != "Renamed" || d.Latest.Text != "The latest request of all" || d.First.Text != "First" || len(d.Records) != 40 || len(d.Done) != 1 {
		t.Errorf("got the title %q, the asks %q and %q, %d records and %v", d.Title, d.First.Text, d.Latest.Text, len(d.Records), d.Done)
	}
}

func TestTheBudgetSaysWhatItCut(t *testing.T) {
	d := read(t, talk("ago: 9h", "user: First", "bash: git commit -qm Old", "ago: 2h", output(33), "bash: git commit -qm New", "agent: End"))
	if d.First.Text != "First" || len(d.Done) != 1 || stage.Now.Sub(d.DoneSince).Hours() != 2 || len(d.Problems) != 1 {
		t.Errorf("got the ask %q, %v since %v, and the problems %q", d.First.Text, d.Done, d.DoneSince, d.Problems)
	}
}

var rich = talk("title: Tax", "user: Fix the rounding of totals", "write: docs/tax.md",
	"edit: tax.go", "bash: git commit -am Fix => [main 1234567] Fix",
	`call: TodoWrite {"todos":[{"content":"Test","status":"pending"}]}`, "user: Now tell me what else is left",
	strings.Repeat("agent: Step\n", 45), "bash?: make")

func TestRewrittenFilesReadAlike(t *testing.T) {
	var sorted, spaced bytes.Buffer
	for line := range strings.Lines(rich) {
		var record any
		if err := json.Unmarshal([]byte(line), &record); err != nil {
			t.Fatal(err)
		}
		compact, _ := json.Marshal(record)
		indented, _ := json.MarshalIndent(record, "", " ")
		fmt.Fprintf(&sorted, "%s\n", compact)
		fmt.Fprintf(&spaced, "%s\n", bytes.ReplaceAll(indented, []byte("\n"), nil))
	}
	want := fmt.Sprintf("%+v", read(t, rich))
	for name, variant := range map[string]string{
		"mark": "\ufeff" + rich, "CRLF": strings.ReplaceAll(rich, "\n", "\r\n"), "blank lines": strings.ReplaceAll(rich, "\n", "\n\n"),
		"times": strings.ReplaceAll(rich, "25T08:55:00Z", "25 09:55:00+0100"), "sorted keys": sorted.String(), "spaces": spaced.String(),
	} {
		if diff := cmp.Diff(want, fmt.Sprintf("%+v", read(t, variant))); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

// changing is a file system whose one file is replaced as soon as its size has been asked.
type changing struct {
	fstest.MapFS
	next string
}

type changingFile struct {
	fs.File
	*strings.Reader
}

func (f changingFile) Read(p []byte) (int, error) { return f.Reader.Read(p) }

func (c changing) Open(name string) (fs.File, error) {
	f, err := c.MapFS.Open(name)
	c.MapFS[name] = &fstest.MapFile{Data: []byte(c.next)}
	return changingFile{f, strings.NewReader(c.next)}, err
}

func TestAFileThatChangesWhileItIsRead(t *testing.T) {
	short, long := talk("user: a"), talk("user: a", "agent: b")
	for name, versions := range map[string][2]string{"grows": {short, long}, "shrinks": {long, short}} {
		src := source(digest.Claude, versions[0])
		src.Files = changing{src.Files.(fstest.MapFS), versions[1]}
		if d, err := digest.Read(src, 40); err != nil || texts(d) != "a" {
			t.Errorf("it %s: got %q, %v", name, texts(d), err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(talk("user: a", "bash: git commit -qm x && gh pr merge 1",
		`call: TaskCreate {"subject":"x"} => Task #1 created`, "agent: Why?", "bash?: make"))
	f.Add(`{"type":"response_item","payload":{"type":"custom_tool_call","name":"exec","call_id":"c","input":"exec_command({cmd:'git push\\'"}}` + "\n" +
		`{"type":"event_msg","payload":{"type":"thread_rolled_back","num_turns":1}}`)
	f.Add(`{"type":"message","id":"1","parentId":"1","message":{"role":"assistant","content":[{"type":"toolCall","name":"ask"}],"stopReason":"error"}}`)
	f.Add(strings.Replace(talk("bash: git commit -qm x &? a"), "?", "\xcd\xcd", 1))
	f.Add(`{"kind":"mission-control.x","event":{"event":{"type":"approval.requested","approvalRecord":{"state":"pending"}}}}`)
	fuzzFormats(f, digest.Claude, digest.Codex, digest.Pi, digest.MissionControl)
}

func FuzzGemini(f *testing.F) {
	f.Add(`{"id":"g","type":"gemini","content":"","toolCalls":[{"name":"write_file","args":{"content":"# A"}},{"name":"exit_plan_mode","args":{"plan_path":"a"}},` +
		`{"name":"run_shell_command","args":{"command":"git push"},"status":"success","result":[{"functionResponse":{"response":{"output":"\nExit Code: 1"}}}]}]}` +
		"\n" + `{"$rewindTo":"g"}` + "\n" + `{"$patch":{"removeIds":["g"]}}`)
	f.Add("{\n" + `"sessionId":"s","messages":[{"id":"u","type":"user","content":[{"text":"a"}]},{"id":"e","type":"error","content":"[API Error: {}]"}]}`)
	fuzzFormats(f, digest.Gemini)
}

func FuzzCopilot(f *testing.F) {
	f.Add(`{"type":"tool.execution_start","data":{"toolCallId":"a","toolName":"bash","arguments":{"command":"make"}}}` + "\n" +
		`{"type":"tool.execution_complete","data":{"toolCallId":"a","success":true,"result":{"content":"<command with shellId: 1 is still running>"},"fileEdits":[{}]}}`)
	f.Add(`{"type":"tool.execution_start","data":{"toolName":"ask_user","arguments":{"message":"a","requestedSchema":{"properties":{"a":{"enum":["b"]}}}}}}` + "\n" +
		`{"type":"permission.requested","data":{"permissionRequest":{"kind":"write"}}}`)
	fuzzFormats(f, digest.Copilot)
}

func FuzzQwen(f *testing.F) {
	f.Add(stage.QwenTalk("user: a\nbash: git commit -qm x => ok\nbash!: make => no\nerror: 429\nagent: Why?\nrewind:\nbash?: make", dir))
	f.Add(stage.QwenTalk(`call: cron_create {} => Scheduled recurring job j (x)`+"\n"+`call?: tool_call {"name":"exit_plan_mode","arguments":{"plan":"# A"}}`, dir))
	fuzzFormats(f, digest.Qwen)
}

// fuzzFormats fails on any error, since a reader's panic is one.
func fuzzFormats(f *testing.F, formats ...event.Format) {
	f.Fuzz(func(t *testing.T, transcript string) {
		for _, format := range formats {
			if d, err := digest.Read(source(format, transcript), 3); err != nil || len(d.Records) > 3 {
				t.Fatalf("%s: %d records, %v", format, len(d.Records), err)
			}
		}
	})
}

func TestASourceThatLacksItsStoreOrItsFilesIsAnError(t *testing.T) {
	for _, format := range []event.Format{digest.OpenCode1, digest.OpenCode2, digest.MissionControl, digest.Claude, "other", ""} {
		if _, err := digest.Read(event.Source{Format: format, Path: "t"}, 1); err == nil {
			t.Errorf("%q gave no error", format)
		}
	}
}
