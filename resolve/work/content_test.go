package work

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"sweep/resolve/git"
)

// A made-up file is its own blob: each letter is a line. "" is a missing file, a leading "*" makes it executable, and a "#" binary.
func version(content string) git.Version {
	switch {
	case content == "":
		return git.Version{Mode: "000000"}
	case content[0] == '*':
		return git.Version{Mode: "100755", Blob: content[1:]}
	}
	return git.Version{Mode: "100644", Blob: content}
}

// changes reads "f:abc>aBc>aBC g:x>y": the versions through which each file went. A "|" parts two that no commit joins.
func changes(text string) changesByFile {
	all := changesByFile{}
	for entry := range strings.FieldsSeq(text) {
		file, runs, _ := strings.Cut(entry, ":")
		for run := range strings.SplitSeq(runs, "|") {
			versions := strings.Split(run, ">")
			for i := range versions[1:] {
				all[file] = append(all[file], git.Change{File: file, Old: version(versions[i]), New: version(versions[i+1])})
			}
		}
	}
	return all
}

// hunksOf makes a hunk of each changed letter or, if the lengths differ, one of all between the common start and end.
func hunksOf(changes []git.Change) (map[git.Blobs][]git.Hunk, error) {
	hunks := map[git.Blobs][]git.Hunk{}
	for _, c := range changes {
		old, now := c.Old.Blob, c.New.Blob
		hunk := func(from, oldTo, nowTo int) git.Hunk {
			return git.Hunk{Removed: old[from:oldTo], Added: now[from:nowTo], Above: old[max(0, from-1):from], Below: old[oldTo:min(len(old), oldTo+1)]}
		}
		var list []git.Hunk
		for i := 0; i < len(old) && len(old) == len(now); i++ {
			if old[i] != now[i] {
				list = append(list, hunk(i, i+1, i+1))
			}
		}
		if len(old) != len(now) {
			from, oldTo, nowTo := 0, len(old), len(now)
			for from < min(oldTo, nowTo) && old[from] == now[from] {
				from++
			}
			for min(oldTo, nowTo) > from && old[oldTo-1] == now[nowTo-1] {
				oldTo, nowTo = oldTo-1, nowTo-1
			}
			list = append(list, hunk(from, oldTo, nowTo))
		}
		if !strings.Contains(old, "#") {
			hunks[c.Blobs()] = list
		}
	}
	return hunks, nil
}

func comparisonOf(branch, ref string) comparison {
	ours, theirs := changes(branch), changes(ref)
	c := comparison{hunks: hunksOf, steps: func() (changesByFile, error) {
		return ours, nil
	}, theirs: func(file string) []git.Change { return theirs[file] }}
	for file, steps := range ours {
		if whole := (git.Change{File: file, Old: steps[0].Old, New: steps[len(steps)-1].New}); whole.Old != whole.New {
			c.whole = append(c.whole, whole)
		}
	}
	return c
}

