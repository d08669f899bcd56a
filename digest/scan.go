package digest

import (
	"bytes"
	"cmp"
	"strings"

	"sweep/digest/internal/jsonl"
)

// A lineReader knows one JSON Lines format. It sees records newest first,
// except in the pass over the head, which has a reader of its own.
type lineReader interface {
	// candidate reports, by a byte search, whether a line older than the window
	// may hold evidence or a fact that is still missing.
	candidate(line []byte) bool
	decode(rec jsonl.Record, n *node)
}

// A scan is one pass over a JSON Lines transcript, as its reader sees it.
type scan struct {
	Sink
	facts  *Facts     // for the reader to fill in
	child  bool       // the transcript is a subagent's
	inHead bool       // this is the forward pass, over the head of the file
	head   lineReader // in the backward pass, the reader that read the head
	line   jsonl.Line // the one being decoded

	fold         *fold
	file         jsonl.File
	parser       jsonl.Parser
	resultParser jsonl.Parser
	searched     int64
	laterReplies [3]int64 // the offsets of the nearest ones, nearest first
}

const (
	headerLines = 2 // a header can follow one line of title
	// searchBudget bounds all searches for results, so that many unanswered calls stay cheap.
	searchBudget = 8 * budget
)

// scanFile reads the head of a transcript forwards, and then all of it backwards.
func scanFile(f *fold, r reader) error {
	joined, err := openJoined(f.src)
	if err != nil {
		return err
	}
	defer joined.close()
	file := jsonl.File{ReaderAt: joined, Size: joined.size}
	head := &scan{Sink: f, fold: f, file: file, facts: &Facts{Format: f.Format}, child: f.src.Child, inHead: true}
	headReader := r.lines(head)
	if err := head.forward(headReader); err != nil {
		return err
	}
	tail := &scan{Sink: f, fold: f, file: file, facts: &f.Facts, child: f.src.Child, head: headReader}
	if err := tail.backward(r.lines(tail)); err != nil {
		return err
	}
	f.mergeHeader(head.facts, joined.info.ModTime())
	return nil
}

// WantsResult reports whether the result of a call is worth looking up. In the head none is.
func (s *scan) WantsResult(c *call) bool { return !s.inHead && s.Sink.WantsResult(c) }

// forward reads the header and, for a whole digest, on to the first human message.
func (s *scan) forward(r lineReader) error {
	f, lines := s.fold, 0
	pass, err := s.file.Forward(budget, func(line jsonl.Line) bool {
		records, _ := s.parser.Parse(line.Bytes) // the backward pass counts damage
		for _, rec := range records {
			var n node
			r.decode(rec, &n)
			for _, e := range n.events {
				if e.kind == humanText && !n.aside && f.First.Text == "" {
					f.First = Message{At: e.at, Human: true, Text: e.text}
				}
			}
		}
		lines++
		return f.First.Text == "" && (f.to == toStart || lines < headerLines)
	})
	if pass.OverBudget && f.to == toStart {
		f.Problem("the first %d MiB of its transcript hold no human message", budget>>20)
	}
	return err
}

func (s *scan) backward(r lineReader) error {
	f := s.fold
	var n node
	pass, err := s.file.Backward(budget, func(line jsonl.Line) bool {
		if s.skippable(line.Bytes) && !r.candidate(line.Bytes) {
			return true
		}
		s.line = line
		records, damaged := s.parser.Parse(line.Bytes)
		if damaged && line.End() < s.file.Size { // a half-written last line is normal
			f.damaged++
		}
		for i := len(records) - 1; i >= 0; i-- {
			n = node{events: n.events[:0]}
			r.decode(records[i], &n)
			f.Add(n)
		}
		return f.more()
	})
	f.damaged += pass.Overlong
	f.cutShort = pass.OverBudget
	return err
}

// skippable reports whether the window has no use for a line, and it looks whole.
func (s *scan) skippable(line []byte) bool {
	looksWhole := line[0] == '{' && (line[len(line)-1] == '}' || bytes.HasSuffix(line, []byte("}\r")))
	return looksWhole && !s.fold.wantsLine(line)
}

// replyHere notes that the current line belongs to an older reply than the last one noted.
func (s *scan) replyHere() {
	copy(s.laterReplies[1:], s.laterReplies[:])
	s.laterReplies[0] = s.line.Offset
}

// findResult offers take the records after the current line that mention id,
// until it accepts one, and returns that one's offset. Results are found this
// way, and not remembered in passing, because few of them matter.
func (s *scan) findResult(id string, take func(jsonl.Record) bool) (offset int64, found bool) {
	needle := []byte(id[max(0, strings.IndexByte(id, '_')):]) // a search is as fast as its first byte is rare
	// A result comes before the next reply. One more is allowed for.
	horizon := cmp.Or(s.laterReplies[len(s.laterReplies)-1], s.file.Size)
	pass, _ := s.file.After(s.line, min(budget, searchBudget-s.searched), func(line jsonl.Line) bool {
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

// hasAny reports whether a line holds one of the marks.
func hasAny(line []byte, marks ...string) bool {
	for _, mark := range marks {
		if bytes.Contains(line, []byte(mark)) {
			return true
		}
	}
	return false
}
