// Package claude turns the records of Claude Code into events.
package claude

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sweep/digest/event"
	"sweep/digest/field"
	"sweep/digest/jsonl"
	"sweep/digest/walk"
)

// Format is that of Claude Code's transcripts.
const Format event.Format = "claude"

// Reader is this format's row in the table.
func Reader() walk.Reader {
	detect := func(rec jsonl.Record) bool {
		isMessage := rec.Is("type", "user") || rec.Is("type", "assistant")
		return isMessage && rec.Size("message") > 0
	}
	return walk.Reader{Formats: []event.Format{Format}, Detect: detect, Lines: newReader, Beside: readTaskFiles,
		OwnFiles: []string{"/.claude/plans/", "/.claude/projects/", "/.claude/agent-memory/"}}
}

// reader reads Claude Code transcripts, from 1.x on.
type reader struct {
	*walk.Lines
	lastReply    string // the id of the newest reply: only its calls can be pending
	reply        string // the id of the one being read
	sawReply     bool
	sawTurnEnd   bool
	sawWorktree  bool
	sawAnswer    bool
	isBriefed    bool // in the head: its first prompt gives the model a role, as a program's does
	namesSeen    [2]bool
	queueSettled bool   // no older prompt can still be queued
	dequeued     int    // later operations that took a prompt off the queue
	userOutput   string // of the user's own command, which is the next older record
	unanswered   map[string]*event.ToolCall
	started      map[string]bool
	jobOutcomes  event.JobOutcomes
}

func newReader(s *walk.Lines) walk.LineReader {
	return &reader{Lines: s, unanswered: map[string]*event.ToolCall{}, started: map[string]bool{}, jobOutcomes: event.JobOutcomes{}}
}

// Decode implements walk.LineReader.
func (r *reader) Decode(rec jsonl.Record, n *event.Node) {
	kind := rec.Str("type")
	isChained := kind == "user" || kind == "assistant" || kind == "system" || kind == "attachment" || rec.Size("uuid") > 0
	if !isChained {
		r.bookkeeping(kind, rec, n)
		return
	}
	if r.WantsText() {
		n.ID, n.Parent = rec.Str("uuid"), rec.Str("parentUuid")
		if n.Parent == "" {
			n.Parent = rec.Str("logicalParentUuid")
		}
	}
	n.Aside = rec.True("isSidechain") && !r.Child
	at := field.Time(rec.Get("timestamp"))
	if !n.Aside && r.Facts.Dir == "" {
		r.readFacts(rec, at)
	}
	switch kind {
	case "user":
		r.user(rec, at, n)
	case "assistant":
		r.assistant(rec, at, n)
	case "system":
		r.system(rec, at, n)
	case "attachment":
		r.attachment(rec.In("attachment"), at, n)
	case "progress":
	default:
		if rec.Size("message") > 0 || field.LooksLikeConversation(kind, rec) {
			r.Unrecognised()
		}
	}
	r.queueSettled = r.queueSettled || n.Count(event.HumanText) > 0
	r.noteAudience(n)
}

// noteAudience takes a session of the SDK for interactive if a person asked and was answered.
// A program has the model answer in markup or JSON, or gives it a role and is asked nothing.
func (r *reader) noteAudience(n *event.Node) {
	for _, e := range n.Events {
		switch head, _ := r.Head.(*reader); {
		case r.InHead && e.Kind == event.HumanText:
			r.isBriefed = strings.HasPrefix(field.Unwrap(e.Text), "You are ")
		case r.Facts.ViaSDK && !r.sawAnswer && e.Kind == event.AgentText:
			followsBrief := head.isBriefed && !strings.Contains(e.Text, "?")
			isForProgram := followsBrief || field.HasAnyPrefix(e.Text, "{", "<", "```json")
			if !isForProgram {
				r.Facts.Kind = "interactive"
			}
			r.sawAnswer = true
		}
	}
}

func (r *reader) readFacts(rec jsonl.Record, at time.Time) {
	f := r.Facts
	f.Dir, f.Version = rec.Str("cwd"), rec.Str("version")
	if !rec.Is("gitBranch", "HEAD") {
		field.Keep(&f.Branch, rec.Str("gitBranch"))
	}
	if r.InHead {
		f.Created = cmp.Or(f.Created, at)
	}
	f.App = map[string]string{"claude-vscode": "VS Code", "claude-desktop": "Claude Desktop"}[rec.Str("entrypoint")]
	if strings.HasPrefix(rec.Str("entrypoint"), "sdk") && !r.InHead {
		f.Kind, f.ViaSDK = "headless", !rec.Is("entrypoint", "sdk-cli") // which is -p
	}
	if name := rec.Str("agentName"); name != "" && name != "team-lead" { // a teammate names its team as its parent
		f.Parent, f.Title = rec.Str("teamName"), name
	}
}

