package work

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"sweep/resolve/git"
)

// changed reads "2:c>XY 5:>Z": after 2 lines, c becomes X and Y, and after 5, Z is put in. Each letter is a line.
func changed(hunks string) git.Change {
	c := git.Change{Old: git.Version{Mode: "100644", Blob: "base"}, New: git.Version{Mode: "100644", Blob: hunks}}
	for text := range strings.FieldsSeq(hunks) {
		start, lines, _ := strings.Cut(text, ":")
		removed, added, _ := strings.Cut(lines, ">")
		n, _ := strconv.Atoi(start)
		c.Hunks = append(c.Hunks, git.Hunk{Start: n, Removed: strings.Split(removed, ""), Added: strings.Split(added, "")})
	}
	return c
}

func TestMergingLines(t *testing.T) {
	for _, c := range []struct {
		story, ours, theirs string
		want                mergeResult
	}{
		{"the same change", "1:b>X", "1:b>X", changesNothing},
		{"the same change among others", "3:d>X", "0:>YZ 3:d>X 6:g>", changesNothing},
		{"the same result by other hunks", "1:bcd>XcY", "1:b>X 3:d>Y", changesNothing},
		{"the same change to a twin block", "1:b>X", "5:b>X", mergesCleanly},
		{"one change of two", "1:b>X 5:f>Y", "1:b>X", mergesCleanly},
		{"a line between", "1:b>X", "3:d>Y", mergesCleanly},
		{"the next line", "1:b>X", "2:c>Y", conflicts},
		{"the line before", "2:c>Y", "1:b>X", conflicts},
		{"one line otherwise", "1:b>X", "1:b>Y", conflicts},
		{"two insertions in one place", "1:>X", "1:>Y", conflicts},
		{"an insertion within a deletion", "2:>X", "1:bcd>", conflicts},
		{"ours and more beside it", "1:b>X", "1:bc>XY", conflicts},
		{"a conflict, and then a clean hunk", "1:b>X 5:f>Z", "1:b>Y", conflicts},
	} {
		if got := mergeFile(changed(c.ours), changed(c.theirs), git.MergeText); got != c.want {
			t.Errorf("%s: got %d", c.story, got)
		}
	}
}

func TestMergingWholeFiles(t *testing.T) {
	text := changed("1:b>X")
	as := func(mode, blob string) git.Change {
		return git.Change{Old: text.Old, New: git.Version{Mode: mode, Blob: blob}}
	}
	deleted, executable, binary := as("000000", "0"), as("100755", "base"), as("100644", "binary")
	executableText := text
	executableText.New.Mode = "100755"
	for _, c := range []struct {
		story        string
		ours, theirs git.Change
		want         mergeResult
	}{
		{"we left it alone", git.Change{}, text, changesNothing},
		{"they left it alone", deleted, git.Change{}, mergesCleanly},
		{"both deleted it", deleted, as("", ""), changesNothing},
		{"we deleted it", deleted, executable, conflicts},
		{"they deleted it", executable, deleted, conflicts},
		{"a binary file", binary, as("100644", "other"), conflicts},
		{"ours became binary", binary, text, conflicts},
		{"theirs became binary", text, binary, conflicts},
		{"our mode, and their lines", executable, text, mergesCleanly},
		{"our lines, and their mode", text, executable, mergesCleanly},
		{"our mode is missing", executableText, text, mergesCleanly},
		{"they have our lines and a mode", text, executableText, changesNothing},
		{"two modes", executable, as("120000", "base"), conflicts},
	} {
		if got := mergeFile(c.ours, c.theirs, git.MergeText); got != c.want {
			t.Errorf("%s: got %d", c.story, got)
		}
	}
}

func TestRebasingAChange(t *testing.T) {
	for _, c := range [][3]string{
		{"5:f>X", "0:>YZ 2:c>", "[{6 [f] [X]}]"},
		{"1:b>X 5:f>Y", "1:b>X 8:i>", "[{5 [f] [Y]}]"},
		{"1:b>X", "2:c>YZ", "[{1 [b Y Z] [X c]}]"},
		{"1:b>X", "1:b>X 5:f>", "[]"},
	} {
		ours, theirs := changed(c[0]), changed(c[1])
		got := rebaseFile(ours, theirs)
		if fmt.Sprint(got.Hunks) != c[2] || got.Old != theirs.New || (got.New == got.Old) != (c[2] == "[]") {
			t.Errorf("%s onto %s: got %+v", c[0], c[1], got)
		}
	}
	if got := rebaseFile(changed("1:b>X"), changed(" ")); got.Hunks != nil {
		t.Errorf("onto a binary file: got %+v", got)
	}
}
