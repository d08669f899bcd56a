package evidence

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"sweep/digest/event"
	"sweep/digest/field"
)

// commitsIn finds git's own report of each commit: "[branch 5e3ca9c] subject".
func commitsIn(output string) (commits []finding) {
	for line := range strings.Lines(output) {
		if line[0] != '[' {
			continue
		}
		head, subject, shut := strings.Cut(line[1:], "] ")
		if fields := strings.Fields(head); shut && len(fields) >= 2 && len(fields) <= 3 && isHash(fields[len(fields)-1]) {
			commits = append(commits, finding{Work: event.Work{Text: strings.TrimSpace(subject), Hash: fields[len(fields)-1], Branch: fields[0]}})
		}
	}
	return commits
}

func isHash(s string) bool { return len(s) >= 7 && strings.Trim(s, "0123456789abcdef") == "" }

// proveCommit believes git's report, even if a later command failed. Without a
// report, it takes the exit status, or other output that follows from the commit.
func proveCommit(r run) []finding {
	f := named(r.commitSubject())
	i := slices.IndexFunc(*r.commits, func(shown finding) bool { return strings.HasPrefix(shown.Text, f.Text) })
	if i < 0 && len(*r.commits) > 0 && !r.quiet() { // a hook or a variable changed the subject
		i = 0
	}
	switch {
	case i >= 0:
		f = (*r.commits)[i]
		*r.commits = slices.Delete(*r.commits, i, i+1)
	case !r.certain() && !r.committedUnseen(f.Text):
		return nil
	}
	f.amends = r.has("--amend")
	return []finding{f}
}

// committedUnseen judges a commit whose own report and exit status are both hidden.
func (r *run) committedUnseen(subject string) bool {
	for line := range strings.Lines(r.output) { // a log, as in "5e3ca9c subject"
		if hash, rest, _ := strings.Cut(line, " "); subject != "" && isHash(hash) && strings.Contains(rest, subject) {
			return true
		}
	}
	if field.ContainsAny(r.output, "nothing to commit", "no changes added", "nothing added", "Aborting commit", "hook") {
		return false
	}
	if r.Decisive && field.ContainsAny(r.output, "[rejected]", "[remote rejected]", "failed to push") { // the push after "&&" ran
		return true
	}
	if !r.exitOK || field.ContainsAny(r.output, "fatal:", "error:", "Failed", "failed") {
		return false
	}
	ranQuietly := r.quiet() && !r.Conditional
	return ranQuietly || field.ContainsAny(r.output, " changed", "create mode", " -> ")
}

func provePicks(r run) []finding {
	picks := *r.commits
	*r.commits = nil
	for i := range picks {
		picks[i].rewrites = true
	}
	return picks
}

// proveMergeCommit counts a merge that made a commit. A fast-forward makes none.
func proveMergeCommit(r run) []finding {
	if r.has("--continue") {
		return provePicks(r)
	}
	isQuietMerge := r.certain() && r.quiet() && r.has("--no-ff") && !r.has("--no-commit")
	if !strings.Contains(r.output, "Merge made by") && !isQuietMerge {
		return nil
	}
	return []finding{{Work: event.Work{Text: cmp.Or(r.commitSubject(), strings.TrimSpace("Merge "+strings.Join(r.operands, " "))), IsMerge: true}}}
}

// proveReset counts the commits that "git reset HEAD~N" takes back while it keeps their changes. Any other reset counts none.
func proveReset(r run) []finding {
	if len(r.operands) != 1 || !(r.exitOK || len(*r.commits) > 0) {
		return nil
	}
	back, isRelative := strings.CutPrefix(r.operands[0], "HEAD")
	switch {
	case isRelative && back == "":
		return nil
	case !isRelative || r.has("--hard"):
		return []finding{{}}
	}
	count, err := strconv.Atoi(back[1:])
	if err != nil || back[0] != '~' {
		count = strings.Count(back, "^") + strings.Count(back, "~")
	}
	return []finding{{count: count}}
}

// proveRebase names the branch that was rewritten, if git or the command does.
func proveRebase(r run) []finding {
	_, updated, _ := strings.Cut(r.output, "rebased and updated refs/heads/")
	branch, _, _ := strings.Cut(updated, "\n")
	if branch == "" && len(r.operands) == 2 && !r.has("--onto") {
		branch = r.operands[1]
	}
	found := []finding{named(strings.TrimSuffix(strings.TrimSpace(branch), "."))}
	if r.has("-i", "--interactive", "--onto", "--skip") { // these can drop commits
		found = append(found, finding{Work: event.Work{Kind: dropsCommits}})
	}
	return found
}

func proveBranchDeletion(r run) []finding {
	if !r.has("-D", "-d", "--delete") {
		return nil
	}
	return everyOperand(r)
}

func proveInit(r run) []finding {
	if r.value("-b", "--initial-branch") != "" && len(r.operands) > 0 && !r.has("--bare") {
		r.operands = slices.DeleteFunc(slices.Clone(r.operands), func(s string) bool { return s == r.value("-b", "--initial-branch") })
	}
	if len(r.operands) == 0 {
		return []finding{named(".")}
	}
	return []finding{named(r.operands[0])}
}

func proveClone(r run) []finding {
	switch len(r.operands) {
	case 0:
		return nil
	case 1:
		return []finding{named(strings.TrimSuffix(path.Base(r.operands[0]), ".git"))}
	}
	return []finding{named(r.operands[len(r.operands)-1])}
}

func (r *run) quiet() bool {
	return slices.ContainsFunc(r.Args, func(arg string) bool { return arg == "--quiet" || isShortFlag(arg, 'q') })
}

