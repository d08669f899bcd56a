package report

import (
	"cmp"
	"slices"
	"strings"

	"sweep/resolve/agent"
	"sweep/sweep/schema"
)

func (c *composer) waitingList() {
	var entries, offers []text
	for _, s := range c.Sessions {
		if s.Waiting == nil && !isWaiting(s) {
			continue
		}
		w := new(*cmp.Or(s.Waiting, &schema.Waiting{}))
		w.Uncertain = cmp.Or(w.Uncertain, s.Identity.Uncertain) // its terminal may show something else
		entry := slices.Concat(c.named(s, plain(s.Project), plain(string(s.Agent)), c.age(w.Since), seat(s)), plain(": "), c.request(w), c.context(w))
		if isWaiting(s) {
			entries = append(entries, entry)
		} else {
			offers = append(offers, entry)
		}
	}
	if c.doc.list(waitingPart, waiting, numbered, entries); len(entries) == 0 {
		c.doc.begin(waitingPart, calm)
	}
	switch n := c.Hidden.Waiting; {
	case n > 0:
		c.doc.add(paragraph, calm, plainf("Not shown: %s (", count(n, "waiting session")), code("sweep --next answer"), plain(")."))
	case len(entries) == 0:
		c.doc.add(paragraph, calm, plain("None."))
	}
	if len(offers) > 0 {
		c.doc.add(paragraph, calm, plain("Optional offers:"))
	}
	for _, offer := range offers {
		c.doc.add(bullet, calm, offer)
	}
}

// context is what a question that points backwards is about.
func (c *composer) context(w *schema.Waiting) text {
	const briefLimit = 110
	isBriefOffer := c.brief && w.Kind == schema.WaitOffered
	if w.Context == "" || isBriefOffer {
		return nil
	}
	context := w.Context
	if c.brief {
		context = clip(context, briefLimit)
	}
	return slices.Concat(toned(faint, " Context: "), prose(context))
}

// request words what a session has put to the user, whole.
func (c *composer) request(w *schema.Waiting) text {
	noun := cmp.Or(map[schema.WaitKind]string{
		schema.WaitPermission: "a permission prompt", schema.WaitPlan: "a plan to approve",
		schema.WaitDialog: "an open dialog", schema.WaitOffered: "an offer",
	}[w.Kind], "a question")
	var prompts []text
	for _, p := range w.Prompts {
		var t text
		switch {
		case p.Command:
			t = slices.Concat(plain("permission to run "), code(p.Text))
		case w.Kind == schema.WaitPermission:
			t = slices.Concat(plain("permission: "), prose(p.Text))
		case w.Kind == schema.WaitPlan || w.Kind == schema.WaitDialog:
			t = slices.Concat(plain(noun+": "), quoted(p.Text))
		default:
			t = quoted(p.Text)
		}
		var options []text
		lead := " Options: "
		if w.Kind == schema.WaitPermission {
			lead = "." + lead
		}
		for _, option := range p.Options {
			if !c.brief || w.Kind != schema.WaitPermission { // those are always yes, always, and no
				options = append(options, prose(option))
			}
		}
		prompts = append(prompts, slices.Concat(t, around(lead, join(" / ", options...), "")))
	}
	t := join(" ", prompts...)
	switch {
	case w.Withheld:
		t = plain(noun)
	case t.empty():
		t = plain(noun + "; see its terminal for the words")
	}
	if w.Uncertain != "" {
		t = slices.Concat(plain("probably "), t)
	}
	return t
}

