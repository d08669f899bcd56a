// Package work says where work is: each commit and each edit of a session, and each branch. It gives facts, and leaves verdicts to package judge.
//
// Every answer about a commit comes from repository.locate, in location.go, so the rows, the branches and the standup cannot disagree.
// "Merged" and "conflicts" both rest on the three-way comparison in threeway.go.
package work

import (
	"slices"
	"sync"
	"time"

	"sweep/resolve/concurrent"
	"sweep/resolve/git"
	"sweep/resolve/host"
)

const (
	// clockSlack allows for a commit or a file being older, or newer, than the record of the call that made it.
	clockSlack = 10 * time.Minute
	// recentBranch is how long after its last commit a branch with no worktree is listed.
	recentBranch = 14 * 24 * time.Hour
)

// Repositories are those in which sessions worked, and what git has said of them. It is safe for concurrent use.
type Repositories struct {
	host *host.Host
	git  *git.Client

	mu           sync.Mutex
	added        []*SessionWork
	checkouts    []git.Checkout // one of each known repository
	repositories map[string]*repository
	worktrees    concurrent.Cache[Branch]
	editors      concurrent.Cache[map[string][]sessionEdit] // of each checkout, by the key of each file
}

// NewRepositories returns an empty set. It asks git nothing yet.
func NewRepositories(g *git.Client) *Repositories {
	return &Repositories{host: g.Host, git: g, repositories: map[string]*repository{}}
}

// Add makes a session's work known. Add all before the first is inspected: their commits are read in one go,
// and one session's edits and pushes bear on the answers about another.
func (r *Repositories) Add(s *SessionWork) {
	for _, c := range append(slices.Clip(s.checkouts), s.Own) {
		r.repositoryOf(c)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.added = append(r.added, s)
}

// Known returns a checkout of each repository that a known session worked in, in the order in which they became known.
func (r *Repositories) Known() []git.Checkout {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.checkouts)
}

// AddRepository makes a repository known in which no session need have worked.
func (r *Repositories) AddRepository(c git.Checkout) { r.repositoryOf(c) }

func (r *Repositories) sessions() []*SessionWork {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clip(r.added)
}

// repositoryOf returns the repository of a checkout, also of a worktree that is gone, or nil if it is not on disk.
func (r *Repositories) repositoryOf(c git.Checkout) *repository {
	if !c.OnDisk() {
		c = r.git.Locate(c.Repo, "")
	}
	if !c.OnDisk() {
		return nil
	}
	if main := r.git.Locate(c.Repo, ""); main.OnDisk() && r.git.RepositoryKey(main) == r.git.RepositoryKey(c) {
		c = main
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	key := r.git.RepositoryKey(c)
	if r.repositories[key] == nil {
		r.repositories[key] = &repository{all: r, checkout: c, history: r.git.History(c)}
		r.checkouts = append(r.checkouts, c)
	}
	return r.repositories[key]
}

// StartStatuses asks in the background for the status of every worktree of a checkout's repository. The client keeps the answers.
// Asked for together, the ones that hang are given up on together.
func (r *Repositories) StartStatuses(c git.Checkout) {
	if !c.OnDisk() {
		return
	}
	go func() { // a failure is met again, and reported, when the answer is wanted
		trees, _ := r.git.Worktrees(c)
		_ = concurrent.Each(concurrent.Waiting, trees, func(tree git.Checkout) { _, _ = r.git.Status(tree) })
	}()
}
