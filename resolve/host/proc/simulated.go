package proc

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
)

// FromFolder returns the processes of a staged machine. The folder is laid out
// like /proc, unless its file "system" says "darwin" or "windows". It then holds,
// in a folder for each pid, the raw answers of that system's calls. Its file
// "locks" has a line "PID PATH" for each held lock, and "refused" names the calls that fail.
func FromFolder(files fs.FS, root string, uid int) Table {
	s := simulated{files, root}
	switch name, _ := s.read("system"); System(name) {
	case Darwin:
		return darwin{s, uid}
	case Windows:
		return win32{calls: s}
	}
	return Procfs(files, root, uid)
}

type simulated struct {
	files fs.FS
	root  string
}

func (s simulated) read(format string, args ...any) ([]byte, error) {
	return fs.ReadFile(s.files, s.root+"/"+fmt.Sprintf(format, args...))
}

// answer reads the answer of a call, unless that call is refused.
func (s simulated) answer(call, format string, args ...any) ([]byte, error) {
	if refused, _ := s.read("refused"); slices.Contains(strings.Fields(string(refused)), call) {
		return nil, fs.ErrPermission
	}
	data, _ := s.read(format, args...) // what is not there is an empty answer
	return data, nil
}

// ofEach joins one file of every process.
func (s simulated) ofEach(call, name string) (all []byte, err error) {
	entries, _ := fs.ReadDir(s.files, s.root)
	for _, entry := range entries {
		var data []byte
		data, err = s.answer(call, "%s/%s", entry.Name(), name)
		all = append(all, data...)
	}
	return all, err
}

func (s simulated) holders(path string) (pids []int, err error) {
	locks, err := s.answer("locks", "locks")
	for line := range strings.Lines(string(locks)) {
		if holder, name, _ := strings.Cut(strings.TrimSpace(line), " "); name == path {
			pid, _ := strconv.Atoi(holder)
			pids = append(pids, pid)
		}
	}
	return pids, err
}

func (s simulated) sysctl(name string, args ...int) ([]byte, error) {
	if len(args) == 0 {
		return s.ofEach("list", "kern.proc.pid")
	}
	return s.answer(name, "%d/%s", args[0], name)
}

func (s simulated) procInfo(call, pid, flavor, arg, _ int) ([]byte, error) {
	return s.answer("proc_info", "%d/proc_info-%d-%d-%d", pid, call, flavor, arg)
}

func (s simulated) probeLock(path string) (held, local bool, err error) {
	pids, err := s.holders(path)
	return len(pids) > 0, true, err
}

func (s simulated) snapshot() (list []Process, err error) {
	entries, err := s.ofEach("list", "entry")
	for line := range strings.Lines(string(entries)) {
		var p Process
		if _, err := fmt.Sscanf(line, "%d %d %q", &p.PID, &p.Parent, &p.Comm); err == nil {
			list = append(list, p)
		}
	}
	return list, err
}

func (s simulated) created(pid int) (uint64, error) {
	data, err := s.answer("OpenProcess", "%d/created", pid)
	if err == nil && len(data) == 0 {
		return 0, ErrGone
	}
	created, _ := strconv.ParseUint(string(data), 10, 64)
	return created, err
}

type memoryImage struct{ *bytes.Reader }

func (memoryImage) Close() error { return nil }

func (s simulated) memory(pid int) (processMemory, uint64, error) {
	data, err := s.answer("ReadProcessMemory", "%d/memory", pid)
	return memoryImage{bytes.NewReader(data)}, 0, err
}

func (s simulated) fileUsers(path string) ([]byte, error) {
	pids, err := s.holders(path)
	answer := binary.LittleEndian.AppendUint64(nil, uint64(len(pids)))
	for _, pid := range pids {
		answer = binary.LittleEndian.AppendUint64(answer, uint64(pid))
	}
	return answer, err
}

func (s simulated) listeners(family int) []byte {
	rows, _ := s.ofEach("GetExtendedTcpTable", fmt.Sprint("listeners-", family))
	return append(make([]byte, 4), rows...) // their count comes first, and is not read
}

func (s simulated) foreign(pid int) bool {
	_, err := s.read("%d/foreign", pid)
	return err == nil
}

func (s simulated) hostname() string { return "devbox" }
