// Package evidence finds in tool calls the work that they are known to have done.
// It believes a command's output or its exit status, and never the agent's words.
package evidence

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"sweep/digest/internal/event"
	"sweep/digest/internal/field"
	"sweep/digest/internal/shell"
)

// Collector collects work from events that arrive newest first.
type Collector struct {
	work     []event.Work
	edits    []event.Edit
	edited   map[string]bool // a file that was changed, and whether it was written whole
	branches []string
	tasks    taskList
}

// Needs reports whether a call could add to the evidence if it succeeded.
func (v *Collector) Needs(c *event.Use) bool {
	switch c.Kind {
	case event.ShellCall:
		return MayBeWork(c.Subject)
	case event.EditCall:
		return slices.ContainsFunc(c.Files, func(f event.FileChange) bool {
			whole, known := v.edited[shell.Join(c.Dir, f.Path)]
			return !known || f.Whole && !whole
		})
	}
	return len(c.Tasks) > 0 && c.Tasks[0].ID != "" && c.Tasks[0].Text != "" || ToolWork(c.Tool) != ""
}

func (v *Collector) Add(e *event.Event, aside bool) {
	if e.Kind == event.TasksListed {
		v.tasks.add(e.Tasks, e.At)
	}
	c := e.Use
	if c == nil || c.Outcome == event.Pending || c.Outcome == event.Refused {
		return
	}
	if len(c.Tasks) > 0 && c.Outcome != event.Errored && !aside {
		v.tasks.add(c.Tasks, c.At)
	}
	for _, f := range c.Files {
		v.addEdit(c, f)
	}
	var found []event.Work
	if c.Kind == event.ShellCall && c.Outcome != event.Unsettled && MayBeWork(c.Subject) {
		var branches []string
		found, branches = commandWork(c)
		v.branches = append(v.branches, branches...)
	} else if kind := ToolWork(c.Tool); kind != "" && c.Outcome == event.Succeeded {
		found = []event.Work{linkedWork(kind, c.Output, field.First(gjson.Parse(c.Input), "pullNumber", "pull_number", "issue_number").String())}
	}
	for _, w := range slices.Backward(found) {
		// The copies keep the call's whole output from staying in memory.
		w.At, w.Text, w.URL, w.Hash, w.Branch = c.At, strings.Clone(w.Text), strings.Clone(w.URL), strings.Clone(w.Hash), strings.Clone(w.Branch)
		v.work = append(v.work, w)
		if w.Kind == event.Commit {
			v.branches = append(v.branches, cmp.Or(w.Branch, c.Branch))
		}
	}
}

func (v *Collector) addEdit(c *event.Use, f event.FileChange) {
	name := shell.Join(c.Dir, f.Path)
	whole, known := v.edited[name]
	// Once a file is known to be changed, the results of its older edits are not looked up.
	if f.Path == "" || c.Outcome == event.Errored || c.Outcome != event.Succeeded && !known {
		return
	}
	name = strings.Clone(name) // or it would keep the whole edit in memory
	if v.edited == nil {
		v.edited = map[string]bool{}
	}
	v.edited[name] = whole || f.Whole
	v.edits = append(v.edits, event.Edit{Path: name, At: c.At, Call: c.ID})
	if f.Whole && !whole && isDoc(name) {
		v.work = append(v.work, event.Work{Kind: event.Doc, Text: name, At: c.At})
	}
}

// Finish puts the evidence into d. root is the session's folder.
func (v *Collector) Finish(d *event.Digest, root, home string, ownFiles []string) {
	paths := map[string]string{}
	for name := range v.edited {
		if full := shell.Join(root, name); !isScratch(full, root, home) && !isAgentFile(full, ownFiles) {
			paths[name] = full
		}
	}
	for _, e := range v.edits {
		e.Path = paths[e.Path]
		if e.Path != "" {
			d.Edits = append(d.Edits, e)
		}
	}
	var lastOpened event.Work
	for _, w := range slices.Backward(v.work) {
		if w.Dir != "" {
			w.Dir = shell.Join(root, w.Dir)
		}
		switch {
		case w.Kind == event.Doc:
			w.Text = paths[w.Text]
			if w.Text == "" || inToolFolder(w.Text, root) {
				continue
			}
		case (w.Kind == event.Commit || w.Kind == event.Push) && isScratch(w.Dir, root, home):
			continue
		case w.Kind == event.PROpened:
			lastOpened = w
		case w.Kind == event.PRMerged && (w.Text == "" || w.Text == lastOpened.Text && w.URL == ""):
			// With no number, gh merges the branch's own pull request.
			w.Text, w.URL = cmp.Or(lastOpened.Text, "a PR"), lastOpened.URL
		}
		d.Done = addWork(d.Done, w)
	}
	var completed []event.Work
	completed, d.OpenTasks = v.tasks.finish()
	d.Done = append(d.Done, completed...)
	slices.Sort(v.branches)
	d.Branches = slices.DeleteFunc(slices.Compact(v.branches), func(b string) bool { return b == "" || b == "HEAD" })
}

// addWork appends w, in place of the entry that it amends or repeats.
func addWork(done []event.Work, w event.Work) []event.Work {
	for i, old := range slices.Backward(done) {
		if old.Kind != w.Kind {
			continue
		}
		if w.Amends {
			w.Text = cmp.Or(w.Text, old.Text)
		} else if old.Text != w.Text || old.URL != w.URL || old.Hash != w.Hash || (w.Kind == event.Commit || w.Kind == event.Comment) && w.Hash+w.URL == "" {
			continue
		}
		return append(slices.Delete(done, i, i+1), w)
	}
	return append(done, w)
}
