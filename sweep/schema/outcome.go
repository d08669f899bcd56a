package schema

import "time"

// An Outcome is what became of one piece of work: a pull request, a branch, or one session's work on the default branch.
type Outcome struct {
	Project     string    `json:"project,omitempty" mask:"name" keep:"yes"`
	Title       string    `json:"title" mask:"path"`
	Standing    Standing  `json:"standing" mask:"word" keep:"yes"`
	Branch      string    `json:"branch,omitempty" keep:"yes"`
	OnDefault   bool      `json:"on_default,omitempty" keep:"yes"` // that is the default branch
	PR          PR        `json:"pr,omitzero" keep:"yes"`
	Commits     []string  `json:"commits,omitempty" keep:"count"`               // their subjects, oldest first
	MoreCommits int       `json:"more_commits,omitempty"`                       // how many of the last of those the title leaves out, unless it is a PR's
	Sessions    []string  `json:"sessions" mask:"name" keep:"yes"`              // newest first; they need not have rows
	Detail      string    `json:"detail,omitempty" mask:"path"`                 // the question that its session asks, or the sentence that says what blocks it
	Uncertain   bool      `json:"uncertain,omitempty" keep:"yes"`               // its standing rests on a session that is a guess
	CheckFails  bool      `json:"check_fails,omitempty" keep:"yes"`             // its session last saw a check of its PR fail
	Reverted    bool      `json:"reverted,omitempty" keep:"yes"`                // it was merged, and then someone reverted it
	MergedInto  string    `json:"merged_into,omitempty" mask:"name" keep:"yes"` // the branch that has its PR, while the default branch does not
	Began       time.Time `json:"began,omitzero" keep:"yes"`                    // the time of its first change
	At          time.Time `json:"at,omitzero" keep:"yes"`                       // when it last moved
	Host        string    `json:"host,omitempty" mask:"name" keep:"yes"`
}

// A Standing is how far along an outcome is.
type Standing string

// The standings.
const (
	StandingDone          Standing = "done"
	StandingInReview      Standing = "in-review"
	StandingInProgress    Standing = "in-progress"
	StandingBlocked       Standing = "blocked"
	StandingNeedsDecision Standing = "needs-decision"
)

// An Inquiry counts the sessions of a project that changed nothing.
type Inquiry struct {
	Project  string `json:"project" mask:"name" keep:"yes"`
	Sessions int    `json:"sessions" keep:"yes"`
}
