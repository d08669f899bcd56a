package agent

import (
	"cmp"
	"path/filepath"

	"sweep/resolve/internal/host"
)

// PaneOf finds the pane whose process is the session's or its nearest ancestor.
func (s *Finder) PaneOf(session *Session) (best host.Pane, found bool) {
	if session.Live != Yes || session.PID == 0 || session.SharedOwner {
		return best, false
	}
	for _, p := range s.Panes() {
		if p.PID > 0 && cmp.Or(session.PaneID, p.ID) == p.ID && s.IsAncestor(p.PID, session.PID) && (!found || s.IsAncestor(best.PID, p.PID)) {
			best, found = p, true
		}
	}
	return best, found
}

// PaneName names the tmux pane that shows a session, and its server unless that is the default one.
func (s *Finder) PaneName(session *Session) (target, server string) {
	p, ok := s.PaneOf(session)
	if ok && filepath.Base(p.Socket) != "default" {
		server = filepath.Base(p.Socket)
	}
	return p.Target, server
}
