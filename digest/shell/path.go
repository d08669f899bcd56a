package shell

import (
	"net/url"
	"path"
	"strings"
)

// Join resolves name against dir, and gives the result the one form that all
// paths have in a digest: forward slashes, none at the end, and a capital drive
// letter. A name that starts with "$" is only known to a shell, and stays as it is.
func Join(dir, name string) string {
	if strings.HasPrefix(name, "file://") {
		if u, err := url.Parse(name); err == nil {
			name = u.Path
		}
	}
	name = strings.ReplaceAll(name, `\`, "/")
	switch {
	case strings.HasPrefix(name, "/") && OnWindows(name[1:]): // from an address: /C:/src
		name = name[1:]
	case OnWindows(dir) && len(name) > 2 && name[0] == '/' && name[2] == '/': // from Git Bash: /c/src
		name = name[1:2] + ":" + name[2:]
	}
	if OnWindows(name) && name[0] >= 'a' {
		name = strings.ToUpper(name[:1]) + name[1:]
	}
	isAbsolute := strings.IndexAny(name, "/~$") == 0 || OnWindows(name)
	if isAbsolute || dir == "" {
		return clean(name)
	}
	return clean(Join("", dir) + "/" + name)
}

// OnWindows reports whether a path starts with a drive letter.
func OnWindows(name string) bool {
	return len(name) > 2 && name[1] == ':' && strings.ContainsAny(name[2:3], `/\`)
}

func clean(name string) string {
	switch {
	case name == "":
		return ""
	case strings.HasPrefix(name, "$"):
		return strings.TrimSuffix(name, "/.") // ".." must not cancel what is unknown
	case strings.HasPrefix(name, "//") && len(name) > 2 && name[2] != '/': // a Windows share
		return "/" + path.Clean(name)
	}
	return path.Clean(name)
}
