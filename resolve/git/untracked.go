package git

import (
	"path"
	"slices"
	"strings"

	"sweep/resolve/host"
)

// litter are the names of the files that a file manager leaves in any folder.
var litter = []string{".DS_Store", "Thumbs.db", "desktop.ini", ".directory"}

// IsBookkeeping reports whether a file of a checkout is one that an agent or a file manager keeps for itself.
func (g *Client) IsBookkeeping(name string) bool {
	return slices.Contains(litter, path.Base(name)) || host.MatchesAny(g.Agents.Bookkeeping, name)
}

// isNoWork reports whether an untracked file of a checkout is nothing that anyone would commit.
func (g *Client) isNoWork(c Checkout, name string) bool {
	return g.IsBookkeeping(name) || g.isNestedWorktree(c, name) || g.linksToIgnoredFolder(c, name)
}

func (g *Client) isNestedWorktree(c Checkout, name string) bool {
	if !strings.HasSuffix(name, "/") {
		return false
	}
	nested, ok := g.checkoutAt(host.Join(c.Worktree, name))
	return ok && IsLinked(nested)
}

// linksToIgnoredFolder knows the link by which a worktree shares a folder such as node_modules with another checkout
// of its repository. A pattern that ends in a slash ignores the folder, and not the link.
func (g *Client) linksToIgnoredFolder(c Checkout, name string) bool {
	target, isLink := g.LinkTarget(host.Join(c.Worktree, name))
	if !isLink {
		return false
	}
	other := g.CheckoutOfFile(target)
	if other.Worktree == c.Worktree || g.RepositoryKey(other) != g.RepositoryKey(c) {
		return false
	}
	folder, _ := g.Rel(other.Worktree, g.RealEntry(target))
	ignored, _ := g.Ignored(other) // without an answer, the link counts as work
	return slices.ContainsFunc(ignored, func(entry string) bool {
		ignoresItself := entry == folder+"/.gitignore"
		return ignoresItself || strings.HasSuffix(entry, "/") && strings.HasPrefix(folder+"/", entry)
	})
}
