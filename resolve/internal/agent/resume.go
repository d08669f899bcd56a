package agent

import (
	"path/filepath"
	"strings"
)

// Resume returns a POSIX shell command that resumes a session in dir, or nothing if none can be built safely.
func (s *Finder) Resume(session *Session, dir string) string {
	if len(session.ResumeArgs) == 0 || !IsID(session.ID) {
		return ""
	}
	var words []string
	if filepath.IsAbs(dir) && s.Exists(dir) {
		words = append(words, "cd", s.ShellWord(dir), "&&")
	}
	if name, value, ok := strings.Cut(session.ResumeEnv, "="); ok {
		words = append(words, name+"="+s.ShellWord(value))
	}
	words = append(words, s.Row.Commands[0])
	for _, arg := range session.ResumeArgs {
		words = append(words, s.ShellWord(arg))
	}
	return strings.Join(words, " ")
}
