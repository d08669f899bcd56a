//go:build !windows

package host

import (
	"os"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// openShared does not block, in case the file has just become a pipe.
func openShared(name string) (*os.File, error) {
	return os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

// examineFolder implements folderExaminer. Windows has none, for its listings lag behind a file that is open.
func (disk) examineFolder(dir string) (found []Transcript, others []string, ok bool) {
	fd, err := unix.Open(dir, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, nil, false
	}
	folder := os.NewFile(uintptr(fd), dir)
	defer func() { _ = folder.Close() }()
	names, err := folder.Readdirnames(-1)
	if err != nil {
		return nil, nil, false
	}
	slices.Sort(names)
	found, others = splitTranscripts(dir, names, func(name string) (size int64, modified time.Time) {
		var stat unix.Stat_t
		if unix.Fstatat(fd, name, &stat, 0) != nil {
			return Machine{Files: disk{}}.measure(dir + "/" + name) // it also tries again after a signal
		}
		return stat.Size, time.Unix(stat.Mtim.Unix())
	})
	return found, others, true
}
