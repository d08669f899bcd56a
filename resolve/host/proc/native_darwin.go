package proc

import (
	"errors"
	"io/fs"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Native returns the processes of this machine.
func Native(_ fs.FS, uid int) Table { return darwin{darwinKernel{}, uid} }

type darwinKernel struct{}

// These do not compile unless the portable offsets are those of the system's own struct.
var (
	kinfo unix.KinfoProc
	_     = [1]int{}[unsafe.Sizeof(kinfo)-kinfoSize]
	_     = [1]int{}[unsafe.Offsetof(kinfo.Proc.P_stat)-kinfoState]
	_     = [1]int{}[unsafe.Offsetof(kinfo.Proc.P_pid)-kinfoPID]
	_     = [1]int{}[unsafe.Offsetof(kinfo.Proc.P_comm)-kinfoComm]
	_     = [1]int{}[unsafe.Offsetof(kinfo.Eproc)+unsafe.Offsetof(kinfo.Eproc.Ucred)+unsafe.Offsetof(kinfo.Eproc.Ucred.Uid)-kinfoUID]
	_     = [1]int{}[unsafe.Offsetof(kinfo.Eproc)+unsafe.Offsetof(kinfo.Eproc.Ppid)-kinfoParent]
	_     = [1]int{}[unsafe.Offsetof(kinfo.Eproc)+unsafe.Offsetof(kinfo.Eproc.Tdev)-kinfoTerminal]
)

func (darwinKernel) sysctl(name string, args ...int) (answer []byte, err error) {
	for range 5 { // the list of processes can grow between asking its size and reading it
		if answer, err = unix.SysctlRaw(name, args...); !errors.Is(err, unix.ENOMEM) {
			break
		}
	}
	return answer, err
}

func (darwinKernel) procInfo(call, pid, flavor, arg, size int) ([]byte, error) {
	answer := make([]byte, size)
	//nolint:staticcheck // libSystem's wrapper of this call needs cgo
	n, _, errno := unix.Syscall6(unix.SYS_PROC_INFO,
		uintptr(call), uintptr(pid), uintptr(flavor), uintptr(arg), uintptr(unsafe.Pointer(&answer[0])), uintptr(size))
	switch {
	case errno != 0:
		return nil, errno
	case flavor == flavorExecutable: // it returns no length
		return answer, nil
	}
	return answer[:min(int(n), size)], nil
}

func (darwinKernel) probeLock(path string) (held, local bool, err error) {
	f, err := os.OpenFile(path, os.O_RDONLY|unix.O_NONBLOCK, 0)
	if err != nil {
		return false, false, err
	}
	lock := unix.Flock_t{Type: unix.F_WRLCK}
	var disk unix.Statfs_t
	err = errors.Join(unix.FcntlFlock(f.Fd(), unix.F_GETLK, &lock), unix.Fstatfs(int(f.Fd()), &disk), f.Close())
	return lock.Type != unix.F_UNLCK, disk.Flags&unix.MNT_LOCAL != 0, err
}
