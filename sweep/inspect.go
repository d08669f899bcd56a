package sweep

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"sweep/digest"
	"sweep/resolve"
)

// A place is what the machine says about a session's surroundings.
type place struct {
	checkout     resolve.Checkout
	git          resolve.Inspection
	edits        []edit // its own and its children's
	elsewhere    bool   // it worked outside its checkout
	pane, server string
	uninspected  string
}

// An edit is a change to a file, placed in its checkout.
type edit struct {
	digest.Edit
	repo, worktree string // empty if the file is in no known checkout
	name           string // relative to the worktree, if there is one
}

// inspect looks at each session's checkout and pane, and at what else its agent keeps outside the transcript.
func (r *run) inspect(items []*item) {
	type result struct {
		place
		hints []resolve.Hint
	}
	var group errgroup.Group
	group.SetLimit(16) // mostly waiting for git
	for _, it := range items {
		group.Go(func() error {
			found, err := guarded(patience, func() (found result, _ error) {
				for _, member := range it.family() {
					probed := *member.Session
					probed.Probe(member.digest)
					found.hints = append(found.hints, probed.Hint)
				}
				found.place = r.placeOf(it)
				return found, nil
			})
			it.place = found.place
			if err != nil {
				it.uninspected, it.git.Failure = "its checkout and pane were not inspected: "+err.Error(), err.Error()
			}
			for i, member := range it.family()[:len(found.hints)] {
				member.Hint = found.hints[i]
			}
			return nil
		})
	}
	_ = group.Wait() // no error is returned
}

func (r *run) placeOf(it *item) (p place) {
	p.checkout = r.survey.Locate(it.dir(), it.digest.Branch)
	p.git = r.survey.Inspect(p.checkout)
	p.pane, p.server = r.survey.Pane(it.Session)
	var branches []string
	holders := map[string]edit{}
	for _, member := range it.family() {
		branches = append(branches, member.digest.Branches...)
		for _, e := range member.digest.Edits {
			placed, ok := holders[e.Path]
			if !ok {
				placed = r.placeEdit(e.Path, p.checkout)
				holders[e.Path] = placed
			}
			placed.Edit = e
			p.edits = append(p.edits, placed)
			p.elsewhere = p.elsewhere || placed.worktree != p.checkout.Worktree
		}
		for _, w := range member.digest.Done {
			if w.Kind == digest.Commit && w.Dir != "" {
				p.elsewhere = p.elsewhere || r.survey.Holder(w.Dir+"/.git").Worktree != p.checkout.Worktree
			}
		}
	}
	if it.Live == resolve.Yes && p.git == (resolve.Inspection{Branch: p.git.Branch}) && !p.elsewhere && it.committed() {
		p.git.Caveat = r.survey.Scrutinize(p.checkout, branches)
	}
	return p
}

func (r *run) placeEdit(path string, own resolve.Checkout) edit {
	for _, c := range []resolve.Checkout{r.survey.Holder(filepath.FromSlash(path)), own} {
		if name, ok := strings.CutPrefix(path, strings.ReplaceAll(c.Worktree, `\`, "/")+"/"); ok && c.Worktree != "" {
			return edit{repo: c.Repo, worktree: c.Worktree, name: name}
		}
	}
	return edit{name: path}
}

// committed reports whether the session or a child is known to have committed or shipped anything.
func (it *item) committed() bool {
	return slices.ContainsFunc(it.family(), func(member *item) bool {
		return slices.ContainsFunc(member.digest.Done, func(w digest.Work) bool {
			return w.Kind == digest.Commit || w.Kind == digest.Push || w.Kind == digest.PROpened || w.Kind == digest.PRMerged
		})
	})
}

// noteGitFailures makes one gap of each cause.
func (r *run) noteGitFailures(items []*item) {
	var causes []string
	worktrees := map[string][]string{}
	for _, it := range items {
		cause := it.git.Failure
		if cause == "" || !it.checkout.Real() || slices.Contains(worktrees[cause], it.checkout.Worktree) {
			continue
		}
		worktrees[cause] = append(worktrees[cause], it.checkout.Worktree)
		if len(worktrees[cause]) == 1 {
			causes = append(causes, cause)
		}
	}
	for _, cause := range causes {
		which := count(len(worktrees[cause]), "checkout")
		if len(worktrees[cause]) == 1 {
			which = worktrees[cause][0]
		}
		r.report.Gaps = append(r.report.Gaps, Gap{Why: fmt.Sprintf("uncommitted and unpushed work is unknown in %s: %s", which, cause)})
	}
}
