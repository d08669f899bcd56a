package work

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func (w *world) mergeChecked() []*Branch {
	repositories, _ := w.read()
	repositories.AddRepository(repositories.git.Locate(w.path("wt"), ""))
	branches := branchesOf(repositories)
	repositories.CheckMerges(branches)
	return branches
}

// marked gives the file "long" an attribute on the default branch, which the main checkout and "topic" then pull.
func marked(attribute string) string {
	return "peer 'echo long " + attribute + " >.gitattributes; commit; git push -q'; git -C ../api merge -q origin/main; git merge -q origin/main; "
}

func TestAttributesThatWereOnlyFetchedCount(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	if !strings.Contains(w.sh("api", "git check-attr -h || true"), "source") || strings.Contains(w.sh("api", "git version"), " 2.40.") {
		t.Skip("needs git 2.41")
	}
	w.sh("wt", marked("merge=union")+line(9, "x")+"commit; peer 'rm .gitattributes; "+line(9, "y")+"commit; git push -q'")
	if got := w.mergeChecked()[0]; got.Merges != Conflict {
		t.Errorf("got %+v", got)
	}
}

func TestWhetherABranchMerges(t *testing.T) {
	// The default branch has the folder d when topic begins, and then does something.
	against := func(ours, theirs string) func(*world) {
		return func(w *world) {
			w.sh("wt", "peer 'mkdir d; seq 9 >d/f; commit; git push -q'; git merge -q origin/main; "+ours+"; peer '"+theirs+"; commit; git push -q'")
		}
	}
	const clean, long = "clean [] 1", "conflict [long] 1"
	x9, y9, y20 := line(9, "x"), line(9, "y")+"true", line(20, "y")+"true"
	play(t, []story{
		{"another file", clean, against(x9+"commit", "echo y >a")},
		{"another line", clean, against(x9+"commit", y20)},
		{"the same line", long, against(x9+"commit", y9)},
		{"not behind", "clean [] 0", func(w *world) { w.sh("wt", x9+"commit") }},
		{"merged", " [] -", func(w *world) { w.sh("wt", pushed+"; squash") }},
		{"behind by a merge and its commits", "clean [] 3", against(x9+"commit", "git checkout -qb s; touch s; commit; git checkout -q main; git merge --no-ff s; touch t")},
		{"uncommitted", long, against(x9+"true", y9)},
		{"uncommitted elsewhere", clean, against(x9+"true", y20)},
		{"committed, and put back on disk", clean, against(x9+"commit; "+line(9, "9")+"true", y9)},
		{"main changed it and changed it back", "clean [] 2", against(x9+"commit", y9+"; commit; "+line(9, "9")+"true")},
		{"a file that main deleted", long, against(x9+"commit", "rm long")},
		{"deleted here", long, against("rm long; commit", y9)},
		{"deleted on disk", long, against("rm long", y9)},
		{"deleted on disk, beside an edit", long, against("rm long; echo x >a", y9)},
		{"deleted by both", clean, against("rm long; echo x >a; commit", "rm long")},
		{"renamed by main", clean, against(x9+"commit", y20+"; mv long wide")},
		{"renamed by main, and the same line", long, against(x9+"commit", y9+"; mv long wide")},
		{"renamed here", clean, against("mv long wide; commit", y9)},
		{"renamed here, and the same line", "conflict [wide] 1", against(x9+"mv long wide; commit", y9)},
		{"renamed on disk", " [] 1 unknown", against("mv long wide", y9)},
		{"renamed alike", clean, against(x9+"mv long wide; commit", y20+"; mv long wide")},
		{"renamed otherwise", "conflict [wide] 1", against("mv long wide; commit", "mv long tall")},
		{"renamed here, and deleted by main", "conflict [wide] 1", against("mv long wide; commit", "rm long")},
		{"deleted here, and renamed by main", long, against("rm long; commit", "mv long tall")},
		{"a new file in both", "conflict [c] 1", against("echo x >c", "echo y >c")},
		{"the same new file", clean, against("echo x >c", "echo x >c")},
		{"a binary file", "conflict [a] 1", against(`printf 'x\0' >a; commit`, `printf "y\0" >a`)},
		{"another line of a file that is marked binary", long, against(marked("binary")+x9+"commit", y20)},
		{"of one that is marked not to be merged", long, against(marked("-merge")+x9+"commit", y20)},
		{"of one with a program as its driver", clean, against(marked("merge=tool")+x9+"commit", y20)},
		{"the same line, with the union driver", clean, against(marked("merge=union")+x9+"commit", y9)},
		{"deleted by main, with the union driver", long, against(marked("merge=union")+x9+"commit", "rm long")},
		{"a file where main has a new folder", "conflict [c] 1", against("echo x >c; commit", "mkdir c; touch c/f")},
		{"a folder where main has a new file", "conflict [c/f] 1", against("mkdir c; touch c/f", "echo x >c")},
		{"a folder where main had a file for a while", "clean [] 2", against("mkdir c; touch c/f", "echo x >c; commit; rm c")},
		{"a new file in a folder that main moved", "conflict [d/g] 1", against("echo x >d/g; commit", "mv d e")},
		{"in one that main deleted", clean, against("echo x >d/g; commit", "rm -r d; mv a z")},
		{"in one that main moved a file out of", clean, against("echo x >d/g; commit", "mv d/f f; echo y >d/h")},
		{"a folder moved here, in which main has a new file", "conflict [d/g] 1", against("mv d e; commit", "echo y >d/g")},
		{"in which main had one for a while", "clean [] 2", against("mv d e; commit", "echo y >d/g; commit; rm d/g")},
		{"in the middle of a merge", " [] 1", func(w *world) { against(x9+"commit", y9)(w); w.sh("wt", "git merge origin/main || true") }},
		{"begun on a branch that main has merged since", "conflict [long] 2", func(w *world) {
			w.sh("wt", "peer 'git checkout -qb s; touch s; commit; git push -q origin s'; git merge -q origin/s; "+x9+"commit; "+
				"peer 'git checkout -q main; "+y9+"; commit; git merge -q s -m Merge; git push -q'")
		}},
	}, func(w *world) string {
		branches := w.mergeChecked()
		b := branches[slices.IndexFunc(branches, func(b *Branch) bool { return b.Name == "topic" })]
		words := fmt.Sprintf("%s %v -", b.Merges, b.Conflicts)
		if b.Behind != nil {
			words = fmt.Sprintf("%s %v %d", b.Merges, b.Conflicts, *b.Behind)
		}
		if b.WhyNotCompared != "" {
			words += " unknown"
		}
		return words
	})
}

