package evidence

import (
	"slices"
	"strings"

	"sweep/digest/internal/field"
)

// A background lists the commands that one call has started and not waited for. Only the same call
// can show that one has ended: in a later one, a job's number or pid says nothing of which it was.
type background []string

// after returns the list as a command leaves it.
func (b background) after(r *run) background {
	switch program := r.Args[0]; {
	case r.Background:
		return append(b, strings.Join(r.Args, " "))
	case r.Conditional || r.has("-0"): // that signal only asks whether a process lives
	case program == "wait" && len(r.Args) == 1:
		return nil
	case program == "wait" || program == "kill":
		for _, operand := range r.operands {
			if len(b) > 0 && field.HasAnyPrefix(operand, "%", "$!") { // the shell's own names for a job
				b = b[:len(b)-1]
			}
		}
	case (program == "pkill" || program == "killall") && len(r.operands) > 0:
		return slices.DeleteFunc(b, func(command string) bool { return strings.Contains(command, r.operands[len(r.operands)-1]) })
	}
	return b
}
