package work

import (
	"fmt"
	"strings"
	"testing"

	"sweep/resolve/git"
)

func TestARangeOfCommits(t *testing.T) {
	g := graph{}
	g.add([]git.Commit{{Hash: "merge", Parents: []string{"b", "main2"}}, {Hash: "b", Parents: []string{"a"}},
		{Hash: "a", Parents: []string{"main1"}}, {Hash: "c", Parents: []string{"a"}}})
	for want, l := range map[string]commitRange{
		"[a b merge] [main1 main2]": g.ancestors("merge"), "[a b c] [main1]": g.ancestors("b", "c"),
		"[b] [a]": g.walk(g.ancestors("c"), "b"), "[] [main1]": g.ancestors("main1", "main1"),
	} {
		if got := fmt.Sprint(l.hashes(), l.bases); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestTheDefaultBranch(t *testing.T) {
	for names, want := range map[string]string{
		"origin/HEAD>origin/develop origin/develop origin/main": "origin/develop",
		"origin/master origin/main":                             "origin/main", "origin/master": "origin/master",
		"origin/main upstream/master fork/main": "upstream/master origin/main", "only/main": "only/main",
		"one/main two/main": "", "origin/trunk": "origin/trunk", "origin/develop origin/master": "origin/master", "origin/live": "",
	} {
		refs := map[string]git.Ref{"refs/heads/mine": {Name: "refs/heads/mine"}}
		for entry := range strings.FieldsSeq(names) {
			name, target, isLink := strings.Cut(remotePrefix+entry, ">")
			refs[name] = git.Ref{Name: name, Target: map[bool]string{true: remotePrefix + target}[isLink]}
		}
		var got []string
		for _, ref := range remoteDefaults(refs) {
			got = append(got, strings.TrimPrefix(ref.Name, remotePrefix))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q", names, got)
		}
	}
}

func TestWhatARefspecCovers(t *testing.T) {
	for refspec, want := range map[string]bool{
		"+refs/heads/*:refs/remotes/origin/*": true, "refs/heads/topic:refs/remotes/origin/topic": true,
		"+refs/heads/main:refs/remotes/origin/main": false,
		"+refs/heads/*:refs/heads/*":                false, "+refs/heads/team/*:refs/remotes/origin/*": false, "+refs/heads/*-fix:refs/remotes/origin/*": false,
	} {
		if covers(refspec, "refs/heads/topic") != want {
			t.Errorf("%s: want %v", refspec, want)
		}
	}
}

func TestTheLastRewrite(t *testing.T) {
	// Each move is "HASH ACTION". The hashes that start with "c" have the commit.
	for log, want := range map[string]string{
		"c commit, x commit (amend)": "x", "c commit, x reset, y commit": "y", "c commit, x reset, y checkout": "",
		"c commit, x reset": "", "c commit, x rebase (finish)": "x",
		"c commit, m pull --rebase (start), x pull --rebase (pick), y pull --rebase (finish)": "y",
		"c commit, x commit (amend), c2 reset, y commit (amend)":                              "y",
		"c commit, m rebase (start), c rebase (abort), x checkout, y rebase (finish)":         "", "c commit, m rebase (start)": "",
		"c commit, x checkout, y commit (amend)": "", "c commit, c2 commit, c3 commit (amend)": "",
	} {
		var moves []git.ReflogEntry
		for entry := range strings.SplitSeq(log, ", ") {
			hash, action, _ := strings.Cut(entry, " ")
			moves = append(moves, git.ReflogEntry{Hash: hash, Message: action + ": words"})
		}
		got := ""
		if found := lastRewrite(moves, func(tip string) bool { return tip[0] == 'c' }); len(found.made) > 0 {
			got = found.made[len(found.made)-1].Hash
		}
		if got != want {
			t.Errorf("%s: got %q", log, got)
		}
	}
}
