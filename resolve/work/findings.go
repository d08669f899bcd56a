package work

import (
	"cmp"
	"slices"
	"time"

	"sweep/resolve/git"
	"sweep/resolve/host"
)

// Findings are what git shows of one session's work. The zero value proves nothing.
type Findings struct {
	Extent  Extent
	Changes []Change  // oldest first
	Unsaved []Unsaved // for each checkout in which it worked
	Failure string    // why git did not answer; then Unsaved is empty
}

// An Extent is how much git has answered.
type Extent int

// The extents.
const (
	NotInspected    Extent = iota
	WorkLocated            // by Inspect
	HiddenFilesSeen        // by InspectHidden too
)

// A Change is one commit of a session, or its edits of one file that went the same way, and where that is now.
type Change struct {
	Where    Location
	Evidence Evidence
	Edit     *Edit     // the newest of the edits; nil for a commit, and for a file that a script changed
	At       time.Time // when it was made, or committed

	Repo, Worktree string
	File           string // relative to the worktree; empty for a commit
	Branch         string // the one that it was made on or moved to, as far as that is known
	OnDefault      bool

	Hash, Subject string // of the commit that has it, or had it last
	Merge         Merge  // zero unless it is merged
	IsMerge       bool   // that commit only merges one branch into another
	NoRemote      bool   // its repository has none
}

// IsCommit reports whether a change is a commit that the transcript shows.
func (c Change) IsCommit() bool { return c.File == "" }

// An inspection gathers the findings on one session.
type inspection struct {
	*Repositories
	session *SessionWork
	heads   map[git.Checkout]git.Status // of its checkouts that git answered for
	err     error
}

func (in *inspection) fail(err error) { in.err = cmp.Or(in.err, err) }

// Inspect locates a session's work, and counts what else exists only in its checkouts. The session must have been added.
func (r *Repositories) Inspect(s *SessionWork) Findings {
	in := r.newInspection(s, s.checkouts)
	changes := slices.Concat(in.commitChanges(), in.editsOutsideCheckouts())
	for _, c := range s.checkouts {
		changes = append(changes, in.editChanges(c)...)
	}
	changes = append(changes, in.scriptChanges(changes)...)
	slices.SortStableFunc(changes, func(a, b Change) int { return a.At.Compare(b.At) })
	return in.finish(Findings{Extent: WorkLocated, Changes: changes, Unsaved: in.unsaved(changes)})
}

func (r *Repositories) newInspection(s *SessionWork, checkouts []git.Checkout) *inspection {
	in := &inspection{Repositories: r, session: s, heads: map[git.Checkout]git.Status{}}
	for _, c := range checkouts {
		in.readStatus(c)
	}
	return in
}

func (in *inspection) readStatus(c git.Checkout) {
	status, err := in.git.Status(c)
	if in.fail(err); err == nil {
		in.heads[c] = status
	}
}

// finish takes back the counts if git has failed, for what seems to be unsaved then need not be.
func (in *inspection) finish(f Findings) Findings {
	if in.err != nil {
		return Findings{Changes: f.Changes, Failure: in.err.Error()}
	}
	return f
}

// editsOutsideCheckouts locates the edits that git knows nothing of. A worktree that was removed needs only its commits.
func (in *inspection) editsOutsideCheckouts() (changes []Change) {
	isSeen := map[string]bool{}
	for _, e := range in.session.FileEdits {
		change := Change{Where: Outside, Evidence: ByTranscript, Edit: &e, At: e.At, Repo: e.In.Repo, Worktree: e.In.Worktree, File: e.Name}
		switch {
		case isSeen[e.Path], e.isInCheckout():
			continue
		case !host.IsAbs(e.Path): // only the shell knew its folder
			change.Where = Unknown
		case e.In.Gone, e.Undone, e.MayBeNoChange:
			continue
		}
		isSeen[e.Path], changes = true, append(changes, change)
	}
	return changes
}
