package work

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"sweep/digest/event"
)

// verdict is what the judge says of the world's first session.
func verdict(w *world) string {
	switch v := w.judged(); {
	case v.IsSafeToClose && strings.HasPrefix(v.Why, "committed"):
		return "committed"
	case v.IsSafeToClose:
		return saved
	default:
		return regexp.MustCompile(`commit \w{7} `).ReplaceAllString(v.Why, "commit ")
	}
}

const (
	saved      = "saved"
	notFound   = "git does not have 1 of its commits"
	overlooked = "files marked skip-worktree or assume-unchanged may have changed"
)

const addSubmodule = `git clone -q --bare ../remote ../lib; git -c protocol.file.allow=always submodule add -q "$HOME/lib" lib; commit Lib; git push -q origin HEAD`

func TestUncommittedWork(t *testing.T) {
	const one = "1 uncommitted file"
	play(t, []story{
		{"nothing", saved, func(w *world) { w.session("wt").ship() }},
		{"litter", saved, func(w *world) { w.session("wt").ship().then("mkdir d; touch .DS_Store d/.DS_Store") }},
		{"a nested worktree", saved, func(w *world) { w.session("api").ship().then("git worktree add -q .tool/worktrees/w") }},
		{"an old file in a main checkout", saved, func(w *world) {
			w.sh("api", "echo x >b")
			w.session("api").edit("a").run("git commit -m A a; git push")
		}},
		{"an old repository in a main checkout", saved, func(w *world) {
			w.sh("api", "git init -q inner; touch inner/f")
			w.session("api").edit("a").run("git commit -m A a; git push").then("touch inner/.git/HEAD")
		}},
		{"a new file in that repository", one, func(w *world) {
			w.sh("api", "git init -q inner")
			w.session("api").edit("a").run("git commit -m A a; git push").then("touch inner/f")
		}},
		{"an old file in a linked worktree", one, func(w *world) { w.sh("wt", "echo x >b"); w.session("wt") }},
		{"an old staged file", one, func(w *world) { w.sh("api", "echo x >b; git add b"); w.session("api").run("true") }},
		{"a deletion", one, func(w *world) { w.sh("api", "rm b"); w.session("api").run("true") }},
		{"an old repository within it", saved, func(w *world) { w.sh("api", "git init -q d; touch d/f"); w.session("api").run("true") }},
		{"an old repository within it that is too large to look through", one, func(w *world) {
			w.sh("api", "git init -q d; cd d; seq 5001 | xargs touch")
			w.session("api").run("true")
		}},
		{"a new file", one, func(w *world) { w.session("api").ship().then("mkdir d; touch d/f") }},
		{"its own edit", one, func(w *world) { w.session("api").ship().edit("b") }},
		{"a main checkout at which it only looked", saved, func(w *world) { w.session("api").then("touch f") }},
		{"another session's edit", saved, func(w *world) { w.session("api").ship(); w.session("api").edit("b") }},
		{"another's edit of a file that it had committed", saved, func(w *world) { w.session("api").ship(); w.session("api").edit("a") }},
		{"an edit by both", one, func(w *world) { w.session("api").edit("a"); w.session("api").edit("a") }},
		{"a change after another's edit", one, func(w *world) { s := w.session("api").ship(); w.session("api").edit("b"); s.run("echo x >>b") }},
		{"another's staged edit", one, func(w *world) { w.session("api").ship(); w.session("api").edit("b").run("git add b") }},
		{"another's edit in its linked worktree", one, func(w *world) { w.session("wt").ship(); w.session("wt").edit("b") }},
		{"another repository", one + " in peer", func(w *world) { w.session("wt").ship().edit("../peer/b") }},
		{"a rebase", "a rebase is in progress",
			func(w *world) { w.session("wt").ship().run(`GIT_SEQUENCE_EDITOR="echo break >" git rebase -q -i HEAD`) }},

		{"an old override", saved, func(w *world) { w.sh("api", "git update-index --skip-worktree b"); w.session("api").ship() }},
		{"a new override", overlooked, func(w *world) {
			w.session("api").ship().then("git update-index --assume-unchanged b; echo x >b")
		}},
		{"an override in a linked worktree", overlooked, func(w *world) {
			w.sh("wt", "git update-index --skip-worktree b")
			w.session("wt").ship()
		}},
		{"a sparse checkout", saved, func(w *world) {
			w.sh("wt", "mkdir d; touch d/f; commit; git sparse-checkout set e")
			w.session("wt").ship()
		}},

		{"a clean submodule", saved, func(w *world) { w.sh("api", addSubmodule); w.session("api").ship() }},
		{"a submodule that was left behind long ago", saved, func(w *world) {
			w.sh("api", addSubmodule+"; cd lib; git commit -q --allow-empty -m More; git push -q origin HEAD:more")
			w.session("api").edit("a").run("git commit -m A a; git push")
		}},
		{"a change in a submodule", one + " in api/lib", func(w *world) { w.sh("api", addSubmodule); w.session("api").ship().then("touch lib/f") }},
		{"an old change in a linked worktree's submodule", one + " in wt/lib",
			func(w *world) { w.sh("wt", addSubmodule+"; touch lib/f"); w.session("wt") }},
		{"a commit in a submodule", "1 unpushed commit in api/lib", func(w *world) {
			w.sh("api", addSubmodule)
			w.session("api").then("cd lib; touch f; commit").ship()
		}},
		{"a submodule's new commit, pushed", one + " in api", func(w *world) { w.sh("api", addSubmodule); w.session("api/lib").ship() }},

		{"its stash", "1 stash", func(w *world) { w.session("wt").ship().edit("b").run("git stash") }},
		{"a stash on a branch that it left", "1 stash",
			func(w *world) { w.session("wt").then("echo x >b; git stash; git checkout -qb next").ship() }},
		{"a stash that names no branch", "1 stash", func(w *world) {
			w.session("wt").ship().then("echo x >b; git stash store -m autostash $(git stash create); git checkout b")
		}},
		{"another worktree's stash, before a commit of its own", saved,
			func(w *world) { w.session("wt").then("cd ../api; echo x >b; git stash").ship() }},
		{"an old stash, and another worktree's", saved, func(w *world) {
			w.sh("wt", "echo x >b; git stash")
			w.session("wt").ship().then("cd ../api; echo x >b; git stash")
		}},
		{"a stash on a detached HEAD", "1 stash", func(w *world) {
			w.session("wt").ship().then("git checkout -q --detach; echo x >b; git stash; git checkout -q topic")
		}},
		{"a stash on a branch that it committed on elsewhere", "1 stash", func(w *world) {
			w.session("wt").ship().then("cd ../api; echo x >b; git stash").work.Branches = []string{"topic", "main"}
		}},
		{"another worktree's stash on a branch that it had left before", saved, func(w *world) {
			w.session("wt").then("git checkout -qb next").ship().then("cd ../api; git checkout -q topic; echo x >b; git stash")
		}},

		{"its owner's change to a file that it had committed", one, func(w *world) { w.session("api").ship().then("echo x >a") }},
		{"another's staged edit of such a file", one, func(w *world) { w.session("api").ship(); w.session("api").edit("a").run("git add a") }},
		{"another's edit of such a file in its linked worktree", one, func(w *world) { w.session("wt").ship(); w.session("wt").edit("a") }},
		{"its edit of an overlooked file that seems old", overlooked, func(w *world) {
			w.session("api").edit("b").then("git update-index --skip-worktree b; touch -t 201901010000 b").ship()
		}},
		{"an old change in a linked worktree's submodule, in which it ran a command", one + " in wt/lib", func(w *world) {
			w.sh("wt", addSubmodule+"; touch lib/f")
			w.session("wt").in("wt/lib").run("true").in("wt")
		}},
		{"a submodule that its owner moved on, with no file changed", one, func(w *world) {
			w.sh("api", addSubmodule)
			w.session("api").run("true").then("cd lib; git checkout -qb more; git commit -q --allow-empty -m More; git push -q origin more")
		}},
		{"a link to a pull request, opened from another repository", saved, func(w *world) {
			w.session("wt").ship().in("peer").then("touch f").did(event.Work{Kind: event.PROpened}).in("wt")
		}},
		{"a push from another repository", one + " in peer", func(w *world) {
			w.session("wt").ship().in("peer").then("touch f").did(event.Work{Kind: event.Push}).in("wt")
		}},
	}, verdict)
}

