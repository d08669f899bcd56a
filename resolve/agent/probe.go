package agent

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"sweep/digest/event"
	"sweep/resolve/host"
	"sweep/resolve/host/proc"
)

// InstantCall is how long a call that takes no time, such as a patch, must be pending to suggest a prompt.
const InstantCall = 3 * time.Second

// Probe completes the hint of a live session from what lies outside its transcript: a pane, a log, a running process.
func (s *Session) Probe(d event.Digest) {
	f := s.finder
	if s.Live == Dead || f == nil {
		return
	}
	turnIsOlder := s.StartWasRecorded && s.StartedAfter(d.LastActivity)
	mayWait := s.Hint.Status == Blocked || !turnIsOlder
	if s.CompleteHint != nil && mayWait {
		s.CompleteHint(s, d)
	}
	s.probeDetachedCommands(d)
	if s.Source.Child {
		return
	}
	for _, shell := range f.ShellsStartedBy(s.PID) {
		dir := f.Dir(shell.PID)
		_, isBelow := f.Rel(f.RealPath(cmp.Or(s.Dir, d.Dir)), dir+"/x")
		if !s.SharedOwner || isBelow || dir == "" {
			s.Hint.Job = cmp.Or(s.Hint.Job, f.DescribeTree(shell).String())
		}
	}
}

// probeDetachedCommands looks in the process table for the commands whose end the agent never records.
func (s *Session) probeDetachedCommands(d event.Digest) {
	f := s.finder
	s.Hint.NoJobProcesses = s.Live == Alive && f.WhyProcessesHidden() == ""
	for _, job := range d.End.Jobs {
		if job.Origin.From.IsZero() {
			continue
		}
		began := func(p proc.Process) bool {
			isInTime := !p.Start.Before(job.Origin.From.Add(-host.ClockSlack)) && !p.Start.After(job.Origin.To.Add(host.ClockSlack))
			return isInTime && !f.IsAncestor(p.PID, s.PID) && !f.IsAncestor(p.PID, f.PID)
		}
		processes := slices.Concat(f.ProcessesIn(cmp.Or(s.Dir, d.Dir)), f.ProcessesIn(job.Origin.Dir))
		if i := slices.IndexFunc(processes, began); i >= 0 {
			s.Hint.Job, s.Hint.NoJobProcesses = cmp.Or(s.Hint.Job, f.DescribeTree(processes[i]).String()), false
		}
	}
}

// LogField returns the value of key=value in a log line.
func LogField(line, key string) string {
	_, rest, _ := strings.Cut(" "+line, " "+key+"=")
	if quoted, err := strconv.QuotedPrefix(rest); err == nil {
		value, _ := strconv.Unquote(quoted)
		return value
	}
	value, _, _ := strings.Cut(strings.TrimSpace(rest), " ")
	return value
}
