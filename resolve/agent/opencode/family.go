package opencode

import (
	"slices"
	"strings"

	"sweep/resolve/agent"
	"sweep/resolve/host"
)

// A member is OpenCode, or a program that is OpenCode under other names.
type member struct {
	name        string // of its program, its folders and its database; in capitals, it starts its variables
	aliases     []string
	commands    []string
	programs    []string // those that resume a session
	helpers     string   // its own subcommands that show no session
	titlePrefix string   // what stands before a session's name in its terminal's title
	blankTitle  string   // the title that proves that nothing was typed, if one does
	paths       []string // where other programs have its name too: its path contains one of these
}

// secondProgram is the command that only 2.x has. "opencode" can be either line.
const secondProgram = "opencode2"

// Spec says how the sessions of OpenCode are found and resumed.
func Spec() agent.Spec {
	programs := []string{"opencode", secondProgram}
	return member{
		name: "opencode", aliases: []string{secondProgram, "oc"}, commands: programs, programs: programs,
		helpers: "service x", titlePrefix: "OC | ", blankTitle: "OpenCode",
	}.spec()
}

// KiloSpec says how the sessions of Kilo are found and resumed. A text editor has its name too.
func KiloSpec() agent.Spec {
	return member{
		name: "kilo", aliases: []string{"kilocode", "kilo-code", "kilo-cli"}, commands: []string{"kilo", "kilocode"}, programs: []string{"kilo"},
		helpers: "agent cloud config console daemon help plugin profile roll-call", titlePrefix: "Kilo CLI | ",
		paths: []string{"/@kilocode/", "/.kilo", "/kilocode", ".exe"}, // the editor does not run on Windows
	}.spec()
}

func (m member) spec() agent.Spec {
	return agent.Spec{
		Name: agent.Name(m.name), Aliases: m.aliases, Commands: m.commands,
		IsHelper:     func(p host.Program) bool { return !m.showsSession(p) || m.mayBeNamesake(p) },
		WhyNoSession: "nothing may have been typed yet, or it shows an older session",
		Find:         m.find,
		Resume:       agent.Resumer{Programs: m.programs, Flag: "-s "},
	}
}

func (m member) variable(suffix string) string { return strings.ToUpper(m.name) + "_" + suffix }

func isServer(p host.Program) bool { return p.IsSubcommand("serve web acp") }

func (m member) showsSession(p host.Program) bool {
	return !isServer(p) && !p.IsSubcommand("attach auth upgrade models mcp stats export import debug session db "+m.helpers)
}

func (m member) mayBeNamesake(p host.Program) bool {
	return m.paths != nil && !slices.ContainsFunc(m.paths, func(part string) bool { return strings.Contains(p.Path, part) })
}

// processes returns those that show a session, and those that serve others. An open database tells one from a namesake.
func (m member) processes(f *agent.Finder) (terminals, servers []host.Program) {
	isDatabase := func(file string) bool { return strings.HasSuffix(file, "/"+m.name+".db") }
	for _, p := range f.OwnProcesses() {
		switch {
		case isServer(p):
			servers = append(servers, p)
		case !m.showsSession(p):
		case !m.mayBeNamesake(p), slices.ContainsFunc(f.OpenFiles(p.PID), isDatabase):
			terminals = append(terminals, p)
		}
	}
	return terminals, servers
}
