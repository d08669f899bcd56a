package prose

import (
	"strings"
	"unicode"
)

// in reports whether one of the cue's phrases occurs in a normalised sentence.
func (c cue) in(sentence string) bool {
	return c.inClauses(clauses(sentence))
}

func (c cue) inClauses(marked string) bool {
	for phrase := range strings.SplitSeq(string(c), ",") {
		phrase = strings.TrimSpace(phrase)
		words, atStart := strings.CutPrefix(phrase, "^")
		words, atEnd := strings.CutSuffix(words, "$")
		for at := 0; ; {
			i := strings.Index(marked[at:], words)
			if i < 0 {
				break
			}
			before, after := marked[:at+i], marked[at+i+len(words):]
			if strings.HasSuffix(before, " ") && strings.HasPrefix(after, " ") &&
				(!atStart || startsClause(before)) && (!atEnd || strings.HasPrefix(after, " |")) {
				return true
			}
			at += i + 1
		}
	}
	return false
}

// startsClause allows for a word that only links the clause to the one before.
func startsClause(before string) bool {
	for _, link := range []string{"| ", "| so ", "| just ", "| or ", "| but ", "| otherwise "} {
		if strings.HasSuffix(before, link) {
			return true
		}
	}
	return false
}

// clauses rewrites a sentence as words between spaces, with "|" around each clause.
func clauses(sentence string) string {
	var b strings.Builder
	b.WriteString("| ")
	for _, r := range strings.ReplaceAll(sentence, " - ", ";") {
		switch {
		case unicode.IsLetter(r) || unicode.IsDigit(r) || r == '\'' || r == blank:
			b.WriteRune(r)
		case strings.ContainsRune(",;:.!?()—–", r):
			b.WriteString(" | ")
		default:
			b.WriteByte(' ')
		}
	}
	return strings.Join(strings.Fields(b.String()+" |"), " ")
}
