package digest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"sweep/digest/internal/shell"
)

// A commandRule says what work a command does, and how its output proves it.
type commandRule struct {
	program string
	verbs   string // its first arguments that are not flags; "a|b" is either
	kind    WorkKind
	prove   func(run) []Work
}

// commandRules are tried in order.
var commandRules = [...]commandRule{
	{"git", "commit", Commit, proveCommit},
	{"git", "cherry-pick|revert", Commit, provePicks},
	{"git", "push", Push, provePush},
	{"gh", "pr create", PROpened, proveLink},
	{"glab", "mr create", PROpened, proveLink},
	{"gh", "pr merge", PRMerged, proveMerge},
	{"glab", "mr merge", PRMerged, proveMerge},
	{"gh", "issue create", Issue, proveLink},
	{"glab", "issue create", Issue, proveLink},
	{"gh", "pr|issue comment|review", Comment, proveLink},
	{"glab", "mr|issue note", Comment, proveLink},
	{"gh", "api", Comment, proveAPIComment},
	{"gh", "release create", Deploy, proveDeploy},
	{"kubectl", "apply", Deploy, proveDeploy},
	{"helm", "install|upgrade", Deploy, proveDeploy},
	{"terraform|tofu", "apply", Deploy, proveDeploy},
	{"docker|podman", "push", Deploy, proveDeploy},
	{"goreleaser", "release", Deploy, proveDeploy},
	{"npm|pnpm|yarn|cargo|uv|poetry", "publish", Deploy, proveDeploy},
	{"npm|pnpm|yarn", "run deploy|release", Deploy, proveDeploy},
	{"make|just", "deploy|release|publish", Deploy, proveDeploy},
	{"fly|flyctl|vercel|netlify|wrangler|firebase|serverless|cdk|sam|kamal", "deploy", Deploy, proveDeploy},
	{"gcloud", "app|run|functions deploy", Deploy, proveDeploy},
}

// mayBeWork is the cheap test that lets most commands go unparsed. It must pass
// every command of commandRules, also while still escaped as JSON.
func mayBeWork(command string) bool {
	if len(command) > shell.MaxScript {
		return false
	}
	for i := range len(command) - 1 {
		if command[i] != ' ' {
			continue
		}
		end := i + 1
		for end < len(command) && ('a' <= command[end] && command[end] <= 'z' || '-' <= command[end] && command[end] <= '/' || command[end] == '_') {
			end++
		}
		found := false
		switch before := command[:i]; command[i+1 : end] {
		case "push", "deploy", "publish", "release":
			found = true
		case "commit", "cherry-pick", "revert", "checkout", "switch":
			found = strings.Contains(before, "git")
		case "create", "merge", "comment", "review", "note":
			found = containsAny(before, "gh", "glab")
		case "api":
			found = strings.Contains(command, "/comments") && containsAny(command, " -f", " -F", "field", "--input")
		case "apply", "install", "upgrade":
			found = containsAny(before, "kubectl", "terraform", "tofu", "helm")
		}
		if found {
			return true
		}
	}
	return false
}

// toolWork is the work that a code host's MCP tool does.
func toolWork(tool string) WorkKind {
	switch {
	case strings.HasSuffix(tool, "create_pull_request"):
		return PROpened
	case strings.HasSuffix(tool, "merge_pull_request"):
		return PRMerged
	case strings.HasSuffix(tool, "create_issue"):
		return Issue
	case strings.HasSuffix(tool, "add_issue_comment"):
		return Comment
	}
	return ""
}

func parseInput(c *call) gjson.Result { return gjson.Parse(c.input) }

// A run is one command of a call, with what is known of how it went.
type run struct {
	shell.Command
	kind     WorkKind
	operands []string // what follows its verbs, flags left out
	output   string   // of the whole call
	exitOK   bool     // the whole call succeeded
	commits  *[]Work  // those that the output shows and no command has claimed
}

// certain reports whether the call's success proves this command's.
func (r run) certain() bool { return r.exitOK && r.Decisive }

func (r run) has(flags ...string) bool {
	return slices.ContainsFunc(r.Args, func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return slices.Contains(flags, name)
	})
}

// commandWork lists the work that a shell call did, and the branches that it made.
func commandWork(c *call) (found []Work, branches []string) {
	commits, scratch := commitsIn(c.output), map[string]bool{}
	for _, command := range shell.Commands(c.Subject, c.dir) {
		r := run{Command: command, output: c.output, exitOK: c.outcome == succeeded, commits: &commits}
		words := r.words()
		if r.Args[0] == "git" && len(words) > 1 && (words[0] == "checkout" || words[0] == "switch") && r.has("-b", "-B", "-c", "-C") {
			branches = append(branches, strings.Clone(words[1]))
		}
		if r.Args[0] == "git" && len(words) > 0 && words[0] == "init" && r.Dir != c.dir {
			scratch[r.Dir] = true
		}
		for _, rule := range &commandRules {
			if !rule.matches(r.Args[0], words) || r.has("--dry-run", "--dryrun", "--help", "-h", "--snapshot", "--web") {
				continue
			}
			r.kind, r.operands = rule.kind, words[len(strings.Fields(rule.verbs)):]
			for _, w := range rule.prove(r) {
				if w.Kind, w.Dir = rule.kind, r.Dir; !scratch[r.Dir] {
					found = append(found, w)
				}
			}
			break
		}
	}
	return found, branches
}

