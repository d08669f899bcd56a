package work

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"sweep/digest/event"
	"sweep/resolve/git"
)

// A Piece is a part of a session's work that still exists: a commit, whoever made it, or its uncommitted edits of one file.
type Piece struct {
	Repo      string
	Branch    string // the one that it was made on, as far as that is known
	OnDefault bool
	At        time.Time
	// Key is the same wherever the same piece is found, as in a fork.
	Key      string
	IsCommit bool
	Subject  string
	Merge    Merge // zero unless the default branch is known to hold it
}

// IsMerged reports whether the default branch is known to hold a piece.
func (p Piece) IsMerged() bool { return !p.Merge.At.IsZero() }

// Trace finds what became of a session's commits and edits, oldest first. What was scrapped is left out.
// Where git does not answer, the transcript's word stands, and nothing has landed.
func (r *Repositories) Trace(f *SessionWork) (pieces []Piece, err error) {
	a := &auditor{Repositories: r, work: f}
	for _, c := range f.checkouts {
		a.enter(c)
	}
	commits, err := a.locate(f, f.commits)
	a.fail(err)
	for _, c := range commits {
		pieces = append(pieces, a.traceCommit(c)...)
	}
	for _, p := range a.places {
		pieces = append(pieces, a.traceEdits(p)...)
	}
	seen := map[string]bool{}
	pieces = slices.DeleteFunc(pieces, func(p Piece) bool {
		isRepeat := seen[p.Key]
		seen[p.Key] = true
		return isRepeat
	})
	slices.SortStableFunc(pieces, func(a, b Piece) int { return a.At.Compare(b.At) })
	if a.Failure != "" {
		return pieces, errors.New(a.Failure)
	}
	return pieces, nil
}

// traceCommit returns the piece of a commit, or of what took its place, or none if it was scrapped.
func (a *auditor) traceCommit(c located) (pieces []Piece) {
	w := c.work
	told := Piece{
		Repo: cmp.Or(a.git.Locate(w.Dir, "").Repo, a.work.Own.Repo), Branch: w.Branch, OnDefault: slices.Contains([]string{"main", "master"}, w.Branch),
		At: w.At, Key: w.Hash + w.Text + w.At.String(), IsCommit: true, Subject: w.Text,
	}
	if c.repo == nil {
		return []Piece{told}
	}
	err := c.repo.use(func() { pieces = a.follow(c, told) })
	if a.fail(err); err != nil {
		return []Piece{told}
	}
	return pieces
}

// follow goes from a commit through its rewrites, until one of them exists.
func (a *auditor) follow(c located, piece Piece) []Piece {
	for hash, rewrites := c.hash, 0; hash != "" && rewrites < maxRewrites; rewrites++ {
		if pieces := a.pieceOf(c, hash, piece); pieces != nil {
			return pieces
		}
		if hash, _ = a.successor(c, hash); hash != "" {
			hash, piece.Subject = c.repo.rewriteOf(piece.Subject, hash, a.work)
		}
	}
	return nil
}

// rewriteOf finds a commit's new form, given where its ref stood after the rewrite. A rebase keeps its subject, and an amend need not.
func (r *repository) rewriteOf(subject, tip string, f *SessionWork) (hash, newSubject string) {
	for _, c := range r.commitsSince(f) {
		if c.Subject == subject {
			return c.Hash, subject
		}
	}
	return tip, r.subjectOf(tip)
}

func (r *repository) subjectOf(hash string) string {
	return append(r.described([]string{hash}), &git.Commit{})[0].Subject
}

