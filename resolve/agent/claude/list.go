package claude

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"sweep/digest"
	"sweep/digest/event"
	"sweep/resolve/agent"
	"sweep/resolve/agentlist"
	"sweep/resolve/concurrent"
	"sweep/resolve/host"
)

// applyList makes the list's rows the sessions to report. Each row ends as a session, with or without a transcript.
func (f *finder) applyList(list agentlist.List) {
	for _, s := range f.Sessions {
		s.Unlisted = true
	}
	for _, p := range f.SessionProcesses() { // the list says which sessions count
		f.AccountFor(p.PID)
	}
	if self := list.Self; self.Name != "" {
		s := cmp.Or(f.byRefOrID(self), f.byName(self))
		if i := slices.IndexFunc(f.Sessions, func(s *agent.Session) bool { return s.Self }); s == nil && i >= 0 {
			s = f.Sessions[i]
		} else if s == nil {
			s = f.Add(&agent.Session{Name: self.Name, Ref: self.Ref, Live: agent.Alive,
				TiedBy: agent.Unresolved, WhyNoTranscript: "the list's caller has no registry entry here"})
		}
		s.Self, s.Unlisted = true, false
	}
	// Exact matches go first, so that a name cannot take another row's session.
	rows := slices.DeleteFunc(slices.Clone(list.Rows), func(row agentlist.Row) bool { return f.claim(f.byRefOrID(row), row) })
	titles := sync.OnceValue(f.indexTitles)
	for _, row := range rows {
		if !f.claim(f.byName(row), row) && !f.claim(f.byTranscript(row, titles), row) {
			f.claim(f.Add(&agent.Session{ID: row.SessionID, Dir: row.Dir, TiedBy: agent.Unresolved, WhyNoTranscript: whyUnresolved(row)}), row)
		}
	}
	if list.Missing > 0 {
		f.AddGap("", "%d of the list's sessions are cut off or unreadable; pass every page of it", list.Missing)
	}
}

// claim ties a session to its row. For one that no registry entry speaks for, the row does.
func (f *finder) claim(s *agent.Session, row agentlist.Row) bool {
	if s == nil {
		return false
	}
	s.Listed, s.Unlisted = true, false
	if s.TiedBy == agent.ByRegistry || s.Live == agent.Alive || s.Hint.Status != agent.NoStatus {
		return true
	}
	s.Name, s.Ref, s.Kind, s.Dir = row.Name, row.Ref, kindOf(row.Kind), cmp.Or(s.Dir, row.Dir)
	s.WhyLiveUnknown, s.Crashed = "", false
	s.Live, s.Hint = agent.Alive, hintOf(row.Status, row.WaitingFor)
	switch {
	case s.Hint.Status == agent.Offline:
		s.Live = agent.LivenessUnknown
	case row.JobState != "" && row.PID == 0:
		s.Live, s.Hint.Status = agent.Dead, agent.Stopped
	case row.PID != 0:
		if _, err := f.Process(row.PID); err != nil {
			s.Live, s.WhyLiveUnknown = agent.LivenessUnknown, "the list names a pid that is not seen here"
		}
	}
	return true
}

func (f *finder) byRefOrID(row agentlist.Row) *agent.Session {
	for _, s := range f.Sessions {
		hasID := row.SessionID != "" && s.ID == row.SessionID
		if hasID || s.HasRef(row.Ref) {
			if s.TiedBy == agent.ByFile {
				s.TiedBy = agent.BySessionID
			}
			return s
		}
	}
	return nil
}

// byName finds the registry entry of a row that has no session id.
func (f *finder) byName(row agentlist.Row) *agent.Session {
	if row.SessionID != "" || row.Status == "offline" || row.Kind == "cloud" {
		return nil
	}
	var best *agent.Session
	count := 0
	for _, s := range f.Sessions {
		if s.Unlisted && s.TiedBy != agent.ByFile && sameName(s.Name, row.Name) {
			if s.Live != agent.Dead {
				count++
			}
			if best == nil || s.Outranks(best) {
				best = s
			}
		}
	}
	if count > 1 {
		best.WhyUncertain = fmt.Sprintf("%d registry entries have this name, and none has its ref", count)
	}
	return best
}

