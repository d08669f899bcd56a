package git

import (
	"strings"

	"sweep/resolve/host"
)

// An Index is what a worktree's index contains that its status hides.
type Index struct {
	Submodules       []Checkout // those that are checked out
	HiddenFromStatus []string   // files on disk that are marked skip-worktree or assume-unchanged
}

// HasSubmodules reports whether a worktree declares any.
func (g *Client) HasSubmodules(c Checkout) bool {
	return g.Exists(host.Join(c.Worktree, ".gitmodules"))
}

// Index reads a worktree's index, once.
func (g *Client) Index(c Checkout) (Index, error) {
	return g.indexes.Try(c.Worktree, func() (Index, error) {
		var found Index
		out, err := g.listIndex(c)
		for entry := range strings.SplitSeq(out, "\x00") {
			_, name, ok := strings.Cut(entry, "\t")
			switch {
			case !ok:
			case strings.HasPrefix(entry[1:], " 160000 "):
				if submodule, ok := g.checkoutAt(host.Join(c.Worktree, name)); ok {
					found.Submodules = append(found.Submodules, submodule)
				}
			case entry[0] != 'H' && entry[0] != 'M' && g.isOnDisk(c.Worktree+"/"+name):
				found.HiddenFromStatus = append(found.HiddenFromStatus, name)
			}
		}
		return found, err
	})
}

// listIndex returns the entries of a worktree's index, each as "TAG MODE BLOB STAGE<tab>NAME<nul>".
func (g *Client) listIndex(c Checkout) (string, error) {
	args := []string{"ls-files", "-v", "--stage", "-z"}
	if !g.hasSparseIndex(c) {
		return g.runWithIndex(c, args...)
	}
	return g.answers.Try("index "+c.Worktree, func() (string, error) {
		return g.runWithIndex(c, append(args, "--sparse")...)
	})
}

// isOnDisk spares a look at each of the many files that a sparse checkout leaves out with their folder.
func (g *Client) isOnDisk(file string) bool {
	return g.folderError(file[:strings.LastIndexByte(file, '/')]) == nil && g.Exists(file)
}
