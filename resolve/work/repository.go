package work

import (
	"cmp"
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
)

// maxReflogEntries is how many entries of a reflog are read.
const maxReflogEntries = 2000

// A repository is what git has said of one, so far. Every method but use needs its lock.
//
// The first question that git fails to answer is kept in err. From then on nothing is held, and no more is asked.
type repository struct {
	all      *Repositories
	checkout git.Checkout // the main one, if there is one
	history  git.History

	mu     sync.Mutex
	opened bool
	err    error

	refs          map[string]git.Ref
	defaults      []git.Ref
	hasRemote     bool
	hasRemoteRefs bool
	worktrees     []git.Checkout

	notOnDefault graph                  // the commits that the default branch does not reach
	loaded       map[string]bool        // the tips whose commits are in side
	localOnly    map[string]bool        // those of side that no remote reaches or, with no remote, no branch
	ranges       map[string]commitRange // of each tip, in side
	found        map[string]*git.Commit

	defaultHistory defaultHistory
	diffs          map[[2]string][]git.Change
	hunks          map[git.Blobs][]git.Hunk
	mergeResults   map[[2]string]mergeResult
	recent         recent
	settings       map[string][]string
	withDiff       graph
	arrivals       arrivals
}

// use runs work under the repository's lock, and returns why git's answers are incomplete.
func (r *repository) use(work func()) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.opened {
		r.opened = true
		r.open()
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

// open reads the refs, and the commits of the worktrees and the recent branches.
func (r *repository) open() {
	h := r.all.git
	r.refs, r.notOnDefault, r.loaded, r.localOnly, r.ranges = map[string]git.Ref{}, graph{}, map[string]bool{}, map[string]bool{}, map[string]commitRange{}
	r.found, r.diffs, r.hunks = map[string]*git.Commit{}, map[[2]string][]git.Change{}, map[git.Blobs][]git.Hunk{}
	r.mergeResults, r.withDiff = map[[2]string]mergeResult{}, graph{}
	for _, ref := range ask(r, r.history.Refs) {
		r.refs[ref.Name] = ref
		if strings.HasPrefix(ref.Name, remotePrefix) {
			r.hasRemoteRefs = true
		}
	}
	r.hasRemote = r.hasRemoteRefs || h.HasRemote(r.checkout)
	r.defaults = defaultBranches(r.refs, r.history.MainHeadRef)
	r.worktrees = ask(r, func() ([]git.Checkout, error) { return h.Worktrees(r.checkout) })

	var tips []string
	for _, ref := range r.branchesSince(h.Now.Add(-recentBranch)) {
		tips = append(tips, ref.Hash)
	}
	for _, tree := range r.worktrees {
		tips = append(tips, r.refs[localPrefix+tree.Branch].Hash)
	}
	r.load(tips...)
}

// defaultBranches returns those of upstream and origin, else of the only remote. With no remote refs it is the main checkout's branch.
func defaultBranches(refs map[string]git.Ref, mainHead func() string) (defaults []git.Ref) {
	remotes := map[string]bool{}
	for name := range refs {
		if rest, ok := strings.CutPrefix(name, remotePrefix); ok {
			remote, _, _ := strings.Cut(rest, "/")
			remotes[remote] = true
		}
	}
	var names []string
	for _, remote := range slices.Sorted(maps.Keys(remotes)) {
		if remote == "origin" || remote == "upstream" || len(remotes) == 1 {
			prefix := remotePrefix + remote + "/"
			names = append(names, cmp.Or(refs[prefix+"HEAD"].Target, refs[prefix+"main"].Name, refs[prefix+"master"].Name))
		}
	}
	if len(remotes) == 0 {
		names = []string{mainHead()}
	}
	for _, name := range names {
		if ref, ok := refs[name]; ok {
			defaults = append(defaults, ref)
		}
	}
	return defaults
}

// isDefault reports whether a local branch has the name of the default one.
func (r *repository) isDefault(branch string) bool {
	return slices.ContainsFunc(r.defaults, func(ref git.Ref) bool { return branchOf(ref) == branch })
}

// branchOf returns a ref's name without its remote's.
func branchOf(ref git.Ref) string {
	if rest, ok := strings.CutPrefix(ref.Name, remotePrefix); ok {
		_, branch, _ := strings.Cut(rest, "/")
		return branch
	}
	return strings.TrimPrefix(ref.Name, localPrefix)
}

// branchesSince lists, by name, the local branches whose last commit is no older than a time.
func (r *repository) branchesSince(since time.Time) (list []git.Ref) {
	for _, name := range slices.Sorted(maps.Keys(r.refs)) {
		if ref := r.refs[name]; strings.HasPrefix(name, localPrefix) && !ref.At.Before(since) {
			list = append(list, ref)
		}
	}
	return list
}

func (r *repository) defaultTips() (tips []string) {
	for _, ref := range r.defaults {
		tips = append(tips, ref.Hash)
	}
	return tips
}

// load adds the commits of these tips to side.
func (r *repository) load(tips ...string) {
	floor := r.defaultTips()
	var news []string
	for _, tip := range tips {
		if tip != "" && !r.loaded[tip] && r.notOnDefault[tip] == nil && !slices.Contains(floor, tip) {
			r.loaded[tip], news = true, append(news, tip)
		}
	}
	if len(floor) == 0 { // no branch is known to be the default
		floor = []string{"--remotes"}
	}
	commits := ask(r, func() ([]git.Commit, error) { return r.history.Between(news, floor) })
	r.notOnDefault.add(commits)
	news = slices.DeleteFunc(news, func(tip string) bool { return r.notOnDefault[tip] == nil })
	switch {
	case r.hasRemoteRefs:
		commits = ask(r, func() ([]git.Commit, error) { return r.history.Between(news, []string{"--remotes"}) })
	case !r.hasRemote:
		commits = ask(r, func() ([]git.Commit, error) { return r.history.Between(news, []string{"--branches"}) })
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

// find returns the commit whose hash starts so, or nil if git does not have it. It asks at once for all that the sessions show.
func (r *repository) find(hash string) *git.Commit {
	if _, asked := r.found[hash]; asked {
		return r.found[hash]
	}
	wanted := map[string]bool{hash: true}
	for _, f := range r.all.sessions() {
		for _, w := range slices.Concat(f.commits, f.pushes) {
			if _, asked := r.found[w.Hash]; w.Hash != "" && !asked && r.mayHave(w) {
				wanted[w.Hash] = true
			}
		}
	}
	starts := slices.Sorted(maps.Keys(wanted))
	commits := ask(r, func() ([]git.Commit, error) { return r.history.Find(starts) })
	slices.SortFunc(commits, func(a, b git.Commit) int { return strings.Compare(a.Hash, b.Hash) })
	var tips []string
	for _, start := range starts {
		r.found[start] = nil
		i, _ := slices.BinarySearchFunc(commits, start, func(c git.Commit, start string) int { return strings.Compare(c.Hash, start) })
		if i < len(commits) && strings.HasPrefix(commits[i].Hash, start) {
			r.found[start], tips = &commits[i], append(tips, commits[i].Hash)
		}
	}
	r.load(tips...)
	return r.found[hash]
}

// commitOf returns the commit whose hash a transcript shows, or nil if it is not this repository's.
func (r *repository) commitOf(w event.Work) *git.Commit {
	if w.Hash == "" || !r.mayHave(w) {
		return nil
	}
	return r.find(w.Hash)
}

// mayHave reports whether work was done in this repository, or in a folder that no longer tells.
func (r *repository) mayHave(w event.Work) bool {
	made := r.all.repositoryOf(r.all.git.Locate(w.Dir, ""))
	return made == nil || made == r
}

// reflog returns the newest moves of a ref, as a worktree sees it, oldest first.
func (r *repository) reflog(in git.Checkout, ref string) []git.ReflogEntry {
	return ask(r, func() ([]git.ReflogEntry, error) { return r.all.git.History(in).Reflog(ref, maxReflogEntries) })
}

// keepIfTimeout keeps an error that would spoil every later answer too.
func (r *repository) keepIfTimeout(err error) {
	if errors.Is(err, git.ErrTimeout) {
		r.err = err
	}
}
