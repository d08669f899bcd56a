package host

import (
	"cmp"
	"errors"
	"path"
	"strconv"
	"strings"
)

// An Inspection is what git says of a checkout.
type Inspection struct {
	Uncommitted, Unpushed int
	Branch                string
	Failure               string // why the counts are unknown
	Caveat                string // why zero counts would not prove that nothing is left
}

type gitStatus struct {
	Inspection
	head    string
	changed []string // the uncommitted files; an untracked folder ends in "/"
	guards  []gitSetting
}

// The caveats that have more than one source or use.
const (
	hasSubmodules = "it has submodules, which are not inspected"
	// Detached is the caveat of a checkout that is on no branch.
	Detached = "its HEAD is detached"
)

// Inspect counts a checkout's uncommitted files and unpushed commits, once for each worktree.
func (h *Host) Inspect(c Checkout) Inspection { return h.status(c).Inspection }

// Uncommitted lists the files that Inspect counts. An untracked folder ends in "/".
func (h *Host) Uncommitted(c Checkout) []string { return h.status(c).changed }

func (h *Host) status(c Checkout) gitStatus {
	if !c.Real() {
		return gitStatus{Inspection: Inspection{Failure: "its folder is not a git checkout"}}
	}
	return h.git.statuses.get(c.Worktree, func() (status gitStatus) {
		status.Caveat, status.Failure = h.gitState(c)
		if status.Failure != "" {
			return status
		}
		if err := h.readStatus(c, &status); err != nil {
			status.Failure = err.Error()
		}
		return status
	})
}

// gitState reads from the git folder what a status does not show, and what rules one out.
func (m Machine) gitState(c Checkout) (caveat, failure string) {
	paths, _ := m.ReadDir(c.gitDir)
	for _, file := range paths {
		switch name := path.Base(file); name {
		case "rebase-merge", "rebase-apply":
			caveat = "a rebase is in progress"
		case "MERGE_HEAD":
			caveat = "a merge is in progress"
		case "CHERRY_PICK_HEAD", "REVERT_HEAD", "sequencer":
			caveat = "a cherry-pick or revert is in progress"
		case "BISECT_LOG":
			caveat = "a bisect is in progress"
		default:
			if strings.HasPrefix(name, "sharedindex.") {
				failure = "it has a split index, whose time stamp git would change"
			}
		}
	}
	if caveat == "" && m.Exists(Join(c.Worktree, ".gitmodules")) {
		caveat = hasSubmodules
	}
	return caveat, failure
}

func (h *Host) readStatus(c Checkout, st *gitStatus) (err error) {
	if st.guards, err = h.guards(c); err != nil {
		return err
	}
	out, err := h.runGit(c, st.guards, "status", "--porcelain=v2", "--branch", "-unormal", "--ignore-submodules=all", "--no-renames")
	if err != nil {
		return err
	}
	headers := map[string]string{}
	for line := range strings.Lines(out) {
		line = strings.TrimRight(line, "\r\n")
		if header, ok := strings.CutPrefix(line, "# "); ok {
			name, value, _ := strings.Cut(header, " ")
			headers[name] = value
		} else if line != "" {
			st.changed = append(st.changed, changedFile(line))
		}
	}
	st.head, st.Branch, st.Uncommitted = headers["branch.oid"], headers["branch.head"], len(st.changed)
	if st.Branch == "(detached)" {
		st.Branch, st.Caveat = "", cmp.Or(st.Caveat, Detached)
	}
	remote, _, _ := strings.Cut(headers["branch.upstream"], "/") // an upstream can also be a local branch
	switch {
	case st.head == "":
		return errors.New("git failed: its answer was not a status")
	case st.head == "(initial)":
		return nil
	case strings.HasPrefix(headers["branch.ab"], "+0 ") && h.Exists(Join(c.commonDir, "refs", "remotes", remote)):
		return nil
	}
	// This also counts for a branch with no upstream.
	answer := h.git.answers.get(c.commonDir+" "+st.head, func() (a gitAnswer) {
		a.text, a.err = h.runGit(c, st.guards, "rev-list", "--count", st.head, "--not", "--remotes", "--")
		return a
	})
	if answer.err == nil {
		st.Unpushed, answer.err = strconv.Atoi(strings.TrimSpace(answer.text))
	}
	return answer.err
}

// changedFile returns the name at the end of an entry of a status.
func changedFile(entry string) string {
	parts := strings.SplitN(entry, " ", cmp.Or(map[byte]int{'1': 9, 'u': 11}[entry[0]], 2))
	name := parts[len(parts)-1]
	if unquoted, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return unquoted
	}
	return name
}

// Tracked returns which of these files git tracks. The caveat names work that a
// status hides: in nested repositories, or in files that git was told to overlook.
func (h *Host) Tracked(c Checkout, names []string) (tracked map[string]bool, caveat string, err error) {
	tracked = map[string]bool{}
	for _, name := range names {
		tracked[h.Key(name)] = false
	}
	files, err := h.askGit(c, "ls-files", "-v", "--stage", "-z")
	for entry := range strings.SplitSeq(files, "\x00") {
		_, name, ok := strings.Cut(entry, "\t")
		switch {
		case !ok:
		case strings.HasPrefix(entry[1:], " 160000 "):
			caveat = hasSubmodules
		case entry[0] != 'H' && h.Exists(Join(c.Worktree, name)): // a sparse checkout lacks the file
			caveat = "git is told to overlook changes to some of its files"
		}
		if _, wanted := tracked[h.Key(name)]; wanted {
			tracked[h.Key(name)] = true
		}
	}
	return tracked, caveat, err
}

// Scrutinize looks for work that a status hides, also on these branches. It returns what it found, or nothing.
func (h *Host) Scrutinize(c Checkout, branches []string) string {
	_, caveat, err := h.Tracked(c, nil)
	for _, branch := range branches {
		if err != nil || branch == h.Inspect(c).Branch {
			continue
		}
		var count string
		count, err = h.askGit(c, "rev-list", "--count", "--ignore-missing", "refs/heads/"+branch, "--not", "--remotes", "--")
		if strings.TrimSpace(count) != "0" {
			caveat = "its branch " + branch + " has unpushed commits"
		}
	}
	if err != nil {
		return err.Error()
	}
	return caveat
}
