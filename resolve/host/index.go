package host

import (
	"strings"
)

// An Index is what a worktree's index holds that its status hides.
type Index struct {
	Submodules []Checkout // those that are checked out
	Overlooked []string   // files on disk that are marked skip-worktree or assume-unchanged
}

type gitIndex struct {
	Index
	err error
}

// HasSubmodules reports whether a worktree declares any.
func (h *Host) HasSubmodules(c Checkout) bool { return h.Exists(Join(c.Worktree, ".gitmodules")) }

// Index reads a worktree's index, once.
func (h *Host) Index(c Checkout) (Index, error) {
	answer := h.git.indexes.get(c.Worktree, func() (found gitIndex) {
		var out string
		out, found.err = h.listIndex(c)
		for entry := range strings.SplitSeq(out, "\x00") {
			_, name, ok := strings.Cut(entry, "\t")
			switch {
			case !ok:
			case strings.HasPrefix(entry[1:], " 160000 "):
				if submodule, ok := h.checkoutAt(Join(c.Worktree, name)); ok {
					found.Submodules = append(found.Submodules, submodule)
				}
			case entry[0] != 'H' && entry[0] != 'M' && h.isOnDisk(c.Worktree+"/"+name):
				found.Overlooked = append(found.Overlooked, name)
			}
		}
		return found
	})
	return answer.Index, answer.err
}

// listIndex returns the entries of a worktree's index, each as "TAG MODE BLOB STAGE<tab>NAME<nul>".
func (h *Host) listIndex(c Checkout) (string, error) {
	args := []string{"ls-files", "-v", "--stage", "-z"}
	if !h.hasSparseIndex(c) {
		return h.askWorktree(c, args...)
	}
	answer := h.git.answers.get("index "+c.Worktree, func() (a gitAnswer) {
		a.text, a.err = h.askWorktree(c, append(args, "--sparse")...)
		return a
	})
	return answer.text, answer.err
}

// isOnDisk spares a look at each of the many files that a sparse checkout leaves out with their folder.
func (h *Host) isOnDisk(file string) bool {
	return h.folderError(file[:strings.LastIndexByte(file, '/')]) == nil && h.Exists(file)
}
