package report

import (
	"os"

	"golang.org/x/sys/windows"
)

// EnableColor prepares a terminal for colour, and reports whether it can show any.
func EnableColor(terminal *os.File) bool {
	var mode uint32
	console := windows.Handle(terminal.Fd())
	return windows.GetConsoleMode(console, &mode) == nil && windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
