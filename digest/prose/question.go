package prose

import (
	"slices"
	"strings"
	"unicode"
)

// How much prose, in Latin letters, may follow a sentence that still closes the message. Options
// and code that follow it do not count.
const (
	afterAddressed = 900 // a question that is plainly put to the user
	afterDecision  = 700 // one that asks for a decision, and ends its paragraph
	afterQuestion  = 500 // any other question
	afterStatement = 300
	selfContained  = 7 // words of a question
	maxQuestions   = 6
	maxOptions     = 8
)

// A Closing is how a message turns to the user, if it does.
type Closing struct {
	Questions []Question
	Optional  bool   // an extra after delivered work: nothing waits for the answer
	Context   string // the gist, if the questions cannot be answered without it
}

// AsksOutright reports whether the work waits for the answer to a sentence that is a question.
func (c Closing) AsksOutright() bool {
	return !c.Optional && slices.ContainsFunc(c.Questions, func(q Question) bool { return isQuestion(normal(q.Text)) })
}

// A Question is a sentence, verbatim, and the list that it chooses from.
type Question struct {
	Text    string
	Options []string
}

// A move is the way in which one sentence turns to the user.
type move int

const (
	noMove move = iota
	asks
	requests
	offers      // as a question
	offersAside // as a statement
)

// Closing finds what the end of the message asks or offers.
func (m Message) Closing() Closing {
	var c Closing
	blocks, after, blocked := m.tail, 0, false
	for i := len(blocks) - 1; i >= 0; i-- {
		b := blocks[i]
		for j := len(b.sentences) - 1; j >= 0 && len(c.Questions) < maxQuestions; j-- {
			s := b.sentences[j]
			distance := after
			if j == len(b.sentences)-1 {
				distance -= length(strings.Join(itemsAfter(blocks, i), ""))
			}
			move := moveOf(blocks, i, j, distance)
			repeatsAnOption := move == requests && c.hasOption(b.text())
			if move == noMove || repeatsAnOption {
				after += length(s.text)
				continue
			}
			c.Questions = append(c.Questions, Question{Text: s.text, Options: optionsOf(blocks, i, j)})
			isOptionOfOffer := b.kind == listItem && isUnder(blocks, i, offer)
			if !isOptionOfOffer && m.blocks(s, move) {
				blocked = true
			}
			after = min(after, afterStatement) // questions come in groups
		}
	}
	if len(c.Questions) == 0 {
		return c
	}
	slices.Reverse(c.Questions)
	c.Optional = !blocked
	for i := 1; i < len(c.Questions); i++ {
		if slices.Equal(c.Questions[i].Options, c.Questions[i-1].Options) {
			c.Questions[i].Options = nil
		}
	}
	if first := c.Questions[0]; len(first.Options) == 0 && pointsBack(first.Text) {
		c.Context = opening(m.head, func(text string) bool {
			return isStub(sentence{bare: normal(text)}) || slices.ContainsFunc(c.Questions, func(q Question) bool { return q.Text == text })
		})
	}
	return c
}

func moveOf(blocks []block, i, j, after int) move {
	if after > afterAddressed {
		return noMove
	}
	b := blocks[i]
	s := clauses(b.sentences[j].bare)
	has := func(c cue) bool { return c.inClauses(s) }
	standsOut := b.kind == paragraph || after == 0
	switch {
	case has(courtesy) && !has(service):
		return noMove
	case isQuestion(b.sentences[j].bare):
		return questionMove(blocks, i, j, after, has)
	case b.kind == paragraph && after > afterStatement && after <= afterDecision && has(request) && has(personal) && j == len(b.sentences)-1:
		return requests // a paragraph of context follows it
	case b.kind == heading || after > afterStatement:
		return noMove
	case has(condition) && has(ability), has(invitation), has(letMeKnow) && has(wish):
		return offersAside
	case has(request) && standsOut, has(request) && has(personal):
		return requests
	case b.kind == paragraph && asksForAnotherTry(has):
		return requests
	case strings.HasSuffix(b.sentences[j].bare, ":") && has(addressed) && interrogative.in(lastClauseWithYou(b.sentences[j].bare)):
		return asks // "Would you like me to:", and then a list
	}
	return noMove
}

