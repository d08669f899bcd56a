package judge

import (
	"cmp"
	"slices"
	"strings"

	"sweep/digest"
)

// next says what the user should do, and why. The reason quotes no conversation.
func (j Judge) next(it *Case, row Session) (Next, string) {
	kind := stuckKind("")
	if row.Stuck != nil {
		kind = row.Stuck.Kind
	}
	switch {
	case row.State == StateWaiting:
		return NextAnswer, "it waits on you"
	case kind == stuckDied:
		return NextResume, "it ended with work unfinished"
	case kind != "" && kind != stuckWrap && kind != stuckStale:
		return NextCheck, kind.plain()
	case row.State == StateUnknown:
		return NextCheck, "nothing readable says what it is doing"
	case row.State.Working():
		return NextLeave, "it is at work"
	case row.State == StateEnded:
		return NextLeave, "it has ended"
	}
	if rest := j.isAtRest(it); !rest.holds() {
		return NextLeave, rest.missing[0]
	}
	unmerged := suffix("; not seen merged: ", strings.Join(row.UnmergedPRs, ", "))
	var missing []string
	allHold := true
	for _, p := range j.proofs(it) {
		missing, allHold = append(missing, p.missing...), allHold && p.holds()
	}
	switch {
	case !allHold:
		return NextReview, cmp.Or(strings.Join(missing, "; "), "its work was not checked against git")
	case it.blank():
		return NextClose, "nothing was ever typed"
	case len(it.Edits) == 0 && !slices.ContainsFunc(it.Done, func(w digest.Work) bool { return w.Kind == digest.Commit || w.Kind == digest.Push }):
		return NextClose, "its work is delivered, and it changed no file" + unmerged
	}
	return NextClose, "its work is committed and pushed" + unmerged
}
