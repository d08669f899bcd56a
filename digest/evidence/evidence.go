// Package evidence finds in tool calls the work that they are known to have done.
// It believes a command's output or its exit status, and never the agent's words.
package evidence

import (
	"cmp"
	"slices"
	"strings"

	"sweep/digest/event"
	"sweep/digest/shell"
)

// A Collector gathers work from events that arrive newest first.
type Collector struct {
	Root     string   // the session's folder, against which paths are resolved
	Home     string   // the user's
	OwnFiles []string // parts of the paths of agents' own plans and memories

	findings    []*finding
	edits       []event.Edit
	files       map[string]*file // by path
	named       map[naming]*file
	undone      map[string]bool // files and folders that were removed or restored later
	branches    []string
	ranIn       []string
	rejected    []string // branches
	firstBranch string   // that it made
	discards    []event.Discard
	tasks       taskList
	plan        string // the newest that it wrote or put up for approval
}

// StartIn sets the Root, unless there is one.
func (v *Collector) StartIn(dir string) {
	if v.Root == "" && dir != "" {
		v.Root = shell.Join("", dir)
		clear(v.named) // a name may stand for another file now
	}
}

// Needs reports whether a call could add to the evidence if it succeeded.
func (v *Collector) Needs(c *event.ToolCall) bool {
	switch c.Kind {
	case event.ShellCall:
		return MayBeWork(c.Subject) || mayDetach(c.Subject)
	case event.EditCall:
		return len(c.Files) == 0 || slices.ContainsFunc(c.Files, func(change event.FileChange) bool {
			f := v.file(c.Dir, change.Path)
			mayCreateIt := change.Whole && !f.whole
			return !f.changed || mayCreateIt
		})
	}
	createsTask := len(c.Tasks) > 0 && c.Tasks[0].ID != "" && c.Tasks[0].Text != ""
	return createsTask || IsToolOfInterest(c.Tool)
}

// resolve returns the path of a name that was used in dir.
func (v *Collector) resolve(dir, name string) string {
	if strings.HasPrefix(name, "~/") && v.Home != "" {
		name = v.Home + name[1:]
	}
	isFromRoot := strings.HasPrefix(name, "/") && !shell.OnWindows(v.Root)
	if isFromRoot || shell.OnWindows(name) {
		return shell.Join("", name)
	}
	return shell.Join(shell.Join(v.Root, dir), name)
}

// Add takes the next older event, and sets the Effect of its call. Tasks of an
// aside are not the session's. Attempts are looked for only if withAttempts is set.
func (v *Collector) Add(e *event.Event, aside, withAttempts bool) {
	if e.Kind == event.TasksListed {
		v.tasks.add(e.Tasks, e.At)
	}
	c := e.ToolCall
	if c != nil && c.PlanFile != "" && v.plan == "" {
		v.plan = v.resolve(c.Dir, c.PlanFile)
	}
	if c == nil || c.Outcome == event.Pending {
		return
	}
	var found []finding
	if c.Kind == event.ShellCall {
		found = v.readCommands(c, withAttempts)
	} else {
		found = v.readTool(c, aside)
	}
	for i := len(found) - 1; i >= 0; i-- {
		v.addFinding(c, &found[i])
	}
}

func (v *Collector) readTool(c *event.ToolCall, aside bool) []finding {
	if attempt, ok := toolAttempt(c); ok {
		c.Effect.Attempts = []event.Attempt{attempt}
	}
	c.Effect.OnlyGit = c.Tasks != nil
	if c.Outcome == event.Errored || c.Outcome == event.Refused {
		return nil
	}
	if c.Tasks != nil && !aside {
		v.tasks.add(c.Tasks, c.At)
	}
	for _, change := range c.Files {
		// Once a file is known to be changed, the results of its older edits are not looked up.
		f := v.file(c.Dir, change.Path)
		isApplied := c.Outcome == event.Succeeded || f.changed
		if isApplied && change.Path != "" {
			v.addEdit(c, f, change, false)
		}
	}
	if c.Outcome != event.Succeeded {
		return nil
	}
	return toolFindings(c)
}

func (v *Collector) readCommands(c *event.ToolCall, withAttempts bool) (found []finding) {
	if !withAttempts && !v.WantsCommand(c.Dir, c.Subject) {
		return nil
	}
	// Without its status, a call that ran still shows what its output proves.
	hasResult := c.Outcome != event.Unsettled || c.Output != ""
	tried, onlyGit := attempts{outcome: c.Outcome}, true
	for r := range runsOf(c, v.resolve(c.Dir, ""), v.Home) {
		var own []finding
		if c.Outcome != event.Refused {
			v.noteFolder(c, r)
		}
		if c.Outcome != event.Refused && hasResult {
			own = r.findings()
			v.noteRejectedPushes(r)
		}
		if withAttempts && hasResult {
			tried.add(r, own)
		}
		found = append(found, own...)
		if onlyGit {
			onlyGit = r.Args[0] == "git" || r.isOfCodeHost() || r.isReadOnly()
		}
	}
	c.Effect.Attempts, c.Effect.OnlyGit = tried.result(), onlyGit
	return found
}

