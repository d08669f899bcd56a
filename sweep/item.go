package sweep

import (
	"cmp"
	"time"

	"sweep/digest"
	"sweep/resolve"
)

// An item is one session and all that the phases learn about it.
type item struct {
	*resolve.Session
	digest   digest.Digest
	unread   string // why there is no digest
	children []*item
	// forgotten is set for an ended session that the user is not known to have moved on from.
	forgotten bool
	place
	audit       resolve.Audit
	uninspected string // why a part of the inspection is missing
}

func newItem(s *resolve.Session) *item {
	it := &item{Session: s, unread: s.Missing}
	for _, child := range s.Children {
		it.children = append(it.children, newItem(child))
	}
	return it
}

func (it *item) dir() string { return cmp.Or(it.Dir, it.digest.Dir) }

func (it *item) kind() string { return cmp.Or(it.Kind, it.digest.Kind) }

// family is the session and its children.
func (it *item) family() []*item { return append([]*item{it}, it.children...) }

// lastActivity is when the session or a child last wrote.
func (it *item) lastActivity() time.Time {
	latest := cmp.Or(it.digest.LastActivity, it.Hint.Since)
	for _, child := range it.children {
		if at := cmp.Or(child.digest.LastActivity, child.Hint.Since); at.After(latest) {
			latest = at
		}
	}
	return cmp.Or(latest, it.Started)
}

// problems lists what could not be read or told of a session and its children.
func (it *item) problems() (list []string) {
	for _, member := range it.family() {
		prefix := ""
		if member != it {
			prefix = "subagent " + cmp.Or(ShortID(member.ID), "folder") + ": "
		}
		for _, why := range append([]string{member.unread, member.uninspected}, member.digest.Problems...) {
			if why != "" {
				list = append(list, prefix+why)
			}
		}
	}
	if it.turnInDoubt() {
		list = append(list, "its last turn is open and seems older than its process; unless the clock was set, that turn is over")
	}
	return list
}

func (it *item) gaps(row Session) (gaps []Gap) {
	for _, why := range it.problems() {
		gaps = append(gaps, Gap{Agent: row.Agent, Name: row.Name, ID: row.ID, Ref: row.Ref, Why: why})
	}
	return gaps
}
