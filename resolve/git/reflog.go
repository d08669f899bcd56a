package git

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"
)

// A ReflogEntry is one move of a ref.
type ReflogEntry struct {
	Hash    string // where the ref then stood
	At      time.Time
	Message string // as in "commit (amend): Round totals"
	ByEmail string // of who moved it. Like that of the author, it is only compared, and never printed.

	Subject, AuthorEmail string // of that commit
}

// Action is the command that made a move, as in "commit (amend)" or "pull --rebase (pick)".
func (e ReflogEntry) Action() string {
	action, _, _ := strings.Cut(e.Message, ": ")
	return action
}

// HeadRef is the name by which every worktree of a repository knows the HEAD of this one.
func (c Checkout) HeadRef() string {
	if IsLinked(c) {
		return "worktrees/" + path.Base(c.gitDir) + "/HEAD"
	}
	return "main-worktree/HEAD"
}

// Reflogs returns the moves of each of these refs, oldest first.
func (h History) Reflogs(refs []string) (map[string][]ReflogEntry, error) {
	reflogs := map[string][]ReflogEntry{}
	for batch := range slices.Chunk(refs, maxArguments) {
		flags := []string{"--walk-reflogs", "--ignore-missing", "--date=unix", "--format=%H%x00%gD%x00%gs%x00%ge%x00%s%x00%ae", "--no-color", "--encoding=UTF-8"}
		out, err := h.git.runWithoutIndex(h.checkout, slices.Concat([]string{"log"}, flags, batch, []string{"--"})...)
		if err != nil {
			return nil, err
		}
		for _, line := range slices.Backward(strings.Split(out, "\n")) {
			if f := strings.Split(strings.TrimSuffix(line, "\r"), "\x00"); len(f) == 6 {
				ref, seconds, _ := strings.Cut(strings.TrimSuffix(f[1], "}"), "@{")
				reflogs[ref] = append(reflogs[ref], ReflogEntry{Hash: f[0], At: fromUnix(seconds), Message: f[2], ByEmail: f[3], Subject: f[4], AuthorEmail: f[5]})
			}
		}
	}
	return reflogs, nil
}

// BeforeReflog returns where a ref stood before the oldest entry of its reflog, or nothing if that entry created it.
func (h History) BeforeReflog(ref string, entries int) (string, error) {
	out, err := h.git.runWithoutIndex(h.checkout, "rev-parse", "--quiet", "--verify", fmt.Sprintf("%s@{%d}", ref, entries))
	if errors.Is(err, ErrTimeout) {
		return "", err
	}
	return strings.TrimSpace(out), nil
}

// InBranchReflogs lists the commits that the reflogs of the local branches name.
func (h History) InBranchReflogs() ([]string, error) {
	out, err := h.runCached("log", "--walk-reflogs", "--branches", "--format=%H", "--no-color", "--")
	return strings.Fields(out), err
}
