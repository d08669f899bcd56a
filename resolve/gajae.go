package resolve

import (
	"cmp"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"sweep/digest"
)

func findGajae(f *finder) {
	dirs := []string{
		f.m.folder("GJC_CODING_AGENT_DIR", cmp.Or(f.m.setting("GJC_CONFIG_DIR"), ".gjc"), "agent"),
		f.m.xdgFolder("XDG_DATA_HOME", "gjc"), f.m.xdgFolder("XDG_STATE_HOME", "gjc"),
	}
	c := newPiFinder(f, digest.Gajae, "--resume", dirs, "")
	if c == nil {
		return
	}
	programs := slices.DeleteFunc(f.running("gjc"), func(p program) bool {
		return p.isSubcommand("daemon notify sdk harness team mcp-serve state gc")
	})
	projects := map[string]bool{}
	for _, p := range programs {
		projects[f.table.Dir(p.PID)] = true
	}
	indexed := c.readPIDIndex(filepath.Join(dirs[0], "sdk", "sessions"))
	crumbs := below(dirs, "terminal-sessions")
	c.tieAll(slices.DeleteFunc(programs, func(p program) bool {
		isWorker := slices.ContainsFunc(p.args, func(arg string) bool { return strings.HasPrefix(arg, "You are worker-") })
		if isWorker && !indexed[p.PID] && !c.tieByBreadcrumb(p, crumbs) {
			c.tieByOpenFile(p) // with no transcript, its team's files still account for it
		}
		return indexed[p.PID] || isWorker
	}), crumbs)
	c.addEnded()
	for _, s := range f.Sessions {
		projects[s.Dir] = true
	}
	for _, project := range f.findTaggedTmux() {
		projects[project] = true
	}
	f.findTeams(slices.Sorted(maps.Keys(projects)))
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
func (c *piFinder) readPIDIndex(dir string) map[int]bool {
	var snapshot struct {
		Seq    int64        `json:"indexSeq"`
		Events []gajaeEvent `json:"events"`
	}
	c.unreadable(c.m.readJSON(filepath.Join(dir, "index.snapshot.json"), &snapshot))
	log, err := c.m.tail(filepath.Join(dir, "index.jsonl"), maxSmallFile)
	c.unreadable(err)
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
		if isOld := seen[key]; isOld || !isID(e.SessionID) {
			continue
		}
		if seen[key] = true; over {
			continue
		}
		s := &Session{ID: e.SessionID, By: byRegistry, Missing: noReplyYet}
		if i := slices.IndexFunc(c.files, func(t transcript) bool { return strings.HasSuffix(t.stem(), "_"+e.SessionID) }); i >= 0 {
			s = c.session(c.files[i].path, byRegistry)
		}
		s.Dir = cmp.Or(s.Dir, e.Locator.Dir, e.Locator.Repo)
		if c.own(s, e.PID, cmp.Or(e.Host, e.Process), fromMillis(e.At)); s.Live == Yes || s.Live == Unknown && e.PID > 0 {
			pids[e.PID] = true
			addPiChildren(c.m, s)
			c.add(s)
		}
	}
	return pids
}
