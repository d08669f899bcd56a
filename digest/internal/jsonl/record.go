package jsonl

import (
	"iter"
	"strings"

	"github.com/tidwall/gjson"
)

// A Record is a JSON object or array within a line that a Parser has indexed,
// so that a field behind a megabyte of tool output costs no second pass. It is
// valid as long as the line, but all that it returns is a copy. The zero Record
// has no fields.
type Record struct {
	line   []byte
	fields []field // its own, each followed by those within it
}

// A field is a value and its key, as offsets into the line.
type field struct {
	keyFrom, keyTo, from, to int32
	within                   int32 // how many of the next fields lie within it
}

func (r Record) find(key string) (raw []byte, within Record) {
	for i := 0; i < len(r.fields); i += 1 + int(r.fields[i].within) {
		if f := &r.fields[i]; int(f.keyTo-f.keyFrom) == len(key) && string(r.line[f.keyFrom:f.keyTo]) == key {
			return r.line[f.from:f.to], Record{r.line, r.fields[i+1 : i+1+int(f.within)]}
		}
	}
	return nil, Record{}
}

// Get returns a field.
func (r Record) Get(key string) gjson.Result {
	raw, _ := r.find(key)
	text := string(raw)
	if len(raw) >= 2 && raw[0] == '"' {
		return gjson.Result{Type: gjson.String, Raw: text, Str: unquote(text)}
	}
	return gjson.Parse(text)
}

// Str returns a field if it is a string.
func (r Record) Str(key string) string {
	raw, _ := r.find(key)
	if len(raw) < 2 || raw[0] != '"' {
		return ""
	}
	return unquote(string(raw))
}

// unquote decodes a JSON string. It copies whole stretches between the
// usual escapes, where gjson, which gets the rest, goes byte by byte.
func unquote(quoted string) string {
	rest := quoted[1 : len(quoted)-1]
	var b strings.Builder
	for {
		i := strings.IndexByte(rest, '\\')
		switch {
		case i < 0 && b.Len() == 0:
			return rest
		case i < 0:
			b.WriteString(rest)
			return b.String()
		}
		b.Grow(len(rest))
		b.WriteString(rest[:i])
		switch c := rest[i+1]; c {
		case '"', '\\':
			b.WriteByte(c)
		case 'n':
			b.WriteByte('\n')
		case 't':
			b.WriteByte('\t')
		default:
			return gjson.Parse(quoted).Str
		}
		rest = rest[i+2:]
	}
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
