package schema

import "time"

// An Excerpt is the start and the end of one conversation, masked.
type Excerpt struct {
	Schema  int      `json:"schema"`
	Session Session  `json:"session"`
	First   *Record  `json:"first,omitempty"`
	Records []Record `json:"records"`
	Plan    string   `json:"plan,omitempty" mask:"message"` // the text of one that is in no file
	Gaps    []Gap    `json:"gaps,omitempty"`
}

// A Record is one message.
type Record struct {
	At   time.Time `json:"at,omitzero"`
	Role Role      `json:"role,omitempty" mask:"word"`
	Text string    `json:"text" mask:"message"`
}

// A Role says who wrote a message.
type Role string

// The roles.
const (
	RoleUser      Role = "user"
	RoleAssistant Role = "assistant"
)
