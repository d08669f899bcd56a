package work

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"sweep/digest/event"
	"sweep/resolve/git"
)

// commitChanges locates the commits that the transcript shows. They are found by hash first, so that a subject cannot take another's match.
func (in *inspection) commitChanges() []Change {
	s, isTaken := in.session, map[string]bool{}
	changes := make([]Change, len(s.commits))
	for i, w := range s.commits {
		changes[i] = Change{
			Where: Unknown, At: w.At, Repo: cmp.Or(in.git.Locate(w.Dir, "").Repo, s.Own.Repo), Subject: w.Text, IsMerge: w.IsMerge,
			Branch: w.Branch, OnDefault: slices.Contains(usualDefaults, w.Branch),
		}
	}
	for _, evidence := range []Evidence{ByHash, ByTime} {
		for i, w := range s.commits {
			for _, repo := range in.whereToLook(w) {
				found := changes[i]
				err := repo.use(func() {
					hash := repo.hashOf(w)
					if evidence == ByTime && found.Where == Unknown {
						hash = repo.findBySubject(w, isTaken)
					}
					if hash != "" && found.Where == Unknown {
						found.Evidence, isTaken[hash] = evidence, true
						found = in.follow(repo, hash, in.git.Locate(w.Dir, ""), found)
					}
				})
				if in.fail(err); err == nil {
					changes[i] = found
				}
			}
		}
	}
	return append(changes, in.tempDirChanges()...)
}

// tempDirChanges finds the commits from temporary folders that a branch of the session's repository still has, unpushed.
func (in *inspection) tempDirChanges() (changes []Change) {
	r := in.repositoryOf(in.session.Own)
	if r == nil || len(in.session.TempDirCommits) == 0 {
		return nil
	}
	in.fail(r.use(func() {
		for _, c := range r.allCommits() {
			isIt := func(w event.Work) bool { return mayBe(w, c.Hash, c.Subject, c.At) }
			if slices.ContainsFunc(in.session.TempDirCommits, isIt) && r.locate(c.Hash).where == Unpushed {
				changes = append(changes, in.follow(r, c.Hash, git.Checkout{}, Change{Evidence: ByTime, At: c.At}))
			}
		}
	}))
	return changes
}

