package evidence

import (
	"strings"
	"sync"

	"sweep/digest/event"
)

// A rule says what one kind of command does. Adding a row to rules is all it
// takes: the quick test that spares parsing most commands is made from the rows.
type rule struct {
	programs string // "a|b" is either
	verbs    string // its first arguments that are not flags, separated by spaces
	flags    string // one of these must be given, if there are any
	kind     event.WorkKind
	prove    func(run) []finding // returns what the command is known to have done
}

// rules are tried in order, and the first that matches applies.
var rules = sync.OnceValue(func() []rule {
	return []rule{
		{"git", "commit", "", event.Commit, proveCommit},
		{"git", "cherry-pick|revert", "", event.Commit, provePicks},
		{"git", "merge|pull", "", event.Commit, proveMergeCommit},
		{"git", "reset", "", dropsCommits, proveReset},
		{"git", "push", "", event.Push, provePush},
		{"git", "checkout|switch", "-b|-B|-c|-C", makesBranch, firstOperand},
		{"git", "rebase", "", makesBranch, proveRebase},
		{"git", "branch", "-D|-f|--force", deletesBranch, proveBranchDeletion},
		{"git", "worktree remove", "", removesWorktree, firstOperand},
		{"git", "init", "", makesScratch, proveInit},
		{"git", "worktree add", "", makesCheckout, firstOperand},
		{"git", "clone", "", makesCheckout, proveClone},
		{"jj", "commit|describe|ci|desc", "", event.Commit, proveByStatus},
		{"jj", "git push", "", event.Push, proveBookmarkPush},
		{"gt", "create|modify", "", event.Commit, proveStackCommit},
		{"gt", "submit|ss", "", event.Push, proveStackSubmit},

		{"gh", "pr create", "", event.PROpened, proveLink},
		{"glab", "mr create", "", event.PROpened, proveLink},
		{"gh", "pr merge", "", event.PRMerged, proveMerge},
		{"glab", "mr merge", "", event.PRMerged, proveMerge},
		{"gh|glab", "pr|mr view", "", showsPR, provePRState},
		{"gh|glab", "pr|mr edit|update", "", showsPR, proveEdit},
		{"gh|glab", "pr|mr close", "", showsPR, proveState(stateClosed)},
		{"gh|glab", "pr|mr reopen", "", showsPR, proveState(stateUnmerged)},
		{"gh|glab", "issue create", "", event.Issue, proveLink},
		{"gh", "pr|issue comment|review", "", event.Comment, proveLink},
		{"glab", "mr|issue note", "", event.Comment, proveLink},
		{"gh", "api", "-f|-F|--field|--raw-field|--input", event.Comment, proveAPIComment},

		{"gh", "release create", "", event.Deploy, proveDeploy},
		{"kubectl", "apply", "", event.Deploy, proveDeploy},
		{"helm", "install|upgrade", "", event.Deploy, proveDeploy},
		{"terraform|tofu", "apply", "", event.Deploy, proveDeploy},
		{"docker|podman", "push", "", event.Deploy, proveDeploy},
		{"goreleaser", "release", "", event.Deploy, proveDeploy},
		{"npm|pnpm|yarn|cargo|uv|poetry", "publish", "", event.Deploy, proveDeploy},
		{"npm|pnpm|yarn", "run deploy|release", "", event.Deploy, proveDeploy},
		{"make|just", "deploy|release|publish", "", event.Deploy, proveDeploy},
		{"fly|flyctl|vercel|netlify|wrangler|firebase|serverless|cdk|sam|kamal", "deploy", "", event.Deploy, proveDeploy},
		{"gcloud", "app|run|functions deploy", "", event.Deploy, proveDeploy},

		{"sed|gsed|perl", "", "-i|--in-place|-pi|-0pi|-Ei|-ri|-i.bak|-pi.bak", edits, afterScript},
		{"git", "mv|rm", "", edits, everyOperand},
		{"git", "apply|am", "", edits, patchedFiles},
		{"patch", "", "-p0|-p1|-i", edits, patchedFiles},
		{"git", "restore", "", undoes, restoredFiles},
		{"git", "checkout", "--|--ours|--theirs", undoes, restoredFiles},
		{"rm|remove-item", "", "", undoes, removedFiles},
		{"mv|cp|move-item|copy-item", "", "", edits, copiedFiles},
		{"tee|touch", "", "", edits, everyOperand},
		{"set-content|add-content|out-file", "", "", edits, firstOperand},
		{"python|python3|node|ruby", "", "-|-c|-e|<<", edits, scriptedFiles},
		{"gofmt|goimports|gofumpt|shfmt|prettier|biome", "", "-w|--write", edits, formattedFiles},
		{"eslint|ruff|golangci-lint|rubocop", "", "--fix|-A", edits, formattedFiles},
		{"clang-format", "", "-i", edits, formattedFiles},
		{"black|isort|rustfmt", "", "", edits, formattedFiles},
		{"go|cargo|ruff|terraform|deno|dotnet", "fmt|format", "", edits, formattedFiles},
		{"go", "get", "", edits, manifest("go.mod")},
		{"go", "mod tidy", "", edits, manifest("go.mod")},
		{"npm|pnpm|yarn|bun", "add|remove|uninstall", "", edits, manifest("package.json")},
		{"cargo", "add|remove", "", edits, manifest("Cargo.toml")},
		{"uv|poetry", "add|remove", "", edits, manifest("pyproject.toml")},
	}
})

