package landed

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"time"

	"sweep/resolve/internal/host"
	"sweep/resolve/internal/host/proc"
)

// judgeRemoval proves that removing a merged worktree loses nothing, or says what keeps it. Removing one deletes files.
func (r *Reading) judgeRemoval(b *Branch, all []host.Checkout, settled time.Time) {
	if b.Status != Merged || !host.IsLinked(b.Worktree) {
		return
	}
	var err error
	if b.Kept = r.keptByUse(*b, all); b.Kept == "" {
		b.Kept, err = r.keptByContent(*b, settled)
	}
	if err != nil {
		b.Status, b.Failure = Unknown, err.Error()
	}
	b.Removable = b.Kept == "" && err == nil
}

// keptByUse looks at what needs no git.
func (r *Reading) keptByUse(b Branch, all []host.Checkout) string {
	h := r.host
	status, _ := h.Status(b.Worktree) // it answered, for the branch is merged
	isWithin := func(other host.Checkout) bool {
		_, within := h.Rel(b.Worktree.Worktree, other.Worktree)
		return within
	}
	switch processes := h.ProcessesIn(b.Worktree.Worktree); {
	case b.IsDefault:
		return "it is on the default branch"
	case status.Unfinished != "":
		return status.Unfinished
	case r.isLocked(b.Worktree):
		return "it is locked"
	case slices.ContainsFunc(all, isWithin):
		return "another worktree lies within it"
	case len(processes) > 0:
		return fmt.Sprintf("%s (pid %d) runs in it", processes[0].Comm, processes[0].PID)
	case h.WhyHidden() != "":
		return "a process may run in it: " + h.WhyHidden()
	}
	return ""
}

func (r *Reading) keptByContent(b Branch, settled time.Time) (string, error) {
	moves, err := r.host.History(b.Worktree).Reflog("HEAD", 1)
	moved := r.host.HeadWritten(b.Worktree) // a reflog expires
	if len(moves) > 0 {
		moved = moves[0].At
	}
	if err != nil || moved.IsZero() || moved.After(settled) {
		return "it was in use lately", err
	}
	index, err := r.host.Index(b.Worktree)
	switch {
	case err != nil:
		return "", err
	case len(index.Submodules) > 0:
		return "the repository of a submodule would go with it", nil
	case len(index.Overlooked) > 0:
		return "git is told to overlook changes to " + index.Overlooked[0], nil
	}
	name, err := r.ignoredThatMatters(b.Worktree)
	if name != "" {
		return "git ignores " + name + ", which would go with it", err
	}
	return "", err
}

// agentsLock is the reason that Claude Code gives. Its lock stays when it is killed.
var agentsLock = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^claude (?:session|agent) .*\(pid (\d+)(?: start (.+))?\)$`)
})

// isLocked reports whether a worktree has a lock, other than that of an agent which is provably gone.
func (r *Reading) isLocked(c host.Checkout) bool {
	reason, locked := r.host.Lock(c)
	found := agentsLock().FindStringSubmatch(reason)
	if found == nil {
		return locked
	}
	pid, _ := strconv.Atoi(found[1]) // one that is out of range is no process's
	process, err := r.host.Process(pid)
	if err != nil {
		return !errors.Is(err, proc.ErrGone)
	}
	same, known := process.StartedAs(found[2])
	return same || !known
}
