package resolve

import "sweep/resolve/internal/host"

type (
	// A Checkout is the git worktree that a folder lies in.
	Checkout = host.Checkout
	// An Inspection is what git says of a checkout.
	Inspection = host.Inspection
)

// Locate finds a folder's checkout from the .git files as they are now. Where
// there are none, it believes the branch that a transcript recorded.
func (s *Survey) Locate(dir, recordedBranch string) Checkout {
	return s.host.Locate(dir, recordedBranch)
}

// Holder returns the checkout that a file lies in, or would if it still existed.
func (s *Survey) Holder(file string) Checkout { return s.host.Holder(file) }

// Inspect counts a checkout's uncommitted files and unpushed commits. It runs git once for each worktree.
func (s *Survey) Inspect(c Checkout) Inspection { return s.host.Inspect(c) }

// Scrutinize takes a second look at a checkout that seems clean, for work that a
// status hides: on other branches, in nested repositories, in files that git was
// told to overlook. It returns what it found, or nothing.
func (s *Survey) Scrutinize(c Checkout, branches []string) (caveat string) {
	return s.host.Scrutinize(c, branches)
}
