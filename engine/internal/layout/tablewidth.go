package layout

import (
	"cmp"
	"slices"

	"h5i.dev/h5i/engine/internal/cssvalue"
)

// tableColumn is https://drafts.csswg.org/css-tables/#computing-column-measures.
type tableColumn struct {
	widths
	percent     float64
	constrained bool // by a width in pixels
	hasCell     bool // one starts in it; otherwise it takes no spacing
}

// columnSums is what some leading rows ask of the columns.
type columnSums struct {
	declared []tableColumn // by the column boxes, which the rest starts from
	columns  []tableColumn
	spanning []columnSpan
}

// columnSpan is what a cell asks of several columns together.
type columnSpan struct {
	start, end int
	need       tableColumn
}

// maxTableWidth is how wide percentages may make a table want to be, as in Chromium.
const maxTableWidth = 1000000

func (b *Box) isFixedTable() bool {
	return b.Style.TableLayout == "fixed" && b.Style.Width.Kind != cssvalue.Auto
}

// columnMeasure returns what a cell or a column box asks of its columns.
func (b *Box) columnMeasure(fixed bool) (c tableColumn) {
	within := point{indefinite, indefinite}
	if b.Kind != TableColumn && !fixed {
		c.widths = b.intrinsic(within, indefinite)
	}
	if width := b.resolve(b.Style.Width, horizontal, within); width >= 0 {
		if c.max, c.constrained = max(c.min, width), true; fixed {
			c.min = width
		}
	} else if b.Style.Width.Kind == cssvalue.Relative {
		c.percent = b.Style.Width.Percent
	}
	if !fixed {
		c.widths = widths{b.clampSize(horizontal, c.min, within, 0), b.clampSize(horizontal, c.max, within, 0)}
	}
	return c
}

func (c *tableColumn) merge(other tableColumn) {
	switch c.min = max(c.min, other.min); {
	case c.constrained == other.constrained:
		c.max = max(c.max, other.max)
	case other.constrained:
		c.max = other.max
	}
	c.max, c.percent, c.constrained = max(c.min, c.max), max(c.percent, other.percent), c.constrained || other.constrained
}

func (b *Box) tableColumns() []tableColumn {
	t, fixed := b.tableGrid(), b.isFixedTable()
	if t.columns != nil {
		return t.columns
	}
	declared := make([]tableColumn, len(t.columnBoxes))
	for i, box := range t.columnBoxes {
		declared[i] = box.columnMeasure(fixed)
		declared[i].hasCell = declared[i].max > 0 || declared[i].percent > 0
	}
	from, sums := t.from, t.from.sums
	if from.rows == 0 || !slices.Equal(declared, sums.declared) {
		from, sums = tableStart.rowMark, columnSums{declared: declared, columns: declared}
	}
	t.columns = make([]tableColumn, max(t.numColumns, len(declared)))
	copy(t.columns, sums.columns)
	spanning := t.mergeCells(t.cells[from.cells:t.next.cells], t.folds[from.folds:t.next.folds], sums.spanning, fixed)
	if t.next.rows > 0 {
		t.next.sums = columnSums{declared, slices.Clone(t.columns), spanning}
	}
	spanning = t.mergeCells(t.cells[t.next.cells:], t.folds[t.next.folds:], slices.Clone(spanning), fixed)
	slices.SortStableFunc(spanning, func(x, y columnSpan) int { return cmp.Compare(x.end-x.start, y.end-y.start) })
	for _, span := range spanning {
		t.spread(span.need, t.columns[span.start:span.end], fixed)
	}
	left := 100.0
	for i := range t.columns {
		c := &t.columns[i]
		c.percent, c.hasCell = min(c.percent, left), c.hasCell || fixed
		left -= c.percent
	}
	return t.columns
}

// mergeCells gives the columns what some cells and folds ask of them. Cells that span several are appended to a list instead.
func (t *tableGrid) mergeCells(cells []tableCell, folds []foldPlace, spanning []columnSpan, fixed bool) []columnSpan {
	for _, c := range cells {
		column := &t.columns[c.start[horizontal]]
		switch column.hasCell = true; {
		case fixed && (c.start[vertical] > 0 || column.constrained || column.percent > 0):
		case c.end[horizontal]-c.start[horizontal] > 1:
			spanning = append(spanning, columnSpan{c.start[horizontal], c.end[horizontal], c.columnMeasure(fixed)})
		default:
			column.merge(c.columnMeasure(fixed))
		}
	}
	for _, f := range folds {
		for i := 0; i < len(f.pattern)-1 && !fixed; i++ {
			t.columns[i].merge(f.measureColumns()[i])
		}
	}
	return spanning
}

