package sweep

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"sweep/digest"
	"sweep/resolve"
	"sweep/sweep/internal/judge"
)

// inspect looks at each session's checkout and pane, and at what else its agent keeps outside the transcript.
func (r *run) inspect(cases []*judge.Case) {
	var group errgroup.Group
	group.SetLimit(64) // mostly waiting for git
	for _, it := range cases {
		group.Go(func() error {
			r.inspectOne(it)
			return nil
		})
	}
	_ = group.Wait() // no error is returned
}

// inspectOne takes each step on its own, so that one that fails or is late costs only its own fields.
func (r *run) inspectOne(it *judge.Case) {
	if p, ok := step(r, it, "its checkout was not found", r.placeOf); ok {
		it.Place = p
	}
	hints, _ := step(r, it, "its prompts and processes were not looked at", func(it judge.Case) (hints []resolve.Hint) {
		for _, member := range it.Family() {
			probed := *member.Session
			probed.Probe(member.Digest)
			hints = append(hints, probed.Hint)
		}
		return hints
	})
	for i, member := range it.Family()[:len(hints)] {
		member.Hint = hints[i]
	}
	if r.StatesOnly && it.Live != resolve.No {
		return
	}
	pane, _ := step(r, it, "its pane was not found", func(it judge.Case) (p judge.Place) {
		p.Pane, p.Server = r.survey.Pane(it.Session)
		return p
	})
	it.Pane, it.Server = pane.Pane, pane.Server

	mayHaveLeftWork := it.Forgotten && len(it.Work.Edits)+len(it.Work.Done) > 0
	if mayHaveLeftWork || r.belongs(it) {
		it.Git, it.GitAnswered = step(r, it, "its checkout was not inspected", func(it judge.Case) resolve.Inspection { return r.survey.Inspect(it.Checkout) })
		it.GitAnswered = it.GitAnswered && it.Git.Failure == ""
	}
	if mayHaveLeftWork || r.judge.NeedsAudit(it) {
		it.Audit, _ = step(r, it, "its work was not checked against git", func(it judge.Case) resolve.Audit { return r.survey.Audit(it.Checkout, it.Work, it.Forgotten) })
	}
}

// step runs one part of an inspection on a copy of the item. If that fails, it notes what was lost.
func step[T any](r *run, it *judge.Case, lost string, look func(judge.Case) T) (T, bool) {
	copied := *it
	found, err := guarded(r.survey.Limit(inspectDeadline), func() (T, error) { return look(copied), nil })
	if err != nil {
		it.Uninspected = cmp.Or(it.Uninspected, lost+": "+err.Error())
	}
	return found, err == nil
}

// placeOf finds a session's checkout, and places the work of its family. It runs no program.
func (r *run) placeOf(it judge.Case) (p judge.Place) {
	p.Checkout = r.survey.Locate(it.Folder(), it.Digest.Branch)
	p.Linked, _ = r.survey.Shape(p.Checkout)
	p.Work.Since = cmp.Or(it.Digest.Created, it.Digest.First.At)
	type workKey struct {
		kind      digest.WorkKind
		text, url string
	}
	sites, seen := map[string]*judge.FileSite{}, map[workKey]bool{}
	for i, member := range it.Family() {
		p.Work.Branches = append(p.Work.Branches, member.Digest.Branches...)
		p.Work.RanIn = append(p.Work.RanIn, member.Digest.RanIn...)
		edits := r.editsOf(member)
		p.Edits, p.Work.Edits = slices.Grow(p.Edits, len(edits)), append(p.Work.Edits, edits...)
		for j := range edits {
			site := sites[edits[j].Path]
			if site == nil {
				site = r.siteOf(edits[j].Path, p.Checkout)
				sites[edits[j].Path] = site
			}
			p.Edits = append(p.Edits, judge.Edit{Edit: &edits[j], FileSite: site})
		}
		done, trials := r.workOf(member)
		p.Work.Done, p.Work.Trials = append(p.Work.Done, done...), append(p.Work.Trials, trials...)
		p.Done = slices.Grow(p.Done, len(done))
		for _, w := range done {
			key := workKey{w.Kind, w.Text, w.URL}
			// A child's task list is its own scaffolding.
			isNew := i == 0 || !seen[key] && w.Kind != digest.Task
			if len(it.Children) > 0 {
				seen[key] = true
			}
			if site := sites[w.Text]; w.Kind == digest.Doc && site != nil {
				w.Text = cmp.Or(site.Name, w.Text)
			}
			w.At = cmp.Or(w.At, member.Digest.LastActivity)
			if isNew && !r.inScratch(w, p.Checkout) {
				p.Done = append(p.Done, w)
			}
		}
	}
	slices.SortStableFunc(p.Done, func(a, b digest.Work) int { return a.At.Compare(b.At) })
	slices.SortStableFunc(p.Work.Edits, func(a, b digest.Edit) int { return b.At.Compare(a.At) })
	return p
}

