package opencode

import (
	"cmp"
	"path"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sweep/digest/event"
	"sweep/digest/field"
)

// readKiloTool completes the calls of the two tools that Kilo adds to 1.x, and returns the events that follow them.
func (r *readerV1) readKiloTool(c *event.ToolCall, state gjson.Result) (after []event.Event) {
	ended := cmp.Or(field.Time(state.Get("time.end")), c.At)
	switch file := state.Get("metadata.plan").Str; {
	case c.Tool == "background_process" && state.Get("input.action").Str == "start":
		c.SetScript(state.Get("input.command").Str)
		if state.Get("status").Str == "completed" {
			c.Outcome = event.Unsettled
			job := event.Job{Kind: event.ShellJob, Since: c.At, Origin: event.Origin{Period: event.Period{From: c.At, To: ended}}}
			if dir := state.Get("input.workdir").Str; path.IsAbs(dir) {
				job.Origin.Dir = dir
			}
			return []event.Event{{Kind: event.JobStarted, Text: c.ID, Job: job}}
		}
	case c.Tool == "plan_exit" && file != "" && !r.sawPlan: // it ends the turn, and the dialog that follows has no row
		r.sawPlan = true
		c.Wait, c.PlanFile = event.PlanWait(r.lastWritten(file), ended), file
		if len(c.Wait.Prompts) == 0 {
			c.Wait.Prompts = []event.Prompt{{Text: file}}
		}
		if r.isLast {
			c.Wait.Uncertain = "Kilo records no answer to a plan unless it is approved"
			return []event.Event{{Kind: event.Prompted, At: ended, Lasting: true, Wait: c.Wait}, {Kind: event.TurnEnded, At: ended}}
		}
	}
	return nil
}

// suggestion reads the offer with which Kilo ends a turn. Its call stays running until the user acts, and an exit aborts it.
func suggestion(state gjson.Result, at time.Time) event.Event {
	prompt := event.Prompt{Text: state.Get("input.suggest").Str, Options: field.Strings(state.Get("input.actions.#.label"))}
	at = cmp.Or(field.Time(state.Get("time.start")), at)
	return event.Event{Kind: event.Prompted, At: at, Wait: event.Wait{Kind: event.Offered, Prompts: []event.Prompt{prompt}, Since: at}}
}

// lastWritten returns what the session last wrote to a plan's file, or nothing.
func (r *readerV1) lastWritten(file string) (content string) {
	const writes = `SELECT p.data FROM message m JOIN part p ON p.message_id = m.id
		WHERE m.session_id = ? AND instr(p.data, '"tool":"write"') ORDER BY m.time_created DESC, m.id DESC, p.id DESC`
	name := path.Base(strings.ReplaceAll(file, `\`, "/"))
	var part string
	_ = r.Each(writes, []any{&part}, func() bool { // without it, the file's name serves
		if input := r.Parse(part).Get("state.input"); strings.HasSuffix(input.Get("filePath").Str, name) {
			content = input.Get("content").Str
		}
		return content == "" && r.More()
	})
	return content
}
