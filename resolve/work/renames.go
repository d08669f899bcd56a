package work

import (
	"cmp"
	"slices"

	"sweep/resolve/git"
)

// This file follows a file through a rename, as git's merge does.

// followRename turns the committed deletion of a file that was renamed into its change under the new name.
func (r *repository) followRename(change git.Change) (git.Change, error) {
	if !change.New.Missing() || change.To == "" {
		return change, nil
	}
	renames, err := r.history.Renames(change.Range)
	r.keepIfTimeout(err)
	if renamed, ok := renames[change.File]; ok {
		return r.withHunks(renamed)
	}
	return change, err
}

// findRenamedFiles notes which of a branch's files the default branch has renamed since the two parted.
func (r *repository) findRenamedFiles(b *Branch) {
	history, err := r.targetOf(b)
	if err != nil {
		return
	}
	b.OldNames = map[string]string{}
	for _, file := range b.Files {
		if versions := history.versionsAfter(b.net.base, file); len(versions) == 0 || !versions[len(versions)-1].New.Missing() {
			continue
		}
		renames, err := r.history.Renames(git.Range{From: b.net.base, To: history.tip})
		if r.keepIfTimeout(err); err != nil {
			b.WhyNotCompared = cmp.Or(b.WhyNotCompared, err.Error())
		}
		if renamed, ok := renames[file]; ok && !slices.Contains(b.Files, renamed.File) {
			b.OldNames[renamed.File] = file
		}
	}
}

// nameOf returns the name under which a branch has a file of the default branch.
func (b *Branch) nameOf(file string) string { return cmp.Or(b.OldNames[file], file) }
