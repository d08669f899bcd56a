package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"sweep/resolve/agent"
	"sweep/sweep/schema"
)

// A composer words a report.
type composer struct {
	*schema.Report
	doc    document
	brief  bool
	labels map[string]int // how many sessions have each

	byID            map[string]schema.Session
	branchNamed     map[branchKey]schema.Branch
	allMayHaveEnded bool // as in a sandbox; the header then says so for all
}

type branchKey struct{ host, repo, name string }

func compose(r *schema.Report, brief bool) document {
	c := newComposer(r, brief)
	c.doc.add(title, calm, plain("Session sweep, "+stamp(c.GeneratedAt)))
	c.header()
	c.doc.list(callersPart, waiting, bullet, c.callersFiles())
	if c.opensWithTable() {
		c.doc.begin(tablePart, calm)
		c.doc = append(c.doc, c.branchTables()...)
	}
	if len(r.Sessions) > 0 {
		c.doc.begin(sessionsPart, calm)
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
	if !c.opensWithTable() {
		c.branchList()
	}
	c.overlapList()
	c.doc.listOrNone(gapsPart, calm, bullet, gapLines(r.Gaps))
	return c.doc
}

func stamp(t time.Time) string { return t.Format("2006-01-02 15:04 UTC") }

// header adds the lines that say what the report covers.
func (c *composer) header() {
	c.doc.add(paragraph, calm, c.tally())
	if h := c.Hidden; h.Sessions > 0 {
		c.doc.add(paragraph, calm, hiddenLine(h))
	}
	if len(c.Hidden.Filter) > 0 && len(c.Branches) == 0 && len(c.Hidden.Next) == 0 {
		c.doc.add(paragraph, calm, plain("No unmerged branch matches."))
	}
	if c.allMayHaveEnded {
		c.doc.add(paragraph, calm, plain("Any of them may have ended: their processes cannot be seen; see Gaps."))
	}
	if !c.Since.IsZero() {
		c.doc.add(paragraph, calm, plain("Done shows the work since "+stamp(c.Since)+"."))
	}
	if self := c.Self; self != nil {
		fate := "is left out"
		if self.Included {
			fate = "is included"
		}
		c.doc.add(paragraph, calm, plainf("The calling session, %s (%s), %s.", cmp.Or(self.Name, schema.ShortID(self.ID)), self.Agent, fate))
	}
	for _, origin := range c.Merged {
		age := "of unknown age"
		if !origin.GeneratedAt.IsZero() {
			age = fmt.Sprintf("%s old (%s)", c.Age(origin.GeneratedAt), stamp(origin.GeneratedAt))
		}
		c.doc.add(paragraph, calm, plainf("Merged: the report from %s, %s.", origin.Host, age))
	}
	if len(c.SearchedFolders) > 0 {
		c.doc.add(paragraph, calm, plain("Looked in "+strings.Join(c.SearchedFolders, ", ")+"."))
	}
}

func (c *composer) those(test func(schema.Session) bool) (list []schema.Session) {
	for _, s := range c.Sessions {
		if test(s) {
			list = append(list, s)
		}
	}
	return list
}

func isWaiting(s schema.Session) bool  { return s.State == schema.StateWaiting }
func isStuck(s schema.Session) bool    { return s.Stuck != nil || stepOf(s).tone == stuck }
func isClosable(s schema.Session) bool { return s.Next == schema.NextClose }

func toneOf(s schema.Session) tone {
	if t := stepOf(s).tone; t != faint {
		return t
	}
	return calm
}

// tally counts each session once, by its next step.
func (c *composer) tally() text {
	hosts := []string{cmp.Or(c.Host, "this host")}
	for _, origin := range c.Merged {
		if !slices.Contains(hosts, origin.Host) {
			hosts = append(hosts, origin.Host)
		}
	}
	var parts []text
	for _, st := range steps {
		if n := len(c.inStep(st)); n > 0 {
			parts = append(parts, toned(st.tone, fmt.Sprintf("%d %s", n, st.words)))
		}
	}
	t := slices.Concat(plainf("%s on %s", count(len(c.Sessions), "session"), strings.Join(hosts, " and ")),
		around(": ", join(", ", parts...), ""), plain("."))
	if n := len(c.branchesWith(schema.NextSave)); n > 0 {
		t = append(t, plainf(" Also %s to save.", count(n, "branch"))...)
	}
	if n := len(c.processes()); n > 0 {
		t = append(t, plainf(" %s left running.", count(n, "process"))...)
	}
	if n := len(c.Leftovers) - len(c.processes()); n > 0 {
		t = append(t, plainf(" %s to check.", count(n, "leftover"))...)
	}
	if len(c.Gaps) > 0 {
		t = append(t, plainf(" %s.", count(len(c.Gaps), "gap"))...)
	}
	return t
}

func hiddenLine(h schema.Hidden) text {
	var causes []string
	if len(h.Filter) > 0 {
		causes = append(causes, ` not matching "`+strings.Join(h.Filter, `" or "`)+`"`)
	}
	if len(h.Exclude) > 0 {
		causes = append(causes, ` matching "`+strings.Join(h.Exclude, `" or "`)+`"`)
	}
	if len(h.Next) > 0 {
		causes = append(causes, " with another next step")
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
	if h.Waiting > 0 {
		t = slices.Concat(t, plain(" ("), toned(waiting, fmt.Sprintf("%d of them %s waiting on you", h.Waiting, verb(h.Waiting))), plain(")"))
	} else {
		t = append(t, plain(" (none is waiting on you)")...)
	}
	return append(t, plain(".")...)
}

func (c *composer) age(t time.Time) text {
	if t.IsZero() {
		return nil
	}
	return plain(c.Age(t))
}

func newComposer(r *schema.Report, brief bool) *composer {
	c := &composer{Report: r, brief: brief, labels: map[string]int{}, byID: map[string]schema.Session{}, branchNamed: map[branchKey]schema.Branch{}}
	c.allMayHaveEnded = len(c.those(mayHaveEnded)) > 1 && len(c.those(func(s schema.Session) bool { return s.Live == agent.Alive })) == 0
	for _, b := range r.Branches {
		c.branchNamed[branchKey{b.Host, b.Repo, branchName(b)}] = b
	}
	for _, s := range r.Sessions {
		c.byID[s.ID] = s
		c.labels[label(s)]++
		if short := shortLabel(s); short != label(s) {
			c.labels[short]++
		}
	}
	return c
}
