// Package proc looks at processes without touching them: it sends no signal,
// takes no lock, starts no program and never reads an environment.
//
// The files named native_* hold only raw system calls. What their answers mean
// is decided in portable code, which a simulated system can feed too.
package proc

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// ErrGone means that there is provably no such process or lock. Any other error means "unknown".
var ErrGone = errors.New("no such process")

// A System is an operating system, by its GOOS name.
type System string

// The systems.
const (
	Linux   System = "linux"
	Darwin  System = "darwin"
	Windows System = "windows"
)

// A Process is a living process. A zombie is not one.
type Process struct {
	PID, Parent int
	Comm        string
	Session     int // that of job control; only Linux tells it
	// Start is recorded by the kernel on macOS and Windows. On Linux it is worked
	// out from the time of boot, and so moves when the clock is set.
	Start time.Time

	system System
	ticks  string // its start as the system counts it, where agents record that
	boot   string
}

// A Table is the processes of one machine. Methods without an error return
// nothing where the system does not tell.
type Table interface {
	System() System
	Get(pid int) (Process, error)
	List() ([]Process, error)
	Args(pid int) []string
	Executable(pid int) string
	Dir(pid int) string
	Terminal(pid int) string
	OpenFiles(pid int) []string
	OfOtherUser(pid int) bool
	ListeningPorts(pid int) []int // of TCP
	// LockHolders returns the processes that may hold a file's lock, or ErrGone if it is free.
	// It returns neither if the lock is held and the system does not say by whom.
	LockHolders(path string) ([]int, error)
	// Domain names the space in which these pids are valid, as Claude Code does.
	Domain() string
}

// StartedAs compares the process's start with a stamp that an agent recorded.
// known is false for a stamp of a form that this system cannot check.
func (p Process) StartedAs(stamp string) (same, known bool) {
	switch p.system {
	case Darwin:
		return p.startedAtTime(stamp)
	case Windows:
		// From here up, a stamp counts from the year 1 in an unknown time zone.
		const firstLocalStamp = 3e17
		filetime, err := strconv.ParseUint(strings.TrimPrefix(stamp, "windows:"), 10, 64)
		known = err == nil && filetime < firstLocalStamp
		return known && strconv.FormatUint(filetime, 10) == p.ticks, known
	}
	boot, ticks, hasBoot := strings.Cut(stamp, ":")
	if !hasBoot {
		boot, ticks = "linux", stamp
	}
	_, err := strconv.ParseUint(ticks, 10, 64)
	otherBoot := boot != "linux" && p.boot != "" && boot != p.boot
	return ticks == p.ticks && !otherBoot, err == nil && p.ticks != ""
}

// startedAtTime checks "darwin:SECONDS:MICROSECONDS", and the output of "ps -o lstart" in UTC or local time.
func (p Process) startedAtTime(stamp string) (same, known bool) {
	near := func(t time.Time) bool { return p.Start.Sub(t).Abs() < 2*time.Second }
	if utc, err := time.Parse(time.ANSIC, stamp); err == nil {
		local, _ := time.ParseInLocation(time.ANSIC, stamp, time.Local) // it parsed above
		return near(utc) || near(local), true
	}
	var seconds, microseconds int64
	_, err := fmt.Sscanf(stamp, "darwin:%d:%d", &seconds, &microseconds)
	return err == nil && near(time.Unix(seconds, 0)), err == nil
}
