package work

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"sweep/digest/event"
	"sweep/resolve/git"
)

const (
	localPrefix  = "refs/heads/"
	remotePrefix = "refs/remotes/"
	stashRef     = "refs/stash"
)

// A repository is what git has said of one's history, so far. Every method but use needs its lock.
// None may ask for a status, for one slow worktree would then hold up all the others.
//
// The first question that git fails to answer is kept in err. From then on nothing is proven, and no more is asked.
type repository struct {
	all      *Repositories
	checkout git.Checkout // the main one, if there is one
	history  git.History

	mu  sync.Mutex
	err error

	refs          map[string]git.Ref   // nil until it is opened
	refsAt        map[string][]git.Ref // by their commit
	branches      []git.Ref            // the local ones, by name
	defaults      []git.Ref
	defaultNames  []string
	hasRemote     bool
	hasRemoteRefs bool
	worktrees     []git.Checkout
	reflogs       map[string][]git.ReflogEntry
	madeHere      map[string]bool   // the commits that those show being made
	madeOn        map[string]string // and the local branch on which each was

	notOnDefault graph                  // the commits that are no ancestors of a default branch
	loaded       map[string]bool        // the tips whose commits are among those
	loadedSince  time.Time              // every local branch with a commit since then is loaded
	localOnly    map[string]bool        // those that are no ancestors of a remote-tracking ref either
	ranges       map[string]commitRange // of each tip
	children     map[string][]string
	childrenOf   int // how many commits were known when children was made

	withChanges      graph
	changesReadFor   int // how many commits were known when all their changes were last read
	netChanges       map[git.Range]netChange
	patches          map[patchKey]git.Change
	mergeDrivers     map[string]git.MergeDriver
	defaultHistories map[string]*defaultHistory

	knownWork
}

// knownWork is what depends on the sessions that have been added. It is worked out anew when more are.
type knownWork struct {
	sessionCount int
	sessions     []*SessionWork // those that may have worked here
	pushes       []event.Work
	byPrefix     map[string]string // the whole hash of each commit that their transcripts show
	untracked    map[string]Evidence
	locations    map[string]commitLocation
	recent       recent
}

// use runs work under the repository's lock, and returns why git's answers are incomplete.
func (r *repository) use(work func()) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.refs == nil {
		r.open()
	}
	if sessions := r.all.sessions(); r.err == nil && len(sessions) != r.sessionCount {
		r.readWorkOf(sessions)
	}
	if r.err == nil {
		work()
	}
	return r.err
}

// ask returns git's answer, and keeps its failure.
func ask[T any](r *repository, question func() (T, error)) (answer T) {
	if r.err == nil {
		answer, r.err = question()
	}
	return answer
}

// keepIfTimeout keeps an error that would spoil every later answer too.
func (r *repository) keepIfTimeout(err error) {
	if errors.Is(err, git.ErrTimeout) {
		r.err = err
	}
}

// open reads the refs, and the commits of the worktrees, the recent branches and their upstreams.
func (r *repository) open() {
	r.refs, r.refsAt, r.reflogs, r.madeHere = map[string]git.Ref{}, map[string][]git.Ref{}, map[string][]git.ReflogEntry{}, map[string]bool{}
	r.notOnDefault, r.loaded, r.localOnly, r.ranges = graph{}, map[string]bool{}, map[string]bool{}, map[string]commitRange{}
	r.withChanges, r.netChanges, r.patches = graph{}, map[git.Range]netChange{}, map[patchKey]git.Change{}
	r.madeOn, r.mergeDrivers = map[string]string{}, map[string]git.MergeDriver{}
	r.defaultHistories, r.locations = map[string]*defaultHistory{}, map[string]commitLocation{}
	for _, ref := range ask(r, r.history.Refs) {
		r.refs[ref.Name], r.refsAt[ref.Hash] = ref, append(r.refsAt[ref.Hash], ref)
		if strings.HasPrefix(ref.Name, localPrefix) {
			r.branches = append(r.branches, ref)
		}
		r.hasRemoteRefs = r.hasRemoteRefs || strings.HasPrefix(ref.Name, remotePrefix)
	}
	r.hasRemote = r.hasRemoteRefs || r.all.git.HasRemote(r.checkout)
	r.worktrees = ask(r, func() ([]git.Checkout, error) { return r.all.git.Worktrees(r.checkout) })
	r.findDefaults()

	r.loadedSince = r.all.host.Now.Add(-recentBranch)
	branches := r.branchesSince(r.loadedSince)
	var detached []string
	for _, tree := range r.worktrees {
		if branches = append(branches, r.refs[localPrefix+tree.Branch]); tree.Branch == "" {
			detached = append(detached, tree.HeadRef())
		}
	}
	for _, head := range ask(r, func() ([]git.Commit, error) { return r.history.Find(detached) }) {
		branches = append(branches, git.Ref{Hash: head.Hash})
	}
	r.loadBranches(branches)
}

