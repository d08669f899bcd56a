package judge

import (
	"path"
	"slices"
	"time"

	"sweep/digest/event"
	"sweep/resolve/agent"
	"sweep/resolve/work"
	"sweep/sweep/schema"
)

// A proof is one of the things that "close" needs. The zero value is not true,
// so a check that was never made cannot pass for one that found nothing.
type proof struct {
	checked bool
	missing []reason
}

func (p proof) isTrue() bool { return p.checked && len(p.missing) == 0 }

// require notes what is missing unless something is so.
func (p *proof) require(so bool, otherwise reason) {
	p.checked = true
	if !so {
		p.missing = append(p.missing, otherwise)
	}
}

// proofs returns the four proofs that nothing is lost by closing an idle session.
func (j Judge) proofs(it *Case) [4]proof {
	return [...]proof{it.checkFullyRead(), j.checkNothingRuns(it), it.checkDelivered(), it.checkWorkSaved()}
}

// MayBeSafeToClose reports whether only what git's status hides can still keep a session from being safe to close.
func (j Judge) MayBeSafeToClose(it *Case) bool {
	if state, _ := j.state(it); state != schema.StateIdle || it.isBlank() && !it.Linked {
		return false
	}
	proofs := j.proofs(it)
	return !slices.ContainsFunc(proofs[:], func(p proof) bool { return len(p.missing) > 0 })
}

func (it *Case) checkFullyRead() (p proof) {
	p.require(it.WhyUncertain == "", reason{code: schema.ReasonUnconfirmed})
	p.require(it.Live == agent.Alive, reason{code: schema.ReasonProcessUnseen})
	p.require(len(it.Problems()) == 0 && it.incompleteBefore().IsZero(), reason{code: schema.ReasonPartlyRead})
	return p
}

// checkNothingRuns proves that nothing of a session runs or is due.
func (j Judge) checkNothingRuns(it *Case) (p proof) {
	for _, job := range it.Digest.End.Jobs {
		// A scheduled job comes back when its session is resumed. The others die with their process.
		isGone := job.Kind != event.CronJob && it.StartedAfter(job.Since)
		hasExpired := !job.Until.IsZero() && job.Until.Before(j.Now)
		switch {
		case !job.Origin.From.IsZero():
			p.require(it.Hint.NoJobProcesses, reason{code: schema.ReasonStillRunning, what: string(job.Kind)})
		case job.Due():
			p.require(isGone || hasExpired, reason{code: schema.ReasonScheduled, what: string(job.Kind)})
		default:
			p.require(isGone || hasExpired, reason{code: schema.ReasonStillRunning, what: string(job.Kind)})
		}
	}
	for _, child := range it.Children {
		p.require(child.Hint.Job == "", seenRunning(child.Hint.Job))
	}
	p.require(it.Hint.Status != agent.IdleWithShell, seenRunning(string(event.ShellJob)))
	p.require(it.Hint.Job == "", seenRunning(it.Hint.Job))
	slices.Reverse(p.missing) // what was seen running comes first
	return p
}

func seenRunning(job string) reason { return reason{code: schema.ReasonStillRunning, what: job, n: 1} }

func (it *Case) checkDelivered() (p proof) {
	end := it.Digest.End
	p.require(len(it.Digest.OpenTasks) == 0, reason{code: schema.ReasonOpenTasks, n: len(it.Digest.OpenTasks)})
	if it.isBlank() {
		return p
	}
	p.require(end.Remaining == "", reason{code: schema.ReasonWorkRemains})
	p.require(end.Turn == event.Over, reason{code: schema.ReasonInterrupted})
	p.require(!end.CutOff, reason{code: schema.ReasonReplyCutOff})
	failed := it.leftFailed()
	p.require(failed == "", reason{code: schema.ReasonFailedStep, what: failed})
	p.require(!end.Delivery.Refused, reason{code: schema.ReasonRefusedStep})

	published, isEdited := it.lastChanges()
	changes := slices.DeleteFunc(slices.Clone(it.Findings.Changes), func(c work.Change) bool { return c.Edit == nil || !isEdited[c.Edit.Path] })
	isInGit := published || slices.ContainsFunc(changes, isSaved)
	// An ignored file is a side effect of work that is in git. One in no repository never is.
	outside := slices.IndexFunc(changes, func(c work.Change) bool { return c.Where == work.Outside && (c.Repo == "" || !isInGit) })
	switch {
	case end.Delivery.Thanked:
	case !published && len(isEdited) == 0:
		p.require(false, reason{code: schema.ReasonUnread})
	case outside >= 0:
		p.require(false, reason{code: schema.ReasonOutsideGit, what: path.Base(changes[outside].File)})
	case len(it.checkWorkSaved().missing) == 0:
		p.require(isInGit, reason{code: schema.ReasonDiscarded, what: "no change from its last request is in a commit"})
	}
	return p
}

// leftFailed returns the aim of a failure in the last request that nothing has cleared. Of a subagent's
// only tests, builds and their like count, and any member of the family can clear those of another.
func (it *Case) leftFailed() string {
	family := it.Family()
	for _, member := range family {
		for _, failed := range member.Digest.End.Delivery.Failures {
			clears := func(other *Case) bool {
				return other != member && slices.ContainsFunc(other.Digest.End.Delivery.Passes, func(passed event.AttemptAt) bool {
					return passed.Aim == failed.Aim && passed.At.After(failed.At)
				})
			}
			hadToPass := failed.Aim.MustPass() && !failed.At.Before(it.Digest.End.Delivery.Since)
			if (member == it || hadToPass) && !slices.ContainsFunc(family, clears) {
				return string(failed.Aim)
			}
		}
	}
	return ""
}

// lastChanges returns what a session and its children did for the last request.
func (it *Case) lastChanges() (published bool, isEdited map[string]bool) {
	isEdited = map[string]bool{}
	delivery := it.Digest.End.Delivery
	paths := map[string]bool{}
	for _, path := range delivery.Edited {
		paths[path] = true
	}
	isLater := func(t time.Time) bool { return !delivery.Since.IsZero() && t.After(delivery.Since) }
	for _, e := range it.Edits {
		if paths[e.Path] || isLater(e.At) {
			isEdited[e.Path] = true
		}
	}
	published = delivery.Published || slices.ContainsFunc(it.Done, func(w event.Work) bool {
		return w.Kind != event.Task && w.Kind != event.Doc && isLater(w.At)
	})
	return published, isEdited
}
