package sweep

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"time"

	"sweep/resolve/host"
	"sweep/sweep/judge"
	"sweep/sweep/schema"
)

// Digest returns the first human message and the last tail text records of a session or subagent.
// The target is whatever a report calls it, or a unique part of that; or its id, ref or transcript file.
func Digest(ctx context.Context, m host.Machine, o Options, target string, tail int) (*schema.Excerpt, error) {
	o.Shown, o.Next, o.IncludeSelf = NoTable, nil, true
	r := newRun(ctx, m, o)
	sanitize := sanitizer{r.survey.Homes()}
	it, err := r.lookUp(target, true)
	if errors.Is(err, errNoMatch) { // only now is every old session worth listing
		r.survey.Close()
		o.Since = time.Unix(1, 0)
		r = newRun(ctx, m, o)
		it, err = r.lookUp(target, false)
	}
	defer r.survey.Close()
	if err == nil {
		r.readTranscript(it, judge.Whole, tail)
		if it.WhyUnread != "" {
			err = errors.New(it.WhyUnread)
		}
	}
	if err != nil {
		return nil, errors.New(sanitize.text(fmt.Sprintf("--digest %s: %v", target, err), "message"))
	}
	r.inspectOnly(it)

	row := r.rowOf(it)
	e := &schema.Excerpt{Schema: schema.Version, Gaps: gapsOf(it, row)}
	if first := it.Digest.First; first.Text != "" {
		e.First = &schema.Record{At: first.At, Text: first.Text}
	}
	if plan := it.Digest.Plan; plan.Path == "" {
		e.Plan = plan.Text
	}
	for _, message := range it.Digest.Records {
		record := schema.Record{At: message.At, Role: schema.RoleAssistant, Text: message.Text}
		if message.Human {
			record.Role = schema.RoleUser
		}
		e.Records = append(e.Records, record)
	}
	sanitize.value(reflect.ValueOf(e).Elem(), "")
	e.Session = sanitize.session(row)
	return e, nil
}

// inspectOnly runs the phases that a row needs, for one session or subagent and its repository.
func (r *run) inspectOnly(it *judge.Case) {
	r.sessions = r.sessionsThat(func(other *judge.Case) bool { return other.Agent != it.Agent || other.ID != it.ID })
	for _, other := range r.sessions {
		other.MayGetRow = false
	}
	it.MayGetRow, r.sessions = true, append(r.sessions, it)
	r.Since, r.judge.Since, r.All = time.Time{}, time.Time{}, true
	r.read([]*judge.Case{it}, whole)
	r.locate([]*judge.Case{it})
	r.scope = scope{folders: map[string]bool{it.Checkout.Repo: true}}
	r.readRelated()
	r.inspectSessions()
}
