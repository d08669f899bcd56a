package evidence

import (
	"slices"
	"strings"

	"sweep/digest/event"
	"sweep/digest/field"
)

// attempts gathers what the commands of one call tried. Any command that fails counts, unless something shows that it need not.
type attempts struct {
	outcome event.Outcome
	list    []event.Attempt
	// suspects are the commands that may have made the call fail, by their place in list.
	suspects []int
}

// add takes the next command, and what it is known to have done.
func (a *attempts) add(r *run, found []finding) {
	attempt := event.Attempt{Aim: r.aim(), Program: r.Args[0], Args: slices.Clone(r.Args[1:])}
	if r.Args[0] == "git" {
		attempt.Program += " " + r.verb(1)
	} else if r.isOfCodeHost() {
		attempt.Program += " " + r.verb(2)
	}
	showsMerged := slices.ContainsFunc(found, func(f finding) bool { return f.state == stateMerged })
	switch {
	case showsMerged:
		attempt.Aim = event.MergingPR
		a.pass(attempt, r)
	case attempt.Aim == event.CheckingCI && a.outcome != event.Refused:
		attempt.Failed = showsFailedCI(r)
		a.list = append(a.list, attempt)
	case r.isReadOnly(), r.onlyAsksCodeHost(), r.Background, r.has("--dry-run"):
	case r.certain(), isProvenByOutput(found), r.reachedItsAim():
		a.pass(attempt, r)
	case r.isSettledByGit(), r.wasNotFound():
	case a.outcome == event.Refused, a.outcome == event.Errored && r.Decisive:
		attempt.Failed, attempt.Misused = true, showsMisuse(r.output)
		a.suspects, a.list = append(a.suspects, len(a.list)), append(a.list, attempt)
	default: // a pipe or a ";" hid its status
		attempt.Failed = r.summaryShowsFailure(attempt.Aim)
		surelyRan := !r.Conditional && a.outcome != event.Errored
		if attempt.Failed || surelyRan {
			a.list = append(a.list, attempt)
		}
	}
}

// pass notes a success. In a chain of "&&", all before it has succeeded too.
func (a *attempts) pass(attempt event.Attempt, r *run) {
	if r.Decisive && a.outcome == event.Errored {
		for _, i := range a.suspects {
			a.list[i].Failed = false
		}
		a.suspects = nil
	}
	a.list = append(a.list, attempt)
}

// result returns the attempts. Where a failed chain has a test, a build or their like, the steps around those are not blamed.
func (a *attempts) result() []event.Attempt {
	isPlain := func(attempt event.Attempt) bool {
		return attempt.Aim == event.AnyCommand || attempt.Aim == event.UsingGit
	}
	if !slices.ContainsFunc(a.suspects, func(i int) bool { return !isPlain(a.list[i]) }) {
		return a.list
	}
	return slices.DeleteFunc(a.list, func(attempt event.Attempt) bool { return attempt.Failed && isPlain(attempt) })
}

// isProvenByOutput reports whether a command that may have failed printed that it did its work.
func isProvenByOutput(found []finding) bool {
	return slices.ContainsFunc(found, func(f finding) bool {
		isPosted := f.URL != "" && f.Kind != showsPR && f.Kind != event.PRMerged // the address of those is the command's own
		return f.Hash != "" || f.Moved || isPosted
	})
}

func (r *run) onlyAsksCodeHost() bool {
	if !r.isOfCodeHost() || len(r.operands) == 0 {
		return false
	}
	switch r.operands[0] {
	case "api":
		return !r.has("-X", "--method", "-f", "-F", "--field", "--raw-field", "--input")
	case "search":
		return true
	}
	return len(r.operands) > 1 && isOneOf(r.operands[1], "view|list|status|diff")
}

// reachedItsAim reports whether a command failed only because what it was to bring about is so already.
func (r *run) reachedItsAim() bool {
	switch {
	case isOneOf(r.Args[0], "kill|pkill|killall|wait"):
		return !r.exitOK && !strings.Contains(r.output, "not permitted")
	case r.Args[0] == "mkdir":
		return strings.Contains(r.output, "File exists")
	case r.Args[0] == "rm":
		return strings.Contains(r.output, "No such file")
	case r.aim() == event.OpeningPR:
		return strings.Contains(r.output, "already exists")
	case r.aim() == event.MergingPR:
		return strings.Contains(r.output, "already merged")
	case r.Args[0] == "git" && r.has("-d", "-D", "--delete"):
		return field.ContainsAny(r.output, "' not found", "remote ref does not exist")
	}
	return false
}

// isSettledByGit reports whether the repository itself will show if a command's aim was reached: that is
// so of staging, committing, and pushing the current branch to its usual place.
func (r *run) isSettledByGit() bool {
	if r.Args[0] != "git" {
		return false
	}
	if r.verb(1) != "push" {
		return isOneOf(r.verb(1), "add|commit")
	}
	isUsual := func(operand string) bool { return isOneOf(operand, "origin|HEAD") || operand == r.branch }
	return !r.has("--tags", "--follow-tags", "--delete", "-d") && !slices.ContainsFunc(r.operands[1:], func(operand string) bool {
		return !isUsual(operand)
	})
}

func (r *run) wasNotFound() bool {
	program := r.Args[0]
	return field.ContainsAny(strings.ToLower(r.output),
		program+": command not found", "command not found: "+program,
		program+": not found", "'"+program+"' is not recognized")
}

// toolAttempt is the attempt of a call that runs no command, and false if it only looks or its result is unknown.
func toolAttempt(c *event.ToolCall) (event.Attempt, bool) {
	attempt := event.Attempt{Aim: event.AnyTool, Program: c.Tool, Failed: c.Outcome != event.Succeeded}
	switch toolWork(c.Tool) {
	case event.PROpened:
		attempt.Aim = event.OpeningPR
		attempt.Failed = attempt.Failed && !strings.Contains(c.Output, "already exists")
	case event.PRMerged:
		attempt.Aim = event.MergingPR
	}
	return attempt, c.Outcome != event.Unsettled && MayFail(c)
}

// MayFail reports whether the failure of a call would count: it does more than look at files, keep notes or ask the user.
func MayFail(c *event.ToolCall) bool {
	if c.Kind != event.OtherCall {
		return true
	}
	const looking = "read|view|grep|glob|ls|list|find|search|lsp|toolsearch|taskget|tasklist|taskoutput|bashoutput|taskstop|killshell"
	words := strings.FieldsFunc(strings.ToLower(c.Tool), func(r rune) bool { return r == '_' || r == '-' || r == '.' })
	return c.Wait.Kind == "" && c.Tasks == nil && !slices.ContainsFunc(words, func(word string) bool { return isOneOf(word, looking) })
}
