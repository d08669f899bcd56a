package host

import (
	"slices"
	"strings"
	"time"
)

// Worktrees lists the worktrees of a checkout's repository that are on disk, the main one first. A bare repository has no main one.
func (h *Host) Worktrees(c Checkout) (list []Checkout, err error) {
	folders := []string{c.Repo}
	linked, err := h.ReadDir(Join(c.commonDir, "worktrees"))
	for _, gitDir := range linked {
		if link := h.Text(Join(gitDir, "gitdir")); link != "" {
			folders = append(folders, Parent(relativeTo(gitDir, link)))
		}
	}
	for _, dir := range folders {
		tree := h.Locate(dir, "")
		if h.Same(tree.Worktree, dir) && tree.Real() && h.RepositoryKey(tree) == h.RepositoryKey(c) && !h.isBare(tree) {
			list = append(list, tree)
		}
	}
	if !slices.ContainsFunc(list, func(tree Checkout) bool { return h.Same(tree.Worktree, c.Worktree) }) && !h.isBare(c) {
		list = append(list, c) // it was moved, and git was not told
	}
	return list, err
}

// isBare reports whether a folder only points at a bare repository, as one does that holds a worktree for each branch.
func (h *Host) isBare(c Checkout) bool {
	return !IsLinked(c) && strings.Contains(h.Text(Join(c.commonDir, "config")), "bare = true")
}

// HasWorktreeOn reports whether any worktree of a repository has a branch checked out, or may have.
func (h *Host) HasWorktreeOn(c Checkout, branch string) bool {
	trees, _ := h.Worktrees(c) // what cannot be listed is not seen to have it
	return slices.ContainsFunc(trees, func(tree Checkout) bool {
		isUnknown := strings.HasSuffix(h.Text(Join(tree.gitDir, "HEAD")), "/.invalid")
		return isUnknown || tree.Branch == strings.TrimPrefix(branch, "refs/heads/")
	})
}

// Lock returns the reason for which a linked worktree is locked, and false if it is not.
func (h *Host) Lock(c Checkout) (reason string, locked bool) {
	file := Join(c.gitDir, "locked")
	_, err := h.Stat(file)
	return h.Text(file), !IsMissing(err)
}

// HeadWritten returns when the files that keep a worktree's HEAD were last written, or zero.
func (h *Host) HeadWritten(c Checkout) time.Time {
	times := []time.Time{h.Modified(Join(c.gitDir, "HEAD")), h.Modified(Join(c.gitDir, "logs", "HEAD")), h.Modified(Join(c.gitDir, "reftable"))}
	return slices.MaxFunc(times, time.Time.Compare)
}
