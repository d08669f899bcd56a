package host

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"sweep/resolve/concurrent"
)

// listingDeadline is how long one search for transcripts may take.
const listingDeadline = 3 * time.Second

// A Transcript is a file that may contain a session.
type Transcript struct {
	Path     string
	Size     int64
	Modified time.Time // zero if it could not be examined; reading it then names the cause
}

// Stem is the file's name without ".jsonl".
func (t Transcript) Stem() string {
	return strings.TrimSuffix(t.Path[strings.LastIndexByte(t.Path, '/')+1:], ".jsonl")
}

// NewestFirst orders transcripts.
func NewestFirst(a, b Transcript) int { return b.Modified.Compare(a.Modified) }

// StatTranscript returns a transcript's size and time.
func (m Machine) StatTranscript(file string) Transcript {
	size, modified := m.measure(file)
	return Transcript{file, size, modified}
}

func (m Machine) measure(file string) (size int64, modified time.Time) {
	if info, err := m.Stat(file); err == nil {
		return info.Size(), info.ModTime()
	}
	return 0, time.Time{}
}

// A listing is a search for transcripts under way.
type listing struct {
	Machine
	enter func(folder string) bool

	mu       sync.Mutex
	folders  [][]Transcript // each in order
	problems []error
}

// FindTranscripts lists the ".jsonl" files that lie up to depth folders below dir, by path. It goes only into
// the folders that enter allows, if that is not nil. When it runs late, it returns what it has and a problem.
func (h *Host) FindTranscripts(dir string, depth int, enter func(folder string) bool) (found []Transcript, problems []error) {
	if _, err := h.Stat(dir); IsMissing(err) {
		return nil, nil
	}
	l := &listing{Machine: h.Machine, enter: enter}
	_, err := concurrent.WithDeadline(h.Context, h.Deadline(listingDeadline), func() (struct{}, error) {
		l.search(dir, depth)
		return struct{}{}, nil
	})
	if err != nil {
		problems = []error{fmt.Errorf("%s could not be listed: %w", dir, err)}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	slices.SortFunc(l.folders, func(a, b []Transcript) int { return byPath(a[0], b[0]) })
	return slices.Concat(l.folders...), append(problems, l.problems...)
}

func (l *listing) note(found []Transcript, problem error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(found) > 0 {
		l.folders = append(l.folders, found)
	}
	if problem != nil {
		l.problems = append(l.problems, problem)
	}
}

func (l *listing) search(dir string, depth int) {
	const foldersAtOnce = 8
	found, others, err := l.readFolder(dir)
	l.note(found, err)
	if depth <= 0 {
		return
	}
	slices.Reverse(others) // folders that are named by date come newest first
	l.note(nil, concurrent.Each(foldersAtOnce, others, func(folder string) {
		if l.enter == nil || l.enter(folder) {
			l.search(folder, depth-1)
		}
	}))
}

// A folderExaminer does the work of readFolder for less than a Stat of each whole path. If it fails, that names the cause.
type folderExaminer interface {
	examineFolder(dir string) (found []Transcript, others []string, ok bool)
}

// readFolder returns a folder's transcripts, and the other paths in it, in order.
func (m Machine) readFolder(dir string) (found []Transcript, others []string, err error) {
	if files, ok := m.Files.(folderExaminer); ok {
		if found, others, ok := files.examineFolder(dir); ok {
			return found, others, nil
		}
	}
	names, err := m.ReadDir(dir)
	for i := range names {
		names[i] = path.Base(names[i])
	}
	found, others = splitTranscripts(dir, names, func(name string) (int64, time.Time) { return m.measure(dir + "/" + name) })
	return found, others, err
}

// splitTranscripts measures the transcripts among a folder's names. Hidden names are left out.
func splitTranscripts(dir string, names []string, measure func(name string) (int64, time.Time)) (found []Transcript, others []string) {
	found = make([]Transcript, 0, len(names))
	for _, name := range names {
		switch {
		case strings.HasPrefix(name, "."):
		case strings.HasSuffix(name, ".jsonl"):
			size, modified := measure(name)
			found = append(found, Transcript{dir + "/" + name, size, modified})
		default:
			others = append(others, dir+"/"+name)
		}
	}
	return found, others
}

func byPath(a, b Transcript) int { return strings.Compare(a.Path, b.Path) }
