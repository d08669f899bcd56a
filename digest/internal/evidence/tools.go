package evidence

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"sweep/digest/internal/event"
	"sweep/digest/internal/field"
)

// toolRules say what work the MCP tools of code hosts and trackers do. A tool's
// name must end in one of the endings, once it is in lower case and without "_" and "-".
var toolRules = [...]struct {
	endings string
	kind    event.WorkKind
}{
	{"createpullrequest|createmergerequest", event.PROpened},
	{"mergepullrequest|mergemergerequest", event.PRMerged},
	{"createissue|createjiraissue|saveissue|issuewrite|createticket", event.Issue},
	{"addissuecomment|createcomment|savecomment|addcomment|addcommenttojiraissue", event.Comment},
}

// ToolWork returns the work that a code host's or a tracker's tool does, or nothing.
func ToolWork(tool string) event.WorkKind {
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
func toolFindings(c *event.Use) []finding {
	kind, input, output := ToolWork(c.Tool), gjson.Parse(c.Input), gjson.Parse(c.Output)
	isUpdate := input.Get("id").Exists() || input.Get("method").Str == "update"
	if kind == "" || kind == event.Issue && isUpdate {
		return nil
	}
	f := linkedWork(kind, c.Output, field.First(input, "pullNumber", "pull_number", "issue_number").String())
	if kind != event.Comment {
		f.Title = field.First(input, "title", "summary").Str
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
