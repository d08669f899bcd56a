package work

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"sweep/resolve/concurrent"
	"sweep/resolve/git"
)

// maxLineReads is how many of one repository's contested changes are read line by line.
const maxLineReads = 100

// A SharedFile is a file that several unmerged branches change.
type SharedFile struct {
	File      string
	Branches  []*Branch
	SameLines []*Branch // those that are known to change lines which another changes otherwise
	IsRoutine bool      // it is a changelog or a lock file, which every branch changes
}

// SharedFiles finds the files that several of one repository's branches change. Where git did not answer, it goes by their Files.
func (r *Repositories) SharedFiles(branches []*Branch) (contests []SharedFile) {
	claims := map[string][]*Branch{}
	for _, b := range branches {
		for _, file := range b.Files {
			if b.Status != Merged {
				claims[file] = append(claims[file], b)
			}
		}
	}
	for _, file := range slices.Sorted(maps.Keys(claims)) {
		if len(claims[file]) > 1 {
			contests = append(contests, SharedFile{File: file, Branches: claims[file], IsRoutine: isRoutine(file)})
		}
	}
	if len(contests) == 0 {
		return nil
	}
	repo := r.repositoryOf(branches[0].Repository)
	var stakes [][]*branchChange
	_ = repo.use(func() { stakes = repo.narrow(contests, branches) }) // without git, all the claims stand
	repo.readLines(contests, stakes)
	for i := range stakes {
		contests[i].SameLines = onSameLines(stakes[i])
	}
	return slices.DeleteFunc(contests, func(c SharedFile) bool { return len(c.Branches) < 2 })
}

func isRoutine(file string) bool {
	name := strings.ToLower(path.Base(file))
	return strings.HasPrefix(name, "changelog") || strings.HasSuffix(name, ".lock") || strings.Contains(name, "-lock.") || name == "go.sum"
}

// A branchChange is one branch's change to a contested file.
type branchChange struct {
	branch    *Branch
	file      string
	committed git.Change // zero if no commit of the branch changes the file
	isDirty   bool

	from  string // the blob that it starts from; empty if that is unknown
	hunks []git.Hunk
}

// narrow takes out of each contest the changes that have landed and those that a branch only inherited. It returns the others.
func (r *repository) narrow(contests []SharedFile, branches []*Branch) (stakes [][]*branchChange) {
	committed, linesWith := map[*Branch]map[string]git.Change{}, map[string]int{}
	for _, b := range branches {
		committed[b] = map[string]git.Change{}
		for _, change := range b.changes {
			committed[b][change.File] = change
		}
		for _, commit := range b.ownCommits.commits {
			linesWith[commit.Hash]++
		}
	}
	for i, c := range contests {
		var list []*branchChange
		for _, b := range c.Branches {
			_, isDirty := slices.BinarySearch(b.Dirty, c.File)
			s := &branchChange{branch: b, file: c.File, committed: committed[b][c.File], isDirty: isDirty}
			if isDirty || !r.isOnDefault(s) {
				list = append(list, s)
			}
		}
		list = r.withoutInherited(list, linesWith)
		contests[i].Branches = nil
		for _, s := range list {
			contests[i].Branches = append(contests[i].Branches, s.branch)
		}
		stakes = append(stakes, list)
	}
	return stakes
}

// isOnDefault reports whether the default branch was given the same version of the file, as when a part of a stack was squashed.
func (r *repository) isOnDefault(s *branchChange) bool {
	return slices.ContainsFunc(r.defaultHistory.changes[s.file], func(c git.Change) bool { return c.New == s.committed.New && !c.New.Missing() })
}

// withoutInherited drops each stake whose whole change is also a part of another's. Of those that are alike, the shortest branch stays.
func (r *repository) withoutInherited(stakes []*branchChange, linesWith map[string]int) []*branchChange {
	last := map[*branchChange]string{} // the newest commit that changes the file, if other branches have that too
	for _, s := range stakes {
		if own := s.branch.ownCommits; !s.isDirty && len(own.commits) > 0 && linesWith[own.commits[0].Hash] > 1 {
			commits, _ := r.withChanges(own) // if they cannot be read, nothing counts as inherited
			if changes := byFile(commits)[s.file]; len(changes) > 0 {
				last[s] = changes[len(changes)-1].To
			}
		}
	}
	longestFirst := func(a, b *branchChange) int { return cmp.Compare(b.branch.Commits, a.branch.Commits) }
	kept := slices.Clone(stakes)
	for _, s := range slices.SortedStableFunc(slices.Values(stakes), longestFirst) {
		hasItToo := func(other *branchChange) bool { return other != s && other.branch.ownCommits.has[last[s]] }
		if linesWith[last[s]] > 1 && slices.ContainsFunc(kept, hasItToo) {
			kept = slices.DeleteFunc(kept, func(other *branchChange) bool { return other == s })
		}
	}
	return kept
}

// readLines reads the hunks of the stakes, as far as the bound allows. Routine files are not worth it.
func (r *repository) readLines(contests []SharedFile, stakes [][]*branchChange) {
	var wanted []*branchChange
	for i, list := range stakes {
		if len(list) > 1 && !contests[i].IsRoutine && len(wanted)+len(list) <= maxLineReads {
			wanted = append(wanted, list...)
		}
	}
	_ = concurrent.Each(concurrent.Waiting, wanted, func(s *branchChange) { s.read(r.all.git) }) // lines that were not read stay unknown
}

// newFile stands for the blob of a file that does not exist yet.
const newFile = "new"

// read finds where a change starts from, and its hunks. If git does not answer, they stay unknown.
func (s *branchChange) read(h *git.Client) {
	b := s.branch
	switch isCommitted := s.committed.File != ""; {
	case b.Status == Unknown:
	case isCommitted && s.committed.Old.Missing(), b.untracked[s.file]:
		// The whole file is one hunk. Two that are not committed yet are taken to differ.
		s.from, s.hunks = newFile, []git.Hunk{{Added: cmp.Or(s.committed.New.Blob, b.Worktree.Worktree)}}
	case s.isDirty:
		s.from, s.hunks, _ = h.History(b.Worktree).HunksSince(cmp.Or(s.committed.From, b.tip), s.file)
	default:
		hunks, _ := h.History(b.Repository).Hunks([]git.Change{s.committed})
		s.from, s.hunks = s.committed.Old.Blob, hunks[s.committed.Blobs()]
	}
}

// onSameLines lists the branches that start from the same version as another, and have a hunk that touches a different one of that.
func onSameLines(stakes []*branchChange) (branches []*Branch) {
	type run struct {
		git.Hunk
		of *branchChange
	}
	var runs []run
	for _, s := range stakes {
		for _, hunk := range s.hunks {
			runs = append(runs, run{hunk, s})
		}
	}
	slices.SortFunc(runs, func(a, b run) int { return cmp.Or(cmp.Compare(a.of.from, b.of.from), cmp.Compare(a.Line, b.Line)) })
	clashes := map[*branchChange]bool{}
	for i, a := range runs {
		end := a.Line + strings.Count(a.Removed, "\n")
		for _, b := range runs[i+1:] {
			if b.of.from != a.of.from || b.Line > end {
				break
			}
			if a.of != b.of && a.Hunk != b.Hunk {
				clashes[a.of], clashes[b.of] = true, true
			}
		}
	}
	for _, s := range stakes {
		if clashes[s] {
			branches = append(branches, s.branch)
		}
	}
	return branches
}
