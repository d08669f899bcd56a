package qwen

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sweep/digest/event"
	"sweep/digest/field"
)

// isJobTool reports whether a tool starts, schedules or ends work that outlasts the turn. Subagents have files of their own.
func isJobTool(tool string) bool {
	switch tool {
	case "monitor", "cron_create", "cron_delete", "loop_wakeup", "task_stop":
		return true
	}
	return false
}

// addJob reads a successful call of such a tool, or of the shell. A job's id is only in the words of its result.
func (r *reader) addJob(c *event.ToolCall, args gjson.Result, n *event.Node) {
	job := event.Job{Since: c.At}
	switch {
	case c.Kind == event.ShellCall:
		id := field.Between(c.Output, "Background shell started.\nid: ", "\n")
		if strings.HasPrefix(c.Output, "Foreground command ") {
			id = field.Between(c.Output, " promoted to background as ", ".")
		}
		if id != "" {
			c.Outcome, c.Output, job.Kind = r.jobOutcomes[id], "", event.ShellJob
			n.StartJob(id, job)
		}
	case c.Tool == "monitor":
		job.Kind = event.MonitorJob
		n.StartJob(field.Between(c.Output, "\nid: ", "\n"), job)
	case c.Tool == "cron_create": // "Scheduled recurring job ID (…"
		before, _, _ := strings.Cut(c.Output, " (")
		job.Kind = event.CronJob
		n.StartJob(before[strings.LastIndexByte(before, ' ')+1:], job)
	case c.Tool == "loop_wakeup": // it replaces the one before
		due, _ := time.Parse(time.RFC3339, field.Between(c.Output, "Scheduled for: ", " ")) // without it, the job stays due
		job.Kind, job.Until = event.WakeUpJob, due
		n.EndJobs(event.WakeUpJob)
		n.StartJob(c.ID, job)
	default:
		n.EndJob(field.First(args, "task_id", "id").Str)
	}
}
