package sweep_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"sweep/resolve/host"
	"sweep/sweep"
	"sweep/sweep/schema"
	"sweep/testdata/stage"
)

func measure(b *testing.B, m host.Machine, o sweep.Options, sessions int) {
	b.ReportAllocs()
	for b.Loop() {
		if r := sweep.Run(b.Context(), m, o); len(r.Sessions) != sessions {
			b.Fatalf("got %d sessions, and the gaps %v", len(r.Sessions), r.Gaps)
		}
	}
}

// work is about a megabyte of conversation, most of it tool output as in real ones.
var work = strings.Repeat("user: Look into the next failing test\n"+
	strings.Repeat("call: Read {} => "+strings.Repeat(`\tif err := load("rates"); err != nil {\n`, 200)+"\nbash: go test ./... => ok\n", 9)+
	"edit: tax.go\nagent: The rate was read twice.\nbash: git commit -am Fix => [main 1234567] Fix\nagent: Fixed, and the tests pass.\n", 10)

func BenchmarkFortySessions(b *testing.B) {
	root, m := boot(b)
	for i := range 40 {
		megabytes := 1
		if i >= 30 {
			megabytes = 15
		}
		must(b, root.Claude(1000+i, stage.Options{}, strings.Repeat(work, megabytes)))
	}
	b.Run("report", func(b *testing.B) { measure(b, m, sweep.Options{}, 40) })
	b.Run("answer", func(b *testing.B) { measure(b, m, sweep.Options{Next: []schema.Next{schema.NextAnswer}}, 0) })
	b.Run("line", func(b *testing.B) { measure(b, m, sweep.Options{Shown: sweep.StatesOnly}, 40) })
}

// The cost follows the five live sessions, of 100 parts each, and not the size of the store.
func BenchmarkOpenCode(b *testing.B) {
	for _, sessions := range []int{30, 3000} {
		b.Run(fmt.Sprint(sessions, "-sessions"), func(b *testing.B) {
			root, m := boot(b)
			db, err := root.Database("home/.local/share/opencode/opencode.db", stage.OpenCode1+fmt.Sprintf(`
				CREATE TEMP TABLE n AS WITH RECURSIVE c(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM c WHERE i < 2999) SELECT i FROM c;
				INSERT INTO session (id, directory, time_updated) SELECT 's' || i, '/', i FROM n WHERE i < %d;
				INSERT INTO message (id, session_id, time_created, data) SELECT s.id || '-' || i, s.id, i,
					iif(i %% 5, '{"role":"assistant","finish":"stop","time":{"completed":1}}', '{"role":"user"}') FROM session s, n WHERE i < 25;
				INSERT INTO part (id, message_id, data) SELECT m.id || '-' || i, m.id, iif(i, '{"type":"tool","tool":"read","state":{"status":"completed",'
					|| '"output":"' || hex(zeroblob(400)) || '"}}', '{"type":"text","text":"Look into the next failing test"}') FROM message m, n WHERE i < 4`, sessions))
			must(b, err, db.Close())
			for i := range 5 {
				must(b, root.Process(50+i, stage.Options{"cwd": "/"}, "opencode", "-s", fmt.Sprint("s", i)))
			}
			measure(b, m, sweep.Options{}, 5)
		})
	}
}

// A transcript of 5 GB, a line of 40 MB and a nest of brackets of 20 MB, in one home.
func BenchmarkHostileHome(b *testing.B) {
	root, m := boot(b)
	for i, middle := range []string{"", `{"x":"` + strings.Repeat("x", 40<<20) + `"}`, `{"x":` +
		strings.Repeat("[", 10<<20) + strings.Repeat("]", 10<<20) + "}"} {
		must(b, root.Claude(1000+i, stage.Options{"id": fmt.Sprint("s", i)}, "user: Hello\n"+middle+"\nagent: Hello."))
	}
	huge, err := os.OpenFile(filepath.Join(root.Home(), ".claude/projects/-home-src-app/s0.jsonl"), os.O_WRONLY, 0)
	must(b, err)
	_, err = huge.WriteAt([]byte("\n"+stage.Talk(strings.Repeat(work, 40), "/")), 5<<30) // after a hole
	must(b, err, huge.Close())
	measure(b, m, sweep.Options{}, 3)
}

func BenchmarkEmptyHome(b *testing.B) {
	_, m := boot(b)
	measure(b, m, sweep.Options{}, 0)
}

// The same ten live sessions, among more and more ended ones.
func BenchmarkHistory(b *testing.B) {
	for _, ended := range []int{1500, 15_000} {
		b.Run(fmt.Sprint(ended, "-ended"), func(b *testing.B) {
			root, m := boot(b)
			for i := range 10 {
				must(b, root.Claude(1000+i, stage.Options{}, work))
			}
			old := stage.Now.Add(-240 * time.Hour)
			for i := range ended {
				name := filepath.Join(root.Home(), fmt.Sprintf(".claude/projects/old%d/%d.jsonl", i/20, i))
				must(b, root.Write(name, "{}\n"), os.Chtimes(name, old, old))
			}
			measure(b, m, sweep.Options{}, 10)
		})
	}
}

func BenchmarkMerge(b *testing.B) {
	for _, rows := range []int{500, 5000} {
		b.Run(fmt.Sprint(rows, "-rows"), func(b *testing.B) {
			saved := schema.Report{Schema: 1, Host: "box", GeneratedAt: stage.Now}
			for i := range rows {
				saved.Sessions = append(saved.Sessions, schema.Session{ID: fmt.Sprint("s", i), Name: fmt.Sprint("Session ", i)})
				saved.Gaps = append(saved.Gaps, schema.Gap{ID: fmt.Sprint("s", i), Why: "damaged"})
			}
			data, err := json.Marshal(saved)
			must(b, err)
			open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil }
			_, m := boot(b)
			measure(b, m, sweep.Options{Merge: []sweep.Saved{{Name: "saved", Open: open}}}, rows)
		})
	}
}

// One session, whose subagents each made twenty commits.
func BenchmarkSubagents(b *testing.B) {
	for _, children := range []int{50, 500} {
		b.Run(fmt.Sprint(children, "-subagents"), func(b *testing.B) {
			root, m := boot(b)
			must(b, root.Claude(1000, stage.Options{"id": "parent"}, "user: Go\nagent: Done."))
			for i := range children {
				steps := "user: Go\n"
				for j := range 20 {
					steps += fmt.Sprintf("edit: %d-%d.go\nbash: git commit -qam 'Fix %[1]d-%[2]d'\n", i, j)
				}
				must(b, root.Write(fmt.Sprintf("home/.claude/projects/-home-src-app/parent/subagents/agent-%d.jsonl", i), stage.Talk(steps, "/src/app")))
			}
			measure(b, m, sweep.Options{}, 1)
		})
	}
}
