package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Request cites what a person asked for: a plan by its heading, a GitHub link
// as repo#123, and with no markers of pasted images.
func Request(text string) string {
	if text == "" {
		return ""
	}
	text = headOf(text)
	if first, plan, _ := strings.Cut(text, "\n"); strings.HasPrefix(strings.ToLower(first), "implement the following plan") {
		if title := Title(plan); title != "" {
			return title
		}
	}
	words := strings.Fields(text)
	for len(words) > 2 && words[0] == "[Image" && strings.HasSuffix(words[1], "]") {
		words = words[2:]
	}
	for i, word := range words {
		words[i] = shortLink(word)
	}
	if len(words) == 0 {
		return "(a long unbroken text)"
	}
	return strings.Join(words, " ")
}

func shortLink(word string) string {
	before, address, _ := strings.Cut(word, "https://github.com/")
	parts := strings.SplitN(address, "/", 4) // owner, repo, "pull", the number and the rest
	if len(parts) < 4 || parts[2] != "pull" && parts[2] != "issues" {
		return word
	}
	rest := strings.TrimLeft(parts[3], "0123456789")
	if rest == parts[3] {
		return word
	}
	punctuation := rest[len(strings.TrimRight(rest, ".,;:!?)>")):]
	return before + parts[1] + "#" + strings.TrimSuffix(parts[3], rest) + punctuation
}

// Title is the first heading of a document, or else its first paragraph.
func Title(markdown string) string {
	blocks := parseBlocks(headOf(markdown))
	for _, b := range blocks {
		if title := strings.TrimPrefix(b.text(), "Plan: "); b.kind == heading && !strings.EqualFold(title, "plan") && !strings.EqualFold(title, "context") {
			return title
		}
	}
	return gistOf(blocks, func(sentence) bool { return true })
}

// Substantial reports whether a request says something on its own: more than
// four words, or their like in a script that has no spaces.
func Substantial(text string) bool {
	words := 0
	for word := range strings.FieldsSeq(text) {
		if r, _ := utf8.DecodeRuneInString(word); unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) {
			words += utf8.RuneCountInString(word) / 2
		}
		words++
		if words > 4 {
			return true
		}
	}
	return false
}

// WrapsUp reports whether a request is a wrap-up command, or a short message that ends the work.
func WrapsUp(text string) bool {
	const short = 100
	if name, ok := strings.CutPrefix(text, "/"); ok {
		name, _, _ = strings.Cut(name, " ")
		return wrapCommand.in(strings.ToLower(name[strings.LastIndex(name, ":")+1:]))
	}
	return len(text) <= short && !strings.Contains(text, "?") && wrapUp.in(normal(text))
}
