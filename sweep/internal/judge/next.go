package judge

import (
	"cmp"
	"strings"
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
	var missing []string
	allHold := true
	for _, p := range j.proofs(it) {
		missing, allHold = append(missing, p.missing...), allHold && p.holds()
	}
	if !allHold {
		return NextReview, cmp.Or(strings.Join(missing, "; "), "its work was not checked against git")
	}
	return NextClose, it.proven() + suffix("; not seen merged: ", strings.Join(row.UnmergedPRs, ", "))
}
