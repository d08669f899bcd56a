package work

import (
	"crypto/sha256"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"sweep/resolve/host"
	"sweep/resolve/host/proc"
)

func (w *world) branches(adjust ...func(*host.Machine)) []Branch {
	repositories, _ := w.read(adjust...)
	listing, _ := repositories.Branches(repositories.git.Locate(w.path("wt"), ""), Query{Settled: now.Add(-day)}) // a failure shows in the rows
	return listing.Branches
}

// contribution is a pull request from a fork.
const contribution = "peer 'echo x >a; GIT_AUTHOR_EMAIL=guest@example.com commit; git push -q origin HEAD:refs/pull/1/head'; "

// line is a command that replaces a line of the file "long".
func line(n int, text string) string {
	return fmt.Sprintf("sed %ds/.*/%s/ long >new; mv new long; ", n, text)
}

const pushed = "echo x >a; commit; git push -qu origin HEAD"

func TestWhichBranchesAreListed(t *testing.T) {
	const idle = "topic merged 0/0 []"
	play(t, []story{
		{"a new worktree", idle, func(*world) {}},
		{"uncommitted", "topic uncommitted 1/1 [a d/f]", func(w *world) { w.sh("wt", "echo x >a; commit; mkdir d; touch d/f") }},
		{"unpushed", "topic unpushed 1/2 [a b]", func(w *world) { w.sh("wt", pushed+"; echo x >b; commit") }},
		{"pushed", "topic pushed 0/1 [a]", func(w *world) { w.sh("wt", pushed) }},
		{"squashed", "topic merged 0/1 [a]", func(w *world) { w.sh("wt", pushed+"; squash") }},
		{"an empty commit", "topic unpushed 1/1 []", func(w *world) { w.sh("wt", "git commit -q --allow-empty -m Empty") }},
		{"after a merge of main", "topic unpushed 2/2 [a]", func(w *world) {
			w.sh("wt", "echo x >a; commit; peer 'echo x >b; commit; git push -q'; git merge -q origin/main")
		}},
		{"back to what main had before", "other merged 0/1 [b], topic unpushed 1/1 [a]", func(w *world) {
			w.sh("api", "git worktree add -q ../other; cd ../other; echo x >b; commit; git push -qu origin HEAD; squash other")
			w.sh("wt", "peer 'echo 1 >a; commit; echo 2 >a; commit; git push -q'; git merge -q origin/main; echo 1 >a; commit")
		}},
		{"detached", " unpushed 1/1 [a]", func(w *world) { w.sh("wt", "git checkout -q --detach; echo x >a; commit") }},
		{"a change in a submodule", "topic uncommitted 0/1 [.gitmodules lib lib/f]", func(w *world) { w.sh("wt", addSubmodule+"; touch lib/f") }},
		{"a worktree that is gone", idle + ", gone unpushed 1/1 [a]", func(w *world) {
			w.sh("api", "git worktree add -q ../gone; cd ../gone; echo x >a; commit; rm -r ../gone")
		}},
		{"branches with no worktree", idle + ", new unpushed 1/1 [a], shared pushed 0/1 [a]", func(w *world) {
			const branch = "branch() { git checkout -qb $1; echo $1 >a; commit; git checkout -q main; }; "
			w.sh("api", branch+"branch new; branch shared; branch done; git push -q origin shared done; squash done; git branch notes $(git commit-tree -m Notes $(git mktree </dev/null))")
			w.clock = now.Add(-20 * day)
			w.sh("api", branch+"branch old")
		}},
		{"a main checkout with its owner's notes", idle, func(w *world) { w.session("api").ship().then("echo x >>a; touch notes") }},
		{"a main checkout with a session's edit", "main uncommitted 0/0 [a], " + idle, func(w *world) { w.session("api").edit("a").then("echo x >>a") }},
		{"a main checkout with an edit that a commit left out", "main uncommitted 0/0 [a], " + idle,
			func(w *world) { w.session("api").edit("a").then("git commit -q --allow-empty -m Other; git push -q") }},
		{"a main checkout with a commit", "main uncommitted 1/1 [a notes], " + idle, func(w *world) { w.sh("api", "echo x >a; commit; touch notes") }},
		{"a main checkout on an old, pushed branch", idle,
			func(w *world) { w.clock = now.Add(-20 * day); w.sh("api", "git checkout -qb old; "+pushed) }},
		{"a main checkout with a change that a formatter may have made", "main uncommitted 0/0 [a], " + idle, func(w *world) {
			w.session("api").edit("a").then("git commit -q --allow-empty -m Other; git push -q").work.Edits[0].MayBeNoChange = true
		}},
		{"a main checkout on a recent, pushed branch", "new pushed 0/1 [a], " + idle, func(w *world) { w.sh("api", "git checkout -qb new; "+pushed) }},
		{"no commit yet", "fresh merged 0/0 []", func(w *world) { w.sh("wt", "git checkout -q --orphan fresh; git rm -qrf .") }},
		{"a remote that nothing was ever pushed to", "main unpushed 1/1 [], topic unpushed 2/2 [a]", func(w *world) { w.sh("wt", "git update-ref -d refs/remotes/origin/main; echo x >a; commit") }},
		{"no remote", "topic unpushed 1/1 [a]", func(w *world) { w.sh("wt", "git remote remove origin; echo x >a; commit") }},
		{"no remote, and squashed", "topic merged 0/1 [a]", func(w *world) {
			w.sh("wt", "git remote remove origin; echo x >a; commit; cd ../api; git merge --squash topic; commit Squash")
		}},
		{"no default branch", "topic pushed 0/0 []", func(w *world) {
			w.sh("wt", "git push -q origin main:live; git update-ref -d refs/remotes/origin/main")
		}},
		{"no default branch, and a recent commit in the main checkout", "topic pushed 0/0 []", func(w *world) {
			w.sh("api", "echo x >a; commit; git push -q origin main:live; git update-ref -d refs/remotes/origin/main")
		}},
		{"a default branch named trunk", "topic merged 0/1 [a]", func(w *world) {
			w.sh("wt", pushed+"; squash; git push -q origin origin/main:refs/heads/trunk; git update-ref -d refs/remotes/origin/main")
		}},
		{"squashed, and gone on", "topic unpushed 1/2 [a b]", func(w *world) { w.sh("wt", pushed+"; squash; echo x >b; commit") }},
		{"squashed, and a part taken back", "topic unpushed 1/2 [long]", func(w *world) {
			w.sh("wt", line(1, "x")+line(9, "x")+"commit; git push -qu origin HEAD; squash; "+line(9, "9")+"commit")
		}},
		{"squashed, and one file taken back", "topic unpushed 1/2 [a]", func(w *world) {
			w.sh("wt", "echo x >b; "+pushed+"; squash; echo b >b; commit")
		}},
		{"a file changed and changed back, and squashed after another change to it", "topic merged 0/2 [a]", func(w *world) {
			w.sh("wt", line(1, "x")+"commit; "+line(1, "1")+pushed+"; peer '"+line(9, "y")+"commit'; squash")
		}},
		{"a file changed and changed back, and changed there after the squash", "topic merged 0/2 [a]", func(w *world) {
			w.sh("wt", "echo x >b; commit; echo b >b; "+pushed+"; squash; peer 'echo y >b; commit; git push -q'")
		}},
		{"squashed after another change, and reverted", "topic merged 0/1 [long]", func(w *world) {
			w.sh("wt", line(1, "x")+"commit; git push -q origin HEAD; peer '"+line(9, "y")+"commit'; squash; peer 'git revert --no-edit HEAD; git push -q'")
		}},
		{"squashed, in a file that is marked -diff", "topic merged 0/1 [long]", func(w *world) {
			w.sh("wt", "mkdir -p ../api/.git/info; echo 'long -diff' >../api/.git/info/attributes; "+
				line(1, "x")+"commit; git push -q origin HEAD; peer '"+line(9, "y")+"commit'; squash")
		}},
		{"a revert that a parallel branch seems to have", "topic unpushed 1/1 [long]", func(w *world) {
			w.sh("wt", "peer 'git checkout -qb old; "+line(20, "z")+"commit; git checkout -q main; "+line(1, "x")+"commit; git push -q'; "+
				"git merge -q origin/main; "+line(1, "1")+"commit; peer 'git merge -q old -m Merge; git push -q'")
		}},
		{"behind its upstream, which changed the same line and is merged", "topic merged 0/1 [a]", func(w *world) {
			w.sh("wt", pushed+"; peer 'git checkout -q topic; echo y >a; commit; git push -q; git checkout -q main; git merge -q --squash topic; commit; git push -q'")
		}},
		{"rebased, and not pushed again", "topic unpushed 1/1 [a]", func(w *world) {
			w.sh("wt", pushed+"; peer 'echo x >b; commit; git push -q'")
			w.sh("wt", "git rebase -q origin/main")
		}},
		{"in the middle of a rebase", "topic uncommitted 1/1 [a]", func(w *world) {
			w.sh("wt", "echo x >a; commit; peer 'echo y >a; commit; git push -q'; git rebase origin/main || true")
		}},
		{"a submodule's commit that is not pushed", "topic unpushed 1/1 [lib]", func(w *world) {
			w.sh("wt", addSubmodule+":main; cd lib; git commit -q --allow-empty -m More; cd ..; commit; git push -q origin HEAD")
		}},
		{"a contributor's pull request", idle + ", pr pushed 0/1 [a]", func(w *world) {
			w.sh("api", contribution+"git fetch -q origin refs/pull/1/head:pr")
		}},
		{"that, detached", " pushed 0/1 [a]", func(w *world) {
			w.sh("wt", contribution+"git fetch -q origin refs/pull/1/head; git checkout -q FETCH_HEAD")
		}},
		{"that, merged in", "topic pushed 0/1 [a]", func(w *world) {
			w.sh("wt", contribution+"git fetch -q origin refs/pull/1/head; git merge -q FETCH_HEAD")
		}},
		{"that, with a commit of the user's", "topic unpushed 1/2 [a b]", func(w *world) {
			w.sh("wt", contribution+"git pull -q origin refs/pull/1/head; echo x >b; commit")
		}},
		{"that, with one rebased onto it", "topic unpushed 1/2 [a b]", func(w *world) {
			w.sh("wt", contribution+"echo x >b; commit; git pull -q --rebase origin refs/pull/1/head")
		}},
		{"a colleague's branch that the remote has deleted", idle + ", theirs pushed 0/1 [a]", func(w *world) {
			w.sh("api", contribution+"peer 'git push -q origin HEAD:theirs'; git branch theirs origin/theirs; peer 'git push -q origin :theirs'")
		}},
		{"the user's own, which the remote has deleted", idle + ", mine unpushed 1/1 [a]", func(w *world) {
			w.sh("api", "peer 'echo x >a; commit; git push -q origin HEAD:mine'; git branch mine origin/mine; peer 'git push -q origin :mine'")
		}},
		{"pulled from a local branch", "topic unpushed 1/1 [a]", func(w *world) {
			w.sh("wt", "git checkout -qb side; echo x >a; commit; git checkout -q topic; git branch -qu side; git pull -q; git branch -qD side")
		}},
		{"fetched from this very repository", idle + ", copy unpushed 1/1 []", func(w *world) {
			w.sh("api", "git fetch -q . $(git commit-tree -p main -m Lone main^{tree}):refs/heads/copy")
		}},
		{"a stash on a branch with no worktree", idle + ", side merged 0/0 []", func(w *world) {
			w.sh("api", "git checkout -qb side; echo x >a; git stash; git checkout -q main")
		}},
		{"a stash on a branch that is gone", "main merged 0/0 [], " + idle, func(w *world) {
			w.sh("api", "git checkout -qb side; echo x >a; git stash; git checkout -q main; git branch -D side")
		}},
		{"an old stash", idle, func(w *world) { w.clock = now.Add(-20 * day); w.sh("api", "echo x >a; git stash") }},
		{"what a session's script changed", "main uncommitted 0/0 [a], " + idle, func(w *world) { w.session("api").run("echo x >a") }},
		{"what it deleted", "main uncommitted 0/0 [a], " + idle, func(w *world) { w.session("api").run("rm a") }},
		{"what changed while it was at work elsewhere", idle, func(w *world) { w.session("wt").run("echo x >../api/a") }},
		{"an old branch that a session committed on", idle + ", old unpushed 1/1 [a]", func(w *world) {
			w.clock = now.Add(-20 * day)
			w.session("api").run("git checkout -qb old; echo x >a; commit; git checkout -q main")
		}},
		{"a branch with a history of its own that a session made", idle + ", site unpushed 1/1 []", func(w *world) {
			w.session("api").run("git switch -q --orphan site; touch index; commit; git switch -q main")
		}},
		{"a detached worktree that is gone", idle + ",  unpushed 1/1 [a]", func(w *world) {
			w.sh("api", "git worktree add -q --detach ../gone; cd ../gone; echo x >a; commit; rm -r ../gone")
		}},
		{"that, with its commit on a branch", idle + ", kept unpushed 1/1 [a]", func(w *world) {
			w.sh("api", "git worktree add -q --detach ../gone; cd ../gone; echo x >a; commit; git branch kept; rm -r ../gone")
		}},
		{"a worktree that points to where its repository was", idle + ",  unknown 0/0 []", func(w *world) {
			w.sh("api", "git worktree add -q ../moved; echo 'gitdir: /nowhere' >../moved/.git")
		}},
		{"a folder that git no longer knows", idle + ",  unknown 0/0 []", func(w *world) {
			w.sh("api", "mkdir -p .tool/worktrees/w; echo '*' >.tool/.gitignore")
			w.session("api/.tool/worktrees/w").edit("a")
		}},
		{"merged into a local main that is not pushed", "main unpushed 1/1 [a], " + idle, func(w *world) {
			w.sh("api", "git checkout -qb side; echo x >a; commit; git checkout -q main; git merge -q side")
		}},
		{"squashed into it", "main unpushed 1/1 [a], " + idle, func(w *world) {
			w.sh("api", "git checkout -qb side; echo x >a; commit; git checkout -q main; git merge -q --squash side; commit Squash")
		}},
		{"a history of its own", "fresh unpushed 1/1 []", func(w *world) { w.sh("wt", "git checkout -q --orphan fresh; commit") }},
		{"a submodule that git cannot read", "topic unknown 0/0 []", func(w *world) {
			w.sh("wt", addSubmodule+"; echo x >../api/.git/worktrees/wt/modules/lib/index")
		}},
		{"a pushed change that a local branch has too", "topic unpushed 1/1 [a], twin unpushed 1/1 [a]", func(w *world) {
			w.sh("wt", "git checkout -qb twin; echo x >a; commit Twin; git checkout -q topic; echo x >a; commit; git branch -qu twin")
		}},
	}, func(w *world) string {
		var rows []string
		for _, b := range w.branches() {
			rows = append(rows, fmt.Sprintf("%s %s %d/%d %v", b.Name, b.Status, b.Unpushed, b.Commits, b.Files))
		}
		return strings.Join(rows, ", ")
	})
}

