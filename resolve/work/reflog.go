package work

import (
	"slices"
	"strings"
	"time"

	"sweep/resolve/git"
)

// This file reads the messages of reflogs. It asks git nothing.

// makesCommit reports whether a move made the commit that it went to.
func makesCommit(m git.ReflogEntry) bool {
	action, rest, _ := strings.Cut(m.Message, ": ")
	command, _, _ := strings.Cut(action, " ")
	switch {
	case slices.Contains([]string{"", "checkout", "reset", "branch", "Branch", "clone", "fetch", "update"}, command):
		return false
	case strings.HasSuffix(action, "(start)"), strings.HasPrefix(rest, "returning to "), strings.HasPrefix(rest, "Fast-forward"):
		return false
	}
	return !strings.HasSuffix(rest, " onto "+m.Hash) // a rebase that ends where it began
}

// commitsFiles reports whether a move committed what was on disk. A rebase's pick or a clean merge only replays commits.
func commitsFiles(m git.ReflogEntry) bool {
	return strings.HasPrefix(m.Message, "commit") || strings.HasSuffix(m.Action(), "(continue)")
}

// mayRewrite reports whether a move is an amend, a reset, or the start or the end of a rebase.
func mayRewrite(m git.ReflogEntry) bool {
	return slices.ContainsFunc([]string{"reset", "(amend)", "(start)", "(finish)"}, func(end string) bool { return strings.HasSuffix(m.Action(), end) })
}

// A rewrite is a move of a ref that left a commit behind.
type rewrite struct {
	at time.Time
	// made are the moves that may have taken over its change, up to where the ref then stood. A rebase can also skip it.
	made []git.ReflogEntry
}

// lastRewrite finds the last amend, rebase or reset after which a ref no longer had a commit.
func lastRewrite(moves []git.ReflogEntry, hasIt func(tip string) bool) (last rewrite) {
	for i := 1; i < len(moves); i++ {
		if !mayRewrite(moves[i]) || !hasIt(moves[i-1].Hash) || hasIt(moves[i].Hash) {
			continue
		}
		first, end := i, i
		switch action := moves[i].Action(); {
		case strings.HasSuffix(action, "(start)"):
			steps := slices.IndexFunc(moves[i:], func(m git.ReflogEntry) bool {
				return strings.Contains(m.Message, "(finish): ") || strings.Contains(m.Message, "(abort): ")
			})
			if steps < 0 || hasIt(moves[i+steps].Hash) {
				continue
			}
			first, end = i+1, i+steps
		case action == "reset":
			first++
			if i+1 < len(moves) && strings.HasPrefix(moves[i+1].Message, "commit") { // with a soft reset, that is a squash
				end++
			}
		}
		last = rewrite{at: moves[i].At, made: moves[first : end+1]}
	}
	return last
}

// branchAt returns the branch that a worktree was on when a commit was made, if a checkout before or after that tells.
func branchAt(moves []git.ReflogEntry, hash string, at time.Time) (branch string) {
	isPast := false
	for _, m := range moves {
		isPast = isPast || m.Hash == hash || m.At.After(at)
		rest, isCheckout := strings.CutPrefix(m.Message, "checkout: moving from ")
		from, to, _ := strings.Cut(rest, " to ")
		switch {
		case !isCheckout:
		case isPast:
			return unlessDetached(from)
		default:
			branch = to
		}
	}
	return unlessDetached(branch)
}

// unlessDetached returns the name that a reflog gives a checkout, unless that is a commit's.
func unlessDetached(name string) string {
	isHash := len(name) >= 7 && strings.Trim(name, "0123456789abcdef") == ""
	if isHash || strings.HasPrefix(name, "HEAD") {
		return ""
	}
	return name
}

// branchOfStash reads "WIP on BRANCH: …" and "On BRANCH: …". An autostash, and one on a detached HEAD, name none.
func branchOfStash(stash git.ReflogEntry) string {
	branch, isNamed := strings.CutPrefix(strings.Replace(stash.Action(), "WIP on ", "On ", 1), "On ")
	if !isNamed || branch == "(no branch)" {
		return ""
	}
	return branch
}

// fetchedBy returns the commit that a move took from a remote, or nothing.
func fetchedBy(m git.ReflogEntry) string {
	command := strings.Fields(m.Action() + " -")
	_, onto, isRebase := strings.Cut(m.Message, " onto ")
	_, from, _ := strings.Cut(m.Message, "branch: Created from ")
	isOfRemoteBranch := strings.HasPrefix(from, remotePrefix) || strings.HasPrefix(from, "origin/")
	isOfFetchHead := m.Action() == "merge "+m.Hash // git logs the hash in place of that name
	switch {
	case slices.Contains(command, "."): // it came from this very repository
		return ""
	case command[0] == "pull" && isRebase:
		return onto
	case makesCommit(m):
		return ""
	case slices.Contains([]string{"fetch", "pull", "clone"}, command[0]), strings.HasSuffix(m.Message, " FETCH_HEAD"):
		return m.Hash
	case (isOfRemoteBranch || isOfFetchHead) && !strings.EqualFold(m.AuthorEmail, m.ByEmail): // a colleague's, which the remote may have deleted since
		return m.Hash
	}
	return ""
}
