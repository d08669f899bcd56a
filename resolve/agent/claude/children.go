package claude

import (
	"cmp"
	"slices"
	"strings"

	"sweep/digest"
	"sweep/digest/event"
	"sweep/resolve/agent"
	"sweep/resolve/agent/claude/screen"
	"sweep/resolve/host"
)

// addChildren adds a session's subagents, its workflows' and its in-process teammates included.
func addChildren(m *host.Host, s *agent.Session) {
	if s.Source.Path == "" {
		return
	}
	files, problems := m.FindTranscripts(host.Join(strings.TrimSuffix(s.Source.Path, ".jsonl"), "subagents"), 2, nil)
	for _, t := range files {
		id, ok := strings.CutPrefix(t.Stem(), "agent-")
		if !ok || strings.HasPrefix(id, "acompact-") || strings.HasPrefix(id, "aprompt_suggestion-") {
			continue
		}
		var meta struct {
			Description string `json:"description"`
			Finished    bool   `json:"finished"`
			TaskKind    string `json:"taskKind"`
		}
		_ = m.ReadJSON(strings.TrimSuffix(t.Path, ".jsonl")+".meta.json", &meta) // older versions write none
		child := s.AddChild(id, meta.Description, t.Path)
		switch {
		case meta.Finished:
			child.Hint.Status = agent.Stopped
		case meta.TaskKind == "in_process_teammate" && !s.StartedAfter(t.Modified):
			s.Hint.Job = aTeammate
		}
	}
	for _, err := range problems {
		s.AddChild("", "", "").WhyNoTranscript = err.Error()
	}
}

const aTeammate = "a teammate"

// foldTeammates makes children of the teammates that run as processes of their own, which have no
// registry entry. It returns the sessions that are no teammate's.
func (f *finder) foldTeammates(unregistered []*agent.Session) []*agent.Session {
	mates := slices.DeleteFunc(f.SessionProcesses(), func(p host.Program) bool { return p.Flag("--team-name") == "" || p.Flag("--agent-name") == "" })
	if len(mates) == 0 && !f.Exists(host.Join(f.root, "teams")) {
		return unregistered
	}
	unregistered = slices.DeleteFunc(slices.Clone(unregistered), func(s *agent.Session) bool {
		d, _ := digest.Peek(s.Source) // reading it again will name any fault
		if d.Parent == "" {
			return false
		}
		i := slices.IndexFunc(mates, func(p host.Program) bool {
			return p.Flag("--team-name") == d.Parent && p.Flag("--agent-name") == d.Title
		})
		var mate host.Program
		if i >= 0 {
			mate = mates[i]
			mates = slices.Delete(mates, i, i+1)
		}
		return f.addTeammate(d.Parent, d.Title, s, mate)
	})
	for _, p := range mates { // it has written nothing yet
		f.addTeammate(p.Flag("--team-name"), p.Flag("--agent-name"), &agent.Session{}, p)
	}
	return unregistered
}

// addTeammate adds a teammate to its lead, and reports false if the lead is not live. The process is zero if it has ended.
func (f *finder) addTeammate(team, name string, s *agent.Session, process host.Program) bool {
	var config struct {
		Lead string `json:"leadSessionId"`
	}
	if agent.IsSafeID(team) {
		_ = f.ReadJSON(host.Join(f.root, "teams", team, "config.json"), &config) // the process names its lead too
	}
	lead := f.ByID[cmp.Or(config.Lead, process.Flag("--parent-session-id"))]
	if lead == nil || lead.ID == "" || lead.Live == agent.Dead {
		if process.PID != 0 && s.ID != "" { // it outlived its lead
			s.SetOwner(process.Process)
			s.TiedBy, s.Kind, s.Source.Child = agent.ByProcess, "worker", true
		}
		return false
	}
	child := lead.AddChild(s.ID, name, s.Source.Path)
	child.Source.Dir = process.Dir
	if process.PID == 0 {
		f.MarkNoOwner(child)
		return true
	}
	child.SetOwner(process.Process)
	child.StartWasRecorded, child.CompleteHint = false, f.readTeammatePane
	f.AccountFor(process.PID)
	lead.Hint.Job = aTeammate
	if lead.Hint.Status == agent.Busy { // it stays so while a teammate lives, even an idle one
		lead.Hint.Status = agent.NoStatus
	}
	return true
}

// readTeammatePane looks for a prompt on a teammate's screen, for no registry entry would report one.
func (f *finder) readTeammatePane(s *agent.Session, d event.Digest) {
	if pane, ok := f.PaneOf(s); ok && d.End.Turn == event.Open {
		if wait := screen.Read(f.Capture(pane)); wait.Kind != "" {
			s.Hint.Status, s.Hint.Wait = agent.Blocked, wait
		}
	}
}
