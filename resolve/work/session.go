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
	Since, Until   time.Time    // when the session began, and was last active
	Done           []event.Work // oldest first
	Edits          []event.Edit // newest first
	Branches       []string     // those that it made, committed on or rewrote
	RejectedPushes []string     // the branches to which a remote refused a push
	RanIn          []string     // folders in which a command of its was not read-only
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
	editsByCheckout map[git.Checkout][]Edit // for those on disk; newest first
}

// An Edit is a change to a file, and where that lies.
type Edit struct {
	*event.Edit
	In   *git.Checkout // zero if the file is in no known checkout
	Name string        // relative to that, or else the whole path
}

// isInCheckout reports whether git could keep an edited file.
func (e Edit) isInCheckout() bool { return e.In.OnDisk() && !strings.HasPrefix(e.Name, ".git/") }

// fileOrFolder returns an edit's file or, for a pattern, the folder in which all that it matches lies. That ends in a slash, or is empty for the top.
func (e Edit) fileOrFolder() string {
	if !e.Pattern {
		return e.Name
	}
	fixed := e.Name[:strings.IndexAny(e.Name+"*", "*?{$")]
	return fixed[:strings.LastIndex(fixed, "/")+1]
}

type fileInCheckout struct {
	in   *git.Checkout
	name string
}

// NewSessionWork finds the checkout of each edit. It runs no program.
func NewSessionWork(g *git.Client, own git.Checkout, work Activity) *SessionWork {
	s := &SessionWork{Activity: work, Own: own, FileEdits: make([]Edit, len(work.Edits)), host: g.Host, git: g}
	s.editsByCheckout = map[git.Checkout][]Edit{}
	// A worktree that is gone comes first, or its files would pass for those of the repository around it.
	removed := slices.DeleteFunc(append(s.committedIn(), own), func(c git.Checkout) bool { return !c.Gone })
	sites := map[string]fileInCheckout{}
	for i := range work.Edits {
		e := &work.Edits[i]
		if sites[e.Path].in == nil {
			sites[e.Path] = s.locateFile(e, removed)
		}
		edit := Edit{e, sites[e.Path].in, sites[e.Path].name}
		if s.FileEdits[i] = edit; edit.isInCheckout() {
			s.editsByCheckout[*edit.In] = append(s.editsByCheckout[*edit.In], edit)
		}
	}
	s.checkouts, s.commits, s.pushes = s.findCheckouts(), s.doneOf(event.Commit), s.doneOf(event.Push)
	return s
}

func (s *SessionWork) locateFile(e *event.Edit, removed []git.Checkout) fileInCheckout {
	file := s.host.RealEntry(e.Path) // a command may have made or removed a link
	if !e.ByShell {
		file = s.host.RealPath(file) // an edit tool writes through one
	}
	candidates := slices.Clone(removed)
	if c, ok := s.git.RemovedWorktree(file); ok {
		candidates = append(candidates, c)
	}
	for _, c := range append(candidates, s.git.CheckoutOfFile(file), s.Own) {
		if name, ok := s.host.Rel(c.Worktree, file); ok {
			return fileInCheckout{&c, name}
		}
	}
	return fileInCheckout{&git.Checkout{}, e.Path}
}

// committedIn lists the checkouts in which the session committed or pushed, whether or not they still exist.
func (s *SessionWork) committedIn() (list []git.Checkout) {
	for _, w := range s.Done {
		if w.Kind != event.Commit && w.Kind != event.Push {
			continue
		}
		if c := s.git.Locate(w.Dir, ""); !slices.Contains(list, c) {
			list = append(list, c)
		}
	}
	return list
}

func (s *SessionWork) findCheckouts() (list []git.Checkout) {
	var add func(c git.Checkout)
	add = func(c git.Checkout) {
		if !c.OnDisk() || slices.Contains(list, c) {
			return
		}
		list = append(list, c)
		if above, ok := s.git.Superproject(c); ok {
			add(above)
		}
	}
	if git.IsLinked(s.Own) {
		add(s.Own)
	}
	for _, c := range s.committedIn() {
		add(c)
	}
	for _, dir := range s.RanIn {
		add(s.git.Locate(dir, ""))
	}
	for _, e := range s.FileEdits {
		add(*e.In)
	}
	return list
}

func (s *SessionWork) doneOf(kind event.WorkKind) []event.Work {
	return slices.DeleteFunc(slices.Clone(s.Done), func(w event.Work) bool { return w.Kind != kind })
}

// didReset reports whether a call of the session may have made the reset or the rebase that a reflog has at this time.
func (s *SessionWork) didReset(at time.Time) bool {
	return slices.ContainsFunc(s.Discards, func(d event.Discard) bool {
		return d.Kind == event.Reset && !at.Before(d.At.Add(-host.ClockSlack)) && at.Before(d.At.Add(clockSlack))
	})
}

// deletedBranch reports whether the session deleted a branch by force, at a time or later.
func (s *SessionWork) deletedBranch(branch string, since time.Time) bool {
	return slices.ContainsFunc(s.Discards, func(d event.Discard) bool {
		return d.Kind == event.DeletedBranch && d.What == branch && !d.At.Before(since)
	})
}

// RemovedOwnWorktree reports whether the session's folder is gone because the session removed it.
func (s *SessionWork) RemovedOwnWorktree() bool {
	return slices.ContainsFunc(s.Discards, func(d event.Discard) bool {
		_, within := s.host.Rel(s.host.RealPath(d.What), s.Own.Worktree+"/x")
		return d.Kind == event.RemovedWorktree && within
	})
}

// wasActiveAt reports whether a time lies within the session's life. A command can end a little after its last record.
func (s *SessionWork) wasActiveAt(t time.Time) bool {
	return !t.Before(s.Since.Truncate(time.Second)) && t.Before(s.Until.Add(time.Minute))
}
