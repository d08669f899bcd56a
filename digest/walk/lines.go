package walk

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"sweep/digest/event"
	"sweep/digest/fold"
	"sweep/digest/jsonl"
)

// A LineReader knows one JSON Lines format. It sees records newest first,
// except in the pass over the head, which has a reader of its own.
type LineReader interface {
	// Candidate reports, by a byte search, whether a line older than the window
	// may contain evidence or a fact that is still missing.
	Candidate(line []byte) bool
	Decode(rec jsonl.Record, n *event.Node)
}

// A Lines is one pass over a JSON Lines transcript, as its reader sees it.
type Lines struct {
	event.Sink
	Facts  *event.Facts // for the reader to fill in
	Child  bool         // the transcript is a subagent's
	ID     string       // of the conversation to read, in a file that contains several
	InHead bool         // this is the forward pass, over the head of the file
	Head   LineReader   // in the backward pass, the reader that read the head
	Line   jsonl.Line   // the one being decoded

	fold         *fold.Fold
	file         jsonl.File
	parser       jsonl.Parser
	resultParser jsonl.Parser
	node         event.Node // its events are reused
	searched     int64
	laterReplies [3]int64 // the offsets of the nearest ones, nearest first
}

const (
	maxHeaderLines = 12 // for a format that has no header, and starts with bookkeeping
	headerLines    = 2  // a header can follow one line of title
	// searchBudget bounds all searches for results, so that many unanswered calls stay cheap.
	searchBudget = 8 * fold.Budget
)

// scanFile reads the head of a transcript forwards, and then all of it backwards.
func scanFile(f *fold.Fold, r Reader) error {
	joined, err := openJoined(f.Src)
	if err != nil {
		return err
	}
	defer joined.close()
	file := jsonl.File{ReaderAt: joined, Size: joined.size}
	head := &Lines{Sink: f, fold: f, file: file, Facts: &event.Facts{Format: f.Format}, Child: f.Src.Child, ID: f.Src.ID, InHead: true}
	headReader := r.Lines(head)
	tail := &Lines{Sink: f, fold: f, file: file, Facts: &f.Facts, Child: f.Src.Child, ID: f.Src.ID, Head: headReader}
	startTail := func() LineReader {
		f.StartIn(head.Facts.Dir)
		return r.Lines(tail)
	}
	isRead := false
	err = head.forward(headReader, func(document parsedLine) {
		tail.decode(startTail(), document)
		isRead = true
	})
	if err == nil && !isRead {
		err = tail.backward(startTail())
	}
	f.MergeHeader(head.Facts, joined.info.ModTime())
	return err
}

// A parsedLine is valid until the visit of its line returns.
type parsedLine struct {
	jsonl.Line
	records   []jsonl.Record
	isDamaged bool
}

func (s *Lines) parse(line jsonl.Line) parsedLine {
	records, isDamaged := s.parser.Parse(line.Bytes)
	return parsedLine{line, records, isDamaged}
}

// WantsResult reports whether the result of a call is worth looking up. In the head none is.
func (s *Lines) WantsResult(c *event.ToolCall) bool { return !s.InHead && s.Sink.WantsResult(c) }

// forward reads the header and, for a whole digest, on to the first human message.
// If the file is one document, it hands that on, so that it is not parsed again.
func (s *Lines) forward(r LineReader, handOn func(document parsedLine)) error {
	f, lines := s.fold, 0
	pass, err := s.file.Forward(fold.Budget, func(line jsonl.Line) bool {
		s.Line = line
		parsed := s.parse(line) // the backward pass counts damage
		for _, rec := range parsed.records {
			var n event.Node
			r.Decode(rec, &n)
			for _, e := range n.Events {
				if e.Kind == event.HumanText && !n.Aside && f.First.Text == "" {
					f.First = event.Message{At: e.At, Human: true, Text: e.Text}
				}
			}
		}
		if int64(len(line.Bytes)) == s.file.Size {
			handOn(parsed)
		}
		lines++
		mayNameFolder := s.Facts.Dir == "" && lines < maxHeaderLines
		readsFurther := f.To == fold.ToStart || lines < headerLines || mayNameFolder
		return readsFurther && f.First.Text == ""
	})
	if pass.OverBudget && f.To == fold.ToStart {
		f.Problem("the first %d MiB of its transcript have no human message", fold.Budget>>20)
	}
	return err
}

func (s *Lines) backward(r LineReader) error {
	f := s.fold
	pass, err := s.file.Backward(fold.Budget, func(line jsonl.Line) bool {
		if s.skippable(line.Bytes) && !r.Candidate(line.Bytes) {
			return true
		}
		s.decode(r, s.parse(line))
		return f.More()
	})
	f.Damaged += pass.Overlong
	f.CutShort = pass.OverBudget
	return err
}

// decode folds the records of a line, newest first.
func (s *Lines) decode(r LineReader, line parsedLine) {
	s.Line = line.Line
	if line.isDamaged && line.End() < s.file.Size { // a half-written last line is normal
		s.fold.Damaged++
	}
	for _, rec := range slices.Backward(line.records) {
		s.node = event.Node{Events: s.node.Events[:0]}
		r.Decode(rec, &s.node)
		s.fold.Add(s.node)
	}
}

// skippable reports whether the window has no use for a line, and it looks whole.
func (s *Lines) skippable(line []byte) bool {
	isClosed := line[len(line)-1] == '}' || bytes.HasSuffix(line, []byte("}\r"))
	return line[0] == '{' && isClosed && !s.fold.WantsLine(line)
}

// ReplyHere notes that the current line belongs to an older reply than the last one noted.
func (s *Lines) ReplyHere() {
	copy(s.laterReplies[1:], s.laterReplies[:])
	s.laterReplies[0] = s.Line.Offset
}

// FindResult offers take the records after the current line that mention id,
// until it accepts one, and returns that one's offset. Results are found this
// way, and not remembered in passing, because few of them matter.
func (s *Lines) FindResult(id string, take func(jsonl.Record) bool) (offset int64, found bool) {
	needle := []byte(id[max(0, strings.IndexByte(id, '_')):]) // a search is as fast as its first byte is rare
	// A result comes before the next reply. One more is allowed for.
	horizon := cmp.Or(s.laterReplies[len(s.laterReplies)-1], s.file.Size)
	pass, _ := s.file.After(s.Line, min(fold.Budget, searchBudget-s.searched), func(line jsonl.Line) bool {
		if !bytes.Contains(line.Bytes, needle) {
			return line.Offset < horizon
		}
		records, _ := s.resultParser.Parse(line.Bytes)
		for _, rec := range records {
			if take(rec) {
				offset, found = line.Offset, true
				break
			}
		}
		return !found
	}) // a read error leaves the outcome unknown
	s.searched += pass.Read
	return offset, found
}

// Unrecognised counts a record that the reader does not know. The backward pass counts those of the head.
func (s *Lines) Unrecognised() {
	if !s.InHead {
		s.Sink.Unrecognised()
	}
}
