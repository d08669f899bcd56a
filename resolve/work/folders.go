package work

import (
	"iter"
	"path"
	"strings"
	"sweep/resolve/git"
)

// This file finds the conflicts that are about where a file is, and not about its lines.

// added lists the files that the branch has added: only the uncommitted ones, or all.
func (m *trialMerge) added(onlyUncommitted bool) (files []string) {
	for _, f := range m.branch.status.Dirty {
		if f.InHead.Missing() && !f.Deleted {
			files = append(files, f.Name)
		}
	}
	for _, change := range m.branch.net.files {
		if change.Old.Missing() && !onlyUncommitted {
			files = append(files, change.File)
		}
	}
	return files
}

// checkFolders finds the new files that have no place after a merge: the other side has put a file
// where they need a folder, or has moved their whole folder.
func (m *trialMerge) checkFolders(history *defaultHistory) {
	var weDeleted, theyAdded, theyDeleted []string
	for _, change := range m.branch.net.files {
		if change.New.Missing() {
			weDeleted = append(weDeleted, change.File)
		}
	}
	weAdded := m.added(false)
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
		if m.wasMoved(folder, m.theirs) {
			m.conflicts = append(m.conflicts, file)
		}
	}
	for file, folder := range foldersAmong(theyAdded, foldersOf(weDeleted)) {
		if m.wasMoved(folder, m.ours) && isStillNew(file) {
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
func (m *trialMerge) wasMoved(folder string, in git.Range) bool {
	exists, err := m.history.HasFolder(in.To, folder)
	if m.fail(err); exists || err != nil {
		return false
	}
	renames, err := m.history.Renames(in)
	m.fail(err)
	for old := range renames {
		if strings.HasPrefix(old, folder+"/") {
			return true
		}
	}
	return false
}
