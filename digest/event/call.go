package event

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sweep/digest/field"
	"sweep/digest/prose"
	"sweep/digest/shell"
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

// An Outcome is how a call ended.
type Outcome int

// The outcomes.
const (
	Unsettled Outcome = iota // not looked up, lost, or still running in the background
	Pending
	Succeeded
	Errored
	Refused
)

// A ToolCall is one tool call, with its outcome and all that the evidence needs.
type ToolCall struct {
	Call
	ID          string
	Input       string // raw, to tell one call from its repeat
	Dir, Branch string
	Files       []FileChange
	Tasks       []Todo // the whole list, which may be empty but not nil; or changes to single tasks
	Wait        Wait   // what it asks the user, if it is a question or a plan
	PlanFile    string // the file of that plan
	Outcome     Outcome
	Output      string
	Ended       time.Time // where the reader knows
	PowerShell  bool      // Subject is not Bash
	ByUser      bool      // the user ran it, as with "!command"

	Effect Effect // filled in by package evidence
}

// An Effect is what a call turned out to do.
type Effect struct {
	Published  bool
	Edited     []string
	Changed    bool // it certainly changed a file that is not temporary
	Attempts   []Attempt
	OnlyGit    bool     // it ran nothing but git, a code host's program, and read-only commands
	DetachedIn []string // the folders in which it left a command in the background
}

// An Attempt is one thing that a call tried, and whose result is known.
type Attempt struct {
	Aim     Aim
	Program string   // with the verb of git or of a code host's program; or the tool
	Args    []string // the rest of its command
	Failed  bool
	Misused bool // it failed because it was called wrongly
}

// An Aim is what an attempt is for. Its value names it to the user.
type Aim string

// The aims.
const (
	AnyCommand Aim = "command"
	AnyTool    Aim = "tool call"
	Testing    Aim = "test"
	Building   Aim = "build"
	Pushing    Aim = "push"
	Deploying  Aim = "deploy"
	Migrating  Aim = "migration"
	UsingGit   Aim = "git command"
	CheckingCI Aim = "CI check"
	OpeningPR  Aim = "attempt to open a PR"
	MergingPR  Aim = "attempt to merge"
)

// MustPass reports whether a failure of this aim counts until one of its kind succeeds, whatever is changed meanwhile.
func (a Aim) MustPass() bool {
	return a == Testing || a == Building || a == Pushing || a == Deploying || a == Migrating
}

// A FileChange is a file that a call changes.
type FileChange struct {
	Path  string
	Whole bool // written, not patched
}

// A Role is how a tool's input is read.
type Role int

// The roles. A reader gives one to each of its agent's tools.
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

// UserCommand returns a command that the user ran within the session.
func UserCommand(command, output string, failed bool, at time.Time) *ToolCall {
	c := &ToolCall{Call: Call{Kind: ShellCall, Tool: "!", Subject: command, At: at}, Output: output, Outcome: Succeeded, ByUser: true}
	if failed {
		c.Outcome = Errored
	}
	return c
}

// SetScript makes c a call of the shell that its tool is named for.
func (c *ToolCall) SetScript(script string) {
	c.Kind, c.Subject, c.Input, c.PowerShell = ShellCall, script, script, strings.EqualFold(c.Tool, "powershell")
}

// SetFile makes c an edit of one file.
func (c *ToolCall) SetFile(name string, whole bool) {
	c.Kind, c.Subject, c.Files = EditCall, name, []FileChange{{name, whole}}
}

// setCommand reads a command given as a string or as an argument list.
func (c *ToolCall) setCommand(v gjson.Result) {
	c.SetScript(v.Str)
	if !v.IsArray() {
		return
	}
	args := field.Strings(v)
	if script, dialect := shell.Script(args); dialect != shell.NoShell {
		c.Subject, c.PowerShell = script, dialect == shell.PowerShell
		return
	}
	for i, arg := range args {
		if strings.ContainsAny(arg, " \t\n'\";&|<>") {
			args[i] = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
	}
	c.Subject = strings.Join(args, " ")
}

// NewToolCall starts a call of a tool that has this role.
func NewToolCall(role Role, tool, id string, input gjson.Result, at time.Time) *ToolCall {
	c := &ToolCall{Call: Call{Tool: tool, At: at}, ID: id, Input: input.Raw}
	if input.Type == gjson.String && role == PatchTool {
		c.SetPatch(input.Str)
	} else {
		c.ReadInput(role, input)
	}
	return c
}

// ReadInput reads a call by the argument names that the agents have in common.
func (c *ToolCall) ReadInput(role Role, input field.Object) {
	switch role {
	case ShellTool:
		c.setCommand(field.First(input, "command", "cmd", "commandLine"))
		c.Input = c.Subject
	case EditTool, WriteTool:
		c.SetFile(field.First(input, "file_path", "filePath", "path", "notebook_path").Str, role == WriteTool)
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
func (c *ToolCall) SetPatch(patch string) {
	c.Kind = EditCall
	var names []string
	for line := range strings.Lines(patch) {
		for _, mark := range []string{"*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: ", "+++ b/"} {
			if name, ok := strings.CutPrefix(strings.TrimSpace(line), mark); ok {
				c.Files = append(c.Files, FileChange{name, strings.Contains(mark, "Add")})
				names = append(names, name)
			}
		}
	}
	c.Subject = strings.Join(names, ", ")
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

// PlanWait is the wait for a plan's approval, worded by the plan's heading.
func PlanWait(markdown string, at time.Time) Wait {
	w := Wait{Kind: Plan, Since: at, PlanText: markdown}
	if title := prose.Title(markdown); title != "" {
		w.Prompts = []Prompt{{Text: title}}
	}
	return w
}
