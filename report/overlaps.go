package report

import (
	"cmp"
	"fmt"
	"slices"

	"sweep/sweep/schema"
)

// maxParties is how many branches or sessions an overlap names.
const maxParties = 5

// overlapLines gives one line to all the files that the same parties share. It returns the caller's apart from the others.
func (c *composer) overlapLines() (callers, others []text) {
	var groups []schema.Overlap
	at := map[string]int{}
	for _, o := range c.Overlaps {
		key := fmt.Sprint(o.Host, o.Repo, o.Branches, o.OnSameLines, o.Sessions)
		if i, isKnown := at[key]; isKnown && len(o.Branches) > 0 {
			groups[i].Files = slices.Concat(groups[i].Files, o.Files)
		} else {
			at[key], groups = len(groups), append(groups, o)
		}
	}
	for _, o := range groups {
		if slices.ContainsFunc(o.Sessions, c.isCaller) {
			callers = append(callers, c.overlapLine(o, true))
		} else {
			others = append(others, c.overlapLine(o, false))
		}
	}
	return callers, others
}

func (c *composer) overlapLine(o schema.Overlap, withPlans bool) text {
	if len(o.Branches) == 0 {
		var names []text
		for _, id := range o.Sessions {
			names = append(names, c.party(id, withPlans))
		}
		if o.Kind == schema.OverlapFile { // as an older sweep tells it
			return slices.Concat(plain("In "+o.What+": "), all(names), plain(" have edited it in different worktrees."))
		}
		who := slices.Concat(plain("In "+o.What+": "), all(names))
		shared := around(", and share ", some(o.Files, plain), "")
		return slices.Concat(who, plain(" have uncommitted edits in this one worktree"), shared, plain("."))
	}
	var clashing, others []text
	for _, name := range o.Branches {
		if slices.Contains(o.OnSameLines, name) {
			clashing = append(clashing, c.branchParty(o, name, withPlans))
		} else {
			others = append(others, c.branchParty(o, name, withPlans))
		}
	}
	files := some(o.Files, plain)
	if len(o.Files) > shown {
		files = append(files, plainf(" (%d files)", len(o.Files))...)
	}
	lead := slices.Concat(join(" ", plain("In "+o.Repo), c.elsewhere(o.Host)), plain(", "), files, plain(": "))
	if len(clashing) == 0 {
		return slices.Concat(lead, plain("changed by "), all(others), plain("."))
	}
	return slices.Concat(lead, all(clashing), plain(" change the same lines"), around("; also changed by ", all(others), ""), plain("."))
}

// party names a session that has a part in an overlap.
func (c *composer) party(id string, withPlan bool) text {
	s, hasRow := c.byID[id]
	switch {
	case c.isCaller(id):
		return strong("you")
	case !hasRow:
		return slices.Concat(strong(schema.ShortID(id)), plain(" (not shown)"))
	case withPlan:
		return c.named(s, around("plan: ", plain(s.Plan), ""))
	}
	return c.recalled(s)
}

// branchParty names a branch that has a part in an overlap, and its live session.
func (c *composer) branchParty(o schema.Overlap, name string, withPlan bool) text {
	b := c.branchNamed[branchKey{cmp.Or(o.Host, c.Host), o.Repo, name}]
	var notes []text
	for _, id := range b.Sessions {
		s, hasRow := c.byID[id]
		switch {
		case !slices.Contains(o.Sessions, id):
		case c.isCaller(id):
			return slices.Concat(strong(name), plain(" (yours)"))
		case hasRow && len(notes) == 0 && label(s) == name:
			notes = append(notes, c.doubts(s))
		case hasRow && len(notes) == 0:
			notes = append(notes, quoted(shortLabel(s)), c.doubts(s))
		}
	}
	if withPlan {
		notes = append(notes, plain(b.Worktree), around("plan: ", plain(b.Plan), ""))
	}
	return slices.Concat(strong(name), around(" (", join(", ", notes...), ")"))
}

// all joins names as a sentence does, and counts those beyond the first few.
func all(names []text) text {
	if len(names) > maxParties {
		names = append(slices.Clip(names[:maxParties-1]), plainf("%d more", len(names)-maxParties+1))
	}
	if len(names) < 2 {
		return join("", names...)
	}
	return join(" and ", join(", ", names[:len(names)-1]...), names[len(names)-1])
}

// overlapList keeps the list short, unless a filter asks about one project.
func (c *composer) overlapList(entries []text) {
	const most = 8
	if len(entries) > most && len(c.Hidden.Filter) == 0 {
		entries = append(entries[:most], slices.Concat(plainf("And %d more (", len(entries)-most), code("sweep --filter PROJECT"), plain(")")))
	}
	c.doc.list(overlapsPart, calm, bullet, entries)
}
