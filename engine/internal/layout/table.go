package layout

import (
	"cmp"
	"slices"

	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/style"
)

// tableRow is the height of a row, as it is worked out.
type tableRow struct {
	top, height     float64
	ascent, descent float64 // of the cells that align by their baselines
	folded          float64 // the room that the rows in a fold after it take
	constrained     bool
}

// columnPlaces is all that the layout of a row has from its table.
type columnPlaces struct {
	starts, ends     []float64
	width            float64
	spacing          point
	isRTL, hasHeight bool
}

func (p columnPlaces) equals(other columnPlaces) bool {
	return slices.Equal(p.starts, other.starts) && slices.Equal(p.ends, other.ends) &&
		p.spacing == other.spacing && p.isRTL == other.isRTL && p.hasHeight == other.hasHeight
}

func (p columnPlaces) across(from, to int) (x, size float64) {
	if p.isRTL {
		return p.width - p.ends[to-1], p.ends[to-1] - p.starts[from]
	}
	return p.starts[from], p.ends[to-1] - p.starts[from]
}

func (p columnPlaces) spaceOf(c tableCell) space {
	_, size := p.across(c.start[horizontal], c.end[horizontal])
	return space{width: size, height: indefinite, within: point{p.width, indefinite}, contentOnly: true}
}

func (b *Box) placeColumns(hasHeight bool) columnPlaces {
	columns, t := b.tableColumns(), b.table
	sizes, x := distributeWidth(columns, b.contentWidth()-t.gutters(columns)), 0.0
	p := columnPlaces{spacing: t.spacing, isRTL: b.Style.IsRTL(), hasHeight: hasHeight}
	p.starts, p.ends = make([]float64, len(sizes)), make([]float64, len(sizes))
	for i, size := range sizes {
		if i > 0 && columns[i].hasCell {
			x += t.spacing[horizontal]
		}
		p.starts[i], p.ends[i], x = snap(x), snap(x+size), x+size
	}
	p.width = snap(x)
	return p
}

// layoutTable is https://drafts.csswg.org/css-tables/#table-layout-algorithm. Its result includes the captions.
func (b *Box) layoutTable(e extent) float64 {
	places, t := b.placeColumns(e.size >= 0), b.table
	t.captionRoom = Edges{top: b.placeCaptions("top", 0)}
	if b.last.height >= 0 { // a height from the parent includes the captions
		e.size = max(0, e.size-t.captionRoom[top]-b.placeCaptions("bottom", 0))
	}
	lead, rows, isStretched := b.sizeRows(places, e)
	height := e.used(0)
	if len(rows) > 0 {
		height = t.stackRows(lead, rows)
	}
	origin := b.contentStart().Plus(t.spacing).Plus(point{0, t.captionRoom[top]})
	t.placeRows(lead, rows, origin, places.width)
	t.placeCells(lead, rows, places)
	if !isStretched {
		b.rememberRows(lead, rows, places, e)
	}
	for i, box := range t.columnBoxes {
		x, size := places.across(i, i+1)
		own := Rect{X: origin[0] + x, Y: origin[1], Width: size, Height: max(0, height-2*t.spacing[vertical])}
		if box.Parent != b {
			box = box.Parent
		}
		if i > 0 && (t.columnBoxes[i-1] == box || t.columnBoxes[i-1].Parent == box) {
			own = own.Union(box.Rect)
		}
		box.Rect = own
	}
	for i, box := range t.columnBoxes {
		if x, size := places.across(i, i+1); box.Parent != b {
			box.Rect = Rect{X: origin[0] + x - box.Parent.X, Y: 0, Width: size, Height: box.Parent.Height}
		}
	}
	if n := len(rows); n > 0 {
		b.last.first, b.last.last = origin[1]+rows[0].baseline(), origin[1]+rows[n-1].baseline()
	}
	t.captionRoom[bottom] = b.placeCaptions("bottom", t.captionRoom[top]+height+b.frame(vertical, b.last.within))
	return height + t.captionRoom.Along(vertical)
}

func (r tableRow) baseline() float64 { return r.top + cmp.Or(r.ascent, r.height) }

