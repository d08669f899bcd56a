package work

import (
	"testing"
	"time"

	"sweep/digest/event"
	"sweep/resolve/git"
)

func TestCommits(t *testing.T) {
	const one = "1 unpushed commit"
	const lost = "its commit is on no branch"
	const elsewhere = "git checkout -qb side; echo x >b; commit Side; git checkout -q topic"
	toRelease := func(change string) string {
		return "peer '" + change + "; commit Fix; git push -q origin HEAD:release :topic'; git checkout -q --detach main; git branch -qD topic"
	}
	quietly := func(s *session, subject string) *session {
		return s.did(event.Work{Kind: event.Commit, Text: subject})
	}
	play(t, []story{
		{"unpushed", one, func(w *world) { w.session("wt").edit("a").run("commit") }},
		{"older than the session", "2 unpushed commits", func(w *world) { w.sh("wt", "echo x >a; commit; echo x >b; commit"); w.session("wt") }},
		{"a colleague's with its subject", one,
			func(w *world) { w.session("wt").edit("a").run("commit").then("peer 'echo x >a; commit; git push -q'") }},
		{"squashed", saved, func(w *world) { w.session("wt").ship().ship().then("squash") }},
		{"amended before the squash, and not pushed", one,
			func(w *world) { w.session("wt").ship().edit("a").run("git commit -a --amend --no-edit").then("squash") }},
		{"squashed, and its branch deleted", saved, func(w *world) {
			w.session("wt").ship().ship().then("squash; git checkout -q --detach main; git branch -qD topic")
		}},
		{"reworded on its upstream", saved, func(w *world) {
			w.session("wt").ship().work.Done = nil
			w.sh("wt", "peer 'git checkout -q topic; git commit -q --amend -m Better; git push -qf'")
		}},
		{"reworded on a branch that it pushed", saved, func(w *world) {
			w.session("wt").edit("a").run("commit; git push origin HEAD:theirs").then("peer 'git checkout -q theirs; git commit -q --amend -m Better; git push -qf'")
		}},
		{"reworded there, after a push that did not name its source", saved, func(w *world) {
			s := w.session("wt").edit("a").run("commit; git push origin HEAD")
			s.then("peer 'git checkout -q topic; git commit -q --amend -m Better; git push -qf'").work.Done[1].Branch = ""
		}},
		{"squashed into a release branch, and its own is gone", saved, func(w *world) {
			w.session("wt").ship().then(toRelease("git merge -q --squash origin/topic"))
		}},
		{"its branch is gone, and a release branch has other work", lost, func(w *world) { w.session("wt").ship().then(toRelease("echo x >b")) }},
		{"taken back to what its upstream once had", one, func(w *world) { w.session("wt").ship().ship().run("git revert --no-edit HEAD") }},
		{"a second branch rebased, and not pushed", one, func(w *world) {
			w.sh("wt", "git checkout -qb top; echo x >c; commit Top; git push -qu origin top; git checkout -q topic")
			w.session("wt").ship().run("git checkout -q top; git rebase -q topic; git checkout -q topic")
		}},
		{"a commit by its owner meanwhile, on another branch", saved, func(w *world) {
			w.session("wt").edit("a").run("commit; git push -qu origin HEAD; git checkout -qb own; echo x >b; git commit -qam Own; git checkout -q topic")
		}},
		{"that, by its owner afterwards", saved, func(w *world) {
			w.sh("wt", "git checkout -qb top; echo x >c; commit Top; git push -qu origin top; git checkout -q topic")
			w.session("wt").ship().then("git checkout -q top; git rebase -q topic; git checkout -q topic")
		}},
		{"a branch rebased meanwhile in another worktree", saved, func(w *world) {
			w.sh("api", "git checkout -qb top; echo x >c; commit Top")
			w.session("wt").edit("a").run("commit; git push -q origin HEAD; git -C ../api rebase -q topic")
		}},
		{"its push of main rejected, and a branch pushed", "its push of main was rejected", func(w *world) {
			w.session("api").edit("a").run("commit; git push origin main:fix").work.RejectedPushes = []string{"main", "unknown"}
		}},
		{"that, and main pushed by its owner", saved, func(w *world) {
			w.session("api").edit("a").run("commit; git push origin main:fix").then("git push -q").work.RejectedPushes = []string{"main"}
		}},
		{"its push of a branch rejected, and then pushed", saved, func(w *world) { w.session("wt").ship().work.RejectedPushes = []string{"topic"} }},
		{"a backport to a new release branch", one, func(w *world) {
			w.sh("wt", "git push -qu origin topic")
			w.session("api").ship().in("wt").run("git cherry-pick -x main")
		}},
		{"not pushed, and taken by the default branch later", saved, func(w *world) {
			w.sh("wt", "git push -qu origin topic")
			w.session("wt").edit("a").run("commit").then("cd ../api; git cherry-pick -x topic; git push -q")
		}},
		{"on another branch", one, func(w *world) { w.session("wt").ship().run(elsewhere) }},
		{"somebody else's on another branch", saved, func(w *world) { w.session("wt").ship().then(elsewhere) }},
		{"somebody else's on a branch of its own", one, func(w *world) {
			w.session("wt").ship().run("git checkout -qb next").then("git checkout -q topic; echo x >b; commit; git checkout -q next")
		}},
		{"made quietly on another branch", one, func(w *world) { quietly(w.session("wt").ship().then(elsewhere), "Side") }},
		{"made quietly, and pushed", saved, func(w *world) { quietly(w.session("wt").then("echo x >a; commit; git push -q origin HEAD"), "Work") }},
		{"made quietly twice, and pushed once", lost, func(w *world) {
			s := quietly(w.session("wt").then("echo x >a; commit; git push -q origin HEAD"), "Work")
			quietly(s.then("git checkout -q --detach; echo y >a; commit; git checkout -q topic"), "Work")
		}},
		{"with no subject that is known", saved, func(w *world) { quietly(w.session("wt").then("echo x >a; commit; git push -q origin HEAD"), "") }},
		{"made somewhere unknown", notFound, func(w *world) {
			w.sh("wt", "echo x >b; commit Lost")
			quietly(w.session("wt").ship(), "Lost")
		}},
		{"forgotten by git, and on the remote by its subject", saved, func(w *world) {
			w.session("wt").did(event.Work{Kind: event.Commit, Hash: "1234567", Text: "Round"}).then("peer 'echo x >a; commit Round; git push -q'")
		}},
		{"forgotten by git, and squashed", saved, func(w *world) {
			w.session("wt").did(event.Work{Kind: event.Commit, Hash: "1234567", Text: "Round"}).then(`peer 'echo x >a; commit "Round (#7)"; git push -q'`)
		}},
		{"in a temporary folder", one + " in api", func(w *world) {
			s := w.session("wt").ship().then("cd ../api; git checkout -qb trial; echo x >b; commit Trial; git checkout -q main")
			s.cwd, s.work.Done, s.work.Edits, s.work.RanIn, s.work.Branches = "api/gone", nil, nil, nil, nil
			s.work.TempDirCommits = []event.Work{{Kind: event.Commit, Text: "Trial"}}
		}},

		{"somebody else's, beside one of its own in a temporary folder", saved, func(w *world) {
			w.session("wt").ship().then("cd ../api; git checkout -qb side; echo x >b; commit Side; git checkout -q main").work.TempDirCommits = []event.Work{{Kind: event.Commit, Text: "Trial"}}
		}},
		{"its content on a colleague's branch", one, func(w *world) {
			w.session("wt").then("echo x >a").run("commit").then("peer 'echo x >a; commit Theirs; git push -q origin HEAD:theirs'")
		}},
		{"its branch deleted by the session, which left the commit by a checkout", saved, func(w *world) {
			w.session("wt").run(elsewhere + "; git branch -D side; echo y >b; commit Again; git push origin HEAD").discarded(event.Discard{Kind: event.DeletedBranch, What: "side"})
		}},
		{"amended by its owner", saved, func(w *world) {
			w.session("wt").edit("a").run("commit").then("echo x >a; git commit -qa --amend -m Mine; git push -q origin HEAD")
		}},
		{"amended by its owner, and then lost", lost, func(w *world) {
			w.session("wt").edit("a").run("commit").then("echo x >a; git commit -qa --amend -m Mine; git checkout -q --detach main; git branch -qD topic").work.Edits = nil
		}},
		{"squashed by its owner", saved, func(w *world) {
			w.session("wt").edit("a").run("commit").then("git reset -q --soft HEAD~; echo x >a; commit Mine; git push -q origin HEAD")
		}},
		{"rebased with a conflict", saved, func(w *world) {
			w.session("wt").edit("a").run("commit").then("peer 'echo x >a; commit; git push -q'; git rebase origin/main || echo y >a; git add a; GIT_EDITOR=: git rebase --continue; git push -q origin HEAD")
		}},
		{"skipped by its owner's rebase", lost, func(w *world) {
			w.session("wt").edit("a").run("commit").then("peer 'echo x >a; commit; git push -q'; git rebase origin/main || git rebase --skip")
		}},
		{"a colleague's with its subject, beside its own of which no reflog tells", one, func(w *world) {
			s := w.session("wt").then("peer 'echo theirs >c; commit Side; git push -q'").then(elsewhere + "; git reflog expire --expire=all --all")
			s.work.Done = []event.Work{{Kind: event.Commit, Text: "Side", Dir: s.path("wt"), At: s.work.Since}}
			s.work.RanIn = []string{s.path("wt")}
		}},
		{"in an unknown folder, and in a repository in which it did not work", notFound, func(w *world) {
			s, other := w.session("wt").ship(), w.session("peer").edit("b").run("commit Other; git push -q")
			other.work.Done[0].Dir = "$DIR"
			s.work.Done = append(s.work.Done, other.work.Done[0])
		}},
		{"dropped by the session", saved, func(w *world) {
			w.session("wt").edit("b").run("commit").run("git reset -q --hard HEAD~").discarded(event.Discard{Kind: event.Reset}).ship()
		}},
		{"dropped by somebody else", lost, func(w *world) {
			w.session("wt").discarded(event.Discard{Kind: event.Reset}).edit("b").run("commit").then("git reset -q --hard HEAD~").ship().discarded(event.Discard{Kind: event.Reset})
		}},
		{"its branch deleted by the session", saved, func(w *world) {
			w.session("wt").run(elsewhere).run("git branch -D side").discarded(event.Discard{Kind: event.DeletedBranch, What: "side"}).ship()
		}},
		{"its branch deleted by the session before the commit", lost, func(w *world) {
			w.session("wt").discarded(event.Discard{Kind: event.DeletedBranch, What: "side"}).run(elsewhere).then("git branch -D side").ship()
		}},
		{"a worktree of its branch's name removed", lost, func(w *world) {
			w.session("wt").run(elsewhere).then("git branch -D side").discarded(event.Discard{Kind: event.RemovedWorktree, What: "side"}).ship()
		}},
		{"dropped by somebody else as it deleted a branch", lost, func(w *world) {
			w.session("wt").edit("b").run("commit").then("git reset -q --hard HEAD~").discarded(event.Discard{Kind: event.DeletedBranch,
				What: "old"}).ship()
		}},
		{"amended in another worktree", saved, func(w *world) {
			w.session("wt").run(elsewhere).then("cd ../api; git checkout -q side; echo y >b; git commit -qa --amend -m Mine; git push -q origin side; git checkout -q main")
		}},
		{"squashed by a later session's reset of other files", lost, func(w *world) {
			w.session("wt").edit("a").run("commit").then("git reset -q --hard HEAD~; echo x >b; commit Other; git push -q origin HEAD")
		}},
		{"forgotten by git, beside an older commit with its subject", notFound, func(w *world) {
			w.session("wt").then("peer 'echo x >a; commit Round; git push -q'").then("true").did(event.Work{Kind: event.Commit,
				Hash: "1234567", Text: "Round"})
		}},
		{"forgotten by git, beside an older squash with its subject", notFound, func(w *world) {
			w.session("wt").then(`peer 'echo x >a; commit "Round (#7)"; git push -q'`).then("true").did(event.Work{Kind: event.Commit,
				Hash: "1234567", Text: "Round"})
		}},
		{"forgotten by git, and listed in a squash", saved, func(w *world) {
			w.session("wt").did(event.Work{Kind: event.Commit, Hash: "1234567",
				Text: "Round"}).then(`peer 'git commit -q --allow-empty -m All -m "* Round"; git push -q'`)
		}},
		{"its branch deleted by somebody else", lost, func(w *world) {
			w.session("wt").run(elsewhere).then("git branch -D side").discarded(event.Discard{Kind: event.DeletedBranch, What: "other"}).ship()
		}},

		{"in a worktree that was removed", saved, func(w *world) { w.session("wt").ship().then("git worktree remove ."); w.session("api") }},
		{"unpushed in a worktree that was removed", one + " in api", func(w *world) {
			w.session("wt").edit("a").run("commit").then("git worktree remove .")
			w.session("api")
		}},
		{"with no remote", "committed", func(w *world) { w.sh("wt", "git remote remove origin"); w.session("wt").edit("a").run("commit") }},
		{"with no remote, and detached", "1 commit on no branch", func(w *world) {
			w.sh("wt", "git remote remove origin; git checkout -q --detach")
			w.session("wt").edit("a").run("commit")
		}},
		{"with no remote, and no edit", "committed",
			func(w *world) { w.sh("wt", "git remote remove origin"); w.session("wt").run("echo x >a; commit") }},
		{"with no remote, by its owner", "committed",
			func(w *world) { w.sh("wt", "git remote remove origin"); w.session("wt").edit("a").then("commit") }},
		{"with no remote, squashed and its branch deleted", "committed", func(w *world) {
			w.sh("wt", "git remote remove origin")
			w.session("wt").edit("a").run("commit").then("git checkout -q --detach; cd ../api; git merge --squash topic; commit Squash; git branch -D topic")
		}},
		{"made quietly, with the subject of one in its other repository", notFound, func(w *world) {
			w.sh("", "git init -q other")
			quietly(w.session("other").run("touch f; commit Other >/dev/null").in("wt"), "Other")
		}},
		{"squashed with its owner's later one, from a detached HEAD", saved, func(w *world) {
			w.session("wt").run("git checkout -q --detach; echo x >a; commit").then("echo y >a; commit; git push -q origin HEAD:refs/heads/topic; squash")
		}},
		{"none yet on its branch", saved, func(w *world) { w.session("wt").run("git checkout -q --orphan fresh; git rm -qrf .") }},

		{"in a temporary folder, and pushed", saved, func(w *world) {
			w.session("wt").ship().work.TempDirCommits = []event.Work{{Kind: event.Commit, Text: "Work"}}
		}},
		{"in a second worktree", one + " in api", func(w *world) { w.session("wt").ship().in("api").edit("b").run("commit").in("wt") }},
		{"on a side branch, with two worktrees", one, func(w *world) { w.session("wt").ship().run(elsewhere).in("api").run("true").in("wt") }},
		{"on a branch whose name another repository stands on", one, func(w *world) {
			s := w.session("wt").ship().run("git checkout -qb next").then("git checkout -q topic; echo x >b; commit; git checkout -q next")
			s.in("peer").run("git checkout -qb topic").in("wt")
		}},
		{"squashed, beside work in an unrelated repository", "committed", func(w *world) {
			w.sh("", "git init -q other")
			w.session("wt").ship().then("squash; git checkout -q --detach main; git branch -qD topic").in("other").edit("f").run("commit Other").in("wt")
		}},
		{"made quietly twice in one call, and pushed once", lost, func(w *world) {
			s := w.session("wt").then("echo x >a; commit; git push -q origin HEAD; git checkout -q --detach; echo y >a; commit; git checkout -q topic")
			quietly(quietly(s, "Work"), "Work")
		}},
		{"told of twice, and made once", notFound, func(w *world) {
			quietly(quietly(w.session("wt").then("echo x >a; commit; git push -q origin HEAD"), "Work"), "Work")
		}},
		{"forgotten by git, beside one that is pushed", notFound, func(w *world) {
			w.session("wt").did(event.Work{Kind: event.Commit, Hash: "0000000", Text: "Round"}).ship()
		}},
		{"made quietly in an unknown folder, with the subject of another session's", notFound, func(w *world) {
			quietly(w.session("gone"), "Work")
			w.session("api").ship()
		}},
		{"amended by its owner in a worktree that was removed", saved, func(w *world) {
			w.session("wt").edit("a").run("commit").then("echo x >a; git commit -qa --amend -m Mine; git push -q origin HEAD; git worktree remove .")
			w.session("api")
		}},
	}, verdict)
}