func TestWhatKeepsAMergedWorktree(t *testing.T) {
	after := func(script string) func(*world) { return func(w *world) { w.sh("wt", pushed+"; squash; "+script) } }
	const process = "mkdir -p ../proc/78; echo '78 (vite) S 1 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 500' >../proc/78/stat; "
	const detached, lostCommit = "git checkout -q --detach origin/main; echo y >b; commit; ", "its commit HASH is on no branch, and would be lost with it"
	lock := func(reason string) string { return "git worktree lock --reason '" + reason + "' ." }
	play(t, []story{
		{"nothing", "removable", after("mkdir node_modules; touch node_modules/f")},
		{"an ignored file", "git ignores .env, which would go with it", after("echo x >.env")},
		{"a process", "vite (pid 78) runs in it", after(process + `ln -s "$PWD/d" ../proc/78/cwd`)},
		{"a person's lock", "it is locked", after(lock("on a portable disk"))},
		{"a live agent's lock", "it is locked", after(process + lock("claude session w (pid 78 start 500)"))},
		{"a lock that may be a live agent's", "it is locked", after(process + lock("claude agent agent-1 (pid 78)"))},
		{"a dead agent's lock", "removable", after(lock("claude agent agent-1 (pid 78)"))},
		{"a lock whose pid is another's now", "removable", after(process + lock("claude session w (pid 78 start 400)"))},
		{"a worktree within it", "another worktree lies within it", after("git worktree add -q node_modules/w")},
		{"the default branch", "it is on the default branch", after("git -C ../api checkout -q --detach; git checkout -q main")},
		{"a bisect", "a bisect is in progress", after("git bisect start")},
		{"an override", "git is told to overlook changes to b", after("git update-index --skip-worktree b")},
		{"a submodule", "the repository of a submodule would go with it",
			after("git reset -q --hard origin/main; " + addSubmodule + "; git push -q origin HEAD:main")},
		{"a recent move", "it was in use lately", func(w *world) { w.clock = now.Add(-day / 2); w.sh("wt", "git checkout -q --detach") }},
		{"a branch named like a default one", "it is named like a default branch, so it is meant to stay", after("git branch -m develop")},
		{"another repository's worktree within it", "git does not track lib/, which would go with it", after("git -C ../peer worktree add -q ../wt/lib")},
		{"a commit that only its reflog has", lostCommit, after(detached + "git checkout -q topic")},
		{"a commit that was reset away on a detached HEAD", lostCommit, after(detached + "git reset -q --hard origin/main")},
		{"a commit that only its own ref has", lostCommit,
			after(detached + "git update-ref refs/worktree/keep HEAD; git checkout -q topic; git reflog expire --expire=all --all")},
		{"a commit that a tag has", "removable", after(detached + "git tag kept; git checkout -q topic")},
		{"a commit that its branch's reflog has", "removable", after("echo y >b; commit; git reset -q --hard HEAD^")},
		{"a commit that was amended", "removable", after(detached + "echo z >b; git commit -qa --amend -m Z; git push -q origin HEAD:main")},
		{"a commit that was rebased", "removable",
			after(detached + "peer 'echo y >long; commit; git push -q'; git rebase -q origin/main; git push -q origin HEAD:main")},
		{"a squashed branch that was deleted", "removable", after("git checkout -q --detach origin/main; git branch -qD topic")},
		{"an expired reflog", "removable", after("git reflog expire --expire=all --all")},
	}, func(w *world) string {
		list := w.branches()
		b := list[slices.IndexFunc(list, func(b Branch) bool { return b.Worktree.Worktree == w.path("wt") })]
		return map[bool]string{true: "removable"}[b.Removal != nil] + regexp.MustCompile(`\b[0-9a-f]{7}\b`).ReplaceAllString(b.WhyKept, "HASH")
	})
}

