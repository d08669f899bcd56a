// Package jsonl reads JSON Lines files that are large, still growing and
// sometimes damaged, from either end and in bounded memory.
package jsonl

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"sync"
)

// MaxLine is the longest line that is read. A longer one is skipped.
const MaxLine = 32 << 20

const (
	firstChunk = 8 << 10
	fullChunk  = 128 << 10 // stays in the processor's cache between the read and the search
	roomy      = 2 << 20   // a buffer grows to this for a long line, as one with an image is
	// maxSkip bounds the search for the far end of overlong lines, which no budget pays for.
	maxSkip = 256 << 20
)

// ErrShrank means that the file became shorter while it was being read.
var ErrShrank = errors.New("the file shrank while it was being read")

type buffer struct {
	bytes    []byte // at least a chunk, and the rest of the line that it ends in
	newlines []int
}

func newBuffer() any { return &buffer{bytes: make([]byte, 2*fullChunk)} }

// Only the buffers of backward passes grow, so they are kept apart.
var backwardBuffers, forwardBuffers = sync.Pool{New: newBuffer}, sync.Pool{New: newBuffer}

// A File is the first Size bytes of a file. What is appended later is not seen.
type File struct {
	io.ReaderAt
	Size int64
}

// A Line is one line without its newline. Bytes is valid until the visit returns.
type Line struct {
	Bytes  []byte
	Offset int64
	after  []byte // the lines that follow it, as far as they are in memory
}

// End is the offset of the line's newline, or the file's size if it has none.
func (l Line) End() int64 { return l.Offset + int64(len(l.Bytes)) }

// A Pass says how a walk over the lines went.
type Pass struct {
	Read       int64 // bytes of the lines visited
	Overlong   int   // lines skipped for their length
	OverBudget bool  // the budget ended before the file did
	skipped    int64
}

// Backward visits the lines from last to first, until visit returns false or
// budget bytes have been visited.
func (f File) Backward(budget int64, visit func(Line) bool) (Pass, error) {
	buf := backwardBuffers.Get().(*buffer)
	defer backwardBuffers.Put(buf)
	var pass Pass
	// The end of a line whose start is not yet read is carried in the buffer, and the next chunk goes before it.
	at, carried := len(buf.bytes), 0
	for end, size := f.Size, int64(firstChunk); end > 0; size = min(size*4, fullChunk) {
		start := max(0, end-size)
		chunk := buf.bytes[at-int(end-start) : at+carried]
		if err := f.fill(chunk[:end-start], start); err != nil {
			return pass, err
		}
		// The forward byte search is vectorised and the backward one is not.
		buf.newlines = appendNewlines(buf.newlines[:0], chunk[:end-start], start == 0)
		stop := len(chunk)
		for _, newline := range slices.Backward(buf.newlines) {
			from := newline + 1
			if !pass.visit(budget, Line{chunk[from:stop], start + int64(from), chunk[min(stop+1, len(chunk)):]}, visit) {
				return pass, nil
			}
			stop = max(0, newline)
		}
		if stop+fullChunk <= roomy {
			if at -= int(end - start); len(buf.newlines) > 0 || at < fullChunk {
				at = buf.carry(chunk[:stop])
			}
			end, carried = start, stop
			continue
		}
		from, err := f.lineStart(buf, start, maxSkip-pass.skipped)
		if err != nil {
			return pass, err
		}
		if more, err := f.visitLong(buf, &pass, budget, from, start+int64(stop), visit); !more {
			return pass, err
		}
		end, at, carried = from-1, len(buf.bytes), 0
	}
	return pass, nil
}

// carry moves part of a line to the buffer's end, with room for a chunk before it, and returns where it is now.
func (b *buffer) carry(part []byte) int {
	if len(part)+fullChunk > len(b.bytes) {
		b.bytes = make([]byte, roomy)
	}
	at := len(b.bytes) - len(part)
	copy(b.bytes[at:], part)
	return at
}

// Forward visits the lines from first to last, as Backward does.
func (f File) Forward(budget int64, visit func(Line) bool) (Pass, error) {
	return f.After(Line{Offset: -1}, budget, visit)
}

