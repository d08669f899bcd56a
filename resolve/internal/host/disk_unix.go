//go:build !windows

package host

import (
	"io/fs"
	"os"
	"syscall"
)

// openShared does not block, in case the file has just become a pipe.
func openShared(name string) (*os.File, error) {
	return os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

// examineFolder implements folderExaminer. Windows has none, for its listings lag behind a file that is open.
func (disk) examineFolder(dir string) ([]fs.FileInfo, error) {
	f, err := os.OpenFile(dir, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	return f.Readdir(-1)
}
