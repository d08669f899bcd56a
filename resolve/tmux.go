package resolve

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

// A tmuxPane is one pane, with the options of its session that Gajae Code sets.
type tmuxPane struct {
	socket, id, target, session string
	pid                         int
	attached                    bool
	gajae                       bool
	project, branch             string
	title                       string
}

// sockets lists this user's tmux sockets. tmux itself would create their folder.
func (m Machine) sockets() (sockets []string) {
	paths, _ := m.entries(filepath.Join(cmp.Or(m.getenv("TMUX_TMPDIR"), "/tmp"), "tmux-"+strconv.Itoa(m.UID)))
	if own, _, _ := strings.Cut(m.getenv("TMUX"), ","); own != "" && !slices.Contains(paths, own) {
		paths = append(paths, own)
	}
	for _, path := range paths {
		if info, err := m.stat(path); err == nil && info.Mode()&fs.ModeSocket != 0 {
			sockets = append(sockets, path)
		}
	}
	return sockets
}

// tmux returns nothing if the server is gone or slow: a socket outlives its server.
func (m Machine) tmux(socket string, args ...string) string {
	ctx, cancel := context.WithTimeout(context.Background(), tmuxDeadline)
	defer cancel()
	out, err := m.Run(ctx, m.Env, "tmux", append([]string{"-u", "-S", socket}, args...)...) // without -u, tabs become "_"
	if err != nil {
		return ""
	}
	return out
}

func (s *Survey) listPanes() []tmuxPane {
	const format = "#{pane_id}\t#{pane_pid}\t#{session_name}\t#{window_index}.#{pane_index}\t#{session_attached}\t" +
		"#{@gjc-profile}\t#{@gjc-project}\t#{@gjc-branch}\t#{pane_title}"
	sockets := s.m.sockets()
	lists := make([][]tmuxPane, len(sockets))
	var wg sync.WaitGroup
	for i, socket := range sockets {
		wg.Go(func() {
			for line := range strings.Lines(s.m.tmux(socket, "list-panes", "-a", "-F", format)) {
				if f := strings.SplitN(strings.TrimSuffix(line, "\n"), "\t", 9); len(f) == 9 && strings.HasPrefix(f[0], "%") {
					pid, _ := strconv.Atoi(f[1])
					lists[i] = append(lists[i], tmuxPane{socket: socket, id: f[0], pid: pid, session: f[2], target: f[2] + ":" + f[3],
						attached: f[4] != "0", gajae: f[5] == "1", project: f[6], branch: f[7], title: f[8]})
				}
			}
		})
	}
	wg.Wait()
	return slices.Concat(lists...)
}

// paneOf finds the pane whose process is the session's or its nearest ancestor.
func (s *Survey) paneOf(session *Session) (best tmuxPane, found bool) {
	if session.Live != Yes || session.pid == 0 || session.sharedOwner {
		return best, false
	}
	for _, p := range s.panes() {
		if p.pid > 0 && cmp.Or(session.paneID, p.id) == p.id && s.isAncestor(p.pid, session.pid) && (!found || s.isAncestor(best.pid, p.pid)) {
			best, found = p, true
		}
	}
	return best, found
}

// Pane names the tmux pane that shows a session, and its server unless that is the default one.
func (s *Survey) Pane(session *Session) (target, server string) {
	p, ok := s.paneOf(session)
	if ok && filepath.Base(p.socket) != "default" {
		server = filepath.Base(p.socket)
	}
	return p.target, server
}
