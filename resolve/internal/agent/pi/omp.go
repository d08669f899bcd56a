package pi

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"sweep/digest"
	"sweep/resolve/internal/agent"
	"sweep/resolve/internal/host"
)

func findOmp(f *agent.Finder) {
	base := filepath.Join(f.Home, cmp.Or(f.Setting("PI_CONFIG_DIR"), ".omp"))
	dirs := []string{filepath.Join(base, "agent")}
	if f.Setting("PI_CODING_AGENT_DIR") != "" {
		dirs = append(dirs, f.Folder("PI_CODING_AGENT_DIR"))
	}
	for _, profile := range f.Entries(filepath.Join(base, "profiles")) { // all of them, whichever is selected
		dirs = append(dirs, filepath.Join(profile, "agent"))
	}
	dirs = append(dirs, f.XdgFolder("XDG_DATA_HOME", "omp"), f.XdgFolder("XDG_STATE_HOME", "omp"))
	c := newFinder(f, digest.Omp, "--resume", dirs, sessionDir(f.Machine))
	if c == nil {
		return
	}
	c.tieAll(slices.DeleteFunc(f.Running("omp"), func(p host.Program) bool {
		return p.IsSubcommand("daemon lsp tiny stats update config plugin setup") ||
			slices.ContainsFunc(p.Args, func(arg string) bool { return strings.Contains(arg, "__omp_worker_") })
	}), below(dirs, "terminal-sessions"))
	c.addEnded()
	for _, s := range f.Sessions {
		s.Prober = c.readPaneTitle
	}
}

// readPaneTitle tells an approval prompt from a running tool, which look the same on disk.
func (c *finder) readPaneTitle(s *agent.Session, d digest.Digest) {
	if d.End.Turn != digest.Open || d.End.Prompt.Kind != "" || len(d.End.Pending) == 0 {
		return
	}
	if p, ok := c.PaneOf(s); ok && strings.HasPrefix(p.Title, "π !") {
		s.Block(d.End.Pending[0], "")
	}
}

// OmpRow is omp's row in the table of agents.
func OmpRow() agent.Row {
	return agent.Row{Name: "omp", Commands: []string{"omp"}, Formats: []digest.Format{digest.Omp}, Find: findOmp, Named: completeNamed}
}
