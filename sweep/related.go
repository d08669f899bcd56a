package sweep

import (
	"path"
	"slices"
	"sync"
	"time"

	"sweep/digest"
	"sweep/resolve/agent"
	"sweep/resolve/concurrent"
	"sweep/resolve/git"
	"sweep/sweep/judge"
)

// relatedPeriod is how far back ended sessions are looked for, to know their repositories and branches.
const relatedPeriod = 30 * 24 * time.Hour

// readRelated reads the sessions that get no row, as far as their work bears on the report. It reads the start and the end
// of each, which name its repository. Then git's status and refs show which of them are worth reading whole.
func (r *run) readRelated() {
	if r.scope.isEmpty() {
		return
	}
	others := r.sessionsThat(func(it *judge.Case) bool { return !it.MayGetRow })
	r.read(others, func(*judge.Case) judge.Depth { return judge.StartAndEnd })
	r.locate(r.sessions)
	isAdded := map[git.Checkout]bool{}
	for _, it := range slices.Concat(r.sessionsThat(mayGetRow), others) {
		if !isAdded[it.Checkout] {
			isAdded[it.Checkout] = true
			r.survey.Repositories.AddRepository(it.Checkout)
		}
	}
	for _, k := range r.filter.keep {
		r.survey.Repositories.AddRepository(k.checkout)
	}
	r.startStatuses()
	for _, it := range others {
		if it.Live == agent.LivenessUnknown && r.machine.Now.Sub(it.LastActivity()) > judge.Recent { // only a sandbox keeps it in doubt
			it.Live = agent.Dead
		}
	}
	if len(r.Next) == 0 { // a process has no next step
		r.findSurvivors()
	}
	others = slices.DeleteFunc(others, func(it *judge.Case) bool { return !r.scope.has(it.Checkout) })
	var isRelated sync.Map
	sideBySide(r, concurrent.Waiting, others, func(it *judge.Case) {
		if matters, _ := tryGitStep(r, it, "its checkout was not inspected", r.mayHaveWorkThatMatters); matters {
			isRelated.Store(it, true)
		}
	})
	r.read(slices.DeleteFunc(others, func(it *judge.Case) bool {
		_, matters := isRelated.Load(it)
		return !matters
	}), whole)
}

// mayHaveWorkThatMatters reports whether the work of a session with no row may show in a branch, an overlap or an outcome.
func (r *run) mayHaveWorkThatMatters(it *judge.Case) bool {
	repositories := r.survey.Repositories
	switch {
	case it.Self: // its overlaps come first in the report
		return true
	case it.Linked, it.Checkout.Unregistered: // its transcript can show a push, or a file that must not be removed
		return true
	case r.lastChangedElsewhere(it):
		return true
	case it.Checkout.OnDisk() && repositories.MayHaveEdited(it.Checkout, it.Began(), it.LastActivity()):
		return true
	case repositories.MayHaveWorkedOnABranch(it.Checkout, it.Digest.Branch, it.WasActiveAt):
		return true
	}
	return r.reportsOutcomes() && r.wantsAgent(it.Agent) && repositories.DefaultBranchMovedSince(it.Checkout, r.Since)
}

// lastChangedElsewhere reports whether a session's last request changed files in a repository other than that of its folder.
func (r *run) lastChangedElsewhere(it *judge.Case) bool {
	if it.Source.Path == "" || it.LastActivity().Before(r.period.Since) {
		return false
	}
	last, _ := digest.LastChanges(it.Source) // a transcript that cannot be read shows none
	folders := last.RanIn
	for _, e := range last.Edits {
		folders = append(folders, path.Dir(e.Path))
	}
	return slices.ContainsFunc(folders, func(dir string) bool {
		c := r.survey.Git.Locate(dir, "")
		return c.OnDisk() && c.Repo != it.Checkout.Repo
	})
}