// placeCaptions stacks the captions of one side from y, and returns their height.
func (b *Box) placeCaptions(side string, y float64) (height float64) {
	within := point{b.Width, indefinite}
	for _, c := range b.table.captions {
		if c.Style.CaptionSide == side {
			c.Margin = c.margins(b.Width)
			c.layout(space{width: c.usedWidth(within, b.Width-c.Margin.Along(horizontal), true, indefinite), height: indefinite, within: within})
			c.X, c.Y = b.alignBlock(c, 0, b.Width), y+height+c.Margin[top]
			height += c.Height + c.Margin.Along(vertical)
		}
	}
	return height
}

func (c tableCell) alignsBaseline() bool {
	keyword := c.Style.VerticalAlign.Keyword
	return keyword != "top" && keyword != "middle" && keyword != "bottom" && len(c.Children) > 0
}

func (c tableCell) ascent(found measured) float64 {
	if found.first == noBaseline {
		return found.result - c.Border[bottom] - c.paddings(found.within[horizontal])[bottom]
	}
	return found.first
}

// sizeRows returns the rows of a table, the lead that they start with, and whether they had to grow to fill it.
func (b *Box) sizeRows(places columnPlaces, e extent) (lead *tableLead, rows []tableRow, isStretched bool) {
	t := b.table
	if lead = b.steadyLead(); lead.rows > 0 && lead.fits(places, e) {
		rows = t.measureRows(lead, places, e)
		if t.naturalHeight(lead, rows) >= e.used(0) {
			return lead, rows, false
		}
	}
	lead = b.dropLead()
	rows = t.measureRows(lead, places, e)
	if t.naturalHeight(lead, rows) >= e.used(0) {
		return lead, rows, false
	}
	t.stretchRows(rows, e.used(0))
	return lead, rows, true
}

// measureRows returns the rows of a lead, and then the others, as high as their content makes them.
func (t *tableGrid) measureRows(lead *tableLead, places columnPlaces, e extent) []tableRow {
	rows := slices.Grow(lead.sized[:lead.rows], len(t.rows)-lead.rows)
	for _, row := range t.rows[lead.rows:] {
		height := max(0, row.Style.Height.Resolve(max(e.size, 0)))
		rows = append(rows, tableRow{height: height, constrained: height > 0})
	}
	for _, spanning := range [...]bool{false, true} {
		for _, c := range t.cells[lead.cells:] {
			own := rows[c.start[vertical]:c.end[vertical]]
			if spanning != (len(own) > 1) {
				continue
			}
			found := c.measure(places.spaceOf(c))
			stated, row := c.resolve(c.Style.Height, vertical, point{found.within[horizontal], e.size}), &own[0]
			if c.alignsBaseline() {
				if row.ascent = max(row.ascent, c.ascent(found)); !spanning {
					row.descent = max(row.descent, found.result-c.ascent(found))
				}
			}
			row.height, row.constrained = max(row.height, row.ascent+row.descent), row.constrained || stated > 0 && !spanning
			t.growRows(own, max(found.result, stated))
		}
	}
	for _, f := range t.folds[lead.folds:] {
		rows[f.after].folded = f.measureHeight(places) + t.spacing[vertical]
	}
	return rows
}

// naturalHeight returns that of the table's content box, if its rows stay as they are.
func (t *tableGrid) naturalHeight(lead *tableLead, rows []tableRow) float64 {
	height := lead.bottom
	for i := lead.rows; i < len(rows); i++ {
		if t.rows[i].Style.Visibility != "collapse" {
			height += rows[i].height + t.spacing[vertical] + rows[i].folded
		}
	}
	return height + t.spacing[vertical]
}

// stretchRows makes all the rows fill a content box of some height.
func (t *tableGrid) stretchRows(rows []tableRow, height float64) {
	least := height - 2*t.spacing[vertical]
	for _, f := range t.folds {
		least -= rows[f.after].folded
	}
	// The header and the footer keep their heights if the body can take what is spare.
	if slices.ContainsFunc(t.rows, isBodyRow) {
		t.growBodies(rows, least)
	} else {
		t.growRows(rows, least)
	}
}

