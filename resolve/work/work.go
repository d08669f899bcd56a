// Package work reads each repository once: its branches, and which ref contains which change.
// The list of branches and the proof that a session is safe to close both come from that reading.
//
// Whether a ref contains a change is decided by content alone. A subject, a pull request's number
// or a vanished remote branch proves nothing. content.go and graph.go have that rule and know
// no git; repository.go asks git for what they need.
package work

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"sweep/resolve/git"
	"sweep/resolve/host"
)

const (
	// clockSlack allows for a commit or a file being older, or newer, than the record of the call that made it.
	clockSlack = 10 * time.Minute
	// recentBranch is how long after its last commit a branch with no worktree is listed.
	recentBranch = 14 * 24 * time.Hour
)

// A Repositories is one look at the repositories in which sessions worked. It is safe for concurrent use.
type Repositories struct {
	host *host.Host
	git  *git.Client

	mu           sync.Mutex
	added        []*SessionWork
	checkouts    []git.Checkout // one of each known repository
	repositories map[string]*repository
}

// NewRepositories starts a reading. It asks git nothing yet.
func NewRepositories(g *git.Client) *Repositories {
	return &Repositories{host: g.Host, git: g, repositories: map[string]*repository{}}
}

// Add makes a session's work known. What is known before the first question is read in one go,
// and one session's edits and pushes bear on the answers about another.
func (r *Repositories) Add(f *SessionWork) {
	for _, c := range append(slices.Clip(f.checkouts), f.Own) {
		r.repositoryOf(c)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.added = append(r.added, f)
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

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
