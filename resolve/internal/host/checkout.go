package host

import (
	"cmp"
	"path"
	"path/filepath"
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
	return strings.TrimSuffix(path.Base(strings.ReplaceAll(c.Repo, `\`, "/")), ".git")
}

// Real reports whether the checkout was found on disk, and not only named by a transcript.
func (c Checkout) Real() bool { return c.gitDir != "" }

// Locate finds a folder's checkout from the .git files as they are now. Where
// there are none, it believes the branch that a transcript recorded.
func (s *Host) Locate(dir, recordedBranch string) Checkout {
	if dir == "" {
		return Checkout{}
	}
	_, err := s.Stat(dir)
	if c := s.enclosing(dir); err == nil && c.Real() {
		return c
	}
	c := Checkout{Worktree: dir, Branch: recordedBranch, Gone: IsMissing(err)}
	repo, _, nested := strings.Cut(strings.ReplaceAll(dir, `\`, "/"), "/.claude/worktrees/")
	if recordedBranch != "" || nested {
		c.Repo = repo
	}
	if above := s.enclosing(dir); c.Gone && above.Real() {
		c.Repo = above.Repo
	}
	return c
}

// Holder returns the checkout that a file lies in, or would if it still existed.
func (s *Host) Holder(file string) Checkout { return s.enclosing(filepath.Dir(file)) }

func (s *Host) enclosing(dir string) Checkout {
	const longestPath = 4096
	if !filepath.IsAbs(dir) && !path.IsAbs(dir) || len(dir) > longestPath {
		return Checkout{}
	}
	dir = filepath.Clean(dir)
	return s.places.Get(dir, func() Checkout {
		if c, ok := s.checkoutAt(dir); ok || filepath.Dir(dir) == dir {
			return c
		}
		return s.enclosing(filepath.Dir(dir))
	})
}

func (m Machine) checkoutAt(dir string) (Checkout, bool) {
	relativeTo := func(base, name string) string {
		if filepath.IsAbs(name) {
			return filepath.Clean(name)
		}
		return filepath.Join(base, name)
	}
	c := Checkout{Repo: dir, Worktree: dir, gitDir: filepath.Join(dir, ".git")}
	info, err := m.Stat(c.gitDir)
	if err != nil {
		return Checkout{}, false
	}
	if !info.IsDir() {
		c.gitDir = relativeTo(dir, strings.TrimPrefix(m.Text(c.gitDir), "gitdir: "))
	}
	head := m.Text(filepath.Join(c.gitDir, "HEAD"))
	if head == "" && info.IsDir() {
		return Checkout{}, false
	}
	// The reftable format keeps only a placeholder here.
	if branch, ok := strings.CutPrefix(head, "ref: refs/heads/"); ok && branch != ".invalid" {
		c.Branch = branch
	}
	common := m.Text(filepath.Join(c.gitDir, "commondir"))
	c.commonDir = relativeTo(c.gitDir, cmp.Or(common, "."))
	if common != "" {
		c.Repo = c.commonDir
		if strings.HasPrefix(filepath.Base(c.Repo), ".") { // .git, or a bare repository's .bare
			c.Repo = filepath.Dir(c.Repo)
		}
	}
	return c, true
}

// HasWorktreeOn reports whether any worktree of a repository has a branch checked out.
func (m Machine) HasWorktreeOn(c Checkout, branch string) bool {
	linked, _ := m.ReadDir(filepath.Join(c.commonDir, "worktrees"))
	for _, gitDir := range append(linked, c.commonDir) {
		head := m.Text(filepath.Join(gitDir, "HEAD"))
		exists := gitDir == c.commonDir || m.Exists(m.Text(filepath.Join(gitDir, "gitdir")))
		if exists && (head == "ref: refs/heads/"+strings.TrimPrefix(branch, "refs/heads/") || strings.HasSuffix(head, "/.invalid")) {
			return true
		}
	}
	return false
}
