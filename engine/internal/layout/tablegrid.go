package layout

import (
	"slices"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/style"
)

// maxColumns bounds a table. Cells that would go further overlap at its end.
const maxColumns = 10000

const maxRowSpan = 65534

// tableGrid is the structure of a table: https://drafts.csswg.org/css-tables/#dimensioning-the-row-column-grid.
type tableGrid struct {
	captions, sections, rows []*Box
	columnBoxes              []*Box // by column; there may be fewer
	cells                    []tableCell
	folds                    []foldPlace
	numColumns               int
	spacing                  point
	columns                  []tableColumn // once measured
	captionRoom              Edges
	from, next               *rowMark // what was taken over from an earlier grid, and what the next may take
}

// foldPlace is a fold, and the index of the row before it.
type foldPlace struct {
	*fold
	after int
}

type tableCell struct {
	*Box
	start, end [2]int // the column, and then the row
}

func (b *Box) spanAttr(name string, least, most int, tags ...atom.Atom) int {
	if !slices.ContainsFunc(tags, b.is) {
		return 1
	}
	return min(sizeAttr(b.Node, name, 1, least), most)
}

func (b *Box) tableGrid() *tableGrid {
	if b.table != nil {
		return b.table
	}
	t := &tableGrid{}
	b.own().table = t
	var header, footer []*Box
	for _, child := range b.Children {
		switch {
		case child.Kind == TableColumn:
			t.addColumns(child)
		case child.Kind != TableSection:
			t.captions = append(t.captions, child)
		case child.displays(style.TableHeaderGroup) && header == nil:
			header = []*Box{child}
		case child.displays(style.TableFooterGroup) && footer == nil:
			footer = []*Box{child}
		default:
			t.sections = append(t.sections, child)
		}
	}
	t.sections = slices.Concat(header, t.sections, footer)
	collapses := b.Style.BorderCollapse == "collapse"
	t.addSections(b.steadyLead())
	if collapses && t.from.rows > 0 && t.numColumns != t.from.allColumns {
		t.addSections(b.dropLead())
	}
	t.next = t.nextMark()
	if collapses {
		t.collapseBorders(b)
	} else {
		t.separateBorders()
		t.spacing = point{float64(int(b.Style.BorderSpacing[0].Px)), float64(int(b.Style.BorderSpacing[1].Px))}
	}
	for _, f := range t.folds[t.from.folds:] {
		f.takeBorders(t.rows[f.after], t.rows[f.after+1])
	}
	return t
}

func (t *tableGrid) addColumns(b *Box) {
	for _, child := range b.Children {
		t.addColumns(child)
	}
	for n := b.spanAttr("span", 1, 1000, atom.Col, atom.Colgroup); n > 0 && len(b.Children) == 0 && len(t.columnBoxes) < maxColumns; n-- {
		t.columnBoxes = append(t.columnBoxes, b)
	}
}

// addSections gives the grid the rows of a lead, and then those that follow.
func (t *tableGrid) addSections(lead *tableLead) {
	t.from, t.numColumns = lead.rowMark, lead.numColumns
	t.rows, t.cells, t.folds = nil, nil, nil
	if earlier := lead.grid; earlier != nil {
		t.rows, t.cells, t.folds = earlier.rows[:lead.rows], earlier.cells[:lead.cells], earlier.folds[:lead.folds]
	}
	for i, section := range t.sections {
		t.addRows(section.Children[lead.section(i).children:])
	}
}

func countRows(children []*Box) (count int) {
	for _, child := range children {
		if !isFold(child) {
			count++
		}
	}
	return count
}