func (rule commandRule) matches(program string, words []string) bool {
	isOneOf := func(word, choices string) bool {
		return strings.Contains(choices, word) && slices.Contains(strings.Split(choices, "|"), word)
	}
	if !isOneOf(program, rule.program) {
		return false
	}
	for i, verb := range strings.Fields(rule.verbs) {
		if i >= len(words) || !isOneOf(words[i], verb) {
			return false
		}
	}
	return true
}

// words returns the arguments that are not flags or their values. It follows git's -C.
func (r *run) words() (words []string) {
	valued := []string{"-R", "--repo", "--context", "--namespace", "-X", "--method", "-F", "--field", "-H",
		"--body", "--body-file", "--subject", "--title", "--match-head-commit"}
	for i := 1; i < len(r.Args); i++ {
		switch arg, leading := r.Args[i], len(words) == 0; {
		case arg == "-C" && leading && i+1 < len(r.Args):
			i++
			r.Dir = shell.Join(r.Dir, r.Args[i])
		case slices.Contains(valued, arg) || leading && (arg == "-c" || arg == "-n") || r.Args[0] == "gh" && (arg == "-b" || arg == "-t"):
			i++
		case !strings.HasPrefix(arg, "-"):
			words = append(words, arg)
		}
	}
	return words
}

func proveDeploy(r run) []Work {
	if !r.certain() || r.Args[0] == "make" && r.has("-n") {
		return nil
	}
	return []Work{{Text: strings.Join(r.Args, " ")}}
}

// proveLink believes an address in the output, or else the exit status.
func proveLink(r run) []Work {
	w := linkedWork(r.kind, r.output, r.number())
	if strings.Contains(r.output, "already exists") && r.kind != Comment || w.URL == "" && !r.certain() {
		return nil
	}
	return []Work{w}
}

func proveAPIComment(r run) []Work {
	if len(r.operands) == 0 || !r.has("-f", "-F", "--field", "--raw-field", "--input") || slices.Contains(r.Args, "GET") {
		return nil
	}
	if route := r.operands[0]; strings.HasSuffix(route, "/comments") || strings.HasSuffix(route, "/replies") {
		r.operands = []string{cmp.Or(between(route, "/pulls/", "/"), between(route, "/issues/", "/"))}
		return proveLink(r)
	}
	return nil
}

func proveMerge(r run) []Work {
	if r.has("--auto", "--disable-auto", "--auto-merge") {
		return nil
	}
	number := r.number()
	for line := range strings.Lines(r.output) {
		_, rest, said := strings.Cut(line, "erged pull request ")
		if shown := digits(between(rest, "#", " ")); said && shown != "" && (number == "" || number == shown) {
			return []Work{linkedWork(PRMerged, strings.Join(r.operands, " "), shown)}
		}
	}
	if !r.certain() || containsAny(r.output, "will be automatically merged", "merge queue", "already merged", "not mergeable") {
		return nil
	}
	return []Work{linkedWork(PRMerged, strings.Join(r.operands, " "), number)}
}

// number is the pull request or issue that a command names, by number or address.
func (r run) number() string {
	if len(r.operands) == 0 || r.kind == PROpened || r.kind == Issue {
		return ""
	}
	operand := strings.TrimSuffix(r.operands[0], "/")
	if operand = strings.TrimPrefix(operand[strings.LastIndex(operand, "/")+1:], "#"); digits(operand) == operand {
		return operand
	}
	return ""
}

// linkedWork names work by the first fitting address in text, or else by its number.
func linkedWork(kind WorkKind, text, number string) Work {
	w := Work{Kind: kind}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r <= ' ' || strings.ContainsRune(`"'<>()\`, r) }) {
		if !hasAnyPrefix(word, "https://", "http://") || (kind == Comment) != strings.Contains(word, "#") {
			continue
		}
		for _, route := range []string{"/pull/", "/merge_requests/", "/issues/"} {
			_, rest, _ := strings.Cut(word, route)
			fits := kind == Comment || (kind == Issue) == (route == "/issues/")
			if n := digits(rest); n != "" && fits && w.URL == "" && (number == "" || number == n) {
				w.URL, number = strings.TrimRight(word, ".,"), n
			}
		}
	}
	switch {
	case number == "" && kind == PROpened:
		w.Text = "a PR"
	case number == "":
	case kind == PROpened || kind == PRMerged:
		w.Text = "PR #" + number
	default:
		w.Text = "#" + number
	}
	return w
}

// digits returns the digits that start s.
func digits(s string) string { return s[:len(s)-len(strings.TrimLeft(s, "0123456789"))] }
