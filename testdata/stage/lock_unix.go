//go:build unix

package stage

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// lockID names a file as /proc/locks does.
func lockID(path string) (string, error) {
	var stat unix.Stat_t
	err := unix.Stat(path, &stat)
	device := uint64(stat.Dev) //nolint:unconvert,nolintlint // narrower on some systems
	return fmt.Sprintf("%02x:%02x:%d", unix.Major(device), unix.Minor(device), stat.Ino), err
}
