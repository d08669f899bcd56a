package opencode

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"sweep/digest"
	"sweep/digest/event"
	"sweep/resolve/agent"
	"sweep/resolve/host"
)

// probe looks for a permission prompt and for retries, which the database does not contain.
func (f *finder) probe(s *agent.Session, d event.Digest, project string) {
	if d.End.Turn != event.Open || d.End.Prompt.Kind != "" {
		return
	}
	for _, call := range d.End.Pending {
		switch {
		case call.Started, call.Kind == event.SubagentCall && s.Source.Format == digest.OpenCode2:
		case s.Source.Format == digest.OpenCode1 && f.asked(call):
			s.BlockOnPermission(call, "")
		case call.Kind == event.ShellCall && s.Source.Format == digest.OpenCode1,
			call.Kind == event.ShellCall && !f.spawned(call, project),
			call.Kind == event.EditCall && f.Now.Sub(call.At) > agent.InstantCall:
			s.BlockOnPermission(call, "no permission prompt was recorded, but this call has not started")
		}
		if s.Hint.Status == agent.Blocked {
			return
		}
	}
	if len(d.End.Pending) == 0 && s.Source.Format == digest.OpenCode1 {
		for _, line := range f.logged(`"stream error"`, d.LastActivity, f.Now) {
			if agent.LogField(line, "session.id") == s.ID && agent.LogField(line, "small") != "true" { // small: the request for a title
				s.Hint.Attempts, s.Hint.Error = s.Hint.Attempts+1, agent.LogField(line, "error.error")
			}
		}
	}
}

// sharedLog is the one that all processes write. It has this name in Kilo too.
const sharedLog = "opencode.log"

// logged returns the log's lines with this message within a span of time.
func (f *finder) logged(message string, from, to time.Time) (lines []string) {
	for line := range strings.Lines(f.Log(host.Join(f.data, "log", sharedLog))) {
		if strings.Contains(line, " message="+message) {
			if at := host.FromRFC3339(agent.LogField(line, "timestamp")); !at.Before(from) && !at.After(to.Add(host.ClockSlack)) {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

// asked reports whether 1.x logged a permission prompt as the call began. The line names no session.
func (f *finder) asked(call event.Call) bool {
	return len(f.logged("asking id=per_", call.At.Add(-time.Second), call.At)) > 0
}

// spawned reports whether 2.x started a command: by its log, its process, or the file for its output.
func (f *finder) spawned(call event.Call, project string) bool {
	const telling = 40 // bytes of a command, short of where escaping may differ
	start := call.Subject[:min(len(call.Subject), telling, strings.IndexAny(call.Subject+`"`, "\"\\\n\t"))]
	for _, line := range f.logged(`"spawning process"`, call.At.Add(-time.Second), f.Now) {
		if strings.Contains(agent.LogField(line, "args"), `c","`+start) {
			return true
		}
	}
	if slices.ContainsFunc(slices.Concat(f.servers, f.terminals), func(p host.Program) bool { return f.RunsCall(p.PID, call) }) {
		return true
	}
	outputs, _ := f.ReadDir(host.Join(f.data, "shell", path.Base(project)))
	return slices.ContainsFunc(outputs, func(file string) bool {
		// The name starts with the low 36 bits of its time in milliseconds.
		name := strings.TrimPrefix(path.Base(file), "sh_")
		made, err := strconv.ParseInt(name[:min(9, len(name))], 16, 64)
		delay := (made - call.At.UnixMilli()) & (1<<36 - 1)
		return err == nil && delay < host.ClockSlack.Milliseconds()
	})
}
