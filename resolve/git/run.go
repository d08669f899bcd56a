package git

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

	"sweep/resolve/host"
	"sweep/resolve/host/proc"
)

// findGit passes over macOS's /usr/bin/git, a launcher that can open an install dialog, write a cache and take seconds.
func (g *Client) findGit() string {
	if g.System() != proc.Darwin {
		return "git"
	}
	for dir := range strings.SplitSeq(g.Getenv("PATH"), ":") {
		if program := host.Join(dir, "git"); host.IsAbs(program) && g.Exists(program) {
			if program != "/usr/bin/git" {
				return program
			}
			break
		}
	}
	for _, dir := range []string{g.Getenv("DEVELOPER_DIR"), "/var/select/developer_dir", "/var/db/xcode_select_link",
		"/Applications/Xcode.app/Contents/Developer", "/Library/Developer/CommandLineTools"} {
		if program := host.Join(dir, "usr/bin/git"); dir != "" && g.Exists(program) {
			return program
		}
	}
	return ""
}

// A setting overrides one key of git's configuration.
type setting struct{ key, value string }

// A call is one run of git.
type call struct {
	args      []string
	settings  []setting
	variables []string
	input     string
	// readsFiles is set if it goes through a worktree's files, which can take long. Such calls keep no other from running.
	readsFiles bool
}

// runGit runs git in a worktree so that it writes nothing and reaches no network. Its error is worded for a gap.
func (g *Client) runGit(c Checkout, call call) (string, error) {
	ctx, end := g.watchdog.begin()
	defer end()
	slots := g.historySlots
	if call.readsFiles {
		slots = g.fileSlots
	}
	slots <- struct{}{}
	defer func() { <-slots }()

	out, err := "", exec.ErrNotFound
	if g.program() != "" {
		args := append([]string{"--no-optional-locks", "-C", c.Worktree}, call.args...)
		out, err = g.RunProgram(ctx, host.Command{Program: g.program(), Args: args, Env: g.environment(call), Input: call.input})
	}
	switch {
	case err == nil:
		return out, nil
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case errors.Is(err, exec.ErrNotFound):
		return "", errors.New("git is not installed")
	}
	return "", fmt.Errorf("git failed: %w", err)
}

// environment lets git inherit none of its own variables, and turns off its traces and every protocol, so that it fetches no missing object.
func (g *Client) environment(call call) []string {
	settings := slices.Concat(g.safeDirectories(), call.settings)
	env := slices.DeleteFunc(slices.Clone(g.Env), changesWhatGitDoes)
	env = append(env, call.variables...)
	env = append(env, "GIT_LITERAL_PATHSPECS=1", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "GIT_TERMINAL_PROMPT=0",
		"GIT_TRACE2=0", "GIT_TRACE2_EVENT=0", "GIT_TRACE2_PERF=0", "LC_ALL=C", "GIT_CONFIG_COUNT="+strconv.Itoa(len(settings)))
	for i, s := range settings { // the -c flag cannot name a filter such as "a=b"
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, s.key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", i, s.value))
	}
	return env
}

// safeDirectories returns the safe.directory settings of sweep's own environment. A sandbox that runs commands
// as another user passes them so, and without them git refuses the repository.
func (g *Client) safeDirectories() (settings []setting) {
	count, _ := strconv.Atoi(g.Getenv("GIT_CONFIG_COUNT")) // if it is no number, there are none
	for i := range min(count, len(g.Env)) {
		if key := g.Getenv(fmt.Sprint("GIT_CONFIG_KEY_", i)); strings.EqualFold(key, "safe.directory") {
			settings = append(settings, setting{key, g.Getenv(fmt.Sprint("GIT_CONFIG_VALUE_", i))})
		}
	}
	return settings
}

// changesWhatGitDoes reports whether a variable is one of git's, other than those that name the user's own configuration.
func changesWhatGitDoes(pair string) bool {
	name, _, _ := strings.Cut(strings.ToUpper(pair), "=")
	return strings.HasPrefix(name, "GIT_") && name != "GIT_CONFIG_GLOBAL" && name != "GIT_CONFIG_SYSTEM" && name != "GIT_CONFIG_NOSYSTEM"
}

