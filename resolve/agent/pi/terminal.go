package pi

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"sweep/resolve/agent"
	"sweep/resolve/host"
	"sweep/resolve/host/proc"
)

const noReplyYet = "it has no transcript yet: either nothing was typed, or its first reply has not come"

// below names a folder within each of dirs that is not empty.
func below(dirs []string, name string) (paths []string) {
	for _, dir := range dirs {
		if path := host.Join(dir, name); dir != "" && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// tieAll ties each process to its session: by breadcrumb, by open file, or by a guess.
func (f *finder) tieAll(programs []host.Program, crumbDirs []string) {
	untied := slices.DeleteFunc(programs, func(p host.Program) bool { return f.tieByBreadcrumb(p, crumbDirs) || f.tieByOpenFile(p) })
	for _, group := range f.ByFolder(untied) {
		f.guess(group, false)
	}
}

// tieByBreadcrumb goes from a process to the file that its terminal's breadcrumb
// names. Terminals are reused, so an older breadcrumb is another process's.
func (f *finder) tieByBreadcrumb(p host.Program, dirs []string) bool {
	for _, crumb := range f.breadcrumbs(p, dirs) {
		lines := strings.Split(strings.ReplaceAll(f.ReadText(crumb), "\r", ""), "\n")
		if len(lines) < 2 || !strings.HasSuffix(lines[1], ".jsonl") {
			continue
		}
		s := f.session(host.Clean(lines[1]), agent.ByTerminal)
		s.Dir = cmp.Or(s.Dir, lines[0])
		if f.Terminal(p.PID) == "" {
			if !f.SamePath(lines[0], p.Dir) || f.ByID[s.ID] != nil {
				continue
			}
			s.WhyUncertain = "a guess: the session that was opened last in its process's folder"
		}
		if !f.Exists(s.Source.Path) {
			s.Source.Path, s.WhyNoTranscript = "", noReplyYet
		}
		s.StartWasRecorded = true // the breadcrumb's own time bears it out
		f.addOwned(s, p)
		return true
	}
	return false
}

// breadcrumbs lists those that a process may have written, newest first. On Windows
// only its environment would name the one, so all are listed.
func (f *finder) breadcrumbs(p host.Program, dirs []string) (files []string) {
	key := strings.ReplaceAll(strings.TrimPrefix(f.Terminal(p.PID), "/dev/"), "/", "-")
	for _, dir := range dirs {
		if key != "" {
			files = append(files, host.Join(dir, key))
		} else if f.System() == proc.Windows {
			files = append(files, f.Entries(dir)...)
		}
	}
	slices.SortFunc(files, func(a, b string) int { return f.Modified(b).Compare(f.Modified(a)) })
	return slices.DeleteFunc(files, func(file string) bool { return !agent.WrittenSince(f.Modified(file), p) })
}

func (f *finder) tieByOpenFile(p host.Program) bool {
	for _, open := range f.OpenFiles(p.PID) {
		if !strings.HasSuffix(open, ".jsonl") {
			continue
		}
		// A name is unique, and the folders above it may be links.
		if i := slices.IndexFunc(f.files, func(t host.Transcript) bool { return path.Base(t.Path) == path.Base(open) }); i >= 0 {
			f.addOwned(f.session(f.files[i].Path, agent.ByProcess), p)
			return true
		}
	}
	return false
}
