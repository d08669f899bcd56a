// Package landed asks git whether a session's work is on a remote, whoever committed it.
package landed

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"sweep/digest"
	"sweep/resolve/internal/host"
)

// Work is what a session and its subagents did to files and repositories.
type Work struct {
	Since    time.Time // when the session began
	Done     []digest.Work
	Edits    []digest.Edit // newest first
	Branches []string
	RanIn    []string // folders in which it ran commands whose effect is unknown
	// Trials are commits in temporary folders that are gone. One matters only if a branch still holds it.
	Trials []digest.Work
}

// An Audit is git's answer. Its zero value proves nothing.
type Audit struct {
	Complete bool     // git answered every question
	Missing  []string // the proofs that do not hold, in words that quote no conversation
	Loose    string   // the first of those that concerns the session's own files or commits
	Failure  string   // why git did not answer
	// Files says what became of each edited file, by its path.
	Files map[string]Fate
}

// Proven reports whether all of the work is known to be on a remote.
func (a Audit) Proven() bool { return a.Complete && len(a.Missing) == 0 }

// A Fate is what became of an edited file.
type Fate int

// The fates.
const (
	Unproven Fate = iota
	OnRemote
	Unkept // it lies outside every repository, or git ignores it
)

// clockSlack allows for a commit being older than the record of the call that made it.
const clockSlack = 10 * time.Minute

// A place is one checkout, and the session's work in it.
type place struct {
	host.Checkout
	edits  []edit // the newest of each file
	pushes []digest.Work
	repo   *repository
}

// An edit is a change to a file, named as git names it.
type edit struct {
	digest.Edit
	name string
}

type auditor struct {
	*host.Host
	Audit
	work   Work
	own    host.Checkout
	places []*place
}

// Check audits a session's work in its own checkout and in every other that it touched.
// Once the answer is no, it asks git for more only if the session's own loose ends are wanted.
func Check(h *host.Host, own host.Checkout, work Work, wantLoose bool) Audit {
	a := &auditor{Host: h, work: work, own: own, Audit: Audit{Files: map[string]Fate{}}}
	a.gather()
	for _, p := range a.places {
		a.checkStatus(p)
	}
	if a.Failure != "" || len(a.Missing) > 0 && (!wantLoose || a.Loose != "") {
		return a.Audit
	}
	for _, p := range a.places {
		if err := a.checkPlace(p); err != nil {
			a.Failure = err.Error()
			return a.Audit
		}
	}
	a.checkCommits()
	a.Complete = true
	return a.Audit
}

// miss notes a proof that does not hold. p may be nil.
func (a *auditor) miss(p *place, isOwnWork bool, format string, args ...any) {
	why := fmt.Sprintf(format, args...)
	if p != nil && p.Worktree != a.own.Worktree {
		why += " in " + p.Worktree
	}
	if !slices.Contains(a.Missing, why) {
		a.Missing = append(a.Missing, why)
	}
	if isOwnWork {
		a.Loose = cmp.Or(a.Loose, why)
	}
}

// placeOf returns the place of a checkout, or nil if that is not on disk.
func (a *auditor) placeOf(c host.Checkout) *place {
	if !c.Real() {
		return nil
	}
	if i := slices.IndexFunc(a.places, func(p *place) bool { return p.Worktree == c.Worktree }); i >= 0 {
		return a.places[i]
	}
	a.places = append(a.places, &place{Checkout: c})
	return a.places[len(a.places)-1]
}

// gather sorts the work by checkout.
func (a *auditor) gather() {
	a.placeOf(a.own)
	for _, dir := range a.work.RanIn {
		a.placeOf(a.Locate(dir, ""))
	}
	var removed []string // folders that it committed in, and that are gone
	for _, w := range a.work.Done {
		if w.Kind != digest.Commit && w.Kind != digest.Push {
			continue
		}
		c := a.Locate(w.Dir, "")
		if c.Gone && !slices.Contains(removed, c.Worktree) {
			removed = append(removed, c.Worktree)
		}
		if p := a.placeOf(c); p != nil && w.Kind == digest.Push {
			p.pushes = append(p.pushes, w)
		}
	}
	isCertain := map[string]bool{} // of the files seen so far
	for _, e := range a.work.Edits {
		if certain, seen := isCertain[e.Path]; certain || seen && e.Doubtful {
			continue
		}
		isCertain[e.Path] = !e.Doubtful
		a.placeEdit(e, removed)
	}
}

func (a *auditor) placeEdit(e digest.Edit, removed []string) {
	holder := a.Holder(e.Path)
	inRemoved := slices.ContainsFunc(removed, func(dir string) bool {
		_, ok := a.Rel(dir, e.Path)
		return ok
	})
	switch name, _ := a.Rel(holder.Worktree, e.Path); {
	case !host.IsAbs(e.Path):
		a.miss(nil, false, "it changed files in a folder that its transcript does not name")
	case inRemoved || a.InRemovedWorktree(e.Path): // only its commits are left to prove
	case holder.Real() && !strings.HasPrefix(name, ".git/"):
		p := a.placeOf(holder)
		p.edits = append(p.edits, edit{e, name})
	case !e.Undone && !e.Doubtful:
		a.Files[e.Path] = Unkept
	}
}

