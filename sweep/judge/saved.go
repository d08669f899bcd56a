package judge

import (
	"fmt"
	"slices"
	"strings"

	"sweep/digest/event"
	"sweep/resolve/git"
	"sweep/resolve/work"
	"sweep/sweep/schema"
)

// This file turns what git shows of a session's work into reasons.

// checkWorkSaved proves that git has all of a session's work. It is not true where git was not asked all, or did not answer.
func (it *Case) checkWorkSaved() proof {
	if it.isBlank() && !it.Linked {
		return proof{checked: true}
	}
	p := proof{checked: it.Findings.Extent == work.HiddenFilesSeen, missing: it.unsaved()}
	if len(p.missing) == 0 {
		p.missing = it.lost()
	}
	if it.Findings.Extent == work.NotInspected {
		p.missing = []reason{{code: schema.ReasonGitDidNotCheck}}
	}
	return p
}

// unsaved lists what exists only in a session's checkouts. Where nothing was typed, only the files count.
func (it *Case) unsaved() []reason {
	var p proof
	for _, u := range it.Findings.Unsaved {
		in := it.unlessOwn(u.In)
		p.require(u.Operation == "", reason{code: schema.ReasonGitOperation, what: u.Operation, in: in})
		p.require(u.Files == 0, reason{code: schema.ReasonUncommitted, n: u.Files, in: in})
		p.require(!u.HasOverlookedFiles, reason{code: schema.ReasonOverlooked, in: in})
		p.require(u.LostWithWorktree == "", reason{code: schema.ReasonIgnoredFiles, what: u.LostWithWorktree, in: in})
		if it.isBlank() {
			continue
		}
		p.require(u.Stashes == 0, reason{code: schema.ReasonStashed, n: u.Stashes, in: in})
		if u.NoRemote {
			p.require(u.Commits == 0, reason{code: schema.ReasonDiscarded, what: count(u.Commits, "commit") + " on no branch", in: in})
		} else {
			p.require(u.Commits == 0, reason{code: schema.ReasonUnpushed, n: u.Commits, in: in})
		}
		p.require(u.Commits > 0 || len(u.Rejected) == 0, reason{code: schema.ReasonPushRejected, what: strings.Join(u.Rejected, ", "), in: in})
	}
	return p.missing
}

// unlessOwn returns the folder of a checkout, or nothing for the session's own.
func (it *Case) unlessOwn(c git.Checkout) string {
	if c.Worktree == it.Checkout.Worktree {
		return ""
	}
	return c.Worktree
}

// lost lists the changes that git does not have, and that the session did not throw away itself.
func (it *Case) lost() (reasons []reason) {
	var files []string
	notFound := 0
	for _, c := range it.Findings.Changes {
		switch isLost := c.Where == work.Discarded && c.Evidence != work.ByTranscript; {
		case c.Where == work.Unknown && c.IsCommit():
			notFound++
		case c.Where == work.Unknown:
			reasons = append(reasons, reason{code: schema.ReasonNotFound, what: "the files that it changed in a folder that its transcript does not name"})
		case isLost && c.Hash != "":
			reasons = append(reasons, reason{code: schema.ReasonDiscarded, what: "its commit " + c.Hash[:min(len(c.Hash), 7)] + " is on no branch"})
		case isLost:
			files = append(files, c.File)
		}
	}
	if notFound > 0 {
		reasons = append(reasons, reason{code: schema.ReasonNotFound, what: fmt.Sprintf("%d of its commits", notFound)})
	}
	if len(files) > 0 {
		what := "its edit of " + files[len(files)-1] + " is gone: neither the file nor a commit has it"
		if len(files) > 1 {
			what = fmt.Sprintf("its edits of %s and %s are gone: neither the files nor a commit has them", files[len(files)-1], count(len(files)-1, "other file"))
		}
		reasons = append(reasons, reason{code: schema.ReasonDiscarded, what: what})
	}
	return reasons
}

// looseEnd returns the first sign that an ended session left work of its own unsaved, and false if there is none.
func (it *Case) looseEnd() (reason, bool) {
	locations := map[schema.Reason]work.Location{
		schema.ReasonUncommitted: work.Uncommitted, schema.ReasonStashed: work.Stashed, schema.ReasonUnpushed: work.Unpushed,
	}
	for _, r := range slices.Concat(it.unsaved(), it.lost()) {
		isOwn := slices.ContainsFunc(it.Findings.Changes, func(c work.Change) bool {
			if r.code == schema.ReasonDiscarded { // an edit that is gone leaves nothing to resume
				return c.Hash != "" && (c.Where == work.Unpushed || c.Where == work.Discarded && c.Evidence != work.ByTranscript)
			}
			return c.Where == locations[r.code] && (c.IsCommit() || c.Edit != nil)
		})
		if isOwn {
			return r, true
		}
	}
	return reason{}, false
}

// isSaved reports whether a remote has a change or, in a repository that has none, a commit does.
func isSaved(c work.Change) bool {
	return c.Where == work.Merged || c.Where == work.Pushed || c.Where == work.Unpushed && c.NoRemote
}

// whySafeToClose says what the proofs showed of a session that is safe to close, and no more.
func (it *Case) whySafeToClose(unmergedPRs []string) []reason {
	saved := slices.DeleteFunc(slices.Clone(it.Findings.Changes), func(c work.Change) bool { return !isSaved(c) })
	outside := 0
	for _, c := range it.Findings.Changes {
		if c.Where == work.Outside {
			outside++
		}
	}
	reasons := []reason{{code: schema.ReasonDelivered}}
	switch code := &reasons[0].code; {
	case it.isBlank():
		*code = schema.ReasonNothingSaid
	case slices.ContainsFunc(saved, func(c work.Change) bool { return c.NoRemote }):
		*code = schema.ReasonCommitted
	case len(saved) > 0 && len(unmergedPRs) == 0 && !slices.ContainsFunc(saved, func(c work.Change) bool { return c.Where != work.Merged }):
		*code = schema.ReasonMerged
	case len(saved) > 0, slices.ContainsFunc(it.Done, func(w event.Work) bool { return w.Kind == event.Push }):
		*code = schema.ReasonPushed
	case len(it.Done)+outside == 0 && it.Digest.End.Delivery.Thanked:
		*code = schema.ReasonThanked
	}
	if outside > 0 {
		reasons = append(reasons, reason{code: schema.ReasonNotInGit, n: outside})
	}
	if len(unmergedPRs) > 0 {
		reasons = append(reasons, reason{code: schema.ReasonPRNotMerged, what: strings.ReplaceAll(strings.Join(unmergedPRs, ", "), "#", "")})
	}
	return reasons
}
