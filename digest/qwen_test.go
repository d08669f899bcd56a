package digest_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"sweep/digest/event"
	"sweep/testdata/stage"
)

func readQwen(t *testing.T, steps ...string) event.Digest {
	t.Helper()
	return readAs(t, "", stage.QwenTalk(strings.Join(steps, "\n"), dir))
}

func TestQwenJobs(t *testing.T) {
	const (
		started = `call: run_shell_command {"command":"./serve"} => Background shell started.\nid: bg_1\npid: 7`
		cron    = `call: tool_call {"name":"cron_create","arguments":{}} => Scheduled recurring job j1 (5 * * * *).`
		monitor = `call: monitor {} => Monitor started.\nid: m1\ncommand: tail`
		wakeUp  = `call: loop_wakeup {} => Scheduled loop wakeup w.\nScheduled for: 2026-12-25T10:00:00Z (in 60s).`
	)
	notice := func(id, status string) string {
		return fmt.Sprintf("notice: <task-notification><task-id>%s</task-id><status>%s</status></task-notification>", id, status)
	}
	for _, c := range []struct {
		steps []string
		want  string
	}{
		{[]string{started}, "a background shell"},
		{[]string{`call: run_shell_command {"command":"make"} => Foreground command "make" promoted to background as bg_2.`}, "a background shell"},
		{[]string{"bash: cat log => Background shell started"}, ""},
		{[]string{started, notice("bg_1", "failed")}, ""},
		{[]string{started, `call: task_stop {"task_id":"bg_1"} => Stopped`}, ""},
		{[]string{monitor, notice("m1", "running")}, "a monitor"},
		{[]string{monitor, notice("m1", "completed")}, ""},
		{[]string{cron}, "a scheduled job"},
		{[]string{cron, `call: cron_delete {"id":"j1"} => Cancelled job j1.`}, ""},
		{[]string{wakeUp, wakeUp}, "a wake-up"},
	} {
		later := strings.Repeat("user: Now do the next one of them\nagent: It is done.\n", 5) // which put the steps behind the window
		var kinds []string
		for _, job := range readQwen(t, "user: Go", strings.Join(c.steps, "\n"), later).End.Jobs {
			kinds = append(kinds, string(job.Kind))
		}
		if got := strings.Join(kinds, ","); got != c.want {
			t.Errorf("after %q the jobs are %q, want %q", c.steps, got, c.want)
		}
	}
}

func TestQwenCommandsThatFail(t *testing.T) {
	for output, fails := range map[string]bool{
		`Command: make test\nOutput: ok\nError: (none)\nExit Code: 0\nSignal: (none)`:           false,
		`Command: make test\nOutput: Exit Code: 0\nError: (none)\nExit Code: 2\nSignal: (none)`: true,
		`Command: make test\nOutput: \nError: (none)\nExit Code: (none)\nSignal: 9`:             true,
		`Command timed out after 5000ms`:                                                        true,
	} {
		d := readQwen(t, "user: Test it", `call: run_shell_command {"command":"make test"} => `+output, "agent: It ran.")
		if failed := len(d.End.Delivery.Failures) > 0; failed != fails {
			t.Errorf("%s: failed is %v", output, failed)
		}
	}
}

func TestQwenEndings(t *testing.T) {
	sideError := func(fields string) string {
		return `other: "type":"system","subtype":"ui_telemetry","systemPayload":{"uiEvent":{"event.name":"qwen-code.api_error","status_code":400,` + fields + `}}`
	}
	for last, want := range map[string]event.Turn{
		sideError(`"prompt_id":"s########0"`):                          event.Failed,
		sideError(`"prompt_id":"s########0","subagent_name":"memory"`): event.Over,
		sideError(`"prompt_id":"suggestion"`):                          event.Over,
		`other: "type":"assistant","message":{"parts":[]}`:             event.Open,
		`other: "type":"tool_result","message":{"parts":[{"functionResponse":{"response":{"error":"[Operation Cancelled]"}}}]}`: event.Interrupted,
		strings.Replace(sideError(`"prompt_id":"s########0"`), "api_error", "api_response", 1):                                  event.Over,
		strings.Replace(sideError(`"prompt_id":"s########0"`), "400", "0", 1):                                                   event.Over,
		`other: "type":"system","subtype":"rewind"`:                                                                             event.Over,
		"notice: A job has ended": event.Open,
	} {
		if d := readQwen(t, "user: Go", "agent: Gone.", last); d.End.Turn != want || d.End.Request != "Go" || len(d.Problems) > 0 {
			t.Errorf("after %s the turn is %v, of the request %q; %v", last, d.End.Turn, d.End.Request, d.Problems)
		}
	}
	for _, unknown := range []string{`"type":"user","message":{"content":"Hi"}`, `"type":"assistant"`, `"type":"user"`,
		`"type":"answer","role":"assistant","content":"Hi"`, `"type":"answer","message":{"parts":[]}`} {
		if d := readQwen(t, "user: Go", "other: "+unknown); !d.End.EndsInUnknownRecord {
			t.Errorf("%s passed for a known record", unknown)
		}
	}
}

