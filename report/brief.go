package report

import (
	"cmp"
	"maps"
	"slices"

	"sweep/sweep"
)

// projects is the brief form: a line for each session, under its project.
func (c *composer) projects() {
	byProject := map[string][]sweep.Session{}
	for _, s := range c.Sessions {
		byProject[s.Project] = append(byProject[s.Project], s)
	}
	names := slices.Sorted(maps.Keys(byProject))
	if len(names) > 0 && names[0] == "" {
		names = append(names[1:], "")
	}
	for _, project := range names {
		c.doc.add(heading, calm, plain(cmp.Or(project, "No project")))
		for _, s := range byProject[project] {
			what := c.done(s)
			if what.empty() && s.Name != "" && s.Ask != "" {
				what = slices.Concat(plain("on "), quoted(clip(s.Ask, 70)))
			}
			var related text
			if s.Matched == sweep.MatchName {
				related = plain("possibly related")
			}
			notes := join(", ", toned(toneOf(s), string(s.State)), c.age(s.LastActivity), c.elsewhere(s.Host), related)
			c.doc.add(bullet, calm, strong(label(s)), handle(s), around(" (", notes, ")"), around(": ", what, ""))
		}
	}
}
