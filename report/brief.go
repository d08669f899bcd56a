package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"sweep/sweep/schema"
)

// projects is the brief form: a line for each session, under its project.
func (c *composer) projects() {
	const tellingLabel = 24 // a shorter one may not say what the session is for
	for _, sessions := range byProject(c.Sessions) {
		c.doc.add(heading, calm, plain(cmp.Or(sessions[0].Project, "No project")))
		for _, s := range sessions {
			what := c.done(s)
			if isCalledByAsk := strings.HasPrefix(s.Ask, strings.TrimSuffix(label(s), "…")); !isCalledByAsk && s.Ask != "" && len(label(s)) < tellingLabel {
				what = join("; ", slices.Concat(plain("on "), quoted(clip(s.Ask, 56))), what)
			}
			if s.Next == schema.NextReview {
				what = join("; ", what, around(`says "`, prose(clip(s.Remaining, 100)), `"`))
			}
			if len(c.Hidden.Filter) > 0 {
				what = join("; ", what, around("plan ", plain(s.Plan), ""))
			}
			var related text
			if s.Matched == schema.MatchName {
				related = plain("possibly related")
			}
			notes := join(", ", toned(toneOf(s), string(s.State)), c.age(s.LastActivity),
				ownBranch(s), otherName(s), c.elsewhere(s.Host), related, c.doubts(s))
			c.doc.add(bullet, calm, strong(label(s)), handle(s), around(" (", notes, ")"), around(": ", what, ""))
		}
	}
}

// byProject groups sessions in the order of their projects' names. Those with none come last.
func byProject(sessions []schema.Session) (groups [][]schema.Session) {
	members := map[string][]schema.Session{}
	for _, s := range sessions {
		members[s.Project] = append(members[s.Project], s)
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		groups = append(groups, members[name])
	}
	if members[""] != nil {
		return append(groups[1:], groups[0])
	}
	return groups
}

// ownBranch names a session's branch, unless that is the usual one or the session's name shows it.
func ownBranch(s schema.Session) text {
	if slices.Contains([]string{"main", "master", label(s)}, s.Where.Branch) || strings.HasPrefix(s.Name, s.Where.Branch) {
		return nil
	}
	return plain(s.Where.Branch)
}
