package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"sweep/sweep"
)

// The sections that a page links to.
const (
	sessionsTitle = "Sessions"
	waitingTitle  = "Waiting on the user"
	stuckTitle    = "Stuck or abandoned"
	closeTitle    = "Safe to close"
	overlapsTitle = "Overlaps"
	gapsTitle     = "Gaps"
)

// A composer words a report.
type composer struct {
	*sweep.Report
	doc    document
	brief  bool
	labels map[string]int // how many sessions have each
}

func compose(r *sweep.Report, brief bool) document {
	c := &composer{Report: r, brief: brief, labels: map[string]int{}}
	for _, s := range r.Sessions {
		c.labels[label(s)]++
	}
	c.header()
	if len(r.Sessions) > 0 {
		c.doc.add(section, calm, plain(sessionsTitle))
	}
	if brief {
		c.projects()
	} else {
		for _, s := range r.Sessions {
			c.block(s)
		}
	}
	c.waitingList()
	c.stuckList()
	c.closeList()
	c.overlapList()
	c.list(gapsTitle, calm, bullet, gapLines(r.Gaps), true)
	return c.doc
}

func stamp(t time.Time) string { return t.Format("2006-01-02 15:04 UTC") }

func (c *composer) header() {
	c.doc.add(title, calm, plain("Session sweep, "+stamp(c.GeneratedAt)))
	c.doc.add(paragraph, calm, c.tally())
	if h := c.Hidden; h.Sessions > 0 || len(h.Filter)+len(h.Exclude) > 0 {
		c.doc.add(paragraph, calm, hiddenLine(h))
	}
	if !c.Since.IsZero() {
		c.doc.add(paragraph, calm, plain("Done shows the work since "+stamp(c.Since)+"."))
	}
	if self := c.Self; self != nil {
		fate := "is left out"
		if self.Included {
			fate = "is included"
		}
		c.doc.add(paragraph, calm, plainf("The calling session, %s (%s), %s.", cmp.Or(self.Name, sweep.ShortID(self.ID)), self.Agent, fate))
	}
	for _, origin := range c.Merged {
		age := "of unknown age"
		if !origin.GeneratedAt.IsZero() {
			age = fmt.Sprintf("%s old (%s)", c.Age(origin.GeneratedAt), stamp(origin.GeneratedAt))
		}
		c.doc.add(paragraph, calm, plainf("Merged: the report from %s, %s.", origin.Host, age))
	}
	if len(c.Looked) > 0 {
		c.doc.add(paragraph, calm, plain("Looked in "+strings.Join(c.Looked, ", ")+"."))
	}
}

func (c *composer) those(test func(sweep.Session) bool) (list []sweep.Session) {
	for _, s := range c.Sessions {
		if test(s) {
			list = append(list, s)
		}
	}
	return list
}

func isWaiting(s sweep.Session) bool  { return s.State == sweep.StateWaiting }
func isStuck(s sweep.Session) bool    { return s.Stuck != nil }
func isClosable(s sweep.Session) bool { return s.Next == sweep.NextClose }

func toneOf(s sweep.Session) tone {
	switch {
	case isWaiting(s):
		return waiting
	case isStuck(s):
		return stuck
	case isClosable(s):
		return closing
	}
	return calm
}

func (c *composer) tally() text {
	hosts := []string{cmp.Or(c.Host, "this host")}
	for _, origin := range c.Merged {
		if !slices.Contains(hosts, origin.Host) {
			hosts = append(hosts, origin.Host)
		}
	}
	var parts []text
	for _, group := range []struct {
		tone  tone
		words string
		n     int
	}{
		{waiting, "waiting on you", len(c.those(isWaiting))},
		{stuck, "stuck", len(c.those(isStuck))},
		{calm, "busy", len(c.those(func(s sweep.Session) bool { return s.State.Working() && !isStuck(s) }))},
		{calm, "to review", len(c.those(func(s sweep.Session) bool { return s.Next == sweep.NextReview }))},
		{closing, "safe to close", len(c.those(isClosable))},
		{calm, "ended", len(c.those(func(s sweep.Session) bool { return s.State == sweep.StateEnded && !isStuck(s) }))},
	} {
		if group.n > 0 {
			parts = append(parts, toned(group.tone, fmt.Sprintf("%d %s", group.n, group.words)))
		}
	}
	t := slices.Concat(plainf("%s on %s", count(len(c.Sessions), "session"), strings.Join(hosts, " and ")), around(": ", join(", ", parts...), ""), plain("."))
	if len(c.Leftovers) > 0 {
		t = append(t, plainf(" %s.", count(len(c.Leftovers), "leftover"))...)
	}
	if len(c.Gaps) > 0 {
		t = append(t, plainf(" %s.", count(len(c.Gaps), "gap"))...)
	}
	return t
}

func hiddenLine(h sweep.Hidden) text {
	var causes []string
	if len(h.Filter) > 0 {
		causes = append(causes, ` not matching "`+strings.Join(h.Filter, `" or "`)+`"`)
	}
	if len(h.Exclude) > 0 {
		causes = append(causes, ` matching "`+strings.Join(h.Exclude, `" or "`)+`"`)
	}
	if h.Unlisted > 0 {
		causes = append(causes, " not on the list")
	}
	verb := func(n int) string {
		if n == 1 {
			return "is"
		}
		return "are"
	}
	t := plainf("%s%s %s not shown", count(h.Sessions, "session"), strings.Join(causes, " or"), verb(h.Sessions))
	switch {
	case h.Waiting > 0:
		t = slices.Concat(t, plain(" ("), toned(waiting, fmt.Sprintf("%d of them %s waiting on you", h.Waiting, verb(h.Waiting))), plain(")"))
	case h.Sessions > 0:
		t = append(t, plain(" (none is waiting on you)")...)
	}
	return append(t, plain(".")...)
}

// label is what a session is called: its name, or else the start of its ask.
func label(s sweep.Session) string {
	const askAsName = 48
	if s.Name != "" {
		return s.Name
	}
	return cmp.Or(clip(s.Ask, askAsName), sweep.ShortID(s.ID), "unnamed")
}

// handle is what --digest knows a session by, unless its label already is that.
func handle(s sweep.Session) text {
	if h := cmp.Or(s.Ref, sweep.ShortID(s.ID)); h != "" && h != label(s) {
		return toned(faint, " ["+h+"]")
	}
	return nil
}

// elsewhere names a session's host, if that is another one.
func (c *composer) elsewhere(host string) text {
	if host == "" || host == c.Host {
		return nil
	}
	return plain("on " + host)
}

// named starts a list entry. Names need not be unique, so a shared one gets its handle.
func (c *composer) named(s sweep.Session, notes ...text) text {
	name := strong(label(s))
	if c.labels[label(s)] > 1 {
		name = append(name, handle(s)...)
	}
	return slices.Concat(name, around(" (", join(", ", append(notes, c.elsewhere(s.Host))...), ")"), plain(": "))
}

func (c *composer) age(t time.Time) text {
	if t.IsZero() {
		return nil
	}
	return plain(c.Age(t))
}
