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
	found    []Transcript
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
	found = slices.SortedFunc(slices.Values(l.found), func(a, b Transcript) int { return strings.Compare(a.Path, b.Path) })
	return found, append(problems, l.problems...)
}

func (l *listing) note(found []Transcript, problem error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.found = append(l.found, found...)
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
	paths, examined, err := l.readFolder(dir)
	found := make([]Transcript, 0, len(examined))
	var group errgroup.Group
	group.SetLimit(4)
	for _, name := range slices.Backward(paths) { // folders that are named by date come newest first
		switch {
		case strings.HasPrefix(path.Base(name), "."):
		case strings.HasSuffix(name, ".jsonl") && examined[name] != nil:
			found = append(found, Transcript{name, examined[name].Size(), examined[name].ModTime()})
		case strings.HasSuffix(name, ".jsonl"):
			found = append(found, l.Examine(name))
		case depth > 0 && (l.enter == nil || l.enter(name)):
			group.Go(func() error {
				l.search(name, depth-1)
				return nil
			})
		}
	}
	l.note(found, err)
	_ = group.Wait() // no error is returned
}

// A folderExaminer describes all of a folder's entries at once, for less than a Stat of each.
type folderExaminer interface {
	examineFolder(dir string) ([]fs.FileInfo, error)
}

// readFolder lists a folder's paths in order. It describes its plain files too, where that is cheap.
func (m Machine) readFolder(dir string) (paths []string, examined map[string]fs.FileInfo, err error) {
	if files, ok := m.Files.(folderExaminer); ok {
		if infos, err := files.examineFolder(dir); err == nil {
			examined = make(map[string]fs.FileInfo, len(infos))
			for _, info := range infos {
				paths = append(paths, dir+"/"+info.Name())
				if info.Mode().IsRegular() {
					examined[paths[len(paths)-1]] = info
				}
			}
			slices.Sort(paths)
			return paths, examined, nil
		}
	}
	paths, err = m.ReadDir(dir)
	return paths, nil, err
}
