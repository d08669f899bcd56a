package sweep

import (
	"cmp"

	"sweep/digest/event"
	"sweep/resolve/agent"
	"sweep/sweep/judge"
	"sweep/sweep/schema"
)

// rowOf judges a session, and adds what only the machine knows.
func (r *run) rowOf(it *judge.Case) schema.Session {
	row := r.judge.Row(it)
	row.Host = r.machine.Host
	if it.Live == agent.Dead || it.MayBeDetached {
		row.Resume = r.survey.Resume(it.Session, it.FolderToResumeIn())
	}
	return row
}

// gapsOf lists what could not be read of a session.
func gapsOf(it *judge.Case, row schema.Session) (gaps []schema.Gap) {
	for _, why := range it.Problems() {
		gaps = append(gaps, schema.Gap{Agent: row.Agent, Name: row.Name, ID: row.ID, Ref: row.Ref, Why: why})
	}
	return gaps
}

// addSessionIfShown adds a session's row to the report, if the list and the filters allow it.
func (r *run) addSessionIfShown(it *judge.Case) bool {
	row := r.rowOf(it)
	if it.Unlisted && !it.EndedUnfinished() { // a list of live sessions never contains one that died
		r.report.Hidden.Unlisted++
		r.hide(row)
		return false
	}
	h := searchTextOf(it, row)
	h.changed = r.changedOnItsBranches(it)
	r.passedFilter[it] = r.addRowIfMatching(row, h, gapsOf(it, row))
	return r.passedFilter[it]
}

// getsRow reports whether a session that was read and inspected belongs in the report, before any filter.
func (r *run) getsRow(it *judge.Case) bool {
	last := it.LastActivity()
	switch {
	case it.Live != agent.Dead || it.Listed:
		return true
	case it.Digest.End.Turn == event.NoTurn:
		return it.WhyUnread != ""
	case it.EndedUnfinished() && r.machine.Now.Sub(last) <= judge.Resumable:
		return true
	}
	return r.isAlwaysListed(it) && !last.Before(cmp.Or(r.Since, r.period.RecentSince))
}
