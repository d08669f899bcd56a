package sweep

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"time"

	"sweep/digest"
	"sweep/digest/event"
	"sweep/resolve/agent"
	"sweep/resolve/concurrent"
	"sweep/sweep/judge"
)

// window is how many of a transcript's last text records are digested.
const window = 40

// readForRows reads the sessions that may get a row, as deeply as the question needs. Meanwhile git starts on the live ones' checkouts.
func (r *run) readForRows() {
	candidates := r.sessionsThat(func(it *judge.Case) bool { return it.MayGetRow || r.mayHaveBeenCutOff(it) })
	if r.scope.isEverything {
		r.startGit(candidates)
	}
	r.read(candidates, func(it *judge.Case) judge.Depth {
		if r.isAlwaysListed(it) {
			return r.depthForRow(it)
		}
		return judge.StartAndEnd
	})
	r.judge.MarkAbandoned(candidates, func(it *judge.Case) string { return r.survey.Git.Locate(it.Folder(), "").Worktree })
	for _, it := range candidates {
		it.MayGetRow = r.isAlwaysListed(it) || it.MayBeUnfinished()
	}
	older := r.sessionsThat(func(it *judge.Case) bool { return it.MayGetRow && it.Older })
	r.read(older, func(*judge.Case) judge.Depth { return judge.ToLastRequest })
	for _, it := range older {
		it.MayGetRow = it.EndedUnfinished()
	}
	r.read(r.sessionsThat(mayGetRow), r.depthForRow)
	r.widenScope()
}

// mayHaveBeenCutOff reports whether a session ended too long ago for a row, unless it was cut off.
func (r *run) mayHaveBeenCutOff(it *judge.Case) bool {
	isInTime := it.Source.Store != nil || r.machine.Now.Sub(it.FileModified) <= judge.Resumable
	return it.Older && it.Live == agent.Dead && r.wantsAgent(it.Agent) && isInTime
}

// startGit has git begin on the worktrees of the live sessions' repositories, in the background.
func (r *run) startGit(sessions []*judge.Case) {
	var folders []string
	for _, it := range sessions {
		if it.Live != agent.Dead {
			folders = append(folders, it.Dir)
		}
	}
	folders = slices.Compact(slices.Sorted(slices.Values(folders)))
	go func() {
		// A fault is met again, and reported, when the answer is wanted.
		_ = concurrent.Each(concurrent.Waiting, folders, func(dir string) { r.survey.Repositories.StartStatuses(r.survey.Git.Locate(dir, "")) })
	}()
}

// isAlwaysListed reports whether a session is of interest however its transcript ends.
func (r *run) isAlwaysListed(it *judge.Case) bool {
	return it.Live != agent.Dead || it.Listed || !it.Older && (r.All || !r.Since.IsZero())
}

// depthForRow is how deeply a session is read at first. The work of an ended one decides whether it is listed at all.
func (r *run) depthForRow(it *judge.Case) judge.Depth {
	if r.scope.isEverything || it.Live == agent.Dead {
		return judge.Whole
	}
	return judge.ToLastRequest
}

func whole(*judge.Case) judge.Depth { return judge.Whole }

// read reads each session to the depth that is wanted of it, unless it has been read so far. From ToLastRequest on, that includes its subagents.
func (r *run) read(sessions []*judge.Case, wanted func(*judge.Case) judge.Depth) {
	tails, depths := map[*judge.Case]int{}, map[*judge.Case]judge.Depth{}
	var unread []*judge.Case
	for _, it := range sessions {
		depth, members := wanted(it), it.Family()
		if depth < judge.ToLastRequest {
			members = members[:1]
		}
		if it.MayGetRow && r.isAlwaysListed(it) {
			tails[it] = window // damage within it is a gap
		}
		for _, member := range members {
			if member.Depth < depth {
				depths[member], unread = depth, append(unread, member)
			}
		}
	}
	sideBySide(r, concurrent.Computing(), r.largestFirst(unread, depths), func(it *judge.Case) {
		r.readTranscript(it, depths[it], tails[it])
		it.Digest.Records = nil // only --digest prints them
	})
	for _, it := range sessions {
		it.DropImpossibleStart()
	}
}

// largestFirst puts first the longest of the transcripts that are read whole, so that no processor is left to finish one alone.
func (r *run) largestFirst(sessions []*judge.Case, depths map[*judge.Case]judge.Depth) []*judge.Case {
	var paths []string
	for _, it := range sessions {
		if depths[it] == judge.Whole {
			paths = append(paths, it.Source.Path)
		}
	}
	const deadline = time.Second // the order is only a help
	sizes, _ := within(r, deadline, func() (map[string]int64, error) {
		sizes := map[string]int64{}
		for _, path := range paths {
			sizes[path] = r.machine.StatTranscript(path).Size
		}
		return sizes, nil
	})
	return slices.SortedStableFunc(slices.Values(sessions), func(a, b *judge.Case) int {
		return cmp.Compare(sizes[b.Source.Path], sizes[a.Source.Path])
	})
}

// readTranscript reads one transcript to a depth. Read whole, it keeps its last tail text records.
// If only its start and end are wanted and that fails, it looks as if it had no turn, and so is later read whole.
func (r *run) readTranscript(it *judge.Case, depth judge.Depth, tail int) {
	if it.Depth = depth; it.Source.Path == "" {
		return
	}
	read := func(source event.Source) (event.Digest, error) {
		return within(r, readDeadline, func() (event.Digest, error) {
			switch {
			case depth == judge.StartAndEnd && source.Store == nil: // a database has no header to say when the session began
				return digest.Peek(source)
			case depth == judge.ToLastRequest:
				return digest.LastRequest(source)
			}
			return digest.Read(source, tail)
		})
	}
	var err error
	if it.Digest, err = read(it.Source); depth == judge.StartAndEnd {
		return
	}
	if errors.Is(err, fs.ErrNotExist) && it.Relocate() {
		it.Digest, err = read(it.Source)
	}
	noteIfUnreadable(it, err)
}

// noteIfUnreadable says why a transcript gave no conversation. Silence must not pass for "nothing was typed", which would make it safe to close.
func noteIfUnreadable(it *judge.Case, err error) {
	d := it.Digest
	hasNoHeader := d.Dir+d.Title+d.ID == "" && it.Source.Store == nil
	switch {
	case err != nil:
		it.WhyUnread = "its transcript could not be read: " + err.Error()
	case d.End.Turn != event.NoTurn:
	case len(d.Problems) > 0:
		it.WhyUnread, it.Digest.Problems = "no conversation could be read: "+d.Problems[0], nil
	case it.Live == agent.Dead || it.Source.Child:
	case it.PromptSent || hasNoHeader:
		it.WhyUnread = "its transcript has no conversation that sweep can read"
		if d.Version != "" {
			it.WhyUnread += ", of agent version " + d.Version
		}
	}
}
