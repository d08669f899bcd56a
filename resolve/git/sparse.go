package git

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sweep/resolve/host"
)

// git writes tree objects whenever it expands a sparse index or makes a full one sparse, despite --no-optional-locks.
// So the index is always read in the form that it has on disk, and a sparse one only by the two calls that leave it
// sparse: "status -uno" and "ls-files --sparse". Untracked and ignored files are then listed with no index at all.

// keepIndexFull are the settings for an index that is not sparse.
var keepIndexFull = []setting{{"index.sparse", "false"}}

// keepIndexSparse are those for one that is. Without the last, a file outside the cone makes git expand it.
var keepIndexSparse = []setting{
	{"index.sparse", "true"}, {"core.sparseCheckout", "true"}, {"core.sparseCheckoutCone", "true"},
	{"sparse.expectFilesOutsideOfPatterns", "true"},
}

// hasSparseIndex looks for the mark that git puts at the end of such an index. Only checksums follow it.
func (g *Client) hasSparseIndex(c Checkout) bool {
	const mark, searched = "sdir\x00\x00\x00\x00", 128
	f, err := g.Files.Open(host.Join(c.gitDir, "index"))
	if err != nil { // then git cannot read it either
		return false
	}
	defer func() { _ = f.Close() }()
	if seeker, ok := f.(io.Seeker); ok {
		_, _ = seeker.Seek(-searched, io.SeekEnd) // a shorter file is read whole
	}
	end, _ := io.ReadAll(f)
	return bytes.Contains(end, []byte(mark))
}

// conePatterns matches the file that "git sparse-checkout set --cone" writes.
var conePatterns = sync.OnceValue(func() *regexp.Regexp {
	const folder = `(?:/(?:[^*?\[\\/\n]|\\[*?\[\\])+)+/`
	return regexp.MustCompile(`^/\*\n!/\*/(?:\n` + folder + `(?:\n!` + folder + `\*/)?)*$`)
})

// indexSettings returns the settings under which git reads a worktree's index without writing, or says why there are none.
func (g *Client) indexSettings(c Checkout) ([]setting, error) {
	if !g.hasSparseIndex(c) {
		return keepIndexFull, nil
	}
	const remedy = "git sparse-checkout reapply --no-sparse-index makes it a full one"
	if !conePatterns().MatchString(g.ReadText(host.Join(c.gitDir, "info", "sparse-checkout"))) {
		return nil, errors.New("it has a sparse index and patterns that are no cone, so git would write objects; " + remedy)
	}
	version, err := g.answers.Try("version", func() (string, error) {
		return g.runGit(c, call{args: []string{"version"}})
	})
	var major, minor int
	_, _ = fmt.Sscanf(version, "git version %d.%d", &major, &minor) // an unknown version counts as old
	if slices.Compare([]int{major, minor}, []int{2, 39}) < 0 {
		return nil, cmp.Or(err, errors.New("it has a sparse index, for which git before 2.39 may write objects; "+remedy))
	}
	return keepIndexSparse, nil
}

// filesOutsideIndex lists the files on disk that a sparse index does not name, as "ls-files --others" does with these flags.
// A file outside the cone is among them even if HEAD has it.
func (g *Client) filesOutsideIndex(c Checkout, flags ...string) (names []string, err error) {
	indexed, indexErr := g.listIndex(c)
	onDisk, diskErr := g.callWithoutIndex(c, call{args: append([]string{"ls-files", "-z", "--others", "--exclude-standard"}, flags...), readsFiles: true})
	isIndexed := map[string]bool{}
	for entry := range strings.SplitSeq(indexed, "\x00") {
		_, name, _ := strings.Cut(entry, "\t")
		isIndexed[name] = true
	}
	for name := range strings.SplitSeq(onDisk, "\x00") {
		liesInLastFolder := len(names) > 0 && strings.HasSuffix(names[len(names)-1], "/") && strings.HasPrefix(name, names[len(names)-1])
		if name != "" && !isIndexed[path.Clean(name)] && !liesInLastFolder {
			names = append(names, name)
		}
	}
	return names, cmp.Or(indexErr, diskErr)
}
