package sweep

import (
	"cmp"
	"slices"

	"sweep/digest"
	"sweep/resolve"
	"sweep/sweep/judge"
)

// A placing is a session's work in its checkouts: as the judge sees it, and as git is asked about it.
type placing struct {
	judge.Place
	footprint *resolve.Footprint
}

// placeOf finds a session's checkout, and places the work of its family. It runs no program.
func (r *run) placeOf(it judge.Case) (p placing) {
	p.Checkout = r.survey.Locate(it.Folder(), it.Digest.Branch)
	p.Linked, _ = r.survey.Shape(p.Checkout)
	work := resolve.Work{Since: it.Began()}
	seen := map[workKey]bool{}
	for _, member := range it.Family() {
		done, trials := r.workOf(member)
		work.Done, work.Trials = append(work.Done, done...), append(work.Trials, trials...)
		work.Edits = append(work.Edits, r.editsOf(member)...)
		work.RanIn = append(work.RanIn, r.foldersOf(member)...)
		work.Branches = append(work.Branches, member.Digest.Branches...)
		work.Discards = append(work.Discards, member.Digest.Discards...)
		for _, w := range done {
			key := workKey{w.Kind, w.Text, w.URL}
			isScaffolding := w.Kind == digest.Task // in a child's own list
			isOld := seen[key] || isScaffolding
			addsNothing := member != &it && isOld
			if addsNothing || r.inScratch(w, p.Checkout) {
				continue
			}
			seen[key], w.At = true, cmp.Or(w.At, member.Digest.LastActivity)
			p.Done = append(p.Done, w)
		}
	}
	oldestFirst := func(a, b digest.Work) int { return a.At.Compare(b.At) }
	slices.SortStableFunc(p.Done, oldestFirst)
	slices.SortStableFunc(work.Done, oldestFirst)
	slices.SortStableFunc(work.Edits, func(a, b digest.Edit) int { return b.At.Compare(a.At) })
	p.footprint = r.survey.Place(p.Checkout, work)
	p.Edits, p.Branches, p.RemovedIt = p.footprint.Placed, work.Branches, p.footprint.RemovedOwnWorktree()
	for _, w := range work.Done {
		if w.Kind == digest.Push && w.Moved {
			p.Branches = append(slices.Clip(p.Branches), w.Branch)
		}
	}
	nameDocs(p.Done, p.Edits)
	p.RepoOf = map[string]string{}
	for _, w := range p.Done {
		if w.Kind == digest.PROpened || w.Kind == digest.PRMerged {
			p.RepoOf[w.Dir] = r.survey.Locate(w.Dir, "").Repo
		}
	}
	p.Plan = it.Digest.Plan.Path
	if name, isWithin := r.survey.Within(p.Checkout, p.Plan); isWithin {
		p.Plan = name
	}
	return p
}

// A workKey is what makes a child's work a repeat of its parent's.
type workKey struct {
	kind      digest.WorkKind
	text, url string
}

// nameDocs names the documents that were written as their edits are named.
func nameDocs(done []digest.Work, edits []resolve.PlacedEdit) {
	names := map[string]string{}
	for _, e := range edits {
		names[e.Path] = e.Name
	}
	for i, w := range done {
		if w.Kind == digest.Doc {
			done[i].Text = cmp.Or(names[w.Text], w.Text)
		}
	}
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

// foldersOf is editsOf for the folders in which a command did more than look.
func (r *run) foldersOf(member *judge.Case) []string {
	folders := slices.Clip(member.Digest.RanIn)
	for _, dir := range member.Digest.Temporary.RanIn {
		if r.isPublished(r.survey.Locate(dir, "")) {
			folders = append(folders, dir)
		}
	}
	return folders
}