func TestAFolderNamedLikeTheDefaultBranchStays(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.sh("api", "git push -q origin main:live; git remote set-head origin live; git worktree add -q -b other ../live")
	for _, b := range w.branches() {
		if isStanding := b.Name == "other"; isStanding != (b.Removal == nil) {
			t.Errorf("got %+v", b)
		}
	}
}

// Each command is run, and must delete what it said that it would: the worktree, and with it these paths.
func TestTheRemoveCommand(t *testing.T) {
	const remove = "git -C ~/api worktree remove ~/wt"
	after := func(script string) func(*world) { return func(w *world) { w.sh("wt", script) } }
	play(t, []story{
		{"a clean worktree", remove + " []", after("")},
		{"dependencies", remove + " [.venv/ node_modules/]",
			after("mkdir node_modules .venv; echo x | tee node_modules/f >.venv/pyvenv.cfg; echo '*' >.venv/.gitignore")},
		{"a dead agent's lock", "git -C ~/api worktree unlock ~/wt && " + remove + " []", after("git worktree lock --reason 'claude agent a (pid 78)' .")},
		{"untracked files that are no work", "git -C ~/wt clean -f -- .agent-id 'a b/.DS_Store' deps && " + remove + " [.agent-id a b/.DS_Store deps]",
			after("mkdir 'a b' ../api/node_modules; echo x | tee .agent-id 'a b/.DS_Store' >../api/node_modules/f; ln -s ../api/node_modules deps")},
	}, func(w *world) string {
		removal := w.branches()[0].Removal
		if w.sh("", removal.Command+"; test ! -e wt; test ! -e api/node_modules -o -e api/node_modules/f"); !IsRemoveCommand(removal.Command) {
			w.Error("its own command is refused")
		}
		return fmt.Sprint(removal.Command, " ", removal.Deletes)
	})
}