func isShortFlag(arg string, flag rune) bool {
	return len(arg) > 1 && len(arg) < 6 && arg[0] == '-' && arg[1] != '-' && strings.ContainsRune(arg, flag)
}

// commitSubject returns the first line of the message that a command gives, or nothing if only the shell knew it.
func (r *run) commitSubject() string {
	message := r.value("--message")
	if i := slices.IndexFunc(r.Args[:len(r.Args)-1], func(arg string) bool { return isShortFlag(arg, 'm') }); i >= 0 {
		message = r.Args[i+1]
	}
	subject, _, _ := strings.Cut(strings.TrimSpace(cmp.Or(message, r.Stdin)), "\n")
	switch {
	case r.has("--fixup", "--squash") && r.verbs[0] == "commit":
		return "fixup! "
	case strings.HasPrefix(subject, "$"):
		return ""
	}
	return strings.TrimSpace(subject)
}

// provePush believes a line that shows a ref moving, or else the exit status.
func provePush(r run) (pushed []finding) {
	refs := slices.DeleteFunc(slices.Clone(r.operands[min(1, len(r.operands)):]), func(ref string) bool { return strings.HasPrefix(ref, ":") })
	onlyDeletes := len(r.operands) > 1 && len(refs) == 0
	if onlyDeletes || r.has("-n", "--delete", "-d") {
		return nil
	}
	if pushed = movedRefs(r.output); len(pushed) > 0 {
		for i := range pushed {
			if len(r.operands) > 0 {
				pushed[i].Remote = r.operands[0]
			}
		}
		return pushed
	}
	tracked := field.Between(r.output, "ranch '", "' set up to track")
	if !strings.Contains(r.output, "' set up to track") {
		tracked = ""
	}
	refused := field.ContainsAny(r.output, "[rejected]", "[remote rejected]", "failed to push", "fatal:")
	showsSuccess := tracked != "" || strings.Contains(r.output, "remote: Create a pull request")
	wentThrough := showsSuccess && !refused
	if !(r.certain() || wentThrough) || strings.Contains(r.output, "Everything up-to-date") {
		return nil
	}
	for _, ref := range refs {
		name := strings.TrimPrefix(strings.TrimPrefix(ref[strings.Index(ref, ":")+1:], "+"), "refs/heads/")
		if name != "HEAD" && !strings.Contains(name, "$") {
			pushed = append(pushed, named(name))
		}
	}
	if len(pushed) == 0 {
		return []finding{named(tracked)}
	}
	return pushed
}

// movedRefs reads the lines in which git says that a push moved a ref.
func movedRefs(output string) (pushed []finding) {
	fetching := false // a fetch or a pull prints the same lines
	for line := range strings.Lines(output) {
		if field.HasAnyPrefix(line, "From ", "To ") {
			fetching = line[0] == 'F'
		}
		from, to, moved := strings.Cut(line, " -> ")
		fields := strings.Fields(to)
		if moved && !fetching && len(fields) > 0 && field.ContainsAny(from, "..", "[new ") && !strings.HasPrefix(to, "origin/") {
			pushed = append(pushed, movedRef(strings.Fields(from), fields[0]))
		}
	}
	return pushed
}

// movedRef reads the words before the arrow, as in "5e3ca9c..89abcde topic".
func movedRef(from []string, to string) finding {
	f := named(to)
	f.Moved, f.Branch = true, from[len(from)-1]
	for _, word := range from[:len(from)-1] {
		if _, hash, ok := strings.Cut(word, ".."); ok && isHash(strings.TrimPrefix(hash, ".")) {
			f.Hash = strings.TrimPrefix(hash, ".")
		}
	}
	return f
}

// proveByStatus is for a commit whose tool prints no report in git's form.
func proveByStatus(r run) []finding {
	seemsToPass := r.exitOK && !r.Conditional && !showsFailure(r.output)
	if !(r.certain() || seemsToPass) || strings.Contains(r.output, "Nothing changed") {
		return nil
	}
	f := named(r.commitSubject())
	f.rewrites = true
	return []finding{f}
}

// proveBookmarkPush reads Jujutsu's "Add bookmark NAME to HASH" and "Move forward bookmark NAME from…".
func proveBookmarkPush(r run) (pushed []finding) {
	if !r.exitOK || showsFailure(r.output) || strings.Contains(r.output, "Nothing changed") {
		return nil
	}
	for line := range strings.Lines(r.output) {
		if field.HasAnyPrefix(strings.TrimSpace(line), "Add bookmark", "Move ") {
			pushed = append(pushed, named(field.Between(line, "bookmark ", " ")))
		}
	}
	if len(pushed) == 0 && r.certain() && !strings.Contains(r.output, "Delete bookmark") {
		return []finding{named(r.value("-b", "--bookmark"))}
	}
	return pushed
}

// proveStackCommit reads Graphite's commits: "create" makes one if it has a message, and "modify" amends.
func proveStackCommit(r run) []finding {
	modifies := r.verbs[0] == "modify"
	if !modifies && r.commitSubject() == "" {
		return nil
	}
	found := proveCommit(r)
	for i := range found {
		found[i].amends = modifies && !r.has("-c", "--commit")
	}
	return found
}

// proveStackSubmit reads Graphite's "BRANCH: ADDRESS (created)" and "(updated)".
func proveStackSubmit(r run) (found []finding) {
	for line := range strings.Lines(r.output) {
		branch, rest, _ := strings.Cut(strings.TrimSpace(line), ": http")
		if field.ContainsAny(rest, "(created)", "(updated)") {
			found = append(found, named(branch))
		}
		if strings.Contains(rest, "(created)") {
			found = append(found, linkedWork(event.PROpened, "http"+rest, ""))
		}
	}
	if len(found) == 0 && r.certain() {
		return []finding{named("")}
	}
	return found
}
