package resolve

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"sweep/digest"
	"sweep/resolve/internal/proc"
)

// codexFinder finds Codex threads. One is live while its lock is held, or, before
// there were locks, while a process keeps its rollout open.
type codexFinder struct {
	*finder
	root     string
	threads  map[string]string // thread id to its newest rollout file
	rollouts map[string]string // rollout id to its file
	owners   map[string]*Session
}

func findCodex(f *finder) {
	c := &codexFinder{finder: f, root: f.m.folder("CODEX_HOME", ".codex"),
		threads: map[string]string{}, rollouts: map[string]string{}, owners: map[string]*Session{}}
	if !f.installed(c.root) {
		return
	}
	var wanted []string
	for _, t := range slices.Concat(f.transcripts(filepath.Join(c.root, "archived_sessions"), 0), f.transcripts(filepath.Join(c.root, "sessions"), 3)) {
		thread, rollout := rolloutIDs(t.path)
		if c.rollouts[rollout] = t.path; thread == "" || filepath.Base(filepath.Dir(t.path)) == "archived_sessions" {
			continue
		}
		if filepath.Base(t.path) > filepath.Base(c.threads[thread]) {
			c.threads[thread] = t.path
		}
		if f.recent(t) {
			wanted = append(wanted, thread)
		}
	}
	c.readLocks()
	c.readProcesses()
	for thread, owner := range c.owners {
		if owner.Live != No {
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

func (c *codexFinder) readLocks() {
	for _, path := range c.entries(filepath.Join(c.root, "thread-writer-locks")) {
		thread, ok := strings.CutSuffix(filepath.Base(path), ".lock")
		if !ok || !isID(thread) {
			continue
		}
		s := &Session{By: byLock}
		switch pid, err := c.table.LockHolder(path); {
		case errors.Is(err, proc.ErrGone) || isMissing(err): // the file outlives a killed holder
			c.disown(s)
		case err != nil:
			s.Live, s.doubt = Unknown, "its lock could not be probed: "+rootCause(err)
		default:
			s.heldBy(c.all()[pid])
		}
		// The lock is made when the thread is loaded, which can be long after the daemon started.
		if info, err := c.m.stat(path); err == nil && s.Live != No && info.ModTime().After(s.Started) {
			s.Started = info.ModTime()
		}
		c.owners[thread] = s
	}
}

func (c *codexFinder) readProcesses() {
	var terminals []program
	daemonRuns := false
	for _, p := range c.running("codex") {
		isDaemon := p.isSubcommand("app-server mcp-server")
		daemonRuns = daemonRuns || isDaemon
		for _, path := range c.table.OpenFiles(p.PID) {
			if thread, _ := rolloutIDs(path); c.threads[thread] != "" && (c.owners[thread] == nil || c.owners[thread].Live != Yes) {
				c.owners[thread] = &Session{By: byProcess}
				c.owners[thread].heldBy(p.Process)
			}
		}
		holds := false
		for _, s := range c.owners {
			if s.pid == p.PID {
				holds, s.sharedOwner = true, isDaemon
			}
		}
		if !holds && !isDaemon && !p.isSubcommand("login logout mcp sandbox debug completion apply cloud features update") {
			terminals = append(terminals, p)
		}
	}
	for _, p := range terminals {
		if !daemonRuns { // otherwise it shows one of the daemon's threads, and nothing says which
			c.unmapped(p, "nothing may have been typed yet, or it uses another CODEX_HOME")
		}
	}
}

func (c *codexFinder) addThreads(ids []string) {
	names := c.names()
	sessions, parents := map[string]*Session{}, map[string]string{}
	for _, id := range ids {
		s := c.owners[id]
		if s == nil {
			s = &Session{By: byFile}
			c.disown(s)
		}
		s.Agent, s.ID, s.Name, s.probe = c.agent.name, id, names[id], c.probe
		s.resume, s.resumeEnv = []string{"resume", id}, c.m.moved("CODEX_HOME")
		s.Self = id == c.m.getenv("CODEX_THREAD_ID") || id == c.m.getenv("CODEX_SESSION_ID")
		s.Source = digest.Source{Format: digest.Codex, Files: c.m.Files, Path: c.threads[id]}
		if s.Source.Path != "" { // a held lock with no rollout is a thread in which nothing was typed
			d, _ := digest.Peek(s.Source) // reading it again will name any fault
			s.Dir, s.Source.Child, parents[id] = d.Dir, d.Parent != "", d.Parent
			s.Source.Earlier = c.history(s, d.Base)
		} else if s.Live != Yes {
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
			c.add(s)
			continue
		}
		top := s
		for range len(ids) { // bounded, in case of a loop
			if top != nil && top.Source.Child {
				top = sessions[parents[top.ID]]
			}
		}
		if s.Kind = "subagent"; top != nil && !top.Source.Child {
			top.Children, top.Self = append(top.Children, s), top.Self || s.Self
		} else if s.Live == Yes {
			c.gap(id, "a subagent is running, but its parent thread was not found")
		}
	}
}

// history lists the earlier files that a rewound or forked thread continues, oldest first.
func (c *codexFinder) history(s *Session, base digest.Base) (parts []digest.Part) {
	const longestChain = 64
	for base.ID != "" && !s.Source.Child {
		path := c.rollouts[base.ID]
		if path == "" || len(parts) == longestChain {
			c.gap(s.ID, "the start of this thread is in a rollout that is missing or compressed, so its ask and work are incomplete")
			break
		}
		parts = slices.Insert(parts, 0, digest.Part{Path: path, Length: base.Length})
		d, _ := digest.Peek(digest.Source{Format: digest.Codex, Files: c.m.Files, Path: path})
		base = d.Base
	}
	return parts
}

func (c *codexFinder) names() map[string]string {
	names := map[string]string{}
	index, err := c.m.tail(filepath.Join(c.root, "session_index.jsonl"), maxSmallFile)
	if err != nil && !isMissing(err) {
		c.gap("", "thread names are unavailable: %v", err)
	}
	for line := range strings.Lines(index) {
		if name := gjson.Get(line, "thread_name").Str; name != "" {
			names[gjson.Get(line, "id").Str] = name
		}
	}
	return names
}
