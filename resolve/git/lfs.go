package git

import (
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"io"
	"slices"

	"sweep/resolve/host"
)

// maxLFSBytes is how much of a worktree's Git LFS files is hashed. Those beyond it count as modified.
const maxLFSBytes = 1 << 30

// withoutUnchangedLFS leaves out the Git LFS files that have a new time, and the content that HEAD points to.
// With the filter turned off, git compares such a file with its pointer, and so calls it modified.
func (g *Client) withoutUnchangedLFS(c Checkout, dirty []DirtyFile) ([]DirtyFile, error) {
	if !g.Exists(host.Join(c.commonDir, "lfs")) {
		return dirty, nil
	}
	var names []string
	for _, f := range dirty {
		if !f.Staged && !f.InHead.Missing() && f.InHead.Mode == g.modeOnDisk(c, f.Name) {
			names = append(names, f.Name)
		}
	}
	filters, err := g.attribute(c, "filter", names)
	bytesLeft := int64(maxLFSBytes)
	return slices.DeleteFunc(dirty, func(f DirtyFile) bool {
		if filters[f.Name] != "lfs" {
			return false
		}
		file := host.Join(c.Worktree, f.Name)
		info, err := g.Stat(file)
		if err != nil || info.Size() > bytesLeft {
			return false
		}
		bytesLeft -= info.Size()
		pointer, err := g.lfsPointer(file)
		return err == nil && isBlobOf(f.InHead.Blob, pointer)
	}), err
}

// lfsPointer returns the text that Git LFS would commit in place of a file.
func (g *Client) lfsPointer(file string) (string, error) {
	f, err := g.Files.Open(file)
	if err != nil {
		return "", err
	}
	defer func() { _ = f.Close() }()
	hash := sha256.New()
	size, err := io.Copy(hash, f)
	return fmt.Sprintf("version https://git-lfs.github.com/spec/v1\noid sha256:%x\nsize %d\n", hash.Sum(nil), size), err
}

// isBlobOf reports whether a hash, of either of git's kinds, is that of a blob with this content.
func isBlobOf(hash, content string) bool {
	blob := fmt.Appendf(nil, "blob %d\x00%s", len(content), content)
	return hash == fmt.Sprintf("%x", sha1.Sum(blob)) || hash == fmt.Sprintf("%x", sha256.Sum256(blob))
}
