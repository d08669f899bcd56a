package work

import (
	"fmt"
	"testing"
)

// withBranches makes a world in which so many branches each change a file of their own, and the default branch has moved on.
// Every third was squashed, and the first few have a worktree.
func withBranches(t testing.TB, branches, worktrees int) *world {
	const trunk = "refs/remotes/origin/main"
	h, main, script := &history{}, trunk+"^0", ""
	for i := range branches {
		file, ours := fmt.Sprintf("src/%d/f%d", i%50, i), edit{at: 9, text: "ours"}
		main = h.commit(trunk, main, "Add", file, edited())
		h.commit(fmt.Sprint(localPrefix, "b", i), main, "Fix", file, edited(ours))
		theirs := []edit{{at: 50, text: "theirs"}}
		if i%3 == 0 {
			theirs = append(theirs, ours)
		}
		main = h.commit(trunk, main, "Change", file, edited(theirs...))
		if i < worktrees {
			script += fmt.Sprintf("; git worktree add -q ../w%d b%[1]d", i)
		}
	}
	w := newWorld(t)
	w.fastImport(h, script)
	w.session("api")
	return w
}

// compareAll does what a sweep does for the table of branches, and counts those that merge cleanly.
func compareAll(r *Repositories) (clean int) {
	for _, c := range r.Known() {
		listing, _ := r.Branches(c, Query{}) // a failure shows in the count
		var branches []*Branch
		for i := range listing.Branches {
			branches = append(branches, &listing.Branches[i])
		}
		r.CheckMerges(branches)
		r.SharedFiles(branches)
		for _, b := range branches {
			if b.Merges == Clean {
				clean++
			}
		}
	}
	return clean
}

func TestMoreBranchesStartNoMoreGitProcesses(t *testing.T) {
	slowTest(t)
	runs := func(branches int) string {
		return withBranches(t, branches, 0).runsOfGit(func(r *Repositories, _ []*SessionWork) {
			if clean := compareAll(r); clean != branches/3*2 {
				t.Errorf("%d of %d branches merge cleanly", clean, branches)
			}
		})
	}
	if few, many := runs(3), runs(30); few != many {
		t.Errorf("3 branches take %s, and 30 take %s", few, many)
	}
}

// git is given only so many commits at once.
func TestTheOldestOfManyBranchesIsCompared(t *testing.T) {
	slowTest(t)
	r, _ := withBranches(t, 900, 0).read()
	if clean := compareAll(r); clean != 600 {
		t.Errorf("%d merge cleanly", clean)
	}
}

// Ten times as much should cost no more than ten times as long.
func BenchmarkGrowth(b *testing.B) {
	for _, size := range []struct{ repositories, branches, worktrees int }{{1, 240, 0}, {1, 2400, 0}, {1, 60, 6}, {1, 60, 60}, {3, 6, 3}, {30, 6, 3}} {
		b.Run(fmt.Sprintf("%d-repositories-%d-branches-%d-worktrees", size.repositories, size.branches, size.worktrees), func(b *testing.B) {
			var worlds []*world
			for range size.repositories {
				worlds = append(worlds, withBranches(b, size.branches, size.worktrees))
			}
			for b.Loop() {
				r, _ := worlds[0].read()
				for _, w := range worlds {
					r.AddRepository(r.git.Locate(w.path("api"), ""))
				}
				if clean := compareAll(r); clean != size.repositories*size.branches/3*2 {
					b.Fatalf("%d merge cleanly", clean)
				}
			}
		})
	}
}
