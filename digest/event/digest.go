package event

import (
	"time"

	"github.com/tidwall/gjson"

	"sweep/digest/field"
)

// A Digest is what one transcript says.
type Digest struct {
	Facts
	First   Message   // the first human message; a child's task
	Latest  Message   // the newest request that is more than assent or thanks, unless it is the first
	Records []Message // the last text records, oldest first

	Done           []Work    // oldest first
	DoneSince      time.Time // set when the budget cut the search for evidence short
	Edits          []Edit    // newest first
	Branches       []string  // those that it made or committed on
	MadeBranch     string    // the first that it made
	RanIn          []string  // the folders in which a command of its was not read-only
	Discards       []Discard
	ShellCalls     []Period // only if they were asked for
	RejectedPushes []string // the branches to which a remote refused a push
	PRViews        []PRView // oldest first
	OpenTasks      []string
	Plan           PlanDoc // the newest that it put up for approval or wrote
	Temporary      Temporary

	End      Ending
	Problems []string // what could not be read, free of conversation text
}

// A PlanDoc is a plan, as far as it is known.
type PlanDoc struct {
	Title, Text string // of one that was put up for approval
	Path        string
}

// A Model is the one that wrote a session's newest reply. A count that is not recorded is zero.
type Model struct {
	Name          string
	ContextTokens int64
	Window        int64
}

// Note fills in what a newer record has not told. The tokens in context are the sum of these counts.
func (m *Model) Note(name string, counts ...gjson.Result) {
	field.Keep(&m.Name, name)
	if m.ContextTokens > 0 {
		return
	}
	for _, n := range counts {
		m.ContextTokens += max(0, n.Int())
	}
}

// Facts are what a transcript says about itself.
type Facts struct {
	ID, Parent   string // Parent is set for a subagent that names its parent
	Format       Format
	Version      string // of the agent, where it is recorded
	Title        string
	Names        []string // the names that the user or the agent list gave it
	Dir, Branch  string
	Kind         string // "interactive" or "headless", where it is recorded
	Created      time.Time
	LastActivity time.Time
	Base         Base   // the history that it continues in another file
	LinkedPR     string // the pull request that it is tied to, whoever opened it
	NeverAsks    bool   // it is set up not to ask the user for approvals
	ViaSDK       bool   // a program ran it through its agent's SDK
	Model        Model
	App          string // the editor or app that it was begun in, if that is recorded
}

// A Base is the start of another transcript, up to a byte offset.
type Base struct {
	ID     string
	Length int64
}

// A Message is one text record.
type Message struct {
	At    time.Time
	Human bool
	Text  string
	Line  string // for First and Latest: the text without wrappers, as a person would cite it
	// Pointer is set for a First that says nothing by itself, as "fix these" does.
	Pointer bool
	// Chore is set for one that names no subject, as "hi" and "commit and push" do.
	Chore bool
}
