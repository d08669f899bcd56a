package prose

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// enough is about how long each end of a gist runs before it stops at the end of a sentence.
const enough = 60

// Gist is the first and the last sentences of a message's prose. In place of the last it has any that says that something is left.
func (m Message) Gist() string {
	start, end := proseOf(m.head), proseOf(m.tail)
	first := start[:countEnough(slices.All(start))]
	end = slices.DeleteFunc(end, func(text string) bool { return slices.Contains(first, text) })
	last := end[len(end)-countEnough(slices.Backward(end)):]
	gist := strings.Join(first, " ")
	if left := m.Remaining().Sentence; !strings.Contains(strings.Join(slices.Concat(first, last), " "), left) {
		return strings.TrimPrefix(gist+" … "+left, " … ")
	}
	if len(last) < len(end) || m.isCut {
		gist += " …"
	}
	return strings.TrimSpace(gist + " " + strings.Join(last, " "))
}

// countEnough counts the sentences that it takes to say enough.
func countEnough(sentences func(yield func(int, string) bool)) (n int) {
	said := 0
	for _, text := range sentences {
		if n, said = n+1, said+length(text); said >= enough {
			break
		}
	}
	return n
}

// proseOf lists the sentences of a message that tell something: those of its paragraphs, or else of its lists, or else whatever it has.
// A question or an offer is shown apart, and is no part of them while there is another.
func proseOf(blocks []block) []string {
	tells := func(s sentence) bool {
		marked := clauses(s.bare)
		isOffer := condition.inClauses(marked) && ability.inClauses(marked) || invitation.inClauses(marked)
		return !isStub(s) && !isQuestion(s.bare) && !isOffer && !courtesy.inClauses(marked)
	}
	for _, wanted := range []func(block, sentence) bool{
		func(b block, s sentence) bool { return b.kind == paragraph && b.depth == 0 && tells(s) },
		func(b block, s sentence) bool { return b.kind != heading && tells(s) },
		func(block, sentence) bool { return true },
	} {
		if texts := sentencesThat(blocks, wanted); len(texts) > 0 {
			return texts
		}
	}
	return nil
}

func sentencesThat(blocks []block, wanted func(block, sentence) bool) (texts []string) {
	for at, b := range blocks {
		if slices.ContainsFunc(b.sentences, isOrnament) { // it frames an aside
			continue
		}
		for i, s := range b.sentences {
			text := strings.TrimLeftFunc(s.text, func(r rune) bool { return unicode.In(r, unicode.So, unicode.Space, unicode.Variation_Selector) })
			if endsInColon(text) && i == len(b.sentences)-1 {
				text = completeLeadIn(s, text, blocks[at+1:])
			}
			if last, _ := utf8.DecodeLastRuneInString(text); b.kind == listItem && !strings.ContainsRune(".!?。！？", last) && text != "" {
				text += "."
			}
			if text != "" && wanted(b, s) {
				texts = append(texts, text)
			}
		}
	}
	return texts
}

// isOrnament reports whether a sentence has a rule of box-drawing characters in it.
func isOrnament(s sentence) bool {
	return strings.Contains(s.text, "───") || strings.Contains(s.text, "━━━") || strings.Contains(s.text, "═══")
}

func endsInColon(text string) bool {
	return strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：")
}

// isStub reports whether a sentence is only an interjection or a lead-in.
func isStub(s sentence) bool {
	const longestLeadIn = 12 // words
	words := strings.Join(strings.FieldsFunc(s.bare, func(r rune) bool { return strings.ContainsRune(",;:.!—()", r) }), " ")
	isLeadIn := wordCount(words) <= longestLeadIn && leadIn.in(words)
	return isLeadIn || stub.in(words)
}

// completeLeadIn words a sentence that ends in a colon, given the blocks after it. Unless prose follows,
// it takes a line of code along, stands alone, or is dropped.
func completeLeadIn(s sentence, text string, after []block) string {
	const standsAlone = 4 // words
	switch {
	case len(after) > 0 && after[0].code != "":
		return text + " `" + after[0].code + "`."
	case len(after) > 0 && wordCount(text) < standsAlone, len(after) > 0 && dangling.in(s.bare[strings.LastIndexAny(s.bare, ",;")+1:]):
		return ""
	}
	return strings.TrimRight(text, ":：") + "."
}

// opening returns the first sentences of some blocks' prose, less those that are not wanted.
func opening(blocks []block, isUnwanted func(text string) bool) string {
	texts := slices.DeleteFunc(proseOf(blocks), isUnwanted)
	return strings.Join(texts[:min(len(texts), countEnough(slices.All(texts))+1)], " ")
}
