package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"sweep/sweep/schema"

	"github.com/rivo/uniseg"
)

// A group is one part of the board. It can show all its entries, the first few, or only a line of names.
type group struct {
	title     string
	tone      tone
	entries   []entry
	names     []string
	more      string // how to see the rest
	urgent    bool   // it gets room before the others
	staysShut bool
	shown     int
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
func board(r *schema.Report, o Options) string {
	b := &boardLayout{composer: newComposer(r, true), width: max(narrowestWidth, cmp.Or(o.Width, usualWidth)), color: o.Color}
	b.fitColumns()
	b.header()
	var head []string
	if b.opensWithTable() {
		head = strings.Split(terminal(b.branchTables(), b.width, b.color), "\n")
	}
	for _, l := range b.doc {
		head = append(head, b.wrap("", l.spans)...)
	}
	room := math.MaxInt
	if o.Height > 0 {
		room = o.Height - 1 - len(head) // a line is left for the prompt
	}
	groups := b.groups()
	b.fill(groups, room)
	b.grow(groups, room)
	b.fill(groups, room)
	if len(groups) > 0 && b.height(groups) < room {
		head = append(head, "")
	}
	for _, g := range groups {
		head = append(head, b.lines(g)...)
	}
	return strings.Join(head, "\n") + "\n"
}

// groups makes the groups, with only those open that must be.
func (b *boardLayout) groups() (groups []*group) {
	for _, st := range steps {
		g := &group{title: st.title, tone: st.tone, urgent: st.tone == stuck, more: "sweep --next " + string(st.next)}
		for _, s := range b.inStep(st) {
			g.entries = append(g.entries, b.entry(s))
			g.names = append(g.names, plainOf(slices.Concat(plain(clip(label(s), 28)), around(" (", b.doubts(s), ")"))))
		}
		if st.next == schema.NextAnswer || st.next == schema.NextResume {
			g.shown = len(g.entries)
		}
		groups = append(groups, g)
	}
	notes := func(title string, entries []text) *group {
		g := &group{title: title, more: "sweep --brief"}
		for _, note := range entries {
			lines := b.wrap("  ", note)
			g.entries, g.names = append(g.entries, entry{short: lines, full: lines}), append(g.names, plainOf(note))
		}
		return g
	}
	var leftovers []text
	for _, l := range b.Leftovers {
		leftovers = append(leftovers, b.leftover(l))
	}
	gaps := notes("GAPS", gapLines(b.Gaps))
	gaps.urgent = true
	if !b.opensWithTable() {
		groups = append(groups, b.leftBehindGroup(), b.removableGroup())
	}
	overlaps, _ := b.overlapLines()
	groups = append(groups, notes("LEFTOVERS", leftovers), notes("CONFLICTS", append(b.callersFiles(), overlaps...)), gaps)
	return slices.DeleteFunc(groups, func(g *group) bool { return len(g.entries) == 0 })
}

// grow opens groups while there is room: first the urgent ones, then the rest in their order.
func (b *boardLayout) grow(groups []*group, room int) {
	for _, urgent := range []bool{true, false} {
		for _, g := range groups {
			if g.urgent != urgent || g.staysShut {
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

// fill gives the shown entries their full form, in their order, as far as there is room.
func (b *boardLayout) fill(groups []*group, room int) {
	free := room - b.height(groups)
	for _, g := range groups {
		for i := range g.shown {
			if e := &g.entries[i]; len(e.full)-len(e.lines()) <= free {
				free -= len(e.full) - len(e.lines())
				e.isFull = true
			}
		}
	}
}

func (b *boardLayout) height(groups []*group) (n int) {
	for _, g := range groups {
		n++
		for _, entry := range g.entries[:g.shown] {
			n += len(entry.lines())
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
		if uniseg.StringWidth(names) <= room && !g.staysShut || room < 2*len(more) {
			return fit(names, room)
		}
		return fit(names, room-len(more)) + b.style(span{tone: faint}, more)
	}
	title := b.style(span{strong: true, tone: g.tone}, g.title)
	if g.shown == 0 {
		lead := fmt.Sprintf("%s %d: ", strings.Repeat(" ", max(0, 7-len(g.title))), len(g.entries))
		return []string{title + lead + rest(g.title+lead)}
	}
	lines := []string{title}
	for _, e := range g.entries[:g.shown] {
		lines = append(lines, e.lines()...)
	}
	if g.shown < len(g.entries) {
		lead := fmt.Sprintf("  and %d more: ", len(g.entries)-g.shown)
		lines = append(lines, lead+rest(lead))
	}
	return lines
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
