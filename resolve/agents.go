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
	"sweep/resolve/agent/unsupported"
	"sweep/resolve/host"
)

// agents is the table of agents.
func agents() []agent.Spec {
	return []agent.Spec{
		claude.Spec(),
		codex.Spec(),
		opencode.Spec(),
		pi.Spec(),
		pi.OmpSpec(),
		pi.GajaeSpec(),
		missioncontrol.Spec(),
		gemini.Spec(),
		copilot.Spec(),
		opencode.KiloSpec(),
		qwen.Spec(),
	}
}

// Agents lists the agents that can be swept.
func Agents() (names []agent.Name) {
	for _, spec := range agents() {
		names = append(names, spec.Name)
	}
	return names
}

// agentsForHost gathers what the host needs of each spec.
func agentsForHost() (all host.Agents) {
	for _, spec := range append(agents(), unsupported.Specs()...) {
		all.Signatures = append(all.Signatures, host.Signature{Name: string(spec.Name), Commands: spec.Commands, Paths: spec.Paths})
		all.Bookkeeping, all.Locks = append(all.Bookkeeping, spec.Bookkeeping...), append(all.Locks, spec.Locks...)
	}
	return all
}

// ParseAgent returns the agent that has this name or usual other name, in any case.
func ParseAgent(name string) (agent.Name, bool) {
	name = strings.ToLower(strings.TrimSpace(name))
	for _, spec := range agents() {
		if string(spec.Name) == name || slices.Contains(spec.Aliases, name) {
			return spec.Name, true
		}
	}
	return "", false
}
