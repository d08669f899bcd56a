package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/rivo/uniseg"
)

const (
	usualWidth       = 80
	narrowestWidth   = 20
	widthOffTerminal = 160 // of a table that is piped
)

func (t tone) sgr() string {
	return map[tone]string{waiting: "33", stuck: "31", closing: "32", faint: "2"}[t]
}

// A screen wraps styled text to a width.
type screen struct {
	out           strings.Builder
	width, column int
	indent        int
	color         bool
	spaces        int // held back, for a line must not end in them
}

func terminal(doc document, width int, color bool) string {
	s := &screen{width: max(narrowestWidth, cmp.Or(width, usualWidth)), color: color}
	number := 0
	for i, l := range doc {
		if i > 0 && standsApart(doc[i-1], l) {
			s.out.WriteByte('\n')
		}
		number++
		if l.kind != numbered {
			number = 0
		}
		switch l.kind {
		case title:
			s.line("", 0, l, true)
		case section:
			l.spans = plain(strings.ToUpper(l.spans[0].words))
			s.line("", 0, l, true)
		case heading:
			s.line("", 4, l, true)
		case paragraph:
			s.line("", 0, l, false)
		case bullet:
			s.line("  ", 4, l, false)
		case numbered:
			lead := fmt.Sprintf("  %d. ", number)
			s.line(lead, len(lead), l, false)
		case tabular:
			l.table.draw(s)
		case literal: // the bar keeps it from passing for sweep's own lines
			for words := range strings.SplitSeq(strings.ReplaceAll(l.spans[0].words, "\t", "    "), "\n") {
				s.line("  │ ", 4, line{spans: plain(words)}, false)
			}
		}
	}
	return s.out.String()
}

func (s *screen) line(lead string, indent int, l line, bold bool) {
	s.out.WriteString(lead)
	s.column, s.indent, s.spaces = uniseg.StringWidth(lead), indent, 0
	var word text
	for _, sp := range l.spans {
		if bold && sp.tone != faint {
			sp.strong = true
		}
		if sp.strong {
			sp.tone = cmp.Or(sp.tone, l.tone)
		}
		if sp.url != "" && sp.url != sp.words && !sp.hidesURL {
			sp.words += " " + sp.url
		}
		if sp.whole {
			s.word(word)
			s.command(sp)
			word = nil
			continue
		}
		for i, piece := range strings.Split(sp.words, " ") {
			if i > 0 {
				s.word(word)
				word, s.spaces = nil, s.spaces+1
			}
			sp.words = piece
			word = append(word, sp)
		}
	}
	s.word(word)
	s.out.WriteByte('\n')
}

// word writes pieces that have no space between them, on the next line if they fit only there.
func (s *screen) word(pieces text) {
	width := 0
	for _, p := range pieces {
		width += uniseg.StringWidth(p.words)
	}
	if width == 0 {
		return
	}
	s.makeRoom(width, width <= s.width-s.indent)
	for _, p := range pieces {
		part, state := "", -1
		for rest := p.words; rest != "" && s.column+width > s.width; {
			var cluster string
			var w int
			cluster, rest, w, state = uniseg.FirstGraphemeClusterInString(rest, state)
			if s.column+w > s.width {
				s.styled(p, part)
				s.newline()
				part = ""
			}
			part, p.words, s.column, width = part+cluster, rest, s.column+w, width-w
		}
		s.styled(p, part+p.words)
		w := uniseg.StringWidth(p.words)
		s.column, width = s.column+w, width-w
	}
}

// command wraps a shell command so that it still runs when pasted: between its
// words, with its shell's mark. A word that is too long is left to the terminal.
func (s *screen) command(sp span) {
	s.makeRoom(uniseg.StringWidth(sp.words), true)
	word, inQuotes := "", false
	pieces := strings.Split(sp.words, " ")
	for i, piece := range pieces {
		word += piece
		if strings.Count(strings.ReplaceAll(piece, `'\''`, ""), "'")%2 == 1 {
			inQuotes = !inQuotes
		}
		if inQuotes && i+1 < len(pieces) {
			word += " "
			continue
		}
		width, continuation := uniseg.StringWidth(word), len(` \`)
		if i+1 == len(pieces) {
			continuation = 0
		}
		if s.spaces > 0 && s.column+1+width+continuation > s.width {
			s.styled(sp, continuationOf(sp.words))
			s.newline()
		}
		s.styled(sp, strings.Repeat(" ", s.spaces)+word)
		word, s.column, s.spaces = "", s.column+s.spaces+width, 1
	}
	s.spaces = 0
}

// continuationOf returns what ends a line of a command that goes on. PowerShell has a mark of its own.
func continuationOf(command string) string {
	if strings.HasPrefix(command, "cd -LiteralPath ") || strings.HasPrefix(command, "$env:") {
		return " `"
	}
	return ` \`
}

func (s *screen) makeRoom(width int, mayMove bool) {
	start := s.column + s.spaces
	overflows := s.column > s.indent && start+width > s.width
	mustMove := mayMove || start+2 > s.width
	if overflows && mustMove {
		s.newline()
		return
	}
	s.spaces = min(s.spaces, max(0, s.width-s.column-2)+1)
	s.out.WriteString(strings.Repeat(" ", s.spaces))
	s.column, s.spaces = s.column+s.spaces, 0
}

func (s *screen) newline() {
	s.out.WriteString("\n" + strings.Repeat(" ", s.indent))
	s.column, s.spaces = s.indent, 0
}

func (s *screen) styled(sp span, words string) {
	style := sp.tone.sgr()
	if sp.code {
		style = "36"
	}
	if sp.strong {
		style = strings.TrimSuffix("1;"+style, ";")
	}
	if s.color && style != "" && words != "" {
		words = "\x1b[" + style + "m" + words + "\x1b[0m"
	}
	s.out.WriteString(words)
}

// standsApart reports whether an empty line goes between two lines.
func standsApart(above, l line) bool {
	if l.kind <= heading {
		return above.kind != section
	}
	return above.kind == tabular || l.kind == paragraph && above.kind >= bullet
}
