package sweep

import (
	"cmp"
	"path"
	"strings"
)

// dropQuotes removes all that came from a conversation. It works on the report's
// own fields, so that it serves merged rows too.
func dropQuotes(r *Report) {
	if r.Self != nil {
		r.Self.Name = ShortID(r.Self.ID)
	}
	for i := range r.Sessions {
		r.Sessions[i].dropQuotes()
	}
	for i := range r.Gaps {
		if g := &r.Gaps[i]; !strings.HasPrefix(g.Name, "pid ") || g.ID+g.Ref != "" {
			g.Name = cmp.Or(ShortID(g.ID), g.Ref)
			// A team's folder is named after its task.
			if before, _, found := strings.Cut(g.Why, "/team/"); found {
				g.Why = before + "/team/…"
			}
		}
	}
	for i := range r.Leftovers {
		l := &r.Leftovers[i]
		l.Name = path.Base(l.Name)
		if before, _, claims := strings.Cut(l.Why, "claims "); claims {
			l.Why = before + "claims a task"
		}
	}
}

func (s *Session) dropQuotes() {
	s.Name, s.Ask, s.LatestAsk, s.Now = cmp.Or(ShortID(s.ID), s.Ref), "", "", string(s.State)
	for i := range s.Done {
		if d := &s.Done[i]; d.Kind == DoneCommit || d.Kind == DoneDeploy || d.Kind == DoneTask {
			d.Text = ""
		}
	}
	for i := range s.OpenTasks {
		s.OpenTasks[i] = "" // their number stays
	}
	for i := range s.Subagents {
		s.Subagents[i].ID = ShortID(s.Subagents[i].ID)
		s.Subagents[i].Name = s.Subagents[i].ID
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
