package sweep

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"sweep/digest"
	"sweep/resolve"
)

// A place is what the machine says about a session's surroundings.
type place struct {
	checkout     resolve.Checkout
	linked       bool // the checkout is a linked worktree
	git          resolve.Inspection
	gitAnswered  bool          // without it, git's zero counts mean nothing
	edits        []edit        // its own and its children's, each member's newest first
	done         []digest.Work // likewise, oldest first
	work         resolve.Work  // what git is asked about
	pane, server string
}

// An edit is a change to a file, placed in its checkout.
type edit struct {
	*digest.Edit
	*fileSite
}

// A fileSite is where a file lies.
type fileSite struct {
	repo, worktree string // empty if the file is in no known checkout
	name           string // relative to the worktree, if there is one
}

// inspect looks at each session's checkout and pane, and at what else its agent keeps outside the transcript.
func (r *run) inspect(items []*item) {
	var group errgroup.Group
	group.SetLimit(64) // mostly waiting for git
	for _, it := range items {
		group.Go(func() error {
			r.inspectOne(it)
			return nil
		})
	}
	_ = group.Wait() // no error is returned
}

// inspectOne takes each step on its own, so that one that fails or is late costs only its own fields.
func (r *run) inspectOne(it *item) {
	if p, ok := step(r, it, "its checkout was not found", r.placeOf); ok {
		it.place = p
	}
	hints, _ := step(r, it, "its prompts and processes were not looked at", func(it item) (hints []resolve.Hint) {
		for _, member := range it.family() {
			probed := *member.Session
			probed.Probe(member.digest)
			hints = append(hints, probed.Hint)
		}
		return hints
	})
	for i, member := range it.family()[:len(hints)] {
		member.Hint = hints[i]
	}
	if r.StatesOnly && it.Live != resolve.No {
		return
	}
	pane, _ := step(r, it, "its pane was not found", func(it item) (p place) {
		p.pane, p.server = r.survey.Pane(it.Session)
		return p
	})
	it.pane, it.server = pane.pane, pane.server

	mayHaveLeftWork := it.forgotten && len(it.work.Edits)+len(it.work.Done) > 0
	if mayHaveLeftWork || r.belongs(it) {
		it.git, it.gitAnswered = step(r, it, "its checkout was not inspected", func(it item) resolve.Inspection { return r.survey.Inspect(it.checkout) })
		it.gitAnswered = it.gitAnswered && it.git.Failure == ""
	}
	if mayHaveLeftWork || r.judge.needsAudit(it) {
		it.audit, _ = step(r, it, "its work was not checked against git", func(it item) resolve.Audit { return r.survey.Audit(it.checkout, it.work, it.forgotten) })
	}
}

// step runs one part of an inspection on a copy of the item. If that fails, it notes what was lost.
func step[T any](r *run, it *item, lost string, look func(item) T) (T, bool) {
	copied := *it
	found, err := guarded(r.survey.Limit(inspectDeadline), func() (T, error) { return look(copied), nil })
	if err != nil {
		it.uninspected = cmp.Or(it.uninspected, lost+": "+err.Error())
	}
	return found, err == nil
}

// placeOf finds a session's checkout, and places the work of its family. It runs no program.
func (r *run) placeOf(it item) (p place) {
	p.checkout = r.survey.Locate(it.dir(), it.digest.Branch)
	p.linked, _ = r.survey.Shape(p.checkout)
	p.work.Since = cmp.Or(it.digest.Created, it.digest.First.At)
	type workKey struct {
		kind      digest.WorkKind
		text, url string
	}
	sites, seen := map[string]*fileSite{}, map[workKey]bool{}
	for i, member := range it.family() {
		p.work.Branches = append(p.work.Branches, member.digest.Branches...)
		p.work.RanIn = append(p.work.RanIn, member.digest.RanIn...)
		edits := r.editsOf(member)
		p.edits, p.work.Edits = slices.Grow(p.edits, len(edits)), append(p.work.Edits, edits...)
		for j := range edits {
			site := sites[edits[j].Path]
			if site == nil {
				site = r.siteOf(edits[j].Path, p.checkout)
				sites[edits[j].Path] = site
			}
			p.edits = append(p.edits, edit{&edits[j], site})
		}
		done, trials := r.workOf(member)
		p.work.Done, p.work.Trials = append(p.work.Done, done...), append(p.work.Trials, trials...)
		p.done = slices.Grow(p.done, len(done))
		for _, w := range done {
			key := workKey{w.Kind, w.Text, w.URL}
			// A child's task list is its own scaffolding.
			isNew := i == 0 || !seen[key] && w.Kind != digest.Task
			if len(it.children) > 0 {
				seen[key] = true
			}
			if site := sites[w.Text]; w.Kind == digest.Doc && site != nil {
				w.Text = cmp.Or(site.name, w.Text)
			}
			w.At = cmp.Or(w.At, member.digest.LastActivity)
			if isNew && !r.inScratch(w, p.checkout) {
				p.done = append(p.done, w)
			}
		}
	}
	slices.SortStableFunc(p.done, func(a, b digest.Work) int { return a.At.Compare(b.At) })
	slices.SortStableFunc(p.work.Edits, func(a, b digest.Edit) int { return b.At.Compare(a.At) })
	return p
}

// isPublished reports whether a checkout is on disk and has a remote, as no scratch repository does.
func (r *run) isPublished(c resolve.Checkout) bool {
	_, hasRemote := r.survey.Shape(c)
	return hasRemote
}

// editsOf lists a member's edits, with those in temporary folders that are real checkouts.
func (r *run) editsOf(member *item) []digest.Edit {
	edits := slices.Clip(member.digest.Edits)
	for _, e := range member.digest.Temporary.Edits {
		if r.isPublished(r.survey.Holder(e.Path)) {
			edits = append(edits, e)
		}
	}
	return edits
}

// workOf is editsOf for the rest of the work. Trials are what was done in other temporary folders.
func (r *run) workOf(member *item) (done, trials []digest.Work) {
	done = slices.Clip(member.digest.Done)
	for _, w := range member.digest.Temporary.Done {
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

func (r *run) siteOf(path string, own resolve.Checkout) *fileSite {
	holders := []resolve.Checkout{r.survey.Holder(path), own}
	if own.Gone { // or its files would pass for those of the repository around it
		slices.Reverse(holders)
	}
	for _, c := range holders {
		if name, ok := r.survey.Within(c, path); ok {
			return &fileSite{repo: c.Repo, worktree: c.Worktree, name: name}
		}
	}
	return &fileSite{name: path}
}

// noteGitFailures makes one gap of each cause.
func (r *run) noteGitFailures(items []*item) {
	worktrees := map[string]map[string]bool{}
	for _, it := range items {
		cause := it.audit.Failure
		if it.checkout.Real() {
			cause = cmp.Or(it.git.Failure, cause)
		}
		if cause == "" {
			continue
		}
		if worktrees[cause] == nil {
			worktrees[cause] = map[string]bool{}
		}
		worktrees[cause][it.checkout.Worktree] = true
	}
	for _, cause := range slices.Sorted(maps.Keys(worktrees)) {
		which := count(len(worktrees[cause]), "checkout")
		if names := slices.Collect(maps.Keys(worktrees[cause])); len(names) == 1 {
			which = names[0]
		}
		r.report.Gaps = append(r.report.Gaps, Gap{Why: fmt.Sprintf("uncommitted and unpushed work is unknown in %s: %s", which, cause)})
	}
}
