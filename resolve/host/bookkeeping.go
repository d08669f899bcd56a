package host

import (
	"path"
	"slices"
	"strings"
)

// litter are the names of the files that a file manager leaves in any folder.
var litter = []string{".DS_Store", "Thumbs.db", "desktop.ini", ".directory"}

// IsBookkeeping reports whether a file of a checkout is one that an agent or a file manager keeps for itself.
func (h *Host) IsBookkeeping(name string) bool {
	return slices.Contains(litter, path.Base(name)) || MatchesAny(h.Agents.Bookkeeping, name)
}

// MatchesAny reports whether a name matches one of these patterns of path.Match.
func MatchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := path.Match(pattern, name) // the patterns are sweep's own, and well-formed
		return matches
	})
}

// isNoWork reports whether an untracked file of a checkout is nothing that anyone would commit.
func (h *Host) isNoWork(c Checkout, name string) bool {
	return h.IsBookkeeping(name) || h.isNestedWorktree(c, name) || h.linksToIgnoredFolder(c, name)
}

func (h *Host) isNestedWorktree(c Checkout, name string) bool {
	if !strings.HasSuffix(name, "/") {
		return false
	}
	nested, ok := h.checkoutAt(Join(c.Worktree, name))
	return ok && IsLinked(nested)
}

// linksToIgnoredFolder knows the link by which a worktree shares a folder such as node_modules with another checkout
// of its repository. A pattern that ends in a slash ignores the folder, and not the link.
func (h *Host) linksToIgnoredFolder(c Checkout, name string) bool {
	target, isLink := h.LinkTarget(Join(c.Worktree, name))
	if !isLink {
		return false
	}
	other := h.Holder(target)
	if other.Worktree == c.Worktree || h.RepositoryKey(other) != h.RepositoryKey(c) {
		return false
	}
	folder, _ := h.Rel(other.Worktree, h.RealEntry(target))
	ignored, _ := h.Ignored(other) // without an answer, the link counts as work
	return slices.ContainsFunc(ignored, func(entry string) bool {
		ignoresItself := entry == folder+"/.gitignore"
		return ignoresItself || strings.HasSuffix(entry, "/") && strings.HasPrefix(folder+"/", entry)
	})
}
