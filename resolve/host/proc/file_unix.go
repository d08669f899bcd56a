//go:build unix

package proc

import (
	"fmt"
	"io/fs"
	"syscall"

	"golang.org/x/sys/unix"
)

func identify(info fs.FileInfo) (fileID, bool) {
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok {
		return fileID{}, false
	}
	device := uint64(stat.Dev) //nolint:unconvert,nolintlint // it is narrower on some systems only
	return fileID{int(stat.Uid), fmt.Sprintf("%02x:%02x", unix.Major(device), unix.Minor(device)), stat.Ino}, true
}
