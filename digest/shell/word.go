package shell

import (
	"cmp"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// word returns the value of a word, with a leading "~" expanded.
func (w *walker) word(word *syntax.Word) string { return w.expandHome(w.text(word.Parts)) }

func (w *walker) expandHome(text string) string {
	if text == "~" || strings.HasPrefix(text, "~/") || strings.HasPrefix(text, `~\`) {
		return w.home + text[1:]
	}
	return text
}

func (w *walker) heredoc(redirs []*syntax.Redirect) string {
	for _, r := range redirs {
		if r.Hdoc != nil {
			return w.text(r.Hdoc.Parts)
		}
	}
	return ""
}

func (w *walker) text(parts []syntax.WordPart) string {
	if len(parts) == 1 {
		if literal, ok := parts[0].(*syntax.Lit); ok { // as most words are
			return unescape(literal.Value)
		}
	}
	var b strings.Builder
	for _, part := range parts {
		switch p := part.(type) {
		case *syntax.Lit:
			b.WriteString(unescape(p.Value))
		case *syntax.SglQuoted:
			b.WriteString(p.Value)
		case *syntax.DblQuoted:
			b.WriteString(w.text(p.Parts))
		case *syntax.ParamExp:
			if p.Param == nil {
				b.WriteString("$?")
			} else if p.Param.Value == "PWD" {
				b.WriteString(cmp.Or(w.dir, "."))
			} else if value, ok := w.variable(p.Param.Value); ok && b.Len()+len(value) < MaxScript {
				b.WriteString(value)
			} else {
				b.WriteString("$" + p.Param.Value)
			}
		case *syntax.CmdSubst:
			b.WriteString(w.substitute(p.Stmts))
		}
	}
	return b.String()
}

// substitute knows the output of the substitutions that agents lean on.
func (w *walker) substitute(stmts []*syntax.Stmt) string {
	before, dir := len(w.commands), w.dir
	w.list(stmts, false)
	w.dir = dir
	if len(w.commands) > before {
		switch c := w.commands[before]; {
		case c.Args[0] == "cat" && c.Stdin != "":
			return c.Stdin
		case c.Args[0] == "mktemp":
			return "$TMPDIR/new"
		case c.Args[0] == "pwd", len(c.Args) == 3 && c.Args[2] == "--show-toplevel": // at least in the same checkout
			return cmp.Or(c.Dir, ".")
		}
	}
	return "$?"
}

// unescape removes the backslashes that quote a character, and keeps those of a Windows path.
func unescape(s string) string {
	if strings.Contains(s, `\`) {
		for _, c := range []string{`"`, " ", "`", "!"} {
			s = strings.ReplaceAll(s, `\`+c, c)
		}
	}
	return s
}
