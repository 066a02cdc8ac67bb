package pdf

import (
	"cmp"
	"slices"
)

// maxColumns are in a table. More is a chart or a picture.
const maxColumns = 40

// findTable returns the cells of a table at the start of some bands, or nil, and how many bands it has dealt with.
func findTable(run []band) (cells [][][]line, length int) {
	var taken cover
	for i, b := range run {
		wider, own := taken.with(b.pieces), cover(nil).with(b.pieces)
		isFar := i > 0 && b.top-run[i-1].bottom > 2.5*b.pieces[0].size
		isHeading := len(own) == 1 && b.pieces[0].size > 1.1*run[0].pieces[0].size
		if isFar || isHeading || i > 0 && len(wider) < len(taken) && (len(own) == 1 || len(wider) < len(own) || len(wider) < 2) {
			break
		}
		// It ends with its last line of several cells, or with what goes on below that in a later column.
		if taken = wider; len(own) > 1 || length == i && own[0].left > taken[0].right && b.top-run[i-1].bottom < b.pieces[0].size {
			length = i + 1
		}
	}
	length = max(length, 1)
	pieces := piecesIn(run[:length])
	taken = cover(nil).with(pieces)
	if len(taken) < 2 || len(taken) > maxColumns || !slices.ContainsFunc(pieces, func(p *piece) bool { return !p.chars[0].isCode }) {
		return nil, length
	}
	filled, wraps := 0, false
	for _, row := range tableRows(run[:length], taken) {
		var rowCells [][]line
		used := 0
		for _, cell := range taken.split(row) {
			rowCells, used = append(rowCells, linesOf(cell)), used+min(len(cell), 1)
			wraps = wraps || len(rowCells[len(rowCells)-1]) > 1
		}
		if cells = append(cells, rowCells); used > 1 {
			filled++
		}
	}
	// A row or two read as well as lines, unless their cells wrap.
	isSmall := filled < 2 || filled == 2 && len(taken) == 2
	if isSmall && !wraps || 2*filled < len(cells) {
		return nil, length
	}
	return cells, length
}

// tableRows joins the lines of cells that wrap. Those were drawn before the next cell, or have nothing to their left.
func tableRows(bands []band, taken cover) (rows [][]*piece) {
	backwards := 0
	for i := 1; i < len(bands); i++ {
		if bands[i].first < bands[i-1].last {
			backwards++
		}
	}
	isDrawnByRow, last := backwards < len(bands)-1, -1
	for i, b := range bands {
		own := cover(nil).with(b.pieces)
		goesOn := i > 0 && len(own) == 1 && own[0].left > taken[0].right && b.top-bands[i-1].bottom < 0.7*b.pieces[0].size &&
			!areNumbers(b.pieces)
		if goesOn || isDrawnByRow && b.first < last {
			rows[len(rows)-1] = append(rows[len(rows)-1], b.pieces...)
		} else {
			rows = append(rows, slices.Clone(b.pieces))
		}
		last = max(last, b.last)
	}
	var parted [][]*piece
	for _, row := range rows {
		parted = append(parted, partRows(row, taken)...)
	}
	return parted
}

// partRows parts rows that no blank stripe does, as when their cells are centred. Drawing goes back to the left for each.
func partRows(pieces []*piece, taken cover) (rows [][]*piece) {
	slices.SortFunc(pieces, func(a, b *piece) int { return cmp.Compare(a.order, b.order) })
	start := 0
	for i := 1; i < len(pieces); i++ {
		if p := pieces[i]; p.left <= taken[0].right && pieces[i-1].left > taken[0].right && p.top() > pieces[start].bottom() {
			rows, start = append(rows, pieces[start:i]), i
		}
	}
	return append(rows, pieces[start:])
}
