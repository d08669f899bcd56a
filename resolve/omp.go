package resolve

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"sweep/digest"
)

func findOmp(f *finder) {
	base := filepath.Join(f.m.Home, cmp.Or(f.m.setting("PI_CONFIG_DIR"), ".omp"))
	dirs := []string{filepath.Join(base, "agent")}
	if f.m.setting("PI_CODING_AGENT_DIR") != "" {
		dirs = append(dirs, f.m.folder("PI_CODING_AGENT_DIR"))
	}
	for _, profile := range f.entries(filepath.Join(base, "profiles")) { // all of them, whichever is selected
		dirs = append(dirs, filepath.Join(profile, "agent"))
	}
	dirs = append(dirs, f.m.xdgFolder("XDG_DATA_HOME", "omp"), f.m.xdgFolder("XDG_STATE_HOME", "omp"))
	c := newPiFinder(f, digest.Omp, "--resume", dirs, f.m.piSessionDir())
	if c == nil {
		return
	}
	c.tieAll(slices.DeleteFunc(f.running("omp"), func(p program) bool {
		return p.isSubcommand("daemon lsp tiny stats update config plugin setup") ||
			slices.ContainsFunc(p.args, func(arg string) bool { return strings.Contains(arg, "__omp_worker_") })
	}), below(dirs, "terminal-sessions"))
	c.addEnded()
	for _, s := range f.Sessions {
		s.probe = c.readPaneTitle
	}
}

// readPaneTitle tells an approval prompt from a running tool, which look the same on disk.
func (c *piFinder) readPaneTitle(s *Session, d digest.Digest) {
	if d.End.Turn != digest.Open || d.End.Prompt.Kind != "" || len(d.End.Pending) == 0 {
		return
	}
	if p, ok := c.paneOf(s); ok && strings.HasPrefix(p.title, "π !") {
		s.block(d.End.Pending[0], "")
	}
}
