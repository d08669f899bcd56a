// Package schema has the types of a finished report. Their JSON is a promise: fields are added, and never renamed,
// removed or given a new meaning. docs/json.md describes them to users.
package schema

import (
	"time"

	"sweep/resolve/agent"
)

// Version is the version of the JSON. Fields are only ever added, so it stays 1.
const Version = 1

// A Report is the result of a sweep. All its text is masked, and every format renders this one value.
type Report struct {
	Schema      int        `json:"schema"`
	GeneratedAt time.Time  `json:"generated_at"`
	Host        string     `json:"host"`
	Since       time.Time  `json:"since,omitzero"`
	Totals      Totals     `json:"totals"`
	Self        *Self      `json:"self,omitempty"`
	Sessions    []Session  `json:"sessions"`
	Branches    []Branch   `json:"branches"`
	Outcomes    []Outcome  `json:"outcomes,omitzero"` // nil without a span
	LookedInto  []Inquiry  `json:"looked_into,omitempty"`
	Overlaps    []Overlap  `json:"overlaps"`
	Leftovers   []Leftover `json:"leftovers"`
	Gaps        []Gap      `json:"gaps"`
	Hidden      Hidden     `json:"hidden,omitzero"`
	Merged      []Origin   `json:"merged,omitempty"`
	Looked      []string   `json:"looked,omitempty"` // only when nothing was found
}

// Count works out the report's totals. A next step that this version does not know counts as "check".
func (r *Report) Count() Totals { return Count(r.Sessions, len(r.Leftovers), len(r.Gaps)) }

// Self is the session that ran sweep.
type Self struct {
	Agent    agent.Name `json:"agent"`
	ID       string     `json:"id,omitempty"`
	Name     string     `json:"name,omitempty"`
	Included bool       `json:"included,omitempty"`
}

// Hidden counts the sessions that are not shown, and says what hid them.
type Hidden struct {
	Sessions int      `json:"sessions"`
	Waiting  int      `json:"waiting"`
	Branches int      `json:"branches,omitempty"`
	Filter   []string `json:"filter,omitempty"`
	Exclude  []string `json:"exclude,omitempty"`
	Unlisted int      `json:"unlisted,omitempty"` // those that the agent list leaves out
	Next     []Next   `json:"next,omitempty"`     // the next steps that were asked for
}

// An Origin is a report that was merged in.
type Origin struct {
	Host        string    `json:"host"`
	GeneratedAt time.Time `json:"generated_at"`
}

// A Leftover is a team worker or a tmux session that nobody seems to tend.
type Leftover struct {
	Agent agent.Name         `json:"agent"`
	Kind  agent.LeftoverKind `json:"kind"`
	Name  string             `json:"name"`
	Why   string             `json:"why"`
	Host  string             `json:"host,omitempty"` // if merged in
}

// A Gap is something that could not be read.
type Gap struct {
	Agent agent.Name `json:"agent,omitempty"`
	Name  string     `json:"name,omitempty"`
	ID    string     `json:"id,omitempty"`
	Ref   string     `json:"ref,omitempty"`
	Why   string     `json:"why"`
	Host  string     `json:"host,omitempty"` // if merged in
}

// Age says roughly how long before the report something happened, as in "12 min".
func (r *Report) Age(t time.Time) string { return Age(r.GeneratedAt.Sub(t)) }
