package sweep

import (
	"errors"
	"fmt"
	"time"

	"sweep/digest/event"
	"sweep/resolve/host"
	"sweep/sweep/judge"
	"sweep/sweep/mask"
	"sweep/sweep/schema"
)

// Digest returns the first human message and the last tail text records of a session or subagent.
// The target is whatever a report calls it, or a unique part of that; or its id, ref or transcript file.
func Digest(m host.Machine, o Options, target string, tail int) (*schema.Excerpt, error) {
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
	report := schema.Report{Sessions: []schema.Session{row}, Gaps: gapsOf(it, row)}
	d.report(&report)
	e := &schema.Excerpt{Schema: schema.Version, Session: report.Sessions[0], Records: []schema.Record{}, Gaps: report.Gaps}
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

func (d door) record(m event.Message) schema.Record {
	r := schema.Record{At: m.At, Role: schema.RoleAssistant, Text: mask.Text(shortenHome(m.Text, d.homes...), recordLimit)}
	if passTimes(&r.At); m.Human {
		r.Role = schema.RoleUser
	}
	return r
}
