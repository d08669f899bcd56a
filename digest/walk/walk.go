// Package walk goes backwards through the lines or rows of a transcript, within a
// budget, and hands each record to the reader of its format.
package walk

import (
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"sweep/digest/event"
	"sweep/digest/fold"
	"sweep/digest/jsonl"
)

// A Reader says how one format is read. It is a row of the table of formats.
type Reader struct {
	Formats []event.Format                 // more than one for dialects that a header tells apart
	Detect  func(jsonl.Record) bool        // reports whether a record near a file's start is of this format
	Lines   func(*Lines) LineReader        // for a transcript in a file
	Rows    func(*Rows) error              // for a transcript in a database
	Beside  func(event.Source, event.Sink) // adds what is kept beside the transcript and is newer, such as tasks
	// OwnFiles are parts of the paths under which the agent keeps plans and memories, which are no work.
	OwnFiles []string
}

// Read digests a transcript with one of the readers, and again if it shrank meanwhile.
// A panic is only an error, so that one transcript cannot take the others with it.
func Read(readers []Reader, src event.Source, to fold.Depth, tail int) (d event.Digest, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			d, err = event.Digest{}, fmt.Errorf("a fault in sweep stopped it: %v", fault)
		}
	}()
	d, err = readOnce(readers, src, to, tail)
	if errors.Is(err, jsonl.ErrShrank) {
		return readOnce(readers, src, to, tail)
	}
	return d, err
}

func readOnce(readers []Reader, src event.Source, to fold.Depth, tail int) (_ event.Digest, err error) {
	if src.Format == "" {
		if src.Format, err = detect(readers, src); err != nil {
			return event.Digest{}, err
		}
	}
	i := slices.IndexFunc(readers, func(r Reader) bool { return slices.Contains(r.Formats, src.Format) })
	if i < 0 {
		return event.Digest{}, fmt.Errorf("unknown format %q", src.Format)
	}
	r := readers[i]
	var ownFiles []string
	for _, other := range readers { // one agent can write to another's folders
		ownFiles = append(ownFiles, other.OwnFiles...)
	}
	var f *fold.Fold
	start := func() *fold.Fold {
		f = fold.New(src, to, tail, ownFiles)
		if r.Beside != nil && to == fold.ToStart {
			r.Beside(src, f)
		}
		return f
	}
	switch {
	case r.Rows != nil && src.Store != nil:
		err = src.Store(func(tx *sql.Tx) error { return r.Rows(newRowWalk(start(), tx)) })
	case r.Lines != nil:
		err = scanFile(start(), r)
	default:
		err = fmt.Errorf("a transcript of %s is in a database, and the source has no store", src.Format)
	}
	if err != nil {
		return event.Digest{}, err
	}
	return f.Finish(), nil
}

// detect tells a file's format from its first records.
func detect(readers []Reader, src event.Source) (format event.Format, err error) {
	joined, err := openJoined(src)
	if err != nil {
		return "", err
	}
	defer joined.close()
	var parser jsonl.Parser
	_, err = jsonl.File{ReaderAt: joined, Size: joined.size}.Forward(fold.Budget, func(line jsonl.Line) bool {
		records, _ := parser.Parse(line.Bytes)
		for _, rec := range records {
			for _, r := range readers {
				if r.Detect != nil && r.Detect(rec) {
					format = r.Formats[0]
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
