package report

import (
	"cmp"
	"path"
	"slices"
	"time"

	"sweep/resolve/agent"
	"sweep/resolve/work"
	"sweep/sweep/schema"
)

// maxBranches is how many get an entry, unless they were asked for.
const maxBranches = 8

func (c *composer) branchesWith(next schema.Next) []schema.Branch {
	return slices.DeleteFunc(slices.Clone(c.Branches), func(b schema.Branch) bool { return b.Next != next })
}

// leftBehind lists the branches whose work is only on this machine and that no session contains, newest first.
func (c *composer) leftBehind() []schema.Branch {
	list := c.branchesWith(schema.NextSave)
	slices.SortStableFunc(list, func(a, b schema.Branch) int { return lastTouched(b).Compare(lastTouched(a)) })
	return list
}

// branchList has the branches to save and to remove and, under a filter, every other that is not merged.
func (c *composer) branchList() {
	list, isFiltered := c.leftBehind(), len(c.Hidden.Filter) > 0
	var entries, rest []text
	for i, b := range list {
		if i < maxBranches || isFiltered || len(c.Hidden.Next) > 0 {
			entries = append(entries, c.branchEntry(b))
		} else {
			rest = append(rest, plain(branchName(b)))
		}
	}
	if len(rest) > 0 {
		entries = append(entries, slices.Concat(plainf("And %d more: ", len(rest)),
			first(maxBranches, rest), plain(" ("), code("sweep --next save"), plain(")")))
	}
	for _, b := range c.branchesWith(schema.NextLeave) {
		if isFiltered && b.Status != work.Merged {
			entries = append(entries, c.branchEntry(b))
		}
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
	const maxFiles = 6
	var files []text
	for _, file := range b.Files {
		files = append(files, plain(file))
	}
	changes := first(maxFiles, files)
	if len(files) > maxFiles {
		changes = append(changes, plainf(" (%d files)", len(files))...)
	}
	return slices.Concat(
		strong(b.Repo+" / "+branchName(b)), around(" in ", c.worktreeOf(b), ""), plain(": "),
		join("; ", progress(b), pullRequest(b.PR), c.owner(b)), plain("."),
		around(" Changes ", changes, "."), around(" Plan: ", plain(b.Plan), "."), around(" Resume: ", command(b.Resume), ""),
	)
}

// progress says how far a branch has come. The reason to leave one names its session, as the entry does anyway.
func progress(b schema.Branch) text {
	if b.Next != schema.NextLeave || b.Uncommitted == nil || b.Unpushed == nil || b.Status == work.Pushed {
		return prose(b.NextWhy)
	}
	return join(", ", counted(*b.Uncommitted, "uncommitted file", nil), counted(*b.Unpushed, "unpushed commit", nil))
}

func pullRequest(pr schema.PR) text {
	if pr.Number == 0 {
		return text{{words: pr.URL, url: pr.URL}}
	}
	number := plainf("PR #%d", pr.Number)
	number[0].url = pr.URL
	return number
}

// owner names a branch's session. Without one, the last commit says what the branch is about.
func (c *composer) owner(b schema.Branch) text {
	for _, id := range b.Sessions {
		if s, hasRow := c.byID[id]; hasRow && s.Live != agent.Dead {
			return slices.Concat(plain("session "), quoted(label(s)), handle(s), plainf(" (%s)", s.State))
		}
		if c.isCaller(id) {
			return plain("your own")
		}
	}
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
