package jsonl

import "bytes"

const (
	maxDepth     = 1000    // of nesting in a record
	indexedDepth = 7       // record, message, content, block, input, a list in it, its item
	maxFields    = 1 << 20 // in the index of one line
)

// A Parser finds the whole records of a line. gjson cannot do that: its Get
// answers from a torn record, and its Valid recurses without a limit.
type Parser struct {
	fields  []field
	records []Record
}

// Parse returns the records of a line, valid until the next call, and whether
// part of a record was lost. A line is normally one record; after a crash it
// can be a record and stray bytes, or a cut record and the next one.
func (p *Parser) Parse(line []byte) (records []Record, damaged bool) {
	p.fields, p.records = p.fields[:0], p.records[:0]
	for rest := trimPadding(line); len(rest) > 0; {
		if rest[0] != '{' || len(p.records) == maxDepth {
			return p.records, damaged || len(p.records) == 0 || rest[0] == '{'
		}
		first, start := len(p.fields), rest
		n, whole := p.scan(rest)
		rest = trimPadding(rest[n:])
		// After damage, only an object that ends the line is surely not a nested one.
		mayBeNested := damaged && len(rest) > 0
		if whole && !mayBeNested {
			p.records = append(p.records, Record{start, p.fields[first:]})
		} else {
			// What follows a whole record is stray, not lost, unless it starts like one.
			p.fields, damaged = p.fields[:first], damaged || len(p.records) == 0 || bytes.HasPrefix(start, []byte(`{"`))
		}
	}
	return p.records, damaged
}

func trimPadding(s []byte) []byte {
	if len(s) == 0 || s[0] == '{' {
		return s
	}
	return bytes.TrimLeft(s, " \t\r\n\x00\ufeff")
}

// scan checks and indexes the object that starts s. It returns its length, or,
// if it is not whole, where the next record may start.
func (p *Parser) scan(s []byte) (n int, whole bool) {
	var open [indexedDepth + 1]int // the field of each container that the scan is in
	var key span
	depth, afterValue := 0, false
	for i := 0; i < len(s); i++ {
		from := i
		switch c := s[i]; c {
		case '"':
			// This is stringEnd, spelled out for the usual string, which has no escaped quote.
			i += 1 + bytes.IndexByte(s[i+1:], '"')
			if s[i-1] == '\\' && i > from {
				i = stringEnd(s, i)
			}
			if afterValue || i <= from {
				return len(s), false
			}
			if colon := skipSpace(s, i+1); colon < len(s) && s[colon] == ':' {
				key, i = span{int32(from + 1), int32(i)}, colon
				continue
			}
		case ',':
			afterValue = false
			continue
		case '{', '[':
			if afterValue {
				return i, false
			}
			if depth > 0 && depth <= indexedDepth {
				open[depth] = len(p.fields)
				p.fields = append(p.fields, field{key: key, value: span{from: int32(i)}})
			}
			depth, key = depth+1, span{}
			if depth > maxDepth || len(p.fields) > maxFields {
				return len(s), false
			}
			continue
		case '}', ']':
			depth--
			if depth == 0 {
				return i + 1, c == '}'
			}
			afterValue = true
			if depth <= indexedDepth {
				f := &p.fields[open[depth]]
				f.value.to, f.within = int32(i+1), int32(len(p.fields)-1-open[depth])
			}
			continue
		case ' ', '\t', '\r', '\n':
			continue
		default:
			if afterValue && bytes.HasSuffix(s[:i], []byte(`{"`)) {
				return i - 2, false // a cut string ran on into the next record
			}
			if afterValue || !isLiteral(c) {
				return i, false
			}
			for i+1 < len(s) && isLiteral(s[i+1]) {
				i++
			}
		}
		if depth <= indexedDepth {
			p.fields = append(p.fields, field{key: key, value: span{int32(from), int32(i + 1)}})
			if len(p.fields) > maxFields {
				return len(s), false
			}
		}
		afterValue, key = true, span{}
		if i+1 < len(s) && s[i+1] == ',' {
			afterValue, i = false, i+1
		}
	}
	return len(s), false
}

func skipSpace(s []byte, i int) int {
	for i < len(s) && isBlank(s[i]) {
		i++
	}
	return i
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' }

func isLiteral(c byte) bool {
	switch {
	case 'a' <= c && c <= 'z', '0' <= c && c <= '9', 'A' <= c && c <= 'Z':
		return true
	}
	return c == '-' || c == '+' || c == '.'
}

// StringLength is the length of the JSON string that starts s, or all of s if there is none.
func StringLength(s []byte) int {
	if len(s) > 0 && s[0] == '"' {
		if end := stringEnd(s, 1); end > 0 {
			return end + 1
		}
	}
	return len(s)
}

// stringEnd returns the index of the quote that closes the string whose text starts at i.
func stringEnd(s []byte, i int) int {
	for {
		n := bytes.IndexByte(s[i:], '"')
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
