package sweep_test

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"sweep/report"
	"sweep/resolve/host"
	"sweep/sweep"
	"sweep/testdata/stage"
)

func must(tb testing.TB, errs ...error) {
	tb.Helper()
	for _, err := range errs {
		if err != nil {
			tb.Fatal(err)
		}
	}
}

func boot(tb testing.TB) (stage.Root, host.Machine) {
	root := stage.Root(tb.TempDir())
	must(tb, root.Boot(stage.Systems()[0]))
	return root, root.Machine([]string{"HOME=" + root.Home(), "TMUX_TMPDIR=" + string(root), "TMPDIR=" + string(root)})
}

// meddling is a file system that acts just before a transcript is opened.
type meddling struct {
	fs.FS
	before func(name string)
}

func (m meddling) Stat(name string) (fs.FileInfo, error)      { return fs.Stat(m.FS, name) }
func (m meddling) ReadDir(name string) ([]fs.DirEntry, error) { return fs.ReadDir(m.FS, name) }
func (m meddling) Open(name string) (fs.File, error) {
	m.before(name)
	return m.FS.Open(name)
}

func TestTroubleWithOneTranscriptLosesNoOther(t *testing.T) {
	for name, c := range map[string]struct {
		meddle func(path string)
		gap    string
	}{
		"it moves":    {func(path string) { _ = os.Rename(path, filepath.Join(path, "../../moved", filepath.Base(path))) }, ""},
		"it vanishes": {func(path string) { _ = os.Remove(path) }, "troubled.jsonl"},
		"a panic":     {func(string) { panic("boom") }, "boom"},
	} {
		root, m := boot(t)
		must(t, root.Claude(1001, stage.Options{"name": "a", "id": "troubled"}, "user: Hello"),
			root.Claude(1002, stage.Options{"name": "b"}, "user: Hello"),
			root.Write("home/.claude/projects/moved/.keep", ""))
		var once atomic.Bool
		m.Files = meddling{m.Files, func(path string) {
			if strings.HasSuffix(path, "troubled.jsonl") && !once.Swap(true) {
				c.meddle(path)
			}
		}}
		r := sweep.Run(t.Context(), m, sweep.Options{})
		if len(r.Sessions) != 2 || r.Sessions[0].Ask != "Hello" || (r.Sessions[1].Ask == "") != (c.gap != "") ||
			(len(r.Gaps) > 0) != (c.gap != "") || !strings.Contains(fmt.Sprint(r.Gaps), c.gap) {
			t.Errorf("%s: got %+v with the gaps %v", name, r.Sessions, r.Gaps)
		}
	}
}

func FuzzMerge(f *testing.F) {
	f.Add(`{"schema":1,"sessions":[{"state":"waiting","next":"resume","stuck":{},"waiting":{"prompts":[{}]},"done":[{"kind":"pr-merged"}],"subagents":[{}]}],
		"gaps":[{}],"overlaps":[{"sessions":[""]}],"leftovers":[{}],"merged":[{}],"generated_at":"0001-01-01T00:00:00Z"}`)
	f.Add(`{"schema":1,"sessions":[null],"hidden":{"sessions":-1}}`)
	m := host.Staged([]byte("2026-12-25T09:00:00Z\n"))
	f.Fuzz(func(t *testing.T, saved string) {
		open := func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(saved)), nil }
		r := sweep.Run(t.Context(), m, sweep.Options{Merge: []sweep.Saved{{Name: "saved", Open: open}}, NoQuotes: len(saved)%2 == 0})
		if len(r.Merged)+len(r.Gaps) == 0 {
			t.Fatal("it was neither merged nor a gap")
		}
		for _, format := range []report.Format{report.Markdown, report.Terminal, report.HTML,
			report.JSON, report.TSV, report.Board, report.Standup, report.Line} {
			var out bytes.Buffer
			if err := report.Write(&out, r, report.Options{Format: format, Brief: len(saved)%3 == 0}); err != nil ||
				bytes.ContainsAny(out.Bytes(), "\x1b\r") {
				t.Fatalf("%s: %v\n%q", format, err, out.Bytes())
			}
		}
	})
}

func TestAHostThatHangsIsAGap(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // its clock leaps when all is at rest
		hung, writer := io.Pipe()
		defer func() { _ = writer.Close() }()
		r := sweep.Run(t.Context(), host.Staged([]byte("2026-12-25T09:00:00Z\n")), sweep.Options{Merge: []sweep.Saved{
			{Name: "hung", Open: func() (io.ReadCloser, error) { return hung, nil }},
			{Name: "well", Open: func() (io.ReadCloser, error) {
				return io.NopCloser(strings.NewReader(`{"schema":1,"host":"box","sessions":[]}`)), nil
			}},
		}})
		if len(r.Merged) != 1 || !strings.Contains(fmt.Sprint(r.Gaps), "hung was not merged") {
			t.Errorf("merged %v, with the gaps %v", r.Merged, r.Gaps)
		}
	})
}
