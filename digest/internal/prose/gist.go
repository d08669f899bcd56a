package prose

import (
	"strings"
	"unicode/utf8"
)

// gistLength is about how long a gist runs before it stops at the end of a sentence.
const gistLength = 110

// Gist says in a line or two what the message is about.
func (m Message) Gist() string {
	if gist := gistOf(m.head, func(s sentence) bool { return !isStub(s) }); gist != "" {
		return gist
	}
	for _, b := range m.head { // a stub or a heading is all there is
		if text := b.text(); text != "" {
			return text
		}
	}
	return ""
}

func gistOf(blocks []block, wanted func(sentence) bool) string {
	gist := ""
	for _, b := range blocks {
		if b.kind == heading || b.kind == verbatim {
			continue
		}
		for i, s := range b.sentences {
			if utf8.RuneCountInString(gist) >= gistLength && !strings.HasSuffix(gist, ":") || gist != "" && isQuestion(s.bare) {
				return gist
			}
			if !wanted(s) {
				continue
			}
			if last, _ := utf8.DecodeLastRuneInString(gist); i == 0 && gist != "" && !strings.ContainsRune(".:!?。！？：", last) {
				gist += ";"
			}
			gist = strings.TrimSpace(gist + " " + s.text)
		}
	}
	return gist
}

// isStub reports whether a sentence is only an interjection or a lead-in.
func isStub(s sentence) bool {
	return stub.in(strings.Join(strings.FieldsFunc(s.bare, func(r rune) bool { return strings.ContainsRune(",;:.!—()", r) }), " "))
}
