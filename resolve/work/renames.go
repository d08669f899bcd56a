package work

import (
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
