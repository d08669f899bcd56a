package host

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

const gitDeadline = 2 * time.Second

// An Inspection is what git says of a checkout.
type Inspection struct {
	Uncommitted, Unpushed int
	Branch                string
	Failure               string // why the counts are unknown
	Caveat                string // why zero counts would not prove that nothing is left
}

type gitStatus struct {
	Inspection
	env []string // with this repository's programs turned off
}

// Inspect counts a checkout's uncommitted files and unpushed commits. It runs git once for each worktree.
func (s *Host) Inspect(c Checkout) Inspection { return s.status(c).Inspection }

func (s *Host) status(c Checkout) gitStatus {
	if !c.Real() {
		return gitStatus{Inspection: Inspection{Failure: "its folder is not a git checkout"}}
	}
	return s.statuses.Get(c.Worktree, func() (status gitStatus) {
		status.Caveat, status.Failure = s.gitState(c)
		if status.Failure == "" {
			status.Failure = s.withGit(c, func(git gitCall, env []string) error { return s.readStatus(c, &status, git, env) })
		}
		return status
	})
}

// gitState reads from the git folder what a status does not show, and what rules one out.
func (m Machine) gitState(c Checkout) (caveat, failure string) {
	paths, _ := m.ReadDir(c.gitDir)
	for _, path := range paths {
		switch name := filepath.Base(path); name {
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
	if caveat == "" && m.Exists(filepath.Join(c.Worktree, ".gitmodules")) {
		caveat = hasSubmodules
	}
	return caveat, failure
}

const hasSubmodules = "it has submodules, which are not inspected"

// A gitCall runs git in one worktree.
type gitCall func(env []string, args ...string) (string, error)

// withGit runs calls under one deadline, and words their failure.
func (s *Host) withGit(c Checkout, calls func(gitCall, []string) error) (failure string) {
	s.gitSlots <- struct{}{}
	defer func() { <-s.gitSlots }()
	ctx, cancel := context.WithTimeout(context.Background(), gitDeadline)
	defer cancel()
	env := slices.DeleteFunc(slices.Clone(s.Env), func(pair string) bool { return strings.HasPrefix(strings.ToUpper(pair), "GIT_") })
	env = append(env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "GIT_TERMINAL_PROMPT=0",
		"GIT_TRACE2=0", "GIT_TRACE2_EVENT=0", "GIT_TRACE2_PERF=0", "LC_ALL=C")
	err := calls(func(env []string, args ...string) (string, error) {
		return s.Run(ctx, env, "git", append([]string{"--no-optional-locks", "-C", c.Worktree}, args...)...)
	}, env)
	switch {
	case err == nil:
		return ""
	case ctx.Err() != nil:
		return fmt.Sprintf("git took more than %v", gitDeadline)
	case errors.Is(err, exec.ErrNotFound):
		return "git is not installed"
	}
	return "git failed: " + err.Error()
}

// withConfig overrides settings. The -c flag cannot name a filter such as "a=b".
func withConfig(env []string, settings [][2]string) []string {
	env = append(slices.Clone(env), "GIT_CONFIG_COUNT="+strconv.Itoa(len(settings)))
	for i, setting := range settings {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, setting[0]), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", i, setting[1]))
	}
	return env
}

// gitConfig lists the settings that matter here. Starting git is most of the cost of an
// inspection, so the repositories that add none of their own share one listing.
func (s *Host) gitConfig(c Checkout, git gitCall, env []string) (string, error) {
	list := func() gitAnswer {
		const keys = `^(filter\..*|includeif\..*|sweep\.guarded)$`
		config, err := git(withConfig(env, [][2]string{{"sweep.guarded", "yes"}}), "config", "-z", "--get-regexp", keys)
		if _, silent := errors.AsType[*exec.ExitError](err); (err == nil || silent) && !strings.Contains(config, "sweep.guarded\nyes") {
			err = errors.New("version 2.31 or later is needed to run it safely")
		}
		return gitAnswer{config, err}
	}
	own := strings.ToLower(s.Text(filepath.Join(c.commonDir, "config")))
	var answer gitAnswer
	if own != "" && !strings.Contains(own, "filter") && !strings.Contains(own, "include") && !strings.Contains(own, "worktreeconfig") {
		answer = s.gitAnswers.Get("config", list)
	}
	if answer.text == "" || answer.err != nil || strings.Contains(answer.text, "includeif.") {
		answer = list()
	}
	return answer.text, answer.err
}

type gitAnswer struct {
	text string
	err  error
}

func (s *Host) readStatus(c Checkout, st *gitStatus, git gitCall, env []string) error {
	config, err := s.gitConfig(c, git, env)
	if err != nil {
		return err
	}
	// A plain status runs the fsmonitor and the filters that the repository's config names.
	guards := [][2]string{{"core.fsmonitor", ""}}
	for entry := range strings.SplitSeq(config, "\x00") {
		if key, _, _ := strings.Cut(entry, "\n"); strings.HasPrefix(key, "filter.") {
			filter := key[:strings.LastIndex(key, ".")]
			guards = append(guards, [2]string{filter + ".clean", ""}, [2]string{filter + ".process", ""}, [2]string{filter + ".required", "false"})
		}
	}
	st.env = withConfig(env, guards)

	status, err := git(st.env, "status", "--porcelain=v2", "--branch", "-unormal", "--ignore-submodules=all", "--no-renames")
	if err != nil {
		return err
	}
	if !strings.HasPrefix(status, "# branch.oid ") {
		return errors.New("its answer was not a status")
	}
	for line := range strings.Lines(status) {
		if head, ok := strings.CutPrefix(line, "# branch.head "); ok {
			st.Branch = strings.TrimSpace(head)
		} else if line[0] != '#' {
			st.Uncommitted++
		}
	}
	if st.Branch == "(detached)" {
		st.Branch = ""
		if st.Caveat == "" {
			st.Caveat = "its HEAD is detached"
		}
	}
	head, _, _ := strings.Cut(strings.TrimPrefix(status, "# branch.oid "), "\n")
	_, upstream, _ := strings.Cut(status, "\n# branch.upstream ")
	remote, _, _ := strings.Cut(upstream, "/") // an upstream can also be a local branch
	if head == "(initial)" || strings.Contains(status, "\n# branch.ab +0 ") && s.Exists(filepath.Join(c.commonDir, "refs", "remotes", remote)) {
		return nil
	}
	// This also counts for a branch with no upstream.
	answer := s.gitAnswers.Get(c.commonDir+" "+head, func() gitAnswer { return unpushed(git, st.env, head) })
	if answer.err == nil {
		st.Unpushed, answer.err = strconv.Atoi(answer.text)
	}
	return answer.err
}

func unpushed(git gitCall, env []string, ref string) gitAnswer {
	count, err := git(env, "rev-list", "--count", "--ignore-missing", ref, "--not", "--remotes", "--")
	return gitAnswer{strings.TrimSpace(count), err}
}

// Scrutinize takes a second look at a checkout that seems clean, for work that a
// status hides: on other branches, in nested repositories, in files that git was
// told to overlook. It returns what it found, or nothing.
func (s *Host) Scrutinize(c Checkout, branches []string) (caveat string) {
	status := s.status(c)
	failure := s.withGit(c, func(git gitCall, _ []string) error {
		files, err := git(status.env, "ls-files", "-v", "--stage", "-z")
		for entry := range strings.SplitSeq(files, "\x00") {
			_, name, _ := strings.Cut(entry, "\t")
			switch {
			case len(entry) < 2:
			case strings.HasPrefix(entry[1:], " 160000 "):
				caveat = hasSubmodules
			case entry[0] != 'H' && s.Exists(filepath.Join(c.Worktree, name)): // a sparse checkout lacks the file
				caveat = "git is told to overlook changes to some of its files"
			}
		}
		for _, branch := range branches {
			if err != nil || branch == status.Branch {
				continue
			}
			answer := unpushed(git, status.env, "refs/heads/"+branch)
			if err = answer.err; answer.text != "0" {
				caveat = "its branch " + branch + " has unpushed commits"
			}
		}
		return err
	})
	if failure != "" {
		return failure
	}
	return caveat
}
