package pi

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"sweep/resolve/agent"
	"sweep/resolve/host"
)

// teams finds what Gajae Code's teams and tmux sessions have left behind.
type teams struct{ *agent.Finder }

// A team is the files that "gjc team" keeps for a leader and its workers.
type team struct {
	dir, project string
	Name         string `json:"team_name"`
	SessionID    string `json:"gjc_session_id"`
	DryRun       bool   `json:"dry_run"`
	Leader       struct {
		SessionID string `json:"session_id"`
		Dir       string `json:"cwd"`
	} `json:"leader"`
}

// A worker is what one worker's heartbeat, lifecycle and status files say together.
type worker struct {
	PID       int    `json:"pid"`
	LastTurn  string `json:"last_turn_at"`
	Updated   string `json:"updated_at"`
	Lifecycle string `json:"lifecycle_state"`
	State     string `json:"state"`
}

func (f *teams) findTeams(projects []string) {
	var roots []string
	if f.AgentVariable("GJC_TEAM_STATE_ROOT") != "" {
		roots = append(roots, f.Folder("GJC_TEAM_STATE_ROOT"))
	}
	for _, project := range projects {
		if !host.IsAbs(project) {
			continue
		}
		roots = append(roots, host.Join(project, ".gjc", "state", "team"))
		for _, dir := range f.Entries(host.Join(project, ".gjc")) {
			if strings.HasPrefix(path.Base(dir), "_session-") {
				roots = append(roots, host.Join(dir, "state", "team"))
			}
		}
	}
	registry := host.Join(cmp.Or(f.Getenv("TMPDIR"), "/tmp"), "gjch"+strconv.Itoa(f.UID), "harness-roots")
	for _, name := range f.Entries(cmp.Or(f.AgentVariable("GJC_HARNESS_ROOT_REGISTRY_DIR"), registry)) {
		var file struct {
			Roots []struct {
				Root string `json:"root"`
			} `json:"roots"`
		}
		if strings.HasSuffix(name, ".json") {
			f.AddGapIfUnreadable(f.ReadJSON(name, &file))
		}
		for _, r := range file.Roots {
			roots = append(roots, host.Join(host.Parent(r.Root), "team"))
		}
	}
	slices.Sort(roots)
	for _, root := range slices.Compact(roots) {
		for _, dir := range f.entries(root) {
			f.readTeam(dir)
		}
	}
}

func (f *teams) readTeam(dir string) {
	t := team{dir: dir}
	workers := f.entries(host.Join(dir, "workers"))
	if err := f.ReadJSON(host.Join(dir, "config.json"), &t); len(workers) == 0 || t.DryRun {
		return
	} else if err != nil && !host.IsMissing(err) {
		f.addGap(path.Base(dir), "a team's configuration is malformed", err)
	}
	t.Name = cmp.Or(t.Name, path.Base(dir))
	t.project, _, _ = strings.Cut(dir, "/"+".gjc"+"/")
	for _, name := range workers {
		f.readWorker(t, name)
	}
}

func (f *teams) readWorker(t team, dir string) {
	id := path.Base(dir)
	name := t.Name + "/" + id
	var beat, life, status worker
	claims := f.claims(t, id)
	for _, err := range []error{f.ReadJSON(host.Join(dir, "heartbeat.json"), &beat), f.ReadJSON(host.Join(dir, "lifecycle.json"), &life)} {
		if err != nil && !host.IsMissing(err) {
			f.addGap(name, "a team worker's state is malformed, so whether it runs is unknown", err)
			return
		}
	}
	_ = f.ReadJSON(host.Join(dir, "status.json"), &status) // optional

	// A worker is dead only if it has a pid and every pid is provably gone.
	owner := &agent.Session{Live: agent.Dead}
	var gone []string
	for _, w := range []worker{beat, life} {
		if s := new(agent.Session); w.PID > 0 {
			if f.CheckOwner(s, w.PID, "", cmp.Or(host.FromRFC3339(w.LastTurn), host.FromRFC3339(w.Updated))); s.Outranks(owner) {
				owner = s
			}
			gone = append(gone, strconv.Itoa(w.PID))
		}
	}
	finished := life.Lifecycle == "stopped" || life.Lifecycle == "failed"
	why := ""
	switch {
	case owner.Live == agent.Alive:
		owner.Hint.Since = host.FromRFC3339(beat.LastTurn)
		f.foldWorker(t, id, owner, status.State)
		return
	case owner.Live == agent.LivenessUnknown:
		f.AddGap(name, "whether this team worker runs is unknown: %s", owner.WhyLiveUnknown)
		return
	case finished && claims == "":
		return
	case len(gone) > 0:
		why = fmt.Sprintf("dead: its process (pid %s) is gone", strings.Join(slices.Compact(gone), ", "))
	case finished:
		why = "it has " + life.Lifecycle
	default:
		why = "unknown: it never recorded a pid, so it may or may not be running"
	}
	unquoted := agent.Wording{Name: id, Why: why}
	if claims != "" {
		unquoted.Why += "; it still claims a task"
		why += "; it still claims " + claims
	}
	f.Leftovers = append(f.Leftovers, agent.Leftover{Kind: agent.LeftoverWorker, Name: name,
		Why: why, Unquoted: unquoted, Dir: cmp.Or(t.Leader.Dir, t.project)})
}

