package judge

import (
	"cmp"
	"strings"
)

func (s *Session) DropQuotes() {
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
