package digest

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// A CallKind is what a tool does, whatever its agent calls it.
type CallKind int

// The kinds of call that the report tells apart.
const (
	OtherCall CallKind = iota
	ShellCall
	EditCall
	SubagentCall
)

// A Call is a tool call, reduced to its subject.
type Call struct {
	Kind      CallKind
	Tool      string
	Subject   string // the command, file, address or task
	At        time.Time
	Started   bool   // it is known to be past any approval
	Escalated bool   // it asks for rights beyond the sandbox
	Reason    string // the agent's own words for why
}

// Prompt words the call as a request for permission.
func (c Call) Prompt() Prompt {
	if c.Kind == ShellCall && c.Subject != "" {
		return Prompt{Text: c.Subject, Command: true}
	}
	return Prompt{Text: strings.TrimSpace(c.Tool + " " + c.Subject)}
}

type outcome int

const (
	unknown outcome = iota // not looked up, lost, or still running in the background
	pending
	succeeded
	errored
	refused
)

type call struct {
	Call
	id          string
	input       string // raw, to tell one call from its repeat
	dir, branch string
	files       []fileChange
	tasks       []task // the whole list, from a tool that keeps one
	wait        Wait   // what it asks the user, if it is a question or a plan
	outcome     outcome
	output      string
}

type fileChange struct {
	path  string
	whole bool // written, not patched
}

// A toolRole is how a tool's input is read.
type toolRole int

const (
	otherTool toolRole = iota
	shellTool
	editTool
	writeTool
	patchTool
	subagentTool
	questionTool
	todoTool
)

// newCall starts a call of a tool that has this role.
func newCall(role toolRole, tool, id string, input gjson.Result, at time.Time) *call {
	c := &call{Call: Call{Tool: tool, At: at}, id: id, input: input.Raw}
	if input.Type == gjson.String && role == patchTool {
		c.setPatch(input.Str)
	} else {
		c.readInput(role, input)
	}
	return c
}

// readInput reads a call by the argument names that the agents have in common.
func (c *call) readInput(role toolRole, input object) {
	switch role {
	case shellTool:
		c.Kind, c.Subject = ShellCall, commandOf(firstOf(input, "command", "cmd", "commandLine"))
		c.input = c.Subject
	case editTool, writeTool:
		c.Kind, c.Subject = EditCall, firstOf(input, "file_path", "filePath", "path", "notebook_path").Str
		c.files = []fileChange{{c.Subject, role == writeTool}}
	case patchTool:
		c.setPatch(firstOf(input, "patchText", "patch", "input").Str)
	case subagentTool:
		c.Kind, c.Subject = SubagentCall, input.Get("description").Str
	case questionTool:
		c.wait = Wait{Kind: Question, Prompts: questionsOf(input), Since: c.At}
	case todoTool:
		c.tasks = tasksOf(firstOf(input, "todos", "plan"))
	case otherTool:
		c.Subject = firstOf(input, "file_path", "filePath", "path", "url", "query", "pattern", "skill", "description").Str
	}
}

// setPatch makes c an edit of the files that a patch names.
func (c *call) setPatch(patch string) {
	c.Kind = EditCall
	var names []string
	for line := range strings.Lines(patch) {
		for _, mark := range []string{"*** Add File: ", "*** Update File: ", "*** Delete File: ", "+++ b/"} {
			if name, ok := strings.CutPrefix(strings.TrimSpace(line), mark); ok {
				c.files = append(c.files, fileChange{name, strings.Contains(mark, "Add")})
				names = append(names, name)
			}
		}
	}
	c.Subject = strings.Join(names, ", ")
}

// commandOf reads a command given as a string or as an argument list.
func commandOf(v gjson.Result) string {
	if !v.IsArray() {
		return v.Str
	}
	args := stringsOf(v)
	if len(args) == 3 && (args[1] == "-c" || args[1] == "-lc" || args[1] == "-Command") {
		return args[2]
	}
	for i, arg := range args {
		if strings.ContainsAny(arg, " \t\n'\";&|") {
			args[i] = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
	}
	return strings.Join(args, " ")
}

// questionsOf reads one question, or a list of them under "questions".
func questionsOf(input object) (prompts []Prompt) {
	var questions []object
	for _, q := range input.Get("questions").Array() {
		questions = append(questions, q)
	}
	if len(questions) == 0 {
		questions = append(questions, input)
	}
	for _, q := range questions {
		p := Prompt{Text: firstOf(q, "question", "title").Str}
		for _, option := range q.Get("options").Array() {
			if label := cmp.Or(option.Str, option.Get("label").Str); label != "" {
				p.Options = append(p.Options, label)
			}
		}
		if p.Text != "" {
			prompts = append(prompts, p)
		}
	}
	return prompts
}
