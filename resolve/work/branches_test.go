package work

import (
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sweep/resolve/host"
)

func (w *world) branches(adjust ...func(*host.Machine)) []Branch {
	reading, _ := w.read(adjust...)
	list, _ := reading.Branches(reading.git.Locate(w.path("wt"), ""), now.Add(-day)) // a failure shows in the rows
	return list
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
		{"a main checkout with a change that a formatter may have made", idle, func(w *world) {
			w.session("api").edit("a").then("git commit -q --allow-empty -m Other; git push -q").work.Edits[0].MayBeNoChange = true
		}},
		{"a main checkout on a recent, pushed branch", "new pushed 0/1 [a], " + idle, func(w *world) { w.sh("api", "git checkout -qb new; "+pushed) }},
		{"no commit yet", "fresh merged 0/0 []", func(w *world) { w.sh("wt", "git checkout -q --orphan fresh; git rm -qrf .") }},
		{"no remote refs", "topic unpushed 1/1 [a]", func(w *world) { w.sh("wt", "git update-ref -d refs/remotes/origin/main; echo x >a; commit") }},
		{"no remote", "topic unpushed 1/1 [a]", func(w *world) { w.sh("wt", "git remote remove origin; echo x >a; commit") }},
		{"no remote, and squashed", "topic merged 0/1 [a]", func(w *world) {
			w.sh("wt", "git remote remove origin; echo x >a; commit; cd ../api; git merge --squash topic; commit Squash")
		}},
		{"no default branch", "topic pushed 0/0 []", func(w *world) {
			w.sh("wt", "git push -q origin main:trunk; git update-ref -d refs/remotes/origin/main")
		}},
		{"no default branch, and a recent commit in the main checkout", "topic pushed 0/0 []", func(w *world) {
			w.sh("api", "echo x >a; commit; git push -q origin main:trunk; git update-ref -d refs/remotes/origin/main")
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
		`git -C 'C:\api' worktree unlock 'C:\wt'; git -C 'C:\api' worktree remove 'C:\wt'`: true,
		"git -C ~/api worktree remove --force ~/wt":                                        false,
		"git -C ~/api worktree remove ~/wt; rm -r ~":                                       false,
		"git -C $(id) worktree remove ~/wt":                                                false,
		"git -C ~/api worktree remove 'a\nb'":                                              false,
	} {
		if IsRemoveCommand(command) != want {
			t.Errorf("%q: want %v", command, want)
		}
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
		if saysSo == (n > runs) || isOwnFailure && list[0].Removal != nil {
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
	reading, footprints := w.read()
	for _, b := range []Branch{{Worktree: footprints[0].Own, Status: Merged}, {Worktree: footprints[1].Own, Status: Pushed}} {
		if reading.judgeRemoval(&b, nil, now); b.Removal != nil {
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

// The default branch takes some edits of each branch, in some way. It contains the branch only if it took exactly those.
func TestRandomHistories(t *testing.T) {
	slowTest(t)
	const trunk = "refs/remotes/origin/main"
	random, h, main, isHeld := rand.New(rand.NewPCG(20, 1)), &history{}, trunk+"^0", map[string]bool{}
	for n := range 150 {
		name, places := fmt.Sprint("b", n), random.Perm(15)
		newEdit := func(i int) edit {
			return edit{places[i] * 4, []string{"return nil", "x++", "}"}[random.IntN(3)], random.IntN(2) == 0}
		}
		main = h.commit(trunk, main, "Add", name, edited())
		tip, ours := main, []edit{}
		for i := range 1 + random.IntN(3) {
			ours = append(ours, newEdit(i))
			tip = h.commit(localPrefix+name, tip, "Fix lint", name, edited(ours...))
		}
		taken, last := slices.Clone(ours), len(ours)-1
		switch random.IntN(10) {
		case 0: // it was amended and not pushed
			taken[last].text += "!"
		case 1: // the same lines elsewhere
			taken[last].at, taken[last].insert = places[9]*4, true
		case 2: // other indentation
			taken[last].text = "  " + taken[last].text
		case 3: // a commit after the merge
			taken = taken[:last]
		case 4: // only its subject
			taken = []edit{newEdit(8)}
		}
		isHeld[name] = slices.Equal(taken, ours)
		var theirs []edit
		meanwhile := func(i int) {
			if random.IntN(2) == 0 {
				theirs = append(theirs, newEdit(i))
				main = h.commit(trunk, main, "Fix lint", name, edited(theirs...))
			}
		}
		meanwhile(10)
		isRebase := random.IntN(2) == 0
		for i, e := range taken {
			theirs = append(theirs, e)
			if isRebase || i == len(taken)-1 {
				main = h.commit(trunk, main, "Fix lint", name, edited(theirs...))
			}
		}
		meanwhile(11)
	}
	w := newWorld(t)
	w.fastImport(h, "")
	for _, b := range w.branches() {
		if held, isStory := isHeld[b.Name]; held || isStory && b.Status != Unpushed {
			t.Errorf("%s is %s %s", b.Name, b.Status, b.WhyNotCompared)
		}
		delete(isHeld, b.Name)
	}
	for name, held := range isHeld { // the merged ones are not listed
		if !held {
			t.Errorf("%s is called merged", name)
		}
	}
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

func (w *world) fastImport(h *history, then string) {
	if err := os.WriteFile(w.path("stream"), []byte(h.String()), 0o644); err != nil {
		w.Fatal(err)
	}
	w.sh("api", "git fast-import --quiet <../stream"+then)
}
