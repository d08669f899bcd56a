package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"
)

// blank stands for a byte of text that is not the agent's own words.
const blank = '_'

// inlineText flattens a block. bare has the same length, with code and links blanked.
func inlineText(parent ast.Node, source []byte) (plain, bare []byte) {
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		if t, ok := n.(*ast.Text); ok {
			value := t.Segment.Value(source)
			if !t.IsRaw() {
				value = util.UnescapePunctuations(value)
			}
			plain, bare = append(plain, value...), append(bare, value...)
			if t.SoftLineBreak() || t.HardLineBreak() {
				plain, bare = append(plain, '\n'), append(bare, '\n')
			}
			continue
		}
		p, b := inlineText(n, source)
		if n.Kind() == ast.KindCodeSpan {
			p = append(append([]byte{'`'}, p...), '`')
		}
		if n.Kind() != ast.KindEmphasis {
			b = []byte(strings.Repeat(string(blank), len(p)))
		}
		plain, bare = append(plain, p...), append(bare, b...)
	}
	return plain, bare
}

// blankQuoted blanks addresses and what stands between quotation marks.
func blankQuoted(bare []byte) {
	s := string(bare)
	fill := func(from, to int) {
		for i := from; i < to; i++ {
			bare[i] = blank
		}
	}
	for at := 0; at < len(s); {
		r, size := utf8.DecodeRuneInString(s[at:])
		end := at + size
		if shut := closingQuote(r); shut != "" {
			if n := strings.Index(s[end:], shut); n >= 0 && !strings.Contains(s[end:end+n], "\n") {
				end += n + len(shut)
				fill(at, end)
			}
		} else if strings.HasPrefix(s[at:], "://") {
			word, _, _ := strings.Cut(strings.ReplaceAll(s[at:min(len(s), at+2048)], "\n", " "), " ")
			end = at + len(strings.TrimRight(word, ".,;!?)"))
			fill(at, end)
		}
		at = end
	}
}

func closingQuote(open rune) string {
	switch open {
	case '"':
		return `"`
	case '“':
		return "”"
	case '«':
		return "»"
	case '「':
		return "」"
	}
	return ""
}

func sentencesOf(n ast.Node, source []byte) (sentences []sentence) {
	plain, blanked := inlineText(n, source)
	blankQuoted(blanked)
	bare := string(blanked)
	for start, at := 0, 0; at < len(bare); {
		r, size := utf8.DecodeRuneInString(bare[at:])
		at += size
		if at < len(bare) && !endsSentence(r, bare[start:at], bare[at:]) {
			continue
		}
		if words := strings.Join(strings.Fields(string(plain[start:at])), " "); words != "" {
			sentences = append(sentences, sentence{words, normal(bare[start:at])})
		}
		start = at
	}
	return sentences
}

func normal(s string) string {
	return strings.Join(strings.Fields(strings.ToLower(strings.ReplaceAll(s, "’", "'"))), " ")
}

func endsSentence(r rune, before, after string) bool {
	next, _ := utf8.DecodeRuneInString(after)
	following, _ := utf8.DecodeRuneInString(strings.TrimLeft(after, " "))
	switch r {
	case '。', '？', '！':
		return !strings.ContainsRune("？！）", next)
	case '\n': // a line break ends a sentence, unless the text was only wrapped
		return !unicode.IsLower(next)
	case ')':
		closesSentence := strings.HasSuffix(before, ".)") || strings.HasSuffix(before, "?)")
		return closesSentence && unicode.IsSpace(next) && !unicode.IsLower(following)
	case '.':
		last := before[strings.LastIndexAny(before, " (")+1:]
		switch strings.ToLower(last) {
		case "e.g.", "i.e.", "vs.", "cf.", "approx.":
			return false
		case "etc.":
			return unicode.IsSpace(next) && !unicode.IsLower(following)
		}
		isListMark := len(last) >= len(strings.TrimSpace(before)) && len(last) <= 3 // the "1." of an inline list
		return unicode.IsSpace(next) && !isListMark
	case '?', '!', '؟':
		return unicode.IsSpace(next)
	}
	return false
}
