package judge

import (
	"cmp"
	"time"

	"sweep/sweep/schema"
)

func stamp(t time.Time) string { return t.UTC().Format("2006-01-02 15:04 UTC") }

// withLead returns lead and text, or nothing if there is no text.
func withLead(lead, text string) string {
	if text == "" {
		return ""
	}
	return lead + text
}

func count(n int, noun string) string {
	return schema.Counted(n, noun)
}

// DescribeWait words a kind of wait with no quotation.
func DescribeWait(k schema.WaitKind) string {
	return cmp.Or(map[schema.WaitKind]string{
		schema.WaitPermission: "for permission",
		schema.WaitPlan:       "for a plan to be approved",
		schema.WaitDialog:     "at a dialog",
	}[k], "for an answer")
}

// DescribeStuck words a kind of being stuck with no quotation.
func DescribeStuck(k schema.StuckKind) string {
	return cmp.Or(map[schema.StuckKind]string{
		schema.StuckOffline:      "its host is not connected",
		schema.StuckDied:         "its process went away with work unfinished",
		schema.StuckError:        "its last turn ended in an error",
		schema.StuckRetrying:     "the API does not reply",
		schema.StuckLoop:         "the same call keeps failing",
		schema.StuckStalled:      "it is busy but writes nothing",
		schema.StuckWorktreeGone: "its folder no longer exists",
		schema.StuckWrap:         "it was told to wrap up and is still open",
		schema.StuckStale:        "it has been idle for a long time",
	}[k], "it is stuck")
}
