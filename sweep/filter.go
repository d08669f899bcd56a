package sweep

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"sweep/resolve"
	"sweep/resolve/git"
	"sweep/resolve/host"
	"sweep/sweep/judge"
	"sweep/sweep/schema"
)

// A keyword is one thing to look for: a text, a path, or either.
type keyword struct {
	typed    string
	text     string       // folded; empty if only the path counts
	checkout git.Checkout // of the path; or a folder outside git
	within   string       // the file or subfolder of that repository; empty for all of it
	isAstray bool         // it is written as a path, lies in no repository, and has matched nothing so far
}

// isIn reports whether a file is the keyword's own, or lies in its subfolder.
func (k *keyword) isIn(f filter, file repoFile) bool {
	name := f.normalize(file.name) + "/"
	return k.within != "" && k.isOf(file.repo) && strings.HasPrefix(name, k.within+"/")
}

func (k *keyword) isOf(repo string) bool {
	return repo != "" && (repo == k.checkout.Repo || repo == k.checkout.Name())
}

type filter struct {
	keep, drop []*keyword
	homes      []string
	survey     *resolve.Survey
}

func newFilter(keep, drop []string, survey *resolve.Survey) filter {
	f := filter{homes: survey.Homes(), survey: survey}
	f.keep, f.drop = f.keywords(keep), f.keywords(drop)
	return f
}

