package host

import (
	"bytes"
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"sweep/resolve/host/proc"
)

// gitDeadline is how long git may keep a sweep waiting, in all.
const gitDeadline = 5 * time.Second

// A gitRunner runs a few gits at a time, under one deadline whose clock runs only while one does.
type gitRunner struct {
	program  func() string // empty if git is not installed
	limit    time.Duration
	slots    chan struct{}
	late     context.Context
	giveUp   context.CancelFunc
	statuses memo[gitStatus]
	answers  memo[gitAnswer]
	guards   memo[gitGuards]
	indexes  memo[gitIndex]

	mu      sync.Mutex
	running int
	since   time.Time
	spent   time.Duration
	timer   *time.Timer
}

type gitAnswer struct {
	text string
	err  error
}

type gitGuards struct {
	settings []gitSetting
	err      error
}

// ErrLate is in the error of a git that the deadline stopped.
var ErrLate = errors.New("git took more than")

func (g *gitRunner) start(limit time.Duration, program func() string) {
	const parallelGits = 8
	g.program, g.limit, g.slots = program, limit, make(chan struct{}, parallelGits)
	g.late, g.giveUp = context.WithCancel(context.Background())
}

// enter waits for a slot, and returns the function that frees it.
func (g *gitRunner) enter() (leave func()) {
	g.mu.Lock()
	g.running++
	if g.running == 1 {
		g.since, g.timer = time.Now(), time.AfterFunc(g.limit-g.spent, g.giveUp)
	}
	g.mu.Unlock()
	g.slots <- struct{}{}
	return func() {
		<-g.slots
		g.mu.Lock()
		defer g.mu.Unlock()
		g.running--
		if g.running == 0 {
			g.timer.Stop()
			g.spent += time.Since(g.since)
		}
	}
}

// findGit passes over macOS's /usr/bin/git, a launcher that can open an install dialog, write a cache and take seconds.
func (h *Host) findGit() string {
	if h.System() != proc.Darwin {
		return "git"
	}
	for dir := range strings.SplitSeq(h.Getenv("PATH"), ":") {
		if program := Join(dir, "git"); IsAbs(program) && h.Exists(program) {
			if program != "/usr/bin/git" {
				return program
			}
			break
		}
	}
	for _, dir := range []string{h.Getenv("DEVELOPER_DIR"), "/var/select/developer_dir", "/var/db/xcode_select_link",
		"/Applications/Xcode.app/Contents/Developer", "/Library/Developer/CommandLineTools"} {
		if program := Join(dir, "usr/bin/git"); dir != "" && h.Exists(program) {
			return program
		}
	}
	return ""
}

// A gitSetting overrides one key of git's configuration.
type gitSetting struct{ key, value string }

// runGit runs git in a worktree so that it writes nothing and reaches no network. Its error is worded for a gap.
func (h *Host) runGit(c Checkout, settings []gitSetting, variables []string, args ...string) (string, error) {
	g := &h.git
	defer g.enter()()
	env := slices.DeleteFunc(slices.Clone(h.Env), steersGit)
	env = append(env, variables...)
	env = append(env, "GIT_LITERAL_PATHSPECS=1", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "GIT_TERMINAL_PROMPT=0",
		"GIT_TRACE2=0", "GIT_TRACE2_EVENT=0", "GIT_TRACE2_PERF=0", "LC_ALL=C", "GIT_CONFIG_COUNT="+strconv.Itoa(len(settings)))
	for i, s := range settings { // the -c flag cannot name a filter such as "a=b"
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, s.key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", i, s.value))
	}
	out, err := "", exec.ErrNotFound
	if g.program() != "" && g.late.Err() == nil {
		out, err = h.Run(g.late, env, g.program(), append([]string{"--no-optional-locks", "-C", c.Worktree}, args...)...)
	}
	switch {
	case err == nil:
		return out, nil
	case g.late.Err() != nil:
		return "", fmt.Errorf("%w %v", ErrLate, g.limit)
	case errors.Is(err, exec.ErrNotFound):
		return "", errors.New("git is not installed")
	}
	return "", fmt.Errorf("git failed: %w", err)
}

// steersGit reports whether a variable is one of git's, other than those that name the user's own configuration.
func steersGit(pair string) bool {
	name, _, _ := strings.Cut(strings.ToUpper(pair), "=")
	return strings.HasPrefix(name, "GIT_") && name != "GIT_CONFIG_GLOBAL" && name != "GIT_CONFIG_SYSTEM" && name != "GIT_CONFIG_NOSYSTEM"
}

