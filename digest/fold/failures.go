package fold

import (
	"slices"
	"strings"

	"sweep/digest/event"
)

// A failureFold finds a failure that nothing has cleared, from calls that arrive newest first.
type failureFold struct {
	passed []event.Attempt // later than the current call
	edited bool            // a later call changed a file
}

// add returns the aim of a call's first attempt that failed and still counts, or nothing.
func (f *failureFold) add(c *event.ToolCall) (failed event.Aim) {
	for _, attempt := range slices.Backward(c.Effect.Attempts) {
		if !attempt.Failed {
			f.passed = append(f.passed, attempt)
		} else if f.counts(attempt, c.Outcome == event.Refused) {
			failed = attempt.Aim
		}
	}
	f.edited = f.edited || c.Effect.Changed
	return failed
}

// counts applies the rule. After the last edit, every failure counts until a later attempt makes up
// for it. Before that edit only a test, a build and their like count, until one of their kind passes.
func (f *failureFold) counts(failure event.Attempt, wasRefused bool) bool {
	if !f.edited {
		return !slices.ContainsFunc(f.passed, func(later event.Attempt) bool { return makesUpFor(later, failure) })
	}
	return failure.Aim.MustPass() && !wasRefused && !slices.ContainsFunc(f.passed, func(later event.Attempt) bool { return isOfKind(later, failure) })
}

// isOfKind also takes a test for a build, which it needs.
func isOfKind(later, failure event.Attempt) bool {
	if failure.Aim == event.Building && later.Aim == event.Testing {
		return true
	}
	return later.Aim == failure.Aim
}

// makesUpFor reports whether a success shows that the aim of an earlier failure was reached, with no edit between them.
func makesUpFor(later, failure event.Attempt) bool {
	isSameProgram := later.Program == failure.Program
	if isSameProgram && slices.Equal(operands(later), operands(failure)) {
		return true
	}
	switch failure.Aim {
	case event.OpeningPR, event.MergingPR, event.CheckingCI:
		return later.Aim == failure.Aim
	case event.UsingGit:
		return isSameProgram || later.Aim == event.Pushing
	case event.Pushing: // to the same remote, as when a protected branch is given up for a new one
		return isSameProgram && remoteOf(later) == remoteOf(failure) && !namesTag(failure)
	case event.Testing, event.Building:
		if isSameProgram && later.Aim == failure.Aim && isWider(later, failure) {
			return true
		}
	case event.AnyCommand:
		wasMistyped := failure.Misused || isInlineScript(failure)
		return isSameProgram && wasMistyped
	}
	return failure.Misused && isOfKind(later, failure)
}

// operands are the arguments that say what a command works on. A flag alone, as in -v, makes no other command.
func operands(a event.Attempt) []string {
	return slices.DeleteFunc(slices.Clone(a.Args), func(arg string) bool { return strings.HasPrefix(arg, "-") && !strings.Contains(arg, "=") })
}

// isWider reports whether a run covers another: it names nothing that the other does not, or everything.
func isWider(later, failure event.Attempt) bool {
	return !slices.ContainsFunc(operands(later), func(arg string) bool { return arg != "./..." && arg != "." && !slices.Contains(failure.Args, arg) })
}

func remoteOf(push event.Attempt) string { return append(operands(push), "origin", "origin")[1] }

func namesTag(push event.Attempt) bool {
	return slices.ContainsFunc(push.Args, func(arg string) bool {
		isVersion := strings.Contains(arg, ".") && strings.IndexAny(strings.TrimPrefix(arg, "v"), "0123456789") == 0
		return isVersion || strings.Contains(arg, "tags")
	})
}

// isInlineScript knows a throwaway script, which is written anew and not run again.
func isInlineScript(a event.Attempt) bool {
	return slices.Contains(a.Args, "-c") || slices.Contains(a.Args, "-e")
}