// safetySettings returns the settings that turn off the programs which a repository's configuration names.
func (g *Client) safetySettings(c Checkout) ([]setting, error) {
	return g.safety.Try(c.Worktree, func() ([]setting, error) {
		config, err := g.gitConfig(c)
		settings := []setting{{"core.fsmonitor", ""}, {"log.showSignature", "false"}, {"log.follow", "false"}, {"core.bigFileThreshold", "4m"},
			{"diff.autoRefreshIndex", "false"}}
		for entry := range strings.SplitSeq(config, "\x00") {
			if key, _, _ := strings.Cut(entry, "\n"); strings.HasPrefix(key, "filter.") {
				filter := key[:strings.LastIndex(key, ".")]
				settings = append(settings, setting{filter + ".clean", ""}, setting{filter + ".process", ""}, setting{filter + ".required", "false"})
			}
		}
		return settings, err
	})
}

// gitConfig lists the settings that matter here. Starting git is most of the cost of an
// inspection, so the repositories that add none of their own share one listing.
//
// It passes a made-up setting, sweep.guarded, and expects it back. A git that ignores it would ignore the safety settings too.
func (g *Client) gitConfig(c Checkout) (string, error) {
	list := func() (string, error) {
		const keys = `^(filter\..*|includeif\..*|sweep\.guarded)$`
		config, err := g.runGit(c, call{args: []string{"config", "-z", "--get-regexp", keys}, settings: []setting{{"sweep.guarded", "yes"}}})
		_, foundNoKey := errors.AsType[*exec.ExitError](err)
		if (err == nil || foundNoKey) && !strings.Contains(config, "sweep.guarded\nyes") {
			err = errors.New("git 2.31 or later is needed to run it safely")
		}
		return config, err
	}
	own := strings.ToLower(g.ReadText(host.Join(c.commonDir, "config")))
	if own != "" && !strings.Contains(own, "filter") && !strings.Contains(own, "include") && !strings.Contains(own, "worktreeconfig") {
		if shared, err := g.answers.Try("config", list); err == nil && !strings.Contains(shared, "includeif.") {
			return shared, nil
		}
	}
	return list()
}

// runWithIndex runs a guarded git that may read the index. sparse.go says which calls are safe on a sparse one.
func (g *Client) runWithIndex(c Checkout, args ...string) (string, error) {
	guards, guardErr := g.safetySettings(c)
	if err := cmp.Or(g.checkIndexSafeToRead(c), guardErr); err != nil {
		return "", err
	}
	forIndex, err := g.indexSettings(c)
	if err != nil {
		return "", err
	}
	return g.runGit(c, call{args: args, settings: slices.Concat(guards, forIndex), readsFiles: true})
}

// runWithoutIndex runs a guarded git that is shown no index: reading a sparse or a split one can write.
func (g *Client) runWithoutIndex(c Checkout, args ...string) (string, error) {
	return g.callWithoutIndex(c, call{args: args})
}

func (g *Client) callWithoutIndex(c Checkout, call call) (string, error) {
	guards, guardErr := g.safetySettings(c)
	if err := cmp.Or(g.checkGitDirReadable(c), guardErr); err != nil {
		return "", err
	}
	call.settings, call.variables = guards, append(call.variables, "GIT_INDEX_FILE="+host.Join(c.gitDir, "no-such-index"))
	return g.runGit(c, call)
}

// checkIndexSafeToRead returns an error if git would write something by reading a worktree's index.
func (g *Client) checkIndexSafeToRead(c Checkout) error {
	paths, _ := g.ReadDir(c.gitDir) // if that fails, so does the read of HEAD
	if slices.ContainsFunc(paths, g.isSharedIndexInUse) {
		return errors.New("it has a split index, whose time stamp git would change; git update-index --no-split-index joins it")
	}
	return g.checkGitDirReadable(c)
}

// isSharedIndexInUse reports whether a file is the shared part of a split index, and the index still points to it.
// Such a file stays behind when the index is joined again.
func (g *Client) isSharedIndexInUse(file string) bool {
	name, isShared := strings.CutPrefix(path.Base(file), "sharedindex.")
	if !isShared {
		return false
	}
	hash, _ := hex.DecodeString(name) // what is not decoded only makes the match wider
	index, err := fs.ReadFile(g.Files, host.Join(host.Parent(file), "index"))
	return err != nil || bytes.Contains(index, hash)
}

// checkGitDirReadable keeps git from passing over a folder that it cannot read, and answering for the repository around it.
func (g *Client) checkGitDirReadable(c Checkout) error {
	if _, err := fs.ReadFile(g.Files, host.Join(c.gitDir, "HEAD")); err != nil {
		return fmt.Errorf("its git folder cannot be read: %w", err)
	}
	return nil
}
