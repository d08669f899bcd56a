package evidence

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"sweep/digest/event"
	"sweep/digest/field"
)

// A prState is what is known of whether a pull request was merged.
type prState int

const (
	stateUnknown prState = iota
	stateAssumed         // a merge succeeded in silence, as a queued one does too
	stateScheduled
	stateMerged
	stateUnmerged
	stateClosed
)

// proveLink believes an address in the output, or else the exit status.
func proveLink(r run) []finding {
	f := linkedWork(r.kind, r.output, r.number())
	isRepeat := r.kind != event.Comment && strings.Contains(r.output, "already exists")
	isUnproven := f.URL == "" && !r.certain()
	if isRepeat || isUnproven {
		return nil
	}
	if r.kind != event.Comment {
		f.Title, f.Base = r.titleAndBase()
	}
	if head := r.value("--head", "-H", "--source-branch"); r.kind == event.PROpened && !strings.Contains(head, "$") {
		f.Branch = head[strings.Index(head, ":")+1:]
	}
	return []finding{f}
}

// proveEdit reads the new title and base of a pull request.
func proveEdit(r run) []finding {
	f := linkedWork(showsPR, r.output, r.number())
	if f.URL == "" && !r.certain() {
		return nil
	}
	f.Title, f.Base = r.titleAndBase()
	return []finding{f}
}

// titleAndBase returns those that a command gives, unless only the shell knew them.
func (r *run) titleAndBase() (title, base string) {
	known := func(value string) string {
		if strings.HasPrefix(value, "$") {
			return ""
		}
		return value
	}
	return known(r.value("--title", "-t")), known(r.value("--base", "-B", "--target-branch"))
}

func isOfAPR(kind event.WorkKind) bool {
	return kind == event.PROpened || kind == event.PRMerged || kind == showsPR
}

// namedRepo returns the repository that a command names, with --repo or in a pull request's address. Without one, it means that of its folder.
func (r *run) namedRepo() string {
	if repo := r.value("--repo", "-R"); repo != "" && !strings.Contains(repo, "$") {
		return strings.TrimSuffix(path.Base(repo), ".git")
	}
	if len(r.operands) == 0 {
		return ""
	}
	return event.RepoOfLink(r.operands[0])
}

func proveAPIComment(r run) []finding {
	if len(r.operands) == 0 || slices.Contains(r.Args, "GET") {
		return nil
	}
	if route := r.operands[0]; strings.HasSuffix(route, "/comments") || strings.HasSuffix(route, "/replies") {
		r.operands = []string{cmp.Or(field.Between(route, "/pulls/", "/"), field.Between(route, "/issues/", "/"))}
		return proveLink(r)
	}
	return nil
}

func proveMerge(r run) []finding {
	f := linkedWork(event.PRMerged, strings.Join(r.operands, " "), r.number())
	for line := range strings.Lines(r.output) {
		_, rest, said := strings.Cut(line, "erged pull request ")
		shown := field.Digits(field.Between(rest, "#", " "))
		if said && shown != "" && cmp.Or(r.number(), shown) == shown {
			f = linkedWork(event.PRMerged, strings.Join(r.operands, " "), shown)
			_, title, _ := strings.Cut(strings.TrimSpace(rest), " (")
			f.Title, f.state = strings.TrimSuffix(title, ")"), stateMerged
			return []finding{f}
		}
	}
	isScheduled := r.has("--auto", "--auto-merge") ||
		field.ContainsAny(r.output, "automatically merged", "merge queue", "Will auto-merge", "Will merge when")
	switch {
	case r.has("--disable-auto") || field.ContainsAny(r.output, "already merged", "not mergeable"):
		return nil
	case strings.Contains(r.output, "Merged!"):
		f.state = stateMerged
	case r.certain() && !isScheduled:
		f.state = stateAssumed
	default: // it counts only if the pull request is later shown as merged
		f.state = stateScheduled
	}
	return []finding{f}
}

