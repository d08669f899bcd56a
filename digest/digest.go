// Package digest turns one transcript into what a status report needs: its
// ask, its last text records, the evidence of work, and how it ends.
//
// Each agent's reader pairs its own calls with their results and emits one
// shared kind of event, newest first. The window, the evidence and the ending
// are computed from those events and know no agent.
//
// The package only reads, and only what a Source names. Its text is raw: it is
// neither masked nor shortened, and must not be printed as it is.
package digest

import (
	"time"
)

// budget is how much of a transcript is read from each end.
const budget = 32 << 20

// A Digest is what one transcript says.
type Digest struct {
	Facts
	First   Message   // the first human message; a child's task
	Latest  Message   // the newest request of more than four words, unless it is the first
	Records []Message // the last text records, oldest first

	Done      []Work    // oldest first
	DoneSince time.Time // set when the budget cut the search for evidence short
	Edits     []Edit    // newest first
	Branches  []string  // those that it made or committed on
	OpenTasks []string

	End      Ending
	Problems []string // what could not be read, free of conversation text
}

// Facts are what a transcript says about itself.
type Facts struct {
	ID, Parent   string // Parent is set for a subagent that names its parent
	Format       Format
	Title        string
	Names        []string // the names that the user or the agent list gave it
	Dir, Branch  string
	Kind         string // "interactive" or "headless", where it is recorded
	Created      time.Time
	LastActivity time.Time
	Base         Base   // the history that it continues in another file
	LinkedPR     string // the pull request that it is tied to, whoever opened it
	NeverAsks    bool   // it is set up not to ask the user for approvals
}

// A Base is the start of another transcript, up to a byte offset.
type Base struct {
	ID     string
	Length int64
}

// A Message is one text record.
type Message struct {
	At    time.Time
	Human bool
	Text  string
	Line  string // for First and Latest: the text without wrappers, as a person would cite it
}

// depth is how much of a transcript a read is after.
type depth int

const (
	toEnding depth = iota
	toNames
	toStart
)

// Read digests a transcript, keeping its last tail text records.
func Read(src Source, tail int) (Digest, error) { return digestWith(readers(), src, toStart, tail) }

// Peek reads only a transcript's header and its last turn. It fills in the
// Facts found there and the state of the turn.
func Peek(src Source) (Digest, error) { return digestWith(readers(), src, toEnding, 0) }

// Names reads as far as it takes to know the Names and the Title that a transcript currently has.
func Names(src Source) (Facts, error) {
	d, err := digestWith(readers(), src, toNames, 0)
	return d.Facts, err
}
