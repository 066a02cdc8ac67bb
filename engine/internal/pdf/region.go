package pdf

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
)

// These bound the search for columns. Past them, a region is read line by line.
const (
	maxColumnDepth = 12
	maxPieces      = 20_000
	maxBands       = 1000
)

// block is lines that are read from the top down, or else a table.
type block struct {
	lines []line
	rows  [][][]line // the lines of each cell
}

// interval is a stretch across the page.
type interval struct{ left, right float64 }

// cover is what pieces take up across the page, from the left. Between its intervals are gutters.
type cover []interval

// with adds pieces. A gap that is narrower than a wide space is no gutter.
func (c cover) with(pieces []*piece) (joined cover) {
	all, narrowest := slices.Clone(c), math.Inf(1)
	for _, p := range pieces {
		all, narrowest = append(all, interval{p.left, p.right}), min(narrowest, 0.6*p.size, 8)
	}
	slices.SortFunc(all, func(a, b interval) int { return cmp.Compare(a.left, b.left) })
	for _, next := range all {
		if last := len(joined) - 1; last >= 0 && next.left-joined[last].right < narrowest {
			joined[last].right = max(joined[last].right, next.right)
		} else {
			joined = append(joined, next)
		}
	}
	return joined
}

// split returns the pieces of each interval.
func (c cover) split(pieces []*piece) [][]*piece {
	columns := make([][]*piece, len(c))
	for _, p := range pieces {
		i, _ := slices.BinarySearchFunc(c, p.left, func(column interval, x float64) int { return cmp.Compare(column.right, x) })
		i = min(i, len(c)-1)
		columns[i] = append(columns[i], p)
	}
	return columns
}

// appendRegion reads a region from the top down. Where a gutter runs through
// several lines, those are columns, which are read in turn, or else a table.
func appendRegion(blocks []block, pieces []*piece, depth int) []block {
	bands := bandsOf(pieces)
	if depth > maxColumnDepth || len(pieces) > maxPieces || len(bands) > maxBands {
		return appendLines(blocks, pieces)
	}
	done := 0
	for i := 0; i < len(bands); {
		run := bands[i : i+gutterLength(bands[i:])]
		if len(run) == 0 {
			i++
			continue
		}
		start, end, sides := findColumns(run)
		if sides != nil && start == 0 {
			first := i
			for first > done && startsRightColumn(bands[first-1], sides) {
				first--
				sides[1] = append(sides[1], bands[first].pieces...)
			}
			blocks = appendLines(blocks, piecesIn(bands[done:first]))
			blocks = appendColumns(blocks, sides, depth)
			i += end
			done = i
			continue
		}
		if sides != nil {
			run = run[:start]
		}
		rows, length := findTable(run)
		if rows != nil {
			blocks = append(appendLines(blocks, piecesIn(bands[done:i])), block{rows: rows})
			done = i + length
		}
		i += length
	}
	return appendLines(blocks, piecesIn(bands[done:]))
}

func appendColumns(blocks []block, sides [][]*piece, depth int) []block {
	if isRightToLeft(sides[0]) && isRightToLeft(sides[1]) {
		slices.Reverse(sides)
	}
	return appendRegion(appendRegion(blocks, sides[0], depth+1), sides[1], depth+1)
}

func appendLines(blocks []block, pieces []*piece) []block {
	if len(pieces) == 0 {
		return blocks
	}
	return append(blocks, block{lines: linesOf(pieces)})
}

// gutterLength returns through how many bands a gutter of the first goes on.
func gutterLength(bands []band) (length int) {
	var taken cover
	for ; length < len(bands); length++ {
		if taken = taken.with(bands[length].pieces); len(taken) < 2 {
			// Lines of two columns may alternate, with none beside another.
			if length > 0 || len(bands) < 2 || bands[0].last+1 >= bands[1].first && bands[1].last+1 >= bands[0].first {
				break
			}
		}
	}
	if length == 1 && len(cover(nil).with(bands[0].pieces)) < 2 {
		return 0
	}
	return length
}

// startsRightColumn is true of a band above two columns, beside a picture with which the left one starts.
func startsRightColumn(b band, sides [][]*piece) bool {
	edge := math.Inf(-1)
	for _, p := range sides[0] {
		edge = max(edge, p.right)
	}
	return !slices.ContainsFunc(b.pieces, func(p *piece) bool { return p.left < edge || p.order < sides[0][0].order })
}