// guardsOf returns the settings that turn off the programs which a repository's configuration names.
func (h *Host) guardsOf(c Checkout) gitGuards {
	return h.git.guards.get(c.Worktree, func() gitGuards {
		config, err := h.gitConfig(c)
		settings := []gitSetting{{"core.fsmonitor", ""}, {"log.showSignature", "false"}, {"log.follow", "false"}, {"core.bigFileThreshold", "4m"},
			{"diff.autoRefreshIndex", "false"}}
		for entry := range strings.SplitSeq(config, "\x00") {
			if key, _, _ := strings.Cut(entry, "\n"); strings.HasPrefix(key, "filter.") {
				filter := key[:strings.LastIndex(key, ".")]
				settings = append(settings, gitSetting{filter + ".clean", ""}, gitSetting{filter + ".process", ""}, gitSetting{filter + ".required", "false"})
			}
		}
		return gitGuards{settings, err}
	})
}

// gitConfig lists the settings that matter here. Starting git is most of the cost of an
// inspection, so the repositories that add none of their own share one listing.
func (h *Host) gitConfig(c Checkout) (string, error) {
	list := func() gitAnswer {
		const keys = `^(filter\..*|includeif\..*|sweep\.guarded)$`
		config, err := h.runGit(c, []gitSetting{{"sweep.guarded", "yes"}}, nil, "config", "-z", "--get-regexp", keys)
		_, foundNoKey := errors.AsType[*exec.ExitError](err)
		answered := err == nil || foundNoKey
		if answered && !strings.Contains(config, "sweep.guarded\nyes") {
			err = errors.New("git 2.31 or later is needed to run it safely")
		}
		return gitAnswer{config, err}
	}
	own := strings.ToLower(h.Text(Join(c.commonDir, "config")))
	var answer gitAnswer
	if own != "" && !strings.Contains(own, "filter") && !strings.Contains(own, "include") && !strings.Contains(own, "worktreeconfig") {
		answer = h.git.answers.get("config", list)
	}
	if answer.text == "" || answer.err != nil || strings.Contains(answer.text, "includeif.") {
		answer = list()
	}
	return answer.text, answer.err
}

// askWorktree runs a guarded git that may read the index. sparse.go says which calls are safe on a sparse one.
func (h *Host) askWorktree(c Checkout, args ...string) (string, error) {
	guards := h.guardsOf(c)
	if err := cmp.Or(h.rulesOutGit(c), guards.err); err != nil {
		return "", err
	}
	forIndex, err := h.indexSettings(c)
	if err != nil {
		return "", err
	}
	return h.runGit(c, slices.Concat(guards.settings, forIndex), nil, args...)
}

// askHistory runs a guarded git that is shown no index: reading a sparse or a split one can write.
func (h *Host) askHistory(c Checkout, args ...string) (string, error) {
	guards := h.guardsOf(c)
	if err := cmp.Or(h.unreadableGitDir(c), guards.err); err != nil {
		return "", err
	}
	return h.runGit(c, guards.settings, []string{"GIT_INDEX_FILE=" + Join(c.gitDir, "no-such-index")}, args...)
}

// rulesOutGit says why git must not look at a worktree, or nothing.
func (h *Host) rulesOutGit(c Checkout) error {
	paths, _ := h.ReadDir(c.gitDir) // if that fails, so does the read of HEAD
	if slices.ContainsFunc(paths, h.isSharedIndexInUse) {
		return errors.New("it has a split index, whose time stamp git would change; git update-index --no-split-index joins it")
	}
	return h.unreadableGitDir(c)
}

// isSharedIndexInUse reports whether a file is the shared part of a split index.
// That outlives the split, and the index then no longer has its hash.
func (h *Host) isSharedIndexInUse(file string) bool {
	name, isShared := strings.CutPrefix(path.Base(file), "sharedindex.")
	if !isShared {
		return false
	}
	hash, _ := hex.DecodeString(name) // what is not decoded only makes the match wider
	index, err := fs.ReadFile(h.Files, Join(Parent(file), "index"))
	return err != nil || bytes.Contains(index, hash)
}

// unreadableGitDir keeps git from passing over a folder that it cannot read, and answering for the repository around it.
func (h *Host) unreadableGitDir(c Checkout) error {
	if _, err := fs.ReadFile(h.Files, Join(c.gitDir, "HEAD")); err != nil {
		return fmt.Errorf("its git folder cannot be read: %w", err)
	}
	return nil
}
