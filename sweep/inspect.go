package sweep

import (
	"cmp"
	"maps"
	"slices"

	"sweep/resolve/agent"
	"sweep/resolve/concurrent"
	"sweep/resolve/git"
	"sweep/resolve/work"
	"sweep/sweep/judge"
)

// inspect looks at what lies outside the transcripts.
func (r *run) inspect() {
	r.inspectSessions()
	r.inspectBranches()
	judge.GatherPullRequests(r.sessions, r.codeHosts())
}

// codeHosts asks git about the pull requests of each repository in which a session has to do with one.
func (r *run) codeHosts() map[string]work.CodeHost {
	hosts := map[string]work.CodeHost{}
	for _, it := range r.sessionsThat(hasKnownWork) {
		for _, repo := range it.RepositoriesWithPRs() {
			if _, isKnown := hosts[repo]; !isKnown {
				hosts[repo], _ = within(r, gitDeadline, func() (work.CodeHost, error) { // without an answer, no pull request counts as merged by it
					return r.survey.Repositories.CodeHost(r.survey.Git.Locate(repo, "")), nil
				})
			}
		}
	}
	return hosts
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
	withWork := r.sessionsThat(hasKnownWork)
	for _, it := range withWork {
		r.survey.Repositories.Add(it.Work)
	}
	r.startStatuses()
	sideBySide(r, concurrent.Waiting, withWork, r.askGit)
}

// startStatuses has git begin on the worktrees of every repository that the question is about.
func (r *run) startStatuses() {
	for _, c := range r.repositories() {
		r.survey.Repositories.StartStatuses(c)
	}
}

// hasKnownWork reports whether all of a session's work is known, and where it was done.
func hasKnownWork(it *judge.Case) bool { return it.Depth == judge.Whole && it.Work != nil }

// locate finds the checkout of each session's folder. Many sessions have the same, which is looked up once.
func (r *run) locate(sessions []*judge.Case) {
	type place struct{ folder, branch string }
	byPlace := map[place][]*judge.Case{}
	for _, it := range sessions {
		byPlace[place{it.Folder(), it.Digest.Branch}] = append(byPlace[place{it.Folder(), it.Digest.Branch}], it)
	}
	sideBySide(r, concurrent.Waiting, slices.Collect(maps.Keys(byPlace)), func(p place) {
		c, err := within(r, inspectDeadline, func() (git.Checkout, error) { return r.survey.Git.Locate(p.folder, p.branch), nil })
		for _, it := range byPlace[p] {
			if it.Checkout, it.Linked = c, git.IsLinked(c); err != nil {
				it.WhyUninspected = cmp.Or(it.WhyUninspected, "its checkout was not found: "+err.Error())
			}
		}
	})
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

// askGit locates a session's work, if that may show in the report, and counts what is unsaved in its checkout.
func (r *run) askGit(it *judge.Case) {
	repositories := r.survey.Repositories
	if !it.MayGetRow && it.Live == agent.Dead && !r.reportsOutcomes() && it.Linked { // its worktree's row tells of its work
		return
	}
	it.Findings, _ = tryGitStep(r, it, "its work was not checked against git", func(it *judge.Case) work.Findings {
		if it.Findings = repositories.Inspect(it.Work); it.MayGetRow && r.judge.MayBeSafeToClose(it) {
			return repositories.InspectHidden(it.Work, it.Findings)
		}
		return it.Findings
	})
	if !it.MayGetRow || !it.Checkout.OnDisk() {
		return
	}
	own, ok := tryGitStep(r, it, "its checkout was not inspected", func(it *judge.Case) work.Branch { return repositories.ReadWorktree(it.Checkout) })
	if ok && own.Status != work.Unknown {
		it.OwnBranch = &own
	} else if ok {
		it.Findings = work.Findings{Changes: it.Findings.Changes, Failure: cmp.Or(it.Findings.Failure, own.WhyUnknown)}
	}
}
