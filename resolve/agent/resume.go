package agent

import (
	"cmp"
	"strings"

	"sweep/resolve/host"
	"sweep/resolve/host/proc"
)

// A Resumer says how an agent reopens a session: with one of its programs, its flag and a target.
type Resumer struct {
	Programs []string // the first, unless a session names another
	Flag     string   // with the space or "=" that follows it
	Variable string   // the one that moves its store, if a command may need it
	Attach   string   // what stands for Flag in the command that opens a background session, if it has those
	ByPath   bool     // the target is the transcript, not the id
}

// Resume returns a command that resumes a session in dir, for the system's usual shell, or nothing.
func (f *Finder) Resume(s *Session, dir string) string {
	r := f.Spec.Resume
	target := s.ID
	if r.ByPath {
		target = s.Source.Path
	}
	if len(r.Programs) == 0 || !IsSafeID(s.ID) || target == "" || s.Unresumable {
		return ""
	}
	dir = host.Clean(dir)
	if !host.IsAbs(dir) || !f.Exists(dir) {
		dir = ""
	}
	return f.completeCommand(s, cmp.Or(s.Program, r.Programs[0])+" "+r.Flag, target, dir)
}

// completeCommand completes a command with its target, the session's store and, if there is one, a folder to run it in.
func (f *Finder) completeCommand(s *Session, command, target, dir string) string {
	r := f.Spec.Resume
	if f.System() == proc.Windows {
		return forPowerShell(dir, r.Variable, s.ConfigDir, command, target)
	}
	command += f.ShellWord(target)
	if s.ConfigDir != "" {
		command = r.Variable + "=" + f.ShellWord(s.ConfigDir) + " " + command
	}
	if dir != "" {
		command = "cd " + f.ShellWord(dir) + " && " + command
	}
	return command
}

// MovedConfigDir returns a store's folder if the agent's variable moves it, for another terminal may lack the variable.
func (f *Finder) MovedConfigDir() string {
	if f.AgentVariable(f.Spec.Resume.Variable) == "" {
		return ""
	}
	return f.Folder(f.Spec.Resume.Variable)
}

// forPowerShell builds a command that also runs in Windows PowerShell 5.1, which has no "&&".
func forPowerShell(dir, variable, store, command, target string) string {
	if !IsSafeID(target) {
		target = host.PowerShellWord(target)
	}
	command += target
	if store != "" {
		command = "$env:" + variable + "=" + host.PowerShellWord(store) + "; " + command
	}
	if dir != "" {
		command = "cd -LiteralPath " + host.PowerShellWord(dir) + "; if ($?) { " + command + " }"
	}
	return command
}

// Pattern returns a regular expression for exactly the commands that resume or attach, in either shell.
func (r Resumer) Pattern() string {
	const id, posix, power = `\w[\w.-]*`, host.POSIXWordPattern, host.PowerShellWordPattern
	program := "(?:" + strings.Join(r.Programs, "|") + ") (?:" + r.Flag + "|" + cmp.Or(r.Attach, r.Flag) + ")"
	posixTarget, powerTarget := id, id
	if r.ByPath {
		posixTarget, powerTarget = `(?:[~/]`+posix+`|'/[^'‘’‚‛]*')`, `'(?:[A-Z]:)?\\(?:[^'‘’‚‛]|'')*'`
	}
	posixCommand, powerCommand := program+posixTarget, program+powerTarget
	if r.Variable != "" {
		posixCommand = "(?:" + r.Variable + "=" + posix + " )?" + posixCommand
		powerCommand = `(?:\$env:` + r.Variable + "=" + power + "; )?" + powerCommand
	}
	return `^(?:(?:cd ` + posix + ` && )?` + posixCommand + `|` + powerCommand +
		`|cd -LiteralPath ` + power + `; if \(\$\?\) \{ ` + powerCommand + ` \})$`
}