// provePRState reads the state and the title from a view of a pull request, as text or as JSON.
func provePRState(r run) []finding {
	head := r.output[:min(len(r.output), 2048)]
	f := linkedWork(showsPR, strings.Join(r.operands, " "), r.number())
	for line := range strings.Lines(head) {
		if title, ok := strings.CutPrefix(line, "title:"); ok && f.Title == "" {
			f.Title = strings.TrimSpace(title)
		}
	}
	if strings.HasPrefix(head, "{") && r.Decisive {
		_, rest, _ := strings.Cut(r.output, `"title":`)
		if title := gjson.Parse(rest); strings.Count(r.output, `"title":`) == 1 {
			f.Title = title.Str
		}
		f.Base = gjson.Get(r.output, "baseRefName").Str
	}
	merged, unmerged := field.ContainsAny(head, "MERGED", "state:\tmerged"), field.ContainsAny(head, "OPEN", "CLOSED", "state:\topen")
	switch {
	case merged && !unmerged:
		f.state = stateMerged
	case !merged && field.ContainsAny(head, "CLOSED", "state:\tclosed") && !strings.Contains(head, "OPEN"):
		f.state = stateClosed
	case unmerged && !merged:
		f.state = stateUnmerged
	}
	return []finding{f}
}

// proveState believes that a command which succeeded gave a pull request this state.
func proveState(state prState) func(run) []finding {
	return func(r run) []finding {
		succeeded := r.certain() || strings.Contains(r.output, "ed pull request")
		if !succeeded || strings.Contains(r.output, "already merged") {
			return nil
		}
		f := linkedWork(showsPR, strings.Join(r.operands, " "), r.number())
		f.state = state
		return []finding{f}
	}
}

// number is the pull request or issue that a command names, by number or address.
func (r *run) number() string {
	if len(r.operands) == 0 || r.kind == event.PROpened || r.kind == event.Issue {
		return ""
	}
	operand := strings.TrimPrefix(path.Base(r.operands[0]), "#")
	if field.Digits(operand) == operand {
		return operand
	}
	return ""
}

// linkedWork names work by the first fitting address in text, or else by its number.
func linkedWork(kind event.WorkKind, text, number string) finding {
	w := event.Work{Kind: kind}
	for word := range addressesIn(text) {
		if isComment := strings.Contains(word, "#"); isComment != (kind == event.Comment) {
			continue
		}
		if n := numberIn(word, kind); n != "" && (number == "" || number == n) {
			w.URL, number = word, n
			break
		}
	}
	switch {
	case number == "" && kind == event.PROpened:
		w.Text = "a PR"
	case number == "":
	case isOfAPR(kind):
		w.Text = "PR #" + number
	default:
		w.Text = "#" + number
	}
	return finding{Work: w}
}

func addressesIn(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		endsAddress := func(r rune) bool {
			return r <= ' ' || r == '"' || r == '\'' || r == '<' || r == '>' || r == '(' || r == ')' || r == '\\'
		}
		for word := range strings.FieldsFuncSeq(text, endsAddress) {
			if field.HasAnyPrefix(word, "https://", "http://") && !yield(strings.TrimRight(word, ".,")) {
				return
			}
		}
	}
}

// numberIn returns the number of the pull request or issue that an address leads to, if it fits the kind.
func numberIn(address string, kind event.WorkKind) string {
	for _, route := range []string{"/pull/", "/merge_requests/", "/issues/"} {
		_, rest, _ := strings.Cut(address, route)
		isLinkOfItsKind := kind == event.Comment || (kind == event.Issue) == (route == "/issues/")
		if isLinkOfItsKind && field.Digits(rest) != "" {
			return field.Digits(rest)
		}
	}
	if strings.Contains(address, "/github/pr/") { // Graphite: …/OWNER/REPO/NUMBER
		return field.Digits(path.Base(address))
	}
	return ""
}
