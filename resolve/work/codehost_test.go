package work

import (
	"fmt"
	"maps"
	"slices"
	"testing"
)

func TestTheLinkOfAPullRequest(t *testing.T) {
	const onGitHub = "https://github.com/acme/api/pull/7"
	for remote, want := range map[string]string{
		"https://dev:" + "hunter2@github.com/acme/api.git": onGitHub, "git@github.com:acme/api.git": onGitHub, "git@github.com-work:acme/api": onGitHub,
		"ssh://git@ssh.github.com:443/acme/api.git": onGitHub, "https://github.com/acme/api/": onGitHub,
		"https://github.example.com:8443/acme/api":       "https://github.example.com:8443/acme/api/pull/7",
		"ssh://git@gitlab.example.com:22/shop/a/api.git": "https://gitlab.example.com/shop/a/api/-/merge_requests/7",
		"git@example.com:acme/api.git":                   "", "../remote": "", "https://%": "",
	} {
		if got := (CodeHost{linkStart: linkStart(remote)}).Link(7); got != want {
			t.Errorf("%s: got %q", remote, got)
		}
	}
	if got := (CodeHost{linkStart: onGitHub}).Link(0); got != "" {
		t.Errorf("with no number: %s", got)
	}
}

func TestWhichCommitsAreTheCodeHostsOwn(t *testing.T) {
	slowTest(t)
	w := newWorld(t)
	w.session("wt").edit("a").then(`commit; git push -q origin HEAD; git remote add upstream git@github.com:acme/shop.git
		peer 'own() { GIT_COMMITTER_EMAIL=noreply@github.com git commit -q --allow-empty -m "$1"; }
		own "Squashed (#7)"; own "No number"; git commit -q --allow-empty -m "By hand (#8)"
		git merge -q --no-ff origin/topic -m "Merge branch '"'topic'"'" -m "See merge request acme/shop!9"; git push -q
		git commit -q --allow-empty -m "Merge branch '"'copied'"'" -m "See merge request acme/shop!11"; git push -q
		own "Into a base (#10)"; git push -q origin HEAD:base
		own "Only queued (#12)"; git push -q origin HEAD:gh-readonly-queue/main/pr-12'`)
	repositories, _ := w.read()
	h := repositories.CodeHost(repositories.git.Locate(w.path("wt"), ""))
	got := fmt.Sprint(slices.Sorted(maps.Keys(h.MergedIntoDefault)), slices.Collect(maps.Keys(h.MergedElsewhere)), slices.Sorted(slices.Values(h.Names)),
		h.IsDefault("main"), h.IsDefault("develop"), " ", h.Link(7), " ", h.MergedIntoDefault[7].Title)
	if want := "[7 9] [10] [remote shop] true false https://github.com/acme/shop/pull/7 Squashed"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestWhatWasReverted(t *testing.T) {
	const revert, restore = "git revert --no-edit HEAD; ", "git checkout HEAD~ -- a; commit Again; git push"
	after := func(theirs string) func(*world) {
		return func(w *world) {
			w.session("wt").edit("a").then("commit; git push -q origin HEAD; squash; peer '" + theirs + "git push -q'")
		}
	}
	play(t, []story{
		{"by git", "true", after(revert)},
		{"by the code host", "true", after(`git commit -q --allow-empty -m "Revert it (#8)" -m "Reverts acme/api#7"; `)},
		{"and brought back", "false", after(revert + revert)},
		{"under any subject", "true", after(`h=$(git rev-parse HEAD); git revert -n HEAD; git commit -q -m "fix: undo" -m "This reverts commit $h."; `)},
		{"by a session, with no word of it", "true", func(w *world) { w.session("api").ship().run(restore) }},
		{"and brought back so", "false", func(w *world) { w.session("api").ship().run(restore).run(restore) }},
		{"by a session, in a squash that says nothing", "true", func(w *world) {
			w.session("api").ship().run("git checkout -qb undo; " + revert + "git push -q origin undo").then("peer 'git merge -q origin/main'; squash undo")
		}},
		{"by a session, on a branch that is not merged", "false", func(w *world) { w.session("api").ship().run("git checkout -qb undo; " + revert) }},
		{"on its own branch, before the merge", "false", func(w *world) {
			w.session("wt").ship().run(revert + "git push").then(merge("-m Merge"))
		}},
		{"only in part", "false", func(w *world) { w.session("api").edit("b").ship().run(restore) }},
		{"an empty commit, and another", "false", func(w *world) {
			w.session("api").run("git commit --allow-empty -m One; git push").run("git commit --allow-empty -m Two; git push")
		}},
		{"another commit", "false", after("echo x >b; commit; " + revert)},
	}, func(w *world) string {
		repositories, sessions := w.read()
		changes := repositories.Inspect(sessions[0]).Changes
		first := slices.IndexFunc(changes, func(c Change) bool { return c.Edit == nil || len(changes) == 1 })
		return fmt.Sprint(changes[first].Merge.RevertedBy != "")
	})
}

func TestTheSubjectOfASquashByHand(t *testing.T) {
	merged := func(how string) func(*world) {
		return func(w *world) { w.session("wt").ship().then("peer '" + how + "; git push -q'") }
	}
	play(t, []story{
		{"by its author", "Whole", merged("git merge -q --squash origin/topic; commit Whole")},
		{"by a colleague", "", merged("git merge -q --squash origin/topic; GIT_AUTHOR_EMAIL=peer@example.com git commit -qm Whole")},
		{"no squash", "", merged("git merge -q origin/topic")},
	}, func(w *world) string {
		repositories, sessions := w.read()
		changes := repositories.Inspect(sessions[0]).Changes
		return changes[slices.IndexFunc(changes, func(c Change) bool { return c.Edit == nil })].Merge.Title
	})
}
