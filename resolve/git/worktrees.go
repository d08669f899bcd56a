package git

import (
	"slices"
	"strings"
	"time"

	"sweep/resolve/host"
)

// Worktrees lists the worktrees of a checkout's repository that are on disk, the main one first. A bare repository has no main one.
func (g *Client) Worktrees(c Checkout) (list []Checkout, err error) {
	linked, err := g.linkedWorktrees(c)
	for _, recorded := range append([]Checkout{{Worktree: c.Repo}}, linked...) {
		if tree := g.Locate(recorded.Worktree, ""); g.isWorktreeOf(c, tree, recorded.Worktree) && !g.isBare(tree) {
			list = append(list, tree)
		}
	}
	if !slices.ContainsFunc(list, func(tree Checkout) bool { return g.SamePath(tree.Worktree, c.Worktree) }) && !g.isBare(c) {
		list = append(list, c) // it was moved, and git was not told
	}
	return list, err
}

// A BrokenWorktree is one that its repository has a record of, and whose folder is gone or no longer leads back to the repository.
type BrokenWorktree struct {
	Checkout
	HeadRef    string
	IsDetached bool
}

// BrokenWorktrees lists those of a checkout's repository. Worktrees reports a failure to list them.
func (g *Client) BrokenWorktrees(c Checkout) (list []BrokenWorktree) {
	linked, _ := g.linkedWorktrees(c)
	for _, recorded := range linked {
		if g.isWorktreeOf(c, g.Locate(recorded.Worktree, ""), recorded.Worktree) || recorded.gitDir == c.gitDir {
			continue
		}
		head, isGone := g.ReadText(host.Join(recorded.gitDir, "HEAD")), !g.Exists(host.Join(recorded.Worktree, ".git"))
		broken := BrokenWorktree{HeadRef: recorded.HeadRef(), IsDetached: !strings.HasPrefix(head, "ref: ") || strings.HasSuffix(head, reftableHead)}
		broken.Checkout = Checkout{Repo: c.Repo, Worktree: recorded.Worktree, Gone: isGone, Unregistered: !isGone}
		if isGone || !g.Exists(g.Locate(recorded.Worktree, "").gitDir) { // else it is another repository's now
			list = append(list, broken)
		}
	}
	return list
}

// linkedWorktrees lists the folders that a repository has recorded as its linked worktrees.
func (g *Client) linkedWorktrees(c Checkout) (list []Checkout, err error) {
	gitDirs, err := g.ReadDir(host.Join(c.commonDir, "worktrees"))
	for _, gitDir := range gitDirs {
		if link := g.ReadText(host.Join(gitDir, "gitdir")); link != "" {
			list = append(list, Checkout{Worktree: host.Parent(host.Resolve(gitDir, link)), gitDir: gitDir, commonDir: c.commonDir})
		}
	}
	return list, err
}

// isWorktreeOf reports whether what was found at a folder is a worktree of c's repository, with that folder as its top.
func (g *Client) isWorktreeOf(c, found Checkout, folder string) bool {
	return g.SamePath(found.Worktree, folder) && found.OnDisk() && g.RepositoryKey(found) == g.RepositoryKey(c)
}

// isBare reports whether a folder only points at a bare repository, such as the folder that has a .bare and a worktree for each branch in it.
func (g *Client) isBare(c Checkout) bool { return !IsLinked(c) && g.IsBareRepository(c) }

// IsBareRepository reports whether a checkout's repository has no main worktree.
func (g *Client) IsBareRepository(c Checkout) bool {
	saysSo := func(file string) bool {
		return strings.Contains(g.ReadText(host.Join(c.commonDir, file)), "bare = true")
	}
	return saysSo("config") || saysSo("config.worktree")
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