func TestEditedFiles(t *testing.T) {
	const lost = "its edit of a is gone: neither the file nor a commit has it"
	play(t, []story{
		{"committed by its owner", saved, func(w *world) { w.session("api").edit("a").then("commit; git push -q") }},
		{"committed by its owner, and squashed", saved, func(w *world) {
			w.session("wt").edit("a").then("commit; echo x >>a; commit; git push -q origin HEAD; squash")
		}},
		{"committed by its owner on a branch that is not pushed", "1 unpushed commit",
			func(w *world) { w.session("api").edit("a").then("git checkout -qb side; commit; git checkout -q main") }},
		{"committed on a detached HEAD", saved, func(w *world) {
			w.session("wt").edit("a").then("git checkout -q --detach; commit; git push -q origin HEAD:refs/heads/topic")
		}},
		{"wiped", lost, func(w *world) {
			w.session("api").edit("a").then("git checkout -q a; peer 'echo x >a; commit; git push -q'")
		}},
		{"committed by its owner, beside a commit of its own", saved,
			func(w *world) { w.session("api").edit("b").run("commit").edit("a").then("commit; git push -q") }},
		{"committed by its owner and not pushed, after a commit of its own", "1 unpushed commit", func(w *world) {
			w.session("api").ship().edit("a").then("git checkout -qb side; commit; git checkout -q main")
		}},
		{"wiped, beside a commit in another repository", lost, func(w *world) {
			s := w.session("api").edit("a").then("git checkout -q a")
			s.in("peer").edit("b").run("commit; git push -q")
			s.cwd = "api"
		}},
		{"two wiped", "its edits of b and 1 other file are gone: neither the files nor a commit has them",
			func(w *world) { w.session("api").edit("a").edit("b").then("git checkout -q .") }},
		{"wiped after an earlier commit", lost, func(w *world) { w.session("api").ship().edit("a").then("git checkout -q a") }},
		{"undone", saved, func(w *world) { w.session("api").edit("a").run("git checkout -q a").work.Edits[0].Undone = true }},
		{"perhaps not changed", saved, func(w *world) { w.session("api").edit("a").run("git checkout -q a").work.Edits[0].MayBeNoChange = true }},
		{"wiped, and then perhaps not changed", lost, func(w *world) {
			w.session("api").edit("a").edit("a").run("git checkout -q a").work.Edits[0].MayBeNoChange = true
		}},
		{"left out of its next commit", saved, func(w *world) { w.session("api").edit("b").run("git checkout -q b").ship() }},
		{"in an unknown folder", "git does not have the files that it changed in a folder that its transcript does not name",
			func(w *world) { w.session("api").ship().work.Edits[0].Path = "$DIR/a" }},
		{"wiped, in a transcript with no times", lost,
			func(w *world) { w.session("api").edit("a").then("git checkout -q a").work.Edits[0].At = time.Time{} }},
		{"left out of a subagent's commit, which is told of first", saved, func(w *world) {
			s := w.session("api").ship().edit("b").run("git checkout -q b").ship()
			slices.Reverse(s.work.Done)
		}},
		{"by a pattern that matched nothing", saved, func(w *world) {
			w.session("api").work.Edits = []event.Edit{{Path: w.path("api/*.go"), Pattern: true}}
		}},
		{"deleted, and committed by its owner", saved, func(w *world) { w.session("api").edit("a").then("git rm -qf a; commit; git push -q") }},
		{"undone, after an edit that it left out", saved, func(w *world) {
			w.session("api").edit("a").edit("a").run("git checkout -q a").work.Edits[0].Undone = true
		}},
	}, verdict)
}

