package git

import (
	"errors"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"sweep/resolve/host"
)

// A Commit is one commit.
type Commit struct {
	Hash           string
	Parents        []string
	At             time.Time // when it was committed
	AuthorEmail    string    // it is only compared, and never printed
	CommitterEmail string    // likewise
	Subject, Body  string
	Changes        []Change // where they were asked for; those of a merge are against its first parent
}

// FirstParent returns the hash of the commit that this one was made on, or nothing.
func (c Commit) FirstParent() string {
	if len(c.Parents) == 0 {
		return ""
	}
	return c.Parents[0]
}

// A Ref is a branch, local or remote, or the stash.
type Ref struct {
	Name     string // as in refs/heads/main
	Hash     string
	At       time.Time
	Upstream string // of a local branch
	Target   string // of a remote's HEAD
	Subject  string
}

// A History asks git about the commits of one repository.
type History struct {
	git      *Client
	checkout Checkout
}

// History returns the history of a checkout's repository. Its HEAD is that checkout's.
func (g *Client) History(c Checkout) History { return History{g, c} }

var withChanges = slices.Concat(rawFlags, []string{"--diff-merges=first-parent"})

// maxArguments keeps a command line within what Windows takes.
const maxArguments = 400

func fromUnix(seconds string) time.Time {
	n, _ := strconv.ParseInt(seconds, 10, 64) // a time that cannot be parsed becomes 1970
	return time.Unix(n, 0)
}

// Refs lists the branches and the stash.
func (h History) Refs() (refs []Ref, err error) {
	out, err := h.git.runWithoutIndex(h.checkout, "for-each-ref", "--format=%(refname) %(objectname) %(committerdate:unix) %(upstream) %(symref) %(subject)",
		"refs/heads", "refs/remotes", "refs/stash")
	for line := range strings.Lines(out) {
		if f := strings.SplitN(strings.TrimRight(line, "\r\n"), " ", 6); len(f) == 6 {
			refs = append(refs, Ref{Name: f[0], Hash: f[1], At: fromUnix(f[2]), Upstream: f[3], Target: f[4], Subject: f[5]})
		}
	}
	return refs, err
}

// MainHeadRef returns the branch that the HEAD of the main checkout, or of a bare repository, is on. If it is detached, that is no branch's name.
func (h History) MainHeadRef() string {
	name := strings.TrimPrefix(h.git.ReadText(host.Join(h.checkout.commonDir, "HEAD")), "ref: ")
	if strings.HasSuffix(name, reftableHead) { // under reftable
		main := Checkout{Worktree: h.checkout.commonDir, gitDir: h.checkout.commonDir, commonDir: h.checkout.commonDir}
		name, _ = h.git.runWithoutIndex(main, "symbolic-ref", "-q", "HEAD") // it fails when HEAD is detached
	}
	return strings.TrimSpace(name)
}

// Between lists the commits that are ancestors of the tips and of none of the excluded. Among those can be "--remotes" or "--branches".
func (h History) Between(tips, excluded []string) ([]Commit, error) {
	return h.logInBatches(nil, tips, append([]string{"--not"}, excluded...))
}

// Find returns the commits that these refs stand on. One that does not exist is left out.
func (h History) Find(refs []string) ([]Commit, error) {
	return h.logInBatches([]string{"--no-walk", "--ignore-missing"}, refs, nil)
}

// HasFolder reports whether a commit has a folder.
func (h History) HasFolder(commit, folder string) (bool, error) {
	out, err := h.runCached("ls-tree", "-d", "--full-tree", commit, "--", folder)
	return out != "", err
}

// WithChanges returns those of these commits that git has, with their changes. A hash may be abbreviated.
func (h History) WithChanges(hashes []string) ([]Commit, error) {
	return h.logInBatches(append([]string{"--no-walk", "--ignore-missing"}, withChanges...), hashes, nil)
}

// Newest is Between with the changes, for the newest commits only. Each comes before its parents.
func (h History) Newest(limit int, tips, excluded []string) ([]Commit, error) {
	return h.log(slices.Concat(withChanges, []string{"--date-order", "--max-count=" + strconv.Itoa(limit)}, tips, []string{"--not"}, excluded))
}

// LocalSince lists, with their changes to these paths or else to all, the newest commits since a time on a local branch or on these heads.
// A merge has no changes here.
func (h History) LocalSince(limit int, since time.Time, heads, paths []string) ([]Commit, error) {
	flags := []string{"--full-history", "--ignore-missing", "--max-count=" + strconv.Itoa(limit), sinceFlag(since), "--branches"}
	return h.log(slices.Concat(rawFlags, flags, heads), paths...)
}

