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
		if i > 0 && needsBlankLine(doc[i-1].kind, l.kind, pastHeader) {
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
		case tabular:
			b.WriteString(l.table.markdown())
			continue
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

func needsBlankLine(above, below lineKind, pastHeader bool) bool {
	switch {
	case above == title, below <= heading, above == tabular, below == tabular:
		return true
	case below == bullet, below == numbered:
		return false
	case above == paragraph:
		return pastHeader
	}
	return above >= bullet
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
		done, at := 0, 0
		for word := range strings.SplitAfterSeq(s.words, " ") {
			if core := strings.TrimLeft(strings.TrimRight(word, ` .,;:!?)"'`), `("'`); autolinks(core) {
				from := at + strings.Index(word, core)
				out = append(out, span{words: s.words[done:from]}, span{words: core, code: true})
				done = from + len(core)
			}
			at += len(word)
		}
		out = append(out, span{words: s.words[done:]})
	}
	return joinAlike(out)
}

// joinAlike makes one span of each row of spans in the same style, and drops empty ones. It overwrites t.
func joinAlike(t text) text {
	areAlike := func(a, b span) bool { return a.url == "" && b.url == "" && a.code == b.code && a.strong == b.strong }
	out := t[:0]
	for t = slices.DeleteFunc(t, func(s span) bool { return s.words == "" }); len(t) > 0; {
		first, words := t[0], []string{t[0].words}
		for t = t[1:]; len(t) > 0 && areAlike(first, t[0]); t = t[1:] {
			words = append(words, t[0].words)
		}
		first.words, first.tone = strings.Join(words, ""), calm
		out = append(out, first)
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
	word = strings.ToLower(word)
	for _, mark := range []string{"#", "gh-"} {
		for _, after, _ := strings.Cut(word, mark); after != ""; _, after, _ = strings.Cut(after, mark) {
			if '0' <= after[0] && after[0] <= '9' {
				return true
			}
		}
	}
	return strings.Contains(word, "://") || strings.Contains(word, "www.")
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
