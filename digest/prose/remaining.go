package prose

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A Remainder is the sentence in which a message says that something is left.
type Remainder struct {
	Sentence string
	Failure  Failure
}

// A Failure is what a message says has failed or is blocked.
type Failure int

// The kinds of failure.
const (
	NoFailure  Failure = iota
	GitFailure         // a commit or a push failed; git can show that a later one did not
	OtherFailure
)

// Remaining finds where a message says that work remains or is promised, that something fails or is
// blocked, or that the user must take a step. A failure comes first, and otherwise the last such sentence.
func (m Message) Remaining() Remainder { return m.remainder }

func (m Message) findRemainder() (found Remainder) {
	blocks := m.tail
	if m.isCut {
		blocks = slices.Concat(m.head[:min(len(m.head), 2)], m.tail) // a long message opens with its result
	}
	for i, b := range slices.Backward(blocks) {
		found.Sentence = cmp.Or(found.Sentence, openRow(b.table))
		for j, s := range slices.Backward(b.sentences) {
			switch left := leftIn(b, s, placeOf(i, len(blocks))); {
			case left == nothingLeft:
			case left == failureLeft:
				return Remainder{cite(blocks, i, j), OtherFailure}
			case left == gitFailureLeft && found.Failure == NoFailure:
				found = Remainder{cite(blocks, i, j), GitFailure}
			case found.Sentence == "" && !isEmptyList(blocks, i, j):
				found.Sentence = cite(blocks, i, j)
			}
		}
	}
	return found
}

// openRow cites the first row of a table in which a cell gives the status of open work, or nothing.
func openRow(table string) string {
	for row := range strings.Lines(table) {
		cells := strings.Split(strings.Trim(row, "| \r\n"), "|")
		for i := range cells {
			cells[i] = strings.Trim(cells[i], " *")
		}
		if slices.ContainsFunc(cells[1:], func(cell string) bool { return openStatus.in(normal(cell)) }) {
			return strings.Join(cells, ": ")
		}
	}
	return ""
}

// A leftover is what a sentence says is left.
type leftover int

const (
	nothingLeft leftover = iota
	workLeft
	gitFailureLeft
	failureLeft
)

// A place is where in a message a block stands. A result is told at its start or its end; the middle explains.
type place int

const (
	nearStart place = iota
	inMiddle
	nearEnd
)

func placeOf(i, blocks int) place {
	switch {
	case i >= blocks-4:
		return nearEnd
	case i < 2:
		return nearStart
	}
	return inMiddle
}

// A weight is how surely a sentence tells the result, and does not explain or announce something.
type weight int

const (
	anySentence   weight = iota
	tellsOfResult        // it is near the start or the end, or is about the session's own work
	closesMessage        // it is in one of the last paragraphs
)

func weightOf(b block, at place, isOfOwnWork bool) weight {
	switch {
	case b.kind == paragraph && at == nearEnd:
		return closesMessage
	case at != inMiddle, b.kind == paragraph && isOfOwnWork:
		return tellsOfResult
	}
	return anySentence
}

// A sign is one way to say that something is left: cues that stand together in a sentence of some weight.
type sign struct {
	says        leftover
	needs       weight
	all, unless []cue
}

// signs has the failures first.
var signs = []sign{
	{says: failureLeft, all: []cue{failure}},
	{says: failureLeft, all: []cue{still, failures}},
	{says: gitFailureLeft, all: []cue{gitFailure}, unless: []cue{recovery}},
	{says: failureLeft, all: []cue{pastFailure}, unless: []cue{recovery}},
	{says: failureLeft, needs: tellsOfResult, all: []cue{fellShort}, unless: []cue{recovery}},
	{says: workLeft, all: []cue{provisional, standIn}},
	{says: workLeft, needs: tellsOfResult, all: []cue{unfinished}},
	{says: workLeft, needs: tellsOfResult, all: []cue{negation, yet}, unless: []cue{gitWork}},
	{says: workLeft, needs: tellsOfResult, all: []cue{manual}, unless: []cue{gitStep}},
	{says: workLeft, needs: tellsOfResult, all: []cue{yourPart, obligation}, unless: []cue{gitStep}},
	{says: workLeft, needs: tellsOfResult, all: []cue{afterwards, step}},
	{says: workLeft, needs: closesMessage, all: []cue{step, necessity}},
	{says: workLeft, needs: closesMessage, all: []cue{promise}, unless: []cue{invitation, letMeKnow, request}},
	{says: workLeft, needs: closesMessage, all: []cue{speaker, goingOn}, unless: []cue{invitation, letMeKnow, request}},
}

