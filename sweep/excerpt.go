package sweep

import (
	"errors"
	"fmt"
	"time"

	"sweep/digest/event"
	"sweep/resolve/host"
	"sweep/sweep/judge"
	"sweep/sweep/mask"
)

// An Excerpt is the start and the end of one conversation, masked.
type Excerpt struct {
	Schema  int           `json:"schema"`
	Session judge.Session `json:"session"`
	First   *Record       `json:"first,omitempty"`
	Records []Record      `json:"records"`
	Plan    string        `json:"plan,omitempty"` // the text of one that is in no file
	Gaps    []Gap         `json:"gaps,omitempty"`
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

// Digest returns the first human message and the last tail text records of a session or subagent.
// The target is whatever a report calls it, or a unique part of that; or its id, ref or transcript file.
func Digest(m host.Machine, o Options, target string, tail int) (*Excerpt, error) {
	o.StatesOnly, o.Next = false, nil
	r := newRun(m, o)
	d := door{r.survey.Homes()}
	it, err := r.lookUp(target, true)
	if errors.Is(err, errNoMatch) { // only now is every old session worth listing
		r.survey.Close()
		o.Since = time.Unix(1, 0)
		r = newRun(m, o)
		it, err = r.lookUp(target, false)
	}
	defer r.survey.Close()
	if err == nil {
		r.load(it, tail)
		if it.Unread != "" {
			err = errors.New(it.Unread)
		}
	}
	if err != nil {
		return nil, errors.New(mask.Text(shortenHome(fmt.Sprintf("--digest %s: %v", target, err), d.homes...), recordLimit))
	}
	inParallel(it.Children, func(child *judge.Case) { r.load(child, 0) })
	r.Since, r.judge.Since, r.All = time.Time{}, time.Time{}, true
	it.CheckClocks()
	r.addBystanders(r.findEarlier(), []*judge.Case{it})
	r.inspectSessions([]*judge.Case{it})

	row := r.rowOf(it)
	report := Report{Sessions: []judge.Session{row}, Gaps: gapsOf(it, row)}
	d.report(&report)
	e := &Excerpt{Schema: schema, Session: report.Sessions[0], Records: []Record{}, Gaps: report.Gaps}
	if first := it.Digest.First; first.Text != "" {
		e.First = new(d.record(first))
		e.First.Role = ""
	}
	if plan := it.Digest.Plan; plan.Path == "" {
		e.Plan = d.record(event.Message{Text: plan.Text}).Text
	}
	for _, message := range it.Digest.Records {
		e.Records = append(e.Records, d.record(message))
	}
	return e, nil
}

func (d door) record(m event.Message) Record {
	r := Record{At: m.At, Role: roleAssistant, Text: mask.Text(shortenHome(m.Text, d.homes...), recordLimit)}
	if passTimes(&r.At); m.Human {
		r.Role = roleUser
	}
	return r
}
