package pi

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"sweep/digest"
	"sweep/digest/event"
	"sweep/resolve/agent"
	"sweep/resolve/host"
)

// Spec says how the sessions of Pi are found and resumed.
func Spec() agent.Spec {
	isHelper := func(p host.Program) bool {
		return p.IsSubcommand("install remove uninstall update list config") || strings.Contains(p.Path, "subagent-runner")
	}
	return agent.Spec{
		Name: "pi", Aliases: []string{"pi-coding-agent"},
		Commands: []string{"pi", "pi-rpc"}, Paths: []string{"@earendil-works/pi-coding-agent/dist/", "@mariozechner/pi-coding-agent/dist/"},
		IsHelper: isHelper, WhyNoSession: noSession,
		Find:    findPi,
		Resume:  agent.Resumer{Programs: []string{"pi"}, Flag: "--session ", ByPath: true},
		Formats: []event.Format{digest.Pi}, CompleteFromFile: completeNamed,
	}
}

const noSession = "nothing may have been typed yet, or its sessions are kept elsewhere"

func findPi(f *agent.Finder) {
	dir := f.Folder("PI_CODING_AGENT_DIR", ".pi", "agent")
	var settings struct {
		SessionDir string `json:"sessionDir"`
	}
	if f.ReadJSON(host.Join(dir, "settings.json"), &settings) == nil && settings.SessionDir != "" {
		settings.SessionDir = f.Expand(settings.SessionDir)
	}
	c := newFinder(f, []string{dir}, cmp.Or(sessionDir(f.Machine), settings.SessionDir))
	if c == nil {
		return
	}
	// A Pi that another one started runs a subagent.
	programs := slices.DeleteFunc(f.SessionProcesses(), func(p host.Program) bool {
		isChild := slices.ContainsFunc(f.SessionProcesses(), func(other host.Program) bool { return other.PID != p.PID && f.IsAncestor(other.PID, p.PID) })
		if isChild {
			f.AccountFor(p.PID)
		}
		return isChild
	})
	for _, group := range f.ByFolder(programs) {
		group = slices.DeleteFunc(group, c.tieByTitle)
		c.guess(c.tieByStart(group), true)
	}
	c.addEnded()
	for _, s := range f.Sessions {
		s.Self = f.IsCaller(s.ID, "PI_SESSION_ID") || f.SamePath(s.Source.Path, f.Getenv("PI_SESSION_FILE"))
		if s.Self { // it runs sweep, so it is alive whatever was guessed
			s.Live = agent.Alive
		}
	}
}

// tieByTitle ties a process to the session whose name is in its terminal's title, "π - NAME - DIR".
func (f *finder) tieByTitle(p host.Program) bool {
	name, isNamed := strings.CutSuffix(strings.TrimPrefix(f.PaneTitle(p.PID), "π - "), " - "+path.Base(p.Dir))
	if !isNamed {
		return false
	}
	var sessions []*agent.Session
	for _, candidate := range f.candidates([]host.Program{p}, true) {
		facts, _ := digest.Names(candidate.Source) // one that is unreadable has no name
		candidate.Name, sessions = facts.Title, append(sessions, candidate.Session)
	}
	s := agent.SessionNamedInTitle(name, sessions)
	if s != nil {
		f.addOwned(s, p)
	}
	return s != nil
}

// tieByStart ties processes to the files that were begun as they started, and returns those left. It ties
// none unless that pairs them off beyond doubt: any other file written since may have taken over in one of them.
func (f *finder) tieByStart(group []host.Program) (left []host.Program) {
	const startUp = 15 * time.Second
	if len(group) == 0 {
		return nil
	}
	begunBy := map[int]*agent.Session{}
	for _, candidate := range f.candidates(group, false) {
		starters := slices.DeleteFunc(slices.Clone(group), func(p host.Program) bool {
			delay := candidate.Created.Sub(p.Start)
			return delay < -host.ClockSlack || delay > startUp
		})
		if len(starters) != 1 || begunBy[starters[0].PID] != nil {
			return group
		}
		begunBy[starters[0].PID] = candidate.Session
	}
	return slices.DeleteFunc(group, func(p host.Program) bool {
		if s := begunBy[p.PID]; s != nil {
			f.addOwned(s, p)
		}
		return begunBy[p.PID] != nil
	})
}
