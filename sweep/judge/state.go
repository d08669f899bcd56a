package judge

import (
	"cmp"
	"slices"
	"time"

	"sweep/digest/event"
	"sweep/resolve/agent"
	"sweep/sweep/schema"
)

// mayBeOverByClock reports whether only a start time that the clock can move says that an open turn is over.
func (it *Case) mayBeOverByClock() bool {
	isOpen := it.Live != agent.Dead && it.Hint.Status == agent.NoStatus && it.Digest.End.Turn == event.Open
	return isOpen && it.StartedAfter(it.Digest.LastActivity) && !it.StartWasRecorded
}

// midTurn reports whether the session's own turn is running. Its status, if it has one, knows better than its transcript.
func (it *Case) midTurn() bool {
	switch it.Hint.Status {
	case agent.Busy, agent.WaitingOnSubagent, agent.Blocked:
		return true
	case agent.NoStatus:
		return it.Digest.End.Turn == event.Open && !it.StartedAfter(it.Digest.LastActivity)
	}
	return false
}

// isBlank reports whether provably nothing was ever typed.
func (it *Case) isBlank() bool {
	return it.WhyUnread == "" && it.Digest.End.Turn == event.NoTurn && len(it.Digest.Done)+len(it.Digest.Edits) == 0
}

// delegatesInBackground reports whether the transcript shows a subagent or a workflow that was not seen to end.
func (it *Case) delegatesInBackground() bool {
	// A registry stays busy while a subagent runs, so one that is at rest knows better.
	isAtRest := it.Hint.Status == agent.Idle || it.Hint.Status == agent.IdleWithShell
	return slices.ContainsFunc(it.Digest.End.Jobs, func(job event.Job) bool {
		return (!isAtRest || job.Kind == event.WorkflowJob) && job.Delegates() && !it.StartedAfter(job.Since)
	})
}

// running reports whether a child is at work.
func (j Judge) running(parent, child *Case) bool {
	silent := j.Now.Sub(child.LastActivity()) > j.Stall
	switch {
	case child.Live == agent.Dead || parent.Live == agent.Dead:
		return false
	case child.Hint.Status != agent.NoStatus:
		return child.midTurn()
	case child.Digest.End.Unmarked: // between two steps, or finished: only its parent's next word would tell
		return !silent && child.LastActivity().After(parent.Digest.LastActivity) && !child.StartedAfter(child.LastActivity())
	}
	// A child that was stopped leaves an open turn, but then its parent's status says idle.
	isParentAtRest := parent.Hint.Status == agent.Idle || parent.Hint.Status == agent.IdleWithShell
	wasStopped := silent && isParentAtRest
	return child.midTurn() && !wasStopped
}

func (j Judge) runningChildren(it *Case) []*Case {
	return slices.DeleteFunc(slices.Clone(it.Children), func(child *Case) bool { return !j.running(it, child) })
}

// prompt returns what blocks a session or one of its running children.
func (j Judge) prompt(it *Case) event.Wait {
	end, hint := it.Digest.End, it.Hint
	if hint.Status == agent.Blocked {
		return j.findPromptText(it)
	}
	isAbandoned := end.Turn == event.Open && !it.midTurn()
	if end.Prompt.Kind != "" && !isAbandoned {
		return end.Prompt
	}
	for _, child := range j.runningChildren(it) {
		if wait := j.prompt(child); wait.Kind != "" {
			return wait
		}
	}
	return event.Wait{}
}

// findPromptText finds the words of a prompt that is known to be open. Older prose never stands in for them.
func (j Judge) findPromptText(it *Case) event.Wait {
	wait := it.Hint.Wait
	candidates := []event.Wait{it.Digest.End.Prompt, it.Digest.End.Likely}
	for _, child := range j.runningChildren(it) {
		candidates = append(candidates, child.Digest.End.Prompt, child.Digest.End.Likely)
	}
	for _, found := range candidates {
		if len(wait.Prompts) == 0 && it.Hint.MatchesKind(found) {
			wait = found
			break
		}
	}
	wait.Since = cmp.Or(it.Hint.Since, wait.Since)
	return wait
}

// state returns what a session is doing, and what it has put to the user.
func (j Judge) state(it *Case) (schema.State, event.Wait) {
	end, status := it.Digest.End, it.Hint.Status
	switch {
	case status == agent.Offline:
		return schema.StateOffline, event.Wait{}
	case it.Live == agent.Dead:
		return schema.StateEnded, event.Wait{}
	case it.mayBeOverByClock(), end.EndsInUnknownRecord && status != agent.Blocked && status != agent.Busy:
		return schema.StateUnknown, event.Wait{}
	}
	if wait := j.prompt(it); wait.Kind != "" {
		return schema.StateWaiting, wait
	}
	delegates := len(j.runningChildren(it)) > 0 || it.delegatesInBackground()
	turnOver := end.Turn != event.Open && end.Turn != event.NoTurn
	onlyAwaits := turnOver && delegates
	if it.midTurn() && !onlyAwaits {
		onChild := slices.ContainsFunc(end.Pending, func(c event.Call) bool { return c.Kind == event.SubagentCall })
		if onChild || status == agent.WaitingOnSubagent {
			return schema.StateAwaitingSubagent, event.Wait{}
		}
		return schema.StateBusy, event.Wait{}
	}
	switch {
	case end.Closing.Kind == event.Asked:
		return schema.StateWaiting, end.Closing
	case status == agent.Failed || end.Turn == event.Failed:
		return schema.StateFailed, event.Wait{}
	case delegates:
		return schema.StateAwaitingSubagent, end.Closing
	case it.WhyUnread != "":
		return schema.StateUnknown, event.Wait{}
	}
	return schema.StateIdle, end.Closing
}

func (j Judge) subagents(it *Case) (list []schema.Subagent) {
	children := slices.Clone(it.Children)
	slices.SortStableFunc(children, func(a, b *Case) int { return b.LastActivity().Compare(a.LastActivity()) })
	hasChildsPrompt := it.Hint.Status == agent.Blocked && it.Digest.End.Likely.Kind == ""
	for _, child := range children {
		sub := schema.Subagent{ID: child.ID, Name: cmp.Or(child.Name, child.Digest.Title, child.Digest.First.Line), State: schema.StateEnded}
		hasThePrompt := hasChildsPrompt && it.Hint.MatchesKind(child.Digest.End.Likely)
		switch running := j.running(it, child); {
		case running && (hasThePrompt || j.prompt(child).Kind != ""):
			sub.State = schema.StateWaiting
		case running:
			sub.State = schema.StateBusy
		case child.WhyUnread != "":
			sub.State = schema.StateUnknown
		case child.Digest.End.Turn == event.Failed || child.Hint.Status == agent.Failed:
			sub.State = schema.StateFailed
		}
		list = append(list, sub)
	}
	return list
}

// DropImpossibleStart forgets a start time that cannot be right, as after the clock was set: a
// session whose own status says that it is mid-turn has written since its process began.
func (it *Case) DropImpossibleStart() {
	isMidTurn := it.Hint.Status == agent.Busy || it.Hint.Status == agent.Blocked
	if isMidTurn && it.StartedAfter(it.Digest.LastActivity) {
		for _, member := range it.Family() {
			member.Started = time.Time{}
		}
	}
}
