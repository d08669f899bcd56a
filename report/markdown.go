package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

func markdown(doc document) string {
	var b strings.Builder
	number, pastHeader := 0, false // the lines of the header are one paragraph
	for i, l := range doc {
		pastHeader = pastHeader || l.kind == section
		inList := l.kind == bullet || l.kind == numbered
		if i > 0 && (doc[i-1].kind == title || l.kind <= heading || !inList && (doc[i-1].kind >= bullet || doc[i-1].kind == paragraph && pastHeader)) {
			b.WriteByte('\n')
		}
		number++
		if l.kind != numbered {
			number = 0
		}
		switch l.kind {
		case title, section, heading:
			b.WriteString(strings.Repeat("#", int(l.kind)+1) + " ")
		case bullet:
			b.WriteString("- ")
		case numbered:
			fmt.Fprintf(&b, "%d. ", number)
		case literal:
			fence := fenceFor(l.spans[0].words, 3)
			b.WriteString(fence + "text\n" + l.spans[0].words + "\n" + fence + "\n")
			continue
		}
		inline := inlineMarkdown(l.spans)
		if l.kind <= heading && strings.HasSuffix(inline, "#") { // it would close the heading
			inline = inline[:len(inline)-1] + `\#`
		}
		b.WriteString(inline + "\n")
	}
	return b.String()
}

// fenceFor returns a run of backticks longer than any in s.
func fenceFor(s string, shortest int) string {
	for run := range strings.FieldsFuncSeq(s, func(r rune) bool { return r != '`' }) {
		shortest = max(shortest, len(run)+1)
	}
	return strings.Repeat("`", shortest)
}

func inlineMarkdown(t text) string {
	var b strings.Builder
	for _, s := range merged(t) {
		switch {
		case s.code:
			b.WriteString(codeSpan(s.words))
		case s.bare:
			b.WriteString(s.url)
		case s.url != "":
			b.WriteString("[" + escape(s.words) + "](" + s.url + ")")
		case s.strong:
			b.WriteString("**" + inlineMarkdown(plain(s.words)) + "**")
		default:
			b.WriteString(escape(s.words))
		}
	}
	return b.String()
}

// merged joins neighbours of one style, since a mark can form where they meet,
// and makes code of the words that a site would turn into links.
func merged(t text) text {
	out := make(text, 0, len(t))
	for _, s := range joinAlike(slices.Clone(t)) {
		if s.code || s.strong || s.url != "" || !autolinks(s.words) { // then none of its words does
			out = append(out, s)
			continue
		}
		for word := range strings.SplitAfterSeq(s.words, " ") {
			core := strings.TrimLeft(strings.TrimRight(word, ` .,;:!?)"'`), `("'`)
			if before, after, _ := strings.Cut(word, core); autolinks(core) {
				out = append(out, span{words: before}, span{words: core, code: true}, span{words: after})
			} else {
				out = append(out, span{words: word})
			}
		}
	}
	return joinAlike(out)
}

// joinAlike works in place.
func joinAlike(t text) text {
	out := t[:0]
	for _, s := range t {
		s.tone = calm
		switch last := len(out) - 1; {
		case s.words == "":
		case last >= 0 && s.url == "" && out[last].url == "" && s.code == out[last].code && s.strong == out[last].strong:
			out[last].words += s.words
		default:
			out = append(out, s)
		}
	}
	return out
}

// autolinks reports whether a word is an address, a mention or an issue's number. No backslash stops those.
func autolinks(word string) bool {
	if !strings.ContainsAny(word, "@#-:.") {
		return false
	}
	if at := strings.IndexByte(word, '@'); at >= 0 && at+1 < len(word) {
		return true
	}
	for _, mark := range []string{"#", "gh-"} {
		for _, after := range strings.Split(strings.ToLower(word), mark)[1:] {
			if strings.IndexAny(after, "0123456789") == 0 {
				return true
			}
		}
	}
	return strings.Contains(word, "://") || strings.Contains(strings.ToLower(word), "www.")
}

func codeSpan(s string) string {
	fence := fenceFor(s, 1)
	if strings.HasPrefix(s, "`") || strings.HasSuffix(s, "`") {
		s = " " + s + " "
	}
	return fence + s + fence
}

// escape puts a backslash before only those characters that would take effect.
// What stands beyond the ends of s is unknown, so there it assumes the worst.
func escape(s string) string {
	if !strings.ContainsAny(s, "`\\*_~<(&") {
		return s
	}
	var b strings.Builder
	isWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	for i, r := range s {
		before, _ := utf8.DecodeLastRuneInString(s[:i])
		rest := s[i+1:] // every character that matters is one byte
		after, _ := utf8.DecodeRuneInString(rest)
		active := false
		switch r {
		case '`':
			active = true
		case '\\':
			active = !isWord(after) && after != ' '
		case '*':
			active = before != ' ' || after != ' '
		case '_':
			active = !isWord(before) || !isWord(after)
		case '~': // only one that can close a strike-through
			active = before != ' '
		case '<':
			active = unicode.IsLetter(after) || strings.ContainsRune("/!?", after)
		case '(':
			active = before == ']'
		case '&':
			name, _, closed := strings.Cut(rest[:min(len(rest), 40)], ";")
			active = closed && name != "" && !strings.Contains(name, " ")
		}
		if active {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}