func (a *auditor) checkStatus(p *place) {
	status := a.Inspect(p.Checkout)
	if status.Failure != "" {
		a.Failure = status.Failure
		return
	}
	if status.Uncommitted > 0 {
		changed := map[string]bool{}
		for _, name := range a.Uncommitted(p.Checkout) {
			changed[a.Key(name)] = true
		}
		isOwn := slices.ContainsFunc(p.edits, func(e edit) bool { return withinAny(a.Key(e.name), changed) })
		a.miss(p, isOwn, "%s", count(status.Uncommitted, "uncommitted file"))
	}
	if status.Caveat != "" && status.Caveat != host.Detached {
		a.miss(p, false, "%s", status.Caveat)
	}
	if hasRemote, _ := a.Remotes(p.Checkout); !hasRemote {
		a.miss(p, false, "the repository has no remote")
	}
}

// withinAny reports whether a relative path, or a folder above it, is in the set.
func withinAny(name string, set map[string]bool) bool {
	for ; name != "." && name != "/" && name != ""; name = path.Dir(name) {
		if set[name] {
			return true
		}
	}
	return false
}

// checkPlace looks at a checkout's history for stashes, unpushed commits and the edited files.
func (a *auditor) checkPlace(p *place) error {
	var names, hashes []string
	for _, e := range p.edits {
		names = append(names, e.name)
	}
	for _, w := range a.work.Done {
		if w.Hash != "" {
			hashes = append(hashes, w.Hash)
		}
	}
	tracked, caveat, err := a.Tracked(p.Checkout, names)
	if err != nil {
		return err
	}
	if caveat != "" {
		a.miss(p, false, "%s", caveat)
	}
	history, err := a.History(p.Checkout, a.work.Since.Add(-clockSlack), hashes)
	if err != nil {
		return err
	}
	if _, trackAll := a.Remotes(p.Checkout); !trackAll {
		believePushes(&history, p.pushes, a.work.Done)
	}
	p.repo = newRepository(history)
	if !history.Stashed.IsZero() && !history.Stashed.Before(a.work.Since.Truncate(time.Second)) {
		a.miss(p, len(p.edits) > 0, "a stash made since it began")
	}
	a.checkUnpushed(p)
	a.checkFiles(p, tracked)
	return nil
}

// checkUnpushed counts the commits that are on no remote, and that are or may be the session's.
func (a *auditor) checkUnpushed(p *place) {
	r := p.repo
	tips := []string{r.Head}
	for _, branch := range a.work.Branches {
		tips = append(tips, r.Tips[branch])
	}
	nearby, kept := r.ancestry(tips), r.ancestry(append(slices.Collect(maps.Values(r.Tips)), r.Head))
	made := slices.Concat(a.work.Done, a.work.Trials)
	unpushed, isOwnWork := 0, false
	for _, c := range r.Local {
		isOwn := slices.ContainsFunc(made, func(w digest.Work) bool { return isSameCommit(w, c) }) ||
			slices.ContainsFunc(p.edits, func(e edit) bool { return c.Files[a.Key(e.name)] != "" && isAfter(c, e.At) })
		if kept[c.Hash] && (isOwn || nearby[c.Hash]) && !r.replaced[c.Hash] {
			unpushed, isOwnWork = unpushed+1, isOwnWork || isOwn
		}
	}
	if unpushed > 0 {
		a.miss(p, isOwnWork, "%s", count(unpushed, "unpushed commit"))
	}
}

func (a *auditor) checkFiles(p *place, tracked map[string]bool) {
	var lastCommit time.Time
	for _, w := range a.work.Done {
		if w.Kind == digest.Commit && a.Locate(w.Dir, "").Worktree == p.Worktree && w.At.After(lastCommit) {
			lastCommit = w.At
		}
	}
	lost, ignored := 0, 0
	for _, e := range p.edits {
		isTracked := tracked[a.Key(e.name)]
		switch {
		case p.repo.holds(a.Key(e.name), e.Pattern, e.At):
			a.Files[e.Path] = OnRemote
		case e.Doubtful && (e.Pattern || isTracked):
		case !isTracked && a.Exists(e.Path) && len(a.Uncommitted(p.Checkout)) == 0: // a clean status hides only what git ignores
			a.Files[e.Path] = Unkept
			ignored++
		case e.Undone || e.Doubtful:
		case lastCommit.IsZero() || lastCommit.Before(e.At): // else it committed what it meant to keep
			lost++
		}
	}
	if ignored > 0 && host.IsLinked(p.Checkout) {
		a.miss(p, false, "%s that git ignores would go with the worktree", count(ignored, "edited file"))
	}
	if lost > 0 && len(a.Missing) == 0 {
		a.miss(p, false, "no later commit on a remote holds %d of the files that it edited", lost)
	}
}

// checkCommits accounts for each commit that the transcript shows: by hash first, so that a subject cannot take another's match.
func (a *auditor) checkCommits() {
	commits := slices.DeleteFunc(slices.Clone(a.work.Done), func(w digest.Work) bool { return w.Kind != digest.Commit })
	for _, accounts := range []func(*repository, digest.Work) bool{(*repository).hasHash, (*repository).hasSubject} {
		commits = slices.DeleteFunc(commits, func(w digest.Work) bool {
			made := a.Locate(w.Dir, "")
			return slices.ContainsFunc(a.places, func(p *place) bool { return (!made.Real() || made.Repo == p.Repo) && accounts(p.repo, w) })
		})
	}
	if len(commits) > 0 && a.Loose == "" {
		a.miss(nil, false, "no inspected repository has %d of its commits on a remote", len(commits))
	}
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
