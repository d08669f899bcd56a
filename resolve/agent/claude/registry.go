package claude

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"sweep/digest/event"
	"sweep/resolve/agent"
	"sweep/resolve/host"
)

// A registryEntry is sessions/<pid>.json.
type registryEntry struct {
	PID         int             `json:"pid"`
	SessionID   string          `json:"sessionId"`
	Dir         string          `json:"cwd"`
	Version     string          `json:"version"`
	StartedAt   int64           `json:"startedAt"`
	ProcStart   json.RawMessage `json:"procStart"`
	ProcStartFt json.RawMessage `json:"procStartFt"`
	PIDDomain   string          `json:"pidDomain"`
	Kind        string          `json:"kind"`
	Entrypoint  string          `json:"entrypoint"`
	Spare       bool            `json:"spare"` // a worker that is kept ready
	Tmux        string          `json:"tmux"`
	Socket      string          `json:"messagingSocketPath"`
	Name        string          `json:"name"`
	NameSource  string          `json:"nameSource"`
	Status      string          `json:"status"`
	WaitingFor  string          `json:"waitingFor"`
	ParkedJob   string          `json:"parkedJobId"`
	JobID       string          `json:"jobId"`
	StatusAt    int64           `json:"statusUpdatedAt"`
	UpdatedAt   int64           `json:"updatedAt"`
	PromptedAt  int64           `json:"promptedAt"`
}

// missesClears reports whether the entry may be of a version that keeps the old session id after /clear.
func (e registryEntry) missesClears() bool {
	var major, minor, patch int
	if _, err := fmt.Sscanf(e.Version, "%d.%d.%d", &major, &minor, &patch); err != nil {
		return e.Status == "" // the earliest entries have neither
	}
	return slices.Compare([]int{major, minor, patch}, []int{2, 1, 150}) < 0
}

// readRegistry adds a session for each entry, and returns the entries that name one.
func (f *finder) readRegistry() (entries []registryEntry) {
	for _, file := range f.Entries(host.Join(f.root, "sessions")) {
		// Nothing else in this folder is opened: the files beside these contain keys.
		stem, isJSON := strings.CutSuffix(path.Base(file), ".json")
		pid, err := strconv.ParseUint(stem, 10, 31)
		if !isJSON || err != nil {
			continue
		}
		var e registryEntry
		if err = f.ReadJSON(file, &e); err != nil && !host.IsMissing(err) { // it is rewritten in place
			time.Sleep(2 * time.Millisecond)
			err = f.ReadJSON(file, &e)
		}
		e.PID, e.Dir = int(pid), host.Clean(e.Dir)
		switch {
		case host.IsMissing(err):
		case e.Kind == "daemon" || e.Kind == "daemon-worker" || e.Spare:
			f.AccountFor(f.fromEntry(e).PID)
		case err != nil:
			f.addBroken(e, "its registry entry is broken: "+err.Error())
		case !agent.IsSafeID(e.SessionID):
			f.addBroken(e, "its registry entry "+file+" has no usable session id")
		default:
			f.addRegistered(e)
			entries = append(entries, e)
		}
	}
	return entries
}

func (f *finder) fromEntry(e registryEntry) *agent.Session {
	s := &agent.Session{Name: e.Name, Dir: e.Dir, Kind: kindOf(e.Kind), TiedBy: agent.ByRegistry}
	s.DerivedName = e.NameSource == "derived"
	switch {
	case s.Kind != "interactive":
	case e.Entrypoint == "sdk-cli":
		s.Kind = "headless"
	case strings.HasPrefix(e.Entrypoint, "sdk"):
		s.Kind = "" // only its transcript tells an editor's thread from a program's run
	}
	if e.Socket != "" {
		sum := sha256.Sum256([]byte("session:" + e.Socket))
		s.Ref = hex.EncodeToString(sum[:3])
	}
	f.checkEntry(s, e)
	if i := strings.LastIndex(e.Tmux, ".%"); i >= 0 {
		s.PaneID = e.Tmux[i+1:]
	}
	// A background session inherits a pane that shows something else.
	s.SharedOwner = s.Kind == "background"
	if s.Kind == "background" && agent.IsSafeID(e.JobID) {
		s.AttachID = e.JobID
	}
	if s.Kind == "interactive" {
		s.CompleteHint = f.readPane
	}
	return s
}

