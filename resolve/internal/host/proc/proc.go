// Package proc looks at processes without touching them: it sends no signal,
// takes no lock, starts no program and never reads an environment.
package proc

import (
	"errors"
	"strconv"
	"strings"
	"time"
)

// ErrGone means that there is provably no such process. Any other error means "unknown".
var ErrGone = errors.New("no such process")

// A Process is a living process. A zombie is not one.
type Process struct {
	PID, Parent int
	Comm        string
	Start       time.Time
	ticks       string // its start as the system counts it, where agents record that
	boot        string
}

// A Table is the processes of one machine. Methods without an error return
// nothing where the system does not tell.
type Table interface {
	Get(pid int) (Process, error)
	List() ([]Process, error)
	Args(pid int) []string
	Dir(pid int) string
	Terminal(pid int) string
	OpenFiles(pid int) []string
	Foreign(pid int) bool // it belongs to another user
	// LockHolder returns the process that holds a file's flock, or ErrGone.
	LockHolder(path string) (pid int, err error)
	// Domain names the space in which these pids are valid, as Claude Code does.
	Domain() string
}

// StartedAs compares the process's start with a stamp that an agent recorded.
// known is false for a stamp of a form that this system cannot check.
func (p Process) StartedAs(stamp string) (same, known bool) {
	near := func(t time.Time) bool { return p.Start.Sub(t).Abs() < 2*time.Second }
	if utc, err := time.Parse(time.ANSIC, stamp); err == nil { // ps -o lstart, in UTC or local time
		local, _ := time.ParseInLocation(time.ANSIC, stamp, time.Local)
		return near(utc) || near(local), p.ticks == ""
	}
	switch parts := strings.Split(stamp, ":"); {
	case len(parts) == 3 && parts[0] == "darwin":
		seconds, err := strconv.ParseInt(parts[1], 10, 64)
		return near(time.Unix(seconds, 0)), err == nil && p.ticks == ""
	case len(parts) <= 2:
		ticks := parts[len(parts)-1]
		_, err := strconv.ParseUint(ticks, 10, 64)
		otherBoot := len(parts) == 2 && parts[0] != "linux" && p.boot != "" && parts[0] != p.boot
		return ticks == p.ticks && !otherBoot, err == nil && p.ticks != ""
	}
	return false, false
}
