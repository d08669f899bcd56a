package host

import (
	"strings"

	"sweep/resolve/host/proc"
)

// These regular expressions match what ShellWord returns. They vet the commands of a merged report, which a person may paste.
const (
	// A word with an escaped quote has nothing in it that PowerShell, which reads it otherwise, would run.
	POSIXWordPattern      = `(?:[\w~./:+,-]*(?:'[^'‘’‚‛]*'|'(?:[^'‘’‚‛;&|$(){}` + "`" + `]|'\\'')*')?)`
	PowerShellWordPattern = `'(?:[^'‘’‚‛]|'')*'`
)

// ShellWord quotes a path or another word for the system's usual shell.
// In a POSIX shell "~" stays outside the quotes, and stands only for the shell's own home.
func (h *Host) ShellWord(word string) string {
	if h.System() == proc.Windows {
		return PowerShellWord(word)
	}
	prefix := ""
	if rest, ok := strings.CutPrefix(word+"/", h.Home+"/"); ok && h.Home == Clean(h.Getenv("HOME")) {
		prefix, word = "~/", strings.TrimSuffix(rest, "/")
		if word == "" {
			return "~"
		}
	}
	if strings.ContainsFunc(word, func(r rune) bool { return !IsAlphanumeric(r) && !strings.ContainsRune("_-./:+,", r) }) {
		word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return prefix + word
}

// PowerShellWord quotes a path for PowerShell.
func PowerShellWord(name string) string {
	return "'" + strings.NewReplacer("'", "''", "/", `\`).Replace(name) + "'"
}
