package judge

import (
	"slices"
	"time"

	"sweep/digest"
	"sweep/resolve"
)

// A proof is one of the things that "close" needs. The zero value does not hold,
// so a check that was never made cannot pass for one that found nothing.
type proof struct {
	checked bool
	missing []string // in words that quote no conversation
}

func (p proof) holds() bool { return p.checked && len(p.missing) == 0 }

// need notes what is missing unless something is so.
func (p *proof) need(so bool, otherwise string) {
	p.checked = true
	if !so {
		p.missing = append(p.missing, otherwise)
	}
}

// proofs returns the four proofs that nothing is lost by closing an idle session.
func (j Judge) proofs(it *Case) [4]proof {
	return [...]proof{it.wasUnderstood(), j.isAtRest(it), it.wasDelivered(), it.isOnRemote()}
}

// NeedsAudit reports whether only git's word is still needed to close a session.
func (j Judge) NeedsAudit(it *Case) bool {
	state, _ := j.state(it)
	return state == StateIdle && !it.blank() && it.wasUnderstood().holds() && j.isAtRest(it).holds() && it.wasDelivered().holds()
}

func (it *Case) wasUnderstood() (p proof) {
	p.need(it.Uncertain == "", "its identity is a guess")
	p.need(it.Live == resolve.Yes, "its process could not be seen")
	p.need(len(it.Problems()) == 0 && it.incompleteBefore().IsZero(), "not all of it could be read")
	return p
}

// isAtRest proves that nothing of a session runs or is due.
func (j Judge) isAtRest(it *Case) (p proof) {
	for _, job := range it.Digest.End.Jobs {
		// A scheduled job comes back when its session is resumed. The others die with their process.
		isGone := job.Kind != digest.CronJob && it.Predates(job.Since) || !job.Until.IsZero() && job.Until.Before(j.Now)
		if job.Due() {
			p.need(isGone, string(job.Kind)+" is due")
		} else {
			p.need(isGone, string(job.Kind)+" was not seen to end")
		}
	}
	p.need(it.Hint.Status != resolve.Shell, "a background shell still runs")
	p.need(it.Hint.Job == "", it.Hint.Job+" still runs")
	slices.Reverse(p.missing) // what was seen running comes first
	return p
}

func (it *Case) wasDelivered() (p proof) {
	end := it.Digest.End
	p.need(len(it.Digest.OpenTasks) == 0, count(len(it.Digest.OpenTasks), "open task"))
	if it.blank() {
		return p
	}
	p.need(end.Turn == digest.Over, "its last turn was cut off")
	p.need(end.Delivery.Failed == "", "its last "+end.Delivery.Failed+" failed")
	p.need(!end.Delivery.Refused, "a step of its last request was refused")
	p.need(!end.Delivery.Detached, "a command that it left in the background was not seen to end")

	published, edited := it.lastChanges()
	reachedRemote := func(e Edit) bool { return it.Audit.Files[e.Path] == resolve.OnRemote }
	isUnkept := func(e Edit) bool { return it.Audit.Files[e.Path] == resolve.Unkept }
	switch {
	case !published && len(edited) == 0:
		p.need(false, "its last result is only in the conversation")
	case slices.ContainsFunc(edited, func(e Edit) bool { return isUnkept(e) && e.Repo == "" }):
		p.need(false, "it last wrote a file outside every repository")
	case it.Audit.Proven():
		p.need(published || slices.ContainsFunc(edited, reachedRemote), "no change from its last request is in a commit")
	}
	return p
}

// lastChanges returns what a session and its children did for the last request.
func (it *Case) lastChanges() (published bool, edited []Edit) {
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
	published = delivery.Published || slices.ContainsFunc(it.Done, func(w digest.Work) bool {
		return w.Kind != digest.Task && w.Kind != digest.Doc && isLater(w.At)
	})
	return published, edited
}

// isOnRemote is git's word. Where git was not asked, it does not hold, and names what the checkout's counts show.
func (it *Case) isOnRemote() (p proof) {
	switch {
	case it.blank() && !it.Linked:
		p.checked = true
	case it.Audit.Complete || len(it.Audit.Missing) > 0:
		p = proof{checked: it.Audit.Complete, missing: it.Audit.Missing}
	case it.Audit.Failure != "" || it.Checkout.Real() && !it.GitAnswered:
		p.need(false, "git could not inspect its work")
	case it.GitAnswered:
		p.need(it.Git.Uncommitted == 0, count(it.Git.Uncommitted, "uncommitted file"))
		p.need(it.Git.Unpushed == 0, count(it.Git.Unpushed, "unpushed commit"))
		p.need(!it.blank() || it.Git.Caveat == "", it.Git.Caveat)
		p.checked = it.blank() // a clean worktree is all that an empty session needs
	}
	return p
}
