// Package unread knows the processes of the agents whose sessions sweep cannot
// read, so that a report is not silent about one that runs.
package unread

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"sweep/resolve/agent"
	"sweep/resolve/host"
)

// An other is a row of the table of such agents.
type other struct {
	name, title string
	commands    string // the names under which it runs
	path        string // a part of its path that is enough alone
	needsPath   string // for a name that other programs have too: its path must contain one of these
	needsVerb   string // likewise: it must have one of these subcommands, or none and a terminal
	helpers     string // subcommands and flags that start no session
	daemon      string // the flag of one that goes on with a turn after its terminal is closed
}

var others = [...]other{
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

// Rows returns a row for each, whose finder makes only gaps.
func Rows() (rows []agent.Row) {
	for _, o := range others {
		rows = append(rows, agent.Row{
			Name: agent.Name(o.name), Commands: strings.Fields(o.commands), Paths: strings.Fields(o.path),
			IsHelper: o.isHelper, Find: o.find,
		})
	}
	return rows
}

func (o other) isHelper(p host.Program) bool {
	hasPath := slices.ContainsFunc(strings.Fields(o.needsPath), func(part string) bool { return strings.Contains(p.Path, part) })
	isBare := len(p.Args) == 0 && p.HasTerminal
	switch {
	case o.needsPath != "" && !hasPath:
		return true
	case o.needsVerb != "":
		return !isBare && !p.IsSubcommand(o.needsVerb)
	}
	return p.IsSubcommand(o.helpers)
}

// find names each process by its pid and folder, and never by its arguments, which can contain a prompt or a key.
func (o other) find(f *agent.Finder) {
	for _, p := range f.SessionProcesses() {
		f.AccountFor(p.PID)
		if slices.ContainsFunc(f.SessionProcesses(), func(above host.Program) bool { return above.PID != p.PID && f.IsAncestor(above.PID, p.PID) }) {
			continue // a launcher's child, or the agent's own helper
		}
		if o.isIdleDaemon(f, p) {
			continue
		}
		name, why := fmt.Sprintf("pid %d", p.PID), o.title+" runs"
		if p.Dir != "" {
			why += " in " + p.Dir
		}
		why += ", and sweep cannot read its sessions"
		f.AddWordedGap(agent.Gap{Name: name, Why: why, Unquoted: agent.Wording{Name: name, Why: why}})
	}
}

// isIdleDaemon reports whether a process is the agent's daemon, and runs no tool.
func (o other) isIdleDaemon(f *agent.Finder, p host.Program) bool {
	return o.daemon != "" && p.HasArgument(o.daemon) && !f.StartedAny(p.PID, time.Time{})
}
