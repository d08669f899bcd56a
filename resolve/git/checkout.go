package git

import (
	"cmp"
	"path"
	"strings"

	"sweep/resolve/host"
)

// reftableHead ends the placeholder that the HEAD file has under the reftable format, in place of a branch.
const reftableHead = "/.invalid"

// A Checkout is the git worktree that a folder lies in.
type Checkout struct {
	Repo     string // the main repository's folder; empty outside a repository
	Worktree string
	Branch   string
	Gone     bool // the folder no longer exists
	// Unregistered is set for a folder that was a worktree, and that git can no longer use.
	Unregistered bool

	gitDir, commonDir string
}

// Name is the repository's name: its folder's.
func (c Checkout) Name() string {
	if c.Repo == "" {
		return ""
	}
	return strings.TrimSuffix(path.Base(host.Clean(c.Repo)), ".git")
}

// OnDisk reports whether the checkout was found on disk, and not only named by a transcript.
func (c Checkout) OnDisk() bool { return c.gitDir != "" }

// IsLinked reports whether a checkout is a worktree beside the main one, which tends to be removed with its session.
func IsLinked(c Checkout) bool { return c.gitDir != c.commonDir }

// nestedWorktree splits a path that lies in a worktree which an agent made within
// its repository, as in REPO/.TOOL/worktrees/NAME. It works after the worktree is gone.
func nestedWorktree(name string) (repo, worktree string, ok bool) {
	before, after, found := strings.Cut(name, "/worktrees/")
	first, _, _ := strings.Cut(after, "/")
	return host.Parent(before), before + "/worktrees/" + first, found && strings.HasPrefix(path.Base(before), ".")
}

// RemovedWorktree returns such a worktree if a path lay in it, and it is gone.
func (g *Client) RemovedWorktree(name string) (Checkout, bool) {
	repo, worktree, ok := nestedWorktree(name)
	return Checkout{Repo: repo, Worktree: worktree, Gone: true}, ok && g.folderError(worktree) != nil
}

// Locate finds a folder's checkout from the .git files as they are now. Where
// there are none, it believes the branch that a transcript recorded.
func (g *Client) Locate(dir, recordedBranch string) Checkout {
	if dir == "" {
		return Checkout{}
	}
	dir = g.RealPath(dir)
	err := g.folderError(dir)
	above := g.checkoutAbove(dir)
	if err == nil && above.OnDisk() {
		return g.orUnregistered(above, dir)
	}
	c := Checkout{Worktree: dir, Branch: recordedBranch, Gone: host.IsMissing(err)}
	switch repo, _, nested := nestedWorktree(dir); {
	case c.Gone && above.OnDisk():
		c.Repo = above.Repo
	case nested && !g.SamePath(repo, g.Home):
		c.Repo = repo
	case recordedBranch != "":
		c.Repo = dir
	}
	return c
}

// folderError says why a folder cannot be seen, or nothing.
func (g *Client) folderError(dir string) error {
	return g.folders.Get(dir, func() error {
		_, err := g.Stat(dir)
		return err
	})
}

// CheckoutOfFile returns the checkout that a file lies in, or would if it still existed.
func (g *Client) CheckoutOfFile(file string) Checkout {
	dir := g.RealPath(host.Parent(host.Clean(file)))
	return g.orUnregistered(g.checkoutAbove(dir), dir)
}

// orUnregistered returns the checkout that a folder lies in, unless the folder is in an agent's worktree that git no longer knows.
// Its files are then none of that checkout's.
func (g *Client) orUnregistered(above Checkout, dir string) Checkout {
	repo, worktree, isNested := nestedWorktree(dir)
	if isNested && above.Worktree == repo && g.folderError(worktree) == nil && !g.SamePath(repo, g.Home) {
		return Checkout{Repo: above.Repo, Worktree: worktree, Unregistered: true}
	}
	return above
}

// checkoutAbove returns one value for all the spellings of a folder.
func (g *Client) checkoutAbove(dir string) Checkout {
	const longestPath = 4096
	if !host.IsAbs(dir) || len(dir) > longestPath {
		return Checkout{}
	}
	return g.checkouts.Get(g.PathKey(dir), func() Checkout {
		if c, ok := g.checkoutAt(dir); ok || g.PathKey(host.Parent(dir)) == g.PathKey(dir) {
			return c
		}
		return g.checkoutAbove(host.Parent(dir))
	})
}

func (g *Client) checkoutAt(dir string) (Checkout, bool) {
	c := Checkout{Repo: dir, Worktree: dir, gitDir: host.Join(dir, ".git")}
	info, err := g.Stat(c.gitDir)
	if err != nil {
		return Checkout{}, false
	}
	if !info.IsDir() {
		c.gitDir = host.Resolve(dir, strings.TrimPrefix(g.ReadText(c.gitDir), "gitdir: "))
	}
	c.gitDir = g.RealPath(c.gitDir)
	head := g.ReadText(host.Join(c.gitDir, "HEAD"))
	if _, err := g.Stat(host.Join(c.gitDir, "HEAD")); host.IsMissing(err) && info.IsDir() { // one that cannot be opened is still a repository
		return Checkout{}, false
	}
	if branch, ok := strings.CutPrefix(head, "ref: refs/heads/"); ok && !strings.HasSuffix(head, reftableHead) {
		c.Branch = branch
	} else {
		c.Branch = g.branchBeingRebased(c)
	}
	c.commonDir = g.RealPath(host.Resolve(c.gitDir, g.ReadText(host.Join(c.gitDir, "commondir"))))
	if IsLinked(c) {
		c.Repo = c.commonDir
		if strings.HasPrefix(path.Base(c.Repo), ".") { // .git, or a bare repository's .bare
			c.Repo = host.Parent(c.Repo)
		}
	}
	return c, true
}

// HasRemote reports whether a checkout on disk belongs to a repository that has, or may have, a remote.
func (g *Client) HasRemote(c Checkout) bool {
	if !c.OnDisk() {
		return false
	}
	config := g.configs.Get(c.commonDir, func() string { return g.ReadText(host.Join(c.commonDir, "config")) })
	remotes, _ := g.ReadDir(host.Join(c.commonDir, "refs", "remotes")) // a folder that cannot be read fails git too
	return strings.Contains(config, "[remote ") || strings.Contains(config, "[include") || len(remotes) > 0
}

// Superproject returns the checkout of which c is a submodule.
func (g *Client) Superproject(c Checkout) (Checkout, bool) {
	above := g.CheckoutOfFile(c.Worktree)
	return above, above.OnDisk() && strings.Contains(c.gitDir, "/modules/") && !IsLinked(c)
}

// RepositoryKey is equal for all the worktrees of one repository.
func (g *Client) RepositoryKey(c Checkout) string { return g.PathKey(c.commonDir) }

// branchBeingRebased returns the branch to which a detached HEAD goes back when its rebase is over, or nothing.
func (g *Client) branchBeingRebased(c Checkout) string {
	ref := cmp.Or(g.ReadText(host.Join(c.gitDir, "rebase-merge", "head-name")), g.ReadText(host.Join(c.gitDir, "rebase-apply", "head-name")))
	if branch, ok := strings.CutPrefix(ref, "refs/heads/"); ok {
		return branch
	}
	return ""
}
