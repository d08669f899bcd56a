package evidence

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"sweep/digest/event"
	"sweep/digest/field"
	"sweep/digest/shell"
)

// toolRules say what work the MCP tools of code hosts and trackers do. A tool's
// name must end in one of the endings, once it is in lower case and without "_" and "-".
var toolRules = [...]struct {
	endings string
	kind    event.WorkKind
}{
	{"createpullrequest|createmergerequest", event.PROpened},
	{"mergepullrequest|mergemergerequest", event.PRMerged},
	{"updatepullrequest|updatemergerequest", showsPR},
	{"createissue|createjiraissue|saveissue|issuewrite|createticket", event.Issue},
	{"addissuecomment|createcomment|savecomment|addcomment|addcommenttojiraissue", event.Comment},
}

// IsToolOfInterest reports whether a tool that the agent's reader does not know may do work or change a file.
func IsToolOfInterest(tool string) bool { return toolWork(tool) != "" || writesFiles(tool) }

// writesFiles goes by a verb in the name of an MCP tool, as in mcp__filesystem__write_file.
func writesFiles(tool string) bool {
	words := strings.FieldsFunc(strings.ToLower(tool), func(r rune) bool { return r == '_' || r == '-' || r == '.' })
	isVerb := func(word string) bool {
		return isOneOf(word, "write|edit|create|replace|insert|append|move|rename|delete")
	}
	return len(words) > 1 && slices.ContainsFunc(words, isVerb)
}

// toolEdits names the files on this machine that such a tool was given. A code host's tools take relative paths.
func toolEdits(input gjson.Result) (found []finding) {
	for _, key := range []string{"path", "file_path", "filePath", "destination", "relative_path"} {
		name := input.Get(key).Str
		isLocal := strings.HasPrefix(name, "/") || shell.OnWindows(name) || key == "relative_path"
		if isLocal && path.Ext(name) != "" {
			found = append(found, finding{Work: event.Work{Kind: edits, Text: name}})
		}
	}
	return found
}

// toolWork returns the work that a code host's or a tracker's tool does, or nothing.
func toolWork(tool string) event.WorkKind {
	if !strings.ContainsAny(tool, "_-.") {
		return ""
	}
	name := strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(tool, "_", ""), "-", ""))
	for _, rule := range toolRules {
		for ending := range strings.SplitSeq(rule.endings, "|") {
			if strings.HasSuffix(name, ending) {
				return rule.kind
			}
		}
	}
	return ""
}

// toolFindings reads a successful call of such a tool.
func toolFindings(c *event.ToolCall) []finding {
	kind, input, output := toolWork(c.Tool), gjson.Parse(c.Input), gjson.Parse(c.Output)
	if kind == "" && c.Kind == event.OtherCall && writesFiles(c.Tool) {
		return toolEdits(input)
	}
	isUpdate := input.Get("id").Exists() || input.Get("method").Str == "update"
	updatesAnIssue := kind == event.Issue && isUpdate
	if kind == "" || updatesAnIssue {
		return nil
	}
	f := linkedWork(kind, c.Output, field.First(input, "pullNumber", "pull_number", "issue_number").String())
	if kind != event.Comment {
		f.Title = field.First(input, "title", "summary").Str
	}
	if isOfAPR(kind) {
		f.Repo, f.Base = input.Get("repo").Str, field.First(input, "base", "target_branch").Str
	}
	switch {
	case kind == event.PRMerged:
		f.state = stateMerged
	case f.Text != "":
	case kind == event.Issue: // a tracker has keys such as PAY-12
		f.Text, f.URL = field.First(output, "identifier", "key", "issue.identifier", "issue.key").Str, field.First(output, "url", "issue.url").Str
		f.Text = cmp.Or(issueKey().FindString(f.Text), issueKey().FindString(c.Output[:min(len(c.Output), 1024)]))
	case kind == event.Comment:
		f.Text = issueKey().FindString(field.First(input, "issueId", "issueIdOrKey", "issue_key").Str)
	}
	return []finding{f}
}

var issueKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b[A-Z][A-Z0-9]+-\d+\b`) })
