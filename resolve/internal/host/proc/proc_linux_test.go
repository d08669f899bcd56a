package proc

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"golang.org/x/sys/unix"
)

// rooted lets a file system take absolute paths.
type rooted struct{ fs.FS }

func (r rooted) Open(name string) (fs.File, error) { return r.FS.Open(strings.TrimPrefix(name, "/")) }
func (r rooted) ReadLink(name string) (string, error) {
	return fs.ReadLink(r.FS, strings.TrimPrefix(name, "/"))
}
func (r rooted) Lstat(name string) (fs.FileInfo, error) {
	return fs.Lstat(r.FS, strings.TrimPrefix(name, "/"))
}

func TestAProcessFromItsStartToItsEnd(t *testing.T) {
	table := Native(rooted{os.DirFS("/")}, os.Getuid())
	if _, err := table.Get(1); err != nil {
		t.Skip("this system hides processes")
	}
	cmd := exec.Command("sleep", "60")
	cmd.Dir, cmd.Env = t.TempDir(), []string{}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	pid := cmd.Process.Pid
	p, err := table.Get(pid)
	if err != nil || p.Parent != os.Getpid() || table.Foreign(pid) || filepath.Base(table.Dir(pid)) != filepath.Base(cmd.Dir) {
		t.Errorf("got %+v in %s, %v", p, table.Dir(pid), err)
	}
	if same, known := p.StartedAs(p.ticks); !same || !known {
		t.Error("its own start is not recognised")
	}

	var info unix.Siginfo
	if err := errors.Join(cmd.Process.Kill(), unix.Waitid(unix.P_PID, pid, &info, unix.WEXITED|unix.WNOWAIT, nil)); err != nil {
		t.Fatal(err)
	}
	if _, err := table.Get(pid); !errors.Is(err, ErrGone) {
		t.Errorf("a zombie gave %v", err)
	}
	_ = cmd.Wait() // it was killed
	if _, err := table.Get(pid); !errors.Is(err, ErrGone) {
		t.Errorf("an ended process gave %v", err)
	}
}

func TestALockIsSeenOnlyWhileItIsHeld(t *testing.T) {
	f, err := os.Create(filepath.Join(t.TempDir(), "thread.lock"))
	if err != nil {
		t.Fatal(err)
	}
	if err := unix.Flock(int(f.Fd()), unix.LOCK_EX); err != nil {
		t.Fatal(err)
	}
	if pid, err := Native(rooted{os.DirFS("/")}, os.Getuid()).LockHolder(f.Name()); err != nil || pid != os.Getpid() {
		t.Errorf("got the holder %d, %v", pid, err)
	}
	if err := f.Close(); err != nil {
		t.Fatal(err)
	}
	if _, err := Native(rooted{os.DirFS("/")}, os.Getuid()).LockHolder(f.Name()); !errors.Is(err, ErrGone) {
		t.Errorf("a free lock gave %v", err)
	}
}

type refusing struct{}

func (refusing) Open(string) (fs.File, error) { return nil, fs.ErrPermission }

func TestARefusedProbeIsNoProof(t *testing.T) {
	if _, err := Procfs(refusing{}, "proc", 0).Get(7); err == nil || errors.Is(err, ErrGone) {
		t.Errorf("got %v", err)
	}
}

func TestAnOddNameDoesNotShiftTheFields(t *testing.T) {
	table := Procfs(fstest.MapFS{
		"proc/stat":      {Data: []byte("cpu 1\nbtime 1000\n")},
		"proc/7/stat":    {Data: []byte("7 (a) Z (b) S 3 " + strings.Repeat("0 ", 17) + "250 0")},
		"proc/7/cmdline": {Data: []byte("a\x00b c\x00")},
	}, "proc", 0)
	p, err := table.Get(7)
	if err != nil || p.Comm != "a) Z (b" || p.Parent != 3 || p.Start.UnixMilli() != 1002500 || !slices.Equal(table.Args(7), []string{"a", "b c"}) {
		t.Errorf("got %+v, %v", p, err)
	}
}

func TestStartStamps(t *testing.T) {
	linux, mac := Process{ticks: "250", boot: "b1"}, Process{Start: time.Date(2026, 9, 5, 19, 9, 47, 0, time.UTC)}
	for _, c := range []struct {
		p           Process
		stamp       string
		same, known bool
	}{
		{linux, "250", true, true}, {linux, "251", false, true}, {linux, "linux:250", true, true}, {linux, "b1:250", true, true},
		{linux, "b2:250", false, true}, {linux, "", false, false}, {linux, "Sat Sep  5 19:09:47 2026", false, false},
		{mac, "Sat Sep  5 19:09:47 2026", true, true}, {mac, "Sat Sep  5 19:09:57 2026", false, true},
		{mac, "darwin:1788635387:5", true, true}, {mac, "250", false, false},
	} {
		if same, known := c.p.StartedAs(c.stamp); same != c.same || known != c.known {
			t.Errorf("%q: same %v, known %v", c.stamp, same, known)
		}
	}
}
