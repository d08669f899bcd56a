package work

import (
	"regexp"
	"strings"
	"sync"

	"sweep/resolve/git"
	"sweep/resolve/host"
	"sweep/resolve/host/proc"
)

// removeCommand returns the command that removes a worktree. It has no --force, so git still refuses one that has
// changed since. For git to accept it, a dead agent's lock and the untracked files that are no work go first, by name.
func (r *Repositories) removeCommand(c git.Checkout) string {
	h := r.git
	inRepository, worktree := "git -C "+h.ShellWord(c.Repo), h.ShellWord(c.Worktree)
	var steps []string
	if _, locked := h.LockReason(c); locked {
		steps = append(steps, inRepository+" worktree unlock "+worktree)
	}
	if status, _ := h.Status(c); len(status.NoWork) > 0 { // it answered, for the branch is merged
		clean := "git -C " + worktree + " clean -f --"
		for _, name := range status.NoWork {
			clean += " " + h.ShellWord(name)
		}
		steps = append(steps, clean)
	}
	steps = append(steps, inRepository+" worktree remove "+worktree)
	return joinSteps(h.System(), steps)
}

func joinSteps(system proc.System, steps []string) string {
	if system == proc.Windows { // Windows PowerShell 5.1 has no "&&"
		return strings.Join(steps, "; ")
	}
	return strings.Join(steps, " && ")
}

var removePattern = sync.OnceValue(func() *regexp.Regexp {
	form := func(word, then string) string {
		git := "git -C " + word
		return "(?:" + git + " worktree unlock " + word + then + ")?(?:" + git + " clean -f --(?: " + word + ")+" + then + ")?" +
			git + " worktree remove " + word
	}
	return regexp.MustCompile("^(?:" + form(host.POSIXWordPattern, " && ") + "|" + form(host.PowerShellWordPattern, "; ") + ")$")
})

// IsRemoveCommand reports whether a command has exactly the form that sweep gives to the removal of a worktree.
func IsRemoveCommand(command string) bool {
	return removePattern().MatchString(command) && !strings.Contains(command, "\n")
}
