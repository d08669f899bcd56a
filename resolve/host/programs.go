package host

import (
	"path"
	"slices"
	"strings"

	"sweep/digest/field"
	"sweep/resolve/host/proc"
)

// A Signature says how the processes of one program are known.
type Signature struct {
	Name string
	// Commands are the names of its executable, or of the script that an interpreter runs.
	Commands []string
	// Paths are parts of the path of its executable or script, each enough alone.
	Paths []string
}

// A Program is a process that has one of the signatures.
type Program struct {
	proc.Process
	Name        string   // of its signature
	Command     string   // the name under which it runs
	Path        string   // of what was run and of its executable, joined by a space, with forward slashes
	Args        []string // after the name; never to be printed
	Dir         string   // empty if the system does not tell
	OfOtherUser bool
	HasTerminal bool
}

// listPrograms lists the processes that have a signature. Of a launcher and its child, the child counts.
func (h *Host) listPrograms(signatures []Signature) (programs []Program) {
	for _, process := range h.all() {
		if !mayHaveSignature(programName(process.Comm), signatures) {
			continue
		}
		p := h.describe(process)
		i := slices.IndexFunc(signatures, func(s Signature) bool {
			return slices.ContainsFunc(s.Paths, func(part string) bool { return strings.Contains(p.Path, part) })
		})
		if i < 0 {
			i = slices.IndexFunc(signatures, func(s Signature) bool { return slices.Contains(s.Commands, p.Command) })
		}
		if i >= 0 && !isWindow(p) {
			p.Name, p.Dir, p.OfOtherUser = signatures[i].Name, h.Dir(p.PID), h.table.OfOtherUser(p.PID)
			p.HasTerminal = h.Terminal(p.PID) != ""
			programs = append(programs, p)
		}
	}
	slices.SortFunc(programs, func(a, b Program) int { return a.PID - b.PID })
	return slices.DeleteFunc(slices.Clone(programs), func(launcher Program) bool {
		return slices.ContainsFunc(programs, func(child Program) bool {
			return child.Parent == launcher.PID && child.Name == launcher.Name && slices.Equal(child.Args, launcher.Args)
		})
	})
}

// mayHaveSignature goes by the process's short name, which spares reading the arguments of most.
func mayHaveSignature(comm string, signatures []Signature) bool {
	isVersion := comm != "" && strings.Trim(comm, "0123456789.") == "" // some installers name the file so
	return isVersion || isInterpreter(comm) || slices.ContainsFunc(signatures, func(s Signature) bool {
		return slices.ContainsFunc(s.Commands, func(command string) bool { return strings.HasPrefix(comm, command) })
	})
}

func isInterpreter(name string) bool {
	return name == "node" || name == "nodejs" || name == "bun" || strings.HasSuffix(name, "mainthread") || strings.HasPrefix(name, "python")
}

// describe works out what a process runs.
func (h *Host) describe(process proc.Process) Program {
	args := h.table.Args(process.PID)
	if len(args) == 1 && !strings.ContainsAny(args[0], `/\`) { // a rewritten title is one string
		args = strings.Fields(args[0])
	}
	if len(args) == 0 {
		args = []string{process.Comm}
	}
	executable := h.table.Executable(process.PID)
	if isInterpreter(programName(args[0])) {
		args = afterInterpreter(args)
	}
	// The link that was run and the file behind it can each be the telling one.
	where := strings.ReplaceAll(args[0]+" "+executable, `\`, "/")
	return Program{Process: process, Command: programName(args[0]), Path: where, Args: args[1:]}
}

// afterInterpreter returns the arguments from the script or module on.
func afterInterpreter(args []string) []string {
	for i := 1; i < len(args); i++ {
		switch arg := args[i]; {
		case slices.Contains([]string{"-r", "--require", "--import", "--loader", "--preload"}, arg):
			i++
		case strings.HasPrefix(arg, "-"), arg == "run" && i+1 < len(args):
		default:
			return args[i:]
		}
	}
	return args
}

// isWindow reports whether a process is part of a desktop app's window, which can share its agent's name.
func isWindow(p Program) bool {
	isBundled := strings.Contains(p.Path, ".app/Contents/MacOS/") && !isInterpreter(programName(p.Comm)) // Python runs every script from Python.app
	isCapitalisedApp := isBundled && p.Comm != strings.ToLower(p.Comm)
	isAppOnMac := isCapitalisedApp || strings.Contains(p.Path, ".app/Contents/Frameworks/")
	isInstalledApp := strings.Contains(p.Path, "/WindowsApps/") || strings.Contains(p.Path, "/AnthropicClaude/")
	isAppOnWindows := isInstalledApp && !strings.Contains(p.Path, "/resources/")
	return isAppOnMac || isAppOnWindows || p.HasArgument("--type=")
}

func programName(file string) string {
	name := strings.ToLower(strings.TrimPrefix(path.Base(strings.ReplaceAll(file, `\`, "/")), "."))
	for _, suffix := range []string{".exe", ".js", ".mjs", ".cjs"} {
		name = strings.TrimSuffix(name, suffix)
	}
	return name
}

// IsSubcommand reports whether the program was started to do one of these jobs. Options may come first.
func (p Program) IsSubcommand(names string) bool {
	const takeValues = "-p --print --prompt -m --model -n --name --agent -s --session -r --resume -C --cd --profile -w --worktree"
	previous := ""
	for _, arg := range p.Args {
		mayBeValue := strings.HasPrefix(previous, "-") && !strings.Contains(previous, "=")
		switch {
		case slices.Contains(strings.Fields(takeValues), previous):
		case slices.Contains(strings.Fields(names), arg):
			return true
		case !strings.HasPrefix(arg, "-") && !mayBeValue:
			return false
		}
		previous = arg
	}
	return false
}

// HasArgument reports whether an argument starts with one of these texts.
func (p Program) HasArgument(prefixes ...string) bool {
	return slices.ContainsFunc(p.Args, func(arg string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(arg, prefix) })
	})
}

// Flag returns the value that follows one of these flags.
func (p Program) Flag(names ...string) string { return field.Flag(p.Args, names...) }