// noteFolder notes the folder in which a command may have left files, or a process.
func (v *Collector) noteFolder(c *event.ToolCall, r *run) {
	if !slices.Contains(v.ranIn, r.Dir) && r.mayChangeCheckout() {
		v.ranIn = append(v.ranIn, strings.Clone(r.Dir))
	}
	if r.Background && !slices.Contains(c.Effect.DetachedIn, r.Dir) {
		c.Effect.DetachedIn = append(c.Effect.DetachedIn, strings.Clone(r.Dir))
	}
}

// noteRejectedPushes reads lines such as " ! [remote rejected] main -> main (protected branch)".
func (v *Collector) noteRejectedPushes(r *run) {
	if r.Args[0] != "git" || r.verb(1) != "push" {
		return
	}
	for line := range strings.Lines(r.output) {
		_, refs, isRejected := strings.Cut(line, "rejected] ")
		if words := strings.Fields(refs); isRejected && len(words) > 2 && !slices.Contains(v.rejected, words[2]) {
			v.rejected = append(v.rejected, strings.Clone(words[2]))
		}
	}
}

func (v *Collector) addFinding(c *event.ToolCall, f *finding) {
	// The copies keep the call's whole output from staying in memory.
	f.Text, f.URL, f.Title, f.Hash = strings.Clone(f.Text), strings.Clone(f.URL), strings.Clone(f.Title), strings.Clone(f.Hash)
	f.At, f.Branch, f.Dir = c.At, strings.Clone(f.Branch), strings.Clone(f.Dir)
	f.Remote = strings.Clone(f.Remote)
	switch f.Kind {
	case edits:
		uncertain := f.uncertain || c.Outcome != event.Succeeded // a later command may be the one that failed
		v.addEdit(c, v.file(f.Dir, v.editedName(f.Text)), event.FileChange{Path: f.Text, Whole: f.whole}, uncertain)
		return
	case undoes:
		if v.undone == nil {
			v.undone = map[string]bool{}
		}
		v.undone[v.resolve(f.Dir, f.Text)] = true
		return
	case makesBranch:
		v.branches, v.firstBranch = append(v.branches, cmp.Or(f.Text, c.Branch)), cmp.Or(f.Text, v.firstBranch)
		return
	case deletesBranch:
		v.discards = append(v.discards, event.Discard{Kind: event.DeletedBranch, What: f.Text, At: c.At})
		return
	case removesWorktree:
		v.discards = append(v.discards, event.Discard{Kind: event.RemovedWorktree, What: v.resolve(f.Dir, f.Text), At: c.At})
		return
	case dropsCommits:
		v.discards = append(v.discards, event.Discard{Kind: event.Reset, At: c.At})
	case makesScratch, makesCheckout:
		f.Text = v.resolve(f.Dir, f.Text)
	case event.Commit:
		if f.Branch == "" && f.Dir == v.resolve(c.Dir, "") {
			v.branches = append(v.branches, c.Branch)
		}
		v.branches = append(v.branches, f.Branch)
	case event.Push:
		if f.Text == "" && f.Dir == v.resolve(c.Dir, "") && c.Branch != "HEAD" {
			f.Branch = c.Branch // it can lag, so it serves only if nothing else names the branch
		}
	}
	isOfGit := f.Kind == event.Commit || f.Kind == event.Push
	isInTempDir := isOfGit && v.isTemporary(f.Dir)
	if isWork(f) && !isInTempDir {
		c.Effect.Published = true
	}
	v.findings = append(v.findings, new(*f)) // a copy, or it would keep the call's other findings in memory
}

// Finish puts the evidence into d.
func (v *Collector) Finish(d *event.Digest) {
	history := newHistory(v.Root)
	for _, f := range slices.Backward(v.findings) {
		history.add(f)
	}
	for _, w := range history.work() {
		dependsOnFolder := w.Kind == event.Commit || w.Kind == event.Push || w.Kind == event.Doc
		if dependsOnFolder && v.isTrial(w.Dir, history) {
			d.Temporary.Done = append(d.Temporary.Done, w)
		} else {
			d.Done = append(d.Done, w)
		}
	}
	for _, f := range v.files {
		f.temporary = v.isTemporary(f.path) && !within(f.path, history.checkouts)
	}
	d.Edits = v.edits[:0]
	for _, e := range v.edits {
		if v.files[e.Path].temporary {
			d.Temporary.Edits = append(d.Temporary.Edits, e)
		} else {
			d.Edits = append(d.Edits, e)
		}
	}
	completed, open := v.tasks.finish()
	d.Done, d.OpenTasks = append(d.Done, completed...), open
	for _, dir := range v.ranIn {
		if v.isTrial(dir, history) {
			d.Temporary.RanIn = append(d.Temporary.RanIn, dir)
		} else {
			d.RanIn = append(d.RanIn, dir)
		}
	}
	d.Discards, d.RejectedPushes, d.PRViews, d.Plan.Path = v.discards, v.rejected, history.sightings, v.plan
	d.MadeBranch = v.firstBranch
	slices.Sort(v.branches)
	d.Branches = slices.DeleteFunc(slices.Compact(v.branches), func(b string) bool { return b == "" || b == "HEAD" })
}
