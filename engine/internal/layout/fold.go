package layout

import (
	"slices"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/style"
)

// The boxes of a very long table would take many times the memory of its nodes. So runs of like rows are
// folded: one anonymous box stands for them, and remembers what they ask of the columns and how high they
// come. Their own boxes are made to find that out, and again while they are drawn or measured.

// These are variables so that tests can fold small tables.
var (
	leastFolded = 4000 // rows in a section
	rowsPerFold = 64
)

// maxOpenFolds is how many folds keep the boxes of their rows.
const maxOpenFolds = 64

// fold is a run of rows without boxes. The rows just before and after it have boxes, and are like them.
type fold struct {
	rows    []*dom.Node
	pattern rowPattern
	depth   int
	box     *Box

	borders  [][4]cssvalue.Border // of its cells by column, if the table collapses them
	columns  []tableColumn        // once measured
	places   columnPlaces         // for which the rest holds
	height   float64
	overflow Rect

	hasPercentChild bool // in some cell
}

// rowPattern is the borders of a row, and then of each of its cells.
type rowPattern [][4]cssvalue.Border

// foldableRows returns the rows of a section that is long enough to fold and has nothing else, or nil.
func (b *builder) foldableRows(box *Box, section *dom.Node) (rows []*dom.Node) {
	if box.Kind != TableSection || box.Node != section || b.isUnfolding || section.Style().SkipsContents || !isLong(section) {
		return nil
	}
	for child := range section.FlatChildren() {
		switch {
		case child.IsText() && infra.Trim(child.Data()) != "":
			return nil
		case !child.IsElement():
		case child.Style().Display == style.TableRow && b.place(child) != nil && b.place(child).Display == style.TableRow:
			rows = append(rows, child)
		case b.place(child) != nil:
			return nil
		}
	}
	return rows
}

func isLong(section *dom.Node) bool {
	count := 0
	for child := range section.FlatChildren() {
		if child.IsElement() {
			count++
		}
	}
	return count >= leastFolded
}

// addRows gives a section its rows, with as many folded as can be.
func (b *builder) addRows(section *Box, rows []*dom.Node) {
	spannedUntil, tryFrom := 0, 0
	for i := 0; i < len(rows); i++ {
		b.addElement(section, rows[i])
		isSpanned := spannedUntil > i
		for _, cell := range section.Children[len(section.Children)-1].Children {
			span := cell.spanAttr("rowspan", 0, maxRowSpan, atom.Td, atom.Th)
			if spannedUntil = max(spannedUntil, i+span); span == 0 {
				spannedUntil = len(rows)
			}
		}
		if isSpanned || i < tryFrom {
			continue
		}
		f, unlike := b.foldAfter(rows[i:])
		if tryFrom = i + unlike; f != nil {
			f.depth, f.box = b.depth, b.newBox(TableSection, styled{}, b.derive(section.Style, style.TableRowGroup))
			f.box.own().fold = f
			section.append(f.box)
			i += len(f.rows)
		}
	}
}

// foldAfter returns a fold of some rows after the first, or else the index of one that is in the way.
func (b *builder) foldAfter(rows []*dom.Node) (f *fold, unlike int) {
	if len(rows) < 3 {
		return nil, 0
	}
	pattern, isFoldable := b.patternOf(nil, rows[0])
	if !isFoldable {
		return nil, 0
	}
	var other rowPattern
	isLike := func(row *dom.Node) bool {
		other, isFoldable = b.patternOf(other[:0], row)
		return isFoldable && slices.Equal(other, pattern)
	}
	if f = b.foldOf[rows[1]]; f != nil && b.isIntact(f, rows[1:]) && slices.Equal(f.pattern, pattern) && isLike(rows[1+len(f.rows)]) {
		return f, 0
	}
	// It stops short of the next fold, so that one row more or less does not undo all that follow.
	end := 1
	for end <= rowsPerFold+1 && end < len(rows) && (end == 1 || !b.startsFold(rows[end])) && isLike(rows[end]) {
		end++
	}
	if end-2 < max(1, rowsPerFold/8) {
		return nil, end - 1
	}
	f = &fold{rows: slices.Clone(rows[1 : end-1]), pattern: pattern}
	for _, row := range f.rows {
		if box := b.boxOf(styled{node: row}); box != nil {
			b.putAway(box)
		}
		b.foldOf = with(b.foldOf, row, f)
	}
	return f, 0
}

