package prose

import (
	"cmp"
	"regexp"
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
	if title := HandedPlan(text); title != "" {
		return title
	}
	words := wordsOf(headOf(text))
	if len(words) == 0 {
		return "(a long unbroken text)"
	}
	if request := requestAfterPaste(text); request != "" {
		// The request goes first, for only the mask may cut the paste.
		return strings.Join(wordsOf(request), " ") + " [after: " + strings.Join(words, " ") + "]"
	}
	return strings.Join(words, " ")
}

// markdownLink finds a link, which is cited by its words alone.
var markdownLink = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[([^\[\]\n]+)\]\([^()\s]+\)`) })

func wordsOf(text string) []string {
	if strings.Contains(text, "](") {
		text = markdownLink().ReplaceAllString(text, "$1")
	}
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

// requestAfterPaste returns the last line of a long text, if that asks for something and follows a pasted log or listing.
func requestAfterPaste(text string) string {
	const long, longestRequest = 300, 160
	text = strings.TrimSpace(text)
	end := strings.LastIndex(text, "\n") + 1
	first, _, _ := strings.Cut(text, "\n")
	last := strings.TrimSpace(text[end:])
	asks := func(line string) bool { return isQuestion(normal(line)) || instruction.in(normal(line)) }
	if len(text) < long || len(last) > longestRequest || !isProse(last) || !asks(last) || asks(first[:min(len(first), longestRequest)]) {
		return ""
	}
	pasted := 0 // lines, less those of prose
	for line := range strings.Lines(headOf(text[:end])) {
		switch {
		case strings.TrimSpace(line) == "":
		case isProse(line):
			pasted--
		default:
			pasted++
		}
	}
	if isDocument := strings.HasPrefix(first, "# ") || strings.HasPrefix(first, "## "); isDocument || pasted <= 0 {
		return ""
	}
	return last
}

// isProse reports whether most of a line is plain words. A log or a listing has numbers, paths and signs among them.
func isProse(line string) bool {
	words, plain := strings.Fields(strings.TrimLeft(line, "-*> ")), 0
	for _, word := range words {
		isNoLetter := func(r rune) bool { return !unicode.IsLetter(r) && !strings.ContainsRune("'’-，。？", r) }
		if word = strings.TrimRight(word, ".,;?!"); word != "" && !strings.ContainsFunc(word, isNoLetter) {
			plain++
		}
	}
	return 4*plain >= 3*len(words) && plain > 0
}

func shortLink(word string) string {
	before, address, found := strings.Cut(word, "https://github.com/")
	if !found {
		return word
	}
	parts := strings.SplitN(address, "/", 4) // owner, repo, "pull", the number and the rest
	if len(parts) < 4 || !slices.Contains([]string{"pull", "issues", "discussions"}, parts[2]) {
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
	firstLine, _, _ := strings.Cut(strings.TrimSpace(markdown), "\n")
	if title := firstHeading(parseBlocks(headOf(firstLine))); title != "" && firstLine[0] == '#' { // as in most, which spares parsing the rest
		return title
	}
	blocks := parseBlocks(headOf(markdown))
	return cmp.Or(firstHeading(blocks), opening(blocks, func(string) bool { return false }))
}

func firstHeading(blocks []block) string {
	for _, b := range blocks {
		if title := strings.TrimPrefix(b.text(), "Plan: "); b.kind == heading &&
			!strings.EqualFold(title, "plan") && !strings.EqualFold(title, "context") {
			return title
		}
	}
	return ""
}

// HandedPlan returns the heading of the plan that a request hands over, or nothing.
func HandedPlan(text string) string {
	const lead = "implement the following plan"
	if len(text) < len(lead) || !strings.EqualFold(text[:len(lead)], lead) {
		return ""
	}
	_, plan, _ := strings.Cut(text, "\n")
	return Title(plan)
}