// stuckList puts the stale sessions last and, if they are many, in one entry, so that they do not bury the others.
func (c *composer) stuckList() {
	const maxStaleApart = 3
	stale := c.those(func(s schema.Session) bool { return s.Stuck.Stale() })
	apart := c.those(func(s schema.Session) bool { return isStuck(s) && !s.Stuck.Stale() })
	if len(stale) <= maxStaleApart {
		apart, stale = append(apart, stale...), nil
	}
	var entries, names []text
	for _, s := range apart {
		step := around(". Resume: ", command(s.Resume), "")
		if s.Next != schema.NextResume && s.Next != schema.NextCheck { // the reason alone does not say what to do
			step = plain(". Next: " + string(s.Next))
		}
		entries = append(entries, slices.Concat(c.named(s, seat(s)), plain(": "), prose(whyStuck(s)), around("; ", unsavedMark(s), ""), step))
	}
	for _, l := range c.Leftovers {
		entries = append(entries, c.leftover(l))
	}
	for _, s := range stale {
		name := plain(label(s))
		if c.brief { // its line above has the rest
			name = plain(clip(label(s), 24))
		} else if c.labels[label(s)] > 1 {
			name = append(name, handle(s)...)
		}
		names = append(names, slices.Concat(name, around(" (", c.doubts(s), ")")))
	}
	if len(stale) > 0 {
		entries = append(entries, slices.Concat(strong(count(len(stale), "stale session")), plain(": "), join("; ", names...)))
	}
	if len(entries) == 0 && c.Hidden.Sessions > 0 {
		c.doc.begin(stuckPart, calm)
		c.doc.add(paragraph, calm, plain("Not among the sessions shown."))
		return
	}
	c.doc.listOrNone(stuckPart, stuck, numbered, entries)
}

func whyStuck(s schema.Session) string { return cmp.Or(s.Stuck, &schema.Stuck{Why: s.NextWhy}).Why }

func (c *composer) processes() []schema.Leftover {
	return slices.DeleteFunc(slices.Clone(c.Leftovers), func(l schema.Leftover) bool { return l.Kind != agent.LeftoverProcess })
}

func (c *composer) leftover(l schema.Leftover) text {
	if l.Kind == agent.LeftoverProcess {
		notes := []text{plainf("pid %d", l.PID)}
		for _, port := range l.Ports {
			notes = append(notes, plainf("port %d", port))
		}
		session := join(" ", plain(clip(l.Label, 40)), around("[", plain(schema.ShortID(l.Session)), "]"))
		return slices.Concat(strong(l.Name), around(" (", join(", ", append(notes, c.age(l.Started), c.elsewhere(l.Host))...), ")"),
			plain(": "+l.Why), around(": ", session, ""))
	}
	notes := join(", ", plainf("%s %s", l.Agent, l.Kind), c.elsewhere(l.Host))
	return slices.Concat(strong(l.Name), around(" (", notes, ")"), plain(": "+l.Why))
}

// closeList has an entry for each session or, in the brief form, for each reason.
func (c *composer) closeList() {
	var reasons []string
	var names [][]text
	for _, s := range c.those(isClosable) {
		i := slices.Index(reasons, s.NextWhy)
		if i < 0 || !c.brief {
			i, reasons, names = len(reasons), append(reasons, s.NextWhy), append(names, nil)
		}
		names[i] = append(names[i], c.recalled(s, seat(s)))
	}
	var entries []text
	for i, reason := range reasons {
		entries = append(entries, slices.Concat(join(", ", names[i]...), plain(": "+reason)))
	}
	c.doc.list(closePart, closing, bullet, entries)
}

func gapLines(gaps []schema.Gap) (entries []text) {
	for _, g := range gaps {
		s := schema.Session{Name: cmp.Or(g.Name, schema.ShortID(g.ID), string(g.Agent), "sweep"), ID: g.ID, Ref: g.Ref}
		var agent text
		if s.Name != string(g.Agent) && g.Ref == "" {
			agent = plain(string(g.Agent))
		}
		notes := join(", ", agent, around("on ", plain(g.Host), ""))
		entries = append(entries, slices.Concat(strong(s.Name), handle(s), around(" (", notes, ")"), plain(": "+strings.TrimSuffix(g.Why, ".")+".")))
	}
	return entries
}
