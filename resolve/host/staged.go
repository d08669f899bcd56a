package host

import (
	"context"
	"io/fs"
	"os/exec"
	"strings"
	"testing/fstest"
	"time"

	"golang.org/x/tools/txtar"
)

// Staged returns a machine that exists only as a txtar archive of its files.
// The archive's comment ends in a line with the machine's time.
//
// The user is "dev" on "devbox", and processes lie under proc/, with "|" between
// arguments. A name "a -> b" is a symbolic link. What git would answer lies in
// the files ".git-<subcommand>" of a worktree, with \0 for that byte. Where a file's
// name goes on with "-" and a word of the command, it answers that command instead.
// Each line of commits on standard input is answered by the file whose name goes on with them.
func Staged(archive []byte) Machine {
	a := txtar.Parse(archive)
	words := append([]string{""}, strings.Fields(string(a.Comment))...)
	now := FromRFC3339(words[len(words)-1])
	files := staged{fstest.MapFS{}}
	for _, f := range a.Files {
		file := &fstest.MapFile{Data: f.Data, ModTime: now.Add(-time.Minute)}
		name, target, isLink := strings.Cut(f.Name, " -> ")
		if isLink {
			file.Data, file.Mode = []byte(target), fs.ModeSymlink
		} else if strings.HasSuffix(name, "/cmdline") {
			file.Data = []byte(strings.ReplaceAll(strings.TrimSpace(string(f.Data)), "|", "\x00"))
		}
		files.MapFS[name] = file
	}
	m := Machine{Host: "devbox", Home: "/home/dev", Env: []string{"HOME=/home/dev"}, Now: now, Files: files, ProcDir: "/proc"}
	m.Run = func(_ context.Context, c Command) (string, error) {
		const dir, subcommand = 2, 3
		args := c.Args
		if len(args) <= subcommand {
			return "", exec.ErrNotFound
		}
		if args[subcommand] == "config" {
			return "sweep.guarded\nyes\x00", nil
		}
		file := Join(args[dir], ".git-"+args[subcommand])
		for _, arg := range args[subcommand+1:] {
			word, _, _ := strings.Cut(strings.TrimLeft(arg, "-"), "=")
			if m.Exists(file + "-" + word) {
				file += "-" + word
			}
		}
		answer := m.ReadText(file) + "\n"
		if c.Input != "" {
			answer = ""
		}
		for line := range strings.Lines(c.Input) {
			commits := strings.Fields(line)
			answer += commits[0] + "\n" + m.ReadText(file+"-"+strings.Join(commits, "-")) + "\n"
		}
		return strings.ReplaceAll(answer, `\0`, "\x00"), nil
	}
	return m
}

// staged lets an in-memory file system take native paths.
type staged struct{ fstest.MapFS }

func key(name string) string { return strings.TrimPrefix(Clean(name), "/") }

func (s staged) Open(name string) (fs.File, error) { return s.MapFS.Open(key(name)) }

func (s staged) Stat(name string) (fs.FileInfo, error) { return s.MapFS.Stat(key(name)) }

func (s staged) ReadFile(name string) ([]byte, error) { return s.MapFS.ReadFile(key(name)) }

func (s staged) ReadLink(name string) (string, error) { return s.MapFS.ReadLink(key(name)) }

func (s staged) Lstat(name string) (fs.FileInfo, error) { return s.MapFS.Lstat(key(name)) }

func (s staged) ReadDir(name string) ([]fs.DirEntry, error) {
	if info, err := s.Stat(name); err == nil && !info.IsDir() {
		return nil, nil
	}
	return s.MapFS.ReadDir(key(name))
}
