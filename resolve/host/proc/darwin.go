package proc

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"time"
)

// darwinCalls are the raw system calls of macOS.
type darwinCalls interface {
	sysctl(name string, args ...int) ([]byte, error)
	procInfo(call, pid, flavor, arg, size int) ([]byte, error)
	// probeLock asks with F_GETLK, which takes nothing. local is false on a network disk.
	probeLock(path string) (held, local bool, err error)
}

// darwin is the processes of macOS, where a sandbox refuses single calls and hides no pid.
type darwin struct {
	calls darwinCalls
	uid   int
}

// The layout of struct kinfo_proc, the same on arm64 and amd64.
const (
	kinfoSize     = 648
	kinfoState    = 36
	kinfoPID      = 40
	kinfoComm     = 243
	kinfoUID      = 420
	kinfoParent   = 560
	kinfoTerminal = 572
	zombie        = 5
)

// The calls and flavours of proc_info, with the size of each answer and the place of its path.
const (
	callPID, callFD                  = 2, 3
	flavorFDs, fdSize, fdIsFile      = 1, 8, 1
	flavorDir, dirSize, dirPath      = 9, 2352, 152
	flavorExecutable, executableSize = 11, 4096
	flavorFile, fileSize, filePath   = 2, 1200, 176
	longestPath, maxFDs, longestComm = 1024, 16384, 17
)

func int32At(b []byte, offset int) int { return int(int32(binary.LittleEndian.Uint32(b[offset:]))) }

// stringAt returns the text that starts at an offset and ends at a NUL, or nothing if b is too short.
func stringAt(b []byte, offset, limit int) string {
	text, _, _ := bytes.Cut(b[min(offset, len(b)):min(offset+limit, len(b))], []byte{0})
	return string(text)
}

func decodeKinfo(k []byte) Process {
	start := time.Unix(int64(binary.LittleEndian.Uint64(k)), int64(int32At(k, 8))*1000)
	return Process{system: Darwin, PID: int32At(k, kinfoPID), Parent: int32At(k, kinfoParent),
		Comm: stringAt(k, kinfoComm, longestComm), Start: start}
}

// kinfo returns the record of a living process.
func (d darwin) kinfo(pid int) ([]byte, error) {
	k, err := d.calls.sysctl("kern.proc.pid", pid)
	switch {
	case err != nil:
		return nil, err
	case len(k) > 0 && len(k) != kinfoSize:
		return nil, fmt.Errorf("the status of process %d is unreadable", pid)
	case len(k) == 0 || k[kinfoState] == zombie:
		return nil, ErrGone
	}
	return k, nil
}

func (d darwin) System() System { return Darwin }
func (d darwin) Domain() string { return "darwin" }

func (d darwin) Get(pid int) (Process, error) {
	k, err := d.kinfo(pid)
	if err != nil {
		return Process{}, err
	}
	return decodeKinfo(k), nil
}

func (d darwin) List() (list []Process, err error) {
	all, err := d.calls.sysctl("kern.proc.all")
	for k := range slices.Chunk(all, kinfoSize) {
		if len(k) == kinfoSize && k[kinfoState] != zombie && int32At(k, kinfoPID) > 0 {
			list = append(list, decodeKinfo(k))
		}
	}
	return list, err
}

// procargs splits a count, the executable's path and the arguments. It counts the
// empty strings that a new title leaves, so as to stop before the environment.
func (d darwin) procargs(pid int) (executable string, args []string) {
	raw, err := d.calls.sysctl("kern.procargs2", pid)
	if err != nil || len(raw) < 4 {
		return "", nil
	}
	path, rest, _ := bytes.Cut(raw[4:], []byte{0})
	rest = bytes.TrimLeft(rest, "\x00")
	for count := int32At(raw, 0); count > 0 && len(rest) > 0; count-- {
		var arg []byte
		arg, rest, _ = bytes.Cut(rest, []byte{0})
		if len(arg) > 0 {
			args = append(args, string(arg))
		}
	}
	return string(path), args
}

func (d darwin) Args(pid int) []string {
	_, args := d.procargs(pid)
	return args
}

func (d darwin) Executable(pid int) string {
	if answer, err := d.calls.procInfo(callPID, pid, flavorExecutable, 0, executableSize); err == nil && stringAt(answer, 0, executableSize) != "" {
		return stringAt(answer, 0, executableSize)
	}
	path, _ := d.procargs(pid)
	return path
}

func (d darwin) Dir(pid int) string {
	answer, _ := d.calls.procInfo(callPID, pid, flavorDir, 0, dirSize) // if refused, there is no folder
	return stringAt(answer, dirPath, longestPath)
}

func (d darwin) Terminal(pid int) string {
	k, err := d.kinfo(pid)
	if err != nil || int32At(k, kinfoTerminal) == -1 {
		return ""
	}
	return fmt.Sprintf("/dev/ttys%03d", int32At(k, kinfoTerminal)&0xffffff)
}

// describeFDs returns what proc_info says of each of a process's descriptors of one type.
func (d darwin) describeFDs(pid, fdType, flavor, size int) (answers [][]byte) {
	fds, _ := d.calls.procInfo(callPID, pid, flavorFDs, 0, maxFDs*fdSize) // if refused, there are none
	for fd := range slices.Chunk(fds, fdSize) {
		if len(fd) < fdSize || int32At(fd, 4) != fdType {
			continue
		}
		if answer, err := d.calls.procInfo(callFD, pid, flavor, int32At(fd, 0), size); err == nil {
			answers = append(answers, answer)
		}
	}
	return answers
}

func (d darwin) OpenFiles(pid int) (names []string) {
	for _, answer := range d.describeFDs(pid, fdIsFile, flavorFile, fileSize) {
		names = append(names, stringAt(answer, filePath, longestPath))
	}
	return names
}

// The layout of struct socket_fdinfo.
const (
	fdIsSocket, flavorSocket, socketSize = 2, 3, 792
	socketKind, kindIsTCP                = 256, 2
	socketPort                           = 268 // in network order
	socketState, stateIsListening        = 344, 1
)

func (d darwin) ListeningPorts(pid int) (ports []int) {
	for _, s := range d.describeFDs(pid, fdIsSocket, flavorSocket, socketSize) {
		if len(s) == socketSize && int32At(s, socketKind) == kindIsTCP && int32At(s, socketState) == stateIsListening {
			ports = append(ports, int(binary.BigEndian.Uint16(s[socketPort:])))
		}
	}
	return ports
}

func (d darwin) OfOtherUser(pid int) bool {
	k, err := d.kinfo(pid)
	return err == nil && int32At(k, kinfoUID) != d.uid
}

// LockHolders names no holder, for a flock never does here.
func (d darwin) LockHolders(path string) ([]int, error) {
	switch held, local, err := d.calls.probeLock(path); {
	case err != nil || held:
		return nil, err
	case !local:
		return nil, errors.New("on a network disk, a lock that looks free proves nothing")
	}
	return nil, ErrGone
}