// checkEntry sets a session's liveness and hint. An entry outlives a killed process.
func (f *finder) checkEntry(s *agent.Session, e registryEntry) {
	stamp := e.ProcStartFt
	if stamp == nil {
		stamp = e.ProcStart
	}
	if e.PIDDomain != "" && !strings.EqualFold(e.PIDDomain, f.PIDDomain()) {
		s.NotePIDOfOtherMachine()
	} else {
		f.CheckOwner(s, e.PID, strings.Trim(string(stamp), `"`), host.FromMillis(e.StartedAt))
	}
	s.Hint = hintOf(e.Status, e.WaitingFor)
	if s.Live == agent.Dead {
		s.Hint.Status = agent.NoStatus
		return
	}
	f.AccountFor(e.PID)
	s.SetRecordedStart(host.FromMillis(e.StartedAt))
	s.Hint.Since = host.FromMillis(max(cmp.Or(e.StatusAt, e.UpdatedAt), e.StartedAt))
	s.Self = s.Live == agent.Alive && f.IsCaller(strconv.Itoa(e.PID), "CLAUDE_PID")
}

func (f *finder) addBroken(e registryEntry, why string) {
	s := f.fromEntry(e)
	s.Name = cmp.Or(s.Name, "pid "+strconv.Itoa(e.PID))
	if s.Live == agent.Dead {
		f.AddGap(s.Name, "%s; its process is gone", why)
		return
	}
	s.TiedBy, s.WhyNoTranscript, s.Dir = agent.Unresolved, why, cmp.Or(s.Dir, f.Dir(e.PID))
	f.Add(s)
}

func (f *finder) addRegistered(e registryEntry) {
	s := f.fromEntry(e)
	s.ID = e.SessionID
	found := f.attach(s)
	// The file appears with the first message.
	isAtPrompt := s.Hint.Status == agent.Blocked && s.Hint.Wait.Kind != event.Dialog
	s.PromptSent = e.PromptedAt != 0 || s.Hint.Status == agent.Busy || isAtPrompt
	if !s.PromptSent && !found && s.Live != agent.Dead {
		s.PromptSent = f.isInHistory(s.ID)
	}
	switch {
	case s.Live != agent.Dead && e.Status != "" && s.Hint.Status == agent.NoStatus:
		s.WhyNoTranscript = "its registry entry has a status that sweep does not know (agent version " + cmp.Or(e.Version, "not recorded") + ")"
	case found:
	case s.Live == agent.Dead:
		if s.PromptSent && host.FromMillis(max(e.PromptedAt, e.UpdatedAt)).After(f.RecentSince) {
			f.AddGap(s.Name, "its process is gone, and its transcript was not found")
		}
		return
	case f.incomplete:
		s.TiedBy, s.WhyNoTranscript = agent.Unresolved, "its transcript was not found, but not every project folder could be read"
	case s.PromptSent:
		s.TiedBy, s.WhyNoTranscript = agent.Unresolved, "no transcript with its session id is under "+host.Join(f.root, "projects")
	}
	f.Add(s)
}

func kindOf(kind string) string {
	switch kind {
	case "bg":
		return "background"
	case "remote control":
		return "remote"
	case "":
		return "interactive"
	}
	return kind
}

func hintOf(status, waitingFor string) agent.Hint {
	statuses := map[string]agent.Status{
		"busy": agent.Busy, "running": agent.Busy, "idle": agent.Idle, "shell": agent.IdleWithShell, "waiting": agent.Blocked, "offline": agent.Offline,
	}
	h := agent.Hint{Status: statuses[status]}
	switch {
	case h.Status != agent.Blocked:
	case waitingFor == "input needed":
		h.Wait.Kind = event.Question
	case waitingFor == "dialog open":
		h.Wait.Kind = event.Dialog
	default: // "permission prompt" also stands for a plan and, in older versions, a question
		h.Wait.Kind, h.WaitKindUnknown = event.Permission, true
	}
	return h
}
