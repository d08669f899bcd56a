package digest_test

import (
	"fmt"
	"strings"
	"testing"

	"sweep/digest"
	"sweep/digest/event"
)

func readAs(t *testing.T, format event.Format, lines ...string) event.Digest {
	t.Helper()
	d, err := digest.Read(source(format, strings.Join(lines, "\n")+"\n"), 3)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func edited(d event.Digest) string {
	var names []string
	for _, e := range d.Edits {
		names = append(names, strings.TrimPrefix(e.Path, dir+"/"))
	}
	return strings.Join(names, ",")
}

func TestClaudeSystemRecords(t *testing.T) {
	ending := func(last, fields string) event.Ending {
		return read(t, talk("user: Go", last, `{"type":"system","timestamp":"2026-12-25T08:56:00Z",`+fields+`}`)).End
	}
	if e := ending("bash: ls", `"subtype":"turn_duration","pendingBackgroundAgentCount":1`); e.Turn != event.Over || !hasJob(e, event.SubagentJob) {
		t.Errorf("a turn's end with a subagent running: %+v", e)
	}
	if e := ending("agent: Gone.", `"subtype":"away_summary","content":"Half is done. (turn off recaps in /config)"`); e.Recap != "Half is done." {
		t.Errorf("got the recap %q", e.Recap)
	}
	if e := ending("", `"subtype":"api_error","retryAttempt":4,"error":{"status":529,"message":"Overloaded"}`); e.Attempts != 4 ||
		e.Error != "529 Overloaded" {
		t.Errorf("got %d attempts and the error %q", e.Attempts, e.Error)
	}
	if e := ending("bash?: ls", `"subtype":"local_command","content":"<command-name>/exit</command-name>"`); e.Turn != event.Interrupted {
		t.Errorf("after /exit the turn is %v", e.Turn)
	}
	if e := ending("agent: Gone.", `"subtype":"informational","content":"Held peer message, preview: «Rebase»"`); !strings.Contains(fmt.Sprint(e.Likely), "Rebase") {
		t.Errorf("a held message gave %+v", e.Likely)
	}
}

func TestCodexWorkOlderThanTheWindow(t *testing.T) {
	said := strings.Repeat(`{"type":"event_msg","payload":{"type":"user_message","message":"Now do the next one of them"}}`+"\n", 5)
	d := readAs(t, digest.Codex,
		`{"type":"event_msg","payload":{"type":"thread_name_updated","thread_name":"Tax"}}`, said,
		`{"type":"response_item","payload":{"type":"custom_tool_call","name":"apply_patch","call_id":"c","input":"*** Add File: a.md\n*** Update File: b.go\n*** Delete File: c.go"}}`,
		`{"type":"response_item","payload":{"type":"custom_tool_call_output","call_id":"c","output":"Success"}}`,
		`{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"CommandExecution","command":["git","commit","-qm","Fix it"],"exit_code":0}}}`, said)
	if edited(d) != "a.md,b.go,c.go" || len(d.Done) != 2 || d.Done[1].Text != "Fix it" || d.Title != "Tax" {
		t.Errorf("got the edits %s, the work %v and the title %q", edited(d), d.Done, d.Title)
	}
}

func TestMissionControlWorkOlderThanTheWindow(t *testing.T) {
	record := func(event string) string {
		return `{"kind":"mission-control.session-event","event":{"event":` + event + "}}\n"
	}
	d := readAs(t, digest.MissionControl, record(`{"type":"file.diff.applied","diffFiles":[{"filePath":"a.go"}]}`),
		strings.Repeat(record(`{"type":"prompt.promoted","message":"Now do the next one of them"}`), 5))
	if edited(d) != "a.go" {
		t.Errorf("got the edits %q", edited(d))
	}
}

func TestPiCustomRecords(t *testing.T) {
	const (
		skill   = `{"type":"custom_message","customType":"skill-prompt","attribution":"user","details":{"prompt":"/skill:triage now"}}`
		started = `{"type":"message","timestamp":"2026-12-25T08:56:00Z","message":{"role":"toolResult","details":{"async":{"type":"bash","state":"running","jobId":"j"}}}}`
		ended   = `{"type":"custom_message","customType":"async-result","details":{"jobs":[{"jobId":"j"}]}}`
		exited  = `{"type":"custom","customType":"session_exit","data":{"kind":"normal"}}`
	)
	if d := readAs(t, digest.Omp, skill, started); d.First.Text != "/skill:triage now" || !hasJob(d.End, event.ShellJob) {
		t.Errorf("got the ask %q and the jobs %v", d.First.Text, d.End.Jobs)
	}
	if e := readAs(t, digest.Omp, skill, started, ended, exited).End; hasJob(e, event.ShellJob) || e.Turn != event.Interrupted {
		t.Errorf("after the job's end and an exit: %+v", e)
	}
	for status, runs := range map[string]bool{"running": true, "completed": false} {
		collected := `{"type":"message","message":{"role":"toolResult","toolName":"wait","details":{"jobs":[{"id":"j","status":"` + status + `"}]}}}`
		if e := readAs(t, digest.Omp, skill, started, collected).End; hasJob(e, event.ShellJob) != runs {
			t.Errorf("after a wait that shows it %s: %v", status, e.Jobs)
		}
	}
}

// A notice ends its job wherever it is recorded, however old it is, and whatever else its text contains.
func TestANoticeEndsItsJob(t *testing.T) {
	const started = `{"type":"user","message":{"content":[{"tool_use_id":"a","type":"tool_result","content":"Command running in background"}]},` +
		`"toolUseResult":{"backgroundTaskId":"b1"}}`
	notice := func(fields string) string {
		return `<task-notification>\n` + fields + `\n<result>\"Done\"</result></task-notification>`
	}
	records := []string{
		`{"type":"user","message":{"content":"%s"}}`,
		`{"type":"queue-operation","operation":"enqueue","content":"%s"}`,
		`{"type":"attachment","attachment":{"type":"queued_command","commandMode":"task-notification","prompt":"%s"}}`,
	}
	for text, ends := range map[string]bool{
		notice("<task-id>b1</task-id><status>completed</status>"): true,
		notice("<status>failed</status><task-id>b1</task-id>"):    true,
		notice("<task-id>b1</task-id><status>running</status>"):   false,
		notice("<task-id>b2</task-id><status>completed</status>"): false,
		notice("<task-id>b1</task-id>"):                           false,

		notice("<task-id>b2</task-id><status>killed</status>") + notice("<task-id>b1</task-id><status>killed</status>"): true,
	} {
		for _, record := range records {
			for _, later := range []int{1, 45} {
				d := read(t, talk("user: Go", started, fmt.Sprintf(record, text), "user: Now the rest", strings.Repeat("agent: Step\n", later)))
				if (len(d.End.Jobs) == 0) != ends {
					t.Errorf("%s, %d messages back, leaves the jobs %v", fmt.Sprintf(record, text), later, d.End.Jobs)
				}
			}
		}
	}
}

func TestTheModelOfTheNewestReply(t *testing.T) {
	const claude = `{"type":"assistant","message":{"model":"m","content":"a","usage":{"input_tokens":1,"cache_creation_input_tokens":2,"cache_read_input_tokens":4}}}`
	for _, c := range []struct {
		format  event.Format
		window  int64
		records []string
	}{
		{digest.Claude, 0, []string{strings.Replace(claude, `"m"`, `"old"`, 1), claude,
			`{"type":"assistant","isSidechain":true,"message":{"model":"child","content":"a"}}`}},
		{digest.Claude, 0, []string{strings.Replace(claude, ":4", ":900", 1),
			`{"type":"system","subtype":"compact_boundary","compactMetadata":{"postTokens":7}}`}},
		{digest.Codex, 70, []string{`{"type":"turn_context","payload":{"model":"m"}}`,
			`{"type":"event_msg","payload":{"type":"token_count","info":{"last_token_usage":{"input_tokens":7},"model_context_window":70}}}`,
			`{"type":"event_msg","payload":{"type":"token_count","info":null}}`}},
		{digest.Copilot, 70, []string{`{"type":"session.usage_record","data":{"usage":{"model":"m","inputTokens":7,"maxPromptTokens":70}}}`}},
		{digest.Gemini, 0, []string{`{"id":"a","type":"gemini","content":"a","model":"m","tokens":{"input":7}}`}},
		{digest.Pi, 0, []string{`{"type":"message","message":{"role":"assistant","content":"a","model":"m","usage":{"input":1,"cacheRead":2,"cacheWrite":4}}}`}},
	} {
		if got := readAs(t, c.format, c.records...).Model; got != (event.Model{Name: "m", ContextTokens: 7, Window: c.window}) {
			t.Errorf("%s: got %+v", c.format, got)
		}
	}
}

func TestAnImportedTurnHasItsTrueTime(t *testing.T) {
	record := func(payload string) string {
		return `{"timestamp":"2026-12-25T08:00:00Z","type":"event_msg","payload":` + payload + "}"
	}
	d := readAs(t, digest.Codex, record(`{"type":"user_message","message":"Go"}`), record(`{"type":"agent_message","message":"Gone."}`),
		record(`{"type":"task_complete","turn_id":"external-import-turn-1","completed_at":1700000000}`))
	if d.LastActivity.Unix() != 1700000000 {
		t.Errorf("it was last active at %v", d.LastActivity)
	}
}

func TestACodexSubagentsAskIsItsOwnTask(t *testing.T) {
	turn := func(millis, text string) string {
		return `{"type":"event_msg","payload":{"type":"task_started","turn_id":"019d0000-` + millis + `-7000-8000-000000000000"}}` + "\n" +
			`{"type":"event_msg","payload":{"type":"user_message","message":"` + text + `"}}`
	}
	inherited := `{"type":"event_msg","payload":{"type":"patch_apply_end","success":true,"changes":{"parents.go":{"type":"add"}}}}`
	for source, want := range map[string]string{`{"subagent":{}}`: "Check the tax tables", `"cli"`: "Rework the billing"} {
		d := readAs(t, digest.Codex, `{"type":"session_meta","payload":{"id":"019d0000-0005-7000-8000-000000000000","source":`+source+`}}`,
			turn("0001", "Rework the billing"), inherited, turn("0005", "Check the tax tables"))
		if d.First.Text != want || (len(d.Edits) > 0) != (source == `"cli"`) {
			t.Errorf("from %s: the ask is %q, and the edits are %s", source, d.First.Text, edited(d))
		}
	}
}