// whereToLook lists the repositories that may have a commit. If its folder does not tell, those
// are the session's own; and if the session has none on disk, any in which another session worked.
func (in *inspection) whereToLook(w event.Work) (list []*repository) {
	if made := in.repositoryOf(in.git.Locate(w.Dir, "")); made != nil {
		return []*repository{made}
	}
	for _, c := range append(slices.Clip(in.session.checkouts), in.session.Own) {
		if repo := in.repositoryOf(c); repo != nil {
			list = append(list, repo)
		}
	}
	if len(list) == 0 && w.Hash != "" {
		for _, c := range in.Known() {
			list = append(list, in.repositoryOf(c))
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
// Among the others, one that is on no remote comes first, so that a colleague's with the same subject cannot stand for it.
func (r *repository) findBySubject(w event.Work, isTaken map[string]bool) string {
	if made := r.all.git.Locate(w.Dir, ""); made.OnDisk() {
		for _, m := range r.reflog(made.HeadRef()) {
			if makesCommit(m) && !isTaken[m.Hash] && mayBe(w, m.Hash, m.Subject, m.At) {
				return m.Hash
			}
		}
	}
	var found, squash string
	for _, c := range slices.Backward(r.allCommits()) {
		switch {
		case !isTaken[c.Hash] && mayBe(w, c.Hash, c.Subject, c.At):
			if r.load(c.Hash); r.localOnly[c.Hash] {
				return c.Hash
			}
			found = cmp.Or(found, c.Hash)
		case squashes(c, w):
			squash = c.Hash
		}
	}
	return cmp.Or(found, squash)
}

// squashes reports whether a commit's message is that of a squash merge of one that a transcript shows.
func squashes(c git.Commit, w event.Work) bool {
	namesIt := strings.HasPrefix(c.Subject, w.Text+" (#") || strings.Contains(c.Body+"\n", "* "+w.Text+"\n")
	return w.Text != "" && namesIt && !c.At.Before(w.At.Truncate(time.Second))
}

// follow completes a change with the location of its commit, which was made in a checkout. It follows the commit through
// amends, squashes and rebases until a remote has one of them. Else the last that a branch or a HEAD still has counts.
func (in *inspection) follow(r *repository, hash string, madeIn git.Checkout, change Change) Change {
	const maxRewrites = 20
	change.Repo, change.NoRemote, change.Hash = r.checkout.Repo, !r.hasRemote, hash
	if change.Subject == "" {
		change.Subject = r.commit(hash).Subject
	}
	if change.Branch == "" && madeIn.OnDisk() {
		change.Branch = branchAt(r.reflog(madeIn.HeadRef()), hash, change.At)
	}
	last := change
	last.Where, last.Evidence = Discarded, ByAbsence
	for range maxRewrites {
		found := r.locate(change.Hash)
		if found.where != Unpushed || in.isOnABranchOrHead(r, change.Hash) {
			last = in.completed(r, change, found)
		}
		if found.where != Unpushed {
			break
		}
		next, wasDropped := in.successor(r, change, madeIn)
		if wasDropped && last.Where == Discarded {
			last.Evidence = ByTranscript
		}
		if next == nil {
			break
		}
		change.Hash, change.Subject, change.Evidence = next.Hash, next.Subject, min(change.Evidence, ByReflog)
	}
	if last.Where == Discarded && r.wasSquashedElsewhere(change.Hash) {
		return in.completed(r, change, commitLocation{where: Pushed, evidence: ByContent})
	}
	return last
}

func (in *inspection) isOnABranchOrHead(r *repository, hash string) bool {
	for c, status := range in.heads {
		if r.has(c) && r.ownCommits(status.Head).has[hash] {
			return true
		}
	}
	return len(r.branchesWith(hash)) > 0
}

// completed gives a change its commit's location, and the branch that has it now.
func (in *inspection) completed(r *repository, change Change, found commitLocation) Change {
	if change.Where = found.where; found.where != Unpushed {
		change.Evidence = min(change.Evidence, found.evidence)
	}
	if found.where == Merged {
		change.Merge = r.mergeOf(found.mergedBy, in.session)
		change.Merge.Title = cmp.Or(change.Merge.Title, r.subjectOfOwnSquash(change.Hash, found.mergedBy))
	}
	branches := r.branchesWith(change.Hash)
	wasMoved := found.where != Merged && !slices.Contains(branches, change.Branch) // to another branch, or that was renamed
	if len(branches) > 0 && (wasMoved || change.Branch == "") {
		change.Branch = branches[0]
	}
	if change.Branch == "" && found.where == Merged {
		change.Branch = cmp.Or(change.Merge.Branch, branchOf(r.defaults[0]))
	}
	change.OnDefault = r.isDefault(change.Branch)
	if c := cmp.Or(r.withChanges[change.Hash], r.notOnDefault[change.Hash]); c != nil {
		change.IsMerge = len(c.Parents) > 1 || event.IsMergeSubject(c.Subject)
	}
	return change
}

// subjectOfOwnSquash returns the subject that a commit's author gave it when squashing it onto the default branch, or nothing.
func (r *repository) subjectOfOwnSquash(hash, mergedBy string) string {
	original := r.notOnDefault[hash]
	for _, a := range r.arrivals() {
		if squash := a.commits[mergedBy]; original != nil && squash != nil && len(squash.Parents) == 1 && squash.AuthorEmail == original.AuthorEmail {
			return squash.Subject
		}
	}
	return ""
}

// successor returns the commit that took the place of a change's, as the reflogs tell. If there is none, the session may have dropped it.
func (in *inspection) successor(r *repository, change Change, madeIn git.Checkout) (next *git.Commit, wasDropped bool) {
	var refs []string
	if madeIn.OnDisk() {
		refs = append(refs, madeIn.HeadRef())
	}
	for _, branch := range in.session.Branches {
		refs = append(refs, r.refs[localPrefix+branch].Name)
	}
	for _, ref := range refs {
		moves := slices.DeleteFunc(slices.Clone(r.reflog(ref)), func(m git.ReflogEntry) bool { return m.At.Before(change.At.Add(-clockSlack)) })
		if !slices.ContainsFunc(moves, mayRewrite) {
			continue
		}
		var tips []string
		for _, m := range moves {
			tips = append(tips, m.Hash)
		}
		r.load(tips...)
		rewrite := lastRewrite(moves, func(tip string) bool { return r.ownCommits(tip).has[change.Hash] })
		if slices.ContainsFunc(rewrite.made, func(m git.ReflogEntry) bool { return makesCommit(m) && r.shareAFile(change.Hash, m.Hash) }) {
			return r.newFormOf(change.Subject, rewrite), false
		}
		if in.session.didReset(rewrite.at) {
			return nil, true
		}
	}
	return nil, in.session.deletedBranch(change.Branch, change.At)
}

// newFormOf picks a commit's new form among those that a rewrite made. A rebase keeps its subject, and an amend or a squash need not.
func (r *repository) newFormOf(subject string, by rewrite) *git.Commit {
	tip := by.made[len(by.made)-1].Hash
	for _, m := range slices.Backward(by.made) {
		if m.Subject == subject && makesCommit(m) {
			return r.commit(m.Hash)
		}
	}
	for _, c := range r.ownCommits(tip).commits { // a branch's reflog shows only the end of a rebase
		if c.Subject == subject && !c.At.Before(by.at.Add(-clockSlack)) {
			return c
		}
	}
	return r.commit(tip)
}

func (r *repository) shareAFile(a, b string) bool {
	return slices.ContainsFunc(r.commit(a).Changes, func(ours git.Change) bool {
		return slices.ContainsFunc(r.commit(b).Changes, func(theirs git.Change) bool { return theirs.File == ours.File })
	})
}
