package schema

import (
	"fmt"
	"strings"
	"time"
)

// ShortID abbreviates a session id to a form that Digest accepts.
func ShortID(id string) string {
	const short, uuid, version = 8, 36, 14
	switch {
	case len(id) <= short+4 || strings.ContainsFunc(id, func(r rune) bool { return r > '~' }):
		return id
	case len(id) == uuid && id[version] != '7' && !strings.HasPrefix(id, "00000000"):
		return id[:short]
	}
	return id[len(id)-short:] // the others start with a time, a counter's zeros or a fixed prefix
}

// Age words a length of time roughly, as in "12 min".
func Age(d time.Duration) string {
	switch {
	case d < time.Minute:
		return "<1 min"
	case d < 90*time.Minute:
		return fmt.Sprintf("%d min", int(d.Minutes()))
	case d < 48*time.Hour:
		return fmt.Sprintf("%d h", int(d.Round(time.Hour).Hours()))
	}
	return fmt.Sprintf("%d d", int(d.Hours()/24))
}

// Counted words a number of things, as in "2 branches".
func Counted(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "ch"), strings.HasSuffix(noun, "sh"), strings.HasSuffix(noun, "ss"):
		noun += "es"
	default:
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
