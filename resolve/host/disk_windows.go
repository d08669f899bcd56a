package host

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows"
)

// openShared lets the file's owner rename, replace or delete it meanwhile, which os.Open does not.
func openShared(name string) (*os.File, error) {
	native := filepath.Clean(name)
	if IsAbs(native) && !strings.HasPrefix(native, `\\`) {
		native = `\\?\` + native // lifts the limit of 260 characters
	}
	wide, err := windows.UTF16PtrFromString(native)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	const shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	h, err := windows.CreateFile(wide, windows.GENERIC_READ, shareAll, nil, windows.OPEN_EXISTING, windows.FILE_ATTRIBUTE_NORMAL, 0)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return os.NewFile(uintptr(h), name), nil
}
