package work

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"sweep/resolve/git"
)

// A CodeHost is what a repository's remotes and history tell of its pull requests. The zero value tells nothing.
type CodeHost struct {
	Names    []string // of the repositories that its remotes lead to, without their owners
	Defaults []string // the names of its default branches
	IsFork   bool     // it has a remote called upstream
	// These describe the code host's own squash and merge commits, by the numbers of their pull requests.
	MergedIntoDefault, MergedElsewhere map[int]Merge

	linkStart string // a pull request's address, up to its number
}

// IsDefault reports whether a branch is a default one. Where git did not say, it goes by the usual names.
func (h CodeHost) IsDefault(branch string) bool {
	return slices.Contains(h.Defaults, branch) || len(h.Defaults) == 0 && slices.Contains(usualDefaults, branch)
}

// Link returns the address of a pull request, or nothing if its number is unknown, or the remote is on no host whose addresses are known.
func (h CodeHost) Link(number int) string {
	if h.linkStart == "" || number == 0 {
		return ""
	}
	return h.linkStart + strconv.Itoa(number)
}

// CodeHost reads what a checkout's repository tells of its pull requests.
func (r *Repositories) CodeHost(c git.Checkout) (h CodeHost) {
	repo := r.repositoryOf(c)
	if repo == nil {
		return h
	}
	_ = repo.use(func() { // the list of branches reports a failure
		h = CodeHost{Defaults: repo.defaultNames, MergedIntoDefault: map[int]Merge{}, MergedElsewhere: map[int]Merge{}}
		settings := ask(repo, repo.history.Settings)
		for key := range settings {
			if strings.HasPrefix(key, "remote.") && strings.HasSuffix(key, ".url") {
				h.Names = append(h.Names, strings.TrimSuffix(path.Base(strings.ReplaceAll(settings.Last(key), ":", "/")), ".git"))
			}
		}
		h.IsFork = settings.Last("remote.upstream.url") != ""
		h.linkStart = linkStart(cmp.Or(settings.Last("remote.upstream.url"), settings.Last("remote.origin.url"))) // a fork's go to its upstream
		for _, commit := range repo.allCommits() {
			if number := describeMerge(&commit).PR; number != 0 && isByCodeHost(commit) {
				if i := slices.IndexFunc(repo.arrivals(), func(a *arrivals) bool { return a.isAncestor(commit.Hash) }); i >= 0 {
					h.MergedIntoDefault[number] = Merge{At: commit.At, Title: describeMerge(&commit).Title, RevertedBy: repo.arrivals()[i].revertOf(&commit)}
				} else if !slices.ContainsFunc(repo.refsAt[commit.Hash], isMergeQueue) {
					h.MergedElsewhere[number] = Merge{At: commit.At}
				}
			}
		}
	})
	return h
}

// isMergeQueue reports whether a branch is one on which GitHub only tries a merge.
func isMergeQueue(ref git.Ref) bool { return strings.HasPrefix(branchOf(ref), "gh-readonly-queue/") }

// isByCodeHost reports whether GitHub or GitLab made a commit. A number in the subject of any other is mostly an issue's.
func isByCodeHost(c git.Commit) bool {
	return c.CommitterEmail == "noreply@github.com" || len(c.Parents) > 1 && mergeRequest().MatchString(c.Body)
}

// linkStart makes the start of a pull request's address from a remote's. It leaves out the user and the password.
func linkStart(remote string) string {
	if host, repository, isSCPStyle := strings.Cut(remote, ":"); isSCPStyle && !strings.HasPrefix(repository, "//") {
		remote = "ssh://" + host + "/" + strings.TrimPrefix(repository, "/")
	}
	u, err := url.Parse(remote)
	if err != nil {
		return ""
	}
	host, repository := u.Hostname(), strings.TrimSuffix(strings.TrimSuffix(u.Path, "/"), ".git")
	if u.Scheme == "https" {
		host = u.Host
	}
	switch {
	case strings.HasPrefix(host, "github.com"), host == "ssh.github.com": // people have ssh aliases such as github.com-work
		return "https://github.com" + repository + "/pull/"
	case strings.HasPrefix(host, "github."):
		return "https://" + host + repository + "/pull/"
	case strings.HasPrefix(host, "gitlab."):
		return "https://" + host + repository + "/-/merge_requests/"
	}
	return ""
}
