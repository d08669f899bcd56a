package report

import (
	"cmp"
	"slices"
	"strings"

	"sweep/sweep/judge"
	"sweep/sweep/schema"
)

func (c *composer) block(s schema.Session) {
	traits := join(", ", toned(toneOf(s), string(s.State)), plain(s.Kind), plain(string(s.Agent)), c.elsewhere(s.Host), c.doubts(s))
	c.doc.add(heading, toneOf(s), plain(label(s)), handle(s), around("  (", traits, ")"))
	field := func(name string, value ...text) {
		if t := slices.Concat(value...); !t.empty() {
			c.doc.add(bullet, calm, toned(faint, name+": "), t)
		}
	}
	field("Ask", prose(s.Ask))
	field("Latest", prose(s.LatestAsk))
	field("Where", where(s.Where), around(", ", seat(s), ""))
	field("Plan", plain(s.Plan))
	wasRead := s.Transcript != "" && s.State != schema.StateUnknown
	if wasRead || len(s.Done)+len(s.Edited) > 0 {
		field("Done", c.done(s))
	}
	field("Open tasks", counted(len(s.OpenTasks), "task", some(s.OpenTasks, quoted)))
	field("State now", prose(s.Now))
	if !strings.Contains(s.Now, s.Remaining) {
		field("Remaining", prose(s.Remaining))
	}
	field("Subagents", subagents(s.Subagents))
	field("Model", model(s.Model))
	if !s.LastActivity.IsZero() {
		field("Last activity", plainf("%s (%s ago)", stamp(s.LastActivity), c.Age(s.LastActivity)))
	}
	field("Project", plain(cmp.Or(s.Project, "none")), toned(faint, "   Identity: "), identity(s),
		around("   Name: ", otherName(s), ""), around("   Matched: ", matched(s.Matched), ""))
	field("Resume", command(s.Resume))
	why := prose(s.NextWhy)
	if s.Next != schema.NextReview && s.Next != schema.NextClose && s.Next != schema.NextCheck && s.State != schema.StateIdle {
		why = nil // the state says it
	}
	field("Next", toned(toneOf(s), string(s.Next)), around(" (", why, ")"))
}

func identity(s schema.Session) text {
	return slices.Concat(plain(string(s.Identity.By)), around(" (uncertain: ", plain(s.Identity.Uncertain), ")"))
}

func matched(m schema.Match) text {
	if m == schema.MatchName {
		return plain("name only, possibly related")
	}
	return plain(string(m))
}

func where(w schema.Where) text {
	var counts text
	switch {
	case w.Uncommitted != nil && w.Unpushed != nil && *w.Uncommitted+*w.Unpushed == 0:
		counts = plain("nothing to commit or push")
	case w.Uncommitted != nil && w.Unpushed != nil:
		counts = plainf("%d uncommitted, %d unpushed", *w.Uncommitted, *w.Unpushed)
	case w.Repo != "":
		counts = plain("not inspected")
	}
	return slices.Concat(join(" / ", plain(w.Repo), plain(w.Worktree), plain(w.Branch)), around(" (", counts, ")"))
}

// seat says how to get to a live session.
func seat(s schema.Session) text {
	switch w := s.Where; {
	case w.Pane != "":
		return slices.Concat(plain("tmux "+w.Pane), around(" on server ", plain(w.PaneServer), ""))
	case s.Attach != "":
		return command(s.Attach)
	default:
		return join(" ", plain(w.App), plain(w.TTY))
	}
}

func model(m schema.Model) text {
	var context text
	switch {
	case m.ContextTokens >= 1000:
		context = plainf("%dk tokens of context", (m.ContextTokens+500)/1000)
	case m.ContextTokens > 0:
		context = plainf("%d tokens of context", m.ContextTokens)
	}
	if m.ContextTokens > 0 && m.Window > 0 {
		context = append(context, plainf(" (%d%%)", 100*m.ContextTokens/m.Window)...)
	}
	return join(", ", plain(m.Name), context)
}

func baseName(file string) string {
	return file[strings.LastIndexAny(strings.TrimRight(file, `/\`), `/\`)+1:]
}

// shown is how many entries of a list are named.
const shown = 3

// some names the first few entries.
func some(entries []string, style func(string) text) text {
	var parts []text
	for _, entry := range entries {
		if entry != "" && len(parts) <= shown {
			parts = append(parts, style(entry))
		}
	}
	return first(shown, parts)
}

// first lists so many parts, and marks that there are more.
func first(most int, parts []text) text {
	if len(parts) > most {
		parts = append(slices.Clip(parts[:most]), plain("…"))
	}
	return join(", ", parts...)
}

func counted(n int, noun string, examples text) text {
	if n == 0 {
		return nil
	}
	return slices.Concat(plain(count(n, noun)), around(" (", examples, ")"))
}

func subagents(list []schema.Subagent) text {
	var running, finished []string
	for _, sub := range list {
		name := clip(cmp.Or(sub.Name, schema.ShortID(sub.ID), "unnamed"), 60)
		if sub.State != schema.StateBusy && sub.State != schema.StateEnded {
			name += " (" + string(sub.State) + ")"
		}
		if sub.State.Working() || sub.State == schema.StateWaiting {
			running = append(running, name)
		} else {
			finished = append(finished, name)
		}
	}
	var last text
	if len(finished) > 0 {
		last = plain("last finished: " + finished[0])
	}
	if len(finished) > 1 {
		last = append(last, plainf(" (and %d more)", len(finished)-1)...)
	}
	return join("; ", around("running: ", some(running, plain), ""), last)
}

// reason says why a session has its next step. Where that is because work is left, it gives the agent's own sentence.
func reason(s schema.Session) text {
	why := strings.Split(s.NextWhy, "; ")
	if slices.Contains(s.Reasons, schema.ReasonWorkRemains) && s.Remaining != "" {
		why = slices.DeleteFunc(why, func(sentence string) bool { return sentence == judge.WorkRemains })
		return join("; ", quoted(s.Remaining), prose(strings.Join(why, "; ")))
	}
	return prose(s.NextWhy)
}