// refoldAround follows a change to a row or a cell, which may no longer be like a fold beside it, or may span into one.
func (v *View) refoldAround(box *Box) {
	row := box
	if box.displays(style.TableCell) {
		row = box.Parent
	}
	if len(v.foldOf) == 0 || row == nil || row.Kind != TableRow || row.Parent == nil {
		return
	}
	if section := row.Parent; slices.ContainsFunc(section.Children[max(0, row.index-1):], isFold) {
		v.markStale(section.Node, 0)
	}
}

func isFold(b *Box) bool { return b.fold != nil }

// needsRefolding reports whether a section must be made whole, where it could keep so many children: it would lose
// a fold, or it has gained enough rows to fold some more.
func (b *Box) needsRefolding(keep int) bool {
	count := keep
	for n := b.Children[keep-1].Node.NextSibling; n != nil; n = n.NextSibling {
		if n.IsElement() {
			count++
		}
	}
	return count/leastFolded > len(b.Children)/leastFolded || slices.ContainsFunc(b.Children[keep:], isFold)
}

func (v *View) startsFold(row *dom.Node) bool {
	f := v.foldOf[row]
	return f != nil && f.rows[0] == row
}

// isIntact reports whether some rows start with those of a fold, all unchanged, and have one more.
func (v *View) isIntact(f *fold, rows []*dom.Node) bool {
	return len(rows) > len(f.rows) && slices.Equal(f.rows, rows[:len(f.rows)]) &&
		!slices.ContainsFunc(f.rows, func(row *dom.Node) bool { return v.foldOf[row] != f })
}

// patternOf appends the pattern of a row, and reports whether the row can be laid out apart from the rest of the page.
func (b *builder) patternOf(pattern rowPattern, row *dom.Node) (_ rowPattern, isFoldable bool) {
	const mostElements = 256
	s, budget := b.place(row), mostElements
	isPlain := isPlainPart(row, s) && s.Position == "static" && s.Visibility != "collapse"
	if !isPlain || row.PseudoStyle(style.Before) != nil || row.PseudoStyle(style.After) != nil || !b.isSelfContained(row, &budget) {
		return pattern, false
	}
	pattern = append(pattern, s.Border)
	for cell := range row.FlatChildren() {
		if cell.IsText() && infra.Trim(cell.Data()) != "" {
			return pattern, false
		}
		if s = b.place(cell); s == nil {
			continue
		}
		if s.Display != style.TableCell || !isPlainPart(cell, s) || cell.HasAttr("colspan") || cell.HasAttr("rowspan") {
			return pattern, false
		}
		pattern = append(pattern, s.Border)
	}
	return pattern, true
}

func isPlainPart(element *dom.Node, s *cssvalue.Style) bool {
	switch element.Tag() {
	case atom.Tr, atom.Td, atom.Th, atom.Div, atom.Span:
		return s.Height.Kind != cssvalue.Relative && !element.Style().SkipsContents
	}
	return false
}

// isSelfContained reports whether nothing in an element is placed, counted or sized by what is outside its row.
func (b *builder) isSelfContained(element *dom.Node, budget *int) bool {
	staysInside := func(s *cssvalue.Style) bool {
		return (s.Position == "static" || s.Position == "relative") && s.WritingMode == "horizontal-tb" && s.ContainerType == "normal"
	}
	s := b.place(element)
	if s == nil {
		return true
	}
	isStrayItem := s.Display == style.ListItem && !isList(element.FlatParent())
	if *budget--; *budget < 0 || !staysInside(s) || isStrayItem || element.ContentDocument() != nil || slices.Contains(b.topLayer, element) {
		return false
	}
	for _, pseudo := range [...]style.Pseudo{style.Before, style.After} {
		if element.PseudoStyle(pseudo) != nil && !staysInside(b.styleOf(element, pseudo)) {
			return false
		}
	}
	for child := range element.FlatChildren() {
		if !b.isSelfContained(child, budget) {
			return false
		}
	}
	return true
}

// putAway is release for boxes that will be made again as they were, so that their elements still count as placed.
func (v *View) putAway(box *Box) {
	switch of := (styled{box.Node, box.Pseudo}); {
	case v.boxOf(of) != box:
	case of.pseudo != style.NoPseudo:
		v.pseudos[of].box = nil
	case box.Kind == Text:
		v.forget(of.node)
	default:
		v.known(of.node).box = nil
	}
	for _, child := range box.Children {
		v.putAway(child)
	}
}

