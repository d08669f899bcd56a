package report

import (
	"cmp"
	"slices"
	"strings"

	"sweep/sweep/judge"
	"sweep/sweep/schema"

	"github.com/rivo/uniseg"
)

// The columns of a row.
const (
	nameColumn = iota
	projectColumn
	agentColumn
	ageColumn
	paneColumn
	handleColumn
)

func (b *boardLayout) cells(s schema.Session) []string {
	at := s.LastActivity
	if isWaiting(s) && s.Waiting != nil {
		at = cmp.Or(s.Waiting.Since, at)
	}
	place := plainOf(join("/", plain(s.Where.PaneServer), plain(s.Where.Pane)))
	place = cmp.Or(place, plainOf(join(" ", plain(s.Where.App), plain(s.Where.TTY))))
	return []string{label(s), s.Project, string(s.Agent), plainOf(b.age(at)), cmp.Or(plainOf(b.elsewhere(s.Host)), place), handleOf(s)}
}

// fitColumns makes the columns as wide as their cells, and then narrows the name and the project until a row fits.
func (b *boardLayout) fitColumns() {
	b.columns = make([]int, handleColumn+1)
	for _, s := range b.Sessions {
		for i, cell := range b.cells(s) {
			b.columns[i] = max(b.columns[i], uniseg.StringWidth(cell))
		}
	}
	b.columns[projectColumn] = min(b.columns[projectColumn], 20)
	for _, cut := range cuts {
		excess, width := b.rowWidth()-b.width, b.columns[cut.column]
		switch {
		case excess <= 0:
			return
		case cut.drop:
			b.columns[cut.column] = 0
		default:
			b.columns[cut.column] = min(width, max(cut.downTo, width-excess))
		}
	}
}

// cuts are the ways to make a row narrower, the least harmful first.
var cuts = [...]struct {
	column int
	downTo int
	drop   bool
}{
	{column: nameColumn, downTo: 28},
	{column: projectColumn, downTo: 11},
	{column: nameColumn, downTo: 16},
	{column: agentColumn, drop: true},
	{column: paneColumn, drop: true},
	{column: projectColumn, drop: true},
	{column: ageColumn, drop: true},
	{column: nameColumn, downTo: 8},
	{column: handleColumn, drop: true},
}

func (b *boardLayout) rowWidth() (n int) {
	for _, width := range b.columns {
		if width > 0 {
			n += 2 + width
		}
	}
	return n
}

// An entry is the lines of a session or a note, in the forms that it takes as the window has room.
type entry struct {
	tight       []string // if it has one below the short
	short, full []string
	lastWords   []string // these go below the full form
	form        form
}

type form int

const (
	tightForm form = iota - 1
	shortForm
	fullForm
	withLastWords
)

func (e entry) lines() []string {
	switch {
	case e.form == tightForm && e.tight != nil:
		return e.tight
	case e.form == fullForm:
		return e.full
	case e.form == withLastWords:
		return slices.Concat(e.full, e.lastWords)
	}
	return e.short
}

// row is a session's cells, in their columns.
func (b *boardLayout) row(s schema.Session) (row string) {
	for i, cell := range b.cells(s) {
		if b.columns[i] == 0 {
			continue
		}
		cell = fit(cell, b.columns[i])
		padding := strings.Repeat(" ", b.columns[i]-uniseg.StringWidth(cell))
		switch i {
		case nameColumn:
			row += "  " + b.style(span{strong: toneOf(s) != calm}, cell) + padding
		case ageColumn:
			row += "  " + padding + cell
		case handleColumn:
			row += "  " + b.style(span{tone: faint}, cell) + padding
		default:
			row += "  " + cell + padding
		}
	}
	return row
}

// entry is a session's row, and below it what the user must see.
func (b *boardLayout) entry(s schema.Session) entry {
	row, unsure := []string{strings.TrimRight(b.row(s), " ")}, b.doubts(s)
	if s.Matched == schema.MatchName {
		unsure = join(", ", unsure, plain("possibly related"))
	}
	doubts, marks := around("(", unsure, ") "), around("(", join(", ", unsure, unsavedMark(s)), ") ")
	attach, name := b.wrap("    ", command(s.Attach)), slices.Concat(strong(clip(label(s), 24)), around(" (", plain(s.Where.Pane), ")"))
	switch w := cmp.Or(s.Waiting, &schema.Waiting{}); stepOf(s) {
	case toAnswer:
		request := slices.Concat(doubts, b.request(w))
		context := b.below(toned(faint, plainOf(join(" ", around("(", unsavedMark(s), ")"), plain(w.Context)))))
		return entry{
			tight: slices.Concat(b.wrap("  ", slices.Concat(name, plain(": "), request)), attach),
			short: slices.Concat(row, b.wrap("    ", request), attach), full: slices.Concat(row, b.wrap("    ", request), context, attach),
		}
	case toResume:
		resume := b.wrap("    ", command(s.Resume))
		e := entry{short: slices.Concat(row, resume), full: slices.Concat(row, b.wrap("    ", slices.Concat(marks, prose(s.Now))), resume)}
		if s.Resume == "" || doubts != nil {
			e.short = slices.Concat(row, b.below(slices.Concat(marks, plain(s.Now))), resume)
		} else {
			e.tight = b.wrap("  ", command(s.Resume))
		}
		return e
	case toCheck:
		why := slices.Concat(marks, prose(whyStuck(s)))
		return entry{short: append(row, b.below(why)...), full: slices.Concat(row, b.wrap("    ", why), attach)}
	}
	return b.quietEntry(s, marks)
}

