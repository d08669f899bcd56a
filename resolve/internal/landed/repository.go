package landed

import (
	"maps"
	"slices"
	"strings"
	"time"

	"sweep/digest"
	"sweep/resolve/internal/host"
)

// A repository answers questions about a history.
type repository struct {
	host.History
	touching map[string][]*host.Commit // the commits on a remote that change each file
	replaced map[string]bool           // local commits whose work is on a remote in another commit
	claimed  map[string]bool           // commits on a remote that already stand for one of the session's
}

func newRepository(history host.History) *repository {
	r := &repository{History: history, touching: map[string][]*host.Commit{}, replaced: map[string]bool{}, claimed: map[string]bool{}}
	for i := range r.Remote {
		for name := range r.Remote[i].Files {
			r.touching[name] = append(r.touching[name], &r.Remote[i])
		}
	}
	r.findReplaced()
	return r
}

// isAfter reports whether a commit was made at or after a time. Git keeps whole seconds.
func isAfter(c host.Commit, t time.Time) bool { return !c.At.Before(t.Truncate(time.Second)) }

// isSameCommit reports whether a commit may be one that a transcript shows, or a rewrite of it.
func isSameCommit(w digest.Work, c host.Commit) bool {
	switch {
	case w.Kind != digest.Commit:
		return false
	case w.Hash != "" && strings.HasPrefix(c.Hash, w.Hash):
		return true
	case w.Text == "":
		return c.At.Sub(w.At).Abs() < clockSlack
	}
	return w.Text == c.Subject && isAfter(c, w.At.Add(-clockSlack))
}

// squashes reports whether a commit's message is that of a squash merge of one with this subject.
func squashes(c host.Commit, subject string) bool {
	return subject != "" && (strings.HasPrefix(c.Subject, subject+" (#") || strings.Contains(c.Body+"\n", "* "+subject+"\n"))
}

// findReplaced marks the local commits that an amend, a rebase or a squash has put on a remote.
// A commit is replaced by a later one with its subject, or if each file that it changed reached a
// remote as it or a descendant left it.
func (r *repository) findReplaced() {
	settled := map[string]map[string]bool{} // for each commit, the files that a descendant put on a remote
	kept := r.ancestry(append(slices.Collect(maps.Values(r.Tips)), r.Head))
	for _, c := range r.Local {
		files := settled[c.Hash]
		if files == nil {
			files = map[string]bool{}
		}
		hasSubject := slices.ContainsFunc(r.Remote, func(other host.Commit) bool {
			// In one second, only a commit that no branch holds any more can be the older one.
			isLater := other.At.After(c.At) || other.At.Equal(c.At) && !kept[c.Hash]
			return isLater && (other.Subject == c.Subject || squashes(other, c.Subject))
		})
		hasContent := len(c.Files) > 0 || len(c.Parents) > 1 // a clean merge adds nothing of its own
		for name, blob := range c.Files {
			files[name] = files[name] || hasSubject || slices.ContainsFunc(r.touching[name], func(other *host.Commit) bool {
				return other.Files[name] == blob && isAfter(*other, c.At)
			})
			hasContent = hasContent && files[name]
		}
		isMergeOnHead := len(c.Files) == 0 && c.Hash == r.Head && len(files) == 0
		r.replaced[c.Hash] = hasSubject || hasContent && !isMergeOnHead
		if len(c.Parents) > 0 && settled[c.Parents[0]] == nil {
			settled[c.Parents[0]] = files
		}
	}
}

// ancestry returns these commits and their ancestors, as far as they are local.
func (r *repository) ancestry(tips []string) map[string]bool {
	reached := map[string]bool{}
	for _, tip := range tips {
		reached[tip] = true
	}
	for _, c := range r.Local {
		for _, parent := range c.Parents {
			reached[parent] = reached[parent] || reached[c.Hash]
		}
	}
	return reached
}

// holds reports whether a commit on a remote changed a file after it was edited. A pattern stands for all in its folder.
func (r *repository) holds(name string, isPattern bool, edited time.Time) bool {
	isLater := func(c *host.Commit) bool { return isAfter(*c, edited) }
	if !isPattern {
		return slices.ContainsFunc(r.touching[name], isLater)
	}
	folder := name[:strings.LastIndex(name[:strings.IndexAny(name+"*", "*?{$")], "/")+1]
	for file, commits := range r.touching {
		if strings.HasPrefix(file, folder) && slices.ContainsFunc(commits, isLater) {
			return true
		}
	}
	return false
}

// hasHash reports whether the very commit is on a remote, or was replaced by one that is.
func (r *repository) hasHash(w digest.Work) bool {
	hasIt := func(c host.Commit) bool { return w.Hash != "" && strings.HasPrefix(c.Hash, w.Hash) }
	if i := slices.IndexFunc(r.Remote, hasIt); i >= 0 {
		r.claimed[r.Remote[i].Hash] = true
		return true
	}
	return slices.ContainsFunc(r.Local, func(c host.Commit) bool { return hasIt(c) && r.replaced[c.Hash] })
}

// hasSubject is hasHash for a commit whose hash was not printed, or that git has since forgotten.
func (r *repository) hasSubject(w digest.Work) bool {
	if w.Hash != "" && slices.ContainsFunc(r.Local, func(c host.Commit) bool { return strings.HasPrefix(c.Hash, w.Hash) }) {
		return false
	}
	for _, c := range r.Remote {
		switch {
		case isSameCommit(w, c) && !r.claimed[c.Hash]:
			r.claimed[c.Hash] = true
			return true
		case squashes(c, w.Text) && isAfter(c, w.At):
			return true
		}
	}
	return slices.ContainsFunc(r.Local, func(c host.Commit) bool { return isSameCommit(w, c) && r.replaced[c.Hash] })
}

// believePushes moves to the remote the commits that the transcript shows pushed,
// for a clone that keeps no remote-tracking ref of their branch.
func believePushes(history *host.History, pushes, done []digest.Work) {
	r := &repository{History: *history}
	pushed := map[string]bool{}
	for _, push := range pushes {
		onBranch := r.ancestry([]string{history.Tips[push.Text]})
		for _, c := range history.Local {
			madeBefore := slices.ContainsFunc(done, func(w digest.Work) bool {
				isIt := w.Hash != "" && strings.HasPrefix(c.Hash, w.Hash) || w.Hash == "" && isSameCommit(w, c)
				return isIt && !w.At.After(push.At) && (onBranch[c.Hash] || w.Branch == push.Text)
			})
			pushed[c.Hash] = pushed[c.Hash] || madeBefore || onBranch[c.Hash] && !c.At.After(push.At)
		}
	}
	var local []host.Commit
	for _, c := range history.Local {
		if pushed[c.Hash] {
			history.Remote = append(history.Remote, c)
		} else {
			local = append(local, c)
		}
	}
	history.Local = local
}
