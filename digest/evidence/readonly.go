package evidence

import (
	"slices"
	"strings"

	"sweep/digest/event"
	"sweep/digest/field"
)

const (
	lookingPrograms = "cat|bat|head|tail|less|ls|eza|tree|find|fd|grep|egrep|rg|ag|sed|awk|jq|yq|wc|sort|uniq|cut|tr|nl|column|diff|cmp|comm|stat|file|du|df|" +
		"pwd|echo|printf|test|[|:|true|false|exit|sleep|which|type|whereis|basename|dirname|realpath|readlink|date|whoami|uname|env|printenv|ps|pgrep|lsof|" +
		"xxd|od|strings|md5sum|shasum|sha256sum|sweep|" +
		"get-content|get-childitem|get-item|get-command|get-location|" +
		"select-string|select-object|test-path|write-output|write-host"
	lookingVerbsOfGit = "status|log|diff|show|grep|blame|ls-files|ls-tree|ls-remote|rev-parse|rev-list|describe|cat-file|merge-base|shortlog|reflog|" +
		"show-ref|for-each-ref|name-rev|check-ignore|symbolic-ref|cherry|range-diff|diff-tree|diff-index|fetch"
)

// isReadOnly reports whether a command is one of the usual ways to look at files or at git's state.
func (r *run) isReadOnly() bool {
	switch r.Args[0] {
	case "git":
		return r.isReadOnlyGit()
	case "sed":
		return !slices.ContainsFunc(r.Args, func(arg string) bool { return field.HasAnyPrefix(arg, "-i", "--in-place") })
	case "find":
		return !r.has("-delete")
	}
	return isOneOf(r.Args[0], lookingPrograms) || r.has("--version", "--help")
}

func (r *run) isReadOnlyGit() bool {
	if len(r.operands) == 0 || isOneOf(r.operands[0], lookingVerbsOfGit) {
		return true
	}
	switch r.operands[0] {
	case "branch", "tag", "remote":
		return len(r.operands) == 1 || r.operands[1] == "get-url" || r.has("--list", "-l", "-a", "-r", "--contains", "--merged", "--no-merged")
	case "stash", "worktree", "submodule":
		return len(r.operands) > 1 && isOneOf(r.operands[1], "list|show|status")
	case "config":
		return len(r.operands) <= 2 && !r.has("--unset")
	}
	return false
}

// mayChangeCheckout reports whether a command may leave anything in the checkout that it runs in.
// The files that it redirects to are known by their names.
func (r *run) mayChangeCheckout() bool {
	if r.isOfCodeHost() {
		return slices.Contains(r.operands, "checkout") || slices.Contains(r.operands, "download")
	}
	return !r.isReadOnly()
}

// WantsCommand reports whether a command that starts in dir may be work, may go on in the background, or may run in a
// folder that is not yet noted.
func (v *Collector) WantsCommand(dir, command string) bool {
	dir, rest := v.resolve(dir, ""), command
	if end := strings.IndexAny(command[min(len("cd "), len(command)):], " $\\\n;") + len("cd "); strings.HasPrefix(command, "cd /") && end > len("cd ") &&
		field.HasAnyPrefix(command[end:], " && ", "\n", `\n`, ";") { // as many commands begin
		dir, rest = command[len("cd "):end], command[end:]
	}
	mayMove := field.ContainsAny(rest, "cd ", "pushd ", " -C ", "-Location", "-location", "--git-dir", "--work-tree")
	return mayMove || !slices.Contains(v.ranIn, dir) || mayDetach(command) || MayBeWork(command)
}

// mayDetach reports whether a command has a lone "&", or names a program that starts others in the background.
func mayDetach(command string) bool {
	for i := 1; i < len(command); i++ {
		if command[i] == '&' && !strings.ContainsAny(command[i-1:i], "&><|") && !field.HasAnyPrefix(command[i+1:], "&", ">") {
			return true
		}
	}
	return field.ContainsAny(command, "setsid", "tmux ", "screen ", "Start-", "start-")
}

// MayLeaveProcess reports whether a shell call may have left a process running. One that only looks, uses git, tests or builds
// has not, unless it put something in the background.
func MayLeaveProcess(c *event.ToolCall) bool {
	for r := range runsOf(c, c.Dir, "") {
		if aim := r.aim(); r.Background || !r.isReadOnly() && aim != event.UsingGit && aim != event.Testing && aim != event.Building {
			return true
		}
	}
	return false
}
