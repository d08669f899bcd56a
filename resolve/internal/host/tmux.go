package host

import (
	"cmp"
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

const tmuxDeadline = time.Second

// A Pane is one pane, with the options of its session that Gajae Code sets.
type Pane struct {
	Socket, ID, Target, Session string
	PID                         int
	Attached                    bool
	Gajae                       bool
	Project, Branch             string
	Title                       string
}

// sockets lists this user's tmux sockets. tmux itself would create their folder.
func (m Machine) sockets() (sockets []string) {
	paths, _ := m.ReadDir(filepath.Join(cmp.Or(m.Getenv("TMUX_TMPDIR"), "/tmp"), "tmux-"+strconv.Itoa(m.UID)))
	if own, _, _ := strings.Cut(m.Getenv("TMUX"), ","); own != "" && !slices.Contains(paths, own) {
		paths = append(paths, own)
	}
	for _, path := range paths {
		if info, err := m.Stat(path); err == nil && info.Mode()&fs.ModeSocket != 0 {
			sockets = append(sockets, path)
		}
	}
	return sockets
}

// Tmux returns nothing if the server is gone or slow: a socket outlives its server.
func (m Machine) Tmux(socket string, args ...string) string {
	ctx, cancel := context.WithTimeout(context.Background(), tmuxDeadline)
	defer cancel()
	out, err := m.Run(ctx, m.Env, "tmux", append([]string{"-u", "-S", socket}, args...)...) // without -u, tabs become "_"
	if err != nil {
		return ""
	}
	return out
}

func (s *Host) listPanes() []Pane {
	const format = "#{pane_id}\t#{pane_pid}\t#{session_name}\t#{window_index}.#{pane_index}\t#{session_attached}\t" +
		"#{@gjc-profile}\t#{@gjc-project}\t#{@gjc-branch}\t#{pane_title}"
	sockets := s.sockets()
	lists := make([][]Pane, len(sockets))
	var wg sync.WaitGroup
	for i, socket := range sockets {
		wg.Go(func() {
			for line := range strings.Lines(s.Tmux(socket, "list-panes", "-a", "-F", format)) {
				if f := strings.SplitN(strings.TrimSuffix(line, "\n"), "\t", 9); len(f) == 9 && strings.HasPrefix(f[0], "%") {
					pid, _ := strconv.Atoi(f[1])
					lists[i] = append(lists[i], Pane{Socket: socket, ID: f[0], PID: pid, Session: f[2], Target: f[2] + ":" + f[3],
						Attached: f[4] != "0", Gajae: f[5] == "1", Project: f[6], Branch: f[7], Title: f[8]})
				}
			}
		})
	}
	wg.Wait()
	return slices.Concat(lists...)
}
