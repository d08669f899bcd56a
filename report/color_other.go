//go:build !windows

package report

import "os"

// EnableColor prepares a terminal for colour, and reports whether it can show any.
func EnableColor(*os.File) bool { return true }
