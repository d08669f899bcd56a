package judge

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"sweep/digest"
	"sweep/resolve"
)

// A site is a worktree, or a file of a repository in whichever worktree.
type site struct {
	kind       OverlapKind
	root, name string
}

// origin is what an edit has in common with its copy in a fork.
func origin(e resolve.PlacedEdit) digest.Edit {
	return digest.Edit{Path: e.Path, At: e.At, Call: e.Call}
}

func (it *Case) origins() map[digest.Edit]bool {
	origins := make(map[digest.Edit]bool, len(it.Edits))
	for _, e := range it.Edits {
		origins[origin(e)] = true
	}
	return origins
}

// Overlaps finds the live sessions that have edited the same worktree, or the same file in different ones.
func Overlaps(cases []*Case) (list []Overlap) {
	sites := map[site]map[*Case][]resolve.PlacedEdit{}
	made := map[*Case]func() map[digest.Edit]bool{}
	for _, it := range cases {
		made[it] = sync.OnceValue(it.origins)
		for _, e := range it.Edits {
			if it.Live == resolve.No || e.In.Worktree == "" || e.Pattern {
				continue
			}
			for _, s := range []site{{OverlapWorktree, e.In.Worktree, ""}, {OverlapFile, e.In.Repo, e.Name}} {
				if sites[s] == nil {
					sites[s] = map[*Case][]resolve.PlacedEdit{}
				}
				if s.root != "" {
					sites[s][it] = append(sites[s][it], e)
				}
			}
		}
	}
	for s, editors := range sites {
		// A fork holds its parent's edits too, so only those that the other lacks count.
		worktrees := func(a, b *Case) (own []string) {
			for _, e := range editors[a] {
				if !slices.Contains(own, e.In.Worktree) && !made[b]()[origin(e)] {
					own = append(own, e.In.Worktree)
				}
			}
			return own
		}
		ids := map[string]bool{}
		for a := range editors {
			for b := range editors {
				if a.ID >= b.ID || ids[a.ID] && ids[b.ID] {
					continue
				}
				mine, theirs := worktrees(a, b), worktrees(b, a)
				if len(mine) > 0 && len(theirs) > 0 && (s.kind == OverlapWorktree || len(mine)+len(theirs) > 2 || mine[0] != theirs[0]) {
					ids[a.ID], ids[b.ID] = true, true
				}
			}
		}
		if what := s.root; len(ids) > 0 {
			if s.kind == OverlapFile {
				what = resolve.Checkout{Repo: s.root}.Name() + ": " + s.name
			}
			list = append(list, Overlap{s.kind, what, slices.Sorted(maps.Keys(ids))})
		}
	}
	slices.SortFunc(list, func(a, b Overlap) int { return cmp.Or(cmp.Compare(b.Kind, a.Kind), cmp.Compare(a.What, b.What)) })
	return list
}

// Involving keeps the overlaps in which one of these sessions has a part.
func Involving(list []Overlap, sessions []Session) []Overlap {
	ids := map[string]bool{}
	for _, s := range sessions {
		ids[s.ID] = true
	}
	return slices.DeleteFunc(list, func(o Overlap) bool {
		return !slices.ContainsFunc(o.Sessions, func(id string) bool { return ids[id] })
	})
}
