package walk

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"math"
	"slices"
	"strings"

	"sweep/digest/event"
)

// joined presents the parts of a transcript as one file.
type joined struct {
	files []fs.File
	parts []*io.SectionReader
	size  int64
	info  fs.FileInfo // of the newest part
}

func openJoined(src event.Source) (*joined, error) {
	if src.Files == nil {
		return nil, errors.New("the source has no file system")
	}
	j := &joined{}
	for _, part := range append(slices.Clip(src.Earlier), event.Part{Path: src.Path, Length: math.MaxInt64}) {
		if err := j.add(src.Files, part); err != nil {
			j.close()
			return nil, err
		}
	}
	return j, nil
}

func (j *joined) add(files fs.FS, part event.Part) error {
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
	if strings.HasSuffix(part.Path, ".json") && isIndented(at) {
		at = oneLine{at}
	}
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
		total += n
		if n < want {
			return total, err
		}
		offset = 0
		if total == len(p) {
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

// oneLine presents a JSON document as a single line. No string in JSON contains a line break.
type oneLine struct{ io.ReaderAt }

func (o oneLine) ReadAt(p []byte, offset int64) (int, error) {
	n, err := o.ReaderAt.ReadAt(p, offset)
	for _, lineBreak := range []byte("\r\n") {
		for rest := p[:n]; ; {
			i := bytes.IndexByte(rest, lineBreak)
			if i < 0 {
				break
			}
			rest[i], rest = ' ', rest[i:]
		}
	}
	return n, err
}

func isIndented(file io.ReaderAt) bool {
	var start [8]byte
	n, _ := file.ReadAt(start[:], 0) // a shorter file is no document
	return bytes.Contains(start[:n], []byte("{\n")) || bytes.Contains(start[:n], []byte("{\r"))
}
