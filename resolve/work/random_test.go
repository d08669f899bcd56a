package work

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// repeated returns a file that has the same few blocks again and again, so that a change fits in many places.
func repeated(random *rand.Rand) (lines []string) {
	blocks := [][]string{{"if err != nil {", "\treturn err", "}", ""}, {"replicas: 2", "zone: a"}, {"}", ""}}
	for i := range 10 {
		lines = append(lines, blocks[random.IntN(len(blocks))]...)
		if random.IntN(3) == 0 {
			lines = append(lines, fmt.Sprint("unique ", i))
		}
	}
	return lines
}

// A randomEdit removes and adds a few lines, a fraction of the way into a file.
type randomEdit struct {
	at      float64
	removed int
	added   []string
}

func newRandomEdit(random *rand.Rand) randomEdit {
	texts := [][]string{{"replicas: 4"}, {"}", ""}, {"if err != nil {", "\treturn err", "}", ""}, {"x++"}, nil}
	e := randomEdit{random.Float64(), random.IntN(3), texts[random.IntN(len(texts))]}
	if e.added == nil {
		e.removed++
	}
	return e
}

func (e randomEdit) apply(lines []string) []string {
	at := int(e.at * float64(len(lines)))
	return slices.Concat(lines[:at], e.added, lines[min(len(lines), at+e.removed):])
}

// Each story has a file and a branch. The default branch changes the file meanwhile, and takes the branch's edits as they are,
// elsewhere, in part or not at all. git's own merge is the judge of what that did.
func TestRandomHistoriesAgainstMergeTree(t *testing.T) {
	slowTest(t)
	const trunk, stories = "refs/remotes/origin/main", 150
	random, h, main := rand.New(rand.NewPCG(32, 1)), &history{}, trunk+"^0"
	script := ""
	for n := range stories {
		name, ours := fmt.Sprint("topic", n), repeated(random)
		main = h.commit(trunk, main, "Add", name, ours)
		theirs, edits := ours, []randomEdit{}
		for range 1 + random.IntN(3) {
			edits = append(edits, newRandomEdit(random))
			ours = edits[len(edits)-1].apply(ours)
		}
		h.commit(localPrefix+name, main, "Fix", name, ours)
		switch random.IntN(6) {
		case 0:
			edits[0].at = random.Float64()
		case 1:
			edits = edits[1:]
		case 2:
			edits = nil
		}
		for _, e := range edits {
			theirs = e.apply(theirs)
		}
		for range random.IntN(3) {
			theirs = newRandomEdit(random).apply(theirs)
		}
		main = h.commit(trunk, main, "Fix", name, theirs)
		script += fmt.Sprintf("; git merge-tree --write-tree --name-only --no-messages origin/main %s | tr '\\n' ' '; echo", name)
	}
	w := newWorld(t)
	if strings.Contains(w.sh("api", "git merge-tree --write-tree main main || true"), "usage") {
		t.Skip("git merge-tree --write-tree needs git 2.38")
	}
	answers := strings.Split(w.fastImport(h, "; git rev-parse origin/main^{tree}"+script), "\n")
	listed := map[string]*Branch{}
	for _, b := range w.mergeChecked() {
		listed[b.Name] = b
	}
	seen := map[Merges]int{}
	for n, answer := range answers[1 : 1+stories] {
		want := Clean
		if words := strings.Fields(answer); len(words) > 1 {
			want = Conflict
		} else if words[0] == answers[0] {
			want = "" // it is merged, and not listed
		}
		b := listed[fmt.Sprint("topic", n)]
		changesNothing := b != nil && len(b.Files) == 0 // and so has no content to prove
		if seen[want]++; (b == nil) != (want == "") && !changesNothing || b != nil && b.Merges != want && !changesNothing {
			t.Errorf("topic%d: git says %q, and sweep %+v", n, want, b)
		}
	}
	if min(seen[Clean], seen[Conflict], seen[""]) < stories/8 {
		t.Errorf("the stories are one-sided: %v", seen)
	}
}

// Each story has two branches of one file, and the second begins after the default branch has changed that.
func TestRandomPairsAgainstMergeTree(t *testing.T) {
	slowTest(t)
	const trunk, stories = "refs/remotes/origin/main", 80
	random, h, main := rand.New(rand.NewPCG(33, 1)), &history{}, trunk+"^0"
	script := ""
	for n := range stories {
		file, lines := fmt.Sprint("f", n), edited()[:16]
		edit := func(text string) []string {
			return randomEdit{random.Float64(), random.IntN(3), []string{text}}.apply(lines)
		}
		main = h.commit(trunk, main, "Add", file, lines)
		h.commit(localPrefix+"one-"+file, main, "Fix", file, edit("ours"))
		lines = randomEdit{random.Float64(), random.IntN(2), []string{"one", "two", "three"}}.apply(lines)
		main = h.commit(trunk, main, "Change", file, lines)
		h.commit(localPrefix+"two-"+file, main, "Fix", file, edit("theirs"))
		script += fmt.Sprintf("; for other in origin/main two-%[1]s; do git merge-tree --write-tree one-%[1]s $other >/dev/null && printf c || printf x; done; echo", file)
	}
	w := newWorld(t)
	if strings.Contains(w.sh("api", "git merge-tree --write-tree main main || true"), "usage") {
		t.Skip("git merge-tree --write-tree needs git 2.38")
	}
	answers := strings.Fields(w.fastImport(h, script))
	w.session("api")
	repositories, _ := w.read()
	conflict := map[string]bool{}
	for _, f := range repositories.SharedFiles(branchesOf(repositories)) {
		conflict[f.File] = len(f.Conflicts) > 0
	}
	for n, answer := range answers { // a conflict with the default branch is none between the two
		if got := conflict[fmt.Sprint("f", n)]; answer[0] == 'c' && got != (answer == "cx") {
			t.Errorf("f%d: git says %s, and sweep %v", n, answer, got)
		}
	}
	if !slices.Contains(answers, "cx") || !slices.Contains(answers, "cc") {
		t.Errorf("the stories are one-sided: %v", answers)
	}
}
