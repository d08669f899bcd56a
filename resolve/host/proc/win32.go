package proc

import (
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"
)

// win32Calls are the raw system calls of Windows.
type win32Calls interface {
	snapshot() ([]Process, error) // with only PID, Parent and Comm
	// created returns a process's creation FILETIME, or ErrGone.
	created(pid int) (uint64, error)
	// memory opens a process for reading, and returns the address of its environment block (PEB).
	memory(pid int) (m processMemory, peb uint64, err error)
	// fileUsers returns FileProcessIdsUsingFileInformation, without its own handle if it can.
	fileUsers(path string) ([]byte, error)
	// listeners returns GetExtendedTcpTable's TCP_TABLE_OWNER_PID_LISTENER for an address family, or nothing.
	listeners(family int) []byte
	foreign(pid int) bool
	hostname() string
}

type processMemory interface {
	io.ReaderAt
	io.Closer
}

// win32 is the processes of Windows.
type win32 struct {
	calls win32Calls
	self  int
}

// Offsets in a 64-bit process: of its parameters in the PEB, and of three strings in those.
// The environment lies elsewhere, and is not read.
const (
	pebParameters     = 0x20
	paramsDir         = 0x38
	paramsImage       = 0x60
	paramsCommandLine = 0x70
)

func (w win32) System() System           { return Windows }
func (w win32) Domain() string           { return "win32:" + strings.ToLower(w.calls.hostname()) }
func (w win32) Terminal(int) string      { return "" }
func (w win32) OpenFiles(int) []string   { return nil }
func (w win32) OfOtherUser(pid int) bool { return w.calls.foreign(pid) }

func (w win32) Args(pid int) []string     { return splitCommandLine(w.parameter(pid, paramsCommandLine)) }
func (w win32) Executable(pid int) string { return w.parameter(pid, paramsImage) }
func (w win32) Dir(pid int) string        { return w.parameter(pid, paramsDir) }

func (w win32) Get(pid int) (Process, error) {
	const unixEpoch = 116444736000000000 // as a FILETIME, which counts 100 ns since 1601
	created, err := w.calls.created(pid)
	if err != nil {
		return Process{}, err
	}
	return Process{system: Windows, PID: pid, Start: time.Unix(0, (int64(created)-unixEpoch)*100), ticks: strconv.FormatUint(created, 10)}, nil
}

func (w win32) List() (list []Process, err error) {
	entries, err := w.calls.snapshot()
	starts := map[int]time.Time{}
	for _, entry := range entries {
		if p, err := w.Get(entry.PID); err == nil {
			p.Parent, p.Comm, starts[p.PID] = entry.Parent, entry.Comm, p.Start
			list = append(list, p)
		}
	}
	for i, p := range list {
		if starts[p.Parent].After(p.Start) { // the parent ended, and its pid was given to another
			list[i].Parent = 0
		}
	}
	return list, err
}

// ListeningPorts reads a count, and then rows in which the port is in network order.
func (w win32) ListeningPorts(pid int) (ports []int) {
	const ipv4, ipv6, count = 2, 23, 4
	for _, layout := range []struct{ family, size, port, pid int }{{ipv4, 24, 8, 20}, {ipv6, 56, 20, 52}} {
		table := w.calls.listeners(layout.family)
		for row := range slices.Chunk(table[min(count, len(table)):], layout.size) {
			if len(row) == layout.size && int32At(row, layout.pid) == pid {
				ports = append(ports, int(binary.BigEndian.Uint16(row[layout.port:])))
			}
		}
	}
	return ports
}

// parameter reads a UNICODE_STRING among a process's parameters: a length in bytes, and at 8 the text's address.
func (w win32) parameter(pid int, offset uint64) string {
	memory, peb, err := w.calls.memory(pid)
	if err != nil {
		return ""
	}
	defer func() { _ = memory.Close() }() // opened for reading
	read := func(address uint64, size int) []byte {
		b := make([]byte, size)
		if err == nil && size > 0 {
			_, err = memory.ReadAt(b, int64(address))
		}
		return b
	}
	header := read(binary.LittleEndian.Uint64(read(peb+pebParameters, 8))+offset, 16)
	raw := read(binary.LittleEndian.Uint64(header[8:]), int(binary.LittleEndian.Uint16(header)))
	units := make([]uint16, len(raw)/2)
	if _, bad := binary.Decode(raw, binary.LittleEndian, units); err != nil || bad != nil {
		return ""
	}
	return string(utf16.Decode(units))
}

// splitCommandLine splits as the C runtime does: backslashes are literal, except before a quote.
func splitCommandLine(line string) (args []string) {
	var arg strings.Builder
	quoted, started, slashes := false, false, 0
	for _, c := range line + " " {
		if c == '\\' {
			slashes, started = slashes+1, true
			continue
		}
		escaped := c == '"' && slashes%2 == 1
		if c == '"' {
			slashes /= 2
		}
		arg.WriteString(strings.Repeat(`\`, slashes))
		slashes = 0
		switch {
		case c == '"' && !escaped:
			quoted, started = !quoted, true
		case quoted, c != ' ' && c != '\t':
			arg.WriteRune(c)
			started = true
		case started:
			args, started = append(args, arg.String()), false
			arg.Reset()
		}
	}
	return args
}

// LockHolders returns all that have the file open: a count, and from offset 8 a pid in each 8 bytes.
// The agents close a lock file when they let go of it.
func (w win32) LockHolders(path string) (pids []int, err error) {
	answer, err := w.calls.fileUsers(path)
	if err != nil {
		return nil, err
	}
	if len(answer) < 8 || len(answer) < 8+8*int32At(answer, 0) {
		return nil, errors.New("the list of the file's users is cut short")
	}
	for i := range int32At(answer, 0) {
		if pid := int32At(answer, 8+8*i); pid != w.self {
			pids = append(pids, pid)
		}
	}
	if len(pids) == 0 {
		return nil, ErrGone
	}
	return pids, nil
}
