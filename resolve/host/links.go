package host

import (
	"io/fs"
	"path"
	"slices"
)

// RealPath cleans a path and resolves the links in it, as far as it exists. git records real paths, and users,
// shells and agents keep links, so without this one checkout would have several names.
func (h *Host) RealPath(name string) string {
	const longestPath, maxLinks = 4096, 40
	if name = Clean(name); !IsAbs(name) || len(name) > longestPath {
		return name
	}
	linksLeft := maxLinks
	return h.resolveLinks(name, &linksLeft)
}

// RealEntry is RealPath for a name that may itself be a link, and is not to be followed.
func (h *Host) RealEntry(name string) string {
	if name = Clean(name); !IsAbs(name) {
		return name
	}
	return Join(h.RealPath(Parent(name)), path.Base(name))
}

// resolveLinks counts down the links that it follows, and so ends in a loop of links too.
func (h *Host) resolveLinks(name string, linksLeft *int) string {
	if known, ok := h.realPaths.Load(name); ok {
		return known.(string)
	}
	parent := Parent(name)
	if len(parent) >= len(name) { // a root
		return name
	}
	resolved := name
	if realParent := h.resolveLinks(parent, linksLeft); realParent != parent {
		resolved = Join(realParent, path.Base(name))
	}
	if target, isLink := h.LinkTarget(resolved); isLink && *linksLeft > 0 {
		*linksLeft--
		resolved = h.resolveLinks(target, linksLeft)
	}
	known, _ := h.realPaths.LoadOrStore(name, resolved)
	return known.(string)
}

// LinkTarget returns the absolute path that a link points to, and false if the file is no link.
func (m Machine) LinkTarget(name string) (string, bool) {
	target, err := fs.ReadLink(m.Files, name)
	return Resolve(Parent(name), target), err == nil
}

// Homes returns the home folder, and its real path if that differs.
func (h *Host) Homes() []string { return slices.Compact([]string{h.Home, h.RealPath(h.Home)}) }
