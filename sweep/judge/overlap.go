package judge

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"sweep/digest/event"
	"sweep/resolve/work"
	"sweep/sweep/schema"
)

// Overlaps words the files that are shared among the branches, and adds the worktrees that live sessions share.
// Those that conflict come first, and changelogs and lock files last.
func Overlaps(listed []BranchSessions, sharedFiles []work.SharedFile, cases []*Case) []schema.Overlap {
	live := map[*work.Branch][]*Case{}
	for i, h := range listed {
		live[&listed[i].Branch] = slices.DeleteFunc(slices.Clone(h.Sessions), func(it *Case) bool { return !it.mayBeLive() })
	}
	edited := map[*Case]map[fileInWorktree]bool{}
	for _, it := range cases {
		edited[it] = map[fileInWorktree]bool{}
		for _, e := range it.Edits {
			edited[it][fileInWorktree{e.In.Worktree, e.Name}] = true
		}
	}
	var sameLines, others, routine []schema.Overlap
	for _, c := range sharedFiles {
		repo := c.Branches[0].Repository.Name()
		o := schema.Overlap{Kind: schema.OverlapFile, What: repo + ": " + c.File, Repo: repo, Files: []string{c.File}, Branches: namesOf(c.Branches)}
		var conflicting []*work.Branch
		for _, pair := range c.Conflicts {
			conflicting, o.Conflicts = append(conflicting, pair[:]...), append(o.Conflicts, namesOf(pair[:]))
		}
		o.NotCompared = !c.Compared
		o.SameLines, o.OnSameLines = len(conflicting) > 0, slices.Compact(namesOf(conflicting))
		var parties []*Case
		for _, b := range c.Branches {
			for _, it := range live[b] {
				// Many sit in a main checkout, and have no part in what its default branch contains.
				if !b.IsDefault || edited[it][fileInWorktree{b.Worktree.Worktree, c.File}] {
					parties = append(parties, it)
				}
			}
		}
		switch o.Sessions = idsOf(parties); {
		case c.IsRoutine:
			routine = append(routine, o)
		case o.SameLines:
			sameLines = append(sameLines, o)
		default:
			others = append(others, o)
		}
	}
	return slices.Concat(sameLines, sharedWorktrees(cases), others, routine)
}

// A fileInWorktree is a file of a worktree.
type fileInWorktree struct{ worktree, name string }

// namesOf names branches. One that is detached goes by its folder.
func namesOf(branches []*work.Branch) (names []string) {
	for _, b := range branches {
		names = append(names, cmp.Or(b.Name, path.Base(b.Worktree.Worktree)))
	}
	slices.Sort(names)
	return names
}

func idsOf(cases []*Case) []string {
	ids := []string{}
	for _, it := range cases {
		if it.ID != "" {
			ids = append(ids, it.ID)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// EditedFiles lists what the live owners' transcripts show to be edited in a branch's worktree. It stands in where git did not answer.
func (h BranchSessions) EditedFiles() []string {
	files := map[string]bool{}
	for _, it := range h.Sessions {
		for _, e := range it.Edits {
			if it.mayBeLive() && e.In.Worktree == h.Worktree.Worktree && !e.Pattern && !e.Undone {
				files[e.Name] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(files))
}

// sharedWorktrees finds the worktrees in which several live sessions have uncommitted edits.
func sharedWorktrees(cases []*Case) (list []schema.Overlap) {
	byWorktree := uncommittedEdits(cases)
	for _, worktree := range slices.Sorted(maps.Keys(byWorktree)) {
		editors, copies := byWorktree[worktree], map[event.Edit]int{}
		for it := range editors {
			for _, e := range it.Edits {
				if e.In.Worktree == worktree {
					copies[origin(e)]++
				}
			}
		}
		var parties []*Case
		editorsOf, repo := map[string]int{}, ""
		for it, edits := range editors {
			// A fork contains its parent's edits too, so what all of them have does not count.
			edits = slices.DeleteFunc(edits, func(e work.Edit) bool { return copies[origin(e)] >= len(editors) })
			for _, e := range edits {
				editorsOf[e.Name]++
			}
			if len(edits) > 0 {
				parties, repo = append(parties, it), edits[0].In.Name()
			}
		}
		maps.DeleteFunc(editorsOf, func(_ string, n int) bool { return n < 2 })
		if files := slices.Sorted(maps.Keys(editorsOf)); len(parties) > 1 {
			list = append(list, schema.Overlap{Kind: schema.OverlapWorktree, What: worktree, Sessions: idsOf(parties),
				Repo: repo, Files: files[:min(len(files), MaxFiles)]})
		}
	}
	return list
}

// origin is what an edit has in common with its copy in a fork.
func origin(e work.Edit) event.Edit {
	return event.Edit{Path: e.Path, At: e.At, Call: e.Call}
}

// uncommittedEdits lists, by worktree and live session, the newest edit of each file that is not committed.
// Where git does not know, the transcripts stand in for it.
func uncommittedEdits(cases []*Case) map[string]map[*Case][]work.Edit {
	found := map[string]map[*Case][]work.Edit{}
	for _, it := range cases {
		for _, c := range it.Findings.Changes {
			mayBeUncommitted := c.Where == work.Uncommitted || c.Where == work.Unknown || c.Where == work.Outside && c.Edit != nil && !c.Edit.In.OnDisk()
			if !it.mayBeLive() || !mayBeUncommitted || c.Edit == nil || c.Worktree == "" || c.Edit.Pattern {
				continue
			}
			if found[c.Worktree] == nil {
				found[c.Worktree] = map[*Case][]work.Edit{}
			}
			found[c.Worktree][it] = append(found[c.Worktree][it], *c.Edit)
		}
	}
	return found
}

// OverlapsInvolving keeps the overlaps in which one of these sessions or branches has a part, or the caller. The caller's come first.
func OverlapsInvolving(list []schema.Overlap, sessions []schema.Session, branches []schema.Branch, caller string) []schema.Overlap {
	type branchKey struct{ repo, name string }
	ids, shown := map[string]bool{}, map[branchKey]bool{}
	for _, s := range sessions {
		ids[s.ID] = true
	}
	for _, b := range branches {
		shown[branchKey{b.Repo, cmp.Or(b.Branch, path.Base(b.Worktree))}] = true
	}
	var callers, others []schema.Overlap
	for _, o := range list {
		switch {
		case slices.Contains(o.Sessions, caller):
			callers = append(callers, o)
		case slices.ContainsFunc(o.Sessions, func(id string) bool { return ids[id] }),
			slices.ContainsFunc(o.Branches, func(name string) bool { return shown[branchKey{o.Repo, name}] }):
			others = append(others, o)
		}
	}
	return append(callers, others...)
}
