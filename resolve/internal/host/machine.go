package host

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// A Machine is everything that a sweep reads. Tests and the demo replace parts of it.
type Machine struct {
	Host     string
	Home     string
	HomeOnly bool // ignore the variables that move an agent's folder
	Now      time.Time
	Env      []string
	PID, UID int

	Files   fs.FS  // takes native paths, not those of fs.ValidPath
	ProcDir string // a folder laid out like /proc, in place of the system's processes
	// Run returns the output of git or tmux, started with exactly this environment.
	Run func(ctx context.Context, env []string, program string, args ...string) (string, error)
}

// Local returns the machine that sweep runs on. Home is empty if the system names none.
func Local() Machine {
	m := Machine{Now: time.Now(), Env: os.Environ(), PID: os.Getpid(), UID: os.Getuid(), Files: disk{}, Run: run}
	m.Host, _ = os.Hostname()
	m.Home, _ = os.UserHomeDir()
	return m
}

func run(ctx context.Context, env []string, program string, args ...string) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append([]string{}, env...), &stdout, &stderr
	cmd.WaitDelay = 100 * time.Millisecond // a child of the program may keep its pipes open
	err := cmd.Run()
	if line, _, _ := strings.Cut(stderr.String(), "\n"); err != nil && line != "" {
		err = errors.New(line)
	}
	return stdout.String(), err
}

// disk is the real file system, less what could block or never end.
type disk struct{}

// MaxSmallFile is the most that is read of a file that is not a transcript.
const MaxSmallFile = 16 << 20

func (disk) Stat(name string) (fs.FileInfo, error) { return os.Stat(name) }

func (disk) Lstat(name string) (fs.FileInfo, error) { return os.Lstat(name) }

func (disk) ReadLink(name string) (string, error) { return os.Readlink(name) }

func (disk) ReadDir(name string) ([]fs.DirEntry, error) { return os.ReadDir(name) }

func (disk) Open(name string) (fs.File, error) {
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		return nil, &fs.PathError{Op: "open", Path: name, Err: errors.New("not a regular file")}
	}
	f, err := os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0) // in case it has just become a pipe
	if err != nil {
		return nil, err
	}
	return f, nil
}

func (d disk) ReadFile(name string) ([]byte, error) {
	f, err := d.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	data, err := io.ReadAll(io.LimitReader(f, MaxSmallFile+1))
	if len(data) > MaxSmallFile {
		return nil, &fs.PathError{Op: "read", Path: name, Err: fmt.Errorf("larger than %d MiB", MaxSmallFile>>20)}
	}
	return data, err
}

func (m Machine) Getenv(name string) string {
	for _, pair := range slices.Backward(m.Env) {
		if key, value, _ := strings.Cut(pair, "="); key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

// Setting returns a variable that moves an agent's files, unless those are to be ignored.
func (m Machine) Setting(name string) string {
	if m.HomeOnly {
		return ""
	}
	return m.Getenv(name)
}

// Folder returns the folder that a variable names, or else the one at these names under the home folder.
func (m Machine) Folder(variable string, usual ...string) string {
	if dir := m.Setting(variable); dir != "" {
		return m.Expand(dir)
	}
	return filepath.Join(m.Home, filepath.Join(usual...))
}

func (m Machine) Expand(dir string) string {
	if dir == "~" || strings.HasPrefix(dir, "~/") {
		return filepath.Join(m.Home, dir[1:])
	}
	if absolute, err := filepath.Abs(dir); err == nil {
		return absolute
	}
	return dir
}

// XdgFolder returns an agent's folder under an XDG variable, which it uses only if that exists.
func (m Machine) XdgFolder(variable, agent string) string {
	if dir := filepath.Join(m.Setting(variable), agent); m.Setting(variable) != "" && m.Exists(dir) {
		return dir
	}
	return ""
}

// Moved returns NAME=folder if a variable moves an agent's store, for another terminal may lack it.
func (m Machine) Moved(variable string) string {
	if m.Setting(variable) == "" {
		return ""
	}
	return variable + "=" + m.Folder(variable)
}

// ShellWord quotes a word. "~" stays outside the quotes, and stands only for the shell's own home.
func (m Machine) ShellWord(word string) string {
	prefix := ""
	if rest, ok := strings.CutPrefix(word+"/", m.Home+"/"); ok && m.Home == m.Getenv("HOME") {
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

func IsAlphanumeric(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}
