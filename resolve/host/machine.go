package host

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// A Machine is everything that a sweep reads. Tests and the demo replace parts of it.
type Machine struct {
	Host     string
	Home     string
	HomeOnly bool // ignore the variables that move an agent's folder
	Now      time.Time
	Env      []string
	PID, UID int

	Files   fs.FS                                          // takes native paths, not those of fs.ValidPath
	ProcDir string                                         // a folder laid out like /proc, in place of the system's processes
	Run     func(context.Context, Command) (string, error) // returns the output of git or tmux
}

// Local returns the machine that sweep runs on. Home is empty if the system names none.
func Local() Machine {
	m := Machine{Now: time.Now(), Env: os.Environ(), PID: os.Getpid(), UID: os.Getuid(), Files: disk{}, Run: run}
	m.Host, _ = os.Hostname()
	m.Home, _ = os.UserHomeDir()
	return m
}

// Getenv returns a variable of sweep's own environment.
func (m Machine) Getenv(name string) string {
	for _, pair := range slices.Backward(m.Env) {
		key, value, _ := strings.Cut(pair, "=")
		isItOnWindows := runtime.GOOS == "windows" && strings.EqualFold(key, name)
		if key == name || isItOnWindows {
			return value
		}
	}
	return ""
}

// Deadline returns a deadline, multiplied by SWEEP_PATIENCE if that is set.
func (m Machine) Deadline(usual time.Duration) time.Duration {
	if factor, err := strconv.ParseFloat(m.Getenv("SWEEP_PATIENCE"), 64); err == nil && factor > 0 {
		return time.Duration(float64(usual) * min(factor, 1e4))
	}
	return usual
}

// AgentVariable returns a variable that moves an agent's files, unless those are to be ignored.
func (m Machine) AgentVariable(name string) string {
	if m.HomeOnly {
		return ""
	}
	return m.Getenv(name)
}

// Folder returns the folder that a variable names, or else the one at these names under the home folder.
func (m Machine) Folder(variable string, usual ...string) string {
	if dir := m.AgentVariable(variable); dir != "" {
		return m.Expand(dir)
	}
	return Join(m.Home, path.Join(usual...))
}

// Expand returns the absolute form of a path from a variable, a setting or the command line.
func (m Machine) Expand(dir string) string {
	if dir == "~" || strings.HasPrefix(dir, "~/") || strings.HasPrefix(dir, `~\`) {
		return Join(m.Home, dir[1:])
	}
	if absolute, err := filepath.Abs(dir); err == nil && !IsAbs(dir) {
		dir = absolute
	}
	return Clean(dir)
}

// XDGFolder returns an agent's folder under an XDG variable, which it uses only if that exists.
func (m Machine) XDGFolder(variable, agent string) string {
	if dir := Join(m.AgentVariable(variable), agent); m.AgentVariable(variable) != "" && m.Exists(dir) {
		return dir
	}
	return ""
}

// IsAlphanumeric reports whether r is an ASCII letter or digit.
func IsAlphanumeric(r rune) bool {
	return r <= unicode.MaxASCII && unicode.In(r, unicode.Letter, unicode.Digit)
}
