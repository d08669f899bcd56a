package host

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// listingDeadline is how long one search for transcripts may take.
const listingDeadline = 3 * time.Second

// A Transcript is a file that may hold a session.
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

// Examine returns a transcript's size and time.
func (m Machine) Examine(file string) Transcript {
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
func (m Machine) FindTranscripts(dir string, depth int, enter func(folder string) bool) (found []Transcript, problems []error) {
	if _, err := m.Stat(dir); IsMissing(err) {
		return nil, nil
	}
	l := &listing{Machine: m, enter: enter}
	done := make(chan struct{})
	go func() {
		l.search(dir, depth)
		close(done)
	}()
	timer := time.NewTimer(m.Limit(listingDeadline))
	defer timer.Stop()
	select {
	case <-done:
	case <-timer.C:
		problems = []error{fmt.Errorf("%s could not be listed in %v", dir, m.Limit(listingDeadline))}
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
	defer func() {
		if fault := recover(); fault != nil {
			l.note(nil, fmt.Errorf("a fault in sweep stopped the listing of %s: %v", dir, fault))
		}
	}()
	found, others, err := l.readFolder(dir)
	l.note(found, err)
	var group errgroup.Group
	group.SetLimit(8)
	for _, name := range slices.Backward(others) { // folders that are named by date come newest first
		switch {
		case depth <= 0:
		case l.enter == nil, l.enter(name):
			group.Go(func() error {
				l.search(name, depth-1)
				return nil
			})
		}
	}
	_ = group.Wait() // no error is returned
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
	found, others = sortOut(dir, names, func(name string) (int64, time.Time) { return m.measure(dir + "/" + name) })
	return found, others, err
}

// sortOut measures the transcripts among a folder's names. Hidden names are left out.
func sortOut(dir string, names []string, measure func(name string) (int64, time.Time)) (found []Transcript, others []string) {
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
