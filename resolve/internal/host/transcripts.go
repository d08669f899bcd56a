package host

import (
	"fmt"
	"io/fs"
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
func (t Transcript) Stem() string { return strings.TrimSuffix(path.Base(t.Path), ".jsonl") }

// NewestFirst orders transcripts.
func NewestFirst(a, b Transcript) int { return b.Modified.Compare(a.Modified) }

// Examine returns a transcript's size and time.
func (m Machine) Examine(file string) Transcript {
	t := Transcript{Path: file}
	if info, err := m.Stat(file); err == nil {
		t.Size, t.Modified = info.Size(), info.ModTime()
	}
	return t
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
		if depth > 0 && (l.enter == nil || l.enter(name)) {
			group.Go(func() error {
				l.search(name, depth-1)
				return nil
			})
		}
	}
	_ = group.Wait() // no error is returned
}

// A folderExaminer describes all of a folder's entries at once, for less than a Stat of each.
type folderExaminer interface {
	examineFolder(dir string) ([]fs.FileInfo, error)
}

// readFolder returns a folder's transcripts, and the other paths in it, in order. Hidden names are left out.
func (m Machine) readFolder(dir string) (found []Transcript, others []string, err error) {
	add := func(name string, info fs.FileInfo) {
		switch {
		case strings.HasPrefix(path.Base(name), "."):
		case !strings.HasSuffix(name, ".jsonl"):
			others = append(others, name)
		case info != nil && info.Mode().IsRegular():
			found = append(found, Transcript{name, info.Size(), info.ModTime()})
		default:
			found = append(found, m.Examine(name))
		}
	}
	if files, ok := m.Files.(folderExaminer); ok {
		if infos, err := files.examineFolder(dir); err == nil {
			found = make([]Transcript, 0, len(infos))
			for _, info := range infos {
				add(dir+"/"+info.Name(), info)
			}
			slices.SortFunc(found, byPath)
			slices.Sort(others)
			return found, others, nil
		}
	}
	paths, err := m.ReadDir(dir)
	for _, name := range paths {
		add(name, nil)
	}
	return found, others, err
}

func byPath(a, b Transcript) int { return strings.Compare(a.Path, b.Path) }