// leftIn reads one sentence.
func leftIn(b block, s sentence, at place) leftover {
	const longestCount = 10                          // words
	stated, _, _ := strings.Cut(s.bare, "otherwise") // what follows does not happen
	marked := clauses(stated)
	has := func(c cue) bool { return c.inClauses(marked) }
	lacks := func(c cue) bool { return !has(c) }
	isLabel := b.kind == heading || strings.ContainsAny(s.text, ":：")
	switch {
	case isQuestion(s.bare), has(excuse), has(condition):
		return nothingLeft
	case isLabel && has(leftOver):
		return workLeft
	case b.kind == heading:
		return nothingLeft
	}
	weight := weightOf(b, at, has(ownWork))
	for _, sign := range signs {
		if weight >= sign.needs && !slices.ContainsFunc(sign.all, lacks) && !slices.ContainsFunc(sign.unless, has) {
			return sign.says
		}
	}
	hasNumber := has(some) || strings.ContainsAny(s.bare, "123456789")
	countsWhatIsLeft := weight == closesMessage && hasNumber && has(remain) && wordCount(s.bare) <= longestCount
	countsWhatIsDone := weight >= tellsOfResult && isPartOfTheJob(s.bare)
	if countsWhatIsLeft || countsWhatIsDone {
		return workLeft
	}
	return nothingLeft
}

var partDone = sync.OnceValue(func() *regexp.Regexp {
	const number = `(\d+|one|two|three|four|five|six|seven|eight|nine|ten)`
	return regexp.MustCompile(`(?:^(?:i |i've |i have )?(?:only )?(?:\w+ed|did|done)(?: only)? ` +
		number + ` (?:out )?of (?:the )?` + number + `\b)|` +
		`(?:^(?:\w+ )?` + number + ` (?:out )?of (?:the )?` + number + ` (?:\w+ ){0,2}(?:are|is) ` +
		`(?:done|finished|complete|migrated|converted|fixed|ported|implemented)\b)`)
})

// isPartOfTheJob reports whether a sentence opens by counting what was done, and that is not all: "I migrated 2 of the 5 endpoints".
func isPartOfTheJob(bare string) bool {
	if !strings.Contains(bare, " of ") {
		return false
	}
	found := partDone().FindStringSubmatch(bare)
	return found != nil && numberOf(found[1]+found[3]) < numberOf(found[2]+found[4])
}

func numberOf(word string) int {
	if n, err := strconv.Atoi(word); err == nil {
		return n
	}
	return 1 + slices.Index(strings.Fields("one two three four five six seven eight nine ten"), word)
}

// leadsIn reports whether a sentence is a heading, or ends its block in a colon.
func leadsIn(blocks []block, i, j int) bool {
	b := blocks[i]
	announces := b.kind == heading || endsInColon(b.sentences[j].text)
	return announces && j == len(b.sentences)-1 && i+1 < len(blocks)
}

// isEmptyList reports whether a sentence only leads in to a word that there is nothing.
func isEmptyList(blocks []block, i, j int) bool {
	return leadsIn(blocks, i, j) && wordCount(blocks[i+1].text()) <= 4 && excuse.in(normal(blocks[i+1].text()))
}

// cite quotes a sentence, with the first of what it leads in to.
func cite(blocks []block, i, j int) string {
	text := blocks[i].sentences[j].text
	if !leadsIn(blocks, i, j) {
		return text
	}
	var items []string
	for _, b := range blocks[i+1 : min(len(blocks), i+4)] {
		if b.code != "" {
			items = append(items, "`"+b.code+"`")
		} else if (b.kind == listItem || len(items) == 0) && len(b.sentences) > 0 {
			items = append(items, b.sentences[0].text)
		}
		if b.kind != listItem {
			break
		}
	}
	return strings.TrimSpace(strings.TrimRight(text, ":：") + ": " + strings.Join(items, "; "))
}

// ConfirmsState reports whether a reply is one sentence, besides any "Done.", that confirms the state of git, a pull request or CI.
func ConfirmsState(reply string) bool {
	const longest = 400
	if reply == "" || len(reply) > longest {
		return false
	}
	var said []sentence
	for _, b := range parseBlocks(reply) {
		if b.kind == verbatim {
			return false
		}
		said = append(said, slices.DeleteFunc(b.sentences, func(s sentence) bool { return isStub(s) || courtesy.in(s.bare) })...)
	}
	if len(said) == 1 {
		return gitState.in(normal(said[0].text))
	}
	return len(said) == 0
}
