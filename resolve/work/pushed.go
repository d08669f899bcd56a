package work

import (
	"cmp"
	"slices"
	"strings"

	"sweep/digest/event"
	"sweep/resolve/git"
)

// A tip is a commit, and the local branch that stands on it, if one does. A branch that is deleted, or has no commit yet, has no hash.
type tip struct{ hash, branch string }

// reachableFromRemote reports whether a remote reaches a commit. In a repository with no remote, a branch does in its place.
func (r *repository) reachableFromRemote(hash string) bool {
	r.load(hash)
	hasNothingToShow := r.hasRemote && !r.hasRemoteRefs // as a bare clone has
	return r.err == nil && !hasNothingToShow && !r.localOnly[hash]
}

// isPushed reports whether a remote reaches a tip, or a remote branch that belongs to it contains it. It may be merged or not.
func (r *repository) isPushed(t tip, by []*SessionWork) bool {
	if !r.hasRemote {
		return false
	}
	if r.reachableFromRemote(t.hash) || r.wasPushedUntracked(t.hash, by) {
		return true
	}
	return slices.ContainsFunc(r.remoteBranchesOf(t, by), func(ref git.Ref) bool { return r.containedIn(ref.Hash, t.hash).isContained })
}

// isSafe reports whether a remote contains a tip. With no remote, a branch is enough.
func (r *repository) isSafe(t tip, by *SessionWork) bool {
	if t.hash == "" || r.reachableFromRemote(t.hash) || r.isPushed(t, []*SessionWork{by}) {
		return true
	}
	isDefaultShared := r.hasRemoteRefs || !r.hasRemote
	return isDefaultShared && r.merged(t.hash).isContained
}

// remoteBranchesOf lists a tip's upstream, and the branches that these sessions pushed.
func (r *repository) remoteBranchesOf(t tip, by []*SessionWork) (list []git.Ref) {
	pushed := map[string]bool{}
	for _, f := range by {
		for _, w := range f.pushes {
			if r.mayHave(w) {
				pushed[w.Text] = true
			}
		}
	}
	upstream := r.refs[localPrefix+t.branch].Upstream
	for name, ref := range r.refs {
		isOwn := name == upstream || pushed[branchOf(ref)]
		if isOwn && strings.HasPrefix(name, remotePrefix) {
			list = append(list, ref)
		}
	}
	return list
}

// unpushed lists the commits of a tip that no remote reaches and the default branch lacks.
func (r *repository) unpushed(hash string) []string {
	return slices.DeleteFunc(r.ownCommits(hash).hashes(), func(hash string) bool { return r.hasRemoteRefs && !r.localOnly[hash] })
}

// wasPushedUntracked reports whether a push of these sessions sent a commit to a ref of which git keeps no record here.
func (r *repository) wasPushedUntracked(hash string, by []*SessionWork) bool {
	var sent []string
	for _, f := range by {
		for i, w := range f.Done {
			if w.Moved && r.mayHave(w) && !r.isFetched(w) {
				sent = append(sent, r.sentBy(w, f.Done[:i])...)
			}
		}
	}
	if len(sent) == 0 {
		return false
	}
	if slices.Contains(sent, hash) {
		return true
	}
	unsent := ask(r, func() ([]git.Commit, error) { return r.history.Between([]string{hash}, sent) })
	return r.err == nil && len(unsent) == 0
}

// sentBy returns the commits that a push is known to have sent. For a new branch, git does not print which.
func (r *repository) sentBy(push event.Work, before []event.Work) (hashes []string) {
	if push.Hash != "" {
		return r.hashOf(push)
	}
	source := push.Branch
	if source == "HEAD" {
		source = push.Text
	}
	var last event.Work
	for _, w := range before {
		isOnSource := w.Branch == source || w.Branch == "" || push.Branch == "HEAD"
		if w.Kind == event.Commit && w.Dir == push.Dir && isOnSource {
			last = w
		}
	}
	hashes = r.hashOf(last)
	ref, exists := r.refs[localPrefix+source]
	isQuietCommit := last.Hash == "" && last.Text == ref.Subject && ref.At.Before(last.At.Add(clockSlack))
	stoodThere := !ref.At.After(push.At) || isQuietCommit
	if exists && stoodThere {
		hashes = append(hashes, ref.Hash)
	}
	return hashes
}

// hashOf returns the whole hash of a commit that a transcript shows, or none if git does not have it.
func (r *repository) hashOf(w event.Work) []string {
	if c := r.commitOf(w); c != nil {
		return []string{c.Hash}
	}
	return nil
}

// isFetched reports whether a fetch refspec covers the ref that a push moved. Then git's own record speaks for it.
func (r *repository) isFetched(push event.Work) bool {
	if r.settings == nil {
		r.settings = ask(r, r.history.RemoteSettings)
	}
	setting := func(key string) string {
		values := r.settings[key]
		if len(values) == 0 {
			return ""
		}
		return values[len(values)-1] // the last one counts
	}
	branch := "branch." + push.Branch + "."
	remote := cmp.Or(push.Remote, setting(branch+"pushremote"), setting("remote.pushdefault"), setting(branch+"remote"), "origin")
	if strings.HasPrefix(remote, "$") { // only the shell knew
		return true
	}
	ref := push.Text
	if !strings.HasPrefix(ref, "refs/") {
		ref = localPrefix + ref
	}
	return slices.ContainsFunc(r.settings["remote."+remote+".fetch"], func(refspec string) bool { return covers(refspec, ref) })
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
