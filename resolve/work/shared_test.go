package work

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"sweep/resolve/git"
)

// branchesOf lists those of the first known repository.
func branchesOf(r *Repositories) (branches []*Branch) {
	list, _ := r.Branches(r.Known()[0], now) // a failure shows in the rows
	for i := range list {
		branches = append(branches, &list[i])
	}
	return branches
}

// contests words those of the world's repository. A "!" marks a branch on the same lines as another.
func contests(w *world) string {
	w.session("api")
	reading, _ := w.read()
	var told []string
	for _, c := range reading.SharedFiles(branchesOf(reading)) {
		var names []string
		for _, b := range c.Branches {
			names = append(names, b.Name+strings.Repeat("!", 1+min(0, slices.Index(c.SameLines, b))))
		}
		slices.Sort(names)
		told = append(told, fmt.Sprint(c.File, names))
	}
	return strings.Join(told, " ")
}

// both changes "topic" and then "other", a second worktree that starts from a ref.
func both(topic, from, other string) func(*world) {
	return func(w *world) {
		w.sh("wt", topic)
		w.sh("api", "git worktree add -q --no-track -b other ../other "+from+"; cd ../other; "+other)
	}
}

func TestContests(t *testing.T) {
	line := func(n int, text string) string {
		return fmt.Sprintf("sed %ds/.*/%s/ long >new; mv new long; ", n, text)
	}
	const same, apart = "long[other! topic!]", "long[other topic]"
	play(t, []story{
		{"one line, committed", same, both(line(9, "x")+"commit", "main", line(9, "y")+"commit")},
		{"one line, uncommitted", same, both(line(9, "x")+"true", "main", line(9, "y")+"true")},
		{"one line, after a commit elsewhere", same, both(line(1, "x")+"commit; "+line(9, "x")+"true", "main", line(9, "y")+"commit")},
		{"neighbouring lines", same, both(line(9, "x")+"commit", "main", line(10, "y")+"commit")},
		{"a line between", apart, both(line(9, "x")+"commit", "main", line(11, "y")+"commit")},
		{"the same hunk", apart, both(line(9, "x")+"commit", "main", line(9, "x")+"true")},
		{"two versions of the file", apart,
			both(line(9, "x")+"commit; peer '"+line(20, "z")+"commit; git push -q'", "origin/main", line(9, "y")+"commit")},
		{"a new file in both", "c[other! topic!]", both("echo x >c; commit", "main", "echo y >c")},
		{"a lock file", "go.sum[other topic]", both("echo x >go.sum", "main", "echo y >go.sum")},
		{"different files", "", both("echo x >a", "main", "echo y >b")},
		{"one is merged", "", both(line(9, "x")+"commit; git push -q origin HEAD; squash", "main", line(9, "y")+"commit")},
		{"a part of one has landed", "", both(line(9, "x")+"commit; git push -q origin HEAD; squash; echo x >a; commit", "main", line(9, "y")+"commit")},
		{"a part of one has landed, and it changes the file again", apart,
			both(line(9, "x")+"commit; git push -q origin HEAD; squash; "+line(20, "z")+"true", "main", line(2, "y")+"commit")},
		{"inherited, and both change it further", same, both(line(1, "x")+"commit; "+line(9, "x")+"true", "topic", line(9, "y")+"true")},
		{"deleted in both, as main once did", "b[other topic]",
			both("git rm -q b; commit Ours; peer 'git rm -q b; commit; echo x >b; commit; git push -q'; echo x >a; commit", "main", "echo y >c; git rm -q b; commit")},
		{"one that git cannot read", "", both(line(9, "x")+"commit", "main", line(9, "y")+"commit; echo x >../api/.git/worktrees/other/index")},
		{"inherited", "", both(line(9, "x")+"commit", "topic", "echo y >b; commit")},
		{"inherited and changed again", "", both(line(9, "x")+"commit", "topic", line(9, "y")+"commit")},
		{"inherited, and both went on", same, both(line(1, "x")+"commit; "+line(9, "x")+"commit", "topic~", line(9, "y")+"commit")},
		{"inherited, and changed again by the parent", "", both(line(1, "x")+"commit; "+line(9, "x")+"true", "topic", "echo y >b; commit")},
		{"a stack and a stranger", "long[third! topic!]",
			both(line(9, "x")+"commit", "topic", "echo y >b; commit; git checkout -qb third main; "+line(9, "y")+"commit")},
		{"lines apart, uncommitted", apart, both(line(9, "x")+"true", "main", line(20, "y")+"true")},
		{"two files", "a[other! topic!] " + apart, both(line(9, "x")+"echo x >a; commit", "main", line(20, "y")+"echo y >a; commit")},
	}, contests)
}

func TestABranchThatGitCannotReadContestsByItsFiles(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.session("wt").edit("a")
	reading, _ := w.read()
	known := branchesOf(reading)[0]
	unknown := &Branch{Repository: known.Repository, Status: Unknown, Files: []string{"a"}, untracked: map[string]bool{"a": true}}
	twin := *unknown
	twin.Worktree = known.Worktree
	if got := reading.SharedFiles([]*Branch{known, unknown, &twin}); len(got) != 1 || len(got[0].Branches) != 3 || got[0].SameLines != nil {
		t.Errorf("got %+v", got)
	}
	if got := reading.SharedFiles(nil); got != nil {
		t.Errorf("with no branches: %+v", got)
	}
}

func TestLinesAreReadOnlyUpToTheBound(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	both("seq 60 | xargs touch", "main", "seq 60 | xargs touch")(w)
	if got := strings.Count(contests(w), "!"); got != maxLineReads {
		t.Errorf("%d changes were compared", got)
	}
}

func TestABranchDoesNotClashWithItself(t *testing.T) {
	alone := &branchChange{branch: &Branch{}, hunks: []git.Hunk{{Line: 1, Removed: "a\n"}, {Line: 2, Added: "b\n"}}}
	if got := onSameLines([]*branchChange{alone}); got != nil {
		t.Errorf("got %v", got)
	}
}

func TestRoutineFiles(t *testing.T) {
	for file, want := range map[string]bool{"docs/CHANGELOG.md": true, "Cargo.lock": true,
		"web/package-lock.json": true, "go.sum": true, "lock.go": false} {
		if isRoutine(file) != want {
			t.Errorf("%s: want %v", file, want)
		}
	}
}
