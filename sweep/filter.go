package sweep

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"sweep/resolve"
	"sweep/resolve/git"
	"sweep/sweep/judge"
	"sweep/sweep/schema"
)

// A searchText is the whole, unmasked text that filters look at.
type searchText struct {
	folders                     []string // on this machine: the repositories and worktrees that it works in
	repo, worktree, branch      string
	edited                      []string
	changed                     []string // the files of its branch
	numbers                     []string // of pull requests and issues, as in "#412"
	ask, latest, question, name string
	plan, tasks                 string
	isOfShownSession            bool // of a branch
}

func searchTextOf(it *judge.Case, row schema.Session) searchText {
	h := rowSearchText(row)
	h.ask, h.latest, h.name = it.Digest.First.Text, it.Digest.Latest.Text, it.Name+"\n"+it.Digest.Title
	h.plan += "\n" + it.Digest.Plan.Text
	h.folders, h.edited = []string{it.Checkout.Repo, it.Checkout.Worktree}, nil
	h.numbers = append(h.numbers, strings.TrimPrefix(it.Digest.LinkedPR, "PR "))
	for _, e := range it.Edits {
		h.edited = append(h.edited, e.Path)
		if !slices.Contains(h.folders, e.In.Repo) {
			h.folders = append(h.folders, e.In.Repo)
		}
	}
	return h
}

func rowSearchText(s schema.Session) searchText {
	h := searchText{
		repo: s.Where.Repo, worktree: s.Where.Worktree, branch: s.Where.Branch, edited: s.Edited,
		ask: s.Ask, latest: s.LatestAsk, name: s.Name + "\n" + s.Title,
	}
	h.plan, h.tasks = s.Plan, strings.Join(s.OpenTasks, "\n")
	for _, d := range s.Done {
		if d.Kind == schema.DonePROpened || d.Kind == schema.DonePRMerged || d.Kind == schema.DoneIssue || d.Kind == schema.DoneComment {
			h.numbers = append(h.numbers, strings.TrimPrefix(d.Text, "PR "), d.URL)
		}
	}
	if s.Waiting != nil {
		for _, p := range s.Waiting.Prompts {
			h.question += p.Text + "\n" + strings.Join(p.Options, "\n") + "\n"
		}
	}
	return h
}

func branchSearchText(b schema.Branch) searchText {
	h := searchText{repo: b.Repo, worktree: b.Worktree, branch: b.Branch, changed: b.Files, plan: b.Plan}
	if b.PR.Number != 0 {
		h.numbers = []string{"#" + strconv.Itoa(b.PR.Number), b.PR.URL}
	}
	return h
}

func (h searchText) empty() bool {
	return h.repo+h.worktree+h.branch+h.ask+h.latest == "" && len(h.edited) == 0
}

// A keyword is one thing to look for: a text, a folder, or either.
type keyword struct {
	text   string // folded
	folder git.Checkout
}

type filter struct {
	keep, drop []keyword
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

func (f filter) keywords(values []string) (list []keyword) {
	for _, value := range values {
		for word := range strings.SplitSeq(value, ",") {
			word = strings.TrimSpace(word)
			k := keyword{text: f.normalize(word)}
			isOnlyPath := strings.Trim(k.text, "./~") == ""
			if isOnlyPath || strings.Contains(k.text, "/") {
				k.folder, _ = f.survey.NamedFolder(word)
			}
			if isOnlyPath {
				k.text = ""
			} else if strings.IndexAny(k.text, "~/") == 0 || k.folder.Worktree != "" {
				k.text = strings.TrimSuffix(k.text, "/") + "/" // so that "api/" is not "api-docs/"
			}
			if word != "" {
				list = append(list, k)
			}
		}
	}
	return list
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
func (f filter) find(h searchText, keywords []keyword) schema.Match {
	if len(keywords) == 0 {
		return ""
	}
	if slices.ContainsFunc(keywords, func(k keyword) bool { return f.inFolder(h, k.folder) }) {
		return "repo"
	}
	for _, number := range h.numbers {
		isIt := func(k keyword) bool {
			bare := strings.TrimLeft(strings.TrimPrefix(k.text, "pr"), " #")
			isItsNumber := k.text != "" && strings.EqualFold(strings.TrimPrefix(number, "#"), bare)
			isItsKey := number != "" && k.text == strings.ToLower(number)
			return isItsNumber || isItsKey
		}
		if number != "" && slices.ContainsFunc(keywords, isIt) {
			return "PR or issue"
		}
	}
	for _, field := range []struct {
		match schema.Match
		text  string
	}{
		{"repo", h.repo + "/"}, {"worktree", h.worktree + "/"}, {"branch", h.branch}, {"edited path", strings.Join(h.edited, "\n")},
		{"branch's files", strings.Join(h.changed, "\n")}, {"ask", h.ask}, {"latest ask", h.latest},
		{"plan", h.plan}, {"open task", h.tasks}, {schema.MatchQuestion, h.question}, {schema.MatchName, h.name},
	} {
		text := f.normalize(field.text)
		if slices.ContainsFunc(keywords, func(k keyword) bool { return k.text != "" && strings.Contains(text, k.text) }) {
			return field.match
		}
	}
	return ""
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

// addRowIfMatching adds a row and its gaps to the report if the filters allow it.
func (r *run) addRowIfMatching(row schema.Session, h searchText, gaps []schema.Gap) bool {
	matched, ok := r.filter.match(h)
	lacksAsk := h.ask == "" && len(r.filter.drop) == 0
	mayHaveMatched := h.empty() || lacksAsk // in what could not be read
	if ok || mayHaveMatched {
		r.report.Gaps = append(r.report.Gaps, gaps...)
	}
	switch {
	case ok:
		row.Matched = matched
		r.report.Sessions = append(r.report.Sessions, row)
	case !h.empty() || len(gaps) == 0 || row.State == schema.StateWaiting:
		r.hide(row)
	}
	return ok
}

// addBranchIfMatching adds a branch to the report if the filters allow it.
func (r *run) addBranchIfMatching(b schema.Branch, h searchText) bool {
	_, ok := r.filter.match(h)
	if ok = ok || h.isOfShownSession; ok {
		r.report.Branches = append(r.report.Branches, b)
	} else {
		r.report.Hidden.Branches++
	}
	return ok
}

// keepNext hides the sessions and branches whose next step was not asked for. Their gaps stay.
func (r *run) keepNext() {
	r.report.Sessions = slices.DeleteFunc(r.report.Sessions, func(row schema.Session) bool {
		unwanted := len(r.Next) > 0 && !slices.Contains(r.Next, row.Next)
		if unwanted {
			r.hide(row)
		}
		return unwanted
	})
	before := len(r.report.Branches)
	r.report.Branches = slices.DeleteFunc(r.report.Branches, func(b schema.Branch) bool { return len(r.Next) > 0 && !slices.Contains(r.Next, b.Next) })
	r.report.Hidden.Branches += before - len(r.report.Branches)
}

func (r *run) hide(row schema.Session) {
	r.report.Hidden.Sessions++
	if row.State == schema.StateWaiting {
		r.report.Hidden.Waiting++
	}
}
