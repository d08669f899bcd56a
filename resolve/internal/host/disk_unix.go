//go:build !windows

package host

import (
	"os"
	"syscall"
)

// openShared does not block, in case the file has just become a pipe.
func openShared(name string) (*os.File, error) {
	return os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}
