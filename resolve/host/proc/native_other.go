//go:build !darwin && !windows

package proc

import "io/fs"

// Native returns the processes of this machine.
func Native(files fs.FS, uid int) Table { return Procfs(files, "/proc", uid) }
