package work

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"sweep/digest/event"
	"sweep/resolve/git"
	"sweep/resolve/host"
)

// maxRewrites is how often a commit is followed to the one that took its place.
const maxRewrites = 20

// A located commit is one of a session's, as git has it.
type located struct {
	work event.Work
	repo *repository // nil if no known repository has it
	hash string
}

// checkCommits accounts for each commit that the transcript shows.
func (a *auditor) checkCommits() {
	commits, err := a.locate(a.work, a.work.commits)
	a.fail(err)
	nowhere := 0
	for _, c := range commits {
		if c.repo == nil {
			nowhere++
			continue
		}
		a.fail(c.repo.use(func() {
			a.noteRemote(c.repo)
			switch {
			case a.isAccountedFor(c, c.hash):
			case a.isOnABranch(c):
				a.noteOwnUnpushed(c)
			default: // no push would save it
				a.missOwn(a.work.Own, "its commit "+c.hash[:min(len(c.hash), 7)]+" is on no branch")
			}
		}))
	}
	if nowhere > 0 {
		a.miss(a.work.Own, fmt.Sprintf("no inspected repository has %d of its commits", nowhere))
	}
	a.checkTrials()
}

// checkTrials finds the commits from temporary folders that a branch of the session's repository still holds.
func (a *auditor) checkTrials() {
	r := a.repositoryOf(a.work.Own)
	if r == nil || len(a.work.TempDirCommits) == 0 {
		return
	}
	a.fail(r.use(func() {
		for _, c := range r.commitsSince(a.work) {
			isIt := func(w event.Work) bool { return mayBe(w, c.Hash, c.Subject, c.At) }
			if slices.ContainsFunc(a.work.TempDirCommits, isIt) && !a.isCommitSafe(r, c.Hash) {
				a.noteOwnUnpushed(located{repo: r, hash: c.Hash})
			}
		}
	}))
}

func (a *auditor) isOnABranch(c located) bool {
	isOnHead := func(p *place) bool { return p.unpushed[c.hash] }
	hasIt := func(t tip) bool { return t.branch != "" && c.repo.ownCommits(t.hash).has[c.hash] }
	return slices.ContainsFunc(a.places, isOnHead) || slices.ContainsFunc(a.tipsIn(c.repo), hasIt)
}

func (a *auditor) noteOwnUnpushed(c located) {
	p := a.placeIn(c.repo)
	if i := slices.IndexFunc(a.places, func(p *place) bool { return p.unpushed[c.hash] }); i >= 0 {
		p = a.places[i]
	}
	if p == nil { // its worktree is gone
		p = &place{Checkout: c.repo.checkout, repo: c.repo, unpushed: map[string]bool{}}
		a.places = append(a.places, p)
	}
	p.unpushed[c.hash], p.ownUnpushed = true, true
}

// locate finds a session's commits in git: by hash first, so that a subject cannot take another's match.
func (r *Repositories) locate(f *SessionWork, works []event.Work) (commits []located, failure error) {
	commits = make([]located, len(works))
	taken := map[string]bool{}
	byHash := func(repo *repository, w event.Work) string { return cmp.Or(repo.commitOf(w), &git.Commit{}).Hash }
	bySubject := func(repo *repository, w event.Work) string { return repo.findBySubject(f, w, taken) }
	for _, find := range []func(*repository, event.Work) string{byHash, bySubject} {
		for i, w := range works {
			commits[i].work = w
			for _, repo := range r.whereToLook(f, w) {
				if commits[i].repo != nil {
					break
				}
				failure = cmp.Or(failure, repo.use(func() {
					if hash := find(repo, w); hash != "" {
						commits[i].repo, commits[i].hash, taken[hash] = repo, hash, true
					}
				}))
			}
		}
	}
	return commits, failure
}

// whereToLook lists the repositories that may have a commit. If its folder does not tell, those
// are the session's own; and if the session has none on disk, any in which another session worked.
func (r *Repositories) whereToLook(f *SessionWork, w event.Work) (list []*repository) {
	if made := r.repositoryOf(r.git.Locate(w.Dir, "")); made != nil {
		return []*repository{made}
	}
	for _, c := range append(slices.Clip(f.checkouts), f.Own) {
		if repo := r.repositoryOf(c); repo != nil {
			list = append(list, repo)
		}
	}
	if len(list) == 0 && w.Hash != "" {
		for _, c := range r.Known() {
			list = append(list, r.repositoryOf(c))
		}
	}
	return list
}

// mayBe reports whether a commit may be one that a transcript shows, or a rewrite of it.
func mayBe(w event.Work, hash, subject string, at time.Time) bool {
	switch {
	case w.Kind != event.Commit:
		return false
	case w.Hash != "" && strings.HasPrefix(hash, w.Hash):
		return true
	case w.Text == "":
		return at.Sub(w.At).Abs() < clockSlack
	}
	return w.Text == subject && !at.Before(w.At.Add(-clockSlack))
}

// findBySubject finds a commit whose hash was not printed, or that git no longer has. The reflog knows which were made here.
// Among the others, one that no remote reaches comes first, so that a colleague's with the same subject cannot stand for it.
func (r *repository) findBySubject(f *SessionWork, w event.Work, taken map[string]bool) string {
	if made := r.all.git.Locate(w.Dir, ""); made.OnDisk() {
		for _, m := range r.reflog(made, "HEAD") {
			if makesCommit(m) && !taken[m.Hash] && mayBe(w, m.Hash, m.Subject, m.At) {
				return m.Hash
			}
		}
	}
	var found, squash string
	for _, c := range slices.Backward(r.commitsSince(f)) {
		switch {
		case !taken[c.Hash] && mayBe(w, c.Hash, c.Subject, c.At):
			if !r.reachableFromRemote(c.Hash) {
				return c.Hash
			}
			found = cmp.Or(found, c.Hash)
		case squashes(c, w):
			squash = c.Hash
		}
	}
	return cmp.Or(found, squash)
}