var rulesByProgram = sync.OnceValue(func() map[string][]rule {
	byProgram := map[string][]rule{}
	for _, rule := range rules() {
		for program := range strings.SplitSeq(rule.programs, "|") {
			byProgram[program] = append(byProgram[program], rule)
		}
	}
	return byProgram
})

// These kinds of finding are no work of their own, but bear on other work.
const (
	edits           event.WorkKind = "edits"            // Text is a file
	undoes          event.WorkKind = "undoes"           // Text is a file or folder that was removed or restored
	dropsCommits    event.WorkKind = "drops commits"    // count of them, by a reset
	makesBranch     event.WorkKind = "makes branch"     // Text is the name of one that it made or rewrote, if that is known
	deletesBranch   event.WorkKind = "deletes branch"   // Text is its name; git did not check that it was merged
	removesWorktree event.WorkKind = "removes worktree" // Text is its folder
	makesScratch    event.WorkKind = "makes scratch"    // Text is a new, empty repository
	makesCheckout   event.WorkKind = "makes checkout"   // Text is a new worktree or clone
	showsPR         event.WorkKind = "shows PR"         // its state and title, as the code host gave them
)

// A finding is one thing that a command did.
type finding struct {
	event.Work
	amends    bool    // a commit takes the place of the one before it
	rewrites  bool    // a commit takes the place of any earlier one with its subject
	state     prState // of a pull request
	count     int     // of dropped commits
	whole     bool    // a file was written, not patched
	uncertain bool    // a file may have been left as it was
}

func named(text string) finding { return finding{Work: event.Work{Text: text}} }

// isOneOf reports whether a word is among choices such as "a|b".
func isOneOf(word, choices string) bool {
	if !strings.Contains(choices, word) { // the usual case, and quicker than the split
		return false
	}
	for choice := range strings.SplitSeq(choices, "|") {
		if choice == word {
			return true
		}
	}
	return false
}

// matches reports whether a command of one of the rule's programs has its verbs and a flag.
func (rule *rule) matches(r *run) bool {
	for i, verbs := 0, rule.verbs; verbs != ""; i++ {
		var verb string
		verb, verbs, _ = strings.Cut(verbs, " ")
		if i == len(r.operands) || !isOneOf(r.operands[i], verb) {
			return false
		}
	}
	hasHereDocument := r.Stdin != "" && isOneOf("<<", rule.flags)
	return rule.flags == "" || hasHereDocument || r.has(strings.Split(rule.flags, "|")...)
}
