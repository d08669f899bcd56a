package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"sweep/sweep"
)

// A group is one part of the board. It can show all its entries, the first few, or only a line of names.
type group struct {
	title   string
	tone    tone
	entries [][]string // the lines of each
	names   []string
	more    string // how to see the rest
	urgent  bool   // it gets room before the others
	shown   int
}

// A boardLayout fits a report to a window.
type boardLayout struct {
	*composer
	width   int
	color   bool
	columns []int // the width of each; zero for one that is left out
}

// board is the ten-second answer on a terminal: a row for each session, by next step.
// Questions and resume commands are always whole, and the quieter groups shrink to fit.
func board(r *sweep.Report, o Options) string {
	b := &boardLayout{composer: newComposer(r, true), width: max(narrowestWidth, cmp.Or(o.Width, usualWidth)), color: o.Color}
	b.fitColumns()
	b.header()
	var head []string
	for _, l := range b.doc {
		head = append(head, b.wrap("", l.spans)...)
	}
	room := math.MaxInt
	if o.Height > 0 {
		room = o.Height - 1 - len(head) // a line is left for the prompt
	}
	groups := b.groups(true)
	if b.height(groups) > room {
		groups = b.groups(false)
	}
	b.grow(groups, room)
	if len(groups) > 0 && b.height(groups) < room {
		head = append(head, "")
	}
	for _, g := range groups {
		head = append(head, b.lines(g)...)
	}
	return strings.Join(head, "\n") + "\n"
}

// groups makes the groups, with only those open that must be.
func (b *boardLayout) groups(withContext bool) (groups []*group) {
	for _, st := range steps {
		g := &group{title: st.title, tone: st.tone, urgent: st.tone == stuck, more: "sweep --next " + string(st.next)}
		for _, s := range b.inStep(st) {
			g.entries = append(g.entries, b.entry(s, withContext))
			g.names = append(g.names, plainOf(slices.Concat(plain(clip(label(s), 28)), around(" (", doubts(s), ")"))))
		}
		if st.next == sweep.NextAnswer || st.next == sweep.NextResume {
			g.shown = len(g.entries)
		}
		groups = append(groups, g)
	}
	notes := func(title string, entries []text) *group {
		g := &group{title: title, more: "sweep --brief"}
		for _, entry := range entries {
			g.entries, g.names = append(g.entries, b.wrap("  ", entry)), append(g.names, plainOf(entry))
		}
		return g
	}
	var leftovers []text
	for _, l := range b.Leftovers {
		leftovers = append(leftovers, b.leftover(l))
	}
	gaps := notes("GAPS", gapLines(b.Gaps))
	gaps.urgent = true
	groups = append(groups, notes("LEFTOVERS", leftovers), notes("OVERLAPS", b.overlapLines()), gaps)
	return slices.DeleteFunc(groups, func(g *group) bool { return len(g.entries) == 0 })
}

// grow opens groups while there is room: first the urgent ones, then the rest in their order.
func (b *boardLayout) grow(groups []*group, room int) {
	for _, urgent := range []bool{true, false} {
		for _, g := range groups {
			if g.urgent != urgent {
				continue
			}
			least := g.shown
			g.shown = len(g.entries)
			for g.shown > least && b.height(groups) > room {
				g.shown--
			}
		}
	}
}

func (b *boardLayout) height(groups []*group) (n int) {
	for _, g := range groups {
		n++
		for _, entry := range g.entries[:g.shown] {
			n += len(entry)
		}
		if g.shown > 0 && g.shown < len(g.entries) {
			n++
		}
	}
	return n
}

func (b *boardLayout) lines(g *group) []string {
	rest := func(lead string) string {
		more := " (" + g.more + ")"
		room := b.width - uniseg.StringWidth(lead)
		names := strings.Join(g.names[g.shown:], ", ")
		if uniseg.StringWidth(names) <= room || room < 2*len(more) {
			return fit(names, room)
		}
		return fit(names, room-len(more)) + b.style(span{tone: faint}, more)
	}
	title := b.style(span{strong: true, tone: g.tone}, g.title)
	if g.shown == 0 {
		lead := fmt.Sprintf("%s %d: ", strings.Repeat(" ", max(0, 7-len(g.title))), len(g.entries))
		return []string{title + lead + rest(g.title+lead)}
	}
	lines := append([]string{title}, slices.Concat(g.entries[:g.shown]...)...)
	if g.shown < len(g.entries) {
		lead := fmt.Sprintf("  and %d more: ", len(g.entries)-g.shown)
		lines = append(lines, lead+rest(lead))
	}
	return lines
}

