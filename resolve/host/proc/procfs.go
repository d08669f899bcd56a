package proc

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
)

// ticksPerSecond is USER_HZ, which is 100 on every Linux that Go runs on.
const ticksPerSecond = 100

type procfs struct {
	files  fs.FS
	root   string
	uid    int
	boot   func() time.Time
	bootID func() string
	locks  func() (string, error)
	hidden func() bool
}

// Procfs reads the processes of Linux from a folder laid out like /proc.
func Procfs(files fs.FS, root string, uid int) Table {
	t := &procfs{files: files, root: root, uid: uid}
	t.boot = sync.OnceValue(func() time.Time {
		stat, _ := t.read("stat")
		_, rest, _ := strings.Cut(stat, "btime ")
		line, _, _ := strings.Cut(rest, "\n")
		if seconds, err := strconv.ParseInt(line, 10, 64); err == nil {
			return time.Unix(seconds, 0)
		}
		return time.Time{}
	})
	t.bootID = sync.OnceValue(func() string {
		id, _ := t.read("sys/kernel/random/boot_id")
		return strings.TrimSpace(id)
	})
	t.locks = sync.OnceValues(func() (string, error) { return t.read("locks") })
	t.hidden = sync.OnceValue(func() bool { // hidepid hides the first process along with all others of other users
		_, err := t.read("1/stat")
		return err != nil
	})
	return t
}

func (t *procfs) read(name string) (string, error) {
	data, err := fs.ReadFile(t.files, path.Join(t.root, name))
	return string(data), err
}

func (t *procfs) link(pid int, name string) string {
	target, _ := fs.ReadLink(t.files, path.Join(t.root, strconv.Itoa(pid), name))
	return target
}

func (t *procfs) Get(pid int) (Process, error) {
	stat, err := t.read(strconv.Itoa(pid) + "/stat")
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ESRCH) {
		if t.hidden() {
			return Process{}, errors.New("this system hides processes")
		}
		return Process{}, ErrGone
	}
	if err != nil {
		return Process{}, err
	}
	open, shut := strings.IndexByte(stat, '('), strings.LastIndexByte(stat, ')') // the name can hold both
	const state, parent, session, start = 0, 1, 3, 19
	fields := strings.Fields(stat[shut+1:])
	if open < 0 || shut < open || len(fields) <= start {
		return Process{}, fmt.Errorf("the status of process %d is unreadable", pid)
	}
	if fields[state] == "Z" || fields[state] == "X" {
		return Process{}, ErrGone
	}
	p := Process{system: Linux, PID: pid, Comm: stat[open+1 : shut], ticks: fields[start], boot: t.bootID()}
	p.Parent, _ = strconv.Atoi(fields[parent])
	p.Session, _ = strconv.Atoi(fields[session])
	if ticks, err := strconv.ParseInt(p.ticks, 10, 64); err == nil && !t.boot().IsZero() {
		p.Start = t.boot().Add(time.Duration(ticks) * (time.Second / ticksPerSecond))
	}
	return p, nil
}

func (t *procfs) List() (list []Process, err error) {
	entries, err := fs.ReadDir(t.files, t.root)
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			if p, err := t.Get(pid); err == nil {
				list = append(list, p)
			}
		}
	}
	return list, err
}

func (t *procfs) Args(pid int) []string {
	line, _ := t.read(strconv.Itoa(pid) + "/cmdline")
	return strings.FieldsFunc(line, func(r rune) bool { return r == 0 })
}

func (t *procfs) Dir(pid int) string { return strings.TrimSuffix(t.link(pid, "cwd"), " (deleted)") }

func (t *procfs) Terminal(pid int) string {
	if name := t.link(pid, "fd/0"); strings.HasPrefix(name, "/dev/") && name != "/dev/null" {
		return name
	}
	return ""
}

func (t *procfs) OpenFiles(pid int) (names []string) {
	entries, _ := fs.ReadDir(t.files, path.Join(t.root, strconv.Itoa(pid), "fd"))
	for _, entry := range entries {
		names = append(names, t.link(pid, "fd/"+entry.Name()))
	}
	return names
}

func (t *procfs) ListeningPorts(pid int) (ports []int) {
	open := t.OpenFiles(pid)
	for _, name := range []string{"tcp", "tcp6"} {
		table, _ := t.read(strconv.Itoa(pid) + "/net/" + name) // without it, none is known
		for line := range strings.Lines(table) {
			// 0: 0100007F:1776 00000000:0000 0A 00000000:00000000 00:00000000 00000000 1000 0 41234 …
			const address, state, inode, listening = 1, 3, 9, "0A"
			if f := strings.Fields(line); len(f) > inode && f[state] == listening && slices.Contains(open, "socket:["+f[inode]+"]") {
				_, hex, _ := strings.Cut(f[address], ":")
				port, _ := strconv.ParseUint(hex, 16, 16)
				ports = append(ports, int(port))
			}
		}
	}
	return ports
}

func (t *procfs) OfOtherUser(pid int) bool {
	info, err := fs.Stat(t.files, path.Join(t.root, strconv.Itoa(pid)))
	if err != nil {
		return false
	}
	id, ok := identify(info)
	return ok && id.uid != t.uid
}

type fileID struct {
	uid    int
	device string // as /proc/locks prints it
	inode  uint64
}

func (t *procfs) LockHolders(name string) ([]int, error) {
	info, err := fs.Stat(t.files, name)
	if err != nil {
		return nil, err
	}
	locks, err := t.locks()
	if err != nil {
		return nil, errors.New("the table of locks is unreadable") // not wrapped, or it could pass for a missing lock file
	}
	id, _ := identify(info)
	for line := range strings.Lines(locks) {
		// 3: FLOCK  ADVISORY  WRITE 3541 fe:00:1114636 0 EOF
		f := strings.Fields(line)
		if len(f) < 6 || f[1] != "FLOCK" {
			continue
		}
		device, sameInode := strings.CutSuffix(f[5], ":"+strconv.FormatUint(id.inode, 10))
		pid, _ := strconv.Atoi(f[4])
		// On btrfs and overlayfs, stat gives another device than the lock table does.
		switch {
		case !sameInode:
		case device == id.device, t.hasOpen(pid, path.Base(name)):
			return []int{pid}, nil
		}
	}
	return nil, ErrGone
}

func (t *procfs) hasOpen(pid int, base string) bool {
	for _, name := range t.OpenFiles(pid) {
		if path.Base(name) == base {
			return true
		}
	}
	return false
}

func (t *procfs) Domain() string {
	machine, _ := t.read("../etc/machine-id")
	namespace, _ := fs.ReadLink(t.files, path.Join(t.root, "self/ns/pid"))
	return "linux:" + strings.TrimSpace(machine) + ":" + namespace
}

func (t *procfs) System() System { return Linux }

func (t *procfs) Executable(pid int) string {
	return strings.TrimSuffix(t.link(pid, "exe"), " (deleted)")
}