// stackRows gives the rows after a lead their tops, and returns the height of the table's content box.
func (t *tableGrid) stackRows(lead *tableLead, rows []tableRow) float64 {
	height := lead.bottom
	for i := lead.rows; i < len(rows); i++ {
		if rows[i].top = height; t.rows[i].Style.Visibility == "collapse" {
			rows[i].height = 0
		} else {
			height += rows[i].height + t.spacing[vertical] + rows[i].folded
		}
	}
	return height + t.spacing[vertical]
}

func isBodyRow(row *Box) bool { return row.Parent.displays(style.TableRowGroup) }

// growBodies is growRows for the whole table, where only the rows of its bodies grow.
func (t *tableGrid) growBodies(rows []tableRow, height float64) {
	var body []tableRow
	for i, row := range rows {
		if isBodyRow(t.rows[i]) {
			body = append(body, row)
		} else {
			height -= row.height + t.spacing[vertical]
		}
	}
	t.growRows(body, height)
	for i := range rows {
		if isBodyRow(t.rows[i]) {
			rows[i], body = body[0], body[1:]
		}
	}
}

// growRows makes some rows and the spacing between them at least a height, growing first those with no stated height.
func (t *tableGrid) growRows(rows []tableRow, height float64) {
	extra := height + t.spacing[vertical]
	allConstrained := !slices.ContainsFunc(rows, func(r tableRow) bool { return !r.constrained })
	var total, count float64
	for _, r := range rows {
		if extra -= r.height + t.spacing[vertical]; !r.constrained || allConstrained {
			total, count = total+r.height, count+1
		}
	}
	for i, r := range rows {
		switch {
		case extra <= 0 || r.constrained && !allConstrained:
		case total > 0:
			rows[i].height += snap(extra * r.height / total)
		default:
			rows[i].height += snap(extra / count)
		}
	}
}

func (t *tableGrid) placeRows(lead *tableLead, rows []tableRow, origin point, width float64) {
	y := origin[1]
	for i, section := range t.sections {
		section.Rect = Rect{X: origin[0], Y: y, Width: width}
		steady := lead.section(i)
		if steady.children > 0 {
			section.Height = section.Children[steady.children-1].Bottom()
			y += section.Height + t.spacing[vertical]
		}
		count := steady.rows
		for _, row := range section.Children[steady.children:] {
			if row.fold != nil {
				row.Rect = Rect{Y: section.Height + t.spacing[vertical], Width: width, Height: row.fold.height}
				continue
			}
			row.Rect = Rect{X: 0, Y: rows[count].top - rows[0].top, Width: width, Height: rows[count].height}
			section.Height, y = row.Bottom(), section.Y+row.Bottom()+t.spacing[vertical]
			count++
		}
		rows = rows[count:]
	}
}

func (t *tableGrid) placeCells(lead *tableLead, rows []tableRow, places columnPlaces) {
	for _, c := range t.cells[lead.cells:] {
		c.X, _ = places.across(c.start[horizontal], c.end[horizontal])
		c.fillRows(places.spaceOf(c), rows, places.hasHeight)
	}
}

// hasPercentChild reports whether the height of something in a cell is a percentage of the cell's.
func (c tableCell) hasPercentChild() bool {
	return slices.ContainsFunc(c.Children, func(child *Box) bool {
		return child.Style.Height.Kind == cssvalue.Relative && child.Kind < Inline
	})
}

// fillRows lays a cell out for the last time, as high as its rows, and aligns its content.
func (c tableCell) fillRows(sp space, rows []tableRow, tableHasHeight bool) {
	first, last := rows[c.start[vertical]], rows[c.end[vertical]-1]
	height, found := last.top+last.height-first.top, c.measure(sp)
	shift := 0.0
	switch {
	case (tableHasHeight || c.Style.Height.IsMeasure()) && c.hasPercentChild():
		sp.height, sp.contentOnly = height, false
	case c.alignsBaseline():
		shift = first.ascent - c.ascent(found)
	case c.Style.VerticalAlign.Keyword == "middle":
		shift = snap((height - found.result) / 2)
	case c.Style.VerticalAlign.Keyword == "bottom":
		shift = height - found.result
	}
	c.layout(sp)
	c.shiftContents(point{0, shift - c.shift})
	c.Height, c.shift, c.isFinished = height, shift, c.isFinished && c.Height == height
}
