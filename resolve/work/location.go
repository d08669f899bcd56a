package work

import (
	"cmp"
	"slices"
	"strings"

	"sweep/resolve/git"
)

// A Location is where a change is.
type Location string

// The locations. The zero value is none of them, and no good news.
const (
	Unknown   Location = "unknown"   // git did not answer, or does not have it
	Discarded Location = "discarded" // it was undone, reset or dropped
	Outside   Location = "outside"   // it is in no repository, or in a file that git ignores

	// These exist only on this machine.
	Uncommitted Location = "uncommitted"
	Stashed     Location = "stashed"
	Unpushed    Location = "unpushed"

	Pushed Location = "pushed" // a remote has it
	Merged Location = "merged" // the default branch has it: the remote's, if there is a remote
)

// Evidence is what a location rests on. Where there are several steps, it is the weakest.
type Evidence int

// The kinds of evidence, weakest first.
const (
	ByAbsence    Evidence = iota // it was found nowhere
	ByTime                       // a file was written, or a commit of the user's changed it, at a time that fits
	ByTranscript                 // the session's own command and its output
	ByReflog
	ByContent // a status, or a merge that would change nothing
	ByHash
)

// A commitLocation is where a commit is: merged, pushed, or else unpushed.
type commitLocation struct {
	where    Location
	evidence Evidence
	mergedBy string // the commit of the default branch that completed it, which can be itself
	doubt    error  // why it may be merged after all
}

// locate says where a commit is. Every verdict on a commit or a branch comes from here.
// A commit is as far as any that follows it, for its branch may have been squashed at a later one.
func (r *repository) locate(hash string) commitLocation {
	found := r.locateAlone(hash)
	if found.where == Merged {
		return found
	}
	for _, later := range r.descendants(hash) {
		switch other := r.locateAlone(later); {
		case other.where == Merged:
			return other
		case other.where == Pushed && found.where == Unpushed:
			found.where, found.evidence = Pushed, other.evidence
		}
	}
	return found
}

func (r *repository) locateAlone(hash string) commitLocation {
	if found, isKnown := r.locations[hash]; isKnown && r.err == nil {
		return found
	}
	found := commitLocation{where: Merged, evidence: ByContent}
	if found.mergedBy, found.doubt = r.findInDefault(hash); r.isBackport(hash, found.mergedBy) {
		found.mergedBy = ""
	}
	switch found.mergedBy {
	case hash:
		found.evidence = ByHash
	case "":
		found.where, found.evidence = r.locateOnRemotes(hash)
	}
	r.locations[hash] = found
	return found
}

// isBackport reports whether a local commit copies one of the default branch to another branch of the remote, which still lacks it.
func (r *repository) isBackport(hash, original string) bool {
	if original == "" || !r.localOnly[hash] {
		return false
	}
	isForUpstream := func(branch string) bool {
		upstream, exists := r.refs[r.refs[localPrefix+branch].Upstream]
		return exists && branchOf(upstream) == branch && !r.isDefault(branch)
	}
	return slices.ContainsFunc(r.branchesWith(hash), isForUpstream) && !r.notOnDefault[hash].At.Before(r.commit(original).At)
}

// withDescendants lists a commit and the known ones that have it as an ancestor, the nearest first.
func (r *repository) withDescendants(hash string) []string {
	if r.childrenOf != len(r.notOnDefault) {
		r.children, r.childrenOf = r.notOnDefault.children(), len(r.notOnDefault)
	}
	found, isSeen := []string{hash}, map[string]bool{}
	for i := 0; i < len(found); i++ {
		for _, child := range r.children[found[i]] {
			if !isSeen[child] {
				isSeen[child], found = true, append(found, child)
			}
		}
	}
	return found
}

// descendants lists some of those: the nearest, and then a few of the tips.
func (r *repository) descendants(hash string) []string {
	const nearest, tips = 20, 10
	found := r.withDescendants(hash)
	near := min(len(found), 1+nearest)
	far := slices.DeleteFunc(found[near:], func(later string) bool { return len(r.children[later]) > 0 && len(r.refsAt[later]) == 0 })
	return slices.Concat(found[1:near], far[:min(len(far), tips)])
}

// unpushed lists the commits of a tip that exist only on this machine.
func (r *repository) unpushed(tip string) []string {
	const maxLocated = 30 // of the newest; older ones go by their hash alone
	if tip == "" || r.locate(tip).where != Unpushed {
		return nil
	}
	isOnRemote := func(hash string) bool { return !r.localOnly[hash] }
	local := slices.DeleteFunc(r.ownCommits(tip).hashes(), isOnRemote)
	saved := slices.DeleteFunc(slices.Clone(local[max(0, len(local)-maxLocated):]), func(hash string) bool { return r.locate(hash).where == Unpushed })
	return slices.DeleteFunc(r.notOnDefault.walk(r.notOnDefault.ancestors(saved...), tip).hashes(), isOnRemote)
}

// branchesWith names the local branches that have a commit which the default branch lacks, the shortest first.
func (r *repository) branchesWith(hash string) (names []string) {
	if r.notOnDefault[hash] == nil {
		return nil
	}
	if since := r.notOnDefault[hash].At.Add(-clockSlack); since.Before(r.loadedSince) {
		r.loadedSince = since
		r.load(hashesOf(r.branchesSince(since))...)
	}
	var refs []git.Ref
	for _, tip := range r.withDescendants(hash) {
		refs = append(refs, slices.DeleteFunc(slices.Clone(r.refsAt[tip]), func(ref git.Ref) bool { return !strings.HasPrefix(ref.Name, localPrefix) })...)
	}
	slices.SortFunc(refs, func(a, b git.Ref) int {
		return cmp.Or(cmp.Compare(len(r.ownCommits(a.Hash).commits), len(r.ownCommits(b.Hash).commits)), cmp.Compare(a.Name, b.Name))
	})
	for _, ref := range refs {
		names = append(names, branchOf(ref))
	}
	return names
}
