package sweep

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"sweep/digest"
	"sweep/resolve"
	"sweep/sweep/internal/mask"
)

// An Excerpt is the start and the end of one conversation, masked.
type Excerpt struct {
	Schema  int      `json:"schema"`
	Session Session  `json:"session"`
	First   *Record  `json:"first,omitempty"`
	Records []Record `json:"records"`
	Gaps    []Gap    `json:"gaps,omitempty"`
}

// A Record is one message.
type Record struct {
	At   time.Time `json:"at,omitzero"`
	Role role      `json:"role,omitempty"`
	Text string    `json:"text"`
}

type role string

const (
	roleUser      role = "user"
	roleAssistant role = "assistant"
)

// Digest returns the first human message and the last tail text records of the
// session or subagent with this name, id, ref or transcript file.
func Digest(m resolve.Machine, o Options, target string, tail int) (*Excerpt, error) {
	d := door{m.Home}
	r := newRun(m, o)
	it, err := r.lookUp(target)
	if errors.Is(err, errNoMatch) { // only now is every old session worth listing
		r.survey.Close()
		o.Since = time.Unix(1, 0)
		r = newRun(m, o)
		it, err = r.lookUp(target)
	}
	defer r.survey.Close()
	if err == nil {
		if it.load(tail); it.unread != "" {
			err = errors.New(it.unread)
		}
	}
	if err != nil {
		return nil, errors.New(mask.Text(shortenHome(fmt.Sprintf("--digest %s: %v", target, err), m.Home), recordLimit))
	}
	inParallel(it.children, func(child *item) { child.load(0) })
	r.inspect([]*item{it})

	row := r.judge.row(it, time.Time{})
	row.Host = m.Host
	report := Report{Sessions: []Session{row}, Gaps: it.gaps(row)}
	d.report(&report)
	e := &Excerpt{Schema: schema, Session: report.Sessions[0], Records: []Record{}, Gaps: report.Gaps}
	if first := it.digest.First; first.Text != "" {
		e.First = new(d.record(first))
		e.First.Role = ""
	}
	for _, message := range it.digest.Records {
		e.Records = append(e.Records, d.record(message))
	}
	return e, nil
}

func (d door) record(m digest.Message) Record {
	r := Record{At: m.At, Role: roleAssistant, Text: mask.Text(shortenHome(m.Text, d.home), recordLimit)}
	if passTimes(&r.At); m.Human {
		r.Role = roleUser
	}
	return r
}

var errNoMatch = errors.New("no session has that name, id or ref; sweep --all lists them")

func (r *run) lookUp(target string) (*item, error) {
	var all []*item
	for _, it := range r.find() {
		all = append(all, it.family()...)
	}
	matching := func(test func(*item) bool) []*item {
		return slices.DeleteFunc(slices.Clone(all), func(it *item) bool { return !test(it) })
	}
	const shortestPart = 6
	found := matching(func(it *item) bool {
		return it.ID == target || it.HasRef(strings.Trim(target, "[]")) || it.Source.Path == target && it.Source.Store == nil
	})
	if len(found) == 0 && (strings.HasSuffix(target, ".jsonl") || strings.IndexAny(target, `/\.`) == 0) {
		s, err := guarded(patience, func() (*resolve.Session, error) { return r.survey.File(target) })
		if err != nil {
			return nil, err
		}
		return newItem(s), nil
	}
	if len(found) == 0 {
		inParallel(all, func(it *item) {
			if source := it.Source; it.Name == "" && source.Path != "" && source.Store == nil {
				facts, _ := guarded(patience, func() (digest.Facts, error) { return digest.Names(source) }) // unreadable, it has no name
				it.Name = facts.Title
			}
		})
		found = matching(func(it *item) bool {
			return strings.EqualFold(it.Name, target) ||
				len(target) >= shortestPart && (strings.HasPrefix(it.ID, target) || strings.HasSuffix(it.ID, target))
		})
	}
	switch len(found) {
	case 0:
		return nil, errNoMatch
	case 1:
		return found[0], nil
	}
	message := fmt.Sprintf("%d sessions match; give one of these ids:", len(found))
	for _, it := range found {
		liveness := map[resolve.Liveness]string{resolve.Yes: "live", resolve.No: "ended"}[it.Live]
		message += fmt.Sprintf("\n  %s  %s (%s, %s)", it.ID, mask.Line(it.Name, nameLimit), it.Agent, cmp.Or(liveness, "maybe live"))
	}
	return nil, errors.New(message)
}
