package host

import (
	"path"
	"slices"
	"strings"

	"sweep/resolve/host/proc"

	"golang.org/x/text/unicode/norm"
)

// Clean gives a path the one form that it has everywhere in sweep: forward
// slashes, none at the end, and a capital drive letter. Every system accepts that form.
func Clean(name string) string {
	name = strings.TrimPrefix(name, `\\?\`)
	hasTwoSlashes := strings.HasPrefix(name, "//") && len(name) > 2 && name[2] != '/'
	isShare := strings.HasPrefix(name, `\\`) || hasTwoSlashes
	switch {
	case name == "":
		return ""
	case isShare:
		return "/" + path.Clean(strings.ReplaceAll(name, `\`, "/"))
	case hasDrive(name):
		return strings.ToUpper(name[:1]) + ":" + path.Clean("/"+strings.ReplaceAll(name[2:], `\`, "/"))
	}
	return path.Clean(name)
}

func hasDrive(name string) bool {
	if len(name) < 2 || name[1] != ':' {
		return false
	}
	return len(name) == 2 || name[2] == '/' || name[2] == '\\'
}

// IsAbs reports whether a path is absolute on any system.
func IsAbs(name string) bool {
	return strings.HasPrefix(name, "/") || strings.HasPrefix(name, `\\`) || hasDrive(name)
}

// Join joins the parts of a path, and cleans it.
func Join(dir string, names ...string) string {
	if dir == "" {
		return path.Join(names...)
	}
	return Clean(strings.TrimSuffix(dir, "/") + "/" + path.Join(names...))
}

// Parent returns the folder that a clean path lies in. A root is its own parent.
func Parent(name string) string {
	const longestRoot = len("C:/")
	if end := strings.LastIndexByte(name, '/'); end >= longestRoot && end < len(name)-1 && name[1] != '/' { // the usual case, and much quicker
		return name[:end]
	}
	return Join(name, "..")
}

// PathKey returns a form of a path that is equal for all the spellings which the system takes for one.
func (h *Host) PathKey(name string) string {
	name = Clean(name)
	switch h.System() {
	case proc.Darwin: // /tmp, /var and /etc are links into /private
		return strings.ToLower(norm.NFC.String(strings.TrimPrefix(name, "/private")))
	case proc.Windows:
		return strings.ToLower(name)
	}
	return name
}

// SamePath reports whether two paths are known, and lead to the same place.
func (h *Host) SamePath(a, b string) bool {
	if a == "" || b == "" {
		return false
	}
	return a == b || h.PathKey(h.RealPath(a)) == h.PathKey(h.RealPath(b))
}

// Rel returns a clean path relative to a folder, and false if it does not lie within that.
func (h *Host) Rel(dir, name string) (string, bool) {
	if rest, ok := relativeTo(dir, name); ok || dir == "" {
		return rest, ok
	}
	rest, ok := relativeTo(h.PathKey(dir), h.PathKey(name))
	if !ok {
		return "", false
	}
	parts := strings.Split(Clean(name), "/") // as they were spelt
	return strings.Join(parts[max(0, len(parts)-1-strings.Count(rest, "/")):], "/"), true
}

func relativeTo(dir, name string) (string, bool) {
	if dir == "" || len(name) <= len(dir) || name[len(dir)] != '/' || !strings.HasPrefix(name, dir) {
		return "", false
	}
	return name[len(dir)+1:], true
}

// MatchesAny reports whether a name matches one of these patterns of path.Match.
func MatchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := path.Match(pattern, name) // the patterns are sweep's own, and well-formed
		return matches
	})
}

// Resolve returns a path as it is if it is absolute, and else below a folder.
func Resolve(base, name string) string {
	if IsAbs(name) {
		return Clean(name)
	}
	return Join(base, name)
}
