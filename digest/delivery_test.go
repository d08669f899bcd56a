package digest_test

import (
	"slices"
	"strings"
	"testing"

	"sweep/digest"
	"sweep/digest/event"
)

// endOf reads the steps of one request, which are set apart by " ;; ".
func endOf(t *testing.T, steps string) event.Ending {
	t.Helper()
	return read(t, talk("user: Round the totals", strings.ReplaceAll(steps, " ;; ", "\n"))).End
}

func TestAFailedCallCountsUntilSomethingClearsIt(t *testing.T) {
	for steps, counts := range map[string]bool{
		"bash!: ./frobnicate":                                                                      true,
		"bash!: ./frobnicate ;; bash: ./frobnicate -v":                                             false,
		"bash!: ./frob one ;; bash: ./frob two":                                                    true,
		"bash!: ./frobnicate ;; edit: a.go":                                                        false,
		"bash!: frob => frob: command not found":                                                   false,
		"bash!: frob --x a => usage: frob ;; bash: frob":                                           false,
		"bash!: python -c 'a' ;; bash: python -c 'b'":                                              false,
		"bash!: grep -r total . ;; bash!: git diff --quiet ;; bash!: ls gone ;; bash!: gh pr view": false,
		"bash!: mkdir a => File exists ;; bash!: rm b => No such file ;; bash!: pkill serve":       false,
		"bash!: kill 1 => Operation not permitted":                                                 true,
		"bash!: git branch -d gone => branch 'gone' not found":                                     false,
		"bash!: gh pr create => a pull request already exists":                                     false,
		"bash!: gh pr create => HTTP 401":                                                          true,
		"bash!: gh pr merge 7 ;; bash: gh pr merge 7 --admin":                                      false,
		"bash!: git commit -m A ;; bash!: git push":                                                false, // git itself is asked about those
		"bash!: git push origin v1.2 ;; bash: git push origin main":                                true,
		"bash!: git push origin prod ;; bash: git push origin fix":                                 false,
		"bash!: git push fork prod ;; bash: git push origin prod":                                  true,

		"bash!: just test ;; edit: a.go":                                          true,
		"bash!: just test ;; edit: a.go ;; bash: pytest":                          false,
		"bash!: go build ;; edit: a.go ;; bash: go test":                          false,
		"bash!: go test ;; edit: a.go ;; bash: go build":                          true,
		"bash!: go test ./tax ;; bash: go test ./...":                             false,
		"bash!: go test ./... ;; bash: go test ./tax":                             true,
		"bash!: ./deploy.sh ;; user: Now reword the README's intro ;; edit: a.md": false,

		"bash: pytest | tail => 1 failed, 9 passed":                    true,
		"bash: pytest | tail => ERROR retrying\\n9 passed":             false,
		"bash: cargo build | tail => error[E0308]: mismatched":         true,
		"bash: docker logs web | tail => 3 errors":                     false,
		"bash: gh pr checks => lint\tfail\t1m":                         true,
		"bash!: gh pr checks => lint\tpending\t0":                      false,
		"bash: gh run list => completed\tsuccess\\ncompleted\tfailure": false,
		`call!: mcp__db__migrate {}`:                                   true,
		`call!: Read {"file_path":"gone"}`:                             false,
	} {
		if got := firstFailure(endOf(t, steps+" ;; agent: Done.").Delivery); (got != "") != counts {
			t.Errorf("%s: failed is %q", steps, got)
		}
	}
}

func TestWhatIsNoNewRequest(t *testing.T) {
	for steps, isNew := range map[string]bool{
		"user: Thanks! ;; agent: You are welcome.":                                   false,
		"user: merged it ;; agent: Good.":                                            false,
		"user: ok, back to main ;; bash: git checkout main ;; agent: Now on main.":   false,
		"user: is CI green? ;; bash: gh pr checks => a\tpass ;; agent: CI is green.": false,
		"user: what changed? ;; bash: git log ;; agent: The tax. And the rates.":     true,
		"user: is CI green? ;; bash: ./ci-status ;; agent: CI is green.":             true,
		"user: Explain the design ;; agent: It is simple.":                           true,
		"user: yes ;; agent: " + strings.Repeat("An essay. ", 60):                    true,
	} {
		if got := endOf(t, "bash: git commit -qam Round ;; agent: Rounded. ;; "+steps).Delivery; got.Published == isNew {
			t.Errorf("%.80s: got %+v", steps, got)
		}
	}
	for reply, want := range map[string]bool{"thanks": true, "yes": false, "thanks, go ahead": false} {
		if got := endOf(t, "agent: It rounds half up. ;; user: "+reply+" ;; agent: Sure.").Delivery.Thanked; got != want {
			t.Errorf("after %q, thanked is %v", reply, got)
		}
	}
}

