package resolve

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// Resume returns a POSIX shell command that resumes a session in dir, or nothing if none can be built safely.
func (s *Survey) Resume(session *Session, dir string) string {
	i := slices.IndexFunc(agentTable(), func(row agentRow) bool { return row.name == session.Agent })
	if i < 0 || len(session.resume) == 0 || !isID(session.ID) {
		return ""
	}
	var words []string
	if filepath.IsAbs(dir) && s.m.exists(dir) {
		words = append(words, "cd", s.m.shellWord(dir), "&&")
	}
	if name, value, ok := strings.Cut(session.resumeEnv, "="); ok {
		words = append(words, name+"="+s.m.shellWord(value))
	}
	words = append(words, agentTable()[i].program)
	for _, arg := range session.resume {
		words = append(words, s.m.shellWord(arg))
	}
	if command := strings.Join(words, " "); IsResume(command) {
		return command
	}
	return ""
}

// moved returns NAME=folder if a variable moves an agent's store, for another terminal may lack it.
func (m Machine) moved(variable string) string {
	if m.setting(variable) == "" {
		return ""
	}
	return variable + "=" + m.folder(variable)
}

// shellWord quotes a word. "~" stays outside the quotes, and stands only for the shell's own home.
func (m Machine) shellWord(word string) string {
	prefix := ""
	if rest, ok := strings.CutPrefix(word+"/", m.Home+"/"); ok && m.Home == m.getenv("HOME") {
		if prefix, word = "~/", strings.TrimSuffix(rest, "/"); word == "" {
			return "~"
		}
	}
	if strings.ContainsFunc(word, func(r rune) bool { return !isAlphanumeric(r) && !strings.ContainsRune("_-./:+,", r) }) {
		word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return prefix + word
}

var resumeShape = sync.OnceValue(func() *regexp.Regexp {
	const word = `(?:[\w~./:+,-]|'[^']*'|\\')+`
	var programs []string
	for _, row := range agentTable() {
		programs = append(programs, row.program)
	}
	return regexp.MustCompile(`^(?:cd ` + word + ` && )?(?:[A-Z_]+_(?:DIR|HOME)=` + word + ` )?(?:` + strings.Join(programs, "|") +
		`) (?:--resume|--session|resume|-s) ` + word + `$`)
})

// IsResume reports whether a command does no more than resume a session. It
// vets those of a merged report, which a person may paste.
func IsResume(command string) bool {
	return !strings.ContainsFunc(command, unicode.IsControl) && resumeShape().MatchString(command)
}