// pieceOf completes the piece of a commit, or returns none if no branch has it and it has not landed.
func (a *auditor) pieceOf(c located, hash string, piece Piece) []Piece {
	r := c.repo
	piece.Repo, piece.Key, piece.Merge = r.checkout.Repo, hash, r.mergeOf(hash, a.work)
	holders := r.branchesWith(hash, a.work.Since)
	isOnAHead := slices.ContainsFunc(a.places, func(p *place) bool { return p.repo == r && r.ownCommits(p.Head).has[hash] })
	isHere := len(holders) > 0 || isOnAHead || len(r.ownCommits(hash).commits) == 0
	if !isHere && !piece.IsMerged() && !r.reachableFromRemote(hash) && !r.wasPushedUntracked(hash, []*SessionWork{a.work}) {
		return nil
	}
	if piece.Subject == "" {
		piece.Subject = r.subjectOf(hash)
	}
	if made := a.git.Locate(c.work.Dir, ""); piece.Branch == "" && made.OnDisk() {
		piece.Branch = branchAt(r.reflog(made, "HEAD"), c.hash, piece.At)
	}
	wasMoved := !piece.IsMerged() && !slices.Contains(holders, piece.Branch) // to another branch, or that was renamed
	isInDoubt := wasMoved || piece.Branch == ""
	if len(holders) > 0 && isInDoubt {
		piece.Branch = holders[0]
	}
	if piece.Branch = cmp.Or(piece.Branch, piece.Merge.Branch); piece.Branch == "" && piece.IsMerged() {
		piece.Branch = branchOf(r.defaults[0])
	}
	piece.OnDefault = r.isDefault(piece.Branch)
	return []Piece{piece}
}

// branchesWith names the local branches that have a commit which the default branch does not reach, the shortest first.
func (r *repository) branchesWith(hash string, since time.Time) (names []string) {
	refs := slices.DeleteFunc(r.branchesSince(since.Add(-clockSlack)), func(ref git.Ref) bool { return !r.ownCommits(ref.Hash).has[hash] })
	slices.SortStableFunc(refs, func(a, b git.Ref) int { return len(r.ownCommits(a.Hash).commits) - len(r.ownCommits(b.Hash).commits) })
	for _, ref := range refs {
		names = append(names, branchOf(ref))
	}
	return names
}

// branchAt returns the branch that a worktree was on when a commit was made, if a checkout before or after that tells.
func branchAt(moves []git.ReflogEntry, hash string, at time.Time) (branch string) {
	isPast := false
	for _, m := range moves {
		isPast = isPast || m.Hash == hash || m.At.After(at)
		rest, isCheckout := strings.CutPrefix(m.Message, "checkout: moving from ")
		from, to, _ := strings.Cut(rest, " to ")
		switch {
		case !isCheckout:
		case isPast:
			return unlessDetached(from)
		default:
			branch = to
		}
	}
	return unlessDetached(branch)
}

// unlessDetached returns the name that a reflog gives a checkout, unless that is a commit's.
func unlessDetached(name string) string {
	isHash := len(name) >= 7 && strings.Trim(name, "0123456789abcdef") == ""
	if isHash || strings.HasPrefix(name, "HEAD") {
		return ""
	}
	return name
}

// traceEdits finds the first commit that took up each of a session's edits in a checkout. An edit that is in none must be on disk.
func (a *auditor) traceEdits(p *place) (pieces []Piece) {
	edits := slices.DeleteFunc(slices.Clone(a.work.FileEdits), func(e Edit) bool { return e.In.Worktree != p.Worktree || e.Undone || e.Pattern })
	uncommitted := func(e Edit) Piece {
		branch := cmp.Or(p.Status.Branch, p.Checkout.Branch)
		return Piece{Repo: p.Repo, Branch: branch, OnDefault: p.repo.isDefault(branch), At: e.At, Key: e.Path + e.Call + e.At.String()}
	}
	if len(edits) == 0 {
		return nil
	}
	a.fail(p.repo.use(func() {
		takers, stashes, took := a.takersIn(p), a.stashesIn(p), graph{}
		for _, e := range edits {
			isLater := func(c *git.Commit) bool { return !c.At.Before(e.At.Truncate(time.Second)) }
			commits, stashed := takers[a.host.PathKey(e.Name)], stashes[a.host.PathKey(e.Name)]
			i, j := slices.IndexFunc(commits, isLater), slices.IndexFunc(stashed, isLater)
			isSetAside := j >= 0
			if isSetAside && i >= 0 {
				isSetAside = !stashed[j].At.After(commits[i].At) && !isApplied(stashed[j], commits[i], e.Name)
			}
			switch {
			case isSetAside, i < 0 && slices.ContainsFunc(p.Dirty, func(f git.DirtyFile) bool { return f.Name == e.Name }):
				pieces = append(pieces, uncommitted(e))
			case i >= 0 && !e.MayBeNoChange:
				took[commits[i].Hash] = commits[i]
			}
		}
		for _, hash := range slices.Sorted(maps.Keys(took)) {
			pieces = append(pieces, a.traceTaker(p, took[hash])...)
		}
	}))
	if a.Failure == "" {
		return pieces
	}
	pieces = nil
	for _, e := range edits {
		pieces = append(pieces, uncommitted(e))
	}
	return pieces
}