// AllSince lists the commits that were made since a time on any branch, local or remote.
func (h History) AllSince(since time.Time) ([]Commit, error) {
	return h.log([]string{sinceFlag(since), "--branches", "--remotes"})
}

func sinceFlag(t time.Time) string {
	const earliest = 1e8 // git parses a smaller number as a calendar date
	return "--since=" + strconv.FormatInt(max(t.Unix(), earliest), 10)
}

// MergeBase returns the newest commit that a tip shares with any of the others, or nothing.
func (h History) MergeBase(tip string, others []string) (string, error) {
	return h.mergeBase(tip, others)
}

// CommonBase returns the newest commit that all of these share, or nothing.
func (h History) CommonBase(hashes []string) (base string, err error) {
	base = hashes[0]
	for batch := range slices.Chunk(hashes[1:], maxArguments-1) {
		if base, err = h.mergeBase("--octopus", append([]string{base}, batch...)); base == "" {
			break
		}
	}
	return base, err
}

// mergeBase runs git merge-base with a tip or a flag, and the first maxArguments of the others.
func (h History) mergeBase(first string, others []string) (string, error) {
	out, err := h.git.runWithoutIndex(h.checkout, append([]string{"merge-base", first}, others[:min(len(others), maxArguments)]...)...)
	if _, foundNone := errors.AsType[*exec.ExitError](err); foundNone { // an exit status with nothing on standard error means that there is none
		return "", nil
	}
	return strings.TrimSpace(out), err
}

// Settings are some of a repository's configuration, by their keys.
type Settings map[string][]string

// Last returns the value of a key that counts, or nothing.
func (s Settings) Last(key string) string {
	if len(s[key]) == 0 {
		return ""
	}
	return s[key][len(s[key])-1]
}

// Settings returns those that say who the user is, where a branch is pushed and what is fetched.
func (h History) Settings() (Settings, error) {
	// safetySettings sets the last, so git never fails for finding none.
	const keys = `^(user\.email|remote\..*\.(url|fetch)|remote\.pushdefault|branch\..*\.(remote|pushremote)|core\.fsmonitor)$`
	out, err := h.runCached("config", "-z", "--get-regexp", keys)
	settings := Settings{}
	for entry := range strings.SplitSeq(out, "\x00") {
		key, value, _ := strings.Cut(entry, "\n")
		settings[key] = append(settings[key], value)
	}
	return settings, err
}

func (h History) logInBatches(before, hashes, after []string) (commits []Commit, err error) {
	for batch := range slices.Chunk(hashes, maxArguments) {
		found, err := h.log(slices.Concat(before, batch, after))
		if err != nil {
			return nil, err
		}
		commits = append(commits, found...)
	}
	return commits, nil
}

func (h History) log(args []string, paths ...string) (commits []Commit, err error) {
	command := []string{"log", "-z", "--format=%H %ct %P%x00%s%x00%b%x00%ae %ce", "--no-color", "--encoding=UTF-8"}
	out, err := h.git.runWithoutIndex(h.checkout, slices.Concat(command, args, []string{"--"}, paths)...)
	if err != nil {
		return nil, err
	}
	for fields := strings.Split(out, "\x00"); len(fields) >= 4; {
		head := strings.Fields(fields[0])
		if len(head) < 2 {
			return nil, errors.New("git failed: its answer was not a log")
		}
		c := Commit{Hash: head[0], At: fromUnix(head[1]), Parents: head[2:], Subject: fields[1], Body: fields[2]}
		c.AuthorEmail, c.CommitterEmail, _ = strings.Cut(fields[3], " ")
		c.Changes, fields = readChanges(fields[4:], Range{c.FirstParent(), c.Hash})
		commits = append(commits, c)
	}
	return commits, nil
}

// Unreferenced lists the commits of these tips, and of the worktree's HEAD and own refs, that no branch or tag contains.
func (h History) Unreferenced(tips []string) ([]Commit, error) {
	ownRefs := []string{"--glob=refs/worktree", "--glob=refs/bisect", "--glob=refs/rewritten"}
	return h.logInBatches(append(ownRefs, "--ignore-missing"), append([]string{"HEAD"}, tips...), []string{"--not", "--branches", "--remotes", "--tags"})
}

// runCached runs git, unless the same was asked in this checkout before.
func (h History) runCached(args ...string) (string, error) {
	return h.git.answers.Try(h.checkout.Worktree+"\x00"+strings.Join(args, "\x00"), func() (string, error) {
		return h.git.runWithoutIndex(h.checkout, args...)
	})
}
