package sweep

import (
	"slices"
	"strings"

	"sweep/digest"
	"sweep/resolve"
)

// next says what the user should do, and why. The reason quotes no conversation.
func next(it *item, row Session) (Next, string) {
	kind := stuckKind("")
	if row.Stuck != nil {
		kind = row.Stuck.Kind
	}
	switch {
	case row.State == StateWaiting:
		return NextAnswer, "it waits on you"
	case kind == stuckDied:
		return NextResume, "it died with work unfinished"
	case kind != "" && kind != stuckWrap && kind != stuckStale:
		return NextCheck, kind.plain()
	case row.State == StateUnknown:
		return NextCheck, "nothing readable says what it is doing"
	case row.State.Working():
		return NextLeave, "it is at work"
	case row.State == StateEnded:
		return NextLeave, "it has ended"
	case it.hasShell():
		return NextLeave, "a background shell still runs"
	}
	if doubts := reasonsToReview(it, row); len(doubts) > 0 {
		return NextReview, strings.Join(doubts, "; ")
	}
	if it.blank() {
		return NextClose, "nothing was ever typed"
	}
	return NextClose, "its work is committed and pushed" + suffix("; not seen merged: ", strings.Join(unmerged(it), ", "))
}

// reasonsToReview lists all that stands in the way of calling an idle session safe to close.
func reasonsToReview(it *item, row Session) (reasons []string) {
	note := func(applies bool, reason string) {
		if applies {
			reasons = append(reasons, reason)
		}
	}
	note(it.Uncertain != "", "its identity is a guess")
	note(it.Live != resolve.Yes, "its process could not be seen")
	note(len(row.OpenTasks) > 0, count(len(row.OpenTasks), "open task"))
	note(len(it.gaps(row)) > 0 || !row.DoneSince.IsZero(), "not all of it could be read")
	if it.blank() {
		return reasons
	}
	note(it.digest.End.Turn != digest.Over, "its last turn was cut off")
	git := it.git
	if git.Failure == "" {
		note(git.Uncommitted > 0, count(git.Uncommitted, "uncommitted file"))
		note(git.Unpushed > 0, count(git.Unpushed, "unpushed commit"))
	}
	switch {
	case it.committed():
		note(git.Failure != "" && it.checkout.Real(), "its checkout could not be inspected")
		note(!it.checkout.Real(), "its folder is not a git checkout")
		note(git.Caveat != "", git.Caveat)
		note(it.elsewhere && it.checkout.Real(), "it also worked outside this checkout")
	case len(it.edits) > 0:
		note(git.Uncommitted == 0, "it edited files and was not seen to commit them")
	case len(row.Done) > 0:
		note(true, "it committed nothing")
	default:
		note(true, "its result exists only in the conversation")
	}
	return reasons
}

// unmerged names the pull requests that a session opened or is tied to, and was not seen to merge.
func unmerged(it *item) []string {
	var open, merged []string
	for _, member := range it.family() {
		for _, w := range member.digest.Done {
			switch w.Kind {
			case digest.PROpened:
				open = append(open, w.Text)
			case digest.PRMerged:
				merged = append(merged, w.Text)
			}
		}
	}
	if linked := it.digest.LinkedPR; linked != "" && !slices.Contains(open, linked) {
		open = append(open, linked)
	}
	return slices.DeleteFunc(open, func(pr string) bool { return slices.Contains(merged, pr) })
}
