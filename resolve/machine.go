package resolve

import (
	"context"
	"io/fs"
	"time"

	"sweep/resolve/host"
)

// A Machine is everything that a sweep reads. Tests and the demo replace parts of it.
type Machine struct {
	Host     string
	Home     string
	HomeOnly bool // ignore the variables that move an agent's folder
	Now      time.Time
	Env      []string
	PID, UID int

	Files   fs.FS  // takes native paths, not those of fs.ValidPath
	ProcDir string // a folder laid out like /proc, in place of the system's processes
	// Run returns the output of git or tmux, started with exactly this environment.
	Run func(ctx context.Context, env []string, program string, args ...string) (string, error)
}

// Local returns the machine that sweep runs on. Home is empty if the system names none.
func Local() Machine { return Machine(host.Local()) }

// Staged returns a machine that exists only as a txtar archive of its files.
// The archive's comment ends in a line with the machine's time.
//
// The user is "dev" on "devbox", and processes lie under proc/, with "|" between
// arguments. A name "a -> b" is a symbolic link. What git would answer lies in
// the files ".git-<subcommand>" of a worktree.
func Staged(archive []byte) Machine { return Machine(host.Staged(archive)) }
