package host

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"
)

func IsMissing(err error) bool { return errors.Is(err, fs.ErrNotExist) }

func (m Machine) Stat(name string) (fs.FileInfo, error) { return fs.Stat(m.Files, name) }

func (m Machine) Exists(name string) bool {
	_, err := m.Stat(name)
	return err == nil
}

// Text returns a small file's content, trimmed, or nothing.
func (m Machine) Text(name string) string {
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
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); err == nil || ok && mismatch.Field != "" {
		return nil
	}
	return fmt.Errorf("%s is not valid JSON", name) // the decoder's message would quote the file
}

// Tail returns the whole lines within the last limit bytes of a file.
func (m Machine) Tail(name string, limit int64) (string, error) {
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
		paths = append(paths, dir+string(filepath.Separator)+entry.Name())
	}
	if IsMissing(err) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	}
	return paths, err
}

// A Transcript is a file that may hold a session.
type Transcript struct {
	Path     string
	size     int64
	Modified time.Time
}

func (t Transcript) Stem() string { return strings.TrimSuffix(filepath.Base(t.Path), ".jsonl") }

// FindTranscripts lists the ".jsonl" files that lie up to depth folders below dir.
// One that cannot be examined is listed with no time, so that reading it names the cause.
func (m Machine) FindTranscripts(dir string, depth int) (found []Transcript, problems []error) {
	paths, err := m.ReadDir(dir)
	if err != nil {
		problems = append(problems, err)
	}
	var folders []string
	for _, path := range paths {
		switch {
		case strings.HasPrefix(filepath.Base(path), "."):
		case strings.HasSuffix(path, ".jsonl"):
			t := Transcript{Path: path}
			if info, err := m.Stat(path); err == nil {
				t.size, t.Modified = info.Size(), info.ModTime()
			}
			found = append(found, t)
		case depth > 0:
			folders = append(folders, path)
		}
	}
	// Nothing else can start until this is done, and a home holds thousands of old transcripts.
	below, errs := make([][]Transcript, len(folders)), make([][]error, len(folders))
	var group errgroup.Group
	group.SetLimit(4)
	for i, folder := range folders {
		group.Go(func() error {
			below[i], errs[i] = m.FindTranscripts(folder, depth-1)
			return nil
		})
	}
	_ = group.Wait() // no error is returned
	return append(found, slices.Concat(below...)...), append(problems, slices.Concat(errs...)...)
}

func NewestFirst(a, b Transcript) int { return b.Modified.Compare(a.Modified) }

func FromMillis(ms int64) time.Time {
	const year9999 = 253402300799999
	if ms <= 0 || ms > year9999 {
		return time.Time{}
	}
	return time.UnixMilli(ms).UTC()
}

func FromRFC3339(s string) time.Time {
	t, _ := time.Parse(time.RFC3339, s) // zero means unknown
	return t.UTC()
}
