package proc

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"
)

// TestMain lets the test binary be a child that holds a lock and a port until its input ends.
func TestMain(m *testing.M) {
	if name := os.Getenv("HOLD_LOCK"); name != "" {
		f, err := os.OpenFile(name, os.O_RDWR, 0)
		if err != nil || lock(f) != nil {
			os.Exit(1)
		}
		port := 0
		if listener, err := net.Listen("tcp", "127.0.0.1:0"); err == nil { // a sandbox may forbid it
			defer func() { _ = listener.Close() }()
			port = listener.Addr().(*net.TCPAddr).Port
		}
		fmt.Println(port)
		_, _ = io.Copy(io.Discard, os.Stdin)
		_ = f.Close()
		return
	}
	m.Run()
}

// nativeFiles takes native paths, as the machine's file system does.
type nativeFiles struct{}

func (nativeFiles) Open(name string) (fs.File, error)      { return os.Open(name) }
func (nativeFiles) ReadLink(name string) (string, error)   { return os.Readlink(name) }
func (nativeFiles) Lstat(name string) (fs.FileInfo, error) { return os.Lstat(name) }

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// This is the one test of the real system calls. It asks only about its own child.
func TestAChildAsTheSystemDescribesIt(t *testing.T) {
	dir := t.TempDir()
	lockFile := filepath.Join(dir, "a.lock")
	self, err := os.Executable()
	must(t, err, os.WriteFile(lockFile, nil, 0o600))
	child := exec.Command(self, "two words", `a"b`)
	child.Dir, child.Env = dir, []string{"HOLD_LOCK=" + lockFile, "GOCOVERDIR=" + dir}
	input, err := child.StdinPipe()
	output, err2 := child.StdoutPipe()
	before := time.Now()
	must(t, err, err2, child.Start())
	stop := sync.OnceFunc(func() { must(t, input.Close(), child.Wait()) })
	defer stop()
	var port int
	_, err = fmt.Fscanln(output, &port)
	must(t, err)

	table, pid := Native(nativeFiles{}, os.Getuid()), child.Process.Pid
	p, err := table.Get(pid)
	const slack = time.Minute // Linux works it out from the time of boot
	if err != nil || p.Start.Before(before.Add(-slack)) || p.Start.After(time.Now().Add(slack)) {
		t.Errorf("started at %v, not %v: %v", p.Start, before, err)
	}
	if args := table.Args(pid); len(args) != 3 || !slices.Equal(args[1:], child.Args[1:]) {
		t.Errorf("got the arguments %q", args)
	}
	want, err := os.Stat(dir)
	if got, err2 := os.Stat(table.Dir(pid)); err != nil || err2 != nil || !os.SameFile(got, want) {
		t.Errorf("got the folder %q, want %q", table.Dir(pid), dir)
	}
	hasNoOwner := slices.Contains(table.ListeningPorts(0), port) // as under Wine
	if got := table.ListeningPorts(pid); port != 0 && !hasNoOwner && !slices.Equal(got, []int{port}) {
		t.Errorf("it listens on %d, not on %v", port, got)
	}
	if table.OfOtherUser(pid) {
		t.Error("it belongs to another user")
	}
	holders, lockErr := table.LockHolders(lockFile)
	isUnanswered := lockErr != nil && !errors.Is(lockErr, ErrGone) && table.System() == Windows
	if !isUnanswered && (lockErr != nil || table.System() != Darwin && !slices.Contains(holders, pid)) {
		t.Errorf("the lock is held by %v: %v", holders, lockErr)
	}

	stop()
	table = Native(nativeFiles{}, os.Getuid())
	if after, err := table.Get(pid); !errors.Is(err, ErrGone) && after.Start.Equal(p.Start) {
		t.Errorf("after its end: %v", err)
	}
	if isUnanswered {
		t.Skipf("this system does not name a file's users: %v", lockErr)
	}
	if _, err := table.LockHolders(lockFile); !errors.Is(err, ErrGone) {
		t.Errorf("after its end the lock is not free: %v", err)
	}
}
