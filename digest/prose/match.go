package prose

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// A phrase is one alternative of a cue.
type phrase struct {
	words          string
	atStart, atEnd bool
	unspaced       bool // it is in a script that does not set words apart, or adds endings to them
}

// phrases has each cue's own phrases and those of the other languages, once they are needed.
var phrases sync.Map

// phrases returns the cue's phrases by their first word. Those that need not start a word are under "".
func (c cue) phrases() map[string][]phrase {
	if index, ok := phrases.Load(c); ok {
		return index.(map[string][]phrase)
	}
	all := string(c)
	for _, language := range languages() {
		all += "," + string(language[c])
	}
	index := map[string][]phrase{}
	for text := range strings.SplitSeq(all, ",") {
		var p phrase
		p.words, p.atStart = strings.CutPrefix(strings.TrimSpace(text), "^")
		p.words, p.atEnd = strings.CutSuffix(p.words, "$")
		first, _, _ := strings.Cut(p.words, " ")
		if p.unspaced = strings.ContainsFunc(p.words, isDense); p.unspaced {
			first = ""
		}
		if p.words != "" {
			index[first] = append(index[first], p)
		}
	}
	phrases.Store(c, index)
	return index
}

// isDense reports whether a letter says as much as two or three Latin ones.
func isDense(r rune) bool {
	return r >= 0x1100 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
}

// length measures a text in Latin letters, whatever its script.
func length(text string) (n int) {
	for _, r := range text {
		if n++; isDense(r) {
			n++
		}
	}
	return n
}

// wordCount counts a text's words, or their like in a script that has no spaces.
func wordCount(text string) (n int) {
	for word := range strings.FieldsSeq(text) {
		n += max(1, (length(word)-utf8.RuneCountInString(word))/2)
	}
	return n
}

// in reports whether one of the cue's phrases occurs in a normalised sentence.
func (c cue) in(sentence string) bool { return c.inClauses(clauses(sentence)) }

func (c cue) inClauses(marked string) bool {
	index := c.phrases()
	occurs := func(p phrase) bool { return p.in(marked) }
	for word := range strings.SplitSeq(marked, " ") {
		if slices.ContainsFunc(index[word], occurs) {
			return true
		}
	}
	return strings.ContainsFunc(marked, isDense) && slices.ContainsFunc(index[""], occurs)
}

func (p phrase) in(marked string) bool {
	for at := 0; ; {
		i := strings.Index(marked[at:], p.words)
		if i < 0 {
			return false
		}
		before, after := marked[:at+i], marked[at+i+len(p.words):]
		isSpaced := strings.HasSuffix(before, " ") && strings.HasPrefix(after, " ")
		startsRight := !p.atStart || startsClause(before)
		if (p.unspaced || isSpaced) && startsRight && (!p.atEnd || strings.HasPrefix(after, " |")) {
			return true
		}
		at += i + 1
	}
}

// startsClause allows for a word that only links the clause to the one before.
func startsClause(before string) bool {
	for _, link := range []string{"| ", "| so ", "| just ", "| or ", "| but ", "| otherwise ", "| now ", "| then "} {
		if strings.HasSuffix(before, link) {
			return true
		}
	}
	return false
}

// clauses rewrites a sentence as words between spaces, with "|" around each clause.
func clauses(sentence string) string {
	var b strings.Builder
	const marks = 8 // bytes, for a sentence of two clauses
	b.Grow(len(sentence) + marks)
	b.WriteByte('|')
	inWord := false
	for _, r := range strings.ReplaceAll(sentence, " - ", ";") {
		wasInWord := inWord
		inWord = unicode.IsLetter(r) || unicode.IsDigit(r) || r == '\'' || r == blank
		switch {
		case inWord && !wasInWord:
			b.WriteByte(' ')
			b.WriteRune(r)
		case inWord:
			b.WriteRune(r)
		case r != ' ' && strings.ContainsRune(",;:.!?()—–¿¡[]、。，；：！？（）", r):
			b.WriteString(" |")
		}
	}
	b.WriteString(" |")
	return b.String()
}
