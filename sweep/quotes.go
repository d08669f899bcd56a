package sweep

import (
	"cmp"
)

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

// dropQuotes removes all that came from a conversation. It works on the report's own fields, so
// that it serves merged rows too. Other gaps and the leftovers come in that form from their source.
func dropQuotes(r *Report) {
	if r.Self != nil {
		r.Self.Name = ShortID(r.Self.ID)
	}
	names := map[string]bool{}
	for i := range r.Sessions {
		names[r.Sessions[i].Name] = true
		r.Sessions[i].DropQuotes()
	}
	for i := range r.Gaps {
		if g := &r.Gaps[i]; g.ID+g.Ref != "" || names[g.Name] {
			g.Name = cmp.Or(ShortID(g.ID), g.Ref)
		}
	}
}