// isPublished reports whether a checkout is on disk and has a remote, as no scratch repository does.
func (r *run) isPublished(c resolve.Checkout) bool {
	_, hasRemote := r.survey.Shape(c)
	return hasRemote
}

// editsOf lists a member's edits, with those in temporary folders that are real checkouts.
func (r *run) editsOf(member *judge.Case) []digest.Edit {
	edits := slices.Clip(member.Digest.Edits)
	for _, e := range member.Digest.Temporary.Edits {
		if r.isPublished(r.survey.Holder(e.Path)) {
			edits = append(edits, e)
		}
	}
	return edits
}

// workOf is editsOf for the rest of the work. Trials are what was done in other temporary folders.
func (r *run) workOf(member *judge.Case) (done, trials []digest.Work) {
	done = slices.Clip(member.Digest.Done)
	for _, w := range member.Digest.Temporary.Done {
		if r.isPublished(r.survey.Locate(w.Dir, "")) {
			done = append(done, w)
		} else {
			trials = append(trials, w)
		}
	}
	return done, trials
}

// inScratch reports whether a commit was made in a repository that has no remote and is not the session's own.
func (r *run) inScratch(w digest.Work, own resolve.Checkout) bool {
	if w.Kind != digest.Commit {
		return false
	}
	c := r.survey.Locate(w.Dir, "")
	return c.Real() && c.Repo != own.Repo && !r.isPublished(c)
}

func (r *run) siteOf(path string, own resolve.Checkout) *judge.FileSite {
	holders := []resolve.Checkout{r.survey.Holder(path), own}
	if own.Gone { // or its files would pass for those of the repository around it
		slices.Reverse(holders)
	}
	for _, c := range holders {
		if name, ok := r.survey.Within(c, path); ok {
			return &judge.FileSite{Repo: c.Repo, Worktree: c.Worktree, Name: name}
		}
	}
	return &judge.FileSite{Name: path}
}

// noteGitFailures makes one gap of each cause.
func (r *run) noteGitFailures(cases []*judge.Case) {
	worktrees := map[string]map[string]bool{}
	for _, it := range cases {
		cause := it.Audit.Failure
		if it.Checkout.Real() {
			cause = cmp.Or(it.Git.Failure, cause)
		}
		if cause == "" {
			continue
		}
		if worktrees[cause] == nil {
			worktrees[cause] = map[string]bool{}
		}
		worktrees[cause][it.Checkout.Worktree] = true
	}
	for _, cause := range slices.Sorted(maps.Keys(worktrees)) {
		which := fmt.Sprintf("%d checkouts", len(worktrees[cause]))
		if names := slices.Collect(maps.Keys(worktrees[cause])); len(names) == 1 {
			which = names[0]
		}
		r.report.Gaps = append(r.report.Gaps, Gap{Why: fmt.Sprintf("uncommitted and unpushed work is unknown in %s: %s", which, cause)})
	}
}
