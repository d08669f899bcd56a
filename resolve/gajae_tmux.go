package resolve

import "slices"

// findTaggedTmux lists the tmux sessions of Gajae Code whose place of work is gone, and returns the projects of all.
func (f *finder) findTaggedTmux() (projects []string) {
	seen := map[string]bool{}
	for _, p := range f.panes() {
		if !p.gajae || p.project == "" || seen[p.socket+p.session] {
			continue
		}
		seen[p.socket+p.session], projects = true, append(projects, p.project)
		why := ""
		switch c := f.Locate(p.project, ""); {
		case c.Gone:
			why = "its project " + p.project + " is gone"
		// The tag is the branch at launch, so a session in use may simply have switched.
		case p.branch != "" && c.Real() && !f.m.hasWorktreeOn(c, p.branch) && !f.inUse(p):
			why = "no worktree of " + p.project + " is on its branch " + p.branch
		default:
			continue
		}
		f.Leftovers = append(f.Leftovers, Leftover{Kind: leftoverTmux, Name: p.session, Why: why, Dir: p.project})
	}
	return projects
}

// inUse reports whether a tmux session is attached, or holds a running Gajae Code.
func (f *finder) inUse(of tmuxPane) bool {
	return of.attached || slices.ContainsFunc(f.panes(), func(p tmuxPane) bool {
		return p.socket == of.socket && p.session == of.session &&
			slices.ContainsFunc(f.programs(), func(g program) bool { return g.name == "gjc" && f.isAncestor(p.pid, g.PID) })
	})
}
