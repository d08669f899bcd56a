package shell

import (
	"slices"
	"strings"
)

// A Dialect is a language of shell scripts.
type Dialect int

// The dialects. What cmd.exe is given reads well enough as PowerShell.
const (
	NoShell Dialect = iota
	Bash
	PowerShell
)

// Script returns the script that a command hands to a shell, as in "bash -c SCRIPT".
func Script(args []string) (string, Dialect) {
	if len(args) < 3 {
		return "", NoShell
	}
	dialect := dialects[programOf(args[0])]
	if dialect == NoShell {
		return "", NoShell
	}
	flag := slices.IndexFunc(args[:len(args)-1], func(arg string) bool {
		return slices.Contains([]string{"-c", "-lc", "-ec", "-command", "/c"}, strings.ToLower(arg))
	})
	switch {
	case flag < 0:
		return "", NoShell
	case dialect == Bash:
		return args[flag+1], Bash
	}
	return strings.Join(args[flag+1:], " "), PowerShell
}

var dialects = map[string]Dialect{"bash": Bash, "sh": Bash, "zsh": Bash, "dash": Bash,
	"powershell": PowerShell, "pwsh": PowerShell, "cmd": PowerShell}

// programOf names a program without its folder or ".exe".
func programOf(arg string) string {
	start := len(arg)
	for start > 0 && arg[start-1] != '/' && arg[start-1] != '\\' {
		start--
	}
	return strings.TrimSuffix(strings.ToLower(arg[start:]), ".exe")
}

// runningVerbs are the arguments with which a program runs another.
var runningVerbs = map[string]string{"uv": "run", "poetry": "run", "pnpm": "exec",
	"mise": "exec", "bundle": "exec", "python": "-m", "python3": "-m"}

// unwrap removes the programs that only run another, with their own options.
func unwrap(args []string) []string {
	runners := []string{"env", "sudo", "command", "exec", "nice", "nohup", "time", "timeout", "xargs", "npx", "bunx", "uvx", "rtk"}
	for len(args) > 1 {
		switch {
		case slices.Contains(runners, args[0]):
			args = args[1:]
		case len(args) > 2 && args[1] != "" && runningVerbs[args[0]] == args[1]:
			args = args[2:]
		default:
			return args
		}
		isSetting := func(arg string) bool { return strings.Contains(arg, "=") || strings.IndexAny(arg, "-{0123456789") == 0 }
		for len(args) > 1 && isSetting(args[0]) {
			args = args[1:]
		}
	}
	return args
}

// detaches reports whether a command starts a program and does not wait for it.
func detaches(args []string) bool {
	if len(args) < 2 {
		return false
	}
	switch strings.ToLower(args[0]) {
	case "setsid":
		return args[1] == "-f" || args[1] == "--fork"
	case "tmux":
		return slices.Contains([]string{"new", "new-session", "new-window", "split-window"}, args[1]) || slices.Contains(args, "-d")
	case "screen":
		return strings.HasPrefix(args[1], "-d")
	case "start-process", "start-job":
		return !slices.ContainsFunc(args, func(arg string) bool { return strings.EqualFold(arg, "-Wait") })
	}
	return false
}
