package shell

import (
	"cmp"
	"slices"
	"strings"
)

// PowerShellCommands is Commands for the everyday forms of PowerShell. It
// knows its quoting, separators, blocks and variables, and no more of the language.
func PowerShellCommands(script, dir, home string) []Command {
	w := newWalker(dir, home)
	w.powerShell(script, true)
	return w.commands
}

// A statement is the words of one PowerShell command, and the separator that ends it.
type statement struct {
	words  []token
	writes []token
	end    string
}

// A token is one word. It is literal if it was in single quotes, where "$" means nothing.
type token struct {
	text    string
	literal bool
}

func (w *walker) powerShell(script string, decisive bool) {
	if len(script) > MaxScript || w.depth > 3 {
		return
	}
	w.depth++
	// Windows PowerShell has no "&&", and this stands in for it.
	for _, test := range []string{"if ($?) {", "if ($LASTEXITCODE -eq 0) {"} {
		script = strings.NewReplacer("; "+test, " && {", ";"+test, " && {", "\n"+test, " && {").Replace(script)
	}
	statements := statementsOf(script)
	// Only the last chain of "&&" decides how the script ends.
	chain := len(statements) - 1
	for chain > 0 && statements[chain-1].end == "&&" {
		chain--
	}
	for i, s := range statements {
		c := Command{Decisive: decisive && i >= chain}
		for _, word := range s.words {
			c.Args = append(c.Args, w.expand(word))
		}
		for _, file := range s.writes {
			if name := w.expand(file); name != "$null" && name != "&1" {
				c.Writes = append(c.Writes, name)
			}
		}
		if len(s.words) > 2 && c.Args[1] == "=" {
			name := strings.TrimPrefix(s.words[0].text, "$")
			w.setVariable(name, "$"+name)
			if c.Args = c.Args[2:]; len(c.Args) == 1 {
				w.setVariable(name, c.Args[0])
				continue
			}
		}
		w.add(c)
	}
	w.depth--
}

// expand replaces the variable that a word starts with, if its value is known.
func (w *walker) expand(t token) string {
	rest, isVariable := strings.CutPrefix(t.text, "$")
	if t.literal || !isVariable {
		return w.expandHome(t.text)
	}
	end := strings.IndexAny(rest+"/", `/\ `)
	name := rest[:end]
	switch strings.ToLower(name) {
	case "env:userprofile":
		name = "HOME"
	case "env:temp", "env:tmp":
		return "$TEMP" + rest[end:]
	}
	value, _ := w.variable(name)
	return cmp.Or(value, "$"+name) + rest[end:]
}

func statementsOf(script string) (list []statement) {
	var s statement
	redirect := false
	end := func(separator string) {
		if len(s.words) > 0 {
			s.end = separator
			list = append(list, s)
		}
		s, redirect = statement{}, false
	}
	for rest := script; rest != ""; {
		switch c := rest[0]; {
		case strings.HasPrefix(rest, "&&"), strings.HasPrefix(rest, "||"):
			end(rest[:2])
			rest = rest[2:]
		case strings.IndexByte(";\n|{}()", c) >= 0:
			end(rest[:1])
			rest = rest[1:]
		case c == '#':
			rest = rest[strings.IndexByte(rest+"\n", '\n'):]
		case strings.HasPrefix(rest, "`\n"), strings.HasPrefix(rest, "`\r"):
			rest = strings.TrimLeft(rest[1:], "\r\n")
		case c == '>', len(rest) > 1 && rest[1] == '>' && strings.IndexByte("12*", c) >= 0:
			rest, redirect = strings.TrimLeft(rest[1:], ">"), true
		case c == ' ', c == '\t', c == '\r', c == '&' && !redirect:
			rest = rest[1:]
		default:
			var t token
			t, rest = cutToken(rest)
			if redirect {
				s.writes, redirect = append(s.writes, t), false
			} else {
				s.words = append(s.words, t)
			}
		}
	}
	end("")
	return slices.Clip(list)
}

// cutToken reads the word that starts s, which is not empty.
func cutToken(s string) (t token, rest string) {
	if strings.HasPrefix(s, "@'") || strings.HasPrefix(s, `@"`) { // a here-string
		text, rest, _ := strings.Cut(s[2:], "\n"+s[1:2]+"@")
		return token{strings.TrimSpace(text), s[1] == '\''}, rest
	}
	var b strings.Builder
	var quote byte
	i := 0
	for ; i < len(s); i++ {
		c := s[i]
		switch {
		case c == '`' && quote != '\'' && i+1 < len(s):
			i++
			b.WriteString(cmp.Or(map[byte]string{'n': "\n", 't': "\t"}[s[i]], s[i:i+1]))
		case c == quote && i+1 < len(s) && s[i+1] == quote:
			i++
			b.WriteByte(c)
		case c == quote:
			quote = 0
		case quote == 0 && strings.IndexByte(`"'`, c) >= 0:
			quote = c
		case quote == 0 && i > 0 && strings.IndexByte(" \t\r\n;|{}()>&", c) >= 0:
			return token{b.String(), s[0] == '\''}, s[i:]
		default:
			b.WriteByte(c)
		}
	}
	return token{b.String(), s[0] == '\''}, ""
}
