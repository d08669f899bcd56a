package work

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"sweep/resolve/git"
)

// A Merge is how the default branch came to contain a commit.
type Merge struct {
	At time.Time
	// These are what the message of a squash or a merge says, be it the code host's or the author's own. They name the work, and prove nothing.
	PR            int
	Title, Branch string

	RevertedBy string // the later commit of the default branch that reverts this
}

// arrivals say when the recent commits of a default branch got there.
type arrivals struct {
	*mainline
	at      []time.Time            // for each commit of the line: when it was made, or else when it was pushed from here
	reverts map[string]*git.Commit // by the hash, or the number of the pull request, that each reverts
}

func (r *repository) arrivals() []*arrivals {
	if r.recent.arrivals != nil {
		return r.recent.arrivals
	}
	for _, ref := range r.defaults {
		a := &arrivals{mainline: newMainline(ref.Hash, r.allCommits()), reverts: map[string]*git.Commit{}}
		r.findNamedReverts(a)
		r.findUnnamedReverts(a)
		for _, c := range a.line {
			a.at = append(a.at, c.At)
		}
		next := 0 // the first commit of the line that no move has brought yet
		for _, m := range r.reflog(ref.Name) {
			for ; a.commits[m.Hash] != nil && a.isAncestor(m.Hash) && next <= a.arrival[m.Hash]; next++ {
				if m.Message == "update by push" && m.At.After(a.at[next]) {
					a.at[next] = m.At
				}
			}
		}
		r.recent.arrivals = append(r.recent.arrivals, a)
	}
	return r.recent.arrivals
}

// mergeOf describes how a commit of a default branch got there. One that is older than every session is given the time of this one.
func (r *repository) mergeOf(hash string, s *SessionWork) Merge {
	for _, a := range r.arrivals() {
		if a.isAncestor(hash) && a.commits[hash] != nil {
			merge := describeMerge(a.line[a.arrival[hash]])
			merge.At, merge.RevertedBy = a.at[a.arrival[hash]], cmp.Or(a.revertOf(a.commits[hash]), a.revertOf(a.line[a.arrival[hash]]))
			return merge
		}
	}
	return Merge{At: s.Since}
}

var (
	squashSubject = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(.+) \(#(\d+)\)$`) })
	mergeSubject  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^Merge pull request #(\d+) from [^/ ]+/(\S+)`) })
	branchSubject = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^Merge branch '([^']+)'`) })
	mergeRequest  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`See merge request \S*!(\d+)`) })
)

// describeMerge reads the messages that code hosts give to a squash and to a merge.
func describeMerge(c *git.Commit) (merge Merge) {
	number := ""
	firstLine, _, _ := strings.Cut(strings.TrimSpace(c.Body), "\n")
	if m := squashSubject().FindStringSubmatch(c.Subject); m != nil {
		merge.Title, number = m[1], m[2]
	} else if m := mergeSubject().FindStringSubmatch(c.Subject); m != nil {
		merge.Title, number, merge.Branch = firstLine, m[1], m[2]
	} else if m := branchSubject().FindStringSubmatch(c.Subject); m != nil {
		merge.Branch = m[1]
		if m := mergeRequest().FindStringSubmatch(c.Body); m != nil {
			merge.Title, number = firstLine, m[1]
		}
	}
	merge.PR, _ = strconv.Atoi(number) // without one, it is zero
	return merge
}

// DefaultBranchMovedSince reports whether a repository's default branch has moved since a time, as far as git tells.
// A worktree that is gone may have been of any known repository.
func (r *Repositories) DefaultBranchMovedSince(c git.Checkout, since time.Time) (moved bool) {
	repo := r.repositoryOf(c)
	if repo == nil {
		return c.Gone && slices.ContainsFunc(r.Known(), func(known git.Checkout) bool { return r.DefaultBranchMovedSince(known, since) })
	}
	_ = repo.use(func() { // the list of branches reports a failure
		isSince := func(m git.ReflogEntry) bool { return !m.At.Before(since) }
		moved = slices.ContainsFunc(repo.defaults, func(ref git.Ref) bool {
			return !ref.At.Before(since) || slices.ContainsFunc(repo.reflog(ref.Name), isSince)
		})
	})
	return moved
}
