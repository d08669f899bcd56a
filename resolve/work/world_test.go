package work

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"sweep/digest/event"
	"sweep/resolve/git"
	"sweep/resolve/host"
)

// now is long past, so that a file which a script has just written can be told from one that was given its time.
var now = time.Date(2020, 12, 25, 9, 0, 0, 0, time.UTC)

const day = 24 * time.Hour

// A world is a folder with a remote, its clone "api", that clone's linked worktree "wt" on the branch "topic", and a colleague's clone.
type world struct {
	testing.TB
	dir      string
	clock    time.Time
	sessions []*session
	verdicts *Verdicts
}

// prelude has the shell functions of the stories. "peer" is the colleague, whose work is then fetched.
const prelude = `
	commit() { git add -A; git commit -m "${1:-Work}"; }
	peer() { (cd "$HOME/peer"; git fetch -q; eval "$1"); git -C "$HOME/api" fetch -qp; }
	squash() { peer "git merge -q --squash origin/${1:-topic}; git commit -qm 'Squashed (#7)'; git push -q origin main :${1:-topic}"; }
`

const setUp = `
	mkdir -p proc/1; echo 'btime 1' >proc/stat; echo '1 (init) S 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 100' >proc/1/stat
	git init -q --bare -b main --template= remote; git -C remote config receive.autogc false;
	 git init -q -b main --template= api; cd api
	printf '.env\nout\nnode_modules\ndist\n' >.gitignore; echo a >a; echo b >b; seq 30 >long; commit Start
	git config user.email dev@example.com; git remote add origin ../remote; git push -qu origin main; git clone -q --template= ../remote ../peer
	git worktree add -q --no-track -b topic ../wt`

// template is a world as it begins. Copying it is much quicker than making one.
var template struct {
	sync.Once
	dir string
}

func TestMain(m *testing.M) {
	m.Run()
	_ = os.RemoveAll(template.dir)
}

func newWorld(t testing.TB) *world {
	if _, err := exec.LookPath("git"); err != nil || runtime.GOOS == "windows" {
		t.Skip("its repositories are made by git and a POSIX shell")
	}
	realPath := func(dir string, err error) string {
		resolved, linkErr := filepath.EvalSymlinks(dir)
		if err := errors.Join(err, linkErr); err != nil {
			t.Fatal(err)
		}
		return resolved
	}
	template.Do(func() {
		template.dir = realPath(os.MkdirTemp("", "world"))
		(&world{TB: t, dir: template.dir, clock: now.Add(-30 * day)}).sh("", setUp)
	})
	w := &world{TB: t, dir: realPath(t.TempDir(), nil), clock: now.Add(-30*day + 30*time.Minute)}
	err := os.CopyFS(w.dir, os.DirFS(template.dir))
	for _, name := range []string{"wt/.git", "api/.git/worktrees/wt/gitdir", "peer/.git/config"} { // these have absolute paths
		text, readErr := os.ReadFile(w.path(name))
		err = errors.Join(err, readErr, os.WriteFile(w.path(name), bytes.ReplaceAll(text, []byte(template.dir), []byte(w.dir)), 0o644))
	}
	if err != nil {
		t.Fatal(err)
	}
	w.dateNewFiles()
	w.clock = now.Add(-3 * day)
	return w
}

// slowTest skips a test under -short, and else runs it beside the others.
func slowTest(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs git many times")
	}
	t.Parallel()
}

func (w *world) path(name string) string { return filepath.ToSlash(filepath.Join(w.dir, name)) }

func (w *world) env() []string {
	date := w.clock.Format(time.RFC3339)
	return []string{"HOME=" + w.dir, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1",
		"GIT_CONFIG_COUNT=2", "GIT_CONFIG_KEY_0=maintenance.auto", "GIT_CONFIG_VALUE_0=false", "GIT_CONFIG_KEY_1=core.fsync", "GIT_CONFIG_VALUE_1=none", // for speed
		"SWEEP_PATIENCE=100", "GIT_AUTHOR_DATE=" + date, "GIT_COMMITTER_DATE=" + date,
		"GIT_AUTHOR_NAME=Dev", "GIT_AUTHOR_EMAIL=dev@example.com", "GIT_COMMITTER_NAME=Dev", "GIT_COMMITTER_EMAIL=dev@example.com"}
}

// sh runs a script, half an hour after the one before. The files that it writes are given that time.
func (w *world) sh(dir, script string) string {
	w.Helper()
	w.clock = w.clock.Add(30 * time.Minute)
	args := []string{"-ec", prelude + "cd '" + w.path(dir) + "'; exec 2>&1\n" + script}
	out, err := host.Local().Run(w.Context(), host.Command{Program: "/bin/sh", Args: args, Env: w.env()})
	if err != nil {
		w.Fatalf("%s: %v\n%s", script, err, out)
	}
	w.dateNewFiles()
	return out
}

