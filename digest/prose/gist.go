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

// Gist says in a line or two what the message is about and, if it is long or says that something is left, where things stand.
func (m Message) Gist() string {
	gist := gistOf(m.head, func(s sentence) bool { return !isStub(s) })
	if gist == "" {
		for _, b := range m.head { // a stub or a heading is all there is
			gist = cmp.Or(gist, strings.TrimSuffix(b.text(), ":"))
		}
		return gist
	}
	for _, last := range []string{m.Remaining().Sentence, m.standing()} {
		if !strings.Contains(gist, strings.TrimSuffix(last, ":")) {
			return gist + " … " + last
		}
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
		if isQuestion(s.bare) || endsInColon(s.text) || wordCount(s.text) <= 2 || length(s.text) > longest {
			return false
		}
		marked := clauses(s.bare)
		return !courtesy.inClauses(marked) && !condition.inClauses(marked) && !invitation.inClauses(marked) && !isStub(s)
	}
	fallback := ""
	for i, b := range slices.Backward(m.tail[max(0, len(m.tail)-lastBlocks):]) {
		if b.kind != paragraph {
			continue
		}
		for _, s := range slices.Backward(b.sentences) {
			if standing.in(s.bare) && tells(s) {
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
			isLongEnough := length(gist) >= gistLength && !endsInColon(gist)
			turnsToAsking := gist != "" && isQuestion(s.bare)
			if isLongEnough || turnsToAsking {
				return gist
			}
			text := s.text
			if endsInColon(text) && i == len(b.sentences)-1 {
				text = completeLeadIn(s, blocks[at+1:])
			}
			if text == "" || !wanted(s) {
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
	isLeadIn := wordCount(words) <= longestLeadIn && leadIn.in(words)
	return isLeadIn || stub.in(words)
}

// completeLeadIn words a sentence that ends in a colon, given the blocks after it. If
// those are left out of a gist, it takes their code along, stands alone, or is dropped.
func completeLeadIn(s sentence, after []block) string {
	const standsAlone = 4 // words
	switch {
	case len(after) > 0 && after[0].kind == paragraph, len(after) > 0 && after[0].kind == listItem:
		return s.text
	case len(after) > 0 && after[0].code != "":
		return s.text + " `" + after[0].code + "`."
	case wordCount(s.text) < standsAlone || dangling.in(s.bare[strings.LastIndexAny(s.bare, ",;")+1:]):
		return ""
	}
	return strings.TrimRight(s.text, ":：") + "."
}
