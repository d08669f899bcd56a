package work

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"time"

	"sweep/digest/event"
	"sweep/resolve/git"
)

// traced words the changes of the world's first session that still exist. A merge is told by the number of its step, of which each takes half an hour.
func traced(w *world) string {
	repositories, sessions := w.read()
	findings := repositories.Inspect(sessions[0])
	var told []string
	isTold := map[string]bool{}
	for _, c := range findings.Changes {
		if c.Where == Discarded || c.Where == Outside || isTold[c.Hash] || c.Edit != nil && c.Edit.MayBeNoChange {
			continue
		}
		isTold[c.Hash] = c.Hash != ""
		words := cmp.Or(c.Subject, "edit") + " on " + c.Branch
		if c.OnDefault {
			words += "*"
		}
		if c.Where == Merged {
			words += fmt.Sprint(" merged@", int(c.Merge.At.Sub(sessions[0].Since)/(30*time.Minute)))
		}
		if c.Merge.PR != 0 {
			words += fmt.Sprintf(" #%d %s", c.Merge.PR, c.Merge.Title)
		}
		told = append(told, words)
	}
	if findings.Failure != "" {
		told = append(told, "unknown")
	}
	return strings.Join(told, "; ")
}

func merge(messages string) string {
	return `peer "git merge -q --no-ff origin/topic ` + messages + `; git push -q origin main :topic"`
}