func TestWhichRemoveCommandsAreAccepted(t *testing.T) {
	for command, want := range map[string]bool{
		joinSteps(proc.Windows, []string{`git -C 'C:\api' worktree unlock 'C:\wt'`, `git -C 'C:\api' worktree remove 'C:\wt'`}): true,
		"git -C ~/api worktree remove --force ~/wt":  false,
		"git -C ~/api worktree remove ~/wt; rm -r ~": false,
		"git -C $(id) worktree remove ~/wt":          false,
		"git -C ~/api worktree remove 'a\nb'":        false,
	} {
		if IsRemoveCommand(command) != want {
			t.Errorf("%q: want %v", command, want)
		}
	}
	if got := joinSteps(proc.Windows, []string{"a", "b"}); got != "a; b" {
		t.Errorf("for PowerShell: %s", got)
	}
}

func TestNothingIsRemovableWhereProcessesAreHiddenOrGitFails(t *testing.T) {
	slowTest(t)
	w := newWorld(t)
	w.sh("wt", pushed+"; squash")
	isRemovable := func(b Branch) bool { return b.Removal != nil }
	if slices.ContainsFunc(w.branches(func(m *host.Machine) { m.ProcDir += "/none" }), isRemovable) {
		t.Error("it is removable although no process can be seen")
	}
	for n := 1; ; n++ {
		runs := 0
		list := w.branches(failing(n, &runs))
		saysSo := slices.ContainsFunc(list, func(b Branch) bool { return b.WhyUnknown+b.WhyNotCompared != "" })
		isOwnFailure := len(list) == 1 && saysSo // and not that of the main checkout's status
		wasAskedAgain := !saysSo && len(list) == 1 && list[0].Removal != nil
		if !saysSo && !wasAskedAgain || saysSo && n > runs || isOwnFailure && list[0].Removal != nil {
			t.Errorf("when run %d of %d fails: %+v", n, runs, list)
		}
		if n > runs {
			return
		}
	}
}

