package schema

import (
	"time"

	"sweep/resolve/work"
)

// A Branch is a worktree or a local branch, and what became of its work.
type Branch struct {
	Repo         string      `json:"repo"`
	Branch       string      `json:"branch,omitempty"` // absent when detached
	Worktree     string      `json:"worktree,omitempty"`
	Host         string      `json:"host,omitempty"`
	Status       work.Status `json:"status"`
	Uncommitted  *int        `json:"uncommitted,omitempty"` // the counts are nil when the status is unknown
	Unpushed     *int        `json:"unpushed,omitempty"`
	Commits      *int        `json:"commits,omitempty"` // since it left the default branch
	Files        []string    `json:"files,omitempty"`
	LastCommit   LastCommit  `json:"last_commit,omitzero"`
	PR           PR          `json:"pr,omitzero"`
	Sessions     []string    `json:"sessions,omitempty"`     // newest first; they need not have rows
	Label        string      `json:"label,omitempty"`        // of the first of those that is live, or else of the newest
	LastActivity time.Time   `json:"last_activity,omitzero"` // of that one
	Plan         string      `json:"plan,omitempty"`
	Next         Next        `json:"next"`
	NextWhy      string      `json:"next_why,omitempty"`
	Resume       string      `json:"resume,omitempty"`
	Remove       string      `json:"remove,omitempty"`  // the command that removes its worktree
	Deletes      []string    `json:"deletes,omitempty"` // the paths outside git that the command deletes
}

// LastCommit is the tip of a branch.
type LastCommit struct {
	Subject string    `json:"subject,omitempty"`
	At      time.Time `json:"at,omitzero"`
}

// A PR is a pull request.
type PR struct {
	Number int    `json:"number,omitempty"`
	URL    string `json:"url,omitempty"`
	Title  string `json:"title,omitempty"`
}

// An OverlapKind is what some work has in common.
type OverlapKind string

// The kinds of overlap.
const (
	OverlapWorktree OverlapKind = "worktree"
	OverlapFile     OverlapKind = "file"
)

// An Overlap is a file that several unmerged branches change, or a worktree in which several live sessions have uncommitted edits.
type Overlap struct {
	Kind        OverlapKind `json:"kind"`
	What        string      `json:"what"`
	Sessions    []string    `json:"sessions"` // the live ones that have a part in it
	Repo        string      `json:"repo,omitempty"`
	Files       []string    `json:"files,omitempty"` // the one file, or those of the worktree that several have edited
	Branches    []string    `json:"branches,omitempty"`
	SameLines   bool        `json:"same_lines,omitempty"`
	OnSameLines []string    `json:"on_same_lines,omitempty"` // the branches of which that is so
	Host        string      `json:"host,omitempty"`          // if merged in
}