func (r *reader) attachment(a jsonl.Record, at time.Time, n *event.Node) {
	switch a.Str("type") {
	case "queued_command":
		text := textIn(a, "prompt")
		r.jobOutcomes.ReadNotices(text, n)
		isTyped := isHuman(a) && cmp.Or(a.Str("commandMode"), "prompt") == "prompt" && !a.True("isMeta")
		if e := requestOf(text, true); isTyped && e.Kind == event.HumanText {
			e.At = at
			n.Add(e)
		}
	case "session_cron_carry":
		addCarriedJobs(a, at, n)
	case "task_status":
		if event.HasEnded(a.Str("status")) {
			n.EndJob(a.Str("taskId"))
		}
	}
}

func (r *reader) bookkeeping(kind string, rec jsonl.Record, n *event.Node) {
	switch kind {
	case "custom-title":
		r.name(0, rec.Str("customTitle"))
	case "agent-name":
		r.name(1, rec.Str("agentName"))
	case "ai-title":
		field.Keep(&r.Facts.Title, rec.Str("aiTitle"))
	case "worktree-state":
		// A record's own gitBranch is cached, and lags behind entering a worktree.
		if branch := rec.Get("worktreeSession").Get("worktreeBranch").Str; branch != "" && !r.sawWorktree && !r.InHead {
			r.Facts.Branch = branch
		}
		r.sawWorktree = true
	case "pr-link": // also written for a PR that was only checked out, so it is no evidence
		if number := rec.Get("prNumber"); number.Int() > 0 {
			field.Keep(&r.Facts.LinkedPR, "PR #"+number.String())
		}
	case "call-started":
		id := rec.Str("toolUseId")
		r.started[id] = true
		if c := r.unanswered[id]; c != nil { // bookkeeping can be written ahead of its call
			c.Started = true
		}
	case "queue-operation":
		r.queueOperation(rec, n)
	case "last-prompt", "api-request-blob", "declined-call", "summary": // copies of conversation
	case "api-request":
		// Titles and recaps are requests too, but no attempts at a reply.
		if source := rec.Str("querySource"); source == "" || field.HasAnyPrefix(source, "repl_main_thread", "sdk", "agent") {
			n.Add(event.Event{Kind: event.Retried})
		}
	default:
		if field.LooksLikeConversation(kind, rec) {
			r.Unrecognised()
		}
	}
}

// name takes the newest record of one of the two kinds that name a session.
func (r *reader) name(kind int, name string) {
	if !r.namesSeen[kind] && name != "" && !slices.Contains(r.Facts.Names, name) {
		r.Facts.Names = append(r.Facts.Names, name)
		if !r.namesSeen[0] {
			r.Facts.Title = name
		}
	}
	r.namesSeen[kind] = true
}

func isHuman(rec jsonl.Record) bool {
	origin := rec.In("origin")
	return origin.Empty() || origin.Is("kind", "human")
}

func (r *reader) user(rec jsonl.Record, at time.Time, n *event.Node) {
	text, hasText := r.userText(rec)
	r.jobOutcomes.ReadNotices(text, n)
	if id := rec.In("toolUseResult").Str("backgroundTaskId"); id != "" {
		n.StartJob(id, event.Job{Kind: event.ShellJob, Since: at})
	}
	hasOrigin := !rec.In("origin").Empty()
	if rec.True("isMeta") || rec.True("isCompactSummary") {
		if hasOrigin || rec.Is("turnOrigin", "scheduled") {
			n.Add(event.Event{Kind: event.Working, At: at}) // a peer or a schedule starts a turn
		}
		return
	}
	if !hasText { // a result, or an image alone
		n.Add(event.Event{Kind: event.Working, At: at})
	}
	if feedback := rec.Str("userFeedback"); feedback != "" {
		n.Say(event.Event{Kind: event.HumanText, At: at, Text: feedback})
	}
	switch {
	case strings.HasPrefix(text, "<bash-"):
		r.userCommand(rec, text, at, n)
	case r.Child && strings.HasPrefix(text, "<teammate-message"): // a teammate's task
		_, text, _ = strings.Cut(field.Between(text, "<teammate-message", "</teammate-message>"), ">")
	}
	e := requestOf(text, hasOrigin)
	isInjected := !isHuman(rec) && !r.Child
	isTyped := !isInjected && !containsResult(rec)
	if e.Kind == event.HumanText && !isTyped {
		e = event.Event{Kind: event.Working}
	}
	if e.Kind != 0 {
		e.At = at
		n.Add(e)
	}
}

// containsResult reports whether a record is a tool's result. Text beside one, such as "Tool loaded.", is the agent's own.
func containsResult(rec jsonl.Record) bool {
	for block := range rec.In("message").In("content").Items() {
		if block.Is("type", "tool_result") {
			return true
		}
	}
	return false
}

// userText returns the text of a user record, and false if its content contains only other blocks.
func (r *reader) userText(rec jsonl.Record) (text string, ok bool) {
	message := rec.In("message")
	content := message.In("content")
	if content.Empty() {
		if text = message.Str("content"); text == "" && message.Size("content") == 0 {
			r.Unrecognised()
		}
		return text, true
	}
	var texts []string
	for block := range content.Items() {
		if block.Is("type", "text") {
			texts = append(texts, block.Str("text"))
		} else if block.Size("text") > 0 {
			r.Unrecognised()
		}
	}
	return strings.Join(texts, "\n"), len(texts) > 0
}

