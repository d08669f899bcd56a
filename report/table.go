package report

import (
	"math"
	"slices"
	"strings"

	"github.com/rivo/uniseg"
)

// A table has a name in its first column. Each format draws it in its own way.
type table struct {
	head []string
	rows []tableRow
}

type tableRow struct {
	cells []text
	notes []text // what has no column
}

func (t *table) hasNotes() bool {
	return slices.ContainsFunc(t.rows, func(row tableRow) bool { return len(row.notes) > 0 })
}

// grid returns the head and the rows, with the notes as a last column.
func (t *table) grid() (grid [][]text) {
	var head []text
	for _, name := range t.head {
		head = append(head, plain(name))
	}
	grid = append(grid, head)
	for _, row := range t.rows {
		grid = append(grid, row.cells)
	}
	if t.hasNotes() {
		grid[0] = append(head, plain("Notes"))
		for i, row := range t.rows {
			grid[i+1] = append(slices.Clip(row.cells), join("; ", row.notes...))
		}
	}
	return grid
}

func (t *table) markdown() string {
	var b strings.Builder
	for i, cells := range t.grid() {
		for _, cell := range cells {
			b.WriteString("| " + strings.ReplaceAll(strings.TrimSpace(inlineMarkdown(cell)), "|", `\|`) + " ")
		}
		if b.WriteString("|\n"); i == 0 {
			b.WriteString(strings.Repeat("|---", len(cells)) + "|\n")
		}
	}
	return b.String()
}

func (t *table) html() string {
	var b strings.Builder
	b.WriteString("<div class=\"table\"><table>\n")
	for i, cells := range t.grid() {
		tag := "td"
		if i == 0 {
			tag = "th"
		}
		b.WriteString("<tr>")
		for _, cell := range cells {
			b.WriteString("<" + tag + cell.firstTone().class() + ">" + inlineHTML(cell) + "</" + tag + ">")
		}
		b.WriteString("</tr>\n")
	}
	return b.String() + "</table></div>\n"
}

func (t text) firstTone() tone {
	if len(t) == 0 {
		return calm
	}
	return t[0].tone
}

// draw writes the table in columns, with each row's notes below it. Nothing is cut: where the columns do not fit,
// the last one joins the notes, and then a cell goes on in the next line.
func (t *table) draw(s *screen) {
	const indent, gap = 2, 2
	room := func() int { return s.width - indent - gap*(len(t.head)-1) }
	if !slices.Equal(t.columnWidths(room()), t.columnWidths(math.MaxInt)) {
		t = t.withoutLastColumn()
	}
	widths := t.columnWidths(room())
	var head []text
	for _, name := range t.head {
		first, rest, _ := strings.Cut(name, " ")
		head = append(head, toned(faint, strings.TrimSpace(strings.ToUpper(first)+" "+rest)))
	}
	for _, row := range append([]tableRow{{cells: head}}, t.rows...) {
		var lines []string
		var used []int // of each line's width
		left := indent
		for i, cell := range row.cells {
			plainLines, styledLines := wrapped(cell, widths[i], false), wrapped(cell, widths[i], s.color)
			for n, words := range styledLines {
				if n == len(lines) {
					lines, used = append(lines, ""), append(used, 0)
				}
				lines[n] += strings.Repeat(" ", left-used[n]) + words
				used[n] = left + uniseg.StringWidth(plainLines[n])
			}
			left += widths[i] + gap
		}
		for _, words := range lines {
			s.out.WriteString(words + "\n")
		}
		for _, note := range row.notes {
			s.line("      ", 6, line{spans: note}, false)
		}
	}
}

func (t *table) withoutLastColumn() *table {
	last := len(t.head) - 1
	narrow := &table{head: t.head[:last]}
	for _, row := range t.rows {
		notes := append([]text{row.cells[last]}, row.notes...)
		if len(row.notes) > 0 && row.notes[0][0].tone == faint { // that says where it is
			notes = append([]text{join(", ", notes[:2]...)}, notes[2:]...)
		}
		narrow.rows = append(narrow.rows, tableRow{cells: row.cells[:last], notes: notes})
	}
	return narrow
}

// columnWidths makes each column as wide as its cells, and then narrows the widest until all fit. The names are narrowed last.
func (t *table) columnWidths(room int) []int {
	widths, total := make([]int, len(t.head)), 0
	for _, cells := range t.grid() {
		for i := range widths {
			widths[i] = max(widths[i], uniseg.StringWidth(plainOf(cells[i])))
		}
	}
	for _, width := range widths {
		total += width
	}
	for ; total > max(room, 2*len(widths)); total-- {
		widest := 1 + slices.Index(widths[1:], slices.Max(widths[1:]))
		if widths[0] > 2*widths[widest] {
			widest = 0
		}
		widths[widest]--
	}
	return widths
}

// wrapped returns the lines of a text in a column.
func wrapped(t text, width int, color bool) []string {
	if t.empty() {
		return nil
	}
	s := &screen{width: width, color: color}
	s.line("", 0, line{spans: t}, false)
	return strings.Split(strings.TrimSuffix(s.out.String(), "\n"), "\n")
}
