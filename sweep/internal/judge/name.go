package judge

import (
	"cmp"
	"strings"
)

// label is what a session is called: its name if that says anything, else its title or its ask.
func label(s Session) string {
	ask := s.Ask
	if isGreeting := !strings.ContainsAny(ask, " /") && len(ask) <= len("hello!"); isGreeting {
		ask = cmp.Or(s.LatestAsk, ask)
	}
	if s.NameDerived {
		return cmp.Or(s.Title, ask, s.Name, ShortID(s.ID))
	}
	return cmp.Or(s.Name, ask, ShortID(s.ID))
}
