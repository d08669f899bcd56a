package digest

import (
	"bytes"
	"cmp"
	"errors"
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

// A scan is one pass over a JSON Lines transcript.
type scan struct {
	fold   *fold
	file   jsonl.File
	facts  *Facts
	header Facts // what the pass over the head found
	inHead bool

	line         jsonl.Line // the one being decoded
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

func scanFile(f *fold) error {
	joined, err := openJoined(f.src)
	if err != nil {
		return err
	}
	defer joined.close()
	file := jsonl.File{ReaderAt: joined, Size: joined.size}
	if f.Format == "" {
		if f.Format, err = detect(file); err != nil {
			return err
		}
	}
	head := &scan{fold: f, file: file, facts: &Facts{Format: f.Format}, inHead: true}
	if err := head.forward(); err != nil {
		return err
	}
	tail := &scan{fold: f, file: file, facts: &f.Facts, header: *head.facts}
	if err := tail.backward(); err != nil {
		return err
	}
	f.mergeHeader(head.facts)
	if f.LastActivity.IsZero() && f.ending.Turn != NoTurn {
		f.LastActivity = joined.info.ModTime().UTC() // the oldest formats have no times
	}
	return nil
}

func (f *fold) mergeHeader(h *Facts) {
	f.ID, f.Parent, f.Format, f.Kind, f.Created, f.Base = h.ID, h.Parent, h.Format, h.Kind, h.Created, h.Base
	f.Title, f.Dir, f.Branch = cmp.Or(f.Title, h.Title), cmp.Or(f.Dir, h.Dir), cmp.Or(f.Branch, h.Branch)
	f.startDir = h.Dir
}

// forward reads the header and, for a whole digest, on to the first human message.
func (s *scan) forward() error {
	f, lines := s.fold, 0
	r := readerOf(f.Format).lines(s)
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
		f.problem("the first %d MiB of its transcript hold no human message", budget>>20)
	}
	return err
}

func (s *scan) backward() error {
	f := s.fold
	r := readerOf(f.Format).lines(s)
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
			f.add(n)
		}
		return f.more()
	})
	f.damaged += pass.Overlong
	f.cutShort = pass.OverBudget
	return err
}

// skippable reports whether the window has no use for a line, and it looks whole.
func (s *scan) skippable(line []byte) bool {
	if f := s.fold; !f.full() && (!f.branch.seeking() || bytes.Contains(line, []byte(f.branch.want))) {
		return false
	}
	return line[0] == '{' && (line[len(line)-1] == '}' || bytes.HasSuffix(line, []byte("}\r")))
}

// needs reports whether the result of a call is worth looking up.
func (s *scan) needs(c *call) bool { return !s.inHead && s.fold.needs(c) }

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

// detect tells a file's format from its first records.
func detect(file jsonl.File) (format Format, err error) {
	var parser jsonl.Parser
	_, err = file.Forward(budget, func(line jsonl.Line) bool {
		records, _ := parser.Parse(line.Bytes)
		for _, rec := range records {
			switch kind := rec.Str("type"); {
			case strings.HasPrefix(rec.Str("kind"), "mission-control."):
				format = MissionControl
			case kind == "session" || kind == "message" && rec.Get("message").Exists():
				format = Pi
			case rec.Get("payload").Exists() || rec.Get("record_type").Exists():
				format = Codex
			case (kind == "user" || kind == "assistant") && rec.Get("message").Exists():
				format = Claude
			}
		}
		return format == ""
	})
	if err == nil && format == "" {
		err = errors.New("not a transcript of any agent that sweep knows")
	}
	return format, err
}
