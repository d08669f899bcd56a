package judge

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"sweep/digest"
	"sweep/resolve/agent"
	"sweep/resolve/work"
	"sweep/sweep/schema"
)

// MaxFiles is how many of a branch's files its row names.
const MaxFiles = 200

// BranchSessions is a branch, with the sessions that worked on it, newest first.
type BranchSessions struct {
	work.Branch
	Sessions []*Case
}

// WithSessions finds the sessions that worked on a branch.
func WithSessions(b work.Branch, cases []*Case) BranchSessions {
	owners := slices.DeleteFunc(slices.Clone(cases), func(it *Case) bool { return !it.workedOn(b) })
	slices.SortStableFunc(owners, func(a, b *Case) int { return b.LastActivity().Compare(a.LastActivity()) })
	return BranchSessions{b, owners}
}

// workedOn reports whether a session worked on a branch. Many pass through a main checkout, so there
// an ended one must have had a part in the work.
func (it *Case) workedOn(b work.Branch) bool {
	worktree := b.Worktree.Worktree
	isLinked := worktree != b.Worktree.Repo
	runsThere := worktree != "" && it.Checkout.Worktree == worktree
	isInItsRepository := it.Checkout.Repo == b.Repository.Repo && b.Name != ""
	isUnsavedThere := func(c work.Change) bool {
		isUnsaved := c.Where == work.Uncommitted || c.Where == work.Stashed || c.Where == work.Unpushed
		return isUnsaved && c.Repo == b.Repository.Repo && c.Branch == b.Name && b.Name != ""
	}
	switch {
	case runsThere && isLinked, runsThere && it.Live != agent.Dead:
		return true
	case slices.ContainsFunc(it.Findings.Changes, isUnsavedThere):
		return true
	case isInItsRepository && b.IsDefault && slices.Contains(it.Branches, b.Name):
		return b.Unpushed > 0 && it.WasActiveAt(b.LastCommit)
	case isInItsRepository && slices.Contains(it.Branches, b.Name):
		return true
	case isInItsRepository && !b.IsDefault && it.Live == agent.Dead && it.Digest.Branch == b.Name:
		return true
	}
	return worktree != "" && slices.ContainsFunc(it.Edits, func(e work.Edit) bool {
		if e.In.Worktree != worktree {
			return false
		}
		return isLinked || slices.Contains(b.Dirty, e.Name)
	})
}

// Began is when a session began, as far as that is known.
func (it *Case) Began() time.Time { return cmp.Or(it.Digest.Created, it.Digest.First.At) }

// WasActiveAt reports whether a time lies within a session's life, or just after it.
func (it *Case) WasActiveAt(t time.Time) bool {
	const slack = 10 * time.Minute
	return !t.Before(it.Began().Truncate(time.Second)) && t.Before(it.LastActivity().Add(slack))
}

// HasLiveSession reports whether a live session runs, or has worked, there.
func (h BranchSessions) HasLiveSession() bool {
	return slices.ContainsFunc(h.Sessions, (*Case).mayBeLive)
}

// isInHand reports whether a live session's own row tells of the branch's unsaved work. Many only sit in a main checkout.
func (h BranchSessions) isInHand() bool {
	if h.Worktree.Worktree != h.Repository.Repo {
		return h.HasLiveSession()
	}
	return slices.ContainsFunc(h.Sessions, func(it *Case) bool {
		return it.mayBeLive() && slices.ContainsFunc(it.Findings.Unsaved, func(u work.Unsaved) bool {
			return u.In == h.Worktree && u.Files+u.Commits+u.Stashes > 0
		})
	})
}

// LastEnded returns the newest of the sessions that have ended, or nil.
func (h BranchSessions) LastEnded() *Case {
	if i := slices.IndexFunc(h.Sessions, func(it *Case) bool { return !it.mayBeLive() }); i >= 0 {
		return h.Sessions[i]
	}
	return nil
}

// hasSessionToResume reports whether a session in the worktree ended with work unfinished, and the user has not gone on there for a day since.
func (h BranchSessions) hasSessionToResume() bool {
	return slices.ContainsFunc(h.Sessions, func(it *Case) bool {
		return it.EndedUnfinished() && it.Checkout.Worktree == h.Worktree.Worktree && h.Sessions[0].LastActivity().Sub(it.LastActivity()) <= Recent
	})
}

