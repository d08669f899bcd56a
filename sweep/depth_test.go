package sweep_test

import (
	"io"
	"io/fs"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"sweep/sweep"
	"sweep/sweep/schema"
	"sweep/testdata/stage"
)

// counted is a file system that counts the bytes that are read from one transcript.
type counted struct {
	meddling
	id   string
	read *atomic.Int64
}

type countedFile struct {
	fs.File
	read *atomic.Int64
}

func (c counted) Open(name string) (fs.File, error) {
	f, err := c.FS.Open(name)
	if err == nil && strings.Contains(name, c.id) {
		return countedFile{f, c.read}, nil
	}
	return f, err
}

func (f countedFile) ReadAt(p []byte, offset int64) (int, error) {
	f.read.Add(int64(len(p)))
	return f.File.(io.ReaderAt).ReadAt(p, offset)
}

func TestANarrowQuestionGivesTheRowsOfTheWholeReportAndReadsLess(t *testing.T) {
	const older = "user: Round the totals\nedit: a.go\nbash: git commit -m Round => [main 1a2b3c4] Round\nedit: a.go\nagent: Done.\nuser: Now round the taxes\n"
	root, m := boot(t)
	long := strings.Repeat("user: Do the next one\nagent: "+strings.Repeat("It is done. ", 400)+"\n", 200)
	in := func(repo, status string) stage.Options {
		return stage.Options{"cwd": "home/src/" + repo, "status": status}
	}
	dead := in("c", "busy")
	dead["dead"] = ""
	must(t, root.Write("home/src/a/.git/HEAD", "ref: refs/heads/main"), root.Write("home/src/b/.git/HEAD", "ref: refs/heads/main"),
		root.Claude(1001, in("a", "idle"), older+"agent: Should I round up?"),
		root.Claude(1002, in("a", "idle"), "ago: 3m\n"+older+"agent: They are rounded."),
		root.Claude(1003, in("b", "idle"), long),
		root.Claude(1004, in("d", "idle"), older+"error: API Error: 500"),
		root.Claude(1005, dead, older+"bash?: make"),
		root.Claude(1006, in("e", "busy"), older+"agent: Should I round up?"),
		root.Qwen(1007, stage.Options{"cwd": "home/src/f"}, "user: Clean up\nagent: Done.\nuser: Clean more\nbash?: rm -rf build"))
	whole := sweep.Run(t.Context(), m, sweep.Options{})

	var read atomic.Int64
	m.Files = counted{meddling{FS: m.Files}, stage.ID(1003), &read}
	for _, next := range []schema.Next{schema.NextAnswer, schema.NextCheck, schema.NextResume} {
		read.Store(0)
		got := sweep.Run(t.Context(), m, sweep.Options{Next: []schema.Next{next}})
		want := slices.DeleteFunc(slices.Clone(whole.Sessions), func(s schema.Session) bool { return s.Next != next })
		if diff := cmp.Diff(want, got.Sessions); diff != "" || len(want) == 0 || got.Hidden.Sessions != len(whole.Sessions)-len(want) {
			t.Errorf("%s: %d rows and %d hidden (-whole +narrow):\n%s", next, len(got.Sessions), got.Hidden.Sessions, diff)
		}
		if next == schema.NextAnswer && (len(got.Overlaps) != 1 || !cmp.Equal(got.Overlaps, whole.Overlaps)) {
			t.Errorf("got the overlaps %v, want %v", got.Overlaps, whole.Overlaps)
		}
		if read.Load() > int64(len(long))/4 {
			t.Errorf("%s: read %d bytes of a session that is not shown", next, read.Load())
		}
	}
}

func TestANarrowQuestionKeepsTheCallersOverlaps(t *testing.T) {
	root, m := boot(t)
	must(t, root.Write("home/src/app/.git/HEAD", "ref: refs/heads/main"),
		root.Claude(1001, stage.Options{}, "user: Round it\nedit: a.go\nagent: Done.\nuser: Go on"),
		root.Claude(1002, stage.Options{}, "ago: 3m\nuser: Tax it\nedit: a.go\nagent: Done.\nuser: Test it\nagent: Done."))
	m.Env = append(m.Env, "CLAUDE_PID=1001")
	if r := sweep.Run(t.Context(), m, sweep.Options{Next: []schema.Next{schema.NextAnswer}}); r.Self == nil || len(r.Sessions) != 0 || len(r.Overlaps) != 1 {
		t.Errorf("got the caller %v, %d rows and the overlaps %v", r.Self, len(r.Sessions), r.Overlaps)
	}
}

func TestAKeywordMakesEvenTheStatesReadEverything(t *testing.T) {
	root, m := boot(t)
	later := strings.Repeat("user: Do the next one\nagent: It is done.\n", 9)
	must(t, root.Claude(1001, stage.Options{}, "user: Go\nedit: invoice.go\nagent: Done.\n"+later))
	if r := sweep.Run(t.Context(), m, sweep.Options{Shown: sweep.StatesOnly, Filter: []string{"invoice"}}); len(r.Sessions) != 1 {
		t.Errorf("got %d rows", len(r.Sessions))
	}
}
