package work

import (
	"bytes"
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"sweep/resolve/git"
	"sweep/resolve/host"
)

// "git worktree remove" deletes ignored files without a word. So each needs a proof that it can be had again.

// maxFiles is how many files of one ignored or untracked folder are looked at.
const maxFiles = 5000

// toolSettings are the files that editors and other tools keep for themselves, from the top of a checkout.
// Neither JetBrains' .idea/shelf nor VS Code's launch.json is among them: a person wrote what is in those.
var toolSettings = strings.Fields(`
	*.iml .idea/*.xml .idea/*.iml .idea/.gitignore .idea/.name .idea/caches/* .idea/codeStyles/* .idea/inspectionProfiles/* .idea/libraries/*
	.vscode/settings.json .vscode/extensions.json .husky/_/* .yarn/install-state.gz .yarn/cache/*
	bootstrap/cache/packages.php bootstrap/cache/services.php`)

// A deletion is what removing a worktree would do to the files that git does not track.
type deletion struct {
	paths []string // all that would go, sorted; a folder's ends in a slash
	lost  string   // the first file that may be the only copy, as in "git ignores .env"; if there is one, paths is nil
}

// deletionOf works out what would go with a worktree.
func (r *Repositories) deletionOf(c git.Checkout) (deletion, error) {
	status, statusErr := r.git.Status(c)
	ignored, err := r.git.Ignored(c)
	if err = cmp.Or(statusErr, err); err != nil {
		return deletion{}, err
	}
	paths := slices.Concat(r.joinSelfIgnoring(c, ignored), status.NoWork)
	losing := func(name string) deletion {
		if r.isAmong(status.NoWork, name) {
			return deletion{lost: "git does not track " + name}
		}
		return deletion{lost: "git ignores " + name}
	}
	for _, s := range r.sessions() {
		for _, e := range s.editsByCheckout[c] {
			if !e.ByShell && r.isAmong(paths, e.Name) && r.host.Exists(host.Join(c.Worktree, e.Name)) {
				return losing(e.Name), nil
			}
		}
	}
	slices.Sort(paths)
	for _, name := range paths {
		if lost := r.firstIrreplaceable(c, name); lost != "" {
			return losing(lost), nil
		}
	}
	return deletion{paths: paths}, nil
}

// joinSelfIgnoring puts a folder in the place of its entries, if git ignores each of them and a tool rebuilds the folder.
// git lists them one by one for a folder with a .gitignore of its own, such as .venv, and for a pattern such as "dist/*".
func (r *Repositories) joinSelfIgnoring(c git.Checkout, ignored []string) (joined []string) {
	entries := map[string][]string{} // by their folder
	for _, name := range ignored {
		folder := path.Dir(path.Clean(name))
		entries[folder] = append(entries[folder], name)
	}
	for folder, names := range entries {
		onDisk, _ := r.host.ReadDir(host.Join(c.Worktree, folder)) // one that cannot be read is not joined
		if len(onDisk) == len(names) && r.isRebuiltFolder(host.Join(c.Worktree, folder), true) {
			names = []string{folder + "/"}
		}
		joined = append(joined, names...)
	}
	return joined
}

// firstIrreplaceable names the first file at or below an ignored path that cannot be proven to be had again, or nothing.
func (r *Repositories) firstIrreplaceable(c git.Checkout, ignored string) (lost string) {
	top := host.Join(c.Worktree, ignored)
	sawAll := r.walk(top, func(file string, info fs.FileInfo) error {
		name, _ := r.host.Rel(c.Worktree, file)
		switch {
		case info.Name() == ".git":
			lost = path.Dir(name) + "/"
			return fs.SkipAll
		case info.IsDir() && r.isRebuiltFolder(file, file == top):
			return fs.SkipDir
		case info.IsDir(), info.Name() == "CACHEDIR.TAG" && r.hasCacheMarker(host.Parent(file)):
			return nil
		case file == top && r.isRebuiltFile(file), r.isReplaceableFile(c, name, info):
			return nil
		}
		lost = name
		return fs.SkipAll
	})
	if !sawAll {
		return ignored
	}
	return lost
}

// isReplaceableFile reports whether a file has nothing in it, or nothing that is only there.
func (r *Repositories) isReplaceableFile(c git.Checkout, name string, info fs.FileInfo) bool {
	switch {
	case !info.Mode().IsRegular(), info.Size() == 0: // a link is not followed, so its target stays
		return true
	case r.git.IsBookkeeping(name), host.MatchesAny(toolSettings, name):
		return true
	case slices.Contains([]string{".log", ".o", ".pyc", ".class"}, path.Ext(name)):
		return true
	}
	return r.isCopy(c, name, info.Size()) || r.isCompiled(host.Join(c.Worktree, name))
}

// isAmong reports whether a file is in a list, or lies in a folder that is.
func (r *Repositories) isAmong(list []string, name string) bool {
	return slices.ContainsFunc(list, func(entry string) bool {
		_, isWithin := r.host.Rel(path.Clean(entry), name)
		return isWithin || r.host.SamePath(entry, name)
	})
}

// isCompiled knows a program or a library by its first bytes: ELF, Mach-O, PE or WebAssembly. A script is somebody's writing.
func (r *Repositories) isCompiled(file string) bool {
	if strings.HasPrefix(path.Base(file), ".") { // no compiler writes one, and it may have keys in it
		return false
	}
	return slices.Contains([]string{"\x7fELF", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe", "MZ\x90\x00", "MZx\x00", "\x00asm"}, r.host.ReadStart(file, 4))
}

// isCopy reports whether a file of a worktree is the same as the main checkout's, which must not be a link back to it.
// It opens neither, for either may have a key in it, unless their sizes agree.
func (r *Repositories) isCopy(c git.Checkout, name string, size int64) bool {
	original := r.host.RealPath(host.Join(c.Repo, name))
	info, err := r.host.Stat(original)
	if err != nil || info.Size() != size || git.IsLinked(r.git.CheckoutOfFile(original)) || r.host.SamePath(c.Repo, c.Worktree) {
		return false
	}
	ours, ourErr := fs.ReadFile(r.host.Files, host.Join(c.Worktree, name))
	theirs, theirErr := fs.ReadFile(r.host.Files, original)
	return cmp.Or(ourErr, theirErr) == nil && bytes.Equal(ours, theirs)
}

// walk is fs.WalkDir, but it follows no link, not even at the top. It returns false if it could not go on: at an error, or past maxFiles.
func (r *Repositories) walk(top string, visit func(file string, info fs.FileInfo) error) bool {
	info, err := fs.Lstat(r.host.Files, top)
	if err == nil && !info.IsDir() {
		_ = visit(top, info) // there is nothing to skip
		return true
	}
	seen := 0
	return fs.WalkDir(r.host.Files, top, func(file string, entry fs.DirEntry, err error) error {
		if seen++; err != nil || seen > maxFiles {
			return cmp.Or(err, errTooLarge)
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		return visit(file, info)
	}) == nil
}
