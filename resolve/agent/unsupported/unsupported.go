// Package unsupported knows the processes of the agents whose sessions sweep cannot
// read, so that a report is not silent about one that runs.
package unsupported

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"sweep/resolve/agent"
	"sweep/resolve/host"
)

// A rule says how to recognise the processes of one such agent.
type rule struct {
	name, title string
	commands    string // the names under which it runs
	path        string // a part of its path that is enough alone
	needsPath   string // for a name that other programs have too: its path must contain one of these
	needsVerb   string // likewise: it must have one of these subcommands, or none and a terminal
	helpers     string // subcommands and flags that start no session
	daemon      string // the flag of one that goes on with a turn after its terminal is closed
}

var rules = [...]rule{
	{
		name: "cursor", title: "Cursor's agent", commands: "cursor-agent", path: "/cursor-agent/versions/",
		helpers: "worker-server login logout status ls mcp update",
	},
	{
		name: "amp", title: "Amp", commands: "amp", path: "/@sourcegraph/amp/", needsPath: "/@ampcode/cli /@sourcegraph/amp/ /.amp/",
		helpers: "login logout mcp update",
	},
	{name: "droid", title: "Droid", commands: "droid", helpers: "daemon"},
	{name: "aider", title: "Aider", commands: "aider"},
	{name: "goose", title: "Goose", commands: "goose", needsVerb: "session run acp"},
	{name: "crush", title: "Crush", commands: "crush run-crush", helpers: "logs projects"},
	{name: "cline", title: "Cline", commands: "cline", helpers: "history", daemon: "--cline-hub-daemon"},
	{name: "kiro", title: "Kiro", commands: "kiro-cli",
		helpers: "login logout whoami settings update doctor mcp agent inline translate hook internal _"},
	{name: "auggie", title: "Auggie", commands: "auggie", helpers: "login logout mcp --mcp"},
	{name: "kimi", title: "Kimi", commands: "kimi", helpers: "login logout mcp"},
	{name: "antigravity", title: "Antigravity", commands: "agy", helpers: "mcp"},
}

// Specs returns one for each such agent. Its Find reports the agent's processes as gaps, and lists no session.
func Specs() (specs []agent.Spec) {
	for _, r := range rules {
		specs = append(specs, agent.Spec{
			Name: agent.Name(r.name), Commands: strings.Fields(r.commands), Paths: strings.Fields(r.path),
			IsHelper: r.isNotSession, Find: r.find,
		})
	}
	return specs
}

// isNotSession reports whether a process is another program of the same name, or a command of the agent that starts no session.
func (r rule) isNotSession(p host.Program) bool {
	hasPath := slices.ContainsFunc(strings.Fields(r.needsPath), func(part string) bool { return strings.Contains(p.Path, part) })
	isBare := len(p.Args) == 0 && p.HasTerminal
	switch {
	case r.needsPath != "" && !hasPath:
		return true
	case r.needsVerb != "":
		return !isBare && !p.IsSubcommand(r.needsVerb)
	}
	return p.IsSubcommand(r.helpers)
}

// find names each process by its pid and folder, and never by its arguments, which can contain a prompt or a key.
func (r rule) find(f *agent.Finder) {
	for _, p := range f.SessionProcesses() {
		f.AccountFor(p.PID)
		if slices.ContainsFunc(f.SessionProcesses(), func(above host.Program) bool { return above.PID != p.PID && f.IsAncestor(above.PID, p.PID) }) {
			continue // a launcher's child, or the agent's own helper
		}
		if r.isIdleDaemon(f, p) {
			continue
		}
		name, why := fmt.Sprintf("pid %d", p.PID), r.title+" runs"
		if p.Dir != "" {
			why += " in " + p.Dir
		}
		why += ", and sweep cannot read its sessions"
		f.AddWordedGap(agent.Gap{Name: name, Why: why, Unquoted: agent.Wording{Name: name, Why: why}})
	}
}

// isIdleDaemon reports whether a process is the agent's daemon, and runs no tool.
func (r rule) isIdleDaemon(f *agent.Finder, p host.Program) bool {
	return r.daemon != "" && p.HasArgument(r.daemon) && !f.StartedAny(p.PID, time.Time{})
}
