package event

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sweep/digest/internal/field"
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
	Unsettled outcome = iota // not looked up, lost, or still running in the background
	Pending
	Succeeded
	Errored
	Refused
)

type Use struct {
	Call
	ID          string
	Input       string // raw, to tell one call from its repeat
	Dir, Branch string
	Files       []FileChange
	Tasks       []Todo // the whole list, from a tool that keeps one
	Wait        Wait   // what it asks the user, if it is a question or a plan
	Outcome     outcome
	Output      string
}

type FileChange struct {
	Path  string
	Whole bool // written, not patched
}

// A Role is how a tool's input is read.
type Role int

const (
	OtherTool Role = iota
	ShellTool
	EditTool
	WriteTool
	PatchTool
	SubagentTool
	QuestionTool
	TodoTool
)

// NewUse starts a call of a tool that has this role.
func NewUse(role Role, tool, id string, input gjson.Result, at time.Time) *Use {
	c := &Use{Call: Call{Tool: tool, At: at}, ID: id, Input: input.Raw}
	if input.Type == gjson.String && role == PatchTool {
		c.SetPatch(input.Str)
	} else {
		c.ReadInput(role, input)
	}
	return c
}

// ReadInput reads a call by the argument names that the agents have in common.
func (c *Use) ReadInput(role Role, input field.Object) {
	switch role {
	case ShellTool:
		c.Kind, c.Subject = ShellCall, commandOf(field.First(input, "command", "cmd", "commandLine"))
		c.Input = c.Subject
	case EditTool, WriteTool:
		c.Kind, c.Subject = EditCall, field.First(input, "file_path", "filePath", "path", "notebook_path").Str
		c.Files = []FileChange{{c.Subject, role == WriteTool}}
	case PatchTool:
		c.SetPatch(field.First(input, "patchText", "patch", "input").Str)
	case SubagentTool:
		c.Kind, c.Subject = SubagentCall, input.Get("description").Str
	case QuestionTool:
		c.Wait = Wait{Kind: Question, Prompts: QuestionsOf(input), Since: c.At}
	case TodoTool:
		c.Tasks = TodosOf(field.First(input, "todos", "plan"))
	case OtherTool:
		c.Subject = field.First(input, "file_path", "filePath", "path", "url", "query", "pattern", "skill", "description").Str
	}
}

// SetPatch makes c an edit of the files that a patch names.
func (c *Use) SetPatch(patch string) {
	c.Kind = EditCall
	var names []string
	for line := range strings.Lines(patch) {
		for _, mark := range []string{"*** Add File: ", "*** Update File: ", "*** Delete File: ", "+++ b/"} {
			if name, ok := strings.CutPrefix(strings.TrimSpace(line), mark); ok {
				c.Files = append(c.Files, FileChange{name, strings.Contains(mark, "Add")})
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
	args := field.Strings(v)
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

// QuestionsOf reads one question, or a list of them under "questions".
func QuestionsOf(input field.Object) (prompts []Prompt) {
	var questions []field.Object
	for _, q := range input.Get("questions").Array() {
		questions = append(questions, q)
	}
	if len(questions) == 0 {
		questions = append(questions, input)
	}
	for _, q := range questions {
		p := Prompt{Text: field.First(q, "question", "title").Str}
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
