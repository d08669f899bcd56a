package sweep_test

import (
	"bufio"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"sweep/sweep"
	"sweep/testdata/stage"
)

// Each store has one live session. A turn adds the prompt "Prompt number N of many".
var stores = map[string]struct{ program, path, schema, turn string }{
	"opencode 1": {"opencode", "opencode/opencode.db", stage.OpenCode1 + `INSERT INTO session (id, directory, time_updated) VALUES ('s', '/', 1)`,
		`INSERT INTO message (id, session_id, time_created, data) VALUES ('m#', 's', #, '{"role":"user","time":{"created":1798189000000}}');
		INSERT INTO part (id, message_id, data) VALUES ('p#', 'm#', '{"type":"text","text":"Prompt number # of many"}')`},
	"opencode 2": {"opencode", "opencode/opencode.db", stage.OpenCode2 + `INSERT INTO session_v2 (id, directory, time_updated) VALUES ('s', '/', 1)`,
		`INSERT INTO session_message (session_id, seq, type, data) VALUES ('s', #, 'user', '{"text":"Prompt number # of many"}')`},
	"mission control": {"bun", "mission-control/mission-control.db", stage.MissionControl + `INSERT INTO sessions (session_id) VALUES ('s');
		INSERT INTO session_control_leases VALUES ('s', 50, '', 0, 0)`,
		`INSERT INTO session_events VALUES ('s', #, '{"event":{"type":"prompt.promoted","message":"Prompt number # of many"}}')`},
}

// TestMain lets the test binary be a database's owner, since locks only work between processes.
func TestMain(m *testing.M) {
	if name := os.Getenv("OWN_STORE"); name != "" {
		if err := own(name); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		return
	}
	m.Run()
}

// own commits as many turns as each line of its input says, and then prints their total.
func own(name string) error {
	store := stores[name]
	db, err := stage.Root(os.Getenv("ROOT")).Database("home/.local/share/"+store.path, store.schema+"; PRAGMA wal_autocheckpoint = 50")
	total := 0
	for lines := bufio.NewScanner(os.Stdin); err == nil && lines.Scan(); fmt.Println(total) {
		for n, _ := strconv.Atoi(lines.Text()); n > 0 && err == nil; n-- {
			total++
			_, err = db.Exec("BEGIN;" + strings.ReplaceAll(store.turn, "#", strconv.Itoa(total)) + "; COMMIT")
		}
	}
	return err
}

func TestADatabaseIsReadWhileItsOwnerCommits(t *testing.T) {
	for name, store := range stores {
		t.Run(name, func(t *testing.T) {
			root, m := boot(t)
			must(t, root.Process(50, stage.Options{"cwd": "/"}, store.program, "-s", "s"))
			owner := exec.Command(os.Args[0])
			owner.Env, owner.Stderr = []string{"OWN_STORE=" + name, "ROOT=" + string(root)}, os.Stderr
			orders, err := owner.StdinPipe()
			replies, err2 := owner.StdoutPipe()
			must(t, err, err2, owner.Start())
			defer func() { must(t, orders.Close(), owner.Wait()) }()
			order := func(turns int) { _, err := fmt.Fprintln(orders, turns); must(t, err) }
			committed := func() (total int) { _, err := fmt.Fscan(replies, &total); must(t, err); return total }
			latest := func() (turn int) {
				r := sweep.Run(t.Context(), m, sweep.Options{})
				if len(r.Sessions) != 1 || len(r.Gaps) > 0 {
					t.Fatalf("got %+v with the gaps %v", r.Sessions, r.Gaps)
				}
				_, err := fmt.Sscanf(r.Sessions[0].LatestAsk, "Prompt number %d", &turn)
				must(t, err)
				return turn
			}
			folder := filepath.Join(root.Home(), ".local/share", filepath.Dir(store.path))

			// The rows are only in the log, and reading them changes no byte.
			order(3)
			want, before := committed(), stage.Snapshot(folder)
			if got := latest(); got != want {
				t.Errorf("read up to turn %d of %d", got, want)
			}
			if diff := cmp.Diff(before, stage.Snapshot(folder)); diff != "" {
				t.Errorf("the folder changed:\n%s", diff)
			}

			for range 5 {
				order(200)
				if got := latest(); got < want {
					t.Errorf("read up to turn %d, though %d were committed", got, want)
				}
				want = committed()
			}
			if diff := cmp.Diff(slices.Sorted(maps.Keys(before)), slices.Sorted(maps.Keys(stage.Snapshot(folder)))); diff != "" {
				t.Errorf("files came or went:\n%s", diff)
			}
		})
	}
}
