// Package codex finds the threads of Codex.
package codex

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"sweep/digest"
	"sweep/resolve/internal/agent"
	"sweep/resolve/internal/host"
	"sweep/resolve/internal/host/proc"
)

// finder finds Codex threads. One is live while its lock is held, or, before
// there were locks, while a process keeps its rollout open.
type finder struct {
	*agent.Finder
	root     string
	threads  map[string]string // thread id to its newest rollout file
	rollouts map[string]string // rollout id to its file
	owners   map[string]*agent.Session
}

func find(f *agent.Finder) {
	c := &finder{Finder: f, root: f.Folder("CODEX_HOME", ".codex"),
		threads: map[string]string{}, rollouts: map[string]string{}, owners: map[string]*agent.Session{}}
	if !f.Installed(c.root) {
		return
	}
	var wanted []string
	for _, t := range slices.Concat(f.Transcripts(filepath.Join(c.root, "archived_sessions"), 0), f.Transcripts(filepath.Join(c.root, "sessions"), 3)) {
		thread, rollout := rolloutIDs(t.Path)
		c.rollouts[rollout] = t.Path
		if thread == "" || filepath.Base(filepath.Dir(t.Path)) == "archived_sessions" {
			continue
		}
		if filepath.Base(t.Path) > filepath.Base(c.threads[thread]) {
			c.threads[thread] = t.Path
		}
		if f.Recent(t) {
			wanted = append(wanted, thread)
		}
	}
	c.readLocks()
	c.readProcesses()
	for thread, owner := range c.owners {
		if owner.Live != agent.No {
			wanted = append(wanted, thread)
		}
	}
	slices.Sort(wanted)
	c.addThreads(slices.Compact(wanted))
}

// rolloutIDs reads "rollout-<time>-<thread id>[_<rollout id>].jsonl".
func rolloutIDs(path string) (thread, rollout string) {
	const prefix = len("rollout-2026-12-25T05-19-42-")
	name, isLog := strings.CutSuffix(filepath.Base(path), ".jsonl")
	if !isLog || !strings.HasPrefix(name, "rollout-") || len(name) <= prefix {
		return "", ""
	}
	thread, rollout, _ = strings.Cut(name[prefix:], "_")
	return thread, cmp.Or(rollout, thread)
}

func (c *finder) readLocks() {
	for _, path := range c.Entries(filepath.Join(c.root, "thread-writer-locks")) {
		thread, ok := strings.CutSuffix(filepath.Base(path), ".lock")
		if !ok || !agent.IsID(thread) {
			continue
		}
		s := &agent.Session{By: agent.ByLock}
		switch pid, err := c.Table.LockHolder(path); {
		case errors.Is(err, proc.ErrGone) || host.IsMissing(err): // the file outlives a killed holder
			c.Unheld(s)
		case err != nil:
			s.Live, s.Doubt = agent.Unknown, "its lock could not be probed: "+agent.RootCause(err)
		default:
			s.HeldBy(c.All()[pid])
		}
		// The lock is made when the thread is loaded, which can be long after the daemon started.
		if info, err := c.Stat(path); err == nil && s.Live != agent.No && info.ModTime().After(s.Started) {
			s.Started = info.ModTime()
		}
		c.owners[thread] = s
	}
}

func (c *finder) readProcesses() {
	var terminals []host.Program
	daemonRuns := false
	for _, p := range c.Running("codex") {
		isDaemon := p.IsSubcommand("app-server mcp-server")
		daemonRuns = daemonRuns || isDaemon
		for _, path := range c.Table.OpenFiles(p.PID) {
			if thread, _ := rolloutIDs(path); c.threads[thread] != "" && (c.owners[thread] == nil || c.owners[thread].Live != agent.Yes) {
				c.owners[thread] = &agent.Session{By: agent.ByProcess}
				c.owners[thread].HeldBy(p.Process)
			}
		}
		holds := false
		for _, s := range c.owners {
			if s.PID == p.PID {
				holds, s.SharedOwner = true, isDaemon
			}
		}
		if !holds && !isDaemon && !p.IsSubcommand("login logout mcp sandbox debug completion apply cloud features update") {
			terminals = append(terminals, p)
		}
	}
	for _, p := range terminals {
		if !daemonRuns { // otherwise it shows one of the daemon's threads, and nothing says which
			c.Unmapped(p, "nothing may have been typed yet, or it uses another CODEX_HOME")
		}
	}
}

func (c *finder) addThreads(ids []string) {
	names := c.names()
	sessions, parents := map[string]*agent.Session{}, map[string]string{}
	for _, id := range ids {
		s := c.owners[id]
		if s == nil {
			s = &agent.Session{By: agent.ByFile}
			c.Unheld(s)
		}
		s.Agent, s.ID, s.Name, s.Prober = c.Row.Name, id, names[id], c.probe
		s.ResumeArgs, s.ResumeEnv = []string{"resume", id}, c.Moved("CODEX_HOME")
		s.Self = id == c.Getenv("CODEX_THREAD_ID") || id == c.Getenv("CODEX_SESSION_ID")
		s.Source = digest.Source{Format: digest.Codex, Files: c.Files, Path: c.threads[id]}
		if s.Source.Path != "" { // a held lock with no rollout is a thread in which nothing was typed
			d, _ := digest.Peek(s.Source) // reading it again will name any fault
			s.Dir, s.Source.Child, parents[id] = d.Dir, d.Parent != "", d.Parent
			s.Source.Earlier = c.history(s, d.Base)
		} else if s.Live != agent.Yes {
			continue
		}
		sessions[id] = s
	}
	for _, id := range ids {
		s := sessions[id]
		if s == nil {
			continue
		}
		if !s.Source.Child {
			c.Add(s)
			continue
		}
		top := s
		for range len(ids) { // bounded, in case of a loop
			if top != nil && top.Source.Child {
				top = sessions[parents[top.ID]]
			}
		}
		s.Kind = "subagent"
		if top != nil && !top.Source.Child {
			top.Children, top.Self = append(top.Children, s), top.Self || s.Self
		} else if s.Live == agent.Yes {
			c.AddGap(id, "a subagent is running, but its parent thread was not found")
		}
	}
}

// history lists the earlier files that a rewound or forked thread continues, oldest first.
func (c *finder) history(s *agent.Session, base digest.Base) (parts []digest.Part) {
	const longestChain = 64
	for base.ID != "" && !s.Source.Child {
		path := c.rollouts[base.ID]
		if path == "" || len(parts) == longestChain {
			c.AddGap(s.ID, "the start of this thread is in a rollout that is missing or compressed, so its ask and work are incomplete")
			break
		}
		parts = slices.Insert(parts, 0, digest.Part{Path: path, Length: base.Length})
		d, _ := digest.Peek(digest.Source{Format: digest.Codex, Files: c.Files, Path: path})
		base = d.Base
	}
	return parts
}

func (c *finder) names() map[string]string {
	names := map[string]string{}
	index, err := c.Tail(filepath.Join(c.root, "session_index.jsonl"), host.MaxSmallFile)
	if err != nil && !host.IsMissing(err) {
		c.AddGap("", "thread names are unavailable: %v", err)
	}
	for line := range strings.Lines(index) {
		if name := gjson.Get(line, "thread_name").Str; name != "" {
			names[gjson.Get(line, "id").Str] = name
		}
	}
	return names
}

// Row is Codex's row in the table of agents.
func Row() agent.Row {
	return agent.Row{Name: "codex", Commands: []string{"codex"}, Formats: []digest.Format{digest.Codex}, Find: find}
}
