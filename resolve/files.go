package resolve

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

func isMissing(err error) bool { return errors.Is(err, fs.ErrNotExist) }

func (m Machine) stat(name string) (fs.FileInfo, error) { return fs.Stat(m.Files, name) }

func (m Machine) exists(name string) bool {
	_, err := m.stat(name)
	return err == nil
}

// text returns a small file's content, trimmed, or nothing.
func (m Machine) text(name string) string {
	data, _ := fs.ReadFile(m.Files, name)
	return strings.TrimSpace(strings.TrimPrefix(string(data), "\ufeff"))
}

// readJSON decodes a small file. A field of an unexpected type is left empty.
func (m Machine) readJSON(name string, into any) error {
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

// tail returns the whole lines within the last limit bytes of a file.
func (m Machine) tail(name string, limit int64) (string, error) {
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

// entries lists the paths in a folder. A missing folder, or a plain file, has none.
func (m Machine) entries(dir string) (paths []string, err error) {
	list, err := fs.ReadDir(m.Files, dir)
	for _, entry := range list {
		paths = append(paths, dir+string(filepath.Separator)+entry.Name())
	}
	if isMissing(err) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	}
	return paths, err
}

// entries is Machine.entries, with a gap for a folder that cannot be read.
func (f *finder) entries(dir string) []string {
	paths, err := f.m.entries(dir)
	f.unreadable(err)
	return paths
}

// A transcript is a file that may hold a session.
type transcript struct {
	path     string
	size     int64
	modified time.Time
}

func (t transcript) stem() string { return strings.TrimSuffix(filepath.Base(t.path), ".jsonl") }

// transcripts lists the ".jsonl" files that lie up to depth folders below dir.
// One that cannot be examined is listed with no time, so that reading it names the cause.
func (m Machine) transcripts(dir string, depth int) (found []transcript, problems []error) {
	paths, err := m.entries(dir)
	if err != nil {
		problems = append(problems, err)
	}
	var folders []string
	for _, path := range paths {
		switch {
		case strings.HasPrefix(filepath.Base(path), "."):
		case strings.HasSuffix(path, ".jsonl"):
			t := transcript{path: path}
			if info, err := m.stat(path); err == nil {
				t.size, t.modified = info.Size(), info.ModTime()
			}
			found = append(found, t)
		case depth > 0:
			folders = append(folders, path)
		}
	}
	// Nothing else can start until this is done, and a home holds thousands of old transcripts.
	below, errs := make([][]transcript, len(folders)), make([][]error, len(folders))
	var group errgroup.Group
	group.SetLimit(4)
	for i, folder := range folders {
		group.Go(func() error {
			below[i], errs[i] = m.transcripts(folder, depth-1)
			return nil
		})
	}
	_ = group.Wait() // no error is returned
	return append(found, slices.Concat(below...)...), append(problems, slices.Concat(errs...)...)
}

// transcripts is Machine.transcripts, with a gap for each folder that cannot be read.
func (f *finder) transcripts(dir string, depth int) []transcript {
	found, problems := f.m.transcripts(dir, depth)
	for _, err := range problems {
		f.unreadable(err)
	}
	return found
}

func (f *finder) recent(t transcript) bool { return t.modified.After(f.since) }

func newestFirst(a, b transcript) int { return b.modified.Compare(a.modified) }

func fromMillis(ms int64) time.Time {
	const year9999 = 253402300799999
	if ms <= 0 || ms > year9999 {
		return time.Time{}
	}
	return time.UnixMilli(ms).UTC()
}

func fromRFC3339(s string) time.Time {
	t, _ := time.Parse(time.RFC3339, s) // zero means unknown
	return t.UTC()
}
