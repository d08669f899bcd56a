package digest

import (
	"strings"
	"time"
)

type eventKind int

const (
	humanText eventKind = iota + 1
	agentText
	called      // a tool call, with its outcome
	working     // any other sign of an open turn: a result, a thought, an injected prompt
	prompted    // a question or approval that is recorded apart from any call
	retried     // an API attempt
	failed      // the turn ended in an error
	interrupted // the user stopped the turn
	turnEnded
	left // the user closed or cleared the conversation
	recapped
	jobStarted // a background shell or subagent
	jobEnded
	tasksListed
)

// An event is one thing that happened, in terms that all agents share.
type event struct {
	kind eventKind
	at   time.Time
	text string // a message, an error, a recap or a job's id

	call     *call
	wait     Wait
	tasks    []task
	resets   time.Time // failed: when a usage limit lifts
	attempt  int       // retried: its number, where it is recorded
	queued   bool      // humanText: typed while a turn ran
	final    bool      // agentText: nothing says that the turn goes on
	late     bool      // called: recorded when it ended, which can be after its turn did
	lasting  bool      // prompted: open until the user writes, even past the turn's end
	maybe    bool      // prompted: may have been answered without a trace
	subagent bool      // jobStarted: not a shell
}

// A node is the events of one record, in file order, and its place in the tree of records.
type node struct {
	id, parent string
	aside      bool // a sidechain or a withdrawn turn: its work counts, its words do not
	events     []event
}

func (n *node) add(e event) { n.events = append(n.events, e) }

// say adds a text record, or only a sign of work if the text is blank.
func (n *node) say(e event) {
	if e.text = strings.TrimSpace(e.text); e.text == "" {
		e.kind = working
	}
	n.add(e)
}
