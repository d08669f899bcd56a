package prose

import (
	"slices"
	"strings"
	"sync"
	"unicode"
)

// Request cites what a person asked for: a plan by its heading, a GitHub link as
// repo#123, a long paste by the request at its end, and with no markers of pasted images.
func Request(text string) string {
	if text == "" {
		return ""
	}
	if first, plan, _ := strings.Cut(text, "\n"); strings.HasPrefix(strings.ToLower(first), "implement the following plan") {
		if title := Title(plan); title != "" {
			return title
		}
	}
	words := wordsOf(headOf(text))
	if len(words) == 0 {
		return "(a long unbroken text)"
	}
	if request := requestAfterPaste(text); request != "" {
		// The request goes first, for only the door may cut the paste.
		return strings.Join(wordsOf(request), " ") + " [after: " + strings.Join(words, " ") + "]"
	}
	return strings.Join(words, " ")
}

func wordsOf(text string) []string {
	words := strings.Fields(text)
	for len(words) > 2 && words[0] == "[Image" && strings.HasSuffix(words[1], "]") {
		words = words[2:]
	}
	for len(words) > 1 && strings.Trim(words[0], "#>") == "" { // the mark of a heading or a quotation
		words = words[1:]
	}
	for i, word := range words {
		words[i] = shortLink(word)
	}
	return words
}

// requestAfterPaste returns the last line of a long text, if that asks for something and the first line does not.
func requestAfterPaste(text string) string {
	const long, longestRequest = 300, 160
	text = strings.TrimSpace(text)
	first, _, _ := strings.Cut(text, "\n")
	last := strings.TrimSpace(text[strings.LastIndex(text, "\n")+1:])
	asks := func(line string) bool { return isQuestion(normal(line)) || instruction.in(normal(line)) }
	isProse := last != "" && unicode.IsLetter([]rune(last)[0]) && !strings.ContainsAny(last, "=:{}")
	if len(text) < long || len(last) > longestRequest || !isProse || !asks(last) || asks(first[:min(len(first), longestRequest)]) {
		return ""
	}
	return last
}

func shortLink(word string) string {
	before, address, found := strings.Cut(word, "https://github.com/")
	if !found {
		return word
	}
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

// WrapsUp reports whether a request is a wrap-up command, or a short message that ends the work.
func WrapsUp(text string) bool {
	const short = 100
	if name, ok := strings.CutPrefix(text, "/"); ok {
		name, _, _ = strings.Cut(name, " ")
		return wrapCommand.in(strings.ToLower(name[strings.LastIndex(name, ":")+1:]))
	}
	return len(text) <= short && !strings.Contains(text, "?") && wrapUp.in(normal(text))
}

// assentWords are all the words of a message that only agrees, picks an option or thanks.
var assentWords = sync.OnceValue(func() map[string]bool {
	const words = `y yes yeah yep yup ya ok okay k kk sure fine good great nice cool perfect awesome excellent amazing lovely brilliant alright right correct exactly
		agreed agree approved approve confirmed confirm lgtm sounds looks seems works worked please pls plz go ahead on continue proceed resume carry keep going do it that this
		that's it's is the them those these both all with for and then now lets let's let us me to i you we can option first second third a b c d one two three just
		thanks thank thx ty cheers much very so lot many work job well done got makes sense appreciated appreciate bye goodbye night today no nope nothing else
		ja danke bitte weiter gut oui merci d'accord vas-y sí si gracias vale dale adelante sigue sim obrigado obrigada pode continuar siga por favor
		好 好的 可以 是 是的 继续 繼續 谢谢 謝謝 はい お願いします 続けて ありがとう ありがとうございます 了解 네 예 응 좋아 계속 감사합니다 고마워`
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
})

// IsAssent reports whether a message only agrees, picks an option or thanks, and so is no new request.
func IsAssent(text string) bool {
	const longest = 80
	if len(text) > longest || strings.HasPrefix(text, "/") || strings.ContainsAny(text, "?？") {
		return false
	}
	for word := range strings.FieldsFuncSeq(normal(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '\'' && r != '-' }) {
		isChoice := len(word) <= 2 && strings.Trim(word, "0123456789-") == ""
		if !assentWords()[word] && !isChoice {
			return false
		}
	}
	return true
}

// IsPointer reports whether a request only points at something that it does not name.
func IsPointer(line string) bool {
	const mostWords = 6
	words := strings.Fields(line)
	isLink := slices.ContainsFunc(words, func(word string) bool { return strings.ContainsAny(word, "#@") || strings.Contains(word, "://") })
	isBareCommand := len(words) == 1 && strings.HasPrefix(line, "/")
	return line != "" && len(words) <= mostWords && (isLink || isBareCommand || IsAssent(line) || backwards.in(normal(line)))
}