// addRows adds the last children of a section, into which no cell spans.
func (t *tableGrid) addRows(children []*Box) {
	var busyUntil []int // by column, the row at which a cell from above ends
	end := len(t.rows) + countRows(children)
	for _, row := range children {
		if row.fold != nil {
			t.folds = append(t.folds, foldPlace{row.fold, len(t.rows) - 1})
			continue
		}
		x, y := 0, len(t.rows)
		for _, cell := range row.Children {
			for x < len(busyUntil) && busyUntil[x] > y {
				x++
			}
			x = min(x, maxColumns-1)
			c := tableCell{cell, [2]int{x, y}, [2]int{min(x+cell.spanAttr("colspan", 1, 1000, atom.Td, atom.Th), maxColumns), end}}
			if span := cell.spanAttr("rowspan", 0, maxRowSpan, atom.Td, atom.Th); span > 0 {
				c.end[vertical] = min(y+span, end)
			}
			for ; x < c.end[horizontal]; x++ {
				if x == len(busyUntil) {
					busyUntil = append(busyUntil, 0)
				}
				busyUntil[x] = max(busyUntil[x], c.end[vertical])
			}
			t.cells, t.numColumns = append(t.cells, c), max(t.numColumns, x)
		}
		t.rows = append(t.rows, row)
	}
}

// separateBorders gives back their own borders to cells that were last in a table that collapsed them.
func (t *tableGrid) separateBorders() {
	for _, c := range t.cells[t.from.cells:] {
		if c.Collapsed == nil {
			continue
		}
		c.Collapsed = nil
		for side := range c.Border {
			c.Border[side] = c.Style.Border[side].Width
		}
		c.outdate(0)
	}
}

// stronger is https://drafts.csswg.org/css2/#border-conflict-resolution. The first wins a tie.
func stronger(first, second cssvalue.Border) cssvalue.Border {
	rank := func(b cssvalue.Border) int {
		return slices.Index([]string{"none", "inset", "groove", "outset", "ridge", "dotted", "dashed", "solid", "double"}, b.Style)
	}
	if first.Style != "hidden" && (second.Style == "hidden" || second.Width > first.Width || second.Width == first.Width && rank(second) > rank(first)) {
		return second
	}
	return first
}

// collapseBorders gives each cell, and the table, half of the border that wins at each of its edges.
func (t *tableGrid) collapseBorders(table *Box) {
	type edge struct{ axis, line, along int }
	cells := t.cells[t.from.firstTouching:]
	won := make(map[edge]cssvalue.Border, 2*len(cells))
	visit := func(c tableCell, f func(side int, e edge)) {
		for axis := range 2 {
			before, after := sidesOf(axis)
			if axis == horizontal && table.Style.IsRTL() {
				before, after = after, before
			}
			// A cell that spans more than this has its border from the first stretch, which bounds the work.
			for along := c.start[1-axis]; along < min(c.end[1-axis], c.start[1-axis]+32); along++ {
				f(before, edge{axis, c.start[axis], along})
				f(after, edge{axis, c.end[axis], along})
			}
		}
	}
	isOuter := func(e edge) bool { return e.line == 0 || e.line == [...]int{t.numColumns, len(t.rows)}[e.axis] }
	for _, c := range cells {
		visit(c, func(side int, e edge) { won[e] = stronger(won[e], c.Style.Border[side]) })
	}
	for _, c := range cells {
		visit(c, func(side int, e edge) {
			row, border := t.rows[c.start[vertical]], won[e]
			if side == bottom {
				row = t.rows[c.end[vertical]-1]
			}
			siblings := row.Parent.Children
			if e.axis == vertical || isOuter(e) {
				border = stronger(border, row.Style.Border[side])
			}
			if isOuter(e) || side == top && siblings[0] == row || side == bottom && siblings[len(siblings)-1] == row {
				border = stronger(border, row.Parent.Style.Border[side])
			}
			if won[e] = border; isOuter(e) {
				won[e] = stronger(border, table.Style.Border[side])
			}
		})
	}
	table.Border = t.from.border
	for i, c := range t.cells[t.from.cells:] {
		before := c.Border
		c.own().Collapsed, c.Border = new([4]cssvalue.Border), Edges{}
		visit(c, func(side int, e edge) {
			if border := won[e]; border.Width/2 > c.Border[side] {
				c.Collapsed[side], c.Border[side] = border, border.Width/2
			}
			if isOuter(e) {
				table.Border[side] = max(table.Border[side], c.Border[side])
			}
		})
		if c.Border != before {
			c.outdate(0)
		}
		if t.from.cells+i < t.next.cells {
			t.next.border = table.Border
		}
	}
}
