package landed

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"sweep/digest"
	"sweep/resolve/internal/host"
)

// verdict is what an audit says of the world's first session.
func verdict(w *world) string {
	reading, footprints := w.read()
	switch a := reading.Audit(footprints[0], ToClose); {
	case a.Proven() && a.NoRemote:
		return "committed"
	case a.Proven():
		return "held"
	default:
		return a.Failure + regexp.MustCompile(`commit \w{7} `).ReplaceAllString(strings.Join(a.Missing, "; "), "commit ")
	}
}

const addSubmodule = `git clone -q --bare ../remote ../lib; git -c protocol.file.allow=always submodule add -q "$HOME/lib" lib; commit Lib; git push -q origin HEAD`

func TestUncommittedWork(t *testing.T) {
	const one = "1 uncommitted file"
	play(t, []story{
		{"nothing", "held", func(w *world) { w.session("wt").ship() }},
		{"litter", "held", func(w *world) { w.session("wt").ship().then("mkdir d; touch .DS_Store d/.DS_Store") }},
		{"a nested worktree", "held", func(w *world) { w.session("api").ship().then("git worktree add -q .tool/worktrees/w") }},
		{"an old file in a main checkout", "held", func(w *world) {
			w.sh("api", "echo x >b")
			w.session("api").edit("a").run("git commit -m A a; git push")
		}},
		{"an old repository in a main checkout", "held", func(w *world) {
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
		{"an old repository within it", "held", func(w *world) { w.sh("api", "git init -q d; touch d/f"); w.session("api").run("true") }},
		{"an old repository within it that is too large to look through", one, func(w *world) {
			w.sh("api", "git init -q d; cd d; seq 5001 | xargs touch")
			w.session("api").run("true")
		}},
		{"a new file", one, func(w *world) { w.session("api").ship().then("mkdir d; touch d/f") }},
		{"its own edit", one, func(w *world) { w.session("api").ship().edit("b") }},
		{"a main checkout at which it only looked", "held", func(w *world) { w.session("api").then("touch f") }},
		{"another session's edit", "held", func(w *world) { w.session("api").ship(); w.session("api").edit("b") }},
		{"another's edit of a file that it had committed", "held", func(w *world) { w.session("api").ship(); w.session("api").edit("a") }},
		{"an edit by both", one, func(w *world) { w.session("api").edit("a"); w.session("api").edit("a") }},
		{"a change after another's edit", one, func(w *world) { s := w.session("api").ship(); w.session("api").edit("b"); s.run("echo x >>b") }},
		{"another's staged edit", one, func(w *world) { w.session("api").ship(); w.session("api").edit("b").run("git add b") }},
		{"another's edit in its linked worktree", one, func(w *world) { w.session("wt").ship(); w.session("wt").edit("b") }},
		{"another repository", one + " in peer", func(w *world) { w.session("wt").ship().edit("../peer/b") }},
		{"a rebase", "a rebase is in progress", func(w *world) { w.session("wt").ship().run(`GIT_SEQUENCE_EDITOR="echo break >" git rebase -q -i HEAD`) }},

		{"an old override", "held", func(w *world) { w.sh("api", "git update-index --skip-worktree b"); w.session("api").ship() }},
		{"a new override", "git is told to overlook changes to some of its files", func(w *world) {
			w.session("api").ship().then("git update-index --assume-unchanged b; echo x >b")
		}},
		{"an override in a linked worktree", "git is told to overlook changes to some of its files", func(w *world) {
			w.sh("wt", "git update-index --skip-worktree b")
			w.session("wt").ship()
		}},
		{"a sparse checkout", "held", func(w *world) {
			w.sh("wt", "mkdir d; touch d/f; commit; git sparse-checkout set e")
			w.session("wt").ship()
		}},

		{"a clean submodule", "held", func(w *world) { w.sh("api", addSubmodule); w.session("api").ship() }},
		{"a submodule that was left behind long ago", "held", func(w *world) {
			w.sh("api", addSubmodule+"; cd lib; git commit -q --allow-empty -m More; git push -q origin HEAD:more")
			w.session("api").edit("a").run("git commit -m A a; git push")
		}},
		{"a change in a submodule", one + " in api/lib", func(w *world) { w.sh("api", addSubmodule); w.session("api").ship().then("touch lib/f") }},
		{"an old change in a linked worktree's submodule", one + " in wt/lib", func(w *world) { w.sh("wt", addSubmodule+"; touch lib/f"); w.session("wt") }},
		{"a commit in a submodule", "1 unpushed commit in api/lib", func(w *world) {
			w.sh("api", addSubmodule)
			w.session("api").then("cd lib; touch f; commit").ship()
		}},
		{"a submodule's new commit, pushed", one + " in api", func(w *world) { w.sh("api", addSubmodule); w.session("api/lib").ship() }},

		{"its stash", "a stash made since it began", func(w *world) { w.session("wt").ship().edit("b").run("git stash") }},
		{"a stash on a branch that it left", "a stash made since it began", func(w *world) { w.session("wt").then("echo x >b; git stash; git checkout -qb next").ship() }},
		{"a stash that names no branch", "a stash made since it began", func(w *world) {
			w.session("wt").ship().then("echo x >b; git stash store -m autostash $(git stash create); git checkout b")
		}},
		{"another worktree's stash, before a commit of its own", "held", func(w *world) { w.session("wt").then("cd ../api; echo x >b; git stash").ship() }},
		{"an old stash, and another worktree's", "held", func(w *world) {
			w.sh("wt", "echo x >b; git stash")
			w.session("wt").ship().then("cd ../api; echo x >b; git stash")
		}},
	}, verdict)
}

func TestIgnoredFiles(t *testing.T) {
	lost := func(name string) string { return "git ignores " + name + ", which would go with the worktree" }
	play(t, []story{
		{"a result", lost("out/d/results"), func(w *world) { w.session("wt").ship().run("mkdir -p out/d; echo 42 >out/d/results") }},
		{"a result in a main checkout", "held", func(w *world) { w.session("api").ship().edit("out/results") }},
		{"caches, a log, a link and a program", "held", func(w *world) {
			w.session("wt").ship().run(`mkdir -p node_modules/a out/empty; echo x >node_modules/a/f; echo x >out/run.log; ln -s /nowhere out/link; printf '\177ELF' >out/tool`)
		}},
		{"a cache that ignores itself", "held", func(w *world) {
			w.session("wt").ship().run("mkdir -p d/.venv; echo '*' >d/.venv/.gitignore; echo x >d/.venv/f")
		}},
		{"a script", lost("out/tool"), func(w *world) { w.session("wt").ship().run("mkdir out; echo '#!/bin/sh' >out/tool; chmod +x out/tool") }},
		{"a copy", "held", func(w *world) { w.session("wt").ship().run("echo A=1 | tee .env >../api/.env") }},
		{"a file whose original is a folder", lost(".env"), func(w *world) { w.session("wt").ship().run("mkdir ../api/.env; touch .env") }},
		{"a file with no original", lost(".env"), func(w *world) { w.session("wt").ship().run("touch .env") }},
		{"a changed copy", lost(".env"), func(w *world) { w.session("wt").ship().run("echo A=1 >../api/.env; echo A=2 >.env") }},
		{"what an edit tool wrote", lost("dist/page"), func(w *world) { w.session("wt").ship(); w.session("wt").edit("dist/page") }},
		{"what an edit tool wrote, deleted", "held", func(w *world) { w.session("wt").edit("dist/page").run("rm dist/page; touch dist/other").ship() }},
		{"what a command wrote", "held", func(w *world) { w.session("wt").ship().edit("dist/page").work.Edits[0].ByShell = true }},
	}, verdict)
}

func TestCommits(t *testing.T) {
	const one = "1 unpushed commit"
	const lost = "its commit is on no branch"
	const elsewhere = "git checkout -qb side; echo x >b; commit Side; git checkout -q topic"
	quietly := func(s *session, subject string) *session {
		return s.did(digest.Work{Kind: digest.Commit, Text: subject})
	}
	play(t, []story{
		{"unpushed", one, func(w *world) { w.session("wt").edit("a").run("commit") }},
		{"older than the session", "2 unpushed commits", func(w *world) { w.sh("wt", "echo x >a; commit; echo x >b; commit"); w.session("wt") }},
		{"a colleague's with its subject", one, func(w *world) { w.session("wt").edit("a").run("commit").then("peer 'echo x >a; commit; git push -q'") }},
		{"squashed", "held", func(w *world) { w.session("wt").ship().ship().then("squash") }},
		{"amended before the squash, and not pushed", one, func(w *world) { w.session("wt").ship().edit("a").run("git commit -a --amend --no-edit").then("squash") }},
		{"squashed, and its branch deleted", "held", func(w *world) {
			w.session("wt").ship().ship().then("squash; git checkout -q --detach main; git branch -qD topic")
		}},
		{"reworded on its upstream", "held", func(w *world) {
			w.session("wt").ship().work.Done = nil
			w.sh("wt", "peer 'git checkout -q topic; git commit -q --amend -m Better; git push -qf'")
		}},
		{"reworded on a branch that it pushed", "held", func(w *world) {
			w.session("wt").edit("a").run("commit; git push origin HEAD:theirs").then("peer 'git checkout -q theirs; git commit -q --amend -m Better; git push -qf'")
		}},
		{"taken back to what its upstream once had", one, func(w *world) { w.session("wt").ship().ship().run("git revert --no-edit HEAD") }},
		{"on another branch", one, func(w *world) { w.session("wt").ship().run(elsewhere) }},
		{"somebody else's on another branch", "held", func(w *world) { w.session("wt").ship().then(elsewhere) }},
		{"somebody else's on a branch of its own", one, func(w *world) {
			w.session("wt").ship().run("git checkout -qb next").then("git checkout -q topic; echo x >b; commit; git checkout -q next")
		}},
		{"made quietly on another branch", one, func(w *world) { quietly(w.session("wt").ship().then(elsewhere), "Side") }},
		{"made quietly, and pushed", "held", func(w *world) { quietly(w.session("wt").then("echo x >a; commit; git push -q origin HEAD"), "Work") }},
		{"made quietly twice, and pushed once", lost, func(w *world) {
			s := quietly(w.session("wt").then("echo x >a; commit; git push -q origin HEAD"), "Work")
			quietly(s.then("git checkout -q --detach; echo y >a; commit; git checkout -q topic"), "Work")
		}},
		{"with no subject that is known", "held", func(w *world) { quietly(w.session("wt").then("echo x >a; commit; git push -q origin HEAD"), "") }},
		{"made somewhere unknown", "no inspected repository has 1 of its commits", func(w *world) {
			w.sh("wt", "echo x >b; commit Lost")
			quietly(w.session("wt").ship(), "Lost")
		}},
		{"forgotten by git, and on the remote by its subject", "held", func(w *world) {
			w.session("wt").did(digest.Work{Kind: digest.Commit, Hash: "1234567", Text: "Round"}).then("peer 'echo x >a; commit Round; git push -q'")
		}},
		{"forgotten by git, and squashed", "held", func(w *world) {
			w.session("wt").did(digest.Work{Kind: digest.Commit, Hash: "1234567", Text: "Round"}).then(`peer 'echo x >a; commit "Round (#7)"; git push -q'`)
		}},
		{"in a temporary folder", one + " in api", func(w *world) {
			s := w.session("wt").ship().then("cd ../api; git checkout -qb trial; echo x >b; commit Trial; git checkout -q main")
			s.cwd, s.work.Done, s.work.Edits, s.work.RanIn, s.work.Branches = "api/gone", nil, nil, nil, nil
			s.work.Trials = []digest.Work{{Kind: digest.Commit, Text: "Trial"}}
		}},

		{"somebody else's, beside one of its own in a temporary folder", "held", func(w *world) {
			w.session("wt").ship().then("cd ../api; git checkout -qb side; echo x >b; commit Side; git checkout -q main").work.Trials = []digest.Work{{Kind: digest.Commit, Text: "Trial"}}
		}},
		{"its content on a colleague's branch", one, func(w *world) {
			w.session("wt").then("echo x >a").run("commit").then("peer 'echo x >a; commit Theirs; git push -q origin HEAD:theirs'")
		}},
		{"its branch deleted by the session, which left the commit by a checkout", "held", func(w *world) {
			w.session("wt").run(elsewhere + "; git branch -D side; echo y >b; commit Again; git push origin HEAD").discarded(digest.Discard{Kind: digest.DeletedBranch, What: "side"})
		}},
		{"amended by its owner", "held", func(w *world) {
			w.session("wt").edit("a").run("commit").then("echo x >a; git commit -qa --amend -m Mine; git push -q origin HEAD")
		}},
		{"amended by its owner, and then lost", lost, func(w *world) {
			w.session("wt").edit("a").run("commit").then("echo x >a; git commit -qa --amend -m Mine; git checkout -q --detach main; git branch -qD topic").work.Edits = nil
		}},
		{"squashed by its owner", "held", func(w *world) {
			w.session("wt").edit("a").run("commit").then("git reset -q --soft HEAD~; echo x >a; commit Mine; git push -q origin HEAD")
		}},
		{"rebased with a conflict", "held", func(w *world) {
			w.session("wt").edit("a").run("commit").then("peer 'echo x >a; commit; git push -q'; git rebase origin/main || echo y >a; git add a; GIT_EDITOR=: git rebase --continue; git push -q origin HEAD")
		}},
		{"skipped by its owner's rebase", lost, func(w *world) {
			w.session("wt").edit("a").run("commit").then("peer 'echo x >a; commit; git push -q'; git rebase origin/main || git rebase --skip")
		}},
		{"a colleague's with its subject, beside its own of which no reflog tells", one, func(w *world) {
			s := w.session("wt").then("peer 'echo theirs >c; commit Side; git push -q'").then(elsewhere + "; git reflog expire --expire=all --all")
			s.work.Done = []digest.Work{{Kind: digest.Commit, Text: "Side", Dir: s.path("wt"), At: s.work.Since}}
			s.work.RanIn = []string{s.path("wt")}
		}},
		{"in an unknown folder, and in a repository in which it did not work", "no inspected repository has 1 of its commits", func(w *world) {
			s, other := w.session("wt").ship(), w.session("peer").edit("b").run("commit Other; git push -q")
			other.work.Done[0].Dir = "$DIR"
			s.work.Done = append(s.work.Done, other.work.Done[0])
		}},
		{"dropped by the session", "held", func(w *world) {
			w.session("wt").edit("b").run("commit").run("git reset -q --hard HEAD~").discarded(digest.Discard{Kind: digest.Reset}).ship()
		}},
		{"dropped by somebody else", lost, func(w *world) {
			w.session("wt").discarded(digest.Discard{Kind: digest.Reset}).edit("b").run("commit").then("git reset -q --hard HEAD~").ship().discarded(digest.Discard{Kind: digest.Reset})
		}},
		{"its branch deleted by the session", "held", func(w *world) {
			w.session("wt").run(elsewhere).run("git branch -D side").discarded(digest.Discard{Kind: digest.DeletedBranch, What: "side"}).ship()
		}},
		{"its branch deleted by the session before the commit", lost, func(w *world) {
			w.session("wt").discarded(digest.Discard{Kind: digest.DeletedBranch, What: "side"}).run(elsewhere).then("git branch -D side").ship()
		}},
		{"a worktree of its branch's name removed", lost, func(w *world) {
			w.session("wt").run(elsewhere).then("git branch -D side").discarded(digest.Discard{Kind: digest.RemovedWorktree, What: "side"}).ship()
		}},
		{"dropped by somebody else as it deleted a branch", lost, func(w *world) {
			w.session("wt").edit("b").run("commit").then("git reset -q --hard HEAD~").discarded(digest.Discard{Kind: digest.DeletedBranch, What: "old"}).ship()
		}},
		{"amended in another worktree", "held", func(w *world) {
			w.session("wt").run(elsewhere).then("cd ../api; git checkout -q side; echo y >b; git commit -qa --amend -m Mine; git push -q origin side; git checkout -q main")
		}},
		{"squashed by a later session's reset of other files", lost, func(w *world) {
			w.session("wt").edit("a").run("commit").then("git reset -q --hard HEAD~; echo x >b; commit Other; git push -q origin HEAD")
		}},
		{"forgotten by git, beside an older commit with its subject", "no inspected repository has 1 of its commits", func(w *world) {
			w.session("wt").then("peer 'echo x >a; commit Round; git push -q'").then("true").did(digest.Work{Kind: digest.Commit, Hash: "1234567", Text: "Round"})
		}},
		{"forgotten by git, beside an older squash with its subject", "no inspected repository has 1 of its commits", func(w *world) {
			w.session("wt").then(`peer 'echo x >a; commit "Round (#7)"; git push -q'`).then("true").did(digest.Work{Kind: digest.Commit, Hash: "1234567", Text: "Round"})
		}},
		{"forgotten by git, and listed in a squash", "held", func(w *world) {
			w.session("wt").did(digest.Work{Kind: digest.Commit, Hash: "1234567", Text: "Round"}).then(`peer 'git commit -q --allow-empty -m All -m "* Round"; git push -q'`)
		}},
		{"its branch deleted by somebody else", lost, func(w *world) {
			w.session("wt").run(elsewhere).then("git branch -D side").discarded(digest.Discard{Kind: digest.DeletedBranch, What: "other"}).ship()
		}},

		{"in a worktree that was removed", "held", func(w *world) { w.session("wt").ship().then("git worktree remove ."); w.session("api") }},
		{"unpushed in a worktree that was removed", one + " in api", func(w *world) {
			w.session("wt").edit("a").run("commit").then("git worktree remove .")
			w.session("api")
		}},
		{"with no remote", "committed", func(w *world) { w.sh("wt", "git remote remove origin"); w.session("wt").edit("a").run("commit") }},
		{"with no remote, and detached", "1 commit on no branch", func(w *world) {
			w.sh("wt", "git remote remove origin; git checkout -q --detach")
			w.session("wt").edit("a").run("commit")
		}},
	}, verdict)
}

func TestPushesOfWhichGitKeepsNoRecord(t *testing.T) {
	const one = "1 unpushed commit"
	const narrow = "git config remote.origin.fetch +refs/heads/main:refs/remotes/origin/main"
	const bare = "git config --unset remote.origin.fetch; git update-ref -d refs/remotes/origin/main"
	play(t, []story{
		{"a new branch", "held", func(w *world) { w.sh("wt", narrow); w.session("wt").ship() }},
		{"two commits in one push", "held", func(w *world) { w.sh("wt", narrow); w.session("wt").ship().edit("b").run("commit").ship() }},
		{"somebody else's commit", "held", func(w *world) { w.sh("wt", narrow+"; echo x >a; commit"); w.session("wt").run("git push origin topic") }},
		{"a commit after the push", "2 unpushed commits", func(w *world) { w.sh("wt", narrow); w.session("wt").ship().then("echo x >b; commit") }},
		{"a quiet commit", "held", func(w *world) {
			w.sh("wt", narrow)
			s := w.session("wt").then("echo x >a; commit Quiet").did(digest.Work{Kind: digest.Commit, Text: "Quiet"}).run("git push origin topic")
			s.work.Done[1].At = s.work.Done[0].At.Add(-time.Second) // a call has the time of its start
		}},
		{"a commit just after the push", "2 unpushed commits", func(w *world) {
			w.sh("wt", narrow)
			s := w.session("wt").ship()
			w.clock = w.clock.Add(-30*time.Minute + 2*time.Second)
			s.then("echo x >b; commit")
		}},
		{"a commit just after the push of a quiet one", "2 unpushed commits", func(w *world) {
			w.sh("wt", narrow)
			s := w.session("wt").edit("a").run("commit Quiet >/dev/null; git push origin topic")
			s.work.Done = append([]digest.Work{{Kind: digest.Commit, Text: "Quiet", At: w.clock, Dir: s.path("wt")}}, s.work.Done...)
			w.clock = w.clock.Add(-30*time.Minute + 2*time.Second)
			s.then("echo x >b; commit Later")
		}},
		{"a commit in another folder just before the push", "held", func(w *world) {
			w.sh("wt", narrow)
			s := w.session("wt").edit("a").run("commit")
			s.cwd = "api"
			s.edit("b").run("commit; git push -q")
			s.cwd = "wt"
			s.run("git push origin HEAD").then("git checkout -q --detach main; git branch -qD topic")
		}},
		{"a push of another branch", one, func(w *world) {
			w.sh("wt", narrow+"; git branch side")
			w.session("wt").edit("a").run("commit; git push origin side")
		}},
		{"a push from another repository", one, func(w *world) {
			w.sh("wt", narrow)
			s := w.session("wt").ship()
			s.work.Done[1].Dir = s.path("peer")
		}},
		{"a push that showed nothing", one, func(w *world) { w.sh("wt", narrow); w.session("wt").ship().work.Done[1].Moved = false }},
		{"a remote that only the shell knew", one, func(w *world) { w.sh("wt", narrow); w.session("wt").ship().work.Done[1].Remote = "$R" }},
		{"a branch that was deleted on the remote", one, func(w *world) { w.session("wt").ship().then("peer 'git push -q origin :topic'") }},
		{"a review ref", "held", func(w *world) { w.session("wt").edit("a").run("commit; git push origin HEAD:refs/for/main") }},
		{"a remote given by its address", "held", func(w *world) {
			w.session("wt").edit("a").run("commit; git config branch.topic.remote ../remote; git push ../remote topic")
		}},
		{"no remote refs", "held", func(w *world) { w.sh("wt", bare); w.session("wt").ship() }},
		{"no remote refs, and on the default branch", one, func(w *world) { w.sh("api", bare); w.session("api").edit("a").run("commit") }},
	}, verdict)
}

func TestEditedFiles(t *testing.T) {
	const lost = "no later commit holds its edit of a"
	play(t, []story{
		{"committed by its owner", "held", func(w *world) { w.session("api").edit("a").then("commit; git push -q") }},
		{"committed by its owner, and squashed", "held", func(w *world) {
			w.session("wt").edit("a").then("commit; echo x >>a; commit; git push -q origin HEAD; squash")
		}},
		{"committed by its owner on a branch that is not pushed", "1 unpushed commit", func(w *world) { w.session("api").edit("a").then("git checkout -qb side; commit; git checkout -q main") }},
		{"committed on a detached HEAD", "held", func(w *world) {
			w.session("wt").edit("a").then("git checkout -q --detach; commit; git push -q origin HEAD:refs/heads/topic")
		}},
		{"wiped", lost, func(w *world) {
			w.session("api").edit("a").then("git checkout -q a; peer 'echo x >a; commit; git push -q'")
		}},
		{"committed by its owner, beside a commit of its own", "held", func(w *world) { w.session("api").edit("b").run("commit").edit("a").then("commit; git push -q") }},
		{"committed by its owner and not pushed, after a commit of its own", "1 unpushed commit", func(w *world) {
			w.session("api").ship().edit("a").then("git checkout -qb side; commit; git checkout -q main")
		}},
		{"wiped, beside a commit in another repository", lost, func(w *world) {
			s := w.session("api").edit("a").then("git checkout -q a")
			s.cwd = "peer"
			s.edit("b").run("commit; git push -q")
			s.cwd = "api"
		}},
		{"two wiped", "no later commit holds its edits of b and 1 other file", func(w *world) { w.session("api").edit("a").edit("b").then("git checkout -q .") }},
		{"wiped after an earlier commit", lost, func(w *world) { w.session("api").ship().edit("a").then("git checkout -q a") }},
		{"undone", "held", func(w *world) { w.session("api").edit("a").run("git checkout -q a").work.Edits[0].Undone = true }},
		{"perhaps not changed", "held", func(w *world) { w.session("api").edit("a").run("git checkout -q a").work.Edits[0].Doubtful = true }},
		{"wiped, and then perhaps not changed", lost, func(w *world) {
			w.session("api").edit("a").edit("a").run("git checkout -q a").work.Edits[0].Doubtful = true
		}},
		{"left out of its next commit", "held", func(w *world) { w.session("api").edit("b").run("git checkout -q b").ship() }},
		{"in an unknown folder", "it changed files in a folder that its transcript does not name", func(w *world) { w.session("api").ship().work.Edits[0].Path = "$DIR/a" }},
	}, verdict)
}

func TestTheFateOfEachFile(t *testing.T) {
	w := newWorld(t)
	s := w.session("api").edit("../notes").edit(".git/description").edit("out/results").edit("b").edit("d/f").run("git rm -q --cached b; echo b >>.gitignore").ship()
	s.work.Edits = append(s.work.Edits, digest.Edit{Path: w.path("api/d/*"), Pattern: true, Doubtful: true}, digest.Edit{Path: w.path("api/e/*"), Pattern: true, Doubtful: true},
		digest.Edit{Path: w.path("undone"), Undone: true})
	reading, footprints := w.read()
	got := strings.ReplaceAll(fmt.Sprint(reading.Audit(footprints[0], ToClose).Files), w.dir+"/", "")
	if want := fmt.Sprint(map[string]Fate{"notes": Unkept, "api/.git/description": Unkept, "api/out/results": Unkept, "api/b": Unkept, "api/a": OnRemote, "api/d/f": OnRemote, "api/d/*": OnRemote}); got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func TestEditsInARemovedWorktreeHaveNoFate(t *testing.T) {
	w := newWorld(t)
	w.session("wt").ship().then("git worktree remove .").work.Trials = []digest.Work{{Kind: digest.Commit}}
	reading, footprints := w.read()
	if a := reading.Audit(footprints[0], ToClose); len(a.Files) > 0 || a.Proven() {
		t.Errorf("got %+v", a)
	}
}

func TestLooseEnds(t *testing.T) {
	play(t, []story{
		{"its edit", "1 uncommitted file", func(w *world) { w.session("wt").edit("a") }},
		{"its commit, beside a stray file", "1 unpushed commit", func(w *world) { w.session("wt").run("echo x >a; commit").then("touch stray") }},
		{"its edit in its owner's commit", "1 unpushed commit", func(w *world) { w.session("wt").edit("a").then("commit") }},
		{"its edit in a stash", "a stash made since it began", func(w *world) { w.session("wt").edit("a").then("git stash") }},
		{"nothing of its own", "", func(w *world) { w.session("wt").then("echo x >a; commit; echo y >a; git stash; touch stray") }},
	}, func(w *world) string {
		reading, footprints := w.read()
		return reading.Audit(footprints[0], LooseEnds).Loose
	})
}

func TestASessionInWhichNothingWasTyped(t *testing.T) {
	play(t, []story{
		{"an unpushed commit", "true", func(w *world) { w.session("wt").then("echo x >a; commit") }},
		{"an uncommitted file", "false", func(w *world) { w.session("wt").then("echo x >a") }},
		{"an ignored file", "false", func(w *world) { w.session("wt").then("echo x >.env") }},
	}, func(w *world) string {
		reading, footprints := w.read()
		return fmt.Sprint(reading.Audit(footprints[0], Untyped).Proven())
	})
}

// failing makes the nth run of git fail, and counts the runs.
func failing(n int, runs *int) func(*host.Machine) {
	return func(m *host.Machine) {
		run := m.Run
		var mu sync.Mutex
		m.Run = func(ctx context.Context, env []string, program string, args ...string) (string, error) {
			if slices.Contains(args, "config") { // it is tried again
				return run(ctx, env, program, args...)
			}
			mu.Lock()
			defer mu.Unlock()
			*runs++
			if *runs == n {
				return "", errors.New("broken")
			}
			return run(ctx, env, program, args...)
		}
	}
}

func TestNoFailureOfGitPassesForProof(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.session("wt").run("sed -i.bak 1s/1/one/ long; rm long.bak").ship().then("peer 'echo 31 >>long; commit'; squash")
	for n := 1; ; n++ {
		runs := 0
		reading, footprints := w.read(failing(n, &runs))
		if a := reading.Audit(footprints[0], ToClose); a.Proven() != (n > runs) {
			t.Errorf("when run %d of %d fails: %+v", n, runs, a)
		}
		if n > runs {
			return
		}
	}
}

func TestHistoryIsReadOnceForAllSessions(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	for range 3 {
		w.session("api").ship()
	}
	runs := 0
	reading, footprints := w.read(failing(0, &runs))
	reading.Audit(footprints[2], ToClose)
	first := runs
	if slices.ContainsFunc(footprints, func(f *Footprint) bool { return !reading.Audit(f, ToClose).Proven() }) || runs > first {
		t.Errorf("git ran %d times for one session, and %d for all", first, runs)
	}
}

func TestAFailureThatIsKeptProvesNothing(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.sh("wt", "git config remote.origin.fetch +refs/heads/main:refs/remotes/origin/main; echo x >b; commit")
	w.session("wt").ship()
	reading, footprints := w.read()
	r, main, older := reading.repositoryOf(footprints[0].Own), strings.TrimSpace(w.sh("wt", "git rev-parse main")), strings.TrimSpace(w.sh("wt", "git rev-parse HEAD~"))
	proofs := func() string { return fmt.Sprint(r.isReached(main), r.merged(main).held, r.wasSent(older, footprints)) }
	_ = r.use(func() {
		before := proofs()
		r.keepIfLate(errors.New("a blob is missing"))
		afterOther := proofs()
		r.keepIfLate(host.ErrLate)
		if got := before + ", " + afterOther + ", " + proofs(); got != "true true true, true true true, false false false" {
			t.Errorf("got %s", got)
		}
	})
}

func TestWhoMayHaveEditedACheckout(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.session("api").edit("a")
	written := w.clock
	mayHave := func(from, to time.Duration) bool {
		reading, footprints := w.read()
		return reading.MayHaveEdited(footprints[0].Own, written.Add(from), written.Add(to))
	}
	if !mayHave(-time.Hour, time.Hour) || mayHave(-2*time.Hour, -time.Hour) || mayHave(time.Hour, 2*time.Hour) {
		t.Error("only a session that was active as the file was written may have")
	}
	if w.sh("api", "rm b"); !mayHave(time.Hour, 2*time.Hour) {
		t.Error("any may have deleted a file")
	}
}

func TestASessionThatRemovedItsWorktree(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	for discard, want := range map[digest.Discard]bool{
		{Kind: digest.RemovedWorktree, What: w.path("wt")}: true, {Kind: digest.RemovedWorktree, What: w.path("other")}: false, {Kind: digest.DeletedBranch, What: w.path("wt")}: false,
	} {
		w.sessions = nil
		w.session("wt").discarded(discard)
		if _, footprints := w.read(); footprints[0].RemovedOwnWorktree() != want {
			t.Errorf("%v: want %v", discard, want)
		}
	}
}

func TestAnEditInARemovedNestedWorktreeIsNotItsRepositorys(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.session("api").edit(".tool/worktrees/w/a").then("rm -r .tool")
	if _, footprints := w.read(); !footprints[0].Placed[0].In.Gone || footprints[0].Placed[0].Name != "a" {
		t.Errorf("got %+v", footprints[0].Placed[0])
	}
}

// Starting git is most of what a reading costs, so each answer is kept.
func TestGitIsAskedNothingTwice(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.session("wt").run("sed -i.bak 1s/1/one/ long; rm long.bak").ship().edit("b").run("commit; git commit --amend -m Better; git push").
		then("peer 'echo 31 >>long; commit'; squash; git checkout -q --detach main; git branch -qD topic")
	w.session("api").run("git checkout -qb side").edit("c").ship().edit("c").then("commit")
	var asked sync.Map
	reading, footprints := w.read(func(m *host.Machine) {
		run := m.Run
		m.Run = func(ctx context.Context, env []string, program string, args ...string) (string, error) {
			if _, isRepeat := asked.LoadOrStore(fmt.Sprint(args), true); isRepeat {
				t.Errorf("git was asked twice: %v", args)
			}
			return run(ctx, env, program, args...)
		}
	})
	for range 2 {
		for _, f := range footprints {
			reading.Audit(f, ToClose)
			_, _ = reading.Trace(f)
		}
		_, _ = reading.Branches(footprints[0].Own, now)
	}
}

func TestWhichMovesMakeACommit(t *testing.T) {
	for message, want := range map[string]bool{
		"commit: Round": true, "commit (amend): Round": true, "rebase (pick): Round": true, "merge topic: Merge made by the 'ort' strategy.": true,
		"checkout: moving from a to b": false, "reset: moving to HEAD~": false, "rebase (start): checkout main": false,
		"rebase (finish): returning to refs/heads/a": false, "rebase (finish): refs/heads/a onto 1234567": false, "pull: Fast-forward": false,
	} {
		if makesCommit(host.Move{Hash: "1234567", Message: message}) != want {
			t.Errorf("%s: want %v", message, want)
		}
	}
}

func TestARepositoryIsKnownByItsMainCheckout(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.session("wt")
	if reading, _ := w.read(); reading.Repositories()[0].Worktree != w.path("api") {
		t.Errorf("got %v", reading.Repositories())
	}
}
