package work

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sweep/resolve/git"
)

// usualDefaults are the names that default branches have, the most usual first.
var usualDefaults = []string{"main", "master", "trunk", "develop"}

// remoteDefaults returns the default branches of upstream and origin, in that order, or else that of the only remote.
func remoteDefaults(refs map[string]git.Ref) (defaults []git.Ref) {
	isRemote := map[string]bool{}
	for name := range refs {
		if rest, ok := strings.CutPrefix(name, remotePrefix); ok {
			remote, _, _ := strings.Cut(rest, "/")
			isRemote[remote] = true
		}
	}
	remotes := []string{"upstream", "origin"}
	if len(isRemote) == 1 {
		remotes = slices.Collect(maps.Keys(isRemote))
	}
	for _, remote := range remotes {
		prefix := remotePrefix + remote + "/"
		ref := refs[refs[prefix+"HEAD"].Target]
		for _, name := range usualDefaults {
			ref = cmp.Or(ref, refs[prefix+name])
		}
		if ref.Name != "" {
			defaults = append(defaults, ref)
		}
	}
	return defaults
}

// findDefaults sets the default branches. With no remote at all, that is the main checkout's branch.
// With a remote whose branches are not tracked, as in a bare clone, it is that branch as it last came from the remote.
func (r *repository) findDefaults() {
	if r.hasRemoteRefs {
		r.defaults = remoteDefaults(r.refs)
		for _, ref := range r.defaults {
			r.defaultNames = append(r.defaultNames, branchOf(ref))
		}
		return
	}
	ref, exists := r.refs[r.history.MainHeadRef()]
	if !exists {
		return
	}
	if r.defaultNames = []string{branchOf(ref)}; r.hasRemote {
		ref.Hash = r.lastFetched(ref)
	}
	if ref.Hash != "" {
		r.defaults = []git.Ref{ref}
	}
}

// isDefault reports whether a local branch has the name of a default one.
func (r *repository) isDefault(branch string) bool { return slices.Contains(r.defaultNames, branch) }

// isKnownToBeOnDefault reports whether what has been read so far shows a commit on a default branch.
func (r *repository) isKnownToBeOnDefault(hash string) bool {
	return slices.ContainsFunc(r.defaults, func(ref git.Ref) bool {
		history := r.defaultHistories[ref.Name]
		return ref.Hash == hash || history != nil && history.isAncestor(hash)
	})
}

// maxDefaultCommits is how far back a default branch is read.
const maxDefaultCommits = 5000

// A mainline is the newest commits of a default branch, and the order in which they got there.
type mainline struct {
	tip       string
	commits   graph
	line      []*git.Commit  // the tip and its first parents, oldest first
	ancestors []int          // how many of the commits each of those has as ancestors, with itself
	arrival   map[string]int // for each commit and each parent of one, the first of the line that it is an ancestor of
}

func newMainline(tip string, commits []git.Commit) *mainline {
	m := &mainline{tip: tip, commits: graph{}, arrival: map[string]int{}}
	m.commits.add(commits)
	for c := m.commits[tip]; c != nil; c = m.commits[c.FirstParent()] {
		m.line = append(m.line, c)
	}
	slices.Reverse(m.line)
	arrived := commitRange{has: map[string]bool{}}
	total := 0
	for i, c := range m.line {
		brought := m.commits.walk(arrived, c.Hash)
		total += len(brought.commits)
		m.ancestors = append(m.ancestors, total)
		for _, hash := range append(brought.hashes(), brought.bases...) {
			if !arrived.has[hash] {
				arrived.has[hash], m.arrival[hash] = true, i
			}
		}
	}
	return m
}

// A defaultHistory is a default branch since the oldest of the other branches left it, with its changes.
type defaultHistory struct {
	*mainline
	name           string
	versions       map[string][]version // of each file, along the line
	addedOrDeleted []version            // those that begin or end a file, oldest first
	readFor        map[string]bool      // the bases that it was read for
	isCut          bool                 // at maxDefaultCommits
}

