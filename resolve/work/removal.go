package work

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"sweep/resolve/git"
	"sweep/resolve/host/proc"
)

// A Removal says how to remove a worktree, and what that deletes.
type Removal struct {
	Command string
	Deletes []string // the paths that git does not track; a folder's ends in a slash
}

// judgeRemoval proves that removing a merged worktree loses nothing, or says what keeps it. Removing one deletes files.
func (r *Repositories) judgeRemoval(b *Branch, all []git.Checkout, settled time.Time) {
	if b.Status != Merged || b.HasRecentStash || !git.IsLinked(b.Worktree) {
		return
	}
	var deleted deletion
	var err error
	if b.WhyKept = r.keptByUse(*b, all); b.WhyKept == "" {
		b.WhyKept, err = r.keptByContent(*b, settled)
	}
	if b.WhyKept == "" && err == nil {
		deleted, err = r.deletionOf(b.Worktree)
	}
	switch {
	case err != nil:
		b.Status, b.WhyUnknown = Unknown, err.Error()
	case deleted.lost != "":
		b.WhyKept = deleted.lost + ", which would go with it"
	case b.WhyKept == "":
		b.Removal = &Removal{Command: r.removeCommand(b.Worktree), Deletes: deleted.paths}
	}
}

// keptByUse looks at what needs no git.
func (r *Repositories) keptByUse(b Branch, all []git.Checkout) string {
	h := r.git
	status, _ := h.Status(b.Worktree) // it answered, for the branch is merged
	isWithin := func(other git.Checkout) bool {
		_, within := h.Rel(b.Worktree.Worktree, other.Worktree)
		return within
	}
	switch processes := h.ProcessesIn(b.Worktree.Worktree); {
	case b.IsDefault:
		return "it is on the default branch"
	case r.isNamedLikeDefault(b):
		return "it is named like a default branch, so it is meant to stay"
	case status.Unfinished != "":
		return status.Unfinished
	case r.isLocked(b.Worktree):
		return "it is locked"
	case slices.ContainsFunc(all, isWithin):
		return "another worktree lies within it"
	case len(processes) > 0:
		return fmt.Sprintf("%s (pid %d) runs in it", processes[0].Comm, processes[0].PID)
	case h.WhyProcessesHidden() != "":
		return "a process may run in it: " + h.WhyProcessesHidden()
	}
	return ""
}

// isNamedLikeDefault knows a standing worktree, such as the folder "main" beside a bare repository, whatever branch it is on today.
func (r *Repositories) isNamedLikeDefault(b Branch) bool {
	repo := r.repositoryOf(b.Repository) // its defaults were read for the branch's status, and do not change
	return slices.ContainsFunc([]string{b.Name, path.Base(b.Worktree.Worktree)}, func(name string) bool {
		return slices.Contains(usualDefaults, name) || repo.isDefault(name)
	})
}

func (r *Repositories) keptByContent(b Branch, settled time.Time) (string, error) {
	var moves []git.ReflogEntry
	repo := r.repositoryOf(b.Repository)
	err := repo.use(func() { moves = repo.reflog(b.Worktree.HeadRef()) })
	moved := r.git.HeadModifiedAt(b.Worktree) // a reflog expires
	if len(moves) > 0 {
		moved = moves[len(moves)-1].At
	}
	if err != nil || moved.IsZero() || moved.After(settled) {
		return "it was in use lately", err
	}
	index, err := r.git.Index(b.Worktree)
	switch {
	case err != nil:
		return "", err
	case len(index.Submodules) > 0:
		return "the repository of a submodule would go with it", nil
	case len(index.HiddenFromStatus) > 0:
		return "git is told to overlook changes to " + index.HiddenFromStatus[0], nil
	}
	return r.keptByReflog(b, moves)
}

// keptByReflog looks for a commit that only the worktree's reflog or its own refs have. Both go with the worktree.
func (r *Repositories) keptByReflog(b Branch, moves []git.ReflogEntry) (kept string, err error) {
	history := r.git.History(b.Worktree)
	commits, err := history.Unreferenced(leftBehind(moves))
	tips := tipsOf(commits)
	if len(tips) == 0 {
		return "", err
	}
	inBranchReflogs, err := history.InBranchReflogs()
	repo := r.repositoryOf(b.Repository)
	err = cmp.Or(err, repo.use(func() {
		for _, c := range tips {
			if !slices.Contains(inBranchReflogs, c.Hash) && repo.locate(c.Hash).where == Unpushed {
				kept = "its commit " + c.Hash[:7] + " is on no branch, and would be lost with it"
			}
		}
	}))
	return kept, err
}

// leftBehind lists the commits that HEAD last moved away from by a checkout or a reset. An amend or a rebase makes a commit again.
func leftBehind(moves []git.ReflogEntry) (hashes []string) {
	lastMoveFrom := map[string]string{}
	for i := 1; i < len(moves); i++ {
		if moves[i].Hash != moves[i-1].Hash {
			lastMoveFrom[moves[i-1].Hash] = moves[i].Action()
		}
	}
	for _, hash := range slices.Sorted(maps.Keys(lastMoveFrom)) {
		if action := lastMoveFrom[hash]; !strings.HasPrefix(action, "commit") && !strings.HasSuffix(action, ")") {
			hashes = append(hashes, hash)
		}
	}
	return hashes
}

// tipsOf returns those of some commits that are no parent of another.
func tipsOf(commits []git.Commit) []git.Commit {
	isParent := map[string]bool{}
	for _, c := range commits {
		for _, parent := range c.Parents {
			isParent[parent] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(commits), func(c git.Commit) bool { return isParent[c.Hash] })
}

// isLocked reports whether a worktree has a lock, other than that of an agent which is provably gone. An agent's lock stays when it is killed.
func (r *Repositories) isLocked(c git.Checkout) bool {
	reason, locked := r.git.LockReason(c)
	if !locked {
		return false
	}
	for _, pattern := range r.host.Agents.Locks {
		if found := regexp.MustCompile(pattern).FindStringSubmatch(reason); found != nil {
			return r.mayBeRunning(found[1], found[2])
		}
	}
	return true
}

// mayBeRunning reports whether the process with this pid and start may still exist.
func (r *Repositories) mayBeRunning(pid, start string) bool {
	number, _ := strconv.Atoi(pid) // one that is out of range is no process's
	process, err := r.host.Process(number)
	if err != nil {
		return !errors.Is(err, proc.ErrGone)
	}
	same, known := process.StartedAs(start)
	return same || !known
}