// findColumns returns the first stretch of bands that is set in columns, and what is on each side of its gutter.
//
// Most files draw one column whole and then the next, but a table row by row. So the order of drawing
// marks off the stretch, from a heading above it or a table. For other files, the text has to look like prose.
func findColumns(run []band) (start, end int, sides [][]*piece) {
	firstFrom := make([]int, len(run)+1)
	firstFrom[len(run)] = math.MaxInt
	for i := len(run) - 1; i >= 0; i-- {
		firstFrom[i] = min(firstFrom[i+1], run[i].first)
	}
	lastSoFar := -1
	for end = 1; end <= len(run); end++ {
		if lastSoFar = max(lastSoFar, run[end-1].last); lastSoFar > firstFrom[end] {
			continue
		}
		if sides = sidesOf(piecesIn(run[start:end]), end-start == len(run)); sides != nil {
			return start, end, sides
		}
		start = end
	}
	for start, end = 0, len(run); start < min(2, end); start++ {
		if isAloof := start+1 < end && run[start+1].top-run[start].bottom > 1.5*run[start].pieces[0].size; !isAloof {
			break
		}
	}
	if pieces := piecesIn(run[start:end]); len(pieces) > 0 {
		taken := cover(nil).with(pieces)
		if columns := taken.split(pieces); areProse(taken, columns) {
			return start, end, [][]*piece{columns[0], slices.Concat(columns[1:]...)}
		}
	}
	return 0, 0, nil
}

// sidesOf returns what is to the left and right of the first gutter that parts columns, or nil.
func sidesOf(pieces []*piece, isAlone bool) [][]*piece {
	const fewLines = 8 // which may be one row of a table
	if len(pieces) < 4 || !isAlone && len(rowsOf(pieces)) < fewLines {
		return nil
	}
	taken := cover(nil).with(pieces)
	columns := taken.split(pieces)
	for cut := 1; cut < min(len(columns), maxColumnDepth); cut++ {
		left, right := slices.Concat(columns[:cut]...), slices.Concat(columns[cut:]...)
		if len(rowsOf(left)) < 2 && len(rowsOf(right)) < 2 {
			return nil
		}
		if crossings(pieces, taken[cut].left) <= 2+len(pieces)/25 && crossings(pieces, taken[cut].left) < min(len(left), len(right))+1 &&
			!areNumbers(left) && !areNumbers(right) {
			return [][]*piece{left, right}
		}
	}
	return nil
}

// crossings counts how often drawing goes from one side of x to the other.
func crossings(pieces []*piece, x float64) (count int) {
	drawn := slices.SortedFunc(slices.Values(pieces), func(a, b *piece) int { return cmp.Compare(a.order, b.order) })
	for i := 1; i < len(drawn); i++ {
		if (drawn[i-1].left < x) != (drawn[i].left < x) {
			count++
		}
	}
	return count
}

// areNumbers is true of amounts or line numbers, which belong to what is beside them however they were drawn.
func areNumbers(pieces []*piece) bool {
	numbers := 0
	for _, p := range pieces {
		if text := textOf(p.chars); len(text) < 20 && strings.ContainsFunc(text, unicode.IsDigit) && countFunc(text, unicode.IsLetter) <= 3 {
			numbers++
		}
	}
	return 4*numbers > 3*len(pieces)
}

func countFunc(text string, matches func(rune) bool) (count int) {
	for _, r := range text {
		if matches(r) {
			count++
		}
	}
	return count
}

// areProse reports whether columns are of about one width, and mostly filled by lines of words.
func areProse(taken cover, columns [][]*piece) bool {
	for i, column := range columns {
		width, rows, full := taken[i].right-taken[i].left, rowsOf(column), 0
		for _, row := range rows {
			if length := row[len(row)-1].right - row[0].left; length > 0.7*width && length > 9*row[0].size && !row[0].chars[0].isCode {
				full++
			}
		}
		if ratio := width / (taken[0].right - taken[0].left); len(rows) < 3 || 3*full < 2*len(rows) || ratio < 0.7 || ratio > 1.4 {
			return false
		}
	}
	return len(columns) > 1
}
