package sweep

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"sweep/resolve"
)

// The limits of a saved report. They are far beyond what sweep writes.
const (
	maxSaved        = 32 << 20
	maxSavedRows    = 10_000
	maxSavedObjects = 250_000 // each costs far more memory than its two braces
)

// merge adds other hosts' reports. They are outside text, and pass the door with all the rest.
func (r *run) merge() {
	for _, saved := range r.Merge {
		other, err := load(saved)
		if err != nil {
			r.report.Gaps = append(r.report.Gaps, Gap{Why: fmt.Sprintf("%s was not merged: %v", saved.Name, err)})
			continue
		}
		r.absorb(other)
	}
}

func load(saved Saved) (*Report, error) {
	f, err := saved.Open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	data, err := io.ReadAll(io.LimitReader(f, maxSaved+1))
	data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\ufeff")))
	switch {
	case err != nil:
		return nil, err
	case len(data) == 0:
		return nil, errors.New("it is empty; did the command that makes it fail?")
	case len(data) >= maxSaved || bytes.Count(data, []byte("{")) > maxSavedObjects:
		return nil, fmt.Errorf("it is larger than a report may be (%d MiB, %d objects)", maxSaved>>20, maxSavedObjects)
	}
	var head struct {
		Schema int `json:"schema"`
	}
	if json.Unmarshal(data, &head) == nil && head.Schema > schema {
		return nil, fmt.Errorf("it has schema %d, and this sweep reads schema %d; upgrade sweep", head.Schema, schema)
	}
	var report Report
	// The decoder's own message could quote the file.
	if json.Unmarshal(data, &report) != nil || report.Schema != schema || report.Sessions == nil {
		return nil, errors.New("it is not a whole report from sweep --json")
	}
	if len(report.Sessions)+len(report.Gaps) > maxSavedRows {
		return nil, fmt.Errorf("it is larger than a report may be (%d sessions and gaps)", maxSavedRows)
	}
	return &report, nil
}

func (r *run) absorb(other *Report) {
	host := cmp.Or(other.Host, "unknown host")
	r.report.Merged = slices.Concat(r.report.Merged, []Origin{{host, other.GeneratedAt}}, other.Merged)
	r.report.Hidden.Sessions += max(0, other.Hidden.Sessions)
	r.report.Hidden.Waiting += max(0, other.Hidden.Waiting)
	wanted := func(agent resolve.Agent) bool {
		return len(r.Agents) == 0 || agent == "" || slices.Contains(r.Agents, agent)
	}

	gaps := slices.DeleteFunc(other.Gaps, func(g Gap) bool { return !wanted(g.Agent) })
	for i := range gaps {
		gaps[i].Host = cmp.Or(gaps[i].Host, host)
	}
	shown := map[string]bool{}
	for _, row := range other.Sessions {
		row.Host, row.Done = cmp.Or(row.Host, host), doneSince(row.Done, r.Since)
		var own []Gap
		gaps = slices.DeleteFunc(gaps, func(g Gap) bool {
			if g.concerns(row) {
				own = append(own, g)
			}
			return g.concerns(row)
		})
		if wanted(row.Agent) && r.makeRoom(row) && r.admit(r.filter(), row, row.haystack(), own) {
			shown[row.ID] = true
		}
	}
	r.report.Gaps = append(r.report.Gaps, gaps...)
	for _, o := range involving(other.Overlaps, shown) {
		o.What += " (on " + host + ")"
		r.report.Overlaps = append(r.report.Overlaps, o)
	}
	for _, l := range other.Leftovers {
		if _, ok := r.filter().match(haystack{worktree: l.Why, name: l.Name}); ok && wanted(l.Agent) {
			l.Host = cmp.Or(l.Host, host)
			r.report.Leftovers = append(r.report.Leftovers, l)
		}
	}
}

func (g Gap) concerns(s Session) bool {
	return g.Agent == s.Agent && g.ID == s.ID && g.Ref == s.Ref && g.Name == s.Name
}

// makeRoom removes the row and the gaps that a merged row explains. It reports
// false if the report already knows as much of that session.
func (r *run) makeRoom(row Session) bool {
	explains := func(agent resolve.Agent, id, ref, name string) bool {
		return agent == row.Agent && (id != "" && id == row.ID || id == "" && (ref != "" && ref == row.Ref || name != "" && name == row.Name))
	}
	unresolved := func(s Session) bool { return s.Identity.By == resolve.Unresolved }
	for i, old := range r.report.Sessions {
		switch {
		case unresolved(row) && (explains(old.Agent, old.ID, old.Ref, old.Name) || row.ID == "" && row.Name == old.Name && row.Agent == old.Agent):
			return false
		case !explains(old.Agent, old.ID, old.Ref, old.Name):
		case unresolved(old) || old.Live != resolve.Yes && row.Live == resolve.Yes && old.Host != row.Host || row.LastActivity.After(old.LastActivity):
			r.report.Sessions = slices.Delete(r.report.Sessions, i, i+1)
			r.report.Gaps = slices.DeleteFunc(r.report.Gaps, func(g Gap) bool { return g.concerns(old) })
			return true
		default:
			return false
		}
	}
	// A filter may have left only the gap.
	r.report.Gaps = slices.DeleteFunc(r.report.Gaps, func(g Gap) bool { return !unresolved(row) && explains(g.Agent, g.ID, g.Ref, g.Name) })
	return true
}
