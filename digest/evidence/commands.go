package evidence

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"sweep/digest/event"
	"sweep/digest/field"
	"sweep/digest/shell"
)

// A run is one command of a call, with what is known of how it went.
type run struct {
	shell.Command
	kind     event.WorkKind
	verbs    []string
	operands []string   // what follows its verbs, flags left out
	output   string     // of the whole call
	exitOK   bool       // the whole call succeeded
	errored  bool       // it failed, and was not only refused or left running
	branch   string     // the one that its record names
	commits  *[]finding // those that the output shows and no command has claimed
}

// certain reports whether the call's success proves this command's.
func (r *run) certain() bool { return r.exitOK && r.Decisive }

// has reports whether one of these flags was given.
func (r *run) has(flags ...string) bool {
	return slices.ContainsFunc(r.Args[1:], func(arg string) bool {
		if !strings.HasPrefix(arg, "-") {
			return false
		}
		name, _, _ := strings.Cut(arg, "=")
		return slices.Contains(flags, name)
	})
}

// value returns the value of the first of these flags that was given.
func (r *run) value(flags ...string) string { return field.Flag(r.Args, flags...) }

// runsOf parses a shell call that started in dir. Each run is valid until the next.
func runsOf(c *event.ToolCall, dir, home string) iter.Seq[*run] {
	return func(yield func(*run) bool) {
		parse := shell.Commands
		isWindowsShell := shell.OnWindows(dir) && !strings.EqualFold(c.Tool, "bash")
		if c.PowerShell || isWindowsShell {
			parse = shell.PowerShellCommands
		}
		r := run{output: c.Output, exitOK: c.Outcome == event.Succeeded, errored: c.Outcome == event.Errored,
			branch: c.Branch}
		for _, r.Command = range parse(c.Subject, dir, home) {
			if r.commits == nil && isOneOf(r.Args[0], "git|gt|jj") {
				r.commits = new(commitsIn(c.Output))
			}
			r.readArguments()
			if !yield(&r) {
				return
			}
		}
	}
}

// findings lists what a command is known to have done.
func (r *run) findings() (found []finding) {
	for _, file := range r.Writes {
		found = append(found, finding{Work: event.Work{Kind: edits, Text: file, Dir: r.Dir}, whole: r.Stdin != "", uncertain: r.Conditional})
	}
	candidates := rulesByProgram()[r.Args[0]]
	if len(candidates) == 0 || r.has("--dry-run", "--dryrun", "--help", "-h", "--snapshot", "--web", "--check") {
		return found
	}
	for i := range candidates {
		rule := &candidates[i]
		if !rule.matches(r) {
			continue
		}
		count := len(strings.Fields(rule.verbs))
		matched := *r
		matched.kind, matched.verbs, matched.operands = rule.kind, r.operands[:count], r.operands[count:]
		proven := rule.prove(matched)
		for i := range proven {
			proven[i].Kind, proven[i].Dir = cmp.Or(proven[i].Kind, rule.kind), r.Dir
			if isOfAPR(proven[i].Kind) {
				proven[i].Repo = matched.namedRepo()
			}
		}
		if found == nil {
			return proven
		}
		return append(found, proven...)
	}
	return found
}

// readArguments sets the operands: the arguments that are not flags or their values. It follows git's -C.
func (r *run) readArguments() {
	r.operands = slices.Grow(r.operands[:0], len(r.Args))
	for i := 1; i < len(r.Args); i++ {
		switch arg, leading := r.Args[i], len(r.operands) == 0; {
		case leading && arg == "-C" && i+1 < len(r.Args):
			i++
			r.Dir = shell.Join(r.Dir, r.Args[i])
		case leading && field.HasAnyPrefix(arg, "--git-dir", "--work-tree"):
			r.Dir = shell.Join(r.Dir, strings.TrimSuffix(r.value("--work-tree", "--git-dir"), ".git"))
			if !strings.Contains(arg, "=") {
				i++
			}
		case !strings.HasPrefix(arg, "-"):
			r.operands = append(r.operands, arg)
		case r.takesValue(arg):
			i++
		}
	}
}

func (r *run) takesValue(flag string) bool {
	switch r.Args[0] {
	case "git":
		isWorktree := len(r.operands) > 0 && r.operands[0] == "worktree"
		isSetting := len(r.operands) == 0 && flag == "-c"
		namesBranch := isWorktree && isOneOf(flag, "-b|-B")
		return isSetting || namesBranch || isOneOf(flag, "--depth|--branch|--source|-o|--push-option")
	case "gh", "glab":
		return isOneOf(flag, "-R|--repo|-X|--method|-f|-F|--field|--raw-field|-H|-b|--body|--body-file|-t|--title|-B|--base|--target-branch|--subject|--match-head-commit|--json|-q|--jq")
	case "sed", "gsed", "perl":
		return isOneOf(flag, "-e|-pe|-ne|-f|--expression")
	}
	isNamespace := len(r.operands) == 0 && flag == "-n"
	return isNamespace || isOneOf(flag, "--context|--namespace|--config|--prefix|--filter|-Value|-Encoding")
}

func proveDeploy(r run) []finding {
	isDryRun := r.Args[0] == "make" && r.has("-n")
	if !r.certain() || isDryRun {
		return nil
	}
	// A flag's value can be a token that nothing marks as one, so a command with flags is named by its verbs alone.
	if len(r.verbs)+len(r.operands) < len(r.Args)-1 {
		return []finding{named(r.Args[0] + " " + strings.Join(r.verbs, " "))}
	}
	return []finding{named(strings.Join(r.Args, " "))}
}
