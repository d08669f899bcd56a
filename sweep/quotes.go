package sweep

import (
	"cmp"

	"sweep/sweep/judge"
	"sweep/sweep/schema"
)

// unquoted returns a report with nothing that came from a conversation. It names what is kept, so that
// a new field is left out until someone decides. It works on the report's own fields, and so serves
// merged rows too. The leftovers, and the gaps that are no session's, come in this form from their source.
func unquoted(r schema.Report) schema.Report {
	h := r.Hidden
	kept := schema.Report{
		Schema: r.Schema, GeneratedAt: r.GeneratedAt, Host: r.Host, Since: r.Since, Totals: r.Totals, Looked: r.Looked,
		Hidden: schema.Hidden{Sessions: h.Sessions, Waiting: h.Waiting, Branches: h.Branches,
			Filter: h.Filter, Exclude: h.Exclude, Unlisted: h.Unlisted, Next: h.Next},
	}
	if s := r.Self; s != nil {
		kept.Self = &schema.Self{Agent: s.Agent, ID: s.ID, Name: schema.ShortID(s.ID), Included: s.Included}
	}
	isSessionsName := map[string]bool{}
	for _, s := range r.Sessions {
		isSessionsName[s.Name] = true
		kept.Sessions = append(kept.Sessions, judge.Unquoted(s))
	}
	for _, b := range r.Branches {
		kept.Branches = append(kept.Branches, judge.UnquotedBranch(b))
	}
	if r.Outcomes != nil {
		kept.Outcomes = []schema.Outcome{}
	}
	for _, o := range r.Outcomes {
		kept.Outcomes = append(kept.Outcomes, judge.UnquotedOutcome(o))
	}
	for _, inquiry := range r.LookedInto {
		kept.LookedInto = append(kept.LookedInto, schema.Inquiry{Project: inquiry.Project, Sessions: inquiry.Sessions})
	}
	for _, g := range r.Gaps {
		name := g.Name
		if g.ID+g.Ref != "" || isSessionsName[name] {
			name = cmp.Or(schema.ShortID(g.ID), g.Ref)
		}
		kept.Gaps = append(kept.Gaps, schema.Gap{Agent: g.Agent, Name: name, ID: g.ID, Ref: g.Ref, Why: g.Why, Host: g.Host})
	}
	for _, o := range r.Overlaps {
		kept.Overlaps = append(kept.Overlaps, schema.Overlap{
			Kind: o.Kind, What: o.What, Sessions: o.Sessions, Repo: o.Repo, Files: o.Files,
			Branches: o.Branches, SameLines: o.SameLines, OnSameLines: o.OnSameLines, Host: o.Host,
		})
	}
	for _, l := range r.Leftovers {
		kept.Leftovers = append(kept.Leftovers, schema.Leftover{Agent: l.Agent, Kind: l.Kind, Name: l.Name, Why: l.Why, Host: l.Host})
	}
	for _, origin := range r.Merged {
		kept.Merged = append(kept.Merged, schema.Origin{Host: origin.Host, GeneratedAt: origin.GeneratedAt})
	}
	return kept
}

// unquoteSaved rewords the gaps and leftovers of another host, whose report does not say which of their words are quotes.
func unquoteSaved(r *schema.Report) {
	for i := range r.Gaps {
		if g := &r.Gaps[i]; g.ID+g.Ref == "" {
			g.Name, g.Why = "", "something could not be read; run sweep on that host"
		}
	}
	for i := range r.Leftovers {
		r.Leftovers[i].Name, r.Leftovers[i].Why = string(r.Leftovers[i].Kind), "nobody seems to tend it; run sweep on that host"
	}
}
