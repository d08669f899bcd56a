package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"sweep/sweep/schema"
)

// A document is the report as lines of styled text, before any format's marks.
// It lets Markdown, the terminal and HTML say exactly the same.
type document []line

type lineKind int

const (
	title lineKind = iota
	section
	heading
	paragraph
	bullet
	numbered
	literal // text with its own line breaks
	tabular
)

// A tone is how urgently something asks for attention.
type tone string

const (
	calm     tone = ""
	waiting  tone = "waiting"
	stuck    tone = "stuck"
	closing  tone = "close"
	faint    tone = "faint"
	inReview tone = "review"
)

// A part is a section of a document. Its value is its anchor on a page.
type part string

const (
	sessionsPart  part = "sessions"
	waitingPart   part = "waiting"
	stuckPart     part = "stuck"
	closePart     part = "safe"
	outcomesPart  part = "outcomes"
	nowPart       part = "now"
	callersPart   part = "yours"
	tablePart     part = "table"
	branchesPart  part = "branches"
	overlapsPart  part = "overlaps"
	gapsPart      part = "gaps"
	promptPart    part = "prompt"
	subagentsPart part = "subagents"
)

func (p part) heading() string {
	return map[part]string{
		sessionsPart: "Sessions", waitingPart: "Waiting on the user", stuckPart: "Stuck or abandoned", closePart: "Safe to close",
		callersPart: "In your files", tablePart: "Branches", branchesPart: "Branches to save or remove", overlapsPart: "Conflicts",
		gapsPart: "Gaps", promptPart: "Pending prompt", subagentsPart: "Subagents",
	}[p]
}

type line struct {
	kind  lineKind
	part  part // the one that a section starts
	tone  tone
	spans text
	table *table // of a tabular line
}

type text []span

// A span is plain text in one style. No format may read marks into it.
type span struct {
	words        string
	code, strong bool
	whole        bool // a command to paste
	url          string
	hidesURL     bool // a terminal shows only the words
	bare         bool // the address is shown as it is, with no link syntax
	tone         tone
}

func (d *document) add(kind lineKind, t tone, parts ...text) {
	*d = append(*d, line{kind: kind, tone: t, spans: slices.Concat(parts...)})
}

func (d *document) begin(p part, t tone) {
	*d = append(*d, line{kind: section, part: p, tone: t, spans: plain(p.heading())})
}

// list adds a section, unless it has no entries.
func (d *document) list(p part, t tone, kind lineKind, entries []text) {
	if len(entries) > 0 {
		d.begin(p, t)
	}
	for _, entry := range entries {
		d.add(kind, t, entry)
	}
}

// listOrNone is list for a section whose being empty is news.
func (d *document) listOrNone(p part, t tone, kind lineKind, entries []text) {
	d.list(p, t, kind, entries)
	if len(entries) == 0 {
		d.begin(p, calm)
		d.add(paragraph, calm, plain("None."))
	}
}

func plain(words string) text { return text{{words: words}} }

func plainf(format string, args ...any) text { return plain(fmt.Sprintf(format, args...)) }

func code(words string) text { return text{{words: words, code: true}} }

func command(words string) text { return text{{words: words, code: true, whole: true}} }

func toned(t tone, words string) text { return text{{words: words, tone: t}} }

// strong is never blank, for blank emphasis is not emphasis.
func strong(words string) text {
	words = strings.TrimSpace(words)
	if words == "" {
		words = "unnamed"
	}
	return text{{words: words, strong: true}}
}

// prose is a sentence of an agent's, in which backticks set off code.
func prose(s string) (t text) {
	for {
		before, rest, found := strings.Cut(s, "`")
		fence := "`" + rest[:len(rest)-len(strings.TrimLeft(rest, "`"))]
		inner, after, shut := strings.Cut(strings.TrimLeft(rest, "`"), fence)
		if !found || !shut || strings.TrimSpace(inner) == "" {
			return append(t, plain(s)...)
		}
		t, s = slices.Concat(t, plain(before), code(strings.TrimSpace(inner))), after
	}
}

func quoted(s string) text { return slices.Concat(plain(`"`), prose(s), plain(`"`)) }

// join puts a separator between the parts that are not empty.
func join(separator string, parts ...text) (t text) {
	for _, part := range parts {
		if part.empty() {
			continue
		}
		if len(t) > 0 {
			t = append(t, plain(separator)...)
		}
		t = append(t, part...)
	}
	return t
}

// around returns the text between two strings, or nothing if the text is empty.
func around(before string, t text, after string) text {
	if t.empty() {
		return nil
	}
	return slices.Concat(plain(before), t, plain(after))
}

func (t text) empty() bool {
	return !slices.ContainsFunc(t, func(s span) bool { return s.words != "" })
}

func count(n int, noun string) string {
	return schema.Counted(n, noun)
}

// clip shortens text that is already masked.
func clip(s string, limit int) string {
	if utf8.RuneCountInString(s) <= limit {
		return s
	}
	s = string([]rune(s)[:limit-1])
	if space := strings.LastIndexByte(s, ' '); space > len(s)/2 {
		s = s[:space]
	}
	return strings.TrimRight(s, " ,;:.") + "…"
}
