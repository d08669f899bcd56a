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

// mostFiles is how many of a branch's files its row names.
const mostFiles = 200

// A Holding is a branch, and the sessions that worked on it, newest first.
type Holding struct {
	work.Branch
	Owners []*Case
}

// Hold finds a branch's owners among the sessions.
func Hold(b work.Branch, cases []*Case) Holding {
	owners := slices.DeleteFunc(slices.Clone(cases), func(it *Case) bool { return !it.owns(b) })
	slices.SortStableFunc(owners, func(a, b *Case) int { return b.LastActivity().Compare(a.LastActivity()) })
	return Holding{b, owners}
}

// owns reports whether a session worked on a branch. Many pass through a main checkout, so there
// an ended one must have had a part in the work.
func (it *Case) owns(b work.Branch) bool {
	worktree := b.Worktree.Worktree
	isLinked := worktree != b.Worktree.Repo
	runsThere := worktree != "" && it.Checkout.Worktree == worktree
	isOnIt := it.Checkout.Repo == b.Repository.Repo && b.Name != ""
	switch {
	case runsThere && isLinked, runsThere && it.Live != agent.No:
		return true
	case isOnIt && b.IsDefault && slices.Contains(it.Branches, b.Name):
		return b.Unpushed > 0 && it.WasActiveAt(b.LastCommit)
	case isOnIt && slices.Contains(it.Branches, b.Name):
		return true
	case isOnIt && !b.IsDefault && it.Live == agent.No && it.Digest.Branch == b.Name:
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

// IsHeld reports whether a live session runs, or has worked, there.
func (h Holding) IsHeld() bool {
	return slices.ContainsFunc(h.Owners, (*Case).mayBeLive)
}

// hasSessionToResume reports whether a session in the worktree ended with work unfinished, and the user has not gone on there for a day since.
func (h Holding) hasSessionToResume() bool {
	return slices.ContainsFunc(h.Owners, func(it *Case) bool {
		return it.Died() && it.Checkout.Worktree == h.Worktree.Worktree && h.Owners[0].LastActivity().Sub(it.LastActivity()) <= Recent
	})
}

// Row judges a branch.
func (h Holding) Row() schema.Branch {
	row := schema.Branch{
		Repo: h.Repository.Name(), Branch: h.Name, Worktree: h.Worktree.Worktree, Status: h.Status,
		Files: slices.Clone(h.Files[:min(len(h.Files), mostFiles)]), LastCommit: schema.LastCommit{Subject: h.LastSubject, At: h.LastCommit}, PR: h.pr(),
	}
	if h.Status != work.Unknown {
		row.Uncommitted, row.Unpushed, row.Commits = new(len(h.Dirty)), new(h.Unpushed), new(h.Commits)
	}
	for _, it := range h.Owners {
		if it.ID != "" {
			row.Sessions = append(row.Sessions, it.ID)
		}
	}
	if len(h.Owners) > 0 {
		owner := h.Owners[max(0, slices.IndexFunc(h.Owners, (*Case).mayBeLive))]
		row.Label, row.LastActivity = owner.label(), owner.LastActivity()
	}
	row.Plan = h.plan()
	if row.Next, row.NextWhy = h.next(); row.Next == schema.NextRemove {
		row.Remove, row.Deletes = h.Removal.Command, slices.Clone(h.Removal.Deletes)
	}
	return row
}

// plan returns that of its newest session that has one, or else one that the branch changes.
func (h Holding) plan() string {
	for _, it := range h.Owners {
		if it.Plan != "" {
			return it.Plan
		}
	}
	if i := slices.IndexFunc(h.Files, digest.IsPlan); i >= 0 {
		return h.Files[i]
	}
	return ""
}

func (it *Case) mayBeLive() bool { return it.Live != agent.No }

// next says what the user should do, and why. The reason quotes no conversation.
func (h Holding) next() (schema.Next, string) {
	doubt := suffix("; whether it was merged is unknown: ", h.Doubt)
	switch {
	case h.Status == work.Unknown:
		return schema.NextLeave, "git did not answer"
	case h.Status == work.Merged && h.IsHeld():
		return schema.NextLeave, "merged, but a session is live in it"
	case h.Status == work.Merged && h.hasSessionToResume():
		return schema.NextLeave, "merged, but a session is to be resumed in it"
	case h.Status == work.Merged && h.Removal != nil:
		return schema.NextRemove, "merged, and nothing in it would be lost"
	case h.Status == work.Merged:
		return schema.NextLeave, "merged, but " + cmp.Or(h.Kept, "it was not proven safe to remove")
	case h.Status == work.Pushed:
		return schema.NextLeave, "pushed" + doubt
	case h.IsHeld():
		return schema.NextLeave, h.unsaved() + ", and a session is live in it"
	}
	return schema.NextSave, h.unsaved() + doubt
}

// unsaved counts the work that exists only on this machine.
func (h Holding) unsaved() string {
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
func (h Holding) pr() schema.PR {
	for _, it := range h.Owners {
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

// AdoptBranch judges again a branch of another host's report, which was made at this time.
func (j Judge) AdoptBranch(b schema.Branch, made time.Time) schema.Branch {
	if j.IsOld(made) && b.Next == schema.NextRemove {
		b.Next, b.NextWhy = schema.NextLeave, "its host's report is too old to prove it safe to remove"
		b.Remove, b.Deletes = "", nil
	}
	return b
}
