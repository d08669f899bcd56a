package resolve

import (
	"cmp"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"sweep/digest"
	"sweep/resolve/internal/agentlist"
)

// applyList makes the list's rows the sessions to report. Each row ends as a session, with or without a transcript.
func (c *claudeFinder) applyList(list agentlist.List) {
	for _, s := range c.Sessions {
		s.Unlisted = true
	}
	if self := list.Self; self.Name != "" {
		s := cmp.Or(c.byRefOrID(self), c.byName(self))
		if i := slices.IndexFunc(c.Sessions, func(s *Session) bool { return s.Self }); s == nil && i >= 0 {
			s = c.Sessions[i]
		} else if s == nil {
			s = c.add(&Session{Name: self.Name, Ref: self.Ref, Live: Yes, By: Unresolved, Missing: "the list's caller has no registry entry here"})
		}
		s.Self, s.Unlisted = true, false
	}
	// Exact matches go first, so that a name cannot take another row's session.
	rows := slices.DeleteFunc(slices.Clone(list.Rows), func(row agentlist.Row) bool { return c.claim(c.byRefOrID(row), row) })
	titles := sync.OnceValue(c.indexTitles)
	for _, row := range rows {
		if !c.claim(c.byName(row), row) && !c.claim(c.byTranscript(row, titles), row) {
			c.claim(c.add(&Session{ID: row.SessionID, Dir: row.Dir, By: Unresolved, Missing: whyUnresolved(row)}), row)
		}
	}
	if list.Missing > 0 {
		c.gap("", "%d of the list's sessions are cut off or unreadable; pass every page of it", list.Missing)
	}
}

// claim ties a session to its row. For one that no registry entry speaks for, the row does.
func (c *claudeFinder) claim(s *Session, row agentlist.Row) bool {
	if s == nil {
		return false
	}
	s.Listed, s.Unlisted = true, false
	if s.By == byRegistry || s.Live == Yes || s.Hint.Status != NoStatus {
		return true
	}
	s.Name, s.Ref, s.Kind, s.Dir = row.Name, row.Ref, claudeKind(row.Kind), cmp.Or(s.Dir, row.Dir)
	s.Live, s.Hint = Yes, claudeHint(row.Status, row.WaitingFor)
	switch {
	case s.Hint.Status == Offline:
		s.Live = Unknown
	case row.JobState != "" && row.PID == 0:
		s.Live, s.Hint.Status = No, Stopped
	case row.PID != 0:
		if _, err := c.table.Get(row.PID); err != nil {
			s.Live, s.doubt = Unknown, "the list names a pid that is not seen here"
		}
	}
	return true
}

func (c *claudeFinder) byRefOrID(row agentlist.Row) *Session {
	for _, s := range c.Sessions {
		if s.HasRef(row.Ref) || row.SessionID != "" && s.ID == row.SessionID {
			if s.By == byFile {
				s.By = bySessionID
			}
			return s
		}
	}
	return nil
}

// byName finds the registry entry of a row that has no session id.
func (c *claudeFinder) byName(row agentlist.Row) *Session {
	if row.SessionID != "" || row.Status == "offline" || row.Kind == "cloud" {
		return nil
	}
	var best *Session
	count := 0
	for _, s := range c.Sessions {
		if s.Unlisted && s.By != byFile && sameName(s.Name, row.Name) {
			if s.Live != No {
				count++
			}
			if best == nil || s.outranks(best) {
				best = s
			}
		}
	}
	if count > 1 {
		best.Uncertain = fmt.Sprintf("%d registry entries have this name, and none has its ref", count)
	}
	return best
}

// sameName allows for the spaces that pasting collapses.
func sameName(a, b string) bool { return a != "" && slices.Equal(strings.Fields(a), strings.Fields(b)) }

// byTranscript takes the steps that follow the registry: session id, title, worktree folder.
func (c *claudeFinder) byTranscript(row agentlist.Row, titles func() []titled) *Session {
	if row.SessionID != "" {
		return c.adopt([]string{row.SessionID}, bySessionID, "")
	}
	if row.Kind == "cloud" {
		return nil
	}
	var named, inFolder []string
	for _, t := range titles() {
		if s := c.byID[t.stem()]; s != nil && !s.Unlisted {
			continue // another row's
		}
		if slices.ContainsFunc(t.names, func(name string) bool { return sameName(name, row.Name) }) {
			named = append(named, t.stem())
		}
		if isBridgeFolder(row.Name, filepath.Base(filepath.Dir(t.path))) {
			inFolder = append(inFolder, t.stem())
		}
	}
	if s := c.adopt(named, byTitle, "have this title"); s != nil {
		return s
	}
	return c.adopt(inFolder, byWorktreeFolder, "are in its worktree's folder")
}

// adopt returns the session of the most recently active of these transcripts.
func (c *claudeFinder) adopt(ids []string, by Step, because string) *Session {
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	var newest *Session
	var newestDigest digest.Digest
	for _, id := range ids {
		if s := (&Session{ID: id, Live: No}); c.attach(s) {
			if d, _ := digest.Peek(s.Source); newest == nil || d.LastActivity.After(newestDigest.LastActivity) {
				newest, newestDigest = s, d
			}
		}
	}
	if newest == nil {
		return nil
	}
	s := c.byID[newest.ID]
	if s == nil {
		s = c.add(newest)
	}
	if s.Live != Yes {
		s.By = by
	}
	if len(ids) > 1 {
		s.Uncertain = fmt.Sprintf("%d transcripts %s; this is the newest", len(ids), because)
	}
	return s
}

type titled struct {
	transcript
	names []string
}

// indexTitles reads every transcript's own current names. Text that merely mentions a name is not looked at.
func (c *claudeFinder) indexTitles() (all []titled) {
	for _, files := range c.index {
		for _, t := range files {
			all = append(all, titled{transcript: t})
		}
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range all {
		group.Go(func() error {
			facts, err := digest.Names(c.source(all[i].path))
			all[i].names = facts.Names
			return err
		})
	}
	if err := group.Wait(); err != nil {
		c.gap("", "not every transcript could be searched for the listed names: %v", err)
	}
	return all
}

// isBridgeFolder matches "bridge-cse-<id>-<suffix>" with the project folder of the worktree "bridge-cse_<Id>".
func isBridgeFolder(name, folder string) bool {
	squash := func(s string) string {
		return strings.Join(strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !isAlphanumeric(r) }), "")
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
	case claudeKind(row.Kind) == "remote":
		return "Remote Control session on another host; run sweep there and --merge its report"
	}
	return "no transcript for this Unix user; other users' sessions on this host are out of scope"
}
