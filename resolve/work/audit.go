package work

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"sweep/resolve/git"
	"sweep/resolve/host"
)

// An Audit is git's answer to whether it holds a session's work. Its zero value proves nothing.
type Audit struct {
	Complete bool     // git answered every question
	Missing  []string // the proofs that do not hold, in words that quote no conversation
	Loose    string   // the first of those that concerns the session's own files or commits
	Failure  string   // why git did not answer
	// Files says what became of each edited file, by its path.
	Files map[string]Fate
	// NoRemote is set if some of the work is in a repository that has none, where a commit on a branch is enough.
	NoRemote bool
}

// Proven reports whether git is known to hold all of the work.
func (a Audit) Proven() bool { return a.Complete && len(a.Missing) == 0 }

// A Fate is what became of an edited file.
type Fate int

// The fates.
const (
	Unproven Fate = iota
	OnRemote      // or, where there is none, on a branch
	Unkept        // it lies outside every repository, or git ignores it
)

// A Scope is how much an audit asks.
type Scope int

// The scopes.
const (
	ToClose   Scope = iota // it stops once a proof fails
	LooseEnds              // it goes on until one fails that concerns the session's own work
	Untyped                // nothing was typed, so only the files in its own linked worktree count
)

// A place is one checkout, and the session's work in it.
type place struct {
	git.Checkout
	git.Status
	repo  *repository
	edits []Edit // the newest of each file
	// disposable is set for a linked worktree and its submodules, which tend to be removed with their session.
	disposable bool

	unpushed    map[string]bool           // commits
	ownUnpushed bool                      // one of them is the session's, or holds its edits
	ownChanges  map[string][]recentChange // by the key of each file; nil until it is needed
}

type auditor struct {
	*Repositories
	Audit
	work   *SessionWork
	scope  Scope
	places []*place
}

// Audit asks whether git holds a session's work, whoever committed it. The session must have been added.
func (r *Repositories) Audit(work *SessionWork, scope Scope) Audit {
	a := &auditor{Repositories: r, work: work, scope: scope, Audit: Audit{Files: map[string]Fate{}}}
	a.checkUnplaced()
	for _, c := range work.checkouts {
		a.enter(c)
	}
	steps := []func(){a.eachPlace(a.checkDirty), a.eachPlace(a.checkHidden)}
	if scope != Untyped {
		steps = append(steps, a.eachPlace(a.checkStash), a.checkHistory)
	}
	for _, step := range append(steps, a.eachPlace(a.checkIgnored)) {
		if a.isSettled() {
			return a.Audit
		}
		step()
	}
	a.Complete = a.Failure == ""
	return a.Audit
}

// isSettled reports whether asking git for more would change nothing.
func (a *auditor) isSettled() bool {
	switch {
	case a.Failure != "":
		return true
	case a.scope == LooseEnds:
		return a.Loose != ""
	}
	return len(a.Missing) > 0
}

func (a *auditor) fail(err error) {
	if err != nil {
		a.Failure = cmp.Or(a.Failure, err.Error())
	}
}

// noteRemote notes whether a repository that holds some of the work has one.
func (a *auditor) noteRemote(r *repository) {
	if !r.hasRemote {
		a.NoRemote = true
	}
}

// miss notes a proof that does not hold in a checkout. Once git has failed, what seems to be missing need not be.
func (a *auditor) miss(in git.Checkout, why string) {
	if why = a.located(in, why); a.Failure == "" && !slices.Contains(a.Missing, why) {
		a.Missing = append(a.Missing, why)
	}
}

// located names the checkout, unless it is the session's own.
func (a *auditor) located(in git.Checkout, why string) string {
	if in.Worktree == a.work.Own.Worktree {
		return why
	}
	return why + " in " + in.Worktree
}

// missOwn is miss for a proof that concerns the session's own files or commits.
func (a *auditor) missOwn(in git.Checkout, why string) {
	a.miss(in, why)
	if a.Failure == "" {
		a.Loose = cmp.Or(a.Loose, a.located(in, why))
	}
}

// enter adds the place of a checkout and returns it, or returns nil if it has one.
func (a *auditor) enter(c git.Checkout) *place {
	if slices.ContainsFunc(a.places, func(p *place) bool { return p.Worktree == c.Worktree }) {
		return nil
	}
	status, err := a.git.Status(c)
	a.fail(err)
	p := &place{
		Checkout: c, Status: status, repo: a.repositoryOf(c), edits: a.work.editsIn(c),
		disposable: a.isDisposable(c), unpushed: map[string]bool{},
	}
	a.places = append(a.places, p)
	return p
}

func (a *auditor) isDisposable(c git.Checkout) bool {
	if above, ok := a.git.Superproject(c); ok {
		return a.isDisposable(above)
	}
	return git.IsLinked(c)
}

// eachPlace makes a step of a check. A place that the check adds is checked too.
func (a *auditor) eachPlace(check func(*place)) func() {
	return func() {
		for i := 0; i < len(a.places); i++ {
			check(a.places[i])
		}
	}
}

// checkUnplaced accounts for the edits that lie in no checkout on disk.
func (a *auditor) checkUnplaced() {
	for _, e := range a.work.FileEdits {
		switch {
		case !host.IsAbs(e.Path):
			a.miss(a.work.Own, "it changed files in a folder that its transcript does not name")
		case e.In.Gone, e.Undone, e.MayBeNoChange: // a worktree that was removed needs only its commits
		case !e.In.OnDisk(), strings.HasPrefix(e.Name, ".git/"):
			a.Files[e.Path] = Unkept
		}
	}
}

// checkStash finds a stash that may hold the session's work.
func (a *auditor) checkStash(p *place) {
	miss := a.miss
	if len(p.edits) > 0 {
		miss = a.missOwn
	}
	a.fail(p.repo.use(func() {
		if len(a.ownStashes(p)) > 0 {
			miss(p.Checkout, "a stash made since it began")
		}
	}))
}

// ownStashes lists those that were made since the session began, less those that name a branch that is not the session's.
func (a *auditor) ownStashes(p *place) []git.ReflogEntry {
	since := a.work.Since.Truncate(time.Second)
	if newest, exists := p.repo.refs["refs/stash"]; !exists || newest.At.Before(since) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(p.repo.reflog(p.repo.checkout, "refs/stash")), func(stash git.ReflogEntry) bool {
		return stash.At.Before(since) || !a.mayBeOwnStash(p, stash)
	})
}

// mayBeOwnStash reads "WIP on BRANCH: …" and "On BRANCH: …". Its own are the branches that its worktree has been on.
func (a *auditor) mayBeOwnStash(p *place, stash git.ReflogEntry) bool {
	lead, _, _ := strings.Cut(stash.Message, ": ")
	branch, isNamed := strings.CutPrefix(strings.Replace(lead, "WIP on ", "On ", 1), "On ")
	if !isNamed || branch == "(no branch)" || branch == p.Status.Branch || slices.Contains(a.work.Branches, branch) {
		return true
	}
	return slices.ContainsFunc(p.repo.reflog(p.Checkout, "HEAD"), func(m git.ReflogEntry) bool {
		return !m.At.Before(stash.At) && strings.HasPrefix(m.Message, "checkout: moving from "+branch+" ")
	})
}

// checkIgnored finds the files that would go with a linked worktree, and that git does not keep.
func (a *auditor) checkIgnored(p *place) {
	if !p.disposable {
		return
	}
	deleted, err := a.deletionOf(p.Checkout)
	a.fail(err)
	if deleted.lost != "" {
		a.miss(p.Checkout, deleted.lost+", which would go with the worktree")
	}
}