func TestWhatBecameOfItsCommits(t *testing.T) {
	two := func(w *world) *session {
		return w.session("wt").edit("a").run("commit A").edit("a").run("commit B; git push -qu origin HEAD")
	}
	play(t, []story{
		{"pushed", "Work on topic", func(w *world) { w.session("wt").ship() }},
		{"squashed", "A on topic merged@5 #7 Squashed; B on topic merged@5 #7 Squashed", func(w *world) { two(w).then("squash") }},
		{"squashed, and gone on", "A on topic merged@5 #7 Squashed; B on topic merged@5 #7 Squashed; C on topic", func(w *world) {
			two(w).then("squash").edit("b").run("commit C")
		}},
		{"merged", "Work on topic merged@3 #8 Round", func(w *world) {
			w.session("wt").ship().then(merge("-m 'Merge pull request #8 from shop/topic' -m Round"))
		}},
		{"merged on GitLab", "Work on topic merged@3 #9 Round", func(w *world) {
			w.session("wt").ship().then(merge(`-m \"Merge branch 'topic' into 'main'\" -m Round -m 'See merge request shop/api!9'`))
		}},
		{"pushed later by its owner", "A on main* merged@4",
			func(w *world) { w.session("api").edit("a").run("commit A").then("true").then("git push -q") }},
		{"fetched later than it landed", "Work on topic merged@2",
			func(w *world) { w.session("wt").ship().then("peer 'git push -q origin origin/topic:main'") }},
		{"unpushed", "A on main*", func(w *world) { w.session("api").edit("a").run("commit A") }},
		{"amended by its owner", "Better on topic", func(w *world) { w.session("wt").edit("a").run("commit A").then("git commit --amend -m Better") }},
		{"rebased", "A on topic; B on topic", func(w *world) {
			w.session("wt").edit("a").run("commit A").edit("b").run("commit B").then("peer 'echo x >c; commit; git push -q'; git rebase -q origin/main")
		}},
		{"its branch renamed", "A on round", func(w *world) { w.session("wt").edit("a").run("commit A").then("git branch -m round") }},
		{"on its branch and on a longer one", "A on round", func(w *world) {
			w.session("wt").edit("a").run("commit A").then("git branch -m round; git checkout -qb later; echo x >b; commit")
		}},
		{"on its branch and on one that began there", "A on topic",
			func(w *world) { w.session("wt").edit("a").run("commit A").then("git branch copy") }},
		{"sent to a review ref, and its branch deleted", "A on topic", func(w *world) {
			w.session("wt").edit("a").run("commit A; git push origin HEAD:refs/for/main").then("git checkout -q --detach main; git branch -D topic")
		}},
		{"merged with a message of git's own", "Work on topic merged@3", func(w *world) {
			w.session("wt").ship().then(merge(`-m \"Merge branch 'topic'\"`)).work.Done[0].Branch = ""
		}},
		{"when git cannot read its history", "A on topic; unknown", func(w *world) {
			w.session("wt").then("echo x >a; commit A").did(event.Work{Kind: event.Commit,
				Text: "A", Branch: "topic"}).then("echo x >../api/.git/packed-refs")
		}},
		{"squashed, and its branch deleted beside one that still has it", "Work on topic merged@3 #7 Squashed", func(w *world) {
			w.session("wt").ship().then("squash; git checkout -qb next; git branch -qD topic")
		}},
		{"only on the remote", "Work on topic", func(w *world) { w.session("wt").ship().then("git checkout -q --detach main; git branch -D topic") }},
		{"detached", "A on ", func(w *world) {
			w.session("wt").run("git checkout -q --detach").edit("a").run("commit A").work.Done[0].Branch = ""
		}},
		{"dropped", "", func(w *world) { w.session("wt").edit("a").run("commit A").then("git reset -q --hard main") }},
		{"with no subject shown", "A on topic", func(w *world) {
			w.session("wt").then("echo x >a; commit A").did(event.Work{Kind: event.Commit})
		}},
		{"in no known repository", "Lost on main*",
			func(w *world) { w.session("wt").did(event.Work{Kind: event.Commit, Text: "Lost", Branch: "main"}) }},
		{"with a remote that was never fetched", "A on main*", func(w *world) {
			w.session("api").edit("a").run("commit A").then("git update-ref -d refs/remotes/origin/main")
		}},
		{"rebased onto the default branch, one commit at a time", "A on topic merged@5; B on topic merged@6", func(w *world) {
			w.session("wt").edit("a").run("commit A").edit("b").run("commit B; git push -q origin HEAD").
				then("peer 'git cherry-pick origin/topic~; git push -q'").then("peer 'git cherry-pick origin/topic; git push -q'")
		}},
		{"squashed in two parts", "A on topic merged@5", func(w *world) {
			w.session("wt").edit("a").edit("b").run("commit A; git push -q origin HEAD").
				then("peer 'git checkout origin/topic a; commit; git push -q'").then("peer 'git checkout origin/topic b; commit; git push -q'")
		}},
		{"squashed after forty more", "A on topic merged@4 #7 Squashed", func(w *world) {
			w.session("wt").edit("a").run("commit A").then("for i in $(seq 40); do echo $i >a; git commit -qam More; done; git push -q origin HEAD").then("squash")
		}},
		{"on the default branch, with no remote", "A on main* merged@2", func(w *world) {
			w.sh("api", "git remote remove origin")
			w.session("api").edit("a").run("commit A")
		}},
		{"pushed by a clock that is behind", "A on main* merged@2", func(w *world) {
			w.session("api").edit("a").run("commit A").then("GIT_COMMITTER_DATE=2020-12-01T00:00:00Z git push -q")
		}},
		{"made before the session, which only tells of it", "A on main* merged@0", func(w *world) {
			hash := strings.TrimSpace(w.sh("api", "echo x >a; commit A >/dev/null; git push -q; git rev-parse HEAD"))
			w.session("api").did(event.Work{Kind: event.Commit, Hash: hash, Text: "A", Branch: "main"})
		}},
		{"with no branch shown, in a worktree that was removed", "A on topic", func(w *world) {
			w.session("wt").edit("a").run("commit A").then("git worktree remove .").work.Done[0].Branch = ""
			w.session("api")
		}},
		{"with no branch shown, and squashed", "Work on topic merged@3 #7 Squashed", func(w *world) {
			w.session("wt").ship().then("squash").work.Done[0].Branch = ""
		}},
		{"dropped, beside work in an unrelated repository", "Other on main* merged@5", func(w *world) {
			w.sh("", "git init -q -b main other")
			w.session("wt").edit("a").run("commit A").then("git reset -q --hard main").in("other").edit("f").run("commit Other").in("wt")
		}},
	}, traced)
}