func TestTheLastCommitOfABranch(t *testing.T) {
	play(t, []story{
		{"on a branch", "Round", func(w *world) { w.sh("wt", "echo x >a; commit Round") }},
		{"detached", "Round", func(w *world) { w.sh("wt", "git checkout -q --detach; echo x >a; commit Round") }},
	}, func(w *world) string { return w.branches()[0].LastSubject })
}

func TestOnlyAMergedLinkedWorktreeIsEverRemovable(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.session("api")
	w.session("wt")
	repositories, sessions := w.read()
	for _, b := range []Branch{{Worktree: sessions[0].Own, Status: Merged}, {Worktree: sessions[1].Own, Status: Pushed}} {
		if repositories.judgeRemoval(&b, nil, now); b.Removal != nil {
			t.Errorf("got %+v", b)
		}
	}
}

func TestABranchThatIsTooLongIsNotCompared(t *testing.T) {
	t.Parallel()
	const trunk = "refs/remotes/origin/main"
	h, tip := &history{}, trunk+"^0"
	for i := range maxCommits + 1 {
		tip = h.commit(localPrefix+"long", tip, "More", "f", []string{fmt.Sprint(i)})
	}
	h.commit(trunk, "refs/heads/main^0", "Squash", "f", []string{fmt.Sprint(maxCommits)})
	w := newWorld(t)
	w.fastImport(h, "")
	if list := w.branches(); len(list) != 2 || list[1].Status != Unpushed || list[1].WhyNotCompared != errTooLarge.Error() {
		t.Errorf("got %+v", list)
	}
}

