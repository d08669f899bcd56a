package evidence

import (
	"cmp"
	"slices"
	"strings"

	"sweep/digest/internal/event"
	"sweep/digest/internal/field"
)

// ToolWork is the work that a code host's MCP tool does.
func ToolWork(tool string) event.WorkKind {
	switch {
	case strings.HasSuffix(tool, "create_pull_request"):
		return event.PROpened
	case strings.HasSuffix(tool, "merge_pull_request"):
		return event.PRMerged
	case strings.HasSuffix(tool, "create_issue"):
		return event.Issue
	case strings.HasSuffix(tool, "add_issue_comment"):
		return event.Comment
	}
	return ""
}

// proveLink believes an address in the output, or else the exit status.
func proveLink(r run) []event.Work {
	w := linkedWork(r.kind, r.output, r.number())
	if strings.Contains(r.output, "already exists") && r.kind != event.Comment || w.URL == "" && !r.certain() {
		return nil
	}
	return []event.Work{w}
}

func proveAPIComment(r run) []event.Work {
	if len(r.operands) == 0 || !r.has("-f", "-F", "--field", "--raw-field", "--input") || slices.Contains(r.Args, "GET") {
		return nil
	}
	if route := r.operands[0]; strings.HasSuffix(route, "/comments") || strings.HasSuffix(route, "/replies") {
		r.operands = []string{cmp.Or(field.Between(route, "/pulls/", "/"), field.Between(route, "/issues/", "/"))}
		return proveLink(r)
	}
	return nil
}

func proveMerge(r run) []event.Work {
	if r.has("--auto", "--disable-auto", "--auto-merge") {
		return nil
	}
	number := r.number()
	for line := range strings.Lines(r.output) {
		_, rest, said := strings.Cut(line, "erged pull request ")
		if shown := field.Digits(field.Between(rest, "#", " ")); said && shown != "" && (number == "" || number == shown) {
			return []event.Work{linkedWork(event.PRMerged, strings.Join(r.operands, " "), shown)}
		}
	}
	if !r.certain() || field.ContainsAny(r.output, "will be automatically merged", "merge queue", "already merged", "not mergeable") {
		return nil
	}
	return []event.Work{linkedWork(event.PRMerged, strings.Join(r.operands, " "), number)}
}

// number is the pull request or issue that a command names, by number or address.
func (r run) number() string {
	if len(r.operands) == 0 || r.kind == event.PROpened || r.kind == event.Issue {
		return ""
	}
	operand := strings.TrimSuffix(r.operands[0], "/")
	operand = strings.TrimPrefix(operand[strings.LastIndex(operand, "/")+1:], "#")
	if field.Digits(operand) == operand {
		return operand
	}
	return ""
}

// linkedWork names work by the first fitting address in text, or else by its number.
func linkedWork(kind event.WorkKind, text, number string) event.Work {
	w := event.Work{Kind: kind}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r <= ' ' || strings.ContainsRune(`"'<>()\`, r) }) {
		if !field.HasAnyPrefix(word, "https://", "http://") || (kind == event.Comment) != strings.Contains(word, "#") {
			continue
		}
		for _, route := range []string{"/pull/", "/merge_requests/", "/issues/"} {
			_, rest, _ := strings.Cut(word, route)
			fits := kind == event.Comment || (kind == event.Issue) == (route == "/issues/")
			if n := field.Digits(rest); n != "" && fits && w.URL == "" && (number == "" || number == n) {
				w.URL, number = strings.TrimRight(word, ".,"), n
			}
		}
	}
	switch {
	case number == "" && kind == event.PROpened:
		w.Text = "a PR"
	case number == "":
	case kind == event.PROpened || kind == event.PRMerged:
		w.Text = "PR #" + number
	default:
		w.Text = "#" + number
	}
	return w
}
