// Package pi turns the records of Pi, omp and Gajae Code into events.
package pi

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sweep/digest/event"
	"sweep/digest/field"
	"sweep/digest/jsonl"
	"sweep/digest/walk"
)

// The dialects.
const (
	Pi    event.Format = "pi"
	Omp   event.Format = "omp"
	Gajae event.Format = "gajae"
)

// Reader is this family's row in the table.
func Reader() walk.Reader {
	detect := func(rec jsonl.Record) bool {
		isMessage := rec.Is("type", "message") && rec.Size("message") > 0
		return isMessage || rec.Is("type", "session")
	}
	return walk.Reader{Formats: []event.Format{Pi, Omp, Gajae}, Detect: detect, Lines: newReader,
		OwnFiles: []string{"/agent/memories/", "/agent/sessions/"}}
}

// reader reads the session files of Pi, omp and Gajae Code.
type reader struct {
	*walk.Lines
	sawReply    bool
	retrying    bool // the next older error was withdrawn for another attempt
	planOver    bool
	planStopped bool // the turn was stopped silently, as for a plan's review
}

func newReader(s *walk.Lines) walk.LineReader { return &reader{Lines: s} }

func (r *reader) Candidate(line []byte) bool {
	mayHoldTitle := r.Facts.Title == "" && field.LineHas(line, `session_info"`, `header_patch"`)
	return mayHoldTitle || field.LineHas(line, `Call"`, `bashExecution"`, `"async`, `"jobs"`, `"phases"`, `"background"`, `subagents:record"`)
}

func (r *reader) Decode(rec jsonl.Record, n *event.Node) {
	kind, at := rec.Str("type"), field.Time(rec.Get("timestamp"))
	if kind != "session" {
		n.ID, n.Parent = rec.Str("id"), rec.Str("parentId")
	}
	switch kind {
	case "title": // omp's slot, rewritten in place
		if r.InHead {
			r.Facts.Format = Omp
			field.Keep(&r.Facts.Title, rec.Str("title"))
		}
	case "session":
		r.session(rec, at)
	case "session_info":
		field.Keep(&r.Facts.Title, rec.Str("name"))
	case "header_patch":
		field.Keep(&r.Facts.Title, rec.Get("patch").Get("title").Str)
		field.Keep(&r.Facts.Dir, rec.Get("patch").Get("cwd").Str)
	case "context_edit":
		r.retrying = !r.sawReply
	case "mode_change":
		if !r.sawReply && rec.Str("mode") == "none" {
			r.planOver = true
		}
	case "reset_boundary":
		n.Add(event.Event{Kind: event.TurnInterrupted, At: at})
	case "custom", "custom_message":
		r.custom(rec, at, n)
	case "message":
		r.message(rec.Get("message"), at, n)
	case "session_init", "entry_patch", "compaction", "branch_summary": // copies of conversation
	default:
		hasSpeaker := rec.Size("message") > 0 && rec.In("message").Size("role") > 0
		if hasSpeaker || field.LooksLikeConversation(kind, rec) {
			r.Unrecognised()
		}
	}
}

func (r *reader) session(rec jsonl.Record, at time.Time) {
	f := r.Facts
	if !r.InHead {
		return
	}
	field.Keep(&f.ID, rec.Str("id"))
	field.Keep(&f.Dir, rec.Str("cwd"))
	field.Keep(&f.Title, rec.Str("title"))
	f.Created = at
	if parent := rec.Str("parentSession"); strings.HasSuffix(parent, ".jsonl") {
		f.Base.ID = parent // that of a fork, or of an extension's subagent
	}
	if rec.Get("version").Int() >= 4 {
		f.Format = Gajae
	}
}

