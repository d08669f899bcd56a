// Package mask makes outside text fit to print: it removes what could drive a
// terminal, masks secrets, and shortens, in that order. A secret that is cut
// first is no longer recognised, and neither is one split by an invisible character.
package mask

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Mark stands where a secret was.
const Mark = "[masked]"

// reach is how many characters past the limit are searched for a secret that lies across it.
const reach = 300

// Line returns s as one line of at most limit characters.
func Line(s string, limit int) string {
	text, cut := masked(s, limit)
	if !isOneLine(text) {
		text = strings.Join(strings.Fields(text), " ")
	}
	return shorten(text, limit, cut)
}

// isOneLine reports whether s is plain words with one space between each two.
func isOneLine(s string) bool {
	return isPlain(s) && !strings.Contains(s, "\n") && !strings.Contains(s, "  ") && len(strings.TrimSpace(s)) == len(s)
}

// isPlain reports whether s contains only printable ASCII and line breaks.
func isPlain(s string) bool {
	for _, c := range []byte(s) {
		if c < ' ' && c != '\n' || c > '~' {
			return false
		}
	}
	return true
}

// Text is like Line, but keeps line breaks and indentation.
func Text(s string, limit int) string {
	text, cut := masked(s, limit)
	return shorten(strings.TrimSpace(text), limit, cut)
}

func masked(s string, limit int) (text string, cut bool) {
	const longest = 256 << 10
	text, cut = clean(s[:min(len(s), longest)]), len(s) > longest
	if !cut && len(text) <= limit+reach {
		return secrets(text), false
	}
	end, count := 0, 0
	for i, r := range text {
		count++
		if count > limit+reach {
			cut = true
			break
		}
		if r == ' ' || r == '\n' || r > unicode.MaxASCII {
			end = i
		}
	}
	if cut { // to bound the time, but between words and not within a card number
		text = strings.TrimRight(text[:end], "0123456789 ")
	}
	return secrets(text), cut
}

func shorten(s string, limit int, cut bool) string {
	if cut && utf8.RuneCountInString(s) < limit {
		return s + "…"
	}
	if utf8.RuneCountInString(s) <= limit {
		return s
	}
	kept := string([]rune(s)[:limit-1])
	const longWord = 24 // bytes; a longer one is cut, and not dropped
	if space := strings.LastIndexByte(kept, ' '); space > max(len(kept)/2, len(kept)-longWord) {
		kept = kept[:space]
	}
	return strings.TrimRight(kept, " ,;:") + "…"
}

// clean removes terminal escapes and control, bidi and other invisible characters.
func clean(s string) string {
	if isPlain(s) {
		return s
	}
	var b strings.Builder
	var last rune
	for i := 0; i < len(s); {
		r, size := utf8.DecodeRuneInString(s[i:])
		i += size
		switch {
		case r == '\x1b' || r == '\u009b':
			i += escapeLength(r, s[i:])
			continue
		case r == '\u2028' || r == '\u2029':
			r = '\n'
		case r == '\n' || r == '\t':
		case last > unicode.MaxASCII && isJoiner(r):
		case unicode.In(r, unicode.Cc, unicode.Cf, unicode.Variation_Selector):
			continue
		}
		b.WriteRune(r)
		last = r
	}
	return b.String()
}

// escapeLength is the length of what follows the character that starts an escape sequence.
func escapeLength(start rune, s string) int {
	n := 0
	switch {
	case start == '\u009b':
	case s == "":
		return 0
	case strings.IndexByte("[()", s[0]) >= 0:
		n = 1
	case strings.IndexByte("]PX^_", s[0]) >= 0: // a string, up to a bell or the next escape
		if end := strings.IndexAny(s, "\a\x1b\n"); end >= 0 {
			return end
		}
		return 1
	case s[0] >= '0' && s[0] <= '~':
		return 1
	default:
		return 0
	}
	for n < len(s) && s[n] >= ' ' && s[n] < '@' {
		n++
	}
	if n < len(s) && s[n] >= '@' && s[n] <= '~' {
		n++
	}
	return n
}

// secrets masks what any rule finds.
func secrets(s string) string {
	const shortest = len("pw=abc") // and "a@b.cd"
	if len(s) < shortest {
		return s
	}
	lower, traits := strings.ToLower(s), traitsOf(s)
	for _, r := range rules() {
		if traits&r.needs == r.needs && containsAny(lower, r.keywords) {
			s = r.apply(s)
		}
	}
	if hasStem(lower) {
		s = maskNamed(s)
	}
	if traits&mixedRun != 0 {
		s = maskRandom(s)
	}
	return maskArguments(s)
}

func containsAny(s string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

// isJoiner reports whether an invisible character joins letters or emoji.
func isJoiner(r rune) bool {
	return r == '\u200c' || r == '\u200d' || unicode.Is(unicode.Variation_Selector, r)
}
