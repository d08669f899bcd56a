package sweep

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sweep/digest"
	"sweep/digest/event"
	"sweep/resolve/agent"
	"sweep/resolve/concurrent"
	"sweep/sweep/judge"
	"sweep/sweep/mask"
)

var errNoMatch = errors.New("no session has that name, id or ref; sweep --all lists them")

// lookUp finds the one session or subagent that a target names. Asks are searched only if withAsks is set, for that reads every transcript.
func (r *run) lookUp(target string, withAsks bool) (*judge.Case, error) {
	var all []*judge.Case
	r.find()
	for _, it := range r.sessionsThat(mayGetRow) {
		all = append(all, it.Family()...)
	}
	matching := func(test func(*judge.Case) bool) []*judge.Case {
		return slices.DeleteFunc(slices.Clone(all), func(it *judge.Case) bool { return !test(it) })
	}
	handle := strings.TrimSpace(target)
	if open := strings.LastIndex(handle, "["); open >= 0 && strings.HasSuffix(handle, "]") { // as in "Name [handle]"
		handle = handle[open+1 : len(handle)-1]
	}
	const shortestPart = 6
	found := matching(func(it *judge.Case) bool { return it.ID == handle || it.HasRef(handle) })
	if len(found) == 0 {
		found = matching(func(it *judge.Case) bool {
			isAtAnEnd := strings.HasPrefix(it.ID, handle) || strings.HasSuffix(it.ID, handle)
			isItsFile := it.Source.Store == nil && r.filter.normalize(it.Source.Path) == r.filter.normalize(target)
			return isAtAnEnd && len(handle) >= shortestPart || isItsFile
		})
	}
	isFile := strings.HasSuffix(target, ".jsonl") || strings.HasSuffix(target, ".json") || strings.IndexAny(target, `/\.`) == 0
	var notFile error
	if len(found) == 0 && isFile {
		s, err := within(r, readDeadline, func() (*agent.Session, error) { return r.survey.SessionInFile(target) })
		if err == nil {
			return judge.NewCase(s), nil
		}
		notFile = err // unless it is a slash command, which a session can be called by
	}
	if len(found) == 0 {
		found = r.byName(all, target, withAsks)
	}
	switch len(found) {
	case 0:
		return nil, cmp.Or(notFile, r.notFound())
	case 1:
		return found[0], nil
	}
	message := fmt.Sprintf("%d sessions match; give one of these ids:", len(found))
	for _, it := range found {
		liveness := map[agent.Liveness]string{agent.Alive: "live", agent.Dead: "ended"}[it.Live]
		name := mask.Line(cmp.Or(it.Name, it.Digest.Title, it.Digest.First.Line), nameLength)
		message += fmt.Sprintf("\n  %s  %s (%s, %s)", it.ID, name, it.Agent, cmp.Or(liveness, "maybe live"))
	}
	return nil, errors.New(message)
}

// byName returns the sessions whose name, title or ask is the target or, failing that, contains it.
func (r *run) byName(all []*judge.Case, target string, withAsks bool) []*judge.Case {
	target = r.filter.normalize(strings.Join(strings.Fields(strings.TrimSuffix(target, "…")), " "))
	matching := func(matches func(name, target string) bool) []*judge.Case {
		return slices.DeleteFunc(slices.Clone(all), func(it *judge.Case) bool {
			return !slices.ContainsFunc([]string{it.Name, it.Digest.Title, it.Digest.First.Line}, func(name string) bool {
				name = r.filter.normalize(name)
				if name == "" {
					return false
				}
				return matches(name, target) || matches(strings.ToLower(mask.Line(name, lineLength)), target)
			})
		})
	}
	sideBySide(r, concurrent.Computing(), all, func(it *judge.Case) {
		source := it.Source
		switch {
		case source.Path == "":
		case withAsks && !source.Child:
			r.readTranscript(it, judge.Whole, 0)
		case source.Store == nil:
			it.Digest.Facts, _ = within(r, readDeadline, func() (event.Facts, error) {
				return digest.Names(source)
			}) // unreadable, it has no name
		}
	})
	isWhole := func(name, target string) bool { return name == target }
	// A report shows an ask that only points with the title after it.
	isShown := func(name, target string) bool {
		return strings.HasPrefix(name, target) || strings.HasPrefix(target, name+" (")
	}
	for _, matches := range []func(name, target string) bool{isWhole, isShown, strings.Contains} {
		if found := matching(matches); len(found) > 0 {
			return found
		}
	}
	return nil
}

// notFound says that nothing matched, and what could not be searched.
func (r *run) notFound() error {
	if len(r.report.Gaps) == 0 {
		return errNoMatch
	}
	var gaps strings.Builder
	for _, g := range r.report.Gaps {
		fmt.Fprintf(&gaps, "\n  %s: %s", strings.TrimSpace(string(g.Agent)+" "+g.Name), g.Why)
	}
	return fmt.Errorf("%w. It may be in what could not be read:%s", errNoMatch, &gaps)
}
