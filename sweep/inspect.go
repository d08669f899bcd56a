package sweep

import (
	"sweep/resolve/agent"
	"sweep/resolve/concurrent"
	"sweep/resolve/git"
	"sweep/resolve/work"
	"sweep/sweep/judge"
)

// inspect looks at what lies outside the transcripts. git has one deadline, in which live sessions come first.
func (r *run) inspect() {
	r.inspectSessions()
	r.inspectBranches()
	r.traceWork()
}

// inspectSessions places the work of the sessions in their checkouts, and looks at the panes, processes and checkouts of those that may get a row.
// Each of these is a step of its own, so that one that fails or is late costs only its own fields.
func (r *run) inspectSessions() {
	sideBySide(r, concurrent.Waiting, r.sessionsThat(func(it *judge.Case) bool { return it.MayGetRow || it.Depth == judge.Whole }), func(it *judge.Case) {
		if place, ok := tryStep(r, it, "its checkout was not found", r.surroundingsOf); ok {
			it.Surroundings = place
		}
		if it.MayGetRow {
			r.probe(it)
		}
		if it.MayGetRow && it.Depth == judge.Whole {
			it.Whereabouts, _ = tryStep(r, it, "its pane was not found", func(it *judge.Case) agent.Whereabouts { return r.survey.Whereabouts(it.Session) })
		}
	})
	var live, ended []*judge.Case
	for _, it := range r.sessionsThat(hasKnownWork) {
		r.survey.Repositories.Add(it.Work)
		switch {
		case !it.MayGetRow:
		case it.Live == agent.Dead:
			ended = append(ended, it)
		default:
			live = append(live, it)
		}
	}
	sideBySide(r, concurrent.Waiting, live, r.askGit)
	sideBySide(r, concurrent.Waiting, ended, r.askGit)
}

// hasKnownWork reports whether all of a session's work is known, and where it was done.
func hasKnownWork(it *judge.Case) bool { return it.Depth == judge.Whole && it.Work != nil }

// locate finds the checkout of a session's folder.
func (r *run) locate(it *judge.Case) {
	it.Checkout, _ = tryStep(r, it, "its checkout was not found", func(it *judge.Case) git.Checkout {
		return r.survey.Git.Locate(it.Folder(), it.Digest.Branch)
	})
	it.Linked = git.IsLinked(it.Checkout)
}

// probe completes the hints of a session and its subagents from their panes, logs and processes.
func (r *run) probe(it *judge.Case) {
	probed, _ := tryStep(r, it, "its prompts and processes were not looked at", func(it *judge.Case) []*judge.Case {
		for _, member := range it.Family() {
			member.Probe(member.Digest)
		}
		return it.Family()
	})
	for i, member := range it.Family()[:len(probed)] {
		member.Hint = probed[i].Hint
	}
}

// askGit counts what is unsaved in a session's checkout, and audits its work if its next step depends on that.
func (r *run) askGit(it *judge.Case) {
	scope, needsAudit := r.judge.AuditScope(it)
	if !needsAudit && !r.getsRow(it) {
		return
	}
	counts, ok := tryStep(r, it, "its checkout was not inspected", func(it *judge.Case) git.UnsavedCounts { return r.survey.Git.CountUnsaved(it.Checkout) })
	if ok && counts.Failure == "" {
		it.Unsaved = &counts
	} else if it.Checkout.OnDisk() {
		it.Audit.Failure = counts.Failure
	}
	if needsAudit && it.Audit.Failure == "" {
		it.Audit, _ = tryStep(r, it, "its work was not checked against git", func(it *judge.Case) work.Audit {
			return r.survey.Repositories.Audit(it.Work, scope)
		})
	}
}
