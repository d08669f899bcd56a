// Package shell lists the commands that a shell script runs, without running it.
package shell

import (
	"cmp"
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
	Args   []string // unquoted; what only the shell could know stays as "$NAME"
	Stdin  string   // its here-document
	Writes []string // the files that its output is redirected to
	Dir    string
	// Decisive means that the script could not have succeeded unless this command
	// ran and succeeded: no pipe, "||", ";" or condition hides its status.
	Decisive bool
	// Conditional means that the script may have passed over it.
	Conditional bool
	// Background means that the script did not wait for it, as after "&".
	Background bool
}

// Commands lists the commands of a Bash script that starts in dir. A script
// with a syntax error gives those before it.
func Commands(script, dir, home string) []Command {
	w := newWalker(dir, home)
	w.script(script, true)
	return w.commands
}

// A walker goes through a script in order, and keeps the state that a shell would.
type walker struct {
	commands          []Command
	dir               string
	earlierDirs       []string
	home              string
	vars              map[string]string // nil until one is set
	errexit, pipefail bool
	conditions        int // how many enclose the current command
	backgrounds       int // likewise
	loops, depth      int
}

func newWalker(dir, home string) *walker {
	return &walker{dir: dir, home: cmp.Or(home, "~")}
}

// variable returns a variable's value, and false if only the shell knows it.
func (w *walker) variable(name string) (string, bool) {
	if name == "HOME" {
		return w.home, true
	}
	value, ok := w.vars[name]
	return value, ok
}

func (w *walker) setVariable(name, value string) {
	switch {
	case name == "HOME":
		w.home = value
	case w.vars == nil:
		w.vars = map[string]string{name: value}
	default:
		w.vars[name] = value
	}
}

func (w *walker) script(text string, decisive bool) {
	if len(text) > MaxScript || w.depth > 3 || nestsDeeply(text) {
		return
	}
	parser := parsers.Get().(*syntax.Parser)
	file, err := parser.Parse(strings.NewReader(text), "")
	parsers.Put(parser)
	if file == nil {
		return
	}
	w.depth++
	if err == nil {
		w.list(file.Stmts, decisive)
	} else {
		w.perhaps(file.Stmts)
	}
	w.depth--
}

// nestsDeeply spots the scripts on which the parser would take seconds.
func nestsDeeply(text string) bool {
	const deepest = 100
	if strings.Count(text, "(")+strings.Count(text, "{") <= deepest {
		return false
	}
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
		setsStatus := w.errexit || i == len(stmts)-1
		w.stmt(stmt, decisive && setsStatus)
	}
}

func (w *walker) stmt(s *syntax.Stmt, decisive bool) {
	decisive = decisive && !s.Negated && !s.Background
	if s.Background {
		w.backgrounds++
		defer func() { w.backgrounds-- }()
	}
	switch cmd := s.Cmd.(type) {
	case *syntax.CallExpr:
		w.call(cmd, s.Redirs, decisive)
		return
	case *syntax.DeclClause:
		w.assign(cmd.Args)
	case *syntax.BinaryCmd:
		w.binary(cmd, decisive)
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
		w.loop(cmd)
	case *syntax.WhileClause:
		w.perhaps(slices.Concat(cmd.Cond, cmd.Do))
	case *syntax.IfClause:
		for ; cmd != nil; cmd = cmd.Else {
			w.list(cmd.Cond, false)
			w.perhaps(cmd.Then)
		}
	case *syntax.CaseClause:
		for _, item := range cmd.Items {
			w.perhaps(item.Stmts)
		}
	}
	if files := w.redirected(s.Redirs); len(files) > 0 {
		w.add(Command{Args: []string{":"}, Writes: files, Decisive: decisive})
	}
}

func (w *walker) binary(cmd *syntax.BinaryCmd, decisive bool) {
	switch cmd.Op {
	case syntax.OrStmt:
		w.stmt(cmd.X, false)
		w.perhaps([]*syntax.Stmt{cmd.Y})
	case syntax.AndStmt:
		w.stmt(cmd.X, decisive)
		w.stmt(cmd.Y, decisive)
	default: // a pipe
		w.stmt(cmd.X, decisive && w.pipefail)
		w.stmt(cmd.Y, decisive)
	}
}

