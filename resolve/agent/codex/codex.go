// Package codex finds the threads of Codex. A thread is live while its lock is held, which lasts a minute beyond /quit.
// The lock is only ever looked at: Codex tries just once to take one, and would fail if sweep had it.
package codex

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"sweep/digest"
	"sweep/digest/event"
	"sweep/resolve/agent"
	"sweep/resolve/host"
)

// finder finds Codex threads. One is live while its lock is held, or, before
// there were locks, while a process keeps its rollout open.
type finder struct {
	*agent.Finder
	root       string
	threads    map[string]string // thread id to its newest rollout file
	rollouts   map[string]string // rollout id to its file
	incomplete bool              // not every folder of rollouts could be listed
	owners     map[string]*agent.Session
}

func find(f *agent.Finder) {
	c := &finder{
		Finder: f, root: f.Folder("CODEX_HOME", ".codex"),
		threads: map[string]string{}, rollouts: map[string]string{}, owners: map[string]*agent.Session{},
	}
	if !f.Installed(c.root) {
		return
	}
	c.readLocks()
	c.readOpenRollouts()
	wanted := c.listRollouts()
	for thread, owner := range c.owners {
		if owner.Live != agent.Dead {
			wanted = append(wanted, thread)
		}
	}
	slices.Sort(wanted)
	c.addThreads(slices.Compact(wanted))
	c.tieTerminals()
}

// listRollouts finds each thread's newest file, and returns the threads that were written recently.
func (f *finder) listRollouts() (recent []string) {
	gaps := len(f.Gaps)
	for _, t := range f.Transcripts(host.Join(f.root, "sessions"), 3, nil) {
		if thread := f.noteRollout(t.Path); thread != "" && f.InPeriod(t) {
			recent = append(recent, thread)
		}
	}
	f.incomplete = len(f.Gaps) > gaps
	return recent
}

// noteRollout notes a file, and returns its thread if it is a rollout.
func (f *finder) noteRollout(file string) string {
	thread, rollout := rolloutIDs(file)
	if thread != "" {
		f.rollouts[rollout] = file
		if old := f.threads[thread]; old == "" || path.Base(file) > path.Base(old) {
			f.threads[thread] = file
		}
	}
	return thread
}

// rolloutIDs reads "rollout-<time>-<thread id>[_<rollout id>].jsonl".
func rolloutIDs(file string) (thread, rollout string) {
	const prefix = len("rollout-2026-12-25T05-19-42-")
	name, isLog := strings.CutSuffix(path.Base(file), ".jsonl")
	if !isLog || !strings.HasPrefix(name, "rollout-") || len(name) <= prefix {
		return "", ""
	}
	thread, rollout, _ = strings.Cut(name[prefix:], "_")
	return thread, cmp.Or(rollout, thread)
}

func (f *finder) readLocks() {
	for _, file := range f.Entries(host.Join(f.root, "thread-writer-locks")) {
		if thread, ok := strings.CutSuffix(path.Base(file), ".lock"); ok && agent.IsSafeID(thread) {
			f.owners[thread] = &agent.Session{}
			f.CheckLock(f.owners[thread], file)
		}
	}
}

// readOpenRollouts serves the versions that have no locks, and finds live threads' files without a search.
func (f *finder) readOpenRollouts() {
	for _, p := range f.OwnProcesses() {
		for _, file := range f.OpenFiles(p.PID) {
			name, ok := f.Rel(f.root, file)
			if !ok {
				name = "sessions/" + strings.TrimPrefix(file[max(0, strings.LastIndex(file, "/sessions/")):], "/sessions/") // the folder may be a link
			}
			if thread, _ := rolloutIDs(file); thread == "" || !f.Exists(host.Join(f.root, name)) {
				continue
			}
			if thread := f.noteRollout(host.Join(f.root, name)); f.owners[thread] == nil || f.owners[thread].Live != agent.Alive {
				f.owners[thread] = &agent.Session{TiedBy: agent.ByProcess}
				f.owners[thread].SetOwner(p.Process)
			}
		}
	}
}