func TestCourtesiesFinishNothing(t *testing.T) {
	const left = "You'll need to rotate the key."
	for steps, want := range map[string]string{
		"user: Thanks! ;; agent: You are welcome.":                                   left,
		"user: ok ;; agent: Good. ;; user: thanks, let's wrap up ;; agent: Goodbye.": left,
		"user: deployed it ;; agent: Good.":                                          "",
		"user: yes ;; bash: ./rotate ;; agent: Rotated.":                             "",
		"user: Explain the design ;; agent: It is simple.":                           "",
		"user: Thanks!": "",
	} {
		if got := endOf(t, "bash: git commit -qam Round ;; agent: "+left+" ;; "+steps).Remaining; got != want {
			t.Errorf("%s: got %q", steps, got)
		}
	}
}

func TestWhichCommandsAreLeftInTheBackground(t *testing.T) {
	for command, want := range map[string]int{
		"nohup ./migrate >/dev/null 2>&1 &": 1, "setsid -f ./serve": 1, "tmux new -d ./serve": 1, "./a && ./b": 0, "echo 'a &'": 0,
	} {
		if jobs := earlier(t, "bash: "+command).End.Jobs; len(jobs) != want || want > 0 && jobs[0].Origin.Dir != dir {
			t.Errorf("%s: got %+v", command, jobs)
		}
	}
}

func TestAHooksTurnBuriesNoQuestion(t *testing.T) {
	const hook = `{"type":"user","isMeta":true,"message":{"content":"Stop hook feedback:\nRun the linter"}}`
	if got := endOf(t, "agent: Which mode should I use? ;; "+hook+" ;; bash: make lint ;; agent: The linter passes.").Closing; got.Kind != event.Asked {
		t.Errorf("after a hook: %+v", got)
	}
	if got := endOf(t, "agent: Which mode should I use? ;; user: Half up ;; "+hook+" ;; agent: The linter passes.").Closing; got.Kind != "" {
		t.Errorf("after an answer: %+v", got)
	}
}

func TestAReplyThatWasCutOff(t *testing.T) {
	for format, record := range map[event.Format]string{
		digest.Claude: `{"type":"assistant","message":{"content":[{"type":"text","text":"First"}],"stop_reason":"max_tokens"}}`,
		digest.Pi:     `{"type":"message","message":{"role":"assistant","content":[{"type":"text","text":"First"}],"stopReason":"length"}}`,
	} {
		if end := readAs(t, format, record).End; !end.CutOff || end.Turn != event.Over {
			t.Errorf("%s: got %+v", format, end)
		}
	}
}

// firstFailure returns the aim of the newest failure that nothing cleared, or nothing.
func firstFailure(d event.Delivery) string {
	if len(d.Failures) == 0 {
		return ""
	}
	return string(d.Failures[0].Aim)
}

func hasJob(e event.Ending, kind event.JobKind) bool {
	return slices.ContainsFunc(e.Jobs, func(job event.Job) bool { return job.Kind == kind })
}

func TestAGreetingAfterAClearAsksNothing(t *testing.T) {
	const cleared, greeting = "user: <command-name>/clear</command-name>", "agent: What would you like to work on?"
	if got := read(t, talk(cleared, greeting)).End.Closing; got.Kind != "" {
		t.Errorf("with no request: %+v", got)
	}
	if got := read(t, talk(cleared, "user: Hello", greeting)).End.Closing; got.Kind != event.Asked {
		t.Errorf("after a request: %+v", got)
	}
}