func TestPushesOfWhichGitKeepsNoRecord(t *testing.T) {
	const one = "1 unpushed commit"
	const narrow = "git config remote.origin.fetch +refs/heads/main:refs/remotes/origin/main"
	const bare = "git config --unset remote.origin.fetch; git update-ref -d refs/remotes/origin/main"
	play(t, []story{
		{"a new branch", saved, func(w *world) { w.sh("wt", narrow); w.session("wt").ship() }},
		{"two commits in one push", saved, func(w *world) { w.sh("wt", narrow); w.session("wt").ship().edit("b").run("commit").ship() }},
		{"somebody else's commit", saved, func(w *world) { w.sh("wt", narrow+"; echo x >a; commit"); w.session("wt").run("git push origin topic") }},
		{"a commit after the push", one, func(w *world) { w.sh("wt", narrow); w.session("wt").ship().then("echo x >b; commit") }},
		{"with no reflog", saved, func(w *world) {
			w.sh("wt", narrow+"; echo x >a; commit")
			w.session("wt").run("git push origin topic").then("git reflog expire --expire=all --all")
		}},
		{"a commit after the push, with no reflog", one, func(w *world) {
			w.sh("wt", narrow)
			w.session("wt").ship().then("echo x >b; commit; git reflog expire --expire=all --all")
		}},
		{"a quiet commit", saved, func(w *world) {
			w.sh("wt", narrow)
			s := w.session("wt").then("echo x >a; commit Quiet").did(event.Work{Kind: event.Commit, Text: "Quiet"}).run("git push origin topic")
			s.work.Done[1].At = s.work.Done[0].At.Add(-time.Second) // a call has the time of its start
		}},
		{"a commit just after the push", one, func(w *world) {
			w.sh("wt", narrow)
			s := w.session("wt").ship()
			w.clock = w.clock.Add(-30*time.Minute + 2*time.Second)
			s.then("echo x >b; commit")
		}},
		{"a commit just after the push of a quiet one", one, func(w *world) {
			w.sh("wt", narrow)
			s := w.session("wt").edit("a").run("commit Quiet >/dev/null; git push origin topic")
			s.work.Done = append([]event.Work{{Kind: event.Commit, Text: "Quiet", At: w.clock, Dir: s.path("wt")}}, s.work.Done...)
			w.clock = w.clock.Add(-30*time.Minute + 2*time.Second)
			s.then("echo x >b; commit Later")
		}},
		{"a commit in another folder just before the push", saved, func(w *world) {
			w.sh("wt", narrow)
			s := w.session("wt").edit("a").run("commit")
			s.in("api").edit("b").run("commit; git push -q")
			s.in("wt").run("git push origin HEAD").then("git checkout -q --detach main; git branch -qD topic")
		}},
		{"a quiet commit that was amended after its push", one, func(w *world) {
			w.sh("wt", narrow)
			s := w.session("wt").then("echo x >a; commit Quiet").did(event.Work{Kind: event.Commit, Text: "Quiet"}).run("git push origin topic")
			w.clock = w.clock.Add(-30*time.Minute + 2*time.Second)
			s.then("echo x >b; git commit -qa --amend --no-edit")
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
		{"a review ref", saved, func(w *world) { w.session("wt").edit("a").run("commit; git push origin HEAD:refs/for/main") }},
		{"a remote given by its address", saved, func(w *world) {
			w.session("wt").edit("a").run("commit; git config branch.topic.remote ../remote; git push ../remote topic")
		}},
		{"no remote refs", saved, func(w *world) { w.sh("wt", bare); w.session("wt").ship() }},
		{"no remote refs, and on the default branch", "2 unpushed commits", func(w *world) { w.sh("api", bare); w.session("api").edit("a").run("commit") }},
		{"two commits, and their branch deleted", saved, func(w *world) {
			w.sh("wt", narrow)
			w.session("wt").edit("b").run("commit").edit("a").run("commit; git push origin topic").then("git checkout -q --detach main; git branch -qD topic")
		}},
		{"somebody else's commit, pushed as HEAD", saved, func(w *world) {
			w.sh("wt", narrow+"; echo x >a; commit")
			w.session("wt").run("git push origin HEAD")
		}},
		{"a commit on a detached HEAD, and a push of its former branch", one, func(w *world) {
			w.sh("wt", narrow)
			w.session("wt").run("git checkout -q --detach").edit("a").run("commit; git push origin topic")
		}},
		{"a pull request between the commit and its push", saved, func(w *world) {
			w.sh("wt", narrow)
			w.session("wt").edit("a").run("commit").did(event.Work{Kind: event.PROpened}).run("git push origin topic").
				then("git checkout -q --detach main; git branch -qD topic")
		}},
		{"a later commit with the subject of a quiet one", one, func(w *world) {
			w.sh("wt", narrow)
			w.session("wt").then("echo x >a; commit").did(event.Work{Kind: event.Commit,
				Text: "Work"}).run("git push origin topic").then("echo y >a; commit")
		}},
	}, verdict)
}

func TestWhichMovesMakeACommit(t *testing.T) {
	for message, want := range map[string]bool{
		"commit: Round": true, "commit (amend): Round": true, "rebase (pick): Round": true, "merge topic: Merge made by the 'ort' strategy.": true,
		"checkout: moving from a to b": false, "reset: moving to HEAD~": false, "rebase (start): checkout main": false,
		"rebase (finish): returning to refs/heads/a": false, "rebase (finish): refs/heads/a onto 1234567": false, "pull: Fast-forward": false,
	} {
		if makesCommit(git.ReflogEntry{Hash: "1234567", Message: message}) != want {
			t.Errorf("%s: want %v", message, want)
		}
	}
}

func TestWhichCommitOfGitsATranscriptMayShow(t *testing.T) {
	c := git.Commit{Hash: "1234567890", Subject: "Round", At: now}
	for _, told := range []struct {
		event.Work
		want bool
	}{
		{event.Work{Kind: event.Commit, Hash: "1234567", Text: "Other", At: now.Add(day)}, true},
		{event.Work{Kind: event.Commit, Hash: "7654321", Text: "Round", At: now.Add(-day)}, true},
		{event.Work{Kind: event.Commit, At: now.Add(time.Minute)}, true},
		{event.Work{Kind: event.Commit, At: now.Add(-day)}, false},
		{event.Work{Kind: event.Commit, Text: "Round", At: now.Add(day)}, false},
		{event.Work{Kind: event.Push, Hash: "1234567"}, false},
	} {
		if mayBe(told.Work, c.Hash, c.Subject, c.At) != told.want {
			t.Errorf("%+v", told)
		}
	}
	if squashes(git.Commit{Subject: "All", Body: "* \n", At: now}, event.Work{}) {
		t.Error("a squash names a commit that has no subject")
	}
}
