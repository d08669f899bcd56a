package sweep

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
func (e edit) origin() digest.Edit { return digest.Edit{Path: e.Path, At: e.At, Call: e.Call} }

func (it *item) origins() map[digest.Edit]bool {
	origins := make(map[digest.Edit]bool, len(it.edits))
	for _, e := range it.edits {
		origins[e.origin()] = true
	}
	return origins
}

// overlaps finds the live sessions that have edited the same worktree, or the same file in different ones.
func overlaps(items []*item) (list []Overlap) {
	sites := map[site]map[*item][]edit{}
	made := map[*item]func() map[digest.Edit]bool{}
	for _, it := range items {
		made[it] = sync.OnceValue(it.origins)
		for _, e := range it.edits {
			if it.Live == resolve.No || e.worktree == "" || e.Pattern {
				continue
			}
			for _, s := range []site{{OverlapWorktree, e.worktree, ""}, {OverlapFile, e.repo, e.name}} {
				if sites[s] == nil {
					sites[s] = map[*item][]edit{}
				}
				if s.root != "" {
					sites[s][it] = append(sites[s][it], e)
				}
			}
		}
	}
	for s, editors := range sites {
		// A fork holds its parent's edits too, so only those that the other lacks count.
		worktrees := func(a, b *item) (own []string) {
			for _, e := range editors[a] {
				if !slices.Contains(own, e.worktree) && !made[b]()[e.origin()] {
					own = append(own, e.worktree)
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

// involving keeps the overlaps in which one of these sessions has a part.
func involving(list []Overlap, sessions []Session) []Overlap {
	ids := map[string]bool{}
	for _, s := range sessions {
		ids[s.ID] = true
	}
	return slices.DeleteFunc(list, func(o Overlap) bool {
		return !slices.ContainsFunc(o.Sessions, func(id string) bool { return ids[id] })
	})
}
