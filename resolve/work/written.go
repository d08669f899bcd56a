package work

import (
	"io/fs"
	"slices"
	"strings"
	"time"

	"sweep/resolve/git"
	"sweep/resolve/host"
)

// This file tells who may have changed an uncommitted file, by when it was written.

// A sessionEdit is an edit, and the session that made it.
type sessionEdit struct {
	Edit
	by *SessionWork
}

// isAnothers reports whether another session's edit is what last changed a file.
func (r *Repositories) isAnothers(s *SessionWork, c git.Checkout, f git.DirtyFile) bool {
	byFile := r.editors.Get(c.Worktree, func() map[string][]sessionEdit {
		byFile := map[string][]sessionEdit{}
		for _, other := range r.sessions() {
			for _, e := range other.editsByCheckout[c] {
				byFile[r.host.PathKey(e.Name)] = append(byFile[r.host.PathKey(e.Name)], sessionEdit{e, other})
			}
		}
		return byFile
	})
	written := r.written(c, f.Name)
	return slices.ContainsFunc(byFile[r.host.PathKey(f.Name)], func(e sessionEdit) bool {
		return e.by != s && !e.MayBeNoChange && written.Sub(e.At).Abs() < clockSlack
	})
}

// scriptChanges finds the uncommitted files that were written while the session was at work, with no edit to show for it.
func (in *inspection) scriptChanges(known []Change) (changes []Change) {
	for _, c := range in.session.checkouts {
		isKnown, status := uncommittedIn(known, c), in.heads[c]
		for _, f := range status.Dirty {
			written := in.changedAt(c, f)
			if isKnown[f.Name] || !in.session.wasActiveAt(written) || in.isAnothers(in.session, c, f) {
				continue
			}
			change := Change{Where: Uncommitted, Evidence: ByTime, At: written, Repo: c.Repo, Worktree: c.Worktree, File: f.Name, Branch: status.Branch}
			repo := in.repositoryOf(c)
			in.fail(repo.use(func() { change.OnDefault = repo.isDefault(change.Branch) }))
			changes = append(changes, change)
		}
	}
	return changes
}

// uncommittedIn names the files of those changes that are uncommitted in a checkout.
func uncommittedIn(changes []Change, c git.Checkout) map[string]bool {
	files := map[string]bool{}
	for _, change := range changes {
		if change.Where == Uncommitted && change.Worktree == c.Worktree {
			files[change.File] = true
		}
	}
	return files
}

// changedAt returns when an uncommitted file was written. For a deleted one, that is when its folder last changed.
func (r *Repositories) changedAt(c git.Checkout, f git.DirtyFile) time.Time {
	if f.Deleted {
		return r.host.Modified(host.Parent(host.Join(c.Worktree, f.Name)))
	}
	return r.written(c, f.Name)
}

// written returns when a file of a checkout last changed, or zero.
// A repository within it goes by its HEAD, or by its newest file if it is untracked.
func (r *Repositories) written(c git.Checkout, name string) (newest time.Time) {
	file := host.Join(c.Worktree, name)
	info, err := fs.Lstat(r.host.Files, file)
	switch {
	case err != nil:
		return time.Time{}
	case !info.IsDir():
		return info.ModTime()
	case !strings.HasSuffix(name, "/"):
		return r.git.HeadModifiedAt(r.git.Locate(file, ""))
	}
	isWhole := r.walk(file, func(_ string, info fs.FileInfo) error {
		if info.Name() == ".git" && info.IsDir() {
			return fs.SkipDir
		}
		if info.ModTime().After(newest) {
			newest = info.ModTime()
		}
		return nil
	})
	if !isWhole {
		return time.Time{}
	}
	return newest
}

// MayHaveEdited reports whether a session that was active over this period may have made one of the uncommitted changes of a checkout.
func (r *Repositories) MayHaveEdited(c git.Checkout, from, to time.Time) bool {
	status, _ := r.git.Status(c) // its branch, or its session, reports a failure
	return slices.ContainsFunc(status.Dirty, func(f git.DirtyFile) bool {
		written := r.written(c, f.Name)
		isWithin := !written.Before(from) && written.Before(to.Add(clockSlack))
		return isWithin || written.IsZero()
	})
}