func TestTheLocationOfEachFile(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	s := w.session("api").edit("../notes").edit(".git/description").edit("out/results").edit("b").edit("d/f").
		run("git rm -q --cached b; echo b >>.gitignore").ship().edit("long").then("git stash").edit("c").then("rm c").edit("g")
	s.work.Edits = append(s.work.Edits, event.Edit{Path: w.path("api/d/*"), Pattern: true, MayBeNoChange: true, At: s.work.Since},
		event.Edit{Path: w.path("api/e/*"), Pattern: true, MayBeNoChange: true}, event.Edit{Path: w.path("undone"), Undone: true})
	repositories, sessions := w.read()
	got := map[string]Location{}
	for _, c := range repositories.Inspect(sessions[0]).Changes {
		got[strings.TrimPrefix(c.File, w.dir+"/")] = c.Where
	}
	want := map[string]Location{
		"notes": Outside, ".git/description": Outside, "out/results": Outside, "b": Outside,
		"": Merged, "a": Merged, "d/f": Merged, "d/*": Merged, "long": Stashed, "c": Discarded, "g": Uncommitted,
	}
	if !maps.Equal(got, want) {
		t.Errorf("\n got %v\nwant %v", got, want)
	}
}

func TestLooseEnds(t *testing.T) {
	play(t, []story{
		{"its edit", "1 uncommitted file", func(w *world) { w.session("wt").edit("a") }},
		{"its commit, beside a stray file", "1 unpushed commit", func(w *world) { w.session("wt").run("echo x >a; commit").then("touch stray") }},
		{"its edit in its owner's commit", "1 unpushed commit", func(w *world) { w.session("wt").edit("a").then("commit") }},
		{"its edit in a stash", "1 stash", func(w *world) { w.session("wt").edit("a").then("git stash") }},
		{"nothing of its own", "", func(w *world) { w.session("wt").then("echo x >a; commit; echo y >a; git stash; touch stray") }},
	}, func(w *world) string {
		return w.judged().LooseEnd
	})
}

