package host

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strconv"
	"strings"
)

// An Inspection is what git says of a checkout.
type Inspection struct {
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

type gitStatus struct {
	Status
	err error
}

// Status reads a worktree's state, once.
func (h *Host) Status(c Checkout) (Status, error) {
	if !c.Real() {
		return Status{}, errors.New("its folder is not a git checkout")
	}
	answer := h.git.statuses.get(c.Worktree, func() gitStatus {
		status, err := h.statusOfEachFile(c)
		status.setAside(func(name string) bool { return h.isNoWork(c, name) })
		return gitStatus{status, err}
	})
	return answer.Status, answer.err
}

// statusOfEachFile names the files of an untracked folder one by one, for they may be only litter, or another session's.
func (h *Host) statusOfEachFile(c Checkout) (Status, error) {
	if h.hasSparseIndex(c) {
		status, statusErr := h.readStatus(c, "-uno")
		untracked, err := h.filesOutsideIndex(c)
		for _, name := range untracked {
			status.Dirty = append(status.Dirty, DirtyFile{Name: name, Untracked: true})
		}
		return status, cmp.Or(statusErr, err)
	}
	status, err := h.readStatus(c, "-unormal")
	isFolder := func(f DirtyFile) bool { return strings.HasSuffix(f.Name, "/") && !h.isNestedWorktree(c, f.Name) }
	if err == nil && slices.ContainsFunc(status.Dirty, isFolder) {
		return h.readStatus(c, "-uall")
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

func (h *Host) readStatus(c Checkout, untracked string) (s Status, err error) {
	out, err := h.askWorktree(c, slices.Concat(statusArgs, []string{"--branch", untracked})...)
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
	s.upToDate = strings.HasPrefix(headers["branch.ab"], "+0 ") && h.Exists(Join(c.commonDir, "refs", "remotes", remote))
	s.Unfinished, err = h.unfinished(c)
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
func (h *Host) unfinished(c Checkout) (string, error) {
	const picking = "a cherry-pick or revert is in progress"
	paths, err := h.ReadDir(c.gitDir)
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
	picked, err := h.askHistory(c, "rev-list", "--no-walk", "--ignore-missing", "CHERRY_PICK_HEAD", "REVERT_HEAD", "--") // there they are refs
	if strings.TrimSpace(picked) != "" {
		return picking, nil
	}
	return "", err
}

// Ignored lists the files and folders of a worktree that git ignores. A folder's name ends in "/".
func (h *Host) Ignored(c Checkout) (names []string, err error) {
	if h.hasSparseIndex(c) {
		return h.filesOutsideIndex(c, "--ignored", "--directory")
	}
	answer := h.git.answers.get("ignored "+c.Worktree, func() (a gitAnswer) {
		a.text, a.err = h.askWorktree(c, slices.Concat(statusArgs, []string{"-z", "-unormal", "--ignored=matching"})...)
		return a
	})
	for entry := range strings.SplitSeq(answer.text, "\x00") {
		if name, ok := strings.CutPrefix(entry, "! "); ok {
			names = append(names, name)
		}
	}
	return names, answer.err
}

// Inspect counts a checkout's uncommitted files, and the commits of HEAD that no remote reaches.
func (h *Host) Inspect(c Checkout) Inspection {
	s, err := h.Status(c)
	if err != nil {
		return Inspection{Failure: err.Error()}
	}
	found := Inspection{Uncommitted: len(s.Dirty), Branch: s.Branch}
	if s.Head != "" && !s.upToDate {
		if found.Unpushed, err = h.countUnpushed(c, s.Head); err != nil {
			found.Failure = err.Error()
		}
	}
	return found
}

// countUnpushed also counts for a branch with no upstream.
func (h *Host) countUnpushed(c Checkout, revision string) (int, error) {
	answer := h.git.answers.get(c.commonDir+" "+revision, func() (a gitAnswer) {
		a.text, a.err = h.askHistory(c, "rev-list", "--count", "--ignore-missing", revision, "--not", "--remotes", "--")
		return a
	})
	if answer.err != nil {
		return 0, answer.err
	}
	return strconv.Atoi(strings.TrimSpace(answer.text))
}