// makesCommit reports whether a move of a reflog made the commit that it went to.
func makesCommit(m git.ReflogEntry) bool {
	action, rest, _ := strings.Cut(m.Message, ": ")
	onlyMoves := action == "checkout" || action == "reset" || strings.HasSuffix(action, "(start)") || strings.HasPrefix(rest, "returning to ")
	skippedAll := strings.HasSuffix(rest, " onto "+m.Hash) // a rebase that ends where it began
	return !onlyMoves && !skippedAll && !strings.HasPrefix(rest, "Fast-forward")
}

// squashes reports whether a commit's message is that of a squash merge of one that a transcript shows.
func squashes(c git.Commit, w event.Work) bool {
	namesIt := strings.HasPrefix(c.Subject, w.Text+" (#") || strings.Contains(c.Body+"\n", "* "+w.Text+"\n")
	return w.Text != "" && namesIt && !c.At.Before(w.At.Truncate(time.Second))
}

// isAccountedFor reports whether a remote holds a commit or what took its place, or the session threw it away.
func (a *auditor) isAccountedFor(c located, hash string) bool {
	for range maxRewrites {
		if a.isCommitSafe(c.repo, hash) {
			return true
		}
		var dropped bool
		if hash, dropped = a.successor(c, hash); hash == "" {
			return dropped
		}
	}
	return false
}

// successor returns the commit that took the place of another, as the reflogs tell, or says that the session dropped it.
func (a *auditor) successor(c located, hash string) (next string, dropped bool) {
	r := c.repo
	var reflogs [][]git.ReflogEntry
	if made := a.git.Locate(c.work.Dir, ""); made.OnDisk() {
		reflogs = append(reflogs, r.reflog(made, "HEAD"))
	}
	for _, branch := range a.work.Branches {
		if _, exists := r.refs[localPrefix+branch]; exists {
			reflogs = append(reflogs, r.reflog(r.checkout, localPrefix+branch))
		}
	}
	for _, moves := range reflogs {
		moves = slices.DeleteFunc(slices.Clone(moves), func(m git.ReflogEntry) bool { return m.At.Before(c.work.At.Add(-clockSlack)) })
		var tips []string
		for _, m := range moves {
			tips = append(tips, m.Hash)
		}
		r.load(tips...)
		switch move := lastRewrite(moves, func(tip string) bool { return r.ownCommits(tip).has[hash] }); {
		case slices.ContainsFunc(move.made, func(m git.ReflogEntry) bool { return makesCommit(m) && r.shareAFile(hash, m.Hash) }):
			return move.made[len(move.made)-1].Hash, false
		case a.work.didReset(move.at):
			return "", true
		}
	}
	return "", a.work.deletedBranch(c.work)
}

// A rewrite is a move of a ref that left a commit behind.
type rewrite struct {
	at time.Time
	// made are the moves that may have taken over its change, up to where the ref then stood. A rebase can also skip it.
	made []git.ReflogEntry
}

// lastRewrite finds the last amend, rebase or reset after which a ref no longer had a commit.
func lastRewrite(moves []git.ReflogEntry, hasIt func(tip string) bool) (last rewrite) {
	for i := 1; i < len(moves); i++ {
		if !hasIt(moves[i-1].Hash) || hasIt(moves[i].Hash) {
			continue
		}
		action, _, _ := strings.Cut(moves[i].Message, ": ")
		first, end := i, i
		switch {
		case strings.HasSuffix(action, "(start)"): // of a rebase
			steps := slices.IndexFunc(moves[i:], func(m git.ReflogEntry) bool {
				return strings.Contains(m.Message, "(finish): ") || strings.Contains(m.Message, "(abort): ")
			})
			if steps < 0 || hasIt(moves[i+steps].Hash) {
				continue
			}
			first, end = i+1, i+steps
		case action == "reset":
			first++
			if i+1 < len(moves) && strings.HasPrefix(moves[i+1].Message, "commit") { // with a soft reset, that is a squash
				end++
			}
		case !strings.HasSuffix(action, "(amend)") && !strings.HasSuffix(action, "(finish)"):
			continue
		}
		last = rewrite{at: moves[i].At, made: moves[first : end+1]}
	}
	return last
}

func (r *repository) shareAFile(a, b string) bool {
	return slices.ContainsFunc(r.changesOf(a), func(ours git.Change) bool {
		return slices.ContainsFunc(r.changesOf(b), func(theirs git.Change) bool { return theirs.File == ours.File })
	})
}

// didReset reports whether a call of the session may have made the reset or the rebase that a reflog has at this time.
func (f *SessionWork) didReset(at time.Time) bool {
	return slices.ContainsFunc(f.Discards, func(d event.Discard) bool {
		return d.Kind == event.Reset && !at.Before(d.At.Add(-host.ClockSlack)) && at.Before(d.At.Add(clockSlack))
	})
}

// deletedBranch reports whether the session later deleted the branch of a commit by force.
func (f *SessionWork) deletedBranch(w event.Work) bool {
	return slices.ContainsFunc(f.Discards, func(d event.Discard) bool {
		return d.Kind == event.DeletedBranch && d.What == w.Branch && !d.At.Before(w.At)
	})
}

// RemovedOwnWorktree reports whether the session's folder is gone because the session removed it.
func (f *SessionWork) RemovedOwnWorktree() bool {
	return slices.ContainsFunc(f.Discards, func(d event.Discard) bool {
		_, within := f.host.Rel(f.host.RealPath(d.What), f.Own.Worktree+"/x")
		return d.Kind == event.RemovedWorktree && within
	})
}
