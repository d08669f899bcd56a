package digest

import (
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"sweep/digest/internal/jsonl"
)

// A reader says how one format is read. It is a row of the table of formats.
type reader struct {
	formats []Format                // more than one for dialects that a header tells apart
	detect  func(jsonl.Record) bool // reports whether a record near a file's start is of this format
	lines   func(*scan) lineReader  // for a transcript in a file
	rows    func(*rowWalk) error    // for a transcript in a database
	beside  func(Source, Sink)      // adds what is kept beside the transcript and is newer, such as tasks
	// ownFiles are parts of the paths under which the agent keeps plans and memories, which are no work.
	ownFiles []string
}

// digestWith reads a transcript with one of the readers. It reads it again if it shrank meanwhile.
func digestWith(readers []reader, src Source, to depth, tail int) (Digest, error) {
	d, err := readOnce(readers, src, to, tail)
	if errors.Is(err, jsonl.ErrShrank) {
		return readOnce(readers, src, to, tail)
	}
	return d, err
}

func readOnce(readers []reader, src Source, to depth, tail int) (_ Digest, err error) {
	if src.Format == "" {
		if src.Format, err = detect(readers, src); err != nil {
			return Digest{}, err
		}
	}
	i := slices.IndexFunc(readers, func(r reader) bool { return slices.Contains(r.formats, src.Format) })
	if i < 0 {
		return Digest{}, fmt.Errorf("unknown format %q", src.Format)
	}
	r := readers[i]
	var f *fold
	start := func() *fold {
		f = newFold(src, to, tail)
		if r.beside != nil && to == toStart {
			r.beside(src, f)
		}
		return f
	}
	switch {
	case r.rows != nil && src.Store != nil:
		err = src.Store(func(tx *sql.Tx) error { return r.rows(newRowWalk(start(), tx)) })
	case r.lines != nil:
		err = scanFile(start(), r)
	default:
		err = fmt.Errorf("a transcript of %s is in a database, and the source has no store", src.Format)
	}
	if err != nil {
		return Digest{}, err
	}
	var ownFiles []string
	for _, r := range readers { // one agent can write to another's folders
		ownFiles = append(ownFiles, r.ownFiles...)
	}
	return f.finish(ownFiles), nil
}

// detect tells a file's format from its first records.
func detect(readers []reader, src Source) (format Format, err error) {
	joined, err := openJoined(src)
	if err != nil {
		return "", err
	}
	defer joined.close()
	var parser jsonl.Parser
	_, err = jsonl.File{ReaderAt: joined, Size: joined.size}.Forward(budget, func(line jsonl.Line) bool {
		records, _ := parser.Parse(line.Bytes)
		for _, rec := range records {
			for _, r := range readers {
				if r.detect != nil && r.detect(rec) {
					format = r.formats[0]
					return false
				}
			}
		}
		return true
	})
	if err == nil && format == "" {
		err = errors.New("not a transcript of any agent that sweep knows")
	}
	return format, err
}
