package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"sweep/sweep/schema"
)

// conflictLines has a sentence for each set of files in which the same branches conflict with each other.
func (c *composer) conflictLines(isWanted func(schema.Overlap) bool, withRepository bool) (lines []text) {
	var groups []schema.Overlap
	at := map[string]int{}
	for _, o := range c.Overlaps {
		key := fmt.Sprint(o.Host, o.Repo, o.OnSameLines, o.Conflicts)
		switch i, isKnown := at[key]; {
		case !o.SameLines || !isWanted(o):
		case isKnown:
			groups[i].Files = slices.Concat(groups[i].Files, o.Files)
		default:
			at[key], groups = len(groups), append(groups, o)
		}
	}
	for _, o := range groups {
		var repository text
		if withRepository {
			repository = around("", join(" ", plain(o.Repo), c.elsewhere(o.Host)), ": ")
		}
		lines = append(lines, slices.Concat(repository, whoConflicts(o), around(" in ", someFiles(o.Files), ""), plain(".")))
	}
	return lines
}

// whoConflicts words the pairs of an overlap in few clauses, starting with the branch that is in most of them.
func whoConflicts(o schema.Overlap) text {
	pairs := slices.DeleteFunc(slices.Clone(o.Conflicts), func(pair []string) bool { return len(pair) != 2 })
	if n := len(o.OnSameLines); len(pairs) == 0 || len(pairs) == n*(n-1)/2 { // an older sweep gives no pairs
		return slices.Concat(all(o.OnSameLines, strong), plain(" conflict with each other"))
	}
	var clauses []text
	for len(pairs) > 0 {
		partners := map[string][]string{}
		for _, pair := range pairs {
			partners[pair[0]], partners[pair[1]] = append(partners[pair[0]], pair[1]), append(partners[pair[1]], pair[0])
		}
		name := slices.MaxFunc(slices.Sorted(maps.Keys(partners)), func(a, b string) int { return len(partners[a]) - len(partners[b]) })
		clauses = append(clauses, slices.Concat(strong(name), plain(" conflicts with "), all(partners[name], strong)))
		pairs = slices.DeleteFunc(pairs, func(pair []string) bool { return slices.Contains(pair, name) })
	}
	return join("; ", clauses...)
}

// all joins names as a sentence does.
func all(names []string, style func(string) text) text {
	var parts []text
	for _, name := range names {
		parts = append(parts, style(name))
	}
	if len(parts) < 2 {
		return join("", parts...)
	}
	return join(" and ", join(", ", parts[:len(parts)-1]...), parts[len(parts)-1])
}

func (c *composer) isCallers(o schema.Overlap) bool {
	return slices.ContainsFunc(o.Sessions, c.isCaller)
}

// overlapLines tell of the conflicts that no table and no list of the caller's files has, and of the worktrees
// that sessions share. The overlaps with no conflict are only counted.
func (c *composer) overlapLines() (lines []text, quiet text) {
	if !c.opensWithTable() {
		lines = c.conflictLines(func(o schema.Overlap) bool { return !c.isCallers(o) || c.conflictsBesideCaller(o) }, true)
	}
	clean, unknown := 0, 0
	for _, o := range c.Overlaps {
		switch {
		case c.isCallers(o):
		case o.Kind == schema.OverlapWorktree:
			lines = append(lines, c.sharedWorktree(o))
		case o.SameLines:
		case o.NotCompared, len(o.Branches) == 0: // an older sweep compared none
			unknown++
		default:
			clean++
		}
	}
	quiet = join(", ", around("", counted(clean, "file", nil), " with no conflict"), around("", counted(unknown, "file", nil), " that could not be compared"))
	return lines, around("Also changed by several branches: ", quiet, ".")
}

func (c *composer) conflictsBesideCaller(o schema.Overlap) bool {
	return !slices.ContainsFunc(o.OnSameLines, func(name string) bool { return slices.Contains(c.Self.Branches, name) })
}

func (c *composer) sharedWorktree(o schema.Overlap) text {
	party := func(id string) text {
		s, hasRow := c.byID[id]
		switch {
		case c.isCaller(id):
			return strong("you")
		case !hasRow:
			return slices.Concat(strong(schema.ShortID(id)), plain(" (not shown)"))
		case c.isCallers(o):
			return c.named(s, around("plan: ", plain(s.Plan), ""))
		}
		return c.recalled(s)
	}
	return slices.Concat(plain("In "+o.What+": "), all(o.Sessions, party), plain(" have uncommitted edits in this one worktree"),
		around(", and share ", someFiles(o.Files), ""), plain("."))
}

// overlapList keeps the list short.
func (c *composer) overlapList() {
	most := 8
	if c.brief {
		most = 3
	}
	entries, quiet := c.overlapLines()
	if len(entries) > most {
		entries = append(entries[:most], slices.Concat(plainf("And %d more (", len(entries)-most), code("sweep --format branches"), plain(")")))
	}
	if quiet != nil {
		entries = append(entries, quiet)
	}
	c.doc.list(overlapsPart, calm, bullet, entries)
}

// callersFiles has a line for every other branch that changes one of the caller's files. Those with a live session come first, and then those that conflict.
func (c *composer) callersFiles() (lines []text) {
	type owner struct {
		schema.Branch
		conflicts, unknown, clean []string
	}
	var owners []*owner
	byKey := map[branchKey]*owner{}
	for _, o := range c.Overlaps {
		if !c.isCallers(o) {
			continue
		}
		if o.Kind == schema.OverlapWorktree {
			lines = append(lines, c.sharedWorktree(o))
		}
		for _, name := range o.Branches {
			key := branchKey{cmp.Or(o.Host, c.Host), o.Repo, name}
			if slices.Contains(c.Self.Branches, name) {
				continue
			}
			if byKey[key] == nil {
				byKey[key] = &owner{Branch: c.branchNamed[key]}
				byKey[key].Branch.Branch, owners = name, append(owners, byKey[key])
			}
			isWithCaller := func(pair []string) bool {
				return slices.Contains(pair, name) && slices.ContainsFunc(pair, func(one string) bool { return slices.Contains(c.Self.Branches, one) })
			}
			switch other := byKey[key]; {
			case slices.ContainsFunc(o.Conflicts, isWithCaller):
				other.conflicts = append(other.conflicts, o.Files...)
			case o.NotCompared:
				other.unknown = append(other.unknown, o.Files...)
			default:
				other.clean = append(other.clean, o.Files...)
			}
		}
	}
	urgency := func(o *owner) int { return 2*min(1, len(c.liveSessions(o.Branch))) + min(1, len(o.conflicts)) }
	slices.SortStableFunc(owners, func(a, b *owner) int { return urgency(b) - urgency(a) })
	for _, o := range owners {
		var session text
		if o.Repo != "" { // else a filter hides its row
			session = c.owner(o.Branch)
		}
		lines = append(lines, slices.Concat(strong(o.Branch.Branch), plain(" "),
			join("; ", around("CONFLICTS with you in ", someFiles(o.conflicts), ""), around("may conflict in ", someFiles(o.unknown), ""),
				around("changes ", someFiles(o.clean), " with no conflict")),
			around("; ", join(", ", session, plain(o.Worktree), around("plan ", plain(o.Plan), "")), ""), plain(".")))
	}
	return lines
}
