package layout

import (
	"slices"

	"h5i.dev/h5i/engine/internal/cssvalue"
)

// rowMark is a place between two rows of a section that no cell spans, and what the rows before it add up to.
// The zero mark is the start of the table.
type rowMark struct {
	sections           []sectionMark // the last is the one that it is in
	rows, cells, folds int
	firstTouching      int // the first cell that ends here

	numColumns int
	allColumns int   // those of the rows after it as well, which decides which borders are the table's
	border     Edges // that collapsing gives the table
	sums       columnSums
}

// sectionMark is how much of a section comes before a mark.
type sectionMark struct{ children, rows int }

// tableLead is what a table remembers of its steady rows.
type tableLead struct {
	*rowMark
	grid   *tableGrid // which starts with them
	places columnPlaces
	sized  []tableRow
	bottom float64 // where the next row starts

	height         float64 // of the table's extent
	refersToHeight bool
}

// tableStart stands for no mark and no lead, and is never written.
var tableStart = tableLead{rowMark: new(rowMark)}

func (m *rowMark) section(index int) sectionMark {
	if index < len(m.sections) {
		return m.sections[index]
	}
	return sectionMark{}
}

// steadyLead returns the lead of a table if none of its rows has changed, and otherwise tableStart.
func (b *Box) steadyLead() *tableLead {
	if b.progress == nil || b.progress.table == nil {
		return &tableStart
	}
	lead := b.progress.table
	for i, before := range lead.sections {
		section := lead.grid.sections[i]
		hasGrown := i < len(lead.sections)-1 && len(section.Children) != before.children
		if section.numSteady() != before.children || hasGrown {
			return b.dropLead()
		}
	}
	return lead
}

// dropLead has all the rows of a table laid out again.
func (b *Box) dropLead() *tableLead {
	if b.progress != nil {
		b.progress.table = nil
	}
	for _, section := range b.table.sections {
		section.forgetSteady()
	}
	return &tableStart
}

// fits reports whether the rows of a lead are as they would be in some columns and some extent.
func (lead *tableLead) fits(places columnPlaces, e extent) bool {
	if !lead.refersToHeight {
		places.hasHeight, e.size = lead.places.hasHeight, lead.height
	}
	return lead.places.equals(places) && lead.height == e.size
}

// nextMark returns a mark near the end of the last long section, or else the one that the grid went on from.
func (t *tableGrid) nextMark() *rowMark {
	const tries = 8
	for i, section := range slices.Backward(t.sections) {
		limit := section.steadyLimit()
		if limit == 0 {
			continue
		}
		for child := limit; child > max(limit-tries, t.from.section(i).children); child-- {
			if m := t.markBefore(i, child); m != nil {
				return m
			}
		}
		break
	}
	return t.from
}

// markBefore returns the mark before a child of a section, or nil if there can be none.
func (t *tableGrid) markBefore(section, child int) *rowMark {
	from, children := t.from, t.sections[section].Children
	if section < len(from.sections)-1 || isFold(children[child-1]) || isFold(children[child]) {
		return nil
	}
	m := &rowMark{cells: from.cells, folds: from.folds, firstTouching: len(t.cells),
		numColumns: from.numColumns, allColumns: t.numColumns, border: from.border}
	for i, s := range t.sections[:section+1] {
		before, end := from.section(i), len(s.Children)
		if i == section {
			end = child
		}
		rows := before.rows + countRows(s.Children[before.children:end])
		m.sections = append(m.sections, sectionMark{end, rows})
		m.rows += rows
	}
	for ; m.cells < len(t.cells) && t.cells[m.cells].start[vertical] < m.rows; m.cells++ {
		end := t.cells[m.cells].end
		if end[vertical] > m.rows {
			return nil
		}
		if end[vertical] == m.rows {
			m.firstTouching = min(m.firstTouching, m.cells)
		}
		m.numColumns = max(m.numColumns, end[horizontal])
	}
	m.firstTouching = min(m.firstTouching, m.cells)
	for m.folds < len(t.folds) && t.folds[m.folds].after < m.rows {
		m.folds++
	}
	return m
}

// rememberRows makes the lead of a table that has been laid out from an earlier one.
func (b *Box) rememberRows(earlier *tableLead, rows []tableRow, places columnPlaces, e extent) {
	t, m := b.table, b.table.next
	if m.rows == 0 {
		return
	}
	b.ensureProgress().table = &tableLead{rowMark: m, grid: t, places: places, sized: rows, bottom: rows[m.rows].top, height: e.size,
		refersToHeight: earlier.refersToHeight || t.refersToHeight(earlier.rowMark, m)}
	for i, before := range m.sections {
		t.sections[i].ensureProgress().steady = before.children
	}
}

// refersToHeight reports whether the table's height has a bearing on the rows between two marks, other than by stretching them.
func (t *tableGrid) refersToHeight(from, to *rowMark) bool {
	isRelative := func(b *Box) bool {
		return b.Style.Height.Kind == cssvalue.Relative || b.Style.Height.Kind == cssvalue.Stretch
	}
	return slices.ContainsFunc(t.rows[from.rows:to.rows], isRelative) ||
		slices.ContainsFunc(t.cells[from.cells:to.cells], func(c tableCell) bool { return isRelative(c.Box) || c.hasPercentChild() }) ||
		slices.ContainsFunc(t.folds[from.folds:to.folds], func(f foldPlace) bool { return f.hasPercentChild })
}
