package sweep

import (
	"cmp"
	"net/url"
	"reflect"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"sweep/resolve"
	"sweep/resolve/concurrent"
	"sweep/resolve/work"
	"sweep/sweep/mask"
	"sweep/sweep/schema"
)

// The lengths, in characters, that a text keeps.
const (
	nameLength    = 100
	lineLength    = 200
	messageLength = 20_000
)

// lengths gives the length for each "mask" tag of package schema that means one line of text.
var lengths = map[string]int{"word": 40, "label": schema.LabelLength, "name": nameLength, "summary": 350, "path": 500, "question": 2000}

// A sanitizer makes a report fit to print. Every string passes it once: the home folder becomes "~",
// control characters are removed, secrets are masked, and the rest is shortened.
type sanitizer struct{ homes []string }

// report sanitizes a report in place. The sessions have most of its text, and are done side by side.
func (s sanitizer) report(r *schema.Report) {
	sessions, err := concurrent.Map(concurrent.Computing(), r.Sessions, s.session)
	if r.Sessions = nil; err != nil {
		r.Gaps = append(r.Gaps, schema.Gap{Why: "a session could not be masked, and its row is empty: " + err.Error()})
	}
	s.value(reflect.ValueOf(r).Elem(), "")
	r.Sessions = append(r.Sessions, sessions...)
}

func (s sanitizer) session(row schema.Session) schema.Session {
	if row.Label != row.Name {
		row.Label = s.text(row.Label, "label")
	}
	s.value(reflect.ValueOf(&row).Elem(), "")
	return row
}

// value sanitizes all that a value contains. kind is the "mask" tag of the field that has it.
// A list that the JSON always shows is made empty if it is nil.
func (s sanitizer) value(v reflect.Value, kind string) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(s.text(v.String(), kind))
	case reflect.Pointer:
		s.value(v.Elem(), kind)
	case reflect.Slice:
		for i := range v.Len() {
			s.value(v.Index(i), kind)
		}
	case reflect.Struct:
		if t, isTime := v.Addr().Interface().(*time.Time); isTime {
			*t = printableTime(*t)
			return
		}
		for field, value := range v.Fields() {
			if value.Kind() == reflect.Slice && value.IsNil() && !strings.Contains(field.Tag.Get("json"), ",omit") {
				value.Set(reflect.MakeSlice(field.Type, 0, 0))
			}
			s.value(value, field.Tag.Get("mask"))
		}
	}
}

// text sanitizes one string. A link or a command that would be altered is dropped, for it would not work.
func (s sanitizer) text(text, kind string) string {
	const longestSearched = 64 << 10 // bytes; the mask looks no further into a line
	isIntact := func() bool { return mask.Text(text, lengths["question"]) == text }
	switch {
	case text == "":
		return ""
	case kind == "message":
		return mask.Text(shortenHome(text, s.homes...), messageLength)
	case kind == "resume":
		return onlyIf(resolve.IsResume(text) && isIntact(), text)
	case kind == "remove":
		return onlyIf(work.IsRemoveCommand(text) && isIntact(), text)
	case kind == "link":
		return onlyIf(isLink(text) && s.text(text, "path") == text, text)
	}
	return mask.Line(shortenHome(text[:min(len(text), longestSearched)], s.homes...), cmp.Or(lengths[kind], lineLength))
}

func onlyIf(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// printableTime returns a time in UTC and whole seconds, or zero if it cannot be right.
func printableTime(t time.Time) time.Time {
	if t = t.UTC().Truncate(time.Second); t.Year() < 1970 || t.Year() > 9999 {
		return time.Time{}
	}
	return t
}

// isLink reports whether an address is a plain one that can be linked to without escaping.
func isLink(address string) bool {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return false
	}
	isOdd := func(r rune) bool {
		return r > unicode.MaxASCII || !(unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(":/._-#", r))
	}
	isWeb := u.Scheme == "https" || u.Scheme == "http"
	return isWeb && !strings.ContainsFunc(address, isOdd)
}

// shortenHome writes the home folder as "~", where it is a whole path or starts one.
// Each of the homes is a name of that folder, with forward slashes.
func shortenHome(s string, homes ...string) string {
	for _, home := range homes {
		if home = strings.TrimRight(home, "/"); len(home) >= 2 {
			s = shortenFolder(s, home)
		}
		if len(home) > 2 && home[1] == ':' { // a drive
			s = shortenFolder(s, strings.ReplaceAll(home, "/", `\`))
		}
	}
	return s
}

func shortenFolder(s, home string) string {
	inName := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' || r == '_' }
	var b strings.Builder
	for {
		before, after, found := strings.Cut(s, home)
		if !found {
			return b.String() + s
		}
		previous, _ := utf8.DecodeLastRuneInString(before)
		following, _ := utf8.DecodeRuneInString(strings.TrimPrefix(after, "."))
		s = after
		if inName(previous) || inName(following) {
			b.WriteString(before + home)
		} else {
			b.WriteString(before + "~")
		}
	}
}
