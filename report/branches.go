package report

import (
	"cmp"
	"path"
	"slices"
	"time"

	"sweep/sweep/schema"
)

// maxBranches is how many get an entry, unless they were asked for.
const maxBranches = 8

func (c *composer) branchesWith(next schema.Next) []schema.Branch {
	return slices.DeleteFunc(slices.Clone(c.Branches), func(b schema.Branch) bool { return b.Next != next })
}

// leftBehind lists the branches whose work is only on this machine and that no live session works on, newest first.
func (c *composer) leftBehind() []schema.Branch {
	list := c.branchesWith(schema.NextSave)
	slices.SortStableFunc(list, func(a, b schema.Branch) int { return lastTouched(b).Compare(lastTouched(a)) })
	return list
}

// branchList has the branches to save and to remove.
func (c *composer) branchList() {
	var entries, rest []text
	for i, b := range c.leftBehind() {
		if i < maxBranches || len(c.Hidden.Next) > 0 {
			entries = append(entries, c.branchEntry(b))
		} else {
			rest = append(rest, plain(branchName(b)))
		}
	}
	if len(rest) > 0 {
		entries = append(entries, slices.Concat(plainf("And %d more: ", len(rest)),
			first(maxBranches, rest), plain(" ("), code("sweep --next save"), plain(")")))
	}
	c.doc.list(branchesPart, calm, bullet, append(entries, c.removable()...))
}

// removable has an entry for each worktree that can go, with its command. Where space is short, they share one entry that names them.
func (c *composer) removable() (entries []text) {
	var paths []text
	for _, b := range c.branchesWith(schema.NextRemove) {
		paths = append(paths, c.worktreeOf(b))
		entries = append(entries, slices.Concat(plain("Merged, and can be removed: "), c.worktreeOf(b), plain("."),
			around(" That also deletes ", deleted(b), "."), around(" Remove: ", command(b.Remove), "")))
	}
	if len(c.Hidden.Next) > 0 || len(paths) == 0 || !c.brief && len(paths) <= maxBranches {
		return entries
	}
	count := plainf("%d merged, and can be removed: ", len(paths))
	return []text{slices.Concat(count, first(maxBranches, paths), plain(" ("), code("sweep --next remove"), plain(")"))}
}

// deleted names the paths outside git that go with a worktree. Those that share a name, as __pycache__ does, are counted.
func deleted(b schema.Branch) text {
	const maxPaths = 12
	sharing := map[string]int{}
	for _, name := range b.Deletes {
		sharing[path.Base(name)]++
	}
	var paths []text
	for _, name := range b.Deletes {
		switch base := path.Base(name); {
		case sharing[base] > 2:
			paths, sharing[base] = append(paths, plainf("%s in %d folders", base, sharing[base])), 0
		case sharing[base] > 0:
			paths = append(paths, plain(name))
		}
	}
	return first(maxPaths, paths)
}

func (c *composer) worktreeOf(b schema.Branch) text {
	return join(" ", plain(b.Worktree), c.elsewhere(b.Host))
}

// branchName is what a branch is called. One that is detached goes by its folder.
func branchName(b schema.Branch) string { return cmp.Or(b.Branch, baseName(b.Worktree)) }

func (c *composer) branchEntry(b schema.Branch) text {
	entry := slices.Concat(strong(b.Repo+" / "+branchName(b)), around(" in ", c.worktreeOf(b), ""), plain(": "),
		join("; ", prose(b.NextWhy), pullRequest(b.PR), c.lastSession(b)), plain("."))
	if c.brief {
		return entry
	}
	return slices.Concat(entry, around(" Changes ", someFiles(b.Files), "."), around(" Plan: ", plain(b.Plan), "."), around(" Resume: ", command(b.Resume), ""))
}

func pullRequest(pr schema.PR) text {
	if pr.Number == 0 {
		return text{{words: pr.URL, url: pr.URL}}
	}
	number := plainf("PR #%d", pr.Number)
	number[0].url = pr.URL
	return number
}

// lastSession names the session that left a branch behind. Without one, the last commit says what the branch is about.
func (c *composer) lastSession(b schema.Branch) text {
	if len(b.Sessions) == 0 {
		subject, age := around(`"`, prose(clip(b.LastCommit.Subject, 72)), `"`), around("", c.age(b.LastCommit.At), " ago")
		return join(", ", plain("no session"), around("last commit ", join(" ", subject, age), ""))
	}
	id := schema.ShortID(b.Sessions[0])
	var name text
	if b.Label != "" && b.Label != id {
		name = quoted(b.Label)
	}
	return join(" ", plain("session"), name, toned(faint, "["+id+"]"), around("last active ", c.age(b.LastActivity), " ago"))
}

func (c *composer) isCaller(id string) bool { return c.Self != nil && c.Self.ID == id }

func lastTouched(b schema.Branch) time.Time {
	return slices.MaxFunc([]time.Time{b.LastActivity, b.LastCommit.At}, time.Time.Compare)
}