func TestWhatABranchIsStackedOn(t *testing.T) {
	const stack = "echo x >a; commit; git checkout -qb upper; echo x >b; commit; "
	in := func(script string) func(*world) { return func(w *world) { w.sh("wt", script) } }
	play(t, []story{
		{"a stack of three", "top>upper upper>topic", in(stack + "git checkout -qb top; echo x >c; commit")},
		{"with no reflog", "upper>topic", in(stack + "git reflog expire --expire=all --all")},
		{"its base has moved on", "upper>topic", in(stack + "git checkout -q topic; echo y >a; commit")},
		{"its base was amended", "upper>topic", in(stack + "git checkout -q topic; git commit -q --amend -m Better")},
		{"nothing committed yet", "upper>topic", in("echo x >a; commit; git checkout -qb upper; echo x >b")},
		{"its base was squashed", "", in(stack + "git push -q origin topic; squash")},
		{"a backup of its own", "", in("echo x >a; commit; git branch backup; echo x >b; commit")},
		{"a colleague's branch", "topic>theirs", in("peer 'echo x >a; commit; git push -q origin HEAD:theirs'; git merge -q origin/theirs; echo x >b; commit")},
		{"the branch that another remote's HEAD is on", "topic>theirs", in("peer 'echo x >a; commit; git push -q origin HEAD:theirs'; git merge -q origin/theirs; " +
			"git symbolic-ref refs/remotes/fork/HEAD refs/remotes/origin/theirs; echo x >b; commit")},
		{"its own upstream", "", in("peer 'echo x >a; commit; git push -q origin HEAD:topic'; git merge -q origin/topic; echo x >b; commit")},
		{"the local main", "", in("cd ../api; echo x >a; commit; cd ../wt; git merge -q main; echo x >b; commit")},
	}, func(w *world) string {
		var stacked []string
		for _, b := range w.mergeChecked() {
			if b.Base != "" {
				stacked = append(stacked, b.Name+">"+b.Base)
			}
		}
		return strings.Join(slices.Sorted(slices.Values(stacked)), " ")
	})
}
