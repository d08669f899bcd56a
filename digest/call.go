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

// newCall reads a call by the tool and argument names that the agents have in common.
func newCall(tool, id string, input gjson.Result, at time.Time) *call {
	c := &call{Call: Call{Tool: tool, At: at}, id: id, input: input.Raw}
	switch name := strings.ToLower(tool); name {
	case "bash", "shell", "powershell", "exec_command", "shell_command", "bash.run", "command.run":
		c.Kind, c.Subject = ShellCall, commandOf(firstOf(input, "command", "cmd", "commandLine"))
		c.input = c.Subject
	case "edit", "multiedit", "notebookedit", "file.edit", "write", "file.write":
		c.Kind, c.Subject = EditCall, firstOf(input, "file_path", "filePath", "path", "notebook_path").Str
		c.files = []fileChange{{c.Subject, strings.HasSuffix(name, "write")}}
	case "apply_patch", "patch", "file.patch":
		c.setPatch(cmp.Or(input.Str, firstOf(input, "patchText", "patch", "input").Str))
	case "agent", "task", "subagent", "wait_agent":
		c.Kind, c.Subject = SubagentCall, input.Get("description").Str
	case "askuserquestion", "request_user_input", "question", "ask", "ask_user":
		c.wait = Wait{Kind: Question, Prompts: questionsOf(input), Since: at}
	case "todowrite", "update_plan":
		c.tasks = tasksOf(firstOf(input, "todos", "plan"))
	default:
		c.Subject = firstOf(input, "file_path", "filePath", "path", "url", "query", "pattern", "skill", "description").Str
	}
	return c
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
func questionsOf(input gjson.Result) (prompts []Prompt) {
	questions := input.Get("questions").Array()
	if len(questions) == 0 {
		questions = []gjson.Result{input}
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
