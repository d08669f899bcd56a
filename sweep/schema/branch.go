package schema

import (
	"time"

	"sweep/resolve/work"
)

// A Branch is a worktree or a local branch, and what became of its work.
type Branch struct {
	Repo         string        `json:"repo" mask:"name" keep:"yes"`
	Branch       string        `json:"branch,omitempty" keep:"yes"` // absent when detached
	Worktree     string        `json:"worktree,omitempty" mask:"path" keep:"yes"`
	Host         string        `json:"host,omitempty" mask:"name" keep:"yes"`
	Status       work.Location `json:"status" mask:"word" keep:"yes"`
	Uncommitted  *int          `json:"uncommitted,omitempty" keep:"yes"` // the counts are nil when the status is unknown
	Unpushed     *int          `json:"unpushed,omitempty" keep:"yes"`
	Stashes      int           `json:"stashes,omitempty" keep:"yes"`
	Commits      *int          `json:"commits,omitempty" keep:"yes"` // since it left the default branch
	Files        []string      `json:"files,omitempty" mask:"path" keep:"yes"`
	LastCommit   LastCommit    `json:"last_commit,omitzero" keep:"yes"`
	PR           PR            `json:"pr,omitzero" keep:"yes"`
	Sessions     []string      `json:"sessions,omitempty" mask:"name" keep:"yes"` // newest first; they need not have rows
	Label        string        `json:"label,omitempty" mask:"label"`              // of the first of those that is live, or else of the newest
	LastActivity time.Time     `json:"last_activity,omitzero" keep:"yes"`         // of that one
	Plan         string        `json:"plan,omitempty" mask:"path"`
	Next         Next          `json:"next" mask:"word" keep:"yes"`
	NextWhy      string        `json:"next_why,omitempty" mask:"path" keep:"yes"`
	Resume       string        `json:"resume,omitempty" mask:"resume" keep:"yes"`
	Remove       string        `json:"remove,omitempty" mask:"remove" keep:"yes"` // the command that removes its worktree
	Deletes      []string      `json:"deletes,omitempty" mask:"path" keep:"yes"`  // the paths outside git that the command deletes

	Merges       work.Merges `json:"merges,omitempty" mask:"word" keep:"yes"` // into the default branch; absent if that is unknown, or done
	Into         string      `json:"into,omitempty" keep:"yes"`               // that branch
	Conflicts    []string    `json:"conflicts,omitempty" mask:"path" keep:"yes"`
	Behind       *int        `json:"behind,omitempty" keep:"yes"`
	Base         string      `json:"base,omitempty" keep:"yes"`                      // the branch that it is stacked on
	MatchedFiles []string    `json:"matched_files,omitempty" mask:"path" keep:"yes"` // if the filter matched it by its files
}

// LastCommit is the tip of a branch.
type LastCommit struct {
	Subject string    `json:"subject,omitempty"`
	At      time.Time `json:"at,omitzero" keep:"yes"`
}

// A PR is a pull request.
type PR struct {
	Number int    `json:"number,omitempty" keep:"yes"`
	URL    string `json:"url,omitempty" mask:"link" keep:"number"`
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
	Kind        OverlapKind `json:"kind" mask:"word" keep:"yes"`
	What        string      `json:"what" mask:"path" keep:"yes"`
	Sessions    []string    `json:"sessions" mask:"name" keep:"yes"` // the live ones that have a part in it
	Repo        string      `json:"repo,omitempty" mask:"name" keep:"yes"`
	Files       []string    `json:"files,omitempty" mask:"path" keep:"yes"` // the one file, or those of the worktree that several have edited
	Branches    []string    `json:"branches,omitempty" keep:"yes"`
	SameLines   bool        `json:"same_lines,omitempty" keep:"yes"`
	OnSameLines []string    `json:"on_same_lines,omitempty" keep:"yes"`    // the branches of which that is so
	Conflicts   [][]string  `json:"conflicts,omitempty" keep:"yes"`        // the pairs of those that conflict
	NotCompared bool        `json:"not_compared,omitempty" keep:"yes"`     // whether some of the branches conflict is unknown
	Host        string      `json:"host,omitempty" mask:"name" keep:"yes"` // if merged in
}