// normalize gives a text the form in which it is compared. The home folder is "~", or a user's name would match everything.
func (f filter) normalize(text string) string {
	return strings.ToLower(norm.NFC.String(strings.ReplaceAll(shortenHome(text, f.homes...), `\`, "/")))
}

func (f filter) keywords(values []string) (list []*keyword) {
	for _, value := range values {
		for word := range strings.SplitSeq(value, ",") {
			if word = strings.TrimSpace(word); word != "" {
				list = append(list, f.keyword(word))
			}
		}
	}
	return list
}

// keyword reads a word. One with a slash may be a path. If there is no such file, it may also be a text, such as a branch's name.
func (f filter) keyword(word string) *keyword {
	k := &keyword{typed: word, text: f.normalize(word)}
	isOnlyDots := strings.Trim(k.text, "./~") == ""
	if !isOnlyDots && !strings.Contains(k.text, "/") {
		return k
	}
	named := f.survey.Named(word)
	k.checkout = named.Checkout
	if isHere := strings.TrimSuffix(k.text, "/") == "."; !isHere && named.Checkout.OnDisk() {
		k.within = f.normalize(named.Within)
	}
	isRooted := strings.IndexAny(k.text, "~/") == 0 || host.IsAbs(word)
	k.isAstray = !named.Checkout.OnDisk() && (isRooted || strings.HasPrefix(k.text, "./") || strings.HasPrefix(k.text, "../"))
	switch {
	case isOnlyDots, named.Exists && k.within != "":
		k.text = ""
	case named.Exists && named.Checkout.Worktree == "": // a file outside git
		k.text = f.normalize(f.survey.Expand(word))
	case isRooted, named.Exists:
		k.text = strings.TrimSuffix(k.text, "/") + "/" // so that "api/" is not "api-docs/"
	}
	return k
}

// gaps tell of the keywords to keep that cannot have worked as they were meant.
func (f filter) gaps() (gaps []schema.Gap) {
	for _, k := range f.keep {
		if strings.Contains(k.typed, "*") {
			gaps = append(gaps, schema.Gap{Why: "--filter " + k.typed + " has a wildcard, which is taken literally; give a word, a file or a folder"})
		} else if k.isAstray {
			gaps = append(gaps, schema.Gap{Why: "--filter " + k.typed + " lies in no git repository, and matches no session or branch"})
		}
	}
	return gaps
}

// match reports whether a session is to be shown, and what a keyword to keep matched.
func (f filter) match(h searchText) (schema.Match, bool) {
	if m := f.find(h, f.drop); m != "" && m != schema.MatchName && m != schema.MatchQuestion {
		return "", false
	}
	m := f.find(h, f.keep)
	return m, m != "" || len(f.keep) == 0
}

// find returns the strongest match of any of the keywords, or nothing.
func (f filter) find(h searchText, keywords []*keyword) (strongest schema.Match) {
	if len(keywords) == 0 {
		return ""
	}
	var changed []string
	for _, file := range h.changed {
		changed = append(changed, file.name)
	}
	inPath := func(files ...repoFile) func(*keyword) bool {
		return func(k *keyword) bool {
			return slices.ContainsFunc(files, func(file repoFile) bool { return k.isIn(f, file) })
		}
	}
	// A session of the same repository that is yet to change a file can only name it.
	namesPath := func(text string) func(*keyword) bool {
		return func(k *keyword) bool {
			name := path.Base(k.within)
			if !strings.Contains(name, ".") {
				name += "/"
			}
			return k.within != "" && k.isOf(h.dir.repo) && strings.Contains(f.normalize(text), name)
		}
	}
	for _, field := range []struct {
		match  schema.Match
		text   string
		orElse func(*keyword) bool
	}{
		{"repo", "", func(k *keyword) bool { return k.within == "" && f.inFolder(h, k.checkout) }},
		{"PR or issue", "", func(k *keyword) bool { return slices.ContainsFunc(h.numbers, k.isNumber) }},
		{"repo", h.repo + "/", nil},
		{"worktree", h.worktree + "/", nil},
		{"branch", h.branch, func(k *keyword) bool { return k.typed == h.branch }},
		{schema.MatchEditedPath, strings.Join(h.editedPaths, "\n"), inPath(h.edited...)},
		{schema.MatchBranchFiles, strings.Join(changed, "\n"), inPath(h.changed...)},
		{"folder", "", inPath(h.dir)},
		{"ask", h.ask, namesPath(h.ask)},
		{"latest ask", h.latest, namesPath(h.latest)},
		{"plan", h.plan, namesPath(h.plan)},
		{"open task", h.tasks, namesPath(h.tasks)},
		{schema.MatchQuestion, h.question, nil},
		{schema.MatchName, h.name, nil},
	} {
		text := f.normalize(field.text)
		for _, k := range keywords {
			if k.text != "" && strings.Contains(text, k.text) || field.orElse != nil && field.orElse(k) {
				k.isAstray, strongest = false, cmp.Or(strongest, field.match)
			}
		}
	}
	return strongest
}

// isNumber reports whether a keyword is the number of a pull request or an issue, as in "#412", or its address.
func (k *keyword) isNumber(number string) bool {
	bare := strings.TrimLeft(strings.TrimPrefix(k.text, "pr"), " #")
	return number != "" && k.text != "" && (strings.EqualFold(strings.TrimPrefix(number, "#"), bare) || k.text == strings.ToLower(number))
}

// matchedFiles names the files by which a session or a branch matched, if it was by files.
func (f filter) matchedFiles(h searchText, match schema.Match) (names []string) {
	if match != schema.MatchEditedPath && match != schema.MatchBranchFiles {
		return nil
	}
	for _, file := range slices.Concat(h.edited, h.changed) {
		if slices.ContainsFunc(f.keep, func(k *keyword) bool {
			return k.isIn(f, file) || k.text != "" && strings.Contains(f.normalize(file.name), k.text)
		}) {
			names = append(names, file.name)
		}
	}
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	return names[:min(len(names), judge.MaxFiles)]
}

// isAbout reports whether the filters allow a repository, or a path within it.
func (f filter) isAbout(c git.Checkout) bool {
	_, matches := f.match(searchText{folders: []string{c.Repo}, repo: c.Name()})
	return matches || slices.ContainsFunc(f.keep, func(k *keyword) bool { return k.isOf(c.Repo) })
}

// inFolder reports whether a session works in a folder's repository or, if that is none, below the folder.
func (f filter) inFolder(h searchText, folder git.Checkout) bool {
	if h.folders == nil { // another host's, whose paths mean nothing here
		return folder.OnDisk() && h.repo == folder.Name()
	}
	folder.Worktree = cmp.Or(folder.Repo, folder.Worktree)
	return slices.ContainsFunc(h.folders, func(dir string) bool {
		_, within := f.survey.Rel(folder.Worktree, f.survey.RealPath(dir)+"/x")
		return dir != "" && within
	})
}

// namesBranch reports whether a keyword to keep is a part of a branch's name.
func (f filter) namesBranch(name string) bool {
	return slices.ContainsFunc(f.keep, func(k *keyword) bool {
		return k.typed == name || k.text != "" && strings.Contains(f.normalize(name), k.text)
	})
}