func TestWhatBecameOfItsEdits(t *testing.T) {
	const theirs = "peer 'echo x >a; commit Theirs; git push -q'; git pull -q"
	play(t, []story{
		{"uncommitted", "edit on topic", func(w *world) { w.session("wt").edit("a") }},
		{"restored by the session, and changed by its owner", "",
			func(w *world) { w.session("wt").edit("a").then("echo x >a").work.Edits[0].Undone = true }},
		{"restored, beside another dirty file", "", func(w *world) { w.session("wt").edit("a").then("git checkout a; echo x >b") }},
		{"in two checkouts", "edit on topic; edit on main*", func(w *world) { w.session("wt").edit("a").edit("../api/b") }},
		{"committed by hand while detached", "A on ", func(w *world) { w.session("wt").then("git checkout -q --detach").edit("a").then("commit A") }},
		{"restored", "", func(w *world) { w.session("wt").edit("a").then("git checkout a") }},
		{"committed, and edited again", "A on topic; edit on topic", func(w *world) { w.session("wt").edit("a").then("commit A").edit("a") }},
		{"committed by hand on two branches", "A on one merged@4 #7 Squashed; B on two", func(w *world) {
			w.session("api").then("git checkout -qb one").edit("a").then("commit A; git push -q origin HEAD").then("squash one; git checkout -qb two origin/main; git branch -D one").
				edit("a").then("commit B; git checkout -q main")
		}},
		{"committed by hand before a checkout", "A on main* merged@2",
			func(w *world) { w.session("api").edit("a").then("commit A; git push -q; git checkout -qb next") }},
		{"committed by hand, days later", "A on main* merged@98", func(w *world) {
			s := w.session("api").edit("a")
			w.clock = w.clock.Add(2 * day)
			s.then("commit A; git push -q")
		}},
		{"thrown away, and a colleague changed the file", "",
			func(w *world) { w.session("api").edit("a").then("git checkout a").then("true").then(theirs) }},
		{"thrown away, and a colleague changed the file at once", "", func(w *world) {
			w.session("api").edit("a").then("git checkout a; peer 'echo x >a; GIT_AUTHOR_EMAIL=peer@example.com commit Theirs; git push -q'; git pull -q")
		}},
		{"committed at once from its owner's other clone", "Theirs on main* merged@2",
			func(w *world) { w.session("api").edit("a").then("git checkout a; " + theirs) }},
		{"committed days later from its owner's other clone, with no reflog so far back", "Theirs on main* merged@98", func(w *world) {
			s := w.session("api").edit("a").then("git checkout a; git reflog expire --expire=all --all")
			w.clock = w.clock.Add(2*day - 30*time.Minute)
			s.then(theirs)
		}},
		{"pushed to a fork's default branch only", "A on main* merged@3", func(w *world) {
			w.session("api").then("peer 'echo x >b; commit \"Theirs (#3)\"; git push -q'; git pull -q; git remote add upstream ../remote; git fetch -q upstream").
				edit("a").then("commit A; git push -q")
		}},
		{"committed here under another name", "A on main*", func(w *world) {
			w.session("api").edit("a").then("GIT_AUTHOR_EMAIL=bot@example.com commit A; peer 'echo x >b; commit; git push -q'; git pull -q --no-rebase --no-edit")
		}},
		{"thrown away, and a colleague's change rebased onto", "", func(w *world) {
			w.session("api").edit("a").then("git checkout a; peer 'echo x >a; GIT_AUTHOR_EMAIL=peer@example.com commit Theirs; git push -q'; git rebase -q origin/main")
		}},
		{"stashed, and only another file of that committed", "edit on main*", func(w *world) {
			w.session("api").edit("a").then("echo x >b; git stash").then("echo x >a; commit Urgent")
		}},
		{"stashed, and committed under another name", "edit on main*", func(w *world) {
			w.session("api").edit("a").then("git stash").then("git show stash:a >b; echo x >a; commit Urgent")
		}},
		{"stashed", "edit on main*", func(w *world) { w.session("api").edit("a").then("git stash") }},
		{"stashed, and then a new branch", "edit on main*", func(w *world) { w.session("api").edit("a").then("git stash; git checkout -qb other") }},
		{"a new file stashed, after an older stash elsewhere", "edit on side", func(w *world) {
			w.sh("api", "echo x >b; git stash; git checkout -qb side")
			w.session("api").edit("c").then("git stash -u; git checkout -q main")
		}},
		{"stashed for an urgent fix", "edit on main*", func(w *world) {
			w.session("api").edit("a").then("git stash").then("echo x >a; commit Urgent; git push -q")
		}},
		{"stashed, applied and committed", "A on main*",
			func(w *world) { w.session("api").edit("a").then("git stash").then("git stash apply; commit A") }},
		{"committed before a stash", "A on main*", func(w *world) { w.session("api").edit("a").then("commit A").then("echo x >a; git stash") }},
		{"committed by hand, with no reflog", "A on topic merged@5", func(w *world) {
			w.session("wt").edit("a").then("true").then("true").then("commit A; git push -q origin HEAD").
				then(merge(`-m \"Merge branch 'topic'\"`) + "; git reflog expire --expire=all --all")
		}},
		{"a formatter's, which changed nothing", "", func(w *world) {
			s := w.session("wt").edit("a").then("git checkout a").then("echo x >a; commit Owner")
			s.work.Edits[0].MayBeNoChange = true
		}},
		{"in a repository that git cannot read", "edit on topic; unknown",
			func(w *world) { w.session("wt").edit("a").then("echo x >../api/.git/worktrees/wt/index") }},
		{"thrown away in one checkout, while another has that file changed by its script", "edit on main*", func(w *world) {
			w.session("api").run("echo x >a").in("wt").edit("a").then("git checkout a")
		}},
		{"by a pattern", "A on topic; edit on topic", func(w *world) {
			s := w.session("wt").edit("d/f").then("commit A").edit("d/g")
			s.work.Until = s.work.Since
			s.work.Edits[0].Path, s.work.Edits[0].Pattern = w.path("wt/d/*"), true
		}},
		{"by a pattern, beside an older change", "", func(w *world) {
			w.sh("wt", "echo x >a")
			w.session("wt").work.Edits = []event.Edit{{Path: w.path("wt/*.go"), Pattern: true, At: w.clock}}
		}},
		{"by a pattern, and committed but for one file", "edit on topic", func(w *world) {
			s := w.session("wt").edit("a").then("echo x >b; git commit -qm A a")
			s.work.Edits[0].Path, s.work.Edits[0].Pattern = w.path("wt/*"), true
		}},
		{"a folder that it removed", "A on topic", func(w *world) {
			w.sh("wt", "mkdir d; touch d/f; commit")
			w.session("wt").then("rm -r d; commit A").work.Edits = []event.Edit{{Path: w.path("wt/d"), At: w.clock, ByShell: true}}
		}},
		{"committed in part", "edit on topic", func(w *world) { w.session("wt").edit("a").then("git add a").edit("a").then("git commit -m A") }},
		{"committed, and changed by its owner later", "A on topic", func(w *world) { w.session("wt").edit("a").then("commit A").then("echo x >a") }},
		{"uncommitted, while a rebase made a commit of that file again", "edit on topic", func(w *world) {
			w.sh("wt", "echo x >a; commit Old; peer 'echo x >b; commit; git push -q'")
			w.session("wt").edit("a").then("git rebase -q --autostash origin/main")
		}},
		{"in a commit that was dropped, and in a later one", "B on topic", func(w *world) {
			w.session("wt").edit("a").then("commit A; git reset -q HEAD~; git checkout -qb next; git checkout -q topic").then("commit B")
		}},
		{"a new file in a stash", "edit on topic", func(w *world) { w.session("wt").edit("c").then("git stash -u") }},
		{"a script's", "edit on topic", func(w *world) { w.session("wt").run("echo x >a") }},
		{"a script's, left out of its commit", "edit on topic; A on topic", func(w *world) { w.session("wt").run("touch log").edit("a").run("git commit -m A a") }},
		{"another session's, while its script ran", "", func(w *world) {
			s := w.session("api")
			w.session("api").edit("b")
			s.run("true")
		}},
		{"thrown away in a new clone, and a colleague's change merged", "", func(w *world) {
			w.session("").then("git clone -q remote new").in("new").edit("a").
				then("git checkout a; peer 'echo y >a; GIT_AUTHOR_EMAIL=peer@example.com commit Theirs; git push -q'; git fetch -q; git merge -q origin/main")
		}},
		{"committed in another worktree under another name, with no pull since it began", "", func(w *world) {
			w.sh("api", "peer 'echo x >b; commit; git push -q'; git pull -q")
			w.session("api").edit("a").then("git checkout a; cd ../wt; echo x >a; GIT_AUTHOR_EMAIL=bot@example.com commit Theirs")
		}},
	}, traced)
}

