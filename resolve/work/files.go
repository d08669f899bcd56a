package work

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"sweep/resolve/host"
)

// checkFiles proves that each edited file is in a later commit that a remote holds.
func (a *auditor) checkFiles(p *place) {
	if len(p.edits) == 0 {
		return
	}
	var lastCommit time.Time
	for _, w := range a.work.commits {
		if a.git.Locate(w.Dir, "").Worktree == p.Worktree && w.At.After(lastCommit) {
			lastCommit = w.At
		}
	}
	var lost []string
	for _, e := range p.edits {
		switch fate := a.fateOf(p, e); {
		case fate == inSafeCommit:
			a.Files[e.Path] = OnRemote
			a.noteRemote(p.repo)
		case fate == inUnpushedCommit:
			p.ownUnpushed = true
		case e.Pattern:
		case a.isIgnored(p, e):
			a.Files[e.Path] = Unkept
		case e.Undone, e.MayBeNoChange:
		case lastCommit.IsZero() || lastCommit.Before(e.At): // else it committed what it meant to keep
			lost = append(lost, e.Name)
		}
	}
	switch {
	case len(lost) == 0, len(a.Missing)+len(p.unpushed) > 0:
	case len(lost) == 1:
		a.miss(p.Checkout, "no later commit holds its edit of "+lost[0])
	default:
		a.miss(p.Checkout, fmt.Sprintf("no later commit holds its edits of %s and %s", lost[0], count(len(lost)-1, "other file")))
	}
}

func (a *auditor) isIgnored(p *place, e Edit) bool {
	if !a.host.Exists(e.Path) {
		return false
	}
	ignored, err := a.git.Ignored(p.Checkout)
	a.fail(err)
	return a.isAmong(ignored, e.Name)
}

// An editFate is how far an edit has come.
type editFate int

const (
	inNoCommit editFate = iota
	inUnpushedCommit
	inSafeCommit
)

func (a *auditor) wasCommitted(p *place, e Edit) bool { return a.fateOf(p, e) != inNoCommit }

func (a *auditor) fateOf(p *place, e Edit) (fate editFate) {
	const maxTried = 5 // of the commits that no remote reaches
	a.fail(p.repo.use(func() {
		commits := a.laterCommits(p, e)
		tried := commits[:min(len(commits), maxTried)]
		switch {
		case slices.ContainsFunc(commits, p.repo.reachableFromRemote), slices.ContainsFunc(tried, func(hash string) bool { return a.isCommitSafe(p.repo, hash) }):
			fate = inSafeCommit
		case len(commits) > 0:
			fate = inUnpushedCommit
			p.unpushed[commits[len(commits)-1]] = true
		}
	}))
	return fate
}

// laterCommits lists the commits that changed a file after it was edited: on a local branch, or of the session's own.
// A pattern stands for all in its folder.
func (a *auditor) laterCommits(p *place, e Edit) (hashes []string) {
	byFile, err := p.repo.localChanges(a.work)
	a.fail(err)
	key := a.host.PathKey(e.Name)
	changes := slices.Clip(byFile[key])
	if e.Pattern {
		folder := folderOfPattern(key)
		for file, more := range byFile {
			if strings.HasPrefix(file, folder) {
				changes = append(changes, more...)
			}
		}
	}
	isLater := func(c recentChange) bool {
		onlyUntracks := c.New.Missing() && a.host.Exists(host.Join(p.Worktree, c.File))
		return !c.at.Before(e.At.Truncate(time.Second)) && !onlyUntracks
	}
	if !e.MayBeNoChange && !slices.ContainsFunc(changes, isLater) {
		changes = a.ownChanges(p, key)
	}
	for _, c := range changes {
		if isLater(c) {
			hashes = append(hashes, c.To)
		}
	}
	return hashes
}

// ownChanges lists what the session's commits did to a file, as far as a remote holds them. They need be on no branch any more.
func (a *auditor) ownChanges(p *place, key string) []recentChange {
	if p.ownChanges != nil {
		return p.ownChanges[key]
	}
	p.ownChanges = map[string][]recentChange{}
	for _, w := range a.work.commits {
		c := p.repo.commitOf(w)
		if c == nil || !a.isCommitSafe(p.repo, c.Hash) {
			continue
		}
		for _, change := range p.repo.changesOf(c.Hash) {
			file := a.host.PathKey(change.File)
			p.ownChanges[file] = append(p.ownChanges[file], recentChange{change, c.At})
		}
	}
	return p.ownChanges[key]
}

// folderOfPattern returns the folder, with its slash, in which all that a pattern matches lies.
func folderOfPattern(pattern string) string {
	fixed := pattern[:strings.IndexAny(pattern+"*", "*?{$")]
	return fixed[:strings.LastIndex(fixed, "/")+1]
}