func asksForAnotherTry(has func(cue) bool) bool {
	if has(optional) {
		return false
	}
	actsAndReports := has(act) && has(followUp)
	return has(retry) || actsAndReports
}

// questionMove is moveOf for a sentence that is a question.
func questionMove(blocks []block, i, j, after int, has func(cue) bool) move {
	b := blocks[i]
	endsBlock := j == len(b.sentences)-1
	switch {
	case !has(addressed) && b.kind == heading, !has(addressed) && isAnswered(blocks, i, j):
		return noMove
	case has(offer) && has(addressed), has(offer) && after <= afterQuestion:
		return offers
	case has(addressed), b.kind == listItem && isUnder(blocks, i, openQuestions):
		return asks
	case b.kind == paragraph && endsBlock && has(deciding) && after <= afterDecision:
		return asks
	case after > afterQuestion, after > afterStatement && !has(personal):
		return noMove
	case b.kind == paragraph, endsBlock && after == 0:
		return asks
	case after <= afterStatement: // a question mark so near the end is worth showing, whatever it is for
		return offersAside
	}
	return noMove
}

// blocks reports whether the work waits for the answer to a sentence. A close call does.
func (m Message) blocks(s sentence, move move) bool {
	proposal, _, _ := strings.Cut(s.bare, ", or ") // what follows is only its alternative
	isExtra, isWork := extra.in(proposal), goAhead.in(proposal)
	switch {
	case strings.HasPrefix(s.bare, "if so"), move == requests && condition.in(s.bare): // it hangs on an offer
		return false
	case confirmation.in(s.bare) && move != offersAside, m.Remaining().Failure != NoFailure && move != offersAside:
		return true
	case move == asks && handOver.in(s.bare) && !isWork && wordCount(s.bare) <= 4: // "Commit it?"
		return false
	case move == asks || move == requests:
		isAfterthought := isExtra || handOver.in(s.bare)
		return !m.delivered() || !isAfterthought
	case isExtra, handOver.in(proposal) && !isWork:
		return false
	case move == offersAside:
		return goAhead.in(s.bare) && !m.delivered() && !invitation.in(s.bare)
	}
	switch {
	case isWork, choice.in(s.bare):
		return true
	case m.delivered():
		return false
	}
	return m.diagnoses() || deciding.in(s.bare)
}

// diagnoses reports whether the message names a fault or makes a proposal.
func (m Message) diagnoses() bool {
	return slices.ContainsFunc(m.tail, func(b block) bool { return diagnosis.in(normal(b.text())) })
}

// delivered reports whether the message opens by saying that the work is done.
func (m Message) delivered() bool {
	const opening = 6 // sentences
	seen := 0
	for _, b := range m.head {
		for _, s := range b.sentences {
			seen++
			if seen <= opening && delivered.in(s.bare) && !isQuestion(s.bare) {
				return true
			}
		}
	}
	return false
}

// isQuestion knows the question marks of most scripts. Japanese and Chinese often do without.
func isQuestion(bare string) bool {
	end := strings.TrimRightFunc(bare, func(r rune) bool {
		isArrow := r >= 0x2190 && r <= 0x2BFF
		isEmoji := r >= 0x1F000 || r == 0xFE0F
		return isArrow || isEmoji || strings.ContainsRune(" !！)）*_", r)
	})
	for _, mark := range []string{"?", "？", "؟", "\u037e", "՞", "か。", "吗。", "吗", "嗎。", "嗎", "까요.", "까요"} {
		if strings.HasSuffix(end, mark) {
			return true
		}
	}
	isGreekQuestion := strings.HasSuffix(end, ";") && strings.ContainsFunc(end, func(r rune) bool { return unicode.Is(unicode.Greek, r) })
	return isGreekQuestion || strings.Contains(bare, "¿")
}