func (r *reader) custom(rec jsonl.Record, at time.Time, n *event.Node) {
	data, details := rec.Get("data"), rec.Get("details")
	switch rec.Str("customType") {
	case "skill-prompt":
		if rec.Str("attribution") == "user" {
			n.Say(event.Event{Kind: event.HumanText, At: at,
				Text: cmp.Or(details.Get("prompt").Str, "/skill:"+details.Get("name").Str+" "+details.Get("args").Str)})
		}
	case "async-result":
		n.Add(event.Event{Kind: event.Working, At: at})
		for _, id := range field.Strings(details.Get("jobs.#.jobId")) {
			n.EndJob(id)
		}
	case "subagents:record":
		n.EndJob(data.Get("id").Str)
	case "user_todo_edit":
		addTodos(data, at, n)
	case "session_exit":
		if data.Get("kind").Str == "normal" && len(data.Get("pendingToolCalls").Array()) == 0 {
			n.Add(event.Event{Kind: event.UserExited, At: at})
		}
	default:
		if rec.Str("type") == "custom_message" {
			r.Touch(at)
		}
	}
}

func (r *reader) message(m gjson.Result, at time.Time, n *event.Node) {
	switch m.Get("role").Str {
	case "user":
		text := requestOf(field.Text(m.Get("content")))
		injected := field.IsInjected(text) || m.Get("attribution").Str == "agent" || m.Get("synthetic").Bool() ||
			strings.HasPrefix(text, "You are worker-") && strings.Contains(text, " in gjc team ")
		if injected && !r.Child {
			text = ""
		}
		n.Say(event.Event{Kind: event.HumanText, At: at, Text: text})
	case "assistant":
		r.assistant(m, at, n)
	case "bashExecution":
		failed := m.Get("exitCode").Int() != 0 || m.Get("cancelled").Bool()
		n.AddCall(event.UserCommand(m.Get("command").Str, m.Get("output").Str, failed, at))
	case "system", "developer", "fileMention", "pythonExecution", "custom", "hookMessage", "branchSummary", "compactionSummary":
	case "toolResult":
		n.Add(event.Event{Kind: event.Working, At: at})
		for _, job := range m.Get("details.jobs").Array() { // one that omp collects itself gets no async-result
			if status := job.Get("status").Str; status != "" && status != "running" {
				n.EndJob(job.Get("id").Str)
			}
		}
		switch details := m.Get("details"); {
		case m.Get("toolName").Str == "yield" && !m.Get("isError").Bool(): // how an omp child ends
			n.Say(event.Event{Kind: event.AgentText, At: at, Text: field.First(details, "data.report", "data.summary", "data").Str})
			n.Add(event.Event{Kind: event.TurnEnded, At: at})
		case m.Get("toolName").Str == "todo" && !m.Get("isError").Bool():
			addTodos(details, at, n)
		case details.Get("async.type").Str == "bash" && details.Get("async.state").Str == "running":
			n.StartJob(details.Get("async.jobId").Str, event.Job{Kind: event.ShellJob, Since: at})
		case details.Get("status").Str == "background":
			n.StartJob(details.Get("agentId").Str, event.Job{Kind: event.SubagentJob, Since: at})
		}
	default:
		if !m.Exists() || field.First(m, "content", "text", "parts").Exists() {
			r.Unrecognised()
		}
	}
}

// requestOf removes what Pi wraps around a prompt: attached files, and a skill's body.
func requestOf(text string) string {
	if strings.HasPrefix(text, "<skill ") {
		return "/skill:" + field.Between(text, `name="`, `"`) + " " + field.DropElements(text, "skill")
	}
	if strings.HasPrefix(text, "<file ") {
		return cmp.Or(field.DropElements(text, "file"), "@"+field.Between(text, `name="`, `"`))
	}
	return text
}