// perhaps walks statements that run only under a condition.
func (w *walker) perhaps(stmts []*syntax.Stmt) {
	w.conditions++
	w.list(stmts, false)
	w.conditions--
}

// loop walks the body once for each item of a short list, and otherwise once with its variable unknown.
func (w *walker) loop(loop *syntax.ForClause) {
	const maxItems, maxCommands = 20, 200
	items, ok := loop.Loop.(*syntax.WordIter)
	if !ok || len(items.Items) == 0 || len(items.Items) > maxItems || w.loops > 0 {
		w.perhaps(loop.Do)
		return
	}
	w.loops++
	for _, item := range items.Items {
		if len(w.commands) < maxCommands {
			w.setVariable(items.Name.Value, w.text(item.Parts))
			w.list(loop.Do, false)
		}
	}
	w.loops--
}

func (w *walker) assign(assigns []*syntax.Assign) {
	for _, assign := range assigns {
		if assign.Name != nil && assign.Value != nil {
			w.setVariable(assign.Name.Value, w.word(assign.Value))
		}
	}
}

func (w *walker) call(call *syntax.CallExpr, redirs []*syntax.Redirect, decisive bool) {
	w.assign(call.Assigns)
	c := Command{Decisive: decisive, Stdin: w.heredoc(redirs), Writes: w.redirected(redirs)}
	c.Args = make([]string, 0, len(call.Args))
	for _, word := range call.Args {
		c.Args = append(c.Args, w.word(word))
	}
	w.add(c)
}

// add lists a command, or carries it out if it only changes the shell's state.
func (w *walker) add(c Command) {
	c.Background = w.backgrounds > 0 || detaches(c.Args)
	c.Args, c.Dir, c.Conditional = unwrap(c.Args), w.dir, w.conditions > 0
	if len(c.Args) == 0 {
		return
	}
	c.Args[0] = programOf(c.Args[0])
	rest := c.Args[1:]
	switch c.Args[0] {
	case "cd", "pushd", "chdir", "set-location", "push-location", "sl":
		w.changeDir(rest)
	case "popd", "pop-location":
		w.changeDir([]string{"-"})
	case "set":
		if len(rest) > 0 && strings.HasPrefix(rest[0], "-e") {
			w.errexit = true
		}
		w.pipefail = w.pipefail || slices.Contains(rest, "pipefail")
	default:
		script, dialect := Script(c.Args)
		switch dialect {
		case Bash:
			w.script(script, c.Decisive)
		case PowerShell:
			w.powerShell(script, c.Decisive)
		default:
			w.commands = append(w.commands, c)
			return
		}
		w.dir = c.Dir
	}
}

func (w *walker) changeDir(args []string) {
	target := w.home
	for _, arg := range args {
		if arg == "-" || !strings.HasPrefix(arg, "-") {
			target = arg
		}
	}
	last := len(w.earlierDirs) - 1
	switch {
	case target != "-":
		w.earlierDirs, w.dir = append(w.earlierDirs, w.dir), Join(w.dir, target)
	case last >= 0:
		w.dir, w.earlierDirs = w.earlierDirs[last], w.earlierDirs[:last]
	default:
		w.dir = "$OLDPWD"
	}
}

// redirected lists the files that redirections write to.
func (w *walker) redirected(redirs []*syntax.Redirect) (files []string) {
	for _, r := range redirs {
		if r.Op == syntax.RdrOut || r.Op == syntax.AppOut || r.Op == syntax.RdrAll || r.Op == syntax.AppAll {
			if name := w.word(r.Word); isFile(name) {
				files = append(files, name)
			}
		}
	}
	return files
}

func isFile(name string) bool {
	return !strings.HasPrefix(name, "/dev/") && !strings.EqualFold(name, "nul")
}
