package work

import (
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

// A commitRange is the commits of a graph that some tips reach.
type commitRange struct {
	commits []*git.Commit // each after its parents
	has     map[string]bool
	bases   []string // the commits below it that it stands on
}

// walk returns the line that ends in these tips. It stops at the commits of another line.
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