func (r *reader) assistant(m gjson.Result, at time.Time, n *event.Node) {
	isLast, retrying := !r.sawReply, r.retrying
	r.sawReply, r.retrying = true, false
	r.ReplyHere()
	content, usage := m.Get("content"), m.Get("usage")
	r.Facts.Model.Note(m.Get("model").Str, usage.Get("input"), usage.Get("cacheRead"), usage.Get("cacheWrite"))
	stop, cause := m.Get("stopReason").Str, m.Get("errorMessage").Str
	if !content.Exists() && stop != "error" {
		r.Unrecognised()
	} else if text := field.Text(content); text != "" || stop != "error" {
		n.Say(event.Event{Kind: event.AgentText, At: at, Text: text})
	}
	silent := strings.HasSuffix(cause, ".silent_abort__")
	if isLast && silent && !r.planOver {
		r.planStopped = true
	}
	for _, block := range content.Array() {
		if block.Get("type").Str == "toolCall" {
			c := r.call(block, at, isLast)
			n.Add(event.Event{Kind: event.Called, At: at, ToolCall: c})
			if r.planStopped && isPlanProposal(c) {
				n.Add(event.Event{Kind: event.Prompted, At: at, Lasting: true, Wait: event.Wait{Kind: event.Plan, Since: at,
					Uncertain: "inferred from a plan proposal that stopped the turn"}})
			}
		}
	}
	switch {
	case silent || stop == "stop" || stop == "length":
		n.Add(event.Event{Kind: event.TurnEnded, At: at, CutOff: stop == "length"})
	case stop == "aborted":
		n.Add(event.Event{Kind: event.TurnInterrupted, At: at, Maybe: cause != "Interrupted by user"})
	case stop == "error" && retrying, stop == "error" && !isLast:
		n.Add(event.Event{Kind: event.Retried, At: at, Text: cause})
	case stop == "error":
		n.Add(event.Event{Kind: event.TurnFailed, At: at, Text: cause})
	}
}

func isPlanProposal(c *event.ToolCall) bool {
	return field.ContainsAny(c.Tool, "plan", "propose") || c.Tool == "resolve" || strings.Contains(c.Subject, "://propose")
}

func (r *reader) call(block gjson.Result, at time.Time, inLastReply bool) *event.ToolCall {
	tool := block.Get("name").Str
	c := event.NewToolCall(roleOf(tool), tool, block.Get("id").Str, block.Get("arguments"), at)
	if len(c.Wait.Prompts) == 0 && tool != "ask" { // an extension's tool that only sounds like a question
		c.Wait = event.Wait{}
	}
	if !r.WantsResult(c) {
		return c
	}
	_, found := r.FindResult(c.ID, func(rec jsonl.Record) bool {
		m := rec.In("message")
		if !m.Is("toolCallId", c.ID) {
			return false
		}
		c.Outcome, c.Output = event.Succeeded, field.Text(m.Get("content"))
		if m.True("isError") {
			c.Outcome = event.Errored
		} else if m.In("details").Size("async") > 0 {
			c.Outcome = event.Unsettled
		}
		if c.Kind == event.EditCall && c.Subject == "" { // omp's patch language names the files only in the result
			details := m.Get("details")
			c.Files = nil
			for _, name := range append(field.Strings(details.Get("perFileResults.#.path")), details.Get("path").Str) {
				c.Files = append(c.Files, event.FileChange{Path: name})
			}
		}
		return true
	})
	if !found && inLastReply {
		c.Outcome = event.Pending
	}
	return c
}

// roleOf also knows the tools of common extensions.
func roleOf(tool string) event.Role {
	switch strings.ToLower(tool) {
	case "bash", "shell", "powershell":
		return event.ShellTool
	case "edit", "multiedit":
		return event.EditTool
	case "write":
		return event.WriteTool
	case "apply_patch", "patch":
		return event.PatchTool
	case "agent", "task", "subagent":
		return event.SubagentTool
	case "todowrite", "update_plan":
		return event.TodoTool
	}
	for word := range strings.FieldsFuncSeq(strings.ToLower(tool), func(r rune) bool { return r == '_' || r == '-' }) {
		if word == "ask" || word == "interview" || strings.Contains(word, "question") || word == "askuser" {
			return event.QuestionTool
		}
	}
	return event.OtherTool
}

// addTodos reads omp's whole task list, which each result of its todo tool contains.
func addTodos(list gjson.Result, at time.Time, n *event.Node) {
	if phases := list.Get("phases"); phases.IsArray() {
		tasks := event.TodosOf(phases.Get("#.tasks|@flatten"))
		for i := range tasks {
			if tasks[i].Status == "abandoned" {
				tasks[i].Status = event.TodoCancelled
			}
		}
		n.Add(event.Event{Kind: event.TasksListed, At: at, Tasks: tasks})
	}
}
