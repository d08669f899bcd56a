package judge

import (
	"testing"
	"time"

	"sweep/digest"

	"sweep/resolve"
)

var noon = time.Date(2026, 12, 25, 12, 0, 0, 0, time.UTC)

func ago(minutes time.Duration) time.Time { return noon.Add(-minutes * time.Minute) }

// closable is a session for which every proof holds.
func closable() *Case {
	it := NewCase(&resolve.Session{ID: "s", Live: resolve.Yes, Started: ago(600)})
	it.Digest.LastActivity = ago(5)
	it.Digest.End.Turn, it.Digest.End.Delivery.Published = digest.Over, true
	it.Audit.Complete = true
	return it
}

func withJob(job digest.Job, since time.Time) func(*Case) {
	job.Since = since
	return func(it *Case) { it.Digest.End.Jobs = []digest.Job{job} }
}

func failing(times int) func(*Case) {
	return func(it *Case) { it.Digest.End.Turn, it.Digest.End.Repeats = digest.Open, times }
}

func TestTheJudge(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*Case)
		state  State
		next   Next
	}{
		"every proof holds": {func(*Case) {}, StateIdle, NextClose},

		"a guess":                {func(it *Case) { it.Uncertain = "a guess" }, StateIdle, NextReview},
		"an unseen process":      {func(it *Case) { it.Live = resolve.Unknown }, StateIdle, NextReview},
		"a damaged record":       {func(it *Case) { it.Digest.Problems = []string{"damaged"} }, StateIdle, NextReview},
		"a late inspection":      {func(it *Case) { it.Uninspected = "late" }, StateIdle, NextReview},
		"an unread start":        {func(it *Case) { it.Digest.DoneSince = ago(60) }, StateIdle, NextReview},
		"an unread transcript":   {func(it *Case) { it.Unread = "unreadable" }, StateUnknown, NextCheck},
		"an unknown last record": {func(it *Case) { it.Digest.End.Obscured = true }, StateUnknown, NextCheck},

		"a background shell":            {withJob(digest.Job{Kind: "a background shell"}, ago(9)), StateIdle, NextLeave},
		"a shell of an earlier process": {withJob(digest.Job{Kind: "a background shell"}, ago(900)), StateIdle, NextClose},
		"a schedule of an earlier one":  {withJob(digest.Job{Kind: digest.CronJob}, ago(900)), StateIdle, NextLeave},
		"a background subagent":         {withJob(digest.Job{Kind: "a subagent"}, ago(9)), StateAwaitingSubagent, NextLeave},
		"a shell in its status":         {func(it *Case) { it.Hint.Status = resolve.Shell }, StateIdle, NextLeave},
		"a job among its processes":     {func(it *Case) { it.Hint.Job = "a command" }, StateIdle, NextLeave},

		"an open task":       {func(it *Case) { it.Digest.OpenTasks = []string{"Test it"} }, StateIdle, NextReview},
		"an interruption":    {func(it *Case) { it.Digest.End.Turn = digest.Interrupted }, StateIdle, NextReview},
		"a failed test":      {func(it *Case) { it.Digest.End.Delivery.Failed = "test" }, StateIdle, NextReview},
		"only an answer":     {func(it *Case) { it.Digest.End.Delivery.Published = false }, StateIdle, NextReview},
		"a question":         {func(it *Case) { it.Digest.End.Closing.Kind = digest.Asked }, StateWaiting, NextAnswer},
		"an offer":           {func(it *Case) { it.Digest.End.Closing.Kind = digest.Offered }, StateIdle, NextClose},
		"git was not asked":  {func(it *Case) { it.Audit.Complete = false }, StateIdle, NextReview},
		"git misses a piece": {func(it *Case) { it.Audit.Missing = []string{"1 unpushed commit"} }, StateIdle, NextReview},

		"a last edit in no commit": {func(it *Case) {
			it.Digest.End.Delivery.Published, it.Digest.End.Delivery.Edited = false, []string{"/src/a.go"}
			it.Edits = []Edit{{Edit: &digest.Edit{Path: "/src/a.go"}, FileSite: &FileSite{Repo: "/src"}}}
		}, StateIdle, NextReview},
		"nothing typed, in a worktree with a rebase": {func(it *Case) {
			it.Digest.End, it.Audit = digest.Ending{}, resolve.Audit{}
			it.Linked, it.GitAnswered, it.Git.Caveat = true, true, "a rebase is in progress"
		}, StateIdle, NextReview},

		"three failures": {failing(3), StateBusy, NextLeave},
		"four failures":  {failing(4), StateBusy, NextCheck},
		"an error":       {func(it *Case) { it.Digest.End.Turn = digest.Failed }, StateFailed, NextCheck},
		"a death":        {func(it *Case) { it.Live, it.Digest.End.Turn = resolve.No, digest.Open }, StateEnded, NextResume},
		"a clean end":    {func(it *Case) { it.Live = resolve.No }, StateEnded, NextLeave},
	} {
		it := closable()
		c.change(it)
		row := Judge{Now: noon, Stall: 15 * time.Minute, Stale: 24 * time.Hour}.Row(it, time.Time{})
		if row.State != c.state || row.Next != c.next {
			t.Errorf("%s: got %s, %s (%s)", name, row.State, row.Next, row.NextWhy)
		}
	}
}
