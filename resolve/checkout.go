package resolve

import (
	"sweep/resolve/host"
)

type (
	// A Checkout is the git worktree that a folder lies in.
	Checkout = host.Checkout
	// An Inspection is what git says of a checkout.
	Inspection = host.Inspection
)

// Within returns a file's name in a checkout, and false if it lies elsewhere.
func (s *Survey) Within(c Checkout, file string) (string, bool) {
	return s.host.Rel(c.Worktree, s.host.RealEntry(file))
}

// Homes returns the home folder, and its real path if that differs.
func (s *Survey) Homes() []string { return s.host.Homes() }

// Shape says whether a checkout on disk is a linked worktree, and whether its repository has a remote.
func (s *Survey) Shape(c Checkout) (linked, hasRemote bool) {
	return host.IsLinked(c), s.host.HasRemote(c)
}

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
//
// Deprecated: Audit proves more.
func (s *Survey) Scrutinize(c Checkout, branches []string) (caveat string) {
	return s.host.Scrutinize(c, branches)
}

// Folder returns the checkout of a folder that the user names, and false if there is no such folder.
func (s *Survey) Folder(name string) (Checkout, bool) {
	dir := s.host.Expand(name)
	if info, err := s.host.Stat(dir); err != nil || !info.IsDir() {
		return Checkout{}, false
	}
	return s.host.Locate(dir, ""), true
}