// traceTaker is traceCommit for a commit that the transcript need not show.
func (a *auditor) traceTaker(p *place, c *git.Commit) []Piece {
	return a.follow(located{event.Work{At: c.At, Dir: p.Worktree}, p.repo, c.Hash}, Piece{At: c.At, IsCommit: true, Subject: c.Subject})
}

// takersIn lists, by the key of each file and oldest first, the commits that may have taken up a session's edits in a checkout.
// Those are the ones made there. One that came from elsewhere may be a colleague's, and counts only if it is from
// the session's own time, or the reflog does not go back so far; and never if it was pulled and has another author.
func (a *auditor) takersIn(p *place) map[string][]*git.Commit {
	const afterwards = time.Hour
	r, since := p.repo, a.work.Since.Add(-clockSlack)
	moves := r.reflog(p.Checkout, "HEAD")
	var hashes []string
	for _, m := range moves {
		if makesCommit(m) && m.At.After(since) && !strings.HasPrefix(m.Message, "clone") {
			hashes = append(hashes, m.Hash)
		}
	}
	byFile, err := r.localChanges(a.work)
	a.fail(err)
	isLogged := len(moves) > 0 && moves[0].At.Before(a.work.Since)
	for _, e := range p.edits {
		for _, change := range byFile[a.host.PathKey(e.Name)] {
			if !isLogged || change.at.Before(e.At.Add(afterwards)) {
				hashes = append(hashes, change.To)
			}
		}
	}
	takers := map[string][]*git.Commit{}
	pulled := slices.IndexFunc(moves, func(m git.ReflogEntry) bool {
		action, _, _ := strings.Cut(strings.ReplaceAll(m.Message, ":", " "), " ")
		return m.At.After(since) && slices.Contains([]string{"pull", "merge", "rebase"}, action)
	})
	for _, c := range r.described(hashes) {
		wasMadeHere := slices.ContainsFunc(moves, func(m git.ReflogEntry) bool { return m.Hash == c.Hash && makesCommit(m) })
		if pulled >= 0 && !wasMadeHere && !strings.EqualFold(c.AuthorEmail, moves[pulled].ByEmail) {
			continue
		}
		for _, change := range c.Changes {
			takers[a.host.PathKey(change.File)] = append(takers[a.host.PathKey(change.File)], c)
		}
	}
	return takers
}

// stashesIn lists, by the key of each file and oldest first, the stashes that were made in a checkout since a session began.
func (a *auditor) stashesIn(p *place) map[string][]*git.Commit {
	byFile := map[string][]*git.Commit{}
	for _, m := range a.ownStashes(p) {
		stash := &git.Commit{Hash: m.Hash, At: m.At}
		stash.Changes = ask(p.repo, func() ([]git.Change, error) { return p.repo.history.Diff(m.Hash+"^", m.Hash) })
		for _, change := range stash.Changes {
			byFile[a.host.PathKey(change.File)] = append(byFile[a.host.PathKey(change.File)], stash)
		}
	}
	return byFile
}

// isApplied reports whether a commit gives a file the content that a stash has.
func isApplied(stash, c *git.Commit, file string) bool {
	return slices.ContainsFunc(stash.Changes, func(kept git.Change) bool {
		return kept.File == file && slices.ContainsFunc(c.Changes, func(made git.Change) bool { return made.File == file && made.New == kept.New })
	})
}

// described returns commits with their changes, oldest first.
func (r *repository) described(hashes []string) (commits []*git.Commit) {
	hashes = slices.Compact(slices.Sorted(slices.Values(hashes)))
	r.err = cmp.Or(r.err, r.readChanges(hashes))
	r.load(hashes...)
	for _, hash := range hashes {
		if c := r.withDiff[hash]; c != nil {
			commits = append(commits, c)
		}
	}
	slices.SortStableFunc(commits, func(a, b *git.Commit) int { return a.At.Compare(b.At) })
	return commits
}