// The columns of a row.
const (
	nameColumn = iota
	projectColumn
	agentColumn
	ageColumn
	paneColumn
	handleColumn
)

func (b *boardLayout) cells(s sweep.Session) []string {
	at := s.LastActivity
	if isWaiting(s) && s.Waiting != nil {
		at = cmp.Or(s.Waiting.Since, at)
	}
	place := plainOf(join("/", plain(s.Where.PaneServer), plain(s.Where.Pane)))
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

// entry is a session's row, and below it what the user must see whole.
func (b *boardLayout) entry(s sweep.Session, withContext bool) []string {
	row := ""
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
	var below []string
	marks := around("(", doubts(s), ") ")
	switch w := cmp.Or(s.Waiting, &sweep.Waiting{}); stepOf(s).next {
	case sweep.NextAnswer:
		below = b.wrap("    ", slices.Concat(marks, b.request(w)))
		if withContext && w.Context != "" {
			below = append(below, "    "+b.style(span{tone: faint}, fit(w.Context, b.width-4)))
		}
	case sweep.NextResume:
		if withContext || s.Resume == "" || marks != nil {
			below = []string{"    " + fit(plainOf(marks)+s.Now, b.width-4)}
		}
		below = append(below, b.wrap("    ", command(s.Resume))...)
	case sweep.NextCheck:
		below = []string{"    " + fit(plainOf(marks)+cmp.Or(s.Stuck, &sweep.Stuck{Why: s.NextWhy}).Why, b.width-4)}
	default:
		const leastNote = 16
		if room := b.width - b.rowWidth() - 2; room >= leastNote {
			row += "  " + fit(plainOf(slices.Concat(marks, b.note(s))), room)
		} else if marks != nil {
			below = b.wrap("    ", marks)
		}
	}
	return append([]string{strings.TrimRight(row, " ")}, below...)
}

// note is what a quiet session's row ends in, where the window is wide enough.
func (b *boardLayout) note(s sweep.Session) text {
	switch {
	case isClosable(s) && len(s.Done)+len(s.Edited) > 0 && len(s.UnmergedPRs) == 0:
		return b.done(s)
	case s.State == sweep.StateIdle:
		return plain(s.NextWhy)
	case s.State == sweep.StateEnded:
		return b.done(s)
	}
	return plain(s.Now)
}

// wrap returns the lines of a text that starts after an indent.
func (b *boardLayout) wrap(indent string, t text) []string {
	if t.empty() {
		return nil
	}
	t = slices.Clone(t)
	for i, sp := range t {
		if sp.code && !sp.whole && !b.color { // nothing else sets it off
			t[i].words = "`" + sp.words + "`"
		}
	}
	s := &screen{width: b.width, color: b.color}
	s.line(indent, min(2*len(indent), 4), line{spans: t}, false)
	return strings.Split(strings.TrimSuffix(s.out.String(), "\n"), "\n")
}

func (b *boardLayout) style(sp span, words string) string {
	s := &screen{color: b.color}
	s.styled(sp, words)
	return s.out.String()
}

// plainOf returns the words of a text, without styles.
func plainOf(t text) string {
	var b strings.Builder
	for _, s := range t {
		b.WriteString(s.words)
	}
	return b.String()
}

// fit cuts a text to a width on the terminal.
func fit(s string, width int) string {
	if uniseg.StringWidth(s) <= width {
		return s
	}
	kept, used := "", 0
	for clusters := uniseg.NewGraphemes(s); clusters.Next() && used+clusters.Width() < width; {
		kept, used = kept+clusters.Str(), used+clusters.Width()
	}
	return strings.TrimRight(kept, " ,…") + "…"
}
