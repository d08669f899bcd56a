package work

import (
	"maps"
	"slices"

	"sweep/resolve/git"
)

// A graph is a part of a repository's history, by hash. A parent that it lacks lies below that part.
type graph map[string]*git.Commit

func (g graph) add(commits []git.Commit) {
	for i := range commits {
		if g[commits[i].Hash] == nil {
			g[commits[i].Hash] = &commits[i]
		}
	}
}

// A commitRange is the commits of a graph that are ancestors of some tips.
type commitRange struct {
	commits []*git.Commit // each after its parents
	has     map[string]bool
	bases   []string // the commits below it that it stands on
}

// walk returns the range that ends in these tips. It stops at the commits of another range.
func (g graph) walk(stop commitRange, tips ...string) commitRange {
	l := commitRange{has: map[string]bool{}}
	var visit func(hash string)
	visit = func(hash string) {
		c := g[hash]
		switch {
		case l.has[hash]:
		case c == nil || stop.has[hash]:
			if !slices.Contains(l.bases, hash) {
				l.bases = append(l.bases, hash)
			}
		default:
			l.has[hash] = true
			for _, parent := range c.Parents {
				visit(parent)
			}
			l.commits = append(l.commits, c)
		}
	}
	for _, tip := range tips {
		visit(tip)
	}
	return l
}

// ancestors is walk with nothing to stop at.
func (g graph) ancestors(tips ...string) commitRange { return g.walk(commitRange{}, tips...) }

func (l commitRange) hashes() (list []string) {
	for _, c := range l.commits {
		list = append(list, c.Hash)
	}
	return list
}

// children returns, for each commit of a graph, those that have it as a parent.
func (g graph) children() map[string][]string {
	children := map[string][]string{}
	for _, hash := range slices.Sorted(maps.Keys(g)) {
		for _, parent := range g[hash].Parents {
			children[parent] = append(children[parent], hash)
		}
	}
	return children
}
