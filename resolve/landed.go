package resolve

import (
	"sweep/resolve/internal/landed"
)

type (
	// Work is what a session and its subagents did to files and repositories.
	Work = landed.Work
	// An Audit says whether git holds such work. Its zero value proves nothing.
	Audit = landed.Audit

	// A Fate is what became of an edited file.
	Fate = landed.Fate

	// A Footprint is such work, placed in its checkouts. It is plumbing for package sweep.
	Footprint = landed.Footprint
	// A PlacedEdit is one of its edits. It is plumbing for package sweep.
	PlacedEdit = landed.Edit
	// A Reading is one look at the repositories in which sessions worked. It is plumbing for package sweep.
	Reading = landed.Reading
	// A Branch is what it says of a worktree or a local branch. It is plumbing for package sweep.
	Branch = landed.Branch
	// A Contest is a file that several branches change. It is plumbing for package sweep.
	Contest = landed.Contest
	// A Piece is a commit or an uncommitted edit, and what became of it. It is plumbing for package sweep.
	Piece = landed.Piece
	// A BranchStatus is how far a branch has come.
	BranchStatus = landed.Status
	// An AuditScope is how much an audit asks. It is plumbing for package sweep.
	AuditScope = landed.Scope
)

// What an Audit can say of an edited file.
const (
	OnRemote = landed.OnRemote
	Unkept   = landed.Unkept // it lies outside every repository, or git ignores it
)

// The statuses of a branch.
const (
	BranchUnknown     = landed.Unknown
	BranchUncommitted = landed.Uncommitted
	BranchMerged      = landed.Merged
	BranchPushed      = landed.Pushed
	BranchUnpushed    = landed.Unpushed
)

// The scopes of an audit.
const (
	AuditToClose   = landed.ToClose
	AuditLooseEnds = landed.LooseEnds
	AuditUntyped   = landed.Untyped
)

// Place finds the checkout of each of a session's edits. It runs no program.
func (s *Survey) Place(own Checkout, work Work) *Footprint { return landed.Place(s.host, own, work) }

// Reading returns the survey's one reading of the repositories.
func (s *Survey) Reading() *Reading { return s.reading }

// Audit asks git whether it holds one session's work, in its own checkout and in every other that it touched.
// Once the answer is no, it asks for more only if the session's own loose ends are wanted.
func (s *Survey) Audit(own Checkout, work Work, wantLoose bool) Audit {
	work.RanIn = append([]string{own.Worktree}, work.RanIn...)
	footprint := s.Place(own, work)
	s.reading.Add(footprint)
	if wantLoose {
		return s.reading.Audit(footprint, AuditLooseEnds)
	}
	return s.reading.Audit(footprint, AuditToClose)
}

// IsRemove reports whether a command does no more than remove a worktree, in sweep's own form.
func IsRemove(command string) bool { return landed.IsRemoveCommand(command) }

// A Removal says how to remove a worktree, and what that deletes.
type Removal = landed.Removal
