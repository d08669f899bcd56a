package event

import (
	"time"
)

// A Sink takes the events of one transcript from its reader, newest first, and
// tells the reader what is still worth decoding.
type Sink interface {
	// Add takes the events of the next older record.
	Add(Node)
	// Touch notes activity that is no event.
	Touch(at time.Time)
	// Problem notes something that could not be read. It must quote no conversation.
	Problem(format string, args ...any)

	// Unrecognised counts a record that stands where conversation should, and that the reader does not know.
	Unrecognised()

	// WantsText reports whether messages and turns of this age still matter.
	WantsText() bool
	// WantsEvidence reports whether calls are searched for work, however old they are.
	WantsEvidence() bool
	// WantsCommand reports whether a shell command that starts in dir may add to the evidence. Both may still be escaped as JSON.
	WantsCommand(dir, command string) bool
	// WantsEveryResult reports whether any call could still be pending, or part of a loop.
	WantsEveryResult() bool
	// WantsResult reports whether the result of this call is worth looking up.
	WantsResult(*ToolCall) bool
}
