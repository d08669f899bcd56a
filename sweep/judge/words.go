package judge

import (
	"cmp"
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

func stamp(t time.Time) string { return t.UTC().Format("2006-01-02 15:04 UTC") }

// suffix returns lead and text, or nothing if there is no text.
func suffix(lead, text string) string {
	if text == "" {
		return ""
	}
	return lead + text
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// plain words a kind with no quotation.
func (k WaitKind) plain() string {
	return cmp.Or(map[WaitKind]string{
		WaitPermission: "for permission",
		WaitPlan:       "for a plan to be approved",
		WaitDialog:     "at a dialog",
	}[k], "for an answer")
}

func (k stuckKind) plain() string {
	return cmp.Or(map[stuckKind]string{
		stuckOffline:      "its host is not connected",
		stuckDied:         "its process went away with work unfinished",
		stuckError:        "its last turn ended in an error",
		stuckRetrying:     "the API does not reply",
		stuckLoop:         "the same call keeps failing",
		stuckStalled:      "it is busy but writes nothing",
		stuckWorktreeGone: "its folder no longer exists",
		stuckWrap:         "it was told to wrap up and is still open",
		stuckStale:        "it has been left alone for long",
	}[k], "it is stuck")
}
