package sweep

import (
	"cmp"
	"strings"
)

// dropQuotes removes all that came from a conversation. It works on the report's own fields, so
// that it serves merged rows too. Other gaps and the leftovers come in that form from their source.
func dropQuotes(r *Report) {
	if r.Self != nil {
		r.Self.Name = ShortID(r.Self.ID)
	}
	names := map[string]bool{}
	for i := range r.Sessions {
		names[r.Sessions[i].Name] = true
		r.Sessions[i].dropQuotes()
	}
	for i := range r.Gaps {
		if g := &r.Gaps[i]; g.ID+g.Ref != "" || names[g.Name] {
			g.Name = cmp.Or(ShortID(g.ID), g.Ref)
		}
	}
}

// unquoteSaved rewords the gaps and leftovers of another host, whose report does not say which of their words are quotes.
func unquoteSaved(r *Report) {
	for i := range r.Gaps {
		if g := &r.Gaps[i]; g.ID+g.Ref == "" {
			g.Name, g.Why = "", "something could not be read; run sweep on that host"
		}
	}
	for i := range r.Leftovers {
		r.Leftovers[i].Name, r.Leftovers[i].Why = string(r.Leftovers[i].Kind), "nobody seems to tend it; run sweep on that host"
	}
}

func (s *Session) dropQuotes() {
	s.Name, s.Ask, s.LatestAsk, s.Now = cmp.Or(ShortID(s.ID), s.Ref), "", "", string(s.State)
	s.Title, s.NameDerived = "", true
	for i := range s.Done {
		d := &s.Done[i]
		d.Title = ""
		if d.Kind == DoneCommit || d.Kind == DoneDeploy || d.Kind == DoneTask {
			d.Text = ""
		}
	}
	for i := range s.OpenTasks {
		s.OpenTasks[i] = "" // their number stays
	}
	for i := range s.Subagents { // an id can hold the name that the parent gave its child
		sub := &s.Subagents[i]
		if strings.Contains(sub.ID, ".") || strings.Trim(ShortID(sub.ID), "0123456789abcdef") != "" {
			sub.ID = ""
		}
		sub.ID = ShortID(sub.ID)
		sub.Name = sub.ID
	}
	if w := s.Waiting; w != nil {
		w.Withheld, w.Prompts, w.Context = w.Withheld || len(w.Prompts) > 0, nil, ""
		if s.State == StateWaiting {
			s.Now = "waiting " + w.Kind.plain()
		}
	}
	if s.Stuck != nil {
		s.Stuck.Why = s.Stuck.Kind.plain()
	}
}

// plain words a kind with no quotation.
func (k WaitKind) plain() string {
	return cmp.Or(map[WaitKind]string{
		WaitPermission: "for permission",
		WaitPlan:       "for a plan to be approved",
		WaitDialog:     "at a dialog",
	}[k], "for an answer")
}

func (k stuckKind) plain() string {
	return cmp.Or(map[stuckKind]string{
		stuckOffline:      "its host is not connected",
		stuckDied:         "its process went away with work unfinished",
		stuckError:        "its last turn ended in an error",
		stuckRetrying:     "the API does not reply",
		stuckLoop:         "the same call keeps failing",
		stuckStalled:      "it is busy but writes nothing",
		stuckWorktreeGone: "its folder no longer exists",
		stuckWrap:         "it was told to wrap up and is still open",
		stuckStale:        "it has been left alone for long",
	}[k], "it is stuck")
}