func TestWhatARefHolds(t *testing.T) {
	for _, c := range []struct {
		story, branch, ref string
		held               bool
	}{
		{"a squash", "f:abcde>Abcde>AbCde", "f:abcde>AbCde", true},
		{"a squash after another change", "f:abcde>Abcde>AbCde", "f:abcde>abcdE>AbCdE", true},
		{"a squash that was reverted", "f:abc>Abc", "f:abc>Abc>abc", true},
		{"a rebase", "f:abcde>Abcde>AbCde", "f:abcde>abcdE>AbcdE>AbCdE", true},
		{"one neighbour changed", "f:abc>aBc", "f:abc>Xbc>XBc", true},
		{"the other neighbour changed", "f:abc>aBc", "f:abc>abX>aBX", true},
		{"a new and a deleted file", "f:>abc g:xyz>", "f:>abc g:xyz>xy>", true},
		{"a binary file", "f:#a>#b", "f:#a>#c>#b", true},
		{"a file that was changed back before the squash", "f:a>b g:abc>Abc>abc", "f:a>b g:abc>abC", true},
		{"a file that was changed back, and all rebased", "f:a>b g:abc>Abc>abc", "f:a>b g:abc>Abc>abc", true},
		{"a file that was added and deleted again", "f:a>b g:>x>", "f:a>b", true},

		{"nothing on the ref", "f:abc>Abc", "g:abc>Abc", false},
		{"one file of two", "f:abc>Abc g:x>y", "f:abc>Abc", false},
		{"one file of two, and the other otherwise", "f:abc>Abc g:x>y", "f:abc>Abc g:x>z", false},
		{"another line added", "f:abc>aBc", "f:abc>aXc", false},
		{"another line removed", "f:abcd>aBcd", "f:abcd>axcD>aBcD", false},
		{"both neighbours changed", "f:abc>aBc", "f:abc>XbY>XBY", false},
		{"the same line in another place", "f:abcde>aXbcde", "f:abcde>abcdXe", false},
		{"more hunks than ours", "f:abcde>Abcde", "f:abcde>AbcdE", false},
		{"a commit after the squash", "f:abcde>Abcde>AbCde", "f:abcde>Abcde", false},
		{"a change that was made, undone and made again, of which two were taken",
			"f:abcde>Abcde>AbCde>Abcde>AbCde", "f:abcde>abcdE>AbcdE>AbCdE>AbcdE", false},
		{"a file that was changed back after the squash", "f:a>b g:abc>Abc>abc", "f:a>b g:abc>Abc", false},
		{"steps with a merge between them", "f:abcde>Abcde|AbXde>AbXDe", "f:abcde>abcdE>AbcdE>AbcDE", false},
		{"steps that a merge followed", "f:abcde>Abcde>AbCde|AbCdX>AbCdX", "f:abcde>abcdE>AbcdE>AbCdE", false},
		{"steps with a merge between them, each of which was taken", "f:abcdefg>Abcdefg|AbXdefg>AbXdEfg", "f:abcdefg>abcdefG>AbcdefG>AbcdEfG", false},
		{"a change of mode", "f:abc>*aBc", "f:abc>aBc", false},
		{"a binary file that went another way", "f:#a>#b", "f:#a>#c", false},
		{"no change at all", "f:a>b>a", "f:a>b>a", false},
		{"a binary file that was changed back after the squash", "f:a>b g:#a>#b>#a", "f:a>b g:#a>#b", false},
	} {
		matches, err := comparisonOf(c.branch, c.ref).findMatches()
		if held := len(matches) > 0; held != c.held || err != nil {
			t.Errorf("%s: held is %v (error: %v)", c.story, held, err)
		}
	}
}

func TestPastABoundOrAFailureNothingIsHeld(t *testing.T) {
	var branch, ref string
	for i := range maxFilesByLines + 1 {
		branch, ref = branch+fmt.Sprintf(" f%d:abcde>Abcde", i), ref+fmt.Sprintf(" f%d:abcde>abcdE>AbcdE", i)
	}
	noHunks, noSteps, noUndoing := comparisonOf("f:abc>Abc", "f:abc>abC>AbC"),
		comparisonOf("f:a>b", "f:a>b"), comparisonOf("f:a>b g:a>b>a", "f:a>b g:a>c")
	noHunks.hunks = func([]git.Change) (map[git.Blobs][]git.Hunk, error) { return nil, errors.New("missing") }
	noSteps.steps = func() (changesByFile, error) { return nil, errors.New("missing") }
	noUndoing.hunks = noHunks.hunks
	for name, c := range map[string]comparison{
		"many files":  comparisonOf(branch, ref),
		"a busy file": comparisonOf("f:abcde>Abcde", "f:abcde"+strings.Repeat(">abcdE>abcde", maxChangesToAFile)+">abcdE>AbcdE"),
		"no hunks":    noHunks, "no steps": noSteps, "no hunks of what was undone": noUndoing,
	} {
		if matches, err := c.findMatches(); len(matches) > 0 || err == nil {
			t.Errorf("%s: got %v, %v", name, matches, err)
		}
	}
}

func TestALine(t *testing.T) {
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
		"origin/main upstream/master fork/main": "origin/main upstream/master", "only/main": "only/main",
		"one/main two/main": "", "origin/trunk": "", "": "refs/heads/mine",
	} {
		refs := map[string]git.Ref{"refs/heads/mine": {Name: "refs/heads/mine"}}
		for entry := range strings.FieldsSeq(names) {
			name, target, isLink := strings.Cut(remotePrefix+entry, ">")
			refs[name] = git.Ref{Name: name, Target: map[bool]string{true: remotePrefix + target}[isLink]}
		}
		var got []string
		for _, ref := range defaultBranches(refs, func() string { return "refs/heads/mine" }) {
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

// Reading commits and lines starts git, so it is left out wherever the blobs settle the question.
func TestWhatBlobsSettleNeedsNoLines(t *testing.T) {
	for _, told := range [][2]string{{"f:a>b", "f:a>b"}, {"f:a>b g:a>b>a", "f:a>b"}, {"f:a>b g:a>b", "g:a>c"}} {
		c := comparisonOf(told[0], told[1])
		c.hunks = func([]git.Change) (map[git.Blobs][]git.Hunk, error) { return nil, errors.New("it read lines") }
		if _, err := c.findMatches(); err != nil {
			t.Errorf("%s: %v", told, err)
		}
	}
}
