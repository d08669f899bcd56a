package evidence

import (
	"regexp"
	"strings"
	"sync"

	"sweep/digest/event"
	"sweep/digest/field"
)

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// These read one line of output.
var (
	// failedSummary is a runner's own word that it failed.
	failedSummary = pattern(`^(?:--- FAIL|FAIL\b|FAILED\b|FAILURES!|Failed!|npm (?:ERR!|error)|make.*\*\*\* |ELIFECYCLE|panic: |Traceback \(most)|` +
		`BUILD FAIL|result: FAILED|UPGRADE FAILED|` +
		`(?i:\b[1-9]\d* (?:(?:tests?|specs?|checks?|suites?) )?(?:failed|failing|fail|failures?|errors?)\b|\b(?:failures|errors|failed): +[1-9]|` +
		`(?:failed|exited) with (?:exit )?(?:code|status) [1-9]|^exit (?:code|status):? ?[1-9])`)
	// errorLine is a compiler's, or any program's, complaint. A test that passes can log one too.
	errorLine = pattern(`^(?:error(?:\[\w+\]|:)|Error:|ERROR\b|fatal:)|error TS\d+|\[(?:remote )?rejected\]|` +
		`^\S+\.\w+:\d+(?::\d+)?: (?:error|undefined|cannot|syntax|missing|declared)`)
	passedSummary = pattern(`(?i)\b0 (?:failed|failing|fail|failures|errors)\b|\b[1-9]\d* (?:passed|passing|pass)\b|` +
		`^(?:ok|PASS|OK)\b|BUILD SUCCESS|all (?:checks|tests) passed`)
	passedTest = pattern(`^(?:✓|✔|√|ok \d|--- PASS|=== RUN|\(pass\))|PASSED`)
	failedCI   = pattern(`^(?:X|✗) |\tfail\t|"(?:conclusion|state|bucket)": ?"(?i:failure|fail|timed_out)"|` +
		`^(?:completed\t)?failure\b|completed with 'failure'|\(failed\)`)
)

// lastLines returns the trimmed lines at the end of an output.
func lastLines(output string) (lines []string) {
	const searched = 4096 // bytes
	for line := range strings.Lines(output[max(0, len(output)-searched):]) {
		lines = append(lines, strings.TrimSpace(line))
	}
	return lines
}

// summaryShowsFailure judges a command whose status is hidden. Only of a test, a build and their like does a mere complaint count.
func (r *run) summaryShowsFailure(aim event.Aim) bool {
	if isOneOf(r.Args[0], "curl|wget|journalctl") || r.verb(1) == "logs" { // it prints the words of others
		return false
	}
	failed, complains := readSummary(r.output)
	switch aim {
	case event.UsingGit: // the summary is another command's
		return false
	case event.AnyCommand:
		return failed
	}
	return failed || complains
}

// showsFailure reports whether the end of an output has any mark of failure.
func showsFailure(output string) bool {
	failed, complains := readSummary(output)
	return failed || complains
}

// readSummary says whether an output has a summary of failure, and whether it has a complaint that no summary of success follows.
func readSummary(output string) (failed, complains bool) {
	for _, line := range lastLines(output) {
		switch {
		case !complains && !mayReportFailure(line), passedTest().MatchString(line), isCommitLine(line):
		case failedSummary().MatchString(line):
			return true, complains
		case errorLine().MatchString(line):
			complains = true
		case passedSummary().MatchString(line):
			complains = false
		}
	}
	return false, complains
}

// mayReportFailure is the quick test that spares most lines the patterns.
func mayReportFailure(line string) bool {
	return field.ContainsAny(strings.ToLower(line), "fail", "err", "exit", "fatal", "panic", "traceback", "***", "elifecycle", "rejected",
		": undefined", ": cannot", ": syntax", ": missing", ": declared")
}

func isCommitLine(line string) bool {
	hash, _, _ := strings.Cut(line, " ")
	return isHash(hash) || len(commitsIn(line)) > 0
}

// showsFailedCI reads a report on CI, whose exit status says little. Of a list of runs only the newest counts.
func showsFailedCI(r *run) bool {
	for line := range strings.Lines(r.output) {
		isRun := field.HasAnyPrefix(line, "completed\t", "in_progress\t", "queued\t")
		if failed := failedCI().MatchString(line); failed || isRun {
			return failed
		}
	}
	isPending := field.ContainsAny(r.output, "no checks reported", "\tpending\t", "still pending", "still in progress")
	return r.Decisive && r.errored && !isPending
}

// showsMisuse reports whether a command failed for a wrong flag, name or folder, and so never tried its work.
func showsMisuse(output string) bool {
	start := strings.ToLower(output[:min(len(output), 2048)])
	return field.ContainsAny(start,
		"usage:", "unknown flag", "unknown option", "unknown command", "unrecognized", "invalid option",
		"no such file", "missing script", "no rule to make target", "no tests ran", "no test files found",
		"not found", "cannot find", "no module named")
}
