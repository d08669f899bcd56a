package work

import (
	"slices"
)

// checkHistory proves that a remote holds the session's branches, its commits and its edits.
func (a *auditor) checkHistory() {
	a.eachPlace(a.checkTips)()
	a.checkCommits()
	a.eachPlace(a.checkFiles)()
	for _, p := range a.places {
		miss := a.miss
		if p.ownUnpushed {
			miss = a.missOwn
		}
		if len(p.unpushed) > 0 && p.repo.hasRemote {
			miss(p.Checkout, count(len(p.unpushed), "unpushed commit"))
		} else if len(p.unpushed) > 0 {
			miss(p.Checkout, count(len(p.unpushed), "commit")+" on no branch")
		}
	}
}

// checkTips looks at HEAD, and at each branch that the session committed on or rewrote.
func (a *auditor) checkTips(p *place) {
	a.fail(p.repo.use(func() {
		tips := []tip{{p.Head, p.Status.Branch}}
		for _, branch := range a.work.Branches {
			// A branch that another of its checkouts stands on is told of there.
			isElsewhere := slices.ContainsFunc(a.places, func(other *place) bool { return other.repo == p.repo && other.Status.Branch == branch })
			if !isElsewhere && a.placeIn(p.repo) == p {
				tips = append(tips, tip{p.repo.refs[localPrefix+branch].Hash, branch})
			}
		}
		for _, t := range tips {
			if !p.repo.isSafe(t, a.work) {
				p.noteUnpushed(t.hash)
			}
		}
	}))
}

// placeIn returns the session's first place in a repository, or nil.
func (a *auditor) placeIn(r *repository) *place {
	if i := slices.IndexFunc(a.places, func(p *place) bool { return p.repo == r }); i >= 0 {
		return a.places[i]
	}
	return nil
}

func (p *place) noteUnpushed(hash string) {
	for _, unpushed := range append(p.repo.unpushed(hash), hash) {
		p.unpushed[unpushed] = true
	}
}

// isCommitSafe reports whether a remote holds a commit: as a part of a branch or a HEAD, or by itself.
func (a *auditor) isCommitSafe(r *repository, hash string) bool {
	hasIt := func(t tip) bool { return r.ownCommits(t.hash).has[hash] && r.isSafe(t, a.work) }
	return r.reachableFromRemote(hash) || slices.ContainsFunc(a.tipsIn(r), hasIt) || r.isSafe(tip{hash: hash}, a.work)
}

// tipsIn lists the tips that may have the session's commits.
// The newest of those are among them, for their branch may have been squashed and deleted.
func (a *auditor) tipsIn(r *repository) (tips []tip) {
	for _, p := range a.places {
		if p.repo == r {
			tips = append(tips, tip{p.Head, p.Status.Branch})
		}
	}
	for _, ref := range r.branchesSince(a.work.Since.Add(-clockSlack)) {
		tips = append(tips, tip{ref.Hash, branchOf(ref)})
	}
	isTold := map[string]bool{}
	for _, w := range slices.Backward(a.work.commits) {
		if c := r.commitOf(w); c != nil && !isTold[w.Branch] {
			isTold[w.Branch], tips = true, append(tips, tip{hash: c.Hash})
		}
	}
	return tips
}
