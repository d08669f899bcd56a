package judge

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"sweep/digest"
)

// WholeAsk is how long an ask may be to serve whole as a name. The mask shortens a longer one to this.
const WholeAsk = 60

// label is what a session is called: the first of these that says what it is about.
func (it *Case) label() string {
	d, ask := it.Digest, it.Digest.First
	if ask.Chore && d.Latest.Line != "" {
		ask = d.Latest
	}
	own, whole, start := it.Name, "", withoutFolders(ask.Line)
	if it.DerivedName {
		own = ""
	}
	if isTelling(ask) && utf8.RuneCountInString(ask.Line) <= WholeAsk {
		whole = ask.Line
	}
	byWork := cmp.Or(it.firstOf(digest.PROpened).Title, it.firstOf(digest.Commit).Text, it.tellingBranch())
	return cmp.Or(own, d.Title, d.Plan.Title, whole, byWork, start, it.Name, ShortID(it.ID))
}

// isTelling reports whether a request names its subject. A slash command mostly names only a procedure.
func isTelling(ask digest.Message) bool {
	const fewestWords = 4
	isBareCommand := strings.HasPrefix(ask.Line, "/") && len(strings.Fields(ask.Line)) < fewestWords
	return !ask.Chore && !ask.Pointer && !isBareCommand
}

func (it *Case) firstOf(kind digest.WorkKind) digest.Work {
	if i := slices.IndexFunc(it.Done, func(w digest.Work) bool { return w.Kind == kind }); i >= 0 {
		return it.Done[i]
	}
	return digest.Work{}
}

// tellingBranch returns the branch on which a session changed files, if that is named with several words and by no tool.
func (it *Case) tellingBranch() string {
	branch := it.Digest.Branch
	if len(it.Edits) == 0 || !strings.ContainsAny(branch, "-_") || strings.HasPrefix(branch, "worktree-") {
		return ""
	}
	return branch
}

// withoutFolders names each file of a request by its own name, so that the start of the request says more.
func withoutFolders(ask string) string {
	words := strings.Fields(ask)
	for i, word := range words {
		isFile := strings.Count(word, "/") > 1 && path.Ext(word) != "" && !strings.Contains(word, ":")
		if isFile {
			words[i] = path.Base(word)
		}
	}
	return strings.Join(words, " ")
}

// savedLabel names a row of an older sweep, which gives no label.
func savedLabel(s Session) string {
	if s.NameDerived {
		return cmp.Or(s.Title, s.Ask, s.Name, ShortID(s.ID))
	}
	return cmp.Or(s.Name, s.Ask, ShortID(s.ID))
}