// dateNewFiles gives the world's time to the files that were just written.
func (w *world) dateNewFiles() {
	_ = filepath.WalkDir(w.dir, func(name string, entry os.DirEntry, _ error) error { // a file that cannot be seen keeps its time
		if entry.Name() == "objects" {
			return filepath.SkipDir
		}
		if info, err := entry.Info(); err == nil && info.ModTime().After(now) {
			_ = os.Chtimes(name, w.clock, w.clock)
		}
		return nil
	})
}

// A session is what a transcript would show of its steps.
type session struct {
	*world
	cwd  string
	work Activity
}

func (w *world) session(cwd string) *session {
	w.clock = w.clock.Add(time.Hour)
	s := &session{world: w, cwd: cwd, work: Activity{Since: w.clock, Until: w.clock}}
	w.sessions = append(w.sessions, s)
	return s
}

// edit writes a file with an edit tool.
func (s *session) edit(name string) *session {
	s.sh(s.cwd, "mkdir -p $(dirname "+name+"); echo "+s.clock.Format(time.RFC3339)+" >>"+name)
	s.work.Until = s.clock
	s.work.Edits = append([]event.Edit{{Path: s.path(s.cwd + "/" + name), At: s.clock}}, s.work.Edits...)
	return s
}

var (
	commitLine = regexp.MustCompile(`(?m)^\[(.+?)(?: \(root-commit\))? (\w{7,})\] (.*)`)
	pushLine   = regexp.MustCompile(`(?:\.\.+(\w+)|\[new \w+\]) +(\S+) -> (\S+)`)
)

// run runs a command, and notes the commits and pushes that git reports.
func (s *session) run(script string) *session {
	s.Helper()
	out, dir := s.sh(s.cwd, script), s.path(s.cwd)
	s.work.RanIn, s.work.Until = append(s.work.RanIn, dir), s.clock
	for _, m := range commitLine.FindAllStringSubmatch(out, -1) {
		s.work.Branches = append(s.work.Branches, m[1])
		s.did(event.Work{Kind: event.Commit, Branch: m[1], Hash: m[2], Text: m[3]})
	}
	for _, m := range pushLine.FindAllStringSubmatch(out, -1) {
		s.did(event.Work{Kind: event.Push, Moved: true, Hash: m[1], Branch: m[2], Text: m[3]})
	}
	return s
}

func (s *session) did(w event.Work) *session {
	w.At, w.Dir = s.clock, s.path(s.cwd)
	s.work.Done = append(s.work.Done, w)
	return s
}

func (s *session) discarded(d event.Discard) *session {
	d.At = s.clock
	s.work.Discards = append(s.work.Discards, d)
	return s
}

// then is what somebody else does meanwhile.
func (s *session) then(script string) *session {
	s.Helper()
	s.sh(s.cwd, script)
	return s
}

// ship makes a change, commits it and pushes it.
func (s *session) ship() *session { return s.edit("a").run("commit; git push -u origin HEAD") }

// read returns the world's repositories and the work of its sessions, on a machine with no process but the first.
func (w *world) read(adjust ...func(*host.Machine)) (*Repositories, []*SessionWork) {
	m := host.Local()
	m.Home, m.Now, m.Env, m.ProcDir = w.dir, now, w.env(), w.path("proc")
	for _, adjust := range adjust {
		adjust(&m)
	}
	h := git.New(host.New(w.Context(), m, host.Agents{Bookkeeping: []string{".agent-id"}, Locks: []string{`^claude \w+ .*\(pid (\d+)(?: start (.+))?\)$`}}))
	repositories := NewRepositories(h)
	var sessions []*SessionWork
	for _, s := range w.sessions {
		sessions = append(sessions, NewSessionWork(h, h.Locate(s.path(s.cwd), ""), s.work))
		repositories.Add(sessions[len(sessions)-1])
	}
	return repositories, sessions
}

// A story happens in a new world, and has an outcome.
type story struct {
	name, want string
	tell       func(w *world)
}

// Verdicts are what the judge says of a world: of its first session, and where its views of any session disagree.
type Verdicts struct {
	IsSafeToClose bool
	Why, LooseEnd string
	Disagreements []string
}

// Judge is set in agreement_test.go.
var Judge func(*Repositories, []*SessionWork, time.Time) Verdicts

func (w *world) judged() Verdicts {
	if w.verdicts == nil {
		repositories, sessions := w.read()
		w.verdicts = new(Judge(repositories, sessions, now))
	}
	return *w.verdicts
}

// play runs each story, or under -short the first three. In every one, the views must agree.
func play(t *testing.T, stories []story, outcome func(*world) string) {
	t.Parallel()
	if testing.Short() {
		stories = stories[:min(len(stories), 3)]
	}
	for _, s := range stories {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			s.tell(w)
			if found := w.judged().Disagreements; len(found) > 0 {
				t.Errorf("the row, the branches and the outcomes disagree:\n%s", strings.Join(found, "\n"))
			}
			if got := strings.ReplaceAll(outcome(w), w.dir+"/", ""); got != s.want {
				t.Errorf("\n got %s\nwant %s", got, s.want)
			}
		})
	}
}

// in goes on in another folder.
func (s *session) in(cwd string) *session {
	s.cwd = cwd
	return s
}
