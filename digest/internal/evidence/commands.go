package evidence

import (
	"slices"
	"strings"

	"sweep/digest/internal/event"
	"sweep/digest/internal/field"
	"sweep/digest/internal/shell"
)

// A commandRule says what work a command does, and how its output proves it.
type commandRule struct {
	program string
	verbs   string // its first arguments that are not flags; "a|b" is either
	kind    event.WorkKind
	prove   func(run) []event.Work
}

// commandRules are tried in order.
var commandRules = [...]commandRule{
	{"git", "commit", event.Commit, proveCommit},
	{"git", "cherry-pick|revert", event.Commit, provePicks},
	{"git", "push", event.Push, provePush},
	{"gh", "pr create", event.PROpened, proveLink},
	{"glab", "mr create", event.PROpened, proveLink},
	{"gh", "pr merge", event.PRMerged, proveMerge},
	{"glab", "mr merge", event.PRMerged, proveMerge},
	{"gh", "issue create", event.Issue, proveLink},
	{"glab", "issue create", event.Issue, proveLink},
	{"gh", "pr|issue comment|review", event.Comment, proveLink},
	{"glab", "mr|issue note", event.Comment, proveLink},
	{"gh", "api", event.Comment, proveAPIComment},
	{"gh", "release create", event.Deploy, proveDeploy},
	{"kubectl", "apply", event.Deploy, proveDeploy},
	{"helm", "install|upgrade", event.Deploy, proveDeploy},
	{"terraform|tofu", "apply", event.Deploy, proveDeploy},
	{"docker|podman", "push", event.Deploy, proveDeploy},
	{"goreleaser", "release", event.Deploy, proveDeploy},
	{"npm|pnpm|yarn|cargo|uv|poetry", "publish", event.Deploy, proveDeploy},
	{"npm|pnpm|yarn", "run deploy|release", event.Deploy, proveDeploy},
	{"make|just", "deploy|release|publish", event.Deploy, proveDeploy},
	{"fly|flyctl|vercel|netlify|wrangler|firebase|serverless|cdk|sam|kamal", "deploy", event.Deploy, proveDeploy},
	{"gcloud", "app|run|functions deploy", event.Deploy, proveDeploy},
}

// MayBeWork is the cheap test that lets most commands go unparsed. It must pass
// every command of commandRules, also while still escaped as JSON.
func MayBeWork(command string) bool {
	if len(command) > shell.MaxScript {
		return false
	}
	for i := range len(command) - 1 {
		if command[i] != ' ' || command[i+1] < 'a' {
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
			found = field.ContainsAny(before, "gh", "glab")
		case "api":
			found = strings.Contains(command, "/comments") && field.ContainsAny(command, " -f", " -F", "field", "--input")
		case "apply", "install", "upgrade":
			found = field.ContainsAny(before, "kubectl", "terraform", "tofu", "helm")
		}
		if found {
			return true
		}
	}
	return false
}

// A run is one command of a call, with what is known of how it went.
type run struct {
	shell.Command
	kind     event.WorkKind
	operands []string      // what follows its verbs, flags left out
	output   string        // of the whole call
	exitOK   bool          // the whole call succeeded
	commits  *[]event.Work // those that the output shows and no command has claimed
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
func commandWork(c *event.Use) (found []event.Work, branches []string) {
	commits, scratch := commitsIn(c.Output), map[string]bool{}
	for _, command := range shell.Commands(c.Subject, c.Dir) {
		r := run{Command: command, output: c.Output, exitOK: c.Outcome == event.Succeeded, commits: &commits}
		words := r.words()
		if r.Args[0] == "git" && len(words) > 1 && (words[0] == "checkout" || words[0] == "switch") && r.has("-b", "-B", "-c", "-C") {
			branches = append(branches, strings.Clone(words[1]))
		}
		if r.Args[0] == "git" && len(words) > 0 && words[0] == "init" && r.Dir != c.Dir {
			scratch[r.Dir] = true
		}
		for _, rule := range &commandRules {
			if !rule.matches(r.Args[0], words) || r.has("--dry-run", "--dryrun", "--help", "-h", "--snapshot", "--web") {
				continue
			}
			r.kind, r.operands = rule.kind, words[len(strings.Fields(rule.verbs)):]
			for _, w := range rule.prove(r) {
				w.Kind, w.Dir = rule.kind, r.Dir
				if !scratch[r.Dir] {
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

func proveDeploy(r run) []event.Work {
	if !r.certain() || r.Args[0] == "make" && r.has("-n") {
		return nil
	}
	// A flag's value can be a token that nothing marks as one, so a command with flags is named by its verbs alone.
	if words := r.words(); len(words) < len(r.Args)-1 {
		return []event.Work{{Text: r.Args[0] + " " + strings.Join(words[:len(words)-len(r.operands)], " ")}}
	}
	return []event.Work{{Text: strings.Join(r.Args, " ")}}
}
