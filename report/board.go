package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"sweep/resolve/agent"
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
	groups, folded := b.squeeze(b.groups(), room)
	room -= len(folded)
	if folded == nil {
		b.fill(groups, room, fullForm)
		b.grow(groups, room)
		b.fill(groups, room, fullForm)
		b.fill(groups, room, withLastWords)
	}
	if len(groups) > 0 && b.height(groups) < room && folded == nil {
		head = append(head, "")
	}
	for _, g := range groups {
		head = append(head, b.lines(g)...)
	}
	return strings.Join(append(head, folded...), "\n") + "\n"
}

// groups makes the groups, with only those open that must be. With --next, there are only those that were asked for, and the gaps.
func (b *boardLayout) groups() (groups []*group) {
	isWhole := len(b.Hidden.Next) == 0
	for _, st := range steps {
		g := &group{title: st.title, tone: st.tone, urgent: st.tone == stuck, more: "sweep --next " + st.next}
		for _, s := range b.inStep(st) {
			g.entries = append(g.entries, b.entry(s))
			g.names = append(g.names, plainOf(slices.Concat(plain(clip(label(s), 28)), around(" (", b.doubts(s), ")"))))
		}
		if st == toAnswer || st == toResume {
			g.shown = len(g.entries)
		}
		if st == toSave && !b.opensWithTable() {
			b.addLeftBehind(g)
		}
		for _, l := range b.Leftovers {
			if isProcess := l.Kind == agent.LeftoverProcess; isWhole && (st == stillRunning && isProcess || st == toCheck && !isProcess) {
				b.addNotes(g, b.leftover(l))
				g.more = "sweep --brief"
			}
		}
		groups = append(groups, g)
	}
	if !b.opensWithTable() {
		groups = append(groups, b.removableGroup())
	}
	conflicts, gaps := &group{title: "CONFLICTS", more: "sweep --format branches"}, &group{title: "GAPS", more: "sweep --brief", urgent: true}
	if overlaps, _ := b.overlapLines(); isWhole {
		b.addNotes(conflicts, append(b.callersFiles(), overlaps...)...)
	}
	b.addNotes(gaps, gapLines(b.Gaps)...)
	return slices.DeleteFunc(append(groups, conflicts, gaps), func(g *group) bool { return len(g.entries) == 0 })
}

func (b *boardLayout) addNotes(g *group, notes ...text) {
	for _, note := range notes {
		lines := b.wrap("  ", note)
		g.entries, g.names = append(g.entries, entry{short: lines, full: lines}), append(g.names, plainOf(note))
	}
}

// squeeze makes room where even the shortest groups do not fit. It first folds the shut groups into a line
// of counts, the least urgent first, and then gives the questions and the resume commands their tight form.
func (b *boardLayout) squeeze(groups []*group, room int) (kept []*group, folded []string) {
	var counts []text
	for len(groups) > 0 && b.height(groups)+len(folded) > room && groups[len(groups)-1].shown == 0 {
		last := groups[len(groups)-1]
		groups, counts = groups[:len(groups)-1], append([]text{toned(last.tone, fmt.Sprint(last.title, "\u00a0", len(last.entries)))}, counts...)
		folded = b.wrap("", join(", ", counts...))
	}
	for _, g := range groups {
		for i := 0; i < len(g.entries) && b.height(groups)+len(folded) > room; i++ {
			g.entries[i].form = tightForm
		}
	}
	for i := range folded {
		folded[i] = strings.ReplaceAll(folded[i], "\u00a0", " ")
	}
	return groups, folded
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

// fill gives the shown entries a longer form, in their order, as far as there is room.
func (b *boardLayout) fill(groups []*group, room int, longer form) {
	free := room - b.height(groups)
	for _, g := range groups {
		for i, e := range g.entries[:g.shown] {
			if e.form = longer; g.entries[i].form == longer-1 && len(e.lines())-len(g.entries[i].lines()) <= free {
				free -= len(e.lines()) - len(g.entries[i].lines())
				g.entries[i] = e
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
