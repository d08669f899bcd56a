package pi

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"sweep/digest"
	"sweep/digest/event"
	"sweep/resolve/agent"
	"sweep/resolve/host"
)

func findGajae(f *agent.Finder) {
	dirs := []string{
		f.Folder("GJC_CODING_AGENT_DIR", cmp.Or(f.AgentVariable("GJC_CONFIG_DIR"), ".gjc"), "agent"),
		f.XDGFolder("XDG_DATA_HOME", "gjc"), f.XDGFolder("XDG_STATE_HOME", "gjc"),
	}
	c := newFinder(f, dirs, "")
	if c == nil {
		return
	}
	programs := f.SessionProcesses()
	projects := map[string]bool{}
	for _, p := range programs {
		projects[p.Dir] = true
	}
	indexed := c.readPIDIndex(host.Join(dirs[0], "sdk", "sessions"))
	crumbs := below(dirs, "terminal-sessions")
	c.tieAll(slices.DeleteFunc(programs, func(p host.Program) bool {
		isWorker := p.HasArgument("You are worker-")
		if isWorker {
			f.AccountFor(p.PID)
		}
		if isWorker && !indexed[p.PID] && !c.tieByBreadcrumb(p, crumbs) {
			c.tieByOpenFile(p) // with no transcript, its team's files still account for it
		}
		return indexed[p.PID] || isWorker
	}), crumbs)
	c.addEnded()
	for _, s := range f.Sessions {
		projects[s.Dir] = true
	}
	teams := &teams{f}
	for _, project := range teams.findTaggedTmux() {
		projects[project] = true
	}
	teams.findTeams(slices.Sorted(maps.Keys(projects)))
}

// A gajaeEvent is one entry of the index in which recent versions register their processes.
type gajaeEvent struct {
	Seq        int64  `json:"indexSeq"`
	Type       string `json:"type"`
	SessionID  string `json:"sessionId"`
	Generation int    `json:"endpointGeneration"`
	PID        int    `json:"pid"`
	Host       string `json:"hostIncarnation"`
	Process    string `json:"processIncarnation"`
	At         int64  `json:"ts"`
	Locator    struct {
		Dir       string `json:"cwd"`
		Repo      string `json:"repo"`
		StateRoot string `json:"stateRoot"`
	} `json:"locator"`
}

// readPIDIndex adds the sessions that the index ties to a living process, and returns those pids.
func (f *finder) readPIDIndex(dir string) map[int]bool {
	var snapshot struct {
		Seq    int64        `json:"indexSeq"`
		Events []gajaeEvent `json:"events"`
	}
	f.AddGapIfUnreadable(f.ReadJSON(host.Join(dir, "index.snapshot.json"), &snapshot))
	log, err := f.ReadLastLines(host.Join(dir, "index.jsonl"), host.MaxSmallFile)
	f.AddGapIfUnreadable(err)
	for line := range strings.Lines(log) {
		var e gajaeEvent
		if json.Unmarshal([]byte(line), &e) == nil && e.Seq > snapshot.Seq {
			snapshot.Events = append(snapshot.Events, e)
		}
	}
	type endpoint struct {
		session, root string
		generation    int
	}
	seen, pids := map[endpoint]bool{}, map[int]bool{}
	for _, e := range slices.Backward(snapshot.Events) {
		key := endpoint{e.SessionID, e.Locator.StateRoot, e.Generation}
		over := slices.Contains([]string{"host_unregistered", "session_closed", "session_deleted", "lifecycle_terminal"}, e.Type)
		if isOld := seen[key]; isOld || !agent.IsSafeID(e.SessionID) {
			continue
		}
		seen[key] = true
		if over {
			continue
		}
		s := &agent.Session{ID: e.SessionID, TiedBy: agent.ByRegistry, WhyNoTranscript: noReplyYet}
		if i := slices.IndexFunc(f.files, func(t host.Transcript) bool { return strings.HasSuffix(t.Stem(), "_"+e.SessionID) }); i >= 0 {
			s = f.session(f.files[i].Path, agent.ByRegistry)
		}
		s.Dir = cmp.Or(s.Dir, e.Locator.Dir, e.Locator.Repo)
		f.CheckOwner(s, e.PID, cmp.Or(e.Host, e.Process), host.FromMillis(e.At))
		mayRun := s.Live == agent.LivenessUnknown && e.PID > 0
		if s.Live == agent.Alive || mayRun {
			pids[e.PID] = true
			f.AccountFor(e.PID)
			f.add(s)
		}
	}
	return pids
}

// GajaeSpec says how the sessions of Gajae Code are found and resumed.
func GajaeSpec() agent.Spec {
	isHelper := func(p host.Program) bool {
		return p.IsSubcommand("daemon notify sdk harness team mcp-serve state gc") || p.HasArgument("--internal-")
	}
	return agent.Spec{
		Name: "gajae", Aliases: []string{"gjc", "gajae-code"},
		Commands: []string{"gjc"}, Paths: []string{"@gajae-code/coding-agent/"}, IsHelper: isHelper, WhyNoSession: noSession,
		Bookkeeping: []string{".gjc/_session-*/runtime/runtime-state.json"},
		Find:        findGajae,
		Resume:      agent.Resumer{Programs: []string{"gjc"}, Flag: "--resume ", ByPath: true},
		Formats:     []event.Format{digest.Gajae}, CompleteFromFile: completeNamed,
	}
}