// quietEntry ends a row in its note. In the full form, a note that does not fit there gets a line, and so do the agent's last words and its offer.
func (b *boardLayout) quietEntry(s schema.Session, marks text) (e entry) {
	const leastNote = 16
	row, note, room := b.row(s), slices.Concat(marks, b.note(s)), b.width-b.rowWidth()-2
	bare := []string{strings.TrimRight(row, " ")}
	e.short = slices.Concat(bare, b.below(marks))
	if room >= leastNote {
		e.short = []string{strings.TrimRight(row+"  "+fit(plainOf(note), room), " ")}
	}
	switch {
	case room >= max(leastNote, uniseg.StringWidth(plainOf(note))):
		e.full = e.short
	case s.Next == schema.NextReview:
		e.full = slices.Concat(bare, b.wrap("    ", note))
	default:
		e.full = slices.Concat(bare, b.below(note))
	}
	e.full = slices.Concat(e.full, b.wrap("    ", command(s.Attach)))
	if s.Waiting != nil {
		e.full = slices.Concat(e.full, b.wrap("    ", slices.Concat(toned(faint, "offers: "), b.request(s.Waiting))))
	}
	if st := stepOf(s); (st == toReview || st == toClose) && s.Ask != "" && s.Remaining == "" && s.Now != judge.NoMessage {
		e.lastWords = b.wrap("    ", around("> ", prose(s.Now), ""))
	}
	return e
}

// below gives a text one line under a row, or none if it is empty.
func (b *boardLayout) below(t text) []string {
	if t.empty() {
		return nil
	}
	return []string{"    " + b.style(span{tone: t[0].tone}, strings.TrimSpace(fit(plainOf(t), b.width-4)))}
}

// note is what a quiet session's row ends in.
func (b *boardLayout) note(s schema.Session) text {
	switch s.State {
	case schema.StateIdle:
		return reason(s)
	case schema.StateEnded:
		return b.done(s)
	}
	return plain(s.Now)
}

// addLeftBehind adds a row for each branch to save. Its full form has the command that resumes its session.
func (b *boardLayout) addLeftBehind(g *group) {
	const widest = 28
	branches := b.leftBehind()
	rows, widths := make([][]string, len(branches)), make([]int, 3)
	for i, branch := range branches {
		rows[i] = []string{fit("branch "+branchName(branch), widest), fit(branch.Repo, widest), plainOf(b.age(lastTouched(branch)))}
		for column, cell := range rows[i] {
			widths[column] = max(widths[column], uniseg.StringWidth(cell))
		}
	}
	for i, branch := range branches {
		row := ""
		for column, cell := range rows[i] {
			row += "  " + cell + strings.Repeat(" ", widths[column]-uniseg.StringWidth(cell))
		}
		note := join("  ", plain(branch.NextWhy), b.worktreeOf(branch))
		e := entry{short: []string{fit(row+"  "+plainOf(note), b.width)}}
		if e.full = e.short; uniseg.StringWidth(row+"  "+plainOf(note)) > b.width {
			e.full = append([]string{fit(strings.TrimRight(row, " "), b.width)}, b.wrap("    ", note)...)
		}
		e.full = slices.Concat(e.full, b.wrap("    ", command(branch.Resume)))
		g.entries, g.names = append(g.entries, e), append(g.names, "branch "+branchName(branch))
	}
}

// removableGroup is one line, unless the worktrees were asked for.
func (b *boardLayout) removableGroup() *group {
	g := &group{title: "REMOVE", more: "sweep --next remove", staysShut: len(b.Hidden.Next) == 0}
	for _, branch := range b.branchesWith(schema.NextRemove) {
		lines := slices.Concat(b.wrap("  ", join("  ", b.worktreeOf(branch), around("also deletes ", deleted(branch), ""))),
			b.wrap("    ", command(branch.Remove)))
		g.entries, g.names = append(g.entries, entry{short: lines, full: lines}), append(g.names, plainOf(b.worktreeOf(branch)))
	}
	return g
}
