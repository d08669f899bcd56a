package host

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"sweep/resolve/concurrent"
)

const tmuxDeadline = time.Second

// A Pane is one tmux pane.
type Pane struct {
	Socket, ID string
	Session    string // tmux's own
	Target     string // as in "work:2.1"
	PID        int
	Attached   bool
	Title      string
}

// sockets lists this user's tmux sockets. tmux itself would create their folder.
func (m Machine) sockets() (sockets []string) {
	dir := m.Getenv("TMUX_TMPDIR")
	if dir == "" || !m.Exists(dir) {
		dir = "/tmp"
	}
	paths, _ := m.ReadDir(Join(dir, "tmux-"+strconv.Itoa(m.UID)))
	if own, _, _ := strings.Cut(m.Getenv("TMUX"), ","); own != "" {
		paths = append(paths, own)
	}
	var seen []fs.FileInfo
	for _, socket := range paths {
		info, err := m.Stat(socket)
		if err == nil && info.Mode()&fs.ModeSocket != 0 && !slices.ContainsFunc(seen, func(other fs.FileInfo) bool { return os.SameFile(info, other) }) {
			sockets, seen = append(sockets, socket), append(seen, info)
		}
	}
	return sockets
}

// tmux asks a server. A socket outlives its server, so one that is gone has no answer and is no fault.
func (h *Host) tmux(socket string, args ...string) string {
	ctx, cancel := context.WithTimeout(h.Context, h.Deadline(tmuxDeadline))
	defer cancel()
	args = append([]string{"-u", "-S", socket}, args...) // without -u, tabs become "_"
	out, err := h.RunProgram(ctx, Command{Program: "tmux", Args: args, Env: h.Env})
	switch {
	case err == nil:
		return out
	case ctx.Err() != nil:
		h.tmuxFaults.Store(socket, "it took more than "+h.Deadline(tmuxDeadline).String())
	case !strings.HasPrefix(err.Error(), "no server running") && !strings.HasPrefix(err.Error(), "can't find"): // a pane that was just closed
		h.tmuxFaults.Store(socket, err.Error())
	}
	return ""
}

// TmuxFaults says which servers have not answered so far, and why.
func (h *Host) TmuxFaults() (faults []string) {
	for socket, why := range h.tmuxFaults.Range {
		faults = append(faults, fmt.Sprintf("the tmux server at %s did not answer (%s), so its panes and their prompts are unknown", socket, why))
	}
	slices.Sort(faults)
	return faults
}

// Capture returns the text on a pane's screen.
func (h *Host) Capture(p Pane) string {
	return h.tmux(p.Socket, "capture-pane", "-p", "-J", "-t", p.ID)
}

// EachPane lists every pane with the values of these tmux variables, such as a session's options.
func (h *Host) EachPane(variables []string, visit func(p Pane, values []string)) {
	names := slices.Concat([]string{"pane_id", "pane_pid", "session_name", "window_index", "pane_index", "session_attached"},
		variables, []string{"pane_title"})
	sockets := h.sockets()
	lists, err := concurrent.Map(concurrent.Waiting, sockets, func(socket string) string {
		return h.tmux(socket, "list-panes", "-a", "-F", "#{"+strings.Join(names, "}\t#{")+"}")
	})
	if err != nil {
		h.tmuxFaults.Store(strings.Join(sockets, " or "), err.Error())
	}
	for i, list := range lists {
		for line := range strings.Lines(list) {
			f := strings.SplitN(strings.TrimSuffix(line, "\n"), "\t", len(names))
			if len(f) < len(names) {
				continue
			}
			if pid, err := strconv.Atoi(f[1]); err == nil && pid > 0 {
				visit(Pane{Socket: sockets[i], ID: f[0], PID: pid, Session: f[2], Target: f[2] + ":" + f[3] + "." + f[4],
					Attached: f[5] != "0", Title: strings.TrimSpace(f[len(f)-1])}, f[6:len(f)-1])
			}
		}
	}
}

func (h *Host) listPanes() (panes []Pane) {
	h.EachPane(nil, func(p Pane, _ []string) { panes = append(panes, p) })
	return panes
}

// PaneOfProcess finds the pane whose process is pid or its nearest ancestor.
func (h *Host) PaneOfProcess(pid int) (best Pane, found bool) {
	if pid <= 0 {
		return best, false
	}
	for _, p := range h.Panes() {
		if !h.IsAncestor(p.PID, pid) {
			continue
		}
		if !found || h.IsAncestor(best.PID, p.PID) {
			best, found = p, true
		}
	}
	return best, found
}
