package judge

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"sweep/digest/event"
	"sweep/sweep/schema"
)

// label is what a session is called: the first of these that says what it is about.
func (it *Case) label() string {
	d, ask := it.Digest, it.Digest.First
	if ask.Chore && d.Latest.Line != "" {
		ask = d.Latest
	}
	whole, start := "", startOf(ask)
	if isOneCommand := strings.HasPrefix(start, "/") && !strings.Contains(start, " "); isOneCommand {
		start = cmp.Or(startOf(d.Latest), start)
	}
	if namesItsSubject(ask) && utf8.RuneCountInString(ask.Line) <= schema.LabelLength {
		whole = ask.Line
	}
	byWork := cmp.Or(it.firstOf(event.PROpened).Title, it.firstOf(event.Commit).Text)
	if !namesItsSubject(ask) {
		byWork = cmp.Or(byWork, d.MadeBranch)
	}
	return cmp.Or(it.givenName(), whole, byWork, start, it.Name, schema.ShortID(it.ID))
}

// ownName is the name that the user gave a session, or nothing.
func (it *Case) ownName() string {
	if it.DerivedName {
		return ""
	}
	return it.Name
}

// givenName is the user's name for a session, else the agent's title, else its plan's.
func (it *Case) givenName() string {
	return cmp.Or(it.ownName(), it.Digest.Title, it.Digest.Plan.Title)
}

// namesItsSubject reports whether a request names its subject. A slash command mostly names only a procedure.
func namesItsSubject(ask event.Message) bool {
	const fewestWords = 4
	isBareCommand := strings.HasPrefix(ask.Line, "/") && len(strings.Fields(ask.Line)) < fewestWords
	return !ask.Chore && !ask.Pointer && !isBareCommand
}

func (it *Case) firstOf(kind event.WorkKind) event.Work {
	if i := slices.IndexFunc(it.Done, func(w event.Work) bool { return w.Kind == kind && !w.IsMerge }); i >= 0 {
		return it.Done[i]
	}
	return event.Work{}
}

// courtesies open a request and say nothing of it. Several can follow each other, in this order.
var courtesies = []string{"hi, ", "hey, ", "ok, ", "can you ", "could you ", "can we ",
	"i want you to ", "i'd like you to ", "let's ", "please ", "also "}

// startOf makes the start of a request say more: it drops the courtesies, and names each file by its own name.
func startOf(ask event.Message) string {
	line := ask.Line
	for _, courtesy := range courtesies {
		if len(line) > len(courtesy) && strings.EqualFold(line[:len(courtesy)], courtesy) {
			line = line[len(courtesy):]
		}
	}
	words := strings.Fields(line)
	for i, word := range words {
		isFile := strings.Count(word, "/") > 1 && path.Ext(word) != "" && !strings.Contains(word, ":")
		if isFile {
			words[i] = path.Base(word)
		}
	}
	return strings.Join(words, " ")
}

// savedLabel names a row of an older sweep, which gives no label.
func savedLabel(s schema.Session) string {
	if s.NameDerived {
		return cmp.Or(s.Title, s.Ask, s.Name, schema.ShortID(s.ID))
	}
	return cmp.Or(s.Name, s.Ask, schema.ShortID(s.ID))
}
