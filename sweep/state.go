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

// died reports whether a session ended mid-turn, with a prompt open, or with a loose end that the user has not moved on from.
func (it *item) died() bool {
	if it.Live != resolve.No || it.Hint.Status == resolve.Stopped {
		return false
	}
	end := it.digest.End
	hasLooseEnd := end.Closing.Kind == digest.Asked || end.Prompt.Kind != "" || it.audit.Loose != ""
	return end.Turn == digest.Open || it.forgotten && hasLooseEnd
}

// turnInDoubt reports whether only a start time that the clock can move says that an open turn is over.
func (it *item) turnInDoubt() bool {
	isOpen := it.Live != resolve.No && it.Hint.Status == resolve.NoStatus && it.digest.End.Turn == digest.Open
	return isOpen && it.Predates(it.digest.LastActivity) && !it.Traits.StartIsFirm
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

// blank reports whether provably nothing was ever typed.
func (it *item) blank() bool {
	return it.unread == "" && it.digest.End.Turn == digest.NoTurn && len(it.digest.Done)+len(it.digest.Edits) == 0
}

// delegatesInBackground reports whether the transcript shows a subagent or a workflow that was not seen to end.
func (it *item) delegatesInBackground() bool {
	// A registry stays busy while a subagent runs, so one that is at rest knows better.
	isAtRest := it.Hint.Status == resolve.Idle || it.Hint.Status == resolve.Shell
	return slices.ContainsFunc(it.digest.End.Jobs, func(job digest.Job) bool {
		return job.Delegates() && !it.Predates(job.Since) && (!isAtRest || job.Kind == digest.WorkflowJob)
	})
}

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
	case it.turnInDoubt(), end.Obscured && status != resolve.Blocked && status != resolve.Busy:
		return StateUnknown, digest.Wait{}
	}
	if wait := j.prompt(it); wait.Kind != "" {
		return StateWaiting, wait
	}
	delegates := len(j.runningChildren(it)) > 0 || it.delegatesInBackground()
	turnOver := end.Turn != digest.Open && end.Turn != digest.NoTurn
	if it.midTurn() && (!turnOver || !delegates) {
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
	case delegates:
		return StateAwaitingSubagent, end.Closing
	case it.unread != "":
		return StateUnknown, digest.Wait{}
	}
	return StateIdle, end.Closing
}

func (j judge) subagents(it *item) (list []Subagent) {
	children := slices.Clone(it.children)
	slices.SortStableFunc(children, func(a, b *item) int { return b.lastActivity().Compare(a.lastActivity()) })
	hasChildsPrompt := it.Hint.Status == resolve.Blocked && it.digest.End.Likely.Kind == ""
	for _, child := range children {
		sub := Subagent{ID: child.ID, Name: cmp.Or(child.Name, child.digest.Title, child.digest.First.Line), State: StateEnded}
		isBlocked := j.prompt(child).Kind != "" || hasChildsPrompt && it.Hint.Fits(child.digest.End.Likely)
		switch running := j.running(it, child); {
		case running && isBlocked:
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
