package resolve

import (
	"slices"
	"strings"

	"sweep/resolve/agent"
	"sweep/resolve/agent/claude"
	"sweep/resolve/agent/codex"
	"sweep/resolve/agent/copilot"
	"sweep/resolve/agent/gemini"
	"sweep/resolve/agent/missioncontrol"
	"sweep/resolve/agent/opencode"
	"sweep/resolve/agent/pi"
	"sweep/resolve/agent/qwen"
	"sweep/resolve/agent/unread"
	"sweep/resolve/host"
)

// agents is the table of agents.
func agents() []agent.Row {
	return []agent.Row{
		claude.Row(),
		codex.Row(),
		opencode.Row(),
		pi.Row(),
		pi.OmpRow(),
		pi.GajaeRow(),
		missioncontrol.Row(),
		gemini.Row(),
		copilot.Row(),
		opencode.KiloRow(),
		qwen.Row(),
	}
}

// Agents lists the agents that can be swept.
func Agents() (names []agent.Name) {
	for _, row := range agents() {
		names = append(names, row.Name)
	}
	return names
}

// agentsForHost gathers what the host needs of each row.
func agentsForHost() (all host.Agents) {
	for _, row := range append(agents(), unread.Rows()...) {
		all.Signatures = append(all.Signatures, host.Signature{Name: string(row.Name), Commands: row.Commands, Paths: row.Paths})
		all.Bookkeeping, all.Locks = append(all.Bookkeeping, row.Bookkeeping...), append(all.Locks, row.Locks...)
	}
	return all
}

// ParseAgent returns the agent that has this name or usual other name, in any case.
func ParseAgent(name string) (agent.Name, bool) {
	name = strings.ToLower(strings.TrimSpace(name))
	for _, row := range agents() {
		if string(row.Name) == name || slices.Contains(row.Aliases, name) {
			return row.Name, true
		}
	}
	return "", false
}