// defaultHistory reads a default branch back to a base and, while it is at it, to that of every other known commit.
func (r *repository) defaultHistory(ref git.Ref, base string) (*defaultHistory, error) {
	h := r.defaultHistories[ref.Name]
	if h == nil {
		h = &defaultHistory{mainline: newMainline(ref.Hash, nil), name: branchOf(ref)}
	}
	if h.isAncestor(base) || h.readFor[base] {
		return h, nil
	}
	bases := map[string]bool{base: true}
	for _, c := range r.notOnDefault {
		for _, parent := range c.Parents {
			if r.notOnDefault[parent] == nil && parent != ref.Hash {
				bases[parent] = true
			}
		}
	}
	oldest, err := r.history.CommonBase(slices.Sorted(maps.Keys(bases)))
	var commits []git.Commit
	if err == nil {
		commits, err = r.history.Newest(maxDefaultCommits, []string{ref.Hash}, strings.Fields(oldest))
	}
	if r.keepIfTimeout(err); err != nil {
		return h, err
	}
	h = &defaultHistory{mainline: newMainline(ref.Hash, commits), name: h.name, readFor: bases, isCut: len(commits) == maxDefaultCommits}
	h.versions, r.defaultHistories[ref.Name] = versionsByFile(h.line), h
	for i, c := range h.line {
		for _, change := range c.Changes {
			if change.Old.Missing() || change.New.Missing() {
				h.addedOrDeleted = append(h.addedOrDeleted, version{change, c, i})
			}
		}
	}
	return h, nil
}

// isAncestor reports whether a commit is known to be the tip or an ancestor of it.
func (m *mainline) isAncestor(hash string) bool {
	_, hasArrived := m.arrival[hash]
	return hasArrived || hash == m.tip
}

// checkReaches returns an error if the history ends before a base.
func (h *defaultHistory) checkReaches(base string) error {
	if h.isCut && !h.isAncestor(base) {
		return fmt.Errorf("it is more than %d commits behind", maxDefaultCommits)
	}
	return nil
}

// versionsAfter lists the versions that a file has had since the default branch has had a base.
func (h *defaultHistory) versionsAfter(base, file string) []version {
	return h.after(base, h.versions[file])
}

func (h *defaultHistory) addedOrDeletedAfter(base string) []version {
	return h.after(base, h.addedOrDeleted)
}

func (h *defaultHistory) after(base string, versions []version) []version {
	first, hasArrived := h.arrival[base]
	if !hasArrived && (!h.isCut || base == h.tip) {
		return nil
	}
	if h.line[first].Hash == base {
		first++
	}
	i, _ := slices.BinarySearchFunc(versions, first, func(v version, first int) int { return cmp.Compare(v.position, first) })
	return versions[i:]
}

// countAfter counts the commits of the default branch that are no ancestors of a base.
func (m *mainline) countAfter(base string) int {
	if i, hasArrived := m.arrival[base]; hasArrived && m.line[i].Hash == base {
		return len(m.commits) - m.ancestors[i]
	}
	return len(m.commits) - len(m.commits.ancestors(base).commits)
}

// mayHaveChanged reports whether a file may differ between a base and the tip. Only the line's own changes are known,
// so any file may for a base that came in with a merge.
func (h *defaultHistory) mayHaveChanged(base, file string) bool {
	if base == h.tip {
		return false
	}
	return !h.isOnLine(base) || len(h.versionsAfter(base, file)) > 0
}

func (h *defaultHistory) isOnLine(base string) bool {
	first := h.line[h.arrival[base]]
	return first.Hash == base || first.FirstParent() == base
}

// changeKey names what has become of a file since a base. If one commit changed it, the key spans only that,
// for git then has few other files to compare, and branches share the answer. A file that is gone may live on under another name.
func (h *defaultHistory) changeKey(base, file string) patchKey {
	if versions := h.versionsAfter(base, file); len(versions) == 1 && h.isOnLine(base) && !versions[0].New.Missing() {
		return patchKey{versions[0].Range, file}
	}
	return patchKey{git.Range{From: base, To: h.tip}, file}
}
