package stage

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
)

// Params runs the scripts of a folder on a staged system. docs/code.md describes their commands.
func Params(dir string, system System) testscript.Params {
	return testscript.Params{
		Dir: dir, RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error { return setUp(env, system) },
		Condition: func(condition string) (bool, error) {
			if name, ok := strings.CutPrefix(condition, "as:"); ok {
				return System(name) == system, nil
			}
			if condition == "old-git" {
				return hasOldGit(), nil
			}
			return false, fmt.Errorf("unknown condition %q", condition)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"sweep": runSweep, "claude": addSession(Root.Claude), "qwen": addSession(Root.Qwen), "gemini": addSession(Root.Gemini), "pane": addPane,
			"proc": addProcess, "flock": addLock, "refuse-locks": refuseLocks, "sql": runSQL,
			"row": checkRow, "json": checkJSON, "save": save, "fill": fill, "age": age, "await": await,
		},
	}
}

// hasOldGit reports whether the installed git is older than 2.39.
func hasOldGit() bool {
	var major, minor int
	version, _ := exec.Command("git", "version").Output()
	_, _ = fmt.Sscanf(string(version), "git version %d.%d", &major, &minor) // none at all is old too
	return slices.Compare([]int{major, minor}, []int{2, 39}) < 0
}

func setUp(env *testscript.Env, system System) error {
	root := Root(env.WorkDir)
	// No socket, variable, login shell or git setting of the developer's is within reach.
	env.Vars = append(env.Vars, "HOME="+root.Home(), "TMUX_TMPDIR="+env.WorkDir, "SHELL=/bin/sh", "TZ=UTC", "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=Dev", "GIT_AUTHOR_EMAIL=dev@example.com", "GIT_COMMITTER_NAME=Dev", "GIT_COMMITTER_EMAIL=dev@example.com",
		"GIT_AUTHOR_DATE="+Now.Add(-5*time.Minute).Format(time.RFC3339), "GIT_COMMITTER_DATE="+Now.Add(-5*time.Minute).Format(time.RFC3339))
	env.Setenv("GORACE", "atexit_sleep_ms=0") // or each sweep under -race ends with a second's sleep
	if system != Windows {
		sockets, err := os.MkdirTemp("/tmp", "sweep") // a socket's path must be shorter than a Mac's work folder is
		if err != nil {
			return err
		}
		env.Defer(func() { _ = os.RemoveAll(sockets) })
		env.Setenv("TMUX_TMPDIR", sockets)
	}
	if system == Darwin && runtime.GOOS != "darwin" {
		env.Setenv("DEVELOPER_DIR", "/") // here /usr/bin/git is the real one
	}
	err := filepath.WalkDir(env.WorkDir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		return errors.Join(err, root.Write(path, expandFile(string(data), root, system)))
	})
	return errors.Join(err, root.Boot(system))
}

var ago = regexp.MustCompile(`\$(T|MS|STAMP)\((\w+)\)`)

// continuation is a backslash at the end of a line, and the four spaces that start the next.
const continuation = "\\\n    "

// expandFile joins the lines that a continuation parts. It replaces $HOME, and $T(5m), $MS(5m) and $STAMP(5m) with that long
// ago as RFC 3339, as milliseconds and as the system's stamp of a process's start.
func expandFile(text string, root Root, system System) string {
	text = strings.ReplaceAll(text, continuation, "")
	return ago.ReplaceAllStringFunc(strings.ReplaceAll(text, "$HOME", root.Home()), func(match string) string {
		parts := ago.FindStringSubmatch(match)
		at := Now.Add(-duration(parts[2]))
		switch parts[1] {
		case "MS":
			return strconv.FormatInt(at.UnixMilli(), 10)
		case "STAMP":
			return system.namedStamp(at)
		}
		return at.Format(time.RFC3339)
	})
}

func rootOf(ts *testscript.TestScript) Root { return Root(ts.Getenv("WORK")) }

