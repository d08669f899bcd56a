// Package copilot finds the sessions of GitHub Copilot CLI. One is live while its
// lock is held or, after a resume, while a live process's log names it.
package copilot

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"sweep/digest"
	"sweep/digest/event"
	"sweep/resolve/agent"
	"sweep/resolve/host"
)

// Spec says how the sessions of Copilot CLI are found and resumed.
func Spec() agent.Spec {
	isHelper := func(p host.Program) bool { // the last ten are of AWS's program of the same name
		return p.IsSubcommand("login logout help version update mcp plugin completion init app env svc job task pipeline storage secret deploy run") ||
			p.HasArgument("--stdio", "--server", "--headless") ||
			slices.ContainsFunc(p.Args, func(arg string) bool { return strings.HasSuffix(arg, "extension_bootstrap.mjs") })
	}
	return agent.Spec{
		Name: "copilot", Aliases: []string{"copilot-cli", "github-copilot"},
		Commands: []string{"copilot"}, Paths: []string{"/@github/copilot/"}, IsHelper: isHelper,
		WhyNoSession: "it may still be starting, or it uses another COPILOT_HOME",
		Find:         find,
		Resume:       agent.Resumer{Programs: []string{"copilot"}, Flag: "--resume=", Variable: "COPILOT_HOME"},
		Formats:      []event.Format{digest.Copilot}, CompleteFromFile: addChildren,
	}
}

type finder struct {
	*agent.Finder
	root string
	logs map[int]string // of the live processes
}

func find(f *agent.Finder) {
	c := &finder{Finder: f, root: f.Folder("COPILOT_HOME", ".copilot"), logs: map[int]string{}}
	if !f.Installed(c.root) {
		return
	}
	shown := c.readLogs()
	// A clean exit drops a session from this file. A closed terminal does not.
	var open map[string]json.RawMessage
	listErr := f.ReadJSON(host.Join(c.root, "open-sessions-state.json"), &open)
	var found []agent.Candidate
	for _, dir := range f.Entries(host.Join(c.root, "session-state")) {
		s := &agent.Session{ID: path.Base(dir), TiedBy: agent.ByFile, ConfigDir: f.MovedConfigDir()}
		if !agent.IsSafeID(s.ID) {
			continue
		}
		c.checkOwner(s, dir, shown[s.ID])
		events := f.StatTranscript(host.Join(dir, "events.jsonl"))
		if s.Live != agent.Alive && !f.InPeriod(events) {
			continue
		}
		s.Older = !events.Modified.After(f.RecentSince) // whatever lock it left
		isListKnown := listErr == nil || host.IsMissing(listErr)
		if s.Live == agent.Dead && !s.Crashed && open[s.ID] == nil && isListKnown {
			s.Hint.Status = agent.Stopped
		}
		c.describe(s, dir)
		addChildren(f, f.Add(s))
		found = append(found, agent.Candidate{Session: s, Written: events.Modified})
	}
	for _, named := range found {
		if p := shown[named.ID]; p.PID != 0 && p.PID == named.PID && p.since.IsZero() { // no log follows it, and a later session has its lock
			f.DoubtArguments(p.Program, named, slices.DeleteFunc(slices.Clone(found), func(other agent.Candidate) bool { return other.PID != p.PID }))
		}
	}
}

// A showing says that a process has a session in its foreground, and since when.
type showing struct {
	host.Program
	since time.Time
}

// readLogs finds the log of each live process, and the session that it last brought to the foreground.
func (f *finder) readLogs() map[string]showing {
	shown := map[string]showing{}
	var files []string
	if len(f.OwnProcesses()) > 0 {
		files = f.Entries(host.Join(f.root, "logs"))
	}
	for _, p := range f.OwnProcesses() {
		last := showing{Program: p}
		id := p.Flag("--resume") // if logging is off
		for _, file := range files {
			var millis int64
			var pid int
			// Logs outlive their processes, whose pids come round again.
			if _, err := fmt.Sscanf(path.Base(file), "process-%d-%d.log", &millis, &pid); err == nil && pid == p.PID && f.isLogOf(p, file, millis) {
				f.logs[p.PID] = file
			}
		}
		for line := range strings.Lines(f.Log(f.logs[p.PID])) {
			stamp, _, _ := strings.Cut(line, " ")
			if _, named, ok := strings.Cut(strings.TrimSpace(line), "] Registering foreground session: "); ok {
				id, last.since = named, host.FromRFC3339(stamp)
			} else if strings.HasSuffix(strings.TrimSpace(line), "] Unregistering foreground session: "+id) {
				id = ""
			}
		}
		shown[id] = last
	}
	return shown
}