// isAnswered reports whether the agent goes on to answer its own question.
func isAnswered(blocks []block, i, j int) bool {
	b := blocks[i]
	if j+1 < len(b.sentences) {
		next := b.sentences[j+1].bare
		if strings.IndexAny(next, "([") == 0 { // its choices
			return false
		}
		short := wordCount(b.sentences[j].bare) < 4 && !offer.in(b.sentences[j].bare) // "The cause? A race."
		isRhetorical := short || answer.in(firstClause(next)) || why.in(b.sentences[j].bare)
		return isRhetorical && !isQuestion(next)
	}
	if i+1 < len(blocks) && blocks[i+1].kind == paragraph {
		return answer.in(firstClause(blocks[i+1].sentences[0].bare)) || why.in(b.sentences[j].bare)
	}
	return false
}

// lastClauseWithYou returns the last clause that speaks of "you" or "me", or else the first clause.
func lastClauseWithYou(s string) string {
	for _, clause := range slices.Backward(strings.Split(s, ",")) {
		if personal.in(clause) || strings.Contains(clause, " you") {
			return clause
		}
	}
	return firstClause(s)
}

func firstClause(s string) string {
	if i := strings.IndexAny(s, ",;:—"); i >= 0 {
		return s[:i]
	}
	return s
}

// isOption reports whether a paragraph or a heading stands for an item of a list.
func isOption(b block) bool {
	if len(b.sentences) == 0 {
		return false
	}
	first := b.sentences[0].bare
	isLettered := len(first) > 2 && first[1:3] == ") "
	return isLettered || strings.HasPrefix(first, "option ")
}

// itemsAfter returns the items of the list that directly follows a block.
func itemsAfter(blocks []block, i int) (items []string) {
	for _, b := range blocks[i+1:] {
		if b.depth <= blocks[i].depth && b.kind != verbatim && !isOption(b) {
			break
		}
		items = append(items, b.text())
	}
	return items
}

// optionsOf returns the list that follows a question, or the one just before a question that chooses.
func optionsOf(blocks []block, i, j int) (options []string) {
	b := blocks[i]
	from, to := i+1, i+1
	belongsToIt := func(other block) bool { return other.depth > b.depth || isOption(other) }
	for j == len(b.sentences)-1 && to < len(blocks) && belongsToIt(blocks[to]) {
		to++
	}
	bare := b.sentences[j].bare
	isBareChoice := strings.HasPrefix(bare, "wh") && wordCount(bare) < selfContained
	if from == to && b.depth == 0 && (chooses.in(bare) || isBareChoice) {
		const maxBetween = 2 // paragraphs, such as a recommendation
		for to = i; isBareChoice && to > max(1, i-maxBetween) && blocks[to-1].kind == paragraph && !belongsToIt(blocks[to-1]); {
			to--
		}
		for from = to; from > 0 && belongsToIt(blocks[from-1]); {
			from--
		}
	}
	named := slices.ContainsFunc(blocks[from:to], isOption) // then the lists among them are only their details
	for _, item := range blocks[from:to] {
		counts := isOption(item)
		if !named {
			counts = item.kind == listItem && item.depth == b.depth+1
		}
		if counts && len(options) < maxOptions {
			option := item.sentences[0].text
			if len(item.sentences) > 1 && strings.Count(option, " ") < 2 { // "Option A." says too little
				option += " " + item.sentences[1].text
			}
			options = append(options, option)
		}
	}
	if len(options) == 0 && b.kind == paragraph { // "a) …" on lines of their own
		for _, s := range b.sentences[j+1:] {
			if isOption(block{sentences: []sentence{s}}) && len(options) < maxOptions {
				options = append(options, s.text)
			}
		}
	}
	return options
}

// pointsBack reports whether a question leans on what came before it.
func pointsBack(text string) bool {
	return wordCount(text) < selfContained || backwards.in(normal(text)) || strings.HasPrefix(normal(text), "which ")
}

// isUnder reports whether a list item stands under a line that has this cue.
func isUnder(blocks []block, i int, c cue) bool {
	for i >= 0 && blocks[i].depth > 0 {
		i--
	}
	return i >= 0 && c.in(normal(blocks[i].text()))
}

// hasOption reports whether a text is one of the choices of a question, and so no request of its own.
func (c Closing) hasOption(text string) bool {
	return slices.ContainsFunc(c.Questions, func(q Question) bool { return slices.Contains(q.Options, text) })
}
