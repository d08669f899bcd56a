package sweep

import (
	"cmp"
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
	for _, k := range r.filter.keep {
		r.survey.Repositories.AddRepository(k.folder)
	}
	r.listBranches()
	r.findSharedFiles()
	r.correctCounts()
}

// repositories lists the known ones that are in the scope.
func (r *run) repositories() []git.Checkout {
	return slices.DeleteFunc(slices.Clone(r.survey.Repositories.Known()), func(c git.Checkout) bool { return !r.scope.hasRepository(c) })
}

// findSharedFiles finds the files that several branches of one repository change.
func (r *run) findSharedFiles() {
	byRepository := map[git.Checkout][]*work.Branch{}
	for i := range r.branches {
		h := &r.branches[i]
		if h.Status == work.Unknown {
			h.Files = h.EditedFiles()
		}
		byRepository[h.Repository] = append(byRepository[h.Repository], &h.Branch)
	}
	for _, c := range r.repositories() {
		sharedFiles, err := within(r, inspectDeadline, func() ([]work.SharedFile, error) {
			return r.survey.Repositories.SharedFiles(byRepository[c]), nil
		})
		if err != nil {
			r.report.Gaps = append(r.report.Gaps, schema.Gap{Why: "the overlaps in " + c.Worktree + " are unknown: " + err.Error()})
		}
		r.sharedFiles = append(r.sharedFiles, sharedFiles...)
	}
}

// correctCounts gives each session the count of its branch. git's own takes no account of a squash, or of a push that it keeps no record of.
func (r *run) correctCounts() {
	for _, h := range r.branches {
		hasRemote := r.survey.Git.HasRemote(h.Repository)
		for _, it := range h.Sessions {
			if it.Unsaved != nil && hasRemote && it.Checkout == h.Worktree && h.Status != work.Unknown {
				it.Unsaved.Unpushed = min(it.Unsaved.Unpushed, h.Unpushed)
			}
		}
	}
}

func (r *run) listBranches() {
	type listing struct {
		repository git.Checkout
		branches   []work.Branch
		err        error
	}
	var listings []*listing
	for _, c := range r.repositories() {
		listings = append(listings, &listing{repository: c})
	}
	settled := r.machine.Now.Add(-r.judge.Stale)
	sideBySide(r, concurrent.Waiting, listings, func(l *listing) {
		l.branches, l.err = within(r, inspectDeadline, func() ([]work.Branch, error) {
			return r.survey.Repositories.Branches(l.repository, settled)
		})
	})
	for _, l := range listings {
		if l.err != nil && len(l.branches) == 0 {
			l.branches = []work.Branch{{Repository: l.repository, Worktree: l.repository, Status: work.Unknown, WhyUnknown: l.err.Error()}}
		}
		for _, b := range l.branches {
			r.branches = append(r.branches, judge.WithSessions(b, r.sessions))
		}
	}
}

// decideBranches judges each branch, and keeps those that the filters allow.
func (r *run) decideBranches(failures gitFailures) {
	for _, h := range r.branches {
		row := h.Row()
		row.Host = r.machine.Host
		if row.Next == schema.NextSave && len(h.Sessions) > 0 {
			row.Resume = r.survey.Resume(h.Sessions[0].Session, h.Sessions[0].Folder())
		}
		text := branchSearchText(row)
		text.folders, text.changed = []string{h.Repository.Repo, h.Worktree.Worktree}, h.Files
		text.isOfShownSession = slices.ContainsFunc(h.Sessions, func(it *judge.Case) bool { return r.passedFilter[it] })
		if r.addBranchIfMatching(row, text) {
			failures.note(h.WhyUnknown, cmp.Or(h.Worktree.Worktree, h.Repository.Worktree))
		}
	}
}

// changedOnItsBranches lists the files of the unmerged branches that a session owns, other than the default one.
func (r *run) changedOnItsBranches(it *judge.Case) (files []string) {
	for _, h := range r.branches {
		if !h.IsDefault && h.Status != work.Merged && slices.Contains(h.Sessions, it) {
			files = append(files, h.Files...)
		}
	}
	return files
}
