package pi

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"sweep/resolve/internal/agent"
	"sweep/resolve/internal/host"
)

const noReplyYet = "it has no transcript yet: either nothing was typed, or its first reply has not come"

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
func (c *finder) tieAll(programs []host.Program, crumbDirs []string) {
	for _, p := range slices.DeleteFunc(programs, func(p host.Program) bool { return c.tieByBreadcrumb(p, crumbDirs) || c.tieByOpenFile(p) }) {
		c.tieByFolder(p, p.Start.Add(-host.ClockSlack))
	}
}

// tieByBreadcrumb goes from a process to the file that its terminal's breadcrumb
// names. Terminals are reused, so an older breadcrumb is another process's.
func (c *finder) tieByBreadcrumb(p host.Program, dirs []string) bool {
	key := strings.ReplaceAll(strings.TrimPrefix(c.Table.Terminal(p.PID), "/dev/"), "/", "-")
	for _, dir := range dirs {
		crumb := filepath.Join(dir, key)
		if info, err := c.Stat(crumb); key == "" || err != nil || info.ModTime().Before(p.Start.Add(-host.ClockSlack)) {
			continue
		}
		lines := strings.Split(strings.ReplaceAll(c.Text(crumb), "\r", ""), "\n")
		if len(lines) < 2 || !strings.HasSuffix(lines[1], ".jsonl") {
			continue
		}
		s := c.session(lines[1], agent.ByTerminal)
		s.Dir = cmp.Or(s.Dir, lines[0])
		if !c.Exists(lines[1]) {
			s.Source.Path, s.Missing = "", noReplyYet
		}
		c.addHeld(s, p)
		return true
	}
	return false
}

func (c *finder) tieByOpenFile(p host.Program) bool {
	open := c.Table.OpenFiles(p.PID)
	i := slices.IndexFunc(c.files, func(t host.Transcript) bool { return slices.Contains(open, t.Path) })
	if i >= 0 {
		c.addHeld(c.session(c.files[i].Path, agent.ByProcess), p)
	}
	return i >= 0
}
