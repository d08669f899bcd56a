package prose

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// gistLength is about how long a gist runs before it stops at the end of a sentence.
	gistLength = 110
	// longMessage is the length from which a message's end is quoted too.
	longMessage = 350
)

// Gist says in a line or two what the message is about and, if it is long, where things stand at its end.
func (m Message) Gist() string {
	gist := gistOf(m.head, func(s sentence) bool { return !isStub(s) })
	if gist == "" {
		for _, b := range m.head { // a stub or a heading is all there is
			gist = cmp.Or(gist, b.text())
		}
		return gist
	}
	if last := m.standing(); last != "" && !strings.Contains(gist, strings.TrimSuffix(last, ":")) {
		return gist + " … " + last
	}
	return gist
}

// standing returns the sentence near the end of a long message that tells where things
// stand: the last that has a word for that, or else the first of the last paragraph.
func (m Message) standing() string {
	const lastBlocks, longest = 3, 220
	total := 0
	for _, b := range m.tail {
		total += length(b.text())
	}
	if total < longMessage {
		return ""
	}
	tells := func(s sentence) bool {
		turnsToUser := isQuestion(s.bare) || courtesy.in(s.bare) || condition.in(s.bare) || invitation.in(s.bare)
		return !turnsToUser && !isStub(s) && !endsInColon(s.text) && wordCount(s.text) > 2 && length(s.text) <= longest
	}
	fallback := ""
	for i, b := range slices.Backward(m.tail[max(0, len(m.tail)-lastBlocks):]) {
		if b.kind != paragraph {
			continue
		}
		for _, s := range slices.Backward(b.sentences) {
			if tells(s) && standing.in(s.bare) {
				return s.text
			}
		}
		if isLast := i == min(len(m.tail), lastBlocks)-1; isLast && tells(b.sentences[0]) {
			fallback = b.sentences[0].text
		}
	}
	return fallback
}

func endsInColon(text string) bool {
	return strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：")
}

// gistOf joins the wanted sentences from the top. It goes on past a colon, unless what the colon led to is left out.
func gistOf(blocks []block, wanted func(sentence) bool) string {
	gist := ""
	for at, b := range blocks {
		if b.kind == heading || b.kind == verbatim {
			continue
		}
		for i, s := range b.sentences {
			if length(gist) >= gistLength && !endsInColon(gist) || gist != "" && isQuestion(s.bare) {
				return gist
			}
			text := s.text
			leadsNowhere := i == len(b.sentences)-1 && (at+1 == len(blocks) || blocks[at+1].kind == heading || blocks[at+1].kind == verbatim)
			if endsInColon(text) && leadsNowhere {
				const standsAlone = 6 // words
				if wordCount(text) < standsAlone {
					continue
				}
				text = strings.TrimRight(text, ":：") + "."
			}
			if !wanted(s) {
				continue
			}
			if last, _ := utf8.DecodeLastRuneInString(gist); i == 0 && gist != "" && !strings.ContainsRune(".:!?。！？：", last) {
				gist += ";"
			}
			gist = strings.TrimSpace(gist + " " + text)
		}
	}
	return gist
}

// isStub reports whether a sentence is only an interjection or a lead-in.
func isStub(s sentence) bool {
	const longestLeadIn = 12 // words
	words := strings.Join(strings.FieldsFunc(s.bare, func(r rune) bool { return strings.ContainsRune(",;:.!—()", r) }), " ")
	return stub.in(words) || wordCount(words) <= longestLeadIn && leadIn.in(words)
}
