package host

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Commit is one commit, with the files that it changed.
type Commit struct {
	Hash          string
	Parents       []string
	At            time.Time // when it was committed
	Subject, Body string
	Files         map[string]string // the blob that each file became, by the file's Key
}

// A History is what a repository holds from some time on. Commits come before their parents.
type History struct {
	Remote  []Commit          // those that are on a remote
	Local   []Commit          // those on no remote
	Head    string            // the hash of the worktree's HEAD
	Tips    map[string]string // the hash of each local branch
	Stashed time.Time         // when the newest stash was made
}

// History reads a repository's commits since a time. Local holds those of HEAD, of
// every branch, and of these hashes, which a rewrite may have left on no branch.
func (h *Host) History(c Checkout, since time.Time, hashes []string) (History, error) {
	history := History{Head: h.status(c).head, Tips: map[string]string{}}
	refs, err := h.askGit(c, "for-each-ref", "--format=%(objectname) %(committerdate:unix) %(refname)", "refs/heads", "refs/stash")
	if err != nil {
		return history, err
	}
	for line := range strings.Lines(refs) {
		var hash, name string
		var seconds int64
		if _, err := fmt.Sscan(line, &hash, &seconds, &name); err == nil && name == "refs/stash" {
			history.Stashed = time.Unix(seconds, 0)
		} else if err == nil {
			history.Tips[strings.TrimPrefix(name, "refs/heads/")] = hash
		}
	}
	if history.Remote, err = h.log(c, since, "--remotes"); err != nil {
		return history, err
	}
	history.Local, err = h.log(c, since, slices.Concat([]string{"HEAD", "--branches"}, hashes, []string{"--not", "--remotes"})...)
	return history, err
}

// log lists commits. It compares only trees, so it runs no diff program and needs no file's content.
func (h *Host) log(c Checkout, since time.Time, revisions ...string) (commits []Commit, err error) {
	out, err := h.askGit(c, slices.Concat([]string{"log", "--format=%x01%H %ct %P%x02%B%x02", "--raw", "-c", "-z", "--root", "--date-order",
		"--no-abbrev", "--no-renames", "--no-ext-diff", "--no-textconv", "--no-color", "--encoding=UTF-8", "--ignore-missing",
		"--since=" + since.UTC().Format(time.RFC3339)}, revisions, []string{"--"})...)
	for entry := range strings.SplitSeq(out, "\x01") {
		parts := strings.SplitN(entry, "\x02", 3)
		head := strings.Fields(parts[0])
		if len(parts) < 3 || len(head) < 2 {
			continue
		}
		seconds, _ := strconv.ParseInt(head[1], 10, 64) // a commit with no time proves nothing
		commit := Commit{Hash: head[0], At: time.Unix(seconds, 0), Parents: head[2:], Files: map[string]string{}}
		commit.Subject, commit.Body, _ = strings.Cut(strings.TrimSpace(parts[1]), "\n")
		// Each file is ":MODES OLD NEW STATUS", a NUL, its name and a NUL.
		pieces := strings.Split(strings.TrimLeft(parts[2], "\x00\n"), "\x00")
		for i := 0; i+1 < len(pieces); i += 2 {
			if change := strings.Fields(pieces[i]); len(change) >= 2 {
				commit.Files[h.Key(pieces[i+1])] = change[len(change)-2]
			}
		}
		commits = append(commits, commit)
	}
	return commits, err
}
