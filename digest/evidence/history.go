package evidence

import (
	"cmp"
	"slices"
	"strings"

	"sweep/digest/event"
	"sweep/digest/field"
)

// A history replays findings from the oldest on, so that later ones can replace or overrule earlier ones.
type history struct {
	root      string
	entries   []*finding // a replaced one has no Kind
	commits   []*finding // those that still stand
	takenBack int        // how many of them a reset has left for the next commit to replace
	byKey     map[workKey]*finding
	titles    map[workKey]string // of pull requests
	opened    []event.Work       // pull requests
	lastPush  string             // the branch
	scratch   []string           // repositories that the session made with "git init"
	sightings []event.PRView
	checkouts []string // worktrees and clones that it made
}

// A workKey is what makes two findings the same work.
type workKey struct {
	kind     event.WorkKind
	text, id string
}

func newHistory(root string) *history {
	return &history{root: root, byKey: map[workKey]*finding{}, titles: map[workKey]string{}}
}

// isWork reports whether a finding is something to report as done.
func isWork(f *finding) bool {
	switch f.Kind {
	case "", dropsCommits, makesScratch, makesCheckout, showsPR:
		return false
	}
	return f.state != stateScheduled && f.state != stateUnmerged && f.state != stateClosed
}

func (h *history) add(f *finding) {
	switch f.Kind {
	case makesScratch:
		if f.Text != h.root {
			h.scratch = append(h.scratch, f.Text)
		}
	case makesCheckout:
		if !strings.HasPrefix(f.Text, "$") { // not a trial in a folder from mktemp
			h.checkouts = append(h.checkouts, f.Text)
		}
	case dropsCommits:
		h.takenBack += f.count
	case event.Commit:
		h.addCommit(f)
	case event.Push:
		if last := len(h.commits) - 1; f.Text == "" && last >= 0 && h.commits[last].Dir == f.Dir {
			f.Text = h.commits[last].Branch
		}
		f.Text = cmp.Or(f.Text, f.Branch)
		if !within(f.Dir, h.scratch) { // what can be pushed from is a real checkout
			h.checkouts = append(h.checkouts, f.Dir)
		}
		h.lastPush = f.Text
		h.replace(f, "")
	case event.PROpened, event.PRMerged, showsPR:
		h.addPR(f)
	case event.Issue, event.Comment:
		isNumberedIssue := f.Kind == event.Issue && f.Text != ""
		if f.URL == "" && !isNumberedIssue { // nothing says that it is a repeat
			h.entries = append(h.entries, f)
			return
		}
		h.replace(f, f.URL)
	default:
		h.replace(f, "")
	}
}

// replace adds a finding in place of any earlier one with the same kind, text and id.
func (h *history) replace(f *finding, id string) {
	key := workKey{f.Kind, f.Text, id}
	if old := h.byKey[key]; old != nil {
		old.Kind = ""
	}
	h.byKey[key], h.entries = f, append(h.entries, f)
}

// dropLastCommit takes back the newest commit, if it was made in or near dir, and returns its subject.
func (h *history) dropLastCommit(dir string) string {
	for i, c := range slices.Backward(h.commits) {
		if c.Kind != "" && (within(c.Dir, []string{dir}) || within(dir, []string{c.Dir})) {
			c.Kind, h.commits = "", slices.Delete(h.commits, i, i+1)
			return c.Text
		}
	}
	return ""
}

func (h *history) addCommit(f *finding) {
	for range min(h.takenBack, len(h.commits)) {
		h.dropLastCommit(f.Dir)
	}
	h.takenBack = 0
	f.IsMerge = f.IsMerge || event.IsMergeSubject(f.Text)
	if field.HasAnyPrefix(f.Text, "fixup! ", "squash! ", "amend! ") {
		_, target, _ := strings.Cut(f.Text, "! ")
		mendsAnUnnamed := target == "" && len(h.commits) > 0
		if mendsAnUnnamed || h.byKey[workKey{kind: event.Commit, text: target}] != nil {
			return
		}
		f.Text, f.Hash = target, "" // of a commit from before the session
	}
	if f.amends {
		amended := h.dropLastCommit(f.Dir)
		f.Text = cmp.Or(f.Text, amended)
	}
	key := workKey{kind: event.Commit, text: f.Text}
	if old := h.byKey[key]; old != nil {
		isRewrite := f.rewrites && f.Text != ""
		isRepeat := f.Hash != "" && f.Hash == old.Hash
		if isRewrite || isRepeat {
			old.Kind = ""
		}
	}
	h.byKey[key], h.entries, h.commits = f, append(h.entries, f), append(h.commits, f)
}

func (h *history) addPR(f *finding) {
	if f.Kind == event.PROpened {
		f.Branch = cmp.Or(f.Branch, h.lastPush)
		h.opened = append(h.opened, f.Work)
	} else if pr, isKnown := h.openedAs(f); isKnown {
		f.Text, f.URL, f.Repo = pr.Text, cmp.Or(f.URL, pr.URL), pr.Repo
	}
	f.Text = cmp.Or(f.Text, "a PR")
	if f.Title != "" && f.Text != "a PR" {
		h.titles[keyOfPR(f)] = f.Title
	}
	merge := h.byKey[keyOfPR(f)]
	switch {
	case f.Kind == event.PROpened:
		h.replace(f, f.URL)
	case f.Kind == showsPR:
		statuses := map[prState]event.PRStatus{stateUnmerged: event.IsOpen, stateMerged: event.IsMerged, stateClosed: event.IsClosed}
		if status := statuses[f.state]; status != 0 || f.Title+f.Base != "" {
			h.sightings = append(h.sightings, event.PRView{Work: f.Work, Status: status})
		}
		if merge != nil && merge.state != stateMerged && f.state != stateUnknown {
			merge.state = f.state
		}
	case merge == nil || !isWork(merge) || isWork(f):
		h.replace(f, keyOfPR(f).id)
	}
}

// openedAs returns the pull request of the session's own that a call means. With no number, gh means the branch's own.
func (h *history) openedAs(f *finding) (pr event.Work, isKnown bool) {
	for _, opened := range slices.Backward(h.opened) {
		isNamed := cmp.Or(f.Text, opened.Text) == opened.Text && (f.Repo == "" || f.Repo == repoOf(opened))
		if isNamed && f.Dir == opened.Dir {
			return opened, true
		}
		if isNamed && !isKnown && (f.Repo != "" || f.Text == "" || within(f.Dir, []string{opened.Dir}) || within(opened.Dir, []string{f.Dir})) {
			pr, isKnown = opened, true
		}
	}
	return pr, isKnown
}

func repoOf(pr event.Work) string { return cmp.Or(pr.Repo, event.RepoOfLink(pr.URL)) }

// keyOfPR is the key that the merge of a finding's pull request has.
func keyOfPR(f *finding) workKey { return workKey{event.PRMerged, f.Text, repoOf(f.Work)} }

// work returns what stands in the end, oldest first.
func (h *history) work() (done []event.Work) {
	for _, f := range h.entries {
		if f.Kind == event.PROpened || f.Kind == event.PRMerged {
			f.Title = cmp.Or(f.Title, h.titles[keyOfPR(f)])
		}
		if isWork(f) {
			done = append(done, f.Work)
		}
	}
	return done
}
