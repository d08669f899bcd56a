// Package prose reads what agents and people write: whether a message asks the
// user something, what its gist is, and how to cite a request in a line.
//
// It picks whole sentences and never cuts within a word, so that a secret
// reaches the mask in one piece.
package prose

import (
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// maxPiece bounds what goldmark is given, which is quadratic on some input.
const maxPiece = 6 << 10

type blockKind int

const (
	paragraph blockKind = iota
	listItem
	heading
	verbatim // code, a quotation or a table: not the agent speaking
)

type block struct {
	kind      blockKind
	depth     int // of list nesting
	sentences []sentence
	code      string // of a code block that is one short line
	table     string // its rows, as written
}

type sentence struct {
	text string // as written, without emphasis marks
	bare string // lower case, with code, links and quoted words blanked
}

func (b block) text() string {
	texts := make([]string, len(b.sentences))
	for i, s := range b.sentences {
		texts[i] = s.text
	}
	return strings.Join(texts, " ")
}

// A Message is the start and the end of an agent's Markdown. In a short one they are the same.
type Message struct {
	head, tail []block
	isCut      bool // they differ
	remainder  Remainder
}

// Parse reads a message.
func Parse(markdown string) Message {
	// Fences within fences can leave one open, which would hide the last paragraph as code.
	if fence := openFence(markdown); fence != "" {
		if last := strings.LastIndex(markdown, "\n\n"); last > strings.LastIndex(markdown, fence) {
			markdown = markdown[:last] + "\n" + fence + markdown[last:]
		}
	}
	m := Message{head: parseBlocks(headOf(markdown))}
	m.tail = m.head
	if len(markdown) > maxPiece {
		m.tail, m.isCut = parseBlocks(tailOf(markdown)), true
	}
	m.remainder = m.findRemainder()
	return m
}

func headOf(s string) string {
	if len(s) <= maxPiece {
		return s
	}
	return s[:strings.LastIndexFunc(s[:maxPiece], isBreak)+1]
}

func tailOf(s string) string {
	cut := len(s) - maxPiece
	if i := strings.IndexByte(s[cut:], '\n'); i >= 0 && i < maxPiece/2 {
		cut += i
	} else {
		cut += max(0, strings.IndexFunc(s[cut:], isBreak))
	}
	return openFence(s[:cut]) + "\n" + s[cut:] // reopens a code block that the cut fell in
}

// openFence returns the fence of the code block that s ends within, if any.
func openFence(s string) (fence string) {
	for line := range strings.Lines(s) {
		line = strings.TrimSpace(line)
		isFence := strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~")
		switch {
		case fence != "" && strings.HasPrefix(line, fence) && strings.Trim(line, fence[:1]) == "":
			fence = ""
		case fence == "" && isFence:
			if info := strings.TrimLeft(line, line[:1]); !strings.Contains(info, "`") {
				fence = strings.TrimSuffix(line, info)
			}
		}
	}
	return fence
}

func isBreak(r rune) bool { return r == ' ' || r == '\n' || r == '\t' }

// markdownParser leaves out HTML, so that "<T>" stays text, and link references.
var markdownParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(
			util.Prioritized(parser.NewThematicBreakParser(), 200),
			util.Prioritized(parser.NewListParser(), 300),
			util.Prioritized(parser.NewListItemParser(), 400),
			util.Prioritized(parser.NewCodeBlockParser(), 500),
			util.Prioritized(parser.NewATXHeadingParser(), 600),
			util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
			util.Prioritized(parser.NewBlockquoteParser(), 800),
			util.Prioritized(parser.NewParagraphParser(), 1000),
		),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 100),
			util.Prioritized(parser.NewLinkParser(), 200),
			util.Prioritized(parser.NewEmphasisParser(), 500),
		),
	)
})

func parseBlocks(markdown string) (blocks []block) {
	source := []byte(markdown)
	var walk func(parent ast.Node, depth int)
	walk = func(parent ast.Node, depth int) {
		for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
			b := block{depth: depth}
			switch n.Kind() {
			case ast.KindList:
				walk(n, depth+1)
				continue
			case ast.KindListItem:
				walk(n, depth)
				continue
			case ast.KindThematicBreak:
				continue
			case ast.KindHeading:
				b.kind, b.sentences = heading, sentencesOf(n, source)
			case ast.KindParagraph, ast.KindTextBlock:
				b.sentences = sentencesOf(n, source)
				if depth > 0 && n.PreviousSibling() == nil {
					b.kind = listItem
				}
				if depth == 0 && isBoldLabel(n, b) {
					b.kind = heading
				}
				if len(b.sentences) == 0 {
					b = block{kind: verbatim, depth: depth}
				} else if strings.HasPrefix(b.sentences[0].text, "|") {
					b = block{kind: verbatim, depth: depth, table: string(n.Lines().Value(source))}
				}
			default:
				b.kind, b.code = verbatim, shortCode(n, source)
			}
			blocks = append(blocks, b)
		}
	}
	walk(markdownParser().Parse(text.NewReader(source)), 0)
	return blocks
}

// isBoldLabel reports whether a paragraph is only a few bold words, which stand for a heading.
func isBoldLabel(n ast.Node, b block) bool {
	const maxWords = 3
	isBold := n.ChildCount() == 1 && n.FirstChild().Kind() == ast.KindEmphasis
	return isBold && len(b.sentences) == 1 && wordCount(b.text()) <= maxWords && !strings.ContainsAny(b.text(), ".?!。？！")
}

func shortCode(n ast.Node, source []byte) string {
	const longest = 80
	if n.Kind() != ast.KindFencedCodeBlock || n.Lines().Len() != 1 {
		return ""
	}
	code := strings.TrimSpace(string(n.Lines().Value(source)))
	if len(code) > longest || strings.Contains(code, "`") {
		return ""
	}
	return code
}