// branchOf returns a ref's name without its remote's.
func branchOf(ref git.Ref) string {
	if rest, ok := strings.CutPrefix(ref.Name, remotePrefix); ok {
		_, branch, _ := strings.Cut(rest, "/")
		return branch
	}
	return strings.TrimPrefix(ref.Name, localPrefix)
}

func hashesOf(refs []git.Ref) (hashes []string) {
	for _, ref := range refs {
		hashes = append(hashes, ref.Hash)
	}
	return hashes
}

// branchesSince lists, by name, the local branches whose last commit is no older than a time.
func (r *repository) branchesSince(since time.Time) []git.Ref {
	return slices.DeleteFunc(slices.Clone(r.branches), func(ref git.Ref) bool { return ref.At.Before(since) })
}

// branchesWithLocalCommits lists the loaded branches whose tip no remote-tracking ref has.
func (r *repository) branchesWithLocalCommits() []git.Ref {
	return slices.DeleteFunc(slices.Clone(r.branches), func(ref git.Ref) bool { return !r.localOnly[ref.Hash] })
}

// loadBranches loads some local branches and their upstreams.
func (r *repository) loadBranches(branches []git.Ref) {
	tips := hashesOf(branches)
	for _, ref := range branches {
		tips = append(tips, r.refs[ref.Upstream].Hash)
	}
	r.load(tips...)
}

// load adds the commits of these tips to notOnDefault.
func (r *repository) load(tips ...string) {
	floor := hashesOf(r.defaults)
	var unread []string
	for _, tip := range tips {
		if tip != "" && !r.loaded[tip] && r.notOnDefault[tip] == nil && !r.isKnownToBeOnDefault(tip) {
			r.loaded[tip], unread = true, append(unread, tip)
		}
	}
	if len(floor) == 0 { // no branch is known to be the default
		floor = []string{"--remotes"}
	}
	commits := ask(r, func() ([]git.Commit, error) { return r.history.Between(unread, floor) })
	r.notOnDefault.add(commits)
	isOnNoRemote := func(tip string) bool {
		return r.notOnDefault[tip] != nil && !slices.ContainsFunc(r.refsAt[tip], func(ref git.Ref) bool { return strings.HasPrefix(ref.Name, remotePrefix) })
	}
	if r.hasRemoteRefs {
		unread = slices.DeleteFunc(unread, func(tip string) bool { return !isOnNoRemote(tip) })
		commits = ask(r, func() ([]git.Commit, error) { return r.history.Between(unread, []string{"--remotes"}) })
	}
	for _, c := range commits {
		r.localOnly[c.Hash] = true
	}
}

// ownCommits returns the commits that a tip has and the default branch lacks.
func (r *repository) ownCommits(tip string) commitRange {
	if _, ok := r.ranges[tip]; !ok {
		r.load(tip)
		r.ranges[tip] = r.notOnDefault.ancestors(tip)
	}
	return r.ranges[tip]
}

// reflog returns the moves of a ref, oldest first. With the first one it reads all that are likely to be wanted.
func (r *repository) reflog(ref string) []git.ReflogEntry {
	if moves, isKnown := r.reflogs[ref]; isKnown || ref == "" {
		return moves
	}
	wanted := map[string]bool{ref: true}
	unmerged := slices.DeleteFunc(slices.Clone(r.branches), func(ref git.Ref) bool { return r.notOnDefault[ref.Hash] == nil })
	for _, other := range slices.Concat(r.defaults, unmerged, []git.Ref{r.refs[stashRef]}) {
		wanted[other.Name] = true
	}
	for _, tree := range r.worktrees {
		wanted[tree.HeadRef()] = true
	}
	maps.DeleteFunc(wanted, func(name string, _ bool) bool {
		_, isKnown := r.reflogs[name]
		return isKnown || name == ""
	})
	found := ask(r, func() (map[string][]git.ReflogEntry, error) {
		return r.history.Reflogs(slices.Sorted(maps.Keys(wanted)))
	})
	for name := range wanted {
		r.reflogs[name] = found[name]
		for _, m := range found[name] {
			r.madeHere[m.Hash] = r.madeHere[m.Hash] || makesCommit(m)
			if makesCommit(m) && strings.HasPrefix(name, localPrefix) {
				r.madeOn[m.Hash] = name
			}
		}
	}
	return r.reflogs[ref]
}
