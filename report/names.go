package report

import (
	"cmp"
	"slices"
	"strings"

	"sweep/resolve/agent"
	"sweep/sweep/schema"
)

// label is what a session is called. A report that a program put together may give none.
func label(s schema.Session) string {
	return cmp.Or(s.Label, s.Title, s.Name, schema.ShortID(s.ID), "unnamed")
}

// otherName is the name that a session's agent knows it by, unless its label or its handle says as much.
func otherName(s schema.Session) text {
	isItsHandle := s.ID != "" && strings.HasPrefix(s.Name, handleOf(s))
	if s.Name == label(s) || isItsHandle {
		return nil
	}
	return plain(s.Name)
}

// handleOf is what --digest knows a session by. Its id outlasts its process, and a ref does not.
func handleOf(s schema.Session) string { return cmp.Or(schema.ShortID(s.ID), s.Ref) }

// handle shows a session's handle, unless its label already is that.
func handle(s schema.Session) text {
	if h := handleOf(s); h != "" && h != label(s) {
		return toned(faint, " ["+h+"]")
	}
	return nil
}

// doubts marks a session that may not be what it seems. It goes wherever the session is named.
func (c *composer) doubts(s schema.Session) text {
	var marks []text
	if s.Identity.Uncertain != "" {
		marks = append(marks, plain("unconfirmed"))
	}
	if mayHaveEnded(s) && !c.allMayHaveEnded {
		marks = append(marks, plain("may have ended"))
	}
	return join(", ", marks...)
}

func mayHaveEnded(s schema.Session) bool {
	return s.Live == agent.LivenessUnknown && s.State != schema.StateOffline
}

// elsewhere names a session's host, if that is another one.
func (c *composer) elsewhere(host string) text {
	if host == "" || host == c.Host {
		return nil
	}
	return plain("on " + host)
}

// named names a session in a list.
func (c *composer) named(s schema.Session, notes ...text) text { return c.namedAs(label(s), s, notes) }

// recalled is named, but in the brief form with only enough of the label to find the session's line by.
func (c *composer) recalled(s schema.Session, notes ...text) text {
	if c.brief {
		return c.namedAs(shortLabel(s), s, notes)
	}
	return c.named(s, notes...)
}

func shortLabel(s schema.Session) string { return clip(label(s), 28) }

// namedAs adds the handle to a name that another session has too.
func (c *composer) namedAs(called string, s schema.Session, notes []text) text {
	name := strong(called)
	if c.labels[called] > 1 {
		name = append(name, handle(s)...)
	}
	return slices.Concat(name, around(" (", join(", ", append(notes, c.elsewhere(s.Host), c.doubts(s))...), ")"))
}
