package sweep

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"

	"sweep/resolve/concurrent"
	"sweep/resolve/git"
	"sweep/resolve/work"
	"sweep/sweep/judge"
	"sweep/sweep/schema"
)

// inspectBranches lists the branches of each repository in which a session worked lately, or that a filter names.
func (r *run) inspectBranches() {
	if r.scope.isEmpty() {
		return
	}
	r.listBranches()
	r.compareBranches()
}

// repositories lists the known ones whose branches are in the scope.
func (r *run) repositories() []git.Checkout {
	return slices.DeleteFunc(slices.Clone(r.survey.Repositories.Known()), func(c git.Checkout) bool { return r.scope.isByWorktree || !r.scope.has(c) })
}

// compareBranches merges each branch, on trial, into the default branch and into the others that change one of its files.
func (r *run) compareBranches() {
	type comparison struct {
		repository git.Checkout
		branches   []*work.Branch
		shared     []work.SharedFile
	}
	var comparisons []*comparison
	for _, c := range r.repositories() {
		comparisons = append(comparisons, &comparison{repository: c})
	}
	for i := range r.branches {
		h := &r.branches[i]
		if h.Status == work.Unknown {
			h.Files = h.EditedFiles()
		}
		if at := slices.IndexFunc(comparisons, func(c *comparison) bool { return c.repository == h.Repository }); at >= 0 {
			comparisons[at].branches = append(comparisons[at].branches, &h.Branch)
		}
	}
	// This changes the branches, so it cannot be given up on. It only waits for git, which has its own limit.
	sideBySide(r, concurrent.Waiting, comparisons, func(c *comparison) {
		if r.Shown == Everything || len(r.Filter) > 0 {
			r.survey.Repositories.CheckMerges(c.branches)
		}
		c.shared = r.survey.Repositories.SharedFiles(c.branches)
	})
	for _, c := range comparisons {
		r.sharedFiles = append(r.sharedFiles, c.shared...)
	}
}

func (r *run) listBranches() {
	type listing struct {
		repository git.Checkout
		work.Listing
		err error
	}
	var listings []*listing
	for _, c := range r.repositories() {
		listings = append(listings, &listing{repository: c})
	}
	query := work.Query{Since: r.Since, IsNamed: r.filter.namesBranch, Settled: r.machine.Now.Add(-r.judge.Stale)}
	sideBySide(r, concurrent.Waiting, listings, func(l *listing) {
		l.Listing, l.err = within(r, gitDeadline, func() (work.Listing, error) { return r.survey.Repositories.Branches(l.repository, query) })
	})
	for _, l := range listings {
		if l.err != nil && len(l.Branches) == 0 {
			l.Branches = []work.Branch{{Repository: l.repository, Worktree: l.repository, Status: work.Unknown, WhyUnknown: l.err.Error()}}
		}
		for _, b := range l.Branches {
			r.branches = append(r.branches, judge.WithSessions(b, r.sessions))
		}
		if !r.filter.isAbout(l.repository) {
			continue
		}
		if r.report.Hidden.OlderBranches += l.OlderBranches; l.NoDefault {
			why := "nothing in " + l.repository.Worktree + " can be called merged, for its default branch is unknown; run git remote set-head origin --auto there"
			r.report.Gaps = append(r.report.Gaps, schema.Gap{Why: why})
		}
	}
}

// decideBranches judges each branch, and keeps those that the filters allow.
func (r *run) decideBranches(failures gitFailures) {
	matchedByFiles := map[string]bool{} // the branches of such a session must have one of those files themselves
	for _, row := range r.report.Sessions {
		matchedByFiles[row.ID] = len(row.MatchedFiles) > 0
	}
	for _, h := range r.branches {
		row := h.Row()
		row.Host = r.machine.Host
		if it := h.LastEnded(); it != nil && row.Next == schema.NextSave {
			row.Resume = r.survey.Resume(it.Session, it.FolderToResumeIn())
		}
		text := branchSearchText(row)
		text.folders, text.changed = []string{h.Repository.Repo, h.Worktree.Worktree}, filesIn(h.Repository.Repo, slices.Concat(h.Files, slices.Sorted(maps.Keys(h.OldNames))))
		if slices.Contains(h.Sessions, r.caller) {
			r.report.Self.Branches = append(r.report.Self.Branches, cmp.Or(h.Name, path.Base(h.Worktree.Worktree)))
		}
		text.isOfShownSession = slices.ContainsFunc(h.Sessions, func(it *judge.Case) bool { return r.passedFilter[it] && !matchedByFiles[it.ID] })
		if r.addBranchIfMatching(row, text) {
			failures.note(h.WhyUnknown, cmp.Or(h.Worktree.Worktree, h.Repository.Worktree))
			r.addBranchGaps(h)
		}
	}
}

// addBranchGaps says what is unknown of a branch that is shown, although git answered.
func (r *run) addBranchGaps(h judge.BranchSessions) {
	if h.WhyNotCompared != "" {
		why := fmt.Sprintf("whether %s of %s is merged, or would merge cleanly, is unknown: %s", cmp.Or(h.Name, h.Worktree.Worktree), h.Repository.Name(), h.WhyNotCompared)
		r.report.Gaps = append(r.report.Gaps, schema.Gap{Why: why})
	}
}

// changedOnItsBranches lists the files of the unmerged branches that a session owns, other than the default one.
func (r *run) changedOnItsBranches(it *judge.Case) (files []repoFile) {
	for _, h := range r.branches {
		if !h.IsDefault && h.Status != work.Merged && slices.Contains(h.Sessions, it) {
			files = append(files, filesIn(h.Repository.Repo, h.Files)...)
		}
	}
	return files
}
