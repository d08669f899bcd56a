package sweep

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"sync"
	"time"

	"sweep/digest"
	"sweep/digest/event"
	"sweep/resolve/agent"
	"sweep/sweep/judge"
)

// read digests the sessions that may belong in the report, while git looks at the checkouts of the live ones.
func (r *run) read(cases []*judge.Case) []*judge.Case {
	for _, it := range cases {
		if dir := it.Dir; it.Live != agent.No && r.scope.isWhole {
			go r.inspectEarly(dir)
		}
	}
	earlier := sync.OnceValue(r.findEarlier)
	if r.scope.isWhole {
		go earlier()
	}
	inParallel(r.largestFirst(cases), func(it *judge.Case) {
		if r.isShownAnyway(it) {
			r.load(it, window)
		} else {
			r.peek(it)
		}
		it.Digest.Records = nil // only --digest prints them
	})
	r.judge.MarkForgotten(cases, func(it *judge.Case) string { return r.survey.Git.Locate(it.Folder(), "").Worktree })

	peeked := slices.Clone(cases)
	cases = slices.DeleteFunc(cases, func(it *judge.Case) bool { return !r.isShownAnyway(it) && !it.MayHaveDied() })
	var rest []*judge.Case
	for _, it := range cases {
		if !r.isShownAnyway(it) {
			rest = append(rest, it)
		}
		rest = append(rest, it.Children...)
	}
	inParallel(rest, func(it *judge.Case) { r.load(it, 0) })
	for _, it := range cases {
		it.CheckClocks()
	}
	if r.widen(cases); !r.scope.isEmpty() {
		r.addBystanders(slices.Clone(peeked), cases)
		r.addBystanders(earlier(), peeked)
	}
	return cases
}

// largestFirst orders sessions by the size of their transcripts, so that no processor is left to finish a long one alone.
func (r *run) largestFirst(cases []*judge.Case) []*judge.Case {
	var paths []string
	for _, it := range cases {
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
	return slices.SortedStableFunc(slices.Values(cases), func(a, b *judge.Case) int {
		return cmp.Compare(sizes[b.Source.Path], sizes[a.Source.Path])
	})
}

// inspectEarly starts git, whose answer the survey keeps for the inspect phase. That phase also reports any fault.
func (r *run) inspectEarly(dir string) {
	defer func() { _ = recover() }()
	r.survey.Git.Inspect(r.survey.Git.Locate(dir, ""))
}

// isShownAnyway reports whether a session is of interest however its transcript ends.
func (r *run) isShownAnyway(it *judge.Case) bool {
	return it.Live != agent.No || it.Listed || r.All || !r.Since.IsZero()
}

// belongs reports whether a session that was read and inspected gets a row.
func (r *run) belongs(it *judge.Case) bool {
	last := it.LastActivity()
	switch {
	case it.Live != agent.No || it.Listed:
		return true
	case it.Digest.End.Turn == event.NoTurn:
		return it.Unread != ""
	case it.Died() && r.machine.Now.Sub(last) <= judge.Recent:
		return true
	}
	return r.isShownAnyway(it) && !last.Before(r.from)
}

// peek reads how a session began and ended. If that fails, it looks as if it had no turn, and so is read whole.
func (r *run) peek(it *judge.Case) {
	source, read := it.Source, digest.Peek
	if source.Store != nil { // a database has no header to say when the session began
		read = func(src event.Source) (event.Digest, error) { return digest.Read(src, 0) }
	}
	if source.Path != "" {
		it.Digest, _ = guarded(r.survey.Limit(readDeadline), func() (event.Digest, error) { return read(source) })
	}
}

// load reads a session's transcript, keeping its last tail text records.
func (r *run) load(it *judge.Case, tail int) {
	if it.Source.Path == "" {
		return
	}
	isSkimmed := r.scope.skims(it)
	read := func(source event.Source) (event.Digest, error) {
		return guarded(r.survey.Limit(readDeadline), func() (event.Digest, error) {
			if isSkimmed {
				return digest.LastRequest(source)
			}
			return digest.Read(source, tail)
		})
	}
	d, err := read(it.Source)
	if errors.Is(err, fs.ErrNotExist) && it.Relocate() {
		d, err = read(it.Source)
	}
	it.Digest = d
	// Silence must not pass for "nothing was typed", which would make it safe to close.
	saysNothing := d.Dir+d.Title+d.ID == "" && it.Source.Store == nil
	switch {
	case err != nil:
		it.Unread = "its transcript could not be read: " + err.Error()
	case d.End.Turn != event.NoTurn:
	case len(d.Problems) > 0:
		it.Unread, it.Digest.Problems = "no conversation could be read: "+d.Problems[0], nil
	case it.Live == agent.No || it.Source.Child:
	case it.Typed || saysNothing:
		it.Unread = "its transcript holds no conversation that sweep can read"
		if d.Version != "" {
			it.Unread += ", of agent version " + d.Version
		}
	}
}
