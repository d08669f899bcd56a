package host

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// disk is the real file system, less what could block or never end.
type disk struct{}

// MaxSmallFile is the most that is read of a file that is not a transcript.
const MaxSmallFile = 16 << 20

func (disk) Stat(name string) (fs.FileInfo, error)      { return os.Stat(name) }
func (disk) Lstat(name string) (fs.FileInfo, error)     { return os.Lstat(name) }
func (disk) ReadLink(name string) (string, error)       { return os.Readlink(name) }
func (disk) ReadDir(name string) ([]fs.DirEntry, error) { return os.ReadDir(name) }

func (disk) Open(name string) (fs.File, error) {
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		return nil, &fs.PathError{Op: "open", Path: name, Err: errors.New("not a regular file")}
	}
	f, err := openShared(name)
	if err != nil {
		return nil, err
	}
	return f, nil
}

func (d disk) ReadFile(name string) ([]byte, error) {
	f, err := d.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	data, err := io.ReadAll(io.LimitReader(f, MaxSmallFile+1))
	if len(data) > MaxSmallFile {
		return nil, &fs.PathError{Op: "read", Path: name, Err: fmt.Errorf("larger than %d MiB", MaxSmallFile>>20)}
	}
	return data, err
}