// A history is a stream for git fast-import. Each story in it has a branch and a file of its own.
type history struct {
	strings.Builder
	commits int
}

// commit writes a file on a branch, and returns the commit's mark.
func (h *history) commit(ref, from, subject, file string, lines []string) string {
	h.commits++
	_, _ = fmt.Fprintf(h, "commit %s\nmark :%d\ncommitter Dev <dev@example.com> %d +0000\ndata <<END\n%s\nEND\n",
		ref, h.commits, now.Add(-day).Unix()+int64(h.commits), subject)
	_, _ = fmt.Fprintf(h, "from %s\nM 644 inline %s\ndata <<END\n%s\nEND\n", from, file, strings.Join(lines, "\n"))
	return fmt.Sprint(":", h.commits)
}

// An edit replaces the line at a place, or puts one before it.
type edit struct {
	at     int
	text   string
	insert bool
}

func edited(edits ...edit) (lines []string) {
	for at := range 60 {
		line := fmt.Sprint("line ", at)
		for _, e := range edits {
			if e.at == at && e.insert {
				lines = append(lines, e.text)
			} else if e.at == at {
				line = e.text
			}
		}
		lines = append(lines, line)
	}
	return lines
}

// Thirty worktrees each change a file that the default branch has changed again and again since. Ten were squashed.
func BenchmarkBusyRepository(b *testing.B) {
	const trunk = "refs/remotes/origin/main"
	for _, commits := range []int{300, 3000} {
		b.Run(fmt.Sprint(commits, "-commits"), func(b *testing.B) {
			h, main, script := &history{}, trunk+"^0", ""
			theirs := func(i int) edit { return edit{at: 50, text: fmt.Sprint("change ", i)} }
			for i := range 100 + commits {
				file, n := fmt.Sprint("src/f", i%100), i-100
				main = h.commit(trunk, main, "Change", file, edited(theirs(i)))
				if 0 <= n && n < 30 {
					h.commit(fmt.Sprint(localPrefix, "b", n), main, "Fix", file, edited(theirs(i), edit{at: 9, text: "ours"}))
					script += fmt.Sprintf("; git worktree add -q ../w%d b%[1]d", n)
				}
				if 200 <= n && n < 210 {
					main = h.commit(trunk, main, "Squash", file, edited(theirs(i), edit{at: 9, text: "ours"}))
				}
			}
			w := newWorld(b)
			w.fastImport(h, script)
			for b.Loop() {
				if merged := slices.DeleteFunc(w.branches(), func(b Branch) bool { return b.Status != Merged }); len(merged) != 11 {
					b.Fatalf("%d are merged", len(merged))
				}
			}
		})
	}
}

