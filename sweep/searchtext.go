package sweep

import (
	"slices"
	"strconv"
	"strings"

	"sweep/sweep/judge"
	"sweep/sweep/schema"
)

// A searchText is the whole, unmasked text that filters look at.
type searchText struct {
	folders                     []string // on this machine: the repositories and worktrees that it works in
	repo, worktree, branch      string
	editedPaths                 []string
	edited                      []repoFile // the same files
	changed                     []repoFile // those of its branch
	dir                         repoFile   // the folder that it runs in, which ends in a slash
	numbers                     []string   // of pull requests and issues, as in "#412"
	ask, latest, question, name string
	plan, tasks                 string
	isOfShownSession            bool // of a branch
}

func searchTextOf(it *judge.Case, row schema.Session) searchText {
	h := rowSearchText(row)
	h.ask, h.latest, h.name = it.Digest.First.Text, it.Digest.Latest.Text, it.Name+"\n"+it.Digest.Title
	h.plan += "\n" + it.Digest.Plan.Text
	h.folders, h.edited, h.editedPaths = []string{it.Checkout.Repo, it.Checkout.Worktree}, nil, nil
	h.dir = repoFile{it.Checkout.Repo, it.Subfolder + "/"}
	h.numbers = append(h.numbers, strings.TrimPrefix(it.Digest.LinkedPR, "PR "))
	for _, e := range it.Edits {
		h.editedPaths, h.edited = append(h.editedPaths, e.Path), append(h.edited, repoFile{e.In.Repo, e.Name})
		if !slices.Contains(h.folders, e.In.Repo) {
			h.folders = append(h.folders, e.In.Repo)
		}
	}
	return h
}

func rowSearchText(s schema.Session) searchText {
	h := searchText{
		repo: s.Where.Repo, worktree: s.Where.Worktree, branch: s.Where.Branch, dir: repoFile{repo: s.Where.Repo},
		editedPaths: s.Edited, edited: filesIn(s.Where.Repo, s.Edited),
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
	h := searchText{repo: b.Repo, worktree: b.Worktree, branch: b.Branch, changed: filesIn(b.Repo, b.Files), plan: b.Plan}
	if b.PR.Number != 0 {
		h.numbers = []string{"#" + strconv.Itoa(b.PR.Number), b.PR.URL}
	}
	return h
}

func (h searchText) empty() bool {
	return h.repo+h.worktree+h.branch+h.ask+h.latest == "" && len(h.edited) == 0
}

// A repoFile is a file of a repository, in any of its worktrees.
type repoFile struct {
	repo string // its main folder or, for another host's, its name
	name string
}

func filesIn(repo string, names []string) (files []repoFile) {
	for _, name := range names {
		files = append(files, repoFile{repo, name})
	}
	return files
}