// runSweep runs sweep, and fails if it changed a file. After "env TRACED=1" it also fails if strace shows that it did anything but read.
// "! sweep status=2 …" also checks the exit status.
func runSweep(ts *testscript.TestScript, mustFail bool, args []string) {
	status := ""
	if len(args) > 0 && strings.HasPrefix(args[0], "status=") {
		status, args = strings.TrimPrefix(args[0], "status="), args[1:]
	}
	command, trace := append([]string{"sweep-main"}, args...), filepath.Join(ts.Getenv("WORK"), "trace.log")
	isTraced := ts.Getenv("TRACED") != "" && canTrace()
	if isTraced {
		command = slices.Concat([]string{"strace", "-o", trace}, traceFlags, command)
	}
	before := Snapshot(rootOf(ts).Home())
	err := ts.Exec(command[0], command[1:]...)
	if (err != nil) != mustFail {
		ts.Fatalf("sweep ended with: %v", err)
	}
	if status != "" && err.Error() != "exit status "+status {
		ts.Fatalf("sweep ended with: %v", err)
	}
	if diff := cmp.Diff(before, Snapshot(rootOf(ts).Home())); diff != "" {
		ts.Fatalf("sweep changed the home folder:\n%s", diff)
	}
	if isTraced {
		if found := offences(ts.ReadFile(trace), ts.Getenv("GOCOVERDIR")); len(found) > 0 {
			ts.Fatalf("sweep did more than read:\n%s", strings.Join(found, "\n"))
		}
	}
}

// split reads "PID key=value… words…".
func split(ts *testscript.TestScript, args []string) (pid int, o Options, words []string) {
	pid, err := strconv.Atoi(args[0])
	ts.Check(err)
	o = Options{}
	for words = args[1:]; len(words) > 0; words = words[1:] {
		key, value, isOption := strings.Cut(words[0], "=")
		if !isOption && key != "dead" && key != "ended" {
			break
		}
		o[key] = value
	}
	return pid, o, words
}

// addSession returns the command that stages one agent's sessions.
func addSession(stage func(Root, int, Options, string) error) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, _ bool, args []string) {
		pid, o, words := split(ts, args)
		for i, word := range words {
			if !strings.Contains(word, ":") {
				words[i] = ts.ReadFile(word)
			}
		}
		ts.Check(stage(rootOf(ts), pid, o, strings.Join(words, "\n")))
	}
}

func addProcess(ts *testscript.TestScript, _ bool, args []string) {
	pid, o, argv := split(ts, args)
	ts.Check(rootOf(ts).Process(pid, o, argv...))
}

// addPane is "pane VARIABLE TITLE": it opens a tmux pane with a shell, whose pid it keeps.
func addPane(ts *testscript.TestScript, _ bool, args []string) {
	const shell = `while [ -d "$WORK" ]; do sleep 0.2; done`
	ts.Check(ts.Exec("tmux", "-u", "-f", "/dev/null", "new-session", "-d", "-s", args[0], "-P", "-F", "#{pane_pid}", shell))
	ts.Setenv(args[0], strings.TrimSpace(ts.ReadFile("stdout")))
	ts.Check(ts.Exec("tmux", "-u", "select-pane", "-t", "="+args[0]+":", "-T", args[1]))
	addProcess(ts, false, []string{ts.Getenv(args[0]), "sh"})
}

// addLock is "flock PID FILE [AGE]": the process holds a lock that was made so long ago.
func addLock(ts *testscript.TestScript, _ bool, args []string) {
	pid, err := strconv.Atoi(args[0])
	path, made := ts.MkAbs(args[1]), Now.Add(-duration(append(args, "400h")[2]))
	ts.Check(errors.Join(err, rootOf(ts).Write(path, ""), os.Chtimes(path, made, made), rootOf(ts).Lock(pid, path)))
}

func refuseLocks(ts *testscript.TestScript, _ bool, _ []string) { ts.Check(rootOf(ts).RefuseLocks()) }

