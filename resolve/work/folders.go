package work

import (
	"cmp"
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	"sweep/resolve/git"
)

// This file finds the conflicts that are about where a file is, and not about its lines.

// newOnDisk lists the files that a branch has added and not committed.
func (b *Branch) newOnDisk() (files []string) {
	for _, f := range b.status.Dirty {
		if f.InHead.Missing() && !f.Deleted {
			files = append(files, f.Name)
		}
	}
	return files
}

// addedAndDeleted lists the files that a branch has added, committed or not, and those that its commits have deleted.
func (b *Branch) addedAndDeleted() (added, deleted []string) {
	added = b.newOnDisk()
	for _, change := range b.net.files {
		if change.Old.Missing() {
			added = append(added, change.File)
		} else if change.New.Missing() {
			deleted = append(deleted, change.File)
		}
	}
	return added, deleted
}

// checkFolders finds the new files that have no place after a merge: the other side has put a file
// where they need a folder, or has moved their whole folder.
func (m *trialMerge) checkFolders(history *defaultHistory) {
	var theyAdded, theyDeleted []string
	weAdded, weDeleted := m.branch.addedAndDeleted()
	if len(weAdded)+len(weDeleted) == 0 { // most branches; this only saves time
		return
	}
	for _, v := range history.addedOrDeletedAfter(m.theirs.From) {
		if v.New.Missing() {
			theyDeleted = append(theyDeleted, v.File)
		} else {
			theyAdded = append(theyAdded, v.File)
		}
	}
	isStillNew := func(file string) bool {
		change, err := m.patch(patchKey{m.theirs, file})
		m.fail(err)
		return change.Old.Missing() && !change.New.Missing()
	}
	wasMoved := func(folder string, in git.Range) bool {
		isMoved, err := m.wasMoved(folder, in)
		m.fail(err)
		return isMoved
	}
	for file, folder := range foldersAmong(weAdded, theyAdded) {
		if isStillNew(folder) {
			m.conflicts = append(m.conflicts, file)
		}
	}
	for file, folder := range foldersAmong(theyAdded, weAdded) {
		if isStillNew(file) {
			m.conflicts = append(m.conflicts, folder)
		}
	}
	for file, folder := range foldersAmong(weAdded, foldersOf(theyDeleted)) {
		if wasMoved(folder, m.theirs) {
			m.conflicts = append(m.conflicts, file)
		}
	}
	for file, folder := range foldersAmong(theyAdded, foldersOf(weDeleted)) {
		if wasMoved(folder, m.ours) && isStillNew(file) {
			m.conflicts = append(m.conflicts, file)
		}
	}
}

// foldersAmong yields each file with each folder above it that is in a list.
func foldersAmong(files, list []string) iter.Seq2[string, string] {
	isListed := map[string]bool{}
	for _, name := range list {
		isListed[name] = true
	}
	return func(yield func(file, folder string) bool) {
		for _, file := range files {
			for folder := path.Dir(path.Clean(file)); folder != "."; folder = path.Dir(folder) {
				if isListed[folder] && !yield(file, folder) {
					return
				}
			}
		}
	}
}

func foldersOf(files []string) (folders []string) {
	for _, file := range files {
		folders = append(folders, path.Dir(file))
	}
	return folders
}

// wasMoved reports whether a folder is gone at the end of a range, and files were renamed out of it.
func (r *repository) wasMoved(folder string, in git.Range) (bool, error) {
	exists, err := r.history.HasFolder(in.To, folder)
	if r.keepIfTimeout(err); exists || err != nil {
		return false, err
	}
	renames, err := r.history.Renames(in)
	r.keepIfTimeout(err)
	for old := range renames {
		if strings.HasPrefix(old, folder+"/") {
			return true, nil
		}
	}
	return false, err
}

// withMovedFolders adds to the shared files those that one branch puts in a folder which another has moved. git stops at each.
func (r *repository) withMovedFolders(shared []SharedFile, branches []*Branch) []SharedFile {
	branches = slices.DeleteFunc(slices.Clone(branches), func(b *Branch) bool { return b.Status == Unknown })
	mayHaveMoved := map[string][]*Branch{} // by each folder
	for _, b := range branches {
		if added, deleted := b.addedAndDeleted(); len(added) > 0 && b.InLocalDefault == "" {
			for _, folder := range slices.Compact(slices.Sorted(slices.Values(foldersOf(deleted)))) {
				mayHaveMoved[folder] = append(mayHaveMoved[folder], b)
			}
		}
	}
	folders := slices.Collect(maps.Keys(mayHaveMoved))
	for _, adder := range branches {
		added, _ := adder.addedAndDeleted()
		for file, folder := range foldersAmong(slices.DeleteFunc(added, adder.isCarriedByDefault), folders) {
			for _, mover := range mayHaveMoved[folder] {
				if isLeft, err := r.isLeftBehind(file, folder, adder, mover); isLeft || err != nil {
					shared = withPair(shared, file, [2]*Branch{adder, mover}, err)
				}
			}
		}
	}
	return shared
}

// isLeftBehind reports whether, since two branches parted, one has added a file to a folder and the other has moved that folder.
func (r *repository) isLeftBehind(file, folder string, adder, mover *Branch) (bool, error) {
	parted := newestShared(adder.ownCommits, mover.ownCommits)
	if parted == mover.tip { // the one has all that the other did
		return false, nil
	}
	if isMoved, err := r.wasMoved(folder, git.Range{From: cmp.Or(parted, mover.net.base), To: mover.tip}); !isMoved {
		return false, err
	}
	change, err := r.changeSince(cmp.Or(parted, adder.net.base), adder, file)
	return change.Old.Missing() && !change.New.Missing(), err
}

// withPair adds two branches to those that share a file. They conflict in it, unless an error left that unknown.
func withPair(shared []SharedFile, file string, pair [2]*Branch, err error) []SharedFile {
	i, isListed := slices.BinarySearchFunc(shared, file, func(f SharedFile, file string) int { return strings.Compare(f.File, file) })
	if !isListed {
		shared = slices.Insert(shared, i, SharedFile{File: file, Compared: true, IsRoutine: isRoutine(file)})
	}
	f := &shared[i]
	for _, b := range pair {
		if !slices.Contains(f.Branches, b) {
			f.Branches = append(f.Branches, b)
		}
	}
	if err != nil {
		f.Compared = false
	} else if !slices.Contains(f.Conflicts, pair) {
		f.Conflicts = append(f.Conflicts, pair)
	}
	return shared
}
