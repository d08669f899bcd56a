package git

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strconv"
	"strings"

	"sweep/resolve/host"
)

// An UnsavedCounts is what git says of a checkout.
type UnsavedCounts struct {
	Uncommitted, Unpushed int
	Branch                string
	Failure               string // why the counts are unknown
}

// A Status is the state of a worktree.
type Status struct {
	Head, Branch string // empty before the first commit, and when detached
	Dirty        []DirtyFile
	NoWork       []string // untracked, and no uncommitted work: bookkeeping, nested worktrees, links to shared dependencies
	Unfinished   string   // the operation that is in progress, in a sentence
	upToDate     bool     // its upstream is a remote's, and reaches HEAD
}

// A DirtyFile is one that differs from HEAD, or is untracked. The name of an untracked repository ends in "/".
type DirtyFile struct {
	Name                       string
	Untracked, Staged, Deleted bool
}

// Status reads a worktree's state, once.
func (g *Client) Status(c Checkout) (Status, error) {
	if !c.OnDisk() {
		return Status{}, errors.New("its folder is not a git checkout")
	}
	return g.statuses.Try(c.Worktree, func() (Status, error) {
		status, err := g.statusOfEachFile(c)
		status.setAside(func(name string) bool { return g.isNoWork(c, name) })
		return status, err
	})
}

// statusOfEachFile names the files of an untracked folder one by one, for they may be only litter, or another session's.
func (g *Client) statusOfEachFile(c Checkout) (Status, error) {
	if g.hasSparseIndex(c) {
		status, statusErr := g.readStatus(c, "-uno")
		untracked, err := g.filesOutsideIndex(c)
		for _, name := range untracked {
			status.Dirty = append(status.Dirty, DirtyFile{Name: name, Untracked: true})
		}
		return status, cmp.Or(statusErr, err)
	}
	status, err := g.readStatus(c, "-unormal")
	isFolder := func(f DirtyFile) bool { return strings.HasSuffix(f.Name, "/") && !g.isNestedWorktree(c, f.Name) }
	if err == nil && slices.ContainsFunc(status.Dirty, isFolder) {
		return g.readStatus(c, "-uall")
	}
	return status, err
}

// setAside moves the untracked files that are no work from Dirty to NoWork.
func (s *Status) setAside(isNoWork func(name string) bool) {
	s.Dirty = slices.DeleteFunc(s.Dirty, func(f DirtyFile) bool {
		if !f.Untracked || !isNoWork(f.Name) {
			return false
		}
		s.NoWork = append(s.NoWork, f.Name)
		return true
	})
}

// A submodule's own files are left to its own status, which runs under its own guards.
var statusArgs = []string{"status", "--porcelain=v2", "--ignore-submodules=dirty", "--no-renames"}

func (g *Client) readStatus(c Checkout, untracked string) (s Status, err error) {
	out, err := g.runWithIndex(c, slices.Concat(statusArgs, []string{"--branch", untracked})...)
	if err != nil {
		return s, err
	}
	headers := map[string]string{}
	for line := range strings.Lines(out) {
		line = strings.TrimRight(line, "\r\n")
		if header, ok := strings.CutPrefix(line, "# "); ok {
			name, value, _ := strings.Cut(header, " ")
			headers[name] = value
		} else if line != "" {
			s.Dirty = append(s.Dirty, dirtyFile(line))
		}
	}
	if headers["branch.oid"] == "" {
		return s, errors.New("git failed: its answer was not a status")
	}
	s.Head, s.Branch = strings.TrimPrefix(headers["branch.oid"], "(initial)"), strings.TrimPrefix(headers["branch.head"], "(detached)")
	remote, _, _ := strings.Cut(headers["branch.upstream"], "/") // an upstream can also be a local branch
	s.upToDate = strings.HasPrefix(headers["branch.ab"], "+0 ") && g.Exists(host.Join(c.commonDir, "refs", "remotes", remote))
	s.Unfinished, err = g.unfinished(c)
	return s, err
}

// dirtyFile reads an entry of a status.
func dirtyFile(entry string) DirtyFile {
	fields := strings.SplitN(entry, " ", cmp.Or(map[byte]int{'1': 9, 'u': 11}[entry[0]], 2))
	f := DirtyFile{Name: fields[len(fields)-1], Untracked: entry[0] == '?'}
	if unquoted, err := strconv.Unquote(f.Name); err == nil && f.Name[0] == '"' {
		f.Name = unquoted
	}
	if len(fields) > 2 { // the second says what happened in the index, and in the worktree
		f.Staged, f.Deleted = !strings.HasPrefix(fields[1], "."), strings.Contains(fields[1], "D")
	}
	return f
}

// unfinished names the operation that is in progress in a worktree, which a status does not show.
func (g *Client) unfinished(c Checkout) (string, error) {
	const picking = "a cherry-pick or revert is in progress"
	paths, err := g.ReadDir(c.gitDir)
	hasReftable := false
	for _, file := range paths {
		switch path.Base(file) {
		case "rebase-merge", "rebase-apply":
			return "a rebase is in progress", nil
		case "MERGE_HEAD":
			return "a merge is in progress", nil
		case "CHERRY_PICK_HEAD", "REVERT_HEAD", "sequencer":
			return picking, nil
		case "BISECT_LOG":
			return "a bisect is in progress", nil
		case "reftable":
			hasReftable = true
		}
	}
	if !hasReftable {
		return "", err
	}
	picked, err := g.runWithoutIndex(c, "rev-list", "--no-walk", "--ignore-missing", "CHERRY_PICK_HEAD", "REVERT_HEAD", "--") // there they are refs
	if strings.TrimSpace(picked) != "" {
		return picking, nil
	}
	return "", err
}

// Ignored lists the files and folders of a worktree that git ignores. A folder's name ends in "/".
func (g *Client) Ignored(c Checkout) (names []string, err error) {
	if g.hasSparseIndex(c) {
		return g.filesOutsideIndex(c, "--ignored", "--directory")
	}
	answer, err := g.answers.Try("ignored "+c.Worktree, func() (string, error) {
		return g.runWithIndex(c, slices.Concat(statusArgs, []string{"-z", "-unormal", "--ignored=matching"})...)
	})
	for entry := range strings.SplitSeq(answer, "\x00") {
		if name, ok := strings.CutPrefix(entry, "! "); ok {
			names = append(names, name)
		}
	}
	return names, err
}

// CountUnsaved counts a checkout's uncommitted files, and the commits of HEAD that no remote reaches.
func (g *Client) CountUnsaved(c Checkout) UnsavedCounts {
	s, err := g.Status(c)
	if err != nil {
		return UnsavedCounts{Failure: err.Error()}
	}
	found := UnsavedCounts{Uncommitted: len(s.Dirty), Branch: s.Branch}
	if s.Head != "" && !s.upToDate {
		if found.Unpushed, err = g.countUnpushed(c, s.Head); err != nil {
			found.Failure = err.Error()
		}
	}
	return found
}

// countUnpushed also counts for a branch with no upstream.
func (g *Client) countUnpushed(c Checkout, revision string) (int, error) {
	answer, err := g.answers.Try(c.commonDir+" "+revision, func() (string, error) {
		return g.runWithoutIndex(c, "rev-list", "--count", "--ignore-missing", revision, "--not", "--remotes", "--")
	})
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(strings.TrimSpace(answer))
}