// runSQL is "sql DATABASE STATEMENTS…", each a schema's name, a file or SQL.
func runSQL(ts *testscript.TestScript, _ bool, args []string) {
	statements := ""
	for _, arg := range args[1:] {
		if schema := map[string]string{"opencode1": OpenCode1, "opencode2": OpenCode2, "mission-control": MissionControl}[arg]; schema != "" {
			arg = schema
		} else if strings.HasSuffix(arg, ".sql") {
			arg = ts.ReadFile(arg)
		}
		statements += arg + ";\n"
	}
	db, err := rootOf(ts).Database(ts.MkAbs(args[0]), statements)
	ts.Check(err)
	ts.Check(db.Close())
}

// checkRow is "row NAME CHECK…" on the last JSON report. NAME can be an id too, or the number that a session was staged with.
// "! row NAME" says that there is none.
func checkRow(ts *testscript.TestScript, mustLack bool, args []string) {
	id := args[0]
	if number, err := strconv.Atoi(id); err == nil {
		id = ID(number)
	}
	rows := slices.DeleteFunc(gjson.Get(ts.ReadFile("stdout"), "sessions").Array(), func(row gjson.Result) bool {
		return row.Get("name").Str != args[0] && row.Get("id").Str != id
	})
	switch {
	case mustLack && len(rows) == 0:
	case mustLack || len(rows) != 1:
		ts.Fatalf("%d rows are called %s", len(rows), args[0])
	default:
		check(ts, rows[0], args[1:])
	}
}

func checkJSON(ts *testscript.TestScript, _ bool, args []string) {
	check(ts, gjson.Parse(ts.ReadFile("stdout")), args)
}

// check tests "path=value" (empty for an absent field) and "path~pattern". In a path, "len"
// is the length of a list and "*" is each of its items. A list reads as "a,b".
func check(ts *testscript.TestScript, value gjson.Result, checks []string) {
	for _, c := range checks {
		i := strings.IndexAny(c, "=~")
		var parts []string
		for _, part := range value.Get(strings.NewReplacer(".len", ".#", ".*", ".#").Replace(c[:i])).Array() {
			parts = append(parts, part.String())
		}
		got, want := strings.Join(parts, ","), c[i+1:]
		switch {
		case c[i] == '=' && got != want, c[i] == '~' && !regexp.MustCompile(want).MatchString(got):
			ts.Fatalf("%s is %q, want %s", c[:i], got, c[i:])
		}
	}
}

// save is "save FILE TEXT…": the texts, joined, with Go's escapes.
func save(ts *testscript.TestScript, _ bool, args []string) {
	text, err := strconv.Unquote(`"` + strings.ReplaceAll(strings.Join(args[1:], ""), `"`, `\"`) + `"`)
	ts.Check(err)
	ts.Check(rootOf(ts).Write(ts.MkAbs(args[0]), text))
}

// fill is "fill FILE COUNT TEXT": it appends the text so many times.
func fill(ts *testscript.TestScript, _ bool, args []string) {
	count, err := strconv.Atoi(args[1])
	ts.Check(err)
	old := ts.ReadFile(args[0])
	save(ts, false, []string{args[0], args[2]})
	ts.Check(rootOf(ts).Write(ts.MkAbs(args[0]), old+strings.Repeat(ts.ReadFile(args[0]), count)))
}

// await is "await VARIABLE COMMAND…": it repeats a command until that succeeds with some output, and keeps the output.
func await(ts *testscript.TestScript, _ bool, args []string) {
	for range 200 {
		if ts.Exec(args[1], args[2:]...) == nil && strings.TrimSpace(ts.ReadFile("stdout")) != "" {
			ts.Setenv(args[0], strings.TrimSpace(ts.ReadFile("stdout")))
			return
		}
		time.Sleep(25 * time.Millisecond)
	}
	ts.Fatalf("%v gave no output", args[1:])
}

// age is "age FILE SPAN": the file was last written so long ago.
func age(ts *testscript.TestScript, _ bool, args []string) {
	written := Now.Add(-duration(args[1]))
	ts.Check(os.Chtimes(ts.MkAbs(args[0]), written, written))
}