func (f *finder) isLogOf(p host.Program, file string, begun int64) bool {
	isOpen := func(name string) bool { return path.Base(name) == path.Base(file) }
	return agent.WrittenSince(host.FromMillis(begun), p) || slices.ContainsFunc(f.OpenFiles(p.PID), isOpen)
}

// checkOwner sets a session's liveness from its lock files, or else from the process that shows it.
func (f *finder) checkOwner(s *agent.Session, dir string, shown showing) {
	f.MarkNoOwner(s)
	files, _ := f.ReadDir(dir) // reading its transcript will name any fault
	for _, file := range files {
		number, isLock := strings.CutPrefix(strings.TrimSuffix(path.Base(file), ".lock"), "inuse.")
		pid, err := strconv.Atoi(number)
		if !isLock || err != nil || s.Live == agent.Alive {
			continue
		}
		hold := strings.TrimSuffix(file, ".lock") + ".hold"
		s.TiedBy, s.WhyLiveUnknown = agent.ByLock, ""
		if f.Exists(hold) {
			f.CheckLock(s, hold)
		}
		lacksPID := s.Live == agent.Alive && s.PID == 0
		if !f.Exists(hold) || s.Live == agent.LivenessUnknown || lacksPID { // the file's name has the pid too
			f.CheckOwner(s, pid, "", f.Modified(file))
		}
	}
	if shown.PID != 0 && s.Live != agent.Alive { // a resumed session takes no lock until the next prompt
		s.SetOwner(shown.Process)
		s.TiedBy = agent.ByProcess
		s.SetRecordedStart(shown.since)
	}
	if shown.PID != 0 && shown.PID == s.PID {
		s.ViewerPID = s.PID
	}
}

// describe fills in a session's name, folder and source.
func (f *finder) describe(s *agent.Session, dir string) {
	const longestName = 60 // offline, the first prompt stands for one
	var workspace struct {
		Dir       string `yaml:"cwd"`
		Name      string `yaml:"name"`
		UserNamed bool   `yaml:"user_named"`
	}
	_ = yaml.Unmarshal([]byte(f.ReadStart(host.Join(dir, "workspace.yaml"), 64<<10)), &workspace) // the transcript has the folder too
	if workspace.UserNamed || len(workspace.Name) <= longestName {
		s.Name = workspace.Name
	}
	s.Self, s.CompleteHint = f.IsCaller(s.ID, "COPILOT_AGENT_SESSION_ID"), f.probe
	s.Source = event.Source{Format: digest.Copilot, Path: host.Join(dir, "events.jsonl")}
	if _, err := f.Stat(s.Source.Path); host.IsMissing(err) { // it appears with the first prompt
		s.Source.Path, s.Dir = "", workspace.Dir
	}
	if tasks := host.Join(dir, "session.db"); f.Exists(tasks) {
		s.Source.Store = f.Store(tasks).View
	}
	if slices.ContainsFunc(f.OwnProcesses(), func(p host.Program) bool { return p.PID == s.PID && p.HasArgument("-p", "--prompt") }) {
		s.Kind = "headless"
	}
}

// probe counts retries, which only the process's log shows. Its lines name no session.
func (f *finder) probe(s *agent.Session, d event.Digest) {
	if d.End.Turn != event.Open || len(d.End.Pending) > 0 {
		return
	}
	for line := range strings.Lines(f.Log(f.logs[s.PID])) {
		stamp, _, _ := strings.Cut(line, " ")
		if strings.Contains(line, "Model provider request failed") && !host.FromRFC3339(stamp).Before(d.LastActivity) {
			s.Hint.Attempts++
		}
	}
}

// addChildren finds the subagents, whose records lie among their parent's.
func addChildren(f *agent.Finder, s *agent.Session) {
	const searched = 32 << 20
	events, _ := f.ReadLastLines(s.Source.Path, searched) // reading the transcript will name any fault
	children := map[string]*agent.Session{}
	for line := range strings.Lines(events) {
		if !strings.Contains(line, `"subagent.`) {
			continue
		}
		fields := gjson.GetMany(line, "type", "agentId", "data.agentDescription", "data.agentDisplayName", "timestamp")
		kind, id := fields[0].Str, fields[1].Str
		if kind == "subagent.started" && id != "" && children[id] == nil {
			children[id] = s.AddChild(id, cmp.Or(fields[3].Str, fields[2].Str), s.Source.Path)
			children[id].Source.ID = id
		}
		status, isKnown := map[string]agent.Status{"subagent.started": agent.NoStatus,
			"subagent.completed": agent.Stopped, "subagent.failed": agent.Failed}[kind]
		if child := children[id]; child != nil && isKnown {
			child.Hint.Status, child.Hint.Since = status, host.FromRFC3339(fields[4].Str)
			if status == agent.NoStatus && !s.StartedAfter(child.Hint.Since) {
				child.Hint.Status = agent.Busy
			}
		}
	}
}
