package sweep

import (
	"cmp"
	"slices"
	"time"

	"sweep/digest"
	"sweep/resolve"
)

// A judge decides what a session is doing. It looks at nothing but the item.
type judge struct {
	now          time.Time
	stall, stale time.Duration
}

// died reports whether the process went away mid-turn or with a prompt open.
func (it *item) died() bool {
	return it.Live == resolve.No && it.digest.End.Turn == digest.Open && it.Hint.Status != resolve.Stopped
}

// midTurn reports whether the session's own turn is running. Its status, if it has one, knows better than its transcript.
func (it *item) midTurn() bool {
	switch it.Hint.Status {
	case resolve.Busy, resolve.Delegate, resolve.Blocked:
		return true
	case resolve.NoStatus:
		return it.digest.End.Turn == digest.Open && !it.Predates(it.digest.LastActivity)
	}
	return false
}

// blank reports whether nothing was ever typed.
func (it *item) blank() bool { return it.unread == "" && it.digest.End.Turn == digest.NoTurn }

// running reports whether a child is at work.
func (j judge) running(parent, child *item) bool {
	silent := j.now.Sub(child.lastActivity()) > j.stall
	switch {
	case child.Live == resolve.No || parent.Live == resolve.No:
		return false
	case child.Hint.Status != resolve.NoStatus:
		return child.midTurn()
	case child.digest.End.Unmarked: // between two steps, or finished: only its parent's next word would tell
		return !silent && child.lastActivity().After(parent.digest.LastActivity) && !child.Predates(child.lastActivity())
	}
	// A child that was stopped leaves an open turn, but then its parent's status says idle.
	return child.midTurn() && (!silent || parent.Hint.Status != resolve.Idle && parent.Hint.Status != resolve.Shell)
}

func (j judge) runningChildren(it *item) []*item {
	return slices.DeleteFunc(slices.Clone(it.children), func(child *item) bool { return !j.running(it, child) })
}

// prompt returns what blocks a session or one of its running children.
func (j judge) prompt(it *item) digest.Wait {
	end, hint := it.digest.End, it.Hint
	if hint.Status == resolve.Blocked {
		return j.wording(it)
	}
	if end.Prompt.Kind != "" && (it.midTurn() || end.Turn != digest.Open) {
		return end.Prompt
	}
	for _, child := range j.runningChildren(it) {
		if wait := j.prompt(child); wait.Kind != "" {
			return wait
		}
	}
	return digest.Wait{}
}

// wording finds the words of a prompt that is known to be open. Older prose never stands in for them.
func (j judge) wording(it *item) digest.Wait {
	wait := it.Hint.Wait
	candidates := []digest.Wait{it.digest.End.Prompt, it.digest.End.Likely}
	for _, child := range j.runningChildren(it) {
		candidates = append(candidates, child.digest.End.Prompt, child.digest.End.Likely)
	}
	for _, found := range candidates {
		if len(wait.Prompts) == 0 && it.Hint.Fits(found) {
			wait = found
			break
		}
	}
	wait.Since = cmp.Or(it.Hint.Since, wait.Since)
	return wait
}

// state returns what a session is doing, and what it has put to the user.
func (j judge) state(it *item) (State, digest.Wait) {
	end, status := it.digest.End, it.Hint.Status
	switch {
	case status == resolve.Offline:
		return StateOffline, digest.Wait{}
	case it.Live == resolve.No:
		return StateEnded, digest.Wait{}
	}
	if wait := j.prompt(it); wait.Kind != "" {
		return StateWaiting, wait
	}
	// The registry stays busy after the turn while a subagent runs in the background.
	inBackground := !end.SubagentSince.IsZero() && !it.Predates(end.SubagentSince) && status != resolve.Idle && status != resolve.Shell
	childRuns := len(j.runningChildren(it)) > 0
	turnOver := end.Turn != digest.Open && end.Turn != digest.NoTurn
	if it.midTurn() && (!turnOver || !childRuns && !inBackground) {
		onChild := slices.ContainsFunc(end.Pending, func(c digest.Call) bool { return c.Kind == digest.SubagentCall })
		if onChild || status == resolve.Delegate {
			return StateAwaitingSubagent, digest.Wait{}
		}
		return StateBusy, digest.Wait{}
	}
	switch {
	case end.Closing.Kind == digest.Asked:
		return StateWaiting, end.Closing
	case status == resolve.Failed || end.Turn == digest.Failed:
		return StateFailed, digest.Wait{}
	case childRuns || inBackground:
		return StateAwaitingSubagent, end.Closing
	case it.unread != "":
		return StateUnknown, digest.Wait{}
	}
	return StateIdle, end.Closing
}

// hasShell reports whether a background shell still runs.
func (it *item) hasShell() bool {
	since := it.digest.End.ShellSince
	return it.Hint.Status == resolve.Shell || !since.IsZero() && !it.Predates(since)
}

func (j judge) subagents(it *item) (list []Subagent) {
	children := slices.Clone(it.children)
	slices.SortStableFunc(children, func(a, b *item) int { return b.lastActivity().Compare(a.lastActivity()) })
	for _, child := range children {
		sub := Subagent{ID: child.ID, Name: cmp.Or(child.Name, child.digest.Title, child.digest.First.Line), State: StateEnded}
		switch running := j.running(it, child); {
		case running && (j.prompt(child).Kind != "" || it.Hint.Status == resolve.Blocked && it.digest.End.Likely.Kind == "" && it.Hint.Fits(child.digest.End.Likely)):
			sub.State = StateWaiting
		case running:
			sub.State = StateBusy
		case child.unread != "":
			sub.State = StateUnknown
		case child.digest.End.Turn == digest.Failed || child.Hint.Status == resolve.Failed:
			sub.State = StateFailed
		}
		list = append(list, sub)
	}
	return list
}