// After is Forward from the line after one that is being visited.
func (f File) After(line Line, budget int64, visit func(Line) bool) (Pass, error) {
	var pass Pass
	offset, more := pass.visitAll(budget, line.after, line.End()+1, visit)
	if !more {
		return pass, nil
	}
	buf := forwardBuffers.Get().(*buffer)
	defer forwardBuffers.Put(buf)
	for size := int64(firstChunk); offset < f.Size; size = min(size*4, fullChunk) {
		end := min(f.Size, offset+size)
		chunk := buf.bytes[:end-offset]
		if err := f.fill(chunk, offset); err != nil {
			return pass, err
		}
		if bytes.IndexByte(chunk, '\n') < 0 {
			to, err := f.lineEnd(buf, end, maxSkip-pass.skipped)
			if err != nil {
				return pass, err
			}
			if more, err := f.visitLong(buf, &pass, budget, offset, to, visit); !more {
				return pass, err
			}
			offset = to + 1
			continue
		}
		offset, more = pass.visitAll(budget, chunk, offset, visit)
		if !more {
			break
		}
	}
	return pass, nil
}

// visitAll visits the whole lines of a chunk at offset, and returns the offset of what is left.
func (p *Pass) visitAll(budget int64, chunk []byte, offset int64, visit func(Line) bool) (rest int64, more bool) {
	for i := bytes.IndexByte(chunk, '\n'); i >= 0; i = bytes.IndexByte(chunk, '\n') {
		if !p.visit(budget, Line{Bytes: chunk[:i], Offset: offset}, visit) {
			return offset, false
		}
		chunk, offset = chunk[i+1:], offset+int64(i)+1
	}
	return offset, true
}

func (p *Pass) visit(budget int64, line Line, visit func(Line) bool) bool {
	if p.Read >= budget {
		p.OverBudget = true
		return false
	}
	p.Read += int64(len(line.Bytes)) + 1
	return len(line.Bytes) == 0 || visit(line)
}

// visitLong handles a line that did not fit a chunk.
func (f File) visitLong(buf *buffer, pass *Pass, budget, from, to int64, visit func(Line) bool) (more bool, err error) {
	if to-from > MaxLine {
		pass.Overlong++
		pass.skipped += to - from
		pass.OverBudget = pass.skipped+MaxLine >= maxSkip
		return !pass.OverBudget, nil
	}
	line := slices.Grow(buf.bytes[:0], int(to-from))[:to-from]
	if err := f.fill(line, from); err != nil {
		return false, err
	}
	return pass.visit(budget, Line{Bytes: line, Offset: from}, visit), nil
}

// appendNewlines lists the newlines of chunk. The start of the file counts as one.
func appendNewlines(list []int, chunk []byte, atStart bool) []int {
	if atStart {
		list = append(list, -1)
	}
	for at := 0; ; at++ {
		i := bytes.IndexByte(chunk[at:], '\n')
		if i < 0 {
			return list
		}
		at += i
		list = append(list, at)
	}
}

// lineStart finds the start of the line that contains offset, at most limit bytes back.
func (f File) lineStart(buf *buffer, offset, limit int64) (int64, error) {
	for floor, size := max(0, offset-limit), int64(firstChunk); offset > floor; size = min(size*4, fullChunk) {
		start := max(floor, offset-size)
		chunk := buf.bytes[:offset-start]
		if err := f.fill(chunk, start); err != nil {
			return 0, err
		}
		buf.newlines = appendNewlines(buf.newlines[:0], chunk, false)
		if len(buf.newlines) > 0 {
			return start + int64(buf.newlines[len(buf.newlines)-1]) + 1, nil
		}
		offset = start
	}
	return offset, nil
}

// lineEnd finds the end of the line that contains offset, at most limit bytes on.
func (f File) lineEnd(buf *buffer, offset, limit int64) (int64, error) {
	for ceiling, size := min(f.Size, offset+limit), int64(firstChunk); offset < ceiling; size = min(size*4, fullChunk) {
		chunk := buf.bytes[:min(ceiling-offset, size)]
		if err := f.fill(chunk, offset); err != nil {
			return 0, err
		}
		if i := bytes.IndexByte(chunk, '\n'); i >= 0 {
			return offset + int64(i), nil
		}
		offset += int64(len(chunk))
	}
	return offset, nil
}

func (f File) fill(p []byte, offset int64) error {
	n, err := f.ReadAt(p, offset)
	switch {
	case n == len(p):
		return nil
	case errors.Is(err, io.EOF):
		return ErrShrank
	}
	return err
}
