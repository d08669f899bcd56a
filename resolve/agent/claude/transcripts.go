package claude

import (
	"slices"
	"strings"
	"unicode/utf16"

	"sweep/digest"
	"sweep/digest/event"
	"sweep/resolve/agent"
	"sweep/resolve/host"
)

// transcripts lists the transcripts of every project folder. No folder can be passed over: a resumed
// session is appended to its old file, and that leaves the folder's own time as it was.
func (f *finder) transcripts() []host.Transcript {
	if !f.listed {
		gaps := len(f.Gaps)
		f.all = slices.DeleteFunc(f.Transcripts(host.Join(f.root, "projects"), 1, nil), func(t host.Transcript) bool {
			return strings.HasPrefix(t.Stem(), "agent-") // 2.0 kept subagents beside their parents
		})
		f.listed, f.incomplete = true, len(f.Gaps) > gaps
	}
	return f.all
}

// filesOf lists the transcripts that have a session's id.
func (f *finder) filesOf(id string) (files []host.Transcript) {
	if files = f.recentFiles()[id]; files != nil {
		return files
	}
	name := "/" + id + ".jsonl"
	for _, t := range f.transcripts() {
		if strings.HasSuffix(t.Path, name) {
			files = append(files, t)
		}
	}
	return files
}

// projectFolder names the folder of a working directory's transcripts, unless that name is too long and so was cut.
func projectFolder(dir string) string {
	var name strings.Builder
	for _, r := range dir {
		if host.IsAlphanumeric(r) {
			name.WriteRune(r)
		} else {
			name.WriteString(strings.Repeat("-", utf16.RuneLen(r)))
		}
	}
	return name.String()
}

// everywhere looks for a session's file in each project folder, newest first.
func (f *finder) everywhere(id string) (files []host.Transcript) {
	folders, _ := f.ReadDir(host.Join(f.root, "projects")) // the listing of transcripts makes the gap
	for _, folder := range folders {
		if _, err := f.Stat(host.Join(folder, id+".jsonl")); err == nil {
			files = append(files, f.StatTranscript(host.Join(folder, id+".jsonl")))
		}
	}
	return files
}

// transcriptOf finds a session's file. It moves with the session's worktree, and may leave a stub behind.
// A live session's is mostly where its folder says, so that it does not wait for the listing of old ones.
func (f *finder) transcriptOf(s *agent.Session) string {
	const largestStub = 4 << 10
	var expected host.Transcript
	if s.Dir != "" {
		expected = f.StatTranscript(host.Join(f.root, "projects", projectFolder(s.Dir), s.ID+".jsonl"))
	}
	if expected.Size > largestStub {
		return expected.Path
	}
	files := f.filesOf(s.ID)
	if len(files) == 0 && expected.Size > 0 {
		return expected.Path
	}
	if len(files) == 0 {
		files = f.everywhere(s.ID)
	}
	slices.SortFunc(files, host.NewestFirst)
	for i, t := range files {
		if len(files) == 1 {
			return t.Path
		}
		if d, err := digest.Peek(f.source(t.Path)); err == nil && d.End.Turn != event.NoTurn {
			return t.Path
		} else if i == len(files)-1 {
			return files[0].Path
		}
	}
	return ""
}

func (f *finder) source(path string) event.Source {
	return event.Source{Format: digest.Claude, Files: f.Files, Home: f.Home, Path: path}
}

// attach gives a session its transcript, and reports whether there is one.
func (f *finder) attach(s *agent.Session) bool {
	s.ConfigDir = f.store
	file, id := f.transcriptOf(s), s.ID
	if file == "" {
		return false
	}
	s.Source, s.WhyNoTranscript = f.source(file), ""
	s.Source.Dir, s.Source.TaskDir = s.Dir, host.Join(f.root, "tasks", id)
	s.FindMovedTranscript = func() string {
		if files := f.everywhere(id); len(files) > 0 {
			return files[0].Path
		}
		return ""
	}
	return true
}

// recentFiles lists, by id, the transcripts of the sessions that were written to in the period of interest.
func (f *finder) recentFiles() map[string][]host.Transcript {
	if f.recent == nil {
		f.recent = map[string][]host.Transcript{}
		for _, t := range f.transcripts() {
			if f.InPeriod(t) {
				f.recent[t.Stem()] = nil
			}
		}
		for _, t := range f.transcripts() { // one that moved can have an older file too
			if files, ok := f.recent[t.Stem()]; ok {
				f.recent[t.Stem()] = append(files, t)
			}
		}
	}
	return f.recent
}
