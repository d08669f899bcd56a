package git

import (
	"fmt"
	"slices"
	"strings"

	"sweep/resolve/host"
)

// withoutUntouched leaves out the files that only look modified because their filter, such as Git LFS, is turned off.
// git goes by the size and time that the index records, except for a file that was written in the same second
// as the index, as a new worktree's are. Such a file is untouched if both are the same to the nanosecond.
func (g *Client) withoutUntouched(c Checkout, dirty []DirtyFile) ([]DirtyFile, error) {
	settings, err := g.safetySettings(c)
	if !slices.ContainsFunc(settings, func(s setting) bool { return strings.HasPrefix(s.key, "filter.") }) {
		return dirty, err
	}
	indexed := g.Modified(host.Join(c.gitDir, "index")).Unix()
	var names []string
	for _, f := range dirty {
		if !f.Untracked && !f.Staged && g.Modified(host.Join(c.Worktree, f.Name)).Unix() == indexed {
			names = append(names, f.Name)
		}
	}
	isUntouched := map[string]bool{}
	for batch := range slices.Chunk(names, maxArguments) {
		args := []string{"ls-files", "--debug", "-z"}
		if g.hasSparseIndex(c) {
			args = append(args, "--sparse")
		}
		out, err := g.runWithIndex(c, slices.Concat(args, []string{"--"}, batch)...)
		if err != nil {
			return nil, err
		}
		for _, name := range batch {
			_, recorded, _ := strings.Cut("\n"+out, "\n"+name+"\x00")
			recorded, _, _ = strings.Cut(recorded, "flags:")
			info, err := g.Stat(host.Join(c.Worktree, name))
			isUntouched[name] = err == nil && info.ModTime().Nanosecond() != 0 &&
				strings.Contains(recorded, fmt.Sprintf("mtime: %d:%d\n", info.ModTime().Unix(), info.ModTime().Nanosecond())) &&
				strings.Contains(recorded, fmt.Sprintf("size: %d\t", uint32(info.Size())))
		}
	}
	return slices.DeleteFunc(dirty, func(f DirtyFile) bool { return isUntouched[f.Name] }), nil
}
