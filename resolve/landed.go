package resolve

import (
	"sweep/resolve/work"
)

type (
	// Work is what a session and its subagents did to files and repositories.
	Work = work.Work
	// An Audit says whether git holds such work. Its zero value proves nothing.
	Audit = work.Audit

	// A Fate is what became of an edited file.
	Fate = work.Fate

	// A Footprint is such work, placed in its checkouts. It is plumbing for package sweep.
	Footprint = work.Footprint
	// A PlacedEdit is one of its edits. It is plumbing for package sweep.
	PlacedEdit = work.Edit
	// A Reading is one look at the repositories in which sessions worked. It is plumbing for package sweep.
	Reading = work.Reading
	// A Branch is what it says of a worktree or a local branch. It is plumbing for package sweep.
	Branch = work.Branch
	// A Contest is a file that several branches change. It is plumbing for package sweep.
	Contest = work.Contest
	// A Piece is a commit or an uncommitted edit, and what became of it. It is plumbing for package sweep.
	Piece = work.Piece
	// A BranchStatus is how far a branch has come.
	BranchStatus = work.Status
	// An AuditScope is how much an audit asks. It is plumbing for package sweep.
	AuditScope = work.Scope
)

// What an Audit can say of an edited file.
const (
	OnRemote = work.OnRemote
	Unkept   = work.Unkept // it lies outside every repository, or git ignores it
)

// The statuses of a branch.
const (
	BranchUnknown     = work.Unknown
	BranchUncommitted = work.Uncommitted
	BranchMerged      = work.Merged
	BranchPushed      = work.Pushed
	BranchUnpushed    = work.Unpushed
)

// The scopes of an audit.
const (
	AuditToClose   = work.ToClose
	AuditLooseEnds = work.LooseEnds
	AuditUntyped   = work.Untyped
)

// Place finds the checkout of each of a session's edits. It runs no program.
func (s *Survey) Place(own Checkout, done Work) *Footprint { return work.Place(s.host, own, done) }

// Reading returns the survey's one reading of the repositories.
func (s *Survey) Reading() *Reading { return s.reading }

// IsRemove reports whether a command does no more than remove a worktree, in sweep's own form.
func IsRemove(command string) bool { return work.IsRemoveCommand(command) }

// A Removal says how to remove a worktree, and what that deletes.
type Removal = work.Removal
