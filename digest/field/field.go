// Package field picks text, times and lists out of records, and pieces out of text.
package field

import (
	"bytes"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// An Object is a gjson.Result or a jsonl.Record.
type Object interface{ Get(string) gjson.Result }

// First returns the first of the fields that exists.
func First[T Object](v T, paths ...string) gjson.Result {
	for _, path := range paths {
		if field := v.Get(path); field.Exists() {
			return field
		}
	}
	return gjson.Result{}
}

// Strings returns the texts of a list.
func Strings(list gjson.Result) (out []string) {
	for _, item := range list.Array() {
		out = append(out, item.Str)
	}
	return out
}

// Text joins content that is a string or a list of blocks, keeping only text.
func Text(content gjson.Result) string {
	if !content.IsArray() {
		return content.Str
	}
	var parts []string
	for _, block := range content.Array() {
		switch block.Get("type").Str {
		case "text", "Text", "input_text", "output_text":
			parts = append(parts, block.Get("text").Str)
		}
	}
	return strings.Join(parts, "\n")
}

// Time reads RFC 3339 text, epoch milliseconds or epoch seconds.
func Time(v gjson.Result) time.Time {
	var t time.Time
	switch {
	case v.Type == gjson.String:
		var err error
		if t, err = time.Parse(time.RFC3339, v.Str); err != nil { // as other tools rewrite it; zero means unknown
			text := strings.Replace(v.Str, " ", "T", 1)
			if t, err = time.Parse(time.RFC3339, text); err != nil {
				t, _ = time.Parse("2006-01-02T15:04:05Z0700", text)
			}
		}
	case v.Num > 1e11:
		t = time.UnixMilli(v.Int())
	case v.Num > 0:
		t = time.Unix(v.Int(), 0)
	}
	const year9999 = 253402300799
	if t.Unix() <= 0 || t.Unix() > year9999 {
		return time.Time{}
	}
	return t.UTC()
}

// Between returns the text from open to the next shut.
func Between(s, open, shut string) string {
	_, rest, _ := strings.Cut(s, open)
	inner, _, _ := strings.Cut(rest, shut)
	return strings.TrimSpace(inner)
}

// Element returns the text within the first <name> tag.
func Element(s, name string) string { return Between(s, "<"+name+">", "</"+name+">") }

// DropElements removes each named tag with its content.
func DropElements(s string, names ...string) string {
	for _, name := range names {
		var kept strings.Builder
		for {
			before, rest, opened := strings.Cut(s, "<"+name)
			_, after, shut := strings.Cut(rest, "</"+name+">")
			if !opened || !shut {
				break
			}
			kept.WriteString(before)
			s = after
		}
		s = kept.String() + s
	}
	return strings.TrimSpace(s)
}

// HasAnyPrefix reports whether s starts with one of the prefixes.
func HasAnyPrefix(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}

// ContainsAny reports whether s contains one of the parts.
func ContainsAny(s string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(s, part) {
			return true
		}
	}
	return false
}

// Flag returns the value of the first of some flags among a command's arguments, given as "--name value" or "--name=value".
func Flag(args []string, names ...string) string {
	for i, arg := range args {
		name, value, joined := strings.Cut(arg, "=")
		switch {
		case !slices.Contains(names, name):
		case joined:
			return value
		case i+1 < len(args):
			return args[i+1]
		}
	}
	return ""
}

// Keep sets a fact unless a newer record already has.
func Keep(fact *string, value string) {
	if *fact == "" {
		*fact = value
	}
}

// Digits returns the digits that start s.
func Digits(s string) string { return s[:len(s)-len(strings.TrimLeft(s, "0123456789"))] }

// LineHas reports whether a line contains one of the marks.
func LineHas(line []byte, marks ...string) bool {
	for _, mark := range marks {
		if bytes.Contains(line, []byte(mark)) {
			return true
		}
	}
	return false
}

// LooksLikeConversation reports whether a record of an unknown kind may be a
// message, a call or the mark of a turn, and so must not be passed over in silence.
func LooksLikeConversation(kind string, rec Object) bool {
	words := strings.ToLower(kind)
	namesSpeech := ContainsAny(words, "user", "human", "assistant", "message", "msg",
		"reply", "prompt", "question", "tool_call", "toolcall", "tool_use")
	speaks := func(v Object) bool {
		role := First(v, "role", "speaker", "author").Str
		return role == "user" || role == "assistant" || role == "human" ||
			namesSpeech && First(v, "content", "text", "message", "parts", "questions", "arguments").Exists()
	}
	for _, key := range []string{"message", "payload", "data", "item"} {
		if inner := rec.Get(key); inner.Exists() && speaks(inner) {
			return true
		}
	}
	return speaks(rec)
}
