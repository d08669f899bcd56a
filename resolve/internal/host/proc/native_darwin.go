package proc

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sys/unix"
)

type darwin struct{ uid int }

// Native returns the processes of this machine.
func Native(_ fs.FS, uid int) Table { return darwin{uid} }

const zombie = 5 // SZOMB

func fromKinfo(k *unix.KinfoProc) Process {
	return Process{
		PID:    int(k.Proc.P_pid),
		Parent: int(k.Eproc.Ppid),
		Comm:   unix.ByteSliceToString(k.Proc.P_comm[:]),
		Start:  time.Unix(k.Proc.P_starttime.Unix()),
	}
}

func (darwin) Get(pid int) (Process, error) {
	found, err := unix.SysctlKinfoProcSlice("kern.proc.pid", pid)
	if err != nil {
		return Process{}, err
	}
	if len(found) == 0 || found[0].Proc.P_stat == zombie {
		return Process{}, ErrGone
	}
	return fromKinfo(&found[0]), nil
}

func (darwin) List() (list []Process, err error) {
	all, err := unix.SysctlKinfoProcSlice("kern.proc.all")
	for i := range all {
		if all[i].Proc.P_stat != zombie {
			list = append(list, fromKinfo(&all[i]))
		}
	}
	return list, err
}

// Args reads a count, the program's path and the arguments, and stops before the environment that follows.
func (darwin) Args(pid int) (args []string) {
	raw, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(raw) < 4 {
		return nil
	}
	_, rest, _ := bytes.Cut(raw[4:], []byte{0})
	rest = bytes.TrimLeft(rest, "\x00")
	for count := binary.NativeEndian.Uint32(raw); count > 0 && len(rest) > 0; count-- {
		var arg []byte
		arg, rest, _ = bytes.Cut(rest, []byte{0})
		if len(arg) > 0 {
			args = append(args, string(arg))
		}
	}
	return args
}

func (darwin) Dir(pid int) string {
	dir, _ := (&process.Process{Pid: int32(pid)}).Cwd()
	return dir
}

func (darwin) Terminal(pid int) string {
	k, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || k.Eproc.Tdev == -1 {
		return ""
	}
	return fmt.Sprintf("/dev/ttys%03d", unix.Minor(uint64(k.Eproc.Tdev)))
}

func (darwin) OpenFiles(int) []string { return nil }

func (d darwin) Foreign(pid int) bool {
	k, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	return err == nil && int(k.Eproc.Ucred.Uid) != d.uid
}

// LockHolder only asks: F_GETLK takes nothing. It sees a flock here, but may not name its holder.
func (darwin) LockHolder(path string) (int, error) {
	f, err := os.OpenFile(path, os.O_RDONLY|unix.O_NONBLOCK, 0)
	if err != nil {
		return 0, err
	}
	lock := unix.Flock_t{Type: unix.F_WRLCK}
	if err := errors.Join(unix.FcntlFlock(f.Fd(), unix.F_GETLK, &lock), f.Close()); err != nil {
		return 0, err
	}
	if lock.Type == unix.F_UNLCK {
		return 0, errors.New("a lock that looks free proves nothing on macOS")
	}
	return max(0, int(lock.Pid)), nil
}

func (darwin) Domain() string { return "darwin" }