func (r *reader) assistant(rec jsonl.Record, at time.Time, n *event.Node) {
	message := rec.In("message")
	if rec.True("isApiErrorMessage") || message.Str("model") == "<synthetic>" {
		addNotice(rec, textIn(message, "content"), at, n)
		return
	}
	isSameReply := r.sawReply && message.Is("id", r.reply) // a reply has a record for each block
	if !n.Aside && !isSameReply {
		r.reply = message.Str("id")
		if !r.sawReply {
			r.sawReply, r.lastReply = true, r.reply
		}
		r.ReplyHere()
	}
	model := &r.Facts.Model
	lacksModel := model.Name == "" || model.ContextTokens == 0
	if lacksModel && !n.Aside && r.WantsText() {
		usage := message.In("usage")
		model.Note(message.Str("model"), usage.Get("input_tokens"), usage.Get("cache_creation_input_tokens"), usage.Get("cache_read_input_tokens"))
	}
	text := event.Event{Kind: event.AgentText, At: at, Final: !message.Is("stop_reason", "tool_use")}
	content := message.In("content")
	if message.Size("content") == 0 {
		r.Unrecognised()
	} else if content.Empty() {
		text.Text = message.Str("content")
		n.Say(text)
	}
	for block := range content.Items() {
		switch {
		case block.Is("type", "text"):
			text.Text = block.Str("text")
			n.Say(text)
		case block.Is("type", "tool_use"):
			r.addCall(rec, block, at, n)
		case block.Size("text") > 0, block.Size("input") > 0 && !strings.HasSuffix(block.Str("type"), "_tool_use"):
			r.Unrecognised()
		default:
			n.Add(event.Event{Kind: event.Working, At: at})
		}
	}
	isCutOff := message.Is("stop_reason", "max_tokens")
	hasStopped := isCutOff || message.Is("stop_reason", "end_turn")
	if hasStopped && n.Count(event.Called) == 0 {
		n.Add(event.Event{Kind: event.TurnEnded, At: at, CutOff: isCutOff})
	}
}

// addNotice reads a reply that no model wrote: an error, or filler such as "No response requested."
func addNotice(rec jsonl.Record, text string, at time.Time, n *event.Node) {
	if !rec.True("isApiErrorMessage") && !strings.HasPrefix(text, "API Error") {
		return
	}
	resets := field.Time(rec.In("quotaLimits").Get("resetsAt"))
	if before, stamp, _ := strings.Cut(text, "|"); stamp != "" && field.Digits(stamp) == stamp { // 1.x: "…limit reached|<epoch seconds>"
		text, resets = before, field.Time(gjson.Parse(stamp))
	}
	n.Add(event.Event{Kind: event.TurnFailed, At: at, Text: cmp.Or(text, rec.Str("error")), Resets: resets})
}

func (r *reader) system(rec jsonl.Record, at time.Time, n *event.Node) {
	switch content := rec.Str("content"); rec.Str("subtype") {
	case "turn_duration":
		n.Add(event.Event{Kind: event.TurnEnded, At: at})
		if !r.sawTurnEnd && rec.Get("pendingBackgroundAgentCount").Int() > 0 {
			n.StartJob("", event.Job{Kind: event.SubagentJob, Since: at})
		}
		if !r.sawTurnEnd && rec.Get("pendingWorkflowCount").Int() > 0 {
			n.StartJob("", event.Job{Kind: event.WorkflowJob, Since: at})
		}
		r.sawTurnEnd = true
	case "compact_boundary":
		if !n.Aside {
			r.Facts.Model.Note("", rec.In("compactMetadata").Get("postTokens"))
		}
	case "away_summary":
		if i := strings.LastIndex(content, " ("); i >= 0 && strings.HasSuffix(content, "/config)") {
			content = content[:i]
		}
		n.Add(event.Event{Kind: event.Recapped, At: at, Text: content})
	case "api_error":
		e := rec.Get("error")
		cause := strings.TrimSpace(e.Get("status").String() + " " + field.First(e, "error.error.message", "error.message", "message").Str)
		n.Add(event.Event{Kind: event.Retried, At: at, Text: cause, Attempt: int(rec.Get("retryAttempt").Int())})
	case "scheduled_task_fire":
		n.EndJob(once + rec.Str("taskId"))
		if rec.Is("taskKind", "loop") {
			n.EndJobs(event.WakeUpJob)
		}
	case "local_command":
		if requestOf(content, false).Kind == event.UserExited {
			n.Add(event.Event{Kind: event.UserExited, At: at})
		}
	case "informational":
		if strings.HasPrefix(content, "Held peer message") {
			prompt := event.Prompt{Text: "Deliver a message from another session: " + field.Between(content, "preview: «", "»")}
			n.Add(event.Event{Kind: event.Prompted, At: at, Maybe: true,
				Wait: event.Wait{Kind: event.Permission, Prompts: []event.Prompt{prompt}, Since: at}})
		}
	}
}
