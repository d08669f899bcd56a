package git

import (
	"context"
	"slices"
	"strings"
	"testing"

	"sweep/resolve/host"
)

// Whatever git answers, no parser panics, and no hunk starts before its file does.
func FuzzAnswers(f *testing.F) {
	f.Add("# branch.oid abc\n# branch.head main\n1 .M N... 100644 100644 100644 a b file\n? \"new\\tfile\"\n")
	f.Add("abc 1798189200 def\x00Fix (#7)\x00Body\x00a@example.com b@example.com\x00\n:100644 100644 a b M\x00file\x00")
	f.Add("to\n:100644 100644 a b M\tfile\n\ndiff --git a/file b/file\nindex a..b 100644\n@@ -1,2 +1,2 @@\n-one\n+1\n two\n\\ No newline at end of file\n")
	f.Add("abc\x00HEAD@{1798189200}\x00commit: Fix\x00a@example.com\x00Fix\x00a@example.com\n")
	f.Add("refs/heads/main abc 1798189200 refs/remotes/origin/main  Fix\nh 160000 abc 0\tlib\x00")
	f.Fuzz(func(t *testing.T, answer string) {
		m := host.Staged([]byte("-- r/.git/HEAD --\nref: refs/heads/main\n-- r/file --\n"))
		m.Run = func(_ context.Context, c host.Command) (string, error) {
			if slices.ContainsFunc(c.Args, func(arg string) bool { return strings.Contains(arg, "guarded") }) {
				return "sweep.guarded\nyes\x00", nil
			}
			return answer, nil
		}
		g := New(host.New(t.Context(), m, host.Agents{}))
		c, whole := g.Locate("/r", ""), Range{"from", "to"}
		h := g.History(c)
		_, _ = g.Status(c)
		_, _ = g.Ignored(c)
		_, _ = g.Index(c)
		_, _ = h.Refs()
		_, _ = h.Settings()
		_, _ = h.Reflogs([]string{"HEAD"})
		_, _ = h.WithChanges([]string{"abc"})
		_, _ = h.Renames(whole)
		_, _ = h.MergeDrivers("abc", []string{"file"})
		changes, _ := h.Patches([]Range{whole}, []string{"file"})
		onDisk, _ := h.UncommittedPatch("abc", "file", Version{"100644", "a"})
		for _, change := range append(changes, onDisk) {
			if slices.ContainsFunc(change.Hunks, func(hunk Hunk) bool { return hunk.Start < 0 }) {
				t.Fatalf("got %+v", change)
			}
		}
	})
}
