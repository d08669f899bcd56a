package digest

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sweep/digest/internal/shell"
)

// A WorkKind is a kind of finished work.
type WorkKind string

// The kinds of work that a transcript can prove.
const (
	Commit   WorkKind = "commit"
	Push     WorkKind = "push"
	PROpened WorkKind = "pr-opened"
	PRMerged WorkKind = "pr-merged"
	Issue    WorkKind = "issue"
	Comment  WorkKind = "comment"
	Deploy   WorkKind = "deploy"
	Doc      WorkKind = "doc"
	Task     WorkKind = "task"
)

// Work is one thing that a call is known to have done.
type Work struct {
	Kind      WorkKind
	Text, URL string
	At        time.Time
	Dir       string // where the command ran, if that is known

	hash, branch string
	amends       bool
}

// An Edit is one change to a file.
type Edit struct {
	Path string // with forward slashes; absolute if the session's folder is known
	At   time.Time
	Call string // with Path and At, the same in a fork that inherited it
}

// evidence collects work from events that arrive newest first.
type evidence struct {
	work     []Work
	edits    []Edit
	edited   map[string]bool // a file that was changed, and whether it was written whole
	branches []string
	tasks    taskList
}

// needs reports whether a call could add to the evidence if it succeeded.
func (v *evidence) needs(c *call) bool {
	switch c.Kind {
	case ShellCall:
		return mayBeWork(c.Subject)
	case EditCall:
		return slices.ContainsFunc(c.files, func(f fileChange) bool {
			whole, known := v.edited[shell.Join(c.dir, f.path)]
			return !known || f.whole && !whole
		})
	}
	return len(c.tasks) > 0 && c.tasks[0].id != "" && c.tasks[0].text != "" || toolWork(c.Tool) != ""
}

func (v *evidence) add(e *event, aside bool) {
	if e.kind == tasksListed {
		v.tasks.add(e.tasks, e.at)
	}
	c := e.call
	if c == nil || c.outcome == pending || c.outcome == refused {
		return
	}
	if len(c.tasks) > 0 && c.outcome != errored && !aside {
		v.tasks.add(c.tasks, c.At)
	}
	for _, f := range c.files {
		v.addEdit(c, f)
	}
	var found []Work
	if c.Kind == ShellCall && c.outcome != unknown && mayBeWork(c.Subject) {
		var branches []string
		found, branches = commandWork(c)
		v.branches = append(v.branches, branches...)
	} else if kind := toolWork(c.Tool); kind != "" && c.outcome == succeeded {
		found = []Work{linkedWork(kind, c.output, firstOf(gjson.Parse(c.input), "pullNumber", "pull_number", "issue_number").String())}
	}
	for _, w := range slices.Backward(found) {
		// The copies keep the call's whole output from staying in memory.
		w.At, w.Text, w.URL, w.hash, w.branch = c.At, strings.Clone(w.Text), strings.Clone(w.URL), strings.Clone(w.hash), strings.Clone(w.branch)
		v.work = append(v.work, w)
		if w.Kind == Commit {
			v.branches = append(v.branches, cmp.Or(w.branch, c.branch))
		}
	}
}

func (v *evidence) addEdit(c *call, f fileChange) {
	name := shell.Join(c.dir, f.path)
	whole, known := v.edited[name]
	// Once a file is known to be changed, the results of its older edits are not looked up.
	if f.path == "" || c.outcome == errored || c.outcome != succeeded && !known {
		return
	}
	name = strings.Clone(name) // or it would keep the whole edit in memory
	if v.edited == nil {
		v.edited = map[string]bool{}
	}
	v.edited[name] = whole || f.whole
	v.edits = append(v.edits, Edit{name, c.At, c.id})
	if f.whole && !whole && isDoc(name) {
		v.work = append(v.work, Work{Kind: Doc, Text: name, At: c.At})
	}
}

// finish puts the evidence into d. root is the session's folder.
func (v *evidence) finish(d *Digest, root, home string, ownFiles []string) {
	paths := map[string]string{}
	for name := range v.edited {
		if full := shell.Join(root, name); !isScratch(full, root, home) && !isAgentFile(full, ownFiles) {
			paths[name] = full
		}
	}
	for _, e := range v.edits {
		if e.Path = paths[e.Path]; e.Path != "" {
			d.Edits = append(d.Edits, e)
		}
	}
	var lastOpened Work
	for _, w := range slices.Backward(v.work) {
		if w.Dir != "" {
			w.Dir = shell.Join(root, w.Dir)
		}
		switch {
		case w.Kind == Doc:
			if w.Text = paths[w.Text]; w.Text == "" || inToolFolder(w.Text, root) {
				continue
			}
		case (w.Kind == Commit || w.Kind == Push) && isScratch(w.Dir, root, home):
			continue
		case w.Kind == PROpened:
			lastOpened = w
		case w.Kind == PRMerged && (w.Text == "" || w.Text == lastOpened.Text && w.URL == ""):
			// With no number, gh merges the branch's own pull request.
			w.Text, w.URL = cmp.Or(lastOpened.Text, "a PR"), lastOpened.URL
		}
		d.Done = addWork(d.Done, w)
	}
	var completed []Work
	completed, d.OpenTasks = v.tasks.finish()
	d.Done = append(d.Done, completed...)
	slices.Sort(v.branches)
	d.Branches = slices.DeleteFunc(slices.Compact(v.branches), func(b string) bool { return b == "" || b == "HEAD" })
}

// addWork appends w, in place of the entry that it amends or repeats.
func addWork(done []Work, w Work) []Work {
	for i, old := range slices.Backward(done) {
		if old.Kind != w.Kind {
			continue
		}
		if w.amends {
			w.Text = cmp.Or(w.Text, old.Text)
		} else if old.Text != w.Text || old.URL != w.URL || old.hash != w.hash || (w.Kind == Commit || w.Kind == Comment) && w.hash+w.URL == "" {
			continue
		}
		return append(slices.Delete(done, i, i+1), w)
	}
	return append(done, w)
}
