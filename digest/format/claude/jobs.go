package claude

import (
	"cmp"
	"strings"
	"time"

	"sweep/digest/event"
	"sweep/digest/field"
	"sweep/digest/jsonl"
)

// isJobTool reports whether a tool starts, schedules or ends work that outlasts the turn.
func isJobTool(tool string) bool {
	switch tool {
	case "CronCreate", "CronDelete", "ScheduleWakeup", "Monitor", "KillShell", "KillBash", "TaskStop", "TaskOutput", "BashOutput":
		return true
	}
	return false
}

// once marks the id of a scheduled job that ends with its first firing.
const once = "once:"

// addJobCall reads a successful call of such a tool. details is its result's toolUseResult.
func addJobCall(c *event.ToolCall, input, details jsonl.Record, n *event.Node) {
	job := event.Job{Since: c.At}
	after := func(millis string) time.Time {
		if ms := details.Get(millis).Int(); ms > 0 {
			return c.At.Add(time.Duration(ms) * time.Millisecond)
		}
		return time.Time{}
	}
	switch id := field.First(input, "task_id", "shell_id", "bash_id", "id").Str; c.Tool {
	case "CronCreate":
		id = cmp.Or(details.Str("id"), c.ID)
		if details.Get("recurring").Raw == "false" {
			id = once + id
		}
		job.Kind, job.Until = event.CronJob, after("maxAgeMs")
		n.StartJob(id, job)
	case "ScheduleWakeup": // it replaces the one before
		n.EndJobs(event.WakeUpJob)
		if job.Kind = event.WakeUpJob; !details.True("stopped") {
			n.StartJob("", job)
		}
	case "Monitor":
		if job.Kind = event.MonitorJob; !details.True("persistent") {
			job.Until = after("timeoutMs")
		}
		n.StartJob(details.Str("taskId"), job)
	case "TaskOutput", "BashOutput":
		if event.HasEnded(field.Element(c.Output, "status")) {
			n.EndJob(id)
		}
	default:
		n.EndJob(id)
		n.EndJob(once + id)
	}
}

// addCarriedJobs reads the list of all that remains scheduled.
func addCarriedJobs(attachment jsonl.Record, at time.Time, n *event.Node) {
	n.EndJobs(event.CronJob)
	n.EndJobs(event.WakeUpJob)
	for task := range attachment.In("tasks").Items() {
		id := task.Str("id")
		if !task.True("recurring") {
			id = once + id
		}
		n.StartJob(id, event.Job{Kind: event.CronJob, Since: at})
	}
}

// queueOperation finds a prompt that was typed during the last turn and is not yet taken up.
func (r *reader) queueOperation(rec jsonl.Record, n *event.Node) {
	content := rec.Str("content")
	r.jobOutcomes.ReadNotices(content, n)
	switch {
	case rec.Is("operation", "popAll"):
		r.queueSettled = true
	case !rec.Is("operation", "enqueue"):
		r.dequeued++
	case r.dequeued > 0:
		r.dequeued--
	case strings.HasPrefix(content, `{"task_id"`): // a note on a slow command, which some versions never take off
	case !r.queueSettled && requestOf(content, true).Kind == event.HumanText:
		n.StartJob("", event.Job{Kind: event.QueuedJob, Since: field.Time(rec.Get("timestamp"))})
	}
}
