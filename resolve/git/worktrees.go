package git

import (
	"slices"
	"strings"
	"time"

	"sweep/resolve/host"
)

// Worktrees lists the worktrees of a checkout's repository that are on disk, the main one first. A bare repository has no main one.
func (g *Client) Worktrees(c Checkout) (list []Checkout, err error) {
	folders := []string{c.Repo}
	linked, err := g.ReadDir(host.Join(c.commonDir, "worktrees"))
	for _, gitDir := range linked {
		if link := g.ReadText(host.Join(gitDir, "gitdir")); link != "" {
			folders = append(folders, host.Parent(host.Resolve(gitDir, link)))
		}
	}
	for _, dir := range folders {
		tree := g.Locate(dir, "")
		if g.SamePath(tree.Worktree, dir) && tree.OnDisk() && g.RepositoryKey(tree) == g.RepositoryKey(c) && !g.isBare(tree) {
			list = append(list, tree)
		}
	}
	if !slices.ContainsFunc(list, func(tree Checkout) bool { return g.SamePath(tree.Worktree, c.Worktree) }) && !g.isBare(c) {
		list = append(list, c) // it was moved, and git was not told
	}
	return list, err
}

// isBare reports whether a folder only points at a bare repository, such as the folder that has a .bare and a worktree for each branch in it.
func (g *Client) isBare(c Checkout) bool {
	return !IsLinked(c) && strings.Contains(g.ReadText(host.Join(c.commonDir, "config")), "bare = true")
}

// MayHaveWorktreeOn reports whether any worktree of a repository has a branch checked out, or may have.
func (g *Client) MayHaveWorktreeOn(c Checkout, branch string) bool {
	trees, _ := g.Worktrees(c) // worktrees that cannot be listed are passed over
	return slices.ContainsFunc(trees, func(tree Checkout) bool {
		isUnknown := strings.HasSuffix(g.ReadText(host.Join(tree.gitDir, "HEAD")), reftableHead)
		return isUnknown || tree.Branch == strings.TrimPrefix(branch, "refs/heads/")
	})
}

// LockReason returns the reason for which a linked worktree is locked, and false if it is not.
func (g *Client) LockReason(c Checkout) (reason string, locked bool) {
	file := host.Join(c.gitDir, "locked")
	_, err := g.Stat(file)
	return g.ReadText(file), !host.IsMissing(err)
}

// HeadModifiedAt returns when the files that keep a worktree's HEAD were last written, or zero.
func (g *Client) HeadModifiedAt(c Checkout) time.Time {
	times := []time.Time{g.Modified(host.Join(c.gitDir, "HEAD")), g.Modified(host.Join(c.gitDir, "logs", "HEAD")), g.Modified(host.Join(c.gitDir, "reftable"))}
	return slices.MaxFunc(times, time.Time.Compare)
}
