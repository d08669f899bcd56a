package judge

import (
	"slices"
	"strings"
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
	missing []string // in words that quote no conversation
}

func (p proof) isTrue() bool { return p.checked && len(p.missing) == 0 }

// require notes what is missing unless something is so.
func (p *proof) require(so bool, otherwise string) {
	p.checked = true
	if !so {
		p.missing = append(p.missing, otherwise)
	}
}

// proofs returns the four proofs that nothing is lost by closing an idle session.
func (j Judge) proofs(it *Case) [4]proof {
	return [...]proof{it.checkFullyRead(), j.checkNothingRuns(it), it.checkDelivered(), it.checkWorkSaved()}
}

// AuditScope says how much git must be asked about a session's work, and false if nothing. Of an
// ended session its loose ends matter. An idle one is audited only if every other proof for closing it is true.
func (j Judge) AuditScope(it *Case) (work.Scope, bool) {
	if it.MayBeAbandoned {
		return work.LooseEnds, len(it.Edits)+len(it.Done) > 0
	}
	state, _ := j.state(it)
	onlyGitIsLeft := state == schema.StateIdle && it.checkFullyRead().isTrue() && j.checkNothingRuns(it).isTrue() && it.checkDelivered().isTrue()
	if it.isBlank() {
		return work.Untyped, onlyGitIsLeft && it.Linked
	}
	return work.ToClose, onlyGitIsLeft
}

func (it *Case) checkFullyRead() (p proof) {
	p.require(it.WhyUncertain == "", "its identity is a guess")
	p.require(it.Live == agent.Alive, "its process could not be seen")
	p.require(len(it.Problems()) == 0 && it.incompleteBefore().IsZero(), "not all of it could be read")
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
			p.require(it.Hint.NoJobProcesses, string(job.Kind)+" was not seen to end")
		case job.Due():
			p.require(isGone || hasExpired, string(job.Kind)+" is due")
		default:
			p.require(isGone || hasExpired, string(job.Kind)+" was not seen to end")
		}
	}
	for _, child := range it.Children {
		p.require(child.Hint.Job == "", child.Hint.Job+" still runs")
	}
	p.require(it.Hint.Status != agent.IdleWithShell, "a background shell still runs")
	p.require(it.Hint.Job == "", it.Hint.Job+" still runs")
	slices.Reverse(p.missing) // what was seen running comes first
	return p
}

func (it *Case) checkDelivered() (p proof) {
	end := it.Digest.End
	p.require(len(it.Digest.OpenTasks) == 0, count(len(it.Digest.OpenTasks), "open task"))
	if it.isBlank() {
		return p
	}
	p.require(end.Remaining == "", "it says that something is left")
	p.require(end.Turn == event.Over, "its last turn was interrupted")
	p.require(!end.CutOff, "its last reply was cut off at the output limit")
	failed := it.leftFailed()
	p.require(failed == "", failure(failed))
	p.require(!end.Delivery.Refused, "a step of its last request was refused")

	published, edited := it.lastChanges()
	reachedRemote := func(e work.Edit) bool { return it.Audit.Files[e.Path] == work.OnRemote }
	isUnkept := func(e work.Edit) bool { return it.Audit.Files[e.Path] == work.Unkept }
	switch {
	case end.Delivery.Thanked:
	case !published && len(edited) == 0:
		p.require(false, "its last result is only in the conversation")
	case slices.ContainsFunc(edited, func(e work.Edit) bool { return isUnkept(e) && e.In.Repo == "" }):
		p.require(false, "it last wrote a file outside every repository")
	case it.Audit.Proven():
		p.require(published || slices.ContainsFunc(edited, reachedRemote), "no change from its last request is in a commit")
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
func (it *Case) lastChanges() (published bool, edited []work.Edit) {
	delivery := it.Digest.End.Delivery
	paths := map[string]bool{}
	for _, path := range delivery.Edited {
		paths[path] = true
	}
	isLater := func(t time.Time) bool { return !delivery.Since.IsZero() && t.After(delivery.Since) }
	for _, e := range it.Edits {
		if paths[e.Path] || isLater(e.At) {
			edited = append(edited, e)
		}
	}
	published = delivery.Published || slices.ContainsFunc(it.Done, func(w event.Work) bool {
		return w.Kind != event.Task && w.Kind != event.Doc && isLater(w.At)
	})
	return published, edited
}

// checkWorkSaved returns the audit as a proof. It is not true where git was not asked or did not answer.
// An audit is spared when another proof fails, and then the checkout's counts say what else is in the way.
func (it *Case) checkWorkSaved() (p proof) {
	switch {
	case it.isBlank() && !it.Linked:
		p.checked = true
	case it.Audit.Complete || len(it.Audit.Missing) > 0:
		p = proof{checked: it.Audit.Complete, missing: it.Audit.Missing}
	case it.Audit.Failure != "", it.Checkout.OnDisk() && it.Unsaved == nil:
		p.require(false, "git could not inspect its work")
	case it.Unsaved != nil && len(it.Edits)+len(it.Branches) > 0:
		p.require(it.Unsaved.Uncommitted == 0, count(it.Unsaved.Uncommitted, "uncommitted file"))
		p.require(it.Unsaved.Unpushed == 0, count(it.Unsaved.Unpushed, "unpushed commit"))
		p.checked = false
	}
	return p
}

// describeClose says what the proofs showed of a session that is safe to close, and no more.
func (it *Case) describeClose() string {
	inGit, outside := slices.ContainsFunc(it.Done, func(w event.Work) bool { return w.Kind == event.Commit || w.Kind == event.Push }), 0
	for _, fate := range it.Audit.Files {
		if fate == work.Unkept {
			outside++
		} else {
			inGit = true
		}
	}
	unkept := ""
	if outside > 0 {
		unkept = "; git does not keep " + count(outside, "file") + " that it edited"
	}
	switch {
	case it.isBlank():
		return "nothing was ever typed"
	case inGit && it.Audit.NoRemote:
		return "its work is committed, in a repository with no remote" + unkept
	case inGit:
		return "its work is committed and pushed" + unkept
	case len(it.Done)+outside == 0 && it.Digest.End.Delivery.Thanked:
		return "you have thanked it for its answer, and it left no change to a file"
	case outside > 0:
		return "its last request was delivered" + unkept
	}
	return "its work is delivered, and it left no change to a file"
}

// failure words a failed call by its aim.
func failure(aim string) string {
	if strings.HasPrefix(aim, "a") {
		return "an " + aim + " failed"
	}
	return "a " + aim + " failed"
}
