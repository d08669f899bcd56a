package pi

import (
	"slices"

	"sweep/resolve/internal/agent"
	"sweep/resolve/internal/host"
)

// findTaggedTmux lists the tmux sessions of Gajae Code whose place of work is gone, and returns the projects of all.
func (f *teams) findTaggedTmux() (projects []string) {
	seen := map[string]bool{}
	for _, p := range f.Panes() {
		if !p.Gajae || p.Project == "" || seen[p.Socket+p.Session] {
			continue
		}
		seen[p.Socket+p.Session], projects = true, append(projects, p.Project)
		why := ""
		switch c := f.Locate(p.Project, ""); {
		case c.Gone:
			why = "its project " + p.Project + " is gone"
		// The tag is the branch at launch, so a session in use may simply have switched.
		case p.Branch != "" && c.Real() && !f.HasWorktreeOn(c, p.Branch) && !f.inUse(p):
			why = "no worktree of " + p.Project + " is on its branch " + p.Branch
		default:
			continue
		}
		f.Leftovers = append(f.Leftovers, agent.Leftover{Kind: agent.LeftoverTmux, Name: p.Session, Why: why, Dir: p.Project})
	}
	return projects
}

// inUse reports whether a tmux session is attached, or holds a running Gajae Code.
func (f *teams) inUse(of host.Pane) bool {
	return of.Attached || slices.ContainsFunc(f.Panes(), func(p host.Pane) bool {
		return p.Socket == of.Socket && p.Session == of.Session &&
			slices.ContainsFunc(f.Programs(), func(g host.Program) bool { return g.Name == "gjc" && f.IsAncestor(p.PID, g.PID) })
	})
}