// sameName allows for the spaces that pasting collapses.
func sameName(a, b string) bool { return a != "" && slices.Equal(strings.Fields(a), strings.Fields(b)) }

// byTranscript takes the steps that follow the registry: session id, title, worktree folder.
func (f *finder) byTranscript(row agentlist.Row, titles func() []titled) *agent.Session {
	if row.SessionID != "" {
		return f.adopt([]string{row.SessionID}, agent.BySessionID, "")
	}
	if row.Kind == "cloud" {
		return nil
	}
	var named, inFolder []string
	for _, t := range titles() {
		if s := f.ByID[t.Stem()]; s != nil && !s.Unlisted {
			continue // another row's
		}
		if slices.ContainsFunc(t.names, func(name string) bool { return sameName(name, row.Name) }) {
			named = append(named, t.Stem())
		}
		if isBridgeFolder(row.Name, path.Base(host.Parent(t.Path))) {
			inFolder = append(inFolder, t.Stem())
		}
	}
	if s := f.adopt(named, agent.ByTitle, "have this title"); s != nil {
		return s
	}
	return f.adopt(inFolder, agent.ByWorktreeFolder, "are in its worktree's folder")
}

// adopt returns the session of the most recently active of these transcripts.
func (f *finder) adopt(ids []string, by agent.TieMethod, because string) *agent.Session {
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	var newest *agent.Session
	var newestDigest event.Digest
	for _, id := range ids {
		if s := (&agent.Session{ID: id, Live: agent.Dead}); f.attach(s) {
			if d, _ := digest.Peek(s.Source); newest == nil || d.LastActivity.After(newestDigest.LastActivity) {
				newest, newestDigest = s, d
			}
		}
	}
	if newest == nil {
		return nil
	}
	s := f.ByID[newest.ID]
	if s == nil {
		s = f.Add(newest)
	}
	if s.Live != agent.Alive {
		s.TiedBy = by
	}
	if len(ids) > 1 {
		s.WhyUncertain = fmt.Sprintf("%d transcripts %s; this is the newest", len(ids), because)
	}
	return s
}

type titled struct {
	host.Transcript
	names []string
	err   error // why they could not be read
}

// indexTitles reads every transcript's own current names. Text that merely mentions a name is not looked at.
func (f *finder) indexTitles() []titled {
	all, fault := concurrent.Map(concurrent.Computing(), f.transcripts(), func(t host.Transcript) titled {
		facts, err := digest.Names(f.source(t.Path))
		return titled{Transcript: t, names: facts.Names, err: err}
	})
	for _, t := range all {
		fault = cmp.Or(fault, t.err)
	}
	if fault != nil {
		f.AddGap("", "not every transcript could be searched for the listed names: %v", fault)
	}
	return all
}

// isBridgeFolder matches "bridge-cse-<id>-<suffix>" with the project folder of the worktree "bridge-cse_<Id>".
func isBridgeFolder(name, folder string) bool {
	squash := func(s string) string {
		return strings.Join(strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !host.IsAlphanumeric(r) }), "")
	}
	const prefix = "bridgecse"
	stem := squash(name[:max(0, strings.LastIndex(name, "-"))])
	if stem == prefix { // no suffix
		stem = squash(name)
	}
	return strings.HasPrefix(stem, prefix) && len(stem) > len(prefix) && strings.HasSuffix(squash(folder), stem)
}

func whyUnresolved(row agentlist.Row) string {
	switch {
	case row.Status == "offline":
		return "Remote Control session whose host is offline; its transcript is not on this machine"
	case row.Kind == "cloud":
		return "cloud session; its transcript is not on this machine"
	case kindOf(row.Kind) == "remote":
		return "Remote Control session on another host; run sweep there and --merge its report"
	}
	return "no transcript for this Unix user; other users' sessions on this host are out of scope"
}
