package proc

import (
	"errors"
	"io/fs"
	"os"
	"strconv"
	"time"
	"unsafe"

	"github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sys/windows"
)

type win32 struct{}

// Native returns the processes of this machine.
func Native(fs.FS, int) Table { return win32{} }

func identify(fs.FileInfo) (fileID, bool) { return fileID{}, false }

func (win32) Get(pid int) (Process, error) {
	handle, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if errors.Is(err, windows.ERROR_INVALID_PARAMETER) {
		return Process{}, ErrGone
	}
	if err != nil {
		return Process{}, err
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	const stillActive = 259
	var code uint32
	var created, exited, kernel, user windows.Filetime
	if err := errors.Join(windows.GetExitCodeProcess(handle, &code), windows.GetProcessTimes(handle, &created, &exited, &kernel, &user)); err != nil {
		return Process{}, err
	}
	if code != stillActive {
		return Process{}, ErrGone
	}
	ticks := uint64(created.HighDateTime)<<32 | uint64(created.LowDateTime)
	return Process{PID: pid, Start: time.Unix(0, created.Nanoseconds()), ticks: strconv.FormatUint(ticks, 10)}, nil
}

func (w win32) List() (list []Process, err error) {
	snapshot, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPPROCESS, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = windows.CloseHandle(snapshot) }()
	entry := windows.ProcessEntry32{Size: uint32(unsafe.Sizeof(windows.ProcessEntry32{}))}
	for err := windows.Process32First(snapshot, &entry); err == nil; err = windows.Process32Next(snapshot, &entry) {
		if p, err := w.Get(int(entry.ProcessID)); err == nil {
			p.Parent, p.Comm = int(entry.ParentProcessID), windows.UTF16ToString(entry.ExeFile[:])
			list = append(list, p)
		}
	}
	return list, nil
}

func (win32) Args(pid int) []string {
	line, err := (&process.Process{Pid: int32(pid)}).Cmdline()
	if err != nil {
		return nil
	}
	args, _ := windows.DecomposeCommandLine(line)
	return args
}

func (win32) Dir(pid int) string {
	dir, _ := (&process.Process{Pid: int32(pid)}).Cwd()
	return dir
}

func (win32) Terminal(int) string    { return "" }
func (win32) OpenFiles(int) []string { return nil }
func (win32) Foreign(int) bool       { return false } // they cannot be opened, so List lacks them

func (win32) LockHolder(string) (int, error) {
	return 0, errors.New("a lock cannot be seen on Windows without taking it")
}

func (win32) Domain() string {
	host, _ := os.Hostname()
	return "win32:" + host
}
