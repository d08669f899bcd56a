package pi

import (
	"slices"

	"sweep/resolve/agent"
	"sweep/resolve/host"
)

// findTaggedTmux lists the tmux sessions of Gajae Code whose place of work is gone, and returns the projects of all.
func (f *teams) findTaggedTmux() (projects []string) {
	seen := map[string]bool{}
	f.EachPane([]string{"@gjc-profile", "@gjc-project", "@gjc-branch"}, func(p host.Pane, tags []string) {
		isTagged, project, branch := tags[0] == "1", tags[1], tags[2]
		if !isTagged || project == "" || seen[p.Socket+p.Session] {
			return
		}
		seen[p.Socket+p.Session], projects = true, append(projects, project)
		why := ""
		switch c := f.Git.Locate(project, ""); {
		case c.Gone:
			why = "its project " + project + " is gone"
		// The tag is the branch at launch, so a session in use may simply have switched.
		case branch != "" && c.OnDisk() && !f.Git.MayHaveWorktreeOn(c, branch) && !f.inUse(p):
			why = "no worktree of " + project + " is on its branch " + branch
		default:
			return
		}
		f.Leftovers = append(f.Leftovers, agent.Leftover{
			Kind: agent.LeftoverTmux, Name: p.Session, Why: why, Dir: project,
			Unquoted: agent.Wording{Name: p.Session, Why: why},
		})
	})
	return projects
}

// inUse reports whether a tmux session is attached, or contains a running Gajae Code.
func (f *teams) inUse(of host.Pane) bool {
	return of.Attached || slices.ContainsFunc(f.OwnProcesses(), func(p host.Program) bool {
		pane, found := f.PaneOfProcess(p.PID)
		return found && pane.Socket == of.Socket && pane.Session == of.Session
	})
}
