package digest

import (
	"cmp"
	"slices"
	"strings"
)

// toolWork is the work that a code host's MCP tool does.
func toolWork(tool string) WorkKind {
	switch {
	case strings.HasSuffix(tool, "create_pull_request"):
		return PROpened
	case strings.HasSuffix(tool, "merge_pull_request"):
		return PRMerged
	case strings.HasSuffix(tool, "create_issue"):
		return Issue
	case strings.HasSuffix(tool, "add_issue_comment"):
		return Comment
	}
	return ""
}

// proveLink believes an address in the output, or else the exit status.
func proveLink(r run) []Work {
	w := linkedWork(r.kind, r.output, r.number())
	if strings.Contains(r.output, "already exists") && r.kind != Comment || w.URL == "" && !r.certain() {
		return nil
	}
	return []Work{w}
}

func proveAPIComment(r run) []Work {
	if len(r.operands) == 0 || !r.has("-f", "-F", "--field", "--raw-field", "--input") || slices.Contains(r.Args, "GET") {
		return nil
	}
	if route := r.operands[0]; strings.HasSuffix(route, "/comments") || strings.HasSuffix(route, "/replies") {
		r.operands = []string{cmp.Or(between(route, "/pulls/", "/"), between(route, "/issues/", "/"))}
		return proveLink(r)
	}
	return nil
}

func proveMerge(r run) []Work {
	if r.has("--auto", "--disable-auto", "--auto-merge") {
		return nil
	}
	number := r.number()
	for line := range strings.Lines(r.output) {
		_, rest, said := strings.Cut(line, "erged pull request ")
		if shown := digits(between(rest, "#", " ")); said && shown != "" && (number == "" || number == shown) {
			return []Work{linkedWork(PRMerged, strings.Join(r.operands, " "), shown)}
		}
	}
	if !r.certain() || containsAny(r.output, "will be automatically merged", "merge queue", "already merged", "not mergeable") {
		return nil
	}
	return []Work{linkedWork(PRMerged, strings.Join(r.operands, " "), number)}
}

// number is the pull request or issue that a command names, by number or address.
func (r run) number() string {
	if len(r.operands) == 0 || r.kind == PROpened || r.kind == Issue {
		return ""
	}
	operand := strings.TrimSuffix(r.operands[0], "/")
	if operand = strings.TrimPrefix(operand[strings.LastIndex(operand, "/")+1:], "#"); digits(operand) == operand {
		return operand
	}
	return ""
}

// linkedWork names work by the first fitting address in text, or else by its number.
func linkedWork(kind WorkKind, text, number string) Work {
	w := Work{Kind: kind}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r <= ' ' || strings.ContainsRune(`"'<>()\`, r) }) {
		if !hasAnyPrefix(word, "https://", "http://") || (kind == Comment) != strings.Contains(word, "#") {
			continue
		}
		for _, route := range []string{"/pull/", "/merge_requests/", "/issues/"} {
			_, rest, _ := strings.Cut(word, route)
			fits := kind == Comment || (kind == Issue) == (route == "/issues/")
			if n := digits(rest); n != "" && fits && w.URL == "" && (number == "" || number == n) {
				w.URL, number = strings.TrimRight(word, ".,"), n
			}
		}
	}
	switch {
	case number == "" && kind == PROpened:
		w.Text = "a PR"
	case number == "":
	case kind == PROpened || kind == PRMerged:
		w.Text = "PR #" + number
	default:
		w.Text = "#" + number
	}
	return w
}

// digits returns the digits that start s.
func digits(s string) string { return s[:len(s)-len(strings.TrimLeft(s, "0123456789"))] }