// spread shares what a cell needs among the columns that it spans.
func (t *tableGrid) spread(need tableColumn, columns []tableColumn, fixed bool) {
	need.widths = need.plus(2*t.spacing[horizontal] - t.gutters(columns))
	plain := 0.0
	for _, c := range columns {
		if need.percent -= c.percent; c.percent == 0 {
			plain++
		}
	}
	least, most := distributeWidth(columns, need.min), distributeWidth(columns, need.max)
	for i := range columns {
		c := &columns[i]
		if c.widths = c.atLeast(widths{least[i], max(least[i], most[i])}); c.percent == 0 && need.percent > 0 {
			c.percent = need.percent / plain
		}
		c.constrained = c.constrained || fixed && need.constrained
	}
}

// gutters returns the spacing around and between columns.
func (t *tableGrid) gutters(columns []tableColumn) (sum float64) {
	for _, c := range columns {
		if c.hasCell {
			sum = max(sum, t.spacing[horizontal]) + t.spacing[horizontal]
		}
	}
	return sum
}

func (b *Box) tableWidths() (w widths) {
	columns := b.tableColumns()
	var percent, plain, wanted float64
	for _, c := range columns {
		if w.min, w.max, percent = w.min+c.min, w.max+c.max, percent+c.percent; c.percent > 0 {
			wanted = max(wanted, c.max*100/c.percent)
		} else {
			plain += c.max
		}
	}
	if percent > 0 && !b.isItem() && b.Parent != nil && !b.Parent.isCell() {
		w.max = max(w.max, min(max(wanted, plain*100/max(100-percent, 1e-6)), maxTableWidth))
	}
	w = w.plus(b.table.gutters(columns))
	for _, caption := range b.table.captions {
		w.min = max(w.min, caption.contribution(indefinite, indefinite).min-b.frame(horizontal, point{}))
	}
	return w
}

// distributeWidth is https://drafts.csswg.org/css-tables/#width-distribution-algorithm.
func distributeWidth(columns []tableColumn, width float64) []float64 {
	// The guesses give the minimum to all, and then in turn their due to percentage, pixel and auto columns.
	guess := func(c tableColumn, stage int) float64 {
		switch {
		case c.percent > 0 && stage >= 1:
			return max(c.min, c.percent*width/100)
		case c.percent == 0 && (stage == 3 || stage == 2 && c.constrained):
			return c.max
		}
		return c.min
	}
	var sums [4]float64
	for stage := range sums {
		for _, c := range columns {
			sums[stage] += guess(c, stage)
		}
	}
	result, stage := make([]float64, len(columns)), slices.IndexFunc(sums[:], func(sum float64) bool { return sum >= width })
	for i, c := range columns {
		if result[i] = guess(c, 3); stage == 0 {
			result[i] = c.min
		} else if stage > 0 {
			from := guess(c, stage-1)
			result[i] = from + (guess(c, stage)-from)*(width-sums[stage-1])/(sums[stage]-sums[stage-1])
		}
	}
	if stage >= 0 {
		return result
	}
	for rule := range 5 {
		total := 0.0
		for _, c := range columns {
			total += c.excessWeight(rule)
		}
		if total > 0 {
			for i, c := range columns {
				result[i] += (width - sums[3]) * c.excessWeight(rule) / total
			}
			break
		}
	}
	return result
}

// excessWeight is a column's claim to width that none needs, by the first rule that gives any column one.
func (c tableColumn) excessWeight(rule int) float64 {
	switch isAuto := !c.constrained && c.percent == 0; {
	case rule == 0 && isAuto, rule == 2 && c.percent == 0:
		return c.max
	case rule == 1 && isAuto && c.hasCell, rule == 4:
		return 1
	case rule == 3:
		return c.percent
	}
	return 0
}
