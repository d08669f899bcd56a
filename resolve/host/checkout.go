package host

import (
	"path"
	"strings"
)

// A Checkout is the git worktree that a folder lies in.
type Checkout struct {
	Repo     string // the main repository's folder; empty outside a repository
	Worktree string
	Branch   string
	Gone     bool // the folder no longer exists

	gitDir, commonDir string
}

// Name is the repository's name: its folder's.
func (c Checkout) Name() string {
	if c.Repo == "" {
		return ""
	}
	return strings.TrimSuffix(path.Base(Clean(c.Repo)), ".git")
}

// Real reports whether the checkout was found on disk, and not only named by a transcript.
func (c Checkout) Real() bool { return c.gitDir != "" }

// IsLinked reports whether a checkout is a worktree beside the main one, which tends to be removed with its session.
func IsLinked(c Checkout) bool { return c.gitDir != c.commonDir }

// nestedWorktree splits a path that lies in a worktree which an agent made within
// its repository, as in REPO/.TOOL/worktrees/NAME. It works after the worktree is gone.
func nestedWorktree(name string) (repo, worktree string, ok bool) {
	before, after, found := strings.Cut(name, "/worktrees/")
	first, _, _ := strings.Cut(after, "/")
	return Parent(before), before + "/worktrees/" + first, found && strings.HasPrefix(path.Base(before), ".")
}

// RemovedWorktree returns such a worktree if a path lay in it, and it is gone.
func (h *Host) RemovedWorktree(name string) (Checkout, bool) {
	repo, worktree, ok := nestedWorktree(name)
	return Checkout{Repo: repo, Worktree: worktree, Gone: true}, ok && h.folderError(worktree) != nil
}

// Locate finds a folder's checkout from the .git files as they are now. Where
// there are none, it believes the branch that a transcript recorded.
func (h *Host) Locate(dir, recordedBranch string) Checkout {
	if dir == "" {
		return Checkout{}
	}
	dir = h.RealPath(dir)
	err := h.folderError(dir)
	above := h.enclosing(dir)
	if err == nil && above.Real() {
		return above
	}
	c := Checkout{Worktree: dir, Branch: recordedBranch, Gone: IsMissing(err)}
	switch repo, _, nested := nestedWorktree(dir); {
	case c.Gone && above.Real():
		c.Repo = above.Repo
	case nested && !h.Same(repo, h.Home):
		c.Repo = repo
	case recordedBranch != "":
		c.Repo = dir
	}
	return c
}

// folderError says why a folder cannot be seen, or nothing.
func (h *Host) folderError(dir string) error {
	return h.folders.get(dir, func() error {
		_, err := h.Stat(dir)
		return err
	})
}

// Holder returns the checkout that a file lies in, or would if it still existed.
func (h *Host) Holder(file string) Checkout { return h.enclosing(h.RealPath(Parent(Clean(file)))) }

// enclosing returns one value for all the spellings of a folder.
func (h *Host) enclosing(dir string) Checkout {
	const longestPath = 4096
	if !IsAbs(dir) || len(dir) > longestPath {
		return Checkout{}
	}
	return h.places.get(h.Key(dir), func() Checkout {
		if c, ok := h.checkoutAt(dir); ok || h.Key(Parent(dir)) == h.Key(dir) {
			return c
		}
		return h.enclosing(Parent(dir))
	})
}

func (h *Host) checkoutAt(dir string) (Checkout, bool) {
	c := Checkout{Repo: dir, Worktree: dir, gitDir: Join(dir, ".git")}
	info, err := h.Stat(c.gitDir)
	if err != nil {
		return Checkout{}, false
	}
	if !info.IsDir() {
		c.gitDir = relativeTo(dir, strings.TrimPrefix(h.Text(c.gitDir), "gitdir: "))
	}
	c.gitDir = h.RealPath(c.gitDir)
	head := h.Text(Join(c.gitDir, "HEAD"))
	if _, err := h.Stat(Join(c.gitDir, "HEAD")); IsMissing(err) && info.IsDir() { // one that cannot be opened is still a repository
		return Checkout{}, false
	}
	// The reftable format keeps only a placeholder here.
	if branch, ok := strings.CutPrefix(head, "ref: refs/heads/"); ok && branch != ".invalid" {
		c.Branch = branch
	}
	c.commonDir = h.RealPath(relativeTo(c.gitDir, h.Text(Join(c.gitDir, "commondir"))))
	if IsLinked(c) {
		c.Repo = c.commonDir
		if strings.HasPrefix(path.Base(c.Repo), ".") { // .git, or a bare repository's .bare
			c.Repo = Parent(c.Repo)
		}
	}
	return c, true
}

// HasRemote reports whether a checkout on disk belongs to a repository that has, or may have, a remote.
func (h *Host) HasRemote(c Checkout) bool {
	if !c.Real() {
		return false
	}
	config := h.configs.get(c.commonDir, func() string { return h.Text(Join(c.commonDir, "config")) })
	remotes, _ := h.ReadDir(Join(c.commonDir, "refs", "remotes")) // a folder that cannot be read fails git too
	return strings.Contains(config, "[remote ") || strings.Contains(config, "[include") || len(remotes) > 0
}

// Superproject returns the checkout of which c is a submodule.
func (h *Host) Superproject(c Checkout) (Checkout, bool) {
	above := h.Holder(c.Worktree)
	return above, above.Real() && strings.Contains(c.gitDir, "/modules/") && !IsLinked(c)
}

// RepositoryKey is equal for all the worktrees of one repository.
func (h *Host) RepositoryKey(c Checkout) string { return h.Key(c.commonDir) }

func relativeTo(base, name string) string {
	if IsAbs(name) {
		return Clean(name)
	}
	return Join(base, name)
}
