// Package event is the vocabulary that all formats share: the events that a
// reader emits, the sink that takes them, and the digest that is made of them.
package event

import (
	"strings"
	"time"

	"sweep/digest/field"
)

// A Kind is a kind of event.
type Kind int

// The kinds of event.
const (
	HumanText Kind = iota + 1
	AgentText
	Called          // a tool call, with its outcome
	Working         // any other sign of an open turn: a result, a thought, an injected prompt
	Prompted        // a question or approval that is recorded apart from any call
	Retried         // an API attempt
	TurnFailed      // the turn ended in an error
	TurnInterrupted // the user stopped the turn
	TurnEnded
	UserExited // the user closed or cleared the conversation
	Recapped
	JobStarted // a background shell or subagent
	JobEnded
	TasksListed
)

// An Event is one thing that happened, in terms that all agents share.
type Event struct {
	Kind Kind
	At   time.Time
	Text string // a message, an error, a recap or a job's id

	ToolCall *ToolCall
	Wait     Wait
	Tasks    []Todo
	Resets   time.Time // TurnFailed: when a usage limit lifts
	Attempt  int       // Retried: its number, where it is recorded
	Queued   bool      // HumanText: typed while a turn ran
	Final    bool      // AgentText: nothing says that the turn goes on
	Late     bool      // Called: recorded when it ended, which can be after its turn did
	Lasting  bool      // Prompted: open until the user writes, even past the turn's end
	CutOff   bool      // TurnEnded: the reply reached the model's output limit
	Maybe    bool      // Prompted: may have been answered without a trace. TurnInterrupted: a closed terminal leaves the same record.
	// Job is what JobStarted starts. With JobEnded and no id in Text, all older jobs of its kind end.
	Job Job
}

// A Node is the events of one record, in file order, and its place in the tree of records.
type Node struct {
	ID, Parent string
	Aside      bool // a sidechain or a withdrawn turn: its work counts, its words do not
	Events     []Event
}

// Add appends an event. Of a human message it keeps the user's own words, and one that has none is only a sign of work.
func (n *Node) Add(e Event) {
	if e.Kind == HumanText {
		if e.Text = field.Unwrap(e.Text); e.Text == "" {
			e.Kind = Working
		}
	}
	n.Events = append(n.Events, e)
}

// Say adds a text record, or only a sign of work if the text is blank.
func (n *Node) Say(e Event) {
	e.Text = strings.TrimSpace(e.Text)
	if e.Text == "" {
		e.Kind = Working
	}
	n.Add(e)
}

// Count returns how many of the node's events are of one kind.
func (n *Node) Count(kind Kind) (count int) {
	for i := range n.Events {
		if n.Events[i].Kind == kind {
			count++
		}
	}
	return count
}

// StartJob notes that something began which goes on after its turn.
func (n *Node) StartJob(id string, job Job) { n.Add(Event{Kind: JobStarted, Text: id, Job: job}) }

// EndJob notes that the job with this id has ended.
func (n *Node) EndJob(id string) {
	if id != "" {
		n.Add(Event{Kind: JobEnded, Text: id})
	}
}

// EndJobs notes that all jobs of one kind have ended.
func (n *Node) EndJobs(kind JobKind) { n.Add(Event{Kind: JobEnded, Job: Job{Kind: kind}}) }

// AddCall adds a tool call.
func (n *Node) AddCall(c *ToolCall) {
	n.Add(Event{Kind: Called, At: c.At, ToolCall: c, Late: c.ByUser})
}
