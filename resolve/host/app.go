package host

import (
	"path"
	"strings"
)

// terminalApps name the programs that show terminals, by how their processes' names start.
var terminalApps = [...]struct{ start, name string }{
	{"iterm", "iTerm2"}, {"ghostty", "Ghostty"}, {"kitty", "kitty"}, {"wezterm", "WezTerm"}, {"alacritty", "Alacritty"},
	{"konsole", "Konsole"}, {"gnome-terminal", "GNOME Terminal"}, {"xfce4-terminal", "Xfce Terminal"}, {"xterm", "xterm"},
	{"windowsterminal", "Windows Terminal"}, {"zed-editor", "Zed"}, {"sshd", "ssh"},
}

// AppOfProcess names the nearest known program among a process's parents, or nothing.
func (h *Host) AppOfProcess(pid int) string {
	for range 64 { // a table that was read over time can contain a loop
		if pid = h.all()[pid].Parent; pid <= 0 {
			break
		}
		name := programName(h.all()[pid].Comm)
		if strings.HasPrefix(name, "tmux") { // its server descends from a terminal that may show something else
			break
		}
		if app := h.appOf(pid, name); app != "" {
			return app
		}
	}
	return ""
}

func (h *Host) appOf(pid int, name string) string {
	for _, app := range terminalApps {
		if strings.HasPrefix(name, app.start) {
			return app.name
		}
	}
	switch name {
	case "code":
		return "VS Code"
	case "zellij":
		server := Program{Args: h.table.Args(pid)}.Flag("--server")
		return strings.TrimSuffix("zellij "+path.Base(server), " .")
	}
	// On macOS every app is a folder. A framework, such as Python's, contains one too.
	bundle, _, isApp := strings.Cut(h.table.Executable(pid), ".app/")
	if !isApp || strings.Contains(bundle, ".framework/") {
		return ""
	}
	return path.Base(bundle)
}
