package evidence

import (
	"path"
	"regexp"
	"strings"
	"sync"

	"sweep/digest/internal/event"
	"sweep/digest/internal/field"
)

// checkKinds says which words make a command a test, a build, a push or a deploy.
// They count in its program's name and, for a program of taskRunners, in its first operands.
var checkKinds = [...]struct{ kind, words string }{
	{"test", "test|tests|pytest|unittest|jest|vitest|mocha|rspec|phpunit|ctest|nextest|tox|playwright|e2e|check|ci|verify"},
	{"build", "build|compile|tsc|typecheck|mypy|vet|lint|eslint|clippy"},
	{"push", "push"},
	{"deploy", "deploy|release|publish|migrate|apply|upgrade"},
}

// codeHostChecks are the like for gh and glab, by their verbs.
var codeHostChecks = map[string]string{
	"pr checks": "CI check", "run watch": "CI check", "ci status": "CI check", "release create": "deploy",
	"pr create": "attempt to open a PR", "mr create": "attempt to open a PR", "pr merge": "attempt to merge", "mr merge": "attempt to merge",
}

const taskRunners = "git|jj|go|cargo|npm|pnpm|yarn|bun|deno|node|make|just|mise|task|nx|turbo|mvn|mvnw|gradle|gradlew|dotnet|swift|mix|rake|rails|bazel|" +
	"cmake|docker|podman|kubectl|helm|terraform|tofu|fly|flyctl|vercel|wrangler|firebase|serverless|cdk|bash|sh|python|python3"

// check returns the test, build, push or deploy that a command is, and false if it is
// none or its result cannot be told. A failure that a pipe or ";" hid shows in the output.
func (r *run) check() (event.Check, bool) {
	c := event.Check{Kind: r.checkKind()}
	if c.Kind == "" || r.has("--help", "--dry-run") {
		return c, false
	}
	c.Key = r.Args[0] + " " + c.Kind
	switch {
	case r.certain():
	case c.Kind == "push":
		c.Failed = field.ContainsAny(r.output, "[rejected]", "[remote rejected]", "failed to push", "fatal:")
		return c, c.Failed || r.exitOK || strings.Contains(r.output, " -> ")
	default:
		c.Failed = showsFailure(r.output) || !r.exitOK && r.Decisive
	}
	return c, c.Failed || r.exitOK
}

func (r *run) checkKind() string {
	names := []string{r.Args[0]}
	switch {
	case r.Args[0] == "test" || r.Args[0] == "git" && (len(r.operands) == 0 || r.operands[0] != "push"):
		return ""
	case r.Args[0] == "make" && len(r.operands) == 0:
		return "build"
	case r.Args[0] == "gh" || r.Args[0] == "glab":
		return codeHostChecks[strings.Join(r.operands[:min(2, len(r.operands))], " ")]
	case isOneOf(r.Args[0], taskRunners):
		names = append(names, r.operands[:min(2, len(r.operands))]...)
	}
	for _, name := range names {
		for word := range strings.FieldsFuncSeq(path.Base(name), func(c rune) bool { return strings.ContainsRune(":-_.", c) }) {
			for _, row := range checkKinds {
				if isOneOf(word, row.words) && !strings.Contains(name, " ") {
					return row.kind
				}
			}
		}
	}
	return ""
}

var failureLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^\s*(?:--- FAIL|FAIL\b|FAILED\b|BUILD FAIL|npm (?:ERR!|error)|error(?:\[E\d+\]|:)|Error:|make.*\*\*\* )|\b[1-9]\d* (?:failed|failing|fail)\b|error TS\d+|\tfail\t`)
})

// showsFailure reports whether the end of an output has a test runner's or a compiler's mark of failure.
func showsFailure(output string) bool {
	output = output[max(0, len(output)-4096):]
	return field.ContainsAny(output, "FAIL", "fail", "rror", "ERR") && failureLine().MatchString(output)
}
