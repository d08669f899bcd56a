package work

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// branchesOf lists those of the first known repository.
func branchesOf(r *Repositories) (branches []*Branch) {
	listing, _ := r.Branches(r.Known()[0], Query{Settled: now}) // a failure shows in the rows
	list := listing.Branches
	for i := range list {
		branches = append(branches, &list[i])
	}
	return branches
}

// sharedFiles words those of the world's repository. A "!" marks a branch that conflicts with another.
func sharedFiles(w *world) string {
	w.session("api")
	repositories, _ := w.read()
	var told []string
	for _, c := range repositories.SharedFiles(branchesOf(repositories)) {
		var names []string
		for _, b := range c.Branches {
			names = append(names, b.Name)
			if slices.ContainsFunc(c.Conflicts, func(pair [2]*Branch) bool { return slices.Contains(pair[:], b) }) {
				names[len(names)-1] += "!"
			}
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

// acrossRename changes "topic". Then main changes, and renames "long" to "wide", and "other" starts from there.
func acrossRename(topic, main, other string) func(*world) {
	return both(topic+"; peer '"+main+"; mv long wide; commit; git push -q'", "origin/main", other)
}

func TestSharedFiles(t *testing.T) {
	const same, apart = "long[other! topic!]", "long[other topic]"
	play(t, []story{
		{"one line, committed", same, both(line(9, "x")+"commit", "main", line(9, "y")+"commit")},
		{"one line, uncommitted", same, both(line(9, "x")+"true", "main", line(9, "y")+"true")},
		{"one line, after a commit elsewhere", same, both(line(1, "x")+"commit; "+line(9, "x")+"true", "main", line(9, "y")+"commit")},
		{"neighbouring lines", same, both(line(9, "x")+"commit", "main", line(10, "y")+"commit")},
		{"a line between", apart, both(line(9, "x")+"commit", "main", line(11, "y")+"commit")},
		{"a line between, in a file that is not to be merged", same, both(marked("merge=binary")+line(9, "x")+"commit", "main", line(11, "y")+"commit")},
		{"one line, with the union driver", apart, both(marked("merge=union")+line(9, "x")+"commit", "main", line(9, "y")+"commit")},
		{"the same hunk", apart, both(line(9, "x")+"commit", "main", line(9, "x")+"true")},
		{"two versions of the file", same,
			both(line(9, "x")+"commit; peer '"+line(20, "z")+"commit; git push -q'", "origin/main", line(9, "y")+"commit")},
		{"two versions, in which the same number is another line", apart,
			both(line(9, "x")+"commit; peer 'sed 1,4d long >new; mv new long; commit; git push -q'", "origin/main", line(9, "y")+"commit")},
		{"two versions, and one conflicts only with main", apart,
			both(line(9, "x")+"commit; peer '"+line(9, "z")+"commit; git push -q'", "origin/main", line(20, "y")+"commit")},
		{"one version, and one conflicts with main too", same,
			both(line(9, "x")+"commit; peer '"+line(9, "z")+"commit; git push -q'", "main", line(9, "y")+"commit")},
		{"renamed, and changed elsewhere", apart, both(line(9, "x")+"mv long wide; commit", "main", line(20, "y")+"commit")},
		{"renamed, and the same line", same, both(line(9, "x")+"mv long wide; commit", "main", line(9, "y")+"commit")},
		{"renamed by main, and the same line under each name", "wide[other! topic!]", acrossRename(line(9, "x")+"commit", "true", "sed -i.bak 9s/9/y/ wide; rm *.bak")},
		{"and another line", "wide[other topic]", acrossRename(line(9, "x")+"true", "true", "echo y >>wide; commit")},
		{"renamed and changed by main, and the same line", "wide[other! topic!]",
			acrossRename(line(9, "x")+"commit", "sed -i.bak 1,2d long; rm *.bak", "sed -i.bak 7s/9/y/ wide; rm *.bak; commit")},
		{"and the line of the same number", "wide[other topic]",
			acrossRename(line(9, "x")+"commit", "sed -i.bak 1,2d long; rm *.bak", "sed -i.bak 9s/11/y/ wide; rm *.bak; commit")},
		{"renamed by main, and then again", "wide[other topic]", acrossRename(line(9, "x")+"commit", "true", "mv wide tall; commit")},
		{"renamed by main, after both began", apart, both(line(9, "x")+"commit; peer '"+line(2, "z")+"commit; git push -q'", "origin/main",
			line(20, "y")+"commit; peer 'mv long wide; commit; git push -q'")},
		{"renamed by main, which one of a stack has merged", "wide[other! topic!]", both("echo x >a; commit; "+line(9, "x")+"commit", "topic~",
			"peer 'mv long wide; commit; git push -q'; git merge -q origin/main; sed -i.bak 9s/9/y/ wide; rm *.bak; commit")},
		{"renamed by both", same, both("mv long wide; commit", "main", "mv long tall; commit")},
		{"the same new file, uncommitted", "c[other topic]", both("echo x >c", "main", "echo x >c")},
		{"changed, and deleted on disk", "a[other! topic!]", both("echo x >a; commit", "main", "rm a")},
		{"a parent's new file, changed in two places", "c[other topic]",
			both("seq 9 >c; commit; echo x >>c; commit", "topic~", "(echo y; seq 9) >c; commit")},
		{"one is in the local main", "", both(line(9, "x")+"commit; git -C ../api merge -q topic", "origin/main", "true")},
		{"a new file in both", "c[other! topic!]", both("echo x >c; commit", "main", "echo y >c")},
		{"a lock file", "go.sum[other! topic!]", both("echo x >go.sum", "main", "echo y >go.sum")},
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
		{"a stack that changes it twice, and a stranger", "long[other! third! topic!]",
			both(line(9, "x")+"commit", "topic", line(20, "z")+"commit; git checkout -qb third main; "+line(9, "y")+"commit")},
		{"lines apart, uncommitted", apart, both(line(9, "x")+"true", "main", line(20, "y")+"true")},
		{"two files", "a[other! topic!] " + apart, both(line(9, "x")+"echo x >a; commit", "main", line(20, "y")+"echo y >a; commit")},
	}, sharedFiles)
}

func TestAFileThatIsAddedToAFolderWhichAnotherBranchMoves(t *testing.T) {
	const folder = "peer 'mkdir d; seq 9 >d/f; seq 50 70 >d/h; commit; git push -q'; git merge -q origin/main; "
	const moved, added, conflict = "mv d e; commit", "echo x >d/g; commit", "d/g[other! topic!]"
	play(t, []story{
		{"committed", conflict, both(folder+moved, "origin/main", added)},
		{"uncommitted", conflict, both(folder+moved, "origin/main", "echo x >d/g")},
		{"by two branches alike", "d/g[other! third! topic!]", both(folder+moved, "origin/main", added+"; git checkout -qb third origin/main; "+added+" Again")},
		{"only one file was moved", "", both(folder+"mv d/f f; commit", "origin/main", added)},
		{"it was deleted", "", both(folder+"rm -r d; echo x >c; commit", "origin/main", added)},
		{"by the branch that moved it", "", both(folder+moved+"; mkdir d; echo x >d/g", "origin/main", "true")},
		{"by one that is stacked on the move", "", both(folder+moved, "topic", "mkdir d; "+added)},
		{"before a stacked one moved it", "", both(folder+added, "topic", moved)},
		{"after a stacked one moved it", conflict, both(folder+"echo x >a; commit; "+added, "topic~", moved)},
		{"the move is in the local main", "d/g[main! other!]", both(folder+moved+"; git -C ../api merge -q topic", "origin/main", added)},
		{"the file is in the local main", "d/g[main! other!]", both(folder+added+"; git -C ../api merge -q topic", "origin/main", moved)},
	}, sharedFiles)
}

func TestABranchThatGitCannotReadSharesItsFiles(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.session("wt").edit("a")
	repositories, _ := w.read()
	known := branchesOf(repositories)[0]
	unknown := &Branch{Repository: known.Repository, Status: Unknown, Files: []string{"a"}}
	twin := *unknown
	twin.Worktree = known.Worktree
	if got := repositories.SharedFiles([]*Branch{known, unknown, &twin}); len(got) != 1 || len(got[0].Branches) != 3 || got[0].Conflicts != nil || got[0].Compared {
		t.Errorf("got %+v", got)
	}
	if got := repositories.SharedFiles(nil); got != nil {
		t.Errorf("with no branches: %+v", got)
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

func TestAFileThatCannotBeComparedIsStillShared(t *testing.T) {
	slowTest(t)
	const submodule = "git -c protocol.file.allow=always submodule"
	for name, tell := range map[string]func(*world){
		"in a submodule": func(w *world) {
			w.sh("api", submodule+" add -q ../remote lib; commit; git push -q")
			both("git merge -q main; "+submodule+" update -q --init; echo x >lib/a", "main", submodule+" update -q --init; echo y >lib/a")(w)
		},
		"before a first commit": both("echo x >c", "main", "git checkout -q --orphan alone; git rm -rfq .; echo y >c"),
	} {
		w := newWorld(t)
		tell(w)
		w.session("api")
		r, _ := w.read()
		if got := r.SharedFiles(branchesOf(r)); len(got) != 1 || got[0].Compared || got[0].Conflicts != nil {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
