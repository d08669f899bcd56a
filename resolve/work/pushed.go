package work

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"sweep/digest/event"
	"sweep/resolve/git"
)

// locateOnRemotes says whether a commit is pushed, and by what that is known.
func (r *repository) locateOnRemotes(hash string) (Location, Evidence) {
	r.load(hash)
	switch {
	case !r.hasRemote || r.err != nil:
		return Unpushed, ByAbsence
	case !r.localOnly[hash]:
		return Pushed, ByHash
	case r.untrackedCopies()[hash] != ByAbsence:
		return Pushed, r.untrackedCopies()[hash]
	}
	// A remote branch that is older is what the commit was rebased or amended from, and still lacks it.
	isRewriteOfIt := func(ref git.Ref) bool {
		return !ref.At.Before(r.notOnDefault[hash].At) && r.hasContentOf(ref.Hash, hash)
	}
	if slices.ContainsFunc(r.remoteBranchesFor(hash), isRewriteOfIt) {
		return Pushed, ByContent
	}
	return Unpushed, ByAbsence
}

// wasSquashedElsewhere reports whether a remote branch that has moved since a commit was made has its content,
// as a release branch has that of a hotfix whose own branch is gone. Only the newest few are compared.
func (r *repository) wasSquashedElsewhere(hash string) bool {
	const maxCompared = 10
	commit := r.notOnDefault[hash]
	refs := slices.DeleteFunc(slices.Collect(maps.Values(r.refs)), func(ref git.Ref) bool {
		return commit == nil || !strings.HasPrefix(ref.Name, remotePrefix) || ref.At.Before(commit.At) || r.isKnownToBeOnDefault(ref.Hash)
	})
	slices.SortFunc(refs, func(a, b git.Ref) int { return cmp.Or(b.At.Compare(a.At), cmp.Compare(a.Name, b.Name)) })
	return slices.ContainsFunc(refs[:min(len(refs), maxCompared)], func(ref git.Ref) bool { return r.hasContentOf(ref.Hash, hash) })
}

// remoteBranchesFor lists the upstreams of the local branches that stand on a commit, and the branches that a session pushed them to.
func (r *repository) remoteBranchesFor(hash string) (list []git.Ref) {
	for _, ref := range r.refsAt[hash] {
		names := []string{ref.Upstream}
		for _, w := range r.pushes {
			if w.Branch == branchOf(ref) || w.Branch == "HEAD" || w.Text == branchOf(ref) {
				names = append(names, remotePrefix+cmp.Or(w.Remote, "origin")+"/"+w.Text)
			}
		}
		for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
			if remote := r.refs[name]; strings.HasPrefix(remote.Name, remotePrefix) {
				list = append(list, remote)
			}
		}
	}
	return list
}

// untrackedCopies returns the commits that a remote has although no remote-tracking ref shows it:
// a session pushed them to a ref that is not tracked, or they were only fetched, as a contributor's pull request is.
func (r *repository) untrackedCopies() map[string]Evidence {
	if r.untracked != nil {
		return r.untracked
	}
	var sent, fetched []string
	for _, s := range r.sessions {
		for i, w := range s.Done {
			if w.Moved && r.mayHave(w) && !r.isTracked(w) {
				sent = append(sent, r.sentBy(w, s.Done[:i]))
			}
		}
	}
	for _, ref := range r.branchesWithLocalCommits() {
		fetched = append(fetched, r.lastFetched(ref))
	}
	for _, tree := range r.worktrees {
		fetched = append(fetched, r.newestFetched(r.reflog(tree.HeadRef())))
	}
	r.load(slices.Concat(sent, fetched)...)
	r.untracked = map[string]Evidence{}
	for hash := range r.notOnDefault.ancestors(sent...).has {
		r.untracked[hash] = ByTranscript
	}
	for hash := range r.notOnDefault.ancestors(fetched...).has {
		r.untracked[hash] = ByReflog
	}
	return r.untracked
}

// lastFetched returns where a local branch last stood on a commit that came from a remote, or nothing.
// A bare clone's branches all began so, and git logs only what has moved them since.
func (r *repository) lastFetched(ref git.Ref) string {
	moves := r.reflog(ref.Name)
	if hash := r.newestFetched(moves); hash != "" || r.hasRemoteRefs || !r.all.git.IsBareRepository(r.checkout) {
		return hash
	}
	if len(moves) == 0 {
		return r.unlessMadeHere(ref.Hash)
	}
	return ask(r, func() (string, error) { return r.history.BeforeReflog(ref.Name, len(moves)) })
}

// newestFetched returns the newest commit that a reflog shows to have come from a remote, or nothing.
func (r *repository) newestFetched(moves []git.ReflogEntry) string {
	for _, m := range slices.Backward(moves) {
		if hash := r.unlessMadeHere(fetchedBy(m)); hash != "" {
			return hash
		}
	}
	return ""
}

// unlessMadeHere returns a hash, or nothing if a reflog shows that its commit was made in this repository.
func (r *repository) unlessMadeHere(hash string) string {
	if r.madeHere[hash] {
		return ""
	}
	return hash
}

// sentBy returns the commit that a push is known to have sent, or nothing. For a new branch, git does not print which.
func (r *repository) sentBy(push event.Work, before []event.Work) string {
	if push.Hash != "" {
		return r.hashOf(push)
	}
	source := push.Branch
	if source == "HEAD" {
		source = push.Text
	}
	var last event.Work // the session's last commit on that branch
	for _, w := range before {
		isOnSource := w.Branch == source || w.Branch == "" || push.Branch == "HEAD"
		if w.Kind == event.Commit && w.Dir == push.Dir && isOnSource {
			last = w
		}
	}
	ref, sent := r.refs[localPrefix+source], r.hashOf(last)
	if !ref.At.After(push.At) && ref.Hash != "" && len(r.reflog(ref.Name)) == 0 {
		return ref.Hash
	}
	for _, m := range r.reflog(ref.Name) {
		// A call has the time of its start, so a commit that it made before its push can seem to come later.
		isQuietCommit := last.Hash == "" && m.Action() == "commit" && m.Subject == last.Text && m.At.Before(last.At.Add(clockSlack))
		if !m.At.After(push.At) || isQuietCommit {
			if sent == "" || r.ownCommits(m.Hash).has[sent] || last.Hash == "" {
				sent = m.Hash
			}
		}
		if isQuietCommit && m.At.After(push.At) {
			break
		}
	}
	return sent
}

// isTracked reports whether a fetch refspec covers the ref that a push moved. Then git's own record speaks for it.
func (r *repository) isTracked(push event.Work) bool {
	settings := ask(r, r.history.Settings)
	branch := "branch." + push.Branch + "."
	remote := cmp.Or(push.Remote, settings.Last(branch+"pushremote"), settings.Last("remote.pushdefault"), settings.Last(branch+"remote"), "origin")
	if strings.HasPrefix(remote, "$") { // only the shell knew
		return true
	}
	ref := push.Text
	if !strings.HasPrefix(ref, "refs/") {
		ref = localPrefix + ref
	}
	return slices.ContainsFunc(settings["remote."+remote+".fetch"], func(refspec string) bool { return covers(refspec, ref) })
}

// covers reports whether a refspec fetches a ref into a remote-tracking one.
func covers(refspec, ref string) bool {
	source, target, _ := strings.Cut(strings.TrimPrefix(refspec, "+"), ":")
	before, after, isPattern := strings.Cut(source, "*")
	matches := source == ref
	if isPattern {
		matches = strings.HasPrefix(ref, before) && strings.HasSuffix(ref, after)
	}
	return matches && strings.HasPrefix(target, remotePrefix)
}
