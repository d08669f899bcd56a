package sweep

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"time"

	"sweep/digest"
	"sweep/resolve"
)

// read digests the sessions that may belong in the report, while git looks at the checkouts of the live ones.
func (r *run) read(items []*item) []*item {
	for _, it := range items {
		if dir := it.Dir; it.Live != resolve.No && !r.StatesOnly {
			go r.inspectEarly(dir)
		}
	}
	inParallel(r.largestFirst(items), func(it *item) {
		if r.isShownAnyway(it) {
			r.load(it, window)
		} else {
			r.peek(it)
		}
		it.digest.Records = nil // only --digest prints them
	})
	r.markForgotten(items)

	items = slices.DeleteFunc(items, func(it *item) bool { return !r.isShownAnyway(it) && !it.mayHaveDied() })
	var rest []*item
	for _, it := range items {
		if !r.isShownAnyway(it) {
			rest = append(rest, it)
		}
		rest = append(rest, it.children...)
	}
	inParallel(rest, func(it *item) { r.load(it, 0) })
	for _, it := range items {
		it.checkClocks()
	}
	return items
}

// largestFirst orders sessions by the size of their transcripts, so that no processor is left to finish a long one alone.
func (r *run) largestFirst(items []*item) []*item {
	var paths []string
	for _, it := range items {
		paths = append(paths, it.Source.Path)
	}
	const deadline = time.Second // the order is only a help
	sizes, _ := guarded(r.survey.Limit(deadline), func() (map[string]int64, error) {
		sizes := map[string]int64{}
		for _, path := range paths {
			if info, err := fs.Stat(r.machine.Files, path); err == nil {
				sizes[path] = info.Size()
			}
		}
		return sizes, nil
	})
	return slices.SortedStableFunc(slices.Values(items), func(a, b *item) int { return cmp.Compare(sizes[b.Source.Path], sizes[a.Source.Path]) })
}

// inspectEarly starts git, whose answer the survey keeps for the inspect phase. That phase also reports any fault.
func (r *run) inspectEarly(dir string) {
	defer func() { _ = recover() }()
	r.survey.Inspect(r.survey.Locate(dir, ""))
}

// isShownAnyway reports whether a session is of interest however its transcript ends.
func (r *run) isShownAnyway(it *item) bool {
	return it.Live != resolve.No || it.Listed || r.All || !r.Since.IsZero()
}

// mayHaveDied reports whether a peek leaves it possible that an ended session has work unfinished.
func (it *item) mayHaveDied() bool {
	isTeammate := it.digest.Parent != ""
	return !isTeammate && (it.forgotten || it.digest.End.Turn == digest.Open || it.digest.End.Turn == digest.NoTurn)
}

// markForgotten marks the interactive sessions that ended recently, by a crash or with no
// sign that the user moved on: by leaving it, or by beginning a later one in its worktree.
func (r *run) markForgotten(items []*item) {
	worktreeOf := func(it *item) string { return r.survey.Locate(it.dir(), "").Worktree }
	isInteractive := func(it *item) bool {
		return cmp.Or(it.kind(), "interactive") == "interactive" && it.digest.Parent == ""
	}
	var ended []*item
	for _, it := range items {
		if it.Live == resolve.No && isInteractive(it) && r.machine.Now.Sub(it.lastActivity()) <= recent {
			ended = append(ended, it)
		}
	}
	if len(ended) == 0 {
		return
	}
	lastBegun := map[string]time.Time{}
	for _, it := range items {
		begun := it.digest.Created
		if it.blank() {
			begun = cmp.Or(begun, it.Started)
		}
		if worktree := worktreeOf(it); !it.Self && isInteractive(it) && worktree != "" && begun.After(lastBegun[worktree]) {
			lastBegun[worktree] = begun
		}
	}
	for _, it := range ended {
		movedOn := it.digest.End.Left || lastBegun[worktreeOf(it)].After(it.lastActivity())
		it.forgotten = it.Traits.Crashed || !movedOn
	}
}

// checkClocks forgets a start time that cannot be right, as after the clock was set: a
// session whose own status says that it is mid-turn has written since its process began.
func (it *item) checkClocks() {
	isMidTurn := it.Hint.Status == resolve.Busy || it.Hint.Status == resolve.Blocked
	if isMidTurn && it.Predates(it.digest.LastActivity) {
		for _, member := range it.family() {
			member.Started = time.Time{}
		}
	}
}

// belongs reports whether a session that was read and inspected gets a row.
func (r *run) belongs(it *item) bool {
	last := it.lastActivity()
	switch {
	case it.Live != resolve.No || it.Listed:
		return true
	case it.digest.End.Turn == digest.NoTurn:
		return it.unread != ""
	case it.died() && r.machine.Now.Sub(last) <= recent:
		return true
	}
	return r.isShownAnyway(it) && !last.Before(r.from)
}

// peek reads how a session began and ended. If that fails, it looks as if it had no turn, and so is read whole.
func (r *run) peek(it *item) {
	source, read := it.Source, digest.Peek
	if source.Store != nil { // a database has no header to say when the session began
		read = func(src digest.Source) (digest.Digest, error) { return digest.Read(src, 0) }
	}
	if source.Path != "" {
		it.digest, _ = guarded(r.survey.Limit(readDeadline), func() (digest.Digest, error) { return read(source) })
	}
}

// load reads a session's transcript, keeping its last tail text records.
func (r *run) load(it *item, tail int) {
	if it.Source.Path == "" {
		return
	}
	statesOnly := r.StatesOnly && it.Live != resolve.No
	read := func(source digest.Source) (digest.Digest, error) {
		return guarded(r.survey.Limit(readDeadline), func() (digest.Digest, error) {
			if statesOnly {
				return digest.LastRequest(source)
			}
			return digest.Read(source, tail)
		})
	}
	d, err := read(it.Source)
	if errors.Is(err, fs.ErrNotExist) && it.Relocate() {
		d, err = read(it.Source)
	}
	it.digest = d
	// Silence must not pass for "nothing was typed", which would make it safe to close.
	saysNothing := d.Dir+d.Title+d.ID == "" && it.Source.Store == nil
	switch {
	case err != nil:
		it.unread = "its transcript could not be read: " + err.Error()
	case d.End.Turn != digest.NoTurn:
	case len(d.Problems) > 0:
		it.unread, it.digest.Problems = "no conversation could be read: "+d.Problems[0], nil
	case it.Live != resolve.No && !it.Source.Child && (it.Typed || saysNothing):
		it.unread = "its transcript holds no conversation that sweep can read" + suffix(", of agent version ", d.Version)
	}
}
