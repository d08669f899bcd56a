// Package shell lists the commands that a shell script runs, without running it.
package shell

import (
	"path"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// MaxScript bounds the parser's time and recursion.
const MaxScript = 128 << 10

var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

// A Command is one simple command of a script.
type Command struct {
	Args  []string // unquoted; what only the shell could know stays as "$NAME"
	Stdin string   // its here-document
	Dir   string
	// Decisive means that the script could not have succeeded unless this command
	// ran and succeeded: no pipe, "||", ";" or condition hides its status.
	Decisive bool
}

// Commands lists the commands of a script that starts in dir. A script that is
// not valid Bash, as PowerShell may not be, gives those before the fault.
func Commands(script, dir string) []Command {
	w := walker{dir: dir, vars: map[string]string{}}
	w.script(script, true)
	return w.commands
}

type walker struct {
	commands          []Command
	dir               string
	vars              map[string]string
	errexit, pipefail bool
	depth             int
}

func (w *walker) script(text string, decisive bool) {
	if len(text) > MaxScript || w.depth > 3 || nestsDeeply(text) {
		return
	}
	parser := parsers.Get().(*syntax.Parser)
	file, err := parser.Parse(strings.NewReader(text), "")
	if parsers.Put(parser); file != nil {
		w.depth++
		w.list(file.Stmts, decisive && err == nil)
		w.depth--
	}
}

// nestsDeeply spots the scripts on which the parser would take seconds.
func nestsDeeply(text string) bool {
	const deepest = 100
	depth := 0
	for i := 0; i < len(text) && depth <= deepest; i++ {
		switch text[i] {
		case '(', '{':
			depth++
		case ')', '}':
			depth = max(0, depth-1)
		}
	}
	return depth > deepest
}

func (w *walker) list(stmts []*syntax.Stmt, decisive bool) {
	for i, stmt := range stmts {
		w.stmt(stmt, decisive && (w.errexit || i == len(stmts)-1))
	}
}

func (w *walker) stmt(s *syntax.Stmt, decisive bool) {
	decisive = decisive && !s.Negated && !s.Background
	switch cmd := s.Cmd.(type) {
	case *syntax.CallExpr:
		w.call(cmd, s.Redirs, decisive)
	case *syntax.BinaryCmd:
		either, piped := cmd.Op == syntax.OrStmt, cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll
		w.stmt(cmd.X, decisive && !either && (!piped || w.pipefail))
		w.stmt(cmd.Y, decisive && !either)
	case *syntax.Subshell:
		dir := w.dir
		w.list(cmd.Stmts, decisive)
		w.dir = dir
	case *syntax.Block:
		w.list(cmd.Stmts, decisive)
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			w.stmt(cmd.Stmt, decisive)
		}
	case *syntax.ForClause:
		w.list(cmd.Do, false)
	case *syntax.WhileClause:
		w.list(slices.Concat(cmd.Cond, cmd.Do), false)
	case *syntax.IfClause:
		for ; cmd != nil; cmd = cmd.Else {
			w.list(slices.Concat(cmd.Cond, cmd.Then), false)
		}
	}
}

func (w *walker) call(call *syntax.CallExpr, redirs []*syntax.Redirect, decisive bool) {
	for _, assign := range call.Assigns {
		if assign.Name != nil && assign.Value != nil {
			w.vars[assign.Name.Value] = w.text(assign.Value.Parts)
		}
	}
	c := Command{Dir: w.dir, Decisive: decisive, Stdin: w.heredoc(redirs)}
	for _, word := range call.Args {
		c.Args = append(c.Args, w.text(word.Parts))
	}
	c.Args = unwrap(c.Args)
	if len(c.Args) == 0 {
		return
	}
	c.Args[0] = strings.TrimSuffix(path.Base(c.Args[0]), ".exe")
	switch rest := c.Args[1:]; c.Args[0] {
	case "cd", "pushd":
		if len(rest) > 0 {
			w.dir = Join(w.dir, rest[len(rest)-1])
		}
	case "set":
		w.errexit = w.errexit || len(rest) > 0 && strings.HasPrefix(rest[0], "-e")
		w.pipefail = w.pipefail || slices.Contains(rest, "pipefail")
	case "bash", "sh", "zsh":
		if len(rest) > 1 && (rest[0] == "-c" || rest[0] == "-lc") {
			w.script(rest[1], decisive)
		}
	default:
		w.commands = append(w.commands, c)
	}
}

// unwrap removes the programs that only run another.
func unwrap(args []string) []string {
	for len(args) > 1 && slices.Contains([]string{"env", "sudo", "command", "exec", "nice", "timeout", "npx", "bunx", "rtk"}, args[0]) {
		args = args[1:]
		for len(args) > 1 && (strings.Contains(args[0], "=") || strings.IndexAny(args[0], "-0123456789") == 0) {
			args = args[1:]
		}
	}
	return args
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
	var b strings.Builder
	for _, part := range parts {
		switch p := part.(type) {
		case *syntax.Lit:
			b.WriteString(strings.ReplaceAll(p.Value, `\"`, `"`))
		case *syntax.SglQuoted:
			b.WriteString(p.Value)
		case *syntax.DblQuoted:
			b.WriteString(w.text(p.Parts))
		case *syntax.ParamExp:
			if p.Param == nil {
				b.WriteString("$?")
			} else if value, ok := w.vars[p.Param.Value]; ok && b.Len()+len(value) < MaxScript {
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

// substitute knows the output of the two substitutions that agents lean on.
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
		}
	}
	return "$?"
}

// Join resolves name against dir, with forward slashes on any system.
func Join(dir, name string) string {
	name = strings.ReplaceAll(name, `\`, "/")
	isAbsolute := strings.IndexAny(name, "/~$") == 0 || len(name) > 2 && name[1:3] == ":/"
	if isAbsolute && !strings.Contains(name, "./") && !strings.Contains(name, "//") && !strings.ContainsAny(name[len(name)-1:], "./") {
		return name // as most are, and cleaning is slow
	}
	if dir == "" || isAbsolute {
		return path.Clean(name)
	}
	return path.Join(strings.ReplaceAll(dir, `\`, "/"), name)
}
