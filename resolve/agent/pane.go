package agent

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"sweep/resolve/host"
)

// PaneOf finds the pane that shows a session: the one in which its viewer runs, or else its own process.
// It finds none for a session whose process owns other sessions too, or is one of several that may own it.
func (f *Finder) PaneOf(s *Session) (host.Pane, bool) {
	switch {
	case s.Live != Alive:
	case s.ViewerPID != 0:
		return f.PaneOfProcess(s.ViewerPID)
	case s.hasOwnProcess():
		p, found := f.PaneOfProcess(s.PID)
		if found && (s.PaneID == "" || s.PaneID == p.ID) {
			return p, true
		}
	}
	return host.Pane{}, false
}

// hasOwnProcess reports whether one process is known to show a session. A guess does if it is the only one in the folder of a lone process.
func (s *Session) hasOwnProcess() bool {
	return !s.SharedOwner && (s.WhyUncertain == "" || s.TiedBy == ByProcess)
}

// PaneName names the pane that shows a session, and its server unless that is the default one.
func (f *Finder) PaneName(s *Session) (target, server string) {
	p, ok := f.PaneOf(s)
	if ok && path.Base(p.Socket) != "default" {
		server = path.Base(p.Socket)
	}
	return p.Target, server
}

// Whereabouts say how to get to a live session. It has only what is known.
type Whereabouts struct {
	PID          int
	Pane, Server string // in tmux; the server is named unless it is the default one
	TTY, App     string
	Attach       string // the command that opens a background session
}

// WhereaboutsOf finds a session's process, pane and terminal. As with a pane, a terminal is given only for a process that is known to show the session.
func (f *Finder) WhereaboutsOf(s *Session) (found Whereabouts) {
	if s.Live != Dead && s.AttachID != "" {
		found.Attach = f.completeCommand(s, f.Spec.Resume.Programs[0]+" "+f.Spec.Resume.Attach, s.AttachID, "")
	}
	if s.Live != Alive {
		return found
	}
	found.PID = cmp.Or(s.ViewerPID, s.PID)
	found.Pane, found.Server = f.PaneName(s)
	if s.ViewerPID != 0 || s.hasOwnProcess() {
		found.TTY, found.App = strings.TrimPrefix(f.Terminal(found.PID), "/dev/"), f.AppOfProcess(found.PID)
	}
	return found
}

// PaneTitle returns the title of the pane that a process runs in, or nothing. A title outlives the program
// that set it, so it is looked up by a live pid, and not at all if another of the agent's processes shares the pane.
func (f *Finder) PaneTitle(pid int) string {
	pane, found := f.PaneOfProcess(pid)
	isShared := slices.ContainsFunc(f.SessionProcesses(), func(other host.Program) bool {
		return other.PID != pid && f.IsAncestor(pane.PID, other.PID) && !f.IsAncestor(pid, other.PID)
	})
	if !found || isShared {
		return ""
	}
	return pane.Title
}

// SessionNamedInTitle returns the one session that has the name shown in a title, where a long name ends in an ellipsis.
func SessionNamedInTitle(shown string, sessions []*Session) *Session {
	start := strings.TrimSuffix(strings.TrimSuffix(shown, "..."), "…")
	named := slices.DeleteFunc(slices.Clone(sessions), func(s *Session) bool {
		isItsStart := start != shown && strings.HasPrefix(s.Name, start)
		return s.Name != shown && !isItsStart
	})
	if start == "" || len(named) != 1 {
		return nil
	}
	return named[0]
}
