package work

import (
	"fmt"
	"strings"
	"testing"
)

// What passes a limit is unknown, and says why.
func TestABranchThatPassesALimit(t *testing.T) {
	const trunk = "refs/remotes/origin/main"
	// inBoth has topic and then the default branch change so many files, in the same way but for one more line.
	inBoth := func(files int) func(*world) {
		return func(w *world) {
			each := func(command string) string {
				return fmt.Sprintf("for f in $(seq %d); do %s; done; commit", files, command)
			}
			w.sh("wt", "peer '"+each("seq 9 >f$f")+"; git push -q'; git merge -q origin/main; "+each("echo x >>f$f")+
				"; peer '"+each("(echo y; seq 9; echo x) >f$f")+"; git push -q'")
		}
	}
	// behind has the default branch change topic's file so many times.
	behind := func(commits int, file string) func(*world) {
		return func(w *world) {
			w.sh("wt", "echo x >a; commit")
			h, main := &history{}, trunk+"^0"
			for i := range commits {
				main = h.commit(trunk, main, "Change", file, []string{fmt.Sprint(i)})
			}
			w.fastImport(h, "")
		}
	}
	const tooLarge = "it is too large to compare"
	play(t, []story{
		{"as many files as are compared by lines", "merged", inBoth(maxFilesByLines)},
		{"one more", "unpushed clean " + tooLarge, inBoth(maxFilesByLines + 1)},
		{"more than are merged", "unpushed " + tooLarge, inBoth(maxFilesToMerge + 1)},
		{"too many versions of its file", "unpushed conflict " + tooLarge, behind(maxVersions+1, "a")},
		{"too far behind", "unpushed it is more than 5000 commits behind", behind(maxDefaultCommits+1, "b")},
	}, func(w *world) string {
		b := w.mergeChecked()[0]
		return strings.Join(strings.Fields(fmt.Sprint(b.Status, " ", b.Merges, " ", b.WhyNotCompared)), " ")
	})
}

func TestTooManyBranchesInOneFileAreNotCompared(t *testing.T) {
	slowTest(t)
	h, w := &history{}, newWorld(t)
	for i := range maxBranchesCompared + 1 {
		h.commit(fmt.Sprint(localPrefix, "b", i), localPrefix+"main^0", "Fix", "a", []string{fmt.Sprint(i)})
	}
	w.fastImport(h, "")
	w.session("api")
	r, _ := w.read()
	if shared := r.SharedFiles(branchesOf(r)); len(shared) != 1 || shared[0].Compared || shared[0].Conflicts != nil {
		t.Errorf("got %+v", shared)
	}
}

func TestABranchWithNothingToCompare(t *testing.T) {
	in := func(script string) func(*world) { return func(w *world) { w.sh("wt", script) } }
	play(t, []story{
		{"no default branch is known", "unpushed", in("git push -q origin main:odd; git update-ref -d refs/remotes/origin/main; echo x >a; commit")},
		{"it shares no history", "unpushed", in("git checkout -q --orphan alone; commit")},
	}, func(w *world) string {
		b := w.mergeChecked()[0]
		return strings.TrimSpace(fmt.Sprint(b.Status, " ", b.Merges, " ", b.WhyNotCompared))
	})
}