func TestWhetherSomethingMayHaveLanded(t *testing.T) {
	w := newWorld(t)
	w.session("api").edit("a").run("commit").then("true")
	since := w.clock
	for _, want := range []bool{false, true} {
		repositories, sessions := w.read()
		for _, c := range []git.Checkout{sessions[0].Own, {Worktree: w.path("gone"), Gone: true}} {
			if repositories.DefaultBranchMovedSince(c, since) != want {
				t.Errorf("%s: want %v", c.Worktree, want)
			}
		}
		w.sh("api", "git push -q")
	}
}

func TestTheBranchThatAReflogShows(t *testing.T) {
	// Each move is a checkout "FROM>TO", or the commit itself.
	for log, want := range map[string]string{
		"main>one commit one>two": "one", "main>one commit": "one", "commit two>main": "two", "commit": "",
		"main>1234567 commit": "", "main>HEAD~2 commit": "", "main>cafe commit": "cafe", "main>release commit": "release",
	} {
		var moves []git.ReflogEntry
		for entry := range strings.FieldsSeq(log) {
			moves = append(moves, git.ReflogEntry{Hash: entry, Message: "commit: Work"})
			if from, to, isCheckout := strings.Cut(entry, ">"); isCheckout {
				moves[len(moves)-1].Message = "checkout: moving from " + from + " to " + to
			}
		}
		if got := branchAt(moves, "commit", now); got != want {
			t.Errorf("%s: got %q", log, got)
		}
	}
	if got := branchAt([]git.ReflogEntry{{Message: "checkout: moving from one to two", At: now.Add(time.Hour)}}, "rewritten", now); got != "one" {
		t.Errorf("by its time alone: got %q", got)
	}
}

func TestWhatMayHaveLandedWithoutAReflog(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.session("api")
	since := w.clock
	for _, c := range []struct {
		script string
		want   bool
	}{{"true", false}, {"peer 'echo x >a; commit; git push -q'", true}} {
		w.sh("api", c.script+"; git reflog expire --expire=all --all")
		if repositories, sessions := w.read(); repositories.DefaultBranchMovedSince(sessions[0].Own, since) != c.want || repositories.DefaultBranchMovedSince(git.Checkout{}, since) {
			t.Errorf("after %s: want %v", c.script, c.want)
		}
	}
}
