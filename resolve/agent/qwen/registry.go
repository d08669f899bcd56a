package qwen

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf16"

	"sweep/resolve/agent"
	"sweep/resolve/host"
	"sweep/resolve/host/proc"
)

// An entry is a file of the registry. It also contains a token, so only these fields are decoded.
type entry struct {
	PID       int    `json:"pid"`
	ProcStart string `json:"procStart"` // only on Linux, as is the next
	Namespace uint64 `json:"pidNs"`
	SessionID string `json:"sessionId"`
	Dir       string `json:"cwd"`
	Name      string `json:"name"`
	StartedAt int64  `json:"startedAt"`
	Kind      string `json:"kind"`
}

// A runtime is the file beside a chat that a terminal has opened. /clear removes it, and an exit does not.
type runtime struct {
	PID       int     `json:"pid"`
	StartedAt float64 `json:"started_at"` // in seconds
}

func runtimeFile(transcript string) string {
	return strings.TrimSuffix(transcript, ".jsonl") + ".runtime.json"
}

func (f *finder) readRegistry() {
	for _, file := range f.Entries(host.Join(f.root, "sessions")) {
		if path.Ext(file) != ".json" {
			continue
		}
		var e entry
		switch err := f.ReadJSON(file, &e); {
		case host.IsMissing(err):
		case err != nil:
			f.AddGap("", "an entry of its registry is broken: %v", err)
		case !agent.IsSafeID(e.SessionID):
			f.AddGap("", "its registry entry %s has no usable session id", file)
		default:
			f.addRegistered(e)
		}
	}
}

// addRegistered adds the session of an entry, which outlives a closed terminal and a killed process.
func (f *finder) addRegistered(e entry) {
	s := f.newSession(e.SessionID, f.transcriptOf(e))
	s.TiedBy, s.Dir, s.Name, s.DerivedName = agent.ByRegistry, e.Dir, e.Name, true
	s.SharedOwner = e.Kind != "" && e.Kind != "tui" // an editor's process, or a server
	if e.Namespace != 0 && !strings.HasSuffix(f.PIDDomain(), fmt.Sprintf("[%d]", e.Namespace)) {
		s.NotePIDOfOtherMachine()
	} else {
		f.CheckOwner(s, e.PID, e.ProcStart, host.FromMillis(e.StartedAt))
	}
	t := f.StatTranscript(s.Source.Path)
	if s.Live == agent.Dead && !f.InPeriod(t) {
		return
	}
	var opened runtime
	_ = f.ReadJSON(runtimeFile(t.Path), &opened) // only a terminal writes one
	if s.Live != agent.Dead {
		s.SetRecordedStart(host.FromMillis(e.StartedAt))
		if opened.PID == e.PID && opened.StartedAt*1000 > float64(e.StartedAt) { // it came to this session by /clear or /resume
			s.SetRecordedStart(host.FromMillis(int64(opened.StartedAt * 1000)))
		}
		f.explainLaunchers(e.PID)
	}
	if _, err := f.Stat(t.Path); host.IsMissing(err) { // it appears with the first prompt
		s.Source.Path = ""
		isServersFolder := s.SharedOwner && f.Exists(host.Parent(t.Path))
		if opened.PID == 0 && !isServersFolder {
			s.TiedBy, s.WhyNoTranscript = agent.Unresolved, "its transcript was not found; a setting or QWEN_RUNTIME_DIR may have moved it"
		}
	}
	f.Add(s)
}

func (f *finder) explainLaunchers(pid int) {
	for _, p := range f.OwnProcesses() {
		if f.IsAncestor(p.PID, pid) && !p.HasArgument("-p", "--prompt") {
			f.AccountFor(p.PID)
		}
	}
}

// transcriptOf returns where an entry's transcript is, or will be.
func (f *finder) transcriptOf(e entry) string {
	if i := slices.IndexFunc(f.chats, func(t host.Transcript) bool { return t.Stem() == e.SessionID }); i >= 0 {
		return f.chats[i].Path
	}
	var folder []byte
	for _, unit := range utf16.Encode([]rune(e.Dir)) {
		if !host.IsAlphanumeric(rune(unit)) {
			unit = '-'
		}
		folder = append(folder, byte(unit))
	}
	if f.System() == proc.Windows {
		folder = bytes.ToLower(folder)
	}
	return host.Join(f.projects, string(folder), "chats", e.SessionID+".jsonl")
}
