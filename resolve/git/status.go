package git

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"sweep/resolve/host"
)

// A Status is the state of a worktree.
type Status struct {
	Head, Branch string // empty before the first commit, and when detached
	Dirty        []DirtyFile
	NoWork       []string // untracked, and no uncommitted work: bookkeeping, nested worktrees, links to shared dependencies
	Unfinished   string   // the operation that is in progress, in a sentence
}

// A DirtyFile is one that differs from HEAD, or is untracked. The name of an untracked repository ends in "/".
type DirtyFile struct {
	Name                       string
	Untracked, Staged, Deleted bool
	InHead                     Version
}

// Status reads a worktree's state, once.
func (g *Client) Status(c Checkout) (Status, error) {
	if !c.OnDisk() {
		return Status{}, errors.New("its folder is not a git checkout")
	}
	return g.statuses.Try(c.Worktree, func() (Status, error) {
		status, err := g.statusOfEachFile(c)
		if err == nil {
			status.Dirty, err = g.withoutUntouched(c, status.Dirty)
		}
		if err == nil {
			status.Dirty, err = g.withoutUnchangedLFS(c, status.Dirty)
		}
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
	out, err := g.runWithIndex(c, slices.Concat(statusArgs, []string{"--branch", "--no-ahead-behind", untracked})...)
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
	s.Unfinished, err = g.unfinished(c)
	return s, err
}

// dirtyFile reads an entry of a status.
func dirtyFile(entry string) DirtyFile {
	fields := strings.SplitN(entry, " ", cmp.Or(map[byte]int{'1': 9, 'u': 11}[entry[0]], 2))
	f := DirtyFile{Name: unquote(fields[len(fields)-1]), Untracked: entry[0] == '?'}
	if len(fields) > 2 { // the second says what happened in the index, and in the worktree
		f.Staged, f.Deleted = !strings.HasPrefix(fields[1], "."), strings.Contains(fields[1], "D")
	}
	if len(fields) == 9 {
		f.InHead = Version{fields[3], fields[6]}
	}
	return f
}

// modeOnDisk returns the mode that git would give a file of a worktree, or nothing if there is no such file.
func (g *Client) modeOnDisk(c Checkout, name string) string {
	switch info, err := fs.Lstat(g.Files, host.Join(c.Worktree, name)); {
	case err != nil:
		return ""
	case info.IsDir():
		return "160000"
	case info.Mode()&fs.ModeSymlink != 0:
		return "120000"
	case info.Mode()&0o100 != 0:
		return "100755"
	}
	return "100644"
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