func (w *world) fastImport(h *history, then string) string {
	if err := os.WriteFile(w.path("stream"), []byte(h.String()), 0o644); err != nil {
		w.Fatal(err)
	}
	return w.sh("api", "git fast-import --quiet <../stream"+then)
}

func TestOlderBranchesAreCountedUnlessAskedFor(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.clock = now.Add(-20 * day)
	w.sh("api", "git checkout -qb old; echo x >a; commit; git checkout -q main")
	for i, q := range []Query{{}, {Since: now.Add(-19 * day)}, {Since: now.Add(-21 * day)}, {IsNamed: func(name string) bool { return name == "old" }}} {
		repositories, _ := w.read()
		l, _ := repositories.Branches(repositories.git.Locate(w.path("wt"), ""), q)
		if listed := i / 2; l.OlderBranches != 1-listed || len(l.Branches) != 1+listed || l.NoDefault {
			t.Errorf("query %d: got %+v", i, l)
		}
	}
}

func TestTheBranchesOfABareClone(t *testing.T) {
	const clone = "cd wt; " + pushed + "; cd ..; rm -rf wt; git clone -q --bare remote bare; git -C bare worktree add -q ../wt main; cd wt; "
	after := func(script string) func(*world) { return func(w *world) { w.sh("", clone+script) } }
	play(t, []story{
		{"as it came", "main merged 0, topic pushed 0", after("true")},
		{"a commit on its main", "main unpushed 1, topic pushed 0", after("echo x >b; commit")},
		{"a branch merged into its main", "main unpushed 1, topic pushed 0", after("git checkout -qb side; echo x >b; commit; git checkout -q main; git merge -q side")},
		{"a pull", "main merged 0, topic pushed 0", after("peer 'echo x >b; commit; git push -q'; git pull -q origin main")},
		{"a branch with no reflog, at a commit that was made here", "main merged 0, lone unpushed 1, topic pushed 0",
			after("git checkout -q --detach; echo x >b; commit; git -C ../bare branch lone $(git rev-parse HEAD); git checkout -q main")},
	}, func(w *world) string {
		var rows []string
		for _, b := range w.branches() {
			rows = append(rows, fmt.Sprint(b.Name, " ", b.Status, " ", b.Unpushed))
		}
		return strings.Join(rows, ", ")
	})
}

