package sweep_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sweep/resolve"
	"sweep/sweep"
	"sweep/testdata/stage"
)

func measure(b *testing.B, m resolve.Machine, sessions int) {
	b.ReportAllocs()
	for b.Loop() {
		if r := sweep.Run(m, sweep.Options{}); len(r.Sessions) != sessions {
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
	measure(b, m, 40)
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
			measure(b, m, 5)
		})
	}
}

// A transcript of 5 GB, a line of 40 MB and a nest of brackets of 20 MB, in one home.
func BenchmarkHostileHome(b *testing.B) {
	root, m := boot(b)
	for i, middle := range []string{"", `{"x":"` + strings.Repeat("x", 40<<20) + `"}`, `{"x":` + strings.Repeat("[", 10<<20) + strings.Repeat("]", 10<<20) + "}"} {
		must(b, root.Claude(1000+i, stage.Options{"id": fmt.Sprint("s", i)}, "user: Hello\n"+middle+"\nagent: Hello."))
	}
	huge, err := os.OpenFile(filepath.Join(root.Home(), ".claude/projects/-home-src-app/s0.jsonl"), os.O_WRONLY, 0)
	must(b, err)
	_, err = huge.WriteAt([]byte("\n"+stage.Talk(strings.Repeat(work, 40), "/")), 5<<30) // after a hole
	must(b, err, huge.Close())
	measure(b, m, 3)
}

func BenchmarkEmptyHome(b *testing.B) {
	_, m := boot(b)
	measure(b, m, 0)
}
