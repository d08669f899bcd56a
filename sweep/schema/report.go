// Package schema has the types of a finished report. Their JSON is a promise: fields are added, and never renamed,
// removed or given a new meaning. docs/json.md describes them to users.
//
// Two tags say what becomes of a field on its way out. A field with neither is masked as one line, and --no-quotes leaves it out.
//
// The "mask" tag says what kind of text a string is, and so how much of it stays:
//
//	word, label, name, summary, path, question   one line, of a length that rises in this order
//	message                                      several lines
//	link, resume, remove                         an address or a command, which is passed whole or not at all
//
// The "keep" tag says what --no-quotes keeps. Give it only to a field that can have no word from a conversation in it:
//
//	yes      the value or, of a struct, those of its fields that have the tag
//	count    a list's length
//	number   a link as far as the number of its pull request or issue
package schema

import (
	"time"

	"sweep/resolve/agent"
)

// Version is the version of the JSON. Fields are only ever added, so it stays 1.
const Version = 1

// A Report is the result of a sweep. All its text is masked, and every format renders this one value.
type Report struct {
	Schema          int        `json:"schema" keep:"yes"`
	GeneratedAt     time.Time  `json:"generated_at" keep:"yes"`
	Host            string     `json:"host" mask:"name" keep:"yes"`
	Since           time.Time  `json:"since,omitzero" keep:"yes"`
	Totals          Totals     `json:"totals" keep:"yes"`
	Self            *Self      `json:"self,omitempty" keep:"yes"`
	Sessions        []Session  `json:"sessions" keep:"yes"`
	Branches        []Branch   `json:"branches" keep:"yes"`
	Outcomes        []Outcome  `json:"outcomes,omitzero" keep:"yes"` // nil without a period
	LookedInto      []Inquiry  `json:"looked_into,omitempty" keep:"yes"`
	Overlaps        []Overlap  `json:"overlaps" keep:"yes"`
	Leftovers       []Leftover `json:"leftovers" keep:"yes"`
	Gaps            []Gap      `json:"gaps" keep:"yes"`
	Hidden          Hidden     `json:"hidden,omitzero" keep:"yes"`
	Merged          []Origin   `json:"merged,omitempty" keep:"yes"`
	SearchedFolders []string   `json:"looked,omitempty" mask:"path" keep:"yes"` // only when nothing was found
}

// Self is the session that ran sweep.
type Self struct {
	Agent    agent.Name `json:"agent" mask:"word" keep:"yes"`
	ID       string     `json:"id,omitempty" mask:"name" keep:"yes"`
	Name     string     `json:"name,omitempty" mask:"name"`
	Branches []string   `json:"branches,omitempty" keep:"yes"` // those that it works on
	Included bool       `json:"included,omitempty" keep:"yes"`
}

// Hidden counts the sessions that are not shown, and says what hid them.
type Hidden struct {
	Sessions      int      `json:"sessions" keep:"yes"`
	Waiting       int      `json:"waiting" keep:"yes"`
	Branches      int      `json:"branches,omitempty" keep:"yes"`
	OlderBranches int      `json:"older_branches,omitempty" keep:"yes"` // local ones that were not examined
	Filter        []string `json:"filter,omitempty" mask:"name" keep:"yes"`
	Exclude       []string `json:"exclude,omitempty" mask:"name" keep:"yes"`
	Unlisted      int      `json:"unlisted,omitempty" keep:"yes"`         // those that the agent list leaves out
	Next          []Next   `json:"next,omitempty" mask:"word" keep:"yes"` // the next steps that were asked for
}

// An Origin is a report that was merged in.
type Origin struct {
	Host        string    `json:"host" mask:"name" keep:"yes"`
	GeneratedAt time.Time `json:"generated_at" keep:"yes"`
}

// A Leftover is a process, a team worker or a tmux session that nobody seems to tend.
type Leftover struct {
	Agent agent.Name         `json:"agent" mask:"word" keep:"yes"`
	Kind  agent.LeftoverKind `json:"kind" mask:"word" keep:"yes"`
	Name  string             `json:"name" mask:"name" keep:"yes"`
	Why   string             `json:"why" mask:"path" keep:"yes"`
	Host  string             `json:"host,omitempty" mask:"name" keep:"yes"` // if merged in

	// These are for a process that has outlived the session which started it.
	PID     int       `json:"pid,omitempty" keep:"yes"`
	Ports   []int     `json:"ports,omitempty" keep:"yes"`
	Command string    `json:"command,omitempty"`
	Session string    `json:"session,omitempty" mask:"name" keep:"yes"` // its id
	Label   string    `json:"label,omitempty" mask:"label"`             // what that session is called
	Started time.Time `json:"started,omitzero" keep:"yes"`
}

// A Gap is something that could not be read.
type Gap struct {
	Agent agent.Name `json:"agent,omitempty" mask:"word" keep:"yes"`
	Name  string     `json:"name,omitempty" mask:"name" keep:"yes"`
	ID    string     `json:"id,omitempty" mask:"name" keep:"yes"`
	Ref   string     `json:"ref,omitempty" mask:"name" keep:"yes"`
	Why   string     `json:"why" mask:"path" keep:"yes"`
	Host  string     `json:"host,omitempty" mask:"name" keep:"yes"` // if merged in
}

// Age says roughly how long before the report something happened, as in "12 min".
func (r *Report) Age(t time.Time) string { return Age(r.GeneratedAt.Sub(t)) }
