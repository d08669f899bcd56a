package landed

import (
	"bytes"
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"sweep/resolve/internal/host"
)

// replaceable are the names of well-known caches, build products and tools' settings.
// Folders such as out, tmp and data are not among them: they often hold results.
var replaceable = strings.Fields(`
	node_modules bower_components vendor Pods .venv venv .tox .nox .bundle .pnpm-store .yarn .pnp.* .terraform .direnv deps elm-stuff
	target dist build _build obj DerivedData .build .dart_tool .gradle .kotlin .stack-work dist-newstyle zig-out .zig-cache cmake-build-* bazel-*
	.next .nuxt .output .svelte-kit .astro .docusaurus .angular .expo .vite .turbo .nx .parcel-cache .cache storybook-static next-env.d.ts
	__pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis .ipynb_checkpoints .eslintcache .sass-cache .phpunit.result.cache *.egg-info *.tsbuildinfo
	coverage .coverage coverage.* htmlcov .nyc_output playwright-report test-results
	*.pyc *.pyo *.o *.a *.so *.dylib *.dll *.exe *.class *.pdb *.test *.log *.pid *.swp logs
	.idea .vscode .vs *.iml xcuserdata .husky/_ .claude/settings.local.json .claude/*.lock`)

func isReplaceable(name string) bool {
	return host.IsLitter(name) || slices.ContainsFunc(replaceable, func(pattern string) bool {
		parts := strings.Split(name, "/")
		end := strings.Join(parts[max(0, len(parts)-1-strings.Count(pattern, "/")):], "/")
		matches, _ := path.Match(pattern, end) // the patterns are well-formed
		return matches
	})
}

// ignoredThatMatters names a file that git ignores in a worktree, and whose loss would matter; or nothing.
func (r *Reading) ignoredThatMatters(c host.Checkout) (found string, err error) {
	ignored, err := r.host.Ignored(c)
	for _, f := range r.known() {
		for _, e := range f.editsIn(c) {
			if !e.ByShell && r.isAmong(ignored, e.Name) && r.host.Exists(e.Path) {
				return e.Name, err
			}
		}
	}
	for _, top := range ignored {
		isWhole := r.eachFile(host.Join(c.Worktree, top), func(file string, info fs.FileInfo) step {
			name, _ := r.host.Rel(c.Worktree, file)
			switch {
			case isReplaceable(name) || r.liesInReplaceable(top):
				return skip
			case !info.Mode().IsRegular() || r.isExecutable(file) || r.isCopy(file, host.Join(c.Repo, name), info.Size()):
				return goOn
			}
			found = name
			return stop
		})
		if !isWhole {
			return cmp.Or(found, top), err
		}
	}
	return "", err
}

// liesInReplaceable serves where git names a folder's files one by one, as it does if the folder has its own ignore rules.
func (r *Reading) liesInReplaceable(name string) bool {
	for name = path.Dir(path.Clean(name)); name != "."; name = path.Dir(name) {
		if isReplaceable(name) {
			return true
		}
	}
	return false
}

// isAmong reports whether a file is in a list, or lies in a folder that is.
func (r *Reading) isAmong(list []string, name string) bool {
	return slices.ContainsFunc(list, func(entry string) bool {
		_, isWithin := r.host.Rel(path.Clean(entry), name)
		return isWithin || r.host.Same(entry, name)
	})
}

// isExecutable knows a compiled program by its first bytes: ELF, Mach-O or PE. A script is somebody's writing.
func (r *Reading) isExecutable(file string) bool {
	head := r.host.Head(file, 4)
	return slices.Contains([]string{"\x7fELF", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe", "MZ\x90\x00"}, head)
}

// isCopy reports whether a file is the same as its original. It opens neither, for either may hold a key, unless their sizes agree.
func (r *Reading) isCopy(file, original string, size int64) bool {
	if info, err := r.host.Stat(original); err != nil || info.Size() != size {
		return false
	}
	ours, ourErr := fs.ReadFile(r.host.Files, file)
	theirs, theirErr := fs.ReadFile(r.host.Files, original)
	return cmp.Or(ourErr, theirErr) == nil && bytes.Equal(ours, theirs)
}

// A step says how a walk over files goes on.
type step int

const (
	goOn step = iota
	skip      // what lies in this folder
	stop
)

// eachFile visits a file or a folder, and all below it. It follows no link. It reports whether it saw all that was wanted.
func (r *Reading) eachFile(top string, visit func(file string, info fs.FileInfo) step) bool {
	const mostFiles = 5000
	files := []string{top}
	for i := 0; i < len(files); i++ {
		info, err := fs.Lstat(r.host.Files, files[i])
		if err != nil || i == mostFiles {
			return false
		}
		next := visit(files[i], info)
		if next == goOn && info.IsDir() {
			var within []string
			within, err = r.host.ReadDir(files[i])
			files = append(files, within...)
		}
		if next == stop || err != nil {
			return false
		}
	}
	return true
}
