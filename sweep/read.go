package sweep

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"sync"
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
	dropped  bool
	place
}

func newItem(s *resolve.Session) *item {
	it := &item{Session: s, unread: s.Missing}
	for _, child := range s.Children {
		it.children = append(it.children, newItem(child))
	}
	return it
}

func (it *item) dir() string { return cmp.Or(it.Dir, it.digest.Dir) }

// family is the session and its children.
func (it *item) family() []*item { return append([]*item{it}, it.children...) }

// lastActivity is when the session or a child last wrote.
func (it *item) lastActivity() (latest time.Time) {
	for _, member := range it.family() {
		if at := cmp.Or(member.digest.LastActivity, member.Hint.Since); at.After(latest) {
			latest = at
		}
	}
	return cmp.Or(latest, it.Started)
}

// find asks each agent for its sessions. One that fails hides no other.
func (r *run) find() (items []*item) {
	agents := slices.DeleteFunc(resolve.Agents(), func(a resolve.Agent) bool { return len(r.Agents) > 0 && !slices.Contains(r.Agents, a) })
	results := make([]resolve.Found, len(agents))
	var wg sync.WaitGroup
	for i, agent := range agents {
		wg.Go(func() {
			var err error
			if results[i], err = guarded(patience, func() (resolve.Found, error) { return r.survey.Find(agent), nil }); err != nil {
				results[i].Gaps = []resolve.Gap{{Why: "its sessions could not be listed: " + err.Error()}}
			}
		})
	}
	wg.Wait()
	for i, found := range results {
		for _, s := range found.Sessions {
			items = append(items, newItem(s))
		}
		for _, g := range found.Gaps {
			r.report.Gaps = append(r.report.Gaps, Gap{Agent: agents[i], Name: g.Name, Why: g.Why})
		}
		for _, l := range found.Leftovers {
			if _, ok := r.filter().match(haystack{worktree: l.Dir, name: l.Name}); ok {
				r.report.Leftovers = append(r.report.Leftovers, Leftover{Agent: agents[i], Kind: l.Kind, Name: l.Name, Why: l.Why})
			}
		}
		r.report.Looked = append(r.report.Looked, found.Looked...)
	}
	return items
}

// withoutSelf names the session that runs sweep, and leaves it out. Of nested
// sessions only the innermost is the caller, and it started last.
func (r *run) withoutSelf(items []*item) []*item {
	var self *item
	for _, it := range items {
		if it.Self && (self == nil || it.Started.After(self.Started)) {
			self = it
		}
	}
	if self == nil {
		return items
	}
	r.report.Self = &Self{Agent: self.Agent, ID: self.ID, Name: self.Name, Included: r.IncludeSelf}
	return slices.DeleteFunc(items, func(it *item) bool { return it == self && !r.IncludeSelf })
}

// read digests the sessions that belong in the report, while git looks at their checkouts.
func (r *run) read(items []*item) []*item {
	for _, it := range items {
		if dir := it.Dir; it.Live != resolve.No {
			go guarded(patience, func() (resolve.Inspection, error) { return r.survey.Inspect(r.survey.Locate(dir, "")), nil }) //nolint:errcheck // inspect asks again
		}
	}
	inParallel(items, func(it *item) {
		it.dropped = !r.mayBelong(it)
		if !it.dropped {
			it.load(window)
			it.digest.Records = nil // only --digest prints them
		}
	})
	items = slices.DeleteFunc(items, func(it *item) bool { return it.dropped })
	var children []*item
	for _, it := range items {
		children = append(children, it.children...)
	}
	inParallel(children, func(child *item) { child.load(0) })
	for _, it := range items {
		it.checkClocks()
	}
	return slices.DeleteFunc(items, func(it *item) bool { return !r.belongs(it) })
}

// checkClocks forgets a start time that cannot be right, as after the clock was set: a
// session whose own status says that it is mid-turn has written since its process began.
func (it *item) checkClocks() {
	if status := it.Hint.Status; (status == resolve.Busy || status == resolve.Blocked) && it.Predates(it.digest.LastActivity) {
		for _, member := range it.family() {
			member.Started = time.Time{}
		}
	}
}

func (r *run) wantsEnded() bool { return r.All || !r.Since.IsZero() }

// mayBelong spares reading an ended session whole, if a peek shows that it ended well.
func (r *run) mayBelong(it *item) bool {
	if it.Live != resolve.No || r.wantsEnded() || it.Source.Path == "" || it.Listed {
		return true
	}
	d, err := guarded(patience, func() (digest.Digest, error) { return digest.Peek(it.Source) })
	return err != nil || d.End.Turn == digest.Open || d.End.Turn == digest.NoTurn
}

func (r *run) belongs(it *item) bool {
	last := it.lastActivity()
	switch {
	case it.Live != resolve.No || it.Listed:
		return true
	case it.digest.End.Turn == digest.NoTurn:
		return it.unread != ""
	}
	return r.wantsEnded() && !last.Before(r.from) || it.died() && r.machine.Now.Sub(last) <= recent
}

func (it *item) load(tail int) {
	if it.Source.Path == "" {
		return
	}
	read := func() (digest.Digest, error) {
		source := it.Source
		return guarded(patience, func() (digest.Digest, error) { return digest.Read(source, tail) })
	}
	d, err := read()
	if errors.Is(err, fs.ErrNotExist) && it.Relocate() {
		d, err = read()
	}
	it.digest = d
	switch {
	case err != nil:
		it.unread = "its transcript could not be read: " + err.Error()
	case d.End.Turn != digest.NoTurn:
	case len(d.Problems) > 0:
		it.unread, it.digest.Problems = "no conversation could be read: "+d.Problems[0], nil
	case it.Live != resolve.No && !it.Source.Child && (it.Typed || d.Dir+d.Title == "" && it.Source.Store == nil):
		// Silence must not pass for "nothing was typed", which would make it safe to close.
		it.unread = "its transcript holds no conversation that sweep can read"
	}
}

// gaps lists what could not be read of a session and its children.
func (it *item) gaps(row Session) (gaps []Gap) {
	for _, member := range it.family() {
		prefix := ""
		if member != it {
			prefix = "subagent " + cmp.Or(ShortID(member.ID), "folder") + ": "
		}
		for _, why := range append([]string{member.unread, member.uninspected}, member.digest.Problems...) {
			if why != "" {
				gaps = append(gaps, Gap{Agent: row.Agent, Name: row.Name, ID: row.ID, Ref: row.Ref, Why: prefix + why})
			}
		}
	}
	return gaps
}