// takeBorders gives a fold's cells the collapsed borders of those in the rows around it.
func (f *fold) takeBorders(above, below *Box) {
	var borders [][4]cssvalue.Border
	for i, cell := range above.Children {
		if cell.Collapsed != nil {
			own := *cell.Collapsed
			own[top] = below.Children[i].Collapsed[top]
			borders = append(borders, own)
		}
	}
	if !slices.Equal(borders, f.borders) {
		f.borders, f.columns, f.places = borders, nil, columnPlaces{}
	}
}

// unfold makes the boxes of the rows, and returns them as a table of their own.
func (f *fold) unfold() *tableGrid {
	b := builder{View: f.box.view, depth: f.depth, list: newNumbering(), isUnfolding: true}
	for _, row := range f.rows {
		b.addElement(f.box, row)
	}
	t := new(tableGrid)
	t.addRows(f.box.Children)
	for _, c := range t.cells {
		if f.borders != nil {
			borders := &f.borders[c.start[horizontal]]
			c.own().Collapsed = borders
			c.Border = Edges{borders[0].Width / 2, borders[1].Width / 2, borders[2].Width / 2, borders[3].Width / 2}
		}
	}
	f.box.isBusy = true // so that laying them out is no change to the table
	return t
}

func (f *fold) close() {
	for _, row := range f.box.Children {
		f.box.view.putAway(row)
	}
	f.box.Children, f.box.isBusy = nil, false
}

// closeUnseen is close for boxes that were made only to be measured, so that the next fold can have their memory.
func (f *fold) closeUnseen() {
	rows := f.box.Children
	f.close()
	f.box.view.recycle(rows)
}

func (v *View) recycle(boxes []*Box) {
	for _, box := range boxes {
		if v.recycle(box.Children); box.body != &noBody {
			v.spareBodies.put(box.body)
		}
		v.spareBoxes.put(box)
	}
}

// measureColumns returns what the rows ask of each column.
func (f *fold) measureColumns() []tableColumn {
	if f.columns == nil {
		f.columns = make([]tableColumn, len(f.pattern)-1)
		for _, c := range f.unfold().cells {
			f.columns[c.start[horizontal]].merge(c.columnMeasure(false))
		}
		f.closeUnseen()
	}
	return f.columns
}

// measureHeight returns how high the rows are in some columns.
func (f *fold) measureHeight(places columnPlaces) float64 {
	if f.places.starts == nil || !f.places.equals(places) {
		f.places = places
		f.open()
		f.closeUnseen()
	}
	return f.height
}

// open makes the boxes of the rows, and lays them out.
func (f *fold) open() {
	t, at := f.unfold(), f.box.Start()
	t.sections, t.spacing = []*Box{f.box}, f.places.spacing
	rows := t.measureRows(&tableStart, f.places, unknownExtent())
	t.stackRows(&tableStart, rows)
	t.placeRows(&tableStart, rows, at, f.places.width)
	t.placeCells(&tableStart, rows, f.places)
	f.hasPercentChild = slices.ContainsFunc(t.cells, tableCell.hasPercentChild)
	f.box.overflow = f.box.PaddingRect()
	f.box.finishChildren()
	f.height, f.overflow = f.box.Height, f.box.overflow
}

// openFold gives the rows of a fold their boxes until the page next changes, or until many more have been opened.
func (v *View) openFold(f *fold) {
	if f.box.Children == nil {
		v.orInvalidate(f.open)
		v.openFolds = append(v.openFolds, f)
	}
}

// closeFolds closes all but so many of the latest.
func (v *View) closeFolds(kept int) {
	count := max(0, len(v.openFolds)-kept)
	for _, f := range v.openFolds[:count] {
		f.close()
	}
	v.openFolds = slices.Delete(v.openFolds, 0, count)
}

// openFoldAround gives a node its box if it is in a folded row.
func (v *View) openFoldAround(node *dom.Node) {
	for n := node; n != nil && len(v.foldOf) > 0; n = n.FlatParent() {
		if f := v.foldOf[n]; f != nil && f.box.Parent == v.boxOf(styled{node: n.FlatParent()}) {
			v.openFold(f)
			v.closeFolds(maxOpenFolds)
			return
		}
	}
}
