package judge

import (
	"cmp"
	"time"

	"sweep/digest/event"
	"sweep/resolve/agent"
	"sweep/resolve/git"
	"sweep/resolve/work"
	"sweep/sweep/schema"
)

// A Case is one session and all the facts that the phases gather about it, from which the judge makes its row.
type Case struct {
	*agent.Session
	// MayGetRow is set unless the session matters only for its work: it is the caller, has ended in good order, or was not asked for.
	MayGetRow bool
	Depth     Depth
	Digest    event.Digest
	WhyUnread string // why there is no digest
	Children  []*Case
	// MayBeAbandoned is set for an ended session that the user is not known to have moved on from.
	MayBeAbandoned bool
	IsPastFirstDay bool // it ended more than a day ago, and before the period that is asked for
	Surroundings
	Findings       work.Findings
	OwnBranch      *work.Branch // that of its checkout; nil unless git answered
	pulls          *pullRequests
	WhyUninspected string // why a part of the inspection is missing
}

// A Depth is how much of a session's transcript has been read.
type Depth int

// The depths. Each tells all that the one before it does.
const (
	NotRead       Depth = iota
	StartAndEnd         // its folder, its times and whether its last turn is over
	ToLastRequest       // its state, and what it asks the user
	Whole               // its ask and its work too
)

// Surroundings are the checkouts that a session works in, what it did there, and where its terminal is.
type Surroundings struct {
	Checkout           git.Checkout
	Subfolder          string            // of that, in which it runs; empty for the top
	Linked             bool              // the checkout is a linked worktree
	RemovedOwnWorktree bool              // the checkout is gone, for the session removed it
	Work               *work.SessionWork // nil unless its work was placed in its checkouts
	Edits              []work.Edit       // its own and its children's, newest first
	Done               []event.Work      // likewise, oldest first
	Branches           []string          // those that they made, committed on, rewrote or pushed
	RepoOf             map[string]string // the repository of each folder in which it used a code host
	Plan               string            // its path, within the checkout if it lies there
	Whereabouts        agent.Whereabouts
}

// NewCase starts the case of a session and its children.
func NewCase(s *agent.Session) *Case {
	it := &Case{Session: s, WhyUnread: s.WhyNoTranscript}
	for _, child := range s.Children {
		it.Children = append(it.Children, NewCase(child))
	}
	return it
}

// Clone copies a case and its children, so that their hints can be changed on trial.
func (it *Case) Clone() *Case {
	clone := *it
	clone.Session, clone.Children = new(*it.Session), nil
	for _, child := range it.Children {
		clone.Children = append(clone.Children, child.Clone())
	}
	return &clone
}

// Folder is the one that the session works in.
func (it *Case) Folder() string { return cmp.Or(it.EnteredDir, it.FolderToResumeIn()) }

// FolderToResumeIn is the one that its agent has recorded.
func (it *Case) FolderToResumeIn() string { return cmp.Or(it.Dir, it.Digest.Dir) }

// kind is what the registry says, or else the transcript. A live session of an SDK may be a script's
// run, until a second request or a question shows a person. An ended one must not be dropped on that doubt.
func (it *Case) kind() string {
	d := it.Digest
	if d.ViaSDK && it.Live == agent.Alive && d.Latest.Text == "" && d.End.Closing.Kind == "" && d.End.Prompt.Kind == "" {
		return cmp.Or(it.Kind, "headless")
	}
	return cmp.Or(it.Kind, d.Kind)
}

// Family is the session and its children.
func (it *Case) Family() []*Case { return append([]*Case{it}, it.Children...) }

// LastActivity is when the session or a child last wrote.
func (it *Case) LastActivity() time.Time {
	latest := cmp.Or(it.Digest.LastActivity, it.Hint.Since)
	for _, child := range it.Children {
		if at := cmp.Or(child.Digest.LastActivity, child.Hint.Since); at.After(latest) {
			latest = at
		}
	}
	return cmp.Or(latest, it.Started)
}

// Problems lists what could not be read or reported a session and its children.
func (it *Case) Problems() (list []string) {
	for _, member := range it.Family() {
		prefix := ""
		if member != it {
			prefix = "subagent " + cmp.Or(schema.ShortID(member.ID), "folder") + ": "
		}
		for _, why := range append([]string{member.WhyUnread, member.WhyUninspected}, member.Digest.Problems...) {
			if why != "" {
				list = append(list, prefix+why)
			}
		}
	}
	if it.mayBeOverByClock() {
		list = append(list, "its last turn never ended, but began before its process did; unless the clock was set, that turn is over")
	}
	return list
}