// Row judges a branch.
func (h BranchSessions) Row() schema.Branch {
	row := schema.Branch{
		Repo: h.Repository.Name(), Branch: h.Name, Worktree: h.Worktree.Worktree, Status: h.Status,
		Files: slices.Clone(h.Files[:min(len(h.Files), MaxFiles)]), LastCommit: schema.LastCommit{Subject: h.LastSubject, At: h.LastCommit}, PR: h.pr(),
		Stashes: h.Stashes, Merges: h.Merges, Into: h.Into, Conflicts: slices.Clone(h.Conflicts[:min(len(h.Conflicts), MaxFiles)]), Behind: h.Behind, Base: h.Base,
	}
	if h.Status != work.Unknown {
		row.Uncommitted, row.Unpushed, row.Commits = new(len(h.Dirty)), new(h.Unpushed), new(h.Commits)
	}
	for _, it := range h.Sessions {
		if it.ID != "" {
			row.Sessions = append(row.Sessions, it.ID)
		}
	}
	if len(h.Sessions) > 0 {
		owner := h.Sessions[max(0, slices.IndexFunc(h.Sessions, (*Case).mayBeLive))]
		row.Label, row.LastActivity = owner.label(), owner.LastActivity()
	}
	row.Plan = h.plan()
	if row.Next, row.NextWhy = h.next(); row.Next == schema.NextRemove {
		row.Remove, row.Deletes = h.Removal.Command, slices.Clone(h.Removal.Deletes)
	}
	return row
}

// plan returns that of its newest session that has one, or else one that the branch changes.
func (h BranchSessions) plan() string {
	for _, it := range h.Sessions {
		if it.Plan != "" {
			return it.Plan
		}
	}
	if i := slices.IndexFunc(h.Files, digest.IsPlan); i >= 0 {
		return h.Files[i]
	}
	return ""
}

func (it *Case) mayBeLive() bool { return it.Live != agent.Dead }

// next says what the user should do, and why. The reason quotes no conversation.
func (h BranchSessions) next() (schema.Next, string) {
	unsaved := strings.ReplaceAll(sentencesOf(h.unsaved()), "; ", ", ")
	switch {
	case h.Worktree.Unregistered:
		return schema.NextLeave, "git cannot read this worktree"
	case h.Status == work.Unknown:
		return schema.NextLeave, "git did not answer"
	case unsaved != "" && h.isInHand():
		return schema.NextLeave, unsaved + ", and a session is live in it"
	case unsaved != "" && h.Worktree.Gone:
		return schema.NextSave, unsaved + ", on no branch, in a worktree whose folder is gone"
	case unsaved != "":
		return schema.NextSave, unsaved
	case h.InLocalDefault != "":
		return schema.NextLeave, "merged into your local " + h.InLocalDefault + ", which is not pushed"
	case h.Status == work.Pushed:
		return schema.NextLeave, "pushed"
	case h.HasLiveSession():
		return schema.NextLeave, "merged, but a session is live in it"
	case h.hasSessionToResume():
		return schema.NextLeave, "merged, but a session is to be resumed in it"
	case h.Removal != nil:
		return schema.NextRemove, "merged, and nothing in it would be lost"
	}
	return schema.NextLeave, "merged, but " + cmp.Or(h.WhyKept, "it was not proven safe to remove")
}

// unsaved counts the work that exists only on this machine. What the local default branch contains is counted there.
func (h BranchSessions) unsaved() []reason {
	var p proof
	p.require(h.Status != work.Uncommitted, reason{code: schema.ReasonUncommitted, n: len(h.Dirty)})
	p.require(h.Unpushed == 0 || h.InLocalDefault != "", reason{code: schema.ReasonUnpushed, n: h.Unpushed})
	p.require(!h.HasRecentStash, reason{code: schema.ReasonStashed, n: h.Stashes})
	return p.missing
}

// pr returns the newest pull request that was opened from the branch, or that a session is tied to while on it.
func (h BranchSessions) pr() schema.PR {
	if len(h.Sessions) == 0 || h.IsDefault || h.Name == "" {
		return schema.PR{}
	}
	return h.Sessions[0].pullRequests().newestOn(h.Repository.Repo, h.Name)
}

// RejudgeSavedBranch judges again a branch of another host's report, which was made at this time.
func (j Judge) RejudgeSavedBranch(b schema.Branch, made time.Time) schema.Branch {
	if j.IsOld(made) && b.Next == schema.NextRemove {
		b.Next, b.NextWhy = schema.NextLeave, "its host's report is too old to prove it safe to remove"
		b.Remove, b.Deletes = "", nil
	}
	return b
}
