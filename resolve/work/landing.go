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
	// These are what the message of a squash or a merge says. They name the work, and prove nothing.
	PR            int
	Title, Branch string
}

// arrivals say, of the recent commits that the default branch reaches, which commit of its own line brought each in.
type arrivals struct {
	readFor int // the number of recent commits
	by      map[string]*git.Commit
	at      map[string]time.Time // when each commit of that line got there
}

// mergeOf says when the default branch came to contain a commit: by itself, or as a part of a branch.
func (r *repository) mergeOf(hash string, f *SessionWork) Merge {
	if !r.hasRemoteRefs && r.hasRemote { // nothing shows what the remote has
		return Merge{}
	}
	for _, tip := range r.withLaterOnes(hash) {
		held := r.merged(tip)
		if !held.isContained {
			continue
		}
		if held.by != nil {
			tip = held.by.Hash
		}
		return r.arrivalOf(tip, f)
	}
	return Merge{}
}

// withLaterOnes lists a commit and the known ones that follow it, nearest first: a branch may have been squashed at any of them.
func (r *repository) withLaterOnes(hash string) []string {
	const nearest, farthest = 20, 10
	r.load(hash)
	var later []string
	for other := range r.notOnDefault {
		if other != hash && r.ownCommits(other).has[hash] {
			later = append(later, other)
		}
	}
	slices.SortFunc(later, func(a, b string) int {
		return cmp.Or(len(r.ownCommits(a).commits)-len(r.ownCommits(b).commits), strings.Compare(a, b))
	})
	if len(later) > nearest+farthest {
		later = slices.Delete(later, nearest, len(later)-farthest)
	}
	return append([]string{hash}, later...)
}

// arrivalOf describes the landing of a commit that the default branch reaches.
func (r *repository) arrivalOf(hash string, f *SessionWork) Merge {
	if commits := r.commitsSince(f); r.arrivals.readFor != len(commits) {
		r.readArrivals(commits)
	}
	by := r.arrivals.by[hash]
	if by == nil { // it is older than the session
		return Merge{At: f.Since}
	}
	landing := describeMerge(by)
	landing.At = r.arrivals.at[by.Hash]
	return landing
}

// readArrivals walks the default branch's own line. A commit got there when it was made, or else when it was pushed from here.
func (r *repository) readArrivals(commits []git.Commit) {
	recent := graph{}
	recent.add(commits)
	r.arrivals = arrivals{readFor: len(commits), by: map[string]*git.Commit{}, at: map[string]time.Time{}}
	for _, ref := range r.defaults {
		var own []*git.Commit
		for c := recent[ref.Hash]; c != nil; c = recent[c.FirstParent()] {
			own = append(own, c)
		}
		slices.Reverse(own)
		moves, arrived := r.reflog(r.checkout, ref.Name), commitRange{has: map[string]bool{}}
		for _, c := range own {
			for hash := range recent.walk(arrived, c.Hash).has {
				arrived.has[hash], r.arrivals.by[hash] = true, cmp.Or(r.arrivals.by[hash], c)
			}
			r.arrivals.at[c.Hash] = c.At
		}
		next := 0 // the first commit of the line that no move has brought yet
		for _, m := range moves {
			upTo := slices.IndexFunc(own, func(c *git.Commit) bool { return c.Hash == m.Hash })
			for ; next <= upTo; next++ {
				if m.Message == "update by push" && m.At.After(own[next].At) {
					r.arrivals.at[own[next].Hash] = m.At
				}
			}
		}
	}
}

var (
	squashSubject = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(.+) \(#(\d+)\)$`) })
	mergeSubject  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^Merge pull request #(\d+) from [^/ ]+/(\S+)`) })
	branchSubject = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^Merge branch '([^']+)'`) })
	mergeRequest  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`See merge request \S*!(\d+)`) })
)

// describeMerge reads the messages that code hosts give to a squash and to a merge.
func describeMerge(c *git.Commit) (l Merge) {
	number := ""
	firstLine, _, _ := strings.Cut(strings.TrimSpace(c.Body), "\n")
	if m := squashSubject().FindStringSubmatch(c.Subject); m != nil {
		l.Title, number = m[1], m[2]
	} else if m := mergeSubject().FindStringSubmatch(c.Subject); m != nil {
		l.Title, number, l.Branch = firstLine, m[1], m[2]
	} else if m := branchSubject().FindStringSubmatch(c.Subject); m != nil {
		l.Branch = m[1]
		if m := mergeRequest().FindStringSubmatch(c.Body); m != nil {
			l.Title, number = firstLine, m[1]
		}
	}
	l.PR, _ = strconv.Atoi(number) // without one, it is zero
	return l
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
			return !ref.At.Before(since) || slices.ContainsFunc(repo.reflog(repo.checkout, ref.Name), isSince)
		})
	})
	return moved
}
