package schema

import "time"

// An Outcome is what became of one piece of work: a pull request, a branch, or one session's work on the default branch.
type Outcome struct {
	Project     string    `json:"project,omitempty"`
	Title       string    `json:"title"`
	Standing    Standing  `json:"standing"`
	Branch      string    `json:"branch,omitempty"`
	OnDefault   bool      `json:"on_default,omitempty"` // that is the default branch
	PR          PR        `json:"pr,omitzero"`
	Commits     []string  `json:"commits,omitempty"`      // their subjects, oldest first
	MoreCommits int       `json:"more_commits,omitempty"` // those that a title made of subjects leaves out
	Sessions    []string  `json:"sessions"`               // newest first; they need not have rows
	Detail      string    `json:"detail,omitempty"`       // the question to decide, or the sentence that says what blocks it
	Uncertain   bool      `json:"uncertain,omitempty"`    // its standing rests on a session that is a guess
	At          time.Time `json:"at,omitzero"`            // when it last moved
	Host        string    `json:"host,omitempty"`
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
	Project  string `json:"project"`
	Sessions int    `json:"sessions"`
}