func (f *finder) addThreads(ids []string) {
	names := f.names()
	sessions, parents := map[string]*agent.Session{}, map[string]string{}
	for _, id := range ids {
		s := f.owners[id]
		if s == nil {
			s = &agent.Session{TiedBy: agent.ByFile}
			f.MarkNoOwner(s)
		}
		s.Agent, s.ID, s.Name, s.CompleteHint, s.ConfigDir = f.Spec.Name, id, names[id], f.probe, f.MovedConfigDir()
		s.Self = f.IsCaller(id, "CODEX_THREAD_ID", "CODEX_SESSION_ID")
		s.Source = event.Source{Format: digest.Codex, Files: f.Files, Home: f.Home, Path: f.threads[id]}
		switch {
		case s.Source.Path != "":
			d, _ := digest.Peek(s.Source) // reading it again will name any fault
			s.Dir, s.Source.Child, parents[id] = d.Dir, d.Parent != "", d.Parent
			s.Source.Earlier = f.history(s, d.Base)
		case s.Live != agent.Alive:
			continue
		case f.incomplete: // otherwise, a held lock with no rollout is a thread in which nothing was typed
			s.TiedBy, s.WhyNoTranscript = agent.Unresolved, "its transcript was not found, but not every folder could be listed"
		}
		sessions[id] = s
	}
	for _, id := range ids {
		if s := sessions[id]; s != nil && s.Source.Child {
			f.addChild(s, sessions, parents)
		} else if s != nil {
			f.Add(s)
		}
	}
}

// addChild adds a subagent's thread to the top of its family.
func (f *finder) addChild(s *agent.Session, sessions map[string]*agent.Session, parents map[string]string) {
	top := s
	for i := 0; i < len(sessions) && top != nil && top.Source.Child; i++ { // bounded, in case of a loop
		top = sessions[parents[top.ID]]
	}
	s.Kind = "subagent"
	if top != nil && !top.Source.Child {
		top.Children, top.Self = append(top.Children, s), top.Self || s.Self
	} else if s.Live == agent.Alive {
		f.AddGap(s.ID, "a subagent is running, but its parent thread was not found")
	}
}

// rollout finds a file by its rollout id, also among the archived ones.
func (f *finder) rollout(id string) string {
	if f.rollouts[id] != "" {
		return f.rollouts[id]
	}
	for _, file := range f.Entries(host.Join(f.root, "archived_sessions")) {
		if _, rollout := rolloutIDs(file); rollout == id {
			return file
		}
	}
	return ""
}

// history lists the earlier files that a rewound or forked thread continues, oldest first.
func (f *finder) history(s *agent.Session, base event.Base) (parts []event.Part) {
	const longestChain = 64
	for base.ID != "" && !s.Source.Child {
		path := f.rollout(base.ID)
		if path == "" || len(parts) == longestChain {
			f.AddGap(s.ID, "the start of this thread is in a transcript that is missing or compressed, so its ask and work are incomplete")
			break
		}
		parts = slices.Insert(parts, 0, event.Part{Path: path, Length: base.Length})
		d, _ := digest.Peek(event.Source{Format: digest.Codex, Files: f.Files, Path: path})
		base = d.Base
	}
	return parts
}

func (f *finder) names() map[string]string {
	names := map[string]string{}
	index, err := f.ReadLastLines(host.Join(f.root, "session_index.jsonl"), host.MaxSmallFile)
	if err != nil && !host.IsMissing(err) {
		f.AddGap("", "thread names are unavailable: %v", err)
	}
	for line := range strings.Lines(index) {
		if name := gjson.Get(line, "thread_name").Str; name != "" {
			names[gjson.Get(line, "id").Str] = name
		}
	}
	return names
}

// Spec says how the sessions of Codex are found and resumed.
func Spec() agent.Spec {
	isHelper := func(p host.Program) bool {
		const helpers = "login logout mcp sandbox debug completion apply cloud features update agents doctor plugin queue archive"
		return isServer(p) || p.IsSubcommand(helpers) || p.HasArgument("--codex-run-as")
	}
	return agent.Spec{
		Name: "codex", Aliases: []string{"codex-cli"},
		Commands: []string{"codex"}, IsHelper: isHelper, WhyNoSession: "nothing may have been typed yet, or it uses another CODEX_HOME",
		Find:    find,
		Resume:  agent.Resumer{Programs: []string{"codex"}, Flag: "resume ", Variable: "CODEX_HOME"},
		Formats: []event.Format{digest.Codex},
	}
}

// isServer reports whether a process runs threads for other programs to show.
func isServer(p host.Program) bool { return p.IsSubcommand("app-server mcp-server") }
