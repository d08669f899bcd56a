package resolve

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

const noReplyYet = "it has no transcript yet: either nothing was typed, or its first reply has not come"

// xdgFolder returns an agent's folder under an XDG variable, which it uses only if that exists.
func (m Machine) xdgFolder(variable, agent string) string {
	if dir := filepath.Join(m.setting(variable), agent); m.setting(variable) != "" && m.exists(dir) {
		return dir
	}
	return ""
}

// below names a folder within each of dirs that is not empty.
func below(dirs []string, name string) (paths []string) {
	for _, dir := range dirs {
		if path := filepath.Join(dir, name); dir != "" && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// tieAll ties each process to its session: by breadcrumb, by open file, or by a guess.
func (c *piFinder) tieAll(programs []program, crumbDirs []string) {
	for _, p := range slices.DeleteFunc(programs, func(p program) bool { return c.tieByBreadcrumb(p, crumbDirs) || c.tieByOpenFile(p) }) {
		c.tieByFolder(p, p.Start.Add(-clockSlack))
	}
}

// tieByBreadcrumb goes from a process to the file that its terminal's breadcrumb
// names. Terminals are reused, so an older breadcrumb is another process's.
func (c *piFinder) tieByBreadcrumb(p program, dirs []string) bool {
	key := strings.ReplaceAll(strings.TrimPrefix(c.table.Terminal(p.PID), "/dev/"), "/", "-")
	for _, dir := range dirs {
		crumb := filepath.Join(dir, key)
		if info, err := c.m.stat(crumb); key == "" || err != nil || info.ModTime().Before(p.Start.Add(-clockSlack)) {
			continue
		}
		lines := strings.Split(strings.ReplaceAll(c.m.text(crumb), "\r", ""), "\n")
		if len(lines) < 2 || !strings.HasSuffix(lines[1], ".jsonl") {
			continue
		}
		s := c.session(lines[1], byTerminal)
		if s.Dir = cmp.Or(s.Dir, lines[0]); !c.m.exists(lines[1]) {
			s.Source.Path, s.Missing = "", noReplyYet
		}
		c.addHeld(s, p)
		return true
	}
	return false
}

func (c *piFinder) tieByOpenFile(p program) bool {
	open := c.table.OpenFiles(p.PID)
	i := slices.IndexFunc(c.files, func(t transcript) bool { return slices.Contains(open, t.path) })
	if i >= 0 {
		c.addHeld(c.session(c.files[i].path, byProcess), p)
	}
	return i >= 0
}
