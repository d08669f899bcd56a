package digest

import (
	"database/sql"
	"errors"
	"io"
	"io/fs"
	"math"
	"slices"
)

// A Format is the way an agent writes its transcripts.
type Format string

// A Source says where a transcript is.
type Source struct {
	Format Format // for a file, empty means: tell from its first records
	Child  bool   // a subagent: keep sidechain records, and take its task as the ask
	Dir    string // the session's folder, if known
	Home   string // the user's, which is no scratch folder wherever it lies

	Files   fs.FS // takes native paths; its files are io.ReaderAts
	Path    string
	Earlier []Part // files that the transcript continues, oldest first
	TaskDir string // a folder of task files

	// Store runs a function in a short read transaction on the database at Path.
	// It may run it again if the database changed underneath.
	Store func(func(*sql.Tx) error) error
	ID    string // the session within Store
}

// A Part is the first Length bytes of a file.
type Part struct {
	Path   string
	Length int64
}

// joined presents the parts of a transcript as one file.
type joined struct {
	files []fs.File
	parts []*io.SectionReader
	size  int64
	info  fs.FileInfo // of the newest part
}

func openJoined(src Source) (*joined, error) {
	if src.Files == nil {
		return nil, errors.New("the source has no file system")
	}
	j := &joined{}
	for _, part := range append(slices.Clip(src.Earlier), Part{src.Path, math.MaxInt64}) {
		if err := j.add(src.Files, part); err != nil {
			j.close()
			return nil, err
		}
	}
	return j, nil
}

func (j *joined) add(files fs.FS, part Part) error {
	f, err := files.Open(part.Path)
	if err != nil {
		return err
	}
	j.files = append(j.files, f)
	if j.info, err = f.Stat(); err != nil {
		return err
	}
	at, ok := f.(io.ReaderAt)
	if !ok || !j.info.Mode().IsRegular() {
		return &fs.PathError{Op: "open", Path: part.Path, Err: errors.New("not a regular file")}
	}
	size := max(0, min(part.Length, j.info.Size()))
	j.parts = append(j.parts, io.NewSectionReader(at, 0, size))
	j.size += size
	return nil
}

func (j *joined) ReadAt(p []byte, offset int64) (total int, err error) {
	for _, part := range j.parts {
		if offset >= part.Size() {
			offset -= part.Size()
			continue
		}
		want := int(min(int64(len(p)-total), part.Size()-offset))
		n, err := part.ReadAt(p[total:total+want], offset)
		if total += n; n < want {
			return total, err
		}
		if offset = 0; total == len(p) {
			return total, nil
		}
	}
	return total, io.EOF
}

func (j *joined) close() {
	for _, f := range j.files {
		_ = f.Close() // opened for reading
	}
}
