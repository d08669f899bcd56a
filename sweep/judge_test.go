package sweep

import (
	"testing"
	"time"

	"sweep/digest"

	"sweep/resolve"
)

var noon = time.Date(2026, 12, 25, 12, 0, 0, 0, time.UTC)

func ago(minutes time.Duration) time.Time { return noon.Add(-minutes * time.Minute) }

// closable is a session for which every proof holds.
func closable() *item {
	it := newItem(&resolve.Session{ID: "s", Live: resolve.Yes, Started: ago(600)})
	it.digest.LastActivity = ago(5)
	it.digest.End.Turn, it.digest.End.Delivery.Published = digest.Over, true
	it.audit.Complete = true
	return it
}

func withJob(job digest.Job, since time.Time) func(*item) {
	job.Since = since
	return func(it *item) { it.digest.End.Jobs = []digest.Job{job} }
}

func failing(times int) func(*item) {
	return func(it *item) { it.digest.End.Turn, it.digest.End.Repeats = digest.Open, times }
}

func TestTheJudge(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*item)
		state  State
		next   Next
	}{
		"every proof holds": {func(*item) {}, StateIdle, NextClose},

		"a guess":                {func(it *item) { it.Uncertain = "a guess" }, StateIdle, NextReview},
		"an unseen process":      {func(it *item) { it.Live = resolve.Unknown }, StateIdle, NextReview},
		"a damaged record":       {func(it *item) { it.digest.Problems = []string{"damaged"} }, StateIdle, NextReview},
		"a late inspection":      {func(it *item) { it.uninspected = "late" }, StateIdle, NextReview},
		"an unread start":        {func(it *item) { it.digest.DoneSince = ago(60) }, StateIdle, NextReview},
		"an unread transcript":   {func(it *item) { it.unread = "unreadable" }, StateUnknown, NextCheck},
		"an unknown last record": {func(it *item) { it.digest.End.Obscured = true }, StateUnknown, NextCheck},

		"a background shell":            {withJob(digest.Job{Kind: "a background shell"}, ago(9)), StateIdle, NextLeave},
		"a shell of an earlier process": {withJob(digest.Job{Kind: "a background shell"}, ago(900)), StateIdle, NextClose},
		"a schedule of an earlier one":  {withJob(digest.Job{Kind: digest.CronJob}, ago(900)), StateIdle, NextLeave},
		"a background subagent":         {withJob(digest.Job{Kind: "a subagent"}, ago(9)), StateAwaitingSubagent, NextLeave},
		"a shell in its status":         {func(it *item) { it.Hint.Status = resolve.Shell }, StateIdle, NextLeave},
		"a job among its processes":     {func(it *item) { it.Hint.Job = "a command" }, StateIdle, NextLeave},

		"an open task":       {func(it *item) { it.digest.OpenTasks = []string{"Test it"} }, StateIdle, NextReview},
		"an interruption":    {func(it *item) { it.digest.End.Turn = digest.Interrupted }, StateIdle, NextReview},
		"a failed test":      {func(it *item) { it.digest.End.Delivery.Failed = "test" }, StateIdle, NextReview},
		"only an answer":     {func(it *item) { it.digest.End.Delivery.Published = false }, StateIdle, NextReview},
		"a question":         {func(it *item) { it.digest.End.Closing.Kind = digest.Asked }, StateWaiting, NextAnswer},
		"an offer":           {func(it *item) { it.digest.End.Closing.Kind = digest.Offered }, StateIdle, NextClose},
		"git was not asked":  {func(it *item) { it.audit.Complete = false }, StateIdle, NextReview},
		"git misses a piece": {func(it *item) { it.audit.Missing = []string{"1 unpushed commit"} }, StateIdle, NextReview},

		"a last edit in no commit": {func(it *item) {
			it.digest.End.Delivery.Published, it.digest.End.Delivery.Edited = false, []string{"/src/a.go"}
			it.edits = []edit{{Edit: &digest.Edit{Path: "/src/a.go"}, fileSite: &fileSite{repo: "/src"}}}
		}, StateIdle, NextReview},
		"nothing typed, in a worktree with a rebase": {func(it *item) {
			it.digest.End, it.audit = digest.Ending{}, resolve.Audit{}
			it.linked, it.gitAnswered, it.git.Caveat = true, true, "a rebase is in progress"
		}, StateIdle, NextReview},

		"three failures": {failing(3), StateBusy, NextLeave},
		"four failures":  {failing(4), StateBusy, NextCheck},
		"an error":       {func(it *item) { it.digest.End.Turn = digest.Failed }, StateFailed, NextCheck},
		"a death":        {func(it *item) { it.Live, it.digest.End.Turn = resolve.No, digest.Open }, StateEnded, NextResume},
		"a clean end":    {func(it *item) { it.Live = resolve.No }, StateEnded, NextLeave},
	} {
		it := closable()
		c.change(it)
		row := judge{now: noon, stall: 15 * time.Minute, stale: 24 * time.Hour}.row(it, time.Time{})
		if row.State != c.state || row.Next != c.next {
			t.Errorf("%s: got %s, %s (%s)", name, row.State, row.Next, row.NextWhy)
		}
	}
}
