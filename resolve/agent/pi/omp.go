package pi

import (
	"cmp"
	"slices"
	"strings"

	"sweep/digest"
	"sweep/digest/event"
	"sweep/resolve/agent"
	"sweep/resolve/host"
)

func findOmp(f *agent.Finder) {
	base := host.Join(f.Home, cmp.Or(f.AgentVariable("PI_CONFIG_DIR"), ".omp"))
	dirs := []string{host.Join(base, "agent")}
	if f.AgentVariable("PI_CODING_AGENT_DIR") != "" {
		dirs = append(dirs, f.Folder("PI_CODING_AGENT_DIR"))
	}
	for _, profile := range f.Entries(host.Join(base, "profiles")) { // all of them, whichever is selected
		dirs = append(dirs, host.Join(profile, "agent"))
	}
	dirs = append(dirs, f.XDGFolder("XDG_DATA_HOME", "omp"), f.XDGFolder("XDG_STATE_HOME", "omp"))
	c := newFinder(f, dirs, sessionDir(f.Machine))
	if c == nil {
		return
	}
	c.tieAll(f.SessionProcesses(), below(dirs, "terminal-sessions"))
	c.addEnded()
	for _, s := range f.Sessions {
		s.CompleteHint = c.readPaneTitle
	}
}

// readPaneTitle tells an approval prompt from a running tool, which look the same on disk.
func (f *finder) readPaneTitle(s *agent.Session, d event.Digest) {
	if d.End.Turn != event.Open || d.End.Prompt.Kind != "" || len(d.End.Pending) == 0 {
		return
	}
	if p, ok := f.PaneOf(s); ok && strings.HasPrefix(p.Title, "π !") {
		s.BlockOnPermission(d.End.Pending[0], "")
	}
}

// OmpSpec says how the sessions of omp are found and resumed.
func OmpSpec() agent.Spec {
	isHelper := func(p host.Program) bool {
		return p.IsSubcommand("daemon lsp tiny stats update config plugin setup") ||
			slices.ContainsFunc(p.Args, func(arg string) bool { return strings.Contains(arg, "__omp_worker_") })
	}
	return agent.Spec{
		Name: "omp", Aliases: []string{"oh-my-pi"},
		Commands: []string{"omp"}, Paths: []string{"@oh-my-pi/pi-coding-agent/dist/cli", "@oh-my-pi/pi-coding-agent/src/cli"},
		IsHelper: isHelper, WhyNoSession: noSession,
		Find:    findOmp,
		Resume:  agent.Resumer{Programs: []string{"omp"}, Flag: "--resume ", ByPath: true},
		Formats: []event.Format{digest.Omp}, CompleteFromFile: completeNamed,
	}
}
