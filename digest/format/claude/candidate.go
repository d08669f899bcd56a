package claude

import (
	"bytes"
	"slices"
	"strings"

	"sweep/digest/event"
	"sweep/digest/evidence"
	"sweep/digest/field"
	"sweep/digest/jsonl"
)

// Candidate implements walk.LineReader. This is where a long transcript spends its time.
func (r *reader) Candidate(line []byte) bool {
	const longestBookkeeping = 2048
	if len(line) < longestBookkeeping && !bytes.HasPrefix(line, []byte(`{"parentUuid"`)) {
		start := line
		if bytes.HasPrefix(line, []byte(`{"type":"`)) {
			start = line[:min(len(line), len(`{"type":"worktree-state"`))]
		}
		if r.mayContainFact(start) {
			return true
		}
	}
	if !r.WantsEvidence() {
		return false
	}
	return r.mayContainWork(line) || mayContainNotice(line)
}

func (r *reader) mayContainFact(line []byte) bool {
	lacking := [...]struct {
		lacks bool
		mark  string
	}{
		{!r.namesSeen[0], `custom-title"`}, {!r.namesSeen[1], `agent-name"`}, {r.Facts.Title == "", `ai-title"`},
		{r.Facts.LinkedPR == "", `pr-link"`}, {!r.sawWorktree, `worktree-state"`},
	}
	for _, fact := range lacking {
		if fact.lacks && bytes.Contains(line, []byte(fact.mark)) {
			return true
		}
	}
	return false
}

// mayContainNotice reports whether a line's text starts as the end of a job or the user's own command does.
func mayContainNotice(line []byte) bool {
	const fieldsBeforeText = 800 // bytes
	head := line[:min(len(line), fieldsBeforeText)]
	i := bytes.IndexByte(head, '<')
	return i >= 0 && field.LineHas(head[i:], "<task-notif", "<bash-")
}

// mayContainWork reports whether a line may contain a call that is evidence, or the start or end of a job.
// It hops between underscores, which are rare, and stops at the first sign of a result or of the content's end.
func (r *reader) mayContainWork(line []byte) bool {
	for at := 0; ; {
		i := bytes.IndexByte(line[at:], '_')
		at += i + 1
		if i < 0 || len(line) < at+len(`use"`) {
			return false
		}
		rest := line[at:]
		switch string(rest[:4]) {
		case `use"`:
			if !r.isIdleCall(line, rest[4:]) {
				return true
			}
		case "use_":
			if bytes.HasPrefix(rest, []byte(`use_id"`)) {
				const openingOfResult = 200 // bytes
				return bytes.Contains(rest[:min(len(rest), openingOfResult)], []byte("background"))
			}
		case "reas":
			if bytes.HasSuffix(line[:at], []byte(`}],"stop_`)) {
				return false
			}
		case "carr", "fire", "stat":
			if bytes.HasPrefix(rest, []byte(`carry"`)) || bytes.HasPrefix(rest, []byte(`fire"`)) || bytes.HasSuffix(line[:at], []byte(`"task_`)) {
				return true
			}
		}
	}
}

// isIdleCall recognises, in the key order that Claude Code writes, a call
// that cannot be evidence. What it does not recognise gets decoded.
func (r *reader) isIdleCall(line, afterType []byte) bool {
	if bytes.HasPrefix(afterType, []byte(`,"stop_`)) || bytes.HasPrefix(afterType, []byte(`:{"web_`)) {
		return true // a stop_reason or a usage counter
	}
	rest, ok := bytes.CutPrefix(afterType, []byte(`,"id":`))
	if !ok {
		return false
	}
	if rest, ok = bytes.CutPrefix(rest[jsonl.StringLength(rest):], []byte(`,"name":"`)); !ok {
		return false
	}
	name, rest, _ := bytes.Cut(rest, []byte(`"`))
	switch tool := string(name); roleOf(tool) {
	case event.ShellTool:
		rest, ok = bytes.CutPrefix(rest, []byte(`,"input":{"command":`))
		_, dir, _ := bytes.Cut(line, []byte(`"cwd":`))
		return ok && !r.WantsCommand(escapedString(dir), escapedString(rest))
	case event.OtherTool, event.SubagentTool, event.QuestionTool:
		return !slices.Contains([]string{"TaskCreate", "TaskUpdate", "ExitPlanMode"}, tool) && !isJobTool(tool) && !evidence.IsToolOfInterest(tool)
	}
	return false
}

// escapedString returns the JSON string that starts a text, without its quotes.
func escapedString(text []byte) string {
	return strings.Trim(string(text[:jsonl.StringLength(text)]), `"`)
}
