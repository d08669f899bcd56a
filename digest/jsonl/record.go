package jsonl

import (
	"bytes"
	"iter"
	"strings"

	"github.com/tidwall/gjson"
)

// A Record is a JSON object or array within a line that a Parser has indexed,
// so that a field behind a megabyte of tool output costs no second pass. It is
// valid as long as the line, but what it returns is a copy.
// The zero Record has no fields.
type Record struct {
	line   []byte
	fields []field // its own, each followed by those within it
}

// A field is a value and its key. With no more than four members, the compiler keeps it in registers.
type field struct {
	key, value span
	within     int32 // how many of the next fields lie within it
}

// A span is a part of the line.
type span struct{ from, to int32 }

func (r Record) find(key string) (raw []byte, within Record) {
	for i := 0; i < len(r.fields); i++ {
		f := &r.fields[i]
		if int(f.key.to-f.key.from) == len(key) && string(r.line[f.key.from:f.key.to]) == key {
			return r.line[f.value.from:f.value.to], Record{r.line, r.fields[i+1 : i+1+int(f.within)]}
		}
		if f.within > 0 { // unlike an addition every time, this lets the processor run ahead
			i += int(f.within)
		}
	}
	return nil, Record{}
}

// Get returns a field.
func (r Record) Get(key string) gjson.Result {
	raw, _ := r.find(key)
	switch {
	case len(raw) == 0:
		return gjson.Result{}
	case raw[0] != '"':
		return gjson.Parse(string(raw))
	case bytes.IndexByte(raw, '\\') >= 0:
		return gjson.Result{Type: gjson.String, Raw: string(raw), Str: unescape(raw[1 : len(raw)-1])}
	}
	text := string(raw)
	return gjson.Result{Type: gjson.String, Raw: text, Str: text[1 : len(text)-1]}
}

// Str returns a field if it is a string.
func (r Record) Str(key string) string {
	raw, _ := r.find(key)
	if len(raw) < 2 || raw[0] != '"' {
		return ""
	}
	return unescape(raw[1 : len(raw)-1])
}

// unescape decodes the text of a JSON string. It copies whole stretches between the
// usual escapes, where gjson, which gets the rest, goes byte by byte.
func unescape(rest []byte) string {
	i := bytes.IndexByte(rest, '\\')
	if i < 0 {
		return string(rest)
	}
	var b strings.Builder
	b.Grow(len(rest))
	for ; i >= 0; i = bytes.IndexByte(rest, '\\') {
		b.Write(rest[:i])
		switch c := rest[i+1]; c {
		case '"', '\\':
			b.WriteByte(c)
		case 'n':
			b.WriteByte('\n')
		case 'r':
			b.WriteByte('\r')
		case 't':
			b.WriteByte('\t')
		default:
			b.WriteString(gjson.Parse(`"` + string(rest[i:]) + `"`).Str)
			return b.String()
		}
		rest = rest[i+2:]
	}
	b.Write(rest)
	return b.String()
}

// Is reports whether a field is this string, which must need no escapes.
func (r Record) Is(key, text string) bool {
	raw, _ := r.find(key)
	return len(raw) == len(text)+2 && raw[0] == '"' && string(raw[1:len(raw)-1]) == text
}

// True reports whether a field is true.
func (r Record) True(key string) bool {
	raw, _ := r.find(key)
	return string(raw) == "true"
}

// Size is the length of a field's JSON: zero if it is absent or null.
func (r Record) Size(key string) int {
	raw, _ := r.find(key)
	if string(raw) == "null" {
		return 0
	}
	return len(raw)
}

// In returns a field that is an object or an array. Only the first levels of a
// line can be entered in this way; Get reaches the rest.
func (r Record) In(key string) Record {
	_, within := r.find(key)
	return within
}

// Empty reports whether the record has no fields or items.
func (r Record) Empty() bool { return len(r.fields) == 0 }

// Items yields the elements of an array.
func (r Record) Items() iter.Seq[Record] {
	return func(yield func(Record) bool) {
		for i := 0; i < len(r.fields); i += 1 + int(r.fields[i].within) {
			if !yield(Record{r.line, r.fields[i+1 : i+1+int(r.fields[i].within)]}) {
				return
			}
		}
	}
}
