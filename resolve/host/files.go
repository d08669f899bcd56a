package host

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"syscall"
	"time"
)

// IsMissing reports whether an error says only that there is no such file. A stray
// file, such as Finder's .DS_Store, can stand where a folder was expected.
func IsMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// Stat describes a file, following links.
func (m Machine) Stat(name string) (fs.FileInfo, error) { return fs.Stat(m.Files, name) }

// Modified returns when a file was last written, or zero.
func (m Machine) Modified(name string) time.Time {
	if info, err := m.Stat(name); err == nil {
		return info.ModTime()
	}
	return time.Time{}
}

// ReadStart returns up to limit bytes from the start of a file, or nothing.
func (m Machine) ReadStart(name string, limit int64) string {
	f, err := m.Files.Open(name)
	if err != nil {
		return ""
	}
	defer func() { _ = f.Close() }()
	data, _ := io.ReadAll(io.LimitReader(f, limit))
	return string(data)
}

// Exists reports whether a file or folder can be seen.
func (m Machine) Exists(name string) bool {
	_, err := m.Stat(name)
	return err == nil
}

// ReadText returns a small file's content, trimmed, or nothing.
func (m Machine) ReadText(name string) string {
	data, _ := fs.ReadFile(m.Files, name)
	return strings.TrimSpace(strings.TrimPrefix(string(data), "\ufeff"))
}

// ReadJSON decodes a small file. A field of an unexpected type is left empty.
func (m Machine) ReadJSON(name string, into any) error {
	data, err := fs.ReadFile(m.Files, name)
	if err != nil {
		return err
	}
	err = json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), into)
	mismatch, isMismatch := errors.AsType[*json.UnmarshalTypeError](err)
	isOfOneField := isMismatch && mismatch.Field != ""
	if err == nil || isOfOneField {
		return nil
	}
	return fmt.Errorf("%s is not valid JSON", name) // the decoder's message would quote the file
}

// ReadLastLines returns the whole lines within the last limit bytes of a file.
func (m Machine) ReadLastLines(name string, limit int64) (string, error) {
	f, err := m.Files.Open(name)
	if err != nil {
		return "", err
	}
	defer func() { _ = f.Close() }()
	info, err := f.Stat()
	at, ok := f.(io.ReaderAt)
	if err != nil || !ok {
		return "", err
	}
	start := max(0, info.Size()-limit)
	data, err := io.ReadAll(io.NewSectionReader(at, start, limit))
	if start > 0 {
		_, data, _ = bytes.Cut(data, []byte("\n"))
	}
	return strings.TrimPrefix(string(data), "\ufeff"), err
}

// ReadDir lists the paths in a folder. A missing folder, or a plain file, has none.
func (m Machine) ReadDir(dir string) (paths []string, err error) {
	list, err := fs.ReadDir(m.Files, dir)
	for _, entry := range list {
		paths = append(paths, dir+"/"+entry.Name())
	}
	if IsMissing(err) {
		return nil, nil
	}
	return paths, err
}

// FromMillis reads epoch milliseconds. What is out of range gives zero.
func FromMillis(ms int64) time.Time {
	const year9999 = 253402300799999
	if ms <= 0 || ms > year9999 {
		return time.Time{}
	}
	return time.UnixMilli(ms).UTC()
}

// FromRFC3339 reads a time, or gives zero.
func FromRFC3339(s string) time.Time {
	t, _ := time.Parse(time.RFC3339, s) // zero means unknown
	return t.UTC()
}
