package sweep

import (
	"cmp"
	"reflect"
	"regexp"
	"strings"
	"sync"
	"time"

	"sweep/sweep/judge"
	"sweep/sweep/schema"
)

// withoutQuotes returns a report with no words that the user or an agent wrote, for --no-quotes. It keeps the fields that
// have a "keep" tag, and puts sweep's own words in the place of some others. It works on the finished report, and so
// serves merged rows too. Leftovers, and gaps that belong to no session, were reworded when they were found.
func withoutQuotes(r schema.Report) schema.Report {
	kept := keptPart(reflect.ValueOf(r), "yes").Interface().(schema.Report)
	if kept.Self != nil {
		kept.Self.Name = schema.ShortID(kept.Self.ID)
	}
	isSessionName := map[string]bool{}
	for i, original := range r.Sessions {
		isSessionName[original.Name] = true
		reword(&kept.Sessions[i], original)
	}
	for i, o := range kept.Outcomes {
		kept.Outcomes[i].Title = o.Branch
	}
	for i, g := range kept.Gaps {
		if g.ID+g.Ref != "" || isSessionName[g.Name] {
			kept.Gaps[i].Name = cmp.Or(schema.ShortID(g.ID), g.Ref)
		}
	}
	return kept
}

// keptPart returns a copy of what a field with this "keep" tag keeps of its value.
func keptPart(v reflect.Value, keep string) reflect.Value {
	kept := reflect.New(v.Type()).Elem()
	switch {
	case keep == "" || v.IsZero():
	case keep == "count":
		kept.Set(reflect.MakeSlice(v.Type(), v.Len(), v.Len()))
	case keep == "number":
		kept.SetString(bareLink(v.String()))
	case v.Kind() == reflect.Pointer:
		kept.Set(keptPart(v.Elem(), keep).Addr())
	case v.Kind() == reflect.Slice:
		kept.Set(reflect.MakeSlice(v.Type(), v.Len(), v.Len()))
		for i := range v.Len() {
			kept.Index(i).Set(keptPart(v.Index(i), keep))
		}
	case v.Kind() == reflect.Struct && v.Type() != reflect.TypeFor[time.Time]():
		for field, value := range v.Fields() {
			kept.FieldByIndex(field.Index).Set(keptPart(value, field.Tag.Get("keep")))
		}
	default:
		kept.Set(v)
	}
	return kept
}

// reword fills the places of a row's quotes with its id and with sweep's own words.
func reword(row *schema.Session, original schema.Session) {
	row.Name, row.NameDerived = cmp.Or(schema.ShortID(row.ID), row.Ref), true
	row.Label, row.Now = row.Name, string(row.State)
	for i, d := range original.Done {
		switch d.Kind {
		case schema.DonePush, schema.DonePROpened, schema.DonePRMerged, schema.DoneIssue, schema.DoneComment, schema.DoneDoc:
			row.Done[i].Text = d.Text // a branch, a number or a file
		}
	}
	for i, subagent := range original.Subagents {
		// Only an id that a machine made up is kept. Another can have in it the name that the parent gave its child.
		if id := schema.ShortID(subagent.ID); !strings.Contains(subagent.ID, ".") && strings.Trim(id, "0123456789abcdef") == "" {
			row.Subagents[i].ID, row.Subagents[i].Name = id, id
		}
	}
	if w := row.Waiting; w != nil {
		w.Withheld = w.Withheld || len(original.Waiting.Prompts) > 0
		if row.State == schema.StateWaiting {
			row.Now = "waiting " + judge.DescribeWait(w.Kind)
		}
	}
	if row.Stuck != nil {
		row.Stuck.Why = judge.DescribeStuck(row.Stuck.Kind)
	}
}

// numberedLink matches the address of a pull request or an issue: up to its number, and then the anchor of a comment.
var numberedLink = sync.OnceValue(func() *regexp.Regexp {
	const kinds = `pulls?|pull-?requests?|merge_requests|issues?|browse|story|tickets?|work_items|edit`
	return regexp.MustCompile(`^([^?#]*?/(?:` + kinds + `)/(?:[A-Za-z][A-Za-z0-9]*-)?\d+)(?:(#[a-z_-]+\d+)$|[/?#]|$)`)
})

// bareLink returns a link as far as the number of its PR or issue, or nothing: a tracker can spell out a title in it.
func bareLink(link string) string {
	if m := numberedLink().FindStringSubmatch(link); m != nil {
		return m[1] + m[2]
	}
	return ""
}

// unquoteSaved rewords the gaps and leftovers of another host, whose report does not say which of their words are quotes.
func unquoteSaved(r *schema.Report) {
	for i := range r.Gaps {
		if g := &r.Gaps[i]; g.ID+g.Ref == "" {
			g.Name, g.Why = "", "something could not be read; run sweep on that host"
		}
	}
	for i := range r.Leftovers {
		r.Leftovers[i].Name, r.Leftovers[i].Why = string(r.Leftovers[i].Kind), "it seems to be abandoned; run sweep on that host"
	}
}