func TestFilesUnderAFilterThatWereNeverTouched(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.sh("api", "git config filter.up.clean 'tr a-z A-Z'; git config filter.up.smudge 'tr A-Z a-z'; echo '*.png filter=up' >.gitattributes; "+
		"echo one >a.png; echo two >b.png; commit; git push -q")
	const script = "git worktree add -q ../new; cd ../new; echo own >b.png; touch -r a.png ../api/.git/worktrees/new/index; touch -r ../api/.git b.png"
	if _, err := host.Local().Run(t.Context(), host.Command{Program: "/bin/sh", Args: []string{"-ec", "cd '" + w.path("api") + "'; " + script}, Env: w.env()}); err != nil {
		t.Fatal(err)
	}
	repositories, _ := w.read()
	if got := repositories.ReadWorktree(repositories.git.Locate(w.path("new"), "")); !slices.Equal(got.Dirty, []string{"b.png"}) {
		t.Errorf("got %+v", got)
	}
}

func TestGitLFSFilesGoByTheirContent(t *testing.T) {
	const content = "picture\n"
	pointer := fmt.Sprintf("version https://git-lfs.github.com/spec/v1\noid sha256:%x\nsize %d\n", sha256.Sum256([]byte(content)), len(content))
	// Each file is committed as a pointer, and then has the content that Git LFS would give it.
	checkedOut := func(script string) func(*world) {
		return func(w *world) {
			w.sh("wt", "mkdir ../api/.git/lfs; echo '*.png filter=lfs' >.gitattributes; printf '"+pointer+"' | tee a.png >a.txt; commit; "+
				"printf '"+content+"' >a.png; "+script)
		}
	}
	play(t, []story{
		{"touched", "", checkedOut("touch a.png")},
		{"changed, to the same size", "a.png", checkedOut("echo drawing >a.png")},
		{"made executable", "a.png", checkedOut("chmod +x a.png")},
		{"staged, and changed back on disk", "a.png", checkedOut("mv a.png b; echo drawing >a.png; git add a.png; cp b a.png; git checkout -q b")},
		{"deleted", "a.png", checkedOut("rm a.png")},
		{"too large to hash", "big.png", func(w *world) {
			const size, ofZeros = "1073741825", "6d9bfe50425f2dfe4e2ac07efee1f0bc9d567348ad4aed62704ffe6f5884e9a8"
			checkedOut("true")(w)
			w.sh("wt", "printf 'version https://git-lfs.github.com/spec/v1\noid sha256:"+ofZeros+"\nsize "+size+"\n' >big.png; "+
				"git add big.png; git commit -qm Big; dd if=/dev/null of=big.png; dd if=/dev/null of=big.png bs=1 seek="+size)
		}},
		{"not under Git LFS", "a.txt", checkedOut("cp a.png a.txt")},
	}, func(w *world) string {
		repositories, _ := w.read()
		return strings.Join(repositories.ReadWorktree(repositories.git.Locate(w.path("wt"), "")).Dirty, " ")
	})
}

func TestWhichSessionsMayHaveWorkedOnABranch(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.sh("wt", "echo x >a; commit; git branch empty main")
	r, _ := w.read()
	api, never, always := r.git.Locate(w.path("api"), ""), func(time.Time) bool { return false }, func(time.Time) bool { return true }
	got := fmt.Sprint(r.MayHaveWorkedOnABranch(api, "topic", never), r.MayHaveWorkedOnABranch(api, "main", always),
		r.MayHaveWorkedOnABranch(api, "main", never), r.MayHaveWorkedOnABranch(api, "empty", never),
		r.MayHaveWorkedOnABranch(r.git.Locate(w.path("proc"), ""), "topic", always))
	if got != "true true false false false" {
		t.Errorf("got %s", got)
	}
}
