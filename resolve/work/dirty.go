package work

import (
	"io/fs"
	"slices"
	"strings"
	"time"

	"sweep/resolve/git"
	"sweep/resolve/host"
)

// checkDirty counts the uncommitted files that are, or may be, the session's.
func (a *auditor) checkDirty(p *place) {
	if p.Unfinished != "" {
		a.miss(p.Checkout, p.Unfinished)
	}
	if len(p.Dirty) == 0 {
		return
	}
	others := slices.DeleteFunc(slices.Clone(a.sessions()), func(f *SessionWork) bool { return f == a.work })
	ours, theirs := a.editsBy([]*SessionWork{a.work}, p.Checkout), a.editsBy(others, p.Checkout)
	counted, miss := 0, a.miss
	for _, f := range p.Dirty {
		key, written := a.host.PathKey(f.Name), a.written(p.Checkout, f.Name)
		isAnothers := !p.disposable && !f.Staged && !f.Deleted && explains(theirs[key], written)
		switch {
		case len(ours[key]) > 0 && isAnothers && a.wasCommitted(p, ours[key][0]):
		case len(ours[key]) > 0:
			counted, miss = counted+1, a.missOwn
		case p.disposable, f.Staged, f.Deleted:
			counted++
		case !isAnothers && !a.isOlder(written):
			counted++
		}
	}
	if counted > 0 {
		miss(p.Checkout, count(counted, "uncommitted file"))
	}
}

// checkHidden looks at what a status leaves out: files that git is told to overlook, and submodules.
func (a *auditor) checkHidden(p *place) {
	index, err := a.git.Index(p.Checkout)
	a.fail(err)
	ours := a.editsBy([]*SessionWork{a.work}, p.Checkout)
	mayBeChanged := func(name string) bool {
		return p.disposable || len(ours[a.host.PathKey(name)]) > 0 || !a.isOlder(a.written(p.Checkout, name))
	}
	if slices.ContainsFunc(index.HiddenFromStatus, mayBeChanged) {
		a.miss(p.Checkout, "git is told to overlook changes to some of its files")
	}
	for _, submodule := range index.Submodules {
		if within := a.enter(submodule); within != nil {
			within.disposable = p.disposable // also where it has a git folder of its own
			a.checkDirty(within)
		}
	}
}

// isOlder reports whether a file was last written before the session began.
func (a *auditor) isOlder(written time.Time) bool {
	return !written.IsZero() && written.Before(a.work.Since)
}

// explains reports whether one of these edits may be the last change to a file.
func explains(edits []Edit, written time.Time) bool {
	return slices.ContainsFunc(edits, func(e Edit) bool { return !e.MayBeNoChange && written.Sub(e.At).Abs() < clockSlack })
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

// MayHaveEdited reports whether a session that was active over this span may have made one of the uncommitted changes of a checkout.
func (r *Repositories) MayHaveEdited(c git.Checkout, from, to time.Time) bool {
	status, _ := r.git.Status(c) // its branch, or its session, reports a failure
	return slices.ContainsFunc(status.Dirty, func(f git.DirtyFile) bool {
		written := r.written(c, f.Name)
		isWithin := !written.Before(from) && written.Before(to.Add(clockSlack))
		return isWithin || written.IsZero()
	})
}