// claims names the unfinished tasks that a worker has claimed. A claim's token is never decoded.
func (f *teams) claims(t team, worker string) string {
	type claim struct {
		Owner string `json:"owner"`
	}
	var owned []string
	for _, name := range f.entries(host.Join(t.dir, "tasks")) {
		var task struct {
			Subject  string `json:"subject"`
			Title    string `json:"title"`
			Status   string `json:"status"`
			Assignee string `json:"assignee"`
			Claim    claim  `json:"claim"`
		}
		id, isJSON := strings.CutSuffix(path.Base(name), ".json")
		if !isJSON || strings.HasSuffix(id, ".evidence") {
			continue
		}
		if err := f.ReadJSON(name, &task); err != nil {
			f.addGap(t.Name, "a team's task is malformed", err)
		}
		if task.Claim.Owner == "" {
			_ = f.ReadJSON(host.Join(t.dir, "claims", id+".json"), &task.Claim) // there is none for most
		}
		if cmp.Or(task.Claim.Owner, task.Assignee) == worker && !strings.HasPrefix(task.Status, "complete") && task.Status != "failed" {
			owned = append(owned, fmt.Sprintf("%s (%s)", id, cmp.Or(task.Subject, task.Title, "no subject")))
		}
	}
	return strings.Join(owned, ", ")
}

// foldWorker makes a living worker a child of its team's leader, if the leader lives.
func (f *teams) foldWorker(t team, id string, w *agent.Session, state string) {
	i := slices.IndexFunc(f.Sessions, func(s *agent.Session) bool {
		named := cmp.Or(t.Leader.SessionID, t.SessionID)
		isInItsFolder := named == "" && s.Dir == t.Leader.Dir
		isLeader := s.ID == named || strings.Contains(t.dir, "_session-"+s.ID) || isInItsFolder
		return isLeader && s.Live != agent.Dead && s.PID != w.PID
	})
	own := slices.IndexFunc(f.Sessions, func(s *agent.Session) bool { return s.PID == w.PID })
	switch {
	case i < 0 && own < 0:
		f.AddGap(t.Name+"/"+id, "a team worker is running (pid %d), but neither its transcript nor its leader was found", w.PID)
	case i < 0:
		f.Sessions[own].Kind, f.Sessions[own].Name = "worker", cmp.Or(f.Sessions[own].Name, t.Name+"/"+id)
	default:
		child := f.Sessions[i].AddChild(t.Name+"."+id, id, "")
		child.Started, child.PID, child.Hint = w.Started, w.PID, w.Hint
		child.Hint.Status = agent.Idle
		if state == "working" || state == "draining" {
			child.Hint.Status = agent.Busy
		}
		if own >= 0 && f.Sessions[own].Source.Path != "" {
			child.ID, child.Source.Path, child.Source.Dir, child.Hint = f.Sessions[own].ID, f.Sessions[own].Source.Path, f.Sessions[own].Dir, agent.Hint{}
		}
		if own >= 0 {
			f.Sessions = slices.Delete(f.Sessions, own, own+1)
		}
	}
}

// addGap notes a fault in a team's files. A team and its folder are named after its task, so the name and the error are quotes.
func (f *teams) addGap(name, why string, err error) {
	f.AddWordedGap(agent.Gap{Name: name, Why: fmt.Sprintf("%s: %v", why, err), Unquoted: agent.Wording{Why: why}})
}

// entries lists a folder of a team.
func (f *teams) entries(dir string) []string {
	paths, err := f.ReadDir(dir)
	if err != nil {
		f.addGap("", "a team's folder could not be read", err)
	}
	return paths
}
