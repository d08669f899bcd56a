package jsonl

import (
	"strings"

	"github.com/tidwall/gjson"
)

// maxDepth is the deepest nesting that a record may have.
const maxDepth = 1000

// A Record is one whole JSON object, split at its top level so that a field
// behind a megabyte of tool output costs no second pass.
type Record struct{ fields []field }

type field struct{ key, raw string }

// Get returns a top-level field.
func (r Record) Get(key string) gjson.Result {
	for i := range r.fields {
		if r.fields[i].key == key {
			return gjson.Parse(r.fields[i].raw)
		}
	}
	return gjson.Result{}
}

// Str returns a top-level field if it is a string.
func (r Record) Str(key string) string { return r.Get(key).Str }

// A Parser finds the whole records of a line. gjson cannot do that: its Get
// answers from a torn record, and its Valid recurses without a limit.
type Parser struct {
	fields  []field
	records []Record
}

// Parse returns the records of a line, valid until the next call, and whether
// part of a record was lost. A line is normally one record; after a crash it
// can be a record and stray bytes, or a cut record and the next one.
func (p *Parser) Parse(line string) (records []Record, damaged bool) {
	p.fields, p.records = p.fields[:0], p.records[:0]
	for rest := trimPadding(line); rest != ""; {
		if rest[0] != '{' {
			return p.records, damaged || len(p.records) == 0
		}
		first := len(p.fields)
		n, whole := p.scan(rest)
		rest = trimPadding(rest[n:])
		// After damage, only an object that ends the line is surely not a nested one.
		if whole && (!damaged || rest == "") {
			p.records = append(p.records, Record{p.fields[first:]})
		} else {
			p.fields, damaged = p.fields[:first], true
		}
	}
	return p.records, damaged
}

func trimPadding(s string) string {
	if s != "" && s[0] == '{' {
		return s
	}
	return strings.TrimLeft(s, " \t\r\n\x00\ufeff")
}

// scan checks the object that starts s and collects its fields. It returns its
// length, or, if it is not whole, where the next record may start.
func (p *Parser) scan(s string) (n int, whole bool) {
	var key string
	depth, valueAt, afterValue := 0, -1, false
	for i := 0; i < len(s); i++ {
		switch c := s[i]; c {
		case '"':
			end := stringEnd(s, i+1)
			if afterValue || end < 0 {
				return len(s), false
			}
			if depth == 1 && valueAt < 0 {
				key = s[i+1 : end]
			}
			i, afterValue = end, true
		case ':':
			if !afterValue {
				return len(s), false
			}
			if afterValue = false; depth == 1 {
				valueAt = i + 1
			}
		case '{', '[':
			if afterValue {
				return i, false
			}
			if depth++; depth > maxDepth {
				return len(s), false
			}
		case ',', '}', ']':
			if depth == 1 && valueAt >= 0 {
				p.fields = append(p.fields, field{key, s[valueAt:i]})
				valueAt = -1
			}
			if afterValue = c != ','; afterValue {
				if depth--; depth == 0 {
					return i + 1, c == '}'
				}
			}
		case ' ', '\t', '\r', '\n':
		default:
			if afterValue && strings.HasSuffix(s[:i], `{"`) {
				return i - 2, false // a cut string ran on into the next record
			}
			if afterValue || !isLiteral(c) {
				return i, false
			}
			for i+1 < len(s) && isLiteral(s[i+1]) {
				i++
			}
			afterValue = true
		}
	}
	return len(s), false
}

func isLiteral(c byte) bool {
	return 'a' <= c && c <= 'z' || '0' <= c && c <= '9' || c == '-' || c == '+' || c == '.' || c == 'E'
}

// stringEnd returns the index of the quote that closes the string whose text starts at i.
func stringEnd(s string, i int) int {
	for {
		n := strings.IndexByte(s[i:], '"')
		if n < 0 {
			return -1
		}
		i += n
		slashes := 0
		for s[i-1-slashes] == '\\' {
			slashes++
		}
		if slashes%2 == 0 {
			return i
		}
		i++
	}
}
