package judge

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"sweep/digest"
	"sweep/digest/event"
	"sweep/resolve/agent"
	"sweep/resolve/work"
	"sweep/sweep/schema"
)

// maxFiles is how many of a branch's files its row names.
const maxFiles = 200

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
	switch {
	case runsThere && isLinked, runsThere && it.Live != agent.Dead:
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
		Files: slices.Clone(h.Files[:min(len(h.Files), maxFiles)]), LastCommit: schema.LastCommit{Subject: h.LastSubject, At: h.LastCommit}, PR: h.pr(),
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
	doubt := withLead("; whether it was merged is unknown: ", h.WhyNotCompared)
	switch {
	case h.Status == work.Unknown:
		return schema.NextLeave, "git did not answer"
	case h.Status == work.Merged && h.HasLiveSession():
		return schema.NextLeave, "merged, but a session is live in it"
	case h.Status == work.Merged && h.hasSessionToResume():
		return schema.NextLeave, "merged, but a session is to be resumed in it"
	case h.Status == work.Merged && h.Removal != nil:
		return schema.NextRemove, "merged, and nothing in it would be lost"
	case h.Status == work.Merged:
		return schema.NextLeave, "merged, but " + cmp.Or(h.WhyKept, "it was not proven safe to remove")
	case h.Status == work.Pushed:
		return schema.NextLeave, "pushed" + doubt
	case h.HasLiveSession():
		return schema.NextLeave, h.unsaved() + ", and a session is live in it"
	}
	return schema.NextSave, h.unsaved() + doubt
}

// unsaved counts the work that exists only on this machine.
func (h BranchSessions) unsaved() string {
	var parts []string
	if len(h.Dirty) > 0 {
		parts = append(parts, count(len(h.Dirty), "uncommitted file"))
	}
	if h.Unpushed > 0 {
		parts = append(parts, count(h.Unpushed, "unpushed commit"))
	}
	return strings.Join(parts, ", ")
}

// pr returns the newest pull request that an owner opened from the branch, or is tied to while on it.
func (h BranchSessions) pr() schema.PR {
	for _, it := range h.Sessions {
		isOnIt := !h.IsDefault && cmp.Or(it.Digest.Branch, it.Checkout.Branch) == h.Name
		for _, w := range slices.Backward(it.Done) {
			mayBeFromIt := w.Branch == "" && isOnIt
			isFromIt := w.Branch == h.Name || mayBeFromIt
			if w.Kind == event.PROpened && isFromIt {
				return prOf(w)
			}
		}
		if isOnIt && it.Digest.LinkedPR != "" {
			return prOf(event.Work{Text: it.Digest.LinkedPR})
		}
	}
	return schema.PR{}
}

// RejudgeSavedBranch judges again a branch of another host's report, which was made at this time.
func (j Judge) RejudgeSavedBranch(b schema.Branch, made time.Time) schema.Branch {
	if j.IsOld(made) && b.Next == schema.NextRemove {
		b.Next, b.NextWhy = schema.NextLeave, "its host's report is too old to prove it safe to remove"
		b.Remove, b.Deletes = "", nil
	}
	return b
}
