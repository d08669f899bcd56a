package work

import (
	"slices"
	"strings"
	"time"

	"sweep/digest/event"
	"sweep/resolve/git"
	"sweep/resolve/host"
)

// Activity is what a session and its subagents did to files and repositories.
type Activity struct {
	Since    time.Time    // when the session began
	Done     []event.Work // oldest first
	Edits    []event.Edit // newest first
	Branches []string     // those that it made, committed on or rewrote
	RanIn    []string     // folders in which a command of its was not read-only
	// TempDirCommits are commits in temporary folders that are gone. One matters only if a branch still contains it.
	TempDirCommits []event.Work
	Discards       []event.Discard
}

// A SessionWork is a session's work, placed in its checkouts.
type SessionWork struct {
	Activity
	Own       git.Checkout
	FileEdits []Edit // newest first

	host *host.Host
	git  *git.Client
	// checkouts are those on disk that must contain its work: its own linked worktree, and each in which a call of its was not read-only.
	checkouts       []git.Checkout
	commits, pushes []event.Work
}

// An Edit is a change to a file, and where that lies.
type Edit struct {
	*event.Edit
	In   *git.Checkout // zero if the file is in no known checkout
	Name string        // relative to that, or else the whole path
}

type fileInCheckout struct {
	in   *git.Checkout
	name string
}

// NewSessionWork finds the checkout of each edit. It runs no program.
func NewSessionWork(g *git.Client, own git.Checkout, work Activity) *SessionWork {
	f := &SessionWork{Activity: work, Own: own, FileEdits: make([]Edit, len(work.Edits)), host: g.Host, git: g}
	// A worktree that is gone comes first, or its files would pass for those of the repository around it.
	removed := slices.DeleteFunc(append(f.committedIn(), own), func(c git.Checkout) bool { return !c.Gone })
	sites := map[string]fileInCheckout{}
	for i := range work.Edits {
		e := &work.Edits[i]
		if sites[e.Path].in == nil {
			sites[e.Path] = f.locateFile(e, removed)
		}
		f.FileEdits[i] = Edit{e, sites[e.Path].in, sites[e.Path].name}
	}
	f.checkouts, f.commits, f.pushes = f.findCheckouts(), f.doneOf(event.Commit), f.doneOf(event.Push)
	return f
}

func (f *SessionWork) locateFile(e *event.Edit, removed []git.Checkout) fileInCheckout {
	file := f.host.RealEntry(e.Path) // a command may have made or removed a link
	if !e.ByShell {
		file = f.host.RealPath(file) // an edit tool writes through one
	}
	candidates := slices.Clone(removed)
	if c, ok := f.git.RemovedWorktree(file); ok {
		candidates = append(candidates, c)
	}
	for _, c := range append(candidates, f.git.CheckoutOfFile(file), f.Own) {
		if name, ok := f.host.Rel(c.Worktree, file); ok {
			return fileInCheckout{&c, name}
		}
	}
	return fileInCheckout{&git.Checkout{}, e.Path}
}

// committedIn lists the checkouts in which the session committed or pushed, whether or not they still exist.
func (f *SessionWork) committedIn() (list []git.Checkout) {
	for _, w := range f.Done {
		if w.Kind != event.Commit && w.Kind != event.Push {
			continue
		}
		if c := f.git.Locate(w.Dir, ""); !slices.Contains(list, c) {
			list = append(list, c)
		}
	}
	return list
}

func (f *SessionWork) findCheckouts() (list []git.Checkout) {
	var add func(c git.Checkout)
	add = func(c git.Checkout) {
		if !c.OnDisk() || slices.Contains(list, c) {
			return
		}
		list = append(list, c)
		if above, ok := f.git.Superproject(c); ok {
			add(above)
		}
	}
	if git.IsLinked(f.Own) {
		add(f.Own)
	}
	for _, c := range f.committedIn() {
		add(c)
	}
	for _, dir := range f.RanIn {
		add(f.git.Locate(dir, ""))
	}
	for _, e := range f.FileEdits {
		add(*e.In)
	}
	return list
}

// editsIn returns the newest edit of each file of a checkout. One that may have changed nothing hides no older one.
func (f *SessionWork) editsIn(c git.Checkout) (edits []Edit) {
	isCertain := map[string]bool{} // of the files seen so far
	for _, e := range f.FileEdits {
		certain, seen := isCertain[e.Name]
		switch {
		case certain, e.In.Worktree != c.Worktree, strings.HasPrefix(e.Name, ".git/"):
		case !seen || !e.MayBeNoChange:
			isCertain[e.Name], edits = !e.MayBeNoChange, append(edits, e)
		}
	}
	return edits
}

func (f *SessionWork) doneOf(kind event.WorkKind) []event.Work {
	return slices.DeleteFunc(slices.Clone(f.Done), func(w event.Work) bool { return w.Kind != kind })
}

// editsBy lists the edits of some sessions in a checkout, by the key of each file.
func (r *Repositories) editsBy(footprints []*SessionWork, c git.Checkout) map[string][]Edit {
	edits := map[string][]Edit{}
	for _, f := range footprints {
		for _, e := range f.editsIn(c) {
			key := r.host.PathKey(e.Name)
			edits[key] = append(edits[key], e)
		}
	}
	return edits
}
