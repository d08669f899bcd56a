package shell

import (
	"strings"
	"unicode/utf8"
)

// A plainScript is a shortcut past the parser, which takes several times as long, for the scripts that agents mostly
// write: words, quotes and redirections, joined by ";", "|", "&&" and "||". It gives up at anything else.
// FuzzCommands holds it to the parser's answer.
type plainScript struct {
	*walker
	rest   string
	gaveUp bool
}

// plainCommands is Commands, or false if the script is not plain.
func plainCommands(script, dir, home string) ([]Command, bool) {
	if len(script) > MaxScript || !utf8.ValidString(script) || strings.Contains(script, "\r") || strings.Contains(script, "\x00") || nestsDeeply(script) {
		return nil, false
	}
	p := plainScript{walker: newWalker(dir, home), rest: script}
	p.commands = make([]Command, 0, 4)
	p.depth++ // as walker.script does, so that nested scripts meet the same limit
	for p.skipLines(); p.rest != ""; {
		first, errexit := len(p.commands), p.errexit
		p.list()
		if !p.take(";") && !p.take("\n") && p.rest != "" {
			p.giveUp()
		}
		if p.skipLines(); p.rest != "" && !errexit {
			p.hideStatus(first)
		}
	}
	return p.commands, !p.gaveUp
}

func (p *plainScript) giveUp() { p.rest, p.gaveUp = "", true }

// take passes over a token, if that comes next.
func (p *plainScript) take(token string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, token)
	return found
}

// takeAll passes over the bytes of a set, and returns them.
func (p *plainScript) takeAll(set *byteSet) string {
	n := 0
	for n < len(p.rest) && set[p.rest[n]] {
		n++
	}
	taken := p.rest[:n]
	p.rest = p.rest[n:]
	return taken
}

func (p *plainScript) skipLines() { p.takeAll(blankOrNewline) }

// hideStatus notes that the script's success says nothing of the commands from first on. It returns where the next one will be.
func (p *plainScript) hideStatus(first int) int {
	for i := first; i < len(p.commands); i++ {
		p.commands[i].Decisive = false
	}
	return len(p.commands)
}

func (p *plainScript) list() {
	first := len(p.commands)
	for p.pipeline(); ; {
		switch {
		case p.take("&&"):
			p.pipeline()
		case p.take("||"):
			p.conditions++
			p.pipeline()
			p.conditions--
			first = p.hideStatus(first)
		default:
			return
		}
	}
}

func (p *plainScript) pipeline() {
	first, pipefail := len(p.commands), p.pipefail
	for p.command(); !strings.HasPrefix(p.rest, "||") && p.take("|"); p.command() {
		if !pipefail {
			first = p.hideStatus(first)
		}
	}
}

func (p *plainScript) command() {
	p.skipLines()
	program := p.takeAll(inProgram)
	if program == "" || isKeyword(program) || !p.atEndOfWord() {
		p.giveUp()
		return
	}
	c := Command{Args: append(make([]string, 0, 6), program), Decisive: true}
	for p.takeAll(blank); p.rest != "" && !endsCommand[p.rest[0]]; p.takeAll(blank) {
		switch {
		case p.take("2>&1") || p.take(">&2"):
			if !p.atEndOfWord() {
				p.giveUp()
			}
		case p.take(">>") || p.take(">") || p.take("2>>") || p.take("2>"):
			p.takeAll(blank)
			if name := p.word(); isFile(name) {
				c.Writes = append(c.Writes, name)
			}
		case p.take(`"$(cat <<'EOF'` + "\n"):
			c.Args = append(c.Args, p.message())
		default:
			c.Args = append(c.Args, p.word())
		}
	}
	p.add(c)
}

func (p *plainScript) atEndOfWord() bool {
	return p.rest == "" || blank[p.rest[0]] || endsCommand[p.rest[0]]
}

func (p *plainScript) word() (text string) {
	if p.atEndOfWord() {
		p.giveUp()
	}
	const mostParts = 8 // joining them is quadratic
	for parts := 0; !p.atEndOfWord(); parts++ {
		switch {
		case parts == mostParts:
			p.giveUp()
		case literal[p.rest[0]]:
			text += p.takeAll(literal)
		case p.take("'"):
			text += p.upTo("'")
		case p.take(`"`):
			text += p.doubleQuoted()
		default:
			p.giveUp()
		}
	}
	return p.expandHome(text)
}

// upTo passes over the next end, and returns what came before it.
func (p *plainScript) upTo(end string) string {
	text, rest, found := strings.Cut(p.rest, end)
	if p.rest = rest; !found {
		p.giveUp()
	}
	return text
}

func (p *plainScript) doubleQuoted() string {
	text := p.upTo(`"`)
	if strings.HasSuffix(text, `\`) || strings.Contains(text, "\\\n") || strings.Contains(text, "`") || strings.Count(text, "$") > strings.Count(text, "$?") {
		p.giveUp()
	}
	return unescape(text)
}

// message reads the rest of "$(cat <<'EOF' … EOF)", the usual way to pass a text of several lines.
func (p *plainScript) message() string {
	from := p.rest
	lines := len(p.upTo("\nEOF"))
	isShut := p.take("\n") && !strings.HasPrefix(from, "EOF")
	if p.takeAll(blank); !isShut || !p.take(`)"`) || !p.atEndOfWord() {
		p.giveUp()
		return ""
	}
	text := unescape(from[:lines+1])
	p.add(Command{Args: []string{"cat"}, Stdin: text})
	return p.expandHome(text)
}

// isKeyword reports whether the parser takes a word for more than a program's name.
func isKeyword(word string) bool {
	switch word {
	case "if", "then", "elif", "else", "fi", "for", "select", "while", "until", "do", "done", "case", "esac", "in",
		"function", "time", "coproc", "let", "declare", "local", "export", "readonly", "typeset", "nameref":
		return true
	}
	return false
}

type byteSet [256]bool

func setOf(members string) *byteSet {
	var set byteSet
	for _, c := range []byte(members) {
		set[c] = true
	}
	return &set
}

const programBytes = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./"

var (
	blank          = setOf(" \t")
	blankOrNewline = setOf(" \t\n")
	endsCommand    = setOf(";&|\n")
	inProgram      = setOf(programBytes)
	literal        = setOf(programBytes + "=:,+@%^~*?[]{}")
)