func TestWhoMayHaveEditedACheckout(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.session("api").edit("a")
	written := w.clock
	mayHave := func(from, to time.Duration) bool {
		repositories, sessions := w.read()
		return repositories.MayHaveEdited(sessions[0].Own, written.Add(from), written.Add(to))
	}
	if !mayHave(-time.Hour, time.Hour) || mayHave(-2*time.Hour, -time.Hour) || mayHave(time.Hour, 2*time.Hour) {
		t.Error("only a session that was active as the file was written may have")
	}
	if w.sh("api", "rm b"); !mayHave(time.Hour, 2*time.Hour) {
		t.Error("any may have deleted a file")
	}
}

func TestAnIgnoredFileThatIsGoneIsDiscarded(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.session("api").edit("out/kept").edit("out/gone").then("rm out/gone")
	r, sessions := w.read()
	if changes := r.Inspect(sessions[0]).Changes; len(changes) != 2 || changes[0].Where != Outside || changes[1].Where != Discarded {
		t.Errorf("got %+v", changes)
	}
}

func TestAFormatterOfAnotherSessionDoesNotExplainAChangedFile(t *testing.T) {
	slowTest(t)
	for mayBeNoChange, want := range map[bool]int{false: 0, true: 1} {
		w := newWorld(t)
		own, other := w.session("api").run("true"), w.session("api").edit("b")
		other.work.Edits[0].MayBeNoChange = mayBeNoChange
		own.run("true")
		r, sessions := w.read()
		if got := r.Inspect(sessions[0]).Changes; len(got) != want {
			t.Errorf("if the other may have changed nothing (%v): got %+v", mayBeNoChange, got)
		}
	}
}