func TestQwenRewindToTheStartWithdrawsAllWords(t *testing.T) {
	d := readQwen(t, "user: Drop the tables", "agent: Should I drop them all?", "rewind:", "user: Round the totals", "agent: They are rounded.")
	if d.First.Text != "Round the totals" || len(d.Records) != 2 || d.Records[1].Text != "They are rounded." {
		t.Errorf("got the ask %q and the records %v", d.First.Text, d.Records)
	}
}

func TestQwenTestsThatFailInTheBackground(t *testing.T) {
	for code, want := range map[string]string{"2": "test", "137": ""} {
		d := readQwen(t, "user: Test it", `call: run_shell_command {"command":"make test"} => Background shell started.\nid: bg_1\npid: 7`,
			"notice: <task-notification><task-id>bg_1</task-id><status>failed</status><result>exited with code "+code+"</result>", "agent: It ran.")
		if firstFailure(d.End.Delivery) != want {
			t.Errorf("with status %s, what failed is %q", code, firstFailure(d.End.Delivery))
		}
	}
}

func TestQwenResultsBelongToTheirCalls(t *testing.T) {
	result := func(id, response, status string) string {
		return `other: "type":"tool_result","message":{"parts":[{"functionResponse":{"id":"` + id + `","response":` + response + `}}]},` +
			`"toolCallResult":{"status":"` + status + `"}`
	}
	const passes, fails, refused = "passes", "fails", "refused"
	for _, c := range []struct {
		want    string
		records []string
	}{
		{fails, []string{result("call_1", `{"error":"no"}`, "")}},
		{fails, []string{result("call_1", `{"output":"Command was cancelled"}`, "success")}},
		{passes, []string{result("call_1", `{"output":"Command: x\u000aOutput: ok"}`, "success")}},
		{passes, []string{result("call_10", `{"error":"no"}`, "error"), result("call_1", `{"output":"ok"}`, "success")}},
		{refused, []string{result("call_1", `{"output":"Command: x\u000aOutput: \u000aExit Code: 1"}`, "cancelled")}},
	} {
		delivery := readQwen(t, "user: Test it", "bash?: make test", strings.Join(c.records, "\n"), "agent: It ran.").End.Delivery
		got := passes
		if delivery.Refused {
			got = refused
		} else if len(delivery.Failures) > 0 {
			got = fails
		}
		if got != c.want {
			t.Errorf("%s: it %s", c.records, got)
		}
	}
}

func TestWhatQwenCountsAsTyped(t *testing.T) {
	for fields, want := range map[string]bool{`"subtype":"mid_turn_user_message"`: true, `"subtype":"cron"`: false, `"provenance":"system"`: false} {
		d := readQwen(t, "user: Go", "agent: Gone.", `other: "type":"user",`+fields+`,"message":{"parts":[{"text":"Stop"}]}`, "agent: Stopped.")
		if slices.ContainsFunc(d.Records, func(m event.Message) bool { return m.Text == "Stop" }) != want {
			t.Errorf("after %s the records are %v", fields, d.Records)
		}
	}
}

func TestQwenSubagentKnowsItsParent(t *testing.T) {
	if d := readQwen(t, `other: "isSidechain":true,"agentId":"helper","type":"user","message":{"parts":[{"text":"Look"}]}`); d.ID != "helper" ||
		d.Parent != "s" {
		t.Errorf("got %q of %q", d.ID, d.Parent)
	}
}
