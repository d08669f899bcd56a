package evidence

import (
	"slices"
	"strings"

	"sweep/digest/internal/event"
	"sweep/digest/internal/field"
)

// commitsIn finds git's own report of each commit: "[branch 5e3ca9c] subject".
func commitsIn(output string) (commits []event.Work) {
	for line := range strings.Lines(output) {
		rest, opened := strings.CutPrefix(line, "[")
		head, subject, shut := strings.Cut(rest, "] ")
		if !opened || !shut {
			continue
		}
		if fields := strings.Fields(head); len(fields) >= 2 && len(fields) <= 3 {
			if hash := fields[len(fields)-1]; len(hash) >= 7 && strings.Trim(hash, "0123456789abcdef") == "" {
				commits = append(commits, event.Work{Text: strings.TrimSpace(subject), Hash: hash, Branch: fields[0]})
			}
		}
	}
	return commits
}

// proveCommit believes git's report even if a later command failed. A quiet
// commit has none, and counts if its call succeeded and shows no failure.
func proveCommit(r run) []event.Work {
	w := event.Work{Text: r.commitSubject()}
	i := slices.IndexFunc(*r.commits, func(shown event.Work) bool { return w.Text == "" || strings.HasPrefix(shown.Text, w.Text) })
	if i < 0 && len(*r.commits) > 0 && !r.quiet() { // a hook or a variable changed the subject
		i = 0
	}
	switch {
	case i >= 0:
		w = (*r.commits)[i]
		*r.commits = slices.Delete(*r.commits, i, i+1)
	case r.certain():
	case !r.exitOK || field.ContainsAny(r.output, "nothing to commit", "no changes added", "nothing added", "fatal:", "error:", "Failed", "failed"):
		return nil
	case !strings.Contains(r.output, " changed") && (w.Text == "" || !strings.Contains(r.output, w.Text)):
		return nil // neither the tail of git's report nor a log shows it
	}
	w.Amends = r.has("--amend")
	return []event.Work{w}
}

func provePicks(r run) []event.Work {
	picks := *r.commits
	*r.commits = nil
	return picks
}

func (r run) quiet() bool {
	return slices.ContainsFunc(r.Args, func(arg string) bool { return arg == "--quiet" || isShortFlag(arg, 'q') })
}

func isShortFlag(arg string, flag rune) bool {
	return len(arg) > 1 && len(arg) < 6 && arg[0] == '-' && arg[1] != '-' && strings.ContainsRune(arg, flag)
}

func (r run) commitSubject() string {
	message := r.Stdin
	for i, arg := range r.Args {
		if value, ok := strings.CutPrefix(arg, "--message="); ok {
			message = value
			break
		}
		if (arg == "--message" || isShortFlag(arg, 'm')) && i+1 < len(r.Args) {
			message = r.Args[i+1]
			break
		}
	}
	subject, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	if strings.HasPrefix(subject, "$") {
		return ""
	}
	return subject
}

// provePush believes a line that shows a ref moving, or else the exit status.
func provePush(r run) []event.Work {
	if r.has("-n", "--delete", "-d") || field.ContainsAny(r.output, "[rejected]", "[remote rejected]", "failed to push") && !r.certain() {
		return nil
	}
	var pushed []event.Work
	fetching := false // a fetch or a pull prints the same lines
	for line := range strings.Lines(r.output) {
		if field.HasAnyPrefix(line, "From ", "To ") {
			fetching = line[0] == 'F'
		}
		from, to, moved := strings.Cut(line, " -> ")
		if fields := strings.Fields(to); moved && !fetching && len(fields) > 0 && field.ContainsAny(from, "..", "[new ") && !strings.HasPrefix(to, "origin/") {
			pushed = append(pushed, event.Work{Text: fields[0]})
		}
	}
	tracked := field.Between(r.output, "ranch '", "' set up to track")
	upToDate := strings.Contains(r.output, "Everything up-to-date")
	if len(pushed) > 0 || upToDate || !r.certain() && !strings.Contains(r.output, "' set up to track") {
		return pushed
	}
	if len(r.operands) > 1 && r.operands[1] != "HEAD" && !strings.Contains(r.operands[1], "$") {
		return []event.Work{{Text: r.operands[1][strings.Index(r.operands[1], ":")+1:]}}
	}
	return []event.Work{{Text: tracked}}
}
