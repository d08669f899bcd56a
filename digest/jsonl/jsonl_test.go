package jsonl

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
)

func fileOf(data []byte) File { return File{bytes.NewReader(data), int64(len(data))} }

// Both directions must give the lines that a plain split does, wherever the chunks fall.
func FuzzLines(f *testing.F) {
	f.Add([]byte("a\n\nb\nc"), uint32(0))
	f.Add([]byte("\n*\n"), uint32(firstChunk-1))
	f.Add([]byte("*\n*\n*"), uint32(firstChunk))
	f.Add([]byte("a\n*\nb\n*"), uint32(fullChunk+1))
	f.Add([]byte("a\n*\nb\n**\nc"), uint32(roomy/2))
	f.Add([]byte("*\n*"), uint32(roomy-fullChunk))
	f.Fuzz(func(t *testing.T, data []byte, stretch uint32) {
		filler := bytes.Repeat([]byte("0123456"), roomy/7+1) // so that a misplaced chunk shows
		data = bytes.Replace(data, []byte("*"), filler[:stretch%roomy], 3)
		want := slices.DeleteFunc(strings.Split(string(data), "\n"), func(s string) bool { return s == "" })
		file := fileOf(data)
		var backward, forward []string
		_, err := file.Backward(MaxLine, func(l Line) bool {
			if !bytes.Equal(data[l.Offset:l.End()], l.Bytes) {
				t.Fatalf("the line at %d has the wrong offset", l.Offset)
			}
			next := ""
			_, err := file.After(l, MaxLine, func(l Line) bool { next = string(l.Bytes); return false })
			if err != nil || len(backward) > 0 && next != backward[len(backward)-1] {
				t.Fatalf("the line after the one at %d is wrong (error: %v)", l.Offset, err)
			}
			backward = append(backward, string(l.Bytes))
			return true
		})
		_, err2 := file.Forward(MaxLine, func(l Line) bool { forward = append(forward, string(l.Bytes)); return true })
		if slices.Reverse(backward); err != nil || err2 != nil || !slices.Equal(backward, want) || !slices.Equal(forward, want) {
			t.Fatalf("got %d and %d lines, want %d (errors: %v, %v)", len(backward), len(forward), len(want), err, err2)
		}
	})
}

func TestBudgetAndShrinking(t *testing.T) {
	file, lines := fileOf([]byte("aaa\nbbb\nccc\n")), 0
	if pass, _ := file.Backward(5, func(Line) bool { lines++; return true }); !pass.OverBudget || lines != 1 {
		t.Errorf("visited %d lines, %+v; want one, and the budget spent", lines, pass)
	}
	file.Size++
	if _, err := file.Backward(MaxLine, func(Line) bool { return true }); !errors.Is(err, ErrShrank) {
		t.Errorf("got %v, want ErrShrank", err)
	}
}

var parseCases = []struct {
	name, line string
	want       []string // each record's "a"
	damaged    bool
}{
	{"plain", `{"n":{"a":"no"},"l":[1,{"a":"no"}],"a":"x\"\\"}`, []string{`x"\`}, false},
	{"escapes", `{"a":"\n\t."}{"a":"\n\r\/\u00e9"}{"a":""}`, []string{"\n\t.", "\n\r/é", ""}, false},
	{"a rare escape after usual ones", `{"a":"\"x\r\ud83d\ude00\n"}`, []string{"\"x\r😀\n"}, false},
	{"spaces, mark and CR", "\ufeff { \"a\" : \"x\" }\r", []string{"x"}, false},
	{"NULs after", `{"a":"x"}` + strings.Repeat("\x00", 9000), []string{"x"}, false},
	{"NULs alone", "\x00\x00", nil, false},
	{"stray bytes after", `{"a":"x"}ent":1}`, []string{"x"}, false},
	{"two records", `{"a":"x"}{"a":"y"}`, []string{"x", "y"}, false},
	{"cut", `{"a":"x","b":{"a":"y"}`, nil, true},
	{"cut in a string, then the next", `{"a":"x{"a":"y"}`, []string{"y"}, true},
	{"cut, NULs, then the next", "{\"a\":1\x00\x00{\"a\":\"y\"}", []string{"y"}, true},
	{"the tail of a record", `x"},"b":{"a":"y"}}`, nil, true},
	{"not an object", `["a"]`, nil, true},
	{"too deep", `{"a":` + strings.Repeat("[", 2000) + strings.Repeat("]", 2000) + "}", nil, true},
}

func TestParse(t *testing.T) {
	for _, c := range parseCases {
		records, damaged := new(Parser).Parse([]byte(c.line))
		var got []string
		for _, r := range records {
			got = append(got, r.Str("a"))
		}
		if diff := cmp.Diff(c.want, got); diff != "" || damaged != c.damaged {
			t.Errorf("%s: damaged is %v\n%s", c.name, damaged, diff)
		}
	}
}

// What the standard library takes for an object is one record, with the same fields.
func FuzzParse(f *testing.F) {
	for _, c := range parseCases {
		f.Add([]byte(c.line))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		records, damaged := new(Parser).Parse(line)
		for _, r := range records {
			for item := range r.In("a").Items() {
				item.Get("a")
			}
		}
		var fields map[string]json.RawMessage
		if json.Unmarshal(line, &fields) != nil || fields == nil || len(line) > maxDepth || bytes.ContainsAny(line, "\r\n") {
			return
		}
		if damaged || len(records) != 1 {
			t.Fatalf("a valid object gave %d records, damaged: %v", len(records), damaged)
		}
		if raw, _ := records[0].find("a"); bytes.Count(line, []byte(`"a"`)) == 1 &&
			!bytes.Contains(line, []byte(`\u`)) && !bytes.Equal(raw, fields["a"]) {
			t.Fatalf("field a is %s, want %s", raw, fields["a"])
		}
		var want string
		if raw, _ := records[0].find("a"); utf8.Valid(raw) && !bytes.Contains(raw, []byte(`\u`)) &&
			json.Unmarshal(raw, &want) == nil && records[0].Str("a") != want {
			t.Fatalf("field a reads %q, want %q", records[0].Str("a"), want)
		}
	})
}
